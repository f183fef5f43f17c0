"""Batches of queries: all on one loaded map, or each on its own map of a stack."""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from ..grid.bitmap cimport Grid, cell_of, is_open, low_bits, volume
from ..grid.cells cimport Cell32, Cells, Index, Triple, cells_in, volume_of
from ..grid.memory cimport List, append
from ..grid.weights cimport CostRange, Weights, range_of_costs
from ..grid.work cimport count_work
from ..loaders.mask cimport load_mask, readable
from ..model.map cimport Map
from ..model.query cimport (
    ANSWERED, Query, Result, empty_result, field_query, minutes_query, route_query, whole_minutes,
)
from ..model.scratch cimport Scratch, borrow_list, finish_backlogs
from ..simd.simd cimport bytes_equal, lowest_bit
from .answer cimport answer
from .steps cimport Plan

cdef enum:
    ITEM_CYCLES = 500


cdef struct Indices:
    # Ends as Python passes them: a list, or else a mask with a byte for each cell of each item.
    const int64_t* values
    const uint8_t* mask
    Py_ssize_t count  # of the values, or of the bytes


cdef struct Batch:
    Plan* plan
    Scratch* scratch
    Map* map  # for a stack, the one that each mask is loaded into
    const uint8_t* masks  # the cells of each map of a stack; else NULL
    const void* costs  # of all its maps, one after the other; or NULL
    Triple shape
    Py_ssize_t count  # of queries; each takes an equal share of the starts and of the exits
    Indices starts, exits

    # These are set by begin_batch().
    void* out  # the minutes of each item, or the number of cells in its route
    List* routes  # one after the other; NULL if minutes are wanted
    List* own_starts  # of the item in hand
    List* own_exits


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
    return count_work(&batch.scratch.work, ITEM_CYCLES)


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


cdef inline bint has_pairs_on_one_map(const Batch* batch) noexcept nogil:
    """Whether the items may share searches."""
    return batch.masks == NULL and batch.starts.mask == NULL and batch.exits.mask == NULL


cdef inline Cells open_ends(const Batch* batch, Indices indices) except * nogil:
    """List the starts or the exits of a batch of one item, without those in rock."""
    cdef List* cells = borrow_list(batch.scratch)
    list_own_ends(cells, batch, indices, 0)
    return cells_in(cells)


cdef inline void write_minutes(const Batch* batch, Py_ssize_t item, double minutes) noexcept nogil:
    if batch.map.has_weights:
        (<double*>batch.out)[item] = minutes
    else:
        (<int32_t*>batch.out)[item] = whole_minutes(minutes)


cdef inline void begin_batch(Batch* batch, void* out, bint wants_routes) noexcept nogil:
    """Prepare a batch for minutes or routes. Call finish_backlogs() after its last item."""
    batch.out = out
    batch.own_starts = borrow_list(batch.scratch)
    batch.own_exits = borrow_list(batch.scratch)
    batch.routes = borrow_list(batch.scratch) if wants_routes else NULL


cdef inline int answer_item(const Batch* batch, Py_ssize_t item) except -1 nogil:
    turn_to(batch, item)
    list_own_ends(batch.own_starts, batch, batch.starts, item)
    list_own_ends(batch.own_exits, batch, batch.exits, item)
    cdef Query query
    cdef Result result = empty_result()
    cdef Py_ssize_t before
    if batch.routes != NULL:
        query = route_query(cells_in(batch.own_starts), cells_in(batch.own_exits))
        result.route = batch.routes
        before = batch.routes.count
        answer(batch.plan, batch.map, &query, batch.scratch, &result)
        (<int32_t*>batch.out)[item] = batch.routes.count - before
        return 0
    query = minutes_query(cells_in(batch.own_starts), cells_in(batch.own_exits))
    if not batch.map.has_weights:
        result.later = <int32_t*>batch.out + item
    if answer(batch.plan, batch.map, &query, batch.scratch, &result) == ANSWERED:
        write_minutes(batch, item, result.minutes)
    return 0


cdef inline int answer_all(const Batch* batch) except -1 nogil:
    cdef Py_ssize_t item
    for item in range(batch.count):
        answer_item(batch, item)
    return finish_backlogs(batch.scratch)


cdef inline int find_fields(
    const Batch* batch, double limit, const double* delays, bint is_backward, Result result
) except -1 nogil:
    """Fill a field from each item's starts, one after the other in `result.field`.

    If `is_backward`, they stand for exits. `delays` may be given only if there is a single item.
    """
    cdef List* sources = borrow_list(batch.scratch)
    cdef size_t cell_size = sizeof(double) if batch.map.has_weights else sizeof(int32_t)
    cdef Query query
    cdef Py_ssize_t item
    for item in range(batch.count):
        turn_to(batch, item)
        list_own_ends(sources, batch, batch.starts, item)
        query = field_query(cells_in(sources), limit)
        query.delays = delays
        query.is_backward = is_backward and batch.map.has_weights  # without, both ways are alike
        answer(batch.plan, batch.map, &query, batch.scratch, &result)
        result.field = <char*>result.field + cell_size * volume(&batch.map.grid)
    return 0
