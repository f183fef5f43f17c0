"""When a search on tiles came to each cell: a byte, counted from when it came to the tile."""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcpy

from ...grid.bitmap cimport Grid, Triple, index_at
from ...grid.field cimport Field, fill_cells
from ...grid.memory cimport Block, release, reserve, reserve_dense
from ...grid.pulse cimport Pulse
from ...grid.status cimport STOPPED
from ...simd.simd cimport blend_bytes, bytes_equal, inlined_void, lowest_bit, unlikely
from .tiling cimport SEEN, Spot, Tiling

cdef enum:
    FAR = 254  # the time does not fit a byte, and is kept in full
    UNSEEN = 255


cdef struct Times:
    # Only the entries of cells that are SEEN mean anything.
    Block byte_block, first_block, far_block
    uint8_t* bytes  # by tile and bit
    int32_t* firsts  # by tile
    size_t far_size
    bint is_spoilt  # memory ran out for a far time


cdef inline void release_times(Times* times) noexcept nogil:
    release(&times.byte_block)
    release(&times.first_block)
    release(&times.far_block)


cdef inline bint open_times(Times* times, const Tiling* tiling) noexcept nogil:
    """False if memory has run out."""
    times.bytes = <uint8_t*>reserve_dense(&times.byte_block, 64 * tiling.count)
    times.firsts = <int32_t*>reserve_dense(&times.first_block, 4 * tiling.count)
    times.far_size, times.is_spoilt = 256 * tiling.count, False
    return times.bytes != NULL and times.firsts != NULL


cdef inline void note(
    Times* times, Py_ssize_t tile, uint64_t bits, int32_t time, bint is_first
) noexcept nogil:
    """Times never go back. `is_first` says that no cell of the tile has one yet."""
    cdef int32_t first = times.firsts[tile]
    times.firsts[tile] = first = time if is_first else first
    blend_bytes(times.bytes + 64 * tile, bits, min(time - first, <int>FAR))
    if unlikely(time - first >= FAR):
        note_far(times, tile, bits, time)


cdef inline void note_far(
    Times* times, Py_ssize_t tile, uint64_t bits, int32_t time
) noexcept nogil:
    times.is_spoilt |= not reserve(&times.far_block, times.far_size)
    while bits and not times.is_spoilt:
        (<int32_t*>times.far_block.memory)[64 * tile + lowest_bit(bits)] = time
        bits &= bits - 1


cdef inline int32_t time_at(const Times* times, const Tiling* tiling, Spot spot) noexcept nogil:
    """-1 for a cell that the search has not come to."""
    cdef Py_ssize_t at = 64 * spot.tile + spot.bit
    if not tiling.tiles[spot.tile].marks[SEEN] >> spot.bit & 1:
        return -1
    if times.bytes[at] == FAR:
        return (<const int32_t*>times.far_block.memory)[at]
    return times.firsts[spot.tile] + times.bytes[at]


cdef inline void widen(
    const Times* times, Py_ssize_t tile, uint64_t seen, int32_t fill, int32_t* minutes
) noexcept nogil:
    cdef uint8_t[64] bytes
    cdef int32_t first = times.firsts[tile]
    cdef int i
    memcpy(bytes, times.bytes + 64 * tile, 64)
    blend_bytes(bytes, ~seen, UNSEEN)
    for i in range(64):
        minutes[i] = fill if bytes[i] == UNSEEN else first + bytes[i]
    cdef uint64_t far = bytes_equal(bytes, FAR)
    while far:
        minutes[lowest_bit(far)] = (<int32_t*>times.far_block.memory)[64 * tile + lowest_bit(far)]
        far &= far - 1


cdef inline inlined_void write_band(
    const Times* times, const Tiling* tiling, Py_ssize_t tile, Triple shape, Triple corner,
    Field field, int side,
) noexcept nogil:
    """Write the row of tiles that begins with `tile`, at the cell `corner`."""
    cdef int32_t[64] minutes
    cdef int32_t* out
    cdef Py_ssize_t level, row, column, columns, i
    cdef Py_ssize_t levels = min(shape.level - corner.level, 64 // (side * side))
    cdef Py_ssize_t rows = min(shape.row - corner.row, side)
    for column in range((shape.column + side - 1) // side):
        if tiling.tiles[tile + column].marks[SEEN] == 0:
            continue
        widen(times, tile + column, tiling.tiles[tile + column].marks[SEEN], field.fill, minutes)
        columns = shape.column - column * side
        for level in range(levels):
            out = field.minutes + column * side + index_at(
                shape, Triple(corner.level + level, corner.row, 0)
            )
            for row in range(rows):
                if columns >= side:
                    memcpy(out, &minutes[(level * side + row) * side], 4 * side)
                else:
                    for i in range(side - 1):
                        if i < columns:
                            out[i] = minutes[(level * side + row) * side + i]
                out += shape.column


cdef inline int write_field(
    const Times* times, const Tiling* tiling, const Grid* grid, Field field, Pulse* pulse
) noexcept nogil:
    """Band by band, so that each is still in the cache from its filling. Returns 0 or STOPPED."""
    cdef Triple corner, shape = grid.shape
    cdef Py_ssize_t level, row, part, rows, tile, side = 8 if tiling.is_flat else 4
    for level in range(tiling.shape.level):
        for row in range((shape.row + side - 1) // side):
            corner = Triple(level * side, row * side, 0)
            tile = level * tiling.level_step + row * tiling.row_step
            rows = min(shape.row - corner.row, side)
            for part in range(corner.level, min(corner.level + side, shape.level)):
                if fill_cells(
                    field.minutes + index_at(shape, Triple(part, corner.row, 0)),
                    rows * shape.column, field.fill, pulse,
                ):
                    return STOPPED
            if tiling.is_flat:  # two calls, so that each is compiled for its case
                write_band(times, tiling, tile, shape, corner, field, 8)
            else:
                write_band(times, tiling, tile, shape, corner, field, 4)
    return 0
