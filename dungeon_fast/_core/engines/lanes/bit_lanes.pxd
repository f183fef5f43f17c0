"""Breadth-first search on a Bundle: a row of all its grids in each vector, and a cell in each bit.

It applies to moves of a minute that cross no seam, and rows of up to 64 cells. A *layer* is a bit
for each cell of each grid. A round moves the layer of reached cells on by one minute, so it is exact
as the BFS is. Each round costs every row, so on long routes it gives up.

The minutes plus 1 are counted in *planes*: a layer for each bit of the number, which is 0 for a cell
that is not reached. They count in Gray code, so a round changes one plane only.
"""

from libc.stdint cimport UINT64_MAX, int8_t, int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ...grid.bitmap cimport low_bits
from ...grid.cells cimport Index, Indices, Triple, position_at, volume_of
from ...grid.memory cimport divide_up
from ...grid.moves cimport CUBE, Moves, has_diagonals, offset_of, preferred_of
from ...grid.work cimport Work, count_work
from ...loaders.mask cimport readable
from ...model.map cimport Map
from ...model.query cimport TRAPPED
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport (
    VECTOR_BYTES, WORDS, bit_count, bits_to_bytes, byte_lanes, bytes_equal, every_byte, highest_bit,
    inlined_void, likely, loose_word, lowest_bit, words,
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


cdef inline int borrow_bit_lanes(BitLanes* lanes, const Map* map, Scratch* scratch) except -1 nogil:
    cdef Triple shape = map.grid.shape
    lanes.width = max(<Py_ssize_t>2 << highest_bit(shape.column - 1 | 1), 8)
    lanes.count = 8 * VECTOR_BYTES // lanes.width
    lanes.firsts = UINT64_MAX // low_bits(lanes.width)
    lanes.lasts = lanes.firsts << (lanes.width - 1)
    lanes.level_rows = shape.row + 1 if shape.level > 1 else 0
    lanes.rows = (shape.level - 1) * lanes.level_rows + shape.row
    lanes.stride = lanes.rows + lanes.level_rows + 1
    lanes.move_count = bit_count(map.moves.permitted)

    cdef Py_ssize_t layers = 4 + MINUTE_PLANES + NUMBER_PLANES + lanes.move_count + 3 * 8
    cdef words* memory = <words*>borrow_array(scratch, VECTOR_BYTES * lanes.stride * layers)
    lanes.open = memory + lanes.level_rows + 1
    lanes.reached = lanes.open + lanes.stride
    lanes.before = lanes.reached + lanes.stride
    lanes.planes = lanes.before + lanes.stride
    lanes.number_planes = lanes.planes + MINUTE_PLANES * lanes.stride
    lanes.low_bytes = <uint8_t*>(lanes.number_planes + NUMBER_PLANES * lanes.stride)
    lanes.high_bytes = lanes.low_bytes + 8 * VECTOR_BYTES * lanes.stride
    lanes.number_bytes = lanes.high_bytes + 8 * VECTOR_BYTES * lanes.stride
    memset(memory, 0, VECTOR_BYTES * 4 * lanes.stride)

    cdef words* possible = <words*>lanes.number_bytes + 8 * lanes.stride
    cdef Py_ssize_t count = 0
    cdef uint32_t left = map.moves.permitted
    cdef int move
    while left:
        move = lowest_bit(preferred_of(left, map.prefers_straight))
        left &= ~(1 << move)
        lanes.moves[count] = lane_move(lanes, move, possible + count * lanes.stride)
        count += 1
    return 0


cdef inline LaneMove lane_move(const BitLanes* lanes, int move, words* possible) noexcept nogil:
    cdef Triple offset = offset_of(move)
    cdef Py_ssize_t rows = offset.level * lanes.level_rows + offset.row
    return LaneMove(move, rows, offset.column < 0, offset.column > 0, possible)


cdef inline words at_end_of(const words* layer, LaneMove move, Py_ssize_t row) noexcept nogil:
    """For each cell of a row, the bit that a layer has where the move ends."""
    return layer[row + move.rows] << move.left >> move.right


cdef inline uint64_t search_bit_lanes(
    BitLanes* lanes, const Bundle* bundle, double plan_cycles, Work* work
) except? 0 nogil:
    """Returns the set of lanes that are solved. `plan_cycles` is about what one would cost there."""
    cdef bint is_straight = not has_diagonals(bundle.map.moves)
    load_bit_lanes(lanes, bundle)
    if bundle.wants_moves or not is_straight:
        find_possible_moves(lanes, bundle.map.moves)
    cdef Py_ssize_t round_cycles = ROW_CYCLES * lanes.rows
    if not is_straight:
        round_cycles *= lanes.move_count // 2
    cdef Py_ssize_t rounds, minutes = 0
    cdef Py_ssize_t last = <Py_ssize_t>min(bundle.limit, <double>low_bits(MINUTE_PLANES) - 1)
    cdef uint64_t running = low_bits(bundle.count)
    cdef double spent = 0, idle = 0  # the cycles of all lanes, and of those that are done
    lanes.plane_count = 0
    while running and minutes < last:
        rounds = min(max(minutes // 8, 4), last - minutes)  # between two looks at the lanes
        run_rounds(lanes, minutes, rounds, is_straight)
        count_work(work, rounds * round_cycles)
        minutes += rounds
        spent += rounds * round_cycles
        idle += rounds * round_cycles * (1 - <double>bit_count(running) / bundle.count)
        running = still_running(lanes, bundle, running)
        # The second test keeps one slow grid from holding up the others.
        if spent > plan_cycles * bundle.count or idle > plan_cycles * bit_count(running):
            break
    if minutes == bundle.limit:
        running = 0
    if running != low_bits(bundle.count):
        read_planes(lanes, bundle, minutes)
    return low_bits(bundle.count) & ~running


cdef inline void load_bit_lanes(BitLanes* lanes, const Bundle* bundle) noexcept nogil:
    cdef Triple shape = bundle.map.grid.shape
    cdef Indices sources = bundle.sources
    cdef Py_ssize_t lane, row, bit, cells = volume_of(shape)
    memset(lanes.open, 0, VECTOR_BYTES * lanes.rows)
    memset(lanes.reached, 0, VECTOR_BYTES * lanes.rows)
    for lane in range(bundle.count):
        load_layer(lanes[0], lanes.open, lane, shape, bundle.masks + lane * cells, bundle.masks_end)
        if sources.mask != NULL:
            load_layer(
                lanes[0], lanes.reached, lane, shape, sources.mask + lane * cells,
                sources.mask + sources.count,
            )
        else:
            bit = bit_of_index(lanes, shape, lane, sources.values[lane])
            (<uint8_t*>lanes.reached)[bit >> 3] |= 1 << (bit & 7)
    for row in range(lanes.rows):
        lanes.reached[row] &= lanes.open[row]


cdef inline inlined_void load_layer(
    BitLanes lanes, words* layer, Py_ssize_t lane, Triple shape, const uint8_t* mask,
    const uint8_t* end,
) noexcept nogil:
    cdef Py_ssize_t level, row, first_bit = lane * lanes.width
    cdef loose_word* word = <loose_word*>layer + (first_bit >> 6)
    cdef uint64_t bits, in_row = low_bits(shape.column)
    cdef uint8_t[64] spare
    for level in range(shape.level):
        for row in range(level * lanes.level_rows, level * lanes.level_rows + shape.row):
            bits = ~bytes_equal(readable(mask, end, spare), 0) & in_row
            word[WORDS * row] |= bits << (first_bit & 63)
            mask += shape.column


cdef inline Py_ssize_t bit_of_index(
    const BitLanes* lanes, Triple shape, Py_ssize_t lane, int64_t index
) noexcept nogil:
    cdef Triple at = position_at(shape, Index(index))
    cdef Py_ssize_t row = at.level * lanes.level_rows + at.row
    return 8 * VECTOR_BYTES * row + lane * lanes.width + at.column


cdef inline int bit_in(const words* layer, Py_ssize_t bit) noexcept nogil:
    return (<const uint8_t*>layer)[bit >> 3] >> (bit & 7) & 1


cdef inline void find_possible_moves(const BitLanes* lanes, Moves moves) noexcept nogil:
    cdef LaneMove move, corner
    cdef uint64_t leaving  # the cells from which it would leave its lane
    cdef Py_ssize_t i, k, row, rows = lanes.rows
    cdef const words* open = lanes.open
    for i in range(lanes.move_count):
        move = lanes.moves[i]
        leaving = lanes.firsts * move.left | lanes.lasts * move.right
        for row in range(rows):
            move.possible[row] = open[row] & at_end_of(open, move, row) & ~leaving
        for k in range(lanes.move_count if has_diagonals(moves) and not moves.cuts_corners else 0):
            corner = lanes.moves[k]
            for row in range(rows if crosses(move.move, corner.move) else 0):
                move.possible[row] &= at_end_of(open, corner, row)


cdef inline void run_rounds(
    BitLanes* lanes, Py_ssize_t minutes, Py_ssize_t rounds, bint is_straight
) noexcept nogil:
    cdef Py_ssize_t number
    cdef words* plane
    for number in range(minutes + 2, minutes + 2 + rounds):  # that the planes count on to
        while number >> lanes.plane_count:
            memset(lanes.planes + lanes.plane_count * lanes.stride, 0, VECTOR_BYTES * lanes.rows)
            lanes.plane_count += 1
        plane = lanes.planes + lowest_bit(number) * lanes.stride
        lanes.before, lanes.reached = lanes.reached, lanes.before
        if not is_straight:
            move_any_way(lanes, plane)
        elif lanes.level_rows:  # two calls, each compiled for its constant
            move_straight(lanes, plane, has_levels=True)
        else:
            move_straight(lanes, plane, has_levels=False)


cdef inline inlined_void move_straight(
    const BitLanes* lanes, words* plane, bint has_levels
) noexcept nogil:
    """One round. It flips the plane where it should not, which read_planes() makes up for."""
    cdef const words* before = lanes.before
    cdef const words* open = lanes.open
    cdef words* reached = lanes.reached
    cdef uint64_t after_first = ~lanes.firsts, before_last = ~lanes.lasts
    cdef Py_ssize_t row, level_rows = lanes.level_rows
    cdef words north = before[-1], here = before[0], south, spread
    for row in range(lanes.rows):
        south = before[row + 1]
        spread = here << 1 & after_first | here >> 1 & before_last | north | here | south
        if has_levels:
            spread |= before[row - level_rows] | before[row + level_rows]
        reached[row] = spread & open[row]
        plane[row] ^= here
        north = here
        here = south


cdef inline void move_any_way(const BitLanes* lanes, words* plane) noexcept nogil:
    """The same for any moves. Each is possible both ways, so a cell may look at where it leads."""
    cdef const words* before = lanes.before
    cdef words* reached = lanes.reached
    cdef Py_ssize_t i, row, rows = lanes.rows
    cdef LaneMove one, other
    for row in range(rows):
        reached[row] = before[row]
        plane[row] ^= before[row]
    for i in range(0, lanes.move_count, 2):
        one, other = lanes.moves[i], lanes.moves[i + 1]
        for row in range(rows):
            reached[row] |= (
                at_end_of(before, one, row) & one.possible[row]
                | at_end_of(before, other, row) & other.possible[row]
            )


cdef inline uint64_t still_running(
    const BitLanes* lanes, const Bundle* bundle, uint64_t running
) noexcept nogil:
    """Those of these lanes that grew in the last round, and have not reached their goals."""
    cdef words grown = lanes.reached[0] ^ lanes.before[0]
    cdef Py_ssize_t row, lane, bit
    cdef uint64_t own, left = running
    for row in range(1, lanes.rows):
        grown |= lanes.reached[row] ^ lanes.before[row]
    while left:
        lane = lowest_bit(left)
        left &= left - 1
        bit = lane * lanes.width
        own = (<const loose_word*>&grown)[bit >> 6] >> (bit & 63) & low_bits(lanes.width)
        if bundle.goals != NULL:
            bit = bit_of_index(lanes, bundle.map.grid.shape, lane, bundle.goals[lane])
            own &= bit_in(lanes.reached, bit) - 1
        running &= ~(<uint64_t>(own == 0) << lane)
    return running


cdef inline void read_planes(
    const BitLanes* lanes, const Bundle* bundle, Py_ssize_t minutes
) noexcept nogil:
    """Turn the planes into binary, and those into the bytes that write_bit_lane() needs."""
    # A round flips the cells that are reached, since those are at hand. To flip all cells by the
    # whole count as well leaves each with the count of the rounds before it was reached.
    cdef uint64_t whole_count = (minutes + 1) ^ (minutes + 1) >> 1
    cdef Py_ssize_t row, bit, count = lanes.plane_count, stride = lanes.stride
    cdef words binary, reached
    for row in range(lanes.rows):
        reached = lanes.reached[row]
        binary = reached & 0
        for bit in range(count - 1, -1, -1):
            binary ^= (lanes.planes[bit * stride + row] ^ -(whole_count >> bit & 1)) & reached
            lanes.planes[bit * stride + row] = binary
    if bundle.wants_field:
        spread_to_bytes(lanes, lanes.planes, min(count, 8), lanes.low_bytes)
    if bundle.wants_field and count > 8:
        spread_to_bytes(lanes, lanes.planes + 8 * stride, count - 8, lanes.high_bytes)
    if bundle.wants_moves:
        spread_to_bytes(lanes, lanes.number_planes, number_moves(lanes, bundle), lanes.number_bytes)


cdef inline Py_ssize_t number_moves(const BitLanes* lanes, const Bundle* bundle) noexcept nogil:
    """Give each cell the first move that leads a minute nearer. Returns how many planes that takes.

    The minutes of two neighbours differ by one at most, so their two lowest bits tell.
    """
    cdef const words* ones = lanes.planes
    cdef const words* twos = lanes.planes + lanes.stride
    cdef words* undecided = lanes.before  # which is free by now, as is `reached` after this
    cdef words* chosen = lanes.reached
    cdef Py_ssize_t i, row, bit, number, count = 0, rows = lanes.rows
    cdef LaneMove move
    memcpy(undecided, lanes.reached, VECTOR_BYTES * rows)
    memset(lanes.number_planes, 0, VECTOR_BYTES * NUMBER_PLANES * lanes.stride)
    for i in range(lanes.move_count):
        move = lanes.moves[i]
        for row in range(rows):
            chosen[row] = (
                undecided[row] & move.possible[row] & (at_end_of(ones, move, row) ^ ones[row])
                & (at_end_of(twos, move, row) ^ twos[row] ^ ones[row])
            )
            undecided[row] ^= chosen[row]
        number = bundle.numbers[move.move] + 1
        count = max(count, highest_bit(number) + 1)
        for bit in range(count):
            for row in range(rows if number >> bit & 1 else 0):
                lanes.number_planes[bit * lanes.stride + row] |= chosen[row]
    return count


cdef inline void spread_to_bytes(
    const BitLanes* lanes, const words* planes, Py_ssize_t count, uint8_t* out
) noexcept nogil:
    cdef Py_ssize_t row, bit, part, stride = lanes.stride
    cdef byte_lanes[8] sums
    cdef const uint8_t* bits
    for row in range(lanes.rows):
        for part in range(8):
            sums[part] = every_byte(0)
        for bit in range(count - 1, -1, -1):
            bits = <const uint8_t*>&planes[bit * stride + row]
            for part in range(8):  # a set bit comes as 255, which is -1
                sums[part] += sums[part] - bits_to_bytes(
                    (<const loose_word*>(bits + part * VECTOR_BYTES // 8))[0]
                )
        for part in range(8):
            (<byte_lanes*>out)[8 * row + part] = sums[part]


cdef inline void write_bit_lane(
    const BitLanes* lanes, const Bundle* bundle, Py_ssize_t lane, int32_t* field, int8_t* moves
) noexcept nogil:
    """Write what the bundle wants of one solved lane."""
    cdef Triple shape = bundle.map.grid.shape
    cdef Py_ssize_t i, bit
    cdef int32_t fill = <int32_t>bundle.fill
    if bundle.wants_field and lanes.plane_count > 8:  # three calls, each compiled for its constants
        write_rows(lanes[0], shape, lane, lanes.low_bytes, lanes.high_bytes, field, 4)
    elif bundle.wants_field:
        write_rows(lanes[0], shape, lane, lanes.low_bytes, NULL, field, 4)
    if bundle.wants_moves:
        write_rows(lanes[0], shape, lane, lanes.number_bytes, NULL, moves, 1)
    if bundle.wants_field and fill != TRAPPED:
        for i in range(volume_of(shape)):
            field[i] = fill if field[i] == TRAPPED else field[i]
    if bundle.goals != NULL:
        bit = bit_of_index(lanes, shape, lane, bundle.goals[lane])
        field[bundle.goals[lane]] = -1
        for i in range(lanes.plane_count):
            field[bundle.goals[lane]] += bit_in(lanes.planes + i * lanes.stride, bit) << i


cdef inline inlined_void write_rows(
    BitLanes lanes, Triple shape, Py_ssize_t lane, const uint8_t* low, const uint8_t* high,
    void* out, int size,
) noexcept nogil:
    """Write each cell's number less 1, in `size` bytes. What spills over a row, the next covers."""
    cdef Py_ssize_t level, row, part, column, first, i, done = 0, cells = volume_of(shape)
    cdef int32_t[WRITTEN] numbers
    cdef int8_t[WRITTEN] small
    for level in range(shape.level):
        for row in range(level * lanes.level_rows, level * lanes.level_rows + shape.row):
            for part in range(divide_up(shape.column, WRITTEN)):
                column = WRITTEN * part
                first = 8 * VECTOR_BYTES * row + lane * lanes.width + column
                for i in range(WRITTEN):
                    numbers[i] = low[first + i] + (0 if high == NULL else high[first + i] << 8) - 1
                    small[i] = low[first + i] - 1
                copy_up_to(
                    <char*>out + size * (done + column), <void*>small if size == 1 else numbers,
                    size * WRITTEN, size * (cells - done - column),
                )
            done += shape.column


cdef inline inlined_void copy_up_to(
    void* out, const void* source, size_t size, size_t room
) noexcept nogil:
    if likely(size <= room):  # a copy of a constant size is a vector's store
        memcpy(out, source, size)
    else:
        memcpy(out, source, room)
