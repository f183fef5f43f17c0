# The answers to a run of text, as Python objects.

from libc.stdint cimport int32_t

from ..model.query cimport TRAPPED
from ..simd.system cimport INFINITY

cdef enum:
    SHORT_MINUTES = 255


cdef object as_number(double minutes, bint is_real):
    """The minutes as a float or an int, or None if there is no way."""
    if minutes == INFINITY:
        return None
    return <object>minutes if is_real else <object><Py_ssize_t>minutes


@cython.final
@cython.internal
cdef class Answers:
    """Making an object takes as long as solving a tiny dungeon, so equal answers share one."""

    cdef list items
    cdef object spell  # makes an object of the minutes or None; without it, they are the answer
    cdef list made  # by the minutes, from TRAPPED on; Ellipsis until first needed

    def __cinit__(self, object spell):
        self.items = []
        self.spell = spell
        self.made = [Ellipsis] * (SHORT_MINUTES - TRAPPED + 1)

    cdef object make(self, object minutes):
        return minutes if self.spell is None else self.spell(minutes)

    cdef int add_real(self, const double* minutes, Py_ssize_t count) except -1:
        cdef Py_ssize_t i
        for i in range(count):
            self.items.append(self.make(as_number(minutes[i], is_real=True)))
        return 0

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef int add_whole(self, const int32_t* minutes, Py_ssize_t count) except -1:
        cdef list items = self.items, made = self.made
        cdef Py_ssize_t i
        for i in range(count):
            if minutes[i] > SHORT_MINUTES:
                items.append(self.make(minutes[i]))
                continue
            answer = made[minutes[i] - TRAPPED]
            if answer is Ellipsis:
                answer = self.make(None if minutes[i] == TRAPPED else minutes[i])
                made[minutes[i] - TRAPPED] = answer
            items.append(answer)
        return 0
