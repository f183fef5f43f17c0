"""Breadth-first search on tiles: each minute moves the front of every live tile at once."""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.bitmap cimport CellList, Grid, cells_in, position_of
from ...grid.memory cimport Block, release, reserve, reserve_zeros
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED
from ...simd.simd cimport inlined_int
from .tiling cimport (
    Side, Spot, Tile, Tiling, around, clear_tiling, side_of, spot_at, tile_step,
)
from .times cimport Times, note, open_times

cdef enum:
    # A tile's marks.
    SEEN = 0
    ARRIVING = 1  # in the next minute

    TILE_CYCLES = 30


cdef struct Flood:
    Block fronts, lists
    Block goals  # a word for each tile, zero between two searches


cdef inline void release_flood(Flood* flood) noexcept nogil:
    release(&flood.fronts)
    release(&flood.lists)
    release(&flood.goals)


cdef inline uint32_t* offer(
    Tile* tiles, Py_ssize_t tile, uint64_t bits, uint32_t* listed
) noexcept nogil:
    """Let `bits` arrive where they can. The tile is listed when its first ones do."""
    cdef uint64_t before = tiles[tile].marks[ARRIVING]
    bits &= tiles[tile].open & ~tiles[tile].marks[SEEN]
    tiles[tile].marks[ARRIVING] = before | bits
    listed[0] = tile
    return listed + ((before == 0) & (bits != 0))


cdef inline inlined_int spread(
    Flood* flood, Tiling* tiling, Py_ssize_t count, const uint64_t* goals, Times* times, int limit,
    Pulse* pulse, bint is_flat,
) noexcept nogil:
    """From the `count` tiles that are listed first."""
    cdef Tile* tiles = tiling.tiles
    cdef uint64_t* fronts = <uint64_t*>flood.fronts.memory
    cdef uint32_t* live = <uint32_t*>flood.lists.memory
    cdef uint32_t* coming = live + tiling.count + 1
    cdef uint32_t* listed
    cdef uint64_t bits, seen, met = 0
    cdef Py_ssize_t i, tile, marked = 0
    cdef Py_ssize_t[3] steps = [tile_step(tiling, 0), tile_step(tiling, 1), tile_step(tiling, 2)]
    cdef int axis, minutes = 0
    cdef Side side
    while True:
        for i in range(count):
            tile = live[i]
            fronts[i] = bits = tiles[tile].marks[ARRIVING]
            seen = tiles[tile].marks[SEEN]
            tiles[tile].marks[SEEN], tiles[tile].marks[ARRIVING] = seen | bits, 0
            tiling.marked[marked] = tile
            marked += seen == 0
            if times:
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
            tile, bits = live[i], fronts[i]
            listed = offer(tiles, tile, around(bits, is_flat), listed)
            for axis in range(3 - is_flat):
                side = side_of(axis, is_flat)
                listed = offer(tiles, tile + steps[axis], (bits & side.last) >> side.across, listed)
                listed = offer(tiles, tile - steps[axis], (bits & side.first) << side.across, listed)
        live, coming, count, minutes = coming, live, listed - coming, minutes + 1


cdef inline void mark_goals(
    uint64_t* goals, const Tiling* tiling, const Grid* grid, const CellList* cells, bint is_set
) noexcept nogil:
    cdef Py_ssize_t i
    cdef Spot spot
    for i in range(cells.count):
        spot = spot_at(tiling, position_of(grid, cells_in(cells)[i]))
        goals[spot.tile] = goals[spot.tile] | <uint64_t>1 << spot.bit if is_set else 0


cdef inline int flood_minutes(
    Flood* flood, Tiling* tiling, const Grid* grid, const CellList* sources, const CellList* targets,
    Times* times, int limit, Pulse* pulse,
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
        listed = offer(tiling.tiles, spot.tile, <uint64_t>1 << spot.bit, listed)
    i = listed - <uint32_t*>flood.lists.memory
    mark_goals(goals, tiling, grid, targets, True)
    if tiling.is_flat:  # two calls, so that each is compiled for its case
        answer = spread(flood, tiling, i, goals, times, limit, pulse, True)
    else:
        answer = spread(flood, tiling, i, goals, times, limit, pulse, False)
    mark_goals(goals, tiling, grid, targets, False)
    return NO_MEMORY if times and times.is_spoilt else answer
