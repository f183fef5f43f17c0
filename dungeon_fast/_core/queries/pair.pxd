"""Which engine finds the minutes from the starts to the exits. docs/design.md says why.

Costs are in rough CPU cycles. An engine that gives up hands nothing over: the next starts anew.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.limits cimport INT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from ..engines.regions cimport build_regions, labelling_cycles, region_at
from ..engines.ring.general cimport breadth_first
from ..engines.ring.shared cimport corridor_minutes, finish
from ..engines.sweep cimport sweep_minutes
from ..engines.tiles.aim cimport aimed_minutes
from ..engines.tiles.flood cimport flood_minutes
from ..engines.tiny cimport fits_window, window_minutes
from ..engines.wave cimport MOST_EXITS, pass_cycles, wave_minutes
from ..engines.buckets.search cimport Job, search
from ..grid.bitmap cimport Triple, cells_in, is_one_pair, nearest_of, position_of, volume
from ..grid.field cimport Field
from ..grid.ground cimport Ground, even_ground
from ..grid.moves cimport has_diagonals
from ..grid.status cimport LATER, STOPPED, TRAPPED, UNDECIDED
from .workspace cimport (
    AIM, BUCKETS, FLOOD, REGIONS, RING, SHARED, SWEEP, TINY, WALK, WAVE, Workspace, has_corridors,
    may_run,
)

cdef enum:
    # From this many cells on, a look around each end costs little beside any other engine.
    LOOK_CELLS = 1 << 12
    # The wavefront needs a pass to cost less than a cycle for this many cells, or very little.
    WAVE_CELLS = 12
    CHEAP_PASS = 400
    WAVE_PATIENCE = 3  # cycles for each cell: what A* would take for all of them
    SETUP_CELLS = 4  # that the wavefront or the shared queue prepares in a cycle


cdef inline int minutes_now(Workspace* space) noexcept nogil:
    """The minutes, or a status."""
    cdef int32_t answer
    cdef int status = minutes_soon(space, &answer)
    if status != LATER:
        return status
    return STOPPED if finish(&space.shared, &space.pulse) else answer


cdef inline int minutes_soon(Workspace* space, int32_t* answer) noexcept nogil:
    """The same, or LATER, if the shared queue will write them to `answer`."""
    if space.ends.exits.count == 0:
        return TRAPPED
    if not space.is_reused:
        return any_minutes(space, answer)
    cdef int status = check_regions(space)
    cdef Py_ssize_t began = space.pulse.cycles
    status = status or any_minutes(space, answer)
    space.trapped_cycles += (space.pulse.cycles - began) * (status == TRAPPED)
    return status


cdef inline int check_regions(Workspace* space) noexcept nogil:
    """TRAPPED if the ends are known to lie apart, another status, or 0."""
    cdef bint has_paid = space.trapped_cycles > labelling_cycles(&space.grid)
    if space.regions.labels == NULL and may_run(space, REGIONS, has_paid):
        space.trapped_cycles = 0  # if memory is short, the searches will do without
        if build_regions(&space.regions, &space.grid, space.moves, &space.pulse) == STOPPED:
            return STOPPED
    if space.regions.labels == NULL or not is_one_pair(&space.ends):
        return 0
    cdef bint are_joined = region_at(&space.regions, cells_in(&space.ends.starts)[0]) == region_at(
        &space.regions, cells_in(&space.ends.exits)[0]
    )
    return 0 if are_joined else TRAPPED


cdef inline int any_minutes(Workspace* space, int32_t* answer) noexcept nogil:
    cdef int minutes = UNDECIDED
    if not has_diagonals(space.moves):
        minutes = straight_minutes(space, answer)
    elif may_run(space, BUCKETS, space.is_reused or volume(&space.grid) > LOOK_CELLS):
        minutes = diagonal_minutes(space, 0)
    if minutes == UNDECIDED and may_run(space, RING, True):
        return breadth_first(
            &space.ring, &space.grid, space.moves, &space.ends, Field(NULL, INT_MAX, 0), &space.pulse
        )
    return minutes


cdef inline int diagonal_minutes(Workspace* space, double slack) noexcept nogil:
    cdef Ground ground = even_ground()
    cdef Job job = Job(&space.ends.exits, &space.ends.starts, True, INFINITY, slack, NULL, NULL, 0, 0)
    cdef int status = search(&space.buckets, &space.grid, space.moves, &ground, &job, &space.pulse)
    return status or (TRAPPED if job.best == INFINITY else <int>job.best)


cdef inline int straight_minutes(Workspace* space, int32_t* answer) noexcept nogil:
    """For moves along the axes."""
    cdef Triple start = position_of(&space.grid, cells_in(&space.ends.starts)[0])
    cdef Triple exit = nearest_of(&space.grid, &space.ends.exits, start)
    cdef Py_ssize_t cells = volume(&space.grid)
    cdef bint may_aim = is_one_pair(&space.ends) and may_run(space, AIM, True)
    cdef int minutes = UNDECIDED
    if space.is_reused and may_aim:  # a near exit must not cost the volume
        minutes = aim(space, start, exit, cells // SETUP_CELLS)
    elif space.ends.starts.count == 1:
        minutes = quick_minutes(space, start, exit)

    if minutes == UNDECIDED and suits_queue(space):
        minutes = corridor_minutes(
            &space.shared, &space.grid, &space.ends, space.choice.engines & WALK, answer, &space.pulse
        )
    elif minutes == UNDECIDED and suits_wave(space):
        minutes = wave_minutes(
            &space.wave, &space.grid, &space.ends, exit,
            PY_SSIZE_T_MAX if space.choice.is_forced else WAVE_PATIENCE * cells + 4 * CHEAP_PASS,
            &space.pulse,
        )
    if minutes == UNDECIDED and may_aim:
        return aimed_minutes(
            &space.aim, &space.tiling, &space.grid, start, exit, NULL, PY_SSIZE_T_MAX, &space.pulse
        )
    if minutes == UNDECIDED and may_run(space, FLOOD, True):
        return flood_minutes(
            &space.flood, &space.tiling, &space.grid, &space.ends.starts, &space.ends.exits, NULL,
            INT_MAX, &space.pulse,
        )
    return minutes


cdef inline bint is_oneshot(const Workspace* space) noexcept nogil:
    """Whether the query may cost the volume: a large grid that is reused promises that it won't."""
    return not space.is_reused or volume(&space.grid) <= LOOK_CELLS


