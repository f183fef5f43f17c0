"""A priority queue on Dial's buckets (Dial, 1969): nodes with nearly equal keys lie together.

Costs may span many decades, so the buckets cover only a window of keys, and a heap holds the rest.
When the window is empty, it moves on to the heap's least key.

A bucket is a stack, in no order, made of chunks from one pool. A chunk's first node is no node: its
`minutes` link it to the bucket's earlier chunk, or to the next spare one.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from ...grid.bitmap cimport one_bit
from ...grid.memory cimport Block, make_room
from ...model.scratch cimport Scratch, borrow_block, borrow_zeros
from ...simd.simd cimport inlined_int, lowest_bit, unlikely
from ...simd.system cimport invariant
from .heap cimport Heap, Keyed, Node, least_in, pop_heap, push_heap

cdef enum:
    BUCKETS = 2048  # more keep a wider range of costs out of the heap, and take longer to clear
    REOPENED = BUCKETS  # an extra bucket, which is taken up once the current one is empty
    CHUNK = 64  # nodes


cdef struct Nodes:
    const Node* items  # valid until the next push
    Py_ssize_t count


cdef struct Window:
    Py_ssize_t[BUCKETS + 64] tops  # in the pool, the place after a bucket's last node; or 0
    uint64_t[(BUCKETS >> 6) + 1] used  # a bit for each bucket that may have nodes


cdef struct Queue:
    Window* window
    double origin, width, per_width  # bucket i holds the keys from origin + i * width on
    Py_ssize_t current  # the bucket that is being emptied
    Block* pool_block
    Node* pool
    Py_ssize_t pool_size  # nodes
    Py_ssize_t spare  # the first of the chunks that can be used again, or 0
    Heap heap


cdef inline int borrow_queue(Queue* queue, Scratch* scratch, double width) except -1 nogil:
    """The caller must end with clear_queue()."""
    queue.window = <Window*>borrow_zeros(scratch, sizeof(Window))
    queue.pool_block = borrow_block(scratch)
    queue.pool = NULL
    queue.heap = Heap(borrow_block(scratch), 0)
    resize_queue(queue, -2 * BUCKETS * width, width)  # before all keys, so the first go to the heap
    return 0


cdef inline void resize_queue(Queue* queue, double origin, double width) noexcept nogil:
    """It must be empty."""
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


cdef inline inlined_int push(
    Queue* queue, double key, Node node, bint is_reopened
) except -1 nogil:
    """A reopened node waits until the others of the current bucket are done."""
    cdef double exact = (key - queue.origin) * queue.per_width
    if unlikely(exact >= BUCKETS):
        return push_heap(&queue.heap, Keyed(key, node))
    # Rounding may put a key just before the current bucket.
    cdef Py_ssize_t bucket = max(<Py_ssize_t>max(exact, 0.0), queue.current)
    if is_reopened and bucket == queue.current:
        bucket = REOPENED
    return put(queue, bucket, node)


cdef inline inlined_int put(Queue* queue, Py_ssize_t bucket, Node node) except -1 nogil:
    cdef Py_ssize_t top = queue.window.tops[bucket]
    if unlikely(top & (CHUNK - 1) == 0):  # it has no chunk, or a full one
        top = add_chunk(queue, bucket)
    queue.pool[top] = node
    queue.window.tops[bucket] = top + 1
    return 0


cdef inline Py_ssize_t add_chunk(Queue* queue, Py_ssize_t bucket) except -1 nogil:
    """Returns the bucket's new top."""
    cdef Py_ssize_t chunk = queue.spare
    if chunk:
        queue.spare = <Py_ssize_t>queue.pool[chunk].minutes
    else:
        chunk = queue.pool_size
        queue.pool_size += CHUNK
        make_room(queue.pool_block, queue.pool_size * sizeof(Node))
        queue.pool = <Node*>queue.pool_block.memory
    queue.pool[chunk].minutes = queue.window.tops[bucket]
    queue.window.used[bucket >> 6] |= one_bit(bucket & 63)
    return chunk + 1


cdef inline Nodes pop(Queue* queue, Py_ssize_t most) noexcept nogil:
    """Take up to `most` of the current bucket's newest nodes, all from one chunk."""
    cdef Py_ssize_t top = queue.window.tops[queue.current]
    invariant(top > 0, "the current bucket has nodes")
    cdef Py_ssize_t chunk = (top - 1) & -CHUNK
    cdef Py_ssize_t count = min(top - chunk - 1, most)
    top -= count
    cdef Nodes nodes = Nodes(queue.pool + top, count)
    if top == chunk + 1:  # the chunk is empty
        top = <Py_ssize_t>queue.pool[chunk].minutes
        queue.pool[chunk].minutes = queue.spare
        queue.spare = chunk
    queue.window.tops[queue.current] = top
    return nodes


cdef inline inlined_int find_bucket(Queue* queue) except -1 nogil:
    """Make the first bucket that has nodes the current one. False if the queue is empty."""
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
        put(queue, <Py_ssize_t>((least.key - queue.origin) * queue.per_width), least.node)
        pop_heap(&queue.heap)
    return 0


cdef inline double least_key(const Queue* queue) noexcept nogil:
    """No node in the queue has a lower one."""
    return queue.origin + queue.current * queue.width
