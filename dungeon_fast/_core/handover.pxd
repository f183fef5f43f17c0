"""Moves the start's front between the ring queue and the wavefront.

Only the front and the one before it change hands. Cells further back may look open to
the engine that takes over, but it cannot get past those two fronts to reach them.
"""

from libc.stdint cimport uint32_t

from .grid cimport Grid
from .planes cimport Spot, cell_at, offset_of, spot_of, vector
from .queue cimport Queue, enter
from .ring cimport FROM_START, Front, width
from .simd cimport LANES, any_bit, lowest_bit
from .wave cimport Wave, clear_fronts, mark


cdef inline void ring_to_wave(
    Wave* wave, const Grid* grid, const Front* before, const Front* front
) noexcept nogil:
    """`before` is a copy of `front` from one minute ago, whose slots are still intact."""
    cdef Py_ssize_t i
    clear_fronts(wave)
    for i in range(width(before)):
        mark(wave, spot_of(&wave.planes, grid, before.head[i]))
    for i in range(width(front)):
        mark(wave, spot_of(&wave.planes, grid, front.head[i]))


cdef inline void wave_to_ring(const Wave* wave, Queue* queue) noexcept nogil:
    cdef Py_ssize_t colour, strip, at
    queue.traceable = False
    queue.start.head = queue.start.tail = queue.start.ring
    for colour in range(2):
        for strip in range(wave.first_strip, wave.last_strip):
            for at in range(wave.spans[strip].first // LANES, wave.spans[strip].last // LANES):
                vector_to_ring(wave, Spot(colour, strip, at * LANES, 0), queue)


cdef inline void vector_to_ring(const Wave* wave, Spot spot, Queue* queue) noexcept nogil:
    cdef const uint32_t* at = wave.planes.fronts + offset_of(&wave.planes, spot)
    cdef Py_ssize_t lane, cell
    cdef uint32_t bits
    if not any_bit(vector(at)):
        return
    for lane in range(LANES):
        bits = at[lane]
        while bits:
            cell = cell_at(
                &wave.planes, Spot(spot.colour, spot.strip, spot.lane + lane, lowest_bit(bits))
            )
            bits &= bits - 1
            if spot.colour == wave.colour:
                enter(queue.board, &queue.start, cell)
            else:
                queue.board.chars[cell] &= ~(1 << FROM_START)
