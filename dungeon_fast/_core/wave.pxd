"""The bit wavefront: a whole front moves one minute with a few operations a vector.

A cell's neighbours are, in the other colour's plane: the bits beside it; the same bit in
the lanes beside it; the same bit of the same lane, which is the pair's other slice; and
the same bit one pair back or on.

A front's neighbours are all in the front before it or the one after it. So the one
before is all that has to be remembered, and the next takes its place.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .memory cimport Block, reserve
from .planes cimport Planes, Spot, even_slice, offset_of, plane_bytes, vector, whole_vectors
from .simd cimport LANES, any_bit, every_lane, lanes, lanes_beside, one_where_set

cdef enum:
    # Minutes between two censuses; even, and below 32. Fewer keep the spans tighter and
    # notice a thin or dead front sooner, at the price of a pass each.
    CENSUS_MINUTES = 8


cdef struct Span:
    # The lanes of a strip that may hold a bit of either front, in whole vectors. An empty
    # span has `first` at the strip's end and `last` at 0, so a union is a min and a max.
    Py_ssize_t first, last
    bint nears_west, nears_east  # the front may cross that edge before the next census


cdef struct Wave:
    Planes planes
    int colour  # of the current front; the other plane holds the one before
    Span* spans  # one for each strip, and an empty one at both ends
    Py_ssize_t first_strip, last_strip  # all spans outside are empty


cdef struct Target:
    uint32_t strip, lane, offset, bit


cdef inline bint clear_spans(Wave* wave, Block* block) noexcept nogil:
    """False if memory has run out."""
    cdef Py_ssize_t strip
    if not reserve(block, (wave.planes.strips + 2) * sizeof(Span)):
        return False
    wave.spans = <Span*>block.memory + 1
    for strip in range(-1, wave.planes.strips + 1):
        wave.spans[strip] = Span(wave.planes.used, 0, False, False)
    wave.first_strip, wave.last_strip = wave.planes.strips, 0
    return True


cdef inline void clear_fronts(Wave* wave) noexcept nogil:
    memset(wave.planes.fronts - wave.planes.guard, 0, plane_bytes(&wave.planes) // 2)


cdef inline void cover(Wave* wave, Spot spot) noexcept nogil:
    cdef Span* span = &wave.spans[spot.strip]
    span.first = min(span.first, spot.lane & -LANES)
    span.last = max(span.last, whole_vectors(spot.lane + 1))
    span.nears_west |= spot.bit < CENSUS_MINUTES
    span.nears_east |= spot.bit >= 32 - CENSUS_MINUTES
    wave.first_strip = min(wave.first_strip, spot.strip)
    wave.last_strip = max(wave.last_strip, spot.strip + 1)


cdef inline void mark(Wave* wave, Spot spot) noexcept nogil:
    """Put a cell into its colour's front, which becomes the current one."""
    wave.planes.fronts[offset_of(&wave.planes, spot)] |= <uint32_t>1 << spot.bit
    wave.colour = spot.colour
    cover(wave, spot)


