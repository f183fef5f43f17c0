"""The one place that chooses between the engines. docs/design.md tells the whole story.

Costs are in CPU cycles, roughly. An engine is left once it has lost about as much as the
change costs, so a wrong guess wastes a bounded share and the search stays linear.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t

from .corridor cimport THIN
from .goals cimport is_reached, is_settled, set_goals
from .grid cimport cells_in, manhattan, volume
from .handover cimport (
    close_fronts, ring_to_wave, roll_with_arrivals, skip_to_next_arrival, start_wave, wave_to_ring,
)
from .planes cimport plan_planes, plane_bytes, spot_of
from .pulse cimport must_stop
from .queue cimport open_queue, seed
from .ring cimport Front, advance, width
from .scratch cimport NEARBY, RING_TO_WAVE, STRAIGHT, WAVE, WAVE_TO_RING, Scratch
from .simd cimport LANES
from .spread cimport CELL_COST, spread
from .status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from .straight cimport straight_minutes
from .wave cimport CENSUS_ROLLS, Wave, census, cover_spot, empty_box, fill_box, length

cdef enum:
    ROLL_COST = 50  # the wavefront, for each roll, however small its box
    WALK_COST = 8  # and for each layer and vector across
    VECTOR_COST = 3  # and for each vector
    # A box of more lanes than this has left the cache, and each of them costs more.
    CACHED_LANES = 1 << 18
    COLD_LANE_COST = 2
    HANDOVER_COST = 2048  # changing engines, however small the dungeon
    LANE_COST = 2  # and for each lane of a plane

    # A dungeon whose planes are this small begins in the wavefront: finding out whether
    # it should would cost more than being wrong.
    SMALL_WAVE_BYTES = 128 * 1024

    # Ends up to NEARBY_MINUTES apart, in a grid of more than NEARBY_GRID cells, are first
    # tried in a window with a margin of NEARBY_MARGIN + their distance / NEARBY_SHARE. A
    # wider one settles longer detours, and costs more in every query.
    NEARBY_GRID = 1 << 13
    NEARBY_MINUTES = 48
    NEARBY_MARGIN = 2
    NEARBY_SHARE = 8

    REVIEW_MINUTES = 4  # a look at the whole front costs as much as two of its minutes

    # The exit's front keeps pace for EVEN_CELLS, which finds a sealed exit and shortens
    # near queries. Then it gets 1 / EXIT_SHARE, since it is wasted when the start is
    # the one sealed in, and even a small ball around the exit saves much of a large one.
    EVEN_CELLS = 256
    EXIT_SHARE = 8


cdef inline int escape_minutes(Scratch* scratch) noexcept nogil:
    """From the nearest of `scratch.starts` to the nearest of `scratch.exits`, or a status."""
    scratch.engines = 0
    if scratch.exits.count == 0:
        return TRAPPED
    cdef uint32_t start = cells_in(&scratch.starts)[0], exit = cells_in(&scratch.exits)[0]
    cdef int answer
    if is_one_pair(scratch):
        scratch.engines |= STRAIGHT
        answer = straight_minutes(&scratch.grid, start, exit, &scratch.sweep)
        if answer != UNDECIDED:
            return answer
        if scratch.grid.size > NEARBY_GRID:
            answer = search_nearby(scratch, start, exit)
            if answer != UNDECIDED:
                return answer

    plan_planes(&scratch.wave.planes, &scratch.grid, start, exit, INT_MAX)
    if is_one_pair(scratch) and plane_bytes(&scratch.wave.planes) <= <size_t>SMALL_WAVE_BYTES:
        answer = begin_in_wave(scratch)
    else:
        answer = begin_in_ring(scratch)
    return answer if answer != UNDECIDED else run_ring(scratch)


cdef inline int search_nearby(Scratch* scratch, uint32_t start, uint32_t exit) noexcept nogil:
    """Roll in a window around two near cells, for as long as no route outside can be quicker."""
    cdef Wave* wave = &scratch.wave
    cdef Py_ssize_t least = manhattan(&scratch.grid, start, exit)
    if least > NEARBY_MINUTES:
        return UNDECIDED
    cdef Py_ssize_t margin = NEARBY_MARGIN + least // NEARBY_SHARE
    scratch.engines |= NEARBY
    plan_planes(&wave.planes, &scratch.grid, start, exit, margin)
    if not (
        start_wave(scratch, &start, 1, 0)
        and set_goals(&scratch.goals, wave, &scratch.grid, &exit, 1)
    ):
        return NO_MEMORY
    fill_box(wave)
    while wave.lag + scratch.goals.least_headway < least + 2 * (margin + 1):
        roll_with_arrivals(scratch)
        if is_settled(&scratch.goals, wave):
            return scratch.goals.soonest.time
    return UNDECIDED


cdef inline bint is_one_pair(const Scratch* scratch) noexcept nogil:
    return scratch.starts.count == scratch.exits.count == 1


cdef inline Py_ssize_t handover_cost(const Wave* wave) noexcept nogil:
    return HANDOVER_COST + LANE_COST * wave.planes.plane


cdef inline Py_ssize_t roll_cost(const Wave* wave) noexcept nogil:
    cdef Py_ssize_t walks = length(wave.box.layers) * length(wave.box.lanes) // LANES
    cdef Py_ssize_t vectors = walks * length(wave.box.slices)
    cdef Py_ssize_t cold_lanes = max(vectors * LANES - CACHED_LANES, 0)
    return ROLL_COST + WALK_COST * walks + VECTOR_COST * vectors + COLD_LANE_COST * cold_lanes


cdef inline bint open_ring(Scratch* scratch) noexcept nogil:
    """With the exit's front in place. False if memory has run out."""
    if not open_queue(&scratch.queue, &scratch.grid):
        return False
    seed(scratch.queue.board, &scratch.queue.exit, &scratch.queue.start, &scratch.exits)
    return True


