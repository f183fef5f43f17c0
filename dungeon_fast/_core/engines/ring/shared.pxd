"""The ring queue, tuned for corridors: several dungeons share one breadth-first search.

A thin front waits for each load, so up to 16 take turns, each in a seat of its own. An entry is

    cell << 10 | seat << 6 | the ways that it may go on by

and a step has no branch: it clears the cell's char, and stores one vector with an entry for every
open way. A cell may thus be queued twice, but the second entry finds no way open.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcmp, memcpy, memset

from ...grid.bitmap cimport CellList, Grid, cells_in, index_of
from ...grid.field cimport Field
from ...grid.memory cimport Block, release, reserve, reserve_dense
from ...grid.pulse cimport Errand, Pulse, fetch_line, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport apart_int, eight_lanes, inlined_int, lowest_bit, unlikely
from .links cimport EXIT, WAYS, Walker, links_size, list_ways
from .queue cimport SLACK

cdef enum:
    SEATS = 16
    SEAT_BITS = (SEATS - 1) << 6
    CELL_SHIFT = 10
    MOST_CHARS = 1 << (32 - CELL_SHIFT)
    # Dungeons share the queue while their chars fit this. More would leave the cache.
    SHARED_CHARS = 1 << 21
    # Steps between two wraps. More notice a dead front later, and fewer copy the fronts more often.
    LAP = 1024
    STEP_CYCLES = 5


cdef struct Seat:
    int32_t* answer
    Py_ssize_t began  # the queue's minute when the dungeon's was 0
    int stride  # the moves in one of its steps: 2 on a lattice
    Py_ssize_t[6] steps  # that its table was made for


cdef struct Shared:
    Block chars, slots, tables
    CellList front  # corridors.pxd's, as is the next
    Block field
    uint8_t* links
    uint32_t* ring
    uint32_t* head
    uint32_t* tail
    # For each seat and set of open ways, what they add to an entry; the eighth is their number.
    uint32_t* table
    Py_ssize_t seat_size, seat_count, minutes
    uint32_t taken  # a bit for each seat
    Seat[SEATS] seats


cdef inline void release_shared(Shared* shared) noexcept nogil:
    release(&shared.chars)
    release(&shared.slots)
    release(&shared.tables)
    release(&shared.front.block)
    release(&shared.field)


cdef inline bint make_seats(Shared* shared, Py_ssize_t size) noexcept nogil:
    """No seat may be taken. False if memory has run out."""
    cdef Py_ssize_t count = min(max(SHARED_CHARS // size, 1), <int>SEATS)
    if shared.table == NULL:
        shared.table = <uint32_t*>reserve_dense(&shared.tables, SEATS * 64 * 32)
    shared.links = <uint8_t*>reserve_dense(&shared.chars, count * size)
    shared.seat_size, shared.seat_count = size if shared.links and shared.table else 0, count
    return shared.seat_size != 0


cdef inline bint make_ring(Shared* shared, Py_ssize_t starts) noexcept nogil:
    """Between two wraps, each cell adds six entries at most. Few pages are ever touched."""
    cdef Py_ssize_t slots = 6 * shared.seat_count * shared.seat_size + starts + SLACK
    if not reserve(&shared.slots, 4 * slots):
        return False
    shared.head = shared.tail = shared.ring = <uint32_t*>shared.slots.memory
    return True


cdef inline void write_table(Shared* shared, int seat, const Grid* grid) noexcept nogil:
    cdef Seat* own = &shared.seats[seat]
    cdef Py_ssize_t[6] steps
    list_ways(grid, own.stride, steps)
    if memcmp(steps, own.steps, sizeof(steps)) == 0:
        return
    memcpy(own.steps, steps, sizeof(steps))
    cdef uint32_t* table = <uint32_t*>memset(shared.table + 64 * 8 * seat, 0, 32)
    cdef uint32_t* adds
    cdef int way, others
    for way in range(6):  # each set of ways is a smaller set and one way more
        memcpy(table + (8 << way), table, 32 << way)
        for others in range(1 << way):
            adds = table + 8 * (others | 1 << way)
            adds[adds[7]] = <uint32_t>steps[way] << CELL_SHIFT | WAYS & ~(1 << (way ^ 1))
            adds[7] += 1


cdef inline inlined_int advance(
    Shared* shared, const Grid* grid, Field field, bint has_field, Errand* shared_errand
) noexcept nogil:
    """Take LAP steps or so, in whole minutes. Returns the seats that have reached an exit."""
    cdef uint8_t* links = shared.links
    cdef const uint32_t* table = shared.table
    cdef uint32_t* head = shared.head
    cdef uint32_t* tail = shared.tail
    cdef const uint32_t* end
    cdef const uint32_t* adds
    cdef int32_t* noted
    cdef int32_t nowhere
    cdef uint32_t entry, found, arrived = 0
    cdef Py_ssize_t minutes = shared.minutes, lap = LAP + 16 * (tail - head)
    cdef Errand errand = shared_errand[0]
    while head < tail and head - shared.ring < lap and not arrived:
        if has_field and minutes > field.limit:
            break
        end = tail
        while head < end:
            entry = head[0]
            head += 1
            found = links[entry >> CELL_SHIFT]
            links[entry >> CELL_SHIFT] = 0
            if has_field:
                noted = field.minutes + index_of(grid, entry >> CELL_SHIFT)
                (noted if found else &nowhere)[0] = minutes
            elif unlikely(found & EXIT):
                arrived |= 1 << (entry >> 6 & SEATS - 1)
            adds = table + 8 * (entry & (found & WAYS | SEAT_BITS))
            (<eight_lanes*>tail)[0] = (<const eight_lanes*>adds)[0] + (entry & ~<uint32_t>WAYS)
            tail += adds[7]
        minutes += 1
        fetch_line(&errand)
        fetch_line(&errand)
    shared.head, shared.tail, shared.minutes, shared_errand[0] = head, tail, minutes, errand
    return arrived


cdef inline uint32_t wrap(Shared* shared, uint32_t dropped) noexcept nogil:
    """Go back to the ring's first slot, with the entries of all but the `dropped` seats.

    Returns the seats that still have entries.
    """
    cdef uint32_t* kept = shared.ring
    cdef uint32_t seat, alive = 0
    cdef Py_ssize_t i
    for i in range(shared.tail - shared.head):
        kept[0] = shared.head[i]
        seat = 1 << (kept[0] >> 6 & SEATS - 1) & ~dropped
        alive, kept = alive | seat, kept + (seat != 0)
    shared.head, shared.tail = shared.ring, kept
    return alive


cdef inline apart_int free_a_seat(Shared* shared, Pulse* pulse) noexcept nogil:
    """Run until some dungeon has its answer. Returns 0 or STOPPED."""
    cdef uint32_t ended, arrived = 0, alive = shared.taken
    cdef int seat, minutes
    while alive == shared.taken:
        arrived = advance(shared, NULL, Field(NULL, 0, 0), False, &pulse.errand)
        if must_stop(pulse, STEP_CYCLES * (shared.head - shared.ring)):
            return STOPPED
        alive = wrap(shared, arrived)
    ended, shared.taken = shared.taken & ~alive, alive
    while ended:
        seat = lowest_bit(ended)
        minutes = (shared.minutes - 1 - shared.seats[seat].began) * shared.seats[seat].stride
        shared.seats[seat].answer[0] = minutes if arrived >> seat & 1 else TRAPPED
        ended &= ended - 1
    return 0


cdef inline int finish(Shared* shared, Pulse* pulse) noexcept nogil:
    """Write every answer that is still owed. Returns 0 or STOPPED."""
    while shared.taken:
        if free_a_seat(shared, pulse):
            return STOPPED
    return 0


cdef inline int take_seat(Shared* shared, const Grid* grid, Pulse* pulse) noexcept nogil:
    """Returns a free seat that has room for the grid's links, or a status."""
    cdef Py_ssize_t size = links_size(grid)
    if size > shared.seat_size or shared.seat_count < SEATS and 2 * size < shared.seat_size:
        if finish(shared, pulse):
            return STOPPED
        if not make_seats(shared, size + size // 8 // 64 * 64 * (size < SHARED_CHARS)):
            return NO_MEMORY
    if shared.taken == (1U << shared.seat_count) - 1 and free_a_seat(shared, pulse):
        return STOPPED
    return STOPPED if must_stop(pulse, size // 4) else lowest_bit(~shared.taken)


cdef inline int enter(
    Shared* shared, int seat, const Grid* grid, const CellList* starts, Walker walker
) noexcept nogil:
    """Queue the walker, or else all starts. Returns 0 or a status."""
    cdef Py_ssize_t i, first = seat * shared.seat_size
    if shared.seat_size > MOST_CHARS or shared.taken and starts.count > 1:
        return UNDECIDED
    if not shared.taken and not make_ring(shared, starts.count):
        return NO_MEMORY
    write_table(shared, seat, grid)
    for i in range(starts.count):
        shared.tail[i] = (
            (first + (cells_in(starts)[i] if i else walker.cell)) << CELL_SHIFT
            | seat << 6 | walker.ways
        )
    shared.tail += starts.count
    return 0
