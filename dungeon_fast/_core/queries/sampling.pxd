"""Tells from a few samples whether a grid is made of corridors, which decides between engines."""

from libc.stdint cimport uint64_t

from ..grid.bitmap cimport SPAN, Grid, level_step, low_bits, open_from, row_step
from ..simd.simd cimport bit_count

cdef enum:
    # A fork is an open cell with three ways or more. In corridors, fewer than one in this many are.
    FORK_SHARE = 6
    SAMPLES = 12  # in a small grid; more mistake fewer grids, and take longer


cdef enum Corridors:
    UNKNOWN
    FEW
    SOME  # a sixth of the samples have next to no fork
    MOSTLY


cdef inline Corridors sample_corridors(const Grid* grid) noexcept nogil:
    cdef Py_ssize_t[3] steps = [1, row_step(grid), level_step(grid)]
    cdef Py_ssize_t sample, cell, axis, side, cells = 0, forks = 0, thin = 0
    cdef Py_ssize_t samples = min(<int>SAMPLES + (grid.size >> 12), grid.size // SPAN // 4 + 1, 256)
    cdef uint64_t open, near, one, two, three
    for sample in range(samples):
        cell = grid.size * ((sample + 1) * 40503 & 0xFFFF) >> 16  # golden steps meet no lattice
        open, one, two, three = open_from(grid, cell) & low_bits(SPAN), 0, 0, 0
        for axis in range(3):
            for side in range(-1, 2, 2):
                near = open_from(grid, cell + side * steps[axis]) if steps[axis] else 0
                three, two, one = three | two & near, two | one & near, one | near
        cells, forks = cells + bit_count(open), forks + bit_count(open & three)
        thin += 2 * FORK_SHARE * bit_count(open & three) + 2 < bit_count(open & two)
    if FORK_SHARE * forks < cells:
        return MOSTLY
    return SOME if 6 * thin >= samples >= SAMPLES else FEW
