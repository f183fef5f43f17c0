"""A cell's neighbours under every rule, for where a move is more than an addition.

On an axis that wraps, the last cell and the first are joined by a *seam*. A move across it adds
something else to a Cell, so the least move no longer leads to the least cell. This way is slow:
a search takes it at seams, and wherever the order of the neighbours matters.
"""

from libc.stdint cimport uint32_t

from ..grid.bitmap cimport cell_at, is_open, position_of
from ..grid.cells cimport Cell, Triple, is_inside, moved
from ..grid.moves cimport (
    COLUMNS, CUBE, LEVELS, ROWS, STAY, axes_of, moves_through, offset_of, take_least,
)
from ..simd.simd cimport bit_count, noinline_int
from .map cimport Map


cdef struct Neighbour:
    Cell cell
    int move  # that leads to it


cdef inline bint is_at_seam(const Map* map, Cell cell) noexcept nogil:
    """Whether some move from the cell may cross a wrapped edge."""
    cdef Triple at = position_of(&map.grid, cell)
    cdef Triple shape = map.grid.shape
    return (
        (map.seams & COLUMNS and at.column in (0, shape.column - 1))
        or (map.seams & ROWS and at.row in (0, shape.row - 1))
        or (map.seams & LEVELS and at.level in (0, shape.level - 1))
    )


cdef inline Py_ssize_t wrapped(Py_ssize_t position, Py_ssize_t side) noexcept nogil:
    """Wrap a coordinate that is at most one cell outside an axis round to its other end."""
    if position < 0:
        return side - 1
    return 0 if position == side else position


cdef inline Triple end_of_move(const Map* map, Triple at, int move) noexcept nogil:
    """The position that a move leads to. It may lie outside, along an axis that does not wrap."""
    cdef Triple end = moved(at, offset_of(move))
    if map.seams & COLUMNS:
        end.column = wrapped(end.column, map.grid.shape.column)
    if map.seams & ROWS:
        end.row = wrapped(end.row, map.grid.shape.row)
    if map.seams & LEVELS:
        end.level = wrapped(end.level, map.grid.shape.level)
    return end


cdef inline bint is_preferred(const Map* map, Neighbour one, Neighbour other) noexcept nogil:
    """Of two moves that are both on a quickest route, whether the route takes `one`."""
    cdef int extra_axes
    if map.prefers_straight:
        extra_axes = bit_count(axes_of(one.move)) - bit_count(axes_of(other.move))
        if extra_axes != 0:
            return extra_axes < 0
    return one.cell < other.cell


cdef inline noinline_int list_neighbours(
    const Map* map, Cell cell, Neighbour* found
) noexcept nogil:
    """List the neighbours that an open cell can move to, the preferred first. Returns how many."""
    cdef Triple end, at = position_of(&map.grid, cell)
    cdef Cell[CUBE] ends
    cdef uint32_t ways = map.moves.permitted
    cdef uint32_t cube = 1 << STAY  # a move's corners are the ends of other permitted moves
    cdef int move
    while ways:
        move = take_least(&ways)
        end = end_of_move(map, at, move)
        ends[move] = cell_at(&map.grid, end)
        if is_inside(map.grid.shape, end) and is_open(&map.grid, ends[move]):
            cube |= 1 << move

    cdef Neighbour new
    cdef int place, count = 0
    ways = moves_through(cube, map.moves)
    while ways:  # an insertion sort
        move = take_least(&ways)
        new = Neighbour(ends[move], move)
        place = count
        while place > 0 and is_preferred(map, new, found[place - 1]):
            found[place] = found[place - 1]
            place -= 1
        found[place] = new
        count += 1
    return count
