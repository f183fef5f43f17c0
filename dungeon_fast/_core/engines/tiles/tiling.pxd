"""An index of a map: its cells cut into tiles of one word, 4x4x4, or 8x8 if the map is flat.

Unlike a row, a tile is compact, so a search that goes in any direction uses most of its bits. They
run along the columns first. Each row of tiles ends in a column of rock, and each level of them in
a row of rock, so a move from tile to tile needs no bounds check.

A search leaves Marks on the tiles, by which its front moves from one to the next.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset

from ...grid.bitmap cimport Grid, cell_at, low_bits, open_from, swap_blocks
from ...grid.cells cimport Cell, Triple, volume_of
from ...grid.memory cimport CACHE_LINE, Block, divide_up, reserve, reserve_lines, round_up
from ...grid.work cimport charge_to_indexes, count_work
from ...model.map cimport Map, publish, published
from ...model.scratch cimport Scratch, borrow_block, borrow_draft, borrow_zeros
from ...simd.simd cimport inlined_void
from ...simd.system cimport invariant

cdef enum:
    NEW_TILE_CYCLES = 16
    BAND_CYCLES = 128


cdef struct Tile:
    uint64_t open
    uint32_t row, column  # in tiles


cdef struct Tiling:
    const Tile* tiles
    bint is_flat
    Triple shape  # in tiles
    Py_ssize_t row_step, level_step, count
    Py_ssize_t guard  # tiles of rock before the first and after the last


cdef struct Spot:
    # Where a cell lies.
    Py_ssize_t tile
    int bit


cdef struct TileAxis:
    int shift  # of the bits, for one move along it
    int across  # and from the first cells to the last
    uint64_t first, last  # the cells of a tile's two faces


cdef inline int axis_count(bint is_flat) noexcept nogil:
    """The number of a tile's axes. Axis 0 is the columns, 1 the rows and 2 the levels."""
    return 2 if is_flat else 3


cdef inline int tile_side(bint is_flat) noexcept nogil:
    return 8 if is_flat else 4


cdef inline TileAxis tile_axis(int axis, bint is_flat) noexcept nogil:
    if is_flat and axis == 0:
        return TileAxis(1, 7, 0x0101010101010101ULL, 0x8080808080808080ULL)
    if is_flat:
        return TileAxis(8, 56, 0x00000000000000FFULL, 0xFF00000000000000ULL)
    if axis == 0:
        return TileAxis(1, 3, 0x1111111111111111ULL, 0x8888888888888888ULL)
    if axis == 1:
        return TileAxis(4, 12, 0x000F000F000F000FULL, 0xF000F000F000F000ULL)
    return TileAxis(16, 48, 0x000000000000FFFFULL, 0xFFFF000000000000ULL)


cdef inline Py_ssize_t tile_step(const Tiling* tiling, int axis) noexcept nogil:
    if axis == 0:
        return 1
    return tiling.row_step if axis == 1 else tiling.level_step


cdef inline Spot spot_at(const Tiling* tiling, Triple at) noexcept nogil:
    if tiling.is_flat:
        return Spot(
            tile=(at.row >> 3) * tiling.row_step + (at.column >> 3),
            bit=(at.row & 7) * 8 + (at.column & 7),
        )
    return Spot(
        tile=(at.level >> 2) * tiling.level_step + (at.row >> 2) * tiling.row_step
        + (at.column >> 2),
        bit=(at.level & 3) * 16 + (at.row & 3) * 4 + (at.column & 3),
    )


