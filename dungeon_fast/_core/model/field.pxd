"""Filling a field: the user's array of the minutes to every cell."""

from libc.stdint cimport int32_t

from ..grid.bitmap cimport volume
from ..grid.cells cimport MAX_CELLS
from ..grid.memory cimport divide_up
from ..grid.work cimport Work, count_work
from ..simd.system cimport INFINITY
from .map cimport Map
from .query cimport Query, Result

cdef enum:
    FILL_STEP = 1 << 20  # cells; fresh pages are slow to fill, and Ctrl-C must not wait for all


cdef struct WholeField:
    # A field of a map without weights.
    int32_t* minutes  # by Index
    int limit
    int32_t fill


cdef inline int whole_limit(const Query* query) noexcept nogil:
    return <int>min(query.limit, <double>MAX_CELLS)


cdef inline WholeField whole_field(const Query* query, const Result* result) noexcept nogil:
    return WholeField(<int32_t*>result.field, whole_limit(query), <int32_t>result.fill)


cdef inline int fill_ints(
    int32_t* cells, Py_ssize_t count, int32_t fill, Work* work
) except -1 nogil:
    cdef Py_ssize_t step, first, end, i
    for step in range(divide_up(count, FILL_STEP)):
        first = step * FILL_STEP
        end = min(count, first + FILL_STEP)
        for i in range(first, end):
            cells[i] = fill
        count_work(work, end - first)
    return 0


cdef inline double* begin_lengths(const Map* map, Result* result, Work* work) except NULL nogil:
    """Fill the result's field of doubles with infinity, and return it for a search to work in."""
    cdef double* minutes = <double*>result.field
    cdef Py_ssize_t step, first, end, i
    for step in range(divide_up(volume(&map.grid), FILL_STEP)):
        first = step * FILL_STEP
        end = min(volume(&map.grid), first + FILL_STEP)
        for i in range(first, end):
            minutes[i] = INFINITY
        count_work(work, 2 * (end - first))
    return minutes


cdef inline int end_lengths(const Map* map, Result* result, Work* work) except -1 nogil:
    """Give the cells that are still infinite the user's `fill`."""
    cdef double* minutes = <double*>result.field
    cdef double fill = result.fill
    cdef Py_ssize_t i
    if fill == INFINITY:
        return 0
    for i in range(volume(&map.grid)):
        minutes[i] = fill if minutes[i] == INFINITY else minutes[i]
    return count_work(work, volume(&map.grid))
