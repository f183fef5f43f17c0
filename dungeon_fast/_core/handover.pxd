"""Moves the start's front between the ring queue and the wavefront.

Only the front and the one before it change hands. Cells further back may look open to
the engine that takes over, but it cannot get past those two fronts to reach them.
"""

from libc.stdint cimport uint32_t

from .grid cimport Grid
from .queue cimport Queue, enter
from .ring cimport FROM_START, Front
from .simd cimport LANES, any_bit, lowest_bit
from .wave cimport Wave, cell_at, clear_fronts, mark, vector


cdef inline void ring_to_wave(
    Wave* wave, const Grid* grid, const Front* before, const Front* front
) noexcept nogil:
    """`before` is a copy of `front` from one minute ago, whose slots are still intact."""
    cdef Py_ssize_t i
    clear_fronts(wave)
    for i in range(before.tail - before.head):
        mark(wave, grid, before.head[i])
    for i in range(front.tail - front.head):
        mark(wave, grid, front.head[i])


cdef inline void wave_to_ring(const Wave* wave, const Grid* grid, Queue* queue) noexcept nogil:
    cdef Py_ssize_t strip, at, lane
    cdef const uint32_t* row
    cdef uint32_t bits, cell
    cdef int colour
    queue.traceable = False
    queue.start.head = queue.start.tail = queue.start.ring
    for colour in range(2):
        for strip in range(wave.strips):
            row = wave.fronts + colour * wave.plane + strip * wave.strip
            for at in range(wave.first // LANES, wave.last // LANES):
                if not any_bit(vector(row + at * LANES)):
                    continue
                for lane in range(at * LANES, (at + 1) * LANES):
                    bits = row[lane]
                    while bits:
                        cell = cell_at(wave, grid, colour, strip, lane, lowest_bit(bits))
                        bits &= bits - 1
                        if colour == wave.colour:
                            enter(queue.board, &queue.start, cell)
                        else:
                            queue.board.chars[cell] &= ~(1 << FROM_START)
