"""Fills a grid from plain text, 64 bytes at a time, and checks every byte."""

from libc.stdint cimport uint8_t, uint64_t

from ..simd.simd cimport (
    bytes_either, bytes_equal, inlined_int, lowest_bit, prefetch_at, unlikely,
)
from .bitmap cimport Ends, Grid, append, lay_out, low_bits, number_of, volume
from .header cimport Extent, is_line_end
from .mask cimport deposit, readable
from .memory cimport Block, release, reserve
from .pulse cimport Pulse, must_stop
from .status cimport BAD_INPUT, NO_MEMORY, STOPPED

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 8192


cdef struct Loader:
    Block bitmap, packed


cdef struct Rhythm:
    # Where the rows end in each 64 bytes of a level.
    uint64_t every_row  # a bit for each row end, if the first is at bit 0
    Py_ssize_t pitch, drift, to_row_end
    uint64_t carried  # 1 if the last 64 bytes ended between CR and LF


cdef struct Chunk:
    # A bit for each of 64 bytes. Odd are those that are neither '.' nor '#' among the
    # cells, nor the line end that belongs in a gap.
    uint64_t dots, gaps, odd


cdef inline void release_loader(Loader* loader) noexcept nogil:
    release(&loader.bitmap)
    release(&loader.packed)


cdef inline uint64_t every_nth_bit(Py_ssize_t pitch) noexcept nogil:
    cdef uint64_t bits = 1
    cdef int _
    for _ in range(5):  # always five: a loop that depended on the pitch would be mispredicted
        bits |= bits << (pitch & 63) & -<uint64_t>(pitch < 64)
        pitch *= 2
    return bits


cdef inline int load_text(
    Loader* loader, Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    """Returns 0 or a status. Everything before `end` may be read."""
    cdef bint is_in_place = extent.line_end != 0 and extent.shape.column > 1
    cdef int status
    if not lay_out(grid, &loader.bitmap, extent.shape, extent.line_end if is_in_place else 1):
        return NO_MEMORY
    ends.starts.count = ends.exits.count = 0
    if is_in_place and extent.line_end == 1:  # two calls, so that each is compiled for its case
        status = load_levels(grid, ends, extent, False, end, pulse)
    elif is_in_place:
        status = load_levels(grid, ends, extent, True, end, pulse)
    elif extent.line_end == 0:
        status = BAD_INPUT
        if extent.end[-1] == c"\n":
            status = load_packed(grid, ends, extent.body, end, pulse)
    elif reserve(&loader.packed, volume(grid)):
        status = pack_column(extent, <uint8_t*>loader.packed.memory, pulse) or load_packed(
            grid, ends, <uint8_t*>loader.packed.memory,
            <uint8_t*>loader.packed.memory + volume(grid), pulse,
        )
    else:
        return NO_MEMORY
    return status or (0 if ends.starts.count == 1 else BAD_INPUT)


cdef inline inlined_int load_levels(
    const Grid* grid, Ends* ends, const Extent* extent, bint is_crlf, const uint8_t* end,
    Pulse* pulse,
) noexcept nogil:
    """A level's text has the grid's own layout, with line ends for padding."""
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t level, pitch = grid.row_pitch, length = extent.level_size
    cdef Py_ssize_t level_pitch = length + pitch * (extent.shape.row > 1)
    cdef Rhythm rhythm = Rhythm(every_nth_bit(pitch), pitch, 64 % pitch, extent.shape.column, 0)
    cdef int status
    for level in range(extent.shape.level):
        if level and extent.between_levels:
            if not is_line_end(text, 1 + is_crlf):
                return BAD_INPUT
            text += 1 + is_crlf
        status = load_level(grid.open, level * level_pitch, ends, rhythm, is_crlf, text, length, end)
        if status:
            return status
        if must_stop(pulse, length // 4 + 16):
            return STOPPED
        text += length
    return 0


cdef inline Chunk classify(const uint8_t* text, Rhythm* rhythm, bint is_crlf) noexcept nogil:
    cdef uint64_t row_ends = rhythm.every_row << (rhythm.to_row_end & 63)
    row_ends &= -<uint64_t>(rhythm.to_row_end < 64)
    # Two masks tell three kinds of byte apart: a line feed is in both.
    cdef uint64_t dots = bytes_either(text, c".", c"\n"), rock = bytes_either(text, c"#", c"\n")
    cdef uint64_t line_feeds = row_ends, odd = ~(dots | rock)
    rhythm.to_row_end -= rhythm.drift
    rhythm.to_row_end += rhythm.pitch & rhythm.to_row_end >> 63  # modulo, without a branch
    if is_crlf:
        odd = odd & ~row_ends | row_ends & ~bytes_equal(text, c"\r")
        line_feeds, rhythm.carried = row_ends << 1 | rhythm.carried, row_ends >> 63
    return Chunk(dots & ~rock, row_ends | line_feeds, odd | (dots & rock) ^ line_feeds)


cdef inline inlined_int load_level(
    uint64_t* bitmap, Py_ssize_t cell, Ends* ends, Rhythm rhythm, bint is_crlf,
    const uint8_t* text, Py_ssize_t length, const uint8_t* end,
) noexcept nogil:
    cdef uint8_t[64] spare
    cdef const uint8_t* at = text
    cdef const uint8_t* last = text + ((length - 1) & -64)
    cdef uint64_t* out = bitmap + (cell >> 6)
    cdef uint64_t spilled = out[0]
    cdef int status, shift = cell & 63
    cdef Chunk chunk
    while True:
        # The inner loop makes no call, which keeps its variables in registers.
        while True:
            prefetch_at(at, READ_AHEAD)
            if at == last:
                chunk = classify(readable(at, end, spare), &rhythm, is_crlf)
                chunk.dots &= low_bits(text + length - at)
                chunk.odd &= low_bits(text + length - at)
                break
            chunk = classify(at, &rhythm, is_crlf)
            if unlikely(chunk.odd != 0):
                break
            out[0], spilled = chunk.dots << shift | spilled, chunk.dots >> 1 >> (63 - shift)
            out += 1
            at += 64
        if unlikely(chunk.odd != 0):
            if chunk.odd & chunk.gaps:
                return BAD_INPUT
            status = note_ends(ends, at, chunk.odd, cell + (at - text))
            if status:
                return status
            chunk.dots |= chunk.odd
        out[0], spilled = chunk.dots << shift | spilled, chunk.dots >> 1 >> (63 - shift)
        out += 1
        if at == last:
            out[0] = spilled
            return 0
        at += 64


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


cdef inline int load_packed(
    const Grid* grid, Ends* ends, const uint8_t* text, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    cdef uint8_t[64] spare
    cdef const uint8_t* chunk
    cdef Py_ssize_t row, cell, column, columns = grid.shape.column
    cdef uint64_t open
    cdef int status
    for row in range(volume(grid) // columns):
        cell = number_of(grid, row * columns)
        for column in range(0, columns, 64):
            chunk = readable(text + row * columns + column, end, spare)
            open = ~bytes_equal(chunk, c"#") & low_bits(columns - column)
            status = note_ends(ends, chunk, open & ~bytes_equal(chunk, c"."), cell + column)
            if status:
                return status
            deposit(grid.open, cell + column, open)
        if must_stop(pulse, columns // 4 + 32):
            return STOPPED
    return 0


cdef inline int pack_column(const Extent* extent, uint8_t* cells, Pulse* pulse) noexcept nogil:
    """Rows of one cell are mostly line ends, which would waste every engine's bits."""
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
