"""One sweep over the box between the ends, in search of a route without a detour.

This is the first pass of Hadlock's minimum-detour search (1977), on a word of cells at a time. It
applies to one start and straight moves, and makes for the exit that would be nearest without rock.
It is exact because no route beats the Manhattan distance. If it finds none that short, it gives
up; so it is free to keep to a band of rows along the box's diagonal.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport SPAN, Grid, cell_at, low_bits, nearest_of, open_from
from ..grid.cells cimport Cell, Triple, manhattan
from ..grid.memory cimport divide_up
from ..grid.work cimport count_work, prefetch_lines
from ..model.map cimport Map
from ..model.query cimport FAILED, GAVE_UP, Outcome, Query, Result, answered, first_position
from ..model.scratch cimport Scratch, borrow_array
from ..simd.simd cimport bit_count

cdef enum:
    # The band has BAND + rows / BAND_SHARE rows on each side of the diagonal. A wider one finds
    # a way through more rock, and costs more where there is none.
    BAND = 3
    BAND_SHARE = 10
    # The same, where at least three quarters of the cells along the diagonal are open.
    OPEN_BAND = 2
    OPEN_BAND_SHARE = 40
    SWEEP_PROBES = 3  # by which that is judged
    LONG_SIDE = 16
    SWEPT_WORD_CYCLES = 5


cdef struct BoxAxis:
    # The box's levels or its rows, from the first end to the last.
    Py_ssize_t count, step


cdef struct Reached:
    # The cells reached in the latest slice of the box, by row and word, after a row of zeros.
    uint64_t* bits
    Py_ssize_t rows, words
    Py_ssize_t live_words  # of each row; the others are not even cleared, so a dead end is cheap


cdef inline void widen(Reached* reached) noexcept nogil:
    cdef Py_ssize_t row
    for row in range(-1, reached.rows):
        reached.bits[row * reached.words + reached.live_words] = 0
    reached.live_words += 1


cdef inline BoxAxis axis_between(
    Py_ssize_t first, Py_ssize_t last, Py_ssize_t pitch
) noexcept nogil:
    return BoxAxis(last - first + 1, pitch) if first <= last else BoxAxis(first - last + 1, -pitch)


cdef inline uint64_t run_east(uint64_t reached, uint64_t open) noexcept nogil:
    """Extend cells to the end of their open runs, by the carry of an addition.

        open     0111101110    (east is to the left)
        reached  0000100000
        sum      1000001110
        result   0111100000
    """
    reached &= open
    return open & ~(open + reached) | reached


cdef inline double open_share(
    const Grid* grid, Cell corner, BoxAxis slices, BoxAxis rows
) noexcept nogil:
    """The share of the cells that are open, in a few rows along the box's diagonal."""
    cdef Py_ssize_t probe, open = 0
    cdef Cell cell
    for probe in range(1, SWEEP_PROBES + 1):  # at each quarter of it
        cell = corner + (slices.count * probe >> 2) * slices.step
        cell += (rows.count * probe >> 2) * rows.step
        open += bit_count(open_from(grid, cell) & low_bits(SPAN))
    # Of the bits that were counted, some are padding.
    return <double>(open * grid.row_pitch) / (SWEEP_PROBES * SPAN * grid.shape.column)


cdef inline Py_ssize_t band_for(double share, BoxAxis rows) noexcept nogil:
    if share > 0.75:
        return OPEN_BAND + rows.count // OPEN_BAND_SHARE
    return BAND + rows.count // BAND_SHARE


cdef inline bint is_hopeless(
    double share, BoxAxis slices, BoxAxis rows, Py_ssize_t columns
) noexcept nogil:
    """Whether too small a `share` of a long box is open for a route without a detour.

    In scattered rock, such routes exist only if over 43% is open; the test leaves a margin.
    In a wide box, the few cells that were sampled say too little.
    """
    return share < 0.42 and min(slices.count, rows.count, columns) >= LONG_SIDE and columns <= SPAN


