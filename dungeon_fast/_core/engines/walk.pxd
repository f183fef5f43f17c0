"""Walks along a single corridor, a straight leg at a time, with no queue and no marks.

It applies to one pair or one start's field, with straight moves, if the start is a dead end. It is
exact because, with no fork behind it, there is no other route. It gives up at the first fork, or if
the corridor turns too often.

It first marks the stops, where a leg must end: rock, the exit, and cells with ways along two axes.
Those with three ways or more are forks.
"""

from libc.stdint cimport uint64_t, uint8_t
from libc.string cimport memset

from ..grid.bitmap cimport (
    SPAN, Grid, guard_words, has_bit, index_of, low_bits, one_bit, open_from, open_vector, set_bit,
    volume, word_count,
)
from ..grid.cells cimport Cell
from ..grid.memory cimport round_up
from ..grid.moves cimport list_straight_steps, open_moves
from ..grid.work cimport Work, count_work, is_over_budget, prefetch_lines
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, FIELD, GAVE_UP, TRAPPED, Outcome, Query, Result, WholeField, answered, fill_ints,
    whole_field,
)
from ..model.scratch cimport Scratch, borrow_array
from ..simd.simd cimport WORDS, bit_count, every_lane, highest_bit, inlined_int, lowest_bit, words

cdef enum:
    # Where the legs are shorter than this on average, the queue of corridors/ is quicker.
    SHORTEST_LEG = 4
    FREE_TURNS = 8
    STRETCH = 256  # minutes between two counts of the work
    UNROLLED = 4  # cells of a leg; a jump back after each would take longer than its test
    STOP_WORD_CYCLES = 4

    # The ways of list_straight_steps().
    WAY_UP = 0
    WAY_WEST = 2
    WAY_EAST = 3
    WAY_DOWN = 5


cdef struct Walker:
    Grid grid
    Grid stops  # the same layout, but a cell counts as open if it is a stop
    const uint64_t* forks
    Py_ssize_t[6] steps


