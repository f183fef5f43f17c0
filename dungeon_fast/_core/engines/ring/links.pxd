"""Chars that say which of its six ways are open from a cell, and a walk along a corridor."""

from libc.stdint cimport uint8_t

from ...grid.bitmap cimport Grid, index_of, level_step, row_step
from ...grid.field cimport Field
from ...grid.pulse cimport Pulse, fetch_lines, must_stop
from ...grid.status cimport STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport VECTOR_BYTES, byte_lanes, inlined_int, lowest_bit
from .queue cimport chars_size, guard_size, write_chars

cdef enum:
    # Bits of a cell's char. Ways 2k and 2k + 1 are opposite.
    WAYS = 0b111111
    FRESH = 1 << 6  # no front has claimed the cell
    EXIT = 1 << 7

    # A walk loses its bet on going straight at each turn. Over legs that are shorter than this
    # on average, the queue is quicker.
    SHORTEST_LEG = 4
    FREE_TURNS = 8
    STRETCH = 256  # minutes between two looks at the pulse


cdef struct Walker:
    Py_ssize_t cell
    int minutes
    int ways  # all but the one that it came by


cdef inline void list_ways(const Grid* grid, int stride, Py_ssize_t* steps) noexcept nogil:
    """A step of 0 is never open."""
    steps[1], steps[3], steps[5] = stride, stride * row_step(grid), stride * level_step(grid)
    steps[0], steps[2], steps[4] = -steps[1], -steps[3], -steps[5]


cdef inline Py_ssize_t links_size(const Grid* grid) noexcept nogil:
    return chars_size(grid) + 3 * guard_size(grid)


cdef inline byte_lanes chars_at(const uint8_t* at) noexcept nogil:
    return (<const byte_lanes*>at)[0]


cdef inline void write_links(const Grid* grid, uint8_t* links) noexcept nogil:
    """Uses links_size() bytes: each link overwrites a char that is no longer needed."""
    cdef Py_ssize_t i, row = row_step(grid), level = level_step(grid)
    cdef const uint8_t* at = links + 2 * guard_size(grid)
    cdef uint8_t possible = FRESH | 3 | 12 * (row != 0) | 48 * (level != 0)
    write_chars(grid, <uint8_t*>at, possible)
    for i in range(chars_size(grid) // VECTOR_BYTES):
        (<byte_lanes*>links)[i] = (
            chars_at(at - 1) & 1 | chars_at(at + 1) & 2
            | chars_at(at - row) & 4 | chars_at(at + row) & 8
            | chars_at(at - level) & 16 | chars_at(at + level) & 32 | <uint8_t>FRESH
        )
        at += VECTOR_BYTES


cdef inline Py_ssize_t straight_cells(
    const uint8_t* at, Py_ssize_t step, int straight
) noexcept nogil:
    """How many follow `at`. The CPU bets on one more, so it need not wait for each load."""
    cdef Py_ssize_t i, count = 0
    while True:
        for i in range(4):
            if at[(i + 1) * step] != straight:
                return count + i
        at, count = at + 4 * step, count + 4


cdef inline inlined_int walk(
    const Grid* grid, const uint8_t* links, Walker* walker, Field field, bint has_field,
    Pulse* pulse,
) noexcept nogil:
    """Follow a corridor from its end. Returns the answer, or UNDECIDED where a queue must go on.

    No cell needs a mark: with no fork behind it, a walker cannot come back.
    """
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t leg, step, index_step, index = 0, cell = walker.cell, turns = -FREE_TURNS
    cdef int way, ways, straight, noted = 0, minutes = 0
    list_ways(grid, 1, steps)
    while not links[cell] & EXIT:
        ways = links[cell] & walker.ways
        if ways & (ways - 1) or SHORTEST_LEG * turns > minutes:
            walker.cell, walker.minutes = cell, minutes
            return UNDECIDED
        if has_field:
            index = index_of(grid, cell)
            field.minutes[index] = minutes
        if ways == 0 or has_field and minutes == field.limit:
            return TRAPPED
        way = lowest_bit(ways)
        step, straight = steps[way], FRESH | 3 << (way & 6)
        if has_field:
            index_step = index_of(grid, cell + step) - index
            while links[cell + step] == straight and minutes + 1 < field.limit:
                cell, minutes, index = cell + step, minutes + 1, index + index_step
                field.minutes[index] = minutes
        else:
            leg = straight_cells(links + cell, step, straight)
            cell, minutes = cell + leg * step, minutes + leg
        cell, minutes = cell + step, minutes + 1
        walker.ways, turns = WAYS & ~(1 << (way ^ 1)), turns + 1
        if minutes - noted >= STRETCH:
            fetch_lines(&pulse.errand, STRETCH // 16)
            if must_stop(pulse, 2 * <Py_ssize_t>(minutes - noted)):
                return STOPPED
            noted = minutes
    return minutes
