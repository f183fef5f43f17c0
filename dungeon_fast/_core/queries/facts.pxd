"""The facts about a map and a query by which the plan chooses engines. A set has a bit for each."""

from libc.stdint cimport uint32_t, uint64_t

from ..engines.dijkstra.first_visit cimport has_one_length
from ..engines.dijkstra.front cimport MOST_TARGETS
from ..engines.lockstep cimport fits_lane
from ..engines.tiles.tile_bfs cimport moves_are_dilations
from ..engines.wave_ring cimport fits_ring
from ..engines.wavefront.planes cimport fills_vectors
from ..engines.wavefront.wavefront cimport MOST_EXITS
from ..grid.bitmap cimport volume
from ..grid.cells cimport manhattan
from ..grid.moves cimport has_diagonals
from ..grid.weights cimport NO_COSTS
from ..model.map cimport Map, published
from ..model.query cimport ROUTE, Query, first_position, is_one_pair
from ..simd.system cimport load_shared, store_shared
from .texture cimport MOSTLY_CORRIDORS, OPEN_GROUND, Texture, sample_texture, share_dearer

cdef enum:
    ALWAYS = 0

    # The moves.
    WEIGHTS = 1 << 0  # they have lengths and costs, as in a Terrain; else each takes a minute
    STRAIGHT = 1 << 1  # no WEIGHTS, and along the axes only
    DILATION = 1 << 2  # STRAIGHT, or no WEIGHTS and all diagonals, with corners cut
    COSTS_ONLY = 1 << 3  # WEIGHTS, straight and of one length; they pay for the cell entered
    LENGTHS = 1 << 4  # WEIGHTS, diagonals, no costs, and is_strictly_concave (weights.pxd)
    JUMPS = 1 << 5  # on a flat map: LENGTHS, or diagonals and no WEIGHTS
    ESTIMABLE = 1 << 6  # A*'s estimate (dijkstra/state.pxd) is above 0, and never too high

    # The ends. A search runs from sources to targets, which for a route are the exits and starts.
    PAIR = 1 << 7  # one source and one target
    FAR = 1 << 8  # a PAIR beyond a Manhattan distance of 64
    ONE_START = 1 << 9  # one source
    ONE_TO_FEW = 1 << 10  # one source, and up to 64 targets
    AIMABLE = 1 << 11  # up to 4 targets

    # The size.
    TINY = 1 << 12  # at most 8 levels, each of which fits a word with its padding
    SMALL = 1 << 13  # no side is over 32
    LARGE = 1 << 14  # over 65,536 cells

    # The map's life so far. indexes.pxd says when an index is built.
    KEPT = 1 << 15  # it is a loaded grid, not a dungeon of a file or of a stack
    TILED = 1 << 16  # its tiles are built, so it has been asked before
    REGIONS = 1 << 17  # are built
    LANDMARKS = 1 << 18  # are built, which needs STRAIGHT moves
    RAYS = 1 << 19  # are built, which needs JUMPS

    # The texture. A mix of corridors and halls is neither of the first two.
    CORRIDORS = 1 << 20
    OPEN = 1 << 21
    THICK = 1 << 22  # enough to fill the wavefront's vectors
    # With WEIGHTS, the texture is that of the costs.
    UNEVEN = 1 << 23  # most cells cost over twice the cheapest
    NARROW = 1 << 24  # few cost over 500 times the cheapest
    SAMPLED = 1 << 25  # the texture is known
    TEXTURE = CORRIDORS | OPEN | THICK | UNEVEN | NARROW | SAMPLED

cdef enum:
    NEAR_MINUTES = 64
    LARGE_CELLS = 1 << 16

# What a row of the plan asks for: facts that must hold and, in the upper half, facts that must not.
ctypedef uint64_t Conditions


cdef inline Conditions unless(uint32_t facts) noexcept nogil:
    """The condition that none of these facts holds."""
    return <Conditions>facts << 32


cdef inline Conditions conditions_met(const Map* map, const Query* query) noexcept nogil:
    """All the conditions that a query meets, except those on the map's texture."""
    cdef uint32_t moves = move_facts(map)
    if query.delays != NULL:  # no shortcut knows them
        moves &= WEIGHTS
    if query.wanted == ROUTE and not map.has_weights:  # jumps would not give the least route
        moves &= ~JUMPS
    if query.is_backward and map.weights.cost_type != NO_COSTS:  # it pays for the cell it leaves
        moves &= ~COSTS_ONLY
    cdef uint32_t facts = moves | end_facts(map, query) | size_facts(map) | index_facts(map)
    if query.wanted == ROUTE:  # which of equally quick routes is given must not depend on the past
        facts &= ~RAYS
    return facts | unless(~facts & ~TEXTURE)


cdef inline int move_facts(const Map* map) noexcept nogil:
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
        return PAIR | ONE_START | ONE_TO_FEW | AIMABLE | (FAR if distance > NEAR_MINUTES else 0)
    cdef int facts = 0
    if sources == 1:
        facts |= ONE_START
    if sources == 1 and targets <= MOST_EXITS:
        facts |= ONE_TO_FEW
    if targets <= MOST_TARGETS:
        facts |= AIMABLE
    return facts


cdef inline int size_facts(const Map* map) noexcept nogil:
    cdef int facts = SMALL if fits_ring(&map.grid) else 0
    if fits_lane(map.grid.shape.level, map.grid.shape.row, map.grid.row_pitch):
        facts |= TINY
    if volume(&map.grid) > LARGE_CELLS:
        facts |= LARGE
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


cdef inline int rock_facts(const Map* map) noexcept nogil:
    cdef Texture texture = sample_texture(&map.grid)
    cdef int facts = 0
    if texture == MOSTLY_CORRIDORS:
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
