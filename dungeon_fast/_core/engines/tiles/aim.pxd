"""A* on tiles, from one cell to another.

With the Manhattan distance for an estimate, a move towards the goal leaves a route's bound as it
is, and any other is a detour that adds 2. So each round closes all that can be reached with no
further detour, and then lets every move from the tiles that it has visited begin the next.
"""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.bitmap cimport CellList, Grid, Triple, cells_in, manhattan
from ...grid.memory cimport make_room, release, reserve, reserve_zeros
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport inlined_int, rotated, unlikely
from .tiling cimport (
    ARRIVING, SEEN, Side, Spot, Tile, Tiling, clear_marks, clear_tiling, offer, offer_around,
    release_tiling, side_of, spot_at, tile_step,
)
from .times cimport Times, note, open_times

cdef enum:
    VISIT_CYCLES = 80
    TURN_VISITS = 64
    # Of this many turns, one goes to a search from the far end. That is wasted unless the far end
    # is sealed in, and then it spares a flood.
    FAR_END_TURNS = 12
    # And one takes the newest tiles first, which makes for the goal. The others take the oldest,
    # so that all that arrives at a tile is dealt with in one visit.
    DEEP_TURNS = 8


cdef struct Heading:
    # For the tiles before the goal's along an axis, or level with it, or past it:
    uint64_t on, back  # the cells that a move on, or back, takes closer within the tile
    uint64_t edge  # and those that a move takes closer into the next tile
    int turn  # how far that rotates their bits
    Py_ssize_t step


cdef struct Search:
    CellList queue, visited  # of tiles, in this round
    Py_ssize_t head  # of the queue
    int detours
    Spot goal
    Py_ssize_t[3] level_with, past  # the first tiles of those kinds
    Heading[3][3] headings


cdef struct Aim:
    Search near, far
    Tiling far_marks  # zeros, but for the marks of the search from the far end


cdef inline void release_aim(Aim* aim) noexcept nogil:
    release(&aim.near.queue.block)
    release(&aim.near.visited.block)
    release(&aim.far.queue.block)
    release(&aim.far.visited.block)
    release_tiling(&aim.far_marks)


cdef inline bint begin(
    Search* search, const Tiling* tiling, Tile* marks, Triple start, Triple goal
) noexcept nogil:
    """False if memory has run out."""
    cdef Spot spot = spot_at(tiling, start)
    if not make_room(&search.queue.block, 4):
        return False
    cells_in(&search.queue)[0], marks[spot.tile].marks[ARRIVING] = spot.tile, 1ULL << spot.bit
    search.queue.count, search.visited.count, search.head, search.detours = 1, 0, 0, 0
    search.goal = spot_at(tiling, goal)
    cdef Py_ssize_t[3] positions = [goal.column, goal.row, goal.level]
    cdef int axis, shift, bits = 3 if tiling.is_flat else 2
    cdef Py_ssize_t unit, step
    cdef uint64_t lowest, before
    cdef Side side
    for axis in range(3 - tiling.is_flat):
        side, step = side_of(axis, tiling.is_flat), tile_step(tiling, axis)
        unit = step if axis == 2 else 1  # a tile's number tells its level
        search.level_with[axis] = (positions[axis] >> bits) * unit
        search.past[axis] = search.level_with[axis] + unit
        shift = (positions[axis] & (1 << bits) - 1) * side.shift
        lowest = side.first & ~(side.first << 1)
        before = (lowest << shift) - lowest
        search.headings[axis][0] = Heading(~side.last, 0, side.last, 64 - side.across, step)
        search.headings[axis][1] = Heading(before, ~(before | side.first << shift), 0, 0, 0)
        search.headings[axis][2] = Heading(0, ~side.first, side.first, side.across, -step)
    return True


cdef inline inlined_int next_round(
    Search* search, const Tiling* tiling, Tile* marks, bint is_flat
) noexcept nogil:
    """Returns 0 or a status."""
    if not make_room(&search.queue.block, 4 * (7 * search.visited.count + 1)):
        return NO_MEMORY
    cdef uint32_t* tail = cells_in(&search.queue)
    cdef Tiling local = tiling[0]
    cdef Py_ssize_t i, tile
    for i in range(search.visited.count):
        tile = cells_in(&search.visited)[i]
        tail = offer_around(&local, marks, tile, marks[tile].marks[SEEN], tail, is_flat)
    search.queue.count, search.visited.count, search.head = tail - cells_in(&search.queue), 0, 0
    search.detours += 1
    return 0 if search.queue.count else TRAPPED


