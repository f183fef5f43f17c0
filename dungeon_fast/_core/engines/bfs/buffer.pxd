"""The memory of the BFS: its char buffer and its ring queue.

The buffer has a char for each Cell, so that a move is an addition. After m minutes the search
cannot be more than m of the longest steps from its sources. The buffer is written only that far, so
a search that ends soon does not cost the whole volume. That fails for moves across a seam, and for
sources that set out late.

The queue is a ring buffer of ints, whose size is fixed before the search. It wraps only between two
minutes, so each minute's front is one run of slots, and the inner loop needs no mask. It wraps as
early as it can, so it stays in the cache and most pages stay untouched.
"""

from cpython.pyport cimport PY_SSIZE_T_MAX
from libc.stdint cimport uint8_t

from ...grid.bitmap cimport Grid, guard_words, volume, word_count, write_chars
from ...grid.cells cimport Cell32, Cells
from ...grid.memory cimport Block, reserve
from ...grid.work cimport Work, count_work
from ...model.query cimport Query
from ...model.scratch cimport Scratch, borrow_array, borrow_block
from ...simd.simd cimport noinline_int, unlikely
from ...simd.system cimport invariant

cdef enum:
    # The bits of a char. Rock has none.
    UNSEEN = 1  # open, and not yet queued
    TARGET = 2
    PHASE = 0b1100  # for a route: see record.pxd

    FIRST_WORDS = 128  # of the bitmap, that are written at once on either side of the sources
    CHAR_WORD_CYCLES = 8

    SHORTEST_LAP = 4096  # slots; with fewer, it would wrap more often for no gain


cdef struct Buffer:
    uint8_t* chars  # by Cell
    const Grid* grid
    Cells targets
    Py_ssize_t first_word, end_word  # the part that is written
    Py_ssize_t safe_minutes  # up to which the search stays inside that part


cdef inline int borrow_buffer(
    Buffer* buffer, Scratch* scratch, const Grid* grid, const Query* query
) except -1 nogil:
    """Make a buffer in the scratch's memory, and write only the part that spans the sources."""
    cdef Py_ssize_t i, guard = guard_words(grid)
    cdef Py_ssize_t least = query.sources.items[0], most = least
    for i in range(query.sources.count):
        least = min(least, <Py_ssize_t>query.sources.items[i])
        most = max(most, <Py_ssize_t>query.sources.items[i])
    cdef uint8_t* memory = <uint8_t*>borrow_array(scratch, 64 * (word_count(grid) + 2 * guard))
    buffer[0] = Buffer(
        chars=memory + 64 * guard, grid=grid, targets=query.targets,
        first_word=least >> 6, end_word=(most >> 6) + 1, safe_minutes=0,
    )
    return write_words(buffer, buffer.first_word, buffer.end_word, &scratch.work)


cdef inline int write_up_to(Buffer* buffer, Py_ssize_t minutes, Work* work) except -1 nogil:
    """Make sure that every char is written that the search can reach in that many minutes."""
    if unlikely(minutes > buffer.safe_minutes):
        write_more(buffer, work)
    return 0


cdef inline noinline_int write_more(Buffer* buffer, Work* work) except -1 nogil:
    """Write enough of the buffer to double its safe minutes, or more.

    No move is longer than the bitmap's guard, so each minute needs one guard's length.
    """
    cdef Py_ssize_t guard = guard_words(buffer.grid)
    cdef Py_ssize_t more_minutes = max(buffer.safe_minutes, FIRST_WORDS // guard, 1)
    cdef Py_ssize_t first = max(buffer.first_word - more_minutes * guard, -guard)
    cdef Py_ssize_t end = min(
        buffer.end_word + more_minutes * guard, word_count(buffer.grid) + guard
    )
    buffer.safe_minutes += more_minutes
    return widen_to(buffer, first, end, work)


cdef inline int write_all(Buffer* buffer, Work* work) except -1 nogil:
    cdef Py_ssize_t guard = guard_words(buffer.grid)
    buffer.safe_minutes = PY_SSIZE_T_MAX
    return widen_to(buffer, -guard, word_count(buffer.grid) + guard, work)


cdef inline int widen_to(
    Buffer* buffer, Py_ssize_t first, Py_ssize_t end, Work* work
) except -1 nogil:
    write_words(buffer, first, buffer.first_word, work)
    write_words(buffer, buffer.end_word, end, work)
    buffer.first_word = first
    buffer.end_word = end
    return 0


cdef inline int write_words(
    const Buffer* buffer, Py_ssize_t first, Py_ssize_t end, Work* work
) except -1 nogil:
    cdef Py_ssize_t i
    if first == end:
        return 0
    write_chars(buffer.grid, buffer.chars, first, end, UNSEEN)
    for i in range(buffer.targets.count):
        if first <= buffer.targets.items[i] >> 6 < end:
            buffer.chars[buffer.targets.items[i]] |= TARGET
    return count_work(work, CHAR_WORD_CYCLES * (end - first))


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
