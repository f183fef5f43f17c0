"""An index of a flat map for jump point search: where each straight ray must stop.

A ray stops at rock, and where a quickest route might turn: just past the end of rock beside it or,
if corners are cut, just before. There is a bitmap of stops for each of the four straight moves,
transposed and mirrored so that the ray runs upwards through its bits. A ray is then one load and
a count of zeros.

On a flat map a move is a number from 0 to 8: a place in the 3x3 square around a cell.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint32_t, uint64_t

from ...grid.bitmap cimport (
    SPAN, Grid, cell_at, lay_out, open_from, reversed_bits, swap_blocks, word_count,
)
from ...grid.cells cimport Cell, Triple
from ...grid.memory cimport CACHE_LINE, Block, divide_up, release, reserve_lines, round_up
from ...grid.moves cimport Moves, open_moves, open_square
from ...grid.work cimport Work, charge_to_indexes, count_work
from ...model.map cimport Map, publish, published
from ...model.scratch cimport Scratch, borrow_draft
from ...simd.simd cimport inlined_int, loose_word

cdef enum:
    NORTH = 1
    WEST = 3
    HERE = 4
    EAST = 5
    SOUTH = 7
    STRAIGHT_RAYS = 0b010_101_010
    RAY_WORD_CYCLES = 80


cdef struct Turns:
    # The moves that may follow one move, as sets.
    uint32_t ahead
    uint32_t[2] rock, forced  # if this neighbour is rock, these follow too


cdef struct Rays:
    const uint64_t* stops[4]  # by move // 2
    Py_ssize_t[4] last_bit  # of each
    Py_ssize_t column_pitch  # in those for north and south
    Turns[9] turns  # by move


cdef inline bint is_along_row(int move) noexcept nogil:
    return move == WEST or move == EAST


cdef inline Triple offset_on_flat(int move) noexcept nogil:
    return Triple(0, move // 3 - 1, move % 3 - 1)


cdef inline Py_ssize_t bit_of(
    const Rays* rays, const Grid* grid, Triple at, int move
) noexcept nogil:
    """Where a position lies in the stops for a straight move."""
    cdef Py_ssize_t bit = at.column * rays.column_pitch + at.row
    if is_along_row(move):
        bit = at.row * grid.row_pitch + at.column
    return bit if move > HERE else rays.last_bit[move >> 1] - bit


cdef inline uint64_t stops_from(const Rays* rays, Py_ssize_t bit, int move) noexcept nogil:
    """Load the stops of a straight move for SPAN cells or more, with `bit` as bit 0."""
    cdef const uint8_t* stops = <const uint8_t*>rays.stops[move >> 1]
    return (<const loose_word*>(stops + (bit >> 3)))[0] >> (bit & 7)


cdef inline inlined_int moves_after(
    const Rays* rays, const Grid* grid, Moves moves, Cell cell, int arrival
) noexcept nogil:
    """The open moves that a canonical route can make from a cell that it came to by `arrival`."""
    cdef const Turns* turns = &rays.turns[arrival]
    cdef uint32_t square = open_square(grid, cell)
    cdef uint32_t wanted = turns.ahead
    cdef int side
    for side in range(2):
        wanted |= 0 if square & turns.rock[side] else turns.forced[side]
    return open_moves(grid, moves, cell) >> 9 & wanted  # the square is the cube's middle level


cdef inline bint can_go_on(
    const Grid* grid, Cell cell, Triple diagonal, bint cuts_corners
) noexcept nogil:
    cdef Py_ssize_t down = diagonal.row * grid.row_pitch
    cdef uint64_t open = open_from(grid, cell + down + diagonal.column)
    if not cuts_corners:
        open &= open_from(grid, cell + down) & open_from(grid, cell + diagonal.column)
    return open & 1


cdef inline bint may_turn_back(const Grid* grid, Cell cell, Triple diagonal) noexcept nogil:
    """Whether a diagonal that cuts corners has just passed rock, round which a route may turn."""
    cdef Py_ssize_t down = diagonal.row * grid.row_pitch, across = diagonal.column
    return 1 & (
        open_from(grid, cell - across + down) & ~open_from(grid, cell - across)
        | open_from(grid, cell - down + across) & ~open_from(grid, cell - down)
    )


cdef inline Py_ssize_t ray_cycles(const Grid* grid) noexcept nogil:
    return RAY_WORD_CYCLES * word_count(grid) + 2000


cdef inline const Rays* rays_of(Map* map, Scratch* scratch) except NULL nogil:
    cdef Py_ssize_t began = scratch.work.cycles
    if published(&map.rays) == NULL:
        build_rays(map, scratch)
        charge_to_indexes(&scratch.work, began)
    return <const Rays*>published(&map.rays)


cdef inline int build_rays(Map* map, Scratch* scratch) except -1 nogil:
    cdef Block* draft = borrow_draft(scratch)
    cdef Block* transposed_bits = borrow_draft(scratch)
    cdef Grid transposed
    lay_out(&transposed, transposed_bits, Triple(1, map.grid.shape.column, map.grid.shape.row), 1)
    transpose(map.grid, transposed, &scratch.work)

    cdef Py_ssize_t count = max(word_count(&map.grid), word_count(&transposed)) + 2
    cdef size_t header = round_up(sizeof(Rays), CACHE_LINE)
    cdef char* memory = <char*>reserve_lines(draft, header + 4 * count * sizeof(uint64_t))
    cdef Rays* rays = <Rays*>memory
    cdef const Grid* grid
    cdef uint64_t* stops
    cdef int move
    for move in range(NORTH, SOUTH + 1, 2):
        grid = &map.grid if is_along_row(move) else &transposed
        stops = <uint64_t*>(memory + header) + count * (move >> 1)
        find_stops(grid[0], stops, 1 if move > HERE else -1, map.moves.cuts_corners)
        rays.stops[move >> 1] = stops
        rays.last_bit[move >> 1] = 64 * word_count(grid) - 1
        count_work(&scratch.work, RAY_WORD_CYCLES // 8 * count)
    rays.column_pitch = transposed.row_pitch
    for move in range(9):
        rays.turns[move] = turns_after(move, map.moves.cuts_corners)
    release(transposed_bits)
    publish(&map.rays, draft, rays)
    return 0


cdef inline int transpose(Grid grid, Grid transposed, Work* work) except -1 nogil:
    """Write the transpose of a flat grid's bitmap, in squares of SPAN cells a side."""
    cdef uint64_t[64] words
    cdef Py_ssize_t band, square, row, column, i, apart
    cdef Cell cell
    for band in range(divide_up(grid.shape.column, SPAN)):
        column = band * SPAN
        for square in range(divide_up(grid.shape.row, SPAN)):
            row = square * SPAN
            for i in range(64):
                words[i] = 0
                if i < SPAN and row + i < grid.shape.row:
                    words[i] = open_from(&grid, cell_at(&grid, Triple(0, row + i, column)))
            for i in range(6):
                apart = 32 >> i
                swap_blocks(words, 64, apart, UINT64_MAX // ((<uint64_t>1 << apart) + 1))
            for i in range(min(grid.shape.column - column, <int>SPAN)):
                cell = cell_at(&transposed, Triple(0, column + i, row))
                (<loose_word*>(<uint8_t*>transposed.open + (cell >> 3)))[0] |= (
                    words[i] << (cell & 7)
                )
            count_work(work, RAY_WORD_CYCLES // 2 * SPAN)
    return 0


cdef inline uint64_t word_after(const uint64_t* open, Py_ssize_t step) noexcept nogil:
    """The word at `open`, but with the bits of the cells that lie `step` further on."""
    return open[step >> 6] >> (step & 63) | open[(step >> 6) + 1] << 1 << (63 - (step & 63))


cdef inline void find_stops(Grid grid, uint64_t* stops, int way, bint cuts_corners) noexcept nogil:
    """Mark where rays along the rows must stop: eastwards if `way` is 1, westwards if -1."""
    cdef Py_ssize_t i, side, beside, count = word_count(&grid)
    cdef Py_ssize_t past_rock = way if cuts_corners else 0
    cdef const uint64_t* open
    cdef uint64_t word
    for i in range(count):
        open = grid.open + i
        word = ~open[0]
        for side in range(-1, 2, 2):
            beside = side * grid.row_pitch + past_rock
            word |= word_after(open, beside) & ~word_after(open, beside - way)
        if way > 0:
            stops[i] = word
        else:
            stops[count - 1 - i] = reversed_bits(word)
    stops[count] = stops[count + 1] = UINT64_MAX


cdef inline Turns turns_after(int move, bint cuts_corners) noexcept nogil:
    """The moves that may follow `move`, by the pruning rules of Harabor and Grastien.

    Moves are places in the 3x3 square, so adding 1 or 3 shifts one by a column or a row.
    """
    cdef int across = move % 3 - 1, down = 3 * (move // 3 - 1)
    cdef int side, aside
    cdef Turns turns
    turns.ahead = 0b111_111_111 if move == HERE else 1 << move
    turns.ahead |= 1 << (HERE + across) | 1 << (HERE + down)
    for side in range(2):
        turns.rock[side] = turns.forced[side] = 0
        if across and down:
            aside = down if side else across
            if cuts_corners:
                turns.rock[side] = 1 << (HERE - aside)
                turns.forced[side] = 1 << (move - 2 * aside)
        elif move != HERE:
            aside = (3 if across else 1) * (1 if side else -1)
            if cuts_corners:
                turns.rock[side] = 1 << (HERE + aside)
                turns.forced[side] = 1 << (move + aside)
            else:
                turns.rock[side] = 1 << (HERE - across - down + aside)
                turns.forced[side] = 1 << (move + aside) | 1 << (HERE + aside)
    return turns
