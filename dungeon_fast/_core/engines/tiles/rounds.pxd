"""The inner loops of tile_astar.pxd: one search towards one goal, a turn of visits at a time.

Round k closes every cell that can be reached with k detours. A visit to a tile spreads what has
arrived there by moves towards the goal, and offers its edge to the tiles that lie closer. When the
queue is empty, every move from the tiles that were visited begins the next round.
"""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.bitmap cimport one_bit
from ...grid.cells cimport Triple
from ...grid.memory cimport List, append, items_of, make_room_for
from ...model.scratch cimport Scratch, borrow_list
from ...simd.simd cimport inlined_int, rotated, unlikely
from .marks cimport Mark, Marks, borrow_marks, clear_marks, mark_seen, offer_to_tile, offer_around
from .tiling cimport (
    Spot, Tile, TileAxis, Tiling, axis_count, spot_at, tile_axis, tile_side, tile_step,
)
from .times cimport Times, note_time

cdef enum:
    TURN_VISITS = 64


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


cdef inline int take_tile_turn(DetourSearch* search, const Tiling* tiling, bint is_deep) except -1 nogil:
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
            tail = offer_to_tile(
                tiles, marks.by_tile, tile + heading.step,
                rotated(bits & heading.edge, heading.rotation), tail,
            )
    search.head = head - items_of(search.queue)
    search.queue.count = tail - items_of(search.queue)
    search.visited.count += count
    search.marks.touched_count = marks.touched_count
    return count
