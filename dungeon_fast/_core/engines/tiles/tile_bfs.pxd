"""Bit-parallel breadth-first search on tiles: each minute moves the front of every live tile.

It applies without weights, if the moves are the straight ones or all 26 with corners cut: those
are dilations of a tile's bits. It gives any kind of answer but a TREE or a REACH, and is exact
because all fronts move one minute at a time. Once the tiles are built, it costs only what it
explores.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ...grid.bitmap cimport Grid, cell_of, one_bit, position_of, volume
from ...grid.cells cimport Cell, Cells, Index
from ...grid.memory cimport Block, reserve
from ...grid.moves cimport has_diagonals, moves_within
from ...grid.work cimport Work, count_work, is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, MINUTES, NEAREST_TARGETS, ROUTE, TRAPPED, Outcome, Query,
    Result, answered, whole_field, whole_limit,
)
from ...model.route cimport least_with_minutes, trace_route
from ...model.scratch cimport Scratch, borrow_block, borrow_zeros
from ...simd.simd cimport inlined_int, prefetch_at
from ...simd.system cimport INFINITY
from .tiling cimport (
    Mark, Marks, Spot, TileAxis, Tiling, borrow_marks, clear_marks, mark_seen, offer_around,
    offer_bits, spot_at, tile_axis, tiling_of,
)
from .times cimport Times, borrow_times, note_time, time_at, write_field

cdef enum:
    LIVE_TILE_CYCLES = 30
    LOOKUP_CELLS = 32  # of a field are written in the time that one is looked up
    TILES_AHEAD = 16  # live tiles whose memory is fetched in advance


cdef struct Flood:
    const Grid* grid
    const Tiling* tiling
    Marks marks
    Times* times  # or NULL
    uint64_t* goals  # a word for each tile, or NULL
    uint32_t* live  # the tiles at which cells are arriving; it has room for two such lists
    Py_ssize_t live_count
    uint64_t* fronts  # those cells, for each live tile
    int limit


cdef inline bint moves_are_dilations(const Map* map) noexcept nogil:
    if map.seams:
        return False
    if not has_diagonals(map.moves):
        return True
    return map.moves.cuts_corners and map.moves.permitted == moves_within(&map.grid)


cdef inline Outcome tile_bfs(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Flood flood
    cdef Times times
    begin_flood(&flood, map, query, scratch)
    if query.wanted != MINUTES:
        borrow_times(&times, scratch, flood.tiling)
        flood.times = &times
    if query.wanted in (MINUTES, NEAREST_TARGETS, ROUTE):
        flood.goals = <uint64_t*>borrow_zeros(scratch, sizeof(uint64_t) * flood.tiling.count)
        mark_goals(&flood, query.targets, is_goal=True)

    cdef int outcome
    # Four calls, each compiled for its constants.
    if flood.tiling.is_flat and has_diagonals(map.moves):
        outcome = flood_tiles(&flood, &scratch.work, result, is_flat=True, is_cube=True)
    elif flood.tiling.is_flat:
        outcome = flood_tiles(&flood, &scratch.work, result, is_flat=True, is_cube=False)
    elif has_diagonals(map.moves):
        outcome = flood_tiles(&flood, &scratch.work, result, is_flat=False, is_cube=True)
    else:
        outcome = flood_tiles(&flood, &scratch.work, result, is_flat=False, is_cube=False)
    if outcome == ANSWERED:
        report_flood(&flood, map, query, scratch, result)

    if flood.goals != NULL:
        mark_goals(&flood, query.targets, is_goal=False)
    clear_marks(&flood.marks)
    return <Outcome>outcome


cdef inline Spot spot_of(const Flood* flood, Cell cell) noexcept nogil:
    return spot_at(flood.tiling, position_of(flood.grid, cell))


cdef inline int begin_flood(
    Flood* flood, Map* map, const Query* query, Scratch* scratch
) except -1 nogil:
    """Begin a BFS with the sources as its first front, and with neither times nor goals."""
    cdef const Tiling* tiling = tiling_of(map, scratch)
    cdef Block* live = borrow_block(scratch)
    cdef Block* fronts = borrow_block(scratch)
    reserve(live, 2 * sizeof(uint32_t) * (tiling.count + 1))
    reserve(fronts, sizeof(uint64_t) * tiling.count)
    borrow_marks(&flood.marks, scratch, tiling)
    flood.grid = &map.grid
    flood.tiling = tiling
    flood.times = NULL
    flood.goals = NULL
    flood.live = <uint32_t*>live.memory
    flood.fronts = <uint64_t*>fronts.memory
    flood.limit = whole_limit(query)
    cdef uint32_t* tail = flood.live
    cdef Py_ssize_t i
    cdef Spot spot
    for i in range(query.sources.count):
        spot = spot_of(flood, query.sources.items[i])
        tail = offer_bits(tiling.tiles, flood.marks.by_tile, spot.tile, one_bit(spot.bit), tail)
    flood.live_count = tail - flood.live
    return 0


cdef inline void mark_goals(Flood* flood, Cells targets, bint is_goal) noexcept nogil:
    cdef Py_ssize_t i
    cdef Spot spot
    for i in range(targets.count):
        spot = spot_of(flood, targets.items[i])
        if is_goal:
            flood.goals[spot.tile] |= one_bit(spot.bit)
        else:
            flood.goals[spot.tile] = 0


cdef inline inlined_int flood_tiles(
    Flood* flood, Work* work, Result* result, bint is_flat, bint is_cube
) except -1 nogil:
    """Run the BFS until it meets a goal, reaches the limit or dies out. Returns the Outcome."""
    # These are copies, so that the compiler knows that no store changes them.
    cdef Tiling tiling = flood.tiling[0]
    cdef Marks marks = flood.marks
    cdef Times* times = flood.times
    cdef const uint64_t* goals = flood.goals
    cdef uint64_t* fronts = flood.fronts
    cdef uint32_t* live = flood.live
    cdef uint32_t* next_live = live + tiling.count + 1
    cdef uint32_t* tail
    cdef Py_ssize_t i, tile, count = flood.live_count
    cdef uint64_t bits, met = 0
    cdef bint is_first
    cdef int minutes = 0
    while True:
        for i in range(count):
            tile = live[i]
            fronts[i] = bits = marks.by_tile[tile].arriving
            is_first = mark_seen(&marks, tile, bits)
            if times != NULL:
                prefetch_at(times.bytes, 64 * <Py_ssize_t>live[min(i + TILES_AHEAD, count - 1)])
                note_time(times, tile, bits, minutes, is_first)
            if goals != NULL:
                met |= goals[tile] & bits
        flood.marks.touched_count = marks.touched_count
        if met or count == 0 or minutes == flood.limit:
            return answered(result, minutes if met else TRAPPED)
        count_work(work, LIVE_TILE_CYCLES * (count + 1))
        if is_over_budget(work):
            return GAVE_UP

        tail = next_live
        for i in range(count):
            if not is_flat:
                prefetch_tiles(&tiling, marks.by_tile, live[min(i + TILES_AHEAD // 2, count - 1)])
            if is_cube:
                tail = offer_cube(&tiling, marks.by_tile, live[i], fronts[i], tail, is_flat)
            else:
                tail = offer_around(&tiling, marks.by_tile, live[i], fronts[i], tail, is_flat)
        count = tail - next_live
        live, next_live = next_live, live
        minutes += 1


cdef inline void prefetch_tiles(
    const Tiling* tiling, const Mark* marks, Py_ssize_t tile
) noexcept nogil:
    """Prefetch the tiles around one, since the front in a volume outgrows the cache."""
    cdef Py_ssize_t side
    for side in range(-1, 2, 2):
        prefetch_at(marks + tile + side * tiling.level_step, 0)
        prefetch_at(marks + tile + side * tiling.row_step, 0)
        prefetch_at(tiling.tiles + tile + side * tiling.level_step, 0)
        prefetch_at(tiling.tiles + tile + side * tiling.row_step, 0)


cdef inline void dilate_along(uint64_t bits, TileAxis along, uint64_t* parts) noexcept nogil:
    """Dilate a tile's bits along one axis, into `parts` for the tile before, it and the next."""
    parts[0] = (bits & along.first) << along.across
    parts[1] = bits | (bits & ~along.last) << along.shift | (bits & ~along.first) >> along.shift
    parts[2] = (bits & along.last) >> along.across


