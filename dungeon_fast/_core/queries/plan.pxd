"""The plan: which engines a query tries, and in what order.

There is a table for each kind of answer. A query goes down its table, and tries each row whose
conditions are ALL met (`|` joins them; facts.pxd defines them): those that the engine `needs` to be
right, and those `when` it is likely to pay. The first that does not give up has the answer.
An engine belongs only in the tables whose kind of answer it gives.

Two figures may follow a row, both in cycles for each cell of the map:
- A `setup` is what the engine may spend however small the query is, as by preparing the whole map.
  steps.pxd makes sure that the query is large enough for that.
- A `budget` is for an engine that could take far longer than the next. It gives up when that is
  spent, so a wrong guess wastes only about that much. Even a budget of 0 allows a few thousand
  cycles, which is enough for very near ends.

Each table ends in the general engines: bfs, or dijkstra where bfs cannot answer. All others are
shortcuts, whose rows may go. Only tiny text goes round the plan: see reading.pxd.
"""

from ..engines.bfs.bfs cimport bfs
from ..engines.bfs.reverse cimport reverse_bfs
from ..engines.corridors.interleaved cimport interleaved
from ..engines.corridors.rooms cimport rooms
from ..engines.dijkstra.astar cimport astar
from ..engines.dijkstra.both_ends cimport both_ends
from ..engines.dijkstra.canonical cimport canonical
from ..engines.dijkstra.dijkstra cimport dijkstra
from ..engines.dijkstra.first_visit cimport first_visit
from ..engines.dijkstra.jump_field cimport jump_field
from ..engines.dijkstra.jump_points cimport jump_points
from ..engines.graph.graph_search cimport graph_search
from ..engines.landmarks.landmarks cimport landmarks
from ..engines.lockstep cimport lockstep
from ..engines.regions cimport regions
from ..engines.sweep cimport sweep
from ..engines.tiles.tile_astar cimport tile_astar
from ..engines.tiles.tile_bfs cimport tile_bfs
from ..engines.walk cimport walk
from ..engines.wave_ring cimport wave_ring
from ..engines.wavefront.wavefront cimport wavefront
from ..model.query cimport FIELD, MINUTES, MINUTES_TO_EACH, NEAREST_TARGETS, REACH, ROUTE, TREE
from .facts cimport (
    AIMABLE, ALWAYS, CORRIDORS, COSTS_ONLY, DILATION, ESTIMABLE, FAR, JUMPS, KEPT, LANDMARKS, LARGE,
    LENGTHS, NARROW, ONE_START, ONE_TO_FEW, OPEN, PAIR, RAYS, REGIONS, SMALL, STRAIGHT, THICK,
    TILED, TINY, UNEVEN, WEIGHTS, Conditions, unless,
)
from .steps cimport TABLES, Plan, Step, Table, add


cdef inline void write_plan(Plan* plan) noexcept nogil:
    """Fill in the tables of `plan`, which must be zeroed."""
    write_minutes_table(&plan.tables[<int>MINUTES])
    write_route_table(&plan.tables[<int>ROUTE])
    write_field_table(&plan.tables[<int>FIELD])

    # For a Terrain's directions, and the routes of pairs that share an end: see shared_routes.pxd.
    cdef Table* to = &plan.tables[<int>TREE]
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS)

    # For the minutes of pairs that share an end: see shared_ends.pxd, which asks only once those
    # pairs have shown that a search of the whole map pays.
    to = &plan.tables[<int>MINUTES_TO_EACH]
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS)
    add_real_fields(to)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS)

    # For `within`. The BFS writes whole rows of its buffer, so it would cost more on a wider map.
    to = &plan.tables[<int>REACH]
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS)

    # For the least route to many exits: see fewer_ends.pxd.
    to = &plan.tables[<int>NEAREST_TARGETS]
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS)


cdef inline void write_graph_plan(Plan* plan) noexcept nogil:
    """Fill in the zeroed plan of a GridGraph. It has one engine, and so uses no index."""
    cdef Py_ssize_t wanted
    for wanted in range(TABLES):
        add(&plan.tables[wanted], "graph_search", graph_search, ALWAYS, ALWAYS)


