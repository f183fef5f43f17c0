"""Loads plain text that is not laid out like the grid: without line ends, or one cell thick.

Like text.pxd, these functions check every byte, and return False at a fault.
"""

from libc.stdint cimport uint8_t, uint64_t

from ..grid.bitmap cimport Grid, cell_at, low_bits, volume
from ..grid.cells cimport Cell, Triple
from ..grid.memory cimport Block, List, append, reserve
from ..grid.work cimport Work, count_work
from ..simd.simd cimport bytes_equal, inlined_int, lowest_bit, prefetch_at
from .header cimport Extent, is_line_end
from .mask cimport deposit, readable

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 4096
    LOWER_CASE = 0x20


cdef struct Ends:
    List starts, exits  # of Cell32
    uint8_t letters  # all theirs ORed together, which shows whether any is in lower case


cdef inline bint note_ends(
    Ends* ends, const uint8_t* chunk, uint64_t marked, Cell first_cell
) except -1 nogil:
    """List the `marked` bytes of `chunk` as ends. False unless all are exits or a sole start."""
    cdef uint8_t letter
    cdef int at
    while marked:
        at = lowest_bit(marked)
        marked &= marked - 1
        ends.letters |= chunk[at]
        letter = chunk[at] | LOWER_CASE
        # No short circuit: a branch on which end comes first would be a coin toss.
        if (letter != c"e") & ((letter != c"s") | (ends.starts.count != 0)):
            return False
        append(&ends.starts if letter == c"s" else &ends.exits, first_cell + at)
    return True


cdef inline bint load_rows(
    const Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end, Work* work
) except -1 nogil:
    """Load text row by row, if it has no line ends or its levels have one row each."""
    cdef Py_ssize_t columns = grid.shape.column
    cdef Py_ssize_t line_end = extent.line_end
    cdef const uint8_t* text = extent.body
    cdef const uint8_t* chunk
    cdef uint8_t[64] spare
    cdef Py_ssize_t level, row, column
    cdef Cell cell
    cdef uint64_t open
    for level in range(grid.shape.level):
        for row in range(grid.shape.row):
            if line_end and not is_line_end(text - line_end, line_end):
                return False
            if line_end and not is_line_end(text + columns, line_end):
                return False
            cell = cell_at(grid, Triple(level, row, 0))
            for column in range(0, columns, 64):
                prefetch_at(text, column + READ_AHEAD)
                chunk = readable(text + column, end, spare)
                open = ~bytes_equal(chunk, c"#") & low_bits(columns - column)
                if not note_ends(ends, chunk, open & ~bytes_equal(chunk, c"."), cell + column):
                    return False
                deposit(grid.open, cell + column, open)
            text += columns + line_end + extent.between_levels  # with line ends, a row is a level
            count_work(work, columns // 4 + 16)
    return extent.end[-1] == c"\n"


cdef inline bint load_column(
    const Grid* grid, Ends* ends, const Extent* extent, Block* spare, Work* work
) except -1 nogil:
    """Load text whose rows have one cell, by way of a copy without the line ends."""
    reserve(spare, volume(grid) + 1)
    cdef uint8_t* cells = <uint8_t*>spare.memory
    if not pack_column(extent, cells, work):
        return False
    cells[volume(grid)] = c"\n"
    cdef Extent packed = Extent(
        shape=extent.shape, body=cells, end=cells + volume(grid) + 1,
        line_end=0, between_levels=0, level_size=extent.shape.row,
    )
    return load_rows(grid, ends, &packed, packed.end, work)


cdef inline bint pack_column(const Extent* extent, uint8_t* cells, Work* work) except -1 nogil:
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t levels = extent.shape.level
    cdef Py_ssize_t rows = extent.shape.row
    cdef Py_ssize_t line_end = extent.line_end
    cdef Py_ssize_t level, last = levels - 1
    if rows == 1 and extent.between_levels:  # a blank line follows each cell but the last
        count_work(work, levels)
        return (
            pick_lines(text, last, line_end, 2, cells)
            and pick_lines(extent.end - 1 - line_end, 1, line_end, 1, cells + last)
        )
    if rows == 1:  # the levels follow each other like the rows of one level
        levels, rows = rows, levels
    for level in range(levels):
        if level > 0 and extent.between_levels:
            if not is_line_end(text, line_end):
                return False
            text += line_end
        if not pick_lines(text, rows, line_end, 1, cells + level * rows):
            return False
        text += rows * (1 + line_end)
        count_work(work, rows + 16)
    return True


cdef inline inlined_int pick_lines(
    const uint8_t* text, Py_ssize_t count, Py_ssize_t line_end, int repeats, uint8_t* cells
) noexcept nogil:
    """Copy `count` cells, each of which must be followed by `repeats` line ends."""
    if line_end == 1:  # two calls, so that each loop is compiled for its gap
        return pick_cells(text, count, b"\n\n", repeats, cells)
    return pick_cells(text, count, b"\r\n\r\n", 2 * repeats, cells)


cdef inline inlined_int pick_cells(
    const uint8_t* text, Py_ssize_t count, const char* gap, Py_ssize_t gap_size, uint8_t* cells
) noexcept nogil:
    cdef uint8_t differences = 0  # collected without a branch, so that the loop is vectorised
    cdef Py_ssize_t i, k
    for i in range(count):
        cells[i] = text[i * (1 + gap_size)]
        for k in range(gap_size):
            differences |= text[i * (1 + gap_size) + 1 + k] ^ gap[k]
    return differences == 0
