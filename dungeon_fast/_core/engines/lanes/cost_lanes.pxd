"""Bellman and Ford's search on a Bundle: a cell of all its grids in each vector.

It applies to weights on a small map, but not to seams or to average costs. It sweeps the cells
forwards and backwards, and each takes the best way from the neighbours that the sweep has passed.
It is exact because it goes on until a sweep improves nothing. A winding route needs a sweep for
each turn, so it gives up after a fixed number. Thus whether a grid is solved here, which may decide
among equally quick routes, depends on that grid alone.
"""

from libc.stdint cimport int8_t, uint32_t, uint64_t, uint8_t

from ...grid.bitmap cimport Grid, cell_at, cell_of, longest_step, volume
from ...grid.cells cimport Cell, Index
from ...grid.moves cimport CUBE, THREE_AXES, axes_of, has_diagonals, offset_of, take_least
from ...grid.weights cimport Weights, cost_at
from ...grid.work cimport Work, count_work, prefetch_lines
from ...model.map cimport Map
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport (
    VECTOR_BYTES, WORDS, doubles, every_double, every_lane, inlined_int, inlined_word, least_of,
    loose_word, noinline_int, where_below, words,
)
from ...simd.system cimport INFINITY
from .bundle cimport Bundle, crosses

cdef enum:
    VECTORS = 2  # for each cell, so that one hides the other's wait for the cell before
    BUNDLED = VECTORS * WORDS
    MOST_SWEPT_CELLS = 72 * 72  # as LANE_CELLS in contract.py
    MOST_SWEEPS = 64  # which take about as long as Dijkstra's search of each lane
    SWEPT_MOVE_CYCLES = 3
    TAG_MASK = 31  # the last five, which is less than 1e-14 of a number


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
    bint has_unit_lengths, has_corners


cdef struct SweptForm:
    Py_ssize_t half  # of the moves
    bint has_lengths, has_corners


cdef inline bint suits_cost_lanes(const Map* map) noexcept nogil:
    cdef bint has_six_corners = map.moves.permitted & THREE_AXES and not map.moves.cuts_corners
    if map.seams or map.weights.averages_costs or has_six_corners:
        return False
    return map.has_weights and volume(&map.grid) <= MOST_SWEPT_CELLS


cdef inline int borrow_cost_lanes(
    CostLanes* state, const Map* map, bint is_backward, Scratch* scratch
) except -1 nogil:
    cdef Py_ssize_t i, guard = longest_step(&map.grid), total = map.grid.size + 2 * guard
    cdef double* memory = <double*>borrow_array(scratch, sizeof(LaneCell) * total)
    for i in range(2 * BUNDLED * total):
        memory[i] = INFINITY
    state.cells = <LaneCell*>memory + guard
    state.numbers = <words*>borrow_array(scratch, VECTORS * VECTOR_BYTES * map.grid.size)
    state.size = map.grid.size
    state.has_corners = has_diagonals(map.moves) and not map.moves.cuts_corners
    state.has_unit_lengths = True
    state.move_count = 0
    cdef uint32_t left = map.moves.permitted, parts
    cdef SweptMove* swept
    cdef int move, part
    while left:
        move = take_least(&left)
        swept = &state.moves[state.move_count]
        state.move_count += 1
        swept.step = cell_at(&map.grid, offset_of(move))
        swept.paid = swept.step if is_backward else 0
        swept.length = map.weights.lengths[axes_of(move)]
        state.has_unit_lengths &= swept.length == 1
        swept.corners = [0, 0]
        parts = map.moves.permitted & ~(1 << move) if state.has_corners else 0
        while parts:
            part = take_least(&parts)
            if crosses(move, part):
                swept.corners = [cell_at(&map.grid, offset_of(part)), swept.corners[0]]
    return 0


cdef inline noinline_int search_cost_lanes(
    const CostLanes* state, const Bundle* bundle, uint64_t wanted, Work* work
) except -1 nogil:
    """Returns the set of those `wanted` lanes that are solved."""
    cdef Py_ssize_t cell, lane, half = state.move_count // 2
    for cell in range(state.size):
        for lane in range(BUNDLED):
            lane_of(state, cell, lane)[0] = INFINITY
    for lane in range(bundle.count):
        if wanted >> lane & 1:
            load_cost_lane(state, bundle, lane)
    # Each of these calls is compiled for its constants.
    if half == 2 and state.has_unit_lengths:
        return solve_cost_lanes(state, bundle, wanted, work, SweptForm(2, False, False))
    if half == 4 and state.has_corners:
        return solve_cost_lanes(state, bundle, wanted, work, SweptForm(4, True, True))
    if half == 4 and state.has_unit_lengths:
        return solve_cost_lanes(state, bundle, wanted, work, SweptForm(4, False, False))
    return solve_cost_lanes(state, bundle, wanted, work, SweptForm(half, True, state.has_corners))


