"""The bit wavefront: a whole front moves on with a few operations a vector.

Its fronts are not cells of equal minutes but of equal lag: minutes less headway. A move
ahead adds no lag, one aside (along `inner`) adds 1, and one back adds 2. So a single
roll carries a front ahead as far as the rock allows, and only the other moves take rolls.

A front lies in one plane and the next in the other. The lags of two neighbours differ by
2 at most, so the front before last is all that a new one must keep out of, and the new
one takes its place.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .planes cimport Planes, Spot, vector
from .simd cimport (
    LANES, any_bit, bit_counts, every_lane, in_register, inlined_void, lanes,
    leading_zeros, lowest_bit, set_lanes,
)

cdef enum:
    # Rolls between two censuses; at most 2 * LANES. Fewer keep the box tighter and notice
    # a thin or dead front sooner, at the price of a pass each.
    CENSUS_ROLLS = 8
    BACK_MOVES = CENSUS_ROLLS // 2


cdef struct Span:
    Py_ssize_t first, end


cdef struct Box:
    Span layers, slices, lanes  # the lanes in whole vectors


cdef struct Wave:
    Planes planes
    Py_ssize_t lag, parity  # of the newest front
    # Holds both fronts, with room to move back or aside until the next census. A roll
    # makes its own room ahead.
    Box box


cdef struct Walk:
    # What a roll reads and writes in one layer, from its first lane.
    uint32_t* front  # holds the one before last, to begin with
    const uint32_t* open
    const uint32_t* seeds
    const uint32_t* aside  # the last front
    const uint32_t* other_side  # the same, a lane on or back
    const uint32_t* behind  # `front` in the layers around
    const uint32_t* ahead


cdef inline void empty_box(Wave* wave) noexcept nogil:
    cdef const Planes* planes = &wave.planes
    wave.box = Box(Span(planes.layers, 0), Span(planes.slices, 0), Span(planes.slice, 0))


cdef inline void fill_box(Wave* wave) noexcept nogil:
    """A box that holds everything needs no census."""
    cdef const Planes* planes = &wave.planes
    wave.box = Box(Span(0, planes.layers), Span(0, planes.slices), Span(0, planes.slice))


cdef inline void clear_fronts(Wave* wave) noexcept nogil:
    """And the seeds."""
    memset(wave.planes.fronts, 0, 3 * 4 * wave.planes.plane)
    empty_box(wave)


cdef inline void widen(
    Span* span, Py_ssize_t first, Py_ssize_t end, Py_ssize_t side
) noexcept nogil:
    span.first, span.end = min(span.first, max(first, 0)), max(span.end, min(end, side))


cdef inline void cover(
    Wave* wave, Py_ssize_t layer, Span slices, Span lanes_, bint has_low_bits
) noexcept nogil:
    """Take part of a front into the box. Its low bits are those that may leave their strip."""
    cdef const Planes* planes = &wave.planes
    cdef Py_ssize_t slices_back = BACK_MOVES, layers_back = has_low_bits
    if planes.strips_are_slices:
        slices_back, layers_back = layers_back, slices_back
    widen(&wave.box.layers, layer - layers_back, layer + 1, planes.layers)
    widen(&wave.box.slices, slices.first - slices_back, slices.end, planes.slices)
    widen(
        &wave.box.lanes, (lanes_.first - BACK_MOVES) & -LANES,
        (lanes_.end + BACK_MOVES + LANES - 1) & -LANES, planes.slice,
    )


cdef inline void cover_spot(Wave* wave, Spot spot) noexcept nogil:
    cover(
        wave, spot.layer, Span(spot.slice, spot.slice + 1), Span(spot.lane, spot.lane + 1),
        spot.bit < BACK_MOVES,
    )


cdef inline Py_ssize_t length(Span span) noexcept nogil:
    return max(span.end - span.first, 0)


cdef inline void roll(Wave* wave, bint has_seeds) noexcept nogil:
    """Find the front of the next lag. Seeds must have that lag, and be covered."""
    wave.lag += 1
    wave.parity ^= 1
    if wave.parity == wave.planes.inner.side:  # the odd plane is empty
        return
    if wave.planes.strips_are_slices:  # four calls, so that each is compiled for its case
        if wave.planes.layers > 1:
            roll_box(wave, has_seeds, 31, True)
        else:
            roll_box(wave, has_seeds, 31, False)
    elif wave.planes.layers > 1:
        roll_box(wave, has_seeds, 0, True)
    else:
        roll_box(wave, has_seeds, 0, False)


cdef inline inlined_void roll_box(
    Wave* wave, bint has_seeds, int shift, bint is_layered
) noexcept nogil:
    """A move to the next slice shifts its bits by `shift`, one to the next layer by the rest."""
    cdef Planes planes = wave.planes
    cdef Box box = wave.box
    cdef Py_ssize_t at, layer = box.layers.first
    cdef Walk walk
    cdef lanes reached
    while layer < box.layers.end:
        at = layer * planes.layer
        walk.front = planes.fronts + wave.parity * planes.plane + at
        walk.open = planes.open + wave.parity * planes.plane + at
        walk.aside = planes.fronts + (wave.parity ^ 1) * planes.plane + at
        walk.other_side = walk.aside + 2 * wave.parity - 1
        walk.seeds = <const uint32_t*>planes.seeds + at if has_seeds else walk.aside
        # Behind the first layer is rock, for which the layer of zeros stands in.
        walk.behind = walk.front + (-1 if layer else planes.layers) * planes.layer
        walk.ahead = walk.front + planes.layer
        reached = every_lane(0)
        if length(box.lanes) == LANES:  # three calls, again
            walk_slices(walk, &planes, &box, LANES, &reached, shift, is_layered)
        elif length(box.lanes) == 2 * LANES:
            walk_slices(walk, &planes, &box, 2 * LANES, &reached, shift, is_layered)
        else:
            walk_slices(walk, &planes, &box, 0, &reached, shift, is_layered)
        layer += 1
        if is_layered and layer == box.layers.end < planes.layers:
            box.layers.end += any_bit(reached >> (31 - shift))
    wave.box = box


cdef inline inlined_void walk_slices(
    Walk walk, const Planes* planes, Box* box, Py_ssize_t held, lanes* reached, int shift,
    bint is_layered,
) noexcept nogil:
    """Go through the box's slices, and on for as long as the front does.

    Each slice waits for the one before, and a store is slow to come back. So if the box is
    only one or two vectors wide, its `held` lanes are passed on in registers.
    """
    cdef Py_ssize_t i, pitch = planes.slice, slice_ = box.slices.first
    cdef Py_ssize_t at = slice_ * pitch + box.lanes.first
    cdef lanes one = every_lane(0), two = every_lane(0)
    while slice_ < box.slices.end or slice_ < planes.slices and any_bit((one | two) >> shift):
        if held:
            step(walk, at, pitch, &one, shift, is_layered)
            if held > LANES:
                step(walk, at + LANES, pitch, &two, shift, is_layered)
        else:
            two = every_lane(0)
            for i in range(length(box.lanes) // LANES):
                one = vector(walk.front + at + i * LANES - pitch)
                step(walk, at + i * LANES, pitch, &one, shift, is_layered)
                two |= one
        reached[0] |= one | two
        slice_ += 1
        at += pitch
    box.slices.end = slice_


cdef inline inlined_void step(
    Walk walk, Py_ssize_t at, Py_ssize_t pitch, lanes* front, int shift, bint is_layered
) noexcept nogil:
    """`front` comes with the new front's vector of the slice before, and leaves with this."""
    cdef lanes old = vector(walk.front + at), open = vector(walk.open + at) & ~old
    cdef lanes near = old >> 1 | vector(walk.front + at + pitch) << shift
    near |= vector(walk.aside + at) | vector(walk.other_side + at) | vector(walk.seeds + at)
    if is_layered:
        near |= vector(walk.behind + at) >> (31 - shift) | vector(walk.ahead + at) << (31 - shift)
    near = in_register((in_register(near) | front[0] >> shift) & open)
    front[0] = open & ~(open + near) | near  # as in straight.run_east()
    (<lanes*>(walk.front + at))[0] = front[0]


