"""A priority queue on Dial's buckets (Dial, 1969): entries with nearly equal keys lie together.

Costs may span many decades, so the buckets cover only a window of keys, and a heap holds the rest.
When the window is empty, it moves on to the heap's least key.

A bucket is a stack, in no order, made of chunks from one pool. A chunk's first entry links it to
the bucket's earlier chunk, or to the next spare one.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport one_bit
from ..grid.cells cimport Cell32
from ..grid.memory cimport Block, make_room
from ..model.edges cimport Node
from ..model.scratch cimport Scratch, borrow_block, borrow_zeros
from ..simd.simd cimport inlined_int, lowest_bit, unlikely
from ..simd.system cimport INFINITY, invariant

cdef enum:
    BUCKETS = 2048  # more keep a wider range of costs out of the heap, and take longer to clear
    REOPENED = BUCKETS  # an extra bucket, which is taken up once the current one is empty
    CHUNK = 64  # entries


cdef struct Arrival:
    # A cell in the queue of a search that prunes its moves by how it came there.
    double minutes
    Cell32 cell
    uint32_t how


cdef union Entry:
    # One search queues only nodes, or only arrivals.
    Node node
    Arrival arrival
    Py_ssize_t link  # only in the first entry of a chunk


cdef struct Keyed:
    double key
    Entry entry


cdef struct Heap:
    Block* block  # of Keyed
    Py_ssize_t count


cdef inline const Keyed* least_in(const Heap* heap) noexcept nogil:
    return <const Keyed*>heap.block.memory


cdef inline int push_heap(Heap* heap, Keyed new) except -1 nogil:
    make_room(heap.block, (heap.count + 1) * sizeof(Keyed))
    cdef Keyed* items = <Keyed*>heap.block.memory
    cdef Py_ssize_t at = heap.count
    heap.count += 1
    while at > 0 and items[(at - 1) // 2].key > new.key:
        items[at] = items[(at - 1) // 2]
        at = (at - 1) // 2
    items[at] = new
    return 0


cdef inline void pop_heap(Heap* heap) noexcept nogil:
    heap.count -= 1
    cdef Keyed* items = <Keyed*>heap.block.memory
    cdef Py_ssize_t at = 0, child = 1, last = heap.count
    while child < last:
        child += items[child + 1].key < items[child].key  # a branch would be a coin toss
        if items[last].key <= items[child].key:
            break
        items[at] = items[child]
        at = child
        child = 2 * at + 1
    items[at] = items[last]


cdef struct Entries:
    const Entry* items  # valid until the next push
    Py_ssize_t count


cdef struct Window:
    Py_ssize_t[BUCKETS + 64] tops  # in the pool, the place after a bucket's last entry; or 0
    uint64_t[(BUCKETS >> 6) + 1] used  # a bit for each bucket that may have entries


cdef struct Queue:
    Window* window
    double origin, width, per_width  # bucket i holds the keys from origin + i * width on
    Py_ssize_t current  # the bucket that is being emptied
    Block* pool_block
    Entry* pool
    Py_ssize_t pool_size  # entries
    Py_ssize_t spare  # the first of the chunks that can be used again, or 0
    Heap heap
    # Counts since it was borrowed, by which widths.pxd judges the width.
    Py_ssize_t pushed, popped
    Py_ssize_t collisions  # pushes of a cell whose earlier key lay in the current bucket too
    double least_gain  # of those


cdef inline int borrow_queue(Queue* queue, Scratch* scratch, double width) except -1 nogil:
    """Make an empty queue in the scratch's memory. The caller must end with clear_queue()."""
    queue.window = <Window*>borrow_zeros(scratch, sizeof(Window))
    queue.pool_block = borrow_block(scratch)
    queue.pool = NULL
    queue.heap = Heap(borrow_block(scratch), 0)
    queue.pushed = queue.popped = queue.collisions = 0
    queue.least_gain = INFINITY
    resize_queue(queue, -2 * BUCKETS * width, width)  # before all keys, so the first go to the heap
    return 0


cdef inline void resize_queue(Queue* queue, double origin, double width) noexcept nogil:
    """Give an empty queue a new window, which begins at the key `origin`."""
    clear_queue(queue)
    queue.origin = origin
    queue.width = width
    queue.per_width = 1 / width
    queue.current = 0
    queue.pool_size = CHUNK  # the first chunk is left out, so that 0 can mean none
    queue.spare = 0