cdef inline Py_ssize_t widen(Wave* wave) noexcept nogil:
    """Take in all that the front can reach before the next census. Returns the vectors."""
    cdef Py_ssize_t reach = whole_vectors(CENSUS_MINUTES // 2 * wave.planes.pair + 1)
    cdef Py_ssize_t strip, lane_count = 0
    cdef Span west, east
    cdef Span* span
    if wave.first_strip > 0 and wave.spans[wave.first_strip].nears_west:
        wave.first_strip -= 1
    if wave.last_strip < wave.planes.strips and wave.spans[wave.last_strip - 1].nears_east:
        wave.last_strip += 1
    cdef Span own = wave.spans[wave.first_strip - 1]
    for strip in range(wave.first_strip, wave.last_strip):
        span = &wave.spans[strip]
        west, own, east = own, span[0], span[1]
        if west.nears_east:
            span.first, span.last = min(span.first, west.first), max(span.last, west.last)
        if east.nears_west:
            span.first, span.last = min(span.first, east.first), max(span.last, east.last)
        if span.last:
            span.first = max(span.first - reach, 0)
            span.last = min(span.last + reach, wave.planes.used)
            lane_count += span.last - span.first
    return lane_count // LANES


cdef inline Target target_at(const Wave* wave, Spot spot) noexcept nogil:
    return Target(spot.strip, spot.lane, offset_of(&wave.planes, spot), <uint32_t>1 << spot.bit)


cdef inline Py_ssize_t bring_near_first(
    const Wave* wave, Target* targets, Py_ssize_t count
) noexcept nogil:
    """Move the targets that lie in the spans to the front of the list, and count them."""
    cdef Py_ssize_t i, near = 0
    cdef const Span* span
    for i in range(count):
        span = &wave.spans[targets[i].strip]
        if span.first <= targets[i].lane < span.last:
            targets[near], targets[i] = targets[i], targets[near]
            near += 1
    return near


cdef inline bint any_reached(
    const Wave* wave, const Target* targets, Py_ssize_t count
) noexcept nogil:
    cdef uint32_t reached = 0
    cdef Py_ssize_t i
    for i in range(count):
        reached |= wave.planes.fronts[targets[i].offset] & targets[i].bit
    return reached != 0


cdef inline void roll(Wave* wave) noexcept nogil:
    """Move the front by one minute, within the spans."""
    cdef const Planes* planes = &wave.planes
    cdef const uint32_t* now = planes.fronts + wave.colour * planes.plane
    wave.colour ^= 1
    cdef uint32_t* then = planes.fronts + wave.colour * planes.plane
    cdef const uint32_t* open = planes.open + wave.colour * planes.plane
    cdef lanes looks_back = even_slice(planes, wave.colour)
    cdef Py_ssize_t strip, at, east = planes.strip, pair = planes.pair
    if planes.strips == 1:
        roll_strip(wave.spans[0], now, then, open, looks_back, pair, 0, 0)
        return
    for strip in range(wave.first_strip, wave.last_strip):
        at = strip * east
        # West of the first strip is rock, for which the strip of zeros stands in.
        roll_strip(
            wave.spans[strip], now + at, then + at, open + at, looks_back, pair,
            -east if strip else planes.strips * east, east,
        )


cdef inline void roll_strip(
    Span span, const uint32_t* now, uint32_t* then, const uint32_t* open, lanes looks_back,
    Py_ssize_t pair, Py_ssize_t west, Py_ssize_t east,
) noexcept nogil:
    """`west` and `east` lead to the strips beside, and are 0 where there is only one."""
    cdef Py_ssize_t at = span.first
    cdef lanes near, after, before = vector(now + at - LANES), here = vector(now + at)
    while at < span.last:
        after = vector(now + at + LANES)
        near = vector(now + at - pair) & looks_back | vector(now + at + pair) & ~looks_back
        near |= here | here << 1 | here >> 1
        if pair > 1:
            near |= lanes_beside(now + at, before, here, after)
        if east:
            near |= vector(now + at + west) >> 31 | vector(now + at + east) << 31
        (<lanes*>(then + at))[0] = near & vector(open + at) & ~vector(then + at)
        before, here = here, after
        at += LANES


cdef inline Py_ssize_t census(Wave* wave) noexcept nogil:
    """Trim the spans to the fronts. Returns how many lanes the current one has bits in."""
    cdef const Planes* planes = &wave.planes
    cdef const uint32_t* now
    cdef const uint32_t* before
    cdef lanes bits, union_, counts = every_lane(0)
    cdef Py_ssize_t strip, at, first, last, total = 0
    cdef Py_ssize_t first_strip = planes.strips, last_strip = 0
    for strip in range(wave.first_strip, wave.last_strip):
        now = planes.fronts + offset_of(planes, Spot(wave.colour, strip, 0, 0))
        before = planes.fronts + offset_of(planes, Spot(wave.colour ^ 1, strip, 0, 0))
        first, last = wave.spans[strip].first, wave.spans[strip].last
        while first < last and not any_bit(vector(now + first) | vector(before + first)):
            first += LANES
        if first >= last:
            wave.spans[strip] = Span(planes.used, 0, False, False)
            continue
        while not any_bit(vector(now + last - LANES) | vector(before + last - LANES)):
            last -= LANES
        union_ = every_lane(0)
        for at in range((last - first) // LANES):
            bits = vector(now + first + at * LANES)
            union_ |= bits
            counts += one_where_set(bits)
        wave.spans[strip] = Span(
            first, last,
            any_bit(union_ << (32 - CENSUS_MINUTES)), any_bit(union_ >> (32 - CENSUS_MINUTES)),
        )
        first_strip, last_strip = min(first_strip, strip), strip + 1
    wave.first_strip, wave.last_strip = first_strip, last_strip
    for at in range(LANES):
        total += (<uint32_t*>&counts)[at]
    return total