cdef inline int begin_in_ring(Scratch* scratch) noexcept nogil:
    if not open_ring(scratch):
        return NO_MEMORY
    return seed(scratch.queue.board, &scratch.queue.start, &scratch.queue.exit, &scratch.starts)


cdef inline int run_ring(Scratch* scratch) noexcept nogil:
    cdef Front* start = &scratch.queue.start
    cdef Front* exit = &scratch.queue.exit
    # The fronts of several starts could need both planes at once.
    cdef bint may_wave = scratch.starts.count == 1 and (
        plane_bytes(&scratch.wave.planes) <= max(<size_t>volume(&scratch.grid), <size_t>1 << 20)
    )
    cdef Py_ssize_t cells_to_come, reviewed = 0, least_minutes = 0
    cdef Py_ssize_t patience = handover_cost(&scratch.wave) // CELL_COST
    cdef int answer = UNDECIDED
    if is_one_pair(scratch):
        least_minutes = manhattan(
            &scratch.grid, cells_in(&scratch.starts)[0], cells_in(&scratch.exits)[0]
        )
    while answer == UNDECIDED:
        cells_to_come = width(start) * max(least_minutes - start.minutes - exit.minutes, 0)
        if may_wave and start.claimed + cells_to_come > patience and (
            start.claimed - reviewed > HANDOVER_COST // CELL_COST + REVIEW_MINUTES * width(start)
        ):
            reviewed = start.claimed
            if wave_would_win(scratch):
                answer = detour_by_wave(scratch)
                patience, least_minutes = 2 * (patience + start.claimed), 0
        elif max(width(start), width(exit)) <= THIN:
            answer = spread(scratch, start, exit, True, INT_MAX, NULL)
        elif exit.claimed < min(start.claimed, EVEN_CELLS + start.claimed // EXIT_SHARE):
            answer = spread(scratch, exit, start, False, INT_MAX, NULL)
        else:
            answer = spread(scratch, start, exit, False, INT_MAX, NULL)
    return answer


cdef inline bint wave_would_win(Scratch* scratch) noexcept nogil:
    """Whether a roll would be quicker than one of the ring queue's minutes."""
    cdef const Front* front = &scratch.queue.start
    cdef Py_ssize_t i, to_beat = CELL_COST * width(front) - width(&scratch.queue.exit)
    if to_beat <= ROLL_COST:
        return False
    empty_box(&scratch.wave)
    for i in range(width(front)):
        cover_spot(&scratch.wave, spot_of(&scratch.wave.planes, &scratch.grid, front.head[i]))
    return roll_cost(&scratch.wave) < to_beat


cdef inline int begin_in_wave(Scratch* scratch) noexcept nogil:
    if not start_wave(scratch, cells_in(&scratch.starts), 1, 0):
        return NO_MEMORY
    return run_wave(scratch, cells_in(&scratch.exits), 1, False)


cdef inline int detour_by_wave(Scratch* scratch) noexcept nogil:
    cdef Front* start = &scratch.queue.start
    cdef Front* exit = &scratch.queue.exit
    if is_one_pair(scratch) and not scratch.engines & WAVE and start.minutes < width(start):
        return begin_in_wave(scratch)  # a young front is sooner found again than handed over
    cdef Front before = start[0]
    cdef int answer = advance(scratch.queue.board, start, exit)
    if answer != UNDECIDED:
        return answer
    scratch.engines |= RING_TO_WAVE
    if not ring_to_wave(scratch, &before):
        return NO_MEMORY
    return run_wave(scratch, exit.head, width(exit), True)


cdef inline int run_wave(
    Scratch* scratch, const uint32_t* goals, Py_ssize_t count, bint is_ring_open
) noexcept nogil:
    """Roll to the answer, or (UNDECIDED) hand over once the ring queue would be quicker."""
    cdef Wave* wave = &scratch.wave
    cdef Py_ssize_t _, rolls, cost, cells, loss = 0
    cdef int beyond_goals = scratch.queue.exit.minutes if is_ring_open else 0
    cdef bint is_leaving = False
    scratch.engines |= WAVE
    if not set_goals(&scratch.goals, wave, &scratch.grid, goals, count):
        return NO_MEMORY
    while True:
        rolls = 2 if is_leaving else CENSUS_ROLLS
        for _ in range(rolls):
            roll_with_arrivals(scratch)
            if is_settled(&scratch.goals, wave):
                return scratch.goals.soonest.time + beyond_goals
        cost, cells = roll_cost(wave) + count, census(wave)
        if cells == 0 and not skip_to_next_arrival(scratch):
            if not is_reached(&scratch.goals):
                return TRAPPED
            return scratch.goals.soonest.time + beyond_goals
        if must_stop(&scratch.pulse, rolls * cost):
            return STOPPED

        loss = max(0, loss + rolls * (cost - CELL_COST * cells))
        if loss <= handover_cost(wave):
            is_leaving = False
        elif is_leaving:
            scratch.engines |= WAVE_TO_RING
            return wave_to_ring(scratch)
        elif is_ring_open or open_ring(scratch):
            is_leaving = is_ring_open = True
            close_fronts(scratch)
        else:
            return NO_MEMORY
