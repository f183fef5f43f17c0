"""The core's face towards Python. ../contract.py says what it does, and ../python/ is its twin."""

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cpython.exc cimport PyErr_Occurred
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memset

from ..grid.bitmap cimport Triple, cells_in, open_from, position_at
from ..grid.field cimport Field
from ..grid.header cimport Sides
from ..grid.moves cimport Moves
from ..grid.pulse cimport Errand, Pulse
from ..grid.status cimport BAD_INPUT, LATER, NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ..queries.distances cimport fill_field
from ..queries.pair cimport minutes_now
from ..queries.reading cimport Reading, answer_text
from ..queries.workspace cimport Choice, Workspace, release_workspace, take_cell, take_mask
from ..simd.simd cimport VECTOR_SET

from ..._base.moves import STRAIGHT
from ..._base.plain import Run, side_of


cdef extern from "Python.h":
    int run_signal_handlers "PyErr_CheckSignals"()  # leaves any exception set

cdef enum:
    ANSWERS_AT_ONCE = 4096  # between two times that a run of text takes the GIL


@cython.final
@cython.internal
cdef class Owner:
    """Frees a workspace."""

    cdef Workspace space
    cdef object grid_token  # of the loaded grid that it knows about

    def __dealloc__(self):
        release_workspace(&self.space)


@cython.final
@cython.internal
cdef class Buffer:
    """Holds an object's memory for as long as it lives."""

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


cdef Py_ssize_t look_up_side(const uint8_t* word, Py_ssize_t length, void* failures) noexcept nogil:
    with gil:
        try:
            return side_of(PyBytes_FromStringAndSize(<const char*>word, length))
        except BaseException as failure:  # such as a Ctrl-C
            (<list>failures).append(failure)
            return 0


cdef int check(Py_ssize_t status) except -1:
    if status == NO_MEMORY:
        raise MemoryError
    if status == STOPPED:
        if PyErr_Occurred():
            return -1
        raise KeyboardInterrupt
    if status == UNDECIDED:
        raise NotImplementedError("none of the engines that may run can answer")
    return 0


cdef Triple triple_of(tuple shape) except *:
    return Triple(shape[0] if len(shape) == 3 else 1, shape[-2], shape[-1])


cdef int take_ends(Workspace* space, Py_ssize_t start, Py_ssize_t exit) noexcept nogil:
    """Returns 0 or a status. Only a mask that changes under the call has an end in rock."""
    if not (
        take_cell(&space.ends.starts, &space.grid, start)
        and take_cell(&space.ends.exits, &space.grid, exit)
    ):
        return NO_MEMORY
    return 0 if (
        open_from(&space.grid, cells_in(&space.ends.starts)[0])
        & open_from(&space.grid, cells_in(&space.ends.exits)[0]) & 1
    ) else BAD_INPUT


@cython.final
cdef class Core:
    cdef Choice choice
    cdef list common_pool  # idle workspaces for small grids

    def __cinit__(self, int engines=-1, bint is_forced=False):
        self.choice, self.common_pool = Choice(engines, is_forced), []

    @property
    def name(self):
        return VECTOR_SET.decode()

    cdef Owner new_owner(self, Moves moves, list stop):
        cdef Owner owner = Owner.__new__(Owner)
        owner.space.choice, owner.space.moves = self.choice, moves
        owner.space.pulse = Pulse(interrupted, <void*>stop, 0, 0, Errand(NULL, 0))
        return owner

    def solve_run(self, object text, Py_ssize_t begin, Py_ssize_t end, list stop=None):
        cdef Owner owner = self.new_owner(Moves(STRAIGHT.bits, False), stop)
        cdef Buffer held = hold(text)
        cdef const uint8_t* first = <const uint8_t*>held.view.buf
        cdef Reading reading = Reading(first + begin, first + end, 0, Triple(0, 0, 0), 0)
        cdef int32_t[ANSWERS_AT_ONCE] found
        cdef Py_ssize_t i, count
        cdef list answers = [], failures = []
        cdef Sides sides
        memset(&sides, 0, sizeof(Sides))
        sides.look_up, sides.context = look_up_side, <void*>failures
        while reading.status == 0:
            with nogil:
                count = answer_text(&owner.space, &sides, &reading, found, ANSWERS_AT_ONCE)
            if failures:
                raise failures.pop()
            if reading.status == STOPPED or interrupted(<void*>stop):
                check(STOPPED)
            for i in range(count):
                answers.append(None if found[i] == TRAPPED else found[i])
        if not answers or reading.status == UNDECIDED:  # else it comes again in its turn
            check(reading.status)
        cdef Triple last = reading.last_shape
        return Run(answers, reading.at - first, reading.lines, (last.level, last.row, last.column))

    def load(self, object mask, tuple shape, object moves, object ground=None):
        return LoadedGrid(self, mask, shape, moves, ground)

    def stack(self, object masks, tuple shape, object moves):
        return Stack(self, masks, shape, moves)

    def cells_at(self, object indices, tuple shape):
        cdef Buffer held = hold(indices)
        cdef Triple at, sides = triple_of(shape)
        cdef Py_ssize_t i
        cdef list cells = []
        for i in range(held.view.len // 4):
            at = position_at(sides, (<const uint32_t*>held.view.buf)[i])
            if len(shape) == 2:
                cells.append((at.row, at.column))
            else:
                cells.append((at.level, at.row, at.column))
        return cells


include "grids.pxi"
include "loaded.pxi"
include "c_calls.pxi"
