"""Breadth-first search on many tiny dungeons in lockstep, one in each 64-bit lane of a vector.

It takes dungeons straight from their text, as the plan's `tiny_text`. It gives the minutes with
straight moves, if there are at most 8 levels and each fits a word. A minute is one dilation of
every level. It is exact because all fronts move one minute at a time.

A lone search of this size is mostly mispredicted branches. So dungeons wait in groups by their
number of levels, and a full group is solved at once, with loops whose lengths the CPU foresees.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from ..grid.bitmap cimport low_bits
from ..grid.memory cimport reserve_zeros
from ..grid.work cimport Work
from ..loaders.header cimport Extent
from ..model.scratch cimport Backlog, Scratch, backlog_of
from ..simd.simd cimport (
    WORDS, any_bit, bit_count, bytes_alike, bytes_equal, every_lane, lanes, noinline_int,
    prefetch_at, unlikely, words, zero_words,
)
from ..simd.system cimport invariant

cdef enum:
    MOST_LEVELS = 8
    GROUP = 32  # dungeons
    TEXT_AHEAD = 2048  # bytes; tiny dungeons pass too quickly for the CPU to fetch them in time


cdef struct Level:
    # A word for each dungeon of a group.
    uint64_t[GROUP] open
    uint64_t[GROUP] reached
    uint64_t[GROUP] exits


cdef struct Group:
    Level[MOST_LEVELS] levels
    uint64_t[GROUP] pitches  # bits from one row to the next; rock ends each row
    int32_t* answers[GROUP]


cdef struct Groups:
    # By the number of levels, less one. Zeroed, they are empty.
    Group[MOST_LEVELS] groups
    Py_ssize_t[MOST_LEVELS] counts


cdef inline bint fits_lane(
    Py_ssize_t levels, Py_ssize_t rows, Py_ssize_t row_pitch
) noexcept nogil:
    return levels <= MOST_LEVELS and row_pitch < 64 and rows * row_pitch <= 64


cdef inline Groups* groups_of(Scratch* scratch) except NULL nogil:
    return <Groups*>reserve_zeros(&backlog_of(scratch, finish_groups).blocks[0], sizeof(Groups))


cdef inline int finish_groups(Backlog* backlog, Work* work) except -1 nogil:
    if backlog.blocks[0].memory == NULL:
        return 0
    cdef Groups* waiting = <Groups*>reserve_zeros(&backlog.blocks[0], sizeof(Groups))
    cdef Py_ssize_t levels
    for levels in range(1, MOST_LEVELS + 1):
        if waiting.counts[levels - 1]:
            solve_group(waiting, levels)
    return 0


cdef inline void admit(
    Groups* waiting, Py_ssize_t levels, Py_ssize_t pitch, int32_t* answer
) noexcept nogil:
    """Count in the dungeon whose words have just been written to its group's next lane."""
    cdef Py_ssize_t lane = waiting.counts[levels - 1]
    invariant(lane < GROUP and pitch < 64, "the dungeon has a lane, and its shifts are defined")
    waiting.groups[levels - 1].pitches[lane] = pitch
    waiting.groups[levels - 1].answers[lane] = answer
    waiting.counts[levels - 1] = lane + 1
    if unlikely(lane + 1 == GROUP):
        solve_group(waiting, levels)


cdef inline bint admit_text(
    Groups* waiting, const Extent* extent, const uint8_t* model, bint needs_one_exit,
    int32_t* answer,
) noexcept nogil:
    """Take a dungeon straight from its text, in which each level is laid out as a word already.

    `model` is such a level of solid rock, and 64 bytes may be read from each level. Every byte is
    checked here, so a group never holds a fault. False unless all are sound and in upper case.
    """
    cdef Py_ssize_t level, levels = extent.shape.level
    cdef Py_ssize_t lane = waiting.counts[levels - 1]
    cdef Level* own = waiting.groups[levels - 1].levels
    cdef uint64_t inside = low_bits(extent.level_size)
    cdef uint64_t cells = bytes_equal(model, c"#") & inside
    cdef uint64_t start, exits, open, sound = inside
    cdef Py_ssize_t line_end = extent.line_end, stride = extent.level_size + extent.between_levels
    cdef uint8_t first_of_line_end = model[extent.shape.column]
    cdef uint8_t faults = 0  # in the line end before each level
    cdef const uint8_t* text = extent.body
    cdef int starts = 0
    # Faults are collected, and not branched on: this loop is most of a tiny dungeon's time.
    for level in range(levels):
        prefetch_at(text, TEXT_AHEAD)
        start = bytes_equal(text, c"S") & cells
        exits = bytes_equal(text, c"E")
        open = (bytes_equal(text, c".") | exits) & cells | start
        sound &= open | bytes_alike(text, model)
        faults |= text[-1] ^ c"\n" | text[-line_end] ^ first_of_line_end
        starts += bit_count(start)
        own[level].open[lane] = open
        own[level].reached[lane] = start
        own[level].exits[lane] = exits
        text += stride
    if unlikely(faults or inside & ~sound or starts != 1):
        return False
    if needs_one_exit and count_exits(own, levels, lane) != 1:
        return False
    admit(waiting, levels, extent.shape.column + extent.line_end, answer)
    return True


cdef inline int count_exits(const Level* own, Py_ssize_t levels, Py_ssize_t lane) noexcept nogil:
    cdef Py_ssize_t level
    cdef int count = 0
    for level in range(levels):
        count += bit_count(own[level].exits[lane] & own[level].open[lane])
    return count


cdef inline noinline_int solve_group(Groups* waiting, Py_ssize_t levels) noexcept nogil:
    """Write the answers of one group, and empty it."""
    cdef Group* group = &waiting.groups[levels - 1]
    cdef Py_ssize_t lane = 0, count = waiting.counts[levels - 1]
    cdef uint64_t[GROUP] minutes
    while lane < count:  # lanes past the count hold earlier dungeons, which do no harm
        (<words*>&minutes[lane])[0] = solve_vector(group, levels, lane)
        lane += WORDS
    for lane in range(count):
        group.answers[lane][0] = <int32_t>minutes[lane]
    waiting.counts[levels - 1] = 0
    return 0


cdef inline words vector_at(const uint64_t* first) noexcept nogil:
    return (<const words*>first)[0]


cdef inline words solve_vector(Group* group, Py_ssize_t levels, Py_ssize_t lane) noexcept nogil:
    """Run BFS on a vector of dungeons from `lane` on. Returns their minutes, or TRAPPED."""
    cdef words zeros = <words>every_lane(0)
    cdef words pitch = vector_at(&group.pitches[lane])
    cdef words minutes = zeros
    cdef words above, here, below, spread, met, grown, is_searching
    cdef Level* level
    cdef Py_ssize_t i
    while True:
        above = met = grown = zeros
        here = vector_at(&group.levels[0].reached[lane])
        for i in range(levels):
            level = &group.levels[i]
            below = vector_at(&level[1].reached[lane]) if i + 1 < levels else zeros
            met |= here & vector_at(&level.exits[lane])
            spread = here | here << 1 | here >> 1 | here << pitch | here >> pitch | above | below
            spread &= vector_at(&level.open[lane])
            (<words*>&level.reached[lane])[0] = spread
            grown |= spread ^ here
            above = here
            here = below
        is_searching = zero_words(met)  # all ones, or -1, where no exit is reached yet
        if not any_bit(<lanes>(grown & is_searching)):
            break
        minutes -= is_searching
    return minutes | is_searching
