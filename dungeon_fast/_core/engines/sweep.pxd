"""One sweep from one cell to another, in search of a route without a detour.

No route beats the Manhattan distance, so one that only ever closes in is the quickest.
A failure proves nothing, so the sweep is free to keep to the rows near the diagonal.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memset

from ..grid.bitmap cimport SPAN, Grid, Triple, low_bits, number_at, open_from
from ..grid.memory cimport Block, release, reserve
from ..grid.pulse cimport Errand, fetch_lines
from ..grid.status cimport NO_MEMORY, UNDECIDED
from ..simd.simd cimport bit_count

cdef enum:
    # The sweep takes in BAND + rows / BAND_SHARE rows on each side of the diagonal. More
    # finds a way through more rock, and costs more where there is none.
    BAND = 3
    BAND_SHARE = 10
    OPEN_BAND = 2  # the same, where the diagonal's rows are at least three quarters open
    PROBES = 3


cdef struct Sweep:
    Block reached


cdef struct Leg:
    Py_ssize_t count, step


cdef inline void release_sweep(Sweep* sweep) noexcept nogil:
    release(&sweep.reached)


cdef inline uint64_t run_east(uint64_t reached, uint64_t open) noexcept nogil:
    """Extend cells to the end of their open runs, by the carry of an addition.

        open     0111101110    (east is to the left)
        reached  0000100000
        sum      1000001110
        result   0111100000
    """
    reached &= open
    return open & ~(open + reached) | reached


cdef inline Leg leg_between(Py_ssize_t first, Py_ssize_t last, Py_ssize_t pitch) noexcept nogil:
    return Leg(last - first + 1, pitch) if first <= last else Leg(first - last + 1, -pitch)


cdef inline Py_ssize_t band_for(
    const Grid* grid, Py_ssize_t start, Leg outer, Leg inner
) noexcept nogil:
    cdef Py_ssize_t probe, open = 0
    for probe in range(1, PROBES + 1):
        open += bit_count(low_bits(SPAN) & open_from(grid, start + (
            (outer.count * probe >> 2) * outer.step + (inner.count * probe >> 2) * inner.step
        )))
    if 4 * open * grid.row_pitch > 3 * PROBES * SPAN * grid.shape.column:
        return OPEN_BAND + inner.count // (4 * BAND_SHARE)
    return BAND + inner.count // BAND_SHARE


cdef inline int sweep_minutes(
    Sweep* sweep, const Grid* grid, Triple first, Triple last, Errand* errand
) noexcept nogil:
    """The Manhattan distance if a route has that length, else a status."""
    if first.column > last.column:  # carries only run east
        first, last = last, first
    cdef Py_ssize_t start = number_at(grid, first)
    cdef Leg outer = leg_between(first.level, last.level, grid.level_pitch)
    cdef Leg inner = leg_between(first.row, last.row, grid.row_pitch)
    if inner.count > 8 * outer.count:  # keeps the scratch small, and a dead end shows sooner
        outer, inner = inner, outer
    cdef Py_ssize_t columns = last.column - first.column + 1, words = (columns - 1) // SPAN + 1
    cdef size_t size = 8 * words * (inner.count + 1)
    if not reserve(&sweep.reached, size):
        return NO_MEMORY

    # The cells reached in one slice of the box, after a row of zeros.
    cdef uint64_t* reached = <uint64_t*>memset(sweep.reached.memory, 0, size) + words
    cdef Py_ssize_t slice_, low, high, band = band_for(grid, start, outer, inner)
    cdef Py_ssize_t slope = (inner.count << 32) // outer.count + 1  # in fixed point
    cdef Leg rows
    reached[0] = 1
    for slice_ in range(outer.count):
        low = max((slice_ * slope >> 32) - band, 0)
        high = min(((slice_ + 1) * slope >> 32) + band, inner.count)
        rows = Leg(high - low, inner.step)
        if not (
            sweep_narrow(grid, start + low * inner.step, rows, columns, reached + low) if words == 1
            else sweep_wide(
                grid, start + low * inner.step, rows, columns, words, reached + low * words
            )
        ):
            return UNDECIDED
        start += outer.step
        fetch_lines(errand, rows.count * words)
    if reached[words * inner.count - 1] >> (columns - 1) % SPAN & 1:
        return outer.count + inner.count + columns - 3
    return UNDECIDED


cdef inline bint sweep_narrow(
    const Grid* grid, Py_ssize_t cell, Leg rows, Py_ssize_t columns, uint64_t* reached
) noexcept nogil:
    """Move `reached` on to the slice at `cell`. False if nothing is left of it."""
    cdef Grid local = grid[0]
    cdef uint64_t run = 0, alive = 0
    cdef Py_ssize_t row
    for row in range(rows.count):
        run = run_east(reached[row] | run, open_from(&local, cell))
        reached[row] = run
        alive |= run
        cell += rows.step
    return alive & low_bits(columns) != 0


cdef inline bint sweep_wide(
    const Grid* grid, Py_ssize_t cell, Leg rows, Py_ssize_t columns, Py_ssize_t words,
    uint64_t* reached,
) noexcept nogil:
    """The same for rows of several words."""
    cdef Grid local = grid[0]
    cdef uint64_t run, open, alive = 0
    cdef Py_ssize_t _, word
    memset(reached - words, 0, 8 * words)  # that row has left the band
    for _ in range(rows.count):
        run = 0
        for word in range(words):
            open = open_from(&local, cell + word * SPAN)
            open &= low_bits(min(SPAN, columns - word * SPAN))
            run = run_east(reached[word] | reached[word - words] | run >> (SPAN - 1), open)
            reached[word] = run
            alive |= run
        reached += words
        cell += rows.step
    return alive != 0
