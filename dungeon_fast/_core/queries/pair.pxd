"""Which engine finds the minutes from the starts to the exits. docs/design.md says why.

Costs are in rough CPU cycles. An engine that gives up hands nothing over: the next starts anew.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.limits cimport INT_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t

from ..engines.buckets.search cimport Job, job_from, search
from ..engines.landmarks cimport guided_minutes
from ..engines.ring.general cimport breadth_first
from ..engines.ring.corridors cimport Shortcuts, corridor_minutes, minutes_to_hall
from ..engines.ring.shared cimport finish
from ..engines.sweep cimport sweep_minutes
from ..engines.tiles.aim cimport aimed_minutes
from ..engines.tiny cimport fits_window, window_minutes
from ..engines.wave.passes cimport MOST_EXITS, wave_minutes
from ..engines.wave.planes cimport vectors_in_plane
from ..grid.bitmap cimport (
    CellList, Triple, cells_in, is_one_pair, manhattan, nearest_of, position_of, volume,
)
from ..grid.field cimport Field
from ..grid.moves cimport Ground, even_ground, has_diagonals
from ..grid.status cimport LATER, STOPPED, TRAPPED, UNDECIDED
from ..simd.simd cimport VECTOR_BYTES
from .indexes cimport check_landmarks, check_regions
from .sampling cimport FEW, MOSTLY, SOME
from .workspace cimport (
    AIM, BUCKETS, FLOOD, HALLS, LATTICE, RING, SHARED, SWEEP, TINY, WALK, WAVE, Workspace,
    corridors_in, may_run, run_flood,
)

cdef enum:
    # From this many cells on, a look around the start costs little beside any other engine.
    LOOK_CELLS = 1 << 12
    FAR_LOOK_CELLS = 1 << 16  # the same for the exit, which is less likely to help
    # The wavefront's planes may take a byte for each cell. A grid that wastes most lanes may have
    # this many bytes too, if a vector still holds this many cells.
    THIN_PLANES = 1 << 20
    THIN_VECTOR = 16
    WAVE_PATIENCE = 10  # cycles for each cell: what A* would take for all of them
    GUIDE_PATIENCE = 10000  # cycles of A* on tiles, which crosses open ground sooner than landmarks
    NEAR_SWEEP = 64  # minutes; the sweep reads fewer cache lines than A*, but more often in vain
    NEAR_HALL = 100  # minutes; a start that is nearer to one gains little from the queue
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
    cdef bint may_guide = is_one_pair(&space.ends) and not has_diagonals(space.moves)
    cdef int status = (check_landmarks(space) if may_guide else 0) or check_regions(space)
    cdef Py_ssize_t began = space.pulse.cycles
    status = status or any_minutes(space, answer)
    if status == TRAPPED:
        space.trapped_cycles += space.pulse.cycles - began
    elif may_guide and (status == LATER or is_winding(space, status)):
        space.searched_cycles += max(space.pulse.cycles - began - GUIDE_PATIENCE, 0)
    return status


cdef inline bint is_winding(const Workspace* space, Py_ssize_t minutes) noexcept nogil:
    """Landmarks spare nothing where the Manhattan distance is a good estimate already."""
    cdef Triple start = position_of(&space.grid, cells_in(&space.ends.starts)[0])
    return 3 * minutes > 4 * manhattan(start, nearest_of(&space.grid, &space.ends.exits, start))


cdef inline int any_minutes(Workspace* space, int32_t* answer) noexcept nogil:
    cdef int minutes = UNDECIDED
    if not has_diagonals(space.moves):
        minutes = straight_minutes(space, answer)
    elif may_run(space, BUCKETS, space.is_reused or volume(&space.grid) > LOOK_CELLS):
        minutes = diagonal_minutes(space, 0)
    if minutes == UNDECIDED and may_run(space, RING, True):
        return breadth_first(
            &space.ring, &space.grid, space.moves, &space.ends, Field(NULL, INT_MAX, 0),
            &space.pulse,
        )
    return minutes


cdef inline int diagonal_minutes(Workspace* space, double slack) noexcept nogil:
    cdef Ground ground = even_ground()
    cdef Job job = job_from(&space.ends.exits, &space.ends.starts, True)
    job.slack = slack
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
        if may_run(space, SWEEP, manhattan(start, exit) <= NEAR_SWEEP):
            minutes = sweep_minutes(&space.sweep, &space.grid, start, exit, &space.pulse.errand)
        if minutes == UNDECIDED:
            minutes = aim(space, start, exit)
    elif space.ends.starts.count == 1:
        minutes = quick_minutes(space, start, exit)

    if minutes == UNDECIDED and space.landmarks.is_built and is_one_pair(&space.ends):
        return guided_minutes(
            &space.landmarks, &space.grid, cells_in(&space.ends.starts)[0],
            cells_in(&space.ends.exits)[0], &space.pulse,
        )
    if minutes == UNDECIDED and suits_queue(space):
        minutes = corridor_minutes(
            &space.shared, &space.grid, &space.ends,
            Shortcuts(space.choice.engines & WALK, space.choice.engines & LATTICE), answer,
            &space.pulse,
        )
    elif minutes == UNDECIDED and suits_wave(space):
        minutes = wave_minutes(
            &space.wave, &space.grid, &space.ends, exit,
            PY_SSIZE_T_MAX if space.choice.is_forced else WAVE_PATIENCE * cells,
            &space.pulse,
        )
    elif minutes == UNDECIDED and may_run(
        space, HALLS, is_oneshot(space) and corridors_in(space) == SOME
    ):
        minutes = minutes_through_halls(space)
    if minutes == UNDECIDED and may_aim:
        return aimed_minutes(
            &space.aim, &space.tiling, &space.grid, start, exit, NULL, PY_SSIZE_T_MAX, &space.pulse
        )
    if minutes == UNDECIDED and may_run(space, FLOOD, True):
        return run_flood(space, &space.ends.starts, &space.ends.exits, NULL, INT_MAX)
    return minutes


cdef inline int minutes_through_halls(Workspace* space) noexcept nogil:
    """The queue runs from an end that lies in corridors, and the flood goes on from its front."""
    cdef const CellList* front = &space.shared.front
    cdef const CellList* goal = &space.ends.exits
    cdef int minutes = minutes_to_hall(
        &space.shared, &space.grid, &space.ends.starts, goal, &space.pulse
    )
    if front.count and 0 <= minutes < NEAR_HALL:
        goal = &space.ends.starts
        minutes = minutes_to_hall(&space.shared, &space.grid, &space.ends.exits, goal, &space.pulse)
    if minutes < 0 or front.count == 0:
        return minutes
    cdef int rest = run_flood(space, front, goal, NULL, INT_MAX)
    return rest + minutes * (rest >= 0)


cdef inline bint is_oneshot(const Workspace* space) noexcept nogil:
    """Whether the query may cost the volume: a large grid that is reused promises that it won't."""
    return not space.is_reused or volume(&space.grid) <= LOOK_CELLS


