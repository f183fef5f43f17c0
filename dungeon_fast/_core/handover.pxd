"""Moves the start's front between the ring queue and the wavefront.

Their fronts cross each other, so the cells that change hands go by timetable. The fronts
just before those are closed. Cells further back may look open to the engine that takes
over, but it cannot get past the closed ones to reach them.
"""

from libc.stdint cimport uint8_t, uint32_t

from .goals cimport is_reached
from .planes cimport (
    Planes, Spot, cell_at, headway_of, lane_of, load_planes, offset_of, spot_of, vector,
)
from .queue cimport enter
from .ring cimport FROM_START, OPEN, Front, verdict, width
from .scratch cimport Scratch
from .simd cimport LANES, lowest_bit, set_lanes
from .spread cimport spread
from .status cimport NO_MEMORY, TRAPPED, UNDECIDED
from .timetable cimport Arrival, Timetable, arrivals, book, is_due, sort_arrivals
from .wave cimport Box, clear_fronts, cover_spot, roll


cdef inline Py_ssize_t headway(const Scratch* scratch, uint32_t cell) noexcept nogil:
    return headway_of(&scratch.wave.planes, spot_of(&scratch.wave.planes, &scratch.grid, cell))


cdef inline bint start_wave(
    Scratch* scratch, const uint32_t* cells, Py_ssize_t count, int minutes
) noexcept nogil:
    """Begin a wave at cells that are `minutes` away. False if memory has run out."""
    cdef Py_ssize_t i
    if scratch.wave.planes.open == NULL:
        if not load_planes(&scratch.wave.planes, &scratch.grid, &scratch.planes):
            return False
    clear_fronts(&scratch.wave)
    scratch.timetable.next = scratch.timetable.count = 0
    for i in range(count):
        if not book(&scratch.timetable, minutes - headway(scratch, cells[i]), cells[i]):
            return False
    return sort_arrivals(&scratch.timetable) and skip_to_next_arrival(scratch)


cdef inline bint ring_to_wave(Scratch* scratch, const Front* before) noexcept nogil:
    """`before` is the start's front one minute ago, whose slots are still intact."""
    cdef Planes* planes = &scratch.wave.planes
    cdef const Front* front = &scratch.queue.start
    cdef Py_ssize_t i
    cdef Spot spot
    if not start_wave(scratch, front.head, width(front), front.minutes):
        return False
    for i in range(width(before)):
        spot = spot_of(planes, &scratch.grid, before.head[i])
        planes.open[offset_of(planes, spot)] &= ~(<uint32_t>1 << spot.bit)
    for i in range(width(front)):  # some may come back before their turn
        scratch.queue.board.chars[front.head[i]] |= 1 << FROM_START
    return True


cdef inline bint skip_to_next_arrival(Scratch* scratch) noexcept nogil:
    """For a wave that has no front. False if none is to come."""
    if scratch.timetable.next == scratch.timetable.count:
        return False
    cdef Arrival arrival = arrivals(&scratch.timetable)[scratch.timetable.next]
    scratch.wave.lag = arrival.time - 1
    scratch.wave.parity = spot_of(&scratch.wave.planes, &scratch.grid, arrival.cell).parity ^ 1
    return True


cdef inline void roll_with_arrivals(Scratch* scratch) noexcept nogil:
    cdef Timetable* table = &scratch.timetable
    cdef Planes* planes = &scratch.wave.planes
    cdef Py_ssize_t i, first = table.next
    cdef Spot spot
    while is_due(table, scratch.wave.lag + 1):
        spot = spot_of(planes, &scratch.grid, arrivals(table)[table.next].cell)
        planes.seeds[lane_of(planes, spot)] |= <uint32_t>1 << spot.bit
        cover_spot(&scratch.wave, spot)
        table.next += 1
    roll(&scratch.wave, table.next > first)
    for i in range(first, table.next):
        spot = spot_of(planes, &scratch.grid, arrivals(table)[i].cell)
        planes.seeds[lane_of(planes, spot)] = 0


cdef inline void close_fronts(Scratch* scratch) noexcept nogil:
    """Close the wave's two fronts to the ring queue, which may take over two rolls later."""
    scratch.queue.traceable = False
    pass_fronts(scratch, False)


cdef inline int wave_to_ring(Scratch* scratch) noexcept nogil:
    """Hand over the fronts, the cells still to join them, and the goal reached, if any."""
    cdef Timetable* table = &scratch.timetable
    cdef Arrival goal = scratch.goals.soonest
    cdef Py_ssize_t i
    for i in range(table.next, table.count):
        arrivals(table)[i].time += headway(scratch, arrivals(table)[i].cell)
    if is_reached(&scratch.goals) and not book(table, goal.time, goal.cell):
        return NO_MEMORY
    if not (pass_fronts(scratch, True) and sort_arrivals(table)):
        return NO_MEMORY
    scratch.queue.start.tail = scratch.queue.start.ring
    return admit_arrivals(scratch)


cdef inline int admit_arrivals(Scratch* scratch) noexcept nogil:
    """Spread the start's front alone, until all of the timetable has joined it."""
    cdef Timetable* table = &scratch.timetable
    cdef Front* start = &scratch.queue.start
    cdef Front* exit = &scratch.queue.exit
    cdef int due, answer = TRAPPED
    cdef uint8_t common
    while table.next < table.count and (answer == TRAPPED or answer == UNDECIDED):
        due = arrivals(table)[table.next].time
        if answer == TRAPPED:  # there is no front, so nothing happens until then
            start.head, start.minutes = start.tail, due
        if start.minutes < due:
            answer = spread(scratch, start, exit, False, due, NULL)
            continue
        common = OPEN
        while is_due(table, due):
            common &= enter(scratch.queue.board, start, arrivals(table)[table.next].cell)
            table.next += 1
        answer = verdict(start, exit, common)
    return answer


cdef inline bint pass_fronts(Scratch* scratch, bint to_book) noexcept nogil:
    cdef Box box = scratch.wave.box
    cdef Py_ssize_t parity, layer, slice_, at
    cdef Spot spot
    for parity in range(2):
        for layer in range(box.layers.first, box.layers.end):
            for at in range(box.lanes.first // LANES, box.lanes.end // LANES):
                for slice_ in range(box.slices.first, box.slices.end):
                    spot = Spot(parity, layer, slice_, at * LANES, 0)
                    if not pass_vector(scratch, spot, to_book):
                        return False
    return True


cdef inline bint pass_vector(Scratch* scratch, Spot spot, bint to_book) noexcept nogil:
    cdef const Planes* planes = &scratch.wave.planes
    cdef const uint32_t* front = planes.fronts + offset_of(planes, spot)
    cdef Py_ssize_t first = spot.lane, lag = scratch.wave.lag - (spot.parity != scratch.wave.parity)
    cdef uint32_t cell, bits, in_use = set_lanes(vector(front))
    while in_use:
        spot.lane, bits = first + lowest_bit(in_use), front[lowest_bit(in_use)]
        in_use &= in_use - 1
        while bits:
            spot.bit = lowest_bit(bits)
            bits &= bits - 1
            cell = cell_at(planes, spot)
            if not to_book:
                scratch.queue.board.chars[cell] &= ~(1 << FROM_START)
            elif not book(&scratch.timetable, lag + headway_of(planes, spot), cell):
                return False
    return True
