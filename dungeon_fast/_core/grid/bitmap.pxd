"""A dungeon as one bit for each cell, and the numbering of cells that all engines share.

A cell's number is `level * level_pitch + row * row_pitch + column`. Rock pads the end of each
row and each level, and guards both ends, so a move is an addition that needs no bounds check.
A level begins on a byte. Axes of length 1 are dropped, and the others become the last ones. At
worst (N x 2 x 2) padding makes 2**32 of the 2**30 cells allowed, so a number fits 32 bits.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs

from ..simd.simd cimport WORDS, high_product, loose_word
from .memory cimport Block, make_room, reserve_dense, zeroed

cdef enum:
    MAX_CELLS = 1 << 30
    SPAN = 56  # cells that open_from() is sure to give


cdef struct Triple:
    Py_ssize_t level, row, column


cdef struct Grid:
    Triple shape
    Py_ssize_t row_pitch, level_pitch
    uint64_t per_row, per_level  # 2**64 / pitch, rounded up: a product is quicker than a quotient
    Py_ssize_t size  # cells, padding included
    uint64_t* open  # not owned


cdef struct CellList:
    Block block  # of uint32_t
    Py_ssize_t count


cdef struct Ends:
    CellList starts, exits  # open cells


cdef inline Triple squeezed(Triple shape) noexcept nogil:
    """Every cell keeps its index."""
    if shape.row == 1:
        shape = Triple(1, shape.level, shape.column)
    if shape.column == 1:
        shape = Triple(1, shape.level, shape.row)
    return shape


cdef inline bint lay_out(
    Grid* grid, Block* block, Triple shape, Py_ssize_t row_padding
) noexcept nogil:
    """Make a grid of solid rock in `block`. False if memory has run out."""
    grid.shape = shape = squeezed(shape)
    grid.row_pitch = shape.column + row_padding
    grid.level_pitch = (shape.row + (shape.level > 1)) * grid.row_pitch + 7 & -8
    grid.per_row = UINT64_MAX // <uint64_t>grid.row_pitch + 1
    grid.per_level = UINT64_MAX // <uint64_t>grid.level_pitch + 1
    grid.size = shape.level * grid.level_pitch
    cdef Py_ssize_t guard = longest_step(grid) // 64 + 1
    # A vector may begin in the guard's last word.
    cdef size_t size = 8 * (grid.size // 64 + 2 * guard + 3 + WORDS)
    cdef void* memory = reserve_dense(block, size)
    if memory != NULL:
        grid.open = <uint64_t*>zeroed(memory, size) + guard
    return memory != NULL


cdef inline Py_ssize_t row_step(const Grid* grid) noexcept nogil:
    """What a move south adds to a cell's number, or 0 if there is no such move."""
    return grid.row_pitch if grid.shape.row > 1 else 0


cdef inline Py_ssize_t level_step(const Grid* grid) noexcept nogil:
    return grid.level_pitch if grid.shape.level > 1 else 0


cdef inline Py_ssize_t longest_step(const Grid* grid) noexcept nogil:
    return level_step(grid) + row_step(grid) + 1


cdef inline Py_ssize_t volume(const Grid* grid) noexcept nogil:
    return grid.shape.level * grid.shape.row * grid.shape.column


cdef inline uint64_t bits_from(const uint64_t* bitmap, Py_ssize_t cell) noexcept nogil:
    """The bits of `cell` and of at least SPAN cells after it."""
    return (<const loose_word*>(<const uint8_t*>bitmap + (cell >> 3)))[0] >> (cell & 7)


cdef inline uint64_t open_from(const Grid* grid, Py_ssize_t cell) noexcept nogil:
    return bits_from(grid.open, cell)


cdef inline uint64_t low_bits(Py_ssize_t count) noexcept nogil:
    return (<uint64_t>1 << count) - 1 if count < 64 else UINT64_MAX


cdef inline Triple position_of(const Grid* grid, uint32_t cell) noexcept nogil:
    cdef Py_ssize_t level = high_product(cell, grid.per_level)
    cdef Py_ssize_t in_level = cell - level * grid.level_pitch
    cdef Py_ssize_t row = high_product(in_level, grid.per_row)
    return Triple(level, row, in_level - row * grid.row_pitch)


cdef inline Py_ssize_t number_at(const Grid* grid, Triple position) noexcept nogil:
    return position.level * grid.level_pitch + position.row * grid.row_pitch + position.column


cdef inline Py_ssize_t index_at(Triple shape, Triple position) noexcept nogil:
    return (position.level * shape.row + position.row) * shape.column + position.column


cdef inline Py_ssize_t index_of(const Grid* grid, uint32_t cell) noexcept nogil:
    return index_at(grid.shape, position_of(grid, cell))


cdef inline Triple position_at(Triple shape, uint32_t index) noexcept nogil:
    cdef uint32_t rows = shape.row, columns = shape.column, line = index // columns
    return Triple(line // rows, line % rows, index % columns)


cdef inline uint32_t number_of(const Grid* grid, uint32_t index) noexcept nogil:
    return number_at(grid, position_at(grid.shape, index))


cdef inline bint is_inside(Triple shape, Triple position) noexcept nogil:
    return (
        0 <= position.level < shape.level
        and 0 <= position.row < shape.row
        and 0 <= position.column < shape.column
    )


cdef inline Py_ssize_t manhattan(Triple a, Triple b) noexcept nogil:
    return llabs(a.level - b.level) + llabs(a.row - b.row) + llabs(a.column - b.column)


cdef inline uint32_t* cells_in(const CellList* cells) noexcept nogil:
    return <uint32_t*>cells.block.memory


cdef inline bint append(CellList* cells, uint32_t cell) noexcept nogil:
    """False if memory has run out."""
    if not make_room(&cells.block, 4 * (cells.count + 1)):
        return False
    cells_in(cells)[cells.count] = cell
    cells.count += 1
    return True


cdef inline bint is_one_pair(const Ends* ends) noexcept nogil:
    return ends.starts.count == ends.exits.count == 1


cdef inline Triple nearest_of(const Grid* grid, const CellList* cells, Triple to) noexcept nogil:
    """The position of the cell that would be nearest if there were no rock."""
    cdef Triple other, nearest = position_of(grid, cells_in(cells)[0])
    cdef Py_ssize_t i
    for i in range(1, cells.count):
        other = position_of(grid, cells_in(cells)[i])
        if manhattan(other, to) < manhattan(nearest, to):
            nearest = other
    return nearest
