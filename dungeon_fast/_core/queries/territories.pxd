"""Labels each cell of a finished field with the source that gives it its minutes."""

from libc.stdint cimport int32_t, int64_t

from ..engines.graph.graph_labels cimport GraphLabeller, label_graph_from
from ..engines.nearest cimport NO_LABEL, Labeller, begin_labels, label_from
from ..grid.bitmap cimport cell_of, volume
from ..grid.cells cimport Index
from ..model.field cimport fill_ints
from ..model.map cimport Map
from ..model.scratch cimport Scratch, borrow_list
from .batches cimport Indices


cdef inline int label_nearest(
    const Map* map, Indices sources, const int64_t* numbers, const void* field, int32_t* labels,
    Scratch* scratch,
) except -1 nogil:
    """`numbers` has a label for each source. A tie goes to the source that comes first."""
    cdef Labeller labeller
    cdef GraphLabeller graph_labeller
    cdef Py_ssize_t i
    if map.graph == NULL:
        begin_labels(&labeller, map, field, labels, scratch)
        for i in range(sources.count):
            label_from(
                &labeller, cell_of(&map.grid, Index(sources.values[i])), numbers[i], &scratch.work
            )
        return 0
    fill_ints(labels, volume(&map.grid), NO_LABEL, &scratch.work)
    graph_labeller = GraphLabeller(
        map, <const double*>field, labels, borrow_list(scratch), &scratch.work
    )
    for i in range(sources.count):
        label_graph_from(&graph_labeller, Index(sources.values[i]), numbers[i])
    return 0
