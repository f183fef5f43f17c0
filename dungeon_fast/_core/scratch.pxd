"""Everything that one search works in. One thread uses it at a time."""

from libc.stdint cimport uint64_t

from .goals cimport Goals
from .grid cimport CellList, Grid, Triple, bitmap_bytes, lay_out
from .memory cimport Block, release, reserve_dense
from .pulse cimport Pulse
from .queue cimport Queue, release_queue
from .timetable cimport Timetable
from .wave cimport Wave

cdef enum:
    # Bits of Scratch.engines.
    STRAIGHT = 1
    ADVANCE = 2
    FOLLOW = 4
    CREEP = 8
    WAVE = 16
    RING_TO_WAVE = 32
    WAVE_TO_RING = 64
    NEARBY = 128


cdef struct Scratch:
    # Zeroed, it is ready for use.
    Grid grid
    CellList starts, exits  # open cells of the grid
    Pulse pulse
    Queue queue
    Wave wave
    Timetable timetable
    Goals goals
    int engines  # those that the last search ran, so that tests can prove their reach
    Block bitmap, sweep, planes, times, route


cdef inline bint new_grid(Scratch* scratch, Triple shape, Py_ssize_t row_padding) noexcept nogil:
    """Make `scratch.grid` ready to be loaded. False if memory has run out."""
    lay_out(&scratch.grid, shape, row_padding)
    scratch.grid.open = <uint64_t*>reserve_dense(&scratch.bitmap, bitmap_bytes(&scratch.grid))
    scratch.queue.traceable = False
    return scratch.grid.open != NULL


cdef inline void release_scratch(Scratch* scratch) noexcept nogil:
    release(&scratch.starts.block)
    release(&scratch.exits.block)
    release(&scratch.bitmap)
    release(&scratch.sweep)
    release(&scratch.planes)
    release(&scratch.route)
    release(&scratch.times)
    release(&scratch.timetable.block)
    release(&scratch.timetable.spare)
    release(&scratch.goals.block)
    release_queue(&scratch.queue)
