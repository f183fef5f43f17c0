"""The bit wavefront: a whole front moves one minute with a few operations a vector.

Colour the cells like a chessboard. A front from one start has one colour, and the next
the other, so a plane of bits holds one colour only, and two slices share a 32-bit lane:

    slice 2k      a . c . e .
    slice 2k + 1  . B . D . F
    lane          a B c D e F

Slices lie along the outer axis, levels or rows, whichever is longer. A cell's neighbours
are, in the other colour's plane: the bits beside it; the same bit in the lanes beside it
(the inner axis); the same bit of the same lane (the other slice); and the same bit one
pair of slices back or on. Rows wider than 32 are cut into strips.

A front's neighbours are all in the front before it or the one after it. So the one
before is all that has to be remembered, and the next takes its place.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from .grid cimport Grid, Triple, low_bits, open_from, place_of
from .memory cimport Block, reserve_dense
from .simd cimport LANES, any_bit, every_lane, lanes, lanes_beside


cdef struct Wave:
    bint levels_outside
    Py_ssize_t outer, inner, strips
    # In lanes. `pair` is even, or 1 where there is no inner axis. Zeros lie between the
    # strips of a plane: `guard` lanes before each, and a whole strip after the last.
    Py_ssize_t pair, used, guard, strip, plane
    uint32_t* open  # a plane for each colour
    uint32_t* fronts  # likewise: the current front, and the one before it
    int colour  # of the current front
    Py_ssize_t first, last  # both fronts lie in these lanes of each strip; whole vectors


cdef inline Py_ssize_t whole_vectors(Py_ssize_t lane_count) noexcept nogil:
    return (lane_count + LANES - 1) & -LANES


cdef inline void plan_wave(Wave* wave, Triple shape) noexcept nogil:
    wave.levels_outside = shape.level >= shape.row
    wave.outer, wave.inner = max(shape.level, shape.row), min(shape.level, shape.row)
    wave.strips = (shape.column + 31) // 32
    wave.pair = 1 if wave.inner == 1 else (wave.inner + 2) & -2
    if 3 * whole_vectors(wave.pair) <= 4 * wave.pair:  # aligned loads are worth a third more
        wave.pair = whole_vectors(wave.pair)
    wave.used = whole_vectors((wave.outer + 1) // 2 * wave.pair)
    wave.guard = whole_vectors(wave.pair)
    wave.strip = wave.guard + wave.used
    wave.plane = (wave.strips + (wave.strips > 1)) * wave.strip + wave.guard


cdef inline size_t wave_bytes(const Wave* wave) noexcept nogil:
    return 4 * 4 * wave.plane


cdef inline lanes even_slice(const Wave* wave, int colour) noexcept nogil:
    """The bits of a vector that belong to the first slice of each pair."""
    cdef uint32_t[LANES] bits
    cdef Py_ssize_t lane
    for lane in range(LANES):
        bits[lane] = <uint32_t>0x55555555 << (lane & 1)
    if wave.pair == 1:
        return every_lane(<uint32_t>0x55555555 << colour)
    return (<lanes*>bits)[0] ^ every_lane(-colour)


cdef inline bint load_wave(Wave* wave, const Grid* grid, Block* block) noexcept nogil:
    """Fill the planes of open cells. False if memory has run out."""
    cdef uint32_t* planes = <uint32_t*>reserve_dense(block, wave_bytes(wave))
    if planes == NULL:
        return False
    memset(planes, 0, wave_bytes(wave) // 2)
    wave.open = planes + wave.guard
    wave.fronts = wave.open + 2 * wave.plane

    # First the even slices go to one plane and the odd ones to the other.
    cdef Grid local = grid[0]
    cdef Py_ssize_t outer_pitch = grid.level_pitch if wave.levels_outside else grid.row_pitch
    cdef Py_ssize_t inner_pitch = grid.row_pitch if wave.levels_outside else grid.level_pitch
    cdef Py_ssize_t outer, inner, strip, cell, lane, inner_count = wave.inner
    cdef uint32_t inside
    cdef uint32_t* row
    for outer in range(wave.outer):
        for strip in range(wave.strips):
            inside = low_bits(grid.shape.column - 32 * strip)
            row = wave.open + (outer & 1) * wave.plane + strip * wave.strip + outer // 2 * wave.pair
            cell = outer * outer_pitch + 32 * strip
            for inner in range(inner_count):
                row[inner] = open_from(&local, cell) & inside
                cell += inner_pitch

    # Then they trade bits, so that each holds one colour.
    cdef lanes traded, odd_slice = even_slice(wave, 1)
    cdef lanes* one = <lanes*>wave.open
    cdef lanes* two = <lanes*>(wave.open + wave.plane)
    for lane in range(wave.strips * wave.strip // LANES):
        traded = (one[lane] ^ two[lane]) & odd_slice
        one[lane] ^= traded
        two[lane] ^= traded
    return True


cdef inline void clear_fronts(Wave* wave) noexcept nogil:
    memset(wave.fronts - wave.guard, 0, wave_bytes(wave) // 2)
    wave.first, wave.last = wave.used, 0


cdef inline Py_ssize_t bit_of(const Wave* wave, const Grid* grid, uint32_t cell) noexcept nogil:
    """Where a cell is, in bits from `wave.fronts`."""
    cdef Triple place = place_of(grid, cell)
    cdef Py_ssize_t outer = place.level if wave.levels_outside else place.row
    cdef Py_ssize_t colour = (place.level + place.row + place.column) & 1
    return (place.column & 31) + 32 * (
        colour * wave.plane + (place.column >> 5) * wave.strip
        + (outer >> 1) * wave.pair + place.level + place.row - outer
    )


cdef inline bint is_set(const Wave* wave, Py_ssize_t bit) noexcept nogil:
    return wave.fronts[bit >> 5] >> (bit & 31) & 1


cdef inline void mark(Wave* wave, const Grid* grid, uint32_t cell) noexcept nogil:
    """Put a cell into its colour's front, which becomes the current one."""
    cdef Py_ssize_t bit = bit_of(wave, grid, cell), lane = bit >> 5
    wave.fronts[lane] |= <uint32_t>1 << (bit & 31)
    wave.colour = lane >= wave.plane
    lane = <uint32_t>(lane - wave.colour * wave.plane) % <uint32_t>wave.strip & -LANES
    wave.first, wave.last = min(wave.first, lane), max(wave.last, lane + LANES)


