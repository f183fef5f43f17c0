"""Batches of queries: all on one loaded map, or each on its own map of a stack."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from ..grid.bitmap cimport Grid, cell_of, is_open, low_bits
from ..grid.cells cimport Cell32, Index, Indices, cells_in, volume_of
from ..grid.memory cimport List, append
from ..grid.weights cimport CostRange, Weights, range_of_costs
from ..grid.work cimport count_work
from ..loaders.mask cimport load_mask, readable
from ..model.query cimport (
    ANSWERED, MINUTES, ROUTE, Query, Result, empty_result, new_query, whole_minutes,
)
from ..model.scratch cimport borrow_list
from ..simd.simd cimport bytes_equal, lowest_bit
from .answer cimport answer
from .calls cimport Batch

cdef enum:
    ITEM_CYCLES = 500  # to take up an item and go down the plan


cdef inline int turn_to(const Batch* batch, Py_ssize_t item) except -1 nogil:
    cdef Py_ssize_t size = volume_of(batch.shape)
    cdef Weights* weights = &batch.map.weights
    cdef const uint8_t* mask
    cdef const uint8_t* end
    cdef CostRange costs
    if batch.masks != NULL:
        mask = batch.masks + item * size
        end = batch.masks + batch.count * size
        load_mask(batch.map, batch.shape, mask, end, &batch.scratch.work)
    if batch.masks != NULL and batch.costs != NULL:
        # A CostType is also the size of one cost.
        weights.costs = <const char*>batch.costs + item * size * <int>weights.cost_type
        # The range steers the search, so it must be the map's own, not the stack's.
        costs = range_of_costs(weights.costs, weights.cost_type, mask, size)
        weights.cheapest = costs.least
        weights.has_free_cells = costs.has_free_cells
    return 0


cdef inline int list_own_ends(
    List* cells, const Batch* batch, Indices indices, Py_ssize_t item
) except -1 nogil:
    """List one item's ends, without those in rock."""
    cdef Py_ssize_t i, share = 1 if indices.count == batch.count else indices.count // batch.count
    cells.count = 0
    if indices.mask != NULL:
        return take_masked(cells, batch, indices.mask + item * share, indices.mask + indices.count)
    for i in range(item * share, (item + 1) * share):
        append_if_open(cells, &batch.map.grid, Index(indices.values[i]))
    return 0


cdef inline int take_masked(
    List* cells, const Batch* batch, const uint8_t* mask, const uint8_t* end
) except -1 nogil:
    """List the open cells that one item's mask chooses. Everything before `end` may be read."""
    cdef Py_ssize_t first, size = volume_of(batch.shape)
    cdef uint8_t[64] spare
    cdef uint64_t chosen
    for first in range(0, size, 64):
        chosen = ~bytes_equal(readable(mask + first, end, spare), 0) & low_bits(size - first)
        while chosen:
            append_if_open(cells, &batch.map.grid, Index(first + lowest_bit(chosen)))
            chosen &= chosen - 1
    return count_work(&batch.scratch.work, size // 16)


cdef inline int append_if_open(List* cells, const Grid* grid, Index index) except -1 nogil:
    cdef Cell32 cell = cell_of(grid, index)
    return append(cells, cell) if is_open(grid, cell) else 0


cdef inline int answer_item(const Batch* batch, Py_ssize_t item) except -1 nogil:
    """Find the minutes or the route between the ends that the batch has in hand."""
    cdef Query query = new_query(MINUTES, cells_in(batch.own_starts), cells_in(batch.own_exits))
    cdef Result result = empty_result()
    cdef Py_ssize_t before
    count_work(&batch.scratch.work, ITEM_CYCLES)
    if batch.routes != NULL:
        query.wanted = ROUTE
        result.route = batch.routes
        before = batch.routes.count
        answer(batch.plan, batch.map, &query, batch.scratch, &result)
        (<int32_t*>batch.out)[item] = batch.routes.count - before
    elif batch.map.has_weights:
        answer(batch.plan, batch.map, &query, batch.scratch, &result)
        (<double*>batch.out)[item] = result.minutes
    else:
        result.later = <int32_t*>batch.out + item
        if answer(batch.plan, batch.map, &query, batch.scratch, &result) == ANSWERED:
            result.later[0] = whole_minutes(result.minutes)
    return 0


cdef inline int answer_one(const Batch* batch, Query query, Result* result) except -1 nogil:
    """Answer a query with the ends of a batch of one item."""
    cdef List* starts = borrow_list(batch.scratch)
    cdef List* exits = borrow_list(batch.scratch)
    list_own_ends(starts, batch, batch.starts, 0)
    list_own_ends(exits, batch, batch.exits, 0)
    query.sources = cells_in(starts)
    query.targets = cells_in(exits)
    answer(batch.plan, batch.map, &query, batch.scratch, result)
    return 0
