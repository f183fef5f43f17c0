"""Dijkstra's search in canonical order (Sturtevant and Rabin, 2016), for a field of lengths.

It applies to diagonals and no costs. Of the many equally quick routes it follows only
those that make their most diagonal moves first.

Add the move that came to a cell and a move from it, and clamp each axis to one step. If the parent
can make that move, the cell skips its own. After east, it skips north-east if the parent can go
north-east: that and then east is as quick. It is exact because such a detour is never longer. So
it does not matter which of two equally quick ways into a cell is kept.
"""

from libc.stdint cimport uint32_t

from ...grid.bitmap cimport Grid, index_of
from ...grid.cells cimport Index
from ...grid.moves cimport CUBE, EVERY_MOVE, STAY, Moves, open_moves, take_least
from ...grid.weights cimport cheapest_move, with_margin
from ...grid.work cimport count_work, is_over_budget
from ...model.edges cimport MoveTable, make_table
from ...model.map cimport Map
from ...model.query cimport FAILED, Outcome, Query, Result
from ...model.scratch cimport Scratch
from ...priority.buckets cimport (
    CHUNK, Arrival, Entries, Entry, Queue, borrow_queue, clear_queue, find_bucket, pop, push,
)
from ...simd.simd cimport prefetch_at
from .real_field cimport RealField, begin_real_field, count_nodes, end_real_field

cdef enum:
    CANONICAL_CELL_CYCLES = 60
    MOVE_SHIFT = 27  # an Arrival's `how` is its move, above the set of its parent's open moves


cdef struct Rule:
    # For the cells that were reached by one move: it turns the set of the parent's open moves
    # into the set of this cell's moves whose clamped sum is open, one axis at a time.
    uint32_t[3] kept  # the moves that the sum leaves as they are on this axis
    int[3] left, right  # the others look up their sum by a shift; one of the two is 0
    uint32_t onward  # the moves along some of the same axes, the same way: never skipped
    uint32_t useful  # without those that go back along an axis, unless corners are cut


cdef struct Offer:
    Arrival arrival
    Index index


cdef inline void make_rule(Rule* rule, int arrival, bint cuts_corners) noexcept nogil:
    cdef int axis, move, came, goes, stride = 1
    rule.onward = rule.useful = EVERY_MOVE
    for axis in range(3):
        came = arrival // stride % 3 - 1
        rule.kept[axis] = 0
        rule.left[axis] = stride if came < 0 else 0
        rule.right[axis] = stride if came > 0 else 0
        for move in range(CUBE):
            goes = move // stride % 3 - 1
            if came == 0 or goes == came:
                rule.kept[axis] |= 1 << move
            if arrival != STAY and goes != 0 and goes != came:
                rule.onward &= ~(1 << move)
            if goes * came < 0 and not cuts_corners:
                rule.useful &= ~(1 << move)
        stride *= 3


cdef inline uint32_t canonical_moves(const Rule* rules, uint32_t how) noexcept nogil:
    cdef const Rule* rule = &rules[how >> MOVE_SHIFT]
    cdef uint32_t by_parent = how & EVERY_MOVE | 1 << STAY
    cdef uint32_t shifted
    cdef int axis
    for axis in range(3):
        shifted = by_parent << rule.left[axis] >> rule.right[axis]
        by_parent = by_parent & rule.kept[axis] | shifted & ~rule.kept[axis]
    return (~by_parent | rule.onward) & rule.useful


cdef inline Outcome canonical(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Grid grid = map.grid
    cdef Moves moves = map.moves
    cdef RealField field
    cdef MoveTable table
    cdef Rule[CUBE] rules
    cdef Queue queue
    cdef Arrival arrival
    cdef Py_ssize_t i, count
    begin_real_field(&field, map, query, scratch, result)
    make_table(&table, map)
    for i in range(CUBE):
        make_rule(&rules[i], i, moves.cuts_corners)
    borrow_queue(&queue, scratch, cheapest_move(&map.weights))
    for i in range(query.sources.count):
        arrival = Arrival(0, query.sources.items[i], <uint32_t>STAY << MOVE_SHIFT)
        field.minutes[index_of(&grid, arrival.cell).value] = 0
        push(&queue, 0, Entry(arrival=arrival))

    cdef Offer[CHUNK * CUBE] offers
    cdef Entries popped
    while find_bucket(&queue) and not is_over_budget(&scratch.work):
        popped = pop(&queue, CHUNK)
        count = list_offers(&grid, moves, &table, rules, field.minutes, popped, offers)
        for i in range(count):
            arrival = offers[i].arrival
            if with_margin(arrival.minutes) < field.minutes[offers[i].index.value]:
                if arrival.minutes <= field.limit:
                    field.minutes[offers[i].index.value] = arrival.minutes
                    push(&queue, arrival.minutes, Entry(arrival=arrival))
        count_nodes(&field, popped.count)
        count_work(&scratch.work, CANONICAL_CELL_CYCLES * popped.count)
    clear_queue(&queue)
    return end_real_field(&field, map, scratch, result)


cdef inline Py_ssize_t list_offers(
    const Grid* grid, Moves moves, const MoveTable* table, const Rule* rules, const double* field,
    Entries popped, Offer* offers,
) noexcept nogil:
    """List the offers of the popped cells to their neighbours, and return how many there are.

    All are listed before any is made, so that their cells are fetched meanwhile.
    """
    cdef Offer[CHUNK] current  # the nodes whose cells have not improved since they were queued
    cdef Py_ssize_t i, current_count = 0, count = 0
    cdef Offer own
    cdef uint32_t ways, open_ways
    cdef int move
    for i in range(popped.count):
        own = Offer(popped.items[i].arrival, index_of(grid, popped.items[i].arrival.cell))
        current[current_count] = own
        current_count += own.arrival.minutes <= field[own.index.value]  # a branch is a coin toss
    for i in range(current_count):
        own = current[i]
        open_ways = open_moves(grid, moves, own.arrival.cell)
        ways = open_ways & canonical_moves(rules, own.arrival.how)
        while ways:
            move = take_least(&ways)
            offers[count].index = Index(own.index.value + table.index_steps[move])
            offers[count].arrival = Arrival(
                own.arrival.minutes + table.lengths[move], own.arrival.cell + table.steps[move],
                <uint32_t>move << MOVE_SHIFT | open_ways,
            )
            prefetch_at(field, sizeof(double) * offers[count].index.value)
            count += 1
    return count
