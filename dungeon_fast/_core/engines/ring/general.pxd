"""The general engine: breadth-first search over a char buffer, with a ring queue of ints.

It takes any moves, starts and exits. shared.pxd is its tuned case for six moves.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ...grid.bitmap cimport Ends, Grid, cells_in, index_of, volume
from ...grid.field cimport Field, fill_cells
from ...grid.memory cimport Block, release, reserve, reserve_dense
from ...grid.moves cimport CUBE, Moves, list_steps, open_moves
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED
from ...simd.simd cimport bit_count, lowest_bit
from .queue cimport SLACK, chars_size, guard_size, next_front, write_chars

cdef enum:
    # Bits of a cell's char.
    UNCLAIMED = 1
    IS_EXIT = 2

    MOVE_CYCLES = 4


cdef struct Ring:
    Block chars, slots


cdef inline void release_ring(Ring* ring) noexcept nogil:
    release(&ring.chars)
    release(&ring.slots)


cdef inline uint32_t* claim(uint8_t* chars, Py_ssize_t cell, uint32_t* tail) noexcept nogil:
    """Queue a cell unless it has been. A branch here would be a coin toss."""
    tail[0] = cell
    tail += chars[cell] & UNCLAIMED
    chars[cell] &= IS_EXIT
    return tail


cdef inline int breadth_first(
    Ring* ring, const Grid* grid, Moves moves, const Ends* ends, Field field, Pulse* pulse
) noexcept nogil:
    """The minutes to the nearest exit, or a status. Fills `field`, unless its minutes are NULL."""
    cdef uint8_t* chars = <uint8_t*>reserve_dense(
        &ring.chars, chars_size(grid) + 2 * guard_size(grid)
    )
    if chars == NULL or not reserve(&ring.slots, 4 * (volume(grid) + SLACK)):
        return NO_MEMORY
    if field.minutes and fill_cells(field.minutes, volume(grid), field.fill, pulse):
        return STOPPED
    cdef Py_ssize_t[CUBE] steps
    cdef Py_ssize_t i, width, move_count = bit_count(moves.permitted)
    cdef uint32_t* first_slot = <uint32_t*>ring.slots.memory
    cdef uint32_t* head = first_slot
    cdef uint32_t* tail = first_slot
    cdef const uint32_t* front
    cdef uint32_t ways
    cdef int32_t minutes = 0
    list_steps(grid, steps)
    chars += guard_size(grid)
    write_chars(grid, chars, UNCLAIMED)
    for i in range(ends.exits.count):
        chars[cells_in(&ends.exits)[i]] |= IS_EXIT
    for i in range(ends.starts.count):
        tail = claim(chars, cells_in(&ends.starts)[i], tail)

    while head < tail and minutes <= field.limit:
        front, width = head, tail - head
        head = tail = next_front(first_slot, head, tail, move_count)
        for i in range(width):
            if chars[front[i]] & IS_EXIT:
                return minutes
            if field.minutes:
                field.minutes[index_of(grid, front[i])] = minutes
            ways = open_moves(grid, moves, front[i])
            while ways:
                tail = claim(chars, front[i] + steps[lowest_bit(ways)], tail)
                ways &= ways - 1
        if must_stop(pulse, MOVE_CYCLES * move_count * width):
            return STOPPED
        minutes += 1
    return TRAPPED
