"""Edge relaxation in Dijkstra's search: a cell offers each neighbour the way through itself."""

from libc.stdint cimport uint32_t

from ...grid.cells cimport Index, Triple, moved
from ...grid.moves cimport take_least
from ...grid.weights cimport cost_of_step
from ...priority.buckets cimport Queue, push_improved
from ...priority.heap cimport Entry, Node
from ...priority.tentative cimport with_margin
from ...simd.simd cimport inlined_int
from ...simd.system cimport INFINITY
from .state cimport INTO_FIELD, Kind, MoveTable, Search, key_of, minutes_at, stored


cdef inline inlined_int relax(
    Search* search, const MoveTable* table, Queue* queue, Node node, Triple at, uint32_t ways,
    Kind kind,
) except -1 nogil:
    """Relax each of the open moves in `ways` from a node, which lies `at` that position."""
    cdef int move
    cdef Node near
    cdef double cost
    while ways:
        move = take_least(&ways)
        near.cell = node.cell + table.steps[move]
        near.index = Index(node.index.value + table.index_steps[move])
        cost = cost_of_step(&search.weights, search.shares, node.index, near.index)
        near.minutes = node.minutes + table.lengths[move] * cost
        if with_margin(near.minutes) < minutes_at(search, near.index, kind):
            if near.minutes <= search.limit:
                improve(search, queue, near, moved(at, table.offsets[move]), move, kind)
    return 0


cdef inline inlined_int improve(
    Search* search, Queue* queue, Node node, Triple at, int move, Kind kind
) except -1 nogil:
    """Give a cell the minutes of `node`, and queue it. It lies `at` that position."""
    cdef double gain = minutes_at(search, node.index, kind) - node.minutes
    search.minutes[node.index.value] = stored(node.minutes, kind)
    if search.arrivals != NULL:
        search.arrivals[node.index.value] = move
    if kind != INTO_FIELD:
        search.reached[0] = node.index.value
        search.reached += gain == INFINITY  # keeps it if it is new; a branch would be a coin toss
    return push_improved(queue, key_of(search, node.minutes, at, kind), Entry(node=node), gain)
