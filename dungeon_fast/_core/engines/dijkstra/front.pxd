"""One best-first search over the neighbours of each cell, which its engine runs a turn at a time.

dijkstra.pxd, astar.pxd and both_ends.pxd all run this loop. Their Kind (state.pxd) picks a node's
key, where minutes are kept, and where the search may end. A cell is queued again whenever its
minutes improve, and a search goes on until no key in its queue could beat the best answer. So it is
exact whatever the order within a bucket, and however wide the buckets are.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport Grid, index_of, position_of, volume
from ...grid.cells cimport Cell, Cells, Triple
from ...grid.memory cimport Block, List, items_of, make_room_for, reserve
from ...grid.moves cimport CUBE, STAY, Moves, open_moves
from ...grid.weights cimport cheapest_move, shares_of
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...model.neighbours cimport is_at_seam
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...priority.buckets cimport (
    CHUNK, Entries, Queue, borrow_queue, clear_queue, find_bucket, least_key, pop,
)
from ...priority.heap cimport Entry, Node
from ...priority.tentative cimport without_ties
from ...priority.widths cimport Fitter, fit_width, new_fitter
from ...simd.simd cimport inlined_int, prefetch_at, unlikely
from ...simd.system cimport INFINITY, invariant
from .relax cimport improve, relax
from .sift cimport Sifted, sift
from .state cimport (
    A_STAR, BOTH_ENDS, INTO_FIELD, TO_TARGETS, Kind, MoveTable, Search, adapt_to_seam, is_aimed,
    key_of, minutes_at, stored,
)

cdef enum:
    MOST_TARGETS = 4  # of an aimed search; each adds an estimate to every move
    AIMED_BUCKETS = 4  # to the cheapest move; fewer reopen more cells, and more lie empty
    # An aimed search pops 1 + (nodes so far) / DIVE_CELLS nodes at a time. One at a time
    # dives to the target over open ground; many at a time overlap their cache misses.
    DIVE_CELLS = 256
    TURN = 256  # nodes, unless an engine needs shorter turns
    # What a node costs, and each row of its moves.
    NODE_CYCLES = 25
    ROW_CYCLES = 25


cdef struct Front:
    const Map* map
    const MoveTable* table
    MoveTable seam_table  # on a map with seams, a copy for adapt_to_seam()
    Kind kind
    Search search
    Queue queue
    Fitter fitter
    List* reached  # each Index that has minutes, unless the Kind is INTO_FIELD

    # Where it may end, by its Kind.
    const uint8_t* is_target  # by Index
    Cells targets  # of an aimed search
    Triple[MOST_TARGETS] target_positions
    const double* other_minutes  # those of the search from the other end

    double best  # the minutes of the best route so far, or infinity
    Cell meeting  # where this search's part of that route ends
    # It goes on until its least key reaches best + slack. Its engine may raise the slack to find
    # all ties, or make it negative if another front covers the rest of the way.
    double slack


cdef struct Turn:
    # What advance() reads for every node. These are copies, so that the compiler knows that no
    # store changes them.
    Grid grid
    Moves moves
    bint has_seams
    Search search
    double enough  # a node with this key, or a higher one, cannot improve the answer


cdef inline int borrow_front(
    Front* front, Scratch* scratch, const Map* map, const MoveTable* table, bint is_backward,
    double* field, Kind kind,
) except -1 nogil:
    """Make a front with an empty queue. It writes into `field` only if the Kind is INTO_FIELD.

    Set what else the Kind needs, then call queue_sources(), and at the end clear_front().
    """
    front.map = map
    front.table = table
    if map.seams:
        front.seam_table = table[0]
    front.kind = kind
    front.search.weights = map.weights
    front.search.minutes = field
    front.search.arrivals = NULL
    front.search.limit = INFINITY
    front.search.shares = shares_of(&map.weights, is_backward)
    front.reached = borrow_list(scratch)
    front.slack = 0
    front.best = INFINITY
    if kind != INTO_FIELD:
        front.search.minutes = <double*>borrow_zeros(scratch, sizeof(double) * volume(&map.grid))
    cdef double width = cheapest_move(&map.weights)
    if is_aimed(kind):
        width /= AIMED_BUCKETS
    return borrow_queue(&front.queue, scratch, width)


cdef inline void aim_at(Front* front, Cells targets) noexcept nogil:
    cdef Py_ssize_t i
    invariant(targets.count <= MOST_TARGETS, "an aimed search has room for its targets")
    for i in range(targets.count):
        front.target_positions[i] = position_of(&front.map.grid, targets.items[i])
    front.targets = targets
    front.search.targets = front.target_positions
    front.search.target_count = targets.count


cdef inline int keep_arrivals(Front* front, Scratch* scratch) except -1 nogil:
    cdef Block* arrivals = borrow_block(scratch)
    reserve(arrivals, volume(&front.map.grid))
    front.search.arrivals = <uint8_t*>arrivals.memory
    return 0


cdef inline void clear_front(Front* front) noexcept nogil:
    """Restore the zeros that the front has borrowed. They mean "not reached": see stored()."""
    cdef double* minutes = front.search.minutes
    cdef const uint32_t* reached = items_of(front.reached)
    cdef Py_ssize_t i
    for i in range(front.reached.count):
        minutes[reached[i]] = 0
    clear_queue(&front.queue)


cdef inline inlined_int queue_sources(
    Front* front, Cells sources, const double* delays, Kind kind
) except -1 nogil:
    """Queue each source at its delay or, if `delays` is NULL, at minute 0."""
    cdef const Grid* grid = &front.map.grid
    cdef Py_ssize_t i
    cdef Node node
    begin_listing(front, &front.search, sources.count, kind)
    for i in range(sources.count):
        node = Node(0, sources.items[i], index_of(grid, sources.items[i]))
        if delays != NULL:
            node.minutes = delays[i]
        if node.minutes > front.search.limit:
            break  # the delays ascend
        if node.minutes < minutes_at(&front.search, node.index, kind):  # a cell may be repeated
            improve(&front.search, &front.queue, node, position_of(grid, node.cell), STAY, kind)
    end_listing(front, &front.search, kind)
    find_bucket(&front.queue)
    front.fitter = new_fitter(&front.queue)
    return 0


cdef inline inlined_int advance(
    Front* front, Py_ssize_t most, Work* work, Kind kind
) except -1 nogil:
    """Pop about `most` nodes. Returns False once no node is left that could improve the answer."""
    cdef Turn turn = Turn(
        front.map.grid, front.map.moves, front.map.seams != 0, front.search, enough_for(front)
    )
    cdef Queue* queue = &front.queue
    cdef Py_ssize_t i, count, before = queue.popped
    cdef Sifted sifted
    fit_width(&front.fitter, queue, key_of_entry, front)
    cdef bint goes_on = has_promise(queue, &turn)
    while goes_on and queue.popped - before < most:
        count = sift(&turn.search, front.table, pop_some(front, kind), &sifted, kind)
        begin_listing(front, &turn.search, CUBE * count, kind)
        for i in range(count):
            note_if_an_end(front, &turn, sifted.nodes[i], kind)
            expand(front, &turn, sifted.nodes[i], sifted.ways[i], kind)
        end_listing(front, &turn.search, kind)
        goes_on = has_promise(queue, &turn)
    count_work(work, (NODE_CYCLES + ROW_CYCLES * front.table.row_count) * (queue.popped - before))
    return goes_on


cdef inline double enough_for(const Front* front) noexcept nogil:
    return without_ties(front.best) + front.slack


cdef inline inlined_int has_promise(Queue* queue, const Turn* turn) except -1 nogil:
    """Move on to the next bucket with nodes, and tell whether they could improve the answer."""
    return find_bucket(queue) and least_key(queue) < turn.enough


cdef inline double key_of_entry(const void* search, Entry entry) noexcept nogil:
    cdef const Front* front = <const Front*>search
    cdef Triple at = position_of(&front.map.grid, entry.node.cell)
    return key_of(&front.search, entry.node.minutes, at, front.kind)


cdef inline Entries pop_some(Front* front, Kind kind) noexcept nogil:
    cdef Queue* queue = &front.queue
    cdef Entries popped = pop(queue, 1 + queue.popped // DIVE_CELLS if is_aimed(kind) else CHUNK)
    cdef Py_ssize_t i
    if kind == BOTH_ENDS:  # minutes_beyond() would wait for each of these in turn
        for i in range(popped.count):
            prefetch_at(front.other_minutes, sizeof(double) * popped.items[i].node.index.value)
    return popped


cdef inline inlined_int begin_listing(
    Front* front, Search* search, Py_ssize_t most, Kind kind
) except -1 nogil:
    """Let improve() list up to `most` new cells in `front.reached`, until end_listing()."""
    if kind != INTO_FIELD:
        make_room_for(front.reached, most + 1)
        search.reached = items_of(front.reached) + front.reached.count
    return 0


cdef inline void end_listing(Front* front, const Search* search, Kind kind) noexcept nogil:
    if kind != INTO_FIELD:
        front.reached.count = search.reached - items_of(front.reached)


cdef inline inlined_int note_if_an_end(
    Front* front, Turn* turn, Node node, Kind kind
) noexcept nogil:
    """Keep the route through a node as the best so far, if it is complete and is quicker."""
    cdef double total = node.minutes + minutes_beyond(front, node, kind)
    if kind != INTO_FIELD and total < front.best:
        front.best = total
        front.meeting = node.cell
        turn.enough = enough_for(front)
    return 0


cdef inline double minutes_beyond(const Front* front, Node node, Kind kind) noexcept nogil:
    """The minutes from a node's cell to the far end of the route, or infinity if not known."""
    cdef Py_ssize_t i
    if kind == BOTH_ENDS:
        return stored(front.other_minutes[node.index.value], kind)
    if kind == TO_TARGETS and front.is_target[node.index.value]:
        return 0
    if kind == A_STAR:
        for i in range(front.targets.count):
            if node.cell == front.targets.items[i]:
                return 0
    return INFINITY


cdef inline inlined_int expand(
    Front* front, Turn* turn, Node node, uint32_t ways, Kind kind
) except -1 nogil:
    """Relax those of a node's moves in `ways` that are open."""
    cdef Triple at = Triple(0, 0, 0)  # only an aimed search needs it
    if is_aimed(kind):
        if ways == 0:
            return 0
        at = position_of(&turn.grid, node.cell)
        # Its bucket may still hold many nodes that only tie with the best route.
        if kind == A_STAR and turn.enough < INFINITY:
            if key_of(&turn.search, node.minutes, at, kind) >= turn.enough:
                return 0
    cdef const MoveTable* table = front.table
    if not is_aimed(kind) and unlikely(turn.has_seams) and is_at_seam(front.map, node.cell):
        table = &front.seam_table
        ways = adapt_to_seam(&front.seam_table, front.map, node.cell)
    else:
        ways &= open_moves(&turn.grid, turn.moves, node.cell)
    return relax(&turn.search, table, &front.queue, node, at, ways, kind)
