"""Bellman and Ford's search on a Bundle: a cell of all its grids in each vector.

It applies to weights on a small map, but not to seams or to average costs. It sweeps the cells
forwards and backwards, and each takes the best way from the neighbours that the sweep has passed.
It is exact because it goes on until a sweep improves nothing. A winding route needs a sweep for each
turn, so it gives up after a fixed number. Thus whether a grid is solved here, which may decide among
equally quick routes, depends on that grid alone.
"""

from libc.float cimport DBL_MAX
from libc.stdint cimport int8_t, uint8_t, uint32_t, uint64_t

from ...grid.bitmap cimport Grid, cell_at, cell_of, longest_step, one_bit, volume
from ...grid.cells cimport Cell, Index
from ...grid.moves cimport CUBE, THREE_AXES, axes_of, has_diagonals, offset_of, take_least
from ...grid.weights cimport Weights, cost_at, with_margin
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport (
    VECTOR_BYTES, WORDS, doubles, every_lane, inlined_word, least_of, loose_word, where_below,
    words,
)
from ...simd.system cimport INFINITY
from .bundle cimport Bundle, crosses

cdef enum:
    VECTORS = 2  # for each cell, so that one hides the other's wait for the cell before
    COST_LANES = VECTORS * WORDS
    MOST_SWEPT_CELLS = 72 * 72  # as LANE_CELLS in contract.py
    MOST_SWEEPS = 64  # which take about as long as Dijkstra's search of each lane
    SWEPT_MOVE_CYCLES = 3


cdef struct LaneCell:
    # Rock costs infinity. It may get minutes, but cannot pass them on.
    doubles[VECTORS] minutes
    doubles[VECTORS] costs


cdef struct SweptMove:
    # All but the length are what it adds to a Cell: to its end, and to the cell that is paid for.
    Py_ssize_t step, paid
    Py_ssize_t[2] corners  # that must be open; or 0
    double length


cdef struct CostLanes:
    LaneCell* cells  # by Cell
    words* numbers  # of each Cell's move, in VECTORS vectors
    SweptMove[CUBE] moves  # the permitted ones in order, so the last is the opposite of the first
    Py_ssize_t move_count, size
    bint has_corners


cdef inline bint suits_cost_lanes(const Map* map) noexcept nogil:
    cdef bint has_six_corners = map.moves.permitted & THREE_AXES and not map.moves.cuts_corners
    if map.seams or map.weights.averages_costs or has_six_corners:
        return False
    return map.has_weights and volume(&map.grid) <= MOST_SWEPT_CELLS


cdef inline int borrow_cost_lanes(
    CostLanes* lanes, const Map* map, bint is_backward, Scratch* scratch
) except -1 nogil:
    cdef Py_ssize_t i, guard = longest_step(&map.grid), total = map.grid.size + 2 * guard
    cdef double* memory = <double*>borrow_array(scratch, sizeof(LaneCell) * total)
    for i in range(2 * COST_LANES * total):
        memory[i] = INFINITY
    lanes.cells = <LaneCell*>memory + guard
    lanes.numbers = <words*>borrow_array(scratch, VECTORS * VECTOR_BYTES * map.grid.size)
    lanes.size = map.grid.size
    lanes.has_corners = has_diagonals(map.moves) and not map.moves.cuts_corners
    lanes.move_count = 0
    cdef uint32_t left = map.moves.permitted, parts
    cdef SweptMove* swept
    cdef int move, part
    while left:
        move = take_least(&left)
        swept = &lanes.moves[lanes.move_count]
        lanes.move_count += 1
        swept.step = cell_at(&map.grid, offset_of(move))
        swept.paid = swept.step if is_backward else 0
        swept.length = map.weights.lengths[axes_of(move)]
        swept.corners = [0, 0]
        parts = map.moves.permitted & ~(1 << move) if lanes.has_corners else 0
        while parts:
            part = take_least(&parts)
            if crosses(move, part):
                swept.corners = [cell_at(&map.grid, offset_of(part)), swept.corners[0]]
    return 0


