"""How the wavefront lays cells out in planes of bits.

Colour the cells like a chessboard. A front from one start has one colour, and the next
the other, so a plane holds one colour only, and two slices share a 32-bit lane:

    slice 2k      a . c . e .
    slice 2k + 1  . B . D . F
    lane          a B c D e F

Bits run along the axis `across`, cut into strips of 32. Within a strip, lanes run along
the axis `inner`, and pairs of slices along `outer`.
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from .grid cimport Grid, Triple, low_bits, open_from, place_of
from .memory cimport Block, reserve_dense
from .simd cimport GATHER_PITCH, LANES, every_lane, gather_lanes, lanes, pick_bits

cdef enum:
    LEVEL, ROW, COLUMN
    # Rows this short would leave a lane nearly empty, so bits run down the rows instead.
    NARROW = 8


cdef struct Axis:
    int name  # LEVEL, ROW or COLUMN
    Py_ssize_t side, pitch


cdef struct Planes:
    Axis outer, inner, across
    Py_ssize_t strips
    # In lanes. `pair` is even, or 1 where there is no inner axis. Zeros lie between the
    # strips of a plane: `guard` lanes before each, and a whole strip after the last.
    Py_ssize_t pair, used, guard, strip, plane
    uint32_t* open  # a plane for each colour; NULL until loaded
    uint32_t* fronts  # likewise


cdef struct Spot:
    Py_ssize_t colour, strip, lane, bit


cdef inline Py_ssize_t whole_vectors(Py_ssize_t lane_count) noexcept nogil:
    return (lane_count + LANES - 1) & -LANES


cdef inline lanes vector(const uint32_t* at) noexcept nogil:
    return (<const lanes*>at)[0]


cdef inline void plan_planes(Planes* planes, const Grid* grid) noexcept nogil:
    cdef Axis outer = Axis(LEVEL, grid.shape.level, grid.level_pitch)
    cdef Axis inner = Axis(ROW, grid.shape.row, grid.row_pitch)
    cdef Axis across = Axis(COLUMN, grid.shape.column, 1)
    if across.side <= NARROW and min(outer.side, inner.side) > 3 * NARROW:
        inner, across = across, inner
    elif outer.side == 1 or inner.side > 4 * outer.side:  # only `outer` is trimmed to the front
        outer, inner = inner, outer
    planes.outer, planes.inner, planes.across = outer, inner, across
    planes.strips = (across.side + 31) // 32
    planes.pair = 1 if inner.side == 1 else (inner.side + 2) & -2
    if 3 * whole_vectors(planes.pair) <= 4 * planes.pair:  # aligned loads are worth a third more
        planes.pair = whole_vectors(planes.pair)
    planes.used = whole_vectors((outer.side + 1) // 2 * planes.pair)
    planes.guard = whole_vectors(planes.pair)
    planes.strip = planes.guard + planes.used
    planes.plane = (planes.strips + (planes.strips > 1)) * planes.strip + planes.guard
    planes.open = NULL


cdef inline size_t plane_bytes(const Planes* planes) noexcept nogil:
    """Of all four."""
    return 4 * 4 * planes.plane


cdef inline Spot spot_of(const Planes* planes, const Grid* grid, uint32_t cell) noexcept nogil:
    cdef Triple place = place_of(grid, cell)
    cdef Py_ssize_t[3] along
    along[LEVEL], along[ROW], along[COLUMN] = place.level, place.row, place.column
    return Spot(
        colour=(place.level + place.row + place.column) & 1,
        strip=along[planes.across.name] >> 5,
        lane=(along[planes.outer.name] >> 1) * planes.pair + along[planes.inner.name],
        bit=along[planes.across.name] & 31,
    )


cdef inline Py_ssize_t cell_at(const Planes* planes, Spot spot) noexcept nogil:
    cdef uint32_t pair = <uint32_t>spot.lane // <uint32_t>planes.pair
    cdef Py_ssize_t inner = spot.lane - pair * planes.pair
    return (
        (2 * pair + ((spot.colour + inner + spot.bit) & 1)) * planes.outer.pitch
        + inner * planes.inner.pitch
        + (32 * spot.strip + spot.bit) * planes.across.pitch
    )


cdef inline Py_ssize_t offset_of(const Planes* planes, Spot spot) noexcept nogil:
    """In lanes, from `open` or `fronts`."""
    return spot.colour * planes.plane + spot.strip * planes.strip + spot.lane


cdef inline lanes even_slice(const Planes* planes, int colour) noexcept nogil:
    """The bits of a vector that belong to the first slice of each pair."""
    cdef uint32_t[LANES] flips
    cdef int lane
    for lane in range(LANES):
        flips[lane] = -(lane & 1)
    return every_lane(<uint32_t>0x55555555 << colour) ^ (
        vector(flips) & every_lane(-(planes.pair > 1))
    )


cdef inline bint load_planes(Planes* planes, const Grid* grid, Block* block) noexcept nogil:
    """Fill the planes of open cells. False if memory has run out."""
    cdef uint32_t* memory = <uint32_t*>reserve_dense(block, plane_bytes(planes))
    if memory == NULL:
        return False
    memset(memory, 0, plane_bytes(planes) // 2)
    planes.open = memory + planes.guard
    planes.fronts = planes.open + 2 * planes.plane

    # First the even slices go to one plane and the odd ones to the other.
    cdef Planes plan = planes[0]
    cdef Py_ssize_t outer, strip, at
    for outer in range(plan.outer.side):
        for strip in range(plan.strips):
            load_lanes(
                plan.open + offset_of(&plan, Spot(outer & 1, strip, (outer >> 1) * plan.pair, 0)),
                grid[0], outer * plan.outer.pitch + 32 * strip * plan.across.pitch,
                plan.inner, min(32, plan.across.side - 32 * strip), plan.across.pitch,
            )

    # Then they trade bits, so that each holds one colour.
    cdef lanes traded, odd_slice = even_slice(planes, 1)
    cdef lanes* one = <lanes*>plan.open
    cdef lanes* two = <lanes*>(plan.open + plan.plane)
    for at in range(plan.strips * plan.strip // LANES):
        traded = (one[at] ^ two[at]) & odd_slice
        one[at] ^= traded
        two[at] ^= traded
    return True


cdef inline void load_lanes(
    uint32_t* out, Grid grid, Py_ssize_t cell, Axis inner, Py_ssize_t bits, Py_ssize_t bit_pitch
) noexcept nogil:
    """One slice of one strip. May write zeros over the LANES lanes after it."""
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
