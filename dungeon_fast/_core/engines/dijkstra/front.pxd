"""One best-first search over the neighbours of each cell, which its engine runs a turn at a time.

dijkstra.pxd, astar.pxd and both_ends.pxd differ only in the Kind, which picks a node's key, and in
how many of these they run. A cell is queued again whenever its minutes improve, and a search goes
on until no key in its queue could beat the best answer. So it is exact whatever the order within a
bucket, and however wide the buckets are.
"""

from libc.float cimport DBL_MIN
from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport Grid, index_of, position_of, volume
from ...grid.cells cimport Cell, Cells, Triple
from ...grid.memory cimport Block, List, items_of, make_room_for, reserve
from ...grid.moves cimport CUBE, STAY, Moves, open_moves
from ...grid.weights cimport NO_COSTS, cheapest_move
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...model.neighbours cimport is_at_seam
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...simd.simd cimport inlined_int, prefetch_at, unlikely
from ...simd.system cimport INFINITY
from .buckets cimport (
    CHUNK, Nodes, Queue, borrow_queue, clear_queue, find_bucket, least_key, pop, push, resize_queue,
)
from .heap cimport Heap, Keyed, Node, least_in, push_heap
from .relax cimport improve, relax, sift
from .state cimport (
    A_STAR, BOTH_ENDS, INTO_FIELD, TO_TARGETS, Kind, MoveTable, Search, adapt_to_seam, estimate,
    is_aimed, key_of, minutes_at, stored, without_ties,
)

cdef enum:
    AIMED_BUCKETS = 4  # to the cheapest move; fewer reopen more cells, and more lie empty
    # An aimed search pops one node more at a time for each so many that it has done. One at a time
    # dives to the target over open ground; many at a time overlap their cache misses.
    DIVE_CELLS = 256
    CELL_CYCLES = 100
    TURN = 256  # nodes, unless an engine needs shorter turns
    # Where there are costs, a bucket is made to hold about 1 / BUCKET_SHARE of the queue.
    BUCKET_SHARE = 32
    FEWEST_IN_BUCKET = 16


cdef struct Front:
    const Map* map
    const MoveTable* table
    Search search
    Queue queue
    List* reached  # each Index that has minutes, unless the Kind is INTO_FIELD
    Py_ssize_t popped, expanded  # nodes; the others were out of date

    # Where it may end, by its Kind.
    const uint8_t* is_target  # by Index
    Cell target
    const double* other_minutes  # those of the search from the other end
    double slack  # it goes on until its least key reaches best + slack; may be negative
    double best  # the minutes of the best route so far, or infinity
    Cell meeting  # where this search's part of that route ends

    # For refit_buckets().
    double narrowest, last_key
    Py_ssize_t last_popped


cdef inline int borrow_front(
    Front* front, Scratch* scratch, const Map* map, const MoveTable* table, bint is_backward,
    double* field, Kind kind,
) except -1 nogil:
    """`field` is for INTO_FIELD. Set what else the Kind needs, and then call queue_sources()."""
    front.map = map
    front.table = table
    front.search.weights = map.weights
    front.search.minutes = field
    front.search.arrivals = NULL
    front.search.limit = INFINITY
    front.search.is_backward = is_backward
    front.search.queued = 0
    front.reached = borrow_list(scratch)
    front.popped = front.expanded = front.last_popped = 0
    front.slack = 0
    front.best = INFINITY
    front.narrowest = cheapest_move(&map.weights) / (AIMED_BUCKETS if is_aimed(kind) else 1)
    if front.narrowest == 0:  # some cells are free, so a bucket may have to hold just one key
        front.narrowest = DBL_MIN
    if kind != INTO_FIELD:
        front.search.minutes = <double*>borrow_zeros(scratch, sizeof(double) * volume(&map.grid))
    return borrow_queue(&front.queue, scratch, front.narrowest)


cdef inline int keep_arrivals(Front* front, Scratch* scratch) except -1 nogil:
    cdef Block* arrivals = borrow_block(scratch)
    reserve(arrivals, volume(&front.map.grid))
    front.search.arrivals = <uint8_t*>arrivals.memory
    return 0


cdef inline void clear_front(Front* front) noexcept nogil:
    """Every front must end with this."""
    cdef double* minutes = front.search.minutes
    cdef const uint32_t* reached = items_of(front.reached)
    cdef Py_ssize_t i
    for i in range(front.reached.count):
        minutes[reached[i]] = 0
    clear_queue(&front.queue)


cdef inline inlined_int queue_sources(
    Front* front, Cells sources, const double* delays, Kind kind
) except -1 nogil:
    """`delays` may be NULL."""
    cdef const Grid* grid = &front.map.grid
    cdef Py_ssize_t i
    cdef Node node
    make_room_for(front.reached, sources.count + 1)
    front.search.reached = items_of(front.reached)
    for i in range(sources.count):
        node = Node(0, sources.items[i], index_of(grid, sources.items[i]))
        if delays != NULL:
            node.minutes = delays[i]
        if node.minutes > front.search.limit:
            break  # the delays ascend
        if node.minutes < minutes_at(&front.search, node.index, kind):  # a cell may be repeated
            improve(&front.search, &front.queue, node, position_of(grid, node.cell), STAY, kind)
    front.reached.count = front.search.reached - items_of(front.reached)
    find_bucket(&front.queue)
    front.last_key = least_key(&front.queue)
    return 0


