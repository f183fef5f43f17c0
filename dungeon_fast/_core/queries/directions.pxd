"""Flow fields: every cell's first move towards the exits, for each item of a batch."""

from libc.stdint cimport int8_t, int32_t, uint8_t
from libc.string cimport memset

from ..grid.bitmap cimport index_of, volume
from ..grid.cells cimport cells_in, volume_of
from ..grid.memory cimport Block, List, release, reserve_lines
from ..grid.moves cimport STAY
from ..model.first_moves cimport Offsets, descend_field, list_offsets, write_offsets
from ..model.query cimport TRAPPED, TREE, Query, Result, delay_of, empty_result, field_query
from ..model.scratch cimport borrow_block, borrow_list
from ..simd.system cimport INFINITY
from .answer cimport answer
from .batches cimport Batch, list_own_ends, turn_to


cdef inline int find_directions(
    const Batch* batch, const double* delays, Py_ssize_t axes, int8_t* out
) except -1 nogil:
    """Write `axes` numbers for each cell of each item. `delays` needs a single item."""
    cdef Py_ssize_t item, cells = volume_of(batch.shape)
    cdef size_t field_size = cells * (sizeof(double) if batch.map.has_weights else sizeof(int32_t))
    cdef List* exits = borrow_list(batch.scratch)
    cdef Block* memory = borrow_block(batch.scratch)
    cdef Result result = empty_result()
    cdef Query query
    cdef Offsets offsets
    result.field = reserve_lines(memory, field_size + cells)
    result.arrivals = <uint8_t*>result.field + field_size
    list_offsets(&offsets, batch.shape, axes)
    for item in range(batch.count):
        turn_to(batch, item)
        list_own_ends(exits, batch, batch.exits, item)
        query = field_query(cells_in(exits), INFINITY)
        query.delays = delays
        if batch.map.has_weights:
            find_any_arrivals(batch, query, result)
        else:
            find_least_arrivals(batch, query, result)
        write_offsets(&offsets, &batch.map.grid, result.arrivals, out + item * cells * axes)
    release(memory)  # it is several times the result, so a grid should not keep it
    return 0


cdef inline int find_any_arrivals(const Batch* batch, Query query, Result result) except -1 nogil:
    query.wanted = TREE
    query.is_backward = True
    result.fill = INFINITY
    memset(result.arrivals, STAY, volume(&batch.map.grid))
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    return 0


cdef inline int find_least_arrivals(const Batch* batch, Query query, Result result) except -1 nogil:
    cdef const int32_t* to_exit = <const int32_t*>result.field
    cdef Py_ssize_t i, index
    result.fill = TRAPPED
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    descend_field(batch.map, to_exit, result.arrivals, &batch.scratch.work)
    for i in range(query.sources.count):  # an exit stays, unless another is strictly better
        index = index_of(&batch.map.grid, query.sources.items[i]).value
        if to_exit[index] == delay_of(&query, i):
            result.arrivals[index] = STAY
    return 0
