"""Up to eight levels of 64 cells, a word each: every minute is one dilation of them all.

A tiny dungeon is taken straight from its text. In a larger one the same search looks around an
end, which finds a near exit or a sealed pocket for next to nothing.
"""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport Grid, Triple, is_inside, low_bits, number_at, open_from
from ..grid.header cimport Extent, is_line_end
from ..grid.memory cimport zeroed
from ..grid.status cimport TRAPPED, UNDECIDED
from ..simd.simd cimport (
    WORDS, any_bit, bytes_equal, lanes, prefetch_at, words, words_down, words_up,
)

cdef enum:
    LEVELS = 8
    WINDOW_ROWS = 8
    WINDOW_COLUMNS = 7  # and one of rock
    TEXT_AHEAD = 1024  # bytes; tiny dungeons pass too quickly for the CPU to fetch them in time


cdef struct Tiny:
    # Level L is word L // V of vector L % V, where V = LEVELS // WORDS. So most moves between
    # levels are between whole vectors.
    uint64_t[LEVELS] open
    uint64_t[LEVELS] reached
    uint64_t[LEVELS] goals
    int pitch  # below 64; rock ends each row


cdef inline void clear(Tiny* tiny, int pitch) noexcept nogil:
    zeroed(tiny, 3 * sizeof(tiny.open))
    tiny.pitch = pitch


cdef inline uint64_t every_nth_bit(Py_ssize_t pitch) noexcept nogil:
    cdef uint64_t bits = 1
    cdef int _
    for _ in range(5):  # always five: a loop that depended on the pitch would be mispredicted
        bits |= bits << (pitch & 63) & -<uint64_t>(pitch < 64)
        pitch *= 2
    return bits


cdef inline Py_ssize_t word_of(Py_ssize_t level) noexcept nogil:
    cdef size_t vectors = <int>LEVELS // <int>WORDS
    return <size_t>level % vectors * WORDS + <size_t>level // vectors


cdef inline int dilate(Tiny* tiny) noexcept nogil:
    """Spread `reached` until it meets a goal."""
    cdef const words* open = <const words*>tiny.open
    cdef const words* goals = <const words*>tiny.goals
    cdef words* reached = <words*>tiny.reached
    cdef words above, below, first, here, grown, met
    cdef int i, minutes = 0, pitch = tiny.pitch, last = <int>LEVELS // <int>WORDS - 1
    while True:
        first, above = reached[0], words_up(reached[last])
        grown = met = first ^ first
        for i in range(last + 1):
            here, below = reached[i], reached[i + 1] if i < last else words_down(first)
            met |= here & goals[i]
            reached[i] = open[i] & (
                here | here << 1 | here >> 1 | here << pitch | here >> pitch | above | below
            )
            grown |= reached[i] ^ here
            above = here
        if any_bit(<lanes>met) | (not any_bit(<lanes>grown)):  # one branch, mispredicted once
            return minutes | (any_bit(<lanes>met) - 1)  # TRAPPED is all ones
        minutes += 1


cdef inline bint is_tiny(const Extent* extent, const uint8_t* end) noexcept nogil:
    return (
        (extent.level_size <= 64) & (extent.shape.level <= LEVELS) & (extent.line_end != 0)
        & (extent.shape.column + extent.line_end < 64) & (end - extent.end >= 64)
    )


