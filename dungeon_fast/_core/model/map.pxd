"""A Map is the cells and the rules of a move. Once loaded, it never changes.

What is derived from it belongs to it too, and all threads share that: its texture and its indexes.
"""

from libc.stdlib cimport free
from libc.string cimport memset

from ..grid.bitmap cimport Grid, copy_grid, lay_out
from ..grid.cells cimport Triple
from ..grid.graph cimport Graph
from ..grid.memory cimport Block, release
from ..grid.moves cimport Moves, moves_within
from ..grid.weights cimport Weights, unit_weights
from ..simd.system cimport load_shared, load_shared_pointer, replace_shared_pointer


cdef struct SharedIndex:
    # One thread builds an index in memory of its own, and then publishes it whole. So nobody waits,
    # and there is no lock that a fork or Ctrl-C could leave held.
    void* published  # the index, or NULL
    void* allocation  # that it lies in
    Py_ssize_t missed_savings  # cycles that it would have spared; see queries/indexes.pxd


cdef struct Map:
    Grid grid
    Block bitmap  # owns the grid's bits
    Moves neighbourhood  # as the user chose it
    Moves moves  # the same, without those along an axis of length 1
    int seams  # the set of axes that wrap and are longer than 2; see neighbours.pxd
    bint prefers_straight  # which of equally quick routes is given; see route.pxd
    bint has_weights  # if not, every move takes a minute
    Weights weights
    const Graph* graph  # not owned. If there is one, it replaces the moves and the weights.
    bint is_kept  # for many queries, unlike a dungeon of a file or of a stack

    Py_ssize_t texture  # what queries/facts.pxd found, or 0
    SharedIndex tiles, regions, landmarks, rays
    SharedIndex dissection  # only if the user has asked for it


cdef inline void init_map(Map* map, Moves neighbourhood, const Weights* weights) noexcept nogil:
    """Set the rules; `weights` may be NULL. The map has no cells until one of loaders/ has run."""
    memset(map, 0, sizeof(Map))
    map.neighbourhood = neighbourhood
    map.has_weights = weights != NULL
    map.weights = weights[0] if weights != NULL else unit_weights()


cdef inline int reset_to_rock(Map* map, Triple shape, Py_ssize_t row_padding) except -1 nogil:
    """Begin a new map with the same rules, in the same memory. No other thread may know it."""
    drop_derived(map)
    lay_out(&map.grid, &map.bitmap, shape, row_padding)
    map.moves = map.neighbourhood
    map.moves.permitted &= moves_within(&map.grid)
    return 0


cdef inline int copy_map(Map* copy, const Map* map) except -1 nogil:
    """Make a map with the same cells, rules and texture, to which rock may then be added.

    It has no indexes, since those would not hold for it. Other threads may be using `map`.
    """
    init_map(copy, map.neighbourhood, &map.weights if map.has_weights else NULL)
    copy.moves = map.moves
    copy.seams = map.seams
    copy.prefers_straight = map.prefers_straight
    copy.graph = map.graph
    copy.is_kept = map.is_kept
    copy.texture = load_shared(&map.texture)
    return copy_grid(&copy.grid, &copy.bitmap, &map.grid)


cdef inline void release_map(Map* map) noexcept nogil:
    drop_derived(map)
    release(&map.bitmap)


cdef inline void drop_derived(Map* map) noexcept nogil:
    map.texture = 0
    drop_index(&map.tiles)
    drop_index(&map.regions)
    drop_index(&map.landmarks)
    drop_index(&map.rays)
    drop_index(&map.dissection)


cdef inline void drop_index(SharedIndex* index) noexcept nogil:
    if index.published != NULL:
        free(index.allocation)
        index[0] = SharedIndex(NULL, NULL, 0)


cdef inline const void* published(const SharedIndex* index) noexcept nogil:
    return load_shared_pointer(&index.published)


cdef inline void publish(SharedIndex* index, Block* draft, void* built) noexcept nogil:
    """Share the index `built`, which lies in `draft`, or free it if another thread was quicker."""
    if replace_shared_pointer(&index.published, NULL, built):
        index.allocation = draft.memory
        draft[0] = Block(NULL, 0)
    else:
        release(draft)