cdef inline void write_minutes_table(Table* to) noexcept nogil:
    cdef Conditions new = unless(TILED)  # a map that has hardly been asked yet
    cdef Conditions open_ground = new | OPEN | THICK
    cdef Conditions open_one_off = open_ground | unless(KEPT)  # a dungeon of a file or of a stack
    #       name           engine       needs                    when
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS)
    add(to, "lockstep",    lockstep,    STRAIGHT | TINY,         ALWAYS)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    new)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    TILED | unless(FAR))
    # On a small map, these two cost no more than a constant.
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    new | SMALL)
    add(to, "wave_ring",   wave_ring,   STRAIGHT | PAIR | SMALL, new | OPEN).budget = 4
    add_reverse_bfs(to)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         LANDMARKS).budget = 0.01
    add(to, "landmarks",   landmarks,   PAIR | LANDMARKS,        ALWAYS)
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    CORRIDORS).setup = 0.06
    add(to, "walk",        walk,        STRAIGHT | PAIR,         CORRIDORS).setup = 0.06
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS).setup = 0.25
    # The wavefront is not local, but only stands in until the tiles have paid. So a loaded map
    # spends this budget about once, as it does the cost of an index.
    add(to, "wavefront",   wavefront,   STRAIGHT | ONE_TO_FEW,   open_ground | KEPT).budget = 1
    add(to, "wavefront",   wavefront,   STRAIGHT | ONE_TO_FEW,   open_one_off).budget = 10
    add_common_tail(to)


cdef inline void write_route_table(Table* to) noexcept nogil:
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS)
    add_reverse_bfs(to)
    add(to, "interleaved", interleaved, STRAIGHT | PAIR,         CORRIDORS).setup = 1.25
    add_common_tail(to)


cdef inline void add_reverse_bfs(Table* to) noexcept nogil:
    """Add the rows that spare a large map its tiles, if the ends are near or one is shut in."""
    cdef Conditions large_and_new = KEPT | LARGE | unless(TILED)
    add(to, "reverse_bfs", reverse_bfs, STRAIGHT, large_and_new).budget = 0  # only a glance
    cdef Step* row = add(to, "reverse_bfs", reverse_bfs, STRAIGHT, large_and_new)
    row.setup = 0.3  # its own budget, and the tiles that a later row would build
    row.budget = 0.03


cdef inline void add_common_tail(Table* to) noexcept nogil:
    """Add the last rows of the tables for minutes and for routes."""
    cdef Conditions aimed = ESTIMABLE | AIMABLE
    cdef Conditions not_straight_nor_corridors = unless(STRAIGHT) | unless(CORRIDORS)
    cdef Conditions near_pair = PAIR | unless(FAR)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         ALWAYS)
    # Near ends are not worth building rays for.
    add(to, "jump_points", jump_points, JUMPS | PAIR,            RAYS)
    add(to, "astar",       astar,       aimed,                   JUMPS | near_pair).budget = 0.1
    add(to, "jump_points", jump_points, JUMPS | PAIR,            ALWAYS)
    add(to, "both_ends",   both_ends,   ESTIMABLE | WEIGHTS | PAIR, UNEVEN).budget = 150
    # A* gets a budget where an engine that fills a field is far quicker for each cell.
    add(to, "astar",       astar,       aimed,                   COSTS_ONLY | NARROW).budget = 35
    add(to, "first_visit", first_visit, COSTS_ONLY,              NARROW).setup = 2
    add(to, "astar",       astar,       aimed,                   JUMPS | WEIGHTS).budget = 4
    add(to, "jump_field",  jump_field,  JUMPS | WEIGHTS,         ALWAYS).setup = 2
    add(to, "astar",       astar,       aimed,                   not_straight_nor_corridors)
    add(to, "canonical",   canonical,   LENGTHS,                 ALWAYS).setup = 2
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  WEIGHTS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS)


cdef inline void write_field_table(Table* to) noexcept nogil:
    """Add the rows for fields. None needs a setup, since any field costs the whole map."""
    add(to, "walk",        walk,        STRAIGHT | ONE_START,    CORRIDORS)
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS)
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS)
    add_real_fields(to)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS)


cdef inline void add_real_fields(Table* to) noexcept nogil:
    add(to, "first_visit", first_visit, COSTS_ONLY,              NARROW)
    add(to, "jump_field",  jump_field,  JUMPS | WEIGHTS,         ALWAYS)
    add(to, "canonical",   canonical,   LENGTHS,                 ALWAYS)