cdef inline uint64_t search_cost_lanes(
    const CostLanes* lanes, const Bundle* bundle, uint64_t wanted, Work* work
) except? 0 nogil:
    """Returns the set of those `wanted` lanes that are solved."""
    cdef Py_ssize_t cell, lane, sweeps, half = lanes.move_count // 2
    for cell in range(lanes.size):
        for lane in range(COST_LANES):
            lane_of(lanes, cell, lane)[0] = INFINITY
    for lane in range(COST_LANES):
        if not load_cost_lane(lanes, bundle, lane, is_wanted=wanted >> lane & 1):
            wanted &= ~one_bit(lane)
    cdef uint64_t running = wanted
    cdef int way = 1
    for sweeps in range(MOST_SWEEPS):
        # Each of these calls is compiled for its constants.
        if half == 2 and not lanes.has_corners:
            running = sweep_lanes(lanes, way, 2, False)
        elif half == 4 and not lanes.has_corners:
            running = sweep_lanes(lanes, way, 4, False)
        elif half == 4:
            running = sweep_lanes(lanes, way, 4, True)
        else:
            running = sweep_lanes(lanes, way, half, lanes.has_corners)
        count_work(work, SWEPT_MOVE_CYCLES * half * lanes.size)
        running = wanted if sweeps == 0 else running & wanted  # the other way has not been tried
        if not running:
            break
        way = -way
    if bundle.wants_moves and running != wanted:
        running |= choose_lane_moves(lanes, bundle)
    return wanted & ~running


