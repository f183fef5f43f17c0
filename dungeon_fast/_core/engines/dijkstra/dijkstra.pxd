"""Dijkstra's search (1959) on Dial's buckets: the general engine for maps with weights.

On a map without weights it answers all but fields. front.pxd holds its loop, and says why it is
exact.
"""

from libc.stdint cimport uint8_t

from ...grid.bitmap cimport index_of, volume
from ...grid.cells cimport Cell, Cells
from ...grid.work cimport is_over_budget
from ...model.field cimport begin_lengths, end_lengths
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, MINUTES, MINUTES_TO_EACH, NEAREST_TARGETS, REACH, ROUTE, TREE,
    Outcome, Query, Result,
)
from ...model.route cimport follow_arrivals, least_with_minutes, trace_route
from ...model.scratch cimport Scratch, borrow_zeros
from ...priority.tentative cimport report_reach
from ...simd.system cimport INFINITY
from .front cimport TURN, Front, advance, borrow_front, clear_front, keep_arrivals, queue_sources
from .state cimport INTO_FIELD, TO_TARGETS, MoveTable, make_table, minutes_at


cdef inline Outcome dijkstra(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef MoveTable table
    make_table(&table, map)
    if query.wanted in (FIELD, TREE):
        return fill_field(map, &table, query, scratch, result)

    cdef Front front
    cdef uint8_t* is_target = <uint8_t*>borrow_zeros(scratch, volume(&map.grid))
    borrow_front(&front, scratch, map, &table, query.is_backward, NULL, TO_TARGETS)
    front.is_target = is_target
    front.search.limit = query.limit
    if query.wanted != MINUTES_TO_EACH:  # which must not stop at the first target
        mark_targets(is_target, map, query.targets, 1)
    prepare_for_ties(&front, query, scratch)
    queue_sources(&front, query.sources, NULL, TO_TARGETS)
    cdef bint goes_on = True
    while goes_on and not is_over_budget(&scratch.work):
        goes_on = advance(&front, TURN, &scratch.work, TO_TARGETS)

    cdef Py_ssize_t i
    if not goes_on and query.wanted in (MINUTES_TO_EACH, NEAREST_TARGETS):
        for i in range(query.targets.count):
            result.each[i] = minutes_of(&front, query.targets.items[i])
    elif not goes_on and query.wanted == REACH:
        report_reach(front.reached, front.search.minutes, scratch, result)
    elif not goes_on:
        report(&front, query, scratch, result)
    mark_targets(is_target, map, query.targets, 0)
    clear_front(&front)
    return GAVE_UP if goes_on else ANSWERED


cdef inline Outcome fill_field(
    Map* map, const MoveTable* table, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Front front
    cdef double* field = begin_lengths(map, result, &scratch.work)
    borrow_front(&front, scratch, map, table, query.is_backward, field, INTO_FIELD)
    front.search.arrivals = result.arrivals
    front.search.limit = query.limit
    queue_sources(&front, query.sources, query.delays, INTO_FIELD)
    while advance(&front, TURN, &scratch.work, INTO_FIELD):
        pass
    clear_front(&front)
    end_lengths(map, result, &scratch.work)
    return ANSWERED


cdef inline void mark_targets(
    uint8_t* is_target, const Map* map, Cells targets, uint8_t mark
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(targets.count):
        is_target[index_of(&map.grid, targets.items[i]).value] = mark


cdef inline double minutes_of(const Front* front, Cell cell) noexcept nogil:
    return minutes_at(&front.search, index_of(&front.map.grid, cell), TO_TARGETS)


cdef inline bint has_minutes(const void* front, Cell cell, int minutes) noexcept nogil:
    return minutes_of(<const Front*>front, cell) == minutes


cdef inline int prepare_for_ties(
    Front* front, const Query* query, Scratch* scratch
) except -1 nogil:
    """Set a search up to keep what its answer needs of equally quick routes.

    With weights any will do, so parent links are enough. Without, it must reach all that tie.
    """
    if query.wanted == ROUTE and front.map.has_weights:
        keep_arrivals(front, scratch)
    elif query.wanted != MINUTES and not front.map.has_weights:
        front.slack = 0.5  # of a minute, which takes in every tie
    return 0


cdef inline int report(
    const Front* front, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Give the result its minutes and any route, after a search from the query's sources."""
    result.minutes = front.best
    if query.wanted != ROUTE or front.best == INFINITY:
        return 0
    if front.map.has_weights:
        return follow_arrivals(front.map, front.search.arrivals, front.meeting, result.route)
    cdef int minutes = <int>front.best
    cdef Cell start = least_with_minutes(query.targets, minutes, has_minutes, front)
    return trace_route(front.map, start, minutes, has_minutes, front, result.route, &scratch.work)
