"""Where a search writes the minutes of every cell."""

from libc.stdint cimport int32_t

from .pulse cimport Pulse, must_stop
from .status cimport STOPPED


cdef struct Field:
    int32_t* minutes  # by index
    int limit  # the most minutes that are written
    int32_t fill  # for every other cell


cdef inline int fill_cells(
    int32_t* cells, Py_ssize_t count, int32_t fill, Pulse* pulse
) noexcept nogil:
    """Returns 0 or STOPPED: fresh pages are slow to fill."""
    cdef Py_ssize_t first, i, end
    for first in range(0, count, 1 << 20):
        end = min(count, first + (1 << 20))
        for i in range(first, end):
            cells[i] = fill
        if must_stop(pulse, end - first):
            return STOPPED
    return 0
