"""The plan: which engines a query tries, and in what order.

There is a table for each kind of answer. A query goes down its table, and tries each row whose
conditions are ALL met (`|` joins them; facts.pxd defines them): those that the engine `needs` to be
right, and those `when` it is likely to pay. The first that does not give up has the answer.
`unless(A | B)` means neither. An engine belongs only in the tables whose answer it gives.

Two figures may follow a row, both in cycles of the work counter for each cell of the map:
- A `setup` is what the engine may spend however small the query is, as by preparing the whole map.
  runner.pxd makes sure that the query is large enough for that.
- A `budget` is for an engine that could take far longer than the next. It gives up when that is
  spent, so a wrong guess wastes only about that much.

Each table ends in the general engines: bfs, or dijkstra where bfs cannot answer. All others are
shortcuts, whose rows may go. Tiny text, small stacks and `with_index` bypass it: see tables.pxd.
"""

from ..engines.bfs.bfs cimport bfs
from ..engines.corridors.interleaved cimport interleaved
from ..engines.corridors.rooms cimport rooms
from ..engines.dijkstra.astar cimport astar, both_ends
from ..engines.dijkstra.canonical cimport canonical
from ..engines.dijkstra.dijkstra cimport dijkstra
from ..engines.dijkstra.first_visit cimport first_visit
from ..engines.dijkstra.jump_field cimport jump_field
from ..engines.dijkstra.jump_points cimport jump_points
from ..engines.landmarks cimport landmarks
from ..engines.regions cimport regions
from ..engines.sweep cimport sweep
from ..engines.tiles.tile_astar cimport tile_astar
from ..engines.tiles.tile_bfs cimport tile_bfs
from ..engines.walk cimport walk
from ..engines.wave_ring cimport wave_ring
from ..engines.wavefront cimport wavefront
from ..model.query cimport FIELD, MINUTES, NEAREST_TARGETS, REACH, ROUTE, TREE, Engine
from .facts cimport (
    AIMABLE, ALWAYS, CORRIDORS, COSTS_ONLY, DILATION, ESTIMABLE, FAR, GRAPH, JUMPS, KEPT, LANDMARKS,
    LENGTHS, NARROW, ONE_START, ONE_TO_FEW, OPEN, PAIR, RAYS, REGIONS, SMALL, STRAIGHT, THICK,
    TILED, UNEVEN, WEIGHTS,
)
from .tables cimport Conditions, Plan, Table, add, unless


cdef inline int write_plan(Plan* plan) except -1:
    """Fill in the tables of `plan`, which must be zeroed."""
    cdef Table* to = &plan.tables[<int>MINUTES]
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS)
    add_straight_minutes(to)
    add_rows_for_minutes_and_routes(to)

    cdef double links_and_field = 1.25  # that interleaved writes for a route
    to = &plan.tables[<int>ROUTE]
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS)
    add(to, "interleaved", interleaved, STRAIGHT | PAIR,         CORRIDORS).setup = links_and_field
    add_rows_for_minutes_and_routes(to)

    # No row for a field has a setup, since any field costs the whole map.
    to = &plan.tables[<int>FIELD]
    add(to, "walk",        walk,        STRAIGHT | ONE_START,    CORRIDORS)
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS)
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS)
    add(to, "first_visit", first_visit, COSTS_ONLY,              NARROW)
    add(to, "jump_field",  jump_field,  JUMPS | WEIGHTS,         ALWAYS)
    add(to, "canonical",   canonical,   LENGTHS,                 ALWAYS)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS)

    # For directions with weights, and the routes of pairs that share an end.
    to = &plan.tables[<int>TREE]
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS)

    # For `within`. The BFS writes whole rows of its buffer, so it would cost more on a wider map.
    add(&plan.tables[<int>REACH], "dijkstra", dijkstra, ALWAYS, ALWAYS)

    # For the least route to many exits: see answer.pxd.
    to = &plan.tables[<int>NEAREST_TARGETS]
    add_on_tiles(to, "tile_bfs", tile_bfs, DILATION)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS)
    return 0


