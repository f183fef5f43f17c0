"""The padded grid: one bit for each cell, set where it is open.

A Cell is `level * level_pitch + row * row_pitch + column`. Rock pads the end of each row and each
level, and guards both ends of the bitmap, so a move is an addition that needs no bounds check.
Each level begins on a byte. At worst (N x 2 x 2) padding makes 2**32 cells of the 2**30 allowed,
so a Cell fits 32 bits.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.string cimport memcpy

from ..simd.simd cimport (
    VECTOR_BYTES, WORDS, bits_to_bytes, byte_lanes, high_product, inlined_void, loose_word,
    reversed_bytes, words,
)
from ..simd.system cimport invariant
from .cells cimport Cell, Cells, Index, Triple, index_at, manhattan, position_at, volume_of
from .memory cimport CACHE_LINE, Block, clear_lines, reserve_lines, round_up

cdef enum:
    SPAN = 56  # cells that one call of open_from() is sure to give


cdef struct Grid:
    Triple shape  # squeezed(), so its rows may be the user's levels, or its columns their rows
    Py_ssize_t row_pitch, level_pitch
    uint64_t per_row, per_level  # 2**64 / pitch, rounded up: a product is quicker than a quotient
    Py_ssize_t size  # in cells, padding included
    uint64_t* open  # not owned


cdef inline Triple squeezed(Triple shape) noexcept nogil:
    """Move the axes of length 1 to the front, which leaves every Index as it is."""
    if shape.row == 1:
        shape = Triple(1, shape.level, shape.column)
    if shape.column == 1:
        shape = Triple(1, shape.level, shape.row)
    return shape


cdef inline Triple unsqueezed(Triple offset, Triple shape) noexcept nogil:
    """Turn an offset along the axes of squeezed(shape) into one along those of `shape`."""
    if shape.column == 1:
        offset = Triple(offset.row, offset.column, 0)
    if shape.row == 1:
        offset = Triple(offset.row, 0, offset.column)
    return offset


cdef inline int lay_out(
    Grid* grid, Block* block, Triple shape, Py_ssize_t row_padding
) except -1 nogil:
    """Make a grid of solid rock, with its bits in `block`."""
    grid.shape = squeezed(shape)
    cdef Py_ssize_t padded_rows = grid.shape.row
    if grid.shape.level > 1:
        padded_rows += 1
    grid.row_pitch = grid.shape.column + row_padding
    grid.level_pitch = round_up(padded_rows * grid.row_pitch, 8)
    grid.per_row = UINT64_MAX // <uint64_t>grid.row_pitch + 1
    grid.per_level = UINT64_MAX // <uint64_t>grid.level_pitch + 1
    grid.size = grid.shape.level * grid.level_pitch
    invariant(row_padding > 0, "rock ends each row")
    invariant(grid.size <= <Py_ssize_t>1 << 32, "a Cell fits 32 bits")

    cdef size_t size = bitmap_size(grid)
    cdef uint64_t* memory = <uint64_t*>reserve_lines(block, size)
    clear_lines(memory, size)
    grid.open = memory + guard_words(grid)
    return 0


cdef inline int copy_grid(Grid* copy, Block* block, const Grid* grid) except -1 nogil:
    """Make a grid like another, with its bits in `block`."""
    cdef Py_ssize_t guard = guard_words(grid)
    cdef uint64_t* memory = <uint64_t*>reserve_lines(block, bitmap_size(grid))
    memcpy(memory, grid.open - guard, bitmap_size(grid))
    copy[0] = grid[0]
    copy.open = memory + guard
    return 0


cdef inline size_t bitmap_size(const Grid* grid) noexcept nogil:
    """The bytes of a grid's bits, with both guards."""
    cdef Py_ssize_t overrun = WORDS + 2  # an unaligned vector may begin in the guard's last word
    return round_up(8 * (2 * guard_words(grid) + word_count(grid) + overrun), CACHE_LINE)


cdef inline void make_rock(Grid* grid, Cell cell) noexcept nogil:
    grid.open[cell >> 6] &= ~one_bit(cell & 63)


cdef inline Py_ssize_t volume(const Grid* grid) noexcept nogil:
    return volume_of(grid.shape)


cdef inline Py_ssize_t word_count(const Grid* grid) noexcept nogil:
    return (grid.size >> 6) + 1


cdef inline Py_ssize_t guard_words(const Grid* grid) noexcept nogil:
    """The words of rock at either end of the bitmap. No move from a cell leads beyond them."""
    return (longest_step(grid) >> 6) + 1


cdef inline Py_ssize_t row_step(const Grid* grid) noexcept nogil:
    """What a move south adds to a Cell, or 0 if there is only one row."""
    return grid.row_pitch if grid.shape.row > 1 else 0


cdef inline Py_ssize_t level_step(const Grid* grid) noexcept nogil:
    """What a move down adds to a Cell, or 0 if there is only one level."""
    return grid.level_pitch if grid.shape.level > 1 else 0


