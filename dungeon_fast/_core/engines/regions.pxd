"""An index of a map: which cells can reach one another, by union-find over runs of open cells.

A run is a stretch of open cells in a row. Two runs are united wherever a move leads from one to
the other, so the sets are exactly those that moves connect. As a shortcut it applies to one pair,
on a map whose regions are built, and answers only if the ends lie apart.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t

from ..grid.bitmap cimport (
    SPAN, Grid, cell_at, cell_of, is_open, low_bits, open_from, open_vector, volume, word_count,
)
from ..grid.cells cimport Cell, Index, Triple
from ..grid.memory cimport CACHE_LINE, Block, divide_up, reserve_lines
from ..grid.moves cimport COLUMNS, CUBE, LEVELS, ROWS, STAY, Moves, axes_of, offset_of
from ..grid.work cimport Work, charge_to_indexes, count_work
from ..model.map cimport Map, publish, published
from ..model.neighbours cimport Neighbour, list_neighbours
from ..model.query cimport FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered
from ..model.scratch cimport Scratch, borrow_draft
from ..simd.simd cimport (
    LANES, WORDS, any_bit, bit_count, every_lane, lanes, lowest_bit, unlikely, words,
)

cdef enum:
    REGION_WORD_CYCLES = 100  # to label 64 cells of an average map
    SEAM_CYCLES = 200  # for a cell at a seam


cdef struct WordRuns:
    # For one word of the bitmap.
    uint64_t firsts  # the cells that begin a run
    uint32_t before  # how many runs begin in earlier words


cdef struct Regions:
    const WordRuns* runs
    const uint32_t* labels  # by run; both count from 1
    Py_ssize_t count


cdef struct Join:
    # A move to an earlier row. For a diagonal, also the other corners of its square or cube.
    Py_ssize_t step
    Py_ssize_t[6] corners
    Py_ssize_t corner_count


cdef inline Outcome regions(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Regions* index = <const Regions*>published(&map.regions)
    cdef uint32_t source_run = run_at(index.runs, query.sources.items[0])
    cdef uint32_t target_run = run_at(index.runs, query.targets.items[0])
    if index.labels[source_run] == index.labels[target_run]:
        return GAVE_UP
    return answered(result, TRAPPED)


cdef inline uint32_t run_at(const WordRuns* runs, Cell cell) noexcept nogil:
    """The number of an open cell's run, which is how many runs begin at it or before it."""
    return runs[cell >> 6].before + bit_count(runs[cell >> 6].firsts << (63 - (cell & 63)))


cdef inline uint64_t firsts_in(const Grid* grid, Py_ssize_t word) noexcept nogil:
    return grid.open[word] & ~(grid.open[word] << 1 | grid.open[word - 1] >> 63)


cdef inline Py_ssize_t region_cycles(const Grid* grid) noexcept nogil:
    return REGION_WORD_CYCLES * word_count(grid)


cdef inline const Regions* regions_of(Map* map, Scratch* scratch) except NULL nogil:
    cdef Py_ssize_t began = scratch.work.cycles
    if published(&map.regions) == NULL:
        build_regions(map, scratch)
        charge_to_indexes(&scratch.work, began)
    return <const Regions*>published(&map.regions)


cdef inline int build_regions(Map* map, Scratch* scratch) except -1 nogil:
    """Find and publish the regions, numbered from 1 in the order of their first cells."""
    cdef Grid grid = map.grid
    cdef Py_ssize_t word, run, run_count = 0
    for word in range(word_count(&grid)):
        run_count += bit_count(firsts_in(&grid, word))
    cdef Block* draft = borrow_draft(scratch)
    cdef size_t runs_size = sizeof(WordRuns) * word_count(&grid)
    cdef char* memory = <char*>reserve_lines(
        draft, CACHE_LINE + runs_size + sizeof(uint32_t) * (run_count + 1)
    )
    cdef WordRuns* runs = <WordRuns*>(memory + CACHE_LINE)
    cdef uint32_t* parents = <uint32_t*>(memory + CACHE_LINE + runs_size)
    cdef uint32_t before = 0
    for word in range(word_count(&grid)):
        runs[word] = WordRuns(firsts_in(&grid, word), before)
        before += bit_count(runs[word].firsts)
    for run in range(run_count + 1):
        parents[run] = run

    cdef Join[STAY] joins
    cdef Py_ssize_t vector, i, join_count = list_joins(&grid, map.moves, joins)
    for vector in range(divide_up(word_count(&grid), WORDS)):
        for i in range(join_count):
            unite_words(grid.open, runs, parents, WORDS * vector, &joins[i])
        count_work(&scratch.work, WORDS * REGION_WORD_CYCLES)
    if map.seams:
        unite_across_seams(map, runs, parents, &scratch.work)

    # Each parent gives way to a label, in place: a run's parent has its label by then.
    cdef Py_ssize_t count = 0
    cdef bint is_root
    for run in range(1, run_count + 1):
        is_root = parents[run] == run
        count += is_root  # a branch would be a coin toss
        parents[run] = count if is_root else parents[parents[run]]
    (<Regions*>memory)[0] = Regions(runs, parents, count)
    publish(&map.regions, draft, memory)
    return 0


