"""The interleaved search from room to room, for a maze of rooms and walls.

Counted from the start, a room is even along all axes, a door is odd along one, and any other cell
is a pillar:

    room   door    room
    door   pillar  door

It applies to one start and straight moves, and gives up unless all exits are rooms and all pillars
are rock. It is exact because a door then leads only from one room to the next, in two minutes. The
search takes half the steps, and its links an eighth of the memory.
"""

from libc.stdint cimport UINT64_MAX, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from ...grid.bitmap cimport (
    SPAN, Grid, cell_at, level_step, low_bits, open_from, position_of, row_step,
)
from ...grid.cells cimport Cell, Cell32, Cells, Triple, offset_between
from ...grid.memory cimport divide_up, round_up
from ...grid.moves cimport list_straight_steps
from ...model.map cimport Map
from ...model.query cimport FAILED, GAVE_UP, Outcome, Query, Result, first_position
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport VECTOR_BYTES, byte_lanes, inlined_int, lanes, loose_word, same_bytes
from .interleaved cimport Mazes, make_way, mazes_of, submit
from .queue cimport EXIT, MOST_LINKS

cdef enum:
    SPAN_BYTES = SPAN >> 3

    # The bits of a room's byte. Its three doors have the bits that a link (queue.pxd) has for east,
    # south and down. A link has west, north and up 1, 3 and 5 bits lower, so shifts of the
    # neighbours' doors give those. A room's byte has no west, so that bit is free for IS_OPEN.
    IS_OPEN = 1 << 2
    EAST_DOOR = 1 << 3
    SOUTH_DOOR = 1 << 4
    DOWN_DOOR = 1 << 5


cdef struct Rooms:
    Triple origin  # the first room's position: 0 or, in the padding, -1 along each axis
    Grid grid  # only a shape and pitches, which number the rooms; rock ends each row and level
    # Two bits for each room, so four rooms to a byte.
    uint8_t* open_and_east
    uint8_t* south_and_down