cdef inline uint32_t* offer_cube(
    const Tiling* tiling, Mark* marks, Py_ssize_t tile, uint64_t bits, uint32_t* tail, bint is_flat
) noexcept nogil:
    """Offer the whole square or cube around each of `bits`: one dilation along each axis."""
    cdef uint64_t[3] by_level
    cdef Py_ssize_t level, near
    if is_flat:
        return offer_square(tiling, marks, tile, bits, tail, is_flat)
    dilate_along(bits, tile_axis(2, is_flat), by_level)
    for level in range(3):
        if by_level[level]:
            near = tile + (level - 1) * tiling.level_step
            tail = offer_square(tiling, marks, near, by_level[level], tail, is_flat)
    return tail


cdef inline uint32_t* offer_square(
    const Tiling* tiling, Mark* marks, Py_ssize_t tile, uint64_t bits, uint32_t* tail, bint is_flat
) noexcept nogil:
    cdef uint64_t[3] by_row, by_column
    cdef Py_ssize_t row, column, near
    dilate_along(bits, tile_axis(1, is_flat), by_row)
    for row in range(3):
        dilate_along(by_row[row], tile_axis(0, is_flat), by_column)
        for column in range(3):
            near = tile + (row - 1) * tiling.row_step + (column - 1)
            tail = offer_bits(tiling.tiles, marks, near, by_column[column], tail)
    return tail


cdef inline bint flood_has_minutes(const void* search, Cell cell, int minutes) noexcept nogil:
    cdef const Flood* flood = <const Flood*>search
    return time_at(flood.times, &flood.marks, spot_of(flood, cell)) == minutes


cdef inline int report_flood(
    const Flood* flood, const Map* map, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Turn the times into what the query wants beyond its minutes."""
    cdef Py_ssize_t i
    cdef Cell start, cell
    cdef int minutes
    if 0 < result.only_count < volume(&map.grid) // LOOKUP_CELLS:
        for i in range(result.only_count):
            cell = cell_of(&map.grid, Index(result.only[i]))
            minutes = time_at(flood.times, &flood.marks, spot_of(flood, cell))
            (<int32_t*>result.field)[result.only[i]] = minutes
    elif query.wanted == FIELD:
        write_field(
            flood.times, &flood.marks, flood.tiling, map.grid.shape, whole_field(query, result),
            &scratch.work,
        )
    elif query.wanted == NEAREST_TARGETS:
        for i in range(query.targets.count):
            minutes = time_at(flood.times, &flood.marks, spot_of(flood, query.targets.items[i]))
            result.each[i] = INFINITY if minutes == TRAPPED else minutes
    elif query.wanted == ROUTE and result.minutes < INFINITY:
        minutes = <int>result.minutes
        start = least_with_minutes(query.targets, minutes, flood_has_minutes, flood)
        trace_route(map, start, minutes, flood_has_minutes, flood, result.route, &scratch.work)
    return 0
