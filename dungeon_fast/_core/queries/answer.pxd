"""The one function that answers a query, wherever its map and its ends came from."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from ..engines.dissection.climb cimport climb_cycles, minutes_by_index
from ..engines.dissection.descent cimport route_by_index
from ..engines.dissection.zones cimport Dissection
from ..grid.bitmap cimport index_of, position_of, volume
from ..grid.cells cimport Cell, Cells, Index, cells_in, manhattan
from ..grid.memory cimport Block, List, append, reserve_lines
from ..grid.moves cimport STAY
from ..model.map cimport Map, published
from ..model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, MINUTES, NEAREST_TARGETS, ROUTE, TRAPPED, TREE, Outcome,
    Query, Result, answered, begin_lengths, empty_result, end_lengths, fill_ints, is_one_pair,
    new_query, reversed_query, size_of_field,
)
from ..model.route cimport reverse_from, size_of_links
from ..model.scratch cimport Loans, Scratch, borrow_array, borrow_list
from ..simd.system cimport INFINITY, add_shared
from .facts cimport JUMPS, STRAIGHT, move_facts
from .indexes cimport build_indexes_if_worthwhile, note_missed_savings
from .runner cimport run_plan
from .scout cimport run_with_scout
from .tables cimport DISSECTION, Plan

cdef enum:
    FEW_EXITS = 2  # for which one search is cheaper than two

    # Before the index of `with_index`, the plan may spend one in so many of the cycles that the
    # index would. So near ends and open ground keep their speed, and other pairs lose little.
    PLAN_SHARE = 2
    ROUTE_CLIMBS = 3  # a route costs the index at least so many times its minutes


cdef inline Outcome answer(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Answer a query. With targets, those are the exits, and a route is listed from its start.

    Returns ANSWERED; or DEFERRED if `result.later` is set; or GAVE_UP if the query has a budget.
    """
    cdef bint has_targets = query.wanted in (MINUTES, ROUTE)
    if query.sources.count == 0 or (has_targets and query.targets.count == 0):
        return answer_without_ends(map, query, scratch, result)
    if not has_targets:
        return run_plan(plan, map, query, scratch, result)
    if not map.is_kept:
        return search_from_either_side(plan, map, query, scratch, result)
    if published(&map.dissection) != NULL and suits_dissection(plan, map, query):
        return answer_with_dissection(plan, map, query, scratch, result)
    return search_kept_map(plan, map, query, scratch, result)


