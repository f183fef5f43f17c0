"""The core's face towards Python. `_fallback.py` is its twin, and `portable.pyi` its contract."""

cimport cython
from cpython.buffer cimport (
    PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_Occurred
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from .choose cimport escape_minutes
from .field cimport fill_distances, time_from_exits, trace_route
from .grid cimport (
    CellList, Grid, Triple, append, bitmap_bytes, cell_of_index, lay_out, open_from, volume,
)
from .load cimport Form, load_mask, load_text
from .memory cimport Block, release, reserve, reserve_dense
from .pulse cimport Pulse, must_stop
from .scratch cimport Scratch, new_grid, release_scratch
from .simd cimport VECTOR_SET, bits_to_bytes
from .status cimport BAD_INPUT, NO_MEMORY, STOPPED, TRAPPED
from .times cimport Times, times_in


cdef extern from "Python.h":
    int run_signal_handlers "PyErr_CheckSignals"()  # leaves any exception set

NAME = VECTOR_SET.decode()

cdef enum:
    # A grid up to this size borrows scratch memory from a common pool, since rebuilding
    # its chars is cheaper than allocating. A larger one keeps its own.
    SMALL_GRID = 1 << 16


cdef struct Extent:
    Py_ssize_t header, size
    Triple shape


@cython.final
@cython.internal
cdef class Workspace:
    cdef Scratch scratch

    def __dealloc__(self):
        release_scratch(&self.scratch)


@cython.final
@cython.internal
cdef class Buffer:
    """Holds an object's contiguous memory for as long as it lives."""

    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef Buffer hold(object source, int flags=PyBUF_SIMPLE):
    cdef Buffer buffer = Buffer.__new__(Buffer)
    PyObject_GetBuffer(source, &buffer.view, flags)
    return buffer


cdef bint interrupted(void* stop) noexcept nogil:
    with gil:
        return run_signal_handlers() != 0 or bool(<list>stop)


cdef Workspace new_workspace(list stop):
    cdef Workspace workspace = Workspace.__new__(Workspace)
    workspace.scratch.pulse = Pulse(interrupted, <void*>stop, 0)
    return workspace


cdef int check(int status) except -1:
    if status == NO_MEMORY:
        raise MemoryError
    if status == STOPPED:
        if PyErr_Occurred():
            return -1
        raise KeyboardInterrupt
    return 0


cdef bint take_cells(
    CellList* cells, const Grid* grid, const int64_t* indices, Py_ssize_t count
) noexcept nogil:
    cdef Py_ssize_t i
    cells.count = 0
    for i in range(count):
        if not append(cells, cell_of_index(grid, indices[i])):
            return False
    return True


cdef int pair_minutes(Scratch* scratch, int64_t start, int64_t exit) noexcept nogil:
    if must_stop(&scratch.pulse, 1024):
        return STOPPED
    if not (
        take_cells(&scratch.starts, &scratch.grid, &start, 1)
        and take_cells(&scratch.exits, &scratch.grid, &exit, 1)
    ):
        return NO_MEMORY
    if not (
        open_from(&scratch.grid, cell_of_index(&scratch.grid, start))
        & open_from(&scratch.grid, cell_of_index(&scratch.grid, exit)) & 1
    ):
        return BAD_INPUT
    return escape_minutes(scratch)


cdef int mask_minutes(
    Scratch* scratch, const uint8_t* mask, const uint8_t* end, Triple shape,
    int64_t start, int64_t exit,
) noexcept nogil:
    if not new_grid(scratch, shape, 1):
        return NO_MEMORY
    load_mask(&scratch.grid, mask, end)
    if must_stop(&scratch.pulse, scratch.grid.size):
        return STOPPED
    return pair_minutes(scratch, start, exit)


cdef int text_minutes(
    Scratch* scratch, const uint8_t* text, const uint8_t* end, Form form, Triple shape
) noexcept nogil:
    if not new_grid(scratch, shape, form.line_end):
        return NO_MEMORY
    cdef int status = load_text(&scratch.grid, &scratch.starts, &scratch.exits, form, text, end)
    if must_stop(&scratch.pulse, scratch.grid.size):
        return STOPPED
    return status or escape_minutes(scratch)


MASK_MINUTES = PyCapsule_New(<void*>mask_minutes, "mask_minutes", NULL)  # for capi.pyx


def solve_run(bytes text, Py_ssize_t offset, tuple form, list run, list stop=None):
    cdef Workspace workspace = new_workspace(stop)
    cdef Form gaps = Form(form[0], form[1], form[2])
    cdef const uint8_t* at = <const uint8_t*>PyBytes_AS_STRING(text) + offset
    cdef const uint8_t* end = <const uint8_t*>PyBytes_AS_STRING(text) + len(text)
    cdef Py_ssize_t i, done = 0, count = len(run)
    cdef bytes memory = PyBytes_FromStringAndSize(NULL, count * (sizeof(Extent) + sizeof(int)))
    cdef Extent* extents = <Extent*>PyBytes_AS_STRING(memory)
    cdef int* answers = <int*>(extents + count)
    cdef int answer = TRAPPED
    cdef tuple extent
    for i in range(count):
        extent = run[i]
        extents[i] = Extent(extent[0], extent[1], Triple(extent[2], extent[3], extent[4]))
    with nogil:
        while done < count and extents[done].header + extents[done].size <= end - at:
            at += extents[done].header
            answer = text_minutes(&workspace.scratch, at, end, gaps, extents[done].shape)
            if answer < TRAPPED:
                break
            at += extents[done].size
            answers[done] = answer
            done += 1
    if done == 0 or answer == STOPPED:
        check(answer)
    return [None if answers[i] == TRAPPED else answers[i] for i in range(done)]


def solve_masks(object masks, tuple shape, object starts, object exits, object out, list stop=None):
    cdef Workspace workspace = new_workspace(stop)
    cdef Buffer cells = hold(masks), first = hold(starts), last = hold(exits)
    cdef Buffer answers = hold(out, PyBUF_WRITABLE)
    cdef Triple sides = Triple(shape[0], shape[1], shape[2])
    cdef const uint8_t* mask = <const uint8_t*>cells.view.buf
    cdef Py_ssize_t i
    cdef int answer = TRAPPED
    with nogil:
        for i in range(answers.view.len // 4):
            answer = mask_minutes(
                &workspace.scratch, mask + i * sides.level * sides.row * sides.column,
                mask + cells.view.len, sides,
                (<int64_t*>first.view.buf)[i], (<int64_t*>last.view.buf)[i],
            )
            if answer == NO_MEMORY or answer == STOPPED:
                break
            (<int32_t*>answers.view.buf)[i] = max(answer, <int>TRAPPED)
    check(answer)


@cython.final
@cython.auto_pickle(False)
cdef class LoadedGrid:
    cdef Grid grid
    cdef Block bitmap
    cdef list pool  # idle workspaces

    def __cinit__(self, object mask, tuple shape, list common_pool):
        cdef Buffer cells = hold(mask)
        cdef const uint8_t* first = <const uint8_t*>cells.view.buf
        lay_out(&self.grid, Triple(shape[0], shape[1], shape[2]), 1)
        self.grid.open = <uint64_t*>reserve_dense(&self.bitmap, bitmap_bytes(&self.grid))
        if self.grid.open == NULL:
            raise MemoryError
        self.pool = common_pool if self.grid.size <= SMALL_GRID else []
        with nogil:
            load_mask(&self.grid, first, first + cells.view.len)

    def __dealloc__(self):
        release(&self.bitmap)

    cdef Workspace borrow(self, object starts, object exits):
        """A workspace on this grid, for the caller to put back into the pool."""
        cdef Workspace workspace
        try:
            workspace = (<object>self.pool).pop()
        except IndexError:
            workspace = new_workspace(None)
        cdef Scratch* scratch = &workspace.scratch
        scratch.grid = self.grid
        scratch.queue.traceable &= self.grid.size > SMALL_GRID
        scratch.engines = 0
        self.take(&scratch.starts, hold(starts))
        self.take(&scratch.exits, hold(exits))
        return workspace

    cdef int take(self, CellList* cells, Buffer indices) except -1:
        if not take_cells(cells, &self.grid, <int64_t*>indices.view.buf, indices.view.len // 8):
            raise MemoryError
        return 0

    def are_open(self, object indices):
        cdef Buffer given = hold(indices)
        cdef Py_ssize_t i, cell, count = given.view.len // 8
        cdef bytes answers = PyBytes_FromStringAndSize(NULL, count)
        for i in range(count):
            cell = cell_of_index(&self.grid, (<int64_t*>given.view.buf)[i])
            PyBytes_AS_STRING(answers)[i] = open_from(&self.grid, cell) & 1
        return answers

    def mask(self):
        cdef bytes mask = PyBytes_FromStringAndSize(NULL, volume(&self.grid))
        cdef uint8_t* out = <uint8_t*>PyBytes_AS_STRING(mask)
        cdef uint8_t[64] chunk
        cdef Py_ssize_t row, index, column, cell, columns = self.grid.shape.column
        with nogil:
            for row in range(volume(&self.grid) // columns):
                index = row * columns
                cell = cell_of_index(&self.grid, index)
                for column in range(0, columns, 56):
                    bits_to_bytes(chunk, open_from(&self.grid, cell + column), 1)
                    memcpy(out + index + column, chunk, min(56, columns - column))
        return mask

    def escape_time(self, object starts, object exits):
        cdef Workspace workspace = self.borrow(starts, exits)
        cdef int answer
        with nogil:
            answer = escape_minutes(&workspace.scratch)
        check(answer)
        self.pool.append(workspace)
        return None if answer == TRAPPED else answer

    def escape_times(self, object starts, object exits, object out, list stop=None):
        cdef Buffer first = hold(starts), last = hold(exits), answers = hold(out, PyBUF_WRITABLE)
        cdef Workspace workspace = self.borrow(b"", b"")
        cdef Py_ssize_t i
        cdef int answer = TRAPPED
        workspace.scratch.pulse.context = <void*>stop
        with nogil:
            for i in range(answers.view.len // 4):
                answer = pair_minutes(
                    &workspace.scratch, (<int64_t*>first.view.buf)[i], (<int64_t*>last.view.buf)[i]
                )
                if answer < TRAPPED:
                    break
                (<int32_t*>answers.view.buf)[i] = answer
        workspace.scratch.pulse.context = <void*>None
        check(answer)
        self.pool.append(workspace)

    def distances(self, object starts, int limit, object out):
        cdef Buffer minutes = hold(out, PyBUF_WRITABLE)
        cdef Workspace workspace = self.borrow(starts, b"")
        cdef int status
        with nogil:
            status = fill_distances(&workspace.scratch, limit, <int32_t*>minutes.view.buf)
        check(status)
        self.pool.append(workspace)

    def route(self, object starts, object exits):
        cdef Workspace workspace = self.borrow(starts, exits)
        cdef Scratch* scratch = &workspace.scratch
        cdef Times times
        cdef int minutes, i
        cdef list route = None
        with nogil:  # the quick search spares a flood that would find nothing
            minutes = escape_minutes(scratch)
        check(minutes)
        if minutes != TRAPPED:
            if not (
                reserve(&scratch.times, 4 * volume(&self.grid))
                and reserve(&scratch.route, 4 * (<size_t>minutes + 1))
            ):
                raise MemoryError
            with nogil:
                times = times_in(<int32_t*>scratch.times.memory, &self.grid)
                minutes = time_from_exits(scratch, &times)
                if minutes >= 0:
                    trace_route(scratch, &times, minutes, <uint32_t*>scratch.route.memory)
            check(minutes)
            route = [(<uint32_t*>scratch.route.memory)[i] for i in range(minutes + 1)]
        self.pool.append(workspace)
        return route

    def engines(self):
        """For tests: the bits of scratch.pxd that the pool's latest search has set."""
        return (<Workspace>self.pool[len(self.pool) - 1]).scratch.engines
