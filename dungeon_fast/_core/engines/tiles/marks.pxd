"""The marks that a search leaves on the tiles, and how its front moves from tile to tile."""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.memory cimport Block, reserve
from ...model.scratch cimport Scratch, borrow_block, borrow_zeros
from ...simd.system cimport invariant
from .tiling cimport Spot, Tile, TileAxis, Tiling, axis_count, tile_axis, tile_step


cdef struct Mark:
    uint64_t seen  # the cells whose minutes are final
    uint64_t arriving  # those that have been offered a way, and wait for their tile's turn


cdef struct Marks:
    Mark* by_tile
    uint32_t* touched  # the tiles that have seen cells, so that clearing costs only those
    Py_ssize_t touched_count


cdef inline int borrow_marks(Marks* marks, Scratch* scratch, const Tiling* tiling) except -1 nogil:
    """Make clear marks. The search must leave no cell arriving, and end with clear_marks()."""
    cdef size_t size = (tiling.count + 2 * tiling.guard) * sizeof(Mark)
    cdef Block* touched = borrow_block(scratch)
    reserve(touched, sizeof(uint32_t) * (tiling.count + 1))
    marks.by_tile = <Mark*>borrow_zeros(scratch, size) + tiling.guard
    marks.touched = <uint32_t*>touched.memory
    marks.touched_count = 0
    return 0


cdef inline void clear_marks(Marks* marks) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(marks.touched_count):
        invariant(marks.by_tile[marks.touched[i]].arriving == 0, "no cell is left arriving")
        marks.by_tile[marks.touched[i]].seen = 0


cdef inline bint is_seen(const Marks* marks, Spot spot) noexcept nogil:
    return marks.by_tile[spot.tile].seen >> spot.bit & 1


cdef inline bint mark_seen(Marks* marks, Py_ssize_t tile, uint64_t bits) noexcept nogil:
    """Make `bits` final, in the place of what was arriving. True if they are the tile's first."""
    cdef uint64_t before = marks.by_tile[tile].seen
    marks.by_tile[tile] = Mark(seen=before | bits, arriving=0)
    marks.touched[marks.touched_count] = tile
    marks.touched_count += before == 0  # a branch would be a coin toss
    return before == 0


cdef inline uint32_t* offer_to_tile(
    const Tile* tiles, Mark* marks, Py_ssize_t tile, uint64_t bits, uint32_t* tail
) noexcept nogil:
    """Let those of `bits` arrive that are open and not seen. Returns the new tail of a queue.

    The tile is queued when its first cells arrive: the slot is always written, and kept only then.
    """
    cdef uint64_t before = marks[tile].arriving
    cdef uint64_t after = before | bits & tiles[tile].open & ~marks[tile].seen
    marks[tile].arriving = after
    tail[0] = tile
    return tail + (after - 1 < before - 1)  # one comparison for `before == 0 and after != 0`


cdef inline uint64_t around(uint64_t bits, bint is_flat) noexcept nogil:
    """The cells of the same tile that are one straight move from `bits`."""
    cdef uint64_t near = 0
    cdef TileAxis along
    cdef int axis
    for axis in range(axis_count(is_flat)):
        along = tile_axis(axis, is_flat)
        near |= (bits & ~along.last) << along.shift | (bits & ~along.first) >> along.shift
    return near


cdef inline uint32_t* offer_around(
    const Tiling* tiling, Mark* marks, Py_ssize_t tile, uint64_t bits, uint32_t* tail, bint is_flat
) noexcept nogil:
    """Offer all cells that are one straight move from `bits`."""
    cdef Py_ssize_t step
    cdef TileAxis along
    cdef int axis
    tail = offer_to_tile(tiling.tiles, marks, tile, around(bits, is_flat), tail)
    for axis in range(axis_count(is_flat)):
        along = tile_axis(axis, is_flat)
        step = tile_step(tiling, axis)
        tail = offer_to_tile(tiling.tiles, marks, tile + step, (bits & along.last) >> along.across, tail)
        tail = offer_to_tile(tiling.tiles, marks, tile - step, (bits & along.first) << along.across, tail)
    return tail
