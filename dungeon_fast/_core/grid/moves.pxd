"""The moves of _base/moves.py, as bits of the 3x3x3 cube around a cell, in the same order, and
how long they take.
"""

from libc.stdint cimport uint8_t, uint32_t

from ..simd.simd cimport bit_count
from .bitmap cimport Grid, Triple, number_at, open_from

cdef enum:
    CUBE = 27
    STAY = 13  # the middle; the move opposite to `move` is 2 * STAY - move
    # The parts of the cube in the middle column, row and level.
    SAME_COLUMN = 0b010_010_010_010_010_010_010_010_010
    SAME_ROW = 0b000_111_000_000_111_000_000_111_000
    SAME_LEVEL = 0b000_000_000_111_111_111_000_000_000


cdef struct Moves:
    uint32_t permitted
    bint cuts_corners


cdef inline bint has_diagonals(Moves moves) noexcept nogil:
    return bit_count(moves.permitted) > 6


cdef inline Triple offset_of(int move) noexcept nogil:
    return Triple(move // 9 - 1, move // 3 % 3 - 1, move % 3 - 1)


cdef inline void list_steps(const Grid* grid, Py_ssize_t* steps) noexcept nogil:
    """What each of the CUBE moves adds to a cell's number."""
    cdef int move
    for move in range(CUBE):
        steps[move] = number_at(grid, offset_of(move))


cdef inline uint32_t permitted_in(const Grid* grid, Moves moves) noexcept nogil:
    """Without those along an axis of length 1."""
    if grid.shape.row == 1:
        return moves.permitted & SAME_LEVEL & SAME_ROW
    return moves.permitted & SAME_LEVEL if grid.shape.level == 1 else moves.permitted


cdef inline uint32_t open_square(const Grid* grid, Py_ssize_t cell) noexcept nogil:
    cdef uint32_t middle = (open_from(grid, cell - 1) & 7) << 3
    if grid.shape.row == 1:
        return middle
    return (
        open_from(grid, cell - 1 - grid.row_pitch) & 7
        | middle
        | (open_from(grid, cell - 1 + grid.row_pitch) & 7) << 6
    )


cdef inline uint32_t open_moves(const Grid* grid, Moves moves, Py_ssize_t cell) noexcept nogil:
    """The moves that can be made from an open cell."""
    cdef uint32_t cube = open_square(grid, cell) << 9
    if grid.shape.level > 1:
        cube |= open_square(grid, cell - grid.level_pitch)
        cube |= open_square(grid, cell + grid.level_pitch) << 18
    if not moves.cuts_corners:  # a move needs each that leaves out one of its axes
        cube &= ((cube & SAME_COLUMN) >> 1) * 0b111
        cube &= ((cube & SAME_ROW) >> 3) * 0b001_001_001
        cube &= ((cube & SAME_LEVEL) >> 9) * 0b000000001_000000001_000000001
    return cube & moves.permitted


cdef struct Ground:
    double[8] lengths  # of a move, by its axes_of(); no longer than two moves that add up to it
    const void* costs  # by index
    int cost_size  # 1 for uint8, 4 for float, 8 for double, or 0 if every cost is 1
    double cheapest  # no open cell costs less


cdef inline int axes_of(int move) noexcept nogil:
    """A bit for each axis that a move goes along: 1 for the columns', 2 and 4 for the others."""
    return (move % 3 != 1) | (move // 3 % 3 != 1) << 1 | (move // 9 != 1) << 2


cdef inline double cost_at(const Ground* ground, Py_ssize_t index) noexcept nogil:
    if ground.cost_size == 0:
        return 1
    if ground.cost_size == 1:
        return (<const uint8_t*>ground.costs)[index]
    if ground.cost_size == 4:
        return (<const float*>ground.costs)[index]
    return (<const double*>ground.costs)[index]


cdef inline Ground even_ground() noexcept nogil:
    """Where every move takes a minute."""
    cdef Ground ground
    cdef int axes
    for axes in range(8):
        ground.lengths[axes] = 1
    ground.costs, ground.cost_size, ground.cheapest = NULL, 0, 1
    return ground