cdef inline Outcome search_kept_map(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    build_indexes_if_worthwhile(plan, map, query, scratch)
    cdef Py_ssize_t began = scratch.work.cycles
    cdef Outcome outcome = search_from_either_side(plan, map, query, scratch, result)
    note_missed_savings(map, query, result, outcome, scratch.work.cycles - began)
    return outcome


cdef inline bint suits_dissection(
    const Plan* plan, const Map* map, const Query* query
) noexcept nogil:
    if query.wanted == ROUTE and map.prefers_straight:  # walk_down() knows no such preference
        return False
    # Tiles and jumps find a route about as soon as the index would walk it.
    if query.wanted == ROUTE and move_facts(map) & (STRAIGHT | JUMPS) and not plan.is_forced:
        return False
    return is_one_pair(query)


cdef inline double least_cycles_of_plan(const Map* map, Cell start, Cell exit) noexcept nogil:
    """What it takes to begin, and for each cell between the ends. A trial on less is in vain."""
    cdef Py_ssize_t cells = manhattan(position_of(&map.grid, start), position_of(&map.grid, exit))
    if move_facts(map) & STRAIGHT:
        return 300 + 15 * cells
    return 2000 + (15 if move_facts(map) & JUMPS else 150) * cells


cdef inline Outcome answer_with_dissection(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Dissection* index = <const Dissection*>published(&map.dissection)
    cdef Cell source = query.sources.items[0], target = query.targets.items[0]
    cdef Index start = index_of(&map.grid, source), exit = index_of(&map.grid, target)
    cdef Query trial = query[0]
    cdef Result at_once = result[0]
    at_once.later = NULL  # a deferred search would heed no budget
    trial.budget = (climb_cycles(index, start) + climb_cycles(index, exit)) / PLAN_SHARE
    if query.wanted == ROUTE:
        trial.budget *= ROUTE_CLIMBS
    if trial.budget >= least_cycles_of_plan(map, source, target) and not plan.is_forced:
        if search_kept_map(plan, map, &trial, scratch, &at_once) == ANSWERED:
            result.minutes = at_once.minutes
            return ANSWERED

    cdef Loans lent = scratch.lent
    cdef Outcome outcome = ANSWERED
    if query.wanted == ROUTE:
        outcome = route_by_index(index, map, source, target, scratch, result)
    else:
        minutes_by_index(index, start, exit, scratch, result)
    scratch.lent = lent
    if outcome == GAVE_UP:
        return search_kept_map(plan, map, query, scratch, result)
    if plan.keeps_tally:
        add_shared(&plan.answers[<int>DISSECTION], 1)
    return ANSWERED


cdef inline Outcome answer_without_ends(
    const Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Answer that nothing is reached, for a query that lacks sources or targets.

    So engines may count on a source, and on a target if they need one.
    """
    if query.wanted in (FIELD, TREE) and map.has_weights:
        begin_lengths(map, result, &scratch.work)
        end_lengths(map, result, &scratch.work)
    elif query.wanted == FIELD:
        fill_ints(<int32_t*>result.field, volume(&map.grid), <int32_t>result.fill, &scratch.work)
    return answered(result, TRAPPED)


cdef inline Outcome search_from_either_side(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Search from the side with fewer ends, since each source costs a front of its own.

    Only here are the ends swapped. An engine lists a route from its target back to its source.
    """
    cdef Query from_exits = reversed_query(query)
    if query.wanted == ROUTE and not map.has_weights:
        return find_least_route(plan, map, &from_exits, scratch, result)
    if query.targets.count < query.sources.count:
        return run_with_scout(plan, map, &from_exits, scratch, result)
    cdef Py_ssize_t before = result.route.count if query.wanted == ROUTE else 0
    cdef Outcome outcome = run_with_scout(plan, map, query, scratch, result)
    if query.wanted == ROUTE:
        reverse_from(result.route, before)
    return outcome


cdef inline Outcome find_least_route(
    Plan* plan, Map* map, const Query* from_exits, Scratch* scratch, Result* result
) except FAILED nogil:
    """The least route (model/route.pxd) must be searched from the exits.

    That is slow with many, so then the nearest ones are found first, and only they are sources.
    """
    cdef Cells exits = from_exits.sources
    if exits.count <= max(<int>FEW_EXITS, from_exits.targets.count):
        return run_with_scout(plan, map, from_exits, scratch, result)
    cdef Loans lent = scratch.lent
    cdef List* nearest = borrow_list(scratch)
    cdef Query query = new_query(NEAREST_TARGETS, from_exits.targets, exits)
    cdef Result found = empty_result()
    cdef Py_ssize_t i
    found.each = <double*>borrow_array(scratch, sizeof(double) * exits.count)
    run_with_scout(plan, map, &query, scratch, &found)
    cdef Outcome outcome = answered(result, TRAPPED)
    if found.minutes < INFINITY:
        for i in range(exits.count):
            if found.each[i] == found.minutes:
                append(nearest, exits.items[i])
        query = from_exits[0]
        query.sources = cells_in(nearest)
        outcome = run_plan(plan, map, &query, scratch, result)
    scratch.lent = lent
    return outcome


cdef inline Outcome search_whole_map(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Block* memory, Result* result
) except FAILED nogil:
    """Answer a FIELD or a TREE in `memory`, which then holds the result's field and links."""
    cdef size_t field_size = size_of_field(map)
    result.fill = INFINITY if map.has_weights else TRAPPED
    result.field = reserve_lines(memory, field_size + size_of_links(map))
    result.links = <char*>result.field + field_size
    if query.wanted == TREE and map.graph == NULL:
        memset(result.links, STAY, size_of_links(map))
    return answer(plan, map, query, scratch, result)
