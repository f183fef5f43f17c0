"""A* with landmarks and the triangle inequality (ALT; Goldberg and Harrelson, 2005).

It applies to one pair and straight moves, on a flat map whose landmarks are built. It gives up if
neither end lies in their region. It is exact because no route between two cells is shorter than the
difference of their minutes from a third.

Like the Manhattan distance, that estimate changes by exactly 1 with every move. So a move either
keeps a route's bound or adds 2, and the queue is just two stacks.

The index holds the minutes between each cell and the landmarks. queries/indexes.pxd builds it, from
one field for each.
"""

from libc.stdint cimport INT16_MAX, int16_t, int32_t, uint8_t
from libc.string cimport memcpy, memset

from ..grid.bitmap cimport Grid
from ..grid.cells cimport Cell, Cell32, Index
from ..grid.memory cimport (
    CACHE_LINE, Block, List, divide_up, items_of, make_room, make_room_for, reserve_lines, round_up,
)
from ..grid.moves cimport list_straight_steps
from ..grid.work cimport count_work, is_over_budget
from ..model.map cimport Map, published
from ..model.query cimport FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered
from ..model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ..simd.simd cimport all_within, noinline_int

cdef enum:
    CLOSED_CELL_CYCLES = 50
    LANDMARK_TURN = 256  # cells between two checks for room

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


cdef struct Candidate:
    Cell32 cell
    int estimate  # 0 only at the exit


cdef struct Stack:
    Block* block  # of Candidate
    Py_ssize_t count


cdef struct LandmarkSearch:
    const Landmarks* index
    int16_t[LANDMARK_COUNT] at_exit
    Py_ssize_t[6] steps
    uint8_t* is_closed  # by Cell
    List* closed  # the same cells, to clear them by
    Stack now, later  # the entries with the current bound, and with 2 more


cdef inline int landmark_bound(const int16_t* one, const int16_t* other) noexcept nogil:
    cdef int k, most = 0
    for k in range(LANDMARK_COUNT):
        most = max(most, one[k] - other[k], other[k] - one[k])
    return most


cdef inline Candidate* room_in(Stack stack, Py_ssize_t more) except NULL nogil:
    make_room(stack.block, sizeof(Candidate) * (stack.count + more))
    return <Candidate*>stack.block.memory


cdef inline Outcome landmarks(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Cell start = query.sources.items[0]
    cdef Cell exit = query.targets.items[0]
    cdef Py_ssize_t pitch = map.grid.row_pitch
    cdef LandmarkSearch search
    search.index = <const Landmarks*>published(&map.landmarks)
    if search.index.is_outside[start] and search.index.is_outside[exit]:
        return GAVE_UP
    if search.index.is_outside[start] or search.index.is_outside[exit]:
        return answered(result, TRAPPED)
    memcpy(search.at_exit, search.index.minutes + LANDMARK_COUNT * exit, sizeof(search.at_exit))
    list_straight_steps(&map.grid, search.steps)
    search.is_closed = <uint8_t*>borrow_zeros(scratch, map.grid.size + 2 * pitch) + pitch
    search.closed = borrow_list(scratch)
    search.now = Stack(borrow_block(scratch), 0)
    search.later = Stack(borrow_block(scratch), 0)

    cdef int bound = landmark_bound(search.index.minutes + LANDMARK_COUNT * start, search.at_exit)
    cdef bint has_arrived = False, gave_up = False
    cdef Py_ssize_t i, before
    room_in(search.now, 1)[0] = Candidate(start, bound)
    search.now.count = 1
    while not (has_arrived or gave_up) and (search.now.count or search.later.count):
        if search.now.count == 0:
            search.now, search.later = search.later, search.now
            bound += 2
        before = search.closed.count
        has_arrived = close_some(&search)
        count_work(&scratch.work, CLOSED_CELL_CYCLES * (search.closed.count - before))
        gave_up = not has_arrived and is_over_budget(&scratch.work)

    cdef const Cell32* closed = items_of(search.closed)
    cdef uint8_t* is_closed = search.is_closed
    for i in range(search.closed.count):
        is_closed[closed[i]] = 0
    return GAVE_UP if gave_up else answered(result, bound if has_arrived else TRAPPED)


cdef inline noinline_int close_some(LandmarkSearch* search) except -1 nogil:
    """Close up to a LANDMARK_TURN of cells with the current bound. True if it meets the exit."""
    make_room_for(search.closed, LANDMARK_TURN)
    cdef Candidate* now = room_in(search.now, 4 * LANDMARK_TURN)
    cdef Candidate* top = now + search.now.count
    cdef Candidate* later = room_in(search.later, 4 * LANDMARK_TURN) + search.later.count
    cdef Cell32* closed = items_of(search.closed) + search.closed.count
    cdef const Cell32* enough = closed + LANDMARK_TURN
    # These are copies, so that the compiler knows that no store changes them.
    cdef LandmarkSearch own = search[0]
    cdef Landmarks index = search.index[0]
    cdef Candidate entry = Candidate(0, 1)
    cdef Cell near
    cdef int way
    while top > now and closed < enough:
        top -= 1
        entry = top[0]
        if own.is_closed[entry.cell]:
            continue
        if entry.estimate == 0:
            break
        own.is_closed[entry.cell] = 1
        closed[0] = entry.cell
        closed += 1
        for way in range(1, 5):  # a flat map has no moves up or down
            near = entry.cell + own.steps[way]
            if own.is_closed[near] | index.is_outside[near]:
                continue
            if all_within(index.minutes + LANDMARK_COUNT * near, own.at_exit, entry.estimate):
                top[0] = Candidate(near, entry.estimate - 1)
                top += 1
            else:
                later[0] = Candidate(near, entry.estimate + 1)
                later += 1
    search.now.count = top - now
    search.later.count = later - <Candidate*>search.later.block.memory
    search.closed.count = closed - items_of(search.closed)
    return entry.estimate == 0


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
    cdef Py_ssize_t first = cell & -CELL_GROUP
    return index.minutes + first * LANDMARK_COUNT + number * CELL_GROUP + (cell - first)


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
