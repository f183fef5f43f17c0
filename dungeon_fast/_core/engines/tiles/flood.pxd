"""Breadth-first search on tiles: each minute moves the front of every live tile at once."""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.bitmap cimport CellList, Grid, cells_in, position_of
from ...grid.memory cimport Block, release, reserve, reserve_zeros
from ...grid.moves cimport CUBE, STAY, Moves, has_diagonals, permitted_in
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED
from ...simd.simd cimport inlined_int, prefetch_at
from .tiling cimport (
    ARRIVING, SEEN, Side, Spot, Tile, Tiling, clear_tiling, offer, offer_around, side_of, spot_at,
)
from .times cimport Times, note, open_times

cdef enum:
    TILE_CYCLES = 30
    AHEAD = 16  # tiles whose times are fetched in advance


cdef struct Flood:
    Block fronts, lists
    Block goals  # a word for each tile, zero between two searches


cdef inline void release_flood(Flood* flood) noexcept nogil:
    release(&flood.fronts)
    release(&flood.lists)
    release(&flood.goals)


cdef inline uint32_t* offer_cube(
    const Tiling* tiling, Py_ssize_t tile, uint64_t bits, uint32_t* listed, bint is_flat
) noexcept nogil:
    """Offer the whole square or cube around each of `bits`: one dilation along each axis."""
    cdef Tile* tiles = tiling.tiles
    cdef uint64_t[3] by_level, by_row, by_column
    cdef Py_ssize_t level, row, column, near
    dilate_along(bits, side_of(2, False), by_level)
    for level in range(is_flat - 1, 2 - is_flat):
        if not is_flat and by_level[level + 1] == 0:
            continue
        dilate_along(bits if is_flat else by_level[level + 1], side_of(1, is_flat), by_row)
        for row in range(-1, 2):
            dilate_along(by_row[row + 1], side_of(0, is_flat), by_column)
            near = tile + level * tiling.level_step + row * tiling.row_step
            for column in range(-1, 2):
                listed = offer(tiles, tiles, near + column, by_column[column + 1], listed)
    return listed


cdef inline void dilate_along(uint64_t bits, Side side, uint64_t* parts) noexcept nogil:
    """The parts lie in the tile before, in this one, and in the next."""
    parts[0], parts[2] = (bits & side.first) << side.across, (bits & side.last) >> side.across
    parts[1] = bits | (bits & ~side.last) << side.shift | (bits & ~side.first) >> side.shift


cdef inline void fetch_around(const Tiling* tiling, Py_ssize_t tile) noexcept nogil:
    """A volume's front outgrows the cache."""
    cdef Py_ssize_t side
    for side in range(-1, 2, 2):
        prefetch_at(tiling.tiles + tile + side * tiling.level_step, 0)
        prefetch_at(tiling.tiles + tile + side * tiling.row_step, 0)


cdef inline inlined_int spread(
    Flood* flood, Tiling* tiling, Py_ssize_t count, const uint64_t* goals, Times* times, int limit,
    Pulse* pulse, bint is_flat, bint has_cube,
) noexcept nogil:
    """From the `count` tiles that are listed first."""
    cdef Tile* tiles = tiling.tiles
    cdef uint64_t* fronts = <uint64_t*>flood.fronts.memory
    cdef uint32_t* live = <uint32_t*>flood.lists.memory
    cdef uint32_t* coming = live + tiling.count + 1
    cdef uint32_t* listed
    cdef uint64_t bits, seen, met = 0
    cdef Py_ssize_t i, tile, marked = 0
    cdef Tiling local = tiling[0]
    cdef int minutes = 0
    while True:
        for i in range(count):
            tile = live[i]
            fronts[i] = bits = tiles[tile].marks[ARRIVING]
            seen = tiles[tile].marks[SEEN]
            tiles[tile].marks[SEEN], tiles[tile].marks[ARRIVING] = seen | bits, 0
            tiling.marked[marked] = tile
            marked += seen == 0
            if times:
                prefetch_at(times.bytes, 64 * <Py_ssize_t>live[min(i + AHEAD, count - 1)])
                note(times, tile, bits, minutes, seen == 0)
            if goals:
                met |= goals[tile] & bits
        tiling.marked_count = marked
        if met or count == 0 or minutes == limit:
            return minutes if met else TRAPPED
        if must_stop(pulse, TILE_CYCLES * (count + 1)):
            return STOPPED
        listed = coming
        for i in range(count):
            if not is_flat:
                fetch_around(&local, live[min(i + AHEAD // 2, count - 1)])
            if has_cube:
                listed = offer_cube(&local, live[i], fronts[i], listed, is_flat)
            else:
                listed = offer_around(&local, tiles, live[i], fronts[i], listed, is_flat)
        live, coming, count, minutes = coming, live, listed - coming, minutes + 1


cdef inline void mark_goals(
    uint64_t* goals, const Tiling* tiling, const Grid* grid, const CellList* cells, bint is_set
) noexcept nogil:
    cdef Py_ssize_t i
    cdef Spot spot
    for i in range(cells.count):
        spot = spot_at(tiling, position_of(grid, cells_in(cells)[i]))
        goals[spot.tile] = goals[spot.tile] | <uint64_t>1 << spot.bit if is_set else 0


cdef inline bint can_flood(const Grid* grid, Moves moves) noexcept nogil:
    """It takes the straight moves, or all the diagonals if they cut corners."""
    cdef Moves every = Moves((1 << CUBE) - 1 ^ 1 << STAY, True)
    return not has_diagonals(moves) or (
        moves.cuts_corners and permitted_in(grid, moves) == permitted_in(grid, every)
    )


cdef inline int flood_minutes(
    Flood* flood, Tiling* tiling, const Grid* grid, Moves moves, const CellList* sources,
    const CellList* targets, Times* times, int limit, Pulse* pulse,
) noexcept nogil:
    """The minutes to the nearest target, or a status. Notes each cell's in `times`, unless NULL."""
    cdef int answer = clear_tiling(tiling, grid, pulse)
    if answer:
        return answer
    cdef uint64_t* goals = NULL
    if targets.count:
        goals = <uint64_t*>reserve_zeros(&flood.goals, 8 * tiling.count)
    if not (
        reserve(&flood.fronts, 8 * tiling.count) and reserve(&flood.lists, 8 * (tiling.count + 1))
        and (goals or not targets.count) and (times == NULL or open_times(times, tiling))
    ):
        return NO_MEMORY
    cdef uint32_t* listed = <uint32_t*>flood.lists.memory
    cdef Py_ssize_t i
    cdef Spot spot
    for i in range(sources.count):
        spot = spot_at(tiling, position_of(grid, cells_in(sources)[i]))
        listed = offer(tiling.tiles, tiling.tiles, spot.tile, <uint64_t>1 << spot.bit, listed)
    i = listed - <uint32_t*>flood.lists.memory
    mark_goals(goals, tiling, grid, targets, True)
    if tiling.is_flat and has_diagonals(moves):  # each call is compiled for its case
        answer = spread(flood, tiling, i, goals, times, limit, pulse, True, True)
    elif tiling.is_flat:
        answer = spread(flood, tiling, i, goals, times, limit, pulse, True, False)
    elif has_diagonals(moves):
        answer = spread(flood, tiling, i, goals, times, limit, pulse, False, True)
    else:
        answer = spread(flood, tiling, i, goals, times, limit, pulse, False, False)
    mark_goals(goals, tiling, grid, targets, False)
    return NO_MEMORY if times and times.is_spoilt else answer
