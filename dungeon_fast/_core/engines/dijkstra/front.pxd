"""Dijkstra's search (1959) on Dial's buckets: the one loop for every map and every rule.

A Front is one such search, which its engine runs a turn at a time. Its Kind picks a node's key,
where minutes are kept, and where it may end. Its Source (model/edges.pxd) gives the neighbours.

A bucket keeps no order. The search is exact all the same, because a cell is queued again whenever
its minutes improve, and it goes on until no key in the queue could beat the best answer.

Read take_turn() and relax() first. dijkstra.pxd shows how an engine uses a Front.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport is_open, position_of, volume
from ...grid.cells cimport Cell, Cells, Triple
from ...grid.memory cimport Block, List, items_of, make_room_for, reserve
from ...grid.moves cimport STAY
from ...grid.weights cimport cheapest_move, with_margin, without_ties
from ...grid.work cimport Work, count_work
from ...model.edges cimport (
    BITMAP, RECORDS, Edge, Edges, Known, Node, Source, begin_edges, flipped, infinity_bits,
    list_moves, list_records, minutes_at, node_of,
)
from ...model.map cimport Map
from ...model.route cimport size_of_links
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...priority.buckets cimport (
    CHUNK, Entries, Entry, Queue, borrow_queue, clear_queue, find_bucket, least_key, pop,
    push_improved,
)
from ...priority.widths cimport Fitter, fit_width, new_fitter
from ...simd.simd cimport inlined_int, noinline_int, prefetch_at, unlikely
from ...simd.system cimport INFINITY, invariant
from .estimates cimport estimate
from .sift cimport NODE_CYCLES, Sieve, Sifted, make_sieve, sift

cdef enum:
    MOST_TARGETS = 4  # of an aimed search; each adds an estimate to every move
    AIMED_BUCKETS = 4  # to the cheapest move; fewer reopen more cells, and more lie empty
    # An aimed search pops 1 + (nodes so far) / DIVE_CELLS nodes at a time. One at a time
    # dives to the target over open ground; many at a time overlap their cache misses.
    DIVE_CELLS = 256
    TURN = 256  # nodes, unless an engine needs shorter turns


cdef enum Kind:
    # The loop is compiled once for each.
    INTO_FIELD  # with its minutes in the user's field
    TO_TARGETS  # in memory of its own, up to the nearest target if there is any
    A_STAR  # the same with an estimate, for a few targets
    BOTH_ENDS  # one of two searches that meet


cdef struct Search:
    # What the loop reads for every edge. It works on a copy, as for Edges.
    Edges edges
    double* minutes  # by Index; see known_to()
    void* links  # by Index, the way back from each cell (model/route.pxd); or NULL
    uint32_t* reached  # where the next Index that gets minutes is listed, to be cleared later
    double limit  # no cell gets more minutes
    double enough  # a node with this key, or a higher one, cannot improve the answer
    const Triple* targets  # if it is aimed
    Py_ssize_t target_count
    Triple origin  # for BOTH_ENDS, as is the estimate between the two
    double between_ends


cdef struct Front:
    Kind kind
    Search search
    Sieve sieve
    Queue queue
    Fitter fitter
    List* reached  # each Index that has minutes, unless the Kind is INTO_FIELD

    # Where it may end, by its Kind.
    const uint8_t* is_target  # by Index
    Cells targets  # of an aimed search
    Triple[MOST_TARGETS] target_positions
    double* other_minutes  # those of the search from the other end

    double best  # the minutes of the best route so far, or infinity
    Cell meeting  # where this search's part of that route ends
    # It goes on until its least key reaches best + slack. Its engine may raise the slack to find
    # all ties, or make it negative if another front covers the rest of the way.
    double slack


cdef inline inlined_int take_turn(
    Front* front, Py_ssize_t most, Work* work, Kind kind, Source source
) except -1 nogil:
    """Pop about `most` nodes. Returns False once no node is left that could improve the answer."""
    cdef Search search = front.search
    cdef Queue* queue = &front.queue
    cdef Py_ssize_t i, count, expanded = 0, before = queue.popped
    cdef Sifted sifted
    cdef Node node
    cdef Edge* end
    search.enough = enough_for(front)
    fit_width(&front.fitter, queue, key_of_entry, front)
    cdef bint goes_on = has_promise(queue, &search)
    while goes_on and queue.popped - before < most:
        count = sift(
            &front.sieve, &search.edges, known_to(&search, kind), pop_some(front, kind), &sifted,
            source, is_aimed(kind),
        )
        expanded += count
        end = search.edges.listed
        for i in range(count):
            node = sifted.nodes[i]
            if kind != INTO_FIELD and ends_here(front, &search, node, kind, source):
                continue
            if source == RECORDS:
                list_records(&search.edges, node, known_to(&search, kind), &end)
            elif sifted.ways[i]:
                list_moves(&search.edges, node, sifted.ways[i], &end)
        relax_all(front, &search, end - search.edges.listed, kind, source)
        goes_on = has_promise(queue, &search)
    count_work(work, NODE_CYCLES * (queue.popped - before) + front.sieve.edge_cycles * expanded)
    return goes_on


cdef inline inlined_int relax(
    Search* search, Queue* queue, Edge edge, Kind kind, Source source
) except -1 nogil:
    """If an edge beats the minutes of the cell at its end, give it the new ones, and queue it."""
    cdef Known known = known_to(search, kind)
    cdef Node node = edge.end
    cdef double before = minutes_at(known, node.index)
    if with_margin(node.minutes) >= before or node.minutes > search.limit:
        return 0
    if source == RECORDS and unlikely(not is_open(&search.edges.grid, node.cell)):
        return 0
    known.minutes[node.index.value] = flipped(node.minutes, known.mask)
    if search.links != NULL and source == RECORDS:
        (<uint32_t*>search.links)[node.index.value] = edge.link
    elif search.links != NULL:
        (<uint8_t*>search.links)[node.index.value] = edge.link
    if kind != INTO_FIELD:
        search.reached[0] = node.index.value
        search.reached += before == INFINITY  # keeps it if it is new; a branch would be a coin toss
    cdef double key = key_of(search, node, kind, source)
    return push_improved(queue, key, Entry(node=node), gain=before - node.minutes)


cdef inline inlined_int relax_all(
    Front* front, Search* search, Py_ssize_t count, Kind kind, Source source
) except -1 nogil:
    """Relax the first `count` edges that are listed."""
    cdef Py_ssize_t i
    if kind != INTO_FIELD:
        make_room_for(front.reached, count + 1)
        search.reached = items_of(front.reached) + front.reached.count
    for i in range(count):
        relax(search, &front.queue, search.edges.listed[i], kind, source)
    if kind != INTO_FIELD:
        front.reached.count = search.reached - items_of(front.reached)
    return 0


cdef inline inlined_int ends_here(
    Front* front, Search* search, Node node, Kind kind, Source source
) noexcept nogil:
    """Note a node if it completes the best route so far. True if no better route can pass it."""
    cdef double total = node.minutes + minutes_beyond(front, node, kind)
    if total < front.best:
        front.best = total
        front.meeting = node.cell
        search.enough = enough_for(front)
    # A*'s bucket may still hold many nodes that only tie with the best route.
    if kind == A_STAR and search.enough < INFINITY:
        return key_of(search, node, kind, source) >= search.enough
    return False


cdef inline double minutes_beyond(const Front* front, Node node, Kind kind) noexcept nogil:
    """The minutes from a node's cell to the far end of the route, or infinity if not known."""
    cdef Py_ssize_t i
    if kind == BOTH_ENDS:
        return minutes_at(Known(front.other_minutes, infinity_bits()), node.index)
    if kind == TO_TARGETS:
        return 0 if front.is_target[node.index.value] else INFINITY
    for i in range(front.targets.count):
        if node.cell == front.targets.items[i]:
            return 0
    return INFINITY


