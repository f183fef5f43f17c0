"""Dijkstra's search (1959) on Dial's buckets: the general engine for maps with weights.

With one target it is A* (Hart, Nilsson and Raphael, 1968). On a map without weights it answers
all but fields.

It is exact because a cell is queued again whenever its minutes improve, and the search goes on
until no key in the queue could beat the best answer. So a bucket needs no order. Without an
estimate no cell is reopened, since a bucket is only as wide as the cheapest move.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport Grid, index_of, position_of, volume
from ...grid.cells cimport Cell, Cells, Triple
from ...grid.memory cimport Block, List, append, items_of, make_room_for, reserve
from ...grid.moves cimport COLUMNS, CUBE, LEVELS, ROWS, STAY, Moves, list_steps, open_moves
from ...grid.work cimport Work, count_work
from ...model.field cimport begin_lengths, end_lengths
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, MINUTES, MINUTES_TO_EACH, ROUTE, Outcome, Query, Result,
    first_position,
)
from ...model.route cimport least_with_minutes, trace_route
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...simd.simd cimport inlined_int
from ...simd.system cimport INFINITY
from .buckets cimport CHUNK, Nodes, Queue, borrow_queue, clear_queue, find_bucket, least_key, pop
from .heap cimport Node
from .relax cimport improve, relax, sift
from .state cimport (
    A_STAR, INTO_FIELD, TO_TARGETS, Kind, MoveTable, Search, estimate, make_table, minutes_at,
)

cdef enum:
    A_STAR_BUCKETS = 4  # to the cheapest move; fewer reopen more cells, and more lie empty
    # A* pops one node more at a time for each so many that it has done. One at a time dives to
    # the target over open ground; many at a time overlap their cache misses.
    DIVE_CELLS = 256
    CELL_CYCLES = 100


cdef struct Run:
    # One search, from its sources to what it has found.
    const Map* map
    Search search
    Cells sources
    uint8_t* is_target  # by Index
    List* reached  # each Index that has minutes
    double slack  # it goes on until it knows all routes up to this much longer than the best
    double best  # the minutes of the nearest target, or infinity
    Cell nearest


cdef inline Outcome dijkstra(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Run run
    run.map = map
    run.search.weights = map.weights
    run.search.arrivals = result.arrivals
    run.search.limit = query.limit
    run.search.is_backward = query.is_backward
    run.sources = query.sources
    run.slack = 0
    if query.wanted == FIELD:
        run.search.minutes = begin_lengths(map, result, &scratch.work)
        settle(&run, scratch, INTO_FIELD)
        end_lengths(map, result, &scratch.work)
        return ANSWERED

    run.search.minutes = <double*>borrow_zeros(scratch, sizeof(double) * volume(&map.grid))
    run.is_target = <uint8_t*>borrow_zeros(scratch, volume(&map.grid))
    run.reached = borrow_list(scratch)
    if query.wanted == MINUTES:
        find_minutes(&run, query.targets, scratch)
    elif query.wanted == MINUTES_TO_EACH:
        find_each(&run, query.targets, scratch, result.each)
    elif query.wanted == ROUTE and map.has_weights:
        find_any_route(&run, query.targets, scratch, result.route)
    else:
        find_least_route(&run, query.targets, scratch, result.route)
    result.minutes = run.best

    cdef Py_ssize_t i
    for i in range(run.reached.count):
        run.search.minutes[items_of(run.reached)[i]] = 0
    return ANSWERED


cdef inline int find_minutes(Run* run, Cells targets, Scratch* scratch) except -1 nogil:
    # A* needs one target. Without weights the minutes are the same both ways.
    if run.sources.count == 1 and targets.count > 1 and not run.map.has_weights:
        run.sources, targets = targets, run.sources
    return search_for(run, targets, scratch)


cdef inline int find_each(Run* run, Cells targets, Scratch* scratch, double* each) except -1 nogil:
    cdef Py_ssize_t i
    search_for(run, Cells(NULL, 0), scratch)
    for i in range(targets.count):
        each[i] = minutes_at(&run.search, index_of(&run.map.grid, targets.items[i]), TO_TARGETS)
    return 0


cdef inline int find_any_route(
    Run* run, Cells targets, Scratch* scratch, List* route
) except -1 nogil:
    """Follow the moves that came to each cell, back to a source."""
    cdef const Grid* grid = &run.map.grid
    cdef Block* arrivals = borrow_block(scratch)
    reserve(arrivals, volume(grid))
    run.search.arrivals = <uint8_t*>arrivals.memory
    search_for(run, targets, scratch)
    if run.best == INFINITY:
        return 0
    cdef Py_ssize_t[CUBE] steps
    cdef Cell cell = run.nearest
    cdef int move
    list_steps(grid, run.map.moves, steps)
    while True:
        append(route, index_of(grid, cell).value)
        move = run.search.arrivals[index_of(grid, cell).value]
        if move == STAY:
            return 0
        cell -= steps[move]


cdef inline bint has_minutes(const void* finished, Cell cell, int minutes) noexcept nogil:
    cdef const Run* run = <const Run*>finished
    return minutes_at(&run.search, index_of(&run.map.grid, cell), TO_TARGETS) == minutes


cdef inline int find_least_route(
    Run* run, Cells targets, Scratch* scratch, List* route
) except -1 nogil:
    """For whole minutes. To pick the least route, it must know all that are as quick."""
    run.slack = 0.5
    search_for(run, targets, scratch)
    if run.best == INFINITY:
        return 0
    cdef Cell start = least_with_minutes(targets, <int>run.best, has_minutes, run)
    return trace_route(run.map, start, <int>run.best, has_minutes, run, route, &scratch.work)


cdef inline int search_for(Run* run, Cells targets, Scratch* scratch) except -1 nogil:
    mark_targets(run, targets, 1)
    if targets.count == 1:
        run.search.target = first_position(&run.map.grid, targets)
        settle(run, scratch, A_STAR)
    else:
        settle(run, scratch, TO_TARGETS)
    mark_targets(run, targets, 0)
    return 0


cdef inline void mark_targets(Run* run, Cells targets, uint8_t mark) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(targets.count):
        run.is_target[index_of(&run.map.grid, targets.items[i]).value] = mark


cdef inline inlined_int make_room_to_reach(
    List* reached, Search* search, Py_ssize_t more
) except -1 nogil:
    """Count the cells that improve() has listed, and make room for `more`."""
    reached.count = search.reached - items_of(reached)
    make_room_for(reached, more + 1)
    search.reached = items_of(reached) + reached.count
    return 0


cdef inline inlined_int settle(Run* run, Scratch* scratch, Kind kind) except -1 nogil:
    """The search itself."""
    # These are copies, so that the compiler knows that no store changes them.
    cdef Grid grid = run.map.grid
    cdef Moves moves = run.map.moves
    cdef Search search = run.search
    cdef const double* lengths = &run.search.weights.lengths[0]
    cdef double cheapest_move = search.weights.cheapest * min(
        lengths[<int>COLUMNS], lengths[<int>ROWS], lengths[<int>LEVELS]
    )
    cdef Queue queue
    cdef MoveTable table
    borrow_queue(&queue, scratch, cheapest_move / (A_STAR_BUCKETS if kind == A_STAR else 1))
    make_table(&table, run.map)
    if kind != INTO_FIELD:
        search.reached = items_of(run.reached)
        make_room_to_reach(run.reached, &search, run.sources.count + CUBE * CHUNK)
    cdef Py_ssize_t i
    cdef Node node
    for i in range(run.sources.count):
        node = Node(0, run.sources.items[i], index_of(&grid, run.sources.items[i]))
        improve(&search, &queue, node, position_of(&grid, node.cell), STAY, kind)

    cdef Work* work = &scratch.work
    cdef Nodes popped
    cdef Node[CHUNK] nodes
    cdef uint32_t[CHUNK] ways
    cdef Triple at = Triple(0, 0, 0)
    cdef Py_ssize_t done = 0
    cdef double enough = INFINITY  # no key from here on can improve the answer
    run.best = INFINITY
    while find_bucket(&queue) and (kind == INTO_FIELD or least_key(&queue) < enough):
        popped = pop(&queue, 1 + done // DIVE_CELLS if kind == A_STAR else CHUNK)
        done += popped.count
        for i in range(sift(&search, &table, popped, nodes, ways, kind)):
            node = nodes[i]
            if kind != INTO_FIELD and run.is_target[node.index.value] and node.minutes < run.best:
                run.best = node.minutes
                run.nearest = node.cell
                enough = node.minutes * (1 - 1e-13) + run.slack  # ties by rounding need no search
            if kind == A_STAR:
                if ways[i] == 0:
                    continue
                at = position_of(&grid, node.cell)
                if enough < INFINITY and node.minutes + estimate(&search, at) >= enough:
                    continue
            ways[i] &= open_moves(&grid, moves, node.cell)
            relax(&search, &table, &queue, node, at, ways[i], kind)
        if kind != INTO_FIELD:
            make_room_to_reach(run.reached, &search, CUBE * CHUNK)
        count_work(work, CELL_CYCLES * popped.count)
    clear_queue(&queue)
    return 0
