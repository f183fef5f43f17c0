"""Which source is nearest to each cell: a second pass over a finished field.

It applies to any field, whichever engine filled it, so no search needs to carry labels. Call a move
*tight* if it arrives at just the minutes that the field has there. A source gives a cell its
minutes exactly if tight moves lead from the one to the other. So each source in turn floods along
tight moves, and labels what no earlier source has. A flood may stop at an earlier label, because
all that lies beyond has been labelled too. Since it enters no cell twice, it cannot go round in a
circle across free cells, as a descent by minutes could.
"""

from libc.stdint cimport int32_t, uint32_t

from ..grid.bitmap cimport Grid, index_of, volume
from ..grid.cells cimport Cell, Cell32, Index, index_step
from ..grid.memory cimport List, append, items_of, make_room_for
from ..grid.moves cimport CUBE, Moves, axes_of, list_steps, offset_of, open_moves, take_least
from ..grid.weights cimport Weights, cost_of_move
from ..grid.work cimport Work, count_work
from ..model.field cimport fill_ints
from ..model.map cimport Map
from ..model.neighbours cimport Neighbour, is_at_seam, list_neighbours
from ..model.scratch cimport Scratch, borrow_list
from ..simd.simd cimport inlined_int, unlikely
from ..simd.system cimport INFINITY

cdef enum:
    NO_LABEL = -1
    CELL_CYCLES = 50


cdef struct Labeller:
    const Map* map
    Weights weights
    const void* field  # by Index: double if the map has weights, else int32_t
    int32_t* labels  # by Index
    int32_t label  # of the source whose turn it is
    List* front
    List* next_front
    Py_ssize_t[CUBE] steps, index_steps
    double[CUBE] lengths


cdef inline int begin_labels(
    Labeller* labeller, const Map* map, const void* field, int32_t* labels, Scratch* scratch
) except -1 nogil:
    """The field has TRAPPED or infinity where it was not reached."""
    cdef int move
    labeller.map = map
    labeller.weights = map.weights
    labeller.field = field
    labeller.labels = labels
    labeller.front = borrow_list(scratch)
    labeller.next_front = borrow_list(scratch)
    list_steps(&map.grid, map.moves, labeller.steps)
    for move in range(CUBE):
        labeller.index_steps[move] = index_step(map.grid.shape, offset_of(move))
        labeller.lengths[move] = map.weights.lengths[axes_of(move)]
    return fill_ints(labels, volume(&map.grid), NO_LABEL, &scratch.work)


cdef inline int label_from(
    Labeller* labeller, Cell source, int32_t label, Work* work
) except -1 nogil:
    """For a source whose own minutes in the field are its delay."""
    cdef Index index = index_of(&labeller.map.grid, source)
    if labeller.labels[index.value] != NO_LABEL:
        return 0
    labeller.labels[index.value] = label
    labeller.label = label
    append(labeller.front, source)
    while labeller.front.count > 0:
        if labeller.map.has_weights:  # two calls, each compiled for its constants
            advance_labels(labeller, has_weights=True)
        else:
            advance_labels(labeller, has_weights=False)
        count_work(work, CELL_CYCLES * labeller.front.count)
        labeller.front.count = 0
        labeller.front, labeller.next_front = labeller.next_front, labeller.front
    return 0


cdef inline inlined_int advance_labels(const Labeller* labeller, bint has_weights) except -1 nogil:
    """Make the tight moves from the front, and list the cells that they label as the next."""
    # These are copies, so that the compiler knows that no store changes them.
    cdef Grid grid = labeller.map.grid
    cdef Moves moves = labeller.map.moves
    cdef bint wraps = labeller.map.wraps
    cdef List* found = labeller.next_front
    cdef Neighbour[CUBE] neighbours
    cdef Cell32* tail
    cdef Py_ssize_t i, k
    cdef Index index, near
    cdef uint32_t ways
    cdef Cell cell
    cdef int move
    for i in range(labeller.front.count):
        cell = items_of(labeller.front)[i]
        index = index_of(&grid, cell)
        make_room_for(found, CUBE)
        tail = items_of(found) + found.count
        if unlikely(wraps) and is_at_seam(labeller.map, cell):
            for k in range(list_neighbours(labeller.map, cell, neighbours)):
                near = index_of(&grid, neighbours[k].cell)
                tail[0] = neighbours[k].cell
                tail += label_if_tight(labeller, index, near, neighbours[k].move, has_weights)
        else:
            ways = open_moves(&grid, moves, cell)
            while ways:
                move = take_least(&ways)
                near = Index(index.value + labeller.index_steps[move])
                tail[0] = cell + labeller.steps[move]  # always written, and kept only if labelled
                tail += label_if_tight(labeller, index, near, move, has_weights)
        found.count = tail - items_of(found)
    return 0


cdef inline inlined_int label_if_tight(
    const Labeller* labeller, Index index, Index near, int move, bint has_weights
) noexcept nogil:
    """Returns 1 if `near` gets the label. It has no branch, which would be a coin toss."""
    cdef const int32_t* whole = <const int32_t*>labeller.field
    cdef const double* real = <const double*>labeller.field
    cdef double arrival
    cdef int is_tight
    if has_weights:
        arrival = real[index.value]
        arrival += labeller.lengths[move] * cost_of_move(&labeller.weights, index, near)
        # The engine may have rounded its sums in another way.
        is_tight = (arrival * (1 - 1e-14) <= real[near.value]) & (real[near.value] < INFINITY)
    else:
        is_tight = whole[near.value] - 1 == whole[index.value]
    cdef int32_t before = labeller.labels[near.value]
    cdef int is_new = is_tight & (before == NO_LABEL)
    labeller.labels[near.value] = before + is_new * (labeller.label - NO_LABEL)
    return is_new
