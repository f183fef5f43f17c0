"""Breadth-first search on a bitboard: up to eight levels of 64 cells, a word each.

Each minute is one dilation of all the words, in registers. It applies to one pair and straight
moves. It searches a window around one end, so it answers if the other end is near, or if
that end is shut in a pocket. It is exact because a route that leaves the window has a known least
length, and the search gives up unless it has found one as short.
"""

from libc.stdint cimport UINT64_MAX, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport Grid, cell_at, low_bits, one_bit, open_from
from ..grid.cells cimport Cell, Triple, is_inside, moved, offset_between
from ..grid.memory cimport clear_lines
from ..grid.moves cimport open_cube
from ..grid.work cimport count_work
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ..model.scratch cimport Scratch
from ..simd.simd cimport WORDS, any_bit, bit_count, lanes, words, words_down, words_up

cdef enum:
    LEVELS = 8
    WINDOW_ROWS = 8
    WINDOW_COLUMNS = 7  # and one of rock
    WINDOW_PITCH = 8
    TIGHT_CELLS = 7  # of the 27 around a cell; a corner of an open room has 8
    WINDOW_CYCLES = 300


cdef struct Board:
    # By word_of() a level.
    uint64_t[LEVELS] open
    uint64_t[LEVELS] reached
    uint64_t[LEVELS] goals


cdef inline Py_ssize_t word_of(Py_ssize_t level) noexcept nogil:
    """Levels are dealt out to the vectors in turn, so most moves up or down need no shuffle."""
    cdef size_t vectors = <int>LEVELS // <int>WORDS
    return <size_t>level % vectors * WORDS + <size_t>level // vectors


cdef inline int dilate(Board* board) noexcept nogil:
    """Spread `reached` until it meets a goal. Returns the minutes, or TRAPPED."""
    cdef const words* open = <const words*>board.open
    cdef const words* goals = <const words*>board.goals
    cdef words* reached = <words*>board.reached
    cdef words above, below, first, here, grown, met
    cdef int i, minutes = 0, pitch = WINDOW_PITCH, last = <int>LEVELS // <int>WORDS - 1
    while True:
        first = reached[0]
        above = words_up(reached[last])
        grown = met = first ^ first
        for i in range(last + 1):
            here = reached[i]
            below = reached[i + 1] if i < last else words_down(first)
            met |= here & goals[i]
            reached[i] = open[i] & (
                here | here << 1 | here >> 1 | here << pitch | here >> pitch | above | below
            )
            grown |= reached[i] ^ here
            above = here
        if any_bit(<lanes>met) | (not any_bit(<lanes>grown)):  # one branch, mispredicted once
            return minutes if any_bit(<lanes>met) else TRAPPED
        minutes += 1


cdef inline Py_ssize_t window_start(
    Py_ssize_t position, Py_ssize_t side, Py_ssize_t width
) noexcept nogil:
    return max(min(position - width // 2, side - width), 0)


cdef inline void load_window(
    Board* board, const Grid* grid, Triple corner, Triple sides
) noexcept nogil:
    """Its goals are the faces at which it cuts the map."""
    cdef Triple beyond = moved(corner, sides)
    cdef uint64_t first_column = 0x0101010101010101ULL, first_row = 0xFF, cut = 0
    if corner.column > 0:
        cut |= first_column
    if beyond.column < grid.shape.column:
        cut |= first_column << (WINDOW_COLUMNS - 1)
    if corner.row > 0:
        cut |= first_row
    if beyond.row < grid.shape.row:
        cut |= first_row << (WINDOW_ROWS - 1) * WINDOW_PITCH

    cdef uint64_t open, inside = low_bits(sides.column)
    cdef Cell cell = cell_at(grid, corner)
    cdef Py_ssize_t level, row
    clear_lines(board, sizeof(Board))
    for level in range(sides.level):
        open = 0
        for row in range(sides.row):
            open |= (open_from(grid, cell + row * grid.row_pitch) & inside) << WINDOW_PITCH * row
        board.open[word_of(level)] = open
        board.goals[word_of(level)] = cut
        cell += grid.level_pitch
    if corner.level > 0:
        board.goals[word_of(0)] = UINT64_MAX
    if beyond.level < grid.shape.level:
        board.goals[word_of(LEVELS - 1)] = UINT64_MAX


cdef inline void set_cell(uint64_t* levels, Triple position) noexcept nogil:
    levels[word_of(position.level)] = one_bit(WINDOW_PITCH * position.row + position.column)


cdef inline Outcome search_window(
    const Grid* grid, Triple start, Triple exit, Result* result
) noexcept nogil:
    cdef Triple shape = grid.shape
    cdef Triple corner = Triple(
        window_start(start.level, shape.level, LEVELS),
        window_start(start.row, shape.row, WINDOW_ROWS),
        window_start(start.column, shape.column, WINDOW_COLUMNS),
    )
    cdef Triple sides = Triple(
        min(shape.level, <int>LEVELS),
        min(shape.row, <int>WINDOW_ROWS),
        min(shape.column, <int>WINDOW_COLUMNS),
    )
    cdef Board board
    load_window(&board, grid, corner, sides)
    set_cell(board.reached, offset_between(corner, start))
    exit = offset_between(corner, exit)
    if not is_inside(sides, exit):
        return answered(result, TRAPPED) if dilate(&board) == TRAPPED else GAVE_UP

    cdef Board to_exit = board
    memset(to_exit.goals, 0, sizeof(to_exit.goals))
    set_cell(to_exit.goals, exit)
    cdef int within = dilate(&to_exit)
    # A route that leaves the window takes at least two minutes more than the way to a cut face.
    cdef int to_cut = dilate(&board)
    if to_cut == TRAPPED or (within != TRAPPED and within <= to_cut + 2):
        return answered(result, within)
    return GAVE_UP


cdef inline Outcome near_start(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    count_work(&scratch.work, WINDOW_CYCLES)
    cdef Triple start = first_position(&map.grid, query.sources)
    return search_window(&map.grid, start, first_position(&map.grid, query.targets), result)


cdef inline Outcome tight_start(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """The same, but only if the start has so little room that it may well be shut in."""
    if bit_count(open_cube(&map.grid, query.sources.items[0])) > TIGHT_CELLS:
        return GAVE_UP
    return near_start(map, query, scratch, result)


cdef inline Outcome near_exit(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    count_work(&scratch.work, WINDOW_CYCLES)
    cdef Triple exit = first_position(&map.grid, query.targets)
    return search_window(&map.grid, exit, first_position(&map.grid, query.sources), result)
