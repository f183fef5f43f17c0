"""The one function that answers a query, wherever its map and its ends came from."""

from libc.stdint cimport int32_t

from ..grid.bitmap cimport volume
from ..model.field cimport begin_lengths, end_lengths, fill_ints
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, FIELD, MINUTES, REACH, ROUTE, TRAPPED, TREE, Outcome, Query, Result, answered,
)
from ..model.scratch cimport Scratch
from .fewer_ends cimport run_from_fewer_ends
from .indexes cimport build_indexes_if_worthwhile, note_missed_savings
from .steps cimport Plan, run_plan


cdef inline Outcome answer(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Answer a query. Returns ANSWERED or, only if `result.later` is set, DEFERRED."""
    cdef bint needs_targets = query.wanted not in (FIELD, TREE, REACH)
    if query.sources.count == 0 or (needs_targets and query.targets.count == 0):
        return answer_without_ends(map, query, scratch, result)
    if query.wanted not in (MINUTES, ROUTE):
        return run_plan(plan, map, query, scratch, result)
    if not map.is_kept:
        return run_from_fewer_ends(plan, map, query, scratch, result)

    build_indexes_if_worthwhile(plan, map, query, scratch)
    cdef Py_ssize_t began = scratch.work.cycles
    cdef Outcome outcome = run_from_fewer_ends(plan, map, query, scratch, result)
    note_missed_savings(map, query, result, outcome, scratch.work.cycles - began)
    return outcome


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
