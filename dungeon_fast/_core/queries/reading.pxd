"""Answers the dungeons of plain text, one after the other."""

from libc.stdint cimport int32_t, uint8_t

from ..engines.ring.shared cimport finish
from ..engines.tiny cimport tiny_minutes
from ..grid.bitmap cimport Triple
from ..grid.header cimport Extent, Sides, blank_after, lines_in, read_header
from ..grid.status cimport BAD_INPUT, LATER, STOPPED, TRAPPED, UNDECIDED
from ..grid.text cimport load_text
from .pair cimport minutes_soon
from .workspace cimport TINY, Workspace, forget_grid


cdef struct Reading:
    const uint8_t* at
    const uint8_t* end
    Py_ssize_t lines
    Triple last_shape
    int status  # why it has stopped, or 0


cdef inline Py_ssize_t answer_text(
    Workspace* space, Sides* sides, Reading* reading, int32_t* answers, Py_ssize_t most
) noexcept nogil:
    """Returns how many answers were written."""
    cdef Extent extent
    cdef Py_ssize_t blank, count = 0
    cdef int answer
    while count < most:
        answer = BAD_INPUT
        if read_header(sides, reading.at, reading.end, &extent):
            answer = tiny_minutes(&extent, reading.end) if space.choice.engines & TINY else UNDECIDED
        if answer == UNDECIDED:
            forget_grid(space)
            answer = load_text(
                &space.loader, &space.grid, &space.ends, &extent, reading.end, &space.pulse
            ) or minutes_soon(space, answers + count)
        if answer < TRAPPED and answer != LATER:
            reading.status = answer
            break
        answers[count], count = answer, count + 1
        blank = blank_after(&extent, reading.end)
        reading.at, reading.last_shape = extent.end + blank, extent.shape
        reading.lines += lines_in(&extent) + (blank != 0)
    if reading.status != STOPPED and finish(&space.shared, &space.pulse):
        reading.status = STOPPED
    return count