cdef inline Outcome walk(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    if bit_count(open_moves(&map.grid, map.moves, query.sources.items[0])) > 1:
        return GAVE_UP
    cdef Walker walker
    walker.grid = map.grid
    list_straight_steps(&map.grid, walker.steps)
    mark_stops(&walker, query, scratch)
    if query.wanted != FIELD:  # two calls, each compiled for its constants
        return <Outcome>follow(walker, query, NULL, &scratch.work, result)
    cdef WholeField field = whole_field(query, result)
    fill_ints(field.minutes, volume(&map.grid), field.fill, &scratch.work)
    return <Outcome>follow(walker, query, &field, &scratch.work, result)


cdef inline int mark_stops(Walker* walker, const Query* query, Scratch* scratch) except -1 nogil:
    cdef Py_ssize_t guard = round_up(guard_words(&walker.grid) + 1, WORDS)
    cdef Py_ssize_t count = round_up(word_count(&walker.grid), WORDS)
    cdef uint64_t* stops = <uint64_t*>borrow_array(scratch, 8 * (count + 2 * guard)) + guard
    cdef uint64_t* forks = <uint64_t*>borrow_array(scratch, 8 * (count + 1))
    memset(stops - guard, 0xFF, 8 * guard)
    memset(stops + count, 0xFF, 8 * guard)
    cdef const uint64_t* open
    cdef words back, ahead, one_axis, two_axes, through, three_axes
    cdef Py_ssize_t i, way
    for i in range(count // WORDS):
        open = walker.grid.open + WORDS * i
        one_axis = two_axes = three_axes = through = <words>every_lane(0)
        for way in range(WAY_EAST, 6):  # one for each axis
            if walker.steps[way] != 0:
                back = open_vector(open, -walker.steps[way])
                ahead = open_vector(open, walker.steps[way])
                three_axes |= two_axes & (back | ahead)
                two_axes |= one_axis & (back | ahead)
                one_axis |= back | ahead
                through |= back & ahead
        (<words*>stops)[i] = two_axes | ~(<const words*>open)[0]
        (<words*>forks)[i] = three_axes | two_axes & through
    for i in range(query.targets.count):
        set_bit(stops, query.targets.items[i])
    walker.stops = walker.grid
    walker.stops.open = stops
    walker.forks = forks
    return count_work(&scratch.work, STOP_WORD_CYCLES * count)


cdef inline inlined_int leg_from(const Walker* walker, Cell cell, int way) noexcept nogil:
    """Count the moves along `way` to the next stop.

    No load depends on another, so the CPU runs ahead.
    """
    cdef const Grid* stops = &walker.stops
    cdef Py_ssize_t step = walker.steps[way], leg = 0
    cdef const uint8_t* byte
    cdef uint8_t bit = one_bit(cell & 7)
    cdef int _
    if way == WAY_EAST:
        while not open_from(stops, cell + leg + 1) & low_bits(SPAN):
            leg += SPAN
        return leg + 1 + lowest_bit(open_from(stops, cell + leg + 1))
    if way == WAY_WEST:
        while not open_from(stops, cell - leg - SPAN) & low_bits(SPAN):
            leg += SPAN
        return leg + SPAN - highest_bit(open_from(stops, cell - leg - SPAN) & low_bits(SPAN))
    leg = 1
    if way == WAY_UP or way == WAY_DOWN:  # every level has this cell at the same bit of a byte
        byte = <const uint8_t*>stops.open + (cell >> 3)
        while True:
            for _ in range(UNROLLED):
                byte += step >> 3
                if byte[0] & bit:
                    return leg
                leg += 1
    while True:
        for _ in range(UNROLLED):
            cell += step
            if has_bit(stops.open, cell):
                return leg
            leg += 1


cdef inline inlined_int follow(
    Walker walker, const Query* query, const WholeField* field, Work* work, Result* result
) except -1 nogil:
    """Walk along the corridor from the start, writing any field, and return the Outcome.

    A field has no exit, so there the result's own minutes end as TRAPPED, and are not read.
    """
    cdef Cell cell = query.sources.items[0]
    cdef Cell exit = -1 if field != NULL else <Cell>query.targets.items[0]
    cdef Py_ssize_t leg, step, back = 0, minutes = 0, counted = 0, turns = 0
    cdef int way
    while cell != exit:
        if has_bit(walker.forks, cell) or SHORTEST_LEG * (turns - FREE_TURNS) > minutes:
            return GAVE_UP
        if field != NULL:
            field.minutes[index_of(&walker.grid, cell).value] = minutes
        for way in range(6):
            step = walker.steps[way]
            if has_bit(walker.grid.open, cell + step) and step != back and step != 0:
                leg = leg_from(&walker, cell, way)
                break
        else:
            return answered(result, TRAPPED)
        if field != NULL:
            write_leg(&walker.grid, field, cell, step, minutes, leg)
        cell += leg * step
        back = -step
        minutes += leg
        turns += 1
        if not has_bit(walker.grid.open, cell) or (field != NULL and minutes > field.limit):
            return answered(result, TRAPPED)
        if minutes - counted >= STRETCH:
            prefetch_lines(&work.prefetch, STRETCH // 16)
            count_work(work, minutes - counted)
            counted = minutes
            if is_over_budget(work):
                return GAVE_UP
    return answered(result, minutes)


cdef inline void write_leg(
    const Grid* grid, const WholeField* field, Cell cell, Py_ssize_t step, Py_ssize_t minutes,
    Py_ssize_t leg,
) noexcept nogil:
    """Write the minutes of the cells between `cell`, which has `minutes`, and the leg's end."""
    cdef Py_ssize_t i, index = index_of(grid, cell).value
    cdef Py_ssize_t index_step = <Py_ssize_t>index_of(grid, cell + step).value - index
    for i in range(1, min(leg, field.limit - minutes + 1)):
        field.minutes[index + i * index_step] = minutes + i
