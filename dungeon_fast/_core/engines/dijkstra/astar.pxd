"""A* (Hart, Nilsson and Raphael, 1968): Dijkstra's search, with an estimate for the targets.

It applies to minutes and routes with up to MOST_TARGETS targets, and any moves. It is exact because
the estimate is never too high.

A second search, from the targets, gets a small share of the work. That is wasted unless the first
must cross dear ground, or a wall, right at its target; then it spares the rest.
"""

from ...grid.work cimport is_over_budget
from ...model.map cimport Map
from ...model.query cimport ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, reversed_query
from ...model.route cimport reverse_from
from ...model.scratch cimport Scratch
from ...simd.system cimport INFINITY
from .dijkstra cimport prepare_for_ties, report
from .front cimport (
    MOST_TARGETS, TURN, Front, advance, aim_at, borrow_front, clear_front, queue_sources,
)
from .state cimport A_STAR, MoveTable, make_table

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
    cdef MoveTable table
    cdef Aimed first, second
    cdef Aimed* finished = NULL
    cdef bint has_second = False
    cdef Py_ssize_t turn = 0
    make_table(&table, map)
    begin(&first, map, &table, query[0], scratch)
    while finished == NULL:
        if not take_turn(&first, scratch):
            finished = &first
        elif is_over_budget(&scratch.work):
            break
        elif turn % REVERSE_TURNS == FIRST_REVERSE_TURN and query.sources.count <= MOST_TARGETS:
            if not has_second:
                begin(&second, map, &table, reversed_query(query), scratch)
                has_second = True
            if not take_turn(&second, scratch):
                if second_may_answer or second.front.best == INFINITY:
                    finished = &second
        turn += 1

    cdef Py_ssize_t before = result.route.count if query.wanted == ROUTE else 0
    if finished != NULL:
        report(&finished.front, &finished.query, scratch, result)
        if finished == &second and query.wanted == ROUTE:
            reverse_from(result.route, before)
    clear_front(&first.front)
    if has_second:
        clear_front(&second.front)
    return ANSWERED if finished != NULL else GAVE_UP


cdef inline int begin(
    Aimed* aimed, const Map* map, const MoveTable* table, Query query, Scratch* scratch
) except -1 nogil:
    cdef Front* front = &aimed.front
    aimed.query = query
    borrow_front(front, scratch, map, table, query.is_backward, NULL, A_STAR)
    aim_at(front, query.targets)
    prepare_for_ties(front, &query, scratch)
    return queue_sources(front, query.sources, NULL, A_STAR)


cdef inline bint take_turn(Aimed* aimed, Scratch* scratch) except -1 nogil:
    return advance(&aimed.front, TURN, &scratch.work, A_STAR)
