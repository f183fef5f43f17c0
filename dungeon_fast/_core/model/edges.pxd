"""The one source of neighbours: the edges that lead on from a cell, each with its minutes.

They come from the map's bitmap and rules, or from a GridGraph's records and portals. A backward
search goes against the moves, so its edges lead to where those come from.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from ..grid.bitmap cimport Grid, cell_at, cell_of, index_of, is_open, position_of
from ..grid.cells cimport (
    Cell, Cell32, Index, Triple, index_at, index_step, is_inside, moved, offset_between,
)
from ..grid.graph cimport (
    MOST_MOVES, Graph, GraphMove, PlainMove, Portals, first_portal, has_portals, is_possible,
    minutes_of_move, moves_from, plain_minutes, within_periods,
)
from ..grid.memory cimport Block, reserve_lines
from ..grid.moves cimport CUBE, EVERY_MOVE, Moves, axes_of, offset_of, open_moves, take_least
from ..grid.weights cimport Shares, Weights, cost_of_step, shares_of
from ..simd.simd cimport inlined_int, lowest_bit, noinline_int, unlikely
from ..simd.system cimport INFINITY
from .map cimport Map
from .neighbours cimport Neighbour, is_at_seam, list_neighbours


cdef enum Source:
    # A loop over edges is compiled once for each.
    BITMAP
    RECORDS


cdef struct Node:
    # A cell that a search has come to. It has both its numbers, so that a move needs no division.
    double minutes
    Cell32 cell
    Index index


cdef struct Edge:
    Node end
    uint32_t link  # the way back, as follow_links() in route.pxd reads it


cdef struct MoveTable:
    # For each permitted move, what it adds to a Cell and to an Index, and its length.
    Py_ssize_t[CUBE] steps, index_steps
    double[CUBE] lengths


cdef struct Edges:
    # All that it takes to list them. A loop works on a copy, so that the compiler knows that no
    # store changes it.
    const Map* map
    Grid grid
    bint is_backward
    Edge* listed  # room for the edges of as many different cells as begin_edges() was told

    # For a BITMAP.
    Moves moves
    bint has_seams
    Weights weights
    Shares shares
    const MoveTable* table

    # For RECORDS.
    const Graph* graph
    Portals portals  # as this search meets them


cdef struct Known:
    # The minutes that a search has for each Index, with their bits XOR `mask`. In memory of its
    # own that mask is infinity's. So zeros read as "not reached", and untouched pages cost nothing.
    double* minutes
    uint64_t mask


cdef inline uint64_t infinity_bits() noexcept nogil:
    return 0x7FF0000000000000ULL


cdef inline double flipped(double minutes, uint64_t mask) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &minutes, 8)
    bits ^= mask
    memcpy(&minutes, &bits, 8)
    return minutes


cdef inline double minutes_at(Known known, Index index) noexcept nogil:
    return flipped(known.minutes[index.value], known.mask)


cdef inline Node node_of(const Grid* grid, Cell cell, double minutes) noexcept nogil:
    return Node(minutes, cell, index_of(grid, cell))


cdef inline void make_table(MoveTable* table, const Map* map) noexcept nogil:
    cdef uint32_t left = map.moves.permitted
    cdef int move
    while left:
        move = take_least(&left)
        table.steps[move] = cell_at(&map.grid, offset_of(move))
        table.index_steps[move] = index_step(map.grid.shape, offset_of(move))
        table.lengths[move] = map.weights.lengths[axes_of(move)]


cdef inline int begin_edges(
    Edges* edges, const Map* map, bint is_backward, Py_ssize_t cells, Block* memory
) except -1 nogil:
    """Prepare to list the edges of up to so many `cells` at a time, in `memory`."""
    cdef Py_ssize_t room = cells * CUBE
    edges.graph = map.graph
    if map.graph != NULL:
        edges.portals = map.graph.backward if is_backward else map.graph.forward
        room = cells * MOST_MOVES + edges.portals.count + 1
    cdef MoveTable* table = <MoveTable*>reserve_lines(
        memory, sizeof(MoveTable) + sizeof(Edge) * room
    )
    make_table(table, map)
    edges.map = map
    edges.grid = map.grid
    edges.is_backward = is_backward
    edges.listed = <Edge*>(table + 1)
    edges.moves = map.moves
    edges.has_seams = map.seams != 0
    edges.weights = map.weights
    edges.shares = shares_of(&map.weights, is_backward)
    edges.table = table
    return 0


cdef inline Py_ssize_t listing_cycles(Py_ssize_t edges) noexcept nogil:
    """What it costs to list so many edges of one cell, and to look at each."""
    return 30 + 10 * edges


cdef inline noinline_int list_edges(const Edges* edges, Node node) noexcept nogil:
    """List all the edges from an open cell in `edges.listed`, and return how many there are.

    On a BITMAP they come in the order of the least route, unless the map `prefers_straight`.
    """
    cdef Edge* end = edges.listed
    if edges.graph == NULL:
        list_moves(edges, node, EVERY_MOVE, &end)
        return end - edges.listed
    list_records(edges, node, Known(NULL, 0), &end)
    cdef Py_ssize_t i, count = 0
    for i in range(end - edges.listed):
        edges.listed[count] = edges.listed[i]
        count += is_open(&edges.grid, edges.listed[i].end.cell)
    return count


cdef inline inlined_int list_moves(
    const Edges* edges, Node node, uint32_t ways, Edge** end
) noexcept nogil:
    """On a BITMAP, add those of the moves in `ways` that are open to a list, and move its `end`."""
    cdef const MoveTable* table = edges.table
    cdef Index near
    cdef int move
    if unlikely(edges.has_seams) and is_at_seam(edges.map, node.cell):
        end[0] += list_moves_at_seam(edges[0], node, end[0])
        return 0
    ways &= open_moves(&edges.grid, edges.moves, node.cell)
    while ways:
        move = take_least(&ways)
        near = Index(node.index.value + table.index_steps[move])
        end[0][0] = moved_to(edges, node, move, node.cell + table.steps[move], near)
        end[0] += 1
    return 0


cdef inline noinline_int list_moves_at_seam(Edges edges, Node node, Edge* listed) noexcept nogil:
    cdef Neighbour[CUBE] near
    cdef int i, count = list_neighbours(edges.map, node.cell, near)
    for i in range(count):
        listed[i] = moved_to(
            &edges, node, near[i].move, near[i].cell, index_of(&edges.grid, near[i].cell)
        )
    return count


cdef inline Edge moved_to(
    const Edges* edges, Node node, int move, Cell cell, Index index
) noexcept nogil:
    cdef double cost = cost_of_step(&edges.weights, edges.shares, node.index, index)
    return Edge(Node(node.minutes + edges.table.lengths[move] * cost, cell, index), move)


cdef inline inlined_int list_records(
    const Edges* edges, Node node, Known known, Edge** end
) noexcept nogil:
    """From RECORDS, add a node's edges to a list, and move its `end`.

    If there are `known` minutes, only the edges that beat them are kept. An edge may end in a cell
    that with_rock has closed since the records were made.
    """
    cdef const Graph* graph = edges.graph
    cdef uint64_t moves = graph.every_move if edges.is_backward else moves_from(graph, node.index)
    cdef uint64_t plain = moves & graph.are_plain
    cdef uint64_t others = moves & ~graph.are_plain
    cdef Triple at
    cdef Node near
    while plain:
        near = by_plain_move(graph, lowest_bit(plain), node, edges.is_backward)
        keep_if_better(Edge(near, node.index.value), known, end)
        plain &= plain - 1
    if others:
        at = position_of(&edges.grid, node.cell)
    while others:
        near = by_any_move(edges, lowest_bit(others), node, at)
        keep_if_better(Edge(near, node.index.value), known, end)
        others &= others - 1

    cdef const Portals* portals = &edges.portals
    cdef Py_ssize_t portal
    if unlikely(has_portals(portals, node.index)):
        portal = first_portal(portals, node.index.value)
        while portal < portals.count and portals.near[portal] == node.index.value:
            near.index = Index(portals.far[portal])
            near.cell = cell_of(&edges.grid, near.index)
            near.minutes = node.minutes + portals.minutes[portal]
            keep_if_better(Edge(near, node.index.value), known, end)
            portal += 1
    return 0


cdef inline inlined_int keep_if_better(Edge edge, Known known, Edge** end) noexcept nogil:
    """The edge is always written, and only then kept: a branch would be a coin toss."""
    cdef double bar = INFINITY if known.minutes == NULL else minutes_at(known, edge.end.index)
    end[0][0] = edge
    end[0] += edge.end.minutes < bar
    return 0


cdef inline Node by_plain_move(
    const Graph* graph, int number, Node node, bint is_backward
) noexcept nogil:
    """The other end of a plain move. Its minutes are infinite if there is no such move.

    If a move's origin would lie past a side of the grid, its Index is that of a cell in another
    row. From that cell the move would leave the grid and is not possible, so sides need no test.
    """
    cdef const PlainMove* move = &graph.plain_moves[number]
    cdef Index far
    if not is_backward:
        far = Index(node.index.value + move.index_step)
        return Node(node.minutes + plain_minutes(move, node.index), node.cell + move.step, far)
    far = Index(node.index.value - move.index_step)
    if far.value < graph.cells and is_possible(graph, number, far):
        return Node(node.minutes + plain_minutes(move, far), node.cell - move.step, far)
    return Node(INFINITY, node.cell, node.index)


cdef inline Node by_any_move(const Edges* edges, int number, Node node, Triple at) noexcept nogil:
    """The same for any move, from a node that lies `at` that position."""
    cdef const Graph* graph = edges.graph
    cdef const GraphMove* move = &graph.moves[number]
    cdef Triple shape = edges.grid.shape
    cdef Triple far, origin
    if edges.is_backward:
        far = origin = within_periods(graph, offset_between(move.offset, at))
        if not is_inside(shape, far) or not is_possible(graph, number, index_at(shape, far)):
            return Node(INFINITY, node.cell, node.index)
    else:
        far = within_periods(graph, moved(at, move.offset))
        origin = at
    cdef double minutes = node.minutes + minutes_of_move(move, origin)
    return Node(minutes, cell_at(&edges.grid, far), index_at(shape, far))
