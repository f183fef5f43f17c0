"""Times: a number for each cell that a search on tiles has seen, mostly in one byte.

For the BFS they are minutes, and for A* detours. A byte counts from the time of its tile's first
cell. The few times that do not fit are kept in full, in a block that is reserved only then.
"""

from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from ...grid.cells cimport Triple, index_at
from ...grid.memory cimport Block, divide_up, reserve
from ...grid.work cimport Work
from ...model.query cimport TRAPPED, WholeField, fill_ints
from ...model.scratch cimport Scratch, borrow_array, borrow_block
from ...simd.simd cimport blend_bytes, bytes_equal, inlined_int, inlined_void, lowest_bit, unlikely
from ...simd.system cimport invariant
from .tiling cimport Marks, Spot, Tiling, is_seen, tile_side

cdef enum:
    IN_FULL = 254
    NO_TIME = 255


cdef struct Times:
    # Only the entries of cells that are seen mean anything.
    int32_t* firsts  # by tile
    uint8_t* bytes  # by tile and bit
    Block* in_full  # of int32_t, by tile and bit
    Py_ssize_t cells


cdef inline int borrow_times(Times* times, Scratch* scratch, const Tiling* tiling) except -1 nogil:
    times.cells = 64 * tiling.count
    times.bytes = <uint8_t*>borrow_array(scratch, times.cells)
    times.firsts = <int32_t*>borrow_array(scratch, sizeof(int32_t) * tiling.count)
    times.in_full = borrow_block(scratch)
    return 0


cdef inline inlined_int note_time(
    Times* times, Py_ssize_t tile, uint64_t bits, int32_t time, bint is_first
) except -1 nogil:
    """Give the cells `bits` of a tile a time. `is_first` says that none of it has one yet."""
    cdef int32_t first = times.firsts[tile]
    first = time if is_first else first
    times.firsts[tile] = first
    invariant(time >= first, "times never go back")
    blend_bytes(times.bytes + 64 * tile, bits, min(time - first, <int>IN_FULL))
    if unlikely(time - first >= IN_FULL):
        reserve(times.in_full, sizeof(int32_t) * times.cells)
        while bits:
            (<int32_t*>times.in_full.memory)[64 * tile + lowest_bit(bits)] = time
            bits &= bits - 1
    return 0


cdef inline int32_t time_at(const Times* times, const Marks* marks, Spot spot) noexcept nogil:
    """The time of a cell, or TRAPPED if the search has not seen it."""
    cdef Py_ssize_t at = 64 * spot.tile + spot.bit
    if not is_seen(marks, spot):
        return TRAPPED
    if times.bytes[at] == IN_FULL:
        return (<const int32_t*>times.in_full.memory)[at]
    return times.firsts[spot.tile] + times.bytes[at]


cdef inline int write_field(
    const Times* times, const Marks* marks, const Tiling* tiling, Triple shape, WholeField field,
    Work* work,
) except -1 nogil:
    """Write the times into the user's field, and its fill for the cells that are not seen.

    It takes one row of tiles at a time, so that its cells are still in the cache once filled.
    """
    cdef Py_ssize_t side = tile_side(tiling.is_flat)
    cdef Py_ssize_t band_level, band_row, level, rows, tile
    cdef int32_t* first
    cdef Triple corner
    for band_level in range(tiling.shape.level):
        for band_row in range(divide_up(shape.row, side)):
            corner = Triple(band_level * side, band_row * side, 0)
            rows = min(shape.row - corner.row, side)
            for level in range(corner.level, min(corner.level + side, shape.level)):
                first = field.minutes + index_at(shape, Triple(level, corner.row, 0)).value
                fill_ints(first, rows * shape.column, field.fill, work)
            tile = band_level * tiling.level_step + band_row * tiling.row_step
            if tiling.is_flat:  # two calls, each compiled for its constants
                write_band(times, marks, tile, shape, corner, field, side=8)
            else:
                write_band(times, marks, tile, shape, corner, field, side=4)
    return 0


cdef inline inlined_void write_band(
    const Times* times, const Marks* marks, Py_ssize_t first_tile, Triple shape, Triple corner,
    WholeField field, int side,
) noexcept nogil:
    """Write the row of tiles that begins at the cell `corner`."""
    cdef Py_ssize_t levels = min(shape.level - corner.level, 64 // (side * side))
    cdef Py_ssize_t rows = min(shape.row - corner.row, side)
    cdef int32_t[64] minutes
    cdef int32_t* out
    cdef uint64_t seen
    cdef Py_ssize_t number, columns, level, row, i
    for number in range(divide_up(shape.column, side)):
        seen = marks.by_tile[first_tile + number].seen
        if seen == 0:
            continue
        widen_times(times, first_tile + number, seen, field.fill, minutes)
        corner.column = number * side
        columns = shape.column - corner.column
        for level in range(levels):
            out = field.minutes + index_at(shape, corner).value + level * shape.row * shape.column
            for row in range(rows):
                if columns >= side:
                    memcpy(out, &minutes[(level * side + row) * side], sizeof(int32_t) * side)
                else:
                    for i in range(side - 1):  # a fixed count, or it would become a call to memcpy
                        if i < columns:
                            out[i] = minutes[(level * side + row) * side + i]
                out += shape.column


cdef inline void widen_times(
    const Times* times, Py_ssize_t tile, uint64_t seen, int32_t fill, int32_t* minutes
) noexcept nogil:
    """Write the 64 times of a tile in full, and `fill` for the cells that are not seen."""
    cdef uint8_t[64] bytes
    cdef int32_t first = times.firsts[tile]
    cdef int i
    memcpy(bytes, times.bytes + 64 * tile, 64)
    blend_bytes(bytes, ~seen, NO_TIME)
    for i in range(64):
        minutes[i] = fill if bytes[i] == NO_TIME else first + bytes[i]
    cdef uint64_t in_full = bytes_equal(bytes, IN_FULL)
    while in_full:
        i = lowest_bit(in_full)
        in_full &= in_full - 1
        minutes[i] = (<const int32_t*>times.in_full.memory)[64 * tile + i]
