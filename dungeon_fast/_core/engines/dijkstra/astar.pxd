"""A* (Hart, Nilsson and Raphael, 1968): Dijkstra's search, with an estimate for the one target.

It applies to minutes and routes between one cell and a few, with any moves. It is exact because the
estimate is never too high. It gives up where it reopens too many cells.

For one pair, a second search from the other end gets a small share of the work. That is wasted
unless the first must cross dear ground, or a wall, right at its target; then it spares the rest.
"""

from ...grid.bitmap cimport position_of
from ...grid.work cimport is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, is_one_pair, reversed_query,
)
from ...model.route cimport reverse_from
from ...model.scratch cimport Scratch
from ...simd.system cimport INFINITY
from .dijkstra cimport prepare_for_ties, report
from .front cimport (
    TURN, Front, advance, borrow_front, clear_front, queue_sources, reopens_too_often,
)
from .state cimport A_STAR, MoveTable, make_table

cdef enum:
    MOST_ENDS = 4  # on the side with several; each may cost as much as a search from the other side
    REVERSE_TURNS = 16  # one turn in this many also goes to the second search
    FIRST_REVERSE_TURN = 3  # a short search is over by then


cdef struct Aimed:
    Query query  # as this search sees it: it has one target
    bint is_reversed
    Front front


cdef inline Outcome astar(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    # Without weights, a route is traced in minutes from the exits: see model/route.pxd.
    cdef bint may_reverse = query.wanted != ROUTE or map.has_weights
    if query.targets.count > 1 and not may_reverse:
        return GAVE_UP
    cdef MoveTable table
    cdef Aimed first, second
    cdef Aimed* finished = NULL
    cdef bint has_second = False
    cdef Py_ssize_t turn = 0
    make_table(&table, map)
    begin(&first, map, &table, query, scratch, is_reversed=query.targets.count > 1)
    while finished == NULL:
        if not take_turn(&first, scratch):
            finished = &first
        elif reopens_too_often(&first.front) or is_over_budget(&scratch.work):
            break
        elif is_one_pair(query) and turn % REVERSE_TURNS == FIRST_REVERSE_TURN:
            if not has_second:
                begin(&second, map, &table, query, scratch, is_reversed=True)
                has_second = True
            # Unless it may reverse, the second search can only prove that there is no way.
            if not take_turn(&second, scratch) and (may_reverse or second.front.best == INFINITY):
                finished = &second
        turn += 1

    cdef Py_ssize_t before = result.route.count if query.wanted == ROUTE else 0
    if finished != NULL:
        report(&finished.front, &finished.query, scratch, result)
        if finished.is_reversed and query.wanted == ROUTE:
            reverse_from(result.route, before)
    clear_front(&first.front)
    if has_second:
        clear_front(&second.front)
    return ANSWERED if finished != NULL else GAVE_UP


cdef inline int begin(
    Aimed* aimed, const Map* map, const MoveTable* table, const Query* query, Scratch* scratch,
    bint is_reversed,
) except -1 nogil:
    cdef Front* front = &aimed.front
    aimed.query = reversed_query(query) if is_reversed else query[0]
    aimed.is_reversed = is_reversed
    borrow_front(front, scratch, map, table, aimed.query.is_backward, NULL, A_STAR)
    front.target = aimed.query.targets.items[0]
    front.search.target = position_of(&map.grid, front.target)
    prepare_for_ties(front, query, scratch)
    return queue_sources(front, aimed.query.sources, NULL, A_STAR)


cdef inline bint take_turn(Aimed* aimed, Scratch* scratch) except -1 nogil:
    return advance(&aimed.front, TURN, &scratch.work, A_STAR)
