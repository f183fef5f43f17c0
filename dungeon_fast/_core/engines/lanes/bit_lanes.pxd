"""Breadth-first search on a Bundle: a row of all its grids in each vector, and a cell in each bit.

It applies to moves of a minute that cross no seam, and rows of up to 64 cells. A *layer* is a bit
for each cell of each grid. A round moves the layer of reached cells on by one minute, so it is
exact as the BFS is. Each round costs every row, so on long routes it gives up.

The minutes plus 1 are counted in *planes*: a layer for each bit of the number, which is 0 for a
cell that is not reached. They count in Gray code, so a round changes one plane only.
"""

from libc.stdint cimport UINT64_MAX, int32_t, int64_t, int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from ...grid.bitmap cimport low_bits
from ...grid.cells cimport Index, Indices, Triple, position_at, volume_of
from ...grid.moves cimport CUBE, Moves, has_diagonals, offset_of, preferred_of
from ...grid.work cimport Prefetch, Work, count_work, prefetch_lines
from ...loaders.mask cimport readable
from ...model.map cimport Map
from ...model.query cimport TRAPPED
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport (
    VECTOR_BYTES, WORDS, any_bit, bit_count, bits_to_bytes, byte_lanes, bytes_equal, every_byte,
    highest_bit, inlined_void, lanes, loose_word, lowest_bit, unlikely, widen_less_one, words,
)
from .bundle cimport Bundle, crosses

cdef enum:
    MOST_LANE_ROWS = 1100  # of all levels, as in 32 x 32 x 32; more would leave the cache
    MINUTE_PLANES = 16
    NUMBER_PLANES = 5  # for the number of each cell's move, plus 1
    ROW_CYCLES = 3  # for one row in one round, and with diagonals for every two moves
    WRITTEN = 16  # cells of a row that are written at a time


cdef struct LaneMove:
    int move
    Py_ssize_t rows  # that it goes on by
    int left, right  # the shift that brings the bit at its end to the bit where it begins
    words* possible  # the layer of the cells from which it can be made


cdef struct BitLanes:
    Py_ssize_t width, count  # the bits in a lane, and the lanes in a vector
    Py_ssize_t rows  # of a layer. If there are several levels, a row of rock ends each.
    Py_ssize_t level_rows
    Py_ssize_t stride  # from a layer to the next. Rock lies between them.
    uint64_t firsts, lasts  # the first and the last bit of each lane in a word
    LaneMove[CUBE] moves  # the preferred first
    Py_ssize_t move_count
    words* open
    words* reached
    words* before  # the cells that were reached a round earlier
    words* planes
    Py_ssize_t plane_count
    words* number_planes
    # The planes as a byte for each cell, in the order of their bits.
    uint8_t* low_bytes
    uint8_t* high_bytes
    uint8_t* number_bytes


cdef inline bint suits_bit_lanes(const Map* map) noexcept nogil:
    cdef Triple shape = map.grid.shape
    cdef bint fits = shape.column <= 64 and shape.level * (shape.row + 1) <= MOST_LANE_ROWS
    return fits and not map.has_weights and not map.seams


cdef inline int borrow_bit_lanes(BitLanes* state, const Map* map, Scratch* scratch) except -1 nogil:
    cdef Triple shape = map.grid.shape
    state.width = max(<Py_ssize_t>2 << highest_bit(shape.column - 1 | 1), 8)
    state.count = 8 * VECTOR_BYTES // state.width
    state.firsts = UINT64_MAX // low_bits(state.width)
    state.lasts = state.firsts << (state.width - 1)
    state.level_rows = shape.row + 1 if shape.level > 1 else 0
    state.rows = (shape.level - 1) * state.level_rows + shape.row
    state.stride = state.rows + state.level_rows + 1
    state.move_count = bit_count(map.moves.permitted)

    cdef Py_ssize_t layers = 4 + MINUTE_PLANES + NUMBER_PLANES + state.move_count + 3 * 8
    cdef words* memory = <words*>borrow_array(scratch, VECTOR_BYTES * state.stride * layers)
    state.open = memory + state.level_rows + 1
    state.reached = state.open + state.stride
    state.before = state.reached + state.stride
    state.planes = state.before + state.stride
    state.number_planes = state.planes + MINUTE_PLANES * state.stride
    state.low_bytes = <uint8_t*>(state.number_planes + NUMBER_PLANES * state.stride)
    state.high_bytes = state.low_bytes + 8 * VECTOR_BYTES * state.stride
    state.number_bytes = state.high_bytes + 8 * VECTOR_BYTES * state.stride
    memset(memory, 0, VECTOR_BYTES * 4 * state.stride)

    cdef words* possible = <words*>state.number_bytes + 8 * state.stride
    cdef Py_ssize_t count = 0
    cdef uint32_t left = map.moves.permitted
    cdef int move
    while left:
        move = lowest_bit(preferred_of(left, map.prefers_straight))
        left &= ~(1 << move)
        state.moves[count] = lane_move(state, move, possible + count * state.stride)
        count += 1
    return 0