cdef inline int list_joins(const Grid* grid, Moves moves, Join* joins) noexcept nogil:
    """List the moves to earlier rows that can unite runs, and return how many there are.

    A diagonal that cuts no corner is left out: it joins nothing new.
    """
    cdef int move, part, axes, count = 0
    cdef Join* join
    cdef Triple offset
    for move in range(STAY - 1):  # the move just before STAY goes west, within a run
        if not moves.permitted >> move & 1:
            continue
        offset = offset_of(move)
        axes = axes_of(move)
        join = &joins[count]
        join.step = cell_at(grid, offset)
        join.corner_count = 0
        for part in range(1, axes):
            if part & axes == part:
                join.corners[join.corner_count] = cell_at(grid, part_of(offset, part))
                join.corner_count += 1
        if moves.cuts_corners or join.corner_count == 0:
            count += 1
    return count


cdef inline Triple part_of(Triple offset, int axes) noexcept nogil:
    return Triple(
        offset.level if axes & LEVELS else 0,
        offset.row if axes & ROWS else 0,
        offset.column if axes & COLUMNS else 0,
    )


cdef inline void unite_words(
    const uint64_t* open, const WordRuns* runs, uint32_t* parents, Py_ssize_t first_word,
    const Join* join,
) noexcept nogil:
    """Unite the runs that one move joins, for all the cells of a vector of words."""
    open += first_word
    cdef words joined = open_vector(open, 0) & open_vector(open, join.step)
    cdef Py_ssize_t i
    for i in range(join.corner_count):  # by an open corner, shorter moves join the same cells
        joined &= ~open_vector(open, join.corners[i])
    if not any_bit(<lanes>joined):
        return
    cdef uint64_t[WORDS] firsts  # cells side by side join the same two runs, so one is enough
    cdef uint64_t bits
    cdef Cell cell
    (<words*>firsts)[0] = joined & ~(joined << 1)
    for i in range(WORDS):
        bits = firsts[i]
        while bits:
            cell = 64 * (first_word + i) + lowest_bit(bits)
            bits &= bits - 1
            unite(parents, run_at(runs, cell), run_at(runs, cell + join.step))


cdef inline int unite_across_seams(
    const Map* map, const WordRuns* runs, uint32_t* parents, Work* work
) except -1 nogil:
    """Unite the runs that moves across a wrapped edge join.

    Such a move has one of its ends in the first slice of an axis that wraps.
    """
    cdef Neighbour[CUBE] neighbours
    cdef Triple shape = map.grid.shape
    cdef Py_ssize_t level, row, column, columns, i
    cdef Cell cell
    for level in range(shape.level):
        for row in range(shape.row):
            columns = 1 if map.seams & COLUMNS else 0
            if (map.seams & LEVELS and level == 0) or (map.seams & ROWS and row == 0):
                columns = shape.column
            for column in range(columns):
                cell = cell_at(&map.grid, Triple(level, row, column))
                if is_open(&map.grid, cell):
                    for i in range(list_neighbours(map, cell, neighbours)):
                        unite(parents, run_at(runs, cell), run_at(runs, neighbours[i].cell))
                count_work(work, SEAM_CYCLES)
    return 0


cdef inline void unite(uint32_t* parents, uint32_t one, uint32_t other) noexcept nogil:
    """Unite the sets of two runs, by Rem's algorithm.

    A parent is never a later run, so a region's root is its first.
    """
    cdef uint32_t above
    while parents[one] != parents[other]:
        if parents[one] < parents[other]:
            one, other = other, one
        above = parents[one]
        parents[one] = parents[other]
        if above == one:
            return
        one = above


cdef inline Py_ssize_t label_regions(Map* map, int32_t* labels, Scratch* scratch) except -1 nogil:
    cdef const Regions* index = regions_of(map, scratch)
    paint_regions(index, map.grid, labels, &scratch.work)
    return index.count


cdef inline int paint_regions(
    const Regions* index, Grid grid, int32_t* labels, Work* work
) except -1 nogil:
    """Write each cell's region by Index, and 0 for rock."""
    cdef Py_ssize_t columns = grid.shape.column
    cdef const int32_t* end = labels + volume(&grid)
    cdef Py_ssize_t row, part, first, painted, column, run = 0
    cdef uint64_t bits, changes, in_run
    cdef int32_t label = 0
    cdef Cell cell
    for row in range(volume(&grid) // columns):
        cell = cell_of(&grid, Index(row * columns))
        painted = 0
        in_run = 0
        for part in range(columns // SPAN + 1):  # up to the rock that ends the row
            first = part * SPAN
            bits = open_from(&grid, cell + first)
            changes = (bits ^ (bits << 1 | in_run)) & low_bits(min(columns + 1 - first, <int>SPAN))
            while changes:
                column = first + lowest_bit(changes)
                changes &= changes - 1
                paint(labels + painted, labels + column, end, label)
                painted = column
                in_run ^= 1
                run += in_run
                label = index.labels[run] & -in_run  # 0 in a gap, without a branch
        paint(labels + painted, labels + columns, end, 0)
        labels += columns
        count_work(work, columns + 16)
    return 0


cdef inline void paint(
    int32_t* at, const int32_t* last, const int32_t* end, int32_t label
) noexcept nogil:
    """Fill the cells from `at` to `last` with a label.

    It writes whole vectors, except near the array's `end`. The next call paints over the excess.
    """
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
