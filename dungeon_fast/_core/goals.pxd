"""Watches the cells that the wavefront is to reach.

The first of them to be reached has the least lag, but another may have fewer minutes.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t, uint32_t

from .grid cimport Grid
from .memory cimport Block, reserve
from .planes cimport Spot, headway_of, offset_of, spot_of
from .timetable cimport Arrival
from .wave cimport Wave


cdef struct Goal:
    uint32_t cell, offset, bit
    int32_t headway


cdef struct Goals:
    Block block  # of Goal
    Py_ssize_t count
    int32_t least_headway
    Arrival soonest  # in minutes; INT_MAX until one is reached


cdef inline bint set_goals(
    Goals* goals, const Wave* wave, const Grid* grid, const uint32_t* cells, Py_ssize_t count
) noexcept nogil:
    """False if memory has run out."""
    cdef Py_ssize_t i
    cdef Spot spot
    if not reserve(&goals.block, count * sizeof(Goal)):
        return False
    cdef Goal* goal = <Goal*>goals.block.memory
    goals.count, goals.least_headway, goals.soonest = count, INT_MAX, Arrival(INT_MAX, 0)
    for i in range(count):
        spot = spot_of(&wave.planes, grid, cells[i])
        goal[i] = Goal(
            cells[i], offset_of(&wave.planes, spot), <uint32_t>1 << spot.bit,
            headway_of(&wave.planes, spot),
        )
        goals.least_headway = min(goals.least_headway, goal[i].headway)
    return True


cdef inline bint is_reached(const Goals* goals) noexcept nogil:
    return goals.soonest.time != INT_MAX


cdef inline bint is_settled(Goals* goals, const Wave* wave) noexcept nogil:
    """Look at the newest front. True once no later one can improve on `soonest`."""
    cdef const Goal* goal = <Goal*>goals.block.memory
    cdef Py_ssize_t i
    for i in range(goals.count):
        if wave.planes.fronts[goal[i].offset] & goal[i].bit:
            if wave.lag + goal[i].headway < goals.soonest.time:
                goals.soonest = Arrival(wave.lag + goal[i].headway, goal[i].cell)
    return goals.soonest.time <= wave.lag + 1 + goals.least_headway