cdef inline void clear_queue(Queue* queue) noexcept nogil:
    cdef Py_ssize_t word
    for word in range(BUCKETS // 64 + 1):
        if queue.window.used[word]:
            memset(&queue.window.tops[64 * word], 0, 64 * sizeof(Py_ssize_t))
            queue.window.used[word] = 0


cdef inline inlined_int push(Queue* queue, double key, Entry entry) except -1 nogil:
    """Queue a cell for the first time, or in a search whose order within a bucket cannot matter."""
    return push_improved(queue, key, entry, INFINITY)


cdef inline inlined_int push_improved(
    Queue* queue, double key, Entry entry, double gain
) except -1 nogil:
    """Queue a cell whose minutes have fallen by `gain`, which is infinite if it had none."""
    cdef double exact = (key - queue.origin) * queue.per_width
    queue.pushed += 1
    if unlikely(exact >= BUCKETS):
        return push_heap(&queue.heap, Keyed(key, entry))
    # Rounding may put a key just before the current bucket.
    cdef Py_ssize_t bucket = max(<Py_ssize_t>max(exact, 0.0), queue.current)
    if bucket == queue.current and gain < INFINITY:
        # A bucket is a stack. Taken at once, this cell would reopen others again and again.
        bucket = REOPENED
        queue.collisions += gain < queue.width
        queue.least_gain = min(queue.least_gain, gain)
    return put(queue, bucket, entry)


cdef inline inlined_int put(Queue* queue, Py_ssize_t bucket, Entry entry) except -1 nogil:
    cdef Py_ssize_t top = queue.window.tops[bucket]
    if unlikely(top & (CHUNK - 1) == 0):  # it has no chunk, or a full one
        top = add_chunk(queue, bucket)
    queue.pool[top] = entry
    queue.window.tops[bucket] = top + 1
    return 0


cdef inline Py_ssize_t add_chunk(Queue* queue, Py_ssize_t bucket) except -1 nogil:
    """Give a bucket an empty chunk, and return the place for its next entry."""
    cdef Py_ssize_t chunk = queue.spare
    if chunk:
        queue.spare = queue.pool[chunk].link
    else:
        chunk = queue.pool_size
        queue.pool_size += CHUNK
        make_room(queue.pool_block, queue.pool_size * sizeof(Entry))
        queue.pool = <Entry*>queue.pool_block.memory
    queue.pool[chunk].link = queue.window.tops[bucket]
    queue.window.used[bucket >> 6] |= one_bit(bucket & 63)
    return chunk + 1


cdef inline Entries pop(Queue* queue, Py_ssize_t most) noexcept nogil:
    """Take up to `most` of the current bucket's newest entries, all from one chunk."""
    cdef Py_ssize_t top = queue.window.tops[queue.current]
    invariant(top > 0, "the current bucket has entries")
    cdef Py_ssize_t chunk = (top - 1) & -CHUNK
    cdef Py_ssize_t count = min(top - chunk - 1, most)
    top -= count
    queue.popped += count
    cdef Entries entries = Entries(queue.pool + top, count)
    if top == chunk + 1:  # the chunk is empty
        top = queue.pool[chunk].link
        queue.pool[chunk].link = queue.spare
        queue.spare = chunk
    queue.window.tops[queue.current] = top
    return entries


cdef inline inlined_int find_bucket(Queue* queue) except -1 nogil:
    """Make the first bucket that has entries the current one. False if the queue is empty."""
    cdef Window* window = queue.window
    cdef Py_ssize_t word, current = queue.current
    if window.tops[current] == 0:
        window.tops[current] = window.tops[<int>REOPENED]
        window.tops[<int>REOPENED] = 0
    if window.tops[current]:
        return True
    window.used[current >> 6] &= ~one_bit(current & 63)
    for word in range(current >> 6, BUCKETS // 64):
        if window.used[word]:
            queue.current = 64 * word + lowest_bit(window.used[word])
            return True
    if queue.heap.count == 0:
        return False
    move_window(queue)
    return True


cdef inline int move_window(Queue* queue) except -1 nogil:
    cdef const Keyed* least = least_in(&queue.heap)
    queue.origin = least.key
    queue.current = 0
    while queue.heap.count and (least.key - queue.origin) * queue.per_width < BUCKETS:
        put(queue, <Py_ssize_t>((least.key - queue.origin) * queue.per_width), least.entry)
        pop_heap(&queue.heap)
    return 0


cdef inline double least_key(const Queue* queue) noexcept nogil:
    """A lower bound on every key in the queue."""
    return queue.origin + queue.current * queue.width


cdef inline Py_ssize_t waiting_in(const Queue* queue) noexcept nogil:
    return queue.pushed - queue.popped
