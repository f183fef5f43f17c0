"""A* from both ends at once, with the mean of the two estimates (Ikeda and others, 1994).

It applies to the minutes or the route of one pair, with weights. Where most cells cost far more
than the cheapest, an estimate helps little, and two small fronts are less work than a large one.

A key is the minutes, plus half of (the estimate ahead - that behind + that `between_ends`); the
last keeps it positive. So a cell's two keys add up to the best route through it + between_ends.
It is exact because it goes on until the two least keys add up to the best so far + between_ends.
It gives up where it reopens too many cells.
"""

from ...grid.cells cimport Cells
from ...grid.work cimport is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, first_position,
)
from ...model.route cimport follow_arrivals, reverse_from
from ...model.scratch cimport Scratch
from ...simd.system cimport INFINITY
from .buckets cimport least_key
from .front cimport (
    TURN, Front, advance, borrow_front, clear_front, keep_arrivals, queue_sources,
    reopens_too_often, waiting_in,
)
from .state cimport BOTH_ENDS, MoveTable, estimate, make_table


cdef inline Outcome both_ends(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef MoveTable table
    cdef Front from_source, from_target
    make_table(&table, map)
    borrow_front(&from_source, scratch, map, &table, query.is_backward, NULL, BOTH_ENDS)
    borrow_front(&from_target, scratch, map, &table, not query.is_backward, NULL, BOTH_ENDS)
    if query.wanted == ROUTE:
        keep_arrivals(&from_source, scratch)
        keep_arrivals(&from_target, scratch)
    set_out(&from_source, &from_target, query.sources, query.targets)
    set_out(&from_target, &from_source, query.targets, query.sources)

    cdef Front* front = &from_source
    cdef Front* other = &from_target
    cdef bint goes_on = True
    while goes_on and not reopens_too_often(front) and not is_over_budget(&scratch.work):
        if waiting_in(other) < waiting_in(front):  # the smaller front is the cheaper to advance
            front, other = other, front
        # That stopping rule, solved for this front's key.
        front.slack = front.search.between_ends - least_key(&other.queue)
        goes_on = advance(front, min(1 + front.popped // 16, <int>TURN), &scratch.work, BOTH_ENDS)
        other.best = front.best
        other.meeting = front.meeting

    cdef Py_ssize_t before
    result.minutes = front.best
    if not goes_on and query.wanted == ROUTE and front.best < INFINITY:
        before = result.route.count
        follow_arrivals(map, from_target.search.arrivals, front.meeting, result.route)
        reverse_from(result.route, before)
        result.route.count -= 1  # the other half begins with the meeting cell too
        follow_arrivals(map, from_source.search.arrivals, front.meeting, result.route)
    clear_front(&from_source)
    clear_front(&from_target)
    return GAVE_UP if goes_on else ANSWERED


cdef inline int set_out(Front* front, const Front* other, Cells own, Cells far) except -1 nogil:
    front.other_minutes = other.search.minutes
    front.meeting = own.items[0]
    front.search.origin = first_position(&front.map.grid, own)
    front.search.target = first_position(&front.map.grid, far)
    front.search.between_ends = estimate(
        &front.search.weights, front.search.origin, front.search.target
    )
    return queue_sources(front, own, NULL, BOTH_ENDS)
