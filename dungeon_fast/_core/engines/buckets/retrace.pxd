"""Routes, from what a search in buckets has left."""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport CellList, Grid, append, index_of
from ...grid.moves cimport CUBE, STAY, Moves, list_steps, open_moves
from ...simd.simd cimport lowest_bit
from .search cimport Buckets, minutes_at


cdef inline bint follow_arrivals(
    const uint8_t* arrivals, const Grid* grid, Py_ssize_t cell, CellList* route
) noexcept nogil:
    """Append the indices from `cell` back to its source. False if memory has run out."""
    cdef Py_ssize_t[CUBE] steps
    list_steps(grid, steps)
    while append(route, index_of(grid, cell)):
        if arrivals[index_of(grid, cell)] == STAY:
            return True
        cell -= steps[arrivals[index_of(grid, cell)]]
    return False


cdef inline bint descend(
    const Buckets* buckets, const Grid* grid, Moves moves, Py_ssize_t cell, CellList* route
) noexcept nogil:
    """The same by the least moves, where each takes a minute and all quickest routes are known."""
    cdef Py_ssize_t[CUBE] steps
    cdef double left = minutes_at(buckets, index_of(grid, cell))
    cdef uint32_t ways
    list_steps(grid, steps)
    while append(route, index_of(grid, cell)):
        if left == 0:
            return True
        left, ways = left - 1, open_moves(grid, moves, cell)
        while minutes_at(buckets, index_of(grid, cell + steps[lowest_bit(ways)])) != left:
            ways &= ways - 1
        cell += steps[lowest_bit(ways)]
    return False
