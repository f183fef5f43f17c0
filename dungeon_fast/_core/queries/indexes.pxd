"""When a loaded map gets an index: once the searches that it might have spared have cost as much.

So no index costs more than the work before it, even if no query follows. There are two ways round
this rule: an engine on tiles or rays builds them at once, and `Dungeon.regions` builds the regions.
"""

from libc.stdint cimport INT16_MAX, INT32_MAX, int32_t

from ..engines.dijkstra.rays cimport ray_cycles, rays_of
from ..engines.landmarks cimport (
    FIRST_LANDMARK, LANDMARK_COUNT, Landmarks, add_landmark, begin_landmarks, end_landmarks,
    farthest_cell, landmark_cycles, longest_route_that_pays, mark_region, suits_landmarks,
)
from ..engines.regions cimport region_cycles, regions_of
from ..engines.tiles.tiling cimport tiling_cycles, tiling_of
from ..grid.bitmap cimport cell_of, volume
from ..grid.cells cimport Cell32, Cells, manhattan
from ..grid.memory cimport Block, release, reserve
from ..grid.work cimport charge_to_indexes
from ..model.map cimport Map, SharedIndex, publish, published
from ..model.query cimport (
    ANSWERED, FIELD, MINUTES, TRAPPED, Outcome, Query, Result, empty_result, fill_ints,
    first_position, is_one_pair, new_query,
)
from ..model.scratch cimport Loans, Scratch, borrow_block, borrow_draft
from ..simd.system cimport INFINITY, add_shared, load_shared, replace_shared
from .facts cimport JUMPS, LANDMARKS, RAYS, REGIONS, STRAIGHT, TILED, move_facts
from .runner cimport run_plan
from .tables cimport Plan

cdef enum:
    LANDMARK_SEARCH = 10000  # cycles that a search still costs once there are landmarks
    # A thread that sets out to build an index sets its savings back by this many times its cost,
    # so that no other starts on it too. If that thread gives the index up, they just add up again.
    CLAIM = 64


cdef inline bint could_use_landmarks(const Map* map, const Query* query) noexcept nogil:
    if query.wanted != MINUTES or not is_one_pair(query):
        return False
    return move_facts(map) & STRAIGHT and suits_landmarks(&map.grid)


cdef inline void note_missed_savings(
    Map* map, const Query* query, const Result* result, Outcome outcome, Py_ssize_t cycles
) noexcept nogil:
    """Credit the `cycles` of a finished search to each index that could have shortened it."""
    if move_facts(map) & STRAIGHT:
        add_savings(&map.tiles, cycles)
    if move_facts(map) & JUMPS and query.wanted == MINUTES:
        add_savings(&map.rays, cycles)
    if outcome == ANSWERED and result.minutes == INFINITY:
        if is_one_pair(query):
            add_savings(&map.regions, cycles)
    elif cycles > LANDMARK_SEARCH and could_use_landmarks(map, query):
        if outcome != ANSWERED or is_winding(map, query, result.minutes):
            add_savings(&map.landmarks, cycles - LANDMARK_SEARCH)


cdef inline bint is_winding(const Map* map, const Query* query, double minutes) noexcept nogil:
    """Whether a route is over a third longer than the Manhattan distance between its ends.

    On any other, that distance is a good estimate already, and landmarks spare nothing.
    """
    return 3 * minutes > 4 * manhattan(
        first_position(&map.grid, query.sources), first_position(&map.grid, query.targets)
    )


cdef inline void add_savings(SharedIndex* index, Py_ssize_t cycles) noexcept nogil:
    if published(index) == NULL:
        add_shared(&index.missed_savings, cycles)


cdef inline bint claim(SharedIndex* index, Py_ssize_t cost, const Plan* plan) noexcept nogil:
    """Claim the building of an index for this thread, if its missed savings exceed its cost."""
    if plan.is_forced:
        return True
    cdef Py_ssize_t savings = load_shared(&index.missed_savings)
    return savings > cost and replace_shared(&index.missed_savings, savings, -CLAIM * cost)


cdef inline bint is_wanted(const SharedIndex* index, int fact, const Plan* plan) noexcept nogil:
    return published(index) == NULL and plan.facts_used & fact != 0


cdef inline int build_indexes_if_worthwhile(
    Plan* plan, Map* map, const Query* query, Scratch* scratch
) except -1 nogil:
    """Build each index that is due, before a search for minutes or a route."""
    if map.graph != NULL:  # none of them knows its moves
        return 0
    cdef Loans lent = scratch.lent
    if is_wanted(&map.tiles, TILED, plan) and claim(&map.tiles, tiling_cycles(&map.grid), plan):
        tiling_of(map, scratch)
    if is_wanted(&map.rays, RAYS, plan) and move_facts(map) & JUMPS:
        if claim(&map.rays, ray_cycles(&map.grid), plan):
            rays_of(map, scratch)
    if is_wanted(&map.landmarks, LANDMARKS, plan) and could_use_landmarks(map, query):
        if claim(&map.landmarks, landmark_cycles(&map.grid), plan):
            build_landmarks(plan, map, query.sources.items[0], scratch)
    if is_wanted(&map.regions, REGIONS, plan):
        if claim(&map.regions, region_cycles(&map.grid), plan):
            regions_of(map, scratch)
    scratch.lent = lent
    return 0


cdef inline int build_landmarks(
    Plan* plan, Map* map, Cell32 landmark, Scratch* scratch
) except -1 nogil:
    """Build the landmarks in the region of the first, `landmark`, unless they would not pay.

    Each later one is the cell that is farthest from those before it.
    """
    cdef Py_ssize_t began = scratch.work.cycles
    cdef Py_ssize_t count = volume(&map.grid)
    cdef Block* draft = borrow_draft(scratch)
    cdef Block* fields = borrow_block(scratch)
    cdef Landmarks* index = begin_landmarks(draft, &map.grid)
    reserve(fields, 2 * sizeof(int32_t) * count)
    cdef int32_t* field = <int32_t*>fields.memory
    cdef int32_t* to_nearest = field + count
    fill_ints(to_nearest, count, INT32_MAX, &scratch.work)

    cdef Query query = new_query(FIELD, Cells(&landmark, 1), Cells(NULL, 0))
    cdef Result result = empty_result()
    cdef Py_ssize_t longest = INT16_MAX if plan.is_forced else longest_route_that_pays(&map.grid)
    cdef int number
    result.field = field
    result.fill = TRAPPED
    for number in range(FIRST_LANDMARK, LANDMARK_COUNT):
        run_plan(plan, map, &query, scratch, &result)
        if add_landmark(index, number, &map.grid, field) > longest:
            release(draft)
            break
        landmark = cell_of(&map.grid, farthest_cell(field, to_nearest, count))
    else:
        mark_region(index, &map.grid, field)
        end_landmarks(index, &map.grid)
        publish(&map.landmarks, draft, index)
    release(fields)
    charge_to_indexes(&scratch.work, began)
    return 0
