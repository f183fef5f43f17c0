"""Minutes or routes of many pairs on one map. Pairs that share an end may share a search from it.

That search may cost the whole map, so pairs are first answered one by one. What those have cost
tells whether the others are better answered together.
"""

from libc.stdint cimport int32_t, int64_t

from ..grid.bitmap cimport cell_of, is_open, volume
from ..grid.cells cimport Cell32, Cells, Index, cells_in
from ..grid.memory cimport Block, List, append, reserve
from ..model.map cimport Map
from ..model.query cimport MINUTES_TO_EACH, Query, Result, empty_result
from ..model.scratch cimport Loans, borrow_block, borrow_list, finish_backlogs
from ..simd.system cimport INFINITY
from .answer cimport answer
from .batches cimport ITEM_CYCLES, Batch, answer_item, write_minutes
from .facts cimport DILATION, JUMPS, Conditions, move_facts
from .graph_trees cimport find_graph_routes
from .shared_routes cimport find_shared_routes

cdef enum:
    # What a search of the whole map costs for each cell, by each engine.
    TILE_CYCLES = 2
    BFS_CYCLES = 25
    JUMP_CYCLES = 8
    DIJKSTRA_CYCLES = 60
    # Single searches must have cost 1 / EVIDENCE of that before the others are judged by them.
    EVIDENCE = 8
    PROBES = 16


cdef enum Sharing:
    # As in contract.py.
    UNSORTED
    BY_START
    BY_EXIT


cdef struct Evidence:
    # The single searches so far.
    Py_ssize_t count
    double cycles


cdef inline double whole_search_cycles(const Batch* batch, Sharing sharing) noexcept nogil:
    cdef const Map* map = batch.map
    cdef Conditions facts = move_facts(map) & batch.plan.facts_used
    cdef bint wants_routes = batch.routes != NULL
    cdef double per_cell = DIJKSTRA_CYCLES
    if facts & DILATION and not (wants_routes and sharing == BY_START):
        per_cell = TILE_CYCLES
    elif wants_routes and not map.has_weights:
        per_cell = BFS_CYCLES
    elif facts & JUMPS and map.has_weights and not wants_routes:
        per_cell = JUMP_CYCLES
    return per_cell * volume(&map.grid)


cdef inline Py_ssize_t find_pairs(const Batch* batch, Sharing sharing) except -1 nogil:
    """Answer the pairs, and return how many: all, unless they are UNSORTED and sorting would pay.

    _grids/batches.py then sorts the rest by their common end, and calls again.
    """
    cdef Evidence evidence = Evidence(count=0, cycles=0)
    cdef Py_ssize_t done = 0
    if sharing == UNSORTED:
        done = find_unsorted(batch, &evidence)
    else:
        while done < batch.count:
            done = find_group(batch, sharing, done, &evidence)
    finish_backlogs(batch.scratch)
    return done


cdef inline int find_single(
    const Batch* batch, Py_ssize_t item, Evidence* evidence
) except -1 nogil:
    """Answer one pair by itself, and add its cost to the evidence."""
    cdef Py_ssize_t began = batch.scratch.work.cycles
    answer_item(batch, item)
    # Sharing decides which of a Terrain's equally quick routes is given, so it must not depend on
    # what was asked before. But a pair with no route costs nothing once the regions are built.
    if batch.map.has_weights and batch.routes != NULL and (<int32_t*>batch.out)[item] == 0:
        return 0
    evidence.count += 1
    evidence.cycles += batch.scratch.work.cycles - began - ITEM_CYCLES
    return 0


cdef inline bint would_pay(const Evidence* evidence, Py_ssize_t pairs, double whole) noexcept nogil:
    """Whether `pairs` more single searches seem to cost more than a `whole` shared one."""
    return EVIDENCE * evidence.cycles > whole and evidence.cycles / evidence.count * pairs > whole


cdef inline Py_ssize_t find_unsorted(const Batch* batch, Evidence* evidence) except -1 nogil:
    cdef double whole = whole_search_cycles(batch, UNSORTED)
    cdef Py_ssize_t item, sharers = 0
    for item in range(batch.count):
        if sharers == 0 and EVIDENCE * evidence.cycles > whole:
            sharers = most_sharers(batch)
        # Sorting is cheap, so it is enough that sharing might pay. find_group() decides.
        if would_pay(evidence, EVIDENCE * (sharers - 1), whole):
            return item
        find_single(batch, item, evidence)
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


cdef inline Py_ssize_t find_group(
    const Batch* batch, Sharing sharing, Py_ssize_t first, Evidence* evidence
) except -1 nogil:
    """Answer the pairs from `first` on that share its end. Returns the item after them."""
    cdef const int64_t* shared = batch.exits.values if sharing == BY_EXIT else batch.starts.values
    cdef Py_ssize_t item, end = first + 1
    while end < batch.count and shared[end] == shared[first]:
        end += 1
    cdef double whole = whole_search_cycles(batch, sharing)
    cdef bint is_open_end = is_open(&batch.map.grid, cell_of(&batch.map.grid, Index(shared[first])))
    for item in range(first, end):
        if is_open_end and end - item > 1 and would_pay(evidence, end - item, whole):
            find_together(batch, sharing, item, end)
            break
        find_single(batch, item, evidence)
    return end


cdef inline int find_together(
    const Batch* batch, Sharing sharing, Py_ssize_t first, Py_ssize_t end
) except -1 nogil:
    """Answer the pairs from `first` to `end` by one search from their common end, which is open."""
    cdef const int64_t* shared = batch.starts.values
    cdef const int64_t* others = batch.exits.values
    if sharing == BY_EXIT:
        shared, others = others, shared
    cdef Loans lent = batch.scratch.lent
    cdef Cell32 source = cell_of(&batch.map.grid, Index(shared[first]))
    cdef List* targets = borrow_list(batch.scratch)
    cdef Py_ssize_t item
    for item in range(first, end):
        append(targets, cell_of(&batch.map.grid, Index(others[item])))
    if batch.routes != NULL and batch.map.graph != NULL:
        find_graph_routes(
            batch, source, cells_in(targets), sharing == BY_EXIT, <int32_t*>batch.out + first
        )
    elif batch.routes != NULL:
        find_shared_routes(
            batch.plan, batch.map, source, cells_in(targets), sharing == BY_EXIT, batch.scratch,
            batch.routes, <int32_t*>batch.out + first,
        )
    else:
        find_shared_minutes(batch, source, cells_in(targets), sharing == BY_EXIT, first)
    batch.scratch.lent = lent
    return 0


cdef inline int find_shared_minutes(
    const Batch* batch, Cell32 common, Cells others, bint is_exit, Py_ssize_t first_item
) except -1 nogil:
    cdef Query query = Query(
        wanted=MINUTES_TO_EACH, sources=Cells(&common, 1), targets=others, is_backward=is_exit,
        limit=INFINITY, delays=NULL,
    )
    cdef Block* each = borrow_block(batch.scratch)
    cdef Result result = empty_result()
    cdef Py_ssize_t i
    reserve(each, sizeof(double) * others.count)
    result.each = <double*>each.memory
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    for i in range(others.count):
        write_minutes(batch, first_item + i, result.each[i])
    return 0
