"""Counts the work done, in rough CPU cycles, and lets the caller stop a long search."""

from libc.stdint cimport uint8_t

from ..simd.simd cimport prefetch_far

cdef enum:
    # Work between two questions to the caller. A question may wait for the GIL; a rare one
    # makes Ctrl-C feel slow.
    PULSE_CYCLES = 1 << 26


cdef struct Errand:
    # Memory that will be read next, which an engine fetches while it waits for other things.
    const uint8_t* at
    Py_ssize_t left


cdef struct Pulse:
    bint (*should_stop)(void* context) noexcept nogil  # NULL: never
    void* context
    Py_ssize_t cycles, last_asked
    Errand errand


cdef inline bint must_stop(Pulse* pulse, Py_ssize_t cycles) noexcept nogil:
    """Count work done, and now and then ask the caller."""
    pulse.cycles += cycles
    if pulse.cycles - pulse.last_asked < PULSE_CYCLES:
        return False
    pulse.last_asked = pulse.cycles
    return pulse.should_stop != NULL and pulse.should_stop(pulse.context)


cdef inline void fetch_line(Errand* errand) noexcept nogil:
    """For the innermost loops, where one branch is cheaper than fetch_lines()'s arithmetic."""
    if errand.left > 64:
        prefetch_far(errand.at)
        errand.at += 64
        errand.left -= 64


cdef inline void fetch_lines(Errand* errand, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t line
    count = max(min(count, errand.left // 64), 0)
    for line in range(count):
        prefetch_far(errand.at + 64 * line)
    errand.at += 64 * count
    errand.left -= 64 * count
