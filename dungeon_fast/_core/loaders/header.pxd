"""Reads the header of a dungeon in plain text, which tells where all its cells are.

contract.py defines plain text. Python owns the grammar, so nothing here converts digits: the
value of a word is asked of Python the first time that it is met, and then kept in a hash table.
"""

from libc.stdint cimport uint8_t, uint64_t

from ..grid.cells cimport MAX_CELLS, Triple, volume_of
from ..simd.simd cimport inlined_int, noinline_int, unlikely

cdef enum:
    TABLE_SIZE = 1024
    LONGEST_SIDE = 10  # bytes


cdef struct Side:
    uint64_t word  # six bits for each of its bytes
    Py_ssize_t value


cdef struct Sides:
    # Asks Python for the value of a word, which is 0 unless the word is a side.
    Py_ssize_t (*look_up)(void* grammar, const uint8_t* word, Py_ssize_t length) except -1 nogil
    void* grammar
    Side[TABLE_SIZE] table  # zeroed, it is empty


cdef struct Extent:
    # Where one dungeon lies in the text.
    Triple shape
    const uint8_t* body  # its first cell
    const uint8_t* end  # after its last line end
    # These are in bytes.
    Py_ssize_t line_end  # 1 for LF, 2 for CRLF, or 0 if all cells follow the header on its line
    Py_ssize_t between_levels  # a blank line, or 0
    Py_ssize_t level_size


cdef inline bint is_like_a_digit(uint8_t letter) noexcept nogil:
    """Whether a byte is a digit, or one of the six signs after "9", which Python refuses."""
    return letter >> 4 == 3


cdef inline Py_ssize_t read_side(
    Sides* sides, const uint8_t** at, const uint8_t* end
) except -1 nogil:
    """Returns the side at `at`, and moves on to the byte after it. 0 if there is no side."""
    cdef const uint8_t* first = at[0]
    cdef const uint8_t* after = first
    cdef uint64_t word = 0
    end = min(end, first + LONGEST_SIDE + 1)
    while after < end and is_like_a_digit(after[0]):
        word = word << 6 | after[0]
        after += 1
    if unlikely(after >= end):
        return 0
    at[0] = after
    # Under this hash, no two words of one or two digits collide.
    cdef Side* entry = &sides.table[(word ^ word >> 10) & (TABLE_SIZE - 1)]
    if unlikely(entry.word != word):
        entry[0] = Side(word, sides.look_up(sides.grammar, first, after - first))
    return entry.value


cdef inline bint is_line_end(const uint8_t* at, Py_ssize_t length) noexcept nogil:
    return at[length - 1] == c"\n" and (length == 1 or at[0] == c"\r")


cdef inline bint read_short_sides(
    const Sides* sides, const uint8_t* at, const uint8_t* end, Triple* shape
) noexcept nogil:
    """Read three sides of one digit that were all met before, or return False.

    The general way would be a fifth of a tiny dungeon's time.
    """
    if end - at < 8 or at[1] != c" " or at[3] != c" " or is_like_a_digit(at[5]):
        return False
    cdef const Side* levels = &sides.table[at[0]]  # the hash of one byte is that byte
    cdef const Side* rows = &sides.table[at[2]]
    cdef const Side* columns = &sides.table[at[4]]
    shape[0] = Triple(levels.value, rows.value, columns.value)
    if levels.word != at[0] or rows.word != at[2] or columns.word != at[4]:
        return False
    return volume_of(shape[0]) != 0


cdef inline inlined_int read_header(
    Sides* sides, const uint8_t* at, const uint8_t* end, Extent* extent
) except -1 nogil:
    """Read a header into `extent`. False unless it is plain and its dungeon ends by `end`."""
    cdef Triple shape
    if read_short_sides(sides, at, end, &shape):
        return find_extent(shape, at + 5, end, extent)
    cdef Extent found  # so that the caller's own can stay in registers
    cdef bint is_plain = read_long_header(sides, at, end, &found)
    extent[0] = found
    return is_plain


cdef inline noinline_int read_long_header(
    Sides* sides, const uint8_t* at, const uint8_t* end, Extent* extent
) except -1 nogil:
    """Read a header with sides of any length, asking Python for those that are new."""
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
    return find_extent(Triple(levels, rows, columns), at, end, extent)


cdef inline inlined_int find_extent(
    Triple shape, const uint8_t* after_sides, const uint8_t* end, Extent* extent
) noexcept nogil:
    """Work out where a dungeon's cells lie in the text. False if it is not plain or is cut off.

    What follows the sides, and what follows the first level, give the form of all the rest.
    """
    cdef Py_ssize_t size
    extent.shape = shape
    extent.between_levels = 0
    if after_sides[0] == c" ":
        extent.line_end = 0
        extent.body = after_sides + 1
        extent.level_size = shape.row * shape.column
        size = shape.level * extent.level_size + 1
    else:
        extent.line_end = 2 if after_sides[0] == c"\r" else 1
        if not is_line_end(after_sides, extent.line_end):
            return False
        extent.body = after_sides + extent.line_end
        extent.level_size = shape.row * (shape.column + extent.line_end)
        if extent.level_size + extent.line_end <= end - extent.body:
            if is_line_end(extent.body + extent.level_size, extent.line_end):
                extent.between_levels = extent.line_end
        size = shape.level * extent.level_size + (shape.level - 1) * extent.between_levels
    if size > end - extent.body:
        return False
    extent.end = extent.body + size
    return True


cdef inline bint has_blank_after(const Extent* extent, const uint8_t* end) noexcept nogil:
    return 0 < extent.line_end <= end - extent.end and is_line_end(extent.end, extent.line_end)


cdef inline Py_ssize_t lines_in(const Extent* extent) noexcept nogil:
    """The number of lines in a dungeon's text, its header included."""
    if extent.line_end == 0:
        return 1
    cdef Py_ssize_t blank_lines = extent.shape.level - 1 if extent.between_levels else 0
    return 1 + extent.shape.level * extent.shape.row + blank_lines
