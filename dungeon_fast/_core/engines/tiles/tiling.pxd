"""A grid cut into tiles of one word: 4x4x4 cells, or 8x8 if it is flat.

Bits run along the columns first. The last column of each row of tiles is rock, and so is the last
row of each level of them, so a move from tile to tile needs no bounds check either.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from ...grid.bitmap cimport Grid, Triple, low_bits, open_from
from ...grid.memory cimport Block, release, reserve, reserve_dense
from ...grid.pulse cimport Pulse, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED
from ...simd.simd cimport inlined_void

cdef enum:
    # A tile's marks.
    SEEN = 0
    ARRIVING = 1


cdef struct Tile:
    uint64_t open
    uint64_t[2] marks  # a search's own; no cell is left ARRIVING
    uint32_t row, column  # in tiles


cdef struct Tiling:
    Block block, marked_block
    Tile* tiles  # NULL until it is built for the grid in use
    bint is_flat
    Triple shape  # in tiles
    Py_ssize_t row_step, level_step, count
    Py_ssize_t guard  # tiles of rock at either end
    uint32_t* marked  # the tiles that have cells that are SEEN
    Py_ssize_t marked_count


cdef struct Spot:
    Py_ssize_t tile
    int bit


cdef struct Side:
    # One axis of a tile: what a move along it shifts by, and the cells that come first and last.
    int shift, across  # the latter is from the first cells to the last
    uint64_t first, last


cdef inline Side side_of(int axis, bint is_flat) noexcept nogil:
    """Axis 0 is that of the columns, 1 that of the rows and 2 that of the levels."""
    cdef int shift = 1 << (3 if is_flat else 2) * axis, across = shift * (7 if is_flat else 3)
    cdef uint64_t first = 0x0101010101010101ULL if axis == 0 else 0xFF
    if not is_flat:
        first = 0x1111111111111111ULL if axis == 0 else 0x000F000F000F000FULL
        first = 0xFFFF if axis == 2 else first
    return Side(shift, across, first, first << across)


cdef inline uint64_t around(uint64_t bits, bint is_flat) noexcept nogil:
    """The cells of the same tile that are one move from `bits`."""
    cdef uint64_t near = 0
    cdef Side side
    cdef int axis
    for axis in range(3 - is_flat):
        side = side_of(axis, is_flat)
        near |= (bits & ~side.last) << side.shift | (bits & ~side.first) >> side.shift
    return near


cdef inline Py_ssize_t tile_step(const Tiling* tiling, int axis) noexcept nogil:
    return 1 if axis == 0 else tiling.row_step if axis == 1 else tiling.level_step


cdef inline Spot spot_at(const Tiling* tiling, Triple at) noexcept nogil:
    if tiling.is_flat:
        return Spot(
            (at.row >> 3) * tiling.row_step + (at.column >> 3), at.row << 3 & 56 | at.column & 7
        )
    return Spot(
        (at.level >> 2) * tiling.level_step + (at.row >> 2) * tiling.row_step + (at.column >> 2),
        at.level << 4 & 48 | at.row << 2 & 12 | at.column & 3,
    )


cdef inline uint32_t* offer(
    const Tile* tiles, Tile* marks, Py_ssize_t tile, uint64_t bits, uint32_t* listed
) noexcept nogil:
    """Let `bits` arrive where they can. The tile is listed when its first ones do."""
    cdef uint64_t before = marks[tile].marks[ARRIVING]
    bits &= tiles[tile].open & ~marks[tile].marks[SEEN]
    bits |= before
    marks[tile].marks[ARRIVING] = bits
    listed[0] = tile
    return listed + (bits - 1 < before - 1)  # which wraps round at 0


cdef inline uint32_t* offer_around(
    const Tiling* tiling, Tile* marks, Py_ssize_t tile, uint64_t bits, uint32_t* listed,
    bint is_flat,
) noexcept nogil:
    """Offer all cells that are one move along an axis from `bits`."""
    cdef const Tile* tiles = tiling.tiles
    cdef Py_ssize_t step
    cdef Side side
    cdef int axis
    listed = offer(tiles, marks, tile, around(bits, is_flat), listed)
    for axis in range(3 - is_flat):
        side, step = side_of(axis, is_flat), tile_step(tiling, axis)
        listed = offer(tiles, marks, tile + step, (bits & side.last) >> side.across, listed)
        listed = offer(tiles, marks, tile - step, (bits & side.first) << side.across, listed)
    return listed


cdef inline void clear_marks(Tiling* tiling) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(tiling.marked_count):
        tiling.tiles[tiling.marked[i]].marks[SEEN] = 0
    tiling.marked_count = 0


cdef inline void release_tiling(Tiling* tiling) noexcept nogil:
    release(&tiling.block)
    release(&tiling.marked_block)


cdef inline inlined_void swap_blocks(
    uint64_t* words, int count, int apart, uint64_t low_halves
) noexcept nogil:
    cdef int i, shift = 64 // count * apart
    cdef uint64_t differ
    for i in range(count):
        if not i & apart:
            differ = (words[i] >> shift ^ words[i + apart]) & low_halves
            words[i] ^= differ << shift
            words[i + apart] ^= differ


cdef inline inlined_void cut_band(
    const Grid* grid, Tile* tiles, Triple band, Py_ssize_t count, bint is_flat
) noexcept nogil:
    """Make a row of `count` tiles. Its rows of cells, as words, are a matrix to transpose."""
    cdef int i, rows = 8 if is_flat else 16, side = 64 // rows
    cdef uint64_t[16] words
    cdef uint64_t inside
    cdef Py_ssize_t level, row, cell, column, tile = 0
    while tile < count:
        column = tile * side
        inside = low_bits(grid.shape.column - column)
        for i in range(rows):
            level, row = band.level * side + i // side, band.row * side + i % side
            words[i] = 0
            if level < grid.shape.level and row < grid.shape.row:
                cell = level * grid.level_pitch + row * grid.row_pitch + column
                words[i] = (open_from(grid, cell) | open_from(grid, cell + 32) << 32) & inside
        swap_blocks(words, rows, rows // 2, 0x00000000FFFFFFFFULL)
        swap_blocks(words, rows, rows // 4, 0x0000FFFF0000FFFFULL)
        swap_blocks(words, rows, rows // 8, 0x00FF00FF00FF00FFULL)
        if not is_flat:
            swap_blocks(words, rows, 1, 0x0F0F0F0F0F0F0F0FULL)
        for i in range(min(rows, count - tile)):
            tiles[tile].open, tiles[tile].row, tiles[tile].column = words[i], band.row, tile
            tiles[tile].marks[SEEN] = tiles[tile].marks[ARRIVING] = 0
            tile += 1


cdef inline int clear_tiling(Tiling* tiling, const Grid* grid, Pulse* pulse) noexcept nogil:
    """Take the last search's marks away, or build the tiles. Returns 0 or a status."""
    if tiling.tiles == NULL:
        return build_tiling(tiling, grid, pulse)
    clear_marks(tiling)
    return 0


