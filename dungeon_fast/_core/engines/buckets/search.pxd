"""Dijkstra's search, or A* if it has one target, for moves that take different times.

A cell is queued again whenever its minutes improve, so no order within a bucket is needed. In
Dijkstra's search none is reopened, as a bucket is only as wide as the cheapest move.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from ...grid.bitmap cimport (
    CellList, Grid, Triple, cells_in, index_at, index_of, position_of, volume,
)
from ...grid.ground cimport Ground, axes_of, cost_at
from ...grid.memory cimport Block, make_room, release, reserve, reserve_zeros
from ...grid.moves cimport CUBE, STAY, Moves, list_steps, offset_of, open_moves
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED
from ...simd.simd cimport inlined_int, lowest_bit, prefetch_at
from .priority cimport (
    Node, Queue, find_bucket, least_key, make_room_for, open_queue, pop, push, release_queue,
)

cdef enum:
    BATCH = 32  # cells that are expanded before any is queued, which spares mispredictions
    AIMED_BUCKETS = 8  # to the cheapest move; fewer reopen more cells, and more lie empty
    CELL_CYCLES = 120


cdef struct Buckets:
    Queue queue
    # Zero between two searches. A minute is kept as its bits XOR infinity's, so that zeros are
    # infinite, and pages that no search comes to cost nothing.
    Block minutes, targets
    Block arrivals  # for each index, the move that came to it, or STAY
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


cdef struct Improved:
    double minutes
    uint32_t cell, index
    uint8_t move, is_new


cdef inline void release_buckets(Buckets* buckets) noexcept nogil:
    release_queue(&buckets.queue)
    release(&buckets.minutes)
    release(&buckets.targets)
    release(&buckets.arrivals)
    release(&buckets.reached.block)


cdef inline double flipped(double minutes, bint is_flipped) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &minutes, 8)
    bits ^= 0x7FF0000000000000ULL * is_flipped
    memcpy(&minutes, &bits, 8)
    return minutes


cdef inline double minutes_at(const Buckets* buckets, Py_ssize_t index) noexcept nogil:
    """After a search without a field."""
    return flipped((<const double*>buckets.minutes.memory)[index], True)


cdef inline double estimate(const Ground* ground, Triple one, Triple other) noexcept nogil:
    """The minutes over the cheapest ground without rock, moving on as many axes at once as can be."""
    cdef Py_ssize_t levels = llabs(one.level - other.level), rows = llabs(one.row - other.row)
    cdef Py_ssize_t columns = llabs(one.column - other.column)
    cdef Py_ssize_t least = min(levels, rows, columns), most = max(levels, rows, columns)
    cdef Py_ssize_t middle = levels + rows + columns - least - most
    cdef int longest = (columns == most) | (rows == most) << 1 | (levels == most) << 2
    cdef int longer = (columns > least) | (rows > least) << 1 | (levels > least) << 2
    return ground.cheapest * (
        least * ground.lengths[7] + (middle - least) * ground.lengths[longer]
        + (most - middle) * ground.lengths[longest]
    )


cdef inline inlined_int settle(
    Buckets* buckets, const Grid* shared_grid, Moves moves, const Ground* shared_ground, Job* job,
    Pulse* pulse, bint has_field, bint is_aimed, Triple target,
) noexcept nogil:
    cdef Grid grid = shared_grid[0]
    cdef Ground ground = shared_ground[0]
    cdef Queue* queue = &buckets.queue
    cdef double* minutes = job.field if has_field else <double*>buckets.minutes.memory
    cdef const uint8_t* targets = <const uint8_t*>buckets.targets.memory
    cdef Py_ssize_t[CUBE] steps, index_steps
    cdef double[CUBE] lengths
    cdef Improved[BATCH * CUBE] improved
    cdef Py_ssize_t i, move, index, near, count, done
    cdef double old, new, cost, enough = INFINITY, limit = job.limit
    cdef bint is_better, is_backward = job.is_backward
    cdef uint32_t ways
    cdef Triple position
    cdef Node node
    list_steps(&grid, steps)
    for move in range(CUBE):
        index_steps[move] = index_at(grid.shape, offset_of(move))
        lengths[move] = ground.lengths[axes_of(move)]

    while find_bucket(queue) and least_key(queue) < enough:
        count = done = 0
        while done < (1 if is_aimed else BATCH) and pop(queue, &node):
            position = position_of(&grid, node.cell)
            index = index_at(grid.shape, position)
            if node.minutes != flipped(minutes[index], not has_field):
                continue
            if not has_field and targets[index] and node.minutes < job.best:
                job.best, job.nearest = node.minutes, node.cell
                enough = node.minutes * (1 - 1e-13) + job.slack
            if is_aimed and enough < INFINITY:
                if node.minutes + estimate(&ground, position, target) >= enough:
                    continue
            done, ways, cost = done + 1, open_moves(&grid, moves, node.cell), cost_at(&ground, index)
            while ways:
                move = lowest_bit(ways)
                ways, near = ways & ways - 1, index + index_steps[move]
                old = flipped(minutes[near], not has_field)
                new = node.minutes + lengths[move] * (cost if is_backward else cost_at(&ground, near))
                # A gain that is only rounding would reopen every cell beyond.
                is_better = ((new * (1 + 1e-14) if is_aimed else new) < old) & (new <= limit)
                improved[count] = Improved(new, node.cell + steps[move], near, move, old == INFINITY)
                minutes[near] = flipped(
                    (new if is_better else old), not has_field
                )
                count += is_better
        if not queue_all(buckets, &grid, &ground, job, improved, count, has_field, is_aimed, target):
            return NO_MEMORY
        if must_stop(pulse, CELL_CYCLES * done + 20):
            return STOPPED
    return 0


cdef inline inlined_int queue_all(
    Buckets* buckets, const Grid* grid, const Ground* ground, Job* job, const Improved* improved,
    Py_ssize_t count, bint has_field, bint is_aimed, Triple target,
) noexcept nogil:
    """False if memory has run out."""
    cdef CellList* reached = &buckets.reached
    cdef Py_ssize_t i
    cdef double key
    if not (
        make_room_for(&buckets.queue, count)
        and (has_field or make_room(&reached.block, 4 * (reached.count + count + 1)))
    ):
        release(&buckets.minutes)  # some have been written that `reached` does not list
        return False
    for i in range(count):
        key = improved[i].minutes
        if is_aimed:
            key += estimate(ground, position_of(grid, improved[i].cell), target)
        # A new cell goes first, which makes for the target. If a reopened one did too, the
        # cells beyond it could be reopened without end.
        push(&buckets.queue, key, improved[i].minutes, improved[i].cell, is_aimed and improved[i].is_new)
        if job.arrivals:
            job.arrivals[improved[i].index] = improved[i].move
        if not has_field:
            cells_in(reached)[reached.count] = improved[i].index
            reached.count += improved[i].is_new
    return True


cdef inline void mark_targets(
    Buckets* buckets, const Grid* grid, const Job* job, bint is_set
) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(job.targets.count):
        (<uint8_t*>buckets.targets.memory)[index_of(grid, cells_in(job.targets)[i])] = is_set


cdef inline double* clear_minutes(Buckets* buckets, const Grid* grid) noexcept nogil:
    """NULL if memory has run out."""
    cdef Py_ssize_t i
    if buckets.minutes.memory:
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
    cdef bint has_field = job.field != NULL, is_aimed = job.targets.count == 1
    cdef Triple target = position_of(grid, cells_in(job.targets)[0] if is_aimed else 0)
    cdef double width = ground.cheapest * min(ground.lengths[1], ground.lengths[2], ground.lengths[4])
    cdef double* minutes = job.field if has_field else clear_minutes(buckets, grid)
    if minutes == NULL or not open_queue(&buckets.queue, width / (AIMED_BUCKETS if is_aimed else 1)):
        return NO_MEMORY
    cdef Py_ssize_t i
    cdef Improved source = Improved(0, 0, 0, STAY, True)
    cdef int status
    for i in range(job.sources.count):
        source.cell = cells_in(job.sources)[i]
        source.index = index_of(grid, source.cell)
        minutes[source.index] = flipped(0, not has_field)
        if not queue_all(buckets, grid, ground, job, &source, 1, has_field, is_aimed, target):
            return NO_MEMORY
    job.best = INFINITY
    if has_field:  # three calls, so that each is compiled for its case
        return settle(buckets, grid, moves, ground, job, pulse, True, False, target)
    mark_targets(buckets, grid, job, True)
    if is_aimed:
        status = settle(buckets, grid, moves, ground, job, pulse, False, True, target)
    else:
        status = settle(buckets, grid, moves, ground, job, pulse, False, False, target)
    mark_targets(buckets, grid, job, False)
    return status
