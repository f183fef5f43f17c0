"""The least of the quickest routes, from what A* on tiles has left after a search from the exit.

A* stops as soon as it meets the start, so its last round is not complete, and a cell that it has
not seen may still lie on the least route. Such a cell has as many detours as the start, so it is
on a straight way from there. The trace tries those too, depth first, and backs out of dead ends.
"""

from libc.stdint cimport int32_t, uint32_t

from ...grid.bitmap cimport one_bit
from ...grid.cells cimport Index, Triple, index_at, is_inside, manhattan, moved, position_at
from ...grid.memory cimport List, items_of, make_room_for
from ...grid.moves cimport offset_of, take_least
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...model.query cimport TRAPPED
from ...simd.system cimport invariant
from .marks cimport mark_seen
from .rounds cimport DetourSearch
from .tiling cimport Spot, Tiling, spot_at
from .times cimport note_time, time_at

cdef enum:
    BACKTRACK_CYCLES = 60


cdef struct Trace:
    const Tiling* tiling
    DetourSearch* search
    Triple start, exit
    Py_ssize_t minutes


cdef inline bint may_lead_on(const Trace* trace, Triple at, Py_ssize_t steps) noexcept nogil:
    """Whether a quickest route can be `at` that position after so many `steps`."""
    cdef Spot spot = spot_at(trace.tiling, at)
    cdef int32_t detours = time_at(trace.search.times, &trace.search.marks, spot)
    cdef Py_ssize_t from_start = manhattan(at, trace.start)
    cdef Py_ssize_t left = trace.minutes - steps
    if detours != TRAPPED:  # the cell's bound, less its estimate, is its minutes to the exit
        return manhattan(trace.exit, trace.start) + 2 * detours - from_start == left
    return (
        from_start == steps
        and trace.tiling.tiles[spot.tile].open >> spot.bit & 1
        and manhattan(at, trace.exit) <= left
    )


cdef inline int mark_dead_end(const Trace* trace, Triple at) except -1 nogil:
    """Give the cell more detours than any quickest route has, so that it is not tried again."""
    cdef Spot spot = spot_at(trace.tiling, at)
    cdef DetourSearch* search = trace.search
    cdef bint is_first = mark_seen(&search.marks, spot.tile, one_bit(spot.bit))
    return note_time(search.times, spot.tile, one_bit(spot.bit), search.detours + 1, is_first)


cdef inline int backtrack_route(
    const Map* map, const Tiling* tiling, DetourSearch* search, Triple start, Triple exit,
    List* route, Work* work,
) except -1 nogil:
    """Append the route, always by the least move that may lead on."""
    cdef Py_ssize_t minutes = manhattan(start, exit) + 2 * search.detours
    cdef Trace trace = Trace(tiling, search, start, exit, minutes)
    cdef Triple shape = map.grid.shape
    cdef Triple[6] offsets
    cdef uint32_t moves = map.moves.permitted
    cdef int i, move_count = 0
    while moves:
        offsets[move_count] = offset_of(take_least(&moves))
        move_count += 1

    make_room_for(route, minutes + 1)
    cdef uint32_t* indices = items_of(route) + route.count
    cdef Triple near, at = start
    cdef Py_ssize_t steps = 0
    route.count += minutes + 1
    indices[0] = index_at(shape, at).value
    while steps < minutes:
        for i in range(move_count):
            near = moved(at, offsets[i])
            if is_inside(shape, near) and may_lead_on(&trace, near, steps + 1):
                at = near
                steps += 1
                indices[steps] = index_at(shape, at).value
                break
        else:
            invariant(steps > 0, "the start is no dead end")
            mark_dead_end(&trace, at)
            steps -= 1
            at = position_at(shape, Index(indices[steps]))
        count_work(work, BACKTRACK_CYCLES)
    return 0
