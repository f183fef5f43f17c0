"""The questions that a GridGraph answers from a tree of quickest routes over the whole map."""

from libc.stdint cimport int32_t, uint32_t

from ..grid.bitmap cimport index_of, volume
from ..grid.cells cimport Cell32, Cells, Index, Triple, offset_between, position_at
from ..grid.memory cimport Block, release, reserve_lines
from ..grid.work cimport count_work
from ..model.query cimport TREE, Query, Result, empty_result, field_query
from ..model.route cimport follow_parents, reverse_from
from ..model.scratch cimport borrow_block
from ..simd.system cimport INFINITY
from .answer cimport answer
from .batches cimport Batch, open_ends

cdef enum:
    CELL_CYCLES = 30


cdef struct Tree:
    # Both are by Index. Only a cell with finite minutes has a parent.
    const double* minutes
    const uint32_t* parents


cdef inline Tree grow_tree(const Batch* batch, Query query, Block* memory) except * nogil:
    cdef Py_ssize_t cells = volume(&batch.map.grid)
    cdef Result result = empty_result()
    query.wanted = TREE
    result.field = reserve_lines(memory, (sizeof(double) + sizeof(uint32_t)) * cells)
    result.parents = <uint32_t*>(<double*>result.field + cells)
    result.fill = INFINITY
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    return Tree(<const double*>result.field, result.parents)


cdef inline int find_graph_directions(
    const Batch* batch, const double* delays, Py_ssize_t axes, int32_t* out
) except -1 nogil:
    """For each cell, write `axes` numbers that lead to the next on its route to the exits."""
    cdef Block* memory = borrow_block(batch.scratch)
    cdef Query query = field_query(open_ends(batch, batch.exits), INFINITY)
    query.is_backward = True
    query.delays = delays
    cdef Tree tree = grow_tree(batch, query, memory)
    cdef Py_ssize_t i
    cdef Triple step
    for i in range(volume(&batch.map.grid)):
        step = Triple(0, 0, 0)
        if tree.minutes[i] < INFINITY:
            step = offset_between(
                position_at(batch.shape, Index(i)), position_at(batch.shape, Index(tree.parents[i]))
            )
        if axes == 3:
            out[0] = step.level
        out[axes - 2] = step.row
        out[axes - 1] = step.column
        out += axes
        count_work(&batch.scratch.work, CELL_CYCLES)
    release(memory)  # it is as large as the result, so a grid should not keep it
    return 0


cdef inline int find_graph_routes(
    const Batch* batch, Cell32 common, Cells others, bint is_exit, int32_t* lengths
) except -1 nogil:
    """Append the route between `common`, which `is_exit` or else the start, and each other cell."""
    cdef Query query = field_query(Cells(&common, 1), INFINITY)
    query.is_backward = is_exit
    cdef Tree tree = grow_tree(batch, query, borrow_block(batch.scratch))
    cdef Py_ssize_t i, before
    cdef Index other
    for i in range(others.count):
        before = batch.routes.count
        other = index_of(&batch.map.grid, others.items[i])
        if tree.minutes[other.value] < INFINITY:
            follow_parents(tree.parents, other, batch.routes)
        if not is_exit:
            reverse_from(batch.routes, before)
        lengths[i] = batch.routes.count - before
    return 0
