"""Runs a front in whichever of the ring queue's loops suits its width."""

from .corridor cimport CREEP_MINUTES, THIN, creep, creep_together, follow
from .pulse cimport must_stop
from .ring cimport Front, advance, width
from .scratch cimport ADVANCE, CREEP, FOLLOW, Scratch
from .status cimport STOPPED, UNDECIDED
from .times cimport Times, note

cdef enum:
    CELL_COST = 10  # CPU cycles for each cell claimed, roughly


cdef inline int spread(
    Scratch* scratch, Front* front, Front* other, bint together, int limit, const Times* times
) noexcept nogil:
    """Spread `front` by a minute or more, but not past `limit`. Returns the answer or a status.

    With `together`, `front` is the start's, both fronts are thin, and both may move.
    """
    cdef Py_ssize_t claimed = front.claimed
    cdef int answer
    if width(front) <= THIN:
        answer = spread_thin(scratch, front, other, together, limit, times)
    else:
        scratch.engines |= ADVANCE
        answer = advance(scratch.queue.board, front, other)
        note(times, front.head, front.tail, front.minutes, 0)
    return STOPPED if must_stop(&scratch.pulse, CELL_COST * (front.claimed - claimed)) else answer


cdef inline int spread_thin(
    Scratch* scratch, Front* front, Front* other, bint together, int limit, const Times* times
) noexcept nogil:
    cdef int answer = UNDECIDED, minutes = front.minutes
    if width(front) == 1:
        answer = follow(scratch.queue.board, front, other, limit, times)
        if front.minutes > minutes:
            scratch.engines |= FOLLOW
    if answer != UNDECIDED or front.minutes == limit or front.minutes > minutes + CREEP_MINUTES:
        return answer
    scratch.engines |= CREEP
    if together:
        return creep_together(scratch.queue.board, front, other)
    return creep(scratch.queue.board, front, other, limit, times)
