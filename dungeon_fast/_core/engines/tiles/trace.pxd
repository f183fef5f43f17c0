"""The least of the quickest routes, from the times that a search from the exit has left."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ...grid.bitmap cimport Grid, Triple, index_at, is_inside, manhattan, position_at
from ...grid.moves cimport Moves, offset_of, permitted_in
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED
from ...simd.simd cimport lowest_bit
from .tiling cimport SEEN, Spot, Tiling, spot_at
from .times cimport Times, note, time_at

cdef enum:
    STEP_CYCLES = 60


cdef struct Trace:
    Triple start
    int minutes
    # After a flood the times are minutes. After A* from `exit` they are detours, and cells
    # with as many as the start may be missing.
    bint is_aimed
    Triple exit


cdef inline bint may_lead_on(
    const Trace* trace, const Tiling* tiling, const Times* times, Triple cell, int steps
) noexcept nogil:
    """Whether `cell` can be where a quickest route is after `steps`."""
    cdef Spot spot = spot_at(tiling, cell)
    cdef int32_t time = time_at(times, tiling, spot)
    if not trace.is_aimed:
        return time == trace.minutes - steps
    cdef Py_ssize_t from_start = manhattan(cell, trace.start)
    if time >= 0:
        time = manhattan(trace.exit, trace.start) + 2 * time - from_start
        return time == trace.minutes - steps
    return (
        from_start == steps and tiling.tiles[spot.tile].open >> spot.bit & 1
        and manhattan(cell, trace.exit) <= trace.minutes - steps
    )


cdef inline void mark_dead_end(
    const Trace* trace, Tiling* tiling, Times* times, Triple cell
) noexcept nogil:
    """Close a cell with more detours than any quickest route has."""
    cdef Spot spot = spot_at(tiling, cell)
    cdef uint64_t* marks = tiling.tiles[spot.tile].marks
    cdef int detours = (trace.minutes - manhattan(trace.exit, trace.start)) // 2 + 1
    tiling.marked[tiling.marked_count] = spot.tile
    tiling.marked_count += marks[SEEN] == 0
    note(times, spot.tile, <uint64_t>1 << spot.bit, detours, marks[SEEN] == 0)
    marks[SEEN] |= <uint64_t>1 << spot.bit


cdef inline int trace_route(
    Trace trace, Tiling* tiling, Times* times, const Grid* grid, Moves moves, uint32_t* route,
    Pulse* pulse,
) noexcept nogil:
    """Go depth first, least move first, and write the route's indices. Returns 0 or a status."""
    cdef Triple[6] offsets
    cdef Triple near, cell = trace.start
    cdef uint32_t permitted = permitted_in(grid, moves)
    cdef int i, count = 0, steps = 0
    while permitted:
        offsets[count] = offset_of(lowest_bit(permitted))
        count, permitted = count + 1, permitted & permitted - 1
    route[0] = index_at(grid.shape, cell)
    while steps < trace.minutes:
        for i in range(count):
            near = Triple(
                cell.level + offsets[i].level, cell.row + offsets[i].row,
                cell.column + offsets[i].column,
            )
            if is_inside(grid.shape, near) and may_lead_on(&trace, tiling, times, near, steps + 1):
                cell, steps = near, steps + 1
                route[steps] = index_at(grid.shape, cell)
                break
        else:
            mark_dead_end(&trace, tiling, times, cell)
            if times.is_spoilt:
                return NO_MEMORY
            steps -= 1
            cell = position_at(grid.shape, route[steps])
        if must_stop(pulse, STEP_CYCLES):
            return STOPPED
    return 0
