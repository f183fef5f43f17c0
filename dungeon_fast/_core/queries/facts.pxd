"""The facts about a map and a query by which the plan chooses engines. A set has a bit for each.

The *texture* is what a few samples say of a map's rock and costs. A wrong guess costs only time.
"""

from libc.stdint cimport uint32_t, uint64_t

from ..engines.dijkstra.first_visit cimport has_one_length
from ..engines.dijkstra.front cimport MOST_TARGETS
from ..engines.tiles.tile_bfs cimport moves_are_dilations
from ..engines.wave_ring cimport fits_ring
from ..engines.wavefront cimport MOST_EXITS, fills_vectors
from ..grid.bitmap cimport SPAN, Grid, cell_of, is_open, low_bits, open_from, volume
from ..grid.cells cimport Cell, Index, manhattan
from ..grid.moves cimport has_diagonals, list_straight_steps
from ..grid.weights cimport NO_COSTS, Weights, cost_at
from ..model.map cimport Map, copy_map, published
from ..model.query cimport ROUTE, Query, first_position, is_one_pair
from ..simd.simd cimport bit_count
from ..simd.system cimport load_shared, store_shared
from .tables cimport Conditions, unless

cdef enum:
    ALWAYS = 0

    # The moves.
    WEIGHTS = 1 << 0  # they have lengths and costs, as in a Terrain; else each takes a minute
    STRAIGHT = 1 << 1  # no WEIGHTS, and along the axes only
    DILATION = 1 << 2  # STRAIGHT, or no WEIGHTS and all diagonals, with corners cut
    COSTS_ONLY = 1 << 3  # WEIGHTS, straight and of one length; they pay for the cell entered
    LENGTHS = 1 << 4  # WEIGHTS, diagonals, no costs, and is_strictly_concave (weights.pxd)
    JUMPS = 1 << 5  # on a flat map: LENGTHS, or diagonals and no WEIGHTS
    ESTIMABLE = 1 << 6  # A*'s estimate (dijkstra/estimates.pxd) is above 0, and never too high
    GRAPH = 1 << 7  # WEIGHTS, and the moves are those of a GridGraph

    # The ends. A search runs from sources to targets, which may be the exits and the starts.
    PAIR = 1 << 8  # one source and one target
    FAR = 1 << 9  # a PAIR beyond a Manhattan distance of 64
    ONE_START = 1 << 10  # one source
    ONE_TO_FEW = 1 << 11  # one source, and up to 64 targets
    AIMABLE = 1 << 12  # up to 4 targets

    # The size.
    SMALL = 1 << 13  # no side is over 32

    # The map's life so far. indexes.pxd says when an index is built.
    KEPT = 1 << 14  # it is a Dungeon's, a Terrain's or a GridGraph's, not a text's or a stack's
    TILED = 1 << 15  # its tiles are built, so it has been asked before
    REGIONS = 1 << 16  # are built
    LANDMARKS = 1 << 17  # are built, which needs STRAIGHT moves
    RAYS = 1 << 18  # are built, which needs JUMPS

    # The texture. A mix of corridors and halls is neither of the first two.
    CORRIDORS = 1 << 19
    OPEN = 1 << 20
    THICK = 1 << 21  # enough to fill the wavefront's vectors
    # With WEIGHTS, the texture is that of the costs.
    UNEVEN = 1 << 22  # most cells cost over twice the cheapest
    NARROW = 1 << 23  # the costs have a narrow range: few are over 500 times the cheapest
    SAMPLED = 1 << 24  # the texture is known
    TEXTURE = CORRIDORS | OPEN | THICK | UNEVEN | NARROW | SAMPLED

    # A fork is an open cell with three ways or more. In corridors, fewer than one cell in this many
    # is a fork. Fewer still in a deep map, where a few loops give the wavefront short cuts.
    FORKS = 6
    DEEP_FORKS = 12
    DEEP_SIDE = 16  # the fewest levels and rows of a deep map
    # A corridor's cells have two ways, and a hall's all. Evenly scattered rock never gives many of
    # both: the product of their shares is below one in this many. Above that, there are both.
    FLAT_MIX = 10
    VOLUME_MIX = 24  # with more than one level
    SAMPLES = 12  # in a small map, if it has room; more mistake fewer maps, and take longer
    # In a map of up to this size, a wrong guess costs little, and a few samples often settle it.
    QUICK_SIZE = 40000
    QUICK_SAMPLES = 3
    MOST_SAMPLES = 256
    COST_SAMPLES = 64
    GOLDEN = 40503  # 2**16 / the golden ratio: steps of that share never keep to a lattice
    NEAR_DISTANCE = 64  # see FAR


