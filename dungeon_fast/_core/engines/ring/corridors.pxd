"""The queries that the shared ring queue answers, with the shortcuts that a grid allows."""

from libc.stdint cimport int32_t, uint8_t

from ...grid.bitmap cimport Ends, Grid, Triple, cells_in, position_of, volume
from ...grid.field cimport Field, fill_cells
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport LATER, STOPPED, TRAPPED, UNDECIDED
from .lattice cimport ends_in_rooms, has_rock_pillars, write_room_links
from .links cimport EXIT, WAYS, Walker, walk, write_links
from .shared cimport MOST_CHARS, STEP_CYCLES, Shared, advance, enter, take_seat, wrap


cdef struct Shortcuts:
    bint walk, lattice  # whether they may be taken


cdef inline int corridor_minutes(
    Shared* shared, const Grid* grid, const Ends* ends, Shortcuts shortcuts, int32_t* answer,
    Pulse* pulse,
) noexcept nogil:
    """The minutes or a status. After LATER, `answer` is written by finish() at the latest."""
    cdef int status, seat = take_seat(shared, grid, pulse)
    if seat < 0:
        return seat
    cdef uint8_t* links = shared.links + seat * shared.seat_size
    cdef Walker walker = Walker(cells_in(&ends.starts)[0], 0, WAYS)
    cdef Triple start = position_of(grid, walker.cell)
    cdef bint is_lattice = (
        shortcuts.lattice and shared.seat_size <= MOST_CHARS and ends_in_rooms(grid, ends)
        and has_rock_pillars(grid[0], start)
    )
    if is_lattice:
        write_room_links(grid[0], start, links)
    else:
        write_links(grid, links)
    shared.seats[seat].stride = 1 + is_lattice
    cdef Py_ssize_t i
    for i in range(ends.exits.count):
        links[cells_in(&ends.exits)[i]] |= EXIT
    if shortcuts.walk and ends.starts.count == 1 and not is_lattice:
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
    write_links(grid, shared.links)
    shared.seats[0].stride = 1
    cdef Walker walker = Walker(cells_in(&ends.starts)[0], 0, WAYS)
    if may_walk and ends.starts.count == 1:
        status = walk(grid, shared.links, &walker, field, True, pulse)
        if status != UNDECIDED:
            return status
    status = enter(shared, 0, grid, ends, walker)
    if status:
        return status
    cdef Grid local = grid[0]
    shared.minutes = walker.minutes
    while shared.head < shared.tail and shared.minutes <= field.limit:
        advance(shared, &local, field, True, &pulse.errand)
        if must_stop(pulse, STEP_CYCLES * (shared.head - shared.ring)):
            return STOPPED
        wrap(shared, 0)
    return TRAPPED
