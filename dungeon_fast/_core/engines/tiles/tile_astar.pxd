"""A* on tiles, in the form of Hadlock's minimum-detour search (1977).

It applies to the minutes or the route of one pair, with straight moves. A move towards the goal
leaves a route's bound as it is, and any other is a detour, which adds 2. It is exact because it
closes all cells with k detours before any with more. Once the tiles are built, it costs only what
it explores.
"""

from ...grid.cells cimport Triple, manhattan
from ...grid.work cimport count_work, is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    FAILED, GAVE_UP, ROUTE, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ...model.scratch cimport Scratch
from .backtrack cimport backtrack_route
from .rounds cimport (
    ARRIVED, SEARCHING, SHUT_IN, TURN_VISITS, DetourSearch, begin_detours, drop_queue, end_detours,
    take_tile_turn,
)
from .tiling cimport Tiling, tiling_of
from .times cimport Times, borrow_times

cdef enum:
    TURN_CYCLES = 80 * TURN_VISITS
    # One turn in this many also goes to a search back from the goal. That is wasted unless the
    # goal is shut in, and then it spares a search of all the rest.
    REVERSE_TILE_TURNS = 12
    # One turn in this many is deep: it takes the newest tiles first, which makes for the goal. The
    # others take the oldest, so that all that arrives at a tile is dealt with in one visit.
    DEEP_TURNS = 8


cdef inline Outcome tile_astar(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Tiling* tiling = tiling_of(map, scratch)
    cdef Triple source = first_position(&map.grid, query.sources)
    cdef Triple goal = first_position(&map.grid, query.targets)
    cdef Times times
    cdef DetourSearch search
    if query.wanted == ROUTE:
        borrow_times(&times, scratch, tiling)
    begin_detours(&search, scratch, tiling, source, goal, &times if query.wanted == ROUTE else NULL)
    take_turns(&search, scratch, tiling, source, goal)

    cdef Py_ssize_t minutes = manhattan(source, goal) + 2 * search.detours
    if search.state == ARRIVED and query.wanted == ROUTE:
        drop_queue(&search)
        backtrack_route(map, tiling, &search, goal, source, result.route, &scratch.work)
    end_detours(&search)
    if search.state == SEARCHING:
        return GAVE_UP
    return answered(result, minutes if search.state == ARRIVED else TRAPPED)


cdef inline int take_turns(
    DetourSearch* search, Scratch* scratch, const Tiling* tiling, Triple source, Triple goal
) except -1 nogil:
    """Run the search, and now and then one back from the goal, to an answer or the budget."""
    cdef Py_ssize_t _, turn = 0
    for _ in range(1 + manhattan(source, goal) // TURN_VISITS):  # enough for a straight line
        take_tile_turn(search, tiling, is_deep=True)
        count_work(&scratch.work, TURN_CYCLES)
        if search.state != SEARCHING or is_over_budget(&scratch.work):
            return 0

    cdef DetourSearch reverse
    begin_detours(&reverse, scratch, tiling, goal, source, NULL)
    while search.state == SEARCHING and not is_over_budget(&scratch.work):
        take_tile_turn(search, tiling, is_deep=turn % DEEP_TURNS == 1)
        if search.state == SEARCHING and turn % REVERSE_TILE_TURNS == 0:
            take_tile_turn(&reverse, tiling, is_deep=False)
            # A route needs the times of the search from its own source.
            if reverse.state == SHUT_IN or (reverse.state == ARRIVED and search.times == NULL):
                search.state = reverse.state
                search.detours = reverse.detours
        count_work(&scratch.work, TURN_CYCLES)
        turn += 1
    end_detours(&reverse)
    return 0
