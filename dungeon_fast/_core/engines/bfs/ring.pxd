"""The queue of the BFS: a ring buffer of ints, whose size is fixed before the search.

It wraps only between two minutes, so each minute's front is one run of slots, and the inner loop
needs no mask. It wraps as early as it can, so it stays in the cache and most pages stay untouched.
"""

from ...grid.bitmap cimport Grid, volume
from ...grid.cells cimport Cell32, Cells
from ...grid.memory cimport Block, reserve
from ...model.scratch cimport Scratch, borrow_block
from ...simd.system cimport invariant

cdef enum:
    SHORTEST_LAP = 4096  # slots; with fewer, it would wrap more often for no gain


cdef struct Ring:
    Cell32* first
    Cell32* end
    Cell32* head
    Cell32* tail  # a push may write this slot and not keep it


cdef inline int borrow_ring(Ring* ring, Scratch* scratch, const Grid* grid) except -1 nogil:
    """Make an empty queue with a slot for each cell, which is enough: none is queued twice."""
    cdef Py_ssize_t slots = volume(grid) + 1
    cdef Block* block = borrow_block(scratch)
    reserve(block, sizeof(Cell32) * slots)
    cdef Cell32* first = <Cell32*>block.memory
    ring[0] = Ring(first=first, end=first + slots, head=first, tail=first)
    return 0


cdef inline Cells take_front(Ring* ring, Py_ssize_t move_count) noexcept nogil:
    """Take all that is queued. The next front follows it, or goes to the first slot if it fits."""
    invariant(ring.tail < ring.end, "the BFS's tail stays inside its ring")
    cdef Cells front = Cells(ring.head, ring.tail - ring.head)
    if ring.head - ring.first > SHORTEST_LAP + move_count * front.count:
        ring.tail = ring.first
    ring.head = ring.tail
    return front