cdef inline bint suits_queue(Workspace* space) noexcept nogil:
    return may_run(
        space, SHARED, (is_oneshot(space) or is_one_pair(&space.ends)) and has_corridors(space)
    )


cdef inline bint suits_wave(const Workspace* space) noexcept nogil:
    if space.ends.starts.count > 1 or space.ends.exits.count > MOST_EXITS:
        return False
    return may_run(
        space, WAVE, is_oneshot(space)
        and pass_cycles(space.grid.shape) <= volume(&space.grid) // WAVE_CELLS + CHEAP_PASS,
    )


cdef inline int aim(Workspace* space, Triple start, Triple exit, Py_ssize_t budget) noexcept nogil:
    """The budget holds only if another engine would do better from there on."""
    if not (suits_queue(space) or suits_wave(space)):
        budget = PY_SSIZE_T_MAX
    return aimed_minutes(
        &space.aim, &space.tiling, &space.grid, start, exit, NULL, budget, &space.pulse
    )


cdef inline int quick_minutes(Workspace* space, Triple start, Triple exit) noexcept nogil:
    """The engines that need no preparation. `exit` would be the nearest if there were no rock."""
    cdef bint may_look = is_one_pair(&space.ends) and may_run(space, TINY, True)
    cdef int minutes = UNDECIDED
    if may_look and fits_window(&space.grid):
        return window_minutes(&space.grid, start, exit)
    if may_run(space, SWEEP, True):
        minutes = sweep_minutes(&space.sweep, &space.grid, start, exit)
    if minutes == UNDECIDED and may_look and may_run(space, TINY, volume(&space.grid) > LOOK_CELLS):
        minutes = window_minutes(&space.grid, start, exit)
        if minutes == UNDECIDED:
            minutes = window_minutes(&space.grid, exit, start)
    return minutes
