"""The moves, as data. A move is a number from 0 to 26: a place in the 3x3x3 cube around a cell.

They count in C order, as CUBE in _rules.py does, so the least move leads to the least cell.
A set of moves has a bit for each.
"""

from libc.stdint cimport uint32_t

from ..simd.simd cimport inlined_int, lowest_bit
from .bitmap cimport Grid, cell_at, level_step, open_from, row_step
from .cells cimport Cell, Triple

cdef enum:
    CUBE = 27
    STAY = 13  # the middle of the cube

    # Sets of moves.
    EVERY_MOVE = 0b111_111_111_111_101_111_111_111_111
    STRAIGHT_MOVES = 0b000_010_000_010_101_010_000_010_000
    THREE_AXES = 0b101_000_101_000_000_000_101_000_101
    SAME_COLUMN = 0b010_010_010_010_010_010_010_010_010
    SAME_ROW = 0b000_111_000_000_111_000_000_111_000
    SAME_LEVEL = 0b000_000_000_111_111_111_000_000_000

    # Sets of axes.
    COLUMNS = 1
    ROWS = 2
    LEVELS = 4


cdef struct Moves:
    uint32_t permitted
    bint cuts_corners  # a diagonal needs only its two ends to be open


cdef inline bint has_diagonals(Moves moves) noexcept nogil:
    return moves.permitted & ~STRAIGHT_MOVES != 0


cdef inline uint32_t moves_within(const Grid* grid) noexcept nogil:
    """The set of all moves, except those along an axis of length 1."""
    if grid.shape.row == 1:
        return EVERY_MOVE & SAME_LEVEL & SAME_ROW
    if grid.shape.level == 1:
        return EVERY_MOVE & SAME_LEVEL
    return EVERY_MOVE


cdef inline int take_least(uint32_t* moves) noexcept nogil:
    """Remove the least move from a set that is not empty, and return it."""
    cdef int move = lowest_bit(moves[0])
    moves[0] &= moves[0] - 1
    return move


cdef inline uint32_t preferred_of(uint32_t moves, bint prefers_straight) noexcept nogil:
    """Those of a set of moves of which a route takes the least."""
    if prefers_straight:
        return moves & STRAIGHT_MOVES or moves & ~THREE_AXES or moves
    return moves


cdef inline Triple offset_of(int move) noexcept nogil:
    return Triple(move // 9 - 1, move // 3 % 3 - 1, move % 3 - 1)


cdef inline int axes_of(int move) noexcept nogil:
    """The set of axes that a move goes along."""
    cdef Triple offset = offset_of(move)
    cdef int axes = 0
    if offset.column:
        axes |= COLUMNS
    if offset.row:
        axes |= ROWS
    if offset.level:
        axes |= LEVELS
    return axes


cdef inline void list_steps(const Grid* grid, Moves moves, Py_ssize_t* steps) noexcept nogil:
    """Set steps[move] to what the move adds to a Cell, for each that is permitted."""
    cdef uint32_t left = moves.permitted
    cdef int move
    while left:
        move = take_least(&left)
        steps[move] = cell_at(grid, offset_of(move))


cdef inline void list_straight_steps(const Grid* grid, Py_ssize_t* steps) noexcept nogil:
    """What the six straight moves add to a Cell: up, north, west, east, south and down.

    So `way` and `5 - way` are opposite. Along an axis of length 1 the step is 0.
    """
    cdef int way
    steps[3] = 1
    steps[4] = row_step(grid)
    steps[5] = level_step(grid)
    for way in range(3):
        steps[way] = -steps[5 - way]


cdef inline inlined_int open_square(const Grid* grid, Cell cell) noexcept nogil:
    """A bit for each of the 3x3 cells around `cell` in its level, set if it is open."""
    cdef uint32_t square = (open_from(grid, cell - 1) & 0b111) << 3
    if grid.shape.row > 1:
        square |= open_from(grid, cell - 1 - grid.row_pitch) & 0b111
        square |= (open_from(grid, cell - 1 + grid.row_pitch) & 0b111) << 6
    return square


cdef inline inlined_int open_cube(const Grid* grid, Cell cell) noexcept nogil:
    """A bit for each of the 3x3x3 cells around `cell`, set if it is open."""
    cdef uint32_t cube = open_square(grid, cell) << 9
    if grid.shape.level > 1:
        cube |= open_square(grid, cell - grid.level_pitch)
        cube |= open_square(grid, cell + grid.level_pitch) << 18
    return cube


cdef inline inlined_int open_moves(const Grid* grid, Moves moves, Cell cell) noexcept nogil:
    """The moves that can be made from an open cell, but for any across a seam."""
    return moves_through(open_cube(grid, cell), moves)


cdef inline inlined_int moves_through(uint32_t cube, Moves moves) noexcept nogil:
    """The moves that can be made from the middle of a 3x3x3 cube with these open cells."""
    if not moves.cuts_corners:
        # A move stays open only if it is still open without its part along each axis. Each product
        # copies the cube's middle slice onto the slices on both sides of it.
        cube &= ((cube & SAME_COLUMN) >> 1) * 0b111
        cube &= ((cube & SAME_ROW) >> 3) * 0b001_001_001
        cube &= ((cube & SAME_LEVEL) >> 9) * 0b000000001_000000001_000000001
    return cube & moves.permitted
