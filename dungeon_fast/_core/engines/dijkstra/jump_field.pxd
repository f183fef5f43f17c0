"""A field by the rays of jump point search, which write each cell on their way.

It applies to a flat map with diagonals, weights and no costs. It is exact because some
quickest route to each cell is canonical, as in jump_points.pxd, and a ray ends early only at a cell
that another has reached as soon. What that one skips from there, its parent reaches as quickly.
"""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.bitmap cimport Grid, cell_at, index_of, is_open, one_bit, position_of
from ...grid.cells cimport Cell, Triple, index_at, index_step, moved
from ...grid.moves cimport COLUMNS, ROWS, Moves, take_least
from ...grid.weights cimport Weights, cheapest_move, with_margin
from ...grid.work cimport Work, count_work, is_over_budget
from ...model.map cimport Map
from ...model.query cimport FAILED, Outcome, Query, Result
from ...model.scratch cimport Scratch
from ...priority.buckets cimport (
    Arrival, Entry, Queue, borrow_queue, clear_queue, find_bucket, pop, push,
)
from ...simd.simd cimport inlined_int, lowest_bit
from .rays cimport (
    EAST, HERE, NORTH, SOUTH, STRAIGHT_RAYS, WEST, Rays, bit_of, can_go_on, is_along_row,
    may_turn_back, moves_after, offset_on_flat, rays_of, stops_from,
)
from .real_field cimport RealField, begin_real_field, count_nodes, end_real_field

cdef enum:
    # A ray is queued after so many cells. Longer ones run far ahead, and must be written over.
    LONGEST_PAINTED_RAY = 16
    LONGEST_DIAGONAL = 8
    PAINTED_POINT_CYCLES = 200


cdef struct Painter:
    Grid grid
    Weights weights
    const Rays* rays
    Queue queue
    RealField field


cdef inline Outcome jump_field(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Painter painter
    cdef Py_ssize_t i
    painter.grid = map.grid
    painter.weights = map.weights
    painter.rays = rays_of(map, scratch)
    begin_real_field(&painter.field, map, query, scratch, result)
    borrow_queue(&painter.queue, scratch, cheapest_move(&map.weights))
    for i in range(query.sources.count):
        painter.field.minutes[index_of(&map.grid, query.sources.items[i]).value] = 0
        queue_point(&painter, Arrival(0, query.sources.items[i], HERE))
    if map.moves.cuts_corners:  # two calls, each compiled for its constants
        paint_all(painter, Moves(map.moves.permitted, cuts_corners=True), &scratch.work)
    else:
        paint_all(painter, Moves(map.moves.permitted, cuts_corners=False), &scratch.work)
    return end_real_field(&painter.field, map, scratch, result)


cdef inline inlined_int queue_point(Painter* painter, Arrival point) except -1 nogil:
    return push(&painter.queue, point.minutes, Entry(arrival=point))


cdef inline inlined_int paint_all(Painter painter, Moves moves, Work* work) except -1 nogil:
    cdef Arrival point
    cdef Triple at
    cdef uint32_t ways
    cdef int move
    painter.grid.shape.level = 1  # as it is already; this tells the compiler
    while find_bucket(&painter.queue) and not is_over_budget(work):
        point = pop(&painter.queue, 1).items[0].arrival
        at = position_of(&painter.grid, point.cell)
        at.level = 0
        if point.minutes > painter.field.minutes[index_at(painter.grid.shape, at).value]:
            continue
        ways = moves_after(painter.rays, &painter.grid, moves, point.cell, point.how)
        while ways:
            move = take_least(&ways)
            if STRAIGHT_RAYS >> move & 1:
                paint_ray(&painter, at, point.minutes, move)
            else:
                paint_diagonal(&painter, at, point.minutes, move, moves.cuts_corners)
        count_nodes(&painter.field, 1)
        count_work(work, PAINTED_POINT_CYCLES)
    clear_queue(&painter.queue)
    return 0


cdef inline bint improves(const Painter* painter, double minutes, double known) noexcept nogil:
    return with_margin(minutes) < known and minutes <= painter.field.limit


cdef inline inlined_int paint_ray(
    Painter* painter, Triple at, double minutes, int move
) except -1 nogil:
    cdef const Grid* grid = &painter.grid
    cdef uint64_t stops = stops_from(painter.rays, bit_of(painter.rays, grid, at, move) + 1, move)
    cdef Py_ssize_t _, steps = 1 + lowest_bit(stops | one_bit(LONGEST_PAINTED_RAY - 1))
    cdef int way = 1 if move > HERE else -1
    cdef Triple offset = Triple(0, 0, way) if is_along_row(move) else Triple(0, way, 0)
    cdef Cell end = cell_at(grid, at) + steps * cell_at(grid, offset)
    cdef bint ends_in_the_open = is_open(grid, end)
    cdef double length = painter.weights.lengths[COLUMNS if is_along_row(move) else ROWS]
    cdef double* known = painter.field.minutes + index_at(grid.shape, at).value
    for _ in range(steps if ends_in_the_open else steps - 1):
        known += index_step(grid.shape, offset)
        minutes += length
        if not improves(painter, minutes, known[0]):
            return 0
        known[0] = minutes
    if ends_in_the_open:
        queue_point(painter, Arrival(minutes, end, move))
    return 0


cdef inline inlined_int paint_diagonal(
    Painter* painter, Triple at, double minutes, int move, bint cuts_corners
) except -1 nogil:
    """Follow a diagonal `move` from `at`, and cast two straight rays from each cell on the way."""
    cdef const Grid* grid = &painter.grid
    cdef Triple diagonal = offset_on_flat(move)
    cdef double* known
    cdef Py_ssize_t steps
    cdef Cell cell
    for steps in range(1, LONGEST_DIAGONAL + 1):
        at = moved(at, diagonal)
        cell = cell_at(grid, at)
        minutes += painter.weights.lengths[ROWS | COLUMNS]
        known = painter.field.minutes + index_at(grid.shape, at).value
        if not improves(painter, minutes, known[0]):
            break
        known[0] = minutes
        if steps == LONGEST_DIAGONAL or (cuts_corners and may_turn_back(grid, cell, diagonal)):
            return queue_point(painter, Arrival(minutes, cell, move))
        paint_ray(painter, at, minutes, EAST if diagonal.column > 0 else WEST)
        paint_ray(painter, at, minutes, SOUTH if diagonal.row > 0 else NORTH)
        if not can_go_on(grid, cell, diagonal, cuts_corners):
            break
    return 0
