"""Minutes or routes of many pairs on one map. Pairs with an end in common may share a search.

That search covers the whole map, so pairs are first answered one by one. What those have cost is
the budget for a shared search, and what that then costs decides for the later groups.
"""

from libc.stdint cimport int32_t, int64_t, uint8_t

from ..grid.bitmap cimport cell_of, is_open, volume
from ..grid.cells cimport Cell, Cell32, Cells, Index, Indices
from ..grid.memory cimport Block
from ..grid.moves cimport STAY
from ..model.map cimport Map
from ..model.query cimport FIELD, GAVE_UP, TREE, Outcome, Query, Result, empty_result, new_query
from ..model.route cimport follow_links, reverse_from, trace_in_field
from ..model.scratch cimport Loans, borrow_block, borrow_list, finish_backlogs
from ..simd.system cimport INFINITY
from .answer cimport search_whole_map
from .batches cimport answer_item, append_if_open
from .calls cimport BY_EXIT, UNSORTED, Batch, Sharing

cdef enum:
    LEAST_CYCLES = 2  # for each cell; no search of a whole map is cheaper, so none is tried on less
    TRUST = 16  # until one has paid, a shared search may cost so many times all the pairs so far
    CELLS_PER_CYCLE = 2  # those must have cost this much, or the first budget would seldom do
    RETRY = 4  # after one has given up, the next needs so many times its budget
    PROBES = 16


cdef struct Evidence:
    # Of one call. None is kept with the map, as a Terrain's routes must not depend on the past.
    Py_ssize_t pairs  # that were answered alone
    double cycles, dearest  # of those
    double enough  # of those, before anything is judged by them
    double bar  # a shared search is tried only with a larger budget
    bint has_paid


cdef struct SharedEnd:
    # The items from `first` on, which have one end in common.
    Index common
    const int64_t* others
    Py_ssize_t first, count


cdef inline Py_ssize_t answer_pairs(Batch* batch, Sharing sharing) except -1 nogil:
    """Answer the pairs, and return how many: all, unless they are UNSORTED minutes worth sorting.

    _grids/batches.py then sorts the rest by their common end, and calls again.
    """
    cdef double cells = volume(&batch.map.grid)
    cdef Evidence evidence = Evidence(
        pairs=0, cycles=0, dearest=0, enough=cells / CELLS_PER_CYCLE, bar=LEAST_CYCLES * cells,
        has_paid=False,
    )
    cdef Py_ssize_t done = 0
    cdef SharedEnd group
    batch.own_starts = borrow_list(batch.scratch)
    batch.own_exits = borrow_list(batch.scratch)
    if sharing == UNSORTED:
        done = find_unsorted(batch, &evidence)
    while sharing != UNSORTED and done < batch.count:
        if sharing == BY_EXIT:
            group = group_at(batch.exits, batch.starts, batch.count, done)
        else:
            group = group_at(batch.starts, batch.exits, batch.count, done)
        find_group(batch, group, sharing == BY_EXIT, &evidence)
        done += group.count
    finish_backlogs(batch.scratch)
    return done


