"""A grid, a question about it, and the memory of every engine. One thread uses it at a time."""

from libc.stdint cimport uint8_t

from ..engines.buckets.search cimport Buckets, release_buckets
from ..engines.landmarks cimport Landmarks, release_landmarks
from ..engines.regions cimport Regions, release_regions
from ..engines.ring.general cimport Ring, release_ring
from ..engines.ring.shared cimport Shared, release_shared
from ..engines.sweep cimport Sweep, release_sweep
from ..engines.tiles.aim cimport Aim, release_aim
from ..engines.tiles.flood cimport Flood, flood_minutes, release_flood
from ..engines.tiles.tiling cimport Tiling, release_tiling
from ..engines.tiles.times cimport Times, release_times
from ..engines.wave.passes cimport Wave, release_wave
from ..grid.bitmap cimport CellList, Ends, Grid, Triple, append, lay_out, number_of
from ..grid.mask cimport load_mask
from ..grid.memory cimport release
from ..grid.moves cimport Moves
from ..grid.pulse cimport Pulse
from ..grid.status cimport NO_MEMORY
from ..grid.text cimport Loader, release_loader
from .sampling cimport UNKNOWN, Corridors, sample_corridors

cdef enum:
    # The engines, in the order of contract.ENGINES.
    TINY = 1
    SWEEP = 2
    WAVE = 4
    WALK = 8
    SHARED = 16
    AIM = 32
    FLOOD = 64
    RING = 128
    REGIONS = 256
    BUCKETS = 512
    LATTICE = 1024
    GUIDED = 2048
    TOUCH = 4096
    HALLS = 8192


cdef struct Choice:
    int engines  # those that may run
    bint is_forced  # also where another would be quicker


cdef struct Workspace:
    # Zeroed, it lacks only its choice, moves and grid.
    Choice choice
    Moves moves
    Grid grid
    Ends ends
    Pulse pulse
    CellList route  # indices

    # What is known of the grid.
    bint is_reused  # it has been asked about before, so it is worth preparing for more
    Corridors corridors
    Py_ssize_t trapped_cycles  # spent on searches that found no way
    Py_ssize_t searched_cycles  # and on long ones that found one

    Loader loader
    Sweep sweep
    Wave wave
    Shared shared
    Ring ring
    Tiling tiling
    Times times
    Flood flood
    Aim aim
    Regions regions
    Landmarks landmarks
    Buckets buckets


cdef inline void release_workspace(Workspace* space) noexcept nogil:
    release(&space.ends.starts.block)
    release(&space.ends.exits.block)
    release(&space.route.block)
    release_loader(&space.loader)
    release_sweep(&space.sweep)
    release_wave(&space.wave)
    release_shared(&space.shared)
    release_ring(&space.ring)
    release_tiling(&space.tiling)
    release_times(&space.times)
    release_flood(&space.flood)
    release_aim(&space.aim)
    release_regions(&space.regions)
    release_landmarks(&space.landmarks)
    release_buckets(&space.buckets)


cdef inline void forget_grid(Workspace* space) noexcept nogil:
    space.is_reused, space.corridors, space.trapped_cycles = False, UNKNOWN, 0
    space.tiling.tiles, space.regions.labels, space.landmarks.is_built = NULL, NULL, False
    space.searched_cycles = 0


cdef inline int take_mask(
    Workspace* space, const uint8_t* mask, const uint8_t* end, Triple shape
) noexcept nogil:
    """Load a grid into the workspace's own memory. Returns 0 or a status."""
    forget_grid(space)
    if not lay_out(&space.grid, &space.loader.bitmap, shape, 1):
        return NO_MEMORY
    return load_mask(&space.grid, mask, end, &space.pulse)


cdef inline bint take_cell(CellList* cells, const Grid* grid, Py_ssize_t index) noexcept nogil:
    """Make one cell the whole list. False if memory has run out."""
    cells.count = 0
    return append(cells, number_of(grid, index))


cdef inline bint may_run(const Workspace* space, int engine, bint is_apt) noexcept nogil:
    return space.choice.engines & engine and (is_apt or space.choice.is_forced)


cdef inline Corridors corridors_in(Workspace* space) noexcept nogil:
    if space.corridors == UNKNOWN:
        space.corridors = sample_corridors(&space.grid)
    return space.corridors


cdef inline int run_flood(
    Workspace* space, const CellList* sources, const CellList* targets, Times* times, int limit
) noexcept nogil:
    return flood_minutes(
        &space.flood, &space.tiling, &space.grid, space.moves, sources, targets, times, limit,
        &space.pulse,
    )
