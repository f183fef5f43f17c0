"""Dijkstra's search, or A* if it has one target, for moves that take different times.

A cell is queued again whenever its minutes improve, so no order within a bucket is needed. In
Dijkstra's search none is reopened, as a bucket is only as wide as the cheapest move.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport CellList, Grid, Triple, cells_in, index_of, position_of, volume
from ...grid.memory cimport Block, make_room, release, reserve_zeros
from ...grid.moves cimport CUBE, STAY, Ground, Moves, open_moves
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED
from ...simd.simd cimport inlined_int
from .priority cimport (
    CHUNK, Batch, Node, Queue, find_bucket, least_key, open_queue, pop, release_queue,
)
from .relax cimport (
    AIMED, FIELD, PLAIN, Search, Table, estimate, flipped, improve, make_table, relax, sift,
)

cdef enum:
    AIMED_BUCKETS = 4  # to the cheapest move; fewer reopen more cells, and more lie empty
    # A* takes one node more at a time for so many that it has done. One at a time dives to the
    # target over open ground, and many at a time overlap their waits.
    DIVE_CELLS = 256
    CELL_CYCLES = 100


cdef struct Buckets:
    Queue queue
    Block minutes, targets  # by index, and zero between two searches
    Block arrivals  # for each index, the move that came to it, or STAY
    Block untouched  # touch.pxd's
    CellList reached  # the indices that have minutes


cdef struct Job:
    const CellList* sources
    const CellList* targets
    bint is_backward  # from the exits, so a move costs what the cell that it leaves does
    double limit
    double slack  # go on until all routes up to this much longer than the best are found
    double* field  # if not NULL, infinities that take the place of Buckets.minutes
    uint8_t* arrivals  # or NULL
    # The result: the nearest target, and its minutes or infinity.
    uint32_t nearest
    double best


cdef inline Job job_from(
    const CellList* sources, const CellList* targets, bint is_backward
) noexcept nogil:
    return Job(sources, targets, is_backward, INFINITY, 0, NULL, NULL, 0, INFINITY)


cdef inline void release_buckets(Buckets* buckets) noexcept nogil:
    release_queue(&buckets.queue)
    release(&buckets.minutes)
    release(&buckets.targets)
    release(&buckets.arrivals)
    release(&buckets.untouched)
    release(&buckets.reached.block)


cdef inline double minutes_at(const Buckets* buckets, Py_ssize_t index) noexcept nogil:
    """After a search without a field."""
    return flipped((<const double*>buckets.minutes.memory)[index], PLAIN)


cdef inline bint list_more(Buckets* buckets, Search* search, Py_ssize_t count) noexcept nogil:
    """Count the indices listed so far, and make room for more. False if memory has run out."""
    cdef CellList* reached = &buckets.reached
    reached.count = search.reached - cells_in(reached)
    cdef bint has_room = make_room(&reached.block, 4 * (reached.count + count + 1))
    search.reached = cells_in(reached) + reached.count
    return has_room


cdef inline inlined_int settle(
    Buckets* buckets, Grid grid, Moves moves, Search search, Job* job, Pulse* pulse, int kind
) noexcept nogil:
    cdef Queue queue = buckets.queue  # a copy, which no store can be taken to change
    cdef const uint8_t* targets = <const uint8_t*>buckets.targets.memory
    cdef Node[CHUNK] nodes
    cdef Node node = Node(0, 0, 0)
    cdef Batch batch
    cdef Py_ssize_t i, done = 0
    cdef double enough = INFINITY
    cdef uint32_t[CHUNK] ways
    cdef int status = 0
    cdef Triple at = Triple(0, 0, 0)
    cdef Table table
    make_table(&table, &grid, moves, &search.ground)
    if not list_more(buckets, &search, job.sources.count + CUBE * CHUNK):
        return NO_MEMORY
    for i in range(job.sources.count):
        node.cell = cells_in(job.sources)[i]
        node.index = index_of(&grid, node.cell)
        improve(&search, &queue, node, position_of(&grid, node.cell), STAY, kind)

    while status == 0 and find_bucket(&queue) and (kind == FIELD or least_key(&queue) < enough):
        batch = pop(&queue, 1 + done // DIVE_CELLS if kind == AIMED else CHUNK)
        done += batch.count
        for i in range(sift(&search, &table, batch, nodes, ways, kind)):
            node = nodes[i]
            if kind != FIELD and targets[node.index] and node.minutes < job.best:
                job.best, job.nearest = node.minutes, node.cell
                enough = node.minutes * (1 - 1e-13) + job.slack
            if kind == AIMED:
                at = position_of(&grid, node.cell)
                if ways[i] == 0 or (
                    enough < INFINITY and node.minutes + estimate(&search, at) >= enough
                ):
                    continue
            ways[i] &= open_moves(&grid, moves, node.cell)
            relax(&search, &table, &queue, node, at, ways[i], kind)
        if kind != FIELD and not list_more(buckets, &search, CUBE * CHUNK):
            status = NO_MEMORY
        elif must_stop(pulse, CELL_CYCLES * batch.count):
            status = STOPPED
    list_more(buckets, &search, -1)
    buckets.queue = queue
    return status or NO_MEMORY * queue.is_spoilt


cdef inline void mark_targets(
    Buckets* buckets, const Grid* grid, const Job* job, bint is_set
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(job.targets.count):
        (<uint8_t*>buckets.targets.memory)[index_of(grid, cells_in(job.targets)[i])] = is_set


cdef inline double* clear_minutes(Buckets* buckets, const Grid* grid) noexcept nogil:
    """NULL if memory has run out."""
    cdef Py_ssize_t i
    for i in range(buckets.reached.count):
        (<double*>buckets.minutes.memory)[cells_in(&buckets.reached)[i]] = 0
    buckets.reached.count = 0
    if reserve_zeros(&buckets.targets, volume(grid)) == NULL:
        return NULL
    return <double*>reserve_zeros(&buckets.minutes, 8 * volume(grid))


cdef inline int search(
    Buckets* buckets, const Grid* grid, Moves moves, const Ground* ground, Job* job, Pulse* pulse
) noexcept nogil:
    """Returns 0 or a status. A job with a field has no targets."""
    cdef bint is_aimed = job.targets.count == 1
    cdef const double* lengths = &ground.lengths[0]
    cdef double width = ground.cheapest * min(lengths[1], lengths[2], lengths[4])
    cdef Search state
    state.ground, state.arrivals, state.limit = ground[0], job.arrivals, job.limit
    state.is_backward = job.is_backward
    state.minutes = job.field if job.field else clear_minutes(buckets, grid)
    state.target = position_of(grid, cells_in(job.targets)[0] if is_aimed else 0)
    if state.minutes == NULL or not (
        open_queue(&buckets.queue, width / (AIMED_BUCKETS if is_aimed else 1))
        and make_room(&buckets.reached.block, 4)
    ):
        return NO_MEMORY
    state.reached, job.best = cells_in(&buckets.reached) + buckets.reached.count, INFINITY
    if job.field:  # three calls, so that each is compiled for its case
        return settle(buckets, grid[0], moves, state, job, pulse, FIELD)
    cdef int status
    mark_targets(buckets, grid, job, True)
    if is_aimed:
        status = settle(buckets, grid[0], moves, state, job, pulse, AIMED)
    else:
        status = settle(buckets, grid[0], moves, state, job, pulse, PLAIN)
    mark_targets(buckets, grid, job, False)
    return status
