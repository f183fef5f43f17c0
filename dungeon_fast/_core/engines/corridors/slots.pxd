"""Hands out the slots of the queue in queue.pxd, and writes each maze's answer when it comes."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ...grid.cells cimport Cells
from ...grid.memory cimport CACHE_LINE, reserve_lines, reserve_zeros, round_up
from ...grid.work cimport Work, count_work
from ...model.query cimport DEFERRED, FAILED, TRAPPED, Outcome, Result, answered
from ...model.scratch cimport Backlog, Scratch, backlog_of
from ...simd.simd cimport lowest_bit, noinline_int
from ...simd.system cimport invariant
from .queue cimport (
    SLOTS, MazeQueue, advance_mazes, clear_ring, cycles_since_wrap, push_sources, set_steps, wrap_queue,
)

cdef enum:
    # The blocks of the backlog.
    STATE = 0
    LINKS = 1
    RING = 2

    SHARED_LINKS = 1 << 21  # bytes in all slots, if there are several; more would leave the cache


cdef struct Slot:
    int32_t* answer
    Py_ssize_t began  # the queue's minutes when the maze's were 0
    int stride  # the moves that one of its steps stands for


cdef struct Mazes:
    # Zeroed, it is empty.
    MazeQueue queue
    Backlog* backlog
    Slot[SLOTS] slots
    Py_ssize_t slot_size, slot_count
    uint32_t running  # a bit for each slot whose maze is in the queue


cdef inline Mazes* mazes_of(Scratch* scratch) except NULL nogil:
    cdef Backlog* backlog = backlog_of(scratch, finish_mazes)
    cdef Mazes* mazes = <Mazes*>reserve_zeros(&backlog.blocks[<int>STATE], sizeof(Mazes))
    mazes.backlog = backlog
    return mazes


cdef inline int finish_mazes(Backlog* backlog, Work* work) except -1 nogil:
    if backlog.blocks[<int>STATE].memory == NULL:
        return 0
    return finish_all(<Mazes*>reserve_zeros(&backlog.blocks[<int>STATE], sizeof(Mazes)), work)


cdef inline int finish_all(Mazes* mazes, Work* work) except -1 nogil:
    while mazes.running:
        finish_some(mazes, work)
    return 0


cdef inline noinline_int finish_some(Mazes* mazes, Work* work) except -1 nogil:
    """Run until some maze has its answer, which frees its slot."""
    cdef MazeQueue* queue = &mazes.queue
    cdef uint32_t arrived = 0, alive = mazes.running
    while alive == mazes.running:
        arrived = advance_mazes(queue, NULL, NULL, &work.prefetch)
        count_work(work, cycles_since_wrap(queue))
        alive = wrap_queue(queue, arrived)
    cdef uint32_t ended = mazes.running & ~alive
    cdef const Slot* slot
    cdef int number
    mazes.running = alive
    while ended:
        number = lowest_bit(ended)
        ended &= ended - 1
        slot = &mazes.slots[number]
        if arrived >> number & 1:
            slot.answer[0] = (queue.minutes - 1 - slot.began) * slot.stride
        else:
            slot.answer[0] = TRAPPED
    return 0


cdef inline int free_slot(const Mazes* mazes) noexcept nogil:
    return lowest_bit(~mazes.running)


cdef inline uint8_t* free_links(const Mazes* mazes) noexcept nogil:
    return mazes.queue.links + free_slot(mazes) * mazes.slot_size


cdef inline uint8_t* make_way(Mazes* mazes, Py_ssize_t size, Work* work) except NULL nogil:
    """Make sure that there is a free slot of `size` bytes, and return its links."""
    cdef bint could_be_more = mazes.slot_count < SLOTS and 2 * size < mazes.slot_size
    if size > mazes.slot_size or could_be_more:
        finish_all(mazes, work)
        resize_slots(mazes, size)
    if free_slot(mazes) == mazes.slot_count:
        finish_some(mazes, work)
    count_work(work, size // 4)  # to write the links
    return free_links(mazes)


cdef inline int resize_slots(Mazes* mazes, Py_ssize_t size) except -1 nogil:
    if size < SHARED_LINKS:
        size = round_up(size + size // 8, CACHE_LINE)  # so that a slightly larger maze fits too
    mazes.slot_size = 0  # in case the allocation fails
    mazes.slot_count = min(max(SHARED_LINKS // size, 1), <int>SLOTS)
    mazes.queue.links = <uint8_t*>reserve_lines(
        &mazes.backlog.blocks[<int>LINKS], mazes.slot_count * size
    )
    mazes.slot_size = size
    return 0


cdef inline int enter(Mazes* mazes, Cells sources, const Py_ssize_t* steps) except -1 nogil:
    """MazeQueue the sources of the maze whose links are in the free slot."""
    invariant(sources.count == 1 or not mazes.running, "the ring has room for every source")
    if not mazes.running:
        clear_ring(
            &mazes.queue, &mazes.backlog.blocks[<int>RING], mazes.slot_count * mazes.slot_size,
            sources.count + SLOTS,
        )
    set_steps(&mazes.queue, free_slot(mazes), steps)
    push_sources(&mazes.queue, free_slot(mazes), free_links(mazes), sources)
    return 0


cdef inline Outcome submit(
    Mazes* mazes, Cells sources, const Py_ssize_t* steps, int stride, Work* work, Result* result
) except FAILED nogil:
    """Search the maze in the free slot: beside others if its answer can wait, and else now."""
    cdef int32_t minutes = TRAPPED
    cdef int slot = free_slot(mazes)
    enter(mazes, sources, steps)
    mazes.slots[slot] = Slot(answer=result.later, began=mazes.queue.minutes, stride=stride)
    mazes.running |= 1 << slot
    if result.later != NULL:
        return DEFERRED
    mazes.slots[slot].answer = &minutes
    finish_all(mazes, work)
    return answered(result, minutes)
