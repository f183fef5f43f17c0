"""A* with landmarks and the triangle inequality (ALT; Goldberg and Harrelson, 2005).

It applies to one pair and straight moves, on a flat map whose landmarks are built. It gives up if
neither end lies in their region. It is exact because no route between two cells is shorter than the
difference of their minutes from a third.

Like the Manhattan distance, that estimate changes by exactly 1 with every move. So a move either
keeps a route's bound or adds 2, and the queue is just two stacks.
"""

from libc.stdint cimport int16_t, uint8_t
from libc.string cimport memcpy

from ...grid.cells cimport Cell, Cell32
from ...grid.memory cimport Block, List, items_of, make_room, make_room_for
from ...grid.moves cimport list_straight_steps
from ...grid.work cimport count_work
from ...model.map cimport Map, published
from ...model.query cimport FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...simd.simd cimport all_within, noinline_int
from .fields cimport LANDMARK_COUNT, Landmarks

cdef enum:
    CLOSED_CELL_CYCLES = 50
    LANDMARK_TURN = 256  # cells between two checks for room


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
    cdef bint has_arrived = False
    cdef Py_ssize_t i, before
    room_in(search.now, 1)[0] = Candidate(start, bound)
    search.now.count = 1
    while not has_arrived and (search.now.count or search.later.count):
        if search.now.count == 0:
            search.now, search.later = search.later, search.now
            bound += 2
        before = search.closed.count
        has_arrived = close_some(&search)
        count_work(&scratch.work, CLOSED_CELL_CYCLES * (search.closed.count - before))

    cdef const Cell32* closed = items_of(search.closed)
    cdef uint8_t* is_closed = search.is_closed
    for i in range(search.closed.count):
        is_closed[closed[i]] = 0
    return answered(result, bound if has_arrived else TRAPPED)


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
