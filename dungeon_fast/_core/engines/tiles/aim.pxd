"""A* on tiles, from one cell to another.

With the Manhattan distance for an estimate, a move towards the goal leaves a route's bound as it
is, and any other adds 2. So the queue is two stacks, for this detour and for the next, and within
a tile all moves towards the goal are made at once. A cell is closed with its least detour.
"""

from libc.stdint cimport uint64_t

from ...grid.bitmap cimport Grid, Triple, low_bits, manhattan
from ...grid.memory cimport Block, make_room, release
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport inlined_int, unlikely
from .tiling cimport Side, Spot, Tile, Tiling, around, clear_tiling, side_of, spot_at, tile_step
from .times cimport Times, note, open_times

cdef enum:
    VISIT_CYCLES = 80
    # The search visits this many tiles, and then the one from the far end visits fewer. That is
    # wasted unless the far end is sealed in, and then it spares a flood.
    TURN_VISITS = 128
    FAR_END_VISITS = 12


cdef struct Arrival:
    uint64_t bits
    Py_ssize_t tile


cdef struct Stack:
    Block block  # of Arrival
    Py_ssize_t count


cdef struct Heading:
    # Along one axis: the tiles before `level_with` lie before the goal, and those from `past`
    # on after it. For each of the three kinds, the cells that a move on or back takes closer.
    Py_ssize_t level_with, past
    uint64_t[3] on
    uint64_t[3] back


cdef struct Search:
    Stack now, later
    int detours
    Spot goal
    Heading[3] headings


cdef struct Aim:
    Search[2] searches  # each has the tiles' mark of the same number


cdef inline void release_aim(Aim* aim) noexcept nogil:
    cdef int end
    for end in range(2):
        release(&aim.searches[end].now.block)
        release(&aim.searches[end].later.block)


cdef inline bint begin(Search* search, const Tiling* tiling, Triple start, Triple goal) noexcept nogil:
    """False if memory has run out."""
    cdef Spot spot = spot_at(tiling, start)
    if not make_room(&search.now.block, sizeof(Arrival)):
        return False
    (<Arrival*>search.now.block.memory)[0] = Arrival(<uint64_t>1 << spot.bit, spot.tile)
    search.now.count, search.later.count, search.detours = 1, 0, 0
    search.goal = spot_at(tiling, goal)
    cdef Py_ssize_t[3] positions = [goal.column, goal.row, goal.level]
    cdef int axis, within, bits = 3 if tiling.is_flat else 2
    cdef Py_ssize_t unit
    cdef uint64_t lowest
    cdef Heading* heading
    cdef Side side
    for axis in range(3 - tiling.is_flat):
        side, heading = side_of(axis, tiling.is_flat), &search.headings[axis]
        unit = tiling.level_step if axis == 2 else 1  # a tile's number tells its level
        heading.level_with = (positions[axis] >> bits) * unit
        heading.past, within = heading.level_with + unit, positions[axis] & low_bits(bits)
        heading.on[0], heading.on[2], heading.back[0], heading.back[2] = ~side.last, 0, 0, ~side.first
        lowest = side.first & ~(side.first << 1)  # of each group of bits
        heading.on[1] = (lowest << within * side.shift) - lowest
        heading.back[1] = ~(heading.on[1] | side.first << within * side.shift)
    return True


cdef inline Arrival* push(
    Arrival* top, const Tile* tiles, int mark, Py_ssize_t tile, uint64_t bits
) noexcept nogil:
    bits &= tiles[tile].open & ~tiles[tile].marks[mark]
    top[0] = Arrival(bits, tile)
    return top + (bits != 0)


