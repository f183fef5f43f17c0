"""The general engine for a map with weights or a graph: one Front, run to its end.

On a map without weights it answers all but a FIELD and a TREE. front.pxd holds its loop, and says
why it is exact.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport index_of, volume
from ...grid.cells cimport Cell, Cells, Index
from ...grid.memory cimport append, items_of, reserve, sort
from ...grid.work cimport is_over_budget
from ...model.edges cimport Known, minutes_at
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, MINUTES, NEAREST_TARGETS, REACH, ROUTE, TREE, Outcome, Query,
    Result, begin_lengths, end_lengths,
)
from ...model.route cimport follow_links, least_with_minutes, trace_route
from ...model.scratch cimport Scratch, borrow_block, borrow_zeros
from ...simd.system cimport INFINITY
from .front cimport (
    INTO_FIELD, TO_TARGETS, Front, advance, borrow_front, clear_front, keep_links, known_to,
    queue_sources,
)


cdef inline Outcome dijkstra(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    if query.wanted in (FIELD, TREE):
        return fill_field(map, query, scratch, result)
    cdef Front front
    cdef uint8_t* is_target = <uint8_t*>borrow_zeros(scratch, volume(&map.grid))
    borrow_front(&front, scratch, map, query.is_backward, NULL, TO_TARGETS)
    front.is_target = is_target
    front.search.limit = query.limit
    mark_targets(is_target, map, query.targets, 1)
    prepare_for_ties(&front, query, scratch)
    queue_sources(&front, query.sources, NULL)
    cdef bint goes_on = True
    while goes_on and not is_over_budget(&scratch.work):
        goes_on = advance(&front, &scratch.work, TO_TARGETS)

    cdef Py_ssize_t i
    if not goes_on and query.wanted == NEAREST_TARGETS:
        result.minutes = front.best
        for i in range(query.targets.count):
            result.each[i] = minutes_of(&front, query.targets.items[i])
    elif not goes_on and query.wanted == REACH:
        report_reach(&front, scratch, result)
    elif not goes_on:
        report_best(&front, query, scratch, result)
    mark_targets(is_target, map, query.targets, 0)
    clear_front(&front)
    return GAVE_UP if goes_on else ANSWERED


cdef inline Outcome fill_field(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Front front
    cdef double* field = begin_lengths(map, result, &scratch.work)
    borrow_front(&front, scratch, map, query.is_backward, field, INTO_FIELD)
    front.search.links = result.links
    front.search.limit = query.limit
    queue_sources(&front, query.sources, query.delays)
    cdef bint goes_on = True
    while goes_on and not is_over_budget(&scratch.work):
        goes_on = advance(&front, &scratch.work, INTO_FIELD)
    clear_front(&front)
    end_lengths(map, result, &scratch.work)
    return GAVE_UP if goes_on else ANSWERED


cdef inline void mark_targets(
    uint8_t* is_target, const Map* map, Cells targets, uint8_t mark
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(targets.count):
        is_target[index_of(&map.grid, targets.items[i]).value] = mark


cdef inline double minutes_of(const Front* front, Cell cell) noexcept nogil:
    cdef Known known = known_to(&front.search, TO_TARGETS)
    return minutes_at(known, index_of(&front.search.edges.grid, cell))


cdef inline bint front_has_minutes(const void* front, Cell cell, int minutes) noexcept nogil:
    return minutes_of(<const Front*>front, cell) == minutes


cdef inline int prepare_for_ties(
    Front* front, const Query* query, Scratch* scratch
) except -1 nogil:
    """Set a search up to keep what its answer needs of equally quick routes.

    With weights any will do, so links are enough. Without, it must reach all that tie.
    """
    cdef bint has_weights = front.search.edges.map.has_weights
    if query.wanted == ROUTE and has_weights:
        keep_links(front, scratch)
    elif query.wanted != MINUTES and not has_weights:
        front.slack = 0.5  # of a minute, which takes in every tie
    return 0


cdef inline int report_best(
    const Front* front, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Give the result its minutes and any route, after a search from the query's sources."""
    cdef const Map* map = front.search.edges.map
    result.minutes = front.best
    if query.wanted != ROUTE or front.best == INFINITY:
        return 0
    if map.has_weights:
        return follow_links(map, front.search.links, front.meeting, result.route)
    cdef int minutes = <int>front.best
    cdef Cell start = least_with_minutes(query.targets, minutes, front_has_minutes, front)
    return trace_route(map, start, minutes, front_has_minutes, front, result.route, &scratch.work)


cdef inline int report_reach(const Front* front, Scratch* scratch, Result* result) except -1 nogil:
    cdef Py_ssize_t i
    sort(front.reached, borrow_block(scratch))
    reserve(result.minutes_of_cells, sizeof(double) * front.reached.count)
    cdef const uint32_t* indices = items_of(front.reached)
    cdef double* minutes = <double*>result.minutes_of_cells.memory
    for i in range(front.reached.count):
        append(result.route, indices[i])
        minutes[i] = minutes_at(known_to(&front.search, TO_TARGETS), Index(indices[i]))
    return 0