cdef inline int build_tiling(Tiling* tiling, const Grid* grid, Pulse* pulse) noexcept nogil:
    cdef Triple shape = grid.shape
    tiling.is_flat = shape.level == 1
    if tiling.is_flat:
        shape = Triple(1, (shape.row + 7) // 8, shape.column // 8 + 1)
    else:
        shape = Triple((shape.level + 3) // 4, shape.row // 4 + 1, shape.column // 4 + 1)
    tiling.shape, tiling.row_step, tiling.level_step = shape, shape.column, shape.row * shape.column
    tiling.count, tiling.marked_count = shape.level * tiling.level_step, 0
    tiling.guard = tiling.level_step * (not tiling.is_flat) + tiling.row_step + 1
    cdef Py_ssize_t level, row, guard = tiling.guard
    cdef Tile* tiles = <Tile*>reserve_dense(
        &tiling.block, (tiling.count + 2 * guard) * sizeof(Tile)
    )
    if tiles == NULL or not reserve(&tiling.marked_block, 4 * (tiling.count + 1)):
        return NO_MEMORY
    memset(tiles, 0, guard * sizeof(Tile))
    tiles += guard
    memset(tiles + tiling.count, 0, guard * sizeof(Tile))
    cdef Grid local = grid[0]
    cdef Tile* band = tiles
    for level in range(shape.level):
        for row in range(shape.row):
            if tiling.is_flat:  # two calls, so that each is compiled for its case
                cut_band(&local, band, Triple(0, row, 0), shape.column, True)
            else:
                cut_band(&local, band, Triple(level, row, 0), shape.column, False)
            band += shape.column
            if must_stop(pulse, 16 * shape.column + 128):
                return STOPPED
    tiling.tiles, tiling.marked = tiles, <uint32_t*>tiling.marked_block.memory
    return 0
