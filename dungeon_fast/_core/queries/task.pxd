"""Which dungeons of a text are read, and with which ends. This mirrors Task in contract.py."""

from libc.stdint cimport int32_t, uint8_t

from ..grid.bitmap cimport Grid, cell_of, is_open
from ..grid.cells cimport Cell, Triple, index_at, is_inside
from ..grid.memory cimport List, append
from ..grid.work cimport Work
from ..loaders.header cimport Extent, has_blank_after
from ..loaders.rows cimport LOWER_CASE
from ..loaders.text cimport Loader, load_text
from ..model.map cimport Map


cdef struct Chosen:
    # Cells that replace a dungeon's own starts or exits, if there are any.
    const int32_t* coordinates  # three for each
    Py_ssize_t count


cdef struct Task:
    bint wants_routes, keeps_shapes
    Chosen starts, exits
    Py_ssize_t most_levels
    bint is_strict


cdef inline bint admits(const Task* task, const Extent* extent, const uint8_t* end) noexcept nogil:
    """Whether a task admits a dungeon, as far as its header and its layout tell."""
    if extent.shape.level > task.most_levels:
        return False
    if not task.is_strict:
        return True
    cdef bint has_blank_lines = extent.between_levels and has_blank_after(extent, end)
    return extent.line_end == 1 and has_blank_lines


cdef inline bint load_for(
    const Task* task, Loader* loader, Map* map, const Extent* extent, const uint8_t* end,
    Work* work,
) except -1 nogil:
    """Load a dungeon, with its ends in `loader.ends`. False at a fault, or if it is refused."""
    if not load_text(loader, map, extent, end, work):
        return False
    if task.is_strict and (loader.ends.exits.count != 1 or loader.ends.letters & LOWER_CASE):
        return False
    return (
        choose_ends(&loader.ends.starts, task.starts, &map.grid, extent.shape)
        and choose_ends(&loader.ends.exits, task.exits, &map.grid, extent.shape)
    )


cdef inline bint choose_ends(
    List* ends, Chosen chosen, const Grid* grid, Triple shape
) except -1 nogil:
    """Replace the ends by any chosen ones. False if one of those is outside or in rock."""
    cdef const int32_t* at
    cdef Triple position
    cdef Cell cell
    cdef Py_ssize_t i
    if chosen.count > 0:
        ends.count = 0
    for i in range(chosen.count):
        at = chosen.coordinates + 3 * i
        position = Triple(at[0], at[1], at[2])
        if not is_inside(shape, position):
            return False
        cell = cell_of(grid, index_at(shape, position))
        if not is_open(grid, cell):
            return False
        append(ends, cell)
    return True
