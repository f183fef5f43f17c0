"""Searches that keep each cell's minutes: distance fields and routes."""

from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from .choose cimport begin_in_ring
from .grid cimport Grid, cells_in, open_from, volume
from .pulse cimport must_stop
from .ring cimport FROM_EXIT, Board, Front
from .scratch cimport Scratch
from .spread cimport spread
from .status cimport NO_MEMORY, STOPPED, UNDECIDED
from .times cimport Times, index_of, note, times_in


cdef inline int flood(
    Scratch* scratch, Front* front, Front* other, int limit, const Times* times
) noexcept nogil:
    """Spread `front` alone, until it dies, meets `other` or (UNDECIDED) reaches `limit`."""
    cdef int answer = begin_in_ring(scratch)
    if answer != NO_MEMORY:
        note(times, front.head, front.tail, 0, 0)
    while answer == UNDECIDED and front.minutes < limit:
        answer = spread(scratch, front, other, False, limit, times)
    return answer


cdef inline int fill_distances(Scratch* scratch, int limit, int32_t* out) noexcept nogil:
    """Write the minutes from `scratch.starts` for every index. Returns a status."""
    cdef Times times = times_in(out, &scratch.grid)
    cdef Py_ssize_t first, count, cells = volume(&scratch.grid)
    for first in range(0, cells, 1 << 20):  # in pieces: fresh pages are slow to fill
        count = min(cells - first, 1 << 20)
        memset(out + first, -1, 4 * count)
        if must_stop(&scratch.pulse, 4 * count):
            return STOPPED
    scratch.exits.count = 0
    return flood(scratch, &scratch.queue.start, &scratch.queue.exit, limit, &times)


cdef inline int time_from_exits(Scratch* scratch, const Times* times) noexcept nogil:
    """Note the minutes from the exits as far as the nearest start, and return those.

    Only cells that are reached get an entry, so `times` need not be cleared.
    """
    return flood(scratch, &scratch.queue.exit, &scratch.queue.start, INT_MAX, times)


cdef inline void trace_route(
    const Scratch* scratch, const Times* times, int minutes, uint32_t* indices
) noexcept nogil:
    """Write the minutes + 1 indices of the route that time_from_exits() has found."""
    cdef Board board = scratch.queue.board
    cdef Py_ssize_t[6] ascending = [-board.level_step, -board.row_step, -1, 1, 0, 0]
    cdef Py_ssize_t i, cell = scratch.grid.size
    cdef int left
    ascending[4], ascending[5] = board.row_step, board.level_step
    for i in range(scratch.starts.count):
        if is_timed(&scratch.grid, board, cells_in(&scratch.starts)[i]):
            cell = min(cell, <Py_ssize_t>cells_in(&scratch.starts)[i])
    indices[0] = index_of(times, cell)
    for left in range(minutes - 1, -1, -1):
        for i in range(6):
            if (
                is_timed(&scratch.grid, board, cell + ascending[i])
                and times.minutes[index_of(times, cell + ascending[i])] == left
            ):
                cell += ascending[i]
                break
        indices[minutes - left] = index_of(times, cell)


cdef inline bint is_timed(const Grid* grid, Board board, Py_ssize_t cell) noexcept nogil:
    return (
        0 <= cell < grid.size
        and open_from(grid, cell) & 1
        and not board.chars[cell] >> FROM_EXIT & 1
    )
