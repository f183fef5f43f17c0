"""Which source is nearest to each cell: a second pass over a finished field.

It applies to any field, whichever engine filled it, so no search needs to carry labels. Call an
edge *tight* if it arrives at just the minutes that the field has there. A source gives a cell its
minutes exactly if tight edges lead from the one to the other. So each source in turn floods along
tight edges, and labels what no earlier source has. A flood may stop at an earlier label, because
all that lies beyond has been labelled too. Since it enters no cell twice, it cannot go round in a
circle across free cells, as a descent by minutes could.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t

from ..grid.bitmap cimport cell_of, volume
from ..grid.cells cimport Cell32, Index
from ..grid.memory cimport Block, reserve
from ..grid.moves cimport EVERY_MOVE, STAY, has_diagonals, open_moves
from ..grid.weights cimport with_margin
from ..grid.work cimport Work, count_work
from ..model.edges cimport (
    Edge, Edges, Node, begin_edges, list_edges, list_moves, listing_cycles, node_of,
)
from ..model.map cimport Map
from ..model.query cimport fill_ints, read_field
from ..model.scratch cimport Scratch, borrow_block
from ..simd.system cimport INFINITY

cdef enum:
    NO_LABEL = -1


cdef inline int label_nearest(
    const Map* map, const int64_t* sources, const int64_t* numbers, Py_ssize_t count,
    const void* field, int32_t* labels, Scratch* scratch,
) except -1 nogil:
    """Label each cell with the number of the first source that gives it its minutes.

    The field has TRAPPED or infinity where it was not reached, and at each source its delay.
    """
    cdef Edges edges
    cdef Block* stack = borrow_block(scratch)
    cdef Py_ssize_t i
    begin_edges(&edges, map, False, 1, borrow_block(scratch))
    reserve(stack, sizeof(Cell32) * (volume(&map.grid) + 1))  # no cell is labelled twice
    fill_ints(labels, volume(&map.grid), NO_LABEL, &scratch.work)
    cdef Cell32* bottom = <Cell32*>stack.memory
    for i in range(count):
        if labels[sources[i]] == NO_LABEL:
            labels[sources[i]] = numbers[i]
            bottom[0] = cell_of(&map.grid, Index(sources[i]))
            spread_label(edges, field, labels, numbers[i], bottom, &scratch.work)
    return 0


cdef inline int spread_label(
    Edges edges, const void* field, int32_t* labels, int32_t label, Cell32* bottom, Work* work
) except -1 nogil:
    """Flood from the one cell on a stack. Depth first tends to run along rows, and so is quick."""
    cdef bint has_weights = edges.map.has_weights
    cdef Cell32* top = bottom + 1
    cdef Edge* end
    cdef Node node
    cdef double minutes
    cdef Py_ssize_t i
    while top > bottom:
        top -= 1
        node = node_of(&edges.grid, top[0], 0)
        node.minutes = read_field(field, node.index, has_weights)
        end = edges.listed
        if edges.graph != NULL:
            end += list_edges(&edges, node)
        elif has_weights or edges.has_seams or has_diagonals(edges.moves):
            list_moves(&edges, node, EVERY_MOVE, &end)
        else:
            top = label_straight_on(&edges, <const int32_t*>field, labels, node, top)
        for i in range(end - edges.listed):
            node = edges.listed[i].end
            minutes = read_field(field, node.index, has_weights)
            # The margin allows for an engine that has rounded its sums in another way.
            if node.minutes <= with_margin(minutes) < INFINITY:
                if labels[node.index.value] == NO_LABEL:
                    labels[node.index.value] = label
                    top[0] = node.cell
                    top += 1
        count_work(work, listing_cycles(end - edges.listed))
    return 0


cdef inline Cell32* label_straight_on(
    const Edges* edges, const int32_t* field, int32_t* labels, Node node, Cell32* top
) noexcept nogil:
    """The same step for straight moves of a minute, whose field takes less time than a listing.

    Unrolled, each move gets a branch that the CPU can learn. Returns the stack's new top.
    """
    cdef int[6] straight = [STAY - 9, STAY - 3, STAY - 1, STAY + 1, STAY + 3, STAY + 9]
    cdef uint32_t ways = open_moves(&edges.grid, edges.moves, node.cell)
    cdef Py_ssize_t i, near, own = node.index.value
    for i in range(6):
        if ways >> straight[i] & 1:
            near = own + edges.table.index_steps[straight[i]]
            if field[near] - 1 == field[own] and labels[near] == NO_LABEL:
                labels[near] = labels[own]
                top[0] = node.cell + edges.table.steps[straight[i]]
                top += 1
    return top
