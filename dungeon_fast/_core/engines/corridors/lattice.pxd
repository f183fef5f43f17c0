"""The interleaved search from room to room, which halves its steps in a maze of rooms and walls.

Counted from the start, a room is even along all axes, a door is odd along one, and any other cell
is a pillar. It applies to one start and straight moves, and gives up unless all exits are rooms
and all pillars are rock. It is exact because a door then leads only from one room to the next.

    room   door    room
    door   pillar  door
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint64_t

from ...grid.bitmap cimport Grid, cell_at, low_bits, open_from, position_of
from ...grid.cells cimport Cell, Cells, Triple, offset_between
from ...grid.moves cimport list_straight_steps
from ...model.map cimport Map
from ...model.query cimport FAILED, GAVE_UP, Outcome, Query, Result, first_position
from ...model.scratch cimport Scratch
from ...simd.simd cimport VECTOR_BYTES, bits_to_bytes, byte_lanes
from .links cimport EXIT, links_size
from .queue cimport MOST_LINKS
from .slots cimport Mazes, make_way, mazes_of, submit


cdef inline Outcome lattice(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Grid* grid = &map.grid
    cdef Triple start = first_position(grid, query.sources)
    if links_size(grid) > MOST_LINKS or not are_rooms(grid, query.targets, start):
        return GAVE_UP
    if not has_rock_pillars(map.grid, start):
        return GAVE_UP
    cdef Mazes* mazes = mazes_of(scratch)
    cdef uint8_t* links = make_way(mazes, links_size(grid), &scratch.work)
    cdef Py_ssize_t[6] steps
    cdef Py_ssize_t i
    write_room_links(map.grid, start, links)
    for i in range(query.targets.count):
        links[query.targets.items[i]] |= EXIT
    list_straight_steps(grid, steps)
    for i in range(6):
        steps[i] *= 2
    return submit(mazes, query.sources, steps, 2, &scratch.work, result)


cdef inline bint are_rooms(const Grid* grid, Cells cells, Triple start) noexcept nogil:
    cdef Triple offset
    cdef Py_ssize_t i
    for i in range(cells.count):
        offset = offset_between(start, position_of(grid, cells.items[i]))
        if (offset.level | offset.row | offset.column) & 1:
            return False
    return True


cdef inline bint has_rock_pillars(Grid grid, Triple start) noexcept nogil:
    cdef uint64_t odd_columns = 0xAAAAAAAAAAAAAAAAULL >> (start.column & 1)
    cdef uint64_t inside, pillars, open = 0
    cdef Py_ssize_t level, row, column
    cdef bint is_odd_level
    cdef Cell cell
    for level in range(grid.shape.level):
        is_odd_level = (level ^ start.level) & 1
        for column in range(0, grid.shape.column, 56):
            cell = cell_at(&grid, Triple(level, 0, column))
            inside = low_bits(min(grid.shape.column - column, 56))
            pillars = inside & (UINT64_MAX if is_odd_level else odd_columns)
            for row in range(~start.row & 1, grid.shape.row, 2):
                open |= open_from(&grid, cell + row * grid.row_pitch) & pillars
            if is_odd_level:
                for row in range(start.row & 1, grid.shape.row, 2):
                    open |= open_from(&grid, cell + row * grid.row_pitch) & inside & odd_columns
        if open:
            return False
    return True


cdef inline void write_room_links(Grid grid, Triple start, uint8_t* links) noexcept nogil:
    """Only the links of rooms mean anything. Writes up to 64 bytes past the last."""
    cdef Py_ssize_t level, row, column, part, way
    cdef Py_ssize_t south = grid.row_pitch, down = grid.level_pitch
    cdef uint64_t[6] ways
    cdef uint64_t along
    cdef Cell cell
    cdef byte_lanes link, is_open
    for level in range(start.level & 1, grid.shape.level, 2):
        for row in range(start.row & 1, grid.shape.row, 2):
            for column in range(0, grid.shape.column, 32):
                cell = cell_at(&grid, Triple(level, row, column))
                along = open_from(&grid, cell - 2)
                ways[0] = open_from(&grid, cell - down) if level >= 2 else 0
                ways[1] = open_from(&grid, cell - south) if row >= 2 else 0
                ways[2] = along & along >> 1
                ways[3] = along >> 3 & along >> 4
                ways[4] = open_from(&grid, cell + south) if row + 2 < grid.shape.row else 0
                ways[5] = open_from(&grid, cell + down) if level + 2 < grid.shape.level else 0
                for part in range((32 + VECTOR_BYTES - 1) // VECTOR_BYTES):
                    link = bits_to_bytes(0)
                    for way in range(6):
                        is_open = bits_to_bytes(ways[way] >> part * VECTOR_BYTES)
                        link |= is_open & <uint8_t>(1 << way)
                    # A door may lead to a room of rock, which must have no way on.
                    link &= bits_to_bytes(along >> 2 + part * VECTOR_BYTES)
                    (<byte_lanes*>(links + cell))[part] = link
