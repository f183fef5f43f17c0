"""Checks the arguments of capi.pxd, and passes them on to the backend in use."""

from cpython.exc cimport PyErr_Clear
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport free, malloc

from ._core.grid.cells cimport MAX_CELLS, Triple, index_at, is_inside
from ._core.queries.c_calls cimport Calls
from ._core.simd.system cimport INFINITY

from ._core import backend


cdef struct Handle:
    # What a user holds as a grid or a scratch. It keeps the backend that it was made with.
    const Calls* calls
    void* session
    Triple shape


cdef const Calls* calls_in_use = NULL


def _follow_backend():
    global calls_in_use
    name = backend.core.name
    if name == "python":  # which needs the GIL
        name = "portable"
    capsule = backend.core_named(name).c_calls()
    calls_in_use = <const Calls*>PyCapsule_GetPointer(capsule, "c_calls")


_follow_backend()
backend.listeners.append(_follow_backend)


cdef Handle* new_handle(bint keeps_its_map) noexcept nogil:
    cdef Handle* handle = <Handle*>malloc(sizeof(Handle))
    if handle == NULL:
        return NULL
    handle.calls = calls_in_use
    handle.session = handle.calls.new_session(handle.calls.plan, keeps_its_map)
    if handle.session == NULL:
        free(handle)
        return NULL
    return handle


cdef void free_handle(Handle* handle) noexcept nogil:
    if handle != NULL:
        handle.calls.free_session(handle.session)
        free(handle)


cdef int out_of_memory(const Handle* handle) noexcept nogil:
    """After a call has raised. Nothing can interrupt one here, so that was a MemoryError."""
    handle.calls.recover(handle.session)
    with gil:
        PyErr_Clear()
    return NO_MEMORY


cdef int load(Handle* handle, const char* passable, Triple shape) noexcept nogil:
    """Returns 0, BAD_INPUT or NO_MEMORY."""
    if handle == NULL or passable == NULL or min(shape.level, shape.row, shape.column) < 1:
        return BAD_INPUT
    if <double>shape.level * shape.row * shape.column > MAX_CELLS:
        return BAD_INPUT
    handle.shape = shape
    if handle.calls.load(handle.session, <const uint8_t*>passable, shape) < 0:
        return out_of_memory(handle)
    return 0


cdef bint is_open_cell(const Handle* handle, Triple position) noexcept nogil:
    if not is_inside(handle.shape, position):
        return False
    return handle.calls.is_open(handle.session, index_at(handle.shape, position))


cdef void* new_scratch() noexcept nogil:
    return new_handle(keeps_its_map=False)


cdef void free_scratch(void* scratch) noexcept nogil:
    free_handle(<Handle*>scratch)


cdef int escape_time(
    void* scratch, const char* passable, Shape shape, Cell start, Cell exit
) noexcept nogil:
    cdef Triple sides = Triple(shape.levels, shape.rows, shape.columns)
    cdef int code = load(<Handle*>scratch, passable, sides)
    if code != 0:
        return code
    return grid_escape_time(
        scratch, start.level, start.row, start.column, exit.level, exit.row, exit.column
    )


cdef void* new_grid(
    const char* passable, Py_ssize_t levels, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    cdef Handle* handle = new_handle(keeps_its_map=True)
    if load(handle, passable, Triple(levels, rows, columns)) != 0:
        free_handle(handle)
        return NULL
    return handle


cdef void free_grid(void* grid) noexcept nogil:
    free_handle(<Handle*>grid)


cdef int grid_escape_time(
    void* grid, Py_ssize_t start_level, Py_ssize_t start_row, Py_ssize_t start_column,
    Py_ssize_t exit_level, Py_ssize_t exit_row, Py_ssize_t exit_column,
) noexcept nogil:
    cdef const Handle* handle = <const Handle*>grid
    cdef Triple start = Triple(start_level, start_row, start_column)
    cdef Triple exit = Triple(exit_level, exit_row, exit_column)
    cdef int32_t minutes
    if handle == NULL or not is_open_cell(handle, start) or not is_open_cell(handle, exit):
        return BAD_INPUT
    if handle.calls.find_minutes(
        handle.session, index_at(handle.shape, start), index_at(handle.shape, exit), &minutes
    ) < 0:
        return out_of_memory(handle)
    return minutes


cdef int grid_distances(
    void* grid, Py_ssize_t level, Py_ssize_t row, Py_ssize_t column, int limit, int fill, int* out
) noexcept nogil:
    cdef const Handle* handle = <const Handle*>grid
    cdef Triple start = Triple(level, row, column)
    cdef double most = INFINITY if limit < 0 else limit
    if handle == NULL or out == NULL or not is_open_cell(handle, start):
        return BAD_INPUT
    if handle.calls.find_field(
        handle.session, index_at(handle.shape, start), most, fill, <int32_t*>out
    ) < 0:
        return out_of_memory(handle)
    return 0
