"""A dungeon as one bit for each cell, and the numbering of cells that all engines share.

A cell's number is `level * level_pitch + row * row_pitch + column`. Rock pads the end
of each row and each level, so a move is an addition that needs no bounds check. An
axis of length 1 has no padding. At worst (N x 2 x 1) that triples the 2**30 cells
allowed, so a number fits 32 bits.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport labs

from .memory cimport Block, make_room
from .simd cimport loose_word


cdef struct Triple:
    Py_ssize_t level, row, column


cdef struct Grid:
    Triple shape
    Py_ssize_t row_pitch, level_pitch
    Py_ssize_t size  # cells, padding included
    uint64_t* open  # not owned; bitmap_bytes() long


cdef struct CellList:
    Block block  # of uint32_t
    Py_ssize_t count


cdef inline void lay_out(Grid* grid, Triple shape, Py_ssize_t row_padding) noexcept nogil:
    grid.shape = shape
    grid.row_pitch = shape.column + row_padding
    grid.level_pitch = (shape.row + (shape.row > 1 and shape.level > 1)) * grid.row_pitch
    grid.size = shape.level * grid.level_pitch


cdef inline Py_ssize_t volume(const Grid* grid) noexcept nogil:
    return grid.shape.level * grid.shape.row * grid.shape.column


cdef inline size_t bitmap_bytes(const Grid* grid) noexcept nogil:
    """Includes room to read a vector and a word from any cell on."""
    return 8 * (grid.size // 64 + 10)


cdef inline uint64_t open_from(const Grid* grid, Py_ssize_t cell) noexcept nogil:
    """The bits of `cell` and of at least 56 cells after it."""
    return (<const loose_word*>(<const uint8_t*>grid.open + (cell >> 3)))[0] >> (cell & 7)


cdef inline uint64_t low_bits(Py_ssize_t count) noexcept nogil:
    return (<uint64_t>1 << count) - 1 if count < 64 else ~<uint64_t>0


cdef inline Triple place_of(const Grid* grid, uint32_t cell) noexcept nogil:
    cdef uint32_t level_pitch = grid.level_pitch, row_pitch = grid.row_pitch
    cdef uint32_t in_level = cell % level_pitch
    return Triple(cell // level_pitch, in_level // row_pitch, in_level % row_pitch)


cdef inline Py_ssize_t manhattan(const Grid* grid, uint32_t one, uint32_t other) noexcept nogil:
    cdef Triple a = place_of(grid, one), b = place_of(grid, other)
    return labs(a.level - b.level) + labs(a.row - b.row) + labs(a.column - b.column)


cdef inline uint32_t cell_of_index(const Grid* grid, uint32_t index) noexcept nogil:
    """An index is a cell's position in a C-ordered array without padding."""
    cdef uint32_t rows = grid.shape.row, columns = grid.shape.column, line = index // columns
    return line // rows * grid.level_pitch + line % rows * grid.row_pitch + index % columns


cdef inline uint32_t* cells_in(const CellList* cells) noexcept nogil:
    return <uint32_t*>cells.block.memory


cdef inline bint append(CellList* cells, uint32_t cell) noexcept nogil:
    """False if memory has run out."""
    if not make_room(&cells.block, cells.count, sizeof(uint32_t)):
        return False
    cells_in(cells)[cells.count] = cell
    cells.count += 1
    return True
