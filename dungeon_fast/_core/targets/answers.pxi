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

    cdef object make(self, int32_t minutes):
        answer = None if minutes == TRAPPED else minutes
        return answer if self.spell is None else self.spell(answer)

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef int add(self, int32_t minutes) except -1:
        if minutes > SHORT_MINUTES:
            self.items.append(self.make(minutes))
            return 0
        answer = self.made[minutes - TRAPPED]
        if answer is Ellipsis:
            answer = self.make(minutes)
            self.made[minutes - TRAPPED] = answer
        self.items.append(answer)
        return 0
