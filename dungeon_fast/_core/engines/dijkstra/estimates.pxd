"""A*'s estimates. Along any edge each falls by at most the edge's minutes, so it is consistent."""

from libc.stdlib cimport llabs

from ...grid.cells cimport Triple
from ...grid.graph cimport Graph
from ...grid.moves cimport COLUMNS, LEVELS, ROWS
from ...grid.weights cimport Weights
from ...model.edges cimport RECORDS, Edges, Source


cdef inline double estimate(
    const Edges* edges, Triple at, Triple target, Source source
) noexcept nogil:
    if source == RECORDS:
        return at_quickest_pace(edges.graph, at, target)
    return over_cheapest_ground(&edges.weights, at, target)


cdef inline double over_cheapest_ground(
    const Weights* weights, Triple at, Triple target
) noexcept nogil:
    """With no rock, a route goes along three axes while it can, then along two, and then one."""
    cdef const double* lengths = &weights.lengths[0]
    cdef Py_ssize_t levels = llabs(at.level - target.level)
    cdef Py_ssize_t rows = llabs(at.row - target.row)
    cdef Py_ssize_t columns = llabs(at.column - target.column)
    if levels == 0:
        return weights.cheapest * flat_length(weights, rows, columns)
    cdef Py_ssize_t least = min(levels, rows, columns)
    cdef Py_ssize_t most = max(levels, rows, columns)
    cdef Py_ssize_t middle = levels + rows + columns - least - most
    return weights.cheapest * (
        least * lengths[LEVELS | ROWS | COLUMNS]
        + (middle - least) * lengths[set_of_axes(columns > least, rows > least, levels > least)]
        + (most - middle) * lengths[set_of_axes(columns == most, rows == most, levels == most)]
    )


cdef inline int set_of_axes(bint columns, bint rows, bint levels) noexcept nogil:
    return COLUMNS * columns | ROWS * rows | LEVELS * levels  # in A*'s inner loop, so no branches


cdef inline double flat_length(
    const Weights* weights, Py_ssize_t rows, Py_ssize_t columns
) noexcept nogil:
    """The length of the shortest way across so many rows and columns."""
    cdef Py_ssize_t diagonals = min(rows, columns)
    return (
        diagonals * weights.lengths[<int>(ROWS | COLUMNS)]
        + (rows - diagonals) * weights.lengths[<int>ROWS]
        + (columns - diagonals) * weights.lengths[<int>COLUMNS]
    )


cdef inline double at_quickest_pace(const Graph* graph, Triple at, Triple target) noexcept nogil:
    """No move or portal of a graph covers the Manhattan or the Chebyshev distance any quicker."""
    cdef Py_ssize_t levels = gap_along(at.level, target.level, graph.periods.level)
    cdef Py_ssize_t rows = gap_along(at.row, target.row, graph.periods.row)
    cdef Py_ssize_t columns = gap_along(at.column, target.column, graph.periods.column)
    return max(
        graph.per_manhattan * (levels + rows + columns),
        graph.per_chebyshev * max(levels, rows, columns),
    )


cdef inline Py_ssize_t gap_along(
    Py_ssize_t one, Py_ssize_t other, Py_ssize_t period
) noexcept nogil:
    cdef Py_ssize_t direct = llabs(one - other)
    return min(direct, period - direct)
