"""Breadth-first search on a bitboard: up to eight levels of 64 cells, a word each.

Each minute is one dilation of all the words, in registers. It applies to one pair and straight
moves. It searches a window around one end, so it answers if the map fits the window, if the exit
is near, or if that end is shut in a pocket. It is exact because a route that leaves the window
has a known least length, and the search gives up unless it has found one as short.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport Grid, cell_at, low_bits, one_bit, open_from
from ..grid.cells cimport Cell, Triple, is_inside, moved, offset_between
from ..grid.memory cimport clear_lines
from ..grid.work cimport count_work
from ..loaders.header cimport Extent, is_line_end
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ..model.scratch cimport Scratch
from ..simd.simd cimport (
    WORDS, any_bit, bytes_equal, lanes, prefetch_at, words, words_down, words_up,
)

cdef enum:
    LEVELS = 8
    WINDOW_ROWS = 8
    WINDOW_COLUMNS = 7  # and one of rock
    WINDOW_PITCH = 8
    WINDOW_CYCLES = 300
    TEXT_AHEAD = 1024  # bytes; tiny dungeons pass too quickly for the CPU to fetch them in time


cdef struct Board:
    # By word_of() a level.
    uint64_t[LEVELS] open
    uint64_t[LEVELS] reached
    uint64_t[LEVELS] goals
    int pitch  # bits from one row to the next, below 64; rock ends each row


cdef inline void clear_board(Board* board, int pitch) noexcept nogil:
    clear_lines(board, 3 * sizeof(board.open))
    board.pitch = pitch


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
    cdef int i, minutes = 0, pitch = board.pitch, last = <int>LEVELS // <int>WORDS - 1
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


cdef inline bint fits_window(const Grid* grid) noexcept nogil:
    cdef Triple shape = grid.shape
    return shape.level <= LEVELS and shape.row <= WINDOW_ROWS and shape.column <= WINDOW_COLUMNS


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
    clear_board(board, WINDOW_PITCH)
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
    if fits_window(grid):
        return answered(result, within)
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


cdef inline Outcome near_exit(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    count_work(&scratch.work, WINDOW_CYCLES)
    cdef Triple exit = first_position(&map.grid, query.targets)
    return search_window(&map.grid, exit, first_position(&map.grid, query.sources), result)


cdef inline bint is_tiny(const Extent* extent, const uint8_t* end) noexcept nogil:
    """Whether each level of its text is a word of a board already."""
    return (
        (extent.level_size <= 64) & (extent.shape.level <= LEVELS) & (extent.line_end != 0)
        & (extent.shape.column + extent.line_end < 64) & (end - extent.end >= 64)
    )


cdef inline uint64_t every_nth_bit(Py_ssize_t pitch) noexcept nogil:
    cdef uint64_t bits = 1
    cdef int _
    for _ in range(5):  # always five: a loop that depended on the pitch would be mispredicted
        bits |= bits << (pitch & 63) & -<uint64_t>(pitch < 64)
        pitch *= 2
    return bits


cdef inline Outcome bitboard_on_text(const Extent* extent, Result* result) noexcept nogil:
    """For a dungeon that is_tiny(). It gives up unless the text is sound and in upper case."""
    cdef Py_ssize_t level, pitch = extent.shape.column + extent.line_end
    cdef uint64_t inside = low_bits(extent.level_size)
    cdef uint64_t line_feeds = every_nth_bit(pitch) << (pitch - 1) & inside
    cdef uint64_t returns = line_feeds >> 1 if extent.line_end == 2 else 0
    cdef uint64_t cells = inside & ~(line_feeds | returns)
    cdef uint64_t start, exits, open, faults = 0
    cdef const uint8_t* text = extent.body
    cdef int levels_with_a_start = 0
    cdef Board board
    clear_board(&board, pitch)
    for level in range(extent.shape.level):
        prefetch_at(text, TEXT_AHEAD)
        start = bytes_equal(text, c"S") & cells
        exits = bytes_equal(text, c"E") & cells
        open = bytes_equal(text, c".") & cells | start | exits
        faults |= cells & ~(open | bytes_equal(text, c"#"))
        faults |= start & (start - 1)  # a second start
        faults |= line_feeds & ~bytes_equal(text, c"\n")
        if returns:
            faults |= returns & ~bytes_equal(text, c"\r")
        faults |= not is_line_end(text - extent.line_end, extent.line_end)
        levels_with_a_start += start != 0
        board.open[word_of(level)] = open
        board.goals[word_of(level)] = exits
        board.reached[word_of(level)] = start
        text += extent.level_size + extent.between_levels
    if faults or levels_with_a_start != 1:
        return GAVE_UP
    return answered(result, dilate(&board))
