"""The entries of the queue, and a binary min-heap for those beyond its window of buckets."""

from libc.stdint cimport uint32_t

from ..grid.cells cimport Cell32, Index
from ..grid.memory cimport Block, make_room


cdef struct Node:
    # A cell in the queue. It has both its numbers, so that a move needs no division.
    double minutes
    Cell32 cell
    Index index


cdef struct Arrival:
    # A cell in the queue of a search that prunes its moves by how it came there.
    double minutes
    Cell32 cell
    uint32_t how


cdef union Entry:
    # One search queues only nodes, or only arrivals.
    Node node
    Arrival arrival
    Py_ssize_t link  # only in the first entry of a chunk; see buckets.pxd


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
