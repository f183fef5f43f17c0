"""The facts about a map and a query by which the plan chooses engines. A set has a bit for each."""

from ..engines.dijkstra.first_visit cimport has_one_length
from ..engines.lockstep cimport fits_lane
from ..engines.tiles.tile_bfs cimport moves_are_dilations
from ..engines.wave_ring cimport fits_ring
from ..engines.wavefront.planes cimport fills_vectors
from ..engines.wavefront.wavefront cimport MOST_EXITS
from ..grid.bitmap cimport volume
from ..grid.cells cimport manhattan
from ..grid.moves cimport has_diagonals
from ..model.map cimport Map, published
from ..model.query cimport Query, first_position, is_one_pair
from ..simd.system cimport load_shared, store_shared
from .texture cimport MOSTLY_CORRIDORS, OPEN_GROUND, Texture, sample_texture

cdef enum:
    ALWAYS = 0

    # The moves.
    UNIT = 1 << 0  # each takes a minute, as in a Dungeon
    STRAIGHT = 1 << 1  # UNIT, and along the axes only
    DIAGONAL = 1 << 2  # UNIT, with diagonals
    DILATION = 1 << 3  # STRAIGHT, or UNIT with all diagonals and corners cut
    WEIGHTS = 1 << 4  # they have lengths and costs, as in a Terrain
    COSTS_ONLY = 1 << 5  # WEIGHTS, straight and of one length, in a search from the starts

    # The ends.
    PAIR = 1 << 6  # one start and one exit
    MANY_ENDS = 1 << 7  # anything else
    ONE_START = 1 << 8  # the user's: the one source or, in the search for a route, the one target
    ONE_TO_FEW = 1 << 9  # one start, and up to 64 exits
    NEAR = 1 << 10  # a PAIR within a Manhattan distance of 64

    # The size.
    TINY = 1 << 11  # at most 8 levels, each of which fits a word with its padding
    SMALL = 1 << 12  # no side is over 32
    WIDE = 1 << 13  # some side is
    LARGE = 1 << 14  # over 65,536 cells

    # The map's life so far. indexes.pxd says when an index is built.
    KEPT = 1 << 15  # it is a loaded grid, not a dungeon of a file or of a stack
    TILED = 1 << 16  # its tiles are built, so it has been asked before
    UNTILED = 1 << 17
    REGIONS = 1 << 18  # are built
    LANDMARKS = 1 << 19  # are built, which needs STRAIGHT moves

    # The texture. A mix of corridors and halls is neither of the first two.
    CORRIDORS = 1 << 20
    OPEN = 1 << 21
    THICK = 1 << 22  # enough to fill the wavefront's vectors
    TEXTURE = CORRIDORS | OPEN | THICK
    SAMPLED = 1 << 23  # the texture is known

cdef enum:
    NEAR_MINUTES = 64
    LARGE_CELLS = 1 << 16


cdef inline int facts_of(const Map* map, const Query* query) noexcept nogil:
    """All but the texture."""
    return move_facts(map, query) | end_facts(map, query) | size_facts(map) | index_facts(map)


cdef inline int move_facts(const Map* map, const Query* query) noexcept nogil:
    if map.has_weights:
        if not has_diagonals(map.moves) and has_one_length(map) and not query.is_backward:
            return WEIGHTS | COSTS_ONLY
        return WEIGHTS
    if not has_diagonals(map.moves):
        return UNIT | STRAIGHT | DILATION
    if moves_are_dilations(map):
        return UNIT | DIAGONAL | DILATION
    return UNIT | DIAGONAL


cdef inline int end_facts(const Map* map, const Query* query) noexcept nogil:
    cdef Py_ssize_t starts = query.sources.count
    cdef Py_ssize_t exits = query.targets.count
    cdef Py_ssize_t distance
    if query.is_backward:
        starts, exits = exits, starts
    if is_one_pair(query):
        distance = manhattan(
            first_position(&map.grid, query.sources), first_position(&map.grid, query.targets)
        )
        return PAIR | ONE_START | ONE_TO_FEW | (NEAR if distance <= NEAR_MINUTES else 0)
    if starts == 1 and exits <= MOST_EXITS:
        return MANY_ENDS | ONE_START | ONE_TO_FEW
    if starts == 1:
        return MANY_ENDS | ONE_START
    return MANY_ENDS


cdef inline int size_facts(const Map* map) noexcept nogil:
    cdef int facts = SMALL if fits_ring(&map.grid) else WIDE
    if fits_lane(map.grid.shape.level, map.grid.shape.row, map.grid.row_pitch):
        facts |= TINY
    if volume(&map.grid) > LARGE_CELLS:
        facts |= LARGE
    return facts


cdef inline int index_facts(const Map* map) noexcept nogil:
    cdef int facts = TILED if published(&map.tiles) != NULL else UNTILED
    if map.is_kept:
        facts |= KEPT
    if published(&map.regions) != NULL:
        facts |= REGIONS
    if published(&map.landmarks) != NULL:
        facts |= LANDMARKS
    return facts


cdef inline int texture_facts(Map* map) noexcept nogil:
    """Sampled once for each map. Threads that race to do so find the same."""
    cdef int facts = load_shared(&map.texture)
    if facts & SAMPLED:
        return facts
    cdef Texture texture = sample_texture(&map.grid)
    facts = SAMPLED
    if texture == MOSTLY_CORRIDORS:
        facts |= CORRIDORS
    if texture == OPEN_GROUND:
        facts |= OPEN
    if fills_vectors(map.grid.shape):
        facts |= THICK
    store_shared(&map.texture, facts)
    return facts
