"""The plan: which engines a query tries, and in what order.

There is a table for each kind of answer. A query goes down its table, and tries each row whose
facts ALL hold (`|` joins them into a set; facts.pxd defines them): those that the engine `needs`
to be right, and those `when` it is likely to pay. The first that does not give up has the answer.
An engine belongs only in the tables whose kind of answer it gives.

Where an engine could take far longer than the next, its row has a budget of about what the next
would cost, in cycles for each cell of the map. The engine gives up when that is spent, so a
wrong guess wastes only about that much.

Each table ends in a general engine, bfs or dijkstra. All others are shortcuts, whose rows may go.
Only tiny text goes round the plan: see reading.pxd.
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
from ..engines.landmarks.landmarks cimport landmarks
from ..engines.lockstep cimport lockstep
from ..engines.regions cimport regions
from ..engines.sweep cimport sweep
from ..engines.tiles.tile_astar cimport tile_astar
from ..engines.tiles.tile_bfs cimport tile_bfs
from ..engines.walk cimport walk
from ..engines.wave_ring cimport wave_ring
from ..engines.wavefront.wavefront cimport wavefront
from ..model.query cimport FIELD, MINUTES, MINUTES_TO_EACH, NEAREST_TARGETS, ROUTE, TREE
from ..simd.system cimport INFINITY
from .facts cimport (
    AIMABLE, ALWAYS, CORRIDORS, COSTS_ONLY, DILATION, ESTIMABLE, FAR, JUMPS, KEPT, LANDMARKS, LARGE,
    LENGTHS, NARROW, ONE_START, ONE_TO_FEW, OPEN, PAIR, RAYS, REGIONS, SMALL, STRAIGHT, THICK,
    TILED, TINY, UNEVEN, WEIGHTS, Conditions, unless,
)
from .steps cimport Plan, Table, add


cdef inline void write_plan(Plan* plan) noexcept nogil:
    """Fill in the tables of `plan`, which must be zeroed."""
    cdef Conditions new = unless(TILED)
    cdef Table* to = &plan.tables[<int>MINUTES]
    #       name           engine       needs                    when                    budget
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS,                 INFINITY)
    # First those that need next to no preparation.
    add(to, "lockstep",    lockstep,    STRAIGHT | TINY,         ALWAYS,                 INFINITY)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    new,                    INFINITY)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,    TILED | unless(FAR),    INFINITY)
    # A small map is soon prepared as a whole.
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    new | SMALL,            INFINITY)
    add(to, "wave_ring",   wave_ring,   STRAIGHT | PAIR | SMALL, new | OPEN,             4)
    # In a larger one, a short search must not cost the volume, as the later engines may.
    add(to, "bfs",         bfs,         STRAIGHT,                KEPT | new | LARGE,     0.03)
    add(to, "reverse_bfs", reverse_bfs, STRAIGHT,                KEPT | new | LARGE,     0.03)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         LANDMARKS,              0.01)
    add(to, "landmarks",   landmarks,   PAIR | LANDMARKS,        ALWAYS,                 INFINITY)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         TILED | CORRIDORS,      0.25)
    add(to, "tile_bfs",    tile_bfs,    DILATION,      unless(PAIR) | TILED | CORRIDORS, 0.25)
    # These prepare the whole map.
    add(to, "rooms",       rooms,       STRAIGHT | ONE_START,    CORRIDORS,              INFINITY)
    add(to, "walk",        walk,        STRAIGHT | PAIR,         CORRIDORS,              INFINITY)
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS,              INFINITY)
    add(to, "wavefront",   wavefront,   STRAIGHT | ONE_TO_FEW,   new | OPEN | THICK,     10)
    add_common_tail(to)

    to = &plan.tables[<int>ROUTE]
    add(to, "regions",     regions,     PAIR | REGIONS,          ALWAYS,                 INFINITY)
    add(to, "reverse_bfs", reverse_bfs, STRAIGHT,                KEPT | new | LARGE,     0.03)
    add(to, "bfs",         bfs,         STRAIGHT,                KEPT | new | LARGE,     0.03)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         TILED | CORRIDORS,      0.25)
    add(to, "interleaved", interleaved, STRAIGHT | PAIR,         CORRIDORS,              INFINITY)
    add_common_tail(to)

    to = &plan.tables[<int>FIELD]
    add(to, "walk",        walk,        STRAIGHT | ONE_START,    CORRIDORS,              INFINITY)
    add(to, "interleaved", interleaved, STRAIGHT,                CORRIDORS,              INFINITY)
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS,                 INFINITY)
    add(to, "first_visit", first_visit, COSTS_ONLY,              NARROW,                 INFINITY)
    add(to, "jump_field",  jump_field,  JUMPS | WEIGHTS,         ALWAYS,                 INFINITY)
    add(to, "canonical",   canonical,   LENGTHS,                 ALWAYS,                 INFINITY)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS,                 INFINITY)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS,                 INFINITY)

    # For a Terrain's directions, and the routes of pairs that share an end: see shared_routes.pxd.
    to = &plan.tables[<int>TREE]
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS,                 INFINITY)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,                 ALWAYS,                 INFINITY)

    # For the minutes of pairs that share an end: see shared_ends.pxd.
    to = &plan.tables[<int>MINUTES_TO_EACH]
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS,                 INFINITY)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS,                 INFINITY)

    # For the least route to many exits: see fewer_ends.pxd.
    to = &plan.tables[<int>NEAREST_TARGETS]
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS,                 INFINITY)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS,                 INFINITY)


cdef inline void add_common_tail(Table* to) noexcept nogil:
    """Add the last rows of the tables for minutes and for routes."""
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,         ALWAYS,                 INFINITY)
    # Diagonals, lengths and costs. jump_points and first_visit prepare the whole map, so the row
    # before each is a short try, for a near exit.
    add(to, "jump_points", jump_points, JUMPS | PAIR,            RAYS,                   INFINITY)
    add(to, "astar",       astar,       ESTIMABLE | AIMABLE,     JUMPS,                  1)
    add(to, "jump_points", jump_points, JUMPS | PAIR,            ALWAYS,                 INFINITY)
    add(to, "both_ends",   both_ends,   ESTIMABLE | WEIGHTS | PAIR, UNEVEN,              150)
    add(to, "astar",       astar,       ESTIMABLE | AIMABLE,     unless(STRAIGHT),       100)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  COSTS_ONLY | PAIR,      8)
    add(to, "first_visit", first_visit, COSTS_ONLY | PAIR,       NARROW,                 INFINITY)
    # These never give up.
    add(to, "tile_bfs",    tile_bfs,    DILATION,                ALWAYS,                 INFINITY)
    add(to, "bfs",         bfs,         unless(WEIGHTS),         ALWAYS,                 INFINITY)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                  ALWAYS,                 INFINITY)