cdef inline int add_straight_minutes(Table* to) except -1:
    cdef Conditions new = unless(TILED)  # a map that has hardly been asked yet
    cdef Conditions one_off = unless(KEPT) | OPEN | THICK  # open ground in a file or a stack
    # After so many passes over the map, its routes have too many detours for these two.
    cdef double ring_passes = 4, wavefront_passes = 10
    cdef double near_ends = 0.01  # enough for a route with few detours, which needs no landmarks
    # What the engines for corridors write first: a bit for each cell, or a byte of links.
    cdef double bits = 0.06, links = 0.25
    #       name           engine       needs                    when
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    new)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    TILED | unless(FAR))
    # On a small map, these two cost no more than a constant.
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    new | SMALL)
    add(to, "wave_ring",   wave_ring,   STRAIGHT | PAIR | SMALL, new | OPEN).budget = ring_passes
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         LANDMARKS).budget = near_ends
    add(to, "landmarks",   landmarks,   PAIR | LANDMARKS,        ALWAYS)
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    CORRIDORS).setup = bits
    add(to, "walk",        walk,        STRAIGHT | PAIR,         CORRIDORS).setup = bits
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS).setup = links
    add(to, "wavefront",   wavefront,   STRAIGHT | ONE_TO_FEW,   one_off).budget = wavefront_passes
    return 0


cdef inline int add_rows_for_minutes_and_routes(Table* to) except -1:
    """These come in four groups, by the moves. The order matters only within a group."""
    cdef Conditions aimed = ESTIMABLE | AIMABLE
    cdef double filling = 2  # a field of doubles with infinity, as the engines for fields do first
    # A* goes before each of those, for as long as that engine takes over the whole map.
    cdef double all_visits = 35, all_rays = 4

    # Straight moves of a minute.
    add_on_tiles(to, "tile_astar", tile_astar, STRAIGHT | PAIR)

    # Diagonals on a flat map, without costs.
    cdef double near_ends = 0.1  # which are not worth building rays for, at ten times as much
    cdef Conditions near_pair = JUMPS | PAIR | unless(FAR)
    add(to, "jump_points", jump_points, JUMPS | PAIR,     RAYS)
    add(to, "astar",       astar,       aimed,            near_pair).budget = near_ends
    add(to, "jump_points", jump_points, JUMPS | PAIR,     ALWAYS)
    add(to, "astar",       astar,       aimed,            JUMPS | WEIGHTS).budget = all_rays
    add(to, "jump_field",  jump_field,  JUMPS | WEIGHTS,  ALWAYS).setup = filling

    # Costs.
    cdef double every_cell = 150  # two fronts that pop more than one would over the map have lost
    cdef Conditions weighted_pair = ESTIMABLE | WEIGHTS | PAIR | unless(GRAPH)
    add(to, "both_ends",   both_ends,   weighted_pair,    UNEVEN).budget = every_cell
    add(to, "astar",       astar,       aimed,            COSTS_ONLY | NARROW).budget = all_visits
    add(to, "first_visit", first_visit, COSTS_ONLY,       NARROW).setup = filling

    # All that is left.
    add(to, "astar",       astar,       aimed,            unless(STRAIGHT | CORRIDORS))
    add(to, "canonical",   canonical,   LENGTHS,          ALWAYS).setup = filling
    add_on_tiles(to, "tile_bfs", tile_bfs, DILATION)
    add(to, "dijkstra",    dijkstra,    ALWAYS,           WEIGHTS)
    add(to, "bfs",         bfs,         unless(WEIGHTS),  ALWAYS)
    return 0


cdef inline int add_on_tiles(
    Table* to, const char* name, Engine engine, Conditions needs
) except -1:
    """Such an engine builds the map's tiles if need be, which near ends are not worth."""
    cdef double tiling = 0.3
    add(to, name, engine, needs, TILED)
    add(to, name, engine, needs, unless(TILED)).setup = tiling
    return 0
