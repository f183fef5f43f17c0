"""Checks the arguments of capi.pxd, and passes them on to the backend in use."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.stdlib cimport free, malloc

from ._core.grid.bitmap cimport MAX_CELLS, Triple, index_at, is_inside
from ._core.grid.field cimport Field
from ._core.queries.c_calls cimport Calls


cdef struct Loaded:
    void* space
    Triple shape


cdef const Calls* find_calls() except NULL:
    from ._core.backend import core, module_of
    name = "portable" if core.name == "python" else core.name  # Python needs the GIL
    return <const Calls*>PyCapsule_GetPointer(module_of(name).C_CALLS, "c_calls")


cdef uint32_t find_moves() except 0:
    from ._base.moves import STRAIGHT
    return STRAIGHT.bits


cdef const Calls* calls = find_calls()
cdef uint32_t moves = find_moves()


cdef void* new_scratch() noexcept nogil:
    return calls.new_workspace(moves)


cdef void free_scratch(void* scratch) noexcept nogil:
    if scratch != NULL:
        calls.free_workspace(scratch)


cdef int load(Loaded loaded, const char* passable) noexcept nogil:
    """Returns 0 or a code."""
    cdef Triple shape = loaded.shape
    if loaded.space == NULL or passable == NULL or not is_inside(shape, Triple(0, 0, 0)):
        return BAD_INPUT
    if <double>shape.level * shape.row * shape.column > MAX_CELLS:
        return BAD_INPUT
    return calls.load(loaded.space, <const uint8_t*>passable, shape)


cdef int escape_time(
    void* scratch, const char* passable, Shape shape, Cell start, Cell exit
) noexcept nogil:
    cdef Loaded loaded = Loaded(scratch, Triple(shape.levels, shape.rows, shape.columns))
    return load(loaded, passable) or grid_escape_time(
        &loaded, start.level, start.row, start.column, exit.level, exit.row, exit.column
    )


cdef void* new_grid(
    const char* passable, Py_ssize_t levels, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    cdef Loaded* loaded = <Loaded*>malloc(sizeof(Loaded))
    if loaded == NULL:
        return NULL
    loaded[0] = Loaded(new_scratch(), Triple(levels, rows, columns))
    if load(loaded[0], passable):
        free_grid(loaded)
        return NULL
    return loaded


cdef void free_grid(void* grid) noexcept nogil:
    if grid != NULL:
        free_scratch((<Loaded*>grid).space)
        free(grid)


cdef int grid_escape_time(
    void* grid, Py_ssize_t start_level, Py_ssize_t start_row, Py_ssize_t start_column,
    Py_ssize_t exit_level, Py_ssize_t exit_row, Py_ssize_t exit_column,
) noexcept nogil:
    cdef const Loaded* loaded = <const Loaded*>grid
    cdef Triple start = Triple(start_level, start_row, start_column)
    cdef Triple exit = Triple(exit_level, exit_row, exit_column)
    if grid == NULL or not (is_inside(loaded.shape, start) and is_inside(loaded.shape, exit)):
        return BAD_INPUT
    return calls.minutes(loaded.space, index_at(loaded.shape, start), index_at(loaded.shape, exit))


cdef int grid_distances(
    void* grid, Py_ssize_t level, Py_ssize_t row, Py_ssize_t column, int limit, int fill, int* out
) noexcept nogil:
    cdef const Loaded* loaded = <const Loaded*>grid
    cdef Triple start = Triple(level, row, column)
    if grid == NULL or out == NULL or not is_inside(loaded.shape, start):
        return BAD_INPUT
    cdef Field field = Field(<int32_t*>out, MAX_CELLS if limit < 0 else limit, fill)
    return calls.field(loaded.space, index_at(loaded.shape, start), field)
