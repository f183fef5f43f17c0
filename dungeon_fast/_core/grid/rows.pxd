"""Fills a grid from plain text whose layout is not the grid's own: packed, or one cell thick."""

from libc.stdint cimport uint8_t, uint64_t

from ..simd.simd cimport bytes_equal, inlined_int, lowest_bit, prefetch_at
from .bitmap cimport Ends, Grid, Triple, append, low_bits, number_at, volume
from .header cimport Extent, is_line_end
from .mask cimport deposit, readable
from .memory cimport Block, reserve
from .pulse cimport Pulse, must_stop
from .status cimport BAD_INPUT, NO_MEMORY, STOPPED


cdef inline int note_ends(
    Ends* ends, const uint8_t* chunk, uint64_t marked, Py_ssize_t cell
) noexcept nogil:
    """The bytes of `chunk` that `marked` picks must each be the start or an exit."""
    cdef uint8_t letter
    while marked:
        letter = chunk[lowest_bit(marked)] | 0x20
        if (letter != c"e") & ((letter != c"s") | (ends.starts.count != 0)):
            return BAD_INPUT
        if not append(&ends.starts if letter == c"s" else &ends.exits, cell + lowest_bit(marked)):
            return NO_MEMORY
        marked &= marked - 1
    return 0


cdef inline int load_rows(
    const Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    """For packed cells, or for levels of one row."""
    cdef uint8_t[64] spare
    cdef const uint8_t* chunk
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t level, row, cell, column, columns = grid.shape.column
    cdef Py_ssize_t line_end = extent.line_end, gap = line_end + extent.between_levels
    cdef uint64_t open
    cdef int status
    for level in range(grid.shape.level):
        for row in range(grid.shape.row):
            if gap and not (
                is_line_end(text - line_end, line_end) and is_line_end(text + columns, line_end)
            ):
                return BAD_INPUT
            cell = number_at(grid, Triple(level, row, 0))
            for column in range(0, columns, 64):
                prefetch_at(text, column + 4096)
                chunk = readable(text + column, end, spare)
                open = ~bytes_equal(chunk, c"#") & low_bits(columns - column)
                status = note_ends(ends, chunk, open & ~bytes_equal(chunk, c"."), cell + column)
                if status:
                    return status
                deposit(grid.open, cell + column, open)
            text += columns + gap
            if must_stop(pulse, columns // 4 + 16):
                return STOPPED
    return 0 if extent.end[-1] == c"\n" else BAD_INPUT


cdef inline int load_column(
    Block* block, const Grid* grid, Ends* ends, const Extent* extent, Pulse* pulse
) noexcept nogil:
    """Rows of one cell are mostly line ends, which would waste every engine's bits."""
    if not reserve(block, volume(grid) + 1):
        return NO_MEMORY
    cdef uint8_t* cells = <uint8_t*>block.memory
    cdef Extent packed = Extent(extent.shape, cells, cells + volume(grid) + 1, 0, 0, 0)
    cells[volume(grid)] = c"\n"
    return pack_column(extent, cells, pulse) or load_rows(grid, ends, &packed, packed.end, pulse)


cdef inline int pack_column(const Extent* extent, uint8_t* cells, Pulse* pulse) noexcept nogil:
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t level, rows = extent.shape.row, line_end = extent.line_end
    cdef Py_ssize_t levels = extent.shape.level, between = extent.between_levels
    cdef uint8_t wrong = 0
    if rows == 1 and between:  # one long row, but for the last cell's blank line
        if line_end == 1:
            wrong = pick_cells(text, levels - 1, b"\n\n", 2, cells)
        else:
            wrong = pick_cells(text, levels - 1, b"\r\n\r\n", 4, cells)
        text, cells, levels = extent.end - 1 - line_end, cells + levels - 1, 1
    elif rows == 1:
        levels, rows = 1, levels
    for level in range(levels):
        if level and between:
            wrong |= not is_line_end(text, between)
            text += between
        if line_end == 1:
            wrong |= pick_cells(text, rows, b"\n", 1, cells + level * rows)
        else:
            wrong |= pick_cells(text, rows, b"\r\n", 2, cells + level * rows)
        text += rows * (1 + line_end)
        if must_stop(pulse, rows + 16):
            return STOPPED
    return BAD_INPUT if wrong else 0


cdef inline inlined_int pick_cells(
    const uint8_t* text, Py_ssize_t count, const char* gap, Py_ssize_t gap_size, uint8_t* cells
) noexcept nogil:
    """Copy cells that each have `gap` after them. Not 0 if one has something else."""
    cdef uint8_t wrong = 0
    cdef Py_ssize_t i, k
    for i in range(count):
        cells[i] = text[i * (1 + gap_size)]
        for k in range(gap_size):
            wrong |= text[i * (1 + gap_size) + 1 + k] ^ gap[k]
    return wrong
