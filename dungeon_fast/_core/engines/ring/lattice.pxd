"""Links from room to room, for a maze of rooms and walls. They halve the steps of its search.

Counted from the start, a room is even along all axes, a door is odd along one, and any other cell
is a pillar. If all pillars are rock, a door leads only from one room to the next.

    room   door    room
    door   pillar  door
"""

from libc.stdint cimport uint8_t, uint64_t

from ...grid.bitmap cimport (
    Ends, Grid, Triple, bits_from, cells_in, level_step, low_bits, number_at, position_of, row_step,
)
from ...simd.simd cimport VECTOR_BYTES, bits_to_bytes, byte_lanes

cdef enum:
    STRETCH = 32  # cells of a row that are linked at once


cdef inline bint ends_in_rooms(const Grid* grid, const Ends* ends) noexcept nogil:
    cdef Triple exit, start = position_of(grid, cells_in(&ends.starts)[0])
    cdef Py_ssize_t i, odd = 0
    for i in range(ends.exits.count):
        exit = position_of(grid, cells_in(&ends.exits)[i])
        odd |= exit.level ^ start.level | exit.row ^ start.row | exit.column ^ start.column
    return ends.starts.count == 1 and not odd & 1


cdef inline bint has_rock_pillars(Grid grid, Triple start) noexcept nogil:
    cdef uint64_t between_rooms = 0xAAAAAAAAAAAAAAAAULL >> (start.column & 1), pillars, open = 0
    cdef Py_ssize_t level, row, column, cell, odd
    for level in range(grid.shape.level):
        for column in range(0, grid.shape.column, 56):
            cell = level * grid.level_pitch + column
            pillars = low_bits(min(grid.shape.column - column, 56))
            odd = (level ^ start.level) & 1
            for row in range(~start.row & 1, grid.shape.row, 2):
                open |= bits_from(grid.open, cell + row * grid.row_pitch) & pillars & (
                    between_rooms | -odd
                )
            for row in range(start.row & 1, grid.shape.row * odd, 2):
                open |= bits_from(grid.open, cell + row * grid.row_pitch) & pillars & between_rooms
        if open:
            return False
    return True


cdef inline void write_room_links(Grid grid, Triple start, uint8_t* links) noexcept nogil:
    """Only the rooms' chars mean anything. Writes up to 64 bytes past the last."""
    cdef Py_ssize_t level, row, column, cell, part, way
    cdef Py_ssize_t south = row_step(&grid), down = level_step(&grid)
    cdef uint64_t[6] ways
    cdef uint64_t along
    cdef byte_lanes chars, is_open
    for level in range(start.level & 1, grid.shape.level, 2):
        for row in range(start.row & 1, grid.shape.row, 2):
            for column in range(0, grid.shape.column, 32):
                cell = number_at(&grid, Triple(level, row, column))
                along = bits_from(grid.open, cell - 2)
                ways[0], ways[1] = along & along >> 1, along >> 3 & along >> 4
                ways[2] = bits_from(grid.open, cell - south) if row >= 2 else 0
                ways[3] = bits_from(grid.open, cell + south) if row + 2 < grid.shape.row else 0
                ways[4] = bits_from(grid.open, cell - down) if level >= 2 else 0
                ways[5] = bits_from(grid.open, cell + down) if level + 2 < grid.shape.level else 0
                for part in range((STRETCH + VECTOR_BYTES - 1) // VECTOR_BYTES):
                    chars = bits_to_bytes(0)
                    for way in range(6):
                        is_open = bits_to_bytes(ways[way] >> part * VECTOR_BYTES)
                        chars |= is_open & <uint8_t>(1 << way)
                    (<byte_lanes*>(links + cell))[part] = chars & bits_to_bytes(
                        along >> 2 + part * VECTOR_BYTES  # a door may lead to a room of rock
                    )
