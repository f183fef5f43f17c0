"""How long a move takes: its length, times the cost of the cell that it enters."""

from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t
from libc.string cimport memcpy

from ..simd.simd cimport four_doubles, four_from, four_from_bytes, four_from_floats, inlined_void
from ..simd.system cimport INFINITY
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
    double cheapest  # no open cell costs less, unless it is free
    bint has_free_cells
    bint averages_costs  # a move pays the mean of its two cells instead
    bint is_concave, is_strictly_concave  # the lengths; see _rules.py


cdef struct CostRange:
    # See `cost_range` in contract.py.
    double least, most
    bint has_free_cells


cdef struct Shares:
    # Of the cell that a search stands on, and of its neighbour. They add up to 1.
    double own, near


cdef inline Weights unit_weights() noexcept nogil:
    """The weights by which every move takes a minute."""
    cdef Weights weights
    cdef int axes
    for axes in range(8):
        weights.lengths[axes] = 1
    weights.costs = NULL
    weights.cost_type = NO_COSTS
    weights.cheapest = 1
    weights.has_free_cells = False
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


cdef inline inlined_void read_four_costs(
    const Weights* weights, Py_ssize_t first, four_doubles* costs
) noexcept nogil:
    """Read the costs of the four cells whose indices begin at `first`. The map must have costs."""
    if weights.cost_type == BYTE_COSTS:
        costs[0] = four_from_bytes(<const uint8_t*>weights.costs + first)
    elif weights.cost_type == FLOAT_COSTS:
        costs[0] = four_from_floats(<const float*>weights.costs + first)
    else:
        costs[0] = four_from(<const double*>weights.costs + first)


cdef inline Shares shares_of(const Weights* weights, bint is_backward) noexcept nogil:
    """The shares of a move's cost that come from a search's own cell and from its neighbour.

    A backward search goes against the moves, so its own cell is the one that the move enters.
    """
    if weights.averages_costs:
        return Shares(own=0.5, near=0.5)
    if is_backward or weights.cost_type == NO_COSTS:  # without costs, either cell will do
        return Shares(own=1, near=0)
    return Shares(own=0, near=1)


cdef inline double cost_of_step(
    const Weights* weights, Shares shares, Index own, Index near
) noexcept nogil:
    """The cost for each unit of length, as a search goes from the open cell `own` to `near`."""
    if shares.near == 0:  # each test spares a load
        return cost_at(weights, own)
    if shares.own == 0:
        return cost_at(weights, near)
    return shares.own * cost_at(weights, own) + shares.near * cost_at(weights, near)


cdef inline CostRange range_of_costs(
    const void* costs, CostType cost_type, const uint8_t* mask, Py_ssize_t count
) noexcept nogil:
    if cost_type == BYTE_COSTS:
        return range_of_bytes(<const uint8_t*>costs, mask, count)
    cdef CostRange found = CostRange(least=INFINITY, most=0, has_free_cells=False)
    cdef double cost
    cdef Py_ssize_t i
    if cost_type == FLOAT_COSTS and range_of_floats(<const uint32_t*>costs, mask, count, &found):
        return found
    for i in range(count):
        cost = (<const float*>costs)[i] if cost_type == FLOAT_COSTS else (<const double*>costs)[i]
        # One branch, which is seldom taken. One on the mask alone would be a coin toss.
        if (mask[i] == 0) | ((found.least <= cost) & (cost <= found.most)):
            continue
        if not cost >= 0:
            return CostRange(cost, cost, False)
        found.has_free_cells |= cost == 0
        found.least = min(found.least, cost) if cost > 0 else found.least
        found.most = max(found.most, cost)
    return found if found.most > 0 else CostRange(1, 1, found.has_free_cells)


cdef inline bint range_of_floats(
    const uint32_t* costs, const uint8_t* mask, Py_ssize_t count, CostRange* found
) noexcept nogil:
    """False unless all are above 0 and finite. Those sort as their bits, which vectorises."""
    cdef uint32_t is_open, least = UINT32_MAX, most = 0
    cdef Py_ssize_t i
    for i in range(count):
        is_open = -<uint32_t>(mask[i] != 0)
        least = min(least, costs[i] | ~is_open)
        most = max(most, costs[i] & is_open)
    cdef float[2] extremes
    memcpy(&extremes[0], &least, sizeof(float))
    memcpy(&extremes[1], &most, sizeof(float))
    if not 0 < extremes[0] <= extremes[1] < INFINITY:
        return False
    found[0] = CostRange(extremes[0], extremes[1], False)
    return True


cdef inline CostRange range_of_bytes(
    const uint8_t* costs, const uint8_t* mask, Py_ssize_t count
) noexcept nogil:
    """Without a branch, so that it is vectorised. Rock counts as 0, which less 1 is the highest."""
    cdef uint8_t cost, below_least = 255, most = 0, has_free_cells = 0
    cdef Py_ssize_t i
    for i in range(count):
        cost = costs[i] * (mask[i] != 0)
        below_least = min(below_least, <uint8_t>(cost - 1))
        most = max(most, cost)
        has_free_cells |= (mask[i] != 0) & (cost == 0)
    return CostRange(below_least + 1 if most else 1, max(most, 1), has_free_cells)


cdef inline double with_margin(double minutes) noexcept nogil:
    """Raise new minutes a little, so that a gain by mere rounding does not reopen a cell."""
    return minutes * (1 + 1e-14)


cdef inline double without_ties(double minutes) noexcept nogil:
    """Lower the best answer a little, so that routes that tie but for rounding need no search."""
    return minutes * (1 - 1e-13)
