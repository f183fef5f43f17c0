"""How the wavefront lays cells out in planes of bits.

Bits run along the axis `across`, cut into strips of 32, and lanes along the axis `inner`.
One plane holds the cells that are even along `inner`, another the odd ones:

    inner        0 1 2 3 4
    even plane   0   1   2    (the lanes of one slice)
    odd plane      0   1

There is a slice for each strip and each position along the axis `outer`. Whichever of the
two is more numerous runs within a layer; the other counts the layers.

`outer` and `across` are turned so that the exit lies ahead. A cell's headway is the sum
of its positions along those two.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from .grid cimport Grid, Triple, low_bits, open_from, place_of
from .memory cimport Block, reserve_dense
from .simd cimport GATHER_PITCH, LANES, gather_lanes, lanes, pick_bits

cdef enum:
    LEVEL, ROW, COLUMN
    # Rows this short would leave a lane nearly empty, so bits run down the rows instead.
    NARROW = 8
    # A flat dungeon up to this wide gives each line a vector of its own. That wastes
    # lanes, but moves along the lines become free.
    RIBBON = 32


cdef struct Axis:
    int name  # LEVEL, ROW or COLUMN
    Py_ssize_t first, side, pitch  # the planes may hold only a part of the grid
    bint is_turned


cdef struct Planes:
    Axis outer, inner, across
    Py_ssize_t corner  # the cell that is first along all three
    Py_ssize_t strips, slices, layers  # `slices` in a layer
    bint strips_are_slices
    # In lanes, and whole vectors. The odd plane's last lane in a slice is rock. Zeros fill
    # a slice after each layer, a layer after the last of several, and a vector at the end.
    Py_ssize_t slice, layer, plane
    uint32_t* open  # the even plane and the odd one; NULL until loaded
    uint32_t* fronts  # likewise
    uint32_t* seeds  # one plane


cdef struct Spot:
    Py_ssize_t parity, layer, slice, lane, bit


cdef inline Py_ssize_t whole_vectors(Py_ssize_t lane_count) noexcept nogil:
    return (lane_count + LANES - 1) & -LANES


cdef inline lanes vector(const uint32_t* at) noexcept nogil:
    return (<const lanes*>at)[0]


cdef inline Axis axis_around(
    int name, Py_ssize_t side, Py_ssize_t pitch, Py_ssize_t start, Py_ssize_t exit,
    Py_ssize_t margin,
) noexcept nogil:
    cdef Py_ssize_t first = max(min(start, exit) - margin, 0)
    return Axis(name, first, min(max(start, exit) + margin + 1, side) - first, pitch, exit < start)


cdef inline void plan_planes(
    Planes* planes, const Grid* grid, uint32_t start, uint32_t exit, Py_ssize_t margin
) noexcept nogil:
    """For the cells in the box between `start` and `exit`, or up to `margin` outside it."""
    cdef Triple a = place_of(grid, start), b = place_of(grid, exit), shape = grid.shape
    cdef Axis outer = axis_around(LEVEL, shape.level, grid.level_pitch, a.level, b.level, margin)
    cdef Axis inner = axis_around(ROW, shape.row, grid.row_pitch, a.row, b.row, margin)
    cdef Axis across = axis_around(COLUMN, shape.column, 1, a.column, b.column, margin)
    if shape.column <= NARROW and min(outer.side, inner.side) > 3 * NARROW:
        inner, across = across, inner
    elif inner.side > 4 * outer.side:  # moves along `inner` take rolls
        outer, inner = inner, outer
    if inner.side == 1 and across.side > RIBBON:
        outer, inner = inner, outer
    planes.outer, planes.inner, planes.across = outer, inner, across
    planes.corner = (
        outer.first * outer.pitch + inner.first * inner.pitch + across.first * across.pitch
    )
    planes.strips = (across.side + 31) // 32
    planes.strips_are_slices = planes.strips > outer.side
    planes.slices, planes.layers = max(planes.strips, outer.side), min(planes.strips, outer.side)
    planes.slice = whole_vectors(inner.side // 2 + 1)
    planes.layer = (planes.slices + 1) * planes.slice
    planes.plane = (planes.layers + (planes.layers > 1)) * planes.layer + LANES
    planes.open = NULL


cdef inline size_t plane_bytes(const Planes* planes) noexcept nogil:
    """Of all five."""
    return 5 * 4 * planes.plane


cdef inline Py_ssize_t turned(bint is_turned, Py_ssize_t position, Py_ssize_t side) noexcept nogil:
    return side - 1 - position if is_turned else position


cdef inline Spot spot_at(
    const Planes* planes, Py_ssize_t outer, Py_ssize_t inner, Py_ssize_t across
) noexcept nogil:
    outer = turned(planes.outer.is_turned, outer, planes.outer.side)
    across = turned(planes.across.is_turned, across, 32 * planes.strips)
    if planes.strips_are_slices:
        return Spot(inner & 1, outer, across >> 5, inner >> 1, across & 31)
    return Spot(inner & 1, across >> 5, outer, inner >> 1, across & 31)


cdef inline Spot spot_of(const Planes* planes, const Grid* grid, uint32_t cell) noexcept nogil:
    cdef Triple place = place_of(grid, cell)
    cdef Py_ssize_t[3] along
    along[LEVEL], along[ROW], along[COLUMN] = place.level, place.row, place.column
    return spot_at(
        planes, along[planes.outer.name] - planes.outer.first,
        along[planes.inner.name] - planes.inner.first,
        along[planes.across.name] - planes.across.first,
    )


cdef inline Py_ssize_t across_of(const Planes* planes, Spot spot) noexcept nogil:
    return 32 * (spot.slice if planes.strips_are_slices else spot.layer) + spot.bit


cdef inline Py_ssize_t headway_of(const Planes* planes, Spot spot) noexcept nogil:
    return across_of(planes, spot) + (spot.layer if planes.strips_are_slices else spot.slice)


cdef inline uint32_t cell_at(const Planes* planes, Spot spot) noexcept nogil:
    cdef Py_ssize_t across = across_of(planes, spot), outer = headway_of(planes, spot) - across
    return planes.corner + (
        turned(planes.outer.is_turned, outer, planes.outer.side) * planes.outer.pitch
        + (2 * spot.lane + spot.parity) * planes.inner.pitch
        + turned(planes.across.is_turned, across, 32 * planes.strips) * planes.across.pitch
    )


cdef inline Py_ssize_t lane_of(const Planes* planes, Spot spot) noexcept nogil:
    """Within its plane."""
    return spot.layer * planes.layer + spot.slice * planes.slice + spot.lane


cdef inline Py_ssize_t offset_of(const Planes* planes, Spot spot) noexcept nogil:
    """In lanes, from `open` or `fronts`."""
    return spot.parity * planes.plane + lane_of(planes, spot)


cdef inline bint load_planes(Planes* planes, const Grid* grid, Block* block) noexcept nogil:
    """Fill the planes of open cells, and spoil the fronts. False if memory has run out."""
    planes.open = <uint32_t*>reserve_dense(block, plane_bytes(planes))
    if planes.open == NULL:
        return False
    planes.fronts = planes.open + 2 * planes.plane
    planes.seeds = planes.open + 4 * planes.plane

    cdef Planes plan = planes[0]
    cdef uint32_t* lines = <uint32_t*>memset(plan.fronts, 0, 2 * 4 * plan.plane)  # even and odd
    cdef Py_ssize_t outer, strip
    for outer in range(plan.outer.side):
        for strip in range(plan.strips):
            load_lanes(
                lines + 2 * lane_of(&plan, spot_at(&plan, outer, 0, 32 * strip)),
                grid[0], plan.corner + outer * plan.outer.pitch + 32 * strip * plan.across.pitch,
                plan.inner, min(32, plan.across.side - 32 * strip), plan.across.pitch,
            )
    if plan.across.is_turned:  # two calls, so that each is compiled to vectors
        part_lines(lines, plan.open, plan.open + plan.plane, plan.plane, True)
    else:
        part_lines(lines, plan.open, plan.open + plan.plane, plan.plane, False)
    return True


cdef inline void part_lines(
    const uint32_t* lines, uint32_t* even, uint32_t* odd, Py_ssize_t count, bint is_turned
) noexcept nogil:
    cdef Py_ssize_t lane
    for lane in range(count):
        even[lane] = reversed_bits(lines[2 * lane]) if is_turned else lines[2 * lane]
        odd[lane] = reversed_bits(lines[2 * lane + 1]) if is_turned else lines[2 * lane + 1]


cdef inline uint32_t reversed_bits(uint32_t bits) noexcept nogil:
    bits = bits >> 16 | bits << 16
    bits = bits >> 8 & 0x00FF00FFU | bits << 8 & 0xFF00FF00U
    bits = bits >> 4 & 0x0F0F0F0FU | bits << 4 & 0xF0F0F0F0U
    bits = bits >> 2 & 0x33333333U | bits << 2 & 0xCCCCCCCCU
    return bits >> 1 & 0x55555555U | bits << 1 & 0xAAAAAAAAU


cdef inline void load_lanes(
    uint32_t* out, Grid grid, Py_ssize_t cell, Axis inner, Py_ssize_t bits, Py_ssize_t bit_pitch
) noexcept nogil:
    """One slice of one strip. May write zeros up to the end of its last vector."""
    cdef uint32_t inside = low_bits(bits)
    cdef Py_ssize_t lane = 0
    if bit_pitch > 1:
        for lane in range(inner.side):
            out[lane] = spread_out_bits(&grid, cell + lane * inner.pitch, bits, bit_pitch)
    elif inner.pitch <= GATHER_PITCH and inner.side > 2:
        while lane < inner.side:
            (<lanes*>(out + lane))[0] = inside & gather_lanes(
                <const uint8_t*>grid.open, cell + lane * inner.pitch, inner.pitch, inner.side - lane
            )
            lane += LANES
    else:
        for lane in range(inner.side):
            out[lane] = open_from(&grid, cell + lane * inner.pitch) & inside


cdef inline uint32_t spread_out_bits(
    const Grid* grid, Py_ssize_t cell, Py_ssize_t count, Py_ssize_t pitch
) noexcept nogil:
    """The bits of `count` cells that lie `pitch` apart, which is at most NARROW + 2."""
    cdef Py_ssize_t done = 0, at_once = 16 if pitch <= 3 else 8 if pitch <= 7 else 4
    cdef uint64_t bits = 0
    while done < count:
        bits |= pick_bits(open_from(grid, cell + done * pitch), pitch, at_once) << done
        done += at_once
    return bits & low_bits(count)
