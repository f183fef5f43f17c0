"""dungeon_fast for other Cython code. Nothing here needs the GIL."""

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
