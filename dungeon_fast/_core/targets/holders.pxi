# Python objects that own C resources, so that an exception frees them.

from cpython.buffer cimport (
    PyBUF_ND, PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer,
)
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memset

from ..grid.cells cimport Indices
from ..grid.work cimport Work
from ..model.map cimport Map, release_map
from ..model.scratch cimport Scratch, release_scratch
from ..queries.calls cimport Batch


@cython.final
@cython.internal
cdef class HeldBuffer:
    cdef Py_buffer view

    def __dealloc__(self):
        PyBuffer_Release(&self.view)


cdef HeldBuffer hold(object source, int flags=PyBUF_SIMPLE):
    cdef HeldBuffer held = HeldBuffer.__new__(HeldBuffer)
    PyObject_GetBuffer(source, &held.view, flags)
    return held


@cython.final
@cython.internal
cdef class HeldScratch:
    cdef Scratch scratch

    def __dealloc__(self):
        release_scratch(&self.scratch)


cdef HeldScratch new_scratch(list stop):
    """Make a scratch whose searches end once `stop` has an item. The caller keeps it alive."""
    cdef HeldScratch held = HeldScratch.__new__(HeldScratch)
    held.scratch.work = new_work(stop)
    return held


cdef Work new_work(list stop) noexcept:
    cdef Work work
    memset(&work, 0, sizeof(Work))
    work.check_for_stop = check_for_stop
    work.context = <void*>stop
    return work


cdef int raise_if_stopped(list stop) except -1:
    PyErr_CheckSignals()
    if stop:
        raise KeyboardInterrupt
    return 0


cdef int check_for_stop(void* stop) except -1 nogil:
    with gil:
        return raise_if_stopped(<list>stop)


@cython.final
@cython.internal
cdef class Call:
    """One call's batch, with the buffers and the scratch that it needs."""

    cdef Batch batch
    cdef Map passing_map  # for a stack
    cdef HeldScratch scratch
    cdef list buffers

    def __dealloc__(self):
        release_map(&self.passing_map)

    cdef HeldBuffer keep(self, object array, int flags):
        self.buffers.append(hold(array, flags))
        return self.buffers[-1]

    cdef Indices hold_ends(self, object ends) except *:
        return indices_in(self.keep(ends, PyBUF_ND))

    cdef void* hold_out(self, object out) except? NULL:
        return self.keep(out, PyBUF_WRITABLE).view.buf

    cdef const double* hold_delays(self, object delays) except? NULL:
        if delays is None:
            return NULL
        return <const double*>self.keep(delays, PyBUF_SIMPLE).view.buf


cdef Indices indices_in(HeldBuffer held) noexcept:
    if held.view.ndim > 1:
        return Indices(values=NULL, mask=<const uint8_t*>held.view.buf, count=held.view.len)
    cdef Py_ssize_t count = held.view.len // sizeof(int64_t)
    return Indices(values=<const int64_t*>held.view.buf, mask=NULL, count=count)
