"""Writes down when each cell was reached, for distance fields and routes."""

from libc.stdint cimport int32_t, uint32_t

from .grid cimport Grid


cdef struct Times:
    int32_t* minutes  # not owned; one for each index of the grid
    # Reciprocals of the pitches: a product is quicker than a division, and exact for
    # 32-bit numbers that are nudged off the whole numbers by a half.
    double per_row, per_level
    Py_ssize_t row_padding, level_padding


cdef inline Times times_in(int32_t* minutes, const Grid* grid) noexcept nogil:
    return Times(
        minutes,
        1.0 / grid.row_pitch,
        1.0 / grid.level_pitch,
        grid.row_pitch - grid.shape.column,
        (grid.level_pitch // grid.row_pitch - grid.shape.row) * grid.shape.column,
    )


cdef inline Py_ssize_t index_of(const Times* times, uint32_t cell) noexcept nogil:
    cdef Py_ssize_t rows = <Py_ssize_t>((cell + 0.5) * times.per_row)
    cdef Py_ssize_t levels = <Py_ssize_t>((cell + 0.5) * times.per_level)
    return cell - rows * times.row_padding - levels * times.level_padding


cdef inline void note(
    const Times* times, const uint32_t* cell, const uint32_t* end, int minutes, int increase
) noexcept nogil:
    """Note cells of one minute (`increase` 0) or of successive ones (1), if `times` is given."""
    if times == NULL:
        return
    while cell < end:
        times.minutes[index_of(times, cell[0])] = minutes
        minutes += increase
        cell += 1
