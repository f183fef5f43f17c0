# What one call of a method of Maps holds while it runs.

from ..queries.batches cimport Batch, Indices


@cython.final
@cython.internal
cdef class Call:
    """One call's batch, with the buffers and the scratch that it needs."""

    cdef Batch batch
    cdef Map passing_map  # for a stack
    cdef HeldScratch scratch
    cdef HeldBuffer starts, exits, delays

    def __dealloc__(self):
        release_map(&self.passing_map)

    cdef const double* hold_delays(self, object delays) except? NULL:
        if delays is None:
            return NULL
        self.delays = hold(delays)
        return <const double*>self.delays.view.buf


cdef Indices indices_in(HeldBuffer held) noexcept:
    if held.view.ndim > 1:
        return Indices(values=NULL, mask=<const uint8_t*>held.view.buf, count=held.view.len)
    cdef Py_ssize_t count = held.view.len // sizeof(int64_t)
    return Indices(values=<const int64_t*>held.view.buf, mask=NULL, count=count)
