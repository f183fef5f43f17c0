"""The one place that chooses between the engines. docs/design.md tells the whole story.

Costs are in CPU cycles, roughly. An engine is left once it has lost about as much as the
change costs, so a wrong guess wastes a bounded share and the search stays linear.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t

from .corridor cimport THIN, creep, creep_together, follow
from .grid cimport cells_in, volume
from .handover cimport ring_to_wave, wave_to_ring
from .memory cimport reserve
from .planes cimport load_planes, plan_planes, plane_bytes, spot_of
from .pulse cimport must_stop
from .queue cimport open_queue, seed
from .ring cimport Front, advance, width
from .scratch cimport (
    ADVANCE, CREEP, FOLLOW, RING_TO_WAVE, STRAIGHT, WAVE, WAVE_TO_RING, Scratch,
)
from .status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from .straight cimport straight_minutes
from .times cimport Times, note
from .wave cimport (
    CENSUS_MINUTES, Target, Wave, any_reached, bring_near_first, census, clear_fronts,
    clear_spans, cover, mark, roll, target_at, widen,
)

cdef enum:
    CELL_COST = 10  # the ring queue, for each cell
    RING_MINUTE_COST = 16  # and for each minute
    VECTOR_COST = 3  # the wavefront, for each vector and minute
    STRIP_COST = 12  # and for each strip and minute, however few its vectors
    MINUTE_COST = 20  # and for each minute, which waits for the one before
    RETURN_COST = 512  # handing a front back to the ring queue, and LANE_COST again
    LANE_COST = 2  # setting the wavefront up, for each lane

    # A dungeon whose planes are this small begins in the wavefront: finding out whether
    # it should would cost more than being wrong.
    SMALL_WAVE_BYTES = 96 * 1024

    REVIEW_MINUTES = 8  # a look at the whole front costs as much as two of its minutes

    # The exit's front keeps pace for EVEN_CELLS, which finds a sealed exit and shortens
    # near queries. Then it gets 1 / EXIT_SHARE, since it is wasted when the start is
    # the one sealed in, and even a small ball around the exit saves much of a large one.
    EVEN_CELLS = 256
    EXIT_SHARE = 8


cdef inline int escape_minutes(Scratch* scratch) noexcept nogil:
    """From the nearest of `scratch.starts` to the nearest of `scratch.exits`, or a status."""
    cdef uint32_t start = cells_in(&scratch.starts)[0]
    cdef int answer
    scratch.engines = 0
    if scratch.exits.count == 0:
        return TRAPPED
    if scratch.starts.count == scratch.exits.count == 1:
        scratch.engines |= STRAIGHT
        answer = straight_minutes(&scratch.grid, start, cells_in(&scratch.exits)[0], &scratch.sweep)
        if answer != UNDECIDED:
            return answer

    plan_planes(&scratch.wave.planes, &scratch.grid)
    if scratch.starts.count == 1 and plane_bytes(&scratch.wave.planes) <= <size_t>SMALL_WAVE_BYTES:
        answer = begin_in_wave(scratch, start)
    else:
        answer = begin_in_ring(scratch)
    return answer if answer != UNDECIDED else run_ring(scratch)


cdef inline int begin_in_ring(Scratch* scratch) noexcept nogil:
    if not open_queue(&scratch.queue, &scratch.grid):
        return NO_MEMORY
    seed(scratch.queue.board, &scratch.queue.exit, &scratch.queue.start, &scratch.exits)
    return seed(scratch.queue.board, &scratch.queue.start, &scratch.queue.exit, &scratch.starts)


cdef inline int begin_in_wave(Scratch* scratch, uint32_t start) noexcept nogil:
    cdef int answer, minutes = 0
    if not open_wave(scratch):
        return NO_MEMORY
    clear_fronts(&scratch.wave)
    mark(&scratch.wave, spot_of(&scratch.wave.planes, &scratch.grid, start))
    answer = run_wave(scratch, cells_in(&scratch.exits), scratch.exits.count, &minutes)
    if answer != UNDECIDED:
        return answer
    if not open_queue(&scratch.queue, &scratch.grid):
        return NO_MEMORY
    seed(scratch.queue.board, &scratch.queue.exit, &scratch.queue.start, &scratch.exits)
    return leave_wave(scratch, minutes)


cdef inline int spread(
    Scratch* scratch, Front* front, Front* other, int limit, const Times* times
) noexcept nogil:
    """Spread one front by a minute or more, but not past `limit`, in the loop that suits it."""
    cdef int answer
    if width(front) <= THIN:
        return spread_thin(scratch, front, other, False, limit, times)
    scratch.engines |= ADVANCE
    answer = advance(scratch.queue.board, front, other)
    note(times, front.head, front.tail, front.minutes, 0)
    return answer


cdef inline int spread_thin(
    Scratch* scratch, Front* front, Front* other, bint together, int limit, const Times* times
) noexcept nogil:
    cdef int answer = UNDECIDED, minutes = front.minutes
    if width(front) == 1:
        answer = follow(scratch.queue.board, front, other, limit, times)
        if front.minutes > minutes:
            scratch.engines |= FOLLOW
    if answer != UNDECIDED or front.minutes == limit:
        return answer
    scratch.engines |= CREEP
    if together:
        return creep_together(scratch.queue.board, front, other)
    return creep(scratch.queue.board, front, other, limit, times)


cdef inline int run_ring(Scratch* scratch) noexcept nogil:
    cdef Front* start = &scratch.queue.start
    cdef Front* exit = &scratch.queue.exit
    cdef Py_ssize_t claimed, reviewed = 0
    cdef Py_ssize_t patience = (RETURN_COST + scratch.wave.planes.plane * LANE_COST) // CELL_COST
    cdef bint may_wave = scratch.starts.count == 1 and (
        plane_bytes(&scratch.wave.planes) <= max(<size_t>volume(&scratch.grid), <size_t>1 << 20)
    )
    cdef int answer = UNDECIDED
    while answer == UNDECIDED:
        claimed = start.claimed + exit.claimed
        if may_wave and start.claimed - reviewed > max(patience, REVIEW_MINUTES * width(start)):
            reviewed = start.claimed
            if wave_would_win(scratch):
                answer = detour_by_wave(scratch)
        elif max(width(start), width(exit)) <= THIN:
            answer = spread_thin(scratch, start, exit, True, INT_MAX, NULL)
        elif exit.claimed < min(start.claimed, EVEN_CELLS + start.claimed // EXIT_SHARE):
            answer = spread(scratch, exit, start, INT_MAX, NULL)
        else:
            answer = spread(scratch, start, exit, INT_MAX, NULL)
        if must_stop(&scratch.pulse, CELL_COST * (start.claimed + exit.claimed - claimed)):
            return STOPPED
    return answer


cdef inline bint open_wave(Scratch* scratch) noexcept nogil:
    """False if memory has run out."""
    return clear_spans(&scratch.wave, &scratch.spans) and (
        scratch.wave.planes.open != NULL
        or load_planes(&scratch.wave.planes, &scratch.grid, &scratch.planes)
    )


cdef inline Py_ssize_t ring_cost(Py_ssize_t front_width) noexcept nogil:
    """Of a minute. A lone corridor is nearly free, as follow() may take it."""
    return CELL_COST * front_width + (RING_MINUTE_COST if front_width > 1 else 0)


cdef inline Py_ssize_t next_minutes_cost(Wave* wave) noexcept nogil:
    """Widen the spans, and tell what a minute in them costs."""
    cdef Py_ssize_t vectors = widen(wave)
    return MINUTE_COST + STRIP_COST * (wave.last_strip - wave.first_strip) + VECTOR_COST * vectors


cdef inline bint wave_would_win(Scratch* scratch) noexcept nogil:
    cdef const Front* front = &scratch.queue.start
    cdef Wave* wave = &scratch.wave
    cdef Py_ssize_t i, to_beat = ring_cost(width(front)) - width(&scratch.queue.exit) // 4
    if to_beat < MINUTE_COST + STRIP_COST or not clear_spans(wave, &scratch.spans):
        return False
    for i in range(width(front)):
        cover(wave, spot_of(&wave.planes, &scratch.grid, front.head[i]))
    return next_minutes_cost(wave) < to_beat


cdef inline int detour_by_wave(Scratch* scratch) noexcept nogil:
    """Hand the start's front to the wavefront, and take it back when that stops paying."""
    cdef Front* start = &scratch.queue.start
    cdef Front* exit = &scratch.queue.exit
    cdef Front before = start[0]
    cdef int answer = advance(scratch.queue.board, start, exit), minutes = start.minutes
    if answer != UNDECIDED:
        return answer
    if not open_wave(scratch):
        return NO_MEMORY
    scratch.engines |= RING_TO_WAVE
    ring_to_wave(&scratch.wave, &scratch.grid, &before, start)
    answer = run_wave(scratch, exit.head, width(exit), &minutes)
    if answer == UNDECIDED:
        return leave_wave(scratch, minutes)
    return answer + exit.minutes if answer >= 0 else answer


