"""Breadth-first search tuned for corridors, and interleaved over the mazes of a batch.

It applies to straight moves on maps of up to about four million cells. It is exact as the BFS is:
the queue of queue.pxd holds each maze's cells in the order of their minutes. This file hands
out the queue's slots, and writes each maze's answer when it comes.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ...grid.bitmap cimport Grid, index_of, volume
from ...grid.cells cimport MAX_CELLS, Cell, Cells
from ...grid.memory cimport CACHE_LINE, reserve_lines, reserve_zeros, round_up
from ...grid.moves cimport list_straight_steps
from ...grid.work cimport Work, count_work, is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, DEFERRED, FAILED, FIELD, GAVE_UP, ROUTE, TRAPPED, Outcome, Query, Result, WholeField,
    answered, fill_ints, whole_field,
)
from ...model.route cimport trace_in_field
from ...model.scratch cimport Backlog, Scratch, backlog_of, borrow_array
from ...simd.simd cimport lowest_bit, noinline_int
from ...simd.system cimport invariant
from .queue cimport (
    EXIT, MOST_LINKS, SLOTS, MazeQueue, advance_mazes, clear_ring, cycles_since_wrap, links_size,
    push_sources, set_steps, wrap_queue, write_links,
)

cdef enum:
    LONE_SLOWDOWN = 3  # of a maze that has no others to overlap its waits with, and fills a field

    # The blocks of the backlog.
    STATE = 0
    LINKS = 1
    RING = 2

    SHARED_LINKS = 1 << 21  # bytes in all slots, if there are several; more would leave the cache


cdef inline int link_map(
    Mazes* mazes, const Grid* grid, const Query* query, Scratch* scratch
) except -1 nogil:
    """Write the links into the free slot, with the targets marked."""
    cdef uint8_t* links = make_way(mazes, links_size(grid), &scratch.work)
    cdef Py_ssize_t i
    write_links(grid, links)
    for i in range(query.targets.count):
        links[query.targets.items[i]] |= EXIT
    return 0


cdef inline Outcome interleaved(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    if links_size(&map.grid) > MOST_LINKS:
        return GAVE_UP
    if query.wanted == ROUTE:
        return find_route(map, query, scratch, result)
    if query.wanted == FIELD:
        return search_alone(map.grid, query, scratch, whole_field(query, result), goal=NULL)
    cdef Mazes* mazes = mazes_of(scratch)
    cdef Py_ssize_t[6] steps
    if query.sources.count > 1:
        finish_all(mazes, &scratch.work)
    link_map(mazes, &map.grid, query, scratch)
    list_straight_steps(&map.grid, steps)
    return submit(mazes, query.sources, steps, stride=1, work=&scratch.work, result=result)


cdef inline Outcome find_route(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Find the route from one start: fill a field from the exits until it is met, and trace."""
    cdef const Grid* grid = &map.grid
    cdef int32_t* minutes = <int32_t*>borrow_array(scratch, sizeof(int32_t) * volume(grid))
    cdef Cell start = query.targets.items[0]
    cdef const int32_t* at_start = minutes + index_of(grid, start).value
    cdef WholeField field = WholeField(minutes, MAX_CELLS, TRAPPED)
    if search_alone(map.grid, query, scratch, field, at_start) == GAVE_UP:
        return GAVE_UP
    trace_in_field(map, minutes, start, result.route, &scratch.work)
    return answered(result, at_start[0])


cdef inline Outcome search_alone(
    Grid grid, const Query* query, Scratch* scratch, WholeField field, const int32_t* goal
) except FAILED nogil:
    """Fill a field: all of it or, if `goal` points at one of its cells, at least as far as that."""
    cdef Mazes* mazes = mazes_of(scratch)
    cdef Py_ssize_t[6] steps
    finish_all(mazes, &scratch.work)
    fill_ints(field.minutes, volume(&grid), field.fill, &scratch.work)
    link_map(mazes, &grid, query, scratch)
    list_straight_steps(&grid, steps)
    enter(mazes, query.sources, steps)
    mazes.queue.minutes = 0
    while mazes.queue.head < mazes.queue.tail and mazes.queue.minutes <= field.limit:
        advance_mazes(&mazes.queue, &grid, &field, &scratch.work.prefetch)
        count_work(&scratch.work, LONE_SLOWDOWN * cycles_since_wrap(&mazes.queue))
        if goal != NULL and goal[0] != field.fill:
            break
        if is_over_budget(&scratch.work):
            return GAVE_UP
        wrap_queue(&mazes.queue, 0)
    return ANSWERED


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
    int32_t minutes  # the answer of a maze that is not deferred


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
        run_a_lap(mazes, work)
    return 0


cdef inline noinline_int run_a_lap(Mazes* mazes, Work* work) except -1 nogil:
    """Run the queue until it wraps, and free the slot of each maze that then has its answer."""
    cdef MazeQueue* queue = &mazes.queue
    cdef uint32_t arrived = advance_mazes(queue, NULL, NULL, &work.prefetch)
    count_work(work, cycles_since_wrap(queue))
    cdef uint32_t alive = wrap_queue(queue, arrived)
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
    while free_slot(mazes) == mazes.slot_count:
        run_a_lap(mazes, work)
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
    """Queue the sources of the maze whose links are in the free slot."""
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
    cdef int slot = free_slot(mazes)
    enter(mazes, sources, steps)
    mazes.slots[slot] = Slot(answer=result.later, began=mazes.queue.minutes, stride=stride)
    mazes.running |= 1 << slot
    if result.later != NULL:
        return DEFERRED
    mazes.slots[slot].answer = &mazes.minutes
    while mazes.running:
        if mazes.running == 1 << slot and is_over_budget(work):
            mazes.running = 0  # the next maze clears the ring
            return GAVE_UP
        run_a_lap(mazes, work)
    return answered(result, mazes.minutes)
