"""The least of the quickest routes, from the minutes that a search from the exits has left."""

from libc.stdint cimport uint32_t

from ..grid.bitmap cimport index_of
from ..grid.cells cimport Cell, Cells
from ..grid.memory cimport List, append
from ..grid.moves cimport CUBE, list_steps, open_moves, take_least
from ..grid.work cimport Work, count_work
from ..simd.simd cimport inlined_int
from ..simd.system cimport invariant
from .map cimport Map

cdef enum:
    STEP_CYCLES = 40

# Whether an open cell is that many minutes from the exits, by what an engine's `search` has noted.
ctypedef bint (*HasMinutes)(const void* search, Cell cell, int minutes) noexcept nogil


cdef inline inlined_int trace_route(
    const Map* map, Cell start, int minutes, HasMinutes has_minutes, const void* search,
    List* route, Work* work,
) except -1 nogil:
    """Append the route from `start`, always by the least move to a cell that is a minute nearer."""
    cdef Py_ssize_t[CUBE] steps
    cdef Cell cell = start, near
    cdef uint32_t ways
    cdef int left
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
        count_work(work, STEP_CYCLES)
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
