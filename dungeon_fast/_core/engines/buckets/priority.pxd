"""A priority queue: a window of buckets for the keys that come soon, and a heap for the rest."""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from ...grid.memory cimport Block, make_room, release
from ...simd.simd cimport lowest_bit, unlikely

cdef enum:
    BUCKETS = 2048  # more keep a wider range of costs out of the heap, and take longer to clear


cdef struct Node:
    double minutes
    uint32_t cell, next  # node 0 is none


cdef struct Waiting:
    double key
    uint32_t node


cdef struct Window:
    # Bucket i holds the keys from origin + i / per_width on, in no order.
    uint32_t[BUCKETS] firsts
    uint32_t[BUCKETS] lasts
    uint64_t[BUCKETS >> 6] used


cdef struct Queue:
    Block node_block, heap_block, window_block
    Node* nodes
    Waiting* heap
    Window* window
    Py_ssize_t node_count, heap_count, current
    uint32_t spare  # a list of nodes to use again
    double origin, per_width


cdef inline void release_queue(Queue* queue) noexcept nogil:
    release(&queue.node_block)
    release(&queue.heap_block)
    release(&queue.window_block)


cdef inline bint open_queue(Queue* queue, double width) noexcept nogil:
    """False if memory has run out. The window lies before all keys, so that they go to the heap."""
    if not make_room(&queue.window_block, sizeof(Window)):
        return False
    queue.window = <Window*>queue.window_block.memory
    memset(queue.window.used, 0, sizeof(queue.window.used))
    queue.node_count, queue.heap_count, queue.current, queue.spare = 1, 0, 0, 0
    queue.origin, queue.per_width = -2 * BUCKETS * width, 1 / width
    return True


cdef inline bint make_room_for(Queue* queue, Py_ssize_t pushes) noexcept nogil:
    if not (
        make_room(&queue.node_block, (queue.node_count + pushes) * sizeof(Node))
        and make_room(&queue.heap_block, (queue.heap_count + pushes) * sizeof(Waiting))
    ):
        return False
    queue.nodes, queue.heap = <Node*>queue.node_block.memory, <Waiting*>queue.heap_block.memory
    return True


cdef inline void push(
    Queue* queue, double key, double minutes, uint32_t cell, bint is_urgent
) noexcept nogil:
    """An urgent node comes first in its bucket, and any other last."""
    cdef uint32_t node = queue.spare
    if unlikely(node == 0):
        node = queue.node_count
        queue.node_count += 1
    else:
        queue.spare = queue.nodes[node].next
    queue.nodes[node] = Node(minutes, cell, 0)
    cdef double bucket = (key - queue.origin) * queue.per_width
    if unlikely(bucket >= BUCKETS):
        push_heap(queue, Waiting(key, node))
    else:  # rounding may put a key just before the current bucket
        link(queue, max(<Py_ssize_t>max(bucket, 0.0), queue.current), node, is_urgent)


cdef inline void link(Queue* queue, Py_ssize_t bucket, uint32_t node, bint is_urgent) noexcept nogil:
    cdef Window* window = queue.window
    if unlikely(not window.used[bucket >> 6] >> (bucket & 63) & 1):
        window.used[bucket >> 6] |= <uint64_t>1 << (bucket & 63)
        window.firsts[bucket] = window.lasts[bucket] = node
    elif is_urgent:
        queue.nodes[node].next, window.firsts[bucket] = window.firsts[bucket], node
    else:
        queue.nodes[window.lasts[bucket]].next = node
        window.lasts[bucket] = node


cdef inline bint pop(Queue* queue, Node* popped) noexcept nogil:
    """Take a node from the current bucket. False if that is empty."""
    cdef Window* window = queue.window
    cdef Py_ssize_t bucket = queue.current
    if not window.used[bucket >> 6] >> (bucket & 63) & 1:
        return False
    cdef uint32_t node = window.firsts[bucket]
    popped[0] = queue.nodes[node]
    window.firsts[bucket] = popped.next
    window.used[bucket >> 6] ^= <uint64_t>(popped.next == 0) << (bucket & 63)
    queue.nodes[node].next, queue.spare = queue.spare, node
    return True


cdef inline bint find_bucket(Queue* queue) noexcept nogil:
    """Make the first bucket that has nodes the current one. False if the queue is empty."""
    cdef Py_ssize_t word
    cdef double bucket
    for word in range(queue.current >> 6, BUCKETS // 64):
        if queue.window.used[word]:
            queue.current = 64 * word + lowest_bit(queue.window.used[word])
            return True
    if queue.heap_count == 0:
        return False
    queue.origin, queue.current = queue.heap[0].key, 0
    while queue.heap_count:
        bucket = (queue.heap[0].key - queue.origin) * queue.per_width
        if bucket >= BUCKETS:
            break
        link(queue, <Py_ssize_t>bucket, queue.heap[0].node, False)
        pop_heap(queue)
    return True


cdef inline double least_key(const Queue* queue) noexcept nogil:
    return queue.origin + queue.current / queue.per_width


cdef inline void push_heap(Queue* queue, Waiting waiting) noexcept nogil:
    cdef Py_ssize_t at = queue.heap_count
    queue.heap_count += 1
    while at and queue.heap[(at - 1) // 2].key > waiting.key:
        queue.heap[at] = queue.heap[(at - 1) // 2]
        at = (at - 1) // 2
    queue.heap[at] = waiting


cdef inline void pop_heap(Queue* queue) noexcept nogil:
    queue.heap_count -= 1
    cdef Waiting* heap = queue.heap
    cdef Py_ssize_t at = 0, child = 1, last = queue.heap_count
    while child < last:
        child += heap[child + 1].key < heap[child].key
        if heap[last].key <= heap[child].key:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = heap[last]