cdef inline bint suits_queue(Workspace* space) noexcept nogil:
    cdef bint may_cost_volume = is_oneshot(space) or is_one_pair(&space.ends)
    return may_run(space, SHARED, may_cost_volume and corridors_in(space) == MOSTLY)


cdef inline bint suits_wave(Workspace* space) noexcept nogil:
    if space.ends.starts.count > 1 or space.ends.exits.count > MOST_EXITS:
        return False
    cdef Py_ssize_t cells = volume(&space.grid), vectors = vectors_in_plane(space.grid.shape)
    cdef Py_ssize_t size = 2 * VECTOR_BYTES * vectors
    return may_run(space, WAVE, is_oneshot(space) and corridors_in(space) == FEW and (
        size <= cells or size <= THIN_PLANES and THIN_VECTOR * (vectors - 32) <= cells
    ))


cdef inline int aim(Workspace* space, Triple start, Triple exit) noexcept nogil:
    """It gives up only if another engine would do better from there on."""
    cdef Py_ssize_t budget = PY_SSIZE_T_MAX
    if space.landmarks.is_built:
        budget = GUIDE_PATIENCE
    elif suits_queue(space) or suits_wave(space):
        budget = volume(&space.grid) // SETUP_CELLS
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
        minutes = sweep_minutes(&space.sweep, &space.grid, start, exit, &space.pulse.errand)
    if minutes == UNDECIDED and may_look and may_run(space, TINY, volume(&space.grid) > LOOK_CELLS):
        minutes = window_minutes(&space.grid, start, exit)
        if minutes == UNDECIDED and may_run(space, TINY, volume(&space.grid) > FAR_LOOK_CELLS):
            minutes = window_minutes(&space.grid, exit, start)
    return minutes
