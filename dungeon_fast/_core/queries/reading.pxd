"""Answers the dungeons of plain text, one after the other."""

from libc.stdint cimport int32_t, uint8_t

from ..engines.ring.shared cimport finish
from ..engines.tiny cimport is_tiny, tiny_minutes
from ..grid.bitmap cimport Triple
from ..grid.header cimport Extent, Sides, blank_after, lines_in, read_header
from ..grid.pulse cimport Errand
from ..grid.status cimport BAD_INPUT, LATER, STOPPED, TRAPPED, UNDECIDED
from ..grid.text cimport READ_AHEAD, load_text
from .pair cimport minutes_soon
from .workspace cimport TINY, Workspace, forget_grid

cdef enum:
    ERRAND_BYTES = 1 << 17  # of the text that comes next; more would leave the cache again


cdef struct Reading:
    const uint8_t* at
    const uint8_t* end
    Py_ssize_t lines
    Triple last_shape
    int status  # why it has stopped, or 0


cdef inline void pass_over(Reading* reading, const Extent* extent) noexcept nogil:
    cdef Py_ssize_t blank = blank_after(extent, reading.end)
    reading.at, reading.last_shape = extent.end + blank, extent.shape
    reading.lines += lines_in(extent) + (blank != 0)


cdef inline int answer_any(
    Workspace* space, const Extent* extent, const uint8_t* end, int32_t* answer
) noexcept nogil:
    """The minutes or a status."""
    cdef Py_ssize_t after = end - extent.end, fetched = min(after, <int>READ_AHEAD)  # by the loader
    space.pulse.errand = Errand(
        extent.end + fetched, min(after, extent.end - extent.body, <int>ERRAND_BYTES) - fetched
    )
    forget_grid(space)
    return load_text(
        &space.loader, &space.grid, &space.ends, extent, end, &space.pulse
    ) or minutes_soon(space, answer)


cdef inline Py_ssize_t answer_text(
    Workspace* space, Sides* sides, Reading* reading, int32_t* answers, Py_ssize_t most
) noexcept nogil:
    """Returns how many answers were written."""
    cdef Extent extent
    cdef Py_ssize_t count = 0
    cdef int answer
    while count < most:
        answer = UNDECIDED if read_header(sides, reading.at, reading.end, &extent) else BAD_INPUT
        if answer == UNDECIDED and space.choice.engines & TINY and is_tiny(&extent, reading.end):
            answer = tiny_minutes(&extent)
        if answer == UNDECIDED:
            answer = answer_any(space, &extent, reading.end, answers + count)
        if answer < TRAPPED and answer != LATER:
            reading.status = answer
            break
        answers[count], count = answer, count + 1
        pass_over(reading, &extent)
    if reading.status != STOPPED and finish(&space.shared, &space.pulse):
        reading.status = STOPPED
    return count
