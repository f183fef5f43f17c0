"""Calls dungeon_fast from Cython, without the GIL. Build it with `cythonize -i downstream.pyx`."""

from libc.stdint cimport int32_t

from dungeon_fast.capi cimport (
    Cell, Shape, escape_time, free_grid, free_scratch, free_searcher, grid_escape_time, new_grid,
    new_scratch, new_searcher, searcher_minutes, searcher_route,
)


def minutes_and_next_cells(object grid, Py_ssize_t start, list exits):
    """On a Dungeon, a Terrain or a GridGraph. Cells are indices in C order; None is no move."""
    cdef int32_t[2] route
    cdef Py_ssize_t exit, count
    cdef double minutes
    cdef list answers = []
    cdef void* searcher = new_searcher(grid)
    try:
        for exit in exits:
            with nogil:
                minutes = searcher_minutes(searcher, start, exit)
                count = searcher_route(searcher, start, exit, route, 2)
            answers.append((minutes, route[1] if count > 1 else None))
    finally:
        free_searcher(searcher)
    return answers


cdef Shape checked_shape(bytes passable, tuple shape) except *:
    if len(passable) != shape[0] * shape[1] * shape[2]:
        raise ValueError("passable needs one byte for each cell")
    return Shape(shape[0], shape[1], shape[2])


def minutes_to_each(bytes passable, tuple shape, tuple start, list exits):
    """One search for each exit, all in the same scratch memory."""
    cdef Shape sides = checked_shape(passable, shape)
    cdef const char* cells = passable
    cdef Cell first = Cell(start[0], start[1], start[2]), last
    cdef int minutes
    cdef list answers = []
    cdef tuple exit
    cdef void* scratch = new_scratch()
    if scratch == NULL:
        raise MemoryError
    try:
        for exit in exits:
            last = Cell(exit[0], exit[1], exit[2])
            with nogil:
                minutes = escape_time(scratch, cells, sides, first, last)
            answers.append(minutes)
    finally:
        free_scratch(scratch)
    return answers


def minutes_on_a_loaded_grid(bytes passable, tuple shape, tuple start, list exits):
    """The same, but the cells are loaded only once. None if they cannot be."""
    cdef Shape sides = checked_shape(passable, shape)
    cdef Cell first = Cell(start[0], start[1], start[2])
    cdef void* grid = new_grid(passable, sides.levels, sides.rows, sides.columns)
    if grid == NULL:
        return None
    try:
        return [
            grid_escape_time(grid, first.level, first.row, first.column, level, row, column)
            for level, row, column in exits
        ]
    finally:
        free_grid(grid)
