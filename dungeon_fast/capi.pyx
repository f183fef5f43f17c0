"""Checks the arguments of capi.pxd, and passes them on to the backend in use."""

from cpython.exc cimport PyErr_Clear
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport calloc, free

from ._core.grid.bitmap cimport cell_of, is_open
from ._core.grid.cells cimport (
    MAX_CELLS, Cell32, Cells, Index, Triple, index_at, is_inside, volume_of,
)
from ._core.grid.memory cimport List, items_of, release
from ._core.grid.moves cimport STRAIGHT_MOVES, Moves
from ._core.grid.work cimport Work
from ._core.model.map cimport Map, init_map, release_map
from ._core.model.query cimport (
    FAILED, FIELD, MINUTES, ROUTE, Outcome, Query, Result, Wanted, empty_result, new_query,
)
from ._core.model.scratch cimport Scratch, release_scratch
from ._core.queries.calls cimport Backend
from ._core.queries.tables cimport Plan
from ._core.simd.system cimport INFINITY

from ._core import backend


cdef struct Handle:
    # What a user holds as a scratch, a grid or a searcher. It keeps the backend it was made with.
    Backend backend  # its map is `loaded`, or for a searcher that of the `owner`
    Map loaded
    Triple shape
    Scratch scratch
    void* owner  # a Python object that keeps a searcher's grid alive
    bint ignores_rock  # an end in rock is TRAPPED, and not BAD_INPUT
    List route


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
        handle.backend.map = &handle.loaded
        init_map(&handle.loaded, Moves(STRAIGHT_MOVES, cuts_corners=False), NULL)
        handle.loaded.is_kept = keeps_its_map
    return handle


cdef void free_handle(Handle* handle) noexcept nogil:
    if handle != NULL:
        release_map(&handle.loaded)
        release(&handle.route.block)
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
    cdef Backend* used = &handle.backend
    if answer(used.plan, used.map, query, &handle.scratch, result) == FAILED:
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
    if load_mask(&handle.loaded, shape, mask, mask + volume_of(shape), &handle.scratch.work) < 0:
        return out_of_memory(handle)
    return 0


cdef Py_ssize_t index_in(const Handle* handle, Triple position) noexcept nogil:
    """The index of a position, or -1 if it lies outside."""
    if handle == NULL or not is_inside(handle.shape, position):
        return -1
    return index_at(handle.shape, position).value


cdef int find_open_cell(const Handle* handle, Py_ssize_t index, Cell32* cell) noexcept nogil:
    """Returns 0, or the code for such an end."""
    if handle == NULL or not 0 <= index < volume_of(handle.backend.map.grid.shape):
        return BAD_INPUT
    cell[0] = cell_of(&handle.backend.map.grid, Index(index))
    if is_open(&handle.backend.map.grid, cell[0]):
        return 0
    return TRAPPED if handle.ignores_rock else BAD_INPUT


cdef double ask_pair(
    Handle* handle, Wanted wanted, Py_ssize_t start, Py_ssize_t exit
) noexcept nogil:
    """The minutes, or a code. A route goes to the handle's own list."""
    cdef Cell32 source, target
    cdef int code = min(  # BAD_INPUT comes before TRAPPED
        find_open_cell(handle, start, &source), find_open_cell(handle, exit, &target)
    )
    if code != 0:
        return code
    cdef Query query = new_query(wanted, Cells(&source, 1), Cells(&target, 1))
    cdef Result result = empty_result()
    handle.route.count = 0
    result.route = &handle.route
    if ask(handle, &query, &result) != 0:
        return NO_MEMORY
    return TRAPPED if result.minutes == INFINITY else result.minutes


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
    cdef Py_ssize_t start = index_in(handle, Triple(start_level, start_row, start_column))
    cdef Py_ssize_t exit = index_in(handle, Triple(exit_level, exit_row, exit_column))
    return <int>ask_pair(handle, MINUTES, start, exit)


cdef int grid_distances(
    void* grid, Py_ssize_t level, Py_ssize_t row, Py_ssize_t column, int limit, int fill, int* out
) noexcept nogil:
    cdef Cell32 start
    cdef Py_ssize_t index = index_in(<Handle*>grid, Triple(level, row, column))
    if out == NULL or find_open_cell(<Handle*>grid, index, &start) != 0:
        return BAD_INPUT
    cdef Query query = new_query(FIELD, Cells(&start, 1), Cells(NULL, 0))
    cdef Result result = empty_result()
    query.limit = INFINITY if limit < 0 else limit
    result.field = out
    result.fill = fill
    return ask(<Handle*>grid, &query, &result)


cdef void* new_searcher(object grid) except NULL:
    from ._grids.grid import Grid  # not at the top, since the other functions do without NumPy

    if not isinstance(grid, Grid):
        raise TypeError(
            f"a searcher needs a Dungeon, a Terrain or a GridGraph, not {type(grid).__name__}"
        )
    cdef object maps = grid._maps
    if not hasattr(maps, "for_c"):
        raise ValueError('a searcher needs a grid of a compiled backend, and this has "python"')
    cdef Backend lent = (<const Backend*>PyCapsule_GetPointer(maps.for_c(), "backend"))[0]
    cdef bint ignores_rock = grid.ends_in_rock == "trapped"
    cdef tuple owner = (grid, maps)  # a second call of __init__ would give the grid other maps
    cdef Handle* handle = new_handle(keeps_its_map=False)
    if handle == NULL:
        raise MemoryError
    Py_INCREF(owner)
    handle.owner = <void*>owner
    handle.backend = lent
    handle.ignores_rock = ignores_rock
    return handle


cdef void free_searcher(void* searcher) noexcept:
    if searcher != NULL:
        Py_DECREF(<object>(<Handle*>searcher).owner)
        free_handle(<Handle*>searcher)


cdef double searcher_minutes(void* searcher, Py_ssize_t start, Py_ssize_t exit) noexcept nogil:
    return ask_pair(<Handle*>searcher, MINUTES, start, exit)


cdef Py_ssize_t searcher_route(
    void* searcher, Py_ssize_t start, Py_ssize_t exit, int32_t* out, Py_ssize_t capacity
) noexcept nogil:
    if capacity < 0 or (out == NULL and capacity > 0):
        return BAD_INPUT
    cdef Handle* handle = <Handle*>searcher
    cdef double minutes = ask_pair(handle, ROUTE, start, exit)
    if minutes < 0:
        return <Py_ssize_t>minutes
    cdef Py_ssize_t i
    for i in range(min(capacity, handle.route.count)):
        out[i] = items_of(&handle.route)[i]
    return handle.route.count