cdef inline int run_wave(
    Scratch* scratch, const uint32_t* goals, Py_ssize_t count, int* minutes
) noexcept nogil:
    """Roll until a goal is reached, or (UNDECIDED) the ring queue would be quicker."""
    cdef Wave* wave = &scratch.wave
    cdef Py_ssize_t i, near, cost, lane_count, loss = 0
    cdef Py_ssize_t allowance = RETURN_COST + wave.planes.plane * LANE_COST
    cdef int _
    if not reserve(&scratch.targets, count * sizeof(Target)):
        return NO_MEMORY
    cdef Target* targets = <Target*>scratch.targets.memory
    for i in range(count):
        targets[i] = target_at(wave, spot_of(&wave.planes, &scratch.grid, goals[i]))
    if any_reached(wave, targets, count):
        return minutes[0]
    scratch.engines |= WAVE

    while loss <= allowance:
        cost = next_minutes_cost(wave)
        near = bring_near_first(wave, targets, count)
        cost += near + count // 4
        for _ in range(CENSUS_MINUTES):
            roll(wave)
            minutes[0] += 1
            if any_reached(wave, targets, near):
                return minutes[0]
        lane_count = census(wave)
        if lane_count == 0:
            return TRAPPED
        if must_stop(&scratch.pulse, CENSUS_MINUTES * cost):
            return STOPPED
        # A lane with any of the front has a cell and a half of it, on average.
        loss = max(0, loss + CENSUS_MINUTES * (cost - ring_cost(lane_count * 3 // 2)))
    return UNDECIDED


cdef inline int leave_wave(Scratch* scratch, int minutes) noexcept nogil:
    scratch.engines |= WAVE_TO_RING
    wave_to_ring(&scratch.wave, &scratch.queue)
    scratch.queue.start.minutes = minutes
    return UNDECIDED
