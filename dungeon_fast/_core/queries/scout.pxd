"""The scout, which finds out that a query's targets are shut in before the map has been searched.

An engine sets out from the sources, so a pocket round those ends its search. For the other end, the
scout floods from the targets each time that the engine's work has doubled, for a small share of it.
If the flood dies out with no source in it, there is no way, and the engine is made to give up. So a
pair's cost is in proportion to its pocket, whichever end is shut in, and whatever the rules.
"""

from libc.stdint cimport uint64_t

from ..grid.bitmap cimport Grid, has_bit, set_bit, word_count
from ..grid.cells cimport Cell32
from ..grid.memory cimport List, append, items_of
from ..grid.work cimport Work, charge_to_indexes, count_work
from ..model.edges cimport Edges, begin_edges, list_edges, listing_cycles, node_of
from ..model.map cimport Map, published
from ..model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, is_one_pair, reversed_query,
)
from ..model.scratch cimport Loans, Scratch, borrow_block, borrow_list, borrow_zeros
from ..simd.system cimport INFINITY
from .indexes cimport add_savings
from .runner cimport NEGLIGIBLE, run_plan
from .tables cimport Plan

cdef enum:
    SCOUT_SHARE = 24  # a flood gets one in so many of the cycles that the query has taken


cdef struct Scout:
    Map* map
    const Query* query
    Scratch* scratch
    Py_ssize_t began, next_turn  # by the work counter


cdef inline Outcome run_with_scout(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """As run_plan(), but with a scout wherever one can pay.

    It cannot on a map of a text or a stack, which took as long to read, nor beside the regions.
    """
    if not map.is_kept or (is_one_pair(query) and published(&map.regions) != NULL):
        return run_plan(plan, map, query, scratch, result)
    cdef Work* work = &scratch.work
    cdef Scout scout = Scout(map, query, scratch, work.cycles, work.cycles + NEGLIGIBLE)
    cdef Outcome outcome
    work.scout = take_scouts_turn
    work.scout_context = &scout
    work.next_pause = min(work.next_pause, scout.next_turn)
    try:
        outcome = run_plan(plan, map, query, scratch, result)
    finally:
        work.scout = NULL
        work.scout_context = NULL
    if outcome == GAVE_UP and work.has_no_way:
        outcome = answered(result, TRAPPED)
    work.has_no_way = False
    return outcome


cdef inline int take_scouts_turn(void* context, Py_ssize_t cycles_ahead) except -1 nogil:
    """The work counter calls this at each pause, and the scout floods if its turn has come.

    is_in_vain() calls it too, before an engine spends `cycles_ahead` on the whole map. No pocket
    would end that step, so the scout floods from both ends: briefly at first, as most are small.
    """
    cdef Scout* scout = <Scout*>context
    cdef Work* work = &scout.scratch.work
    cdef Py_ssize_t now = work.cycles, spent = now - scout.began, cycles = NEGLIGIBLE
    cdef Query from_targets = reversed_query(scout.query)
    work.scout = NULL  # the floods count their work too, and must not call this again
    while cycles < cycles_ahead and not work.has_no_way:
        work.has_no_way = (
            is_shut_in(scout, scout.query, cycles) or is_shut_in(scout, &from_targets, cycles)
        )
        cycles *= 4
    if now >= scout.next_turn:
        work.has_no_way |= is_shut_in(scout, &from_targets, spent)
        scout.next_turn = now + spent
    work.scout = take_scouts_turn
    # The regions would have spared these floods. Their work must not count against an engine's
    # budget, or else which engine answers would depend on whether the regions are built.
    add_savings(&scout.map.regions, work.cycles - now)
    charge_to_indexes(work, now)
    work.next_pause = min(work.next_pause, scout.next_turn)
    if work.has_no_way:
        work.deadline = -INFINITY
    return 0


cdef inline bint is_shut_in(
    const Scout* scout, const Query* query, Py_ssize_t cycles
) except -1 nogil:
    """Whether a flood from the sources ends within its share of `cycles`, and meets no target."""
    cdef Scratch* scratch = scout.scratch
    cdef Py_ssize_t deadline = scratch.work.cycles + cycles // SCOUT_SHARE
    if query.sources.count * listing_cycles(1) > cycles // SCOUT_SHARE:
        return False
    cdef Loans lent = scratch.lent
    cdef const Grid* grid = &scout.map.grid
    cdef uint64_t* marks = <uint64_t*>borrow_zeros(scratch, sizeof(uint64_t) * word_count(grid))
    cdef List* flooded = borrow_list(scratch)
    cdef Edges edges
    cdef Py_ssize_t i, count, done = 0
    begin_edges(&edges, scout.map, query.is_backward, 1, borrow_block(scratch))
    for i in range(query.sources.count):
        flood_if_new(flooded, marks, query.sources.items[i])
    while done < flooded.count and scratch.work.cycles < deadline:
        count = list_edges(&edges, node_of(grid, items_of(flooded)[done], 0))
        for i in range(count):
            flood_if_new(flooded, marks, edges.listed[i].end.cell)
        done += 1
        count_work(&scratch.work, listing_cycles(count))

    cdef bint is_pocket = done == flooded.count
    for i in range(query.targets.count if is_pocket else 0):
        if has_bit(marks, query.targets.items[i]):
            is_pocket = False
    for i in range(flooded.count):
        marks[items_of(flooded)[i] >> 6] = 0
    scratch.lent = lent
    return is_pocket


cdef inline int flood_if_new(List* flooded, uint64_t* marks, Cell32 cell) except -1 nogil:
    if not has_bit(marks, cell):
        set_bit(marks, cell)
        append(flooded, cell)
    return 0