cdef inline double key_of(const Search* search, Node node, Kind kind, Source source) noexcept nogil:
    if not is_aimed(kind):
        return node.minutes
    cdef Triple at = position_of(&search.edges.grid, node.cell)
    cdef double ahead = estimate(&search.edges, at, search.targets[0], source)
    cdef Py_ssize_t i
    if kind == BOTH_ENDS:
        ahead += search.between_ends - estimate(&search.edges, at, search.origin, source)
        return node.minutes + ahead / 2
    for i in range(1, search.target_count):
        ahead = min(ahead, estimate(&search.edges, at, search.targets[i], source))
    return node.minutes + ahead


cdef inline double key_of_entry(const void* given, Entry entry) noexcept nogil:
    cdef const Front* front = <const Front*>given
    return key_of(&front.search, entry.node, front.kind, source_of(front))


cdef inline Source source_of(const Front* front) noexcept nogil:
    return BITMAP if front.search.edges.graph == NULL else RECORDS


cdef inline bint is_aimed(Kind kind) noexcept nogil:
    return kind == A_STAR or kind == BOTH_ENDS


cdef inline Known known_to(const Search* search, Kind kind) noexcept nogil:
    return Known(search.minutes, 0 if kind == INTO_FIELD else infinity_bits())


cdef inline double enough_for(const Front* front) noexcept nogil:
    return without_ties(front.best) + front.slack


