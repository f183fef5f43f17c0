"""A* from both ends at once, with the mean of the two estimates (Ikeda and others, 1994).

It applies to the minutes or the route of one pair, with weights. Where most cells cost far more
than the cheapest, an estimate helps little, and two small fronts are less work than a large one.

A key is the minutes, plus half of (the estimate ahead - that behind + that `between_ends`); the
last keeps it positive. So a cell's two keys add up to the best route through it + between_ends.
It is exact because it goes on until the two least keys add up to the best so far + between_ends.
"""

from ...grid.cells cimport Cells
from ...grid.work cimport is_over_budget
from ...model.map cimport Map
from ...model.query cimport ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, first_position
from ...model.route cimport follow_arrivals, reverse_from
from ...model.scratch cimport Scratch
from ...priority.buckets cimport least_key, waiting_in
from ...simd.system cimport INFINITY
from .front cimport (
    TURN, Front, advance, aim_at, borrow_front, clear_front, keep_arrivals, queue_sources,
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
    cdef Front* other
    cdef bint goes_on = True
    cdef Py_ssize_t most
    while goes_on and not is_over_budget(&scratch.work):
        if is_turn_of_target(&from_source, &from_target):
            front, other = &from_target, &from_source
        else:
            front, other = &from_source, &from_target
        most = min(1 + front.queue.popped // 16, <int>TURN)
        # That stopping rule, solved for this front's key.
        front.slack = front.search.between_ends - least_key(&other.queue)
        goes_on = advance(front, most, &scratch.work, BOTH_ENDS)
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


cdef inline bint is_turn_of_target(
    const Front* from_source, const Front* from_target
) noexcept nogil:
    """Whether to advance the front from the target: if it is the smaller, and so the cheaper.

    But only the front from the source is sure to end where Dijkstra's search would, so the other
    may not do much more work.
    """
    if from_target.queue.popped > 2 * from_source.queue.popped + TURN:
        return False
    return waiting_in(&from_target.queue) < waiting_in(&from_source.queue)


cdef inline int set_out(Front* front, const Front* other, Cells own, Cells far) except -1 nogil:
    front.other_minutes = other.search.minutes
    front.meeting = own.items[0]
    front.search.origin = first_position(&front.map.grid, own)
    aim_at(front, far)
    front.search.between_ends = estimate(
        &front.search.weights, front.search.origin, front.search.targets[0]
    )
    return queue_sources(front, own, NULL, BOTH_ENDS)
