"""Which source is nearest to each cell: a second pass over a finished field.

It applies to any field, whichever engine filled it, so no search needs to carry labels. Call a move
*tight* if it arrives at just the minutes that the field has there. A source gives a cell its
minutes exactly if tight moves lead from the one to the other. So each source in turn floods along
tight moves, and labels what no earlier source has. A flood may stop at an earlier label, because
all that lies beyond has been labelled too. Since it enters no cell twice, it cannot go round in a
circle across free cells, as a descent by minutes could.
"""

from libc.stdint cimport int32_t, uint32_t

from ..grid.bitmap cimport Grid, cell_at, index_of, volume
from ..grid.cells cimport Cell, Cell32, Index, index_step
from ..grid.memory cimport Block, reserve
from ..grid.moves cimport (
    CUBE, STAY, Moves, axes_of, has_diagonals, offset_of, open_moves, take_least,
)
from ..grid.weights cimport NO_COSTS, Shares, Weights, cost_of_step, shares_of
from ..grid.work cimport Work, count_work
from ..model.field cimport fill_ints
from ..model.map cimport Map
from ..model.neighbours cimport Neighbour, is_at_seam, list_neighbours
from ..model.scratch cimport Scratch, borrow_block
from ..simd.simd cimport inlined_int, unlikely
from ..simd.system cimport INFINITY

cdef enum:
    NO_LABEL = -1
    LABEL_CYCLES = 50
    LABEL_TURN = 4096  # cells, between two counts of the work


cdef enum Pricing:
    # The flood is compiled once for each.
    MINUTE_EACH
    BY_LENGTH
    BY_LENGTH_AND_COST


cdef struct Way:
    # A move from some cell.
    Py_ssize_t step, index_step
    double length


cdef struct Labeller:
    const Map* map
    Weights weights
    Shares shares
    const void* field  # by Index: double if the map has weights, else int32_t
    int32_t* labels  # by Index
    int32_t label  # of the source whose turn it is
    # A stack of the labelled cells whose moves are still to be made.
    Cell32* bottom
    Cell32* top
    Way[CUBE] ways  # by move, away from seams


cdef inline int begin_labels(
    Labeller* labeller, const Map* map, const void* field, int32_t* labels, Scratch* scratch
) except -1 nogil:
    """Prepare to label a field, which has TRAPPED or infinity where it was not reached."""
    cdef Block* stack = borrow_block(scratch)
    cdef int move
    reserve(stack, sizeof(Cell32) * volume(&map.grid))  # no cell is labelled twice
    labeller.map = map
    labeller.weights = map.weights
    labeller.shares = shares_of(&map.weights, is_backward=False)
    labeller.field = field
    labeller.labels = labels
    labeller.bottom = <Cell32*>stack.memory
    labeller.top = labeller.bottom
    for move in range(CUBE):
        labeller.ways[move] = Way(
            step=cell_at(&map.grid, offset_of(move)),
            index_step=index_step(map.grid.shape, offset_of(move)),
            length=map.weights.lengths[axes_of(move)],
        )
    return fill_ints(labels, volume(&map.grid), NO_LABEL, &scratch.work)


cdef inline int label_from(
    Labeller* labeller, Cell source, int32_t label, Work* work
) except -1 nogil:
    """Label the unlabelled cells that get their minutes from `source`.

    The source's own minutes in the field must be its delay.
    """
    labeller.label = label
    label_if_new(labeller, source, index_of(&labeller.map.grid, source))
    while labeller.top > labeller.bottom:
        if not labeller.map.has_weights:
            flood(labeller, work, MINUTE_EACH)
        elif labeller.weights.cost_type == NO_COSTS:
            flood(labeller, work, BY_LENGTH)
        else:
            flood(labeller, work, BY_LENGTH_AND_COST)
    return 0


cdef inline inlined_int flood(Labeller* shared, Work* work, Pricing pricing) except -1 nogil:
    """Spread the current label along tight moves, from up to LABEL_TURN cells of the stack.

    Depth first tends to run along rows, where a front would miss the cache.
    """
    # These are copies, so that the compiler knows that no store changes them.
    cdef Labeller labeller = shared[0]
    cdef Grid grid = labeller.map.grid
    cdef Moves moves = labeller.map.moves
    cdef bint has_seams = labeller.map.seams
    cdef Py_ssize_t done = 0
    cdef Index index
    cdef uint32_t ways, tight
    cdef Cell cell
    cdef Way way
    cdef int i, move
    cdef int[6] straight = [STAY - 9, STAY - 3, STAY - 1, STAY + 1, STAY + 3, STAY + 9]
    while labeller.top > labeller.bottom and done < LABEL_TURN:
        done += 1
        labeller.top -= 1
        cell = labeller.top[0]
        index = index_of(&grid, cell)
        if unlikely(has_seams) and is_at_seam(labeller.map, cell):
            shared.top = labeller.top
            flood_at_seam(shared, cell, index, pricing)
            labeller.top = shared.top
            continue
        ways = open_moves(&grid, moves, cell)
        if not has_diagonals(moves):  # unrolled, each move gets a branch that the CPU can learn
            for i in range(6):
                way = shared.ways[straight[i]]
                if ways >> straight[i] & 1 and is_tight(&labeller, index, way, pricing):
                    label_if_new(&labeller, cell + way.step, Index(index.value + way.index_step))
            continue
        tight = 0
        while ways:
            move = take_least(&ways)
            tight |= is_tight(&labeller, index, shared.ways[move], pricing) << move
        while tight:
            way = shared.ways[take_least(&tight)]
            label_if_new(&labeller, cell + way.step, Index(index.value + way.index_step))
    shared.top = labeller.top
    return count_work(work, LABEL_CYCLES * done)


cdef inline void flood_at_seam(
    Labeller* labeller, Cell cell, Index index, Pricing pricing
) noexcept nogil:
    cdef Neighbour[CUBE] neighbours
    cdef Index near
    cdef Way way
    cdef int i
    for i in range(list_neighbours(labeller.map, cell, neighbours)):
        near = index_of(&labeller.map.grid, neighbours[i].cell)
        way = labeller.ways[neighbours[i].move]
        way.index_step = <Py_ssize_t>near.value - index.value
        if is_tight(labeller, index, way, pricing):
            label_if_new(labeller, neighbours[i].cell, near)


cdef inline inlined_int label_if_new(Labeller* labeller, Cell cell, Index index) noexcept nogil:
    if labeller.labels[index.value] == NO_LABEL:
        labeller.labels[index.value] = labeller.label
        labeller.top[0] = cell
        labeller.top += 1
    return 0


cdef inline inlined_int is_tight(
    const Labeller* labeller, Index index, Way way, Pricing pricing
) noexcept nogil:
    cdef const int32_t* whole = <const int32_t*>labeller.field
    cdef const double* real = <const double*>labeller.field
    cdef Index near = Index(index.value + way.index_step)
    if pricing == MINUTE_EACH:
        return whole[near.value] - 1 == whole[index.value]
    cdef double duration = way.length
    if pricing == BY_LENGTH_AND_COST:
        duration *= cost_of_step(&labeller.weights, labeller.shares, index, near)
    # The factor allows for an engine that has rounded its sums in another way.
    cdef double arrival = (real[index.value] + duration) * (1 - 1e-14)
    return (arrival <= real[near.value]) & (real[near.value] < INFINITY)
