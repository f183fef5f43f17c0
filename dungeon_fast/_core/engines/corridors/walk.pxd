"""Walks along a single corridor, with no queue and no marks.

It applies to one start at a dead end, and straight moves. It is exact because, with no fork behind
it, there is no other route. It gives up at the first fork, or if the corridor turns too often.
"""

from libc.stdint cimport uint8_t

from ...grid.bitmap cimport Grid, index_of, volume
from ...grid.cells cimport Cell
from ...grid.moves cimport list_straight_steps, open_moves
from ...grid.work cimport Work, count_work, prefetch_lines
from ...model.field cimport WholeField, fill_ints, whole_field
from ...model.map cimport Map
from ...model.query cimport FAILED, FIELD, GAVE_UP, TRAPPED, Outcome, Query, Result, answered
from ...model.scratch cimport Scratch
from ...simd.simd cimport bit_count, inlined_int, lowest_bit
from .interleaved cimport link_map
from .links cimport EXIT, UNVISITED, WAYS, ways_but_back
from .slots cimport Mazes, finish_all, mazes_of

cdef enum:
    # The CPU bets on going straight, and loses at each turn. Where the legs between two turns are
    # shorter than this on average, the queue is quicker.
    SHORTEST_LEG = 4
    FREE_TURNS = 8
    STRETCH = 256  # minutes between two counts of the work
    STEP_CYCLES = 2


cdef inline Outcome walk(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Cell start = query.sources.items[0]
    if bit_count(open_moves(&map.grid, map.moves, start)) > 1:
        return GAVE_UP
    cdef Mazes* mazes = mazes_of(scratch)
    cdef const uint8_t* links
    if query.wanted != FIELD:  # two calls, each compiled for its constants
        links = link_map(mazes, &map.grid, query, scratch)
        return <Outcome>follow(&map.grid, links, start, NULL, &scratch.work, result)
    cdef WholeField field = whole_field(query, result)
    finish_all(mazes, &scratch.work)  # the queue, which may take the links over, needs slot 0
    links = link_map(mazes, &map.grid, query, scratch)
    fill_ints(field.minutes, volume(&map.grid), field.fill, &scratch.work)
    return <Outcome>follow(&map.grid, links, start, &field, &scratch.work, result)


cdef inline Py_ssize_t count_straight(
    const uint8_t* at, Py_ssize_t step, int straight
) noexcept nogil:
    """How many `straight` links follow `at`. No load depends on another, so none has to wait."""
    cdef Py_ssize_t i, count = 0
    while True:
        for i in range(4):
            if at[(i + 1) * step] != straight:
                return count + i
        at += 4 * step
        count += 4


cdef inline inlined_int follow(
    const Grid* grid, const uint8_t* links, Cell cell, const WholeField* field, Work* work,
    Result* result,
) except -1 nogil:
    """One leg at a time. Returns the Outcome."""
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t i, leg, step, index_step, index = 0, turns = -FREE_TURNS
    cdef Py_ssize_t minutes = 0, counted = 0
    cdef int way, ways, allowed = WAYS
    list_straight_steps(grid, steps)
    while not links[cell] & EXIT:
        ways = links[cell] & allowed
        if ways & (ways - 1) or SHORTEST_LEG * turns > minutes:
            return GAVE_UP
        if field != NULL:
            if minutes > field.limit:
                break
            index = index_of(grid, cell).value
            field.minutes[index] = minutes
        if ways == 0:
            return answered(result, TRAPPED)
        way = lowest_bit(ways)
        step = steps[way]
        leg = 1 + count_straight(links + cell, step, UNVISITED | 1 << way | 1 << (5 - way))
        if field != NULL:
            index_step = <Py_ssize_t>index_of(grid, cell + step).value - index
            for i in range(1, min(leg, field.limit - minutes + 1)):
                field.minutes[index + i * index_step] = minutes + i
        cell += leg * step
        minutes += leg
        turns += 1
        allowed = ways_but_back(way)
        if minutes - counted >= STRETCH:
            prefetch_lines(&work.prefetch, STRETCH // 16)
            count_work(work, STEP_CYCLES * (minutes - counted))
            counted = minutes
    return answered(result, minutes)
