"""Checks the arguments of capi.pxd, and passes them on to the backend in use."""

from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport calloc, free

from ._core.grid cimport Triple
from ._core.scratch cimport Scratch, release_scratch

ctypedef int (*MaskMinutes)(
    Scratch*, const uint8_t*, const uint8_t*, Triple, int64_t, int64_t
) noexcept nogil

cdef enum:
    MAX_CELLS = 1 << 30


cdef MaskMinutes find_search() except NULL:
    from ._backend import core
    if core.NAME == "python":  # it cannot run without the GIL
        from ._core import portable as core
    return <MaskMinutes>PyCapsule_GetPointer(core.MASK_MINUTES, "mask_minutes")


cdef MaskMinutes mask_minutes = find_search()


cdef void* new_scratch() noexcept nogil:
    return calloc(1, sizeof(Scratch))


cdef void free_scratch(void* scratch) noexcept nogil:
    if scratch != NULL:
        release_scratch(<Scratch*>scratch)
        free(scratch)


cdef int64_t index_in(Shape shape, Cell cell) noexcept nogil:
    """-1 for a cell outside."""
    if not (
        0 <= cell.level < shape.levels
        and 0 <= cell.row < shape.rows
        and 0 <= cell.column < shape.columns
    ):
        return -1
    return (cell.level * shape.rows + cell.row) * shape.columns + cell.column


cdef int escape_time(
    void* scratch, const char* passable, Shape shape, Cell start, Cell exit
) noexcept nogil:
    if scratch == NULL or passable == NULL:
        return BAD_INPUT
    if <double>shape.levels * shape.rows * shape.columns > MAX_CELLS:
        return BAD_INPUT
    cdef int64_t first = index_in(shape, start), last = index_in(shape, exit)
    if first < 0 or last < 0:
        return BAD_INPUT
    cdef const uint8_t* mask = <const uint8_t*>passable
    return mask_minutes(
        <Scratch*>scratch, mask, mask + shape.levels * shape.rows * shape.columns,
        Triple(shape.levels, shape.rows, shape.columns), first, last,
    )