cdef inline Py_ssize_t longest_step(const Grid* grid) noexcept nogil:
    """The most that any move adds to a Cell, diagonals included."""
    return level_step(grid) + row_step(grid) + 1


cdef inline uint64_t open_from(const Grid* grid, Cell cell) noexcept nogil:
    """The bits of SPAN cells or more, with `cell` as bit 0."""
    return (<const loose_word*>(<const uint8_t*>grid.open + (cell >> 3)))[0] >> (cell & 7)


cdef inline words open_vector(const uint64_t* open, Py_ssize_t step) noexcept nogil:
    """The vector of words at `open`, but with the bits of the cells that lie `step` further on."""
    cdef words low = (<const words*>(open + (step >> 6)))[0]
    cdef words high = (<const words*>(open + (step >> 6) + 1))[0]
    return low >> (step & 63) | high << 1 << (63 - (step & 63))


cdef inline bint is_open(const Grid* grid, Cell cell) noexcept nogil:
    return open_from(grid, cell) & 1


cdef inline uint64_t one_bit(Py_ssize_t number) noexcept nogil:
    return <uint64_t>1 << number


cdef inline bint has_bit(const uint64_t* bits, Cell cell) noexcept nogil:
    """For any bitmap by Cell. On a grid's own, it takes fewer instructions than is_open()."""
    return bits[cell >> 6] >> (cell & 63) & 1


cdef inline void set_bit(uint64_t* bits, Cell cell) noexcept nogil:
    bits[cell >> 6] |= one_bit(cell & 63)


cdef inline uint64_t low_bits(Py_ssize_t count) noexcept nogil:
    return one_bit(count) - 1 if count < 64 else UINT64_MAX


cdef inline Cell cell_at(const Grid* grid, Triple position) noexcept nogil:
    """The Cell at a position or, for the offset of a move, what the move adds to a Cell."""
    return position.level * grid.level_pitch + position.row * grid.row_pitch + position.column


cdef inline Triple position_of(const Grid* grid, Cell cell) noexcept nogil:
    cdef Py_ssize_t level = high_product(cell, grid.per_level)
    cdef Py_ssize_t in_level = cell - level * grid.level_pitch
    cdef Py_ssize_t row = high_product(in_level, grid.per_row)
    return Triple(level, row, in_level - row * grid.row_pitch)


cdef inline Index index_of(const Grid* grid, Cell cell) noexcept nogil:
    return index_at(grid.shape, position_of(grid, cell))


cdef inline Cell cell_of(const Grid* grid, Index index) noexcept nogil:
    return cell_at(grid, position_at(grid.shape, index))


cdef inline Triple nearest_of(const Grid* grid, Cells cells, Triple to) noexcept nogil:
    """The position of the one of `cells` that is nearest `to` by Manhattan distance."""
    cdef Triple nearest = position_of(grid, cells.items[0])
    cdef Triple other
    cdef Py_ssize_t i
    for i in range(1, cells.count):
        other = position_of(grid, cells.items[i])
        if manhattan(other, to) < manhattan(nearest, to):
            nearest = other
    return nearest


cdef inline void write_chars(
    const Grid* grid, uint8_t* chars, Py_ssize_t first_word, Py_ssize_t end_word, uint8_t if_open
) noexcept nogil:
    """Write 64 chars for each of those words of the bitmap, which may include its guards.

    `chars` points at the char of Cell 0. Rock gets 0.
    """
    cdef const uint64_t* bits = grid.open
    cdef byte_lanes* out
    cdef Py_ssize_t word, part
    for word in range(first_word, end_word):
        out = <byte_lanes*>(chars + 64 * word)
        for part in range(64 // VECTOR_BYTES):
            out[part] = bits_to_bytes(bits[word] >> (part * VECTOR_BYTES)) & if_open


cdef inline uint64_t reversed_bits(uint64_t bits) noexcept nogil:
    bits = reversed_bytes(bits)
    bits = bits >> 4 & 0x0F0F0F0F0F0F0F0FULL | (bits & 0x0F0F0F0F0F0F0F0FULL) << 4
    bits = bits >> 2 & 0x3333333333333333ULL | (bits & 0x3333333333333333ULL) << 2
    return bits >> 1 & 0x5555555555555555ULL | (bits & 0x5555555555555555ULL) << 1


cdef inline inlined_void swap_blocks(
    uint64_t* rows, int count, int apart, uint64_t low_halves
) noexcept nogil:
    """One round of a transposition: words that are `apart` trade blocks across the diagonal."""
    cdef int i, shift = 64 // count * apart
    cdef uint64_t differ
    for i in range(count):
        if not i & apart:
            differ = (rows[i] >> shift ^ rows[i + apart]) & low_halves
            rows[i] ^= differ << shift
            rows[i + apart] ^= differ
