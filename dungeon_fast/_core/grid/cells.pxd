"""The three ways to name a cell: by position, by a user's index, and by its padded number."""

from libc.stdint cimport int64_t, uint8_t, uint32_t
from libc.stdlib cimport llabs

from .memory cimport List, items_of

cdef enum:
    MAX_CELLS = 1 << 30


cdef struct Triple:
    # A position, the offset of a move, or a shape.
    Py_ssize_t level, row, column


cdef struct Index:
    # A cell's place in a user's array: C order, no padding. It is a struct so that the compiler
    # refuses to take it for a Cell.
    uint32_t value


# A cell's number in the padded grid of bitmap.pxd, where a move is an addition. The rock before
# the first cell has negative numbers. Queues and lists hold open cells only, in 32 bits.
ctypedef Py_ssize_t Cell
ctypedef uint32_t Cell32


cdef struct Cells:
    const Cell32* items  # not owned
    Py_ssize_t count


cdef struct Indices:
    # Ends as Python passes them: a list, or else a mask with a byte for each cell of each item.
    const int64_t* values
    const uint8_t* mask
    Py_ssize_t count  # of the values, or of the bytes


cdef inline Cells cells_in(const List* cells) noexcept nogil:
    return Cells(items_of(cells), cells.count)


cdef inline Py_ssize_t volume_of(Triple shape) noexcept nogil:
    return shape.level * shape.row * shape.column


cdef inline Py_ssize_t index_step(Triple shape, Triple offset) noexcept nogil:
    """What a move by `offset` adds to an index."""
    return (offset.level * shape.row + offset.row) * shape.column + offset.column


cdef inline Index index_at(Triple shape, Triple position) noexcept nogil:
    return Index(index_step(shape, position))


cdef inline Triple position_at(Triple shape, Index index) noexcept nogil:
    cdef uint32_t rows = shape.row, columns = shape.column  # 32-bit division is quicker
    cdef uint32_t line = index.value // columns
    return Triple(line // rows, line % rows, index.value % columns)


cdef inline bint is_inside(Triple shape, Triple position) noexcept nogil:
    return (
        0 <= position.level < shape.level
        and 0 <= position.row < shape.row
        and 0 <= position.column < shape.column
    )


cdef inline Triple moved(Triple position, Triple offset) noexcept nogil:
    return Triple(
        position.level + offset.level, position.row + offset.row, position.column + offset.column
    )


cdef inline Triple offset_between(Triple first, Triple last) noexcept nogil:
    return Triple(last.level - first.level, last.row - first.row, last.column - first.column)


cdef inline Py_ssize_t manhattan(Triple a, Triple b) noexcept nogil:
    return llabs(a.level - b.level) + llabs(a.row - b.row) + llabs(a.column - b.column)
