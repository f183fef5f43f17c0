"""Jump point search (Harabor and Grastien, 2011 and 2014): A* that queues only where routes turn.

It applies to one pair on a flat map with diagonals and no costs: to the minutes and, with weights,
the route. It is exact because some quickest route is canonical: it goes diagonally as early as it
can, and turns only at rock. The rays of rays.pxd follow just those routes.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport llabs

from ...grid.bitmap cimport SPAN, Grid, cell_at, index_of, is_open, position_of, volume
from ...grid.cells cimport Cell, Cell32, Triple, index_at, moved, offset_between
from ...grid.memory cimport Block, List, append, items_of, reserve
from ...grid.moves cimport COLUMNS, ROWS, Moves, take_least
from ...grid.weights cimport Weights, cheapest_move, with_margin, without_ties
from ...grid.work cimport Work, count_work, is_in_vain, is_over_budget
from ...model.edges cimport flipped, infinity_bits
from ...model.map cimport Map, published
from ...model.query cimport ANSWERED, FAILED, GAVE_UP, ROUTE, Outcome, Query, Result
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...priority.buckets cimport (
    Arrival, Entry, Queue, borrow_queue, clear_queue, find_bucket, least_key, pop, push_improved,
)
from ...simd.simd cimport inlined_int, lowest_bit
from ...simd.system cimport INFINITY
from .estimates cimport flat_length
from .rays cimport (
    EAST, HERE, NORTH, SOUTH, STRAIGHT_RAYS, WEST, Rays, bit_of, can_go_on, is_along_row,
    may_turn_back, moves_after, offset_on_flat, ray_cycles, rays_of, stops_from,
)

cdef enum:
    JUMP_BUCKETS = 4  # to the shortest move
    JUMP_POINT_CYCLES = 400
    # So that a near exit does not cost the whole map, a ray is queued once it is this long,
    LONGEST_RAY = 20 * SPAN
    # and a diagonal, at one step in so many, if its key has grown by so many moves.
    LOOK_STEPS = 8
    SPARE_MOVES = 4
    MOST_CHASED = 16  # lone successors in a row that skip the queue, as in a corridor


cdef struct Jumper:
    Grid grid
    Weights weights
    const Rays* rays
    Queue queue
    double* minutes  # by Index, and flipped() as in a Known
    List* reached
    Cell32* parents  # by Index, the jump point that each was reached from; or NULL
    Cell parent  # the one that is being expanded
    Cell goal
    Triple goal_at
    Py_ssize_t[4] goal_bits  # by move // 2
    double best


cdef inline Outcome jump_points(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Jumper jumper
    cdef Block* parents = borrow_block(scratch)
    cdef Py_ssize_t i
    if published(&map.rays) == NULL and is_in_vain(&scratch.work, ray_cycles(&map.grid)):
        return GAVE_UP
    jumper.grid = map.grid
    jumper.weights = map.weights
    jumper.rays = rays_of(map, scratch)
    jumper.minutes = <double*>borrow_zeros(scratch, sizeof(double) * volume(&map.grid))
    jumper.reached = borrow_list(scratch)
    jumper.parents = NULL
    if query.wanted == ROUTE:
        reserve(parents, sizeof(Cell32) * volume(&map.grid))
        jumper.parents = <Cell32*>parents.memory
    jumper.parent = query.sources.items[0]
    jumper.goal = query.targets.items[0]
    jumper.goal_at = position_of(&map.grid, jumper.goal)
    for i in range(NORTH, SOUTH + 1, 2):
        jumper.goal_bits[i >> 1] = bit_of(jumper.rays, &map.grid, jumper.goal_at, i)
    borrow_queue(&jumper.queue, scratch, cheapest_move(&map.weights) / JUMP_BUCKETS)

    if map.moves.cuts_corners:  # two calls, each compiled for its constants
        jump_all(jumper, Moves(map.moves.permitted, cuts_corners=True), &scratch.work, result)
    else:
        jump_all(jumper, Moves(map.moves.permitted, cuts_corners=False), &scratch.work, result)
    cdef bint gave_up = is_over_budget(&scratch.work)
    if query.wanted == ROUTE and result.minutes < INFINITY and not gave_up:
        follow_jumps(&jumper, result.route)
    for i in range(jumper.reached.count):
        jumper.minutes[items_of(jumper.reached)[i]] = 0
    return GAVE_UP if gave_up else ANSWERED


cdef inline inlined_int jump_all(
    Jumper jumper, Moves moves, Work* work, Result* result
) except -1 nogil:
    cdef Arrival point
    jumper.grid.shape.level = 1  # as it is already; this tells the compiler
    jumper.best = INFINITY
    land(&jumper, position_of(&jumper.grid, jumper.parent), 0, HERE, NULL)
    while find_bucket(&jumper.queue) and least_key(&jumper.queue) < without_ties(jumper.best):
        point = pop(&jumper.queue, 1).items[0].arrival
        if point.minutes <= known_at(&jumper, position_of(&jumper.grid, point.cell)):
            jump_from(&jumper, moves, point)
        count_work(work, JUMP_POINT_CYCLES)
        if is_over_budget(work):
            break
    clear_queue(&jumper.queue)
    result.minutes = jumper.best
    return 0


cdef inline double known_at(const Jumper* jumper, Triple at) noexcept nogil:
    return flipped(jumper.minutes[index_at(jumper.grid.shape, at).value], infinity_bits())


cdef inline inlined_int jump_from(Jumper* jumper, Moves moves, Arrival point) except -1 nogil:
    """Jump from a point by each move that may follow `point.how`, the move that came to it.

    If only one straight ray goes on, the point at its end is caught in `lone` and expanded next.
    """
    cdef Arrival lone
    cdef Arrival* catches
    cdef uint32_t ways, part
    cdef Triple at
    cdef int chased
    for chased in range(MOST_CHASED + 1):
        at = position_of(&jumper.grid, point.cell)
        at.level = 0
        jumper.parent = point.cell
        ways = moves_after(jumper.rays, &jumper.grid, moves, point.cell, point.how)
        lone.how = HERE  # none yet
        catches = NULL if ways & (ways - 1) or chased == MOST_CHASED else &lone
        part = ways & STRAIGHT_RAYS
        while part:
            cast_ray(jumper, at, point.minutes, take_least(&part), catches)
        part = ways & ~STRAIGHT_RAYS
        while part:
            go_diagonally(jumper, at, point.minutes, take_least(&part), moves.cuts_corners)
        if lone.how == HERE:
            break
        point = lone
    return 0


cdef inline inlined_int land(
    Jumper* jumper, Triple at, double minutes, int move, Arrival* catches
) except -1 nogil:
    """Offer a jump point these minutes. If they are its best, it is queued or goes to `catches`."""
    cdef double key, known = known_at(jumper, at)
    if with_margin(minutes) >= known:
        return 0
    cdef uint32_t index = index_at(jumper.grid.shape, at).value
    cdef Arrival point = Arrival(minutes, cell_at(&jumper.grid, at), move)
    jumper.minutes[index] = flipped(minutes, infinity_bits())
    if known == INFINITY:
        append(jumper.reached, index)
    if jumper.parents != NULL:
        jumper.parents[index] = jumper.parent
    if point.cell == jumper.goal:
        jumper.best = minutes
    elif catches != NULL:
        catches[0] = point
    else:
        key = minutes + flat_estimate(jumper, at)
        push_improved(&jumper.queue, key, Entry(arrival=point), known - minutes)
    return 0


cdef inline double flat_estimate(const Jumper* jumper, Triple at) noexcept nogil:
    return flat_length(
        &jumper.weights, llabs(at.row - jumper.goal_at.row),
        llabs(at.column - jumper.goal_at.column),
    )


cdef inline inlined_int cast_ray(
    Jumper* jumper, Triple at, double minutes, int move, Arrival* catches
) except -1 nogil:
    """Go straight to the next stop, and land there.

    True if `at` is reached sooner by way of that stop and back, so that no quickest route lies on
    the diagonal that has led here.
    """
    cdef Py_ssize_t first = bit_of(jumper.rays, &jumper.grid, at, move) + 1
    cdef size_t passed = 0
    cdef uint64_t stops = stops_from(jumper.rays, first, move)
    while stops == 0:
        passed += SPAN
        stops = 1 if passed == LONGEST_RAY else stops_from(jumper.rays, first + passed, move)
    # Unsigned, a goal that lies behind is farther than any stop.
    cdef size_t to_goal = jumper.goal_bits[move >> 1] - first
    cdef Py_ssize_t steps = 1 + min(passed + lowest_bit(stops), to_goal)
    cdef double length = steps * jumper.weights.lengths[COLUMNS if is_along_row(move) else ROWS]
    if move < HERE:
        steps = -steps
    at.row += 0 if is_along_row(move) else steps
    at.column += steps if is_along_row(move) else 0
    if not is_open(&jumper.grid, cell_at(&jumper.grid, at)):
        return False
    land(jumper, at, minutes + length, move, catches)
    return with_margin(known_at(jumper, at) + length) < minutes


cdef inline inlined_int go_diagonally(
    Jumper* jumper, Triple at, double first_minutes, int move, bint cuts_corners
) except -1 nogil:
    """Follow a diagonal `move` from `at`, and cast two straight rays from each cell on the way."""
    cdef Triple diagonal = offset_on_flat(move)
    cdef double minutes, length = jumper.weights.lengths[ROWS | COLUMNS]
    cdef double highest_key = least_key(&jumper.queue) + SPARE_MOVES * length
    cdef Py_ssize_t steps = 0
    cdef Cell cell
    while True:
        at = moved(at, diagonal)
        cell = cell_at(&jumper.grid, at)
        steps += 1
        minutes = first_minutes + steps * length
        if (
            cell == jumper.goal
            or (cuts_corners and may_turn_back(&jumper.grid, cell, diagonal))
            or (steps % LOOK_STEPS == 0 and minutes + flat_estimate(jumper, at) > highest_key)
        ):
            return land(jumper, at, minutes, move, NULL)
        if cast_ray(jumper, at, minutes, EAST if diagonal.column > 0 else WEST, NULL):
            return 0  # this diagonal is beaten
        if cast_ray(jumper, at, minutes, SOUTH if diagonal.row > 0 else NORTH, NULL):
            return 0
        if not can_go_on(&jumper.grid, cell, diagonal, cuts_corners):
            return 0


cdef inline int follow_jumps(const Jumper* jumper, List* route) except -1 nogil:
    """Append the cells from the goal back to the source: of each jump, first the straight part."""
    cdef const Grid* grid = &jumper.grid
    cdef Cell point = jumper.goal
    cdef Triple left, at = jumper.goal_at
    while True:
        append(route, index_at(grid.shape, at).value)
        if cell_at(grid, at) == point:
            point = jumper.parents[index_of(grid, point).value]
        left = offset_between(at, position_of(grid, point))
        if left.row == 0 and left.column == 0:  # the source is its own parent
            return 0
        if llabs(left.row) >= llabs(left.column):
            at.row += 1 if left.row > 0 else -1
        if llabs(left.column) >= llabs(left.row):
            at.column += 1 if left.column > 0 else -1
