"""Fills a grid from text or from a mask, 64 bytes at a time."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .grid cimport CellList, Grid, append, bitmap_bytes, low_bits
from .simd cimport bytes_equal, lowest_bit, prefetch, unlikely
from .status cimport BAD_INPUT, NO_MEMORY

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 4096


cdef struct Form:
    # The lengths in bytes of a line end (LF or CRLF), and of the blank line, if any,
    # between two levels and after the last.
    Py_ssize_t line_end, between_levels, after_levels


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


cdef inline void load_mask(Grid* grid, const uint8_t* mask, const uint8_t* end) noexcept nogil:
    """Load C-ordered bytes, non-zero for open. Everything before `end` may be read."""
    cdef uint8_t[64] spare
    cdef Py_ssize_t level, row, column, cell, columns = grid.shape.column
    cdef Py_ssize_t rows = grid.shape.row, row_pitch = grid.row_pitch
    cdef uint64_t* bitmap = grid.open
    cdef uint64_t rock
    memset(bitmap, 0, bitmap_bytes(grid))
    for level in range(grid.shape.level):
        for row in range(rows):
            cell = level * grid.level_pitch + row * row_pitch
            for column in range(0, columns, 64):
                rock = bytes_equal(readable(mask + column, end, spare), 0)
                deposit(bitmap, cell + column, ~rock & low_bits(columns - column))
            mask += columns


cdef inline int load_text(
    Grid* grid, CellList* starts, CellList* exits, Form form,
    const uint8_t* text, const uint8_t* end,
) noexcept nogil:
    """Load and check the levels at `text`, which lie before `end`. Returns 0 or a status.

    The grid's row padding must be `form.line_end`. A level's text then has the grid's
    own layout, with line ends for padding, and the cost does not depend on the shape.
    """
    cdef uint8_t[64] spare
    cdef const uint8_t* chunk
    cdef uint64_t* bitmap = grid.open
    cdef Py_ssize_t pitch = grid.row_pitch, length = grid.shape.row * pitch, drift = 64 % pitch
    cdef Py_ssize_t level, offset, cell, blank, to_row_end
    cdef uint64_t row_ends, line_feeds, carried, wrong, odd, dots, inside
    cdef uint64_t every_row = 1
    cdef int status

    offset = pitch
    while offset < 64:
        every_row |= every_row << offset
        offset *= 2
    memset(bitmap, 0, bitmap_bytes(grid))
    starts.count = exits.count = 0

    for level in range(grid.shape.level):
        cell = level * grid.level_pitch
        to_row_end, carried = grid.shape.column, 0
        for offset in range(0, length, 64):
            prefetch(text + offset + READ_AHEAD)
            chunk = readable(text + offset, end, spare)
            line_feeds = row_ends = every_row << to_row_end if to_row_end < 64 else 0
            to_row_end += (pitch if to_row_end < drift else 0) - drift
            wrong = 0
            if form.line_end == 2:
                wrong = bytes_equal(chunk, c"\r") ^ row_ends
                line_feeds, carried = row_ends << 1 | carried, row_ends >> 63
            wrong |= bytes_equal(chunk, c"\n") ^ line_feeds
            inside = low_bits(length - offset)
            dots = bytes_equal(chunk, c".")
            odd = ~(dots | bytes_equal(chunk, c"#") | row_ends | line_feeds) & inside
            if unlikely((wrong & inside | odd) != 0):
                if wrong & inside:
                    return BAD_INPUT
                status = note_ends(starts, exits, chunk, odd, cell + offset)
                if status:
                    return status
            deposit(bitmap, cell + offset, dots & inside | odd)
        text += length
        blank = form.between_levels if level + 1 < grid.shape.level else form.after_levels
        if blank and (text[blank - 1] != c"\n" or blank == 2 and text[0] != c"\r"):
            return BAD_INPUT
        text += blank
    return 0 if starts.count == 1 else BAD_INPUT


cdef inline int note_ends(
    CellList* starts, CellList* exits, const uint8_t* chunk, uint64_t marked, Py_ssize_t cell
) noexcept nogil:
    """The bytes of `chunk` that `marked` picks must each be the start or an exit."""
    cdef uint8_t letter
    while marked:
        letter = chunk[lowest_bit(marked)] | 0x20
        if letter != c"e" and (letter != c"s" or starts.count):
            return BAD_INPUT
        if not append(starts if letter == c"s" else exits, cell + lowest_bit(marked)):
            return NO_MEMORY
        marked &= marked - 1
    return 0
