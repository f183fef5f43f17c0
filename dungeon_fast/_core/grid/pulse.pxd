"""Counts the work done, in rough CPU cycles, and lets the caller stop a long search."""

cdef enum:
    # Work between two questions to the caller. A question may wait for the GIL; a rare one
    # makes Ctrl-C feel slow.
    PULSE_CYCLES = 1 << 26


cdef struct Pulse:
    bint (*should_stop)(void* context) noexcept nogil  # NULL: never
    void* context
    Py_ssize_t cycles, last_asked


cdef inline bint must_stop(Pulse* pulse, Py_ssize_t cycles) noexcept nogil:
    """Count work done, and now and then ask the caller."""
    pulse.cycles += cycles
    if pulse.cycles - pulse.last_asked < PULSE_CYCLES:
        return False
    pulse.last_asked = pulse.cycles
    return pulse.should_stop != NULL and pulse.should_stop(pulse.context)
