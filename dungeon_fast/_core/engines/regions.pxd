"""Which cells can reach one another: unites the runs of open cells along the rows that touch."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..grid.bitmap cimport Grid, Triple, bits_from, low_bits, number_at, number_of, volume
from ..grid.memory cimport Block, release, reserve_dense
from ..grid.moves cimport STAY, Moves, axes_of, offset_of, permitted_in
from ..grid.pulse cimport Pulse, must_stop
from ..grid.status cimport NO_MEMORY, STOPPED
from ..simd.simd cimport (
    LANES, WORDS, any_bit, bit_count, every_lane, lanes, lowest_bit, unlikely, words,
)

cdef enum:
    WORD_CYCLES = 100  # to label 64 cells of an average grid


cdef struct Word:
    uint64_t firsts  # the cells that begin a run
    uint32_t before  # the runs that begin in earlier words


cdef struct Link:
    # A move to an earlier row, and the other corners of its square or cube.
    Py_ssize_t step, passed_count
    Py_ssize_t[6] passed


cdef struct Regions:
    Block word_block, label_block
    Word* counts
    uint32_t* labels  # by run, counted from 1; NULL until built for the grid in use
    Py_ssize_t count


cdef inline void release_regions(Regions* regions) noexcept nogil:
    release(&regions.word_block)
    release(&regions.label_block)


cdef inline Py_ssize_t labelling_cycles(const Grid* grid) noexcept nogil:
    return WORD_CYCLES * (grid.size // 64 + 1)


cdef inline uint32_t run_at(const Word* counts, Py_ssize_t cell) noexcept nogil:
    return counts[cell >> 6].before + bit_count(counts[cell >> 6].firsts << (~cell & 63))


cdef inline uint32_t region_at(const Regions* regions, Py_ssize_t cell) noexcept nogil:
    return regions.labels[run_at(regions.counts, cell)]


cdef inline words open_after(const uint64_t* open, Py_ssize_t step) noexcept nogil:
    """A vector of words, for the cells `step` further on."""
    cdef words low = (<const words*>(open + (step >> 6)))[0]
    cdef words high = (<const words*>(open + (step >> 6) + 1))[0]
    return low >> (step & 63) | high << 1 << (~step & 63)


cdef inline void unite(uint32_t* parents, uint32_t one, uint32_t other) noexcept nogil:
    """Rem's algorithm. A parent is never a later run, so a region's root is its first."""
    cdef uint32_t above
    while parents[one] != parents[other]:
        if parents[one] < parents[other]:
            one, other = other, one
        above, parents[one] = parents[one], parents[other]
        if above == one:
            return
        one = above


cdef inline void unite_words(
    const uint64_t* open, const Word* counts, uint32_t* parents, Py_ssize_t first, const Link* link
) noexcept nogil:
    """For a vector of words, from the `first`."""
    cdef words joined = open_after(open + first, 0) & open_after(open + first, link.step)
    cdef uint64_t[WORDS] begins
    cdef uint64_t bits
    cdef Py_ssize_t i, cell
    for i in range(link.passed_count):  # a diagonal unites nothing new if one of these is open
        joined &= ~open_after(open + first, link.passed[i])
    if not any_bit(<lanes>joined):
        return
    (<words*>begins)[0] = joined & ~(joined << 1)
    for i in range(WORDS):
        bits = begins[i]
        while bits:
            cell, bits = 64 * (first + i) + lowest_bit(bits), bits & bits - 1
            unite(parents, run_at(counts, cell), run_at(counts, cell + link.step))


cdef inline int list_links(const Grid* grid, Moves moves, Link* links) noexcept nogil:
    """Returns their number. A diagonal that cuts no corner is never needed."""
    cdef int move, part, axes, count = 0
    cdef Link* link
    cdef Triple offset
    for move in range(STAY - 1):
        link, offset, axes = links + count, offset_of(move), axes_of(move)
        link.step, link.passed_count = number_at(grid, offset), 0
        for part in range(1, axes):
            link.passed[link.passed_count] = number_at(grid, Triple(
                offset.level * (part >> 2), offset.row * (part >> 1 & 1), offset.column * (part & 1)
            ))
            link.passed_count += part & axes == part
        if permitted_in(grid, moves) >> move & 1:
            count += moves.cuts_corners or link.passed_count == 0
    return count


cdef inline int build_regions(
    Regions* regions, const Grid* grid, Moves moves, Pulse* pulse
) noexcept nogil:
    """Number them from 1 in the order of their first cells. Returns 0 or a status."""
    cdef Py_ssize_t word, word_count = grid.size // 64 + 1, run, runs = 0, count = 0
    cdef Word* counts = <Word*>reserve_dense(&regions.word_block, word_count * sizeof(Word))
    cdef uint64_t firsts
    if counts == NULL:
        return NO_MEMORY
    for word in range(word_count):
        firsts = grid.open[word] & ~(grid.open[word] << 1 | grid.open[word - 1] >> 63)
        counts[word], runs = Word(firsts, runs), runs + bit_count(firsts)
    cdef uint32_t* parents = <uint32_t*>reserve_dense(&regions.label_block, 4 * (runs + 1))
    if parents == NULL:
        return NO_MEMORY
    for run in range(runs + 1):
        parents[run] = run

    cdef Link[STAY] links
    cdef int move, earlier = list_links(grid, moves, links)
    for word in range((word_count + WORDS - 1) // WORDS):
        for move in range(earlier):
            unite_words(grid.open, counts, parents, WORDS * word, &links[move])
        if must_stop(pulse, WORDS * WORD_CYCLES):
            return STOPPED
    for run in range(1, runs + 1):  # every parent has its label by now
        count += parents[run] == run
        parents[run] = count if parents[run] == run else parents[parents[run]]
    regions.counts, regions.labels, regions.count = counts, parents, count
    return 0


cdef inline int paint_regions(
    const Regions* regions, const Grid* shared_grid, int32_t* labels, Pulse* pulse
) noexcept nogil:
    """Write each cell's region by index, and 0 for rock. Returns 0 or STOPPED.

    Each run and each gap is painted in whole vectors, and the next paints over what is too much.
    """
    cdef Grid grid = shared_grid[0]
    cdef Py_ssize_t row, cell, first, begun, at, run = 0, columns = grid.shape.column
    cdef const int32_t* end = labels + volume(&grid)
    cdef uint64_t bits, changes, is_open
    cdef int32_t label = 0
    for row in range(volume(&grid) // columns):
        cell, begun, is_open = number_of(&grid, row * columns), 0, 0
        for first in range(0, columns + 1, 56):
            bits = bits_from(grid.open, cell + first)
            changes = (bits ^ (bits << 1 | is_open)) & low_bits(min(columns + 1 - first, 56))
            while changes:
                at, changes = first + lowest_bit(changes), changes & changes - 1
                paint(labels + begun, labels + at, end, label)
                is_open ^= 1
                run += is_open
                begun, label = at, regions.labels[run] & -is_open
        paint(labels + begun, labels + columns, end, 0)
        labels += columns
        if must_stop(pulse, columns + 16):
            return STOPPED
    return 0


cdef inline void paint(
    int32_t* at, const int32_t* last, const int32_t* end, int32_t label
) noexcept nogil:
    if unlikely(end - last < LANES):
        while at < last:
            at[0] = label
            at += 1
        return
    while True:
        (<lanes*>at)[0] = every_lane(label)
        at += LANES
        if at >= last:
            return
