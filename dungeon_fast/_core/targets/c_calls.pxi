# The table that queries/c_calls.pxd describes.

from cpython.pycapsule cimport PyCapsule_New
from libc.stdlib cimport calloc, free

from ..queries.c_calls cimport Calls


cdef void* c_new_workspace(uint32_t moves) noexcept nogil:
    cdef Workspace* space = <Workspace*>calloc(1, sizeof(Workspace))
    if space != NULL:
        space.choice, space.moves = Choice(-1, False), Moves(moves, False)
    return space


cdef void c_free_workspace(void* space) noexcept nogil:
    release_workspace(<Workspace*>space)
    free(space)


cdef int c_load(void* space, const uint8_t* mask, Triple shape) noexcept nogil:
    return take_mask(<Workspace*>space, mask, mask + shape.level * shape.row * shape.column, shape)


cdef int c_minutes(void* memory, Py_ssize_t start, Py_ssize_t exit) noexcept nogil:
    cdef Workspace* space = <Workspace*>memory
    cdef int minutes = take_ends(space, start, exit) or minutes_now(space)
    space.is_reused = True
    return minutes


cdef int c_field(void* space, Py_ssize_t start, Field field) noexcept nogil:
    return take_ends(<Workspace*>space, start, start) or fill_field(<Workspace*>space, field)


cdef Calls c_calls = Calls(c_new_workspace, c_free_workspace, c_load, c_minutes, c_field)
C_CALLS = PyCapsule_New(&c_calls, "c_calls", NULL)
