"""Which engine finds the least of the quickest routes. All search from the exits."""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.limits cimport INT_MAX
from libc.stdint cimport UINT32_MAX, uint32_t

from ..engines.buckets.search cimport minutes_at
from ..engines.buckets.retrace cimport descend
from ..engines.ring.corridors cimport corridor_route
from ..engines.tiles.aim cimport aimed_minutes
from ..engines.tiles.tiling cimport spot_at
from ..engines.tiles.times cimport time_at
from ..engines.tiles.trace cimport Trace, trace_route
from ..grid.bitmap cimport Triple, cells_in, index_at, is_one_pair, position_of, volume
from ..grid.memory cimport make_room
from ..grid.moves cimport has_diagonals
from ..grid.status cimport NO_MEMORY, TRAPPED, UNDECIDED
from .indexes cimport check_regions
from .pair cimport SETUP_CELLS, diagonal_minutes, is_oneshot, suits_queue
from .workspace cimport AIM, Workspace, may_run, run_flood


cdef inline int add_route(Workspace* space) noexcept nogil:
    """Append its indices to `space.route`. Returns its minutes, or a status."""
    cdef int minutes = TRAPPED if space.ends.exits.count == 0 else check_regions(space)
    cdef Py_ssize_t began = space.pulse.cycles
    if minutes == 0:
        minutes = diagonal_route(space) if has_diagonals(space.moves) else straight_route(space)
        space.trapped_cycles += (space.pulse.cycles - began) * (minutes == TRAPPED)
    return minutes


cdef inline int minutes_found(const Workspace* space, uint32_t cell) noexcept nogil:
    """What the last search that was not aimed found for a cell, or TRAPPED."""
    cdef Triple position = position_of(&space.grid, cell)
    if not has_diagonals(space.moves):
        return time_at(&space.times, &space.tiling, spot_at(&space.tiling, position))
    cdef double minutes = minutes_at(&space.buckets, index_at(space.grid.shape, position))
    return <int>minutes if minutes < INT_MAX else TRAPPED


cdef inline uint32_t least_start(const Workspace* space, int minutes) noexcept nogil:
    cdef const uint32_t* starts = cells_in(&space.ends.starts)
    cdef uint32_t least = UINT32_MAX
    cdef Py_ssize_t i
    for i in range(space.ends.starts.count):
        if starts[i] < least and minutes_found(space, starts[i]) == minutes:
            least = starts[i]
    return least


cdef inline int diagonal_route(Workspace* space) noexcept nogil:
    cdef int minutes = diagonal_minutes(space, 0.5)
    if minutes >= 0 and not descend(
        &space.buckets, &space.grid, space.moves, least_start(space, minutes), &space.route
    ):
        return NO_MEMORY
    return minutes


cdef inline int straight_route(Workspace* space) noexcept nogil:
    cdef int minutes = UNDECIDED
    if is_one_pair(&space.ends) and suits_queue(space):
        if not is_oneshot(space):  # a near exit must not cost the volume
            minutes = tiled_route(space, volume(&space.grid) // SETUP_CELLS)
        if minutes == UNDECIDED:
            minutes = corridor_route(
                &space.shared, &space.grid, &space.ends, &space.route, &space.pulse
            )
    return tiled_route(space, PY_SSIZE_T_MAX) if minutes == UNDECIDED else minutes


cdef inline int tiled_route(Workspace* space, Py_ssize_t budget) noexcept nogil:
    cdef Trace trace = Trace(
        position_of(&space.grid, cells_in(&space.ends.starts)[0]), 0,
        is_one_pair(&space.ends) and may_run(space, AIM, True),
        position_of(&space.grid, cells_in(&space.ends.exits)[0]),
    )
    if trace.is_aimed:
        trace.minutes = aimed_minutes(
            &space.aim, &space.tiling, &space.grid, trace.exit, trace.start, &space.times,
            budget, &space.pulse,
        )
    else:
        trace.minutes = run_flood(
            space, &space.ends.exits, &space.ends.starts, &space.times, INT_MAX
        )
    if trace.minutes < 0:
        return trace.minutes
    if not trace.is_aimed:
        trace.start = position_of(&space.grid, least_start(space, trace.minutes))
    cdef Py_ssize_t first = space.route.count
    space.route.count += trace.minutes + 1
    if not make_room(&space.route.block, 4 * space.route.count):
        return NO_MEMORY
    return trace_route(
        trace, &space.tiling, &space.times, &space.grid, space.moves,
        cells_in(&space.route) + first, &space.pulse,
    ) or trace.minutes
