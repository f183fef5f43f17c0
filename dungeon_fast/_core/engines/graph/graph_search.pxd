"""Dijkstra's search (1959) on Dial's buckets: the one engine of a GridGraph.

It goes forwards along the moves from the starts, or backwards against them from the exits. For one
target it adds an estimate to each key, if the graph has a safe one, and so becomes A*.

A bucket keeps no order. The search is exact all the same, because a cell is queued again whenever
its minutes improve, and it goes on until no key in the queue could beat the best route.

Read graph_search(), settle_some() and relax(), in that order. edges.pxd says where an edge leads.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ...grid.bitmap cimport index_of, is_open, position_of
from ...grid.cells cimport Index, Triple
from ...grid.graph cimport (
    MOST_MOVES, Graph, Portals, first_portal, has_portals, moves_from, prefetch_record,
)
from ...grid.memory cimport append
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...model.query cimport ANSWERED, FAILED, FIELD, Outcome, Query, Result, delay_of
from ...model.scratch cimport Scratch
from ...priority.buckets cimport CHUNK, Entries, Queue, find_bucket, least_key, pop, push_improved
from ...priority.heap cimport Entry, Node
from ...priority.tentative cimport with_margin, without_ties
from ...priority.widths cimport Fitter, fit_width, new_fitter
from ...simd.simd cimport (
    bit_count, inlined_int, lowest_bit, noinline_int, prefetch_at, unlikely,
)
from ...simd.system cimport INFINITY
from .edges cimport lower_bound, take_move, take_plain_move, take_portal, undo_move, undo_plain_move
from .graph_state cimport (
    GraphSearch, Notes, begin_search, end_search, minutes_at, notes_for_field, set_minutes,
)

cdef enum:
    # A* pops 1 + (nodes so far) / DIVE_NODES nodes at a time. One at a time dives to the target
    # over open ground; many at a time overlap their cache misses.
    DIVE_NODES = 256
    AHEAD = 6  # nodes whose memory is fetched in advance
    MOST_OFFERS = 128  # that are listed before they are relaxed
    NODE_CYCLES = 20
    EDGE_CYCLES = 8


cdef struct Offer:
    # An edge that would lower the minutes of the cell at its end.
    Node node
    Index parent


cdef inline Outcome graph_search(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef GraphSearch search
    cdef Node source
    cdef Py_ssize_t i
    begin_search(&search, map, query, scratch, result)
    for i in range(query.sources.count):
        source.minutes = delay_of(query, i)
        source.cell = query.sources.items[i]
        source.index = index_of(&map.grid, source.cell)
        relax(&search, &search.notes, source, parent=source.index)

    cdef Queue* queue = &search.queue
    cdef Notes field_notes
    find_bucket(queue)  # the fitter starts from the least key
    cdef Fitter fitter = new_fitter(queue)
    while find_bucket(queue) and least_key(queue) < without_ties(search.best):
        # Three calls, each compiled for what is constant in it.
        if query.is_backward:
            settle_some(&search, search.notes, &scratch.work, is_backward=True)
        elif query.wanted == FIELD:
            field_notes = notes_for_field(search.notes.minutes)
            settle_some(&search, field_notes, &scratch.work, is_backward=False)
        else:
            settle_some(&search, search.notes, &scratch.work, is_backward=False)
        fit_width(&fitter, queue, key_of, &search)
    end_search(&search, map, query, scratch, result)
    return ANSWERED


cdef inline inlined_int settle_some(
    GraphSearch* search, Notes notes, Work* work, bint is_backward
) except -1 nogil:
    """Take some nodes from the first bucket, and relax their edges.

    Most edges gain nothing, and a branch on each would be a coin toss. So those that would gain are
    first listed as offers, without a branch, and only they are relaxed.
    """
    cdef const Graph* graph = search.graph
    cdef Py_ssize_t most = 1 + search.queue.popped // DIVE_NODES if notes.is_aimed else CHUNK
    cdef Entries popped = pop(&search.queue, most)
    cdef Entry[CHUNK] entries  # a copy, since a push may overwrite them
    memcpy(entries, popped.items, sizeof(Entry) * popped.count)
    cdef Offer[MOST_OFFERS + MOST_MOVES] offers
    cdef Offer* end = offers
    cdef Node node
    cdef uint64_t moves
    cdef Py_ssize_t i, edges = 0
    for i in range(min(popped.count, <int>AHEAD)):
        prefetch_around(graph, &notes, entries[i].node.index)
    for i in range(popped.count):
        if i + AHEAD < popped.count:
            prefetch_around(graph, &notes, entries[i + AHEAD].node.index)
        node = entries[i].node
        if node.minutes > minutes_at(&notes, node.index):  # it has been queued again since
            continue
        if notes.is_target != NULL and ends_here(search, node):
            continue
        moves = graph.every_move if is_backward else moves_from(graph, node.index)
        edges += bit_count(moves)
        list_offers(search, &notes, node, moves, is_backward, &end)
        if unlikely(end - <Offer*>offers >= MOST_OFFERS):
            relax_all(search, &notes, offers, end)
            end = offers
        if unlikely(has_portals(&search.portals, node.index)):
            follow_portals(search, node, work)
    relax_all(search, &notes, offers, end)
    return count_work(work, NODE_CYCLES * popped.count + EDGE_CYCLES * edges)


cdef inline inlined_int list_offers(
    const GraphSearch* search, const Notes* notes, Node node, uint64_t moves, bint is_backward,
    Offer** end,
) noexcept nogil:
    """Add the offers of these moves to a list, and move its `end` on."""
    cdef const Graph* graph = search.graph
    cdef uint64_t plain = moves & graph.are_plain
    cdef uint64_t others = moves & ~graph.are_plain
    cdef Node near
    while plain:
        if is_backward:
            near = undo_plain_move(graph, lowest_bit(plain), node)
        else:
            near = take_plain_move(graph, lowest_bit(plain), node)
        offer(notes, near, node.index, end)
        plain &= plain - 1
    if others == 0:
        return 0
    cdef Triple at = position_of(&search.grid, node.cell)
    while others:
        if is_backward:
            near = undo_move(graph, &search.grid, lowest_bit(others), node, at)
        else:
            near = take_move(graph, &search.grid, lowest_bit(others), node, at)
        offer(notes, near, node.index, end)
        others &= others - 1
    return 0


cdef inline inlined_int offer(
    const Notes* notes, Node node, Index parent, Offer** end
) noexcept nogil:
    """List an edge if it would gain. It is always written, and only then kept."""
    cdef Offer* place = end[0]
    cdef bint would_gain = node.minutes < minutes_at(notes, node.index)
    place[0] = Offer(node, parent)
    end[0] = place + would_gain
    return 0


cdef inline inlined_int relax_all(
    GraphSearch* search, const Notes* notes, const Offer* first, const Offer* end
) except -1 nogil:
    while first < end:
        relax(search, notes, first.node, first.parent)
        first += 1
    return 0


cdef inline noinline_int follow_portals(GraphSearch* search, Node node, Work* work) except -1 nogil:
    cdef const Portals* portals = &search.portals
    cdef Py_ssize_t portal = first_portal(portals, node.index.value)
    while portal < portals.count and portals.near[portal] == node.index.value:
        relax(search, &search.notes, take_portal(portals, &search.grid, portal, node), node.index)
        count_work(work, NODE_CYCLES)
        portal += 1
    return 0


cdef inline inlined_int relax(
    GraphSearch* search, const Notes* notes, Node node, Index parent
) except -1 nogil:
    """Give a cell the minutes of `node` and queue it, if they are fewer than it has."""
    cdef double before = minutes_at(notes, node.index)
    if with_margin(node.minutes) >= before or node.minutes > search.limit:
        return 0
    if unlikely(not is_open(&search.grid, node.cell)):  # by with_rock, which leaves the moves be
        return 0
    set_minutes(notes, node.index, node.minutes)
    if notes.parents != NULL:
        notes.parents[node.index.value] = parent.value
    if notes.reached != NULL and before == INFINITY:
        append(notes.reached, node.index.value)
    cdef double key = aimed_key(search, node) if notes.is_aimed else node.minutes
    return push_improved(&search.queue, key, Entry(node=node), gain=before - node.minutes)


cdef inline inlined_int ends_here(GraphSearch* search, Node node) noexcept nogil:
    """Note a node if it is the best target so far. Returns whether no better route passes it."""
    if unlikely(search.notes.is_target[node.index.value]) and node.minutes < search.best:
        search.best = node.minutes
        search.best_target = node.index
    return search.best < INFINITY and key_of(search, Entry(node=node)) >= without_ties(search.best)


cdef inline double aimed_key(const GraphSearch* search, Node node) noexcept nogil:
    cdef Triple at = position_of(&search.grid, node.cell)
    return node.minutes + lower_bound(search.graph, at, search.target)


cdef inline double key_of(const void* given, Entry entry) noexcept nogil:
    cdef const GraphSearch* search = <const GraphSearch*>given
    return aimed_key(search, entry.node) if search.notes.is_aimed else entry.node.minutes


cdef inline inlined_int prefetch_around(
    const Graph* graph, const Notes* notes, Index index
) noexcept nogil:
    """Fetch a cell's record and minutes, and the minutes where its longest moves end."""
    prefetch_record(graph, index)
    prefetch_at(notes.minutes, sizeof(double) * (index.value + graph.least_step))
    prefetch_at(notes.minutes, sizeof(double) * (index.value + graph.most_step))
    prefetch_at(notes.minutes, sizeof(double) * index.value)
    return 0