cdef inline inlined_int visit(
    Search* search, const Tile* tiles, Tiling* own, Times* times, Py_ssize_t most, bint is_deep,
    bint is_flat,
) noexcept nogil:
    """Visit up to `most` tiles of this round. Returns the detours to the goal, or a status."""
    if not (
        make_room(&search.queue.block, 4 * (search.queue.count + 3 * most + 1))
        and make_room(&search.visited.block, 4 * (search.visited.count + most))
    ):
        return NO_MEMORY
    cdef uint32_t* head = cells_in(&search.queue) + search.head
    cdef uint32_t* tail = cells_in(&search.queue) + search.queue.count
    cdef uint32_t* visited = cells_in(&search.visited) + search.visited.count
    cdef const uint32_t* enough = visited + most
    cdef uint32_t* marked = own.marked + own.marked_count
    cdef Tile* marks = own.tiles
    cdef const Heading* headings[3]
    cdef Py_ssize_t tile, at
    cdef uint64_t bits, free, closed, before
    cdef int axis, shift, answer = UNDECIDED
    while head < tail and visited < enough:
        tile = tail[-1] if is_deep else head[0]
        head, tail = head + (not is_deep), tail - is_deep
        bits, closed = marks[tile].marks[ARRIVING], marks[tile].marks[SEEN]
        free = tiles[tile].open & ~closed
        for axis in range(3 - is_flat):
            at = tiles[tile].column if axis == 0 else tiles[tile].row if axis == 1 else tile
            headings[axis] = &search.headings[axis][
                (at >= search.level_with[axis]) + (at >= search.past[axis])
            ]
        before = 0
        while bits != before:
            before = bits
            for axis in range(3 - is_flat):
                shift = side_of(axis, is_flat).shift
                bits |= free & (
                    (bits & headings[axis].on) << shift | (bits & headings[axis].back) >> shift
                )
        marks[tile].marks[SEEN], marks[tile].marks[ARRIVING] = closed | bits, 0
        visited[0] = marked[0] = tile
        visited, marked = visited + 1, marked + (closed == 0)
        if times:
            note(times, tile, bits, search.detours, closed == 0)
        if unlikely(tile == search.goal.tile) and bits >> search.goal.bit & 1:
            answer = search.detours
            break
        for axis in range(3 - is_flat):
            tail = offer(
                tiles, marks, tile + headings[axis].step,
                rotated(bits & headings[axis].edge, headings[axis].turn), tail,
            )
    search.head, search.queue.count = head - cells_in(&search.queue), tail - cells_in(&search.queue)
    search.visited.count = visited - cells_in(&search.visited)
    own.marked_count = marked - own.marked
    return answer


cdef inline inlined_int run_turn(
    Search* search, const Tiling* tiling, Tiling* own, Times* times, bint is_deep, bint is_flat
) noexcept nogil:
    cdef Py_ssize_t before, left = TURN_VISITS
    cdef int answer = UNDECIDED
    while answer == UNDECIDED and left > 0:
        if search.head == search.queue.count:
            answer = next_round(search, tiling, own.tiles, is_flat)
            if answer:
                return answer
        before = search.visited.count
        answer = visit(search, tiling.tiles, own, times, left, is_deep, is_flat)
        left -= search.visited.count - before
    return answer


cdef inline int take_turn(
    Search* search, const Tiling* tiling, Tiling* own, Times* times, bint is_deep
) noexcept nogil:
    if tiling.is_flat:  # two calls, so that each is compiled for its case
        return run_turn(search, tiling, own, times, is_deep, True)
    return run_turn(search, tiling, own, times, is_deep, False)


cdef inline void drop_queue(Search* search, Tile* marks) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(search.head, search.queue.count):
        marks[cells_in(&search.queue)[i]].marks[ARRIVING] = 0
    search.head = search.queue.count = 0


cdef inline bint begin_far(
    Aim* aim, const Tiling* tiling, Triple start, Triple goal
) noexcept nogil:
    """False if memory has run out."""
    cdef Tiling* marks = &aim.far_marks
    cdef Tile* zeros = <Tile*>reserve_zeros(
        &marks.block, (tiling.count + 2 * tiling.guard) * sizeof(Tile)
    )
    if zeros == NULL or not reserve(&marks.marked_block, 4 * (tiling.count + 1)):
        return False
    marks.tiles, marks.marked = zeros + tiling.guard, <uint32_t*>marks.marked_block.memory
    return begin(&aim.far, tiling, marks.tiles, goal, start)


cdef inline int aimed_minutes(
    Aim* aim, Tiling* tiling, const Grid* grid, Triple start, Triple goal, Times* times,
    Py_ssize_t budget, Pulse* pulse,
) noexcept nogil:
    """UNDECIDED once it has spent `budget` cycles. Notes each cell's detours in `times`, if any."""
    cdef int detours = clear_tiling(tiling, grid, pulse)
    if detours:
        return detours
    if times and not open_times(times, tiling):
        return NO_MEMORY
    if not begin(&aim.near, tiling, tiling.tiles, start, goal):
        return NO_MEMORY
    cdef Py_ssize_t turn = -1 - manhattan(start, goal) // TURN_VISITS  # enough for a beeline
    cdef bint may_be_sealed = True
    detours = UNDECIDED
    while detours == UNDECIDED and budget >= 0:
        detours = take_turn(&aim.near, tiling, tiling, times, turn < 0 or turn % DEEP_TURNS == 1)
        if detours == UNDECIDED and may_be_sealed and turn >= 0 and turn % FAR_END_TURNS == 0:
            detours = NO_MEMORY
            if turn or begin_far(aim, tiling, start, goal):
                detours = take_turn(&aim.far, tiling, &aim.far_marks, NULL, False)
            if detours >= 0 and times:  # which must be those from `start`
                detours, may_be_sealed = UNDECIDED, False
        turn, budget = turn + 1, budget - VISIT_CYCLES * TURN_VISITS
        if detours == UNDECIDED and must_stop(pulse, VISIT_CYCLES * TURN_VISITS):
            detours = STOPPED
    drop_queue(&aim.near, tiling.tiles)
    drop_queue(&aim.far, aim.far_marks.tiles)
    clear_marks(&aim.far_marks)
    if times and times.is_spoilt:
        return NO_MEMORY
    return manhattan(start, goal) + 2 * detours if detours >= 0 else detours
