"""Follows Python's table of sides from a plain header to its dungeon's extent.

_base/plain.py says what plain text is. Nothing here knows what a digit stands for.
"""

from libc.stdint cimport uint8_t, uint64_t

from ..simd.simd cimport unlikely
from .bitmap cimport MAX_CELLS, Triple

cdef enum:
    SLOTS = 1021  # a prime, under which all sides of one or two digits have a slot of their own
    LONGEST_SIDE = 10  # bytes


cdef struct Side:
    uint64_t word  # six bits for each byte
    Py_ssize_t side


cdef struct Sides:
    # Python's entry for a word that the table lacks: 0 unless it is a side.
    Py_ssize_t (*look_up)(const uint8_t* word, Py_ssize_t length, void* context) noexcept nogil
    void* context
    Side[SLOTS] table  # zeroed, it is empty


cdef struct Extent:
    Triple shape
    const uint8_t* body
    const uint8_t* end  # after the last row's line end
    # In bytes. A line end is 1 for LF, 2 for CRLF, or 0 if the cells are packed.
    Py_ssize_t line_end, between_levels, level_size


cdef inline Py_ssize_t read_side(
    Sides* sides, const uint8_t** at, const uint8_t* end
) noexcept nogil:
    """Move `at` to the byte after a word. Returns its side, or 0."""
    cdef const uint8_t* first = at[0]
    cdef const uint8_t* after = first
    cdef uint64_t word = 0
    end = min(end, first + LONGEST_SIDE + 1)
    while after < end and after[0] >> 4 == 3:
        word = word << 6 | after[0]
        after += 1
    if unlikely(after >= end):
        return 0
    at[0] = after
    cdef Side* slot = &sides.table[word % SLOTS]
    if unlikely(slot.word != word):
        slot[0] = Side(word, sides.look_up(first, after - first, sides.context))
    return slot.side


cdef inline bint is_line_end(const uint8_t* at, Py_ssize_t length) noexcept nogil:
    return at[length - 1] == c"\n" and (length == 1 or at[0] == c"\r")


cdef inline bint read_header(
    Sides* sides, const uint8_t* at, const uint8_t* end, Extent* extent
) noexcept nogil:
    """False unless a plain header is at `at`, and its dungeon lies wholly before `end`."""
    cdef Py_ssize_t levels = read_side(sides, &at, end)
    if levels == 0 or at[0] != c" ":
        return False
    at += 1
    cdef Py_ssize_t rows = read_side(sides, &at, end)
    if rows == 0 or at[0] != c" ":
        return False
    at += 1
    cdef Py_ssize_t columns = read_side(sides, &at, end)
    if columns == 0 or end - at < 3:
        return False
    if levels * rows > MAX_CELLS or levels * rows * columns > MAX_CELLS:
        return False

    cdef Py_ssize_t line_end = 0 if at[0] == c" " else 1 + (at[0] == c"\r")
    cdef Py_ssize_t level_size = rows * (columns + line_end), between = 0
    if line_end and not is_line_end(at, line_end):
        return False
    at += line_end + (line_end == 0)
    if line_end and level_size + line_end <= end - at and is_line_end(at + level_size, line_end):
        between = line_end
    cdef Py_ssize_t size = levels * (level_size + between) - between + (line_end == 0)
    if size > end - at:
        return False
    extent[0] = Extent(Triple(levels, rows, columns), at, at + size, line_end, between, level_size)
    return True


cdef inline Py_ssize_t blank_after(const Extent* extent, const uint8_t* end) noexcept nogil:
    """The length of the blank line after the dungeon, or 0."""
    cdef Py_ssize_t length = extent.line_end
    return length if 0 < length <= end - extent.end and is_line_end(extent.end, length) else 0


cdef inline Py_ssize_t lines_in(const Extent* extent) noexcept nogil:
    """Its header's included."""
    if extent.line_end == 0:
        return 1
    cdef Py_ssize_t levels = extent.shape.level
    return 1 + levels * extent.shape.row + (levels - 1) * (extent.between_levels != 0)