cdef inline bint load_cost_lane(
    const CostLanes* lanes, const Bundle* bundle, Py_ssize_t lane, bint is_wanted
) noexcept nogil:
    """An unwanted lane gets no source. False for that, and if moves could not be told."""
    if not is_wanted:
        return False
    cdef Grid grid = bundle.map.grid
    cdef Weights weights = bundle.map.weights
    cdef Py_ssize_t row, column, index, first = lane * volume(&grid)
    cdef const uint8_t* mask = bundle.masks + first
    cdef const uint8_t* sources = bundle.sources.mask
    cdef double cost, least = INFINITY
    cdef double* minutes
    weights.costs = <const char*>bundle.costs + first * <int>weights.cost_type
    for row in range(volume(&grid) // grid.shape.column):
        index = row * grid.shape.column
        minutes = lane_of(lanes, cell_of(&grid, Index(index)), lane)
        for column in range(index, index + grid.shape.column):
            cost = unless_rock(cost_at(&weights, Index(column)), mask[column])
            least = min(least, cost)
            minutes[COST_LANES] = cost
            if sources != NULL and sources[first + column] and mask[column]:
                minutes[0] = 0
            minutes += 2 * COST_LANES
    if sources == NULL and mask[bundle.sources.values[lane]]:
        lane_of(lanes, cell_of(&grid, Index(bundle.sources.values[lane])), lane)[0] = 0
    return least > 0 or not bundle.wants_moves  # across free cells, a descent may go in circles


cdef inline double* lane_of(const CostLanes* lanes, Cell cell, Py_ssize_t lane) noexcept nogil:
    """A lane's minutes at a cell. Its cost lies COST_LANES numbers on."""
    return <double*>&lanes.cells[cell] + lane


cdef inline double unless_rock(double number, uint8_t is_open) noexcept nogil:
    """The number, or infinity. A branch would be a coin toss."""
    cdef double[2] either = [INFINITY, number]
    return either[is_open != 0]


cdef inline doubles through(
    const LaneCell* cell, const SweptMove* move, int way, int vector, bint has_corners
) noexcept nogil:
    """The minutes of a move, or else of its opposite; NaN, which is never less, if it is barred."""
    cdef doubles minutes = move.length * cell[way * move.paid].costs[vector]
    if has_corners and move.corners[0]:  # 0 times infinity is NaN
        minutes += 0 * (
            cell[way * move.corners[0]].costs[vector] + cell[way * move.corners[1]].costs[vector]
        )
    return minutes


cdef inline inlined_word sweep_lanes(
    const CostLanes* lanes, int way, Py_ssize_t half, bint has_corners
) noexcept nogil:
    """Sweep forwards if `way` is 1, or backwards if it is -1. Returns the lanes that improved."""
    cdef SweptMove[CUBE] moves  # a copy, so that the compiler knows that no store changes it
    cdef LaneCell* cell = lanes.cells if way > 0 else lanes.cells + lanes.size - 1
    cdef doubles[VECTORS] last  # of the cell before, which a load would have to wait for
    cdef words[VECTORS] changes
    cdef doubles best, minutes
    cdef Py_ssize_t _, i, vector
    for i in range(half):
        moves[i] = lanes.moves[i]
    for vector in range(VECTORS):
        last[vector] = cell[-way].minutes[vector]
        changes[vector] = <words>every_lane(0)
    for _ in range(lanes.size):
        for vector in range(VECTORS):
            best = cell.minutes[vector]
            for i in range(half):
                minutes = last[vector] if i == half - 1 else cell[way * moves[i].step].minutes[vector]
                best = least_of(minutes + through(cell, &moves[i], way, vector, has_corners), best)
            changes[vector] |= <words>best ^ <words>cell.minutes[vector]
            cell.minutes[vector] = last[vector] = best
        cell += way
    return lanes_with_bits(changes)


cdef inline uint64_t lanes_with_bits(const words* vectors) noexcept nogil:
    cdef uint64_t found = 0
    cdef Py_ssize_t lane
    for lane in range(COST_LANES):
        found |= <uint64_t>((<const loose_word*>vectors)[lane] != 0) << lane
    return found


cdef inline uint64_t choose_lane_moves(const CostLanes* lanes, const Bundle* bundle) noexcept nogil:
    """Give each cell its best move. Returns the lanes in which rounding has left one no nearer."""
    cdef int8_t[CUBE] numbers
    cdef uint32_t left = bundle.map.moves.permitted
    cdef Py_ssize_t cell, vector, i
    for i in range(lanes.move_count):
        numbers[i] = bundle.numbers[take_least(&left)]
    cdef const LaneCell* own
    cdef words[VECTORS] stuck
    cdef words zeros = <words>every_lane(0), number, is_better, must_move
    cdef doubles best, there, minutes, never = <doubles>zeros + INFINITY
    for vector in range(VECTORS):
        stuck[vector] = zeros
        for cell in range(lanes.size):
            own = &lanes.cells[cell]
            best = never
            number = ~zeros
            for i in range(lanes.move_count):
                there = own[lanes.moves[i].step].minutes[vector]
                minutes = there + through(own, &lanes.moves[i], 1, vector, lanes.has_corners)
                is_better = where_below(minutes, best) & where_below(there, own.minutes[vector])
                number ^= (number ^ <uint64_t>numbers[i]) & is_better
                best = <doubles>(<words>best ^ (<words>best ^ <words>minutes) & is_better)
            must_move = where_below(<doubles>zeros, own.minutes[vector])
            must_move &= where_below(own.minutes[vector] + own.costs[vector], never)
            stuck[vector] |= must_move & where_below(own.minutes[vector] * with_margin(1), best)
            lanes.numbers[VECTORS * cell + vector] = number | ~must_move
    return lanes_with_bits(stuck)


cdef inline void write_cost_lane(
    const CostLanes* lanes, const Bundle* bundle, Py_ssize_t lane, double* field, int8_t* moves
) noexcept nogil:
    """Write what the bundle wants of one solved lane."""
    cdef Grid grid = bundle.map.grid
    cdef const uint8_t* mask = bundle.masks + lane * volume(&grid)
    cdef double minutes, fill = bundle.fill, limit = min(bundle.limit, DBL_MAX)
    cdef Py_ssize_t row, index, first
    cdef Cell cell
    for row in range(volume(&grid) // grid.shape.column):
        first = row * grid.shape.column
        cell = cell_of(&grid, Index(first)) - first
        for index in range(first, first + grid.shape.column):
            minutes = unless_rock(lane_of(lanes, cell + index, lane)[0], mask[index])
            field[index] = minutes if minutes <= limit else fill
        for index in range(first, first + grid.shape.column if bundle.wants_moves else first):
            moves[index] = (<const loose_word*>lanes.numbers)[COST_LANES * (cell + index) + lane]
