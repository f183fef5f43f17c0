"""dungeon_fast for other Cython code. A function that is `nogil` does not need the GIL.

Only a call that runs out of memory takes it, for a moment, before it reports that.
"""

from libc.stdint cimport int32_t

cdef enum:
    TRAPPED = -1
    NO_MEMORY = -2
    BAD_INPUT = -3  # a NULL, a side below 1, over 2**30 cells, or a cell outside or in rock


cdef struct Shape:
    Py_ssize_t levels, rows, columns


cdef struct Cell:
    Py_ssize_t level, row, column


# Scratch memory, which grows to fit and is reused. One thread may use it at a time.
# new_scratch() returns NULL if memory has run out; free_scratch() accepts NULL.
cdef void* new_scratch() noexcept nogil
cdef void free_scratch(void* scratch) noexcept nogil

# The minutes from `start` to `exit`, or one of the codes above. `passable` holds one char
# for each cell in C order, non-zero for open, and is only read.
cdef int escape_time(
    void* scratch, const char* passable, Shape shape, Cell start, Cell exit
) noexcept nogil

# A loaded grid: a copy of `passable`, with scratch memory of its own, on which a query costs what
# it explores. One thread may use it at a time. new_grid() returns NULL for bad input or if memory
# has run out; free_grid() accepts NULL.
cdef void* new_grid(
    const char* passable, Py_ssize_t levels, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil
cdef void free_grid(void* grid) noexcept nogil

# The minutes, or one of the codes above.
cdef int grid_escape_time(
    void* grid, Py_ssize_t start_level, Py_ssize_t start_row, Py_ssize_t start_column,
    Py_ssize_t exit_level, Py_ssize_t exit_row, Py_ssize_t exit_column,
) noexcept nogil

# Writes the minutes to each cell into `out`, in C order, and `fill` for rock, the unreachable and
# all beyond `limit`, unless that is negative. Returns 0, NO_MEMORY or BAD_INPUT.
cdef int grid_distances(
    void* grid, Py_ssize_t level, Py_ssize_t row, Py_ssize_t column, int limit, int fill, int* out
) noexcept nogil

# A searcher borrows a Dungeon, a Terrain or a GridGraph, with its rules and its index, and keeps it
# alive. One thread may use it at a time, and any number of searchers may share a grid. A grid of
# the backend "python" is a ValueError. free_searcher() accepts NULL.
cdef void* new_searcher(object grid) except NULL
cdef void free_searcher(void* searcher) noexcept

# The minutes, or one of the codes above. A cell is its index in C order. If the grid has
# ends_in_rock="trapped", an end in rock gives TRAPPED.
cdef double searcher_minutes(void* searcher, Py_ssize_t start, Py_ssize_t exit) noexcept nogil

# How many cells the grid's `route` has, both ends included, or one of the codes above. The first
# `capacity` of them are written to `out`, which may be NULL if that is 0.
cdef Py_ssize_t searcher_route(
    void* searcher, Py_ssize_t start, Py_ssize_t exit, int32_t* out, Py_ssize_t capacity
) noexcept nogil
