"""How the wavefront lays cells out in vectors: skewed, and flipped so that the exit lies ahead.

A lane holds a strip: 32 columns of one row. A strip depends on those behind it along two axes, the
outer and the inner one, so the lanes of one vector cannot hold neighbours. Each lane lags instead:

    step        0  1  2  3
    lane 0      0  1  2          (the place along the outer axis)
    lane 1         0  1  2

The inner axis runs across the lanes. If it is longer than a vector, each step has `depth` vectors,
and place `depth * lane + j` lies in vector j of step `outer + skew * lane`.

In a volume, the two axes are the levels and the rows, and each 32 columns have a sheet of steps of
their own. In a flat map they are the rows and the strips, and there is only one sheet.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.bitmap cimport Grid, low_bits, open_from
from ...grid.cells cimport Cell, Triple
from ...grid.memory cimport clear_lines, divide_up
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport LANES, VECTOR_BYTES, lanes, loose_word

cdef enum:
    STRIP = 32
    # The planes may take a byte for each cell. A thin map, which wastes most lanes, may take this
    # many bytes too, if a vector still holds this many cells.
    THIN_PLANES = 1 << 20
    THIN_VECTOR = 16


cdef struct Span:
    Py_ssize_t first, end  # it is empty if it ends at 0


cdef struct PlaneAxis:
    Py_ssize_t side, pitch
    bint is_flipped


cdef struct Place:
    # A position in the planes' own terms. In a flat map, `inner` is 0: the column tells the strip.
    Py_ssize_t outer, inner, column


cdef struct Planes:
    PlaneAxis outer, inner
    bint is_flat
    bint is_swapped  # the rows are the outer axis, since that fills the lanes better
    bint is_mirrored  # the columns are flipped
    Py_ssize_t depth, skew, steps, strips, sheets
    Py_ssize_t sheet_size  # in vectors, with `skew` steps of zeros that part it from the next
    lanes* open
    lanes* reached
    Span* changed  # for each sheet, the steps that its last pass changed


cdef inline Py_ssize_t skew_for(Py_ssize_t depth) noexcept nogil:
    """The number of steps by which each lane lags behind the one before.

    With 2, a step of many vectors need not wait for the last vector of the step before.
    """
    return 2 if depth > 2 else 1


cdef inline Py_ssize_t steps_in_sheet(
    Py_ssize_t outer, uint32_t inner, uint32_t depth
) noexcept nogil:
    return outer + skew_for(depth) * ((inner - 1) // depth)


cdef inline Py_ssize_t vectors_in_sheet(Py_ssize_t outer, Py_ssize_t inner) noexcept nogil:
    cdef uint32_t depth = divide_up(inner, LANES)
    return (steps_in_sheet(outer, inner, depth) + skew_for(depth)) * depth


cdef inline bint fills_vectors(Triple shape) noexcept nogil:
    """Whether enough of the planes would be cells for the wavefront to pay."""
    cdef Py_ssize_t strips = divide_up(shape.column, STRIP)
    cdef Py_ssize_t vectors
    if shape.level == 1:
        vectors = vectors_in_sheet(shape.row, strips)
    else:
        vectors = strips * min(
            vectors_in_sheet(shape.level, shape.row), vectors_in_sheet(shape.row, shape.level)
        )
    cdef Py_ssize_t cells = shape.level * shape.row * shape.column
    cdef Py_ssize_t size = 2 * VECTOR_BYTES * vectors
    return size <= cells or (size <= THIN_PLANES and THIN_VECTOR * (vectors - 32) <= cells)


cdef inline int borrow_planes(
    Planes* planes, Scratch* scratch, const Grid* grid, Triple start, Triple exit
) except -1 nogil:
    """Lay the planes out in the scratch's memory, with the map loaded and nothing reached."""
    cdef Triple shape = grid.shape
    cdef PlaneAxis levels = PlaneAxis(shape.level, grid.level_pitch, is_flipped=exit.level < start.level)
    cdef PlaneAxis rows = PlaneAxis(shape.row, grid.row_pitch, is_flipped=exit.row < start.row)
    planes.is_flat = shape.level == 1
    planes.is_mirrored = exit.column < start.column
    planes.is_swapped = planes.is_flat or (
        vectors_in_sheet(shape.row, shape.level) < vectors_in_sheet(shape.level, shape.row)
    )
    planes.strips = divide_up(shape.column, STRIP)
    planes.outer = rows if planes.is_swapped else levels
    if planes.is_flat:
        planes.inner = PlaneAxis(planes.strips, STRIP, is_flipped=planes.is_mirrored)
        planes.sheets = 1
    else:
        planes.inner = levels if planes.is_swapped else rows
        planes.sheets = planes.strips
    planes.depth = divide_up(planes.inner.side, LANES)
    planes.skew = skew_for(planes.depth)
    planes.steps = steps_in_sheet(planes.outer.side, planes.inner.side, planes.depth)
    planes.sheet_size = (planes.steps + planes.skew) * planes.depth

    cdef Py_ssize_t guard = planes.skew * planes.depth
    cdef Py_ssize_t plane = planes.sheets * planes.sheet_size + guard
    cdef size_t size = 2 * plane * sizeof(lanes) + (planes.sheets + 2) * sizeof(Span)
    cdef lanes* memory = <lanes*>borrow_array(scratch, size)
    clear_lines(memory, size)
    planes.open = memory + guard
    planes.reached = memory + plane + guard
    planes.changed = <Span*>(memory + 2 * plane) + 1  # an empty one stands at either end
    load_open(planes[0], grid[0])
    return 0


