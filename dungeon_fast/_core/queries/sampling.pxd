"""Tells from a few samples whether a grid is made of corridors, which decides between engines."""

from libc.stdint cimport uint64_t

from ..grid.bitmap cimport SPAN, Grid, level_step, low_bits, open_from, row_step
from ..simd.simd cimport bit_count

cdef enum:
    # A fork is an open cell with three ways or more. In corridors, fewer than one in this many
    # are. In a volume, few loops are enough to give the wavefront short cuts.
    FLAT_FORKS = 6
    VOLUME_FORKS = 12
    THICK = 16  # levels and rows of a volume
    # The share of cells with two ways, times that of cells with all, is below one in this many
    # where rock is scattered evenly.
    FLAT_MIX = 10
    VOLUME_MIX = 24
    SAMPLES = 12  # in a small grid; more mistake fewer grids, and take longer


cdef enum Corridors:
    UNKNOWN
    FEW
    SOME  # beside halls
    MOSTLY


cdef inline Corridors sample_corridors(const Grid* grid) noexcept nogil:
    cdef Py_ssize_t[3] steps = [1, row_step(grid), level_step(grid)]
    cdef Py_ssize_t sample, cell, axis, side, cells = 0, forks = 0, thin = 0, roomy = 0
    cdef Py_ssize_t samples = min(<int>SAMPLES + (grid.size >> 12), grid.size // SPAN // 4 + 1, 256)
    cdef uint64_t open, near, one, two, three, every
    for sample in range(samples):
        cell = grid.size * ((sample + 1) * 40503 & 0xFFFF) >> 16  # golden steps meet no lattice
        every = open = open_from(grid, cell) & low_bits(SPAN)
        one = two = three = 0
        for axis in range(3):
            for side in range(-1, 2 if steps[axis] else -1, 2):
                near = open_from(grid, cell + side * steps[axis])
                three, two, one = three | two & near, two | one & near, one | near
                every &= near
        cells, forks = cells + bit_count(open), forks + bit_count(open & three)
        thin, roomy = thin + bit_count(open & two & ~three), roomy + bit_count(every)
    cdef bint is_thick = min(grid.shape.level, grid.shape.row) >= THICK
    if (VOLUME_FORKS if is_thick else FLAT_FORKS) * forks < cells:
        return MOSTLY
    cdef Py_ssize_t mix = VOLUME_MIX if grid.shape.level > 1 else FLAT_MIX
    return SOME if samples >= SAMPLES and mix * thin * roomy > cells * cells else FEW
