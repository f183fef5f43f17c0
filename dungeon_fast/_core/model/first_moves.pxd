"""Every cell's first move towards the exits, from what a search from those exits has left.

An *arrival* is the move by which that search came to a cell, so the first move is its opposite.
"""

from libc.stdint cimport int8_t, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy

from ..grid.bitmap cimport Grid, cell_at, index_of, is_open, unsqueezed, volume
from ..grid.cells cimport Cell, Triple, index_step
from ..grid.moves cimport (
    CUBE, STAY, STRAIGHT_MOVES, THREE_AXES, Moves, offset_of, open_moves, take_least,
)
from ..grid.work cimport Work, count_work
from ..simd.simd cimport bit_count, inlined_int, lowest_bit, noinline_int, unlikely
from .map cimport Map
from .neighbours cimport Neighbour, is_at_seam, list_neighbours

cdef enum:
    CELL_CYCLES = 20


cdef struct Descent:
    # A copy of what the inner loop reads, so that the compiler knows that no store changes it.
    Grid grid
    Moves moves
    bint prefers_straight
    const int32_t* to_exit
    int count  # of the permitted moves, which the next two list
    uint32_t[CUBE] bits
    Py_ssize_t[CUBE] index_steps


cdef inline int descend_field(
    const Map* map, const int32_t* to_exit, uint8_t* arrivals, Work* work
) except -1 nogil:
    """Find the arrivals of the least routes (route.pxd) in a field without weights.

    A cell that has no neighbour a minute nearer gets STAY.
    """
    cdef Descent descent
    cdef uint32_t left = map.moves.permitted
    cdef int i, move
    descent.grid = map.grid
    descent.moves = map.moves
    descent.prefers_straight = map.prefers_straight
    descent.to_exit = to_exit
    descent.count = bit_count(left)
    for i in range(descent.count):
        move = take_least(&left)
        descent.bits[i] = 1 << move
        descent.index_steps[i] = index_step(map.grid.shape, offset_of(move))

    cdef Triple shape = map.grid.shape
    cdef bint has_seams = map.seams
    cdef Py_ssize_t level, row, _, index = 0
    cdef Cell cell
    for level in range(shape.level):
        for row in range(shape.row):
            cell = cell_at(&descent.grid, Triple(level, row, 0))
            for _ in range(shape.column):
                if unlikely(has_seams) and is_at_seam(map, cell):
                    move = first_move_at_seam(map, to_exit, cell, index)
                elif descent.count == 4:  # two calls, so that the first has its loop unrolled
                    move = first_move(&descent, cell, index, 4)
                else:
                    move = first_move(&descent, cell, index, descent.count)
                arrivals[index] = CUBE - 1 - move
                cell += 1
                index += 1
            count_work(work, CELL_CYCLES * shape.column)
    return 0


cdef inline inlined_int first_move(
    const Descent* descent, Cell cell, Py_ssize_t index, int count
) noexcept nogil:
    """The preferred move to a cell that is a minute nearer. Branches would be coin tosses."""
    cdef uint32_t ways = open_moves(&descent.grid, descent.moves, cell)
    cdef uint32_t nearer = 0
    cdef int32_t wanted = descent.to_exit[index] - 1
    cdef Py_ssize_t step
    cdef int i
    for i in range(count):
        # A barred move may lead outside the field, so the cell itself is read in its place.
        step = descent.index_steps[i] & -<Py_ssize_t>(ways & descent.bits[i] != 0)
        nearer |= descent.bits[i] & -<uint32_t>(descent.to_exit[index + step] == wanted)
    if descent.prefers_straight:
        nearer = nearer & STRAIGHT_MOVES or nearer & ~THREE_AXES or nearer
    return lowest_bit(nearer | <uint32_t>(nearer == 0) << STAY)


cdef inline noinline_int first_move_at_seam(
    const Map* map, const int32_t* to_exit, Cell cell, Py_ssize_t index
) noexcept nogil:
    cdef Neighbour[CUBE] neighbours
    cdef int i
    if not is_open(&map.grid, cell):
        return STAY
    for i in range(list_neighbours(map, cell, neighbours)):
        if to_exit[index_of(&map.grid, neighbours[i].cell).value] == to_exit[index] - 1:
            return neighbours[i].move
    return STAY


cdef struct Offsets:
    # For each arrival, the opposite move along the last two or all three axes of a user's shape.
    Py_ssize_t axes
    int8_t[CUBE][3] against


cdef inline void list_offsets(Offsets* offsets, Triple shape, Py_ssize_t axes) noexcept nogil:
    cdef Triple offset
    cdef int arrival
    offsets.axes = axes
    for arrival in range(CUBE):
        offset = unsqueezed(offset_of(CUBE - 1 - arrival), shape)
        offsets.against[arrival][0] = offset.level  # overwritten if there are only two axes
        offsets.against[arrival][axes - 2] = offset.row
        offsets.against[arrival][axes - 1] = offset.column


cdef inline void write_offsets(
    const Offsets* offsets, const Grid* grid, const uint8_t* arrivals, int8_t* out
) noexcept nogil:
    """Write each cell's first move as a number for each axis."""
    cdef Py_ssize_t i, count = volume(grid)
    if offsets.axes == 2:  # two loops, each of which copies a constant size
        for i in range(count):
            memcpy(out + 2 * i, offsets.against[arrivals[i]], 2)
    else:
        for i in range(count):
            memcpy(out + 3 * i, offsets.against[arrivals[i]], 3)
