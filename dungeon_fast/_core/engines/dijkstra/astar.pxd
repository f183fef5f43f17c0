"""A* (Hart, Nilsson and Raphael, 1968): Dijkstra's search, with an estimate for the targets.

It applies to minutes and routes with up to MOST_TARGETS targets, on any map. It is exact because
the estimate is never too high.

A second search, from the targets, gets a small share of the work. That is wasted unless the first
must cross dear ground, or go round a wall, right at its target; then it spares the rest. A graph
does without, as a search against its moves is slow.

`both_ends` is A* from both ends at once, with the mean of the two estimates (Ikeda et al., 1994).
It applies to the minutes or the route of one pair on a Terrain. Where most cells cost far more
than the cheapest, an estimate helps little, and two small fronts are less work than a large one.

A key is the minutes, plus half of (the estimate ahead - that behind + that `between_ends`); the
last keeps it positive. So a cell's two keys add up to the best route through it + between_ends.
It is exact because it goes on until the two least keys add up to the best so far + between_ends.
"""

from ...grid.cells cimport Cells
from ...grid.work cimport is_over_budget
from ...model.edges cimport BITMAP
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, first_position, reversed_query,
)
from ...model.route cimport follow_links, reverse_from
from ...model.scratch cimport Scratch
from ...priority.buckets cimport least_key, waiting_in
from ...simd.system cimport INFINITY
from .dijkstra cimport prepare_for_ties, report_best
from .estimates cimport estimate
from .front cimport (
    A_STAR, BOTH_ENDS, MOST_TARGETS, TURN, Front, advance, aim_at, borrow_front, clear_front,
    keep_links, queue_sources, take_turn,
)

cdef enum:
    REVERSE_TURNS = 16  # one turn in this many also goes to the second search
    FIRST_REVERSE_TURN = 3  # a short search is over by then


cdef struct Aimed:
    Query query  # as this search sees it
    Front front


cdef inline Outcome astar(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    # Without weights, a route is traced in minutes from the exits (see model/route.pxd). The second
    # search can then only prove that there is no way.
    cdef bint second_may_answer = query.wanted != ROUTE or map.has_weights
    cdef Aimed first, second
    cdef Aimed* finished = NULL
    cdef bint may_have_second = query.sources.count <= MOST_TARGETS and map.graph == NULL
    cdef bint has_second = False
    cdef Py_ssize_t turn = 0
    begin_aimed(&first, map, query[0], scratch)
    while finished == NULL:
        if not advance_aimed(&first, scratch):
            finished = &first
        elif is_over_budget(&scratch.work):
            break
        elif turn % REVERSE_TURNS == FIRST_REVERSE_TURN and may_have_second:
            if not has_second:
                begin_aimed(&second, map, reversed_query(query), scratch)
                has_second = True
            if not advance_aimed(&second, scratch):
                if second_may_answer or second.front.best == INFINITY:
                    finished = &second
        turn += 1

    cdef Py_ssize_t before = result.route.count if query.wanted == ROUTE else 0
    if finished != NULL:
        report_best(&finished.front, &finished.query, scratch, result)
        if finished == &second and query.wanted == ROUTE:
            reverse_from(result.route, before)
    clear_front(&first.front)
    if has_second:
        clear_front(&second.front)
    return ANSWERED if finished != NULL else GAVE_UP


cdef inline int begin_aimed(
    Aimed* aimed, const Map* map, Query query, Scratch* scratch
) except -1 nogil:
    cdef Front* front = &aimed.front
    aimed.query = query
    borrow_front(front, scratch, map, query.is_backward, NULL, A_STAR)
    aim_at(front, query.targets)
    prepare_for_ties(front, &query, scratch)
    return queue_sources(front, query.sources, NULL)


cdef inline bint advance_aimed(Aimed* aimed, Scratch* scratch) except -1 nogil:
    return advance(&aimed.front, &scratch.work, A_STAR)


cdef inline Outcome both_ends(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Front from_source, from_target
    borrow_front(&from_source, scratch, map, query.is_backward, NULL, BOTH_ENDS)
    borrow_front(&from_target, scratch, map, not query.is_backward, NULL, BOTH_ENDS)
    if query.wanted == ROUTE:
        keep_links(&from_source, scratch)
        keep_links(&from_target, scratch)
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
        goes_on = take_turn(front, most, &scratch.work, BOTH_ENDS, BITMAP)
        other.best = front.best
        other.meeting = front.meeting

    cdef Py_ssize_t before
    result.minutes = front.best
    if not goes_on and query.wanted == ROUTE and front.best < INFINITY:
        before = result.route.count
        follow_links(map, from_target.search.links, front.meeting, result.route)
        reverse_from(result.route, before)
        result.route.count -= 1  # the other half begins with the meeting cell too
        follow_links(map, from_source.search.links, front.meeting, result.route)
    clear_front(&from_source)
    clear_front(&from_target)
    return GAVE_UP if goes_on else ANSWERED


cdef inline bint is_turn_of_target(
    const Front* from_source, const Front* from_target
) noexcept nogil:
    """Whether to advance the front from the target: if it is the smaller, and so the cheaper.

    But the plan's work is bounded by that of Dijkstra's search, which sets out from the source. The
    target may lie in far wider ground, so its front may not do much more work than the other.
    """
    if from_target.queue.popped > 2 * from_source.queue.popped + TURN:
        return False
    return waiting_in(&from_target.queue) < waiting_in(&from_source.queue)


cdef inline int set_out(Front* front, const Front* other, Cells own, Cells far) except -1 nogil:
    front.other_minutes = other.search.minutes
    front.meeting = own.items[0]
    front.search.origin = first_position(&front.search.edges.grid, own)
    aim_at(front, far)
    front.search.between_ends = estimate(
        &front.search.edges, front.search.origin, front.search.targets[0], BITMAP
    )
    return queue_sources(front, own, NULL)
