"""The minutes of many pairs on one map. Pairs that share an end may share one search from it.

That search costs the whole map, so pairs are first answered one by one. What those have cost tells
whether the others are better answered together.
"""

from libc.stdint cimport int64_t

from ..engines.tiles.tile_bfs cimport moves_are_dilations
from ..grid.bitmap cimport cell_of, volume
from ..grid.cells cimport Cell32, Cells, Index, cells_in
from ..grid.memory cimport Block, List, append, reserve
from ..grid.work cimport Work
from ..model.query cimport MINUTES_TO_EACH, Query, Result, empty_result
from ..model.scratch cimport Loans, borrow_block, borrow_list, finish_backlogs
from ..simd.system cimport INFINITY
from .answer cimport answer
from .batches cimport ITEM_CYCLES, Batch, find_minutes, write_minutes
from .facts cimport DILATION

cdef enum:
    # What a search of the whole map costs for each cell, on tiles and by Dijkstra's search.
    TILE_CYCLES = 2
    DIJKSTRA_CYCLES = 60
    # Single searches must have cost 1 / EVIDENCE of that before the others are judged by them.
    EVIDENCE = 8
    PROBES = 16


cdef enum Sharing:
    # As in sharing.py.
    UNSORTED
    BY_START
    BY_EXIT


cdef inline double whole_search_cycles(const Batch* batch) noexcept nogil:
    if not batch.map.has_weights and moves_are_dilations(batch.map):
        if batch.plan.facts_used & DILATION:
            return <double>TILE_CYCLES * volume(&batch.map.grid)
    return <double>DIJKSTRA_CYCLES * volume(&batch.map.grid)


cdef inline Py_ssize_t find_pairs(const Batch* batch, Sharing sharing, void* out) except -1 nogil:
    """Returns how many were answered: all, unless they are UNSORTED and sorting would pay."""
    cdef List* starts = borrow_list(batch.scratch)
    cdef List* exits = borrow_list(batch.scratch)
    cdef Py_ssize_t done = 0
    if sharing == UNSORTED:
        done = find_unsorted(batch, starts, exits, out)
    else:
        while done < batch.count:
            done = find_group(batch, sharing, done, starts, exits, out)
    finish_backlogs(batch.scratch)
    return done


cdef inline Py_ssize_t find_unsorted(
    const Batch* batch, List* starts, List* exits, void* out
) except -1 nogil:
    cdef const Work* work = &batch.scratch.work
    cdef double spent, whole = whole_search_cycles(batch)
    cdef Py_ssize_t item, began = work.cycles, sharers = 0
    for item in range(batch.count):
        spent = work.cycles - began - ITEM_CYCLES * item
        if EVIDENCE * spent > whole:
            if sharers == 0:
                sharers = most_sharers(batch)
            if EVIDENCE * (spent / item) * (sharers - 1) > whole:
                return item
        find_minutes(batch, item, starts, exits, out)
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
    const Batch* batch, Sharing sharing, Py_ssize_t first, List* starts, List* exits, void* out
) except -1 nogil:
    """Answer the pairs from `first` on that share its end. Returns the item after them."""
    cdef const int64_t* shared = batch.exits.values if sharing == BY_EXIT else batch.starts.values
    cdef Py_ssize_t item, end = first + 1
    while end < batch.count and shared[end] == shared[first]:
        end += 1
    cdef const Work* work = &batch.scratch.work
    cdef double spent, whole = whole_search_cycles(batch)
    cdef Py_ssize_t began = work.cycles
    for item in range(first, end):
        spent = work.cycles - began - ITEM_CYCLES * (item - first)
        if EVIDENCE * spent > whole and spent / (item - first) * (end - item) > whole:
            find_together(batch, sharing, item, end, out)
            break
        find_minutes(batch, item, starts, exits, out)
    return end


cdef inline int find_together(
    const Batch* batch, Sharing sharing, Py_ssize_t first, Py_ssize_t end, void* out
) except -1 nogil:
    cdef const int64_t* shared = batch.starts.values
    cdef const int64_t* others = batch.exits.values
    if sharing == BY_EXIT:
        shared, others = others, shared
    cdef Loans lent = batch.scratch.lent
    cdef Cell32 source = cell_of(&batch.map.grid, Index(shared[first]))
    cdef List* targets = borrow_list(batch.scratch)
    cdef Block* each = borrow_block(batch.scratch)
    cdef Py_ssize_t item
    for item in range(first, end):
        append(targets, cell_of(&batch.map.grid, Index(others[item])))
    reserve(each, sizeof(double) * targets.count)

    cdef Query query = Query(
        wanted=MINUTES_TO_EACH, sources=Cells(&source, 1), targets=cells_in(targets),
        is_backward=sharing == BY_EXIT, limit=INFINITY,
    )
    cdef Result result = empty_result()
    result.each = <double*>each.memory
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    for item in range(first, end):
        write_minutes(batch, out, item, result.each[item - first])
    batch.scratch.lent = lent
    return 0
