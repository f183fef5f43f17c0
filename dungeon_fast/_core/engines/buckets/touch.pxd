"""A field for straight moves of one length, in which every cell is queued once.

All ways into a cell then cost the same, so the best comes from the neighbour with the fewest
minutes. That lies in the bucket that touches the cell first, where all have their final minutes.
With whole costs they even have the same. No step branches, so the CPU overlaps their cache misses.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

from ...grid.bitmap cimport (
    CellList, Grid, cells_in, index_of, level_step, longest_step, row_step,
)
from ...grid.memory cimport Block, reserve_dense
from ...grid.moves cimport Ground, cost_at
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED
from ...simd.simd cimport inlined_int
from .priority cimport CHUNK, Batch, Node, Queue, find_bucket, open_queue, pop, push

cdef enum:
    CELL_CYCLES = 40


cdef struct Touch:
    Ground ground
    const uint64_t* open
    uint64_t* untouched
    double* minutes
    double limit
    Py_ssize_t[3] steps, index_steps


cdef inline bint has_one_length(const Grid* grid, const Ground* ground) noexcept nogil:
    return (grid.shape.row == 1 or ground.lengths[2] == ground.lengths[1]) and (
        grid.shape.level == 1 or ground.lengths[4] == ground.lengths[1]
    )


cdef inline Node* claim(
    uint64_t* untouched, Py_ssize_t cell, uint32_t index, Node* end
) noexcept nogil:
    """List a cell unless it has been."""
    cdef uint64_t word = untouched[cell >> 6]
    untouched[cell >> 6] = word & ~(<uint64_t>1 << (cell & 63))
    end.cell, end.index = cell, index
    return end + (word >> (cell & 63) & 1)


cdef inline inlined_int spread(
    Queue* shared_queue, Touch touch, Pulse* pulse, int axes, bint is_whole
) noexcept nogil:
    """If the costs are whole, the queue counts them, and not minutes, so that nothing rounds."""
    cdef Queue queue = shared_queue[0]  # a copy, which no store can be taken to change
    cdef Batch batch
    cdef Node[6 * CHUNK] touched
    cdef Node* end
    cdef Py_ssize_t i, side, axis, index
    cdef double key, minutes, length = touch.ground.lengths[1]
    cdef int status = 0
    while status == 0 and find_bucket(&queue):
        batch, end = pop(&queue, CHUNK), touched
        for i in range(batch.count):
            for axis in range(axes):
                for side in range(-1, 2, 2):
                    end = claim(
                        touch.untouched, batch.nodes[i].cell + side * touch.steps[axis],
                        batch.nodes[i].index + side * touch.index_steps[axis], end,
                    )
        for i in range(end - <Node*>touched):
            index = touched[i].index
            if is_whole:
                touched[i].minutes = batch.nodes[0].minutes + cost_at(&touch.ground, index)
            else:
                touched[i].minutes = least_around(&touch, touched[i], axes) + length * cost_at(
                    &touch.ground, index
                )
        for i in range(end - <Node*>touched):
            key = touched[i].minutes
            minutes = key * length if is_whole else key
            if minutes <= touch.limit:
                touch.minutes[touched[i].index] = minutes
                push(&queue, key, touched[i], False)
        status = STOPPED if must_stop(pulse, CELL_CYCLES * batch.count) else 0
    shared_queue[0] = queue
    return status or NO_MEMORY * queue.is_spoilt


cdef inline double least_around(const Touch* touch, Node node, int axes) noexcept nogil:
    """In the place of rock, which may lie outside the field, the node's own infinity is read."""
    cdef double least = touch.minutes[node.index]
    cdef Py_ssize_t side, axis, near, is_open
    for axis in range(axes):
        for side in range(-1, 2, 2):
            near = node.cell + side * touch.steps[axis]
            is_open = touch.open[near >> 6] >> (near & 63) & 1
            near = node.index + (side * touch.index_steps[axis] & -is_open)
            least = min(least, touch.minutes[near])
    return least


cdef inline int touch_field(
    Queue* queue, Block* block, const Grid* grid, const Ground* ground, const CellList* sources,
    double* minutes, double limit, Pulse* pulse,
) noexcept nogil:
    """`minutes` comes infinite. Returns 0 or a status."""
    cdef Py_ssize_t i, cell, guard = longest_step(grid) // 64 + 1
    cdef size_t size = 8 * (grid.size // 64 + 1 + 2 * guard)
    cdef bint is_whole = ground.cost_size <= 1
    cdef Touch touch
    touch.untouched = <uint64_t*>reserve_dense(block, size)
    if touch.untouched == NULL or not open_queue(
        queue, 1 if is_whole else ground.cheapest * ground.lengths[1]
    ):
        return NO_MEMORY
    touch.untouched = <uint64_t*>memcpy(touch.untouched, grid.open - guard, size) + guard
    touch.ground, touch.open, touch.minutes, touch.limit = ground[0], grid.open, minutes, limit
    touch.steps[0], touch.steps[1], touch.steps[2] = 1, row_step(grid), level_step(grid)
    touch.index_steps[0], touch.index_steps[1] = 1, grid.shape.column * (grid.shape.row > 1)
    touch.index_steps[2] = grid.shape.row * grid.shape.column
    cdef Node source
    for i in range(sources.count):
        source.minutes, cell = 0, cells_in(sources)[i]
        if claim(touch.untouched, cell, index_of(grid, cell), &source) != &source:
            minutes[source.index] = 0
            push(queue, 0, source, False)
    if grid.shape.level > 1 and is_whole:  # each call is compiled for its case
        return spread(queue, touch, pulse, 3, True)
    if grid.shape.level > 1:
        return spread(queue, touch, pulse, 3, False)
    if is_whole:
        return spread(queue, touch, pulse, 2, True)
    return spread(queue, touch, pulse, 2, False)
