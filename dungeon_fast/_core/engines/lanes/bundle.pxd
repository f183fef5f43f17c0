"""A Bundle is a few grids of a stack that are searched side by side, one in each vector lane.

A search of one small grid is mostly mispredicted branches. Side by side there are none, since every
lane does the same to every cell. bit_lanes.pxd does that for moves of a minute, and cost_lanes.pxd
for weights. Each returns the set of lanes that it has solved, and the plan takes the others.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t

from ...grid.cells cimport Indices, Triple
from ...grid.moves cimport CUBE, STAY, offset_of
from ...model.map cimport Map


cdef struct Bundle:
    const Map* map  # for the shape and the rules, but not the cells
    Py_ssize_t count  # of grids
    const uint8_t* masks
    const uint8_t* masks_end  # everything before it may be read
    const void* costs
    Indices sources  # from those of its first grid on
    const int64_t* goals  # for each grid, the only Index whose minutes are wanted; or NULL
    bint wants_field  # every cell's minutes are read: as a result, or to choose among starts
    bint is_backward, wants_moves
    double limit, fill
    int8_t[CUBE] numbers  # that are written for each move, and -1 for STAY


cdef inline bint crosses(int move, int part) noexcept nogil:
    """Whether a move passes the corner that lies at the end of another, or is that move."""
    cdef Triple whole = offset_of(move), own = offset_of(part)
    return (
        own.level in (0, whole.level) and own.row in (0, whole.row)
        and own.column in (0, whole.column) and part != STAY
    )