cdef inline inlined_int solve_cost_lanes(
    const CostLanes* state, const Bundle* bundle, uint64_t wanted, Work* work, SweptForm form
) except -1 nogil:
    cdef SweptMove[CUBE] moves  # a copy, so that the compiler knows that no store changes it
    cdef Py_ssize_t i, sweeps
    for i in range(form.half):
        moves[i] = state.moves[i]
    cdef uint64_t improved = 0
    for sweeps in range(MOST_SWEEPS):
        improved = wanted & sweep_lanes(state, moves, 1 - 2 * (sweeps % 2), form)
        count_work(work, SWEPT_MOVE_CYCLES * form.half * state.size)
        prefetch_lines(&work.prefetch, state.size // 4)
        if not improved and sweeps > 0:
            break
    if bundle.wants_moves:
        improved |= choose_lane_moves(state, bundle, moves, form)
    fill_unreached(state, bundle)
    return wanted & ~improved


cdef inline void load_cost_lane(
    const CostLanes* state, const Bundle* bundle, Py_ssize_t lane
) noexcept nogil:
    cdef Grid grid = bundle.map.grid
    cdef Weights weights = bundle.map.weights
    cdef Py_ssize_t row, index, first = lane * volume(&grid), columns = grid.shape.column
    cdef const uint8_t* mask = bundle.masks + first
    cdef const uint8_t* sources = bundle.sources.mask
    cdef double[2] or_infinity = [INFINITY, 0]  # for rock and open; a branch would be a coin toss
    cdef double* minutes
    weights.costs = <const char*>bundle.costs + first * <int>weights.cost_type
    for row in range(volume(&grid) // columns):
        minutes = lane_of(state, cell_of(&grid, Index(row * columns)), lane)
        for index in range(row * columns, (row + 1) * columns):
            or_infinity[1] = cost_at(&weights, Index(index))
            minutes[BUNDLED] = or_infinity[mask[index] != 0]
            if sources != NULL and sources[first + index] and mask[index]:
                minutes[0] = 0
            minutes += 2 * BUNDLED
    if sources == NULL and mask[bundle.sources.values[lane]]:
        lane_of(state, cell_of(&grid, Index(bundle.sources.values[lane])), lane)[0] = 0


cdef inline double* lane_of(const CostLanes* state, Cell cell, Py_ssize_t lane) noexcept nogil:
    """A lane's minutes at a cell. Its cost lies BUNDLED numbers on."""
    return <double*>&state.cells[cell] + lane


cdef inline doubles through(
    const LaneCell* cell, const SweptMove* move, int way, int vector, SweptForm form
) noexcept nogil:
    """The minutes of a move, or else of its opposite; NaN, which is never less, if it is barred."""
    cdef doubles minutes = cell[way * move.paid].costs[vector]
    if form.has_lengths:
        minutes *= move.length
    if form.has_corners and move.corners[0]:  # 0 times infinity is NaN
        minutes += 0 * (
            cell[way * move.corners[0]].costs[vector] + cell[way * move.corners[1]].costs[vector]
        )
    return minutes


cdef inline inlined_word sweep_lanes(
    const CostLanes* state, const SweptMove* moves, int way, SweptForm form
) noexcept nogil:
    """Sweep forwards if `way` is 1, or backwards if it is -1. Returns the lanes that improved."""
    cdef LaneCell* cell = state.cells if way > 0 else state.cells + state.size - 1
    cdef doubles[VECTORS] last  # of the cell before, which a load would have to wait for
    cdef words[VECTORS] changes
    cdef doubles before, best, minutes
    cdef Py_ssize_t _, i, vector
    for vector in range(VECTORS):
        last[vector] = cell[-way].minutes[vector]
        changes[vector] = <words>every_lane(0)
    for _ in range(state.size):
        for vector in range(VECTORS):
            best = before = cell.minutes[vector]
            for i in range(form.half):
                minutes = last[vector]
                if i < form.half - 1:
                    minutes = cell[way * moves[i].step].minutes[vector]
                best = least_of(minutes + through(cell, &moves[i], way, vector, form), best)
            changes[vector] |= <words>best ^ <words>before
            cell.minutes[vector] = last[vector] = best
        cell += way
    return lanes_with_bits(changes)


cdef inline uint64_t lanes_with_bits(const words* vectors) noexcept nogil:
    cdef uint64_t found = 0
    cdef Py_ssize_t lane
    for lane in range(BUNDLED):
        found |= <uint64_t>((<const loose_word*>vectors)[lane] != 0) << lane
    return found


cdef inline inlined_word choose_lane_moves(
    const CostLanes* state, const Bundle* bundle, const SweptMove* moves, SweptForm form
) noexcept nogil:
    """Give each cell its best move, whose number plus 1 rides in the last bits of its minutes.

    Returns the lanes in which the moves might lead in a circle, since one is free, or so short that
    those bits or rounding could hide it.
    """
    cdef words zeros = <words>every_lane(0), tagged, is_reached, must_move
    cdef words[CUBE] tags
    cdef words[VECTORS] doubtful
    cdef doubles best, minutes, cost, never = <doubles>zeros + INFINITY
    cdef double shortest = INFINITY
    cdef uint32_t left = bundle.map.moves.permitted
    cdef Py_ssize_t cell, vector, i, way
    cdef const SweptMove* move
    cdef const LaneCell* own
    for i in range(2 * form.half):
        tags[i] = zeros + <uint64_t>(bundle.numbers[take_least(&left)] + 1)
        shortest = min(shortest, state.moves[i].length)
    for vector in range(VECTORS):
        doubtful[vector] = zeros
    for cell in range(state.size):
        own = &state.cells[cell]
        for vector in range(VECTORS):
            best = never
            for i in range(2 * form.half):
                way = 1 if i < form.half else -1
                move = &moves[i if i < form.half else 2 * form.half - 1 - i]
                minutes = own[way * move.step].minutes[vector]
                minutes += through(own, move, way, vector, form)
                # With a tag, infinity is a signalling NaN, which Arm's minimum does not pass over.
                minutes = least_of(minutes, every_double(1e308))
                tagged = <words>minutes & ~<uint64_t>TAG_MASK | tags[i]
                best = least_of(<doubles>tagged, best)
            minutes, cost = own.minutes[vector], own.costs[vector]
            is_reached = where_below(minutes + cost, never)
            must_move = is_reached & where_below(<doubles>zeros, minutes)
            doubtful[vector] |= is_reached & ~where_below(minutes * 1e-13, shortest * cost)
            tagged = <words>best & must_move
            state.numbers[VECTORS * cell + vector] = (tagged & <uint64_t>TAG_MASK) - 1
    return lanes_with_bits(doubtful)


cdef inline void fill_unreached(const CostLanes* state, const Bundle* bundle) noexcept nogil:
    cdef doubles zeros = <doubles>every_lane(0), never = zeros + INFINITY
    cdef doubles limit = zeros + bundle.limit
    cdef words is_kept, fill = <words>(bundle.fill - zeros)
    cdef LaneCell* cell
    cdef Py_ssize_t i, vector
    for i in range(state.size):
        cell = &state.cells[i]
        for vector in range(VECTORS):
            is_kept = where_below(cell.minutes[vector] + cell.costs[vector], never)
            is_kept &= ~where_below(limit, cell.minutes[vector])
            cell.minutes[vector] = <doubles>(fill ^ (fill ^ <words>cell.minutes[vector]) & is_kept)


cdef inline void write_cost_lane(
    const CostLanes* state, const Bundle* bundle, Py_ssize_t lane, double* field, int8_t* moves
) noexcept nogil:
    """Write what the bundle wants of one solved lane."""
    cdef Grid grid = bundle.map.grid
    cdef Py_ssize_t row, column, columns = grid.shape.column
    cdef bint wants_moves = bundle.wants_moves
    cdef const double* minutes
    cdef const loose_word* numbers
    cdef Cell cell
    for row in range(volume(&grid) // columns):
        cell = cell_of(&grid, Index(row * columns))
        minutes = lane_of(state, cell, lane)
        numbers = <const loose_word*>state.numbers + BUNDLED * cell + lane
        for column in range(columns):
            field[row * columns + column] = minutes[2 * BUNDLED * column]
        for column in range(columns if wants_moves else 0):
            moves[row * columns + column] = numbers[BUNDLED * column]