cdef inline Py_ssize_t census(Wave* wave) noexcept nogil:
    """Fit the box to the two fronts. Returns their cells, counting a pair aside as one."""
    cdef Box box = wave.box
    cdef Py_ssize_t layer, lane, slice_, total = 0, pitch = wave.planes.slice
    cdef const uint32_t* even
    cdef const uint32_t* odd
    cdef lanes bits, reached, counts = every_lane(0)
    cdef Span slices
    empty_box(wave)
    for layer in range(box.layers.first, box.layers.end):
        for lane in range(box.lanes.first // LANES, box.lanes.end // LANES):
            even = wave.planes.fronts + layer * wave.planes.layer + lane * LANES
            odd = even + wave.planes.plane
            reached = every_lane(0)
            for slice_ in range(box.slices.first, box.slices.end):
                bits = vector(even + slice_ * pitch) | vector(odd + slice_ * pitch)
                reached |= bits
                counts += bit_counts(bits)
            if not any_bit(reached):
                continue
            slices = box.slices
            while slices.first < wave.box.slices.first + BACK_MOVES and not any_bit(
                vector(even + slices.first * pitch) | vector(odd + slices.first * pitch)
            ):
                slices.first += 1
            while slices.end > wave.box.slices.end and not any_bit(
                vector(even + (slices.end - 1) * pitch) | vector(odd + (slices.end - 1) * pitch)
            ):
                slices.end -= 1
            cover(
                wave, layer, slices, lanes_in_use(&reached, lane * LANES),
                any_bit(reached << (32 - BACK_MOVES)),
            )
    for lane in range(LANES):
        total += (<uint32_t*>&counts)[lane]
    return total


cdef inline Span lanes_in_use(const lanes* bits, Py_ssize_t first) noexcept nogil:
    cdef uint32_t in_use = set_lanes(bits[0])
    return Span(first + lowest_bit(in_use), first + 32 - leading_zeros(in_use))
