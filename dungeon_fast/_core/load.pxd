"""Fills a grid from text or from a mask, 64 bytes at a time."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from .grid cimport CellList, Grid, append, bitmap_bytes, low_bits
from .simd cimport bytes_either, bytes_equal, lowest_bit, prefetch_at, unlikely
from .status cimport BAD_INPUT, NO_MEMORY

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 8192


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


cdef struct Rhythm:
    # Where the rows end in each 64 bytes of a level.
    uint64_t every_row  # a bit for each row end, if the first is at bit 0
    Py_ssize_t pitch, drift, to_row_end
    uint64_t carried  # 1 if the last 64 bytes ended between CR and LF


cdef struct Chunk:
    # A bit for each of 64 bytes. Odd are those that are neither '.' nor '#' among the
    # cells, nor the line end that belongs in a gap.
    uint64_t dots, gaps, odd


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


cdef inline int load_level(
    uint64_t* bitmap, Py_ssize_t cell, CellList* starts, CellList* exits, Rhythm rhythm,
    bint is_crlf, const uint8_t* text, Py_ssize_t length, const uint8_t* end,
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
            status = note_ends(starts, exits, at, chunk.odd, cell + (at - text))
            if status:
                return status
            chunk.dots |= chunk.odd
        out[0], spilled = chunk.dots << shift | spilled, chunk.dots >> 1 >> (63 - shift)
        out += 1
        if at == last:
            out[0] = spilled
            return 0
        at += 64


cdef inline int load_text(
    Grid* grid, CellList* starts, CellList* exits, Form form,
    const uint8_t* text, const uint8_t* end,
) noexcept nogil:
    """Load and check the levels at `text`, which lie before `end`. Returns 0 or a status.

    The grid's row padding must be `form.line_end`. A level's text then has the grid's
    own layout, with line ends for padding, and the cost does not depend on the shape.
    """
    cdef Py_ssize_t level, cell, blank, pitch = grid.row_pitch, length = grid.shape.row * pitch
    cdef Rhythm rhythm = Rhythm(1, pitch, 64 % pitch, grid.shape.column, 0)
    cdef int status
    while pitch < 64:
        rhythm.every_row |= rhythm.every_row << pitch
        pitch *= 2
    memset(grid.open, 0, bitmap_bytes(grid))
    starts.count = exits.count = 0

    for level in range(grid.shape.level):
        cell = level * grid.level_pitch
        status = (  # two calls, so that each is compiled for its line end
            load_level(grid.open, cell, starts, exits, rhythm, True, text, length, end)
            if form.line_end == 2
            else load_level(grid.open, cell, starts, exits, rhythm, False, text, length, end)
        )
        if status:
            return status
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