cdef inline Outcome sweep(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Grid* grid = &map.grid
    cdef Triple first = first_position(grid, query.sources)
    cdef Triple last = nearest_of(grid, query.targets, first)
    if first.column > last.column:  # carries only run east
        first, last = last, first
    cdef BoxAxis slices = axis_between(first.level, last.level, grid.level_pitch)
    cdef BoxAxis rows = axis_between(first.row, last.row, grid.row_pitch)
    if rows.count > 8 * slices.count:  # keeps `reached` small, and a dead end shows sooner
        slices, rows = rows, slices
    cdef Py_ssize_t columns = last.column - first.column + 1
    cdef Cell cell, corner = cell_at(grid, first)
    cdef double share = open_share(grid, corner, slices, rows)
    if is_hopeless(share, slices, rows, columns):
        return GAVE_UP

    cdef Py_ssize_t words = divide_up(columns, SPAN)
    cdef Reached reached = Reached(bits=NULL, rows=rows.count, words=words, live_words=0)
    reached.bits = <uint64_t*>borrow_array(scratch, sizeof(uint64_t) * words * (rows.count + 1))
    reached.bits += words
    widen(&reached)
    reached.bits[0] = 1

    cdef Py_ssize_t band = band_for(share, rows)
    cdef Py_ssize_t slope = (rows.count << 32) // slices.count + 1  # in fixed point
    cdef Py_ssize_t number, low, high, swept = 0
    cdef BoxAxis in_band
    cdef bint is_alive = True
    for number in range(slices.count):
        low = max((number * slope >> 32) - band, 0)
        high = min(((number + 1) * slope >> 32) + band, rows.count)
        in_band = BoxAxis(high - low, rows.step)
        cell = corner + number * slices.step + low * rows.step
        if words == 1:
            is_alive = sweep_narrow(grid[0], cell, in_band, columns, reached.bits + low)
        else:
            is_alive = sweep_wide(grid[0], cell, in_band, columns, &reached, low)
        swept += in_band.count * reached.live_words
        if not is_alive:
            break
        prefetch_lines(&scratch.work.prefetch, in_band.count * reached.live_words)
    count_work(&scratch.work, SWEPT_WORD_CYCLES * swept)
    if is_alive and reached.live_words == words:
        if reached.bits[words * rows.count - 1] >> (columns - 1) % SPAN & 1:
            return answered(result, manhattan(first, last))
    return GAVE_UP


cdef inline bint sweep_narrow(
    Grid grid, Cell cell, BoxAxis rows, Py_ssize_t columns, uint64_t* reached
) noexcept nogil:
    """Move `reached` on to the slice that begins at `cell`. False if nothing is left of it."""
    cdef uint64_t run = 0, alive = 0
    cdef Py_ssize_t row
    for row in range(rows.count):
        run = run_east(reached[row] | run, open_from(&grid, cell))
        reached[row] = run
        alive |= run
        cell += rows.step
    return (alive & low_bits(columns)) != 0


cdef inline bint sweep_wide(
    Grid grid, Cell cell, BoxAxis rows, Py_ssize_t columns, Reached* reached, Py_ssize_t first_row
) noexcept nogil:
    """Move `reached` on to the next slice, for rows of several words. False if none is left."""
    cdef Py_ssize_t _, word, words = reached.words
    cdef uint64_t* row = reached.bits + first_row * words
    cdef uint64_t carry, run, open, alive = 0
    memset(row - words, 0, sizeof(uint64_t) * reached.live_words)  # that row has left the band
    for _ in range(rows.count):
        carry = 0
        for word in range(words):
            if word == reached.live_words:
                if carry == 0:
                    break
                widen(reached)
            open = open_from(&grid, cell + word * SPAN)
            open &= low_bits(min(SPAN, columns - word * SPAN))
            run = run_east(row[word] | row[word - words] | carry, open)
            row[word] = run
            alive |= run
            carry = run >> (SPAN - 1)
        row += words
        cell += rows.step
    return alive != 0
