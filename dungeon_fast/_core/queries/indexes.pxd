"""When a loaded map gets an index: once the searches that it might have spared have cost as much.

So no index costs more than the work before it, even if no query follows. There are three ways round
this rule: an engine on tiles builds them at once, `Dungeon.regions` builds the regions, and
landmarks bring regions with them.
"""

from libc.stdint cimport INT32_MAX, int32_t

from ..engines.regions cimport region_cycles, regions_of
from ..engines.tiles.tiling cimport tiling_cycles, tiling_of
from ..grid.bitmap cimport cell_of, volume
from ..grid.cells cimport Cell32, Cells, manhattan
from ..grid.memory cimport Block, release, reserve
from ..model.field cimport fill_ints
from ..model.map cimport Map, SharedIndex, publish, published
from ..model.query cimport (
    DEFERRED, MINUTES, TRAPPED, Outcome, Query, Result, empty_result, field_query, first_position,
    is_one_pair,
)
from ..model.scratch cimport Loans, Scratch, borrow_block, borrow_draft
from ..simd.system cimport INFINITY, add_shared, load_shared, replace_shared
from .facts cimport LANDMARKS, REGIONS, STRAIGHT, TILED, move_facts
from .steps cimport Plan, run_plan

cdef enum:
    LANDMARK_SEARCH = 10000  # cycles that a search still costs once there are landmarks
    # A thread that sets out to build an index sets its savings back by this many times its cost,
    # so that no other starts on it too. If that thread never finishes, they just add up again.
    CLAIM = 64


cdef inline void note_missed_savings(
    Map* map, const Query* query, const Result* result, Outcome outcome, Py_ssize_t cycles
) noexcept nogil:
    """After a search for minutes or a route, which has cost `cycles`."""
    if move_facts(map, query) & STRAIGHT:
        add_savings(&map.tiles, cycles)
    if outcome != DEFERRED and result.minutes == INFINITY:
        if is_one_pair(query):
            add_savings(&map.regions, cycles)


cdef inline void add_savings(SharedIndex* index, Py_ssize_t cycles) noexcept nogil:
    if published(index) == NULL:
        add_shared(&index.missed_savings, cycles)


cdef inline bint claim(SharedIndex* index, Py_ssize_t cost, const Plan* plan) noexcept nogil:
    """Whether this thread is to build the index now."""
    if plan.is_forced:
        return True
    cdef Py_ssize_t savings = load_shared(&index.missed_savings)
    return savings > cost and replace_shared(&index.missed_savings, savings, -CLAIM * cost)


cdef inline bint is_wanted(const SharedIndex* index, int fact, const Plan* plan) noexcept nogil:
    return published(index) == NULL and plan.facts_used & fact != 0


cdef inline int build_indexes_if_worthwhile(
    Plan* plan, Map* map, const Query* query, Scratch* scratch
) except -1 nogil:
    """Before a search for minutes or a route."""
    cdef Loans lent = scratch.lent
    if is_wanted(&map.tiles, TILED, plan) and claim(&map.tiles, tiling_cycles(&map.grid), plan):
        tiling_of(map, scratch)
    if is_wanted(&map.regions, REGIONS, plan):
        if claim(&map.regions, region_cycles(&map.grid), plan):
            regions_of(map, scratch)
    scratch.lent = lent
    return 0