cdef inline SharedEnd group_at(
    Indices shared, Indices others, Py_ssize_t items, Py_ssize_t first
) noexcept nogil:
    cdef Py_ssize_t count = items // shared.count
    cdef int64_t common = shared.values[first // count]
    if shared.count == items:  # if not, it is a matrix, which names each common end once
        while first + count < items and shared.values[first + count] == common:
            count += 1
    return SharedEnd(Index(common), others.values + first % others.count, first, count)


cdef inline int find_alone(
    const Batch* batch, Py_ssize_t item, Index start, Index exit, Evidence* evidence
) except -1 nogil:
    """Answer one pair by itself, and add its cost to the evidence."""
    cdef Py_ssize_t began = batch.scratch.work.cycles
    batch.own_starts.count = batch.own_exits.count = 0
    append_if_open(batch.own_starts, &batch.map.grid, start)
    append_if_open(batch.own_exits, &batch.map.grid, exit)
    answer_item(batch, item)
    # On a Terrain, a pair with no route costs nothing once the regions are built. But sharing
    # decides which of equally quick routes is given, and that must not depend on the past.
    cdef bint is_terrain = batch.map.has_weights and batch.map.graph == NULL
    if is_terrain and batch.routes != NULL and (<int32_t*>batch.out)[item] == 0:
        return 0
    evidence.pairs += 1
    evidence.cycles += batch.scratch.work.cycles - began
    evidence.dearest = max(evidence.dearest, <double>(batch.scratch.work.cycles - began))
    return 0


cdef inline double budget_for(const Evidence* evidence, Py_ssize_t pairs) noexcept nogil:
    """What a search that answers so many pairs may cost. A first one may fail, and so gets less."""
    cdef double expected = evidence.cycles / max(evidence.pairs, 1) * pairs
    if evidence.has_paid:
        return expected
    if evidence.cycles < evidence.enough or evidence.pairs < 2:
        return 0
    # The dearest pair is left out, as it may be the one far pair among near ones.
    expected = (evidence.cycles - evidence.dearest) / (evidence.pairs - 1) * pairs
    return min(expected / 2, TRUST * evidence.cycles)


cdef inline Py_ssize_t find_unsorted(const Batch* batch, Evidence* evidence) except -1 nogil:
    cdef Py_ssize_t item, sharers = 0
    for item in range(batch.count):
        if sharers == 0 and evidence.cycles >= evidence.enough and batch.routes == NULL:
            sharers = most_sharers(batch)
        # Sorting is cheap, so it is enough that sharing might pay. find_group() decides.
        if sharers > 1 and TRUST * sharers * evidence.cycles > evidence.pairs * evidence.bar:
            return item
        find_alone(
            batch, item, Index(batch.starts.values[item]), Index(batch.exits.values[item]), evidence
        )
    return batch.count


cdef inline Py_ssize_t most_sharers(const Batch* batch) noexcept nogil:
    """The size of the largest group with a common end, judged from a few pairs."""
    cdef const int64_t* starts = batch.starts.values
    cdef const int64_t* exits = batch.exits.values
    cdef Py_ssize_t probe, pair, i, same_start, same_exit, most = 1
    for probe in range(PROBES):
        pair = batch.count * probe // PROBES
        same_start = same_exit = 0
        for i in range(batch.count):  # counted without a branch, so that it is vectorised
            same_start += starts[i] == starts[pair]
            same_exit += exits[i] == exits[pair]
        most = max(most, same_start, same_exit)
    return most


cdef inline int find_group(
    const Batch* batch, SharedEnd group, bint is_exit, Evidence* evidence
) except -1 nogil:
    cdef bint may_share = is_open(&batch.map.grid, cell_of(&batch.map.grid, group.common))
    cdef Py_ssize_t began
    cdef double budget, before = evidence.cycles
    while group.count > 0:
        # Pairs may grow dearer as they go on, so half of what the group has cost is a budget too.
        budget = max(budget_for(evidence, group.count), (evidence.cycles - before) / 2)
        if may_share and group.count > 1 and budget > evidence.bar:
            began = batch.scratch.work.cycles
            if evidence.has_paid:  # so it will again, even if it takes a little longer
                budget *= RETRY
            if find_together(batch, group, is_exit, budget):
                evidence.bar = batch.scratch.work.cycles - began
                evidence.has_paid = True
                return 0
            evidence.bar = RETRY * budget
        if is_exit:
            find_alone(batch, group.first, Index(group.others[0]), group.common, evidence)
        else:
            find_alone(batch, group.first, group.common, Index(group.others[0]), evidence)
        group = SharedEnd(group.common, group.others + 1, group.first + 1, group.count - 1)
    return 0


cdef inline bint find_together(
    const Batch* batch, SharedEnd group, bint is_exit, double budget
) except -1 nogil:
    """Answer a group by one search from its common end. False if that runs over the budget.

    Minutes follow from a field, and so do the least routes to one exit. Other routes need a tree.
    """
    cdef Map* map = batch.map
    cdef Loans lent = batch.scratch.lent
    cdef Cell32 common = cell_of(&map.grid, group.common)
    cdef Query query = new_query(FIELD, Cells(&common, 1), Cells(NULL, 0))
    cdef Result result = empty_result()
    if batch.routes == NULL:
        result.only = group.others
        result.only_count = group.count
    elif map.has_weights or not is_exit:
        query.wanted = TREE
    query.is_backward = is_exit
    query.budget = budget
    cdef Block* memory = borrow_block(batch.scratch)
    cdef Outcome outcome = search_whole_map(batch.plan, map, &query, batch.scratch, memory, &result)
    batch.scratch.lent = lent
    if outcome == GAVE_UP:
        return False
    cdef Py_ssize_t i
    if batch.routes != NULL:
        for i in range(group.count):
            trace_shared_route(batch, &query, &result, Index(group.others[i]), group.first + i)
    elif map.has_weights:
        for i in range(group.count):
            (<double*>batch.out)[group.first + i] = (<double*>result.field)[group.others[i]]
    else:
        for i in range(group.count):
            (<int32_t*>batch.out)[group.first + i] = (<int32_t*>result.field)[group.others[i]]
    return True


cdef inline int trace_shared_route(
    const Batch* batch, const Query* query, const Result* result, Index other, Py_ssize_t item
) except -1 nogil:
    """Append the route between the query's one source and another cell, if that was reached."""
    cdef const Map* map = batch.map
    cdef Cell cell = cell_of(&map.grid, other)
    cdef Py_ssize_t before = batch.routes.count
    cdef bint is_reached
    if query.wanted == FIELD:
        trace_in_field(map, <const int32_t*>result.field, cell, batch.routes, &batch.scratch.work)
    else:
        if map.has_weights:
            is_reached = (<const double*>result.field)[other.value] < INFINITY
        else:
            is_reached = (<const uint8_t*>result.links)[other.value] != STAY
        if is_reached or cell == query.sources.items[0]:
            follow_links(map, result.links, cell, batch.routes)
    if not query.is_backward:
        reverse_from(batch.routes, before)
    (<int32_t*>batch.out)[item] = batch.routes.count - before
    return 0
