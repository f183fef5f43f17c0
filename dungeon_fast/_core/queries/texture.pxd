"""Tells from a few samples what a map's rock and costs are like. A wrong guess costs only time."""

from libc.stdint cimport uint64_t

from ..grid.bitmap cimport SPAN, Grid, cell_of, is_open, low_bits, open_from, volume
from ..grid.cells cimport Cell, Index
from ..grid.moves cimport list_straight_steps
from ..grid.weights cimport NO_COSTS, Weights, cost_at
from ..simd.simd cimport bit_count

cdef enum:
    # A fork is an open cell with three ways or more. In corridors, fewer than one cell in this many
    # is a fork. Fewer still in a deep map, where a few loops give the wavefront short cuts.
    FORKS = 6
    DEEP_FORKS = 12
    DEEP_SIDE = 16  # the fewest levels and rows of a deep map
    # Where rock is scattered evenly, the share of cells with two ways times the share with all
    # ways is below one in this many. Above that, there are both corridors and halls.
    FLAT_MIX = 10
    VOLUME_MIX = 24  # with more than one level
    SAMPLES = 12  # in a small map; more mistake fewer maps, and take longer
    # In a map of up to this size, a wrong guess costs little, and a few samples often settle it.
    QUICK_SIZE = 40000
    QUICK_SAMPLES = 3
    MOST_SAMPLES = 256
    COST_SAMPLES = 64
    GOLDEN = 40503  # 2**16 / the golden ratio: steps of that share never keep to a lattice


cdef enum Texture:
    MOSTLY_CORRIDORS
    CORRIDORS_AND_HALLS
    OPEN_GROUND


cdef struct Census:
    # Of the open cells in the samples.
    Py_ssize_t cells, with_two_ways, forks, with_all_ways


cdef inline Texture sample_texture(const Grid* grid) noexcept nogil:
    cdef Py_ssize_t samples = min(<int>SAMPLES + (grid.size >> 12), <int>MOST_SAMPLES)
    samples = min(samples, grid.size // (4 * SPAN) + 1)
    cdef Census census = Census(0, 0, 0, 0)
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t sample
    list_straight_steps(grid, steps)
    for sample in range(1, samples + 1):
        count_ways(&census, grid, grid.size * (sample * GOLDEN & 0xFFFF) >> 16, steps)
        if sample == QUICK_SAMPLES and grid.size <= QUICK_SIZE:
            if 4 * census.forks > census.cells + 16:  # far more than a quarter
                return OPEN_GROUND

    cdef bint is_deep = min(grid.shape.level, grid.shape.row) >= DEEP_SIDE
    if (DEEP_FORKS if is_deep else FORKS) * census.forks < census.cells:
        return MOSTLY_CORRIDORS
    cdef Py_ssize_t mix = VOLUME_MIX if grid.shape.level > 1 else FLAT_MIX
    if samples >= SAMPLES:
        if mix * census.with_two_ways * census.with_all_ways > census.cells * census.cells:
            return CORRIDORS_AND_HALLS
    return OPEN_GROUND


cdef inline void count_ways(
    Census* census, const Grid* grid, Cell first, const Py_ssize_t* steps
) noexcept nogil:
    """Count the open neighbours of the SPAN cells from `first` on, and add to the census."""
    cdef uint64_t open = open_from(grid, first) & low_bits(SPAN)
    cdef uint64_t one = 0, two = 0, three = 0  # the cells with at least that many ways
    cdef uint64_t near, every = open
    cdef int way
    for way in range(6):
        if steps[way] != 0:
            near = open_from(grid, first + steps[way])
            three |= two & near
            two |= one & near
            one |= near
            every &= near
    census.cells += bit_count(open)
    census.with_two_ways += bit_count(open & two & ~three)
    census.forks += bit_count(open & three)
    census.with_all_ways += bit_count(every)


cdef inline double share_dearer(
    const Grid* grid, const Weights* weights, double factor
) noexcept nogil:
    """The share of the open cells that cost over `factor` times the cheapest."""
    cdef Py_ssize_t sample, place, open = 0, dearer = 0
    cdef Index index
    if weights.cost_type == NO_COSTS:
        return 0
    for sample in range(1, COST_SAMPLES + 1):
        # The second term keeps the samples out of one column, where the volume is a power of two.
        place = (volume(grid) * (sample * GOLDEN & 0xFFFF) >> 16) + 37 * sample
        index = Index(place % volume(grid))
        if is_open(grid, cell_of(grid, index)):
            open += 1
            if cost_at(weights, index) > factor * weights.cheapest:
                dearer += 1
    return <double>dearer / max(open, 1)
