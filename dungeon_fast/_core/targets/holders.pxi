# Python objects that own C resources, so that an exception frees them.

from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.exc cimport PyErr_CheckSignals

from ..grid.work cimport Prefetch, Work
from ..model.scratch cimport Scratch, release_scratch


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
    return Work(
        cycles=0, index_cycles=0, deadline=0, last_check=0, check_for_stop=check_for_stop,
        context=<void*>stop, prefetch=Prefetch(NULL, 0),
    )


cdef int raise_if_stopped(list stop) except -1:
    PyErr_CheckSignals()
    if stop:
        raise KeyboardInterrupt
    return 0


cdef int check_for_stop(void* stop) except -1 nogil:
    with gil:
        return raise_if_stopped(<list>stop)
