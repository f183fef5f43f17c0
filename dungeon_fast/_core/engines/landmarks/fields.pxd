"""An index of a flat map: the minutes between each cell and some landmarks.

queries/indexes.pxd builds it, from one field for each landmark. It covers only their region.
"""

from libc.stdint cimport INT16_MAX, int16_t, int32_t, uint8_t
from libc.string cimport memcpy, memset

from ...grid.bitmap cimport Grid
from ...grid.cells cimport Cell, Index
from ...grid.memory cimport CACHE_LINE, Block, divide_up, reserve_lines, round_up

cdef enum:
    # All of one cell's minutes together are half a cache line. The first two are not landmarks:
    # they are row + column and row - column, which make the estimate at least the Manhattan one.
    LANDMARK_COUNT = 16
    FIRST_LANDMARK = 2
    CELL_GROUP = 32  # cells
    MOST_CELLS = 1 << 21  # bounds the memory
    BUILD_CYCLES = 100  # for each cell
    # A* pays for every cell of its route. Where routes are longer than one move for so many cells
    # of the map, as in a deep maze, that is more than other engines pay for the whole map.
    CELLS_PER_MOVE = 25


cdef struct Landmarks:
    int16_t* minutes  # by Cell and landmark
    uint8_t* is_outside  # of the region; by Cell, with a row of ones before and after


cdef inline bint suits_landmarks(const Grid* grid) noexcept nogil:
    cdef bint fits = grid.size <= MOST_CELLS and grid.shape.row + grid.shape.column < INT16_MAX
    return grid.shape.level == 1 and fits


cdef inline Py_ssize_t landmark_cycles(const Grid* grid) noexcept nogil:
    return BUILD_CYCLES * grid.size


cdef inline Py_ssize_t longest_route_that_pays(const Grid* grid) noexcept nogil:
    return min(grid.size // CELLS_PER_MOVE, INT16_MAX)


cdef inline int16_t* draft_entry(const Landmarks* index, int number, Cell cell) noexcept nogil:
    """The address of a cell's minutes from one landmark, while the index is being built.

    Until it is finished, one landmark's minutes for a CELL_GROUP of cells are one cache line.
    """
    return index.minutes + (cell & -CELL_GROUP) * LANDMARK_COUNT + number * CELL_GROUP + (cell & (CELL_GROUP - 1))


cdef inline Landmarks* begin_landmarks(Block* draft, const Grid* grid) except NULL nogil:
    cdef Py_ssize_t pitch = grid.row_pitch
    cdef size_t minutes_size = sizeof(int16_t) * LANDMARK_COUNT * round_up(grid.size, CELL_GROUP)
    cdef size_t outside_size = grid.size + 2 * pitch
    cdef char* memory = <char*>reserve_lines(draft, CACHE_LINE + minutes_size + outside_size)
    cdef Landmarks* index = <Landmarks*>memory
    index.minutes = <int16_t*>(memory + CACHE_LINE)
    index.is_outside = <uint8_t*>memset(memory + CACHE_LINE + minutes_size, 1, outside_size) + pitch
    cdef Py_ssize_t row, column
    cdef Cell cell
    for row in range(grid.shape.row):
        for column in range(grid.shape.column):
            cell = row * pitch + column
            draft_entry(index, 0, cell)[0] = row + column
            draft_entry(index, 1, cell)[0] = row - column + grid.shape.column
    return index


cdef inline int32_t add_landmark(
    Landmarks* index, int number, const Grid* grid, const int32_t* field
) noexcept nogil:
    """Keep a landmark's field, which has -1 where it does not reach. Returns its most minutes.

    If those pass INT16_MAX, the index is spoilt.
    """
    cdef Py_ssize_t i, row, column, count, columns = grid.shape.column
    cdef int32_t most = 0
    cdef int16_t* entries
    cdef Cell cell
    for row in range(grid.shape.row):
        column = 0
        while column < columns:  # the rest of a group at a time, so that the copy is vectorised
            cell = row * grid.row_pitch + column
            count = min(columns - column, CELL_GROUP - (cell & (CELL_GROUP - 1)))
            entries = draft_entry(index, number, cell)
            for i in range(count):
                entries[i] = field[i]
                most = max(most, field[i])
            field += count
            column += count
    return most


cdef inline void mark_region(
    Landmarks* index, const Grid* grid, const int32_t* field
) noexcept nogil:
    """Note which cells lie outside the landmarks' region: those with -1 in any of their fields."""
    cdef Py_ssize_t row, column, columns = grid.shape.column
    cdef uint8_t* is_outside
    for row in range(grid.shape.row):
        is_outside = index.is_outside + row * grid.row_pitch
        for column in range(columns):
            is_outside[column] = field[row * columns + column] < 0


cdef inline Index farthest_cell(
    const int32_t* field, int32_t* to_nearest, Py_ssize_t count
) noexcept nogil:
    """The cell that is farthest from all landmarks, where the next one does the most good.

    `to_nearest` holds the minutes to the nearest of the earlier ones, and takes in `field`.
    """
    cdef Py_ssize_t i, farthest = 0
    cdef int32_t most = -1
    for i in range(count):  # two loops, so that the first is vectorised
        to_nearest[i] = min(to_nearest[i], field[i])
        most = max(most, to_nearest[i])
    while to_nearest[farthest] != most:
        farthest += 1
    return Index(farthest)


cdef inline void end_landmarks(Landmarks* index, const Grid* grid) noexcept nogil:
    """Transpose each group, so that the minutes of one cell lie together."""
    cdef int16_t[LANDMARK_COUNT][CELL_GROUP] before
    cdef int16_t* group = index.minutes
    cdef Py_ssize_t _, cell, number
    for _ in range(divide_up(grid.size, CELL_GROUP)):
        memcpy(before, group, sizeof(before))
        for cell in range(CELL_GROUP):
            for number in range(LANDMARK_COUNT):
                group[cell * LANDMARK_COUNT + number] = before[number][cell]
        group += LANDMARK_COUNT * CELL_GROUP
