"""A priority queue: a window of buckets for the keys that come soon, and a heap for the rest.

A bucket is a stack of chunks of nodes. A chunk's first node holds the bucket's top before it.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from ...grid.memory cimport Block, make_room, release, reserve_zeros
from ...simd.simd cimport lowest_bit, unlikely

cdef enum:
    BUCKETS = 2048  # more keep a wider range of costs out of the heap, and take longer to clear
    AGAIN = BUCKETS  # the bucket that is taken up once the current one is empty
    CHUNK = 64


cdef struct Node:
    double minutes
    uint32_t cell, index


cdef struct Batch:
    const Node* nodes  # until the next push
    Py_ssize_t count


cdef struct Waiting:
    double key
    Node node


cdef struct Window:
    # Bucket i holds the keys from origin + i / per_width on, in no order.
    Py_ssize_t[BUCKETS + 1] tops  # after the last node, or 0
    uint64_t[(BUCKETS >> 6) + 1] used


cdef struct Queue:
    Block node_block, heap_block, window_block
    Node* nodes
    Window* window
    Py_ssize_t node_count, heap_count, current
    Py_ssize_t spare  # a list of chunks to use again
    double origin, width, per_width
    bint is_spoilt  # memory ran out, and a node was lost


cdef inline void release_queue(Queue* queue) noexcept nogil:
    release(&queue.node_block)
    release(&queue.heap_block)
    release(&queue.window_block)


cdef inline bint open_queue(Queue* queue, double width) noexcept nogil:
    """False if memory has run out. The window lies before all keys, so that they go to the heap."""
    cdef Window* window = <Window*>reserve_zeros(&queue.window_block, sizeof(Window))
    cdef Py_ssize_t word
    if window == NULL:
        return False
    for word in range(BUCKETS // 64 + 1):
        if window.used[word]:
            memset(&window.tops[64 * word], 0, 8 * (64 if 64 * word < BUCKETS else 1))
            window.used[word] = 0
    queue.window, queue.node_count, queue.heap_count, queue.current = window, CHUNK, 0, 0
    queue.origin, queue.per_width, queue.spare = -2 * BUCKETS * width, 1 / width, 0
    queue.width, queue.is_spoilt = width, False
    return True


cdef inline void push(Queue* queue, double key, Node node, bint is_again) noexcept nogil:
    """A node that comes again waits until the others of the current bucket are done."""
    cdef double exact = (key - queue.origin) * queue.per_width
    if unlikely(exact >= BUCKETS):
        push_heap(queue, Waiting(key, node))
        return
    cdef Py_ssize_t bucket = max(<Py_ssize_t>max(exact, 0.0), queue.current)  # despite rounding
    put(queue, AGAIN if is_again and bucket == queue.current else bucket, node)


cdef inline void put(Queue* queue, Py_ssize_t bucket, Node node) noexcept nogil:
    cdef Py_ssize_t top = queue.window.tops[bucket]
    if unlikely(top & CHUNK - 1 == 0):
        top = add_chunk(queue, bucket)
        if top == 0:
            return
    queue.nodes[top], queue.window.tops[bucket] = node, top + 1


cdef inline Py_ssize_t add_chunk(Queue* queue, Py_ssize_t bucket) noexcept nogil:
    """Returns the bucket's new top, or 0 if memory has run out."""
    cdef Py_ssize_t chunk = queue.spare
    if chunk:
        queue.spare = <Py_ssize_t>queue.nodes[chunk].minutes
    elif make_room(&queue.node_block, (queue.node_count + CHUNK) * sizeof(Node)):
        queue.nodes, chunk = <Node*>queue.node_block.memory, queue.node_count
        queue.node_count += CHUNK
    else:
        queue.is_spoilt = True
        return 0
    queue.nodes[chunk].minutes = queue.window.tops[bucket]
    queue.window.used[bucket >> 6] |= <uint64_t>1 << (bucket & 63)
    return chunk + 1


cdef inline Batch pop(Queue* queue, Py_ssize_t most) noexcept nogil:
    """Take the newest nodes of the current bucket, which must have some."""
    cdef Py_ssize_t top = queue.window.tops[queue.current], chunk = (top - 1) & -CHUNK
    cdef Batch batch
    batch.count = min(top - chunk - 1, most)
    top -= batch.count
    batch.nodes = queue.nodes + top
    if top == chunk + 1:
        top = <Py_ssize_t>queue.nodes[chunk].minutes
        queue.nodes[chunk].minutes, queue.spare = queue.spare, chunk
    queue.window.tops[queue.current] = top
    return batch


cdef inline bint find_bucket(Queue* queue) noexcept nogil:
    """Make the first bucket that has nodes the current one. False if the queue is empty."""
    cdef Window* window = queue.window
    cdef Py_ssize_t word, current = queue.current
    if window.tops[current] == 0:
        window.tops[current], window.tops[<int>AGAIN] = window.tops[<int>AGAIN], 0
    if window.tops[current]:
        return True
    window.used[current >> 6] &= ~(<uint64_t>1 << (current & 63))
    for word in range(current >> 6, BUCKETS // 64):
        if window.used[word]:
            queue.current = 64 * word + lowest_bit(window.used[word])
            return True
    return queue.heap_count and move_window(queue)


cdef inline bint move_window(Queue* queue) noexcept nogil:
    """To the heap's least key. False if memory has run out."""
    cdef const Waiting* least = <const Waiting*>queue.heap_block.memory
    queue.origin, queue.current = least.key, 0
    while queue.heap_count and (least.key - queue.origin) * queue.per_width < BUCKETS:
        put(queue, <Py_ssize_t>((least.key - queue.origin) * queue.per_width), least.node)
        pop_heap(queue)
    return not queue.is_spoilt


cdef inline double least_key(const Queue* queue) noexcept nogil:
    return queue.origin + queue.current * queue.width


cdef inline void push_heap(Queue* queue, Waiting waiting) noexcept nogil:
    cdef Py_ssize_t at = queue.heap_count
    if not make_room(&queue.heap_block, (at + 1) * sizeof(Waiting)):
        queue.is_spoilt = True
        return
    cdef Waiting* heap = <Waiting*>queue.heap_block.memory
    queue.heap_count += 1
    while at and heap[(at - 1) // 2].key > waiting.key:
        heap[at] = heap[(at - 1) // 2]
        at = (at - 1) // 2
    heap[at] = waiting


cdef inline void pop_heap(Queue* queue) noexcept nogil:
    queue.heap_count -= 1
    cdef Waiting* heap = <Waiting*>queue.heap_block.memory
    cdef Py_ssize_t at = 0, child = 1, last = queue.heap_count
    while child < last:
        child += heap[child + 1].key < heap[child].key
        if heap[last].key <= heap[child].key:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = heap[last]