cdef inline int tiny_minutes(const Extent* extent) noexcept nogil:
    """UNDECIDED unless the dungeon is sound and in upper case."""
    cdef Py_ssize_t level, stride = extent.level_size + extent.between_levels
    cdef Py_ssize_t pitch = extent.shape.column + extent.line_end
    cdef uint64_t inside = low_bits(extent.level_size)
    cdef uint64_t line_feeds = every_nth_bit(pitch) << (pitch - 1) & inside
    cdef uint64_t returns = line_feeds >> 1 if extent.line_end == 2 else 0
    cdef uint64_t cells = inside & ~(line_feeds | returns), start, exits, open, wrong = 0
    cdef const uint8_t* text = extent.body
    cdef int starts = 0
    cdef Tiny tiny
    clear(&tiny, pitch)
    for level in range(extent.shape.level):
        prefetch_at(text, TEXT_AHEAD)
        start, exits = bytes_equal(text, c"S") & cells, bytes_equal(text, c"E") & cells
        open = bytes_equal(text, c".") & cells | start | exits
        wrong |= cells & ~(open | bytes_equal(text, c"#")) | start & (start - 1)
        wrong |= line_feeds & ~bytes_equal(text, c"\n")
        if returns:
            wrong |= returns & ~bytes_equal(text, c"\r")
        # Where there are no blank lines, this is the line end before, which is checked anyway.
        wrong |= not is_line_end(text - extent.line_end, extent.line_end)
        starts += start != 0
        tiny.open[word_of(level)], tiny.goals[word_of(level)] = open, exits
        tiny.reached[word_of(level)] = start
        text += stride
    return dilate(&tiny) if wrong == 0 and starts == 1 else UNDECIDED


cdef inline Py_ssize_t window_from(
    Py_ssize_t position, Py_ssize_t side, Py_ssize_t width
) noexcept nogil:
    return max(min(position - width // 2, side - width), 0)


cdef inline bint fits_window(const Grid* grid) noexcept nogil:
    return is_inside(Triple(LEVELS + 1, WINDOW_ROWS + 1, WINDOW_COLUMNS + 1), grid.shape)


cdef inline int window_minutes(const Grid* grid, Triple start, Triple exit) noexcept nogil:
    """Search a window around `start`. UNDECIDED if the front gets to where it cuts the grid."""
    cdef Triple shape = grid.shape, corner = Triple(
        window_from(start.level, shape.level, LEVELS),
        window_from(start.row, shape.row, WINDOW_ROWS),
        window_from(start.column, shape.column, WINDOW_COLUMNS),
    )
    cdef Triple sides = Triple(
        min(shape.level, <int>LEVELS), min(shape.row, <int>WINDOW_ROWS),
        min(shape.column, <int>WINDOW_COLUMNS),
    )
    cdef uint64_t open, column = every_nth_bit(8), inside = low_bits(sides.column), edge = (
        column * (corner.column > 0) | (column << 6) * (corner.column + sides.column < shape.column)
        | 255 * (corner.row > 0) | (<uint64_t>255 << 56) * (corner.row + sides.row < shape.row)
    )
    cdef Py_ssize_t level, row, cell = number_at(grid, corner)
    cdef Tiny tiny
    clear(&tiny, 8)
    for level in range(sides.level):
        open = 0
        for row in range(sides.row):
            open |= (open_from(grid, cell + row * grid.row_pitch) & inside) << 8 * row
        tiny.open[word_of(level)], tiny.goals[word_of(level)] = open, edge
        cell += grid.level_pitch
    tiny.goals[0] |= -<uint64_t>(corner.level > 0)
    tiny.goals[LEVELS - 1] |= -<uint64_t>(corner.level + sides.level < shape.level)

    start = Triple(start.level - corner.level, start.row - corner.row, start.column - corner.column)
    exit = Triple(exit.level - corner.level, exit.row - corner.row, exit.column - corner.column)
    tiny.reached[word_of(start.level)] = <uint64_t>1 << (8 * start.row + start.column)
    if not is_inside(sides, exit):
        return TRAPPED if dilate(&tiny) == TRAPPED else UNDECIDED
    cdef Tiny to_exit = tiny
    memset(to_exit.goals, 0, sizeof(to_exit.goals))
    to_exit.goals[word_of(exit.level)] = <uint64_t>1 << (8 * exit.row + exit.column)
    # A route that leaves the window takes two minutes more than the way to its edge, at least.
    cdef int within = dilate(&to_exit), to_edge = dilate(&tiny)
    return within if to_edge == TRAPPED or 0 <= within <= to_edge + 2 else UNDECIDED
