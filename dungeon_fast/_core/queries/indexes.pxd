"""Builds an index of a grid, once the searches that it would have spared have cost as much."""

from libc.stdint cimport INT32_MAX, int32_t, uint32_t
from libc.stdlib cimport free, malloc

from ..engines.landmarks cimport (
    LANDMARKS, add_landmark, close_landmarks, fits_landmarks, open_landmarks,
)
from ..engines.regions cimport build_regions, labelling_cycles, region_at
from ..engines.ring.shared cimport finish
from ..grid.bitmap cimport cells_in, index_of, is_one_pair, volume
from ..grid.field cimport Field, fill_cells
from ..grid.status cimport NO_MEMORY, STOPPED, TRAPPED
from .distances cimport fill_field
from .workspace cimport GUIDED, REGIONS, Workspace, may_run, take_cell

cdef enum:
    MOST_GUIDED_CELLS = 1 << 21  # bounds the landmarks' memory
    LANDMARK_CYCLES = 100  # for each cell, to build them all


cdef inline int check_regions(Workspace* space) noexcept nogil:
    """TRAPPED if the ends are known to lie apart, STOPPED, or 0."""
    cdef bint has_paid = space.trapped_cycles > labelling_cycles(&space.grid)
    if space.regions.labels == NULL and may_run(space, REGIONS, has_paid):
        space.trapped_cycles = 0  # if memory is short, the searches will do without
        if build_regions(&space.regions, &space.grid, space.moves, &space.pulse) == STOPPED:
            return STOPPED
    if space.regions.labels == NULL or not is_one_pair(&space.ends):
        return 0
    cdef bint are_joined = region_at(&space.regions, cells_in(&space.ends.starts)[0]) == region_at(
        &space.regions, cells_in(&space.ends.exits)[0]
    )
    return 0 if are_joined else TRAPPED


cdef inline int check_landmarks(Workspace* space) noexcept nogil:
    """For one pair, whose region gets the landmarks. Returns 0 or STOPPED."""
    cdef bint has_paid = space.searched_cycles > LANDMARK_CYCLES * space.grid.size
    if space.landmarks.is_built or not (
        may_run(space, GUIDED, has_paid) and fits_landmarks(&space.grid)
        and space.grid.size <= MOST_GUIDED_CELLS
    ):
        return 0
    cdef uint32_t start = cells_in(&space.ends.starts)[0]
    cdef int32_t* fields = <int32_t*>malloc(8 * volume(&space.grid))
    cdef int status = NO_MEMORY
    if fields != NULL and open_landmarks(&space.landmarks, &space.grid):
        status = finish(&space.shared, &space.pulse) or place_landmarks(space, fields)
    free(fields)
    cells_in(&space.ends.starts)[0], space.ends.exits.count = start, 1
    if status == 0:
        close_landmarks(&space.landmarks, &space.grid)
    space.searched_cycles = 0
    # They would search all of a region for an exit that is not in it.
    space.trapped_cycles += labelling_cycles(&space.grid) + 1
    return STOPPED if status == STOPPED else 0


cdef inline int place_landmarks(Workspace* space, int32_t* field) noexcept nogil:
    """`field` has room for two. Returns 0 or a status."""
    cdef Py_ssize_t index = index_of(&space.grid, cells_in(&space.ends.starts)[0])
    cdef int32_t* nearest = field + volume(&space.grid)
    cdef int number, status = fill_cells(nearest, volume(&space.grid), INT32_MAX, &space.pulse)
    for number in range(2, LANDMARKS):
        take_cell(&space.ends.starts, &space.grid, index)  # for which there is room
        status = status or fill_field(space, Field(field, INT32_MAX, -1))
        if status:
            break
        index = add_landmark(&space.landmarks, number, &space.grid, field, nearest)
    return status
