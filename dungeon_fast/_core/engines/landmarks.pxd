"""A* on a flat grid, with an estimate from the minutes between each cell and some landmarks.

No route between two cells is shorter than the difference of their minutes from a third. Like the
Manhattan distance, that estimate changes by 1 with every move, so the queue is two stacks.
"""

from libc.stdint cimport INT16_MAX, int16_t, int32_t, uint8_t, uint32_t
from libc.string cimport memcpy, memset

from ..grid.bitmap cimport Grid, open_from
from ..grid.memory cimport Block, make_room, release, reserve, reserve_dense
from ..grid.pulse cimport Pulse, must_stop
from ..grid.status cimport NO_MEMORY, STOPPED, TRAPPED
from ..simd.simd cimport all_within, apart_int

cdef enum:
    # The first two are the sum and the difference of row and column, which give the Manhattan
    # distance. All of a cell's together are half a cache line.
    LANDMARKS = 16
    GROUP = 32
    ROCK = 255  # among the stamps
    CELL_CYCLES = 50
    ROUND = 256  # cells between two checks for room


cdef struct Entry:
    uint32_t cell
    int left  # its estimate, which is 0 only at the exit


cdef struct Landmarks:
    Block minute_block, stamp_block
    Block[2] stacks  # of entries with this bound, and with the next
    int16_t* minutes  # by cell and landmark
    uint8_t* stamps  # by cell: ROCK, or the number of the last search that closed it
    int stamp
    bint is_built  # for the grid in use


cdef inline void release_landmarks(Landmarks* landmarks) noexcept nogil:
    release(&landmarks.minute_block)
    release(&landmarks.stamp_block)
    release(&landmarks.stacks[0])
    release(&landmarks.stacks[1])


cdef inline bint fits_landmarks(const Grid* grid) noexcept nogil:
    return grid.shape.level == 1 and grid.shape.row + grid.shape.column < INT16_MAX


cdef inline bint open_landmarks(Landmarks* landmarks, const Grid* grid) noexcept nogil:
    """False if memory has run out."""
    cdef Py_ssize_t row, column, size = 2 * LANDMARKS * (grid.size + GROUP)
    landmarks.minutes = <int16_t*>reserve_dense(&landmarks.minute_block, size)
    if not (landmarks.minutes and reserve(&landmarks.stamp_block, grid.size + 2 * grid.row_pitch)):
        return False
    landmarks.stamps = <uint8_t*>landmarks.stamp_block.memory + grid.row_pitch
    landmarks.stamp = ROCK - 1
    for row in range(grid.shape.row):
        for column in range(grid.shape.column):
            slot(landmarks, 0, row * grid.row_pitch + column)[0] = row + column
            slot(landmarks, 1, row * grid.row_pitch + column)[0] = row - column + grid.shape.column
    return True


cdef inline int16_t* slot(const Landmarks* landmarks, int number, Py_ssize_t cell) noexcept nogil:
    """Until close_landmarks(), one landmark's minutes for a group of cells are a cache line."""
    return landmarks.minutes + (cell & -GROUP) * LANDMARKS + number * GROUP + (cell & GROUP - 1)


cdef inline Py_ssize_t add_landmark(
    Landmarks* landmarks, int number, const Grid* grid, const int32_t* field, int32_t* nearest
) noexcept nogil:
    """Keep a field, and lower `nearest` to it. Where it has nothing that fits, repeat the first.

    Returns the index that is farthest from all landmarks, where the next does the most good.
    """
    cdef Py_ssize_t row, column, index, farthest = 0, columns = grid.shape.column
    cdef int32_t minutes, most = 0, best = -1
    for index in range(grid.shape.row * columns):
        most, nearest[index] = max(most, field[index]), min(nearest[index], field[index])
        best = max(best, nearest[index])
    while nearest[farthest] != best:
        farthest += 1
    for row in range(grid.shape.row):
        for column in range(columns):
            minutes = field[row * columns + column] if most <= INT16_MAX else -1
            slot(landmarks, number, row * grid.row_pitch + column)[0] = (
                minutes if minutes >= 0 else row + column
            )
    return farthest


cdef inline void close_landmarks(Landmarks* landmarks, const Grid* grid) noexcept nogil:
    cdef int16_t[LANDMARKS][GROUP] before
    cdef int16_t* group = landmarks.minutes
    cdef Py_ssize_t _, cell, number
    for _ in range((grid.size + GROUP - 1) // GROUP):
        memcpy(before, group, sizeof(before))
        for cell in range(GROUP):
            for number in range(LANDMARKS):
                group[cell * LANDMARKS + number] = before[number][cell]
        group += LANDMARKS * GROUP
    landmarks.is_built = True


cdef inline int estimate(const int16_t* one, const int16_t* other) noexcept nogil:
    cdef int k, most = 0
    for k in range(LANDMARKS):
        most = max(most, one[k] - other[k], other[k] - one[k])
    return most


cdef inline void next_stamp(Landmarks* landmarks, const Grid* grid) noexcept nogil:
    cdef Py_ssize_t cell
    landmarks.stamp += 1
    if landmarks.stamp == ROCK:
        landmarks.stamp = 1
        memset(landmarks.stamps - grid.row_pitch, ROCK, grid.size + 2 * grid.row_pitch)
        for cell in range(grid.size):
            landmarks.stamps[cell] = (open_from(grid, cell) & 1) - 1


cdef inline apart_int guided_minutes(
    Landmarks* landmarks, const Grid* grid, uint32_t start, uint32_t exit, Pulse* pulse
) noexcept nogil:
    next_stamp(landmarks, grid)
    cdef const int16_t* minutes = landmarks.minutes
    cdef int16_t[LANDMARKS] goal
    memcpy(goal, minutes + LANDMARKS * <Py_ssize_t>exit, sizeof(goal))
    cdef uint8_t* stamps = landmarks.stamps
    cdef Py_ssize_t[4] steps = [-1, 1, -grid.row_pitch, grid.row_pitch]
    cdef Py_ssize_t done = 0, cell, near, top = 1, later_top = 0
    cdef int way, left = 1, stamp = landmarks.stamp, turn = 0
    cdef int bound = estimate(minutes + LANDMARKS * <Py_ssize_t>start, goal)
    cdef Entry* now
    cdef Entry* later
    if not make_room(&landmarks.stacks[0], sizeof(Entry)):
        return NO_MEMORY
    (<Entry*>landmarks.stacks[0].memory)[0] = Entry(start, bound)
    while top or later_top:
        if top == 0:
            turn, top, later_top, bound = 1 - turn, later_top, 0, bound + 2
        if not (
            make_room(&landmarks.stacks[turn], sizeof(Entry) * (top + 4 * ROUND))
            and make_room(&landmarks.stacks[1 - turn], sizeof(Entry) * (later_top + 4 * ROUND))
        ):
            return NO_MEMORY
        now = <Entry*>landmarks.stacks[turn].memory
        later = <Entry*>landmarks.stacks[1 - turn].memory
        done = 0
        while top and done < ROUND:
            top -= 1
            cell, left = now[top].cell, now[top].left
            if stamps[cell] == stamp:
                continue
            if left == 0:
                break
            stamps[cell], done = stamp, done + 1
            for way in range(4):
                near = cell + steps[way]
                if stamps[near] >= stamp:
                    continue
                if all_within(minutes + LANDMARKS * near, goal, left):
                    now[top], top = Entry(near, left - 1), top + 1
                else:
                    later[later_top], later_top = Entry(near, left + 1), later_top + 1
        if must_stop(pulse, CELL_CYCLES * done):
            return STOPPED
        if left == 0:
            return bound
    return TRAPPED
