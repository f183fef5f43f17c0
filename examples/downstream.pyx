"""Calls dungeon_fast from Cython, without the GIL. Build it with `cythonize -i downstream.pyx`."""

from dungeon_fast.capi cimport Cell, Shape, escape_time, free_scratch, new_scratch


def minutes_to_each(bytes passable, tuple shape, tuple start, list exits):
    """One search for each exit, all in the same scratch memory."""
    cdef Shape sides = Shape(shape[0], shape[1], shape[2])
    if len(passable) != sides.levels * sides.rows * sides.columns:
        raise ValueError("passable needs one byte for each cell")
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
