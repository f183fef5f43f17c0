"""Between a grid and a mask: bytes in C order, non-zero for open."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from ..simd.simd cimport blend_bytes, bytes_equal, unlikely
from .bitmap cimport SPAN, Grid, low_bits, number_of, open_from, volume
from .pulse cimport Pulse, must_stop
from .status cimport STOPPED


cdef inline const uint8_t* readable(
    const uint8_t* at, const uint8_t* end, uint8_t* spare
) noexcept nogil:
    """`at`, or a copy in `spare` where 64 bytes would run past `end`."""
    if unlikely(end - at < 64):
        memset(spare, 0, 64)
        memcpy(spare, at, end - at)
        return spare
    return at


cdef inline void deposit(uint64_t* bitmap, Py_ssize_t cell, uint64_t bits) noexcept nogil:
    """Write 64 cells' bits. No later cell may have been written yet."""
    bitmap[cell >> 6] |= bits << (cell & 63)
    bitmap[(cell >> 6) + 1] = bits >> 1 >> (63 - (cell & 63))


cdef inline int load_mask(
    const Grid* grid, const uint8_t* mask, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    """Fill a grid of rock. Everything before `end` may be read. Returns 0 or STOPPED."""
    cdef uint8_t[64] spare
    cdef Grid local = grid[0]
    cdef Py_ssize_t level, row, column, cell, columns = local.shape.column
    cdef uint64_t rock
    for level in range(local.shape.level):
        for row in range(local.shape.row):
            cell = level * local.level_pitch + row * local.row_pitch
            for column in range(0, columns, 64):
                rock = bytes_equal(readable(mask + column, end, spare), 0)
                deposit(local.open, cell + column, ~rock & low_bits(columns - column))
            mask += columns
            if row % 1024 == 1023 and must_stop(pulse, 256 * (columns + 32)):
                return STOPPED
        if must_stop(pulse, local.shape.row % 1024 * (columns + 32) // 4):
            return STOPPED
    return 0


cdef inline void write_mask(const Grid* grid, uint8_t* mask) noexcept nogil:
    """1 for open and 0 for rock."""
    cdef uint8_t[64] chunk
    cdef Py_ssize_t row, cell, column, columns = grid.shape.column
    for row in range(volume(grid) // columns):
        cell = number_of(grid, row * columns)
        for column in range(0, columns, 56):
            blend_bytes(<uint8_t*>memset(chunk, 0, 64), open_from(grid, cell + column), 1)
            memcpy(mask + row * columns + column, chunk, min(<int>SPAN, columns - column))
