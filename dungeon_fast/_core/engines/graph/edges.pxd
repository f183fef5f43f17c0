"""The edges of a GridGraph: where a move or a portal leads from a node, and how soon."""

from libc.stdlib cimport llabs

from ...grid.bitmap cimport Grid, cell_at, cell_of
from ...grid.cells cimport Index, Triple, index_at, is_inside, moved, offset_between
from ...grid.graph cimport (
    Graph, GraphMove, PlainMove, Portals, minutes_of_move, minutes_of_plain_move, moves_from,
)
from ...priority.heap cimport Node


cdef inline Node take_move(
    const Graph* graph, const Grid* grid, int number, Node node, Triple at
) noexcept nogil:
    """The node that a possible move leads to from `node`, which lies `at` that position."""
    cdef const GraphMove* move = &graph.moves[number]
    cdef Triple end = within_periods(graph, moved(at, move.offset))
    return node_at(grid, end, node.minutes + minutes_of_move(move, at))


cdef inline Node undo_move(
    const Graph* graph, const Grid* grid, int number, Node node, Triple at
) noexcept nogil:
    """The node from which a move leads to `node`, or that node itself if there is none."""
    cdef const GraphMove* move = &graph.moves[number]
    cdef Triple origin = within_periods(graph, offset_between(move.offset, at))
    if is_inside(grid.shape, origin) and is_possible(graph, number, index_at(grid.shape, origin)):
        return node_at(grid, origin, node.minutes + minutes_of_move(move, origin))
    return node


cdef inline Node take_plain_move(const Graph* graph, int number, Node node) noexcept nogil:
    cdef const PlainMove* move = &graph.plain_moves[number]
    cdef double minutes = node.minutes + minutes_of_plain_move(move, node.index)
    return Node(minutes, node.cell + move.step, Index(node.index.value + move.index_step))


cdef inline Node undo_plain_move(const Graph* graph, int number, Node node) noexcept nogil:
    """The node from which a plain move leads to `node`, or that node itself if there is none.

    If the origin lies past a side of the grid, its Index is that of some cell in another row. From
    that cell the move would leave the grid and is not possible, so the sides need no test.
    """
    cdef const PlainMove* move = &graph.plain_moves[number]
    cdef Index origin = Index(node.index.value - move.index_step)
    cdef double minutes
    if origin.value < graph.cells and is_possible(graph, number, origin):
        minutes = node.minutes + minutes_of_plain_move(move, origin)
        return Node(minutes, node.cell - move.step, origin)
    return node


cdef inline bint is_possible(const Graph* graph, int number, Index leaving) noexcept nogil:
    return moves_from(graph, leaving) >> number & 1


cdef inline Node take_portal(
    const Portals* portals, const Grid* grid, Py_ssize_t number, Node node
) noexcept nogil:
    cdef Index far = Index(portals.far[number])
    return Node(node.minutes + portals.minutes[number], cell_of(grid, far), far)


cdef inline Node node_at(const Grid* grid, Triple at, double minutes) noexcept nogil:
    return Node(minutes, cell_at(grid, at), index_at(grid.shape, at))


cdef inline Triple within_periods(const Graph* graph, Triple at) noexcept nogil:
    """Bring a position back by one period. Along an axis that does not wrap, outside stays so."""
    return Triple(
        within_period(at.level, graph.periods.level),
        within_period(at.row, graph.periods.row),
        within_period(at.column, graph.periods.column),
    )


cdef inline Py_ssize_t within_period(Py_ssize_t position, Py_ssize_t period) noexcept nogil:
    if position < 0:
        return position + period
    return position - period if position >= period else position


cdef inline double lower_bound(const Graph* graph, Triple at, Triple target) noexcept nogil:
    """A*'s estimate. Along any edge it falls by at most the edge's minutes, so it is consistent."""
    cdef Py_ssize_t levels = gap(at.level, target.level, graph.periods.level)
    cdef Py_ssize_t rows = gap(at.row, target.row, graph.periods.row)
    cdef Py_ssize_t columns = gap(at.column, target.column, graph.periods.column)
    return max(
        graph.per_manhattan * (levels + rows + columns),
        graph.per_chebyshev * max(levels, rows, columns),
    )


cdef inline Py_ssize_t gap(Py_ssize_t one, Py_ssize_t other, Py_ssize_t period) noexcept nogil:
    cdef Py_ssize_t direct = llabs(one - other)
    return min(direct, period - direct)
