"""Fits the width of a queue's buckets to the keys, as a search goes on.

Buckets that are too narrow lie empty, and push the keys out into the slow heap. So a bucket is made
to hold a fair share of the queue, by how fast the keys have grown. Buckets that are too wide hide
the order of their keys, so that cells are reopened, and that can cost without bound. A cell that
is queued twice within one bucket is a *collision*. Many of those set a ceiling on the width at
once, and it rises again only slowly.
"""

from libc.float cimport DBL_EPSILON, DBL_MIN

from ..grid.memory cimport make_room
from ..simd.system cimport INFINITY
from .buckets cimport (
    CHUNK, Entries, Entry, Keyed, Queue, find_bucket, least_key, pop, push, resize_queue,
    waiting_in,
)

cdef enum:
    SHORTEST_PERIOD = 256  # pops between two fittings
    BUCKET_SHARE = 32  # a bucket should hold about one in so many of the waiting entries
    FEWEST_IN_BUCKET = 16
    POPS_PER_COLLISION = 8  # with fewer, the buckets are too wide
    NARROWING = 8

# The key with which an entry was pushed. A bucket does not keep it.
ctypedef double (*KeyOf)(const void* search, Entry entry) noexcept nogil


cdef struct Fitter:
    double usual  # the first width; only collisions make the buckets narrower
    double ceiling
    # The queue's figures at the last fitting.
    double key
    Py_ssize_t popped, collisions


cdef inline Fitter new_fitter(const Queue* queue) noexcept nogil:
    """Make the fitter for a queue that holds the sources, and has found its first bucket."""
    return Fitter(queue.width, ceiling=INFINITY, key=least_key(queue), popped=0, collisions=0)


cdef inline int fit_width(
    Fitter* fitter, Queue* queue, KeyOf key_of, const void* search
) except -1 nogil:
    """Change the width of the buckets if that is due. Call this every few hundred pops.

    A change costs the whole queue, so a period lasts for as many pops and collisions as it has
    entries. Pops alone would not do: collisions can fill the queue faster than it is emptied.
    """
    cdef Py_ssize_t pops = queue.popped - fitter.popped
    cdef Py_ssize_t collisions = queue.collisions - fitter.collisions
    if pops + collisions <= SHORTEST_PERIOD + waiting_in(queue):
        return 0
    cdef double growth = (least_key(queue) - fitter.key) / pops
    cdef Py_ssize_t in_bucket = max(waiting_in(queue) // BUCKET_SHARE, <int>FEWEST_IN_BUCKET)
    cdef double width = max(growth * in_bucket, fitter.usual)
    if POPS_PER_COLLISION * collisions > pops:
        fitter.ceiling = min(width, queue.width / NARROWING)
        # Only keys near 0 can differ by so little. They may span hundreds of decades, which would
        # take hundreds of narrowings.
        if queue.least_gain < DBL_EPSILON * queue.width:
            fitter.ceiling = queue.least_gain
        # Below DBL_MIN, 1 / width overflows, and a key's bucket would be NaN.
        fitter.ceiling = max(fitter.ceiling, DBL_MIN)
    else:
        fitter.ceiling *= 2
    queue.least_gain = INFINITY
    width = min(width, fitter.ceiling)
    if not queue.width / 3 < width < 3 * queue.width:
        requeue(queue, width, key_of, search)
    fitter.key = least_key(queue)
    fitter.popped = queue.popped
    fitter.collisions = queue.collisions
    return 0


cdef inline int requeue(
    Queue* queue, double width, KeyOf key_of, const void* search
) except -1 nogil:
    """Sort every entry into buckets of another width."""
    cdef double origin = least_key(queue)
    cdef Py_ssize_t i, pushed = queue.pushed, popped = queue.popped
    cdef Entries taken
    # All entries gather in the heap's array, so that no third copy of the queue is needed.
    make_room(queue.heap.block, sizeof(Keyed) * waiting_in(queue))
    cdef Keyed* gathered = <Keyed*>queue.heap.block.memory
    cdef Py_ssize_t count = queue.heap.count
    queue.heap.count = 0
    while find_bucket(queue):
        taken = pop(queue, CHUNK)
        for i in range(taken.count):
            gathered[count] = Keyed(key_of(search, taken.items[i]), taken.items[i])
            count += 1
    resize_queue(queue, origin, width)
    # The new heap grows in the same array, but only over entries that have been read.
    for i in range(count):
        push(queue, gathered[i].key, gathered[i].entry)
    queue.pushed = pushed
    queue.popped = popped
    return 0
