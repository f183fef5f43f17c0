"""Which cells can reach one another: unites the runs of open cells along the rows that touch."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..grid.bitmap cimport Grid, bits_from, number_at, number_of, volume
from ..grid.field cimport fill_cells
from ..grid.ground cimport axes_of
from ..grid.memory cimport Block, release, reserve_dense
from ..grid.moves cimport STAY, Moves, offset_of, permitted_in
from ..grid.pulse cimport Pulse, must_stop
from ..grid.status cimport NO_MEMORY, STOPPED
from ..simd.simd cimport bit_count, lowest_bit

cdef enum:
    WORD_CYCLES = 100  # to label 64 cells of an average grid


cdef struct Word:
    uint64_t firsts  # the cells that begin a run
    uint32_t before  # the runs that begin in earlier words


cdef struct Regions:
    Block word_block, label_block
    Word* words
    uint32_t* labels  # by run, counted from 1; NULL until built for the grid in use
    Py_ssize_t count


cdef inline void release_regions(Regions* regions) noexcept nogil:
    release(&regions.word_block)
    release(&regions.label_block)


cdef inline Py_ssize_t labelling_cycles(const Grid* grid) noexcept nogil:
    return WORD_CYCLES * (grid.size // 64 + 1)


cdef inline uint32_t run_at(const Word* words, Py_ssize_t cell) noexcept nogil:
    return words[cell >> 6].before + bit_count(words[cell >> 6].firsts << (~cell & 63))


cdef inline uint32_t region_at(const Regions* regions, Py_ssize_t cell) noexcept nogil:
    return regions.labels[run_at(regions.words, cell)]


cdef inline uint64_t word_from(const Grid* grid, Py_ssize_t cell) noexcept nogil:
    return bits_from(grid.open, cell) | bits_from(grid.open, cell + 32) << 32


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


cdef inline void unite_word(
    const Grid* grid, const Word* words, uint32_t* parents, Py_ssize_t word, Py_ssize_t step,
    int aside,
) noexcept nogil:
    """Along a move to an earlier row, which also goes `aside` by -1, 0 or 1 columns."""
    cdef Py_ssize_t cell, first = 64 * word
    cdef uint64_t joined = grid.open[word] & word_from(grid, first + step)
    if aside:  # where either cell of its square is open, the move without `aside` unites them
        joined &= ~word_from(grid, first + aside) & ~word_from(grid, first + step - aside)
    else:
        joined &= ~(joined << 1)
    while joined:
        cell = first + lowest_bit(joined)
        unite(parents, run_at(words, cell), run_at(words, cell + step))
        joined &= joined - 1


cdef inline int build_regions(
    Regions* regions, const Grid* grid, Moves moves, Pulse* pulse
) noexcept nogil:
    """Number them from 1 in the order of their first cells. Returns 0 or a status."""
    cdef Py_ssize_t word, word_count = grid.size // 64 + 1, run, runs = 0, count = 0
    cdef Word* words = <Word*>reserve_dense(&regions.word_block, word_count * sizeof(Word))
    if words == NULL:
        return NO_MEMORY
    for word in range(word_count):
        words[word] = Word(grid.open[word] & ~(grid.open[word] << 1 | grid.open[word - 1] >> 63), runs)
        runs += bit_count(words[word].firsts)
    cdef uint32_t* parents = <uint32_t*>reserve_dense(&regions.label_block, 4 * (runs + 1))
    if parents == NULL:
        return NO_MEMORY
    for run in range(runs + 1):
        parents[run] = run

    cdef Py_ssize_t[STAY] steps
    cdef int[STAY] asides
    cdef int move, earlier = 0
    for move in range(STAY - 1):
        # A diagonal that cuts no corner unites nothing that straight moves do not.
        if permitted_in(grid, moves) >> move & 1 and (
            moves.cuts_corners or bit_count(axes_of(move)) == 1
        ):
            steps[earlier], asides[earlier] = number_at(grid, offset_of(move)), move % 3 - 1
            earlier += 1
    for word in range(word_count):
        if grid.open[word]:
            for move in range(earlier):
                unite_word(grid, words, parents, word, steps[move], asides[move])
        if must_stop(pulse, WORD_CYCLES):
            return STOPPED
    for run in range(1, runs + 1):  # every parent has its label by now
        count += parents[run] == run
        parents[run] = count if parents[run] == run else parents[parents[run]]
    regions.words, regions.labels, regions.count = words, parents, count
    return 0


cdef inline int paint_regions(
    const Regions* regions, const Grid* grid, int32_t* labels, Pulse* pulse
) noexcept nogil:
    """Write each cell's region by index, and 0 for rock. Returns 0 or STOPPED."""
    cdef Py_ssize_t row, cell, first, column, length, i, run = 0, columns = grid.shape.column
    cdef uint64_t bits, carried
    cdef int32_t label
    for row in range(volume(grid) // columns):
        if fill_cells(labels, columns, 0, pulse):
            return STOPPED
        cell, carried = number_of(grid, row * columns), 0
        for first in range(0, columns, 48):
            bits = bits_from(grid.open, cell + first) & (<uint64_t>1 << min(columns - first, 48)) - 1
            run -= carried & bits  # a run that goes on keeps its number
            carried = bits >> 47
            while bits:
                column = lowest_bit(bits)
                length = lowest_bit(~(bits >> column))
                run += 1
                label = regions.labels[run]
                for i in range(first + column, first + column + length):
                    labels[i] = label
                bits &= bits + (bits & -bits)
        labels += columns
    return 0