cdef inline Py_ssize_t waiting_in(const Front* front) noexcept nogil:
    return front.search.queued - front.popped


cdef inline bint reopens_too_often(const Front* front) noexcept nogil:
    """Whether cells are expanded 1.5 times each, as in an aimed search on nearly even costs."""
    return 2 * front.expanded > 3 * front.reached.count + 2 * TURN


cdef inline double minutes_beyond(const Front* front, Node node, Kind kind) noexcept nogil:
    """From a node's cell to the far end of the route, or infinity if that is not known."""
    if kind == BOTH_ENDS:
        return stored(front.other_minutes[node.index.value], kind)
    if kind == A_STAR:
        return 0 if node.cell == front.target else INFINITY
    return 0 if kind == TO_TARGETS and front.is_target[node.index.value] else INFINITY


cdef inline inlined_int advance(
    Front* front, Py_ssize_t most, Work* work, Kind kind
) except -1 nogil:
    """Pop about `most` nodes. Returns False once no node is left that could improve the answer."""
    if front.search.weights.cost_type != NO_COSTS:
        if front.popped - front.last_popped > TURN + waiting_in(front):
            refit_buckets(front, kind)
    # These are copies, so that the compiler knows that no store changes them.
    cdef Grid grid = front.map.grid
    cdef Moves moves = front.map.moves
    cdef Search search = front.search
    cdef Queue queue = front.queue
    cdef Nodes popped
    cdef Node[CHUNK] nodes
    cdef uint32_t[CHUNK] ways
    cdef Triple at = Triple(0, 0, 0)
    cdef Py_ssize_t i, count, done = 0
    cdef double total, enough = without_ties(front.best) + front.slack
    cdef bint goes_on
    cdef bint has_seams = not is_aimed(kind) and front.map.seams  # no estimate knows seams
    cdef const MoveTable* table
    cdef MoveTable at_seam
    if has_seams:
        at_seam = front.table[0]
    while True:
        goes_on = find_bucket(&queue) and least_key(&queue) < enough
        if not goes_on or done >= most:
            break
        popped = pop(&queue, 1 + (front.popped + done) // DIVE_CELLS if is_aimed(kind) else CHUNK)
        done += popped.count
        if kind == BOTH_ENDS:  # minutes_beyond() would wait for each of these in turn
            for i in range(popped.count):
                prefetch_at(front.other_minutes, sizeof(double) * popped.items[i].index.value)
        count = sift(&search, front.table, popped, nodes, ways, kind)
        front.expanded += count
        if kind != INTO_FIELD:
            make_room_for(front.reached, CUBE * count + 1)
            search.reached = items_of(front.reached) + front.reached.count
        for i in range(count):
            if kind != INTO_FIELD:
                total = nodes[i].minutes + minutes_beyond(front, nodes[i], kind)
                if total < front.best:
                    front.best = total
                    front.meeting = nodes[i].cell
                    enough = without_ties(total) + front.slack
            if is_aimed(kind):
                if ways[i] == 0:
                    continue
                at = position_of(&grid, nodes[i].cell)
                if kind == A_STAR and enough < INFINITY:
                    if nodes[i].minutes + estimate(&search.weights, at, search.target) >= enough:
                        continue
            if unlikely(has_seams) and is_at_seam(front.map, nodes[i].cell):
                table = &at_seam
                ways[i] = adapt_to_seam(&at_seam, front.map, nodes[i].cell)
            else:
                table = front.table
                ways[i] &= open_moves(&grid, moves, nodes[i].cell)
            relax(&search, table, &queue, nodes[i], at, ways[i], kind)
        if kind != INTO_FIELD:
            front.reached.count = search.reached - items_of(front.reached)
    front.search.queued = search.queued
    front.queue = queue
    front.popped += done
    count_work(work, CELL_CYCLES * done)
    return goes_on


cdef inline int refit_buckets(Front* front, Kind kind) except -1 nogil:
    """Choose the buckets' width by how fast the keys have grown, and queue every node again.

    With costs over many decades, buckets as narrow as the cheapest move would nearly all be empty.
    Across free cells the keys stop growing, and the buckets narrow until they are in exact order.
    """
    cdef Queue* queue = &front.queue
    cdef double key = least_key(queue)
    cdef double growth = (key - front.last_key) / (front.popped - front.last_popped)
    cdef double width = growth * max(waiting_in(front) // BUCKET_SHARE, <int>FEWEST_IN_BUCKET)
    width = max(width, queue.width / 16, front.narrowest)
    front.last_key = key
    front.last_popped = front.popped
    if queue.width / 3 < width < 3 * queue.width:
        return 0

    # All nodes gather in the heap's array, so that no third copy of the queue is needed.
    cdef Py_ssize_t i
    cdef Nodes popped
    cdef Node node
    cdef Triple at
    cdef Heap gathered = queue.heap
    queue.heap.count = 0
    while find_bucket(queue):
        popped = pop(queue, CHUNK)
        for i in range(popped.count):
            node = popped.items[i]
            at = position_of(&front.map.grid, node.cell)
            push_heap(&gathered, Keyed(key_of(&front.search, node.minutes, at, kind), node))
    resize_queue(queue, key, width)
    # The new heap grows in the same array, but only over entries that have been read.
    cdef Keyed entry
    for i in range(gathered.count):
        entry = least_in(&gathered)[i]
        push(queue, entry.key, entry.node, is_reopened=False)
    return 0
