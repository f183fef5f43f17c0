"""A* on tiles, in the form of Hadlock's minimum-detour search (1977).

It applies to the minutes or the route of one pair, with straight moves. A move towards the goal
leaves a route's bound as it is, and any other is a detour, which adds 2. It is exact because it
closes all cells with k detours before any with more. Once the tiles are built, it costs only what
it explores.

Round k closes every cell that can be reached with k detours. A visit to a tile spreads what has
arrived there by moves towards the goal, and offers its edge to the tiles that lie closer. When the
queue is empty, every move from the tiles that were visited begins the next round.

A route is traced in what a search from the exit has left. That stops as soon as it meets the start,
so its last round is not complete, and a cell that it has not seen may still lie on the least route.
Such a cell has as many detours as the start, so it is on a straight way from there. The trace tries
those too, depth first, and backs out of dead ends.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ...grid.bitmap cimport one_bit
from ...grid.cells cimport Index, Triple, index_at, is_inside, manhattan, moved, position_at
from ...grid.memory cimport List, append, items_of, make_room_for
from ...grid.moves cimport offset_of, take_least
from ...grid.work cimport Work, count_work, is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    FAILED, GAVE_UP, ROUTE, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ...model.scratch cimport Scratch, borrow_list
from ...simd.simd cimport inlined_int, rotated, unlikely
from ...simd.system cimport invariant
from .tiling cimport (
    Mark, Marks, Spot, Tile, TileAxis, Tiling, axis_count, borrow_marks, clear_marks, mark_seen,
    offer_around, offer_bits, spot_at, tile_axis, tile_side, tile_step, tiling_of,
)
from .times cimport Times, borrow_times, note_time, time_at

cdef enum:
    TURN_VISITS = 64
    TURN_CYCLES = 80 * TURN_VISITS
    # One turn in this many also goes to a search back from the goal. That is wasted unless the
    # goal is shut in, and then it spares a search of all the rest.
    REVERSE_TILE_TURNS = 12
    # One turn in this many is deep: it takes the newest tiles first, which makes for the goal. The
    # others take the oldest, so that all that arrives at a tile is dealt with in one visit.
    DEEP_TURNS = 8

    BACKTRACK_CYCLES = 60


cdef inline Outcome tile_astar(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Tiling* tiling = tiling_of(map, scratch)
    cdef Triple source = first_position(&map.grid, query.sources)
    cdef Triple goal = first_position(&map.grid, query.targets)
    cdef Times times
    cdef DetourSearch search
    if query.wanted == ROUTE:
        borrow_times(&times, scratch, tiling)
    begin_detours(&search, scratch, tiling, source, goal, &times if query.wanted == ROUTE else NULL)
    take_turns(&search, scratch, tiling, source, goal)

    cdef Py_ssize_t minutes = manhattan(source, goal) + 2 * search.detours
    if search.state == ARRIVED and query.wanted == ROUTE:
        drop_queue(&search)
        backtrack_route(map, tiling, &search, goal, source, result.route, &scratch.work)
    end_detours(&search)
    if search.state == SEARCHING:
        return GAVE_UP
    return answered(result, minutes if search.state == ARRIVED else TRAPPED)


cdef inline int take_turns(
    DetourSearch* search, Scratch* scratch, const Tiling* tiling, Triple source, Triple goal
) except -1 nogil:
    """Run the search, and now and then one back from the goal, to an answer or the budget."""
    cdef Py_ssize_t _, turn = 0
    for _ in range(1 + manhattan(source, goal) // TURN_VISITS):  # enough for a straight line
        take_tile_turn(search, tiling, is_deep=True)
        count_work(&scratch.work, TURN_CYCLES)
        if search.state != SEARCHING or is_over_budget(&scratch.work):
            return 0

    cdef DetourSearch reverse
    begin_detours(&reverse, scratch, tiling, goal, source, NULL)
    while search.state == SEARCHING and not is_over_budget(&scratch.work):
        take_tile_turn(search, tiling, is_deep=turn % DEEP_TURNS == 1)
        if search.state == SEARCHING and turn % REVERSE_TILE_TURNS == 0:
            take_tile_turn(&reverse, tiling, is_deep=False)
            # A route needs the times of the search from its own source.
            if reverse.state == SHUT_IN or (reverse.state == ARRIVED and search.times == NULL):
                search.state = reverse.state
                search.detours = reverse.detours
        count_work(&scratch.work, TURN_CYCLES)
        turn += 1
    end_detours(&reverse)
    return 0


cdef struct Trace:
    const Tiling* tiling
    DetourSearch* search
    Triple start, exit
    Py_ssize_t minutes


cdef inline bint may_lead_on(const Trace* trace, Triple at, Py_ssize_t steps) noexcept nogil:
    """Whether a quickest route can be `at` that position after so many `steps`."""
    cdef Spot spot = spot_at(trace.tiling, at)
    cdef int32_t detours = time_at(trace.search.times, &trace.search.marks, spot)
    cdef Py_ssize_t from_start = manhattan(at, trace.start)
    cdef Py_ssize_t left = trace.minutes - steps
    if detours != TRAPPED:  # the cell's bound, less its estimate, is its minutes to the exit
        return manhattan(trace.exit, trace.start) + 2 * detours - from_start == left
    return (
        from_start == steps
        and trace.tiling.tiles[spot.tile].open >> spot.bit & 1
        and manhattan(at, trace.exit) <= left
    )


cdef inline int mark_dead_end(const Trace* trace, Triple at) except -1 nogil:
    """Give the cell more detours than any quickest route has, so that it is not tried again."""
    cdef Spot spot = spot_at(trace.tiling, at)
    cdef DetourSearch* search = trace.search
    cdef bint is_first = mark_seen(&search.marks, spot.tile, one_bit(spot.bit))
    return note_time(search.times, spot.tile, one_bit(spot.bit), search.detours + 1, is_first)


cdef inline int backtrack_route(
    const Map* map, const Tiling* tiling, DetourSearch* search, Triple start, Triple exit,
    List* route, Work* work,
) except -1 nogil:
    """Append the route, always by the least move that may lead on."""
    cdef Py_ssize_t minutes = manhattan(start, exit) + 2 * search.detours
    cdef Trace trace = Trace(tiling, search, start, exit, minutes)
    cdef Triple shape = map.grid.shape
    cdef Triple[6] offsets
    cdef uint32_t moves = map.moves.permitted
    cdef int i, move_count = 0
    while moves:
        offsets[move_count] = offset_of(take_least(&moves))
        move_count += 1

    make_room_for(route, minutes + 1)
    cdef uint32_t* indices = items_of(route) + route.count
    cdef Triple near, at = start
    cdef Py_ssize_t steps = 0
    route.count += minutes + 1
    indices[0] = index_at(shape, at).value
    while steps < minutes:
        for i in range(move_count):
            near = moved(at, offsets[i])
            if is_inside(shape, near) and may_lead_on(&trace, near, steps + 1):
                at = near
                steps += 1
                indices[steps] = index_at(shape, at).value
                break
        else:
            invariant(steps > 0, "the start is no dead end")
            mark_dead_end(&trace, at)
            steps -= 1
            at = position_at(shape, Index(indices[steps]))
        count_work(work, BACKTRACK_CYCLES)
    return 0


cdef enum State:
    SEARCHING
    ARRIVED
    SHUT_IN


cdef struct Heading:
    # The moves along one axis that lead towards the goal, from the cells of one tile.
    uint64_t forward, backward  # the cells from which a move that way stays in the tile
    uint64_t edge  # those from which it crosses into the next tile
    int rotation  # which takes the bits of the edge to their places in that tile
    Py_ssize_t step  # to that tile


cdef struct DetourSearch:
    State state
    int detours  # of this round
    Marks marks
    Times* times  # gets each cell's detours; or NULL
    List* queue  # of tiles
    Py_ssize_t head
    List* visited  # in this round
    Spot goal
    # For each axis: where the tiles that are level with the goal begin and end,
    Py_ssize_t[3] level_from, past_from
    # and the heading of the tiles before those, of those, and of the tiles past them.
    Heading[3][3] headings


cdef inline int begin_detours(
    DetourSearch* search, Scratch* scratch, const Tiling* tiling, Triple start, Triple goal,
    Times* times,
) except -1 nogil:
    """Begin a minimum-detour search from `start` to `goal`. End it with end_detours()."""
    cdef Spot spot = spot_at(tiling, start)
    search.state = SEARCHING
    search.detours = 0
    search.times = times
    search.queue = borrow_list(scratch)
    search.head = 0
    search.visited = borrow_list(scratch)
    search.goal = spot_at(tiling, goal)
    borrow_marks(&search.marks, scratch, tiling)
    append(search.queue, spot.tile)
    search.marks.by_tile[spot.tile].arriving = one_bit(spot.bit)
    aim_along(search, tiling, 0, goal.column)
    aim_along(search, tiling, 1, goal.row)
    if not tiling.is_flat:
        aim_along(search, tiling, 2, goal.level)
    return 0


cdef inline void aim_along(
    DetourSearch* search, const Tiling* tiling, int axis, Py_ssize_t goal
) noexcept nogil:
    cdef TileAxis along = tile_axis(axis, tiling.is_flat)
    cdef Py_ssize_t step = tile_step(tiling, axis)
    cdef uint32_t side = tile_side(tiling.is_flat)
    # A tile holds its row and its column. For its level, its number stands in.
    cdef Py_ssize_t unit = step if axis == 2 else 1
    search.level_from[axis] = <uint32_t>goal // side * unit
    search.past_from[axis] = search.level_from[axis] + unit

    cdef int shift = <uint32_t>goal % side * along.shift
    cdef uint64_t lowest = along.first & ~(along.first << 1)  # of each run in the first face
    cdef uint64_t before_goal = (lowest << shift) - lowest
    cdef uint64_t past_goal = ~(before_goal | along.first << shift)
    search.headings[axis][0] = Heading(~along.last, 0, along.last, 64 - along.across, step)
    search.headings[axis][1] = Heading(before_goal, past_goal, 0, 0, 0)
    search.headings[axis][2] = Heading(0, ~along.first, along.first, along.across, -step)


cdef inline void drop_queue(DetourSearch* search) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(search.head, search.queue.count):
        search.marks.by_tile[items_of(search.queue)[i]].arriving = 0
    search.head = search.queue.count


cdef inline void end_detours(DetourSearch* search) noexcept nogil:
    drop_queue(search)
    clear_marks(&search.marks)


cdef inline int take_tile_turn(
    DetourSearch* search, const Tiling* tiling, bint is_deep
) except -1 nogil:
    """Visit TURN_VISITS tiles: the newest in the queue if `is_deep`, else the oldest."""
    if tiling.is_flat:  # two calls, each compiled for its constants
        return run_turn(search, tiling, is_deep, is_flat=True)
    return run_turn(search, tiling, is_deep, is_flat=False)


cdef inline inlined_int run_turn(
    DetourSearch* search, const Tiling* tiling, bint is_deep, bint is_flat
) except -1 nogil:
    cdef Py_ssize_t left = TURN_VISITS
    while search.state == SEARCHING and left > 0:
        if search.head < search.queue.count:
            left -= visit_tiles(search, tiling.tiles, left, is_deep, is_flat)
        else:
            begin_round(search, tiling[0], is_flat)
    return 0


cdef inline inlined_int begin_round(
    DetourSearch* search, Tiling tiling, bint is_flat
) except -1 nogil:
    search.head = search.queue.count = 0
    make_room_for(search.queue, 7 * search.visited.count + 1)
    cdef uint32_t* tail = items_of(search.queue)
    cdef const uint32_t* visited = items_of(search.visited)
    cdef Mark* marks = search.marks.by_tile
    cdef Py_ssize_t i
    for i in range(search.visited.count):
        tail = offer_around(&tiling, marks, visited[i], marks[visited[i]].seen, tail, is_flat)
    search.queue.count = tail - items_of(search.queue)
    search.visited.count = 0
    search.detours += 1
    if search.queue.count == 0:
        search.state = SHUT_IN
    return 0


cdef inline const Heading* heading_of(
    const DetourSearch* search, const Tile* tiles, Py_ssize_t tile, int axis
) noexcept nogil:
    cdef Py_ssize_t at = tile
    if axis < 2:
        at = tiles[tile].column if axis == 0 else tiles[tile].row
    # The sum picks one of three without a branch.
    return &search.headings[axis][(at >= search.level_from[axis]) + (at >= search.past_from[axis])]


cdef inline inlined_int visit_tiles(
    DetourSearch* search, const Tile* tiles, Py_ssize_t most, bint is_deep, bint is_flat
) except -1 nogil:
    """Visit up to `most` tiles of this round. Returns how many."""
    make_room_for(search.queue, 3 * most + 1)
    make_room_for(search.visited, most)
    cdef uint32_t* head = items_of(search.queue) + search.head
    cdef uint32_t* tail = items_of(search.queue) + search.queue.count
    cdef uint32_t* visited = items_of(search.visited) + search.visited.count
    cdef Marks marks = search.marks
    cdef Times* times = search.times
    cdef const Heading* headings[3]
    cdef const Heading* heading
    cdef Py_ssize_t tile, count = 0
    cdef uint64_t bits, free, before
    cdef int axis, shift
    cdef bint is_first
    while head < tail and count < most:
        if is_deep:
            tail -= 1
            tile = tail[0]
        else:
            tile = head[0]
            head += 1
        visited[count] = tile
        count += 1
        for axis in range(axis_count(is_flat)):
            headings[axis] = heading_of(search, tiles, tile, axis)

        bits = marks.by_tile[tile].arriving
        free = tiles[tile].open & ~marks.by_tile[tile].seen
        before = 0
        while bits != before:
            before = bits
            for axis in range(axis_count(is_flat)):
                shift = tile_axis(axis, is_flat).shift
                heading = headings[axis]
                bits |= free & (
                    (bits & heading.forward) << shift | (bits & heading.backward) >> shift
                )
        is_first = mark_seen(&marks, tile, bits)
        if times != NULL:
            note_time(times, tile, bits, search.detours, is_first)
        if unlikely(tile == search.goal.tile) and bits >> search.goal.bit & 1:
            search.state = ARRIVED
            break

        for axis in range(axis_count(is_flat)):
            heading = headings[axis]
            tail = offer_bits(
                tiles, marks.by_tile, tile + heading.step,
                rotated(bits & heading.edge, heading.rotation), tail,
            )
    search.head = head - items_of(search.queue)
    search.queue.count = tail - items_of(search.queue)
    search.visited.count += count
    search.marks.touched_count = marks.touched_count
    return count