cdef inline Py_ssize_t along(PlaneAxis axis, Py_ssize_t position) noexcept nogil:
    return axis.side - 1 - position if axis.is_flipped else position


cdef inline Place place_of(const Planes* planes, Triple position) noexcept nogil:
    if planes.is_swapped:
        position.level, position.row = position.row, position.level
    cdef Place place = Place(along(planes.outer, position.level), 0, position.column)
    if not planes.is_flat:
        place.inner = along(planes.inner, position.row)
    if planes.is_mirrored:
        place.column = STRIP * planes.strips - 1 - position.column
    return place


cdef inline Py_ssize_t sheet_at(const Planes* planes, Place place) noexcept nogil:
    return 0 if planes.is_flat else place.column // STRIP


cdef inline Py_ssize_t lane_at(const Planes* planes, Place place) noexcept nogil:
    """The lane that holds a place, counted through a whole plane."""
    cdef uint32_t inner = place.column // STRIP if planes.is_flat else place.inner
    cdef uint32_t depth = planes.depth
    cdef Py_ssize_t lane = inner // depth
    cdef Py_ssize_t step = place.outer + planes.skew * lane
    cdef Py_ssize_t vector = sheet_at(planes, place) * planes.sheet_size + step * depth
    return (vector + inner % depth) * LANES + lane


cdef inline lanes mirrored(lanes bits) noexcept nogil:
    bits = bits >> 16 | bits << 16
    bits = bits >> 8 & 0x00FF00FFU | bits << 8 & 0xFF00FF00U
    bits = bits >> 4 & 0x0F0F0F0FU | bits << 4 & 0xF0F0F0F0U
    bits = bits >> 2 & 0x33333333U | bits << 2 & 0xCCCCCCCCU
    return bits >> 1 & 0x55555555U | bits << 1 & 0xAAAAAAAAU


cdef inline void load_open(Planes planes, Grid grid) noexcept nogil:
    cdef Py_ssize_t strip, column, inner, i
    cdef Cell cell
    for strip in range(planes.strips):
        column = STRIP * (planes.strips - 1 - strip if planes.is_mirrored else strip)
        for inner in range(1 if planes.is_flat else planes.inner.side):
            cell = column + along(planes.outer, 0) * planes.outer.pitch
            if not planes.is_flat:
                cell += along(planes.inner, inner) * planes.inner.pitch
            load_lane(
                &planes, &grid, cell, low_bits(grid.shape.column - column),
                <uint32_t*>planes.open + lane_at(&planes, Place(0, inner, STRIP * strip)),
            )
    if planes.is_mirrored:
        for i in range(planes.sheets * planes.sheet_size):
            planes.open[i] = mirrored(planes.open[i])


cdef inline void load_lane(
    const Planes* planes, const Grid* grid, Cell cell, uint32_t inside, uint32_t* lane
) noexcept nogil:
    """Copy the strip at `cell`, and all that follow it along the outer axis."""
    cdef Py_ssize_t i, stride = planes.depth * LANES
    cdef Py_ssize_t step = -planes.outer.pitch if planes.outer.is_flipped else planes.outer.pitch
    if step % 8:
        for i in range(planes.outer.side):
            lane[i * stride] = open_from(grid, cell + i * step) & inside
        return
    cdef const uint8_t* bytes = <const uint8_t*>grid.open + (cell >> 3)
    cdef int shift = cell & 7  # the same for all, which halves the work
    for i in range(planes.outer.side):
        lane[i * stride] = (<const loose_word*>(bytes + i * (step >> 3)))[0] >> shift & inside
