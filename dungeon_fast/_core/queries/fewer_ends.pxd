"""Searches from the side with fewer ends, since a search costs a front around each source."""

from ..grid.cells cimport cells_in
from ..grid.memory cimport Block, List, append, reserve
from ..grid.weights cimport NO_COSTS
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, MINUTES, NEAREST_TARGETS, TRAPPED, Outcome, Query, Result, answered, empty_result,
    reversed_query,
)
from ..model.route cimport reverse_from
from ..model.scratch cimport Loans, Scratch, borrow_block, borrow_list
from ..simd.system cimport INFINITY
from .steps cimport Plan, run_plan

cdef enum:
    FEW_EXITS = 2  # for which one search is cheaper than two


cdef inline Outcome run_from_fewer_ends(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Find the minutes or the route of a query, perhaps by a search from its targets."""
    cdef Py_ssize_t surplus = query.sources.count - query.targets.count
    # Where a move and its opposite differ, searches are quicker forwards than backwards.
    cdef bint is_one_way = map.weights.cost_type != NO_COSTS or map.graph != NULL
    cdef bint prefers_reverse = query.is_backward and is_one_way
    if surplus < 0 or (surplus == 0 and not prefers_reverse):
        return run_plan(plan, map, query, scratch, result)
    cdef Query reverse = reversed_query(query)
    if query.wanted == MINUTES:
        reverse.is_backward &= map.has_weights  # without, the ends are simply swapped
        return run_plan(plan, map, &reverse, scratch, result)
    if not map.has_weights:
        return find_least_route(plan, map, query, scratch, result)
    cdef Py_ssize_t before = result.route.count
    cdef Outcome outcome = run_plan(plan, map, &reverse, scratch, result)
    reverse_from(result.route, before)
    return outcome


cdef inline Outcome find_least_route(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Find the least route (see model/route.pxd) when there are more exits than starts.

    It must be searched from the exits, which is slow with many, so first find the nearest ones and
    search only from those.
    """
    if query.sources.count <= FEW_EXITS:
        return run_plan(plan, map, query, scratch, result)
    cdef Loans lent = scratch.lent
    cdef Block* each = borrow_block(scratch)
    cdef List* nearest = borrow_list(scratch)
    cdef Query from_starts = reversed_query(query)
    cdef Result found = empty_result()
    cdef double least = INFINITY
    cdef Py_ssize_t i
    reserve(each, sizeof(double) * query.sources.count)
    from_starts.wanted = NEAREST_TARGETS
    found.each = <double*>each.memory
    run_plan(plan, map, &from_starts, scratch, &found)
    for i in range(query.sources.count):
        least = min(least, found.each[i])
    for i in range(query.sources.count):
        if found.each[i] == least:
            append(nearest, query.sources.items[i])

    cdef Query narrowed = query[0]
    cdef Outcome outcome = answered(result, TRAPPED)
    narrowed.sources = cells_in(nearest)
    if least < INFINITY:
        outcome = run_plan(plan, map, &narrowed, scratch, result)
    scratch.lent = lent
    return outcome
