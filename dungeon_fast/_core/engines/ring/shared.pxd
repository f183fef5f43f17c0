"""The ring queue, tuned for corridors: several dungeons share one breadth-first search.

A thin front waits for each load, so up to eight take turns, each in a seat of its own. An entry is

    cell << 9 | seat << 6 | the ways that it may go on by

and a step has no branch: it clears the cell's char, and stores one vector with an entry for every
open way. A cell may thus be queued twice, but the second entry finds no way open.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memmove, memset

from ...grid.bitmap cimport Ends, Grid, cells_in, index_of, level_step, row_step, volume
from ...grid.field cimport Field, fill_cells
from ...grid.memory cimport Block, release, reserve, reserve_dense
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport LATER, NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport eight_lanes, inlined_int, lowest_bit, unlikely
from .links cimport EXIT, FRESH, WAYS, Walker, links_size, list_ways, walk, write_links
from .queue cimport SLACK, next_front

cdef enum:
    SEATS = 8
    SEAT_BITS = (SEATS - 1) << 6
    CELL_SHIFT = 9
    MOST_CHARS = 1 << (32 - CELL_SHIFT)
    # Dungeons share the queue while their chars fit this. More would leave the cache.
    SHARED_CHARS = 1 << 20
    CENSUS_MINUTES = 64  # between two looks for a front that has died
    STEP_CYCLES = 5


cdef struct Seat:
    int32_t* answer
    Py_ssize_t began  # the queue's minute when the dungeon's was 0
    Py_ssize_t row_step, level_step  # that its table was made for


cdef struct Shared:
    Block chars, slots, tables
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
    if own.row_step == row_step(grid) + 1 and own.level_step == level_step(grid):
        return
    own.row_step, own.level_step = row_step(grid) + 1, level_step(grid)  # a zeroed seat has none
    cdef uint32_t* table = <uint32_t*>memset(shared.table + 64 * 8 * seat, 0, 32)
    cdef uint32_t* adds
    cdef Py_ssize_t[6] steps
    cdef int way, others
    list_ways(grid, steps)
    for way in range(6):  # each set of ways is a smaller set and one way more
        memcpy(table + (8 << way), table, 32 << way)
        for others in range(1 << way):
            adds = table + 8 * (others | 1 << way)
            adds[adds[7]] = <uint32_t>steps[way] << CELL_SHIFT | WAYS & ~(1 << (way ^ 1))
            adds[7] += 1


cdef inline inlined_int advance(
    Shared* shared, Py_ssize_t last, const Grid* grid, int32_t* field, bint has_field
) noexcept nogil:
    """Run up to the minute `last`, or until exits are reached. Returns their seats."""
    cdef uint8_t* links = shared.links
    cdef const uint32_t* table = shared.table
    cdef uint32_t* head = shared.head
    cdef uint32_t* tail = shared.tail
    cdef const uint32_t* at
    cdef const uint32_t* end
    cdef const uint32_t* adds
    cdef int32_t* noted
    cdef int32_t nowhere
    cdef uint32_t entry, found, arrived = 0
    cdef Py_ssize_t minutes = shared.minutes
    while head < tail and minutes < last and not arrived:
        at, end = head, tail
        head = tail = next_front(shared.ring, head, tail, 6)
        while at < end:
            entry = at[0]
            at += 1
            found = links[entry >> CELL_SHIFT]
            links[entry >> CELL_SHIFT] = 0
            if has_field:
                noted = field + index_of(grid, entry >> CELL_SHIFT)
                (noted if found else &nowhere)[0] = minutes
            elif unlikely(found & EXIT):
                arrived |= 1 << (entry >> 6 & SEATS - 1)
            adds = table + 8 * (entry & (found & WAYS | SEAT_BITS))
            (<eight_lanes*>tail)[0] = (<const eight_lanes*>adds)[0] + (entry & ~<uint32_t>WAYS)
            tail += adds[7]
        minutes += 1
    shared.head, shared.tail, shared.minutes = head, tail, minutes
    return arrived


cdef inline int free_a_seat(Shared* shared, Pulse* pulse) noexcept nogil:
    """Run until some dungeon has its answer. Returns 0 or STOPPED."""
    cdef uint32_t seat, arrived = 0, alive = shared.taken, ended
    cdef uint32_t* kept
    cdef Py_ssize_t i
    while alive == shared.taken:
        arrived = advance(shared, shared.minutes + CENSUS_MINUTES, NULL, NULL, False)
        alive, kept = 0, shared.head
        for i in range(shared.tail - shared.head):
            kept[0] = shared.head[i]
            seat = 1 << (kept[0] >> 6 & SEATS - 1) & ~arrived
            alive, kept = alive | seat, kept + (seat != 0)
        shared.tail = kept
        if must_stop(pulse, STEP_CYCLES * CENSUS_MINUTES * (kept - shared.head + 4)):
            return STOPPED
    ended, shared.taken = shared.taken & ~alive, alive
    while ended:
        i = lowest_bit(ended)
        shared.seats[i].answer[0] = (
            shared.minutes - 1 - shared.seats[i].began if arrived >> i & 1 else TRAPPED
        )
        ended &= ended - 1
    return 0


cdef inline int finish(Shared* shared, Pulse* pulse) noexcept nogil:
    """Write every answer that is still owed. Returns 0 or STOPPED."""
    while shared.taken:
        if free_a_seat(shared, pulse):
            return STOPPED
    return 0


cdef inline int take_seat(Shared* shared, const Grid* grid, Pulse* pulse) noexcept nogil:
    """Returns a free seat that holds the grid's links, or a status."""
    cdef Py_ssize_t size = links_size(grid)
    if size > shared.seat_size or shared.seat_count < SEATS and 2 * size < shared.seat_size:
        if finish(shared, pulse):
            return STOPPED
        if not make_seats(shared, size + size // 8 // 64 * 64 * (size < SHARED_CHARS)):
            return NO_MEMORY
    if shared.taken == (1U << shared.seat_count) - 1 and free_a_seat(shared, pulse):
        return STOPPED
    cdef int seat = lowest_bit(~shared.taken)
    write_links(grid, shared.links + seat * shared.seat_size)
    return STOPPED if must_stop(pulse, size // 4) else seat


cdef inline int enter(
    Shared* shared, int seat, const Grid* grid, const Ends* ends, Walker walker
) noexcept nogil:
    """Queue the walker, or else all starts. Returns 0 or a status."""
    cdef Py_ssize_t i, first = seat * shared.seat_size
    if shared.seat_size > MOST_CHARS or shared.taken and ends.starts.count > 1:
        return UNDECIDED
    if not shared.taken and not make_ring(shared, ends.starts.count):
        return NO_MEMORY
    i = shared.tail - shared.head  # the seat's cells are new, so this counts as a wrap
    shared.head, shared.tail = <uint32_t*>memmove(shared.ring, shared.head, 4 * i), shared.ring + i
    write_table(shared, seat, grid)
    for i in range(ends.starts.count):
        shared.tail[i] = (
            (first + (cells_in(&ends.starts)[i] if i else walker.cell)) << CELL_SHIFT
            | seat << 6 | walker.ways
        )
    shared.tail += ends.starts.count
    return 0


cdef inline int corridor_minutes(
    Shared* shared, const Grid* grid, const Ends* ends, bint may_walk, int32_t* answer, Pulse* pulse
) noexcept nogil:
    """The minutes or a status. After LATER, `answer` is written by finish() at the latest."""
    cdef int status, seat = take_seat(shared, grid, pulse)
    if seat < 0:
        return seat
    cdef uint8_t* links = shared.links + seat * shared.seat_size
    cdef Walker walker = Walker(cells_in(&ends.starts)[0], 0, WAYS)
    cdef Py_ssize_t i
    for i in range(ends.exits.count):
        links[cells_in(&ends.exits)[i]] |= EXIT
    if may_walk and ends.starts.count == 1:
        status = walk(grid, links, &walker, Field(NULL, 0, 0), False, pulse)
        if status != UNDECIDED:
            return status
    status = enter(shared, seat, grid, ends, walker)
    if status:
        return status
    shared.seats[seat].answer, shared.seats[seat].began = answer, shared.minutes - walker.minutes
    shared.taken |= 1 << seat
    return LATER


cdef inline int corridor_field(
    Shared* shared, const Grid* grid, const Ends* ends, bint may_walk, Field field, Pulse* pulse
) noexcept nogil:
    """No seat may be taken. Returns TRAPPED once the field is full, or another status."""
    cdef int status = take_seat(shared, grid, pulse)
    if status or fill_cells(field.minutes, volume(grid), field.fill, pulse):
        return status or STOPPED
    cdef Walker walker = Walker(cells_in(&ends.starts)[0], 0, WAYS)
    if may_walk and ends.starts.count == 1:
        status = walk(grid, shared.links, &walker, field, True, pulse)
        if status != UNDECIDED:
            return status
    status = enter(shared, 0, grid, ends, walker)
    if status:
        return status
    cdef Grid local = grid[0]
    cdef Py_ssize_t end = <Py_ssize_t>field.limit + 1
    shared.minutes = walker.minutes
    while shared.head < shared.tail and shared.minutes < end:
        advance(shared, min(shared.minutes + CENSUS_MINUTES, end), &local, field.minutes, True)
        if must_stop(pulse, STEP_CYCLES * CENSUS_MINUTES * (shared.tail - shared.head + 4)):
            return STOPPED
    return TRAPPED
