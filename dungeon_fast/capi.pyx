"""Checks the arguments of capi.pxd, and passes them on to the backend in use."""

from cpython.exc cimport PyErr_Clear
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free

from ._core.grid.bitmap cimport cell_of, is_open
from ._core.grid.cells cimport MAX_CELLS, Cell32, Cells, Triple, index_at, is_inside, volume_of
from ._core.grid.moves cimport STRAIGHT_MOVES, Moves
from ._core.grid.work cimport Work
from ._core.model.map cimport Map, init_map, release_map
from ._core.model.query cimport (
    FAILED, FIELD, MINUTES, Outcome, Query, Result, empty_result, new_query, whole_minutes,
)
from ._core.model.scratch cimport Scratch, release_scratch
from ._core.queries.calls cimport Backend
from ._core.queries.tables cimport Plan
from ._core.simd.system cimport INFINITY

from ._core import backend


cdef struct Handle:
    # What a user holds as a grid or a scratch. It keeps the backend that it was made with.
    Backend backend
    Map map
    Triple shape
    Scratch scratch


# The table's calls raise. Under these types Cython hands their -1 to the caller instead, which can
# turn it into a code. To C, they are the same types.
ctypedef int (*QuietLoad)(Map*, Triple, const uint8_t*, const uint8_t*, Work*) noexcept nogil
ctypedef Outcome (*QuietAnswer)(Plan*, Map*, const Query*, Scratch*, Result*) noexcept nogil

cdef const Backend* backend_in_use = NULL


def _follow_backend():
    global backend_in_use
    name = backend.core.name
    if name == "python":  # which needs the GIL
        name = "portable"
    capsule = backend.core_named(name).for_c()
    backend_in_use = <const Backend*>PyCapsule_GetPointer(capsule, "backend")


_follow_backend()
backend.listeners.append(_follow_backend)


cdef Handle* new_handle(bint keeps_its_map) noexcept nogil:
    cdef Handle* handle = <Handle*>calloc(1, sizeof(Handle))
    if handle != NULL:
        handle.backend = backend_in_use[0]
        init_map(&handle.map, Moves(STRAIGHT_MOVES, cuts_corners=False), NULL)
        handle.map.is_kept = keeps_its_map
    return handle


cdef void free_handle(Handle* handle) noexcept nogil:
    if handle != NULL:
        release_map(&handle.map)
        release_scratch(&handle.scratch)
        free(handle)


cdef int out_of_memory(Handle* handle) noexcept nogil:
    """After a call has raised. Nothing can interrupt one here, so that was a MemoryError."""
    release_scratch(&handle.scratch)
    with gil:
        PyErr_Clear()
    return NO_MEMORY


cdef int ask(Handle* handle, const Query* query, Result* result) noexcept nogil:
    """Returns 0 or NO_MEMORY."""
    cdef QuietAnswer answer = <QuietAnswer>handle.backend.calls.answer
    if answer(handle.backend.plan, &handle.map, query, &handle.scratch, result) == FAILED:
        return out_of_memory(handle)
    return 0


cdef int load(Handle* handle, const char* passable, Triple shape) noexcept nogil:
    """Returns 0, BAD_INPUT or NO_MEMORY."""
    if handle == NULL or passable == NULL or min(shape.level, shape.row, shape.column) < 1:
        return BAD_INPUT
    if <double>shape.level * shape.row * shape.column > MAX_CELLS:
        return BAD_INPUT
    handle.shape = shape
    cdef const uint8_t* mask = <const uint8_t*>passable
    cdef QuietLoad load_mask = <QuietLoad>handle.backend.calls.load_mask
    if load_mask(&handle.map, shape, mask, mask + volume_of(shape), &handle.scratch.work) < 0:
        return out_of_memory(handle)
    return 0


cdef bint find_open_cell(const Handle* handle, Triple position, Cell32* cell) noexcept nogil:
    if handle == NULL or not is_inside(handle.shape, position):
        return False
    cell[0] = cell_of(&handle.map.grid, index_at(handle.shape, position))
    return is_open(&handle.map.grid, cell[0])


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
    cdef Handle* handle = <Handle*>grid
    cdef Cell32 start, exit
    if not find_open_cell(handle, Triple(start_level, start_row, start_column), &start):
        return BAD_INPUT
    if not find_open_cell(handle, Triple(exit_level, exit_row, exit_column), &exit):
        return BAD_INPUT
    cdef Query query = new_query(MINUTES, Cells(&start, 1), Cells(&exit, 1))
    cdef Result result = empty_result()
    return ask(handle, &query, &result) or whole_minutes(result.minutes)


cdef int grid_distances(
    void* grid, Py_ssize_t level, Py_ssize_t row, Py_ssize_t column, int limit, int fill, int* out
) noexcept nogil:
    cdef Cell32 start
    if out == NULL or not find_open_cell(<Handle*>grid, Triple(level, row, column), &start):
        return BAD_INPUT
    cdef Query query = new_query(FIELD, Cells(&start, 1), Cells(NULL, 0))
    cdef Result result = empty_result()
    query.limit = INFINITY if limit < 0 else limit
    result.field = out
    result.fill = fill
    return ask(<Handle*>grid, &query, &result)
