"""How long moves take."""

from libc.stdint cimport uint8_t


cdef struct Ground:
    double[8] lengths  # of a move, by its axes_of(); no longer than two moves that add up to it
    const void* costs  # by index
    int cost_size  # 1 for uint8, 4 for float, 8 for double, or 0 if every cost is 1
    double cheapest  # no open cell costs less


cdef inline int axes_of(int move) noexcept nogil:
    """A bit for each axis that a move goes along: 1 for the columns', 2 and 4 for the others."""
    return (move % 3 != 1) | (move // 3 % 3 != 1) << 1 | (move // 9 != 1) << 2


cdef inline double cost_at(const Ground* ground, Py_ssize_t index) noexcept nogil:
    if ground.cost_size == 0:
        return 1
    if ground.cost_size == 1:
        return (<const uint8_t*>ground.costs)[index]
    if ground.cost_size == 4:
        return (<const float*>ground.costs)[index]
    return (<const double*>ground.costs)[index]


cdef inline Ground even_ground() noexcept nogil:
    """Where every move takes a minute."""
    cdef Ground ground
    cdef int axes
    for axes in range(8):
        ground.lengths[axes] = 1
    ground.costs, ground.cost_size, ground.cheapest = NULL, 0, 1
    return ground
