"""How the wavefront lays cells out in vectors: skewed, and turned so that the exit lies ahead.

Each lane holds a strip of 32 columns. A lane waits for those behind it on the inner and the outer
axis, so the lanes of a vector work at different places along the outer one. With `depth` vectors
in a step, place `depth * lane + j` of the inner axis lies in vector j of step
`outer + skew * lane`. For a skew of 1:

    step        0  1  2  3
    lane 0      0  1  2          (the place along the outer axis)
    lane 1         0  1  2

In 3D those axes are the levels and the rows, and each strip has a sheet of steps of its own. In a
flat grid they are the rows and the strips, and there is one sheet.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport Grid, Triple, low_bits, open_from
from ...grid.memory cimport Block, reserve_dense, zeroed
from ...simd.simd cimport LANES, lanes, loose_word


cdef struct Span:
    Py_ssize_t first, end  # empty if it ends at 0


cdef struct Axis:
    Py_ssize_t side, pitch
    bint is_turned


cdef struct Planes:
    Axis outer, inner
    bint is_flat
    bint is_swapped  # the rows are the outer axis, since that fills the lanes better
    bint is_mirrored  # the columns are turned
    Py_ssize_t depth, skew, steps, strips, sheets
    Py_ssize_t sheet_size  # in vectors, with `skew` steps of zeros before it
    lanes* open
    lanes* reached
    Span* changed  # for each sheet, the steps that its last pass changed


cdef inline Py_ssize_t skew_for(Py_ssize_t depth) noexcept nogil:
    """With 2, a long step need not wait for the end of the one before it."""
    return 1 + (depth > 2)


cdef inline Py_ssize_t steps_in_sheet(
    Py_ssize_t outer, uint32_t inner, uint32_t depth
) noexcept nogil:
    return outer + skew_for(depth) * ((inner - 1) // depth)


cdef inline Py_ssize_t vectors_in_sheet(Py_ssize_t outer, Py_ssize_t inner) noexcept nogil:
    cdef uint32_t depth = (inner + LANES - 1) // LANES
    return (steps_in_sheet(outer, inner, depth) + skew_for(depth)) * depth


cdef inline Py_ssize_t vectors_in_plane(Triple shape) noexcept nogil:
    cdef Py_ssize_t strips = (shape.column + 31) // 32
    if shape.level == 1:
        return vectors_in_sheet(shape.row, strips)
    return strips * min(
        vectors_in_sheet(shape.level, shape.row), vectors_in_sheet(shape.row, shape.level)
    )


cdef inline bint make_planes(
    Planes* planes, Block* block, const Grid* grid, Triple start, Triple exit
) noexcept nogil:
    """With nothing reached. False if memory has run out."""
    cdef Triple shape = grid.shape
    planes.outer = Axis(shape.level, grid.level_pitch, exit.level < start.level)
    planes.inner = Axis(shape.row, grid.row_pitch, exit.row < start.row)
    planes.is_flat, planes.is_mirrored = shape.level == 1, exit.column < start.column
    planes.sheets = planes.strips = (shape.column + 31) // 32
    planes.is_swapped = (
        vectors_in_sheet(shape.row, shape.level) < vectors_in_sheet(shape.level, shape.row)
    )
    if planes.is_flat:
        planes.outer, planes.inner = planes.inner, Axis(planes.strips, 32, planes.is_mirrored)
        planes.sheets = 1
    elif planes.is_swapped:
        planes.outer, planes.inner = planes.inner, planes.outer
    planes.depth = (planes.inner.side + LANES - 1) // LANES
    planes.skew = skew_for(planes.depth)
    planes.steps = steps_in_sheet(planes.outer.side, planes.inner.side, planes.depth)
    planes.sheet_size = (planes.steps + planes.skew) * planes.depth
    cdef Py_ssize_t guard = planes.skew * planes.depth
    cdef Py_ssize_t plane = planes.sheets * planes.sheet_size + guard
    cdef size_t size = 2 * plane * sizeof(lanes) + (planes.sheets + 2) * sizeof(Span)
    cdef lanes* memory = <lanes*>reserve_dense(block, size)
    if memory == NULL:
        return False
    zeroed(memory, size)
    planes.open, planes.reached = memory + guard, memory + plane + guard
    planes.changed = <Span*>(memory + 2 * plane) + 1
    load_open(planes[0], grid[0])
    return True


cdef inline Py_ssize_t along(Axis axis, Py_ssize_t position) noexcept nogil:
    return axis.side - 1 - position if axis.is_turned else position


cdef inline Triple turned(const Planes* planes, Triple position) noexcept nogil:
    """Along the outer axis, the inner one unless that is the strips', and the columns."""
    if planes.is_swapped or planes.is_flat:
        position.level, position.row = position.row, position.level
    return Triple(
        along(planes.outer, position.level),
        0 if planes.is_flat else along(planes.inner, position.row),
        32 * planes.strips - 1 - position.column if planes.is_mirrored else position.column,
    )


cdef inline Py_ssize_t lane_at(const Planes* planes, Triple at) noexcept nogil:
    """Where a turned position lies in a plane."""
    cdef uint32_t inner = at.column >> 5 if planes.is_flat else at.row, depth = planes.depth
    cdef Py_ssize_t lane = inner // depth, sheet = 0 if planes.is_flat else at.column >> 5
    cdef Py_ssize_t step = at.level + planes.skew * lane
    return (sheet * planes.sheet_size + step * depth + inner % depth) * LANES + lane


cdef inline lanes mirrored(lanes bits) noexcept nogil:
    bits = bits >> 16 | bits << 16
    bits = bits >> 8 & 0x00FF00FFU | bits << 8 & 0xFF00FF00U
    bits = bits >> 4 & 0x0F0F0F0FU | bits << 4 & 0xF0F0F0F0U
    bits = bits >> 2 & 0x33333333U | bits << 2 & 0xCCCCCCCCU
    return bits >> 1 & 0x55555555U | bits << 1 & 0xAAAAAAAAU


cdef inline void load_open(Planes planes, Grid grid) noexcept nogil:
    cdef Py_ssize_t strip, row, column, cell, i, stride = planes.depth * LANES
    cdef Py_ssize_t step = -planes.outer.pitch if planes.outer.is_turned else planes.outer.pitch
    cdef const uint8_t* bytes
    cdef uint32_t* lane
    cdef uint32_t inside
    for strip in range(planes.strips):
        column = 32 * (planes.strips - 1 - strip if planes.is_mirrored else strip)
        inside = low_bits(grid.shape.column - column)
        column += along(planes.outer, 0) * planes.outer.pitch
        for row in range(1 if planes.is_flat else planes.inner.side):
            lane = <uint32_t*>planes.open + lane_at(&planes, Triple(0, row, 32 * strip))
            cell = column + (0 if planes.is_flat else along(planes.inner, row) * planes.inner.pitch)
            if step % 8:
                for i in range(planes.outer.side):
                    lane[i * stride] = open_from(&grid, cell + i * step) & inside
                continue
            bytes = <const uint8_t*>grid.open + (cell >> 3)  # all have the same shift
            for i in range(planes.outer.side):
                lane[i * stride] = (<const loose_word*>(bytes + i * (step >> 3)))[0] >> (
                    cell & 7
                ) & inside
    if planes.is_mirrored:
        for i in range(planes.sheets * planes.sheet_size):
            planes.open[i] = mirrored(planes.open[i])
