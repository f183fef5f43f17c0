"""Converts between a map and a mask: a byte for each cell in C order, non-zero for open."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from ..grid.bitmap cimport SPAN, Grid, cell_at, cell_of, low_bits, open_from, volume
from ..grid.cells cimport Cell, Index, Triple
from ..grid.memory cimport divide_up
from ..grid.work cimport Work, count_work
from ..model.map cimport Map, reset_to_rock
from ..simd.simd cimport blend_bytes, bytes_equal, high_product, unlikely

cdef enum:
    ROWS_AT_ONCE = 1024  # between two counts of the work


cdef inline const uint8_t* readable(
    const uint8_t* at, const uint8_t* end, uint8_t* spare
) noexcept nogil:
    """64 bytes that may be read: those `at`, or a copy in `spare` if they would run past `end`."""
    if unlikely(end - at < 64):
        memset(spare, 0, 64)
        memcpy(spare, at, end - at)
        return spare
    return at


cdef inline void deposit(uint64_t* bitmap, Cell cell, uint64_t bits) noexcept nogil:
    """Write the bits of 64 cells. No later cell may have been written yet."""
    cdef int shift = cell & 63
    bitmap[cell >> 6] |= bits << shift
    bitmap[(cell >> 6) + 1] = bits >> 1 >> (63 - shift)  # in two steps: C has no shift by 64


cdef inline int load_mask(
    Map* map, Triple shape, const uint8_t* mask, const uint8_t* end, Work* work
) except -1 nogil:
    """Load a map from a mask of that shape. Everything before `end` may be read."""
    reset_to_rock(map, shape, row_padding=1)
    cdef Grid grid = map.grid  # a copy, which the compiler can keep in registers
    cdef Py_ssize_t columns = grid.shape.column
    cdef Py_ssize_t level, row, count
    cdef Cell cell
    for level in range(grid.shape.level):
        row = 0
        while row < grid.shape.row:
            count = min(grid.shape.row - row, <int>ROWS_AT_ONCE)
            cell = cell_at(&grid, Triple(level, row, 0))
            if grid.row_pitch <= 32:
                load_short_rows(&grid, cell, count, mask, end)
            else:
                load_long_rows(&grid, cell, count, mask, end)
            mask += count * columns
            row += count
            count_work(work, count * (columns // 4 + 8))
    return 0


cdef inline void load_long_rows(
    const Grid* grid, Cell cell, Py_ssize_t count, const uint8_t* mask, const uint8_t* end
) noexcept nogil:
    cdef Py_ssize_t _, column, columns = grid.shape.column
    cdef uint8_t[64] spare
    cdef uint64_t rock
    for _ in range(count):
        for column in range(0, columns, 64):
            rock = bytes_equal(readable(mask + column, end, spare), 0)
            deposit(grid.open, cell + column, ~rock & low_bits(columns - column))
        mask += columns
        cell += grid.row_pitch


cdef inline void load_short_rows(
    const Grid* grid, Cell cell, Py_ssize_t count, const uint8_t* mask, const uint8_t* end
) noexcept nogil:
    """Load `count` rows of a mask, as many at a time as fit a word with their padding."""
    cdef Py_ssize_t columns = grid.shape.column
    cdef Py_ssize_t row, rows, rows_in_word = high_product(64, grid.per_row)
    cdef uint8_t[64] spare
    cdef uint64_t open, padded, row_bits
    while count > 0:
        rows = min(count, rows_in_word)
        open = ~bytes_equal(readable(mask, end, spare), 0)
        padded = 0
        row_bits = low_bits(columns)
        for row in range(rows):  # each row moves up by the padding of those before it
            padded |= (open & row_bits) << row
            row_bits <<= columns
        deposit(grid.open, cell, padded)
        mask += rows * columns
        cell += rows * grid.row_pitch
        count -= rows


cdef inline void write_mask(const Grid* grid, uint8_t* mask) noexcept nogil:
    """Write a grid as a mask, with 1 for open and 0 for rock."""
    cdef Py_ssize_t columns = grid.shape.column
    cdef uint8_t[64] chunk
    cdef Py_ssize_t row, part, column
    cdef Cell cell
    for row in range(volume(grid) // columns):
        cell = cell_of(grid, Index(row * columns))
        for part in range(divide_up(columns, SPAN)):
            column = part * SPAN
            memset(chunk, 0, 64)
            blend_bytes(chunk, open_from(grid, cell + column), 1)
            memcpy(mask + row * columns + column, chunk, min(<int>SPAN, columns - column))