cdef inline Conditions conditions_met(const Map* map, const Query* query) noexcept nogil:
    """All the conditions that a query meets, except those on the map's texture."""
    cdef uint32_t moves = move_facts(map)
    if query.delays != NULL:  # no shortcut knows them
        moves &= WEIGHTS | GRAPH
    if query.wanted == ROUTE and not map.has_weights:  # jumps would break ties in another way
        moves &= ~JUMPS
    if query.is_backward and map.weights.cost_type != NO_COSTS:  # it pays for the cell it leaves
        moves &= ~COSTS_ONLY
    cdef uint32_t facts = moves | end_facts(map, query) | index_facts(map)
    if fits_ring(&map.grid):
        facts |= SMALL
    if query.wanted == ROUTE:  # which of equally quick routes is given must not depend on the past
        facts &= ~RAYS
    return facts | unless(~facts & ~TEXTURE)  # a fact that does not hold meets its unless()


cdef inline int move_facts(const Map* map) noexcept nogil:
    if map.graph != NULL:
        return WEIGHTS | GRAPH | (ESTIMABLE if map.graph.per_chebyshev > 0 else 0)
    if not map.has_weights and not has_diagonals(map.moves) and not map.seams:
        return STRAIGHT | DILATION | ESTIMABLE
    cdef int facts = WEIGHTS if map.has_weights else 0
    if map.seams or map.weights.has_free_cells or not map.weights.is_concave:
        return facts  # no shortcut knows these rules
    facts |= ESTIMABLE
    if not has_diagonals(map.moves):
        if has_one_length(map) and not map.weights.averages_costs:
            facts |= COSTS_ONLY
    elif not map.has_weights:
        if map.grid.shape.level == 1:
            facts |= JUMPS
        if moves_are_dilations(map):
            facts |= DILATION
    elif map.weights.cost_type == NO_COSTS and map.weights.is_strictly_concave:
        facts |= LENGTHS
        if map.grid.shape.level == 1:
            facts |= JUMPS
    return facts


cdef inline int end_facts(const Map* map, const Query* query) noexcept nogil:
    cdef Py_ssize_t sources = query.sources.count
    cdef Py_ssize_t targets = query.targets.count
    cdef Py_ssize_t distance
    if is_one_pair(query):
        distance = manhattan(
            first_position(&map.grid, query.sources), first_position(&map.grid, query.targets)
        )
        return PAIR | ONE_START | ONE_TO_FEW | AIMABLE | (FAR if distance > NEAR_DISTANCE else 0)
    cdef int facts = 0
    if sources == 1:
        facts |= ONE_START
    if sources == 1 and targets <= MOST_EXITS:
        facts |= ONE_TO_FEW
    if targets <= MOST_TARGETS:
        facts |= AIMABLE
    return facts


cdef inline int index_facts(const Map* map) noexcept nogil:
    cdef int facts = TILED if published(&map.tiles) != NULL else 0
    if map.is_kept:
        facts |= KEPT
    if published(&map.regions) != NULL:
        facts |= REGIONS
    if published(&map.landmarks) != NULL:
        facts |= LANDMARKS
    if published(&map.rays) != NULL:
        facts |= RAYS
    return facts


cdef inline Conditions texture_conditions_met(Map* map) noexcept nogil:
    """The conditions on the texture that a map meets.

    It is sampled once for each map. Threads that race to do so find the same.
    """
    cdef uint32_t facts = load_shared(&map.texture)
    if not facts & SAMPLED:
        facts = SAMPLED | (cost_facts(map) if map.has_weights else rock_facts(map))
        store_shared(&map.texture, facts)
    return facts | unless(~facts & TEXTURE)


cdef inline int copy_sampled_map(Map* copy, Map* map) except -1 nogil:
    """As copy_map(), but the texture is sampled first: once, for all the copies of a map."""
    texture_conditions_met(map)
    return copy_map(copy, map)


cdef inline int rock_facts(const Map* map) noexcept nogil:
    cdef Texture texture = sample_texture(&map.grid)
    cdef int facts = 0
    if texture <= MOSTLY_CORRIDORS:
        facts |= CORRIDORS
    if texture == OPEN_GROUND:
        facts |= OPEN
    if fills_vectors(map.grid.shape):
        facts |= THICK
    return facts


cdef inline int cost_facts(const Map* map) noexcept nogil:
    cdef int facts = 0
    if share_dearer(&map.grid, &map.weights, 2) > 0.5:
        facts |= UNEVEN
    if share_dearer(&map.grid, &map.weights, 500) < 0.25:
        facts |= NARROW
    return facts


cdef enum Texture:
    # From the fewest forks to the most.
    ONE_CORRIDOR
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
            if 4 * census.forks > census.cells + 16:  # over a quarter, and not of just a few cells
                return OPEN_GROUND

    if census.forks == 0 and 4 * census.cells > samples * SPAN:  # a sparse sample says little
        return ONE_CORRIDOR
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
