"""Breadth-first search over a char buffer, with a ring queue of ints: the general engine.

It gives the MINUTES, a ROUTE, a FIELD or a TREE, on any map whose moves take a minute each. It is
exact because the queue holds the cells in the order of their minutes, and each is queued only once.
"""

from libc.stdint cimport INT32_MAX, uint8_t, uint32_t

from ...grid.cells cimport Cell, Cell32, Cells
from ...grid.moves cimport (
    CUBE, has_diagonals, list_steps, list_straight_steps, open_moves, take_least,
)
from ...grid.work cimport count_work, is_over_budget
from ...model.map cimport Map
from ...model.neighbours cimport Neighbour, is_at_seam, list_neighbours
from ...model.query cimport (
    FAILED, GAVE_UP, TRAPPED, TREE, Outcome, Query, Result, answered, delay_of,
)
from ...model.scratch cimport Scratch
from ...simd.simd cimport bit_count
from .buffer cimport (
    UNSEEN, Buffer, Ring, borrow_buffer, borrow_ring, take_front, write_all, write_up_to,
)
from .record cimport begin_record, record_front, report_arrival

cdef enum:
    MOVE_CYCLES = 3
    DIAGONAL_CYCLES = 16  # for a cell, to find out which of its moves are open


cdef inline Cell32* push_if_unseen(uint8_t* chars, Cell cell, Cell32* tail) noexcept nogil:
    """Queue a cell if it is unseen, and return the queue's new tail.

    A branch here would be a coin toss, so the slot is always written.
    """
    cdef uint8_t found = chars[cell]
    chars[cell] = found & ~UNSEEN
    tail[0] = cell
    return tail + (found & UNSEEN)


cdef inline Cell32* push_moves(
    const Map* map, const Py_ssize_t* steps, uint8_t* chars, Cell cell, Cell32* tail
) noexcept nogil:
    cdef uint32_t ways = open_moves(&map.grid, map.moves, cell)
    while ways:
        tail = push_if_unseen(chars, cell + steps[take_least(&ways)], tail)
    return tail


cdef inline Cell32* push_neighbours(
    const Map* map, uint8_t* chars, Cell cell, Cell32* tail
) noexcept nogil:
    """Queue a cell's unseen neighbours, also across seams, in the order that routes prefer."""
    cdef Neighbour[CUBE] neighbours
    cdef int i
    for i in range(list_neighbours(map, cell, neighbours)):
        tail = push_if_unseen(chars, neighbours[i].cell, tail)
    return tail


cdef inline Outcome bfs(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Buffer buffer
    cdef Ring queue
    cdef Py_ssize_t[CUBE] steps
    cdef Py_ssize_t[6] straight
    cdef Py_ssize_t i, way, move_count = bit_count(map.moves.permitted)
    cdef Py_ssize_t cell_cycles = (
        MOVE_CYCLES * move_count + DIAGONAL_CYCLES * has_diagonals(map.moves)
    )
    cdef Cells front
    cdef Cell cell
    cdef Py_ssize_t minutes = 0, limit = <Py_ssize_t>min(query.limit, <double>INT32_MAX)
    cdef Py_ssize_t admitted = 0  # sources
    cdef bint has_seams = map.seams != 0
    cdef bint sorts_moves = query.wanted == TREE and map.prefers_straight  # see note_arrivals()
    list_steps(&map.grid, map.moves, steps)
    list_straight_steps(&map.grid, straight)
    borrow_buffer(&buffer, scratch, &map.grid, query)
    if has_seams or query.delays != NULL:
        write_all(&buffer, &scratch.work)
    borrow_ring(&queue, scratch, &map.grid)
    begin_record(map, query, scratch, result)

    while queue.head < queue.tail or admitted < query.sources.count:
        if queue.head == queue.tail:  # nothing happens until the next source sets out
            minutes = <Py_ssize_t>delay_of(query, admitted)
        if minutes > limit:
            break
        while admitted < query.sources.count and delay_of(query, admitted) == minutes:
            queue.tail = push_if_unseen(buffer.chars, query.sources.items[admitted], queue.tail)
            admitted += 1

        front = take_front(&queue, move_count)  # all the cells that are `minutes` away
        if record_front(map, query, result, buffer.chars, front, minutes):
            return report_arrival(map, query, scratch, result, buffer.chars, front, minutes)
        minutes += 1
        write_up_to(&buffer, minutes, &scratch.work)
        if has_seams or sorts_moves:
            for i in range(front.count):
                cell = front.items[i]
                if sorts_moves or is_at_seam(map, cell):
                    queue.tail = push_neighbours(map, buffer.chars, cell, queue.tail)
                else:
                    queue.tail = push_moves(map, steps, buffer.chars, cell, queue.tail)
        elif has_diagonals(map.moves):
            for i in range(front.count):
                queue.tail = push_moves(map, steps, buffer.chars, front.items[i], queue.tail)
        else:  # rock is never UNSEEN, and no other rule bars a straight move
            for i in range(front.count):
                cell = front.items[i]
                for way in range(6):
                    queue.tail = push_if_unseen(buffer.chars, cell + straight[way], queue.tail)
        count_work(&scratch.work, cell_cycles * front.count)
        if is_over_budget(&scratch.work):
            return GAVE_UP
    return answered(result, TRAPPED)