cdef inline inlined_int has_promise(Queue* queue, const Search* search) except -1 nogil:
    """Move on to the next bucket with nodes, and tell whether they could improve the answer."""
    return find_bucket(queue) and least_key(queue) < search.enough


cdef inline Entries pop_some(Front* front, Kind kind) noexcept nogil:
    cdef Queue* queue = &front.queue
    cdef Entries popped = pop(queue, 1 + queue.popped // DIVE_CELLS if is_aimed(kind) else CHUNK)
    cdef Py_ssize_t i
    if kind == BOTH_ENDS:  # minutes_beyond() would wait for each of these in turn
        for i in range(popped.count):
            prefetch_at(front.other_minutes, sizeof(double) * popped.items[i].node.index.value)
    return popped


cdef inline inlined_int advance(Front* front, Work* work, Kind kind) except -1 nogil:
    """Take a whole turn. There are two calls, so that each is compiled for its Source."""
    if source_of(front) == RECORDS:
        return take_turn(front, TURN, work, kind, RECORDS)
    return take_turn(front, TURN, work, kind, BITMAP)


cdef inline int borrow_front(
    Front* front, Scratch* scratch, const Map* map, bint is_backward, double* field, Kind kind
) except -1 nogil:
    """Make a front with an empty queue. It writes into `field` only if the Kind is INTO_FIELD.

    Set what else the Kind needs, then call queue_sources(), and at the end clear_front().
    """
    front.kind = kind
    begin_edges(&front.search.edges, map, is_backward, CHUNK, borrow_block(scratch))
    make_sieve(&front.sieve, &front.search.edges)
    front.search.minutes = field
    front.search.links = NULL
    front.search.limit = INFINITY
    front.reached = borrow_list(scratch)
    front.slack = 0
    front.best = INFINITY
    if kind != INTO_FIELD:
        front.search.minutes = <double*>borrow_zeros(scratch, sizeof(double) * volume(&map.grid))
    cdef double width = cheapest_move(&map.weights) if map.graph == NULL else map.graph.quickest
    return borrow_queue(&front.queue, scratch, width / AIMED_BUCKETS if is_aimed(kind) else width)


cdef inline void aim_at(Front* front, Cells targets) noexcept nogil:
    cdef Py_ssize_t i
    invariant(targets.count <= MOST_TARGETS, "an aimed search has room for its targets")
    for i in range(targets.count):
        front.target_positions[i] = position_of(&front.search.edges.grid, targets.items[i])
    front.targets = targets
    front.search.targets = front.target_positions
    front.search.target_count = targets.count


cdef inline int keep_links(Front* front, Scratch* scratch) except -1 nogil:
    cdef Block* links = borrow_block(scratch)
    reserve(links, size_of_links(front.search.edges.map))
    front.search.links = links.memory
    return 0


cdef inline noinline_int queue_sources(
    Front* front, Cells sources, const double* delays
) except -1 nogil:
    """Queue each source at its delay or, if `delays` is NULL, at minute 0."""
    cdef Search* search = &front.search
    cdef Source source = source_of(front)
    cdef Py_ssize_t i
    cdef Node node
    for i in range(sources.count):
        node = node_of(&search.edges.grid, sources.items[i], 0 if delays == NULL else delays[i])
        search.edges.listed[0] = Edge(node, node.index.value if source == RECORDS else STAY)
        relax_all(front, search, 1, front.kind, source)
    find_bucket(&front.queue)
    front.fitter = new_fitter(&front.queue)
    return 0


cdef inline void clear_front(Front* front) noexcept nogil:
    """Restore the zeros that the front has borrowed."""
    cdef double* minutes = front.search.minutes
    cdef const uint32_t* reached = items_of(front.reached)
    cdef Py_ssize_t i
    for i in range(front.reached.count):
        minutes[reached[i]] = 0
    clear_queue(&front.queue)
