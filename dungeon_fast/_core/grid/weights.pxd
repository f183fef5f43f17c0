"""How long a move takes: its length, times the cost of the cell that it enters."""

from libc.stdint cimport uint8_t

from .cells cimport Index
from .moves cimport COLUMNS, LEVELS, ROWS


cdef enum CostType:
    # The values are the bytes of one cost.
    NO_COSTS = 0  # every cost is 1
    BYTE_COSTS = 1
    FLOAT_COSTS = 4
    DOUBLE_COSTS = 8


cdef struct Weights:
    # By a set of axes: the length of a move along them or, if there is none, a lower bound on the
    # way there. No move is longer than two moves that add up to it.
    double[8] lengths
    const void* costs  # by Index; not owned
    CostType cost_type
    double cheapest  # no open cell costs less; 0 if some are free
    bint averages_costs  # a move pays the mean of its two cells instead
    bint is_concave, is_strictly_concave  # the lengths; see Weights in _base/moves.py


cdef inline Weights unit_weights() noexcept nogil:
    """Those by which every move takes a minute."""
    cdef Weights weights
    cdef int axes
    for axes in range(8):
        weights.lengths[axes] = 1
    weights.costs = NULL
    weights.cost_type = NO_COSTS
    weights.cheapest = 1
    weights.averages_costs = False
    weights.is_concave = True
    weights.is_strictly_concave = False
    return weights


cdef inline double cheapest_move(const Weights* weights) noexcept nogil:
    return weights.cheapest * min(
        weights.lengths[<int>COLUMNS], weights.lengths[<int>ROWS], weights.lengths[<int>LEVELS]
    )


cdef inline double cost_at(const Weights* weights, Index index) noexcept nogil:
    if weights.cost_type == NO_COSTS:
        return 1
    if weights.cost_type == BYTE_COSTS:
        return (<const uint8_t*>weights.costs)[index.value]
    if weights.cost_type == FLOAT_COSTS:
        return (<const float*>weights.costs)[index.value]
    return (<const double*>weights.costs)[index.value]


cdef inline double cost_of_move(const Weights* weights, Index left, Index entered) noexcept nogil:
    """For each unit of its length."""
    if weights.averages_costs:
        return (cost_at(weights, left) + cost_at(weights, entered)) / 2
    return cost_at(weights, entered)