cdef inline Triple shape_in_tiles(Triple shape) noexcept nogil:
    if shape.level == 1:
        return Triple(1, divide_up(shape.row, 8), shape.column // 8 + 1)
    return Triple(divide_up(shape.level, 4), shape.row // 4 + 1, shape.column // 4 + 1)


cdef inline Py_ssize_t tiling_cycles(const Grid* grid) noexcept nogil:
    cdef Triple shape = shape_in_tiles(grid.shape)
    return shape.level * shape.row * (NEW_TILE_CYCLES * shape.column + BAND_CYCLES)


cdef inline const Tiling* tiling_of(Map* map, Scratch* scratch) except NULL nogil:
    cdef Py_ssize_t began = scratch.work.cycles
    if published(&map.tiles) == NULL:
        build_tiling(map, scratch)
        charge_to_indexes(&scratch.work, began)
    return <const Tiling*>published(&map.tiles)


cdef inline int build_tiling(Map* map, Scratch* scratch) except -1 nogil:
    cdef Grid grid = map.grid
    cdef Tiling tiling
    tiling.is_flat = grid.shape.level == 1
    tiling.shape = shape_in_tiles(grid.shape)
    tiling.row_step = tiling.shape.column
    tiling.level_step = tiling.shape.row * tiling.shape.column
    tiling.count = volume_of(tiling.shape)
    tiling.guard = tiling.row_step + 1
    if not tiling.is_flat:
        tiling.guard += tiling.level_step

    cdef Block* draft = borrow_draft(scratch)
    cdef size_t header = round_up(sizeof(Tiling), CACHE_LINE)
    cdef size_t guard_size = tiling.guard * sizeof(Tile)
    cdef char* memory = <char*>reserve_lines(
        draft, header + 2 * guard_size + tiling.count * sizeof(Tile)
    )
    cdef Tile* band = <Tile*>(memory + header + guard_size)
    memset(band - tiling.guard, 0, guard_size)
    memset(band + tiling.count, 0, guard_size)
    tiling.tiles = band
    cdef Py_ssize_t level, row
    for level in range(tiling.shape.level):
        for row in range(tiling.shape.row):
            if tiling.is_flat:  # two calls, each compiled for its constants
                cut_band(&grid, band, 0, row, tiling.shape.column, is_flat=True)
            else:
                cut_band(&grid, band, level, row, tiling.shape.column, is_flat=False)
            band += tiling.shape.column
            count_work(&scratch.work, NEW_TILE_CYCLES * tiling.shape.column + BAND_CYCLES)
    (<Tiling*>memory)[0] = tiling
    publish(&map.tiles, draft, memory)
    return 0


cdef inline inlined_void cut_band(
    const Grid* grid, Tile* tiles, Py_ssize_t band_level, Py_ssize_t band_row, Py_ssize_t count,
    bint is_flat,
) noexcept nogil:
    """Make one row of `count` tiles.

    The rows of cells that run through it, a word of each, form a square matrix whose elements are
    as wide as a tile. Transposed, each word is a tile.
    """
    cdef int i, side = tile_side(is_flat), rows = 64 // side
    cdef uint64_t[16] words
    cdef uint64_t inside
    cdef Py_ssize_t tile = 0
    cdef Triple at
    cdef Cell cell
    while tile < count:
        at.column = tile * side
        inside = low_bits(grid.shape.column - at.column)
        for i in range(rows):
            at.level = band_level * side + i // side
            at.row = band_row * side + i % side
            words[i] = 0
            if at.level < grid.shape.level and at.row < grid.shape.row:
                cell = cell_at(grid, at)
                words[i] = (open_from(grid, cell) | open_from(grid, cell + 32) << 32) & inside
        swap_blocks(words, rows, rows // 2, 0x00000000FFFFFFFFULL)
        swap_blocks(words, rows, rows // 4, 0x0000FFFF0000FFFFULL)
        swap_blocks(words, rows, rows // 8, 0x00FF00FF00FF00FFULL)
        if not is_flat:
            swap_blocks(words, rows, 1, 0x0F0F0F0F0F0F0F0FULL)
        for i in range(min(rows, count - tile)):
            tiles[tile] = Tile(words[i], band_row, tile)
            tile += 1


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


cdef inline uint32_t* offer_bits(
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
    cdef const Tile* tiles = tiling.tiles
    cdef int axis
    tail = offer_bits(tiles, marks, tile, around(bits, is_flat), tail)
    for axis in range(axis_count(is_flat)):
        along = tile_axis(axis, is_flat)
        step = tile_step(tiling, axis)
        tail = offer_bits(tiles, marks, tile + step, (bits & along.last) >> along.across, tail)
        tail = offer_bits(tiles, marks, tile - step, (bits & along.first) << along.across, tail)
    return tail
