"""Fills a grid from plain text, 64 bytes at a time, and checks every byte."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..simd.simd cimport (
    apart_int, byte_lanes, bytes_like, every_byte, inlined_int, loose_word, prefetch_at, unlikely,
)
from .bitmap cimport Ends, Grid, lay_out, low_bits
from .header cimport Extent, is_line_end
from .mask cimport readable
from .memory cimport Block, release, reserve
from .pulse cimport Pulse, must_stop
from .rows cimport load_column, load_rows, note_ends
from .status cimport BAD_INPUT, NO_MEMORY, STOPPED

cdef enum:
    # How far ahead text is fetched, in bytes. Too near arrives late; too far is evicted.
    READ_AHEAD = 8192


cdef struct Loader:
    Block bitmap, packed, gaps


cdef struct Gaps:
    # For each 64 bytes of a level, where its line ends belong. After `period` chunks, which are
    # 64 rows, that begins again.
    const uint64_t* line_feeds
    Py_ssize_t period


cdef struct Letters:
    byte_lanes dot, rock, line_feed, carriage_return


cdef struct Chunk:
    # A bit for each of 64 bytes. Odd are those that are neither '.' nor '#' among the
    # cells, nor the line end that belongs in a gap.
    uint64_t dots, gaps, odd


cdef inline void release_loader(Loader* loader) noexcept nogil:
    release(&loader.bitmap)
    release(&loader.packed)
    release(&loader.gaps)


cdef inline Gaps find_gaps(Block* block, const Grid* grid) noexcept nogil:
    """The line feeds are NULL if memory has run out."""
    cdef Py_ssize_t row, end, pitch = grid.row_pitch, rows = min(grid.shape.row, 64)
    cdef Py_ssize_t period = (rows * pitch + 63) // 64
    if not reserve(block, 8 * (period + 1)):
        return Gaps(NULL, 0)
    cdef uint64_t* bits = <uint64_t*>memset(block.memory, 0, 8 * (period + 1))
    for row in range(rows):
        end = row * pitch + pitch - 1
        bits[end >> 6] |= <uint64_t>1 << (end & 63)
    return Gaps(bits, period)


cdef inline int load_text(
    Loader* loader, Grid* grid, Ends* ends, const Extent* extent, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    """Returns 0 or a status. Everything before `end` may be read."""
    cdef bint is_in_place = extent.line_end and min(extent.shape.row, extent.shape.column) > 1
    cdef int status
    if not lay_out(grid, &loader.bitmap, extent.shape, extent.line_end if is_in_place else 1):
        return NO_MEMORY
    ends.starts.count = ends.exits.count = 0
    if is_in_place:
        status = (load_lf if extent.line_end == 1 else load_crlf)(
            grid, ends, extent, find_gaps(&loader.gaps, grid), end, pulse
        )
    elif extent.line_end == 0 or extent.shape.column > 1:
        status = load_rows(grid, ends, extent, end, pulse)
    else:
        status = load_column(&loader.packed, grid, ends, extent, pulse)
    return status or (0 if ends.starts.count == 1 else BAD_INPUT)


cdef inline apart_int load_lf(
    const Grid* grid, Ends* ends, const Extent* extent, Gaps gaps, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    return load_levels(grid, ends, extent, gaps, False, end, pulse)


cdef inline apart_int load_crlf(
    const Grid* grid, Ends* ends, const Extent* extent, Gaps gaps, const uint8_t* end, Pulse* pulse
) noexcept nogil:
    return load_levels(grid, ends, extent, gaps, True, end, pulse)


cdef inline inlined_int load_levels(
    const Grid* grid, Ends* ends, const Extent* extent, Gaps gaps, bint is_crlf,
    const uint8_t* end, Pulse* pulse,
) noexcept nogil:
    """A level's text has the grid's own layout, with line ends for padding."""
    cdef const uint8_t* text = extent.body
    cdef Py_ssize_t level, done, length, size = extent.level_size
    cdef int status
    if gaps.line_feeds == NULL:
        return NO_MEMORY
    for level in range(extent.shape.level):
        # Where there are no blank lines, this is the line end before, which is checked anyway.
        if not is_line_end(text - 1 - is_crlf, 1 + is_crlf):
            return BAD_INPUT
        done = 0
        while done < size:
            length = min(size - done, 64 * gaps.period)
            status = load_period(
                grid, level * grid.level_pitch + done, ends, gaps.line_feeds, is_crlf, text + done,
                length, end,
            )
            if status:
                return status
            done += length
        if must_stop(pulse, size // 4 + 16):
            return STOPPED
        text += size + extent.between_levels
    return 0


cdef inline Chunk classify(
    const uint8_t* text, Letters letters, const uint64_t* line_feeds, bint is_crlf
) noexcept nogil:
    cdef uint64_t dots = bytes_like(text, letters.dot), gaps = line_feeds[0], returns
    cdef uint64_t odd = gaps ^ bytes_like(text, letters.line_feed)
    if is_crlf:
        returns = gaps >> 1 | line_feeds[1] << 63
        odd, gaps = odd | returns ^ bytes_like(text, letters.carriage_return), gaps | returns
    return Chunk(dots, gaps, odd | ~(dots | bytes_like(text, letters.rock) | gaps))


cdef inline inlined_int load_period(
    const Grid* grid, Py_ssize_t cell, Ends* ends, const uint64_t* line_feeds, bint is_crlf,
    const uint8_t* text, Py_ssize_t length, const uint8_t* end,
) noexcept nogil:
    cdef uint8_t[64] spare
    cdef Py_ssize_t i = 0, last = (length - 1) >> 6
    cdef loose_word* out = <loose_word*>(<uint8_t*>grid.open + (cell >> 3))
    cdef int status
    cdef Letters letters
    cdef Chunk chunk
    while True:
        # The inner loop makes no call, which keeps its variables in registers.
        letters = Letters(every_byte(c"."), every_byte(c"#"), every_byte(c"\n"), every_byte(c"\r"))
        while i < last:
            prefetch_at(text, 64 * i + READ_AHEAD)
            chunk = classify(text + 64 * i, letters, line_feeds + i, is_crlf)
            if unlikely(chunk.odd != 0):
                break
            out[i] = chunk.dots
            i += 1
        else:
            prefetch_at(text, 64 * i + READ_AHEAD)
            chunk = classify(readable(text + 64 * i, end, spare), letters, line_feeds + i, is_crlf)
            chunk.dots &= low_bits(length - 64 * i)
            chunk.odd &= low_bits(length - 64 * i)
        out[i] = chunk.dots | chunk.odd
        if unlikely(chunk.odd != 0):
            status = BAD_INPUT if chunk.odd & chunk.gaps else note_ends(
                ends, text + 64 * i, chunk.odd, cell + 64 * i
            )
            if status:
                return status
        if i == last:
            return 0
        i += 1