cdef inline LaneMove lane_move(const BitLanes* state, int move, words* possible) noexcept nogil:
    cdef Triple offset = offset_of(move)
    cdef Py_ssize_t rows = offset.level * state.level_rows + offset.row
    return LaneMove(move, rows, offset.column < 0, offset.column > 0, possible)


cdef inline words at_end_of(const words* layer, LaneMove move, Py_ssize_t row) noexcept nogil:
    """For each cell of a row, the bit that a layer has where the move ends."""
    return layer[row + move.rows] << move.left >> move.right


cdef inline uint64_t search_bit_lanes(
    BitLanes* state, const Bundle* bundle, double plan_cycles, Work* work
) except? 0 nogil:
    """Returns the set of lanes that are solved. The plan would take `plan_cycles` for each."""
    cdef bint is_straight = not has_diagonals(bundle.map.moves)
    load_bit_lanes(state, bundle)
    if bundle.wants_moves or not is_straight:
        find_possible_moves(state, bundle.map.moves)
    cdef Py_ssize_t round_cycles = ROW_CYCLES * state.rows
    if not is_straight:
        round_cycles *= state.move_count // 2
    cdef Py_ssize_t rounds, minutes = 0
    cdef Py_ssize_t last = <Py_ssize_t>min(bundle.limit, <double>low_bits(MINUTE_PLANES) - 1)
    cdef uint64_t running = low_bits(bundle.count)
    cdef double spent = 0, idle = 0  # the cycles of all lanes, and of those that are done
    state.plane_count = 1
    memset(state.planes, 0, VECTOR_BYTES * state.rows)
    while running and minutes < last:
        rounds = min(max(minutes // 8, 4), last - minutes)  # between two looks at the lanes
        run_rounds(state, minutes, rounds, is_straight, &work.prefetch)
        count_work(work, rounds * round_cycles)
        minutes += rounds
        spent += rounds * round_cycles
        idle += rounds * round_cycles * (1 - <double>bit_count(running) / bundle.count)
        running = still_running(state, bundle, running, is_early=spent < plan_cycles)
        # The second test keeps one slow grid from holding up the others.
        if spent > plan_cycles * bundle.count or idle > plan_cycles * bit_count(running):
            break
    if minutes == bundle.limit:
        running = 0
    if running != low_bits(bundle.count):
        read_planes(state, bundle, minutes)
    return low_bits(bundle.count) & ~running


cdef inline void load_bit_lanes(BitLanes* state, const Bundle* bundle) noexcept nogil:
    cdef Triple shape = bundle.map.grid.shape
    cdef Indices sources = bundle.sources
    cdef Py_ssize_t lane, row, bit, cells = volume_of(shape)
    memset(state.open, 0, VECTOR_BYTES * state.rows)
    memset(state.reached, 0, VECTOR_BYTES * state.rows)
    for lane in range(bundle.count):
        load_layer(state, state.open, lane, shape, bundle.masks + lane * cells, bundle.masks_end)
        if sources.mask != NULL:
            load_layer(
                state, state.reached, lane, shape, sources.mask + lane * cells,
                sources.mask + sources.count,
            )
        else:
            bit = bit_of_index(state, shape, lane, sources.values[lane])
            (<uint8_t*>state.reached)[bit >> 3] |= 1 << (bit & 7)
    for row in range(state.rows):
        state.reached[row] &= state.open[row]


cdef inline inlined_void load_layer(
    const BitLanes* state, words* layer, Py_ssize_t lane, Triple shape, const uint8_t* mask,
    const uint8_t* end,
) noexcept nogil:
    cdef Py_ssize_t _level, _, in_hand = 0, first_bit = lane * state.width
    cdef loose_word* word = <loose_word*>layer + (first_bit >> 6)
    cdef uint64_t bits = 0, in_row = low_bits(shape.column)
    cdef uint8_t[64] spare
    for _level in range(shape.level):
        for _ in range(shape.row):
            if in_hand < shape.column:  # one load may serve several rows
                bits = ~bytes_equal(readable(mask, end, spare), 0)
                in_hand = 64
            word[0] |= (bits & in_row) << (first_bit & 63)
            bits >>= shape.column & 63
            in_hand -= shape.column
            word += WORDS
            mask += shape.column
        word += WORDS


cdef inline Py_ssize_t bit_of_index(
    const BitLanes* state, Triple shape, Py_ssize_t lane, int64_t index
) noexcept nogil:
    cdef Triple at = position_at(shape, Index(index))
    cdef Py_ssize_t row = at.level * state.level_rows + at.row
    return 8 * VECTOR_BYTES * row + lane * state.width + at.column


cdef inline int bit_in(const words* layer, Py_ssize_t bit) noexcept nogil:
    return (<const uint8_t*>layer)[bit >> 3] >> (bit & 7) & 1


cdef inline void find_possible_moves(const BitLanes* state, Moves moves) noexcept nogil:
    cdef LaneMove move, corner
    cdef uint64_t leaving  # the cells from which it would leave its lane
    cdef Py_ssize_t i, k, row, rows = state.rows
    cdef const words* open = state.open
    for i in range(state.move_count):
        move = state.moves[i]
        leaving = state.firsts * move.left | state.lasts * move.right
        for row in range(rows):
            move.possible[row] = open[row] & at_end_of(open, move, row) & ~leaving
        for k in range(state.move_count if has_diagonals(moves) and not moves.cuts_corners else 0):
            corner = state.moves[k]
            for row in range(rows if crosses(move.move, corner.move) else 0):
                move.possible[row] &= at_end_of(open, corner, row)


cdef inline void run_rounds(
    BitLanes* state, Py_ssize_t minutes, Py_ssize_t rounds, bint is_straight, Prefetch* prefetch
) noexcept nogil:
    cdef Py_ssize_t number
    cdef words* plane
    for number in range(minutes + 2, minutes + 2 + rounds):  # that the planes count on to
        while number >> state.plane_count:
            memset(state.planes + state.plane_count * state.stride, 0, VECTOR_BYTES * state.rows)
            state.plane_count += 1
        plane = state.planes + lowest_bit(number) * state.stride
        prefetch_lines(prefetch, state.rows // 2)
        state.before, state.reached = state.reached, state.before
        if not is_straight:
            move_any_way(state, plane)
        elif state.level_rows:  # two calls, each compiled for its constant
            move_straight(state, plane, has_levels=True)
        else:
            move_straight(state, plane, has_levels=False)


cdef inline inlined_void move_straight(
    const BitLanes* state, words* plane, bint has_levels
) noexcept nogil:
    """One round. It counts the minute for the cells that are reached: see read_planes()."""
    cdef const words* before = state.before
    cdef const words* open = state.open
    cdef words* reached = state.reached
    cdef uint64_t after_first = ~state.firsts, before_last = ~state.lasts
    cdef Py_ssize_t row, level_rows = state.level_rows
    cdef words north = before[-1], here = before[0], south, spread
    for row in range(state.rows):
        south = before[row + 1]
        spread = here << 1 & after_first | here >> 1 & before_last | north | here | south
        if has_levels:
            spread |= before[row - level_rows] | before[row + level_rows]
        reached[row] = spread & open[row]
        plane[row] ^= here
        north = here
        here = south


cdef inline void move_any_way(const BitLanes* state, words* plane) noexcept nogil:
    """The same for any moves. Each is possible both ways, so a cell may look at where it leads."""
    cdef const words* before = state.before
    cdef words* reached = state.reached
    cdef Py_ssize_t i, row, rows = state.rows
    cdef LaneMove one, other
    for row in range(rows):
        reached[row] = before[row]
        plane[row] ^= before[row]
    for i in range(0, state.move_count, 2):
        one, other = state.moves[i], state.moves[i + 1]
        for row in range(rows):
            reached[row] |= (
                at_end_of(before, one, row) & one.possible[row]
                | at_end_of(before, other, row) & other.possible[row]
            )


cdef inline uint64_t still_running(
    const BitLanes* state, const Bundle* bundle, uint64_t running, bint is_early
) noexcept nogil:
    """Those of these lanes that grew in the last round, and have not reached their goals."""
    cdef words grown = state.reached[0] ^ state.before[0]
    cdef Py_ssize_t row, lane, bit
    cdef uint64_t own, left = running
    for row in range(1, state.rows):
        grown |= state.reached[row] ^ state.before[row]
    if bundle.goals == NULL and is_early and any_bit(<lanes>grown):  # no matter yet which ones
        return running
    while left:
        lane = lowest_bit(left)
        left &= left - 1
        bit = lane * state.width
        own = (<const loose_word*>&grown)[bit >> 6] >> (bit & 63) & low_bits(state.width)
        if bundle.goals != NULL:
            bit = bit_of_index(state, bundle.map.grid.shape, lane, bundle.goals[lane])
            own &= bit_in(state.reached, bit) - 1
        running &= ~(<uint64_t>(own == 0) << lane)
    return running


cdef inline void read_planes(
    const BitLanes* state, const Bundle* bundle, Py_ssize_t minutes
) noexcept nogil:
    """Turn the planes into binary, and those into the bytes that write_bit_lane() needs."""
    # A round flips a bit for the cells that are reached already, since those are at hand. So a
    # cell has gray(its own count) XOR gray(the whole count), and one more XOR leaves its own.
    cdef uint64_t whole_count = (minutes + 1) ^ (minutes + 1) >> 1
    cdef Py_ssize_t row, bit, count = state.plane_count, stride = state.stride
    cdef words binary, reached
    for row in range(state.rows):
        reached = state.reached[row]
        binary = reached & 0
        for bit in range(count - 1, -1, -1):
            binary ^= (state.planes[bit * stride + row] ^ -(whole_count >> bit & 1)) & reached
            state.planes[bit * stride + row] = binary
    if bundle.wants_field:
        spread_to_bytes(state, state.planes, min(count, 8), 0, state.low_bytes)
    if bundle.wants_field and count > 8:
        spread_to_bytes(state, state.planes + 8 * stride, count - 8, 0, state.high_bytes)
    if bundle.wants_moves:
        count = number_moves(state, bundle)
        spread_to_bytes(state, state.number_planes, count, 1, state.number_bytes)


cdef inline Py_ssize_t number_moves(const BitLanes* state, const Bundle* bundle) noexcept nogil:
    """Give each cell the first move that leads a minute nearer. Returns how many planes that takes.

    The minutes of two neighbours differ by one at most, so their two lowest bits tell. A count
    and the one below it differ in the ones, and in the twos just if that count is even.
    """
    cdef const words* ones = state.planes
    cdef const words* twos = state.planes + state.stride
    cdef const words* reached = state.reached
    cdef words* undecided = state.before  # which is free by now, as is each move's own layer
    cdef words* chosen
    cdef Py_ssize_t i, row, bit, number, count = 0, rows = state.rows
    cdef LaneMove move
    memcpy(undecided, reached, VECTOR_BYTES * rows)
    memset(state.number_planes, 0, VECTOR_BYTES * NUMBER_PLANES * state.stride)
    for i in range(state.move_count):
        move = state.moves[i]
        chosen = move.possible
        for row in range(rows):
            chosen[row] &= (
                undecided[row] & at_end_of(reached, move, row)
                & (at_end_of(ones, move, row) ^ ones[row])
                & (at_end_of(twos, move, row) ^ twos[row] ^ ones[row])
            )
            undecided[row] ^= chosen[row]
        number = bundle.numbers[move.move] + 1
        count = max(count, highest_bit(number) + 1)
        for bit in range(count):
            for row in range(rows if number >> bit & 1 else 0):
                state.number_planes[bit * state.stride + row] |= chosen[row]
    return count


cdef inline void spread_to_bytes(
    const BitLanes* state, const words* planes, Py_ssize_t count, uint8_t less, uint8_t* out
) noexcept nogil:
    """Write a byte for each cell: the number that its bits in `count` planes make, `less` that."""
    cdef Py_ssize_t row, bit, part, stride = state.stride
    cdef byte_lanes[8] sums
    cdef const uint8_t* bits
    for row in range(state.rows):
        for part in range(8):
            sums[part] = every_byte(0)
        for bit in range(count - 1, -1, -1):
            bits = <const uint8_t*>&planes[bit * stride + row]
            for part in range(8):  # a set bit comes as 255, which is -1
                sums[part] += sums[part] - bits_to_bytes(
                    (<const loose_word*>(bits + part * VECTOR_BYTES // 8))[0]
                )
        for part in range(8):
            (<byte_lanes*>out)[8 * row + part] = sums[part] - less


cdef inline void write_bit_lane(
    const BitLanes* state, const Bundle* bundle, Py_ssize_t lane, int32_t* field, int8_t* moves
) noexcept nogil:
    """Write what the bundle wants of one solved lane."""
    cdef Triple shape = bundle.map.grid.shape
    cdef Py_ssize_t i, bit
    cdef int32_t fill = <int32_t>bundle.fill
    if bundle.wants_field and state.plane_count > 8:  # three calls, each compiled for its constants
        write_rows(state, shape, lane, field, planes=16)
    elif bundle.wants_field:
        write_rows(state, shape, lane, field, planes=8)
    if bundle.wants_moves:
        write_rows(state, shape, lane, moves, planes=0)
    if bundle.wants_field and fill != TRAPPED:
        for i in range(volume_of(shape)):
            field[i] = fill if field[i] == TRAPPED else field[i]
    if bundle.goals != NULL:
        bit = bit_of_index(state, shape, lane, bundle.goals[lane])
        field[bundle.goals[lane]] = -1
        for i in range(state.plane_count):
            field[bundle.goals[lane]] += bit_in(state.planes + i * state.stride, bit) << i


cdef inline inlined_void write_rows(
    const BitLanes* state, Triple shape, Py_ssize_t lane, void* out, int planes
) noexcept nogil:
    """Write a lane's minutes from that many `planes`, or with none its moves.

    It writes WRITTEN cells at a time, and what spills over the end of a row is covered by the next.
    """
    cdef const uint8_t* low = state.low_bytes if planes else state.number_bytes
    cdef const uint8_t* high = state.high_bytes
    cdef Py_ssize_t _level, _, column, done = 0
    cdef Py_ssize_t first = lane * state.width, cells = volume_of(shape)
    for _level in range(shape.level):
        for _ in range(shape.row):
            column = 0
            while column < shape.column and cells - done - column >= WRITTEN:
                write_cells(out, done + column, low, high, first + column, WRITTEN, planes)
                column += WRITTEN
            if unlikely(column < shape.column):  # at the end, where nothing may spill
                write_cells(
                    out, done + column, low, high, first + column, shape.column - column, planes
                )
            done += shape.column
            first += 8 * VECTOR_BYTES
        first += 8 * VECTOR_BYTES


cdef inline inlined_void write_cells(
    void* out, Py_ssize_t index, const uint8_t* low, const uint8_t* high, Py_ssize_t bit,
    Py_ssize_t count, int planes,
) noexcept nogil:
    if planes == 0:
        memcpy(<int8_t*>out + index, low + bit, count)
    else:
        widen_less_one(<int32_t*>out + index, low + bit, high + bit if planes > 8 else NULL, count)
