"""Cells that wait to join a front, each at a time of its own."""

from libc.limits cimport INT_MAX, INT_MIN
from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.string cimport memset

from .memory cimport Block, make_room, reserve

cdef enum:
    DIGIT_BITS = 6  # for sorting: more need fewer passes, but more counters in each


cdef struct Arrival:
    int32_t time  # minutes for the ring queue, a lag for the wavefront
    uint32_t cell


cdef struct Timetable:
    Block block, spare  # of Arrival
    Py_ssize_t next, count  # those before `next` have joined


cdef inline Arrival* arrivals(const Timetable* table) noexcept nogil:
    return <Arrival*>table.block.memory


cdef inline bint book(Timetable* table, int32_t time, uint32_t cell) noexcept nogil:
    """False if memory has run out."""
    if not make_room(&table.block, table.count, sizeof(Arrival)):
        return False
    arrivals(table)[table.count] = Arrival(time, cell)
    table.count += 1
    return True


cdef inline bint sort_arrivals(Timetable* table) noexcept nogil:
    """By time, a few bits in each pass. False if memory has run out."""
    cdef Py_ssize_t[1 + (1 << DIGIT_BITS)] places
    cdef Py_ssize_t i, digit, shift = 0, first = table.next, count = table.count
    cdef int64_t earliest = INT_MAX, latest = INT_MIN
    cdef Arrival* given = arrivals(table)
    for i in range(first, count):
        earliest, latest = min(earliest, given[i].time), max(latest, given[i].time)
    while (latest - earliest) >> shift > 0:
        if not reserve(&table.spare, table.block.size):
            return False
        memset(places, 0, sizeof(places))
        places[0] = first
        for i in range(first, count):
            places[1 + ((given[i].time - earliest) >> shift) % (1 << DIGIT_BITS)] += 1
        for digit in range(1 << DIGIT_BITS):
            places[digit + 1] += places[digit]
        for i in range(first, count):
            digit = ((given[i].time - earliest) >> shift) % (1 << DIGIT_BITS)
            (<Arrival*>table.spare.memory)[places[digit]] = given[i]
            places[digit] += 1
        table.block, table.spare = table.spare, table.block
        given = arrivals(table)
        shift += DIGIT_BITS
    return True


cdef inline bint is_due(const Timetable* table, Py_ssize_t time) noexcept nogil:
    return table.next < table.count and arrivals(table)[table.next].time == time