cdef inline inlined_int visit(
    Search* search, int mark, Tiling* tiling, Times* times, Py_ssize_t visits, bint is_flat
) noexcept nogil:
    """Returns the detours to the goal, or UNDECIDED after `visits` tiles, or another status."""
    cdef size_t room = 7 * visits + 1
    if not (
        make_room(&search.now.block, (search.now.count + room) * sizeof(Arrival))
        and make_room(&search.later.block, (search.later.count + room) * sizeof(Arrival))
    ):
        return NO_MEMORY
    cdef Arrival* bottom = <Arrival*>search.now.block.memory
    cdef Arrival* now = bottom + search.now.count
    cdef Arrival* later = <Arrival*>search.later.block.memory + search.later.count
    cdef Arrival* top
    cdef Tile* tiles = tiling.tiles
    cdef Py_ssize_t tile, position
    cdef uint64_t bits, free, closed, before
    cdef uint64_t[3] on, back
    cdef int[3] kinds
    cdef int axis
    cdef Side side
    while visits:
        if unlikely(now == bottom):
            if later == search.later.block.memory:
                return TRAPPED
            search.now, search.later = search.later, search.now
            now, later, bottom = later, bottom, <Arrival*>search.now.block.memory
            search.detours += 1
        now -= 1
        tile, closed = now.tile, tiles[now.tile].marks[mark]
        bits, free = now.bits & ~closed, tiles[tile].open & ~closed
        if bits == 0:
            continue
        visits -= 1
        for axis in range(3 - is_flat):
            position = tiles[tile].column if axis == 0 else tiles[tile].row if axis == 1 else tile
            kinds[axis] = (position >= search.headings[axis].level_with) + (
                position >= search.headings[axis].past
            )
            on[axis] = search.headings[axis].on[kinds[axis]]
            back[axis] = search.headings[axis].back[kinds[axis]]
        while True:
            before = bits
            for axis in range(3 - is_flat):
                side = side_of(axis, is_flat)
                bits |= ((bits & on[axis]) << side.shift | (bits & back[axis]) >> side.shift) & free
            if bits == before:
                break
        tiling.marked[tiling.marked_count] = tile
        tiling.marked_count += (tiles[tile].marks[0] | tiles[tile].marks[1]) == 0
        tiles[tile].marks[mark] = closed | bits
        if times:
            note(times, tile, bits, search.detours, closed == 0)
        if unlikely(tile == search.goal.tile) and bits >> search.goal.bit & 1:
            return search.detours
        later = push(later, tiles, mark, tile, around(bits, is_flat))
        for axis in range(3 - is_flat):
            side = side_of(axis, is_flat)
            top = push(
                now if kinds[axis] == 0 else later, tiles, mark, tile + tile_step(tiling, axis),
                (bits & side.last) >> side.across,
            )
            now, later = top if kinds[axis] == 0 else now, later if kinds[axis] == 0 else top
            top = push(
                now if kinds[axis] == 2 else later, tiles, mark, tile - tile_step(tiling, axis),
                (bits & side.first) << side.across,
            )
            now, later = top if kinds[axis] == 2 else now, later if kinds[axis] == 2 else top
    search.now.count = now - bottom
    search.later.count = later - <Arrival*>search.later.block.memory
    return UNDECIDED


cdef inline int take_turn(
    Aim* aim, int end, Tiling* tiling, Times* times, Py_ssize_t visits
) noexcept nogil:
    if tiling.is_flat:  # two calls, so that each is compiled for its case
        return visit(&aim.searches[end], end, tiling, times, visits, True)
    return visit(&aim.searches[end], end, tiling, times, visits, False)


cdef inline int aimed_minutes(
    Aim* aim, Tiling* tiling, const Grid* grid, Triple start, Triple goal, Times* times,
    Py_ssize_t budget, Pulse* pulse,
) noexcept nogil:
    """UNDECIDED once it has spent `budget` cycles. Notes each cell's detours in `times`, if any."""
    cdef int detours = clear_tiling(tiling, grid, pulse)
    if detours:
        return detours
    if not begin(&aim.searches[0], tiling, start, goal) or times and not open_times(times, tiling):
        return NO_MEMORY
    detours = take_turn(aim, 0, tiling, times, TURN_VISITS)
    if detours == UNDECIDED and not begin(&aim.searches[1], tiling, goal, start):
        return NO_MEMORY
    cdef bint has_way = False
    while detours == UNDECIDED and budget > 0:
        budget -= VISIT_CYCLES * TURN_VISITS
        if must_stop(pulse, VISIT_CYCLES * TURN_VISITS):
            return STOPPED
        if not has_way:
            detours = take_turn(aim, 1, tiling, NULL, FAR_END_VISITS)
            has_way = detours >= 0
        if detours == UNDECIDED or has_way and times:  # the times must be those from `start`
            detours = take_turn(aim, 0, tiling, times, TURN_VISITS)
    if times and times.is_spoilt:
        return NO_MEMORY
    return manhattan(start, goal) + 2 * detours if detours >= 0 else detours
