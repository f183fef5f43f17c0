"""Routes, from the minutes or the moves that a search has left.

Without weights, every engine must give the *least route*: of all the quickest, the one whose cells
come first in row-major order, compared from the start on. If the map `prefers_straight`, a move
along fewer axes comes before that. The route is traced in minutes from the exits.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..grid.bitmap cimport Grid, index_of, position_of, volume
from ..grid.cells cimport Cell, Cells, Index, Triple, index_at, position_at
from ..grid.memory cimport List, append, items_of
from ..grid.moves cimport CUBE, STAY, list_steps, open_moves, take_least
from ..grid.work cimport Work, count_work
from ..simd.simd cimport inlined_int, noinline_int
from ..simd.system cimport invariant
from .map cimport Map
from .neighbours cimport Neighbour, end_of_move, list_neighbours
from .query cimport TRAPPED

cdef enum:
    TRACE_CYCLES = 40

# Whether an open cell is that many minutes from the exits, by what an engine's `search` has noted.
ctypedef bint (*HasMinutes)(const void* search, Cell cell, int minutes) noexcept nogil


cdef inline inlined_int trace_route(
    const Map* map, Cell start, int minutes, HasMinutes has_minutes, const void* search,
    List* route, Work* work,
) except -1 nogil:
    """Append the least route from `start`: always the least move to a cell a minute nearer."""
    cdef Py_ssize_t[CUBE] steps
    cdef Cell cell = start, near
    cdef uint32_t ways
    cdef int left
    if map.seams or map.prefers_straight:
        return trace_by_neighbours(map, start, minutes, has_minutes, search, route, work)
    list_steps(&map.grid, map.moves, steps)
    append(route, index_of(&map.grid, cell).value)
    for left in range(minutes - 1, -1, -1):
        ways = open_moves(&map.grid, map.moves, cell)
        while True:
            invariant(ways != 0, "a cell of a route has a neighbour that is a minute nearer")
            near = cell + steps[take_least(&ways)]
            if has_minutes(search, near, left):
                break
        cell = near
        append(route, index_of(&map.grid, cell).value)
        count_work(work, TRACE_CYCLES)
    return 0


cdef inline noinline_int trace_by_neighbours(
    const Map* map, Cell cell, int minutes, HasMinutes has_minutes, const void* search,
    List* route, Work* work,
) except -1 nogil:
    """Append the least route from `cell`, on a map that wraps or prefers straight moves."""
    cdef Neighbour[CUBE] neighbours
    cdef int left, i, count
    append(route, index_of(&map.grid, cell).value)
    for left in range(minutes - 1, -1, -1):
        count = list_neighbours(map, cell, neighbours)
        i = 0
        while not has_minutes(search, neighbours[i].cell, left):
            i += 1
            invariant(i < count, "a cell of a route has a neighbour that is a minute nearer")
        cell = neighbours[i].cell
        append(route, index_of(&map.grid, cell).value)
        count_work(work, TRACE_CYCLES * count)
    return 0


cdef inline Cell least_with_minutes(
    Cells starts, int minutes, HasMinutes has_minutes, const void* search
) noexcept nogil:
    """Of several starts, the one that the least route begins at."""
    cdef Cell least = -1
    cdef Py_ssize_t i
    for i in range(starts.count):
        if (least < 0 or starts.items[i] < least) and has_minutes(search, starts.items[i], minutes):
            least = starts.items[i]
    invariant(least >= 0, "some start has the route's minutes")
    return least


cdef struct FieldOnGrid:
    const Grid* grid
    const int32_t* minutes


cdef inline bint field_has_minutes(const void* search, Cell cell, int minutes) noexcept nogil:
    cdef const FieldOnGrid* field = <const FieldOnGrid*>search
    return field.minutes[index_of(field.grid, cell).value] == minutes


cdef inline int trace_in_field(
    const Map* map, const int32_t* to_exit, Cell start, List* route, Work* work
) except -1 nogil:
    """Append the least route from `start`, unless the field has it as TRAPPED."""
    cdef FieldOnGrid field = FieldOnGrid(&map.grid, to_exit)
    cdef int32_t minutes = to_exit[index_of(&map.grid, start).value]
    if minutes == TRAPPED:
        return 0
    return trace_route(map, start, minutes, field_has_minutes, &field, route, work)


cdef inline size_t size_of_links(const Map* map) noexcept nogil:
    return volume(&map.grid) * (sizeof(uint8_t) if map.graph == NULL else sizeof(uint32_t))


cdef inline int follow_links(
    const Map* map, const void* links, Cell cell, List* route
) except -1 nogil:
    """Append the cells from `cell` back to its source, by the link that each has at its Index.

    On a GridGraph that is the Index before it, or for a source its own. On any other map it is a
    byte: the move that came to it, or for a source STAY.
    """
    cdef const uint32_t* parents = <const uint32_t*>links
    cdef const uint8_t* arrivals = <const uint8_t*>links
    cdef uint32_t index = index_of(&map.grid, cell).value
    append(route, index)
    if map.graph != NULL:
        while parents[index] != index:
            index = parents[index]
            append(route, index)
        return 0
    cdef Triple at = position_of(&map.grid, cell)
    while arrivals[index] != STAY:
        at = end_of_move(map, at, CUBE - 1 - arrivals[index])  # the opposite move
        index = index_at(map.grid.shape, at).value
        append(route, index)
    return 0


cdef inline void reverse_from(List* route, Py_ssize_t first) noexcept nogil:
    cdef uint32_t* items = items_of(route)
    cdef Py_ssize_t last = route.count - 1
    while first < last:
        items[first], items[last] = items[last], items[first]
        first += 1
        last -= 1


cdef inline void write_positions(
    const uint32_t* indices, Py_ssize_t count, Triple shape, Py_ssize_t axes, int32_t* out
) noexcept nogil:
    """Write each of some cells as its coordinates along the last `axes` of the user's shape."""
    cdef Triple position
    cdef Py_ssize_t i
    for i in range(count):
        position = position_at(shape, Index(indices[i]))
        out[0] = position.level  # overwritten if there are only two axes
        out[axes - 2] = position.row
        out[axes - 1] = position.column
        out += axes