cdef inline Outcome rooms(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef const Grid* grid = &map.grid
    cdef Triple start = first_position(grid, query.sources)
    if not are_rooms(grid, query.targets, start):
        return GAVE_UP
    cdef Rooms maze = lay_out_rooms(grid.shape, start)
    cdef Py_ssize_t i, size = round_up(maze.grid.size + longest_step_in(&maze), 64)
    if size > MOST_LINKS:
        return GAVE_UP
    maze.open_and_east = <uint8_t*>borrow_array(scratch, size // 4 + sizeof(uint64_t))
    maze.south_and_down = <uint8_t*>borrow_array(scratch, size // 4 + sizeof(uint64_t))
    cdef Py_ssize_t parts = (grid.shape.column - maze.origin.column) // SPAN + 1
    cdef bint is_maze
    if parts == 1:  # two calls, so that the first is compiled without its innermost loop
        is_maze = read_rooms(maze, map.grid, size // 4, 1)
    else:
        is_maze = read_rooms(maze, map.grid, size // 4, parts)
    if not is_maze:
        return GAVE_UP

    cdef Mazes* mazes = mazes_of(scratch)
    cdef uint8_t* links = make_way(mazes, size, &scratch.work)
    cdef Py_ssize_t[6] steps
    list_straight_steps(&maze.grid, steps)
    write_room_links(maze, size, links, scratch)
    for i in range(query.targets.count):
        links[room_at(&maze, position_of(grid, query.targets.items[i]))] |= EXIT
    cdef Cell32 first_room = room_at(&maze, start)
    return submit(mazes, Cells(&first_room, 1), steps, stride=2, work=&scratch.work, result=result)


cdef inline bint are_rooms(const Grid* grid, Cells cells, Triple start) noexcept nogil:
    cdef Triple offset
    cdef Py_ssize_t i
    for i in range(cells.count):
        offset = offset_between(start, position_of(grid, cells.items[i]))
        if (offset.level | offset.row | offset.column) & 1:
            return False
    return True


cdef inline Rooms lay_out_rooms(Triple shape, Triple start) noexcept nogil:
    cdef Rooms maze
    memset(&maze, 0, sizeof(Rooms))
    maze.origin = Triple(-(start.level & 1), -(start.row & 1), -(start.column & 1))
    cdef Triple sides = offset_between(maze.origin, shape)
    maze.grid.shape = Triple(
        divide_up(sides.level, 2), divide_up(sides.row, 2), divide_up(sides.column, 2)
    )
    maze.grid.row_pitch = round_up(maze.grid.shape.column + 1, 4)
    maze.grid.level_pitch = (maze.grid.shape.row + 1) * maze.grid.row_pitch
    maze.grid.size = maze.grid.shape.level * maze.grid.level_pitch
    return maze


cdef inline Py_ssize_t longest_step_in(const Rooms* maze) noexcept nogil:
    return maze.grid.level_pitch if maze.grid.shape.level > 1 else maze.grid.row_pitch


cdef inline Cell room_at(const Rooms* maze, Triple position) noexcept nogil:
    cdef Triple offset = offset_between(maze.origin, position)
    return cell_at(&maze.grid, Triple(offset.level >> 1, offset.row >> 1, offset.column >> 1))


cdef inline inlined_int read_rooms(
    Rooms maze, Grid grid, Py_ssize_t byte_count, Py_ssize_t parts
) noexcept nogil:
    """Read the rooms and doors from `parts` words of each row. False at an open pillar.

    A row of rooms and east doors is in pairs already. The rows south of it and below it are doors
    and pillars, so one fits into the gaps of the other. Each store may spill into the next row.
    """
    cdef uint64_t pillar_columns = 0xAAAAAAAAAAAAAAAAULL
    cdef Py_ssize_t south_step = row_step(&grid), down_step = level_step(&grid)
    cdef uint64_t has_south = UINT64_MAX if south_step else 0
    cdef uint64_t has_down = UINT64_MAX if down_step else 0
    cdef uint64_t last_part = low_bits(grid.shape.column - maze.origin.column - (parts - 1) * SPAN)
    cdef uint64_t inside, own, south, down, between
    cdef Py_ssize_t level, _, part, at = 0, row_bytes = maze.grid.row_pitch // 4
    cdef Cell row_start, cell
    for level in range(maze.grid.shape.level):
        row_start = cell_at(&grid, maze.origin) + 2 * level * down_step
        for _ in range(maze.grid.shape.row):
            for part in range(parts):
                cell = row_start + part * SPAN
                inside = low_bits(SPAN) if part + 1 < parts else last_part
                south = open_from(&grid, cell + south_step) & inside & has_south
                down = open_from(&grid, cell + down_step) & inside & has_down
                between = open_from(&grid, cell + south_step + down_step) & inside & has_down
                if between | (south | down) & pillar_columns:
                    return False
                own = open_from(&grid, cell) & inside
                store_word(maze.open_and_east + at + SPAN_BYTES * part, own)
                store_word(maze.south_and_down + at + SPAN_BYTES * part, south | down << 1)
            row_start += 2 * south_step
            at += row_bytes
        for part in range(parts):  # the row of padding
            store_word(maze.open_and_east + at + SPAN_BYTES * part, 0)
            store_word(maze.south_and_down + at + SPAN_BYTES * part, 0)
        at += row_bytes
    memset(maze.open_and_east + at, 0, byte_count - at)
    memset(maze.south_and_down + at, 0, byte_count - at)
    return True


cdef inline void store_word(uint8_t* at, uint64_t word) noexcept nogil:
    (<loose_word*>at)[0] = word


cdef inline uint32_t pairs_to_bytes(uint32_t pairs) noexcept nogil:
    """Spread four pairs of bits, each to the bottom of a byte of its own."""
    pairs |= pairs << 12
    pairs |= pairs << 6
    return pairs & 0x03030303


cdef inline byte_lanes door_back(const uint8_t* before, uint8_t door, int shift) noexcept nogil:
    """The `door` of the rooms `before` these, moved to the bit of the opposite way."""
    return <byte_lanes>(<lanes>((<const byte_lanes*>before)[0] & door) >> shift)


cdef inline int write_room_links(
    Rooms maze, Py_ssize_t size, uint8_t* links, Scratch* scratch
) except -1 nogil:
    """Write each room's link, which says which of its six doors are open.

    A door may lead to a room of rock, or of padding. Those get no ways, so it is a dead end.
    """
    cdef Py_ssize_t i, guard = round_up(longest_step_in(&maze), 64)
    cdef uint8_t* at = <uint8_t*>memset(borrow_array(scratch, guard + size), 0, guard) + guard
    for i in range(size // 4):
        (<uint32_t*>at)[i] = (
            pairs_to_bytes(maze.open_and_east[i]) << 2 | pairs_to_bytes(maze.south_and_down[i]) << 4
        )
    cdef byte_lanes own, link
    for i in range(size // VECTOR_BYTES):
        own = (<const byte_lanes*>at)[0]
        link = own & <uint8_t>(EAST_DOOR | SOUTH_DOOR | DOWN_DOOR)
        link |= door_back(at - 1, EAST_DOOR, 1)
        link |= door_back(at - maze.grid.row_pitch, SOUTH_DOOR, 3)
        if maze.grid.shape.level > 1:
            link |= door_back(at - maze.grid.level_pitch, DOWN_DOOR, 5)
        (<byte_lanes*>links)[i] = link & same_bytes(own & <uint8_t>IS_OPEN, IS_OPEN)
        at += VECTOR_BYTES
    return 0
