"""The queries that the shared ring queue answers, with the shortcuts that a grid allows."""

from libc.stdint cimport INT32_MAX, int32_t, uint8_t

from ...grid.bitmap cimport (
    CellList, Ends, Grid, Triple, append, cells_in, index_of, level_step, open_from, position_of,
    row_step, volume,
)
from ...grid.field cimport Field, fill_cells
from ...grid.memory cimport reserve_dense
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport LATER, NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from .lattice cimport ends_in_rooms, has_rock_pillars, write_room_links
from .links cimport EXIT, WAYS, Walker, links_size, walk, write_links
from .shared cimport (
    CELL_SHIFT, MOST_CHARS, STEP_CYCLES, Shared, advance, enter, finish, take_seat, wrap,
)

cdef enum:
    HALL_FRONT = 192  # entries; a maze seldom has as many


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
    status = enter(shared, seat, grid, &ends.starts, walker)
    if status:
        return status
    shared.seats[seat].answer, shared.seats[seat].began = answer, shared.minutes - walker.minutes
    shared.taken |= 1 << seat
    return LATER


cdef inline int minutes_to_hall(
    Shared* shared, const Grid* grid, const CellList* starts, const CellList* exits, Pulse* pulse
) noexcept nogil:
    """Search until the front is wide, and leave it in `shared.front`. Every way leads through it.

    Returns the front's minutes, or a status. If the front is empty, those are the answer.
    """
    shared.front.count = 0
    if links_size(grid) > MOST_CHARS:
        return UNDECIDED
    cdef int status = finish(shared, pulse) or take_seat(shared, grid, pulse)
    if status:
        return status
    cdef Py_ssize_t i
    write_links(grid, shared.links)
    for i in range(exits.count):
        shared.links[cells_in(exits)[i]] |= EXIT
    shared.seats[0].stride, shared.minutes = 1, 0
    status = enter(shared, 0, grid, starts, Walker(cells_in(starts)[0], 0, WAYS))
    while status == 0 and shared.tail - shared.head < HALL_FRONT:
        if advance(shared, NULL, Field(NULL, 0, 0), False, &pulse.errand):
            return shared.minutes - 1
        if must_stop(pulse, STEP_CYCLES * (shared.head - shared.ring)):
            return STOPPED
        status = 0 if wrap(shared, 0) else TRAPPED
    for i in range(0 if status else shared.tail - shared.head):
        if not append(&shared.front, shared.head[i] >> CELL_SHIFT):
            return NO_MEMORY
    return status or shared.minutes


cdef inline int corridor_field(
    Shared* shared, const Grid* grid, const CellList* starts, bint may_walk, Field field,
    const int32_t* wanted, Pulse* pulse,
) noexcept nogil:
    """Returns TRAPPED once the field is full, or as far as `wanted` if any; or another status.

    No seat may be taken.
    """
    cdef int status = take_seat(shared, grid, pulse)
    if status or fill_cells(field.minutes, volume(grid), field.fill, pulse):
        return status or STOPPED
    write_links(grid, shared.links)
    shared.seats[0].stride = 1
    cdef Walker walker = Walker(cells_in(starts)[0], 0, WAYS)
    if may_walk and starts.count == 1:
        status = walk(grid, shared.links, &walker, field, True, pulse)
        if status != UNDECIDED:
            return status
    status = enter(shared, 0, grid, starts, walker)
    if status:
        return status
    cdef Grid local = grid[0]
    shared.minutes = walker.minutes
    while shared.head < shared.tail and shared.minutes <= field.limit:
        advance(shared, &local, field, True, &pulse.errand)
        if must_stop(pulse, STEP_CYCLES * (shared.head - shared.ring)):
            return STOPPED
        if wanted and wanted[0] != field.fill:
            break
        wrap(shared, 0)
    return TRAPPED


cdef inline int corridor_route(
    Shared* shared, const Grid* grid, const Ends* ends, CellList* route, Pulse* pulse
) noexcept nogil:
    """For one start: append the least route's indices. Returns its minutes, or a status."""
    if links_size(grid) > MOST_CHARS:
        return UNDECIDED
    cdef int32_t* left = <int32_t*>reserve_dense(&shared.field, 4 * volume(grid))
    if left == NULL:
        return NO_MEMORY
    cdef Py_ssize_t step, cell = cells_in(&ends.starts)[0], index = index_of(grid, cell)
    cdef int way, minutes = corridor_field(
        shared, grid, &ends.exits, True, Field(left, INT32_MAX, TRAPPED), left + index, pulse
    )
    if minutes != TRAPPED or left[index] == TRAPPED:
        return minutes
    cdef Py_ssize_t[6] steps = [-level_step(grid), -row_step(grid), -1, 1, 0, 0]
    steps[4], steps[5], minutes = -steps[1], -steps[0], left[index]
    while append(route, index):
        if left[index] == 0:
            return minutes
        for way in range(6):
            step = steps[way]
            if open_from(grid, cell + step) & 1 and (
                left[index_of(grid, cell + step)] == left[index] - 1
            ):
                break
        cell += step
        index = index_of(grid, cell)
    return NO_MEMORY