cdef inline Py_ssize_t cell_at(
    const Wave* wave, const Grid* grid, int colour, Py_ssize_t strip, uint32_t lane, int bit
) noexcept nogil:
    cdef Py_ssize_t inner = lane % <uint32_t>wave.pair
    cdef Py_ssize_t outer = 2 * (lane // <uint32_t>wave.pair) + ((colour + inner + bit) & 1)
    if not wave.levels_outside:
        outer, inner = inner, outer
    return outer * grid.level_pitch + inner * grid.row_pitch + 32 * strip + bit


cdef inline void widen(Wave* wave, int minutes) noexcept nogil:
    """Take in the lanes that the front can reach in `minutes`, an even number."""
    cdef Py_ssize_t reach = whole_vectors(minutes // 2 * wave.pair + 1)
    wave.first, wave.last = max(wave.first - reach, 0), min(wave.last + reach, wave.used)


cdef inline void roll(Wave* wave) noexcept nogil:
    """Move the front by one minute, within the lanes that widen() has taken in."""
    cdef const uint32_t* now = wave.fronts + wave.colour * wave.plane
    wave.colour ^= 1
    cdef uint32_t* then = wave.fronts + wave.colour * wave.plane
    cdef const uint32_t* open = wave.open + wave.colour * wave.plane
    cdef Py_ssize_t strip, at
    if wave.strips == 1:
        roll_strip(wave, now, then, open, 0)
        return
    for strip in range(wave.strips):
        at = strip * wave.strip
        # West of the first strip is rock, for which the strip of zeros stands in.
        roll_strip(
            wave, now + at, then + at, open + at,
            -wave.strip if strip else wave.strips * wave.strip,
        )


cdef inline void roll_strip(
    const Wave* wave, const uint32_t* now, uint32_t* then, const uint32_t* open, Py_ssize_t west
) noexcept nogil:
    """`west` leads to the strip on that side, and is 0 where there is only one strip."""
    cdef Py_ssize_t at = wave.first, last = wave.last, pair = wave.pair, east = wave.strip
    cdef lanes looks_back = even_slice(wave, wave.colour), near, after
    cdef lanes before = vector(now + at - LANES), here = vector(now + at)
    while at < last:
        after = vector(now + at + LANES)
        near = here | here << 1 | here >> 1
        near |= vector(now + at - pair) & looks_back | vector(now + at + pair) & ~looks_back
        if pair > 1:
            near |= lanes_beside(now + at, before, here, after)
        if west:
            near |= vector(now + at + west) >> 31 | vector(now + at + east) << 31
        (<lanes*>(then + at))[0] = near & vector(open + at) & ~vector(then + at)
        before, here = here, after
        at += LANES


cdef inline lanes vector(const uint32_t* at) noexcept nogil:
    return (<const lanes*>at)[0]


cdef inline Py_ssize_t census(Wave* wave) noexcept nogil:
    """Count the front's cells, and drop the empty lanes at both ends of the range."""
    cdef const uint32_t* now = wave.fronts + wave.colour * wave.plane
    cdef lanes bits, counts = every_lane(0)
    cdef Py_ssize_t strip, at, total = 0
    while wave.first < wave.last and is_empty(wave, wave.first):
        wave.first += LANES
    while wave.first < wave.last and is_empty(wave, wave.last - LANES):
        wave.last -= LANES
    for strip in range(wave.strips):
        for at in range(wave.first // LANES, wave.last // LANES):
            bits = vector(now + strip * wave.strip + at * LANES)
            bits -= bits >> 1 & 0x55555555
            bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
            counts += ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24
    for at in range(LANES):
        total += (<uint32_t*>&counts)[at]
    return total


cdef inline bint is_empty(const Wave* wave, Py_ssize_t lane) noexcept nogil:
    cdef Py_ssize_t _
    for _ in range(wave.strips):
        if any_bit(vector(wave.fronts + lane) | vector(wave.fronts + wave.plane + lane)):
            return False
        lane += wave.strip
    return True
