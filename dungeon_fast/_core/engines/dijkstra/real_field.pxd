"""Lets an engine that fills a field of real minutes answer a query for targets as well.

The field is then in the scratch's memory. Once a target is reached, its minutes become the
limit, so that the search dies out. The answer is read off the field, and a route by descending it.
The search must go forwards, unless there are no costs.
"""

from libc.stdint cimport uint32_t

from ...grid.bitmap cimport Grid, index_of, volume
from ...grid.cells cimport Cell, Cells
from ...grid.memory cimport List, append
from ...grid.moves cimport CUBE, axes_of, list_steps, open_moves, take_least
from ...grid.weights cimport cost_at
from ...grid.work cimport is_over_budget
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, ROUTE, Outcome, Query, Result, begin_lengths, empty_result,
    end_lengths,
)
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport unlikely
from ...simd.system cimport INFINITY

cdef enum:
    NODES_PER_LOOK = 4  # for each target, between two looks at their minutes


cdef struct RealField:
    double* minutes  # by Index
    double limit  # the engine writes no minutes above this
    const Grid* grid
    const Query* query
    Py_ssize_t until_look  # nodes


cdef inline int begin_real_field(
    RealField* field, const Map* map, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Make a field in which every cell is infinite."""
    cdef Result own = empty_result()
    if query.wanted != FIELD:
        own.field = borrow_array(scratch, sizeof(double) * volume(&map.grid))
        result = &own
    field[0] = RealField(
        begin_lengths(map, result, &scratch.work), query.limit, &map.grid, query, 0
    )
    return 0


cdef inline void count_nodes(RealField* field, Py_ssize_t count) noexcept nogil:
    """Note that the engine has expanded so many more nodes. This may lower the field's limit."""
    field.until_look -= count
    if unlikely(field.until_look < 0) and field.query.wanted != FIELD:
        field.limit = min(field.limit, minutes_in(field, nearest_target(field[0])))
        field.until_look = NODES_PER_LOOK * (field.query.targets.count + 16)


cdef inline double minutes_in(const RealField* field, Cell cell) noexcept nogil:
    return field.minutes[index_of(field.grid, cell).value]


cdef inline Cell nearest_target(RealField field) noexcept nogil:
    cdef Cells targets = field.query.targets
    cdef Cell nearest = targets.items[0]
    cdef double least = INFINITY
    cdef Py_ssize_t i
    for i in range(targets.count):
        if minutes_in(&field, targets.items[i]) < least:
            nearest = targets.items[i]
            least = minutes_in(&field, nearest)
    return nearest


cdef inline Outcome end_real_field(
    const RealField* field, const Map* map, Scratch* scratch, Result* result
) except FAILED nogil:
    """Read the query's answer off the field, once the engine's queue or budget has run out."""
    cdef const Query* query = field.query
    if is_over_budget(&scratch.work):
        return GAVE_UP
    if query.wanted == FIELD:
        end_lengths(map, result, &scratch.work)
        return ANSWERED
    cdef Cell target = nearest_target(field[0])
    result.minutes = minutes_in(field, target)
    if query.wanted == ROUTE and result.minutes < INFINITY:
        return descend(field, map, target, result.route)
    return ANSWERED


cdef inline Outcome descend(
    const RealField* field, const Map* map, Cell cell, List* route
) except FAILED nogil:
    """Append the cells back to a source. Gives up if rounding has left a step with no descent."""
    cdef Py_ssize_t[CUBE] steps
    cdef Py_ssize_t before = route.count
    list_steps(&map.grid, map.moves, steps)
    append(route, index_of(&map.grid, cell).value)
    while minutes_in(field, cell) > 0:
        cell = cell_before(field, map, steps, cell)
        if cell < 0:
            route.count = before
            return GAVE_UP
        append(route, index_of(&map.grid, cell).value)
    return ANSWERED


cdef inline Cell cell_before(
    const RealField* field, const Map* map, const Py_ssize_t* steps, Cell cell
) noexcept nogil:
    """The neighbour before a cell on a quickest route, or -1 if its minutes are no lower."""
    cdef uint32_t ways = open_moves(&map.grid, map.moves, cell)
    cdef double cost = cost_at(&map.weights, index_of(&map.grid, cell))
    cdef double arrival, least = INFINITY
    cdef Cell best = cell
    cdef int move
    while ways:
        move = take_least(&ways)
        arrival = minutes_in(field, cell + steps[move]) + map.weights.lengths[axes_of(move)] * cost
        if arrival < least:
            least = arrival
            best = cell + steps[move]
    return best if minutes_in(field, best) < minutes_in(field, cell) else -1
