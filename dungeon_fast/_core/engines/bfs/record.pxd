"""What the BFS notes of each front, by what the query wants.

For a route, each char keeps its cell's minutes modulo 3. That is enough to trace it, because the
minutes of two neighbours differ by one at most.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport int32_t, uint8_t, uint32_t

from ...grid.bitmap cimport index_of, volume
from ...grid.cells cimport Cell, Cells
from ...grid.moves cimport CUBE, STAY, list_steps, open_moves, take_least
from ...model.map cimport Map
from ...model.neighbours cimport Neighbour, is_at_seam, list_neighbours
from ...model.query cimport FAILED, FIELD, ROUTE, TREE, Outcome, Query, Result, answered, fill_ints
from ...model.route cimport trace_route
from ...model.scratch cimport Scratch
from ...simd.simd cimport inlined_int
from .buffer cimport PHASE, TARGET


cdef inline uint8_t phase_of(int minutes) noexcept nogil:
    """Encode minutes modulo 3 in a char's PHASE bits. 0 is kept for cells not yet expanded."""
    return (1 + minutes % 3) << 2


cdef inline bint has_phase(const void* chars, Cell cell, int minutes) noexcept nogil:
    return (<const uint8_t*>chars)[cell] & PHASE == phase_of(minutes)


cdef inline Cell least_target(const uint8_t* chars, Cells front) noexcept nogil:
    cdef Cell least = PY_SSIZE_T_MAX
    cdef Py_ssize_t i
    for i in range(front.count):
        if chars[front.items[i]] & TARGET:
            least = min(least, <Cell>front.items[i])
    return least


cdef inline int begin_record(
    const Map* map, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    if query.wanted == FIELD:
        fill_ints(<int32_t*>result.field, volume(&map.grid), <int32_t>result.fill, &scratch.work)
    return 0


cdef inline inlined_int record_front(
    const Map* map, const Query* query, Result* result, uint8_t* chars, Cells front, int minutes
) noexcept nogil:
    """Note what the query needs of one BFS front. Returns whether the front holds a target."""
    cdef Py_ssize_t i
    cdef uint8_t found = 0
    if query.wanted == FIELD:
        for i in range(front.count):
            (<int32_t*>result.field)[index_of(&map.grid, front.items[i]).value] = minutes
        return False
    if query.wanted == TREE:
        note_arrivals(map, front, query.sources.items[0], <uint8_t*>result.links)
        return False
    if query.wanted == ROUTE:
        for i in range(front.count):
            chars[front.items[i]] |= phase_of(minutes)
    for i in range(front.count):
        found |= chars[front.items[i]]
    return found & TARGET != 0


cdef inline void note_arrivals(
    const Map* map, Cells front, Cell source, uint8_t* arrivals
) noexcept nogil:
    """Give each neighbour of the front the first move that comes to it, as its parent link.

    Each cell queues its neighbours in the order that routes prefer. So the queue holds a front in
    the order of its least routes, and that move ends the least route too.
    """
    cdef Py_ssize_t[CUBE] steps
    cdef Neighbour[CUBE] neighbours
    cdef Py_ssize_t i, k
    cdef uint32_t ways
    cdef int move
    cdef Cell cell
    list_steps(&map.grid, map.moves, steps)
    for i in range(front.count):
        cell = front.items[i]
        if map.seams and is_at_seam(map, cell):
            for k in range(list_neighbours(map, cell, neighbours)):
                note_if_first(map, neighbours[k], source, arrivals)
            continue
        ways = open_moves(&map.grid, map.moves, cell)
        while ways:
            move = take_least(&ways)
            note_if_first(map, Neighbour(cell + steps[move], move), source, arrivals)


cdef inline void note_if_first(
    const Map* map, Neighbour near, Cell source, uint8_t* arrivals
) noexcept nogil:
    cdef uint8_t* arrival = &arrivals[index_of(&map.grid, near.cell).value]
    if arrival[0] == STAY and near.cell != source:
        arrival[0] = near.move


cdef inline Outcome report_arrival(
    const Map* map, const Query* query, Scratch* scratch, Result* result, const uint8_t* chars,
    Cells front, int minutes,
) except FAILED nogil:
    """Answer with the minutes, and any route, of the first front that holds a target."""
    cdef Cell start
    if query.wanted == ROUTE:
        start = least_target(chars, front)
        trace_route(map, start, minutes, has_phase, chars, result.route, &scratch.work)
    return answered(result, minutes)
