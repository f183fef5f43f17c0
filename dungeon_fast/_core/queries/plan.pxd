"""The plan: which engines a query tries, and in what order.

There is a table for each kind of answer. A query goes down its table, and tries each row whose
facts ALL hold (`|` joins them into a set; facts.pxd defines them): those that the engine `needs`
to be right, and those `when` it is likely to pay. The first that does not give up has the answer.
An engine belongs only in the tables whose kind of answer it gives.

Where an engine could take far longer than the next, its row has a budget of about what the next
would cost. The engine gives up when that is spent, so a wrong guess wastes only about that much.

Each table ends in a general engine, bfs or dijkstra. All others are shortcuts, whose rows may go.
Only tiny text goes round the plan: see reading.pxd.
"""

from ..engines.bfs.bfs cimport bfs
from ..engines.bfs.reverse cimport reverse_bfs
from ..engines.bitboard cimport near_exit, near_start
from ..engines.corridors.interleaved cimport interleaved
from ..engines.corridors.lattice cimport lattice
from ..engines.corridors.walk cimport walk
from ..engines.dijkstra.dijkstra cimport dijkstra
from ..engines.dijkstra.first_visit cimport first_visit
from ..engines.landmarks.landmarks cimport landmarks
from ..engines.regions cimport regions
from ..engines.sweep cimport sweep
from ..engines.tiles.tile_astar cimport tile_astar
from ..engines.tiles.tile_bfs cimport tile_bfs
from ..engines.wavefront.wavefront cimport wavefront
from ..model.query cimport FIELD, MINUTES, MINUTES_TO_EACH, ROUTE
from .facts cimport (
    ALWAYS, CORRIDORS, COSTS_ONLY, DIAGONAL, DILATION, KEPT, LANDMARKS, LARGE, MANY_ENDS, MEDIUM,
    NEAR, ONE_START, ONE_TO_FEW, OPEN, PAIR, REGIONS, STRAIGHT, THICK, TILED, TINY, UNIT, UNTILED,
    WEIGHTS,
)
from .steps cimport Budget, Plan, Table, add, cells, fixed, unlimited


cdef inline void write_plan(Plan* plan) noexcept nogil:
    """Into a zeroed Plan."""
    cdef Budget no_limit = unlimited()

    cdef Table* to = &plan.tables[<int>MINUTES]
    #       name           engine       needs                  when                    budget
    add(to, "regions",     regions,     PAIR | REGIONS,        ALWAYS,                 no_limit)
    # First those that need no preparation.
    add(to, "bitboard",    near_start,  STRAIGHT | PAIR,       TINY,                   no_limit)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,  UNTILED,                no_limit)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,  TILED | NEAR,           no_limit)
    add(to, "sweep",       sweep,       STRAIGHT | ONE_START,  TILED | MANY_ENDS,      no_limit)
    add(to, "bitboard",    near_start,  STRAIGHT | PAIR,       UNTILED | MEDIUM,       no_limit)
    add(to, "bitboard",    near_exit,   STRAIGHT | PAIR,       UNTILED | LARGE,        no_limit)
    # On a loaded grid a short search must not cost the volume, as the later engines may.
    add(to, "bfs",         bfs,         STRAIGHT,              KEPT | UNTILED | LARGE, cells(0.03))
    add(to, "reverse_bfs", reverse_bfs, STRAIGHT,              KEPT | UNTILED | LARGE, cells(0.03))
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,       LANDMARKS,              fixed(10000))
    add(to, "landmarks",   landmarks,   STRAIGHT | PAIR | LANDMARKS, ALWAYS,           no_limit)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,       TILED | CORRIDORS,      cells(0.25))
    add(to, "tile_bfs",    tile_bfs,    DILATION,       MANY_ENDS | TILED | CORRIDORS, cells(0.25))
    # These prepare the whole map.
    add(to, "lattice",     lattice,     STRAIGHT | ONE_START,  CORRIDORS,              no_limit)
    add(to, "walk",        walk,        STRAIGHT | ONE_START,  CORRIDORS,              no_limit)
    add(to, "interleaved", interleaved, STRAIGHT,              CORRIDORS,              no_limit)
    add(to, "wavefront",   wavefront,   STRAIGHT | ONE_TO_FEW, UNTILED | OPEN | THICK, cells(10))
    # These never give up.
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,       ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    UNIT,                  DIAGONAL | ONE_START,   no_limit)
    add(to, "tile_bfs",    tile_bfs,    DILATION,              ALWAYS,                 no_limit)
    add(to, "bfs",         bfs,         UNIT,                  ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,               ALWAYS,                 no_limit)

    to = &plan.tables[<int>ROUTE]
    add(to, "regions",     regions,     PAIR | REGIONS,        ALWAYS,                 no_limit)
    add(to, "reverse_bfs", reverse_bfs, STRAIGHT,              KEPT | UNTILED | LARGE, cells(0.03))
    add(to, "bfs",         bfs,         STRAIGHT,              KEPT | UNTILED | LARGE, cells(0.03))
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,       TILED | CORRIDORS,      cells(0.25))
    add(to, "interleaved", interleaved, STRAIGHT | PAIR,       CORRIDORS,              no_limit)
    add(to, "tile_astar",  tile_astar,  STRAIGHT | PAIR,       ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    UNIT,                  DIAGONAL | ONE_START,   no_limit)
    add(to, "tile_bfs",    tile_bfs,    DILATION,              ALWAYS,                 no_limit)
    add(to, "bfs",         bfs,         UNIT,                  ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,               ALWAYS,                 no_limit)

    to = &plan.tables[<int>FIELD]
    add(to, "walk",        walk,        STRAIGHT | ONE_START,  CORRIDORS,              no_limit)
    add(to, "interleaved", interleaved, STRAIGHT,              CORRIDORS,              no_limit)
    add(to, "tile_bfs",    tile_bfs,    DILATION,              ALWAYS,                 no_limit)
    add(to, "first_visit", first_visit, COSTS_ONLY,            ALWAYS,                 no_limit)
    add(to, "bfs",         bfs,         UNIT,                  ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    WEIGHTS,               ALWAYS,                 no_limit)

    # For the pairs of a batch that share an end: see shared_ends.pxd.
    to = &plan.tables[<int>MINUTES_TO_EACH]
    add(to, "tile_bfs",    tile_bfs,    DILATION,              ALWAYS,                 no_limit)
    add(to, "dijkstra",    dijkstra,    ALWAYS,                ALWAYS,                 no_limit)
