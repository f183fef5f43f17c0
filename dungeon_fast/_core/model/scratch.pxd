"""A Scratch is one thread's memory for searches. Between two calls it knows nothing of any map.

An engine borrows memory here, and the plan's loop takes it back when the engine returns. One that
defers answers, to solve several queries of a batch together, keeps those in a Backlog until then.
After an exception a scratch may hold stale marks, so it must be released.
"""

from libc.string cimport memset

from ..grid.memory cimport Block, List, release, reserve_lines, reserve_zeros
from ..grid.work cimport Work
from ..simd.system cimport fence, invariant

cdef enum:
    MOST_LOANS = 24  # of each kind, at one time
    MOST_BACKLOGS = 4
    BACKLOG_BLOCKS = 3


cdef struct Loans:
    int arrays, zeros, lists


cdef struct Backlog:
    # The memory of an engine that collects queries of a batch, to answer them together.
    int (*finish)(Backlog* backlog, Work* work) except -1 nogil  # writes every answer still owed
    Block[BACKLOG_BLOCKS] blocks


cdef struct Scratch:
    # A zeroed one is ready for use.
    Work work
    Loans lent
    Block[MOST_LOANS] arrays
    Block[MOST_LOANS] zeros
    List[MOST_LOANS] lists
    Backlog[MOST_BACKLOGS] backlogs


cdef inline void* borrow_array(Scratch* scratch, size_t size) except NULL nogil:
    """Lend `size` bytes in whole cache lines, which are not cleared."""
    invariant(scratch.lent.arrays < MOST_LOANS, "an array is left to lend")
    scratch.lent.arrays += 1
    return reserve_lines(&scratch.arrays[scratch.lent.arrays - 1], size)


cdef inline void* borrow_zeros(Scratch* scratch, size_t size) except NULL nogil:
    """Lend `size` zeroed bytes, which the borrower must zero again.

    So a search costs only the part that it touches.
    """
    invariant(scratch.lent.zeros < MOST_LOANS, "zeros are left to lend")
    scratch.lent.zeros += 1
    return reserve_zeros(&scratch.zeros[scratch.lent.zeros - 1], size)


cdef inline List* borrow_list(Scratch* scratch) noexcept nogil:
    """Lend an empty list of 32-bit numbers."""
    invariant(scratch.lent.lists < MOST_LOANS, "a list is left to lend")
    cdef List* numbers = &scratch.lists[scratch.lent.lists]
    scratch.lent.lists += 1
    numbers.count = 0
    # An earlier borrower may have fenced off a part of it, with reserve_lines().
    fence(numbers.block.memory, numbers.block.size, numbers.block.memory, numbers.block.size)
    return numbers


cdef inline Block* borrow_block(Scratch* scratch) noexcept nogil:
    """Lend a block of any size, for the borrower to grow."""
    return &borrow_list(scratch).block


cdef inline Block* borrow_draft(Scratch* scratch) noexcept nogil:
    """Lend an empty block to build an index in. publish() leaves it empty again."""
    cdef Block* draft = borrow_block(scratch)
    release(draft)
    return draft


cdef inline void release_since(Scratch* scratch, Loans earlier) noexcept nogil:
    """Take back the arrays and the lists that were lent since then, and free their memory."""
    cdef int i
    for i in range(earlier.arrays, scratch.lent.arrays):
        release(&scratch.arrays[i])
    for i in range(earlier.lists, scratch.lent.lists):
        release(&scratch.lists[i].block)
    scratch.lent = earlier


cdef inline Backlog* backlog_of(
    Scratch* scratch, int (*finish)(Backlog* backlog, Work* work) except -1 nogil
) noexcept nogil:
    """The backlog of the engine that `finish` belongs to. At first its blocks are empty."""
    cdef Backlog* backlog = scratch.backlogs
    while backlog.finish != NULL and backlog.finish != finish:
        backlog += 1
        invariant(backlog < scratch.backlogs + MOST_BACKLOGS, "each engine finds a backlog")
    backlog.finish = finish
    return backlog


cdef inline int finish_backlogs(Scratch* scratch) except -1 nogil:
    """Write every deferred answer. It allocates nothing, so it may follow a MemoryError."""
    cdef int i
    for i in range(MOST_BACKLOGS):
        if scratch.backlogs[i].finish != NULL:
            scratch.backlogs[i].finish(&scratch.backlogs[i], &scratch.work)
    return 0


cdef inline void release_scratch(Scratch* scratch) noexcept nogil:
    """Free all the memory of a scratch, and leave it as new."""
    cdef int i, k
    for i in range(MOST_LOANS):
        release(&scratch.arrays[i])
        release(&scratch.zeros[i])
        release(&scratch.lists[i].block)
    for i in range(MOST_BACKLOGS):
        for k in range(BACKLOG_BLOCKS):
            release(&scratch.backlogs[i].blocks[k])
    memset(scratch, 0, sizeof(Scratch))
