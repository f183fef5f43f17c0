"""The ring queue's loops for thin fronts, where the wait for each load is the cost."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from .ring cimport (
    OPEN, Board, Front, list_neighbours, next_slot, open_moves, verdict, width,
)
from .simd cimport likely
from .status cimport TRAPPED, UNDECIDED
from .times cimport Times, note

cdef enum:
    # The widest front that creeps. Wider ones list many cells twice, and each of those
    # is a mispredicted branch.
    THIN = 12
    # A thin front has 6 * THIN candidates at most, and each of them lists six more.
    LIST_SLOTS = 36 * THIN + 8
    # Minutes before the engine is chosen anew: rare enough to cost nothing.
    CREEP_MINUTES = 64
    FOLLOW_MINUTES = 4096


cdef struct Creeper:
    # A front's working copy, and the open neighbours of its cells, which two lists
    # take turns to hold.
    Front front
    uint32_t* candidates
    uint32_t* spare
    Py_ssize_t count


cdef inline int follow(
    Board board, Front* front, const Front* other, int limit, const Times* times
) noexcept nogil:
    """Walk a front of one cell along its corridor, to `limit` minutes at most.

    The inner loop bets on going straight on, so the CPU need not wait for the look around.
    """
    cdef int side = front.side
    cdef Py_ssize_t step, cell = front.head[0]
    cdef uint32_t heading, moves = open_moves(board, cell, side)
    if board.moves[8 * moves + 7] != 1:
        return UNDECIDED

    cdef uint32_t* first = next_slot(front)
    cdef uint32_t* tail = first
    cdef uint32_t* last = first + min(<int>FOLLOW_MINUTES, limit - front.minutes)
    cdef uint8_t found = OPEN, keep = ~(1 << side)
    while found == OPEN and tail < last and board.moves[8 * moves + 7] == 1:
        heading, step = moves, <int32_t>board.moves[8 * moves]
        while moves == heading and found == OPEN and tail < last:
            cell += step
            found = board.chars[cell]
            board.chars[cell] = found & keep
            tail[0] = cell
            tail += 1
            moves = open_moves(board, cell, side)

    note(times, first, tail, front.minutes + 1, 1)
    front.head, front.tail = tail - 1, tail
    front.minutes += tail - first
    front.claimed += tail - first
    return verdict(front, other, found)


cdef inline int creep(
    Board board, Front* front, Front* other, bint together, int limit, const Times* times
) noexcept nogil:
    """Spread a thin front until it swells, and `together` with it the other one.

    Neither waits for the other's loads, so two take little longer than one.
    """
    cdef uint32_t[4 * LIST_SLOTS] lists
    cdef Creeper one = creeper_of(board, front, lists), two = one
    cdef uint8_t common = OPEN
    cdef int _
    if together:
        two = creeper_of(board, other, &lists[2 * LIST_SLOTS])
    for _ in range(min(<int>CREEP_MINUTES, limit - front.minutes)):
        common = creep_one_minute(board, &one)
        note(times, one.front.head, one.front.tail, one.front.minutes, 0)
        if together and common == OPEN:
            common = creep_one_minute(board, &two)
        if common != OPEN or not 0 < one.count <= THIN or together and not 0 < two.count <= THIN:
            break
    front[0] = one.front
    if together:
        other[0] = two.front
    if common != OPEN:
        return front.minutes + other.minutes
    return UNDECIDED if width(front) and (not together or width(other)) else TRAPPED


cdef inline Creeper creeper_of(Board board, const Front* front, uint32_t* lists) noexcept nogil:
    cdef Creeper creeper = Creeper(front[0], lists, lists + LIST_SLOTS, 0)
    cdef uint32_t* listed = lists
    cdef Py_ssize_t i
    for i in range(width(front)):
        listed = list_neighbours(board, front.head[i], front.side, listed)
    creeper.count = listed - lists
    creeper.front.tail = next_slot(&creeper.front)
    return creeper


cdef inline uint8_t creep_one_minute(Board board, Creeper* creeper) noexcept nogil:
    """Claim each candidate and list its neighbours in one go. Returns the chars' AND."""
    cdef int side = creeper.front.side
    cdef uint32_t* tail = creeper.front.tail
    cdef uint32_t* listed = creeper.spare
    cdef uint32_t cell
    cdef uint8_t found, common = OPEN, keep = ~(1 << side)
    cdef Py_ssize_t i
    for i in range(creeper.count):
        cell = creeper.candidates[i]
        found = board.chars[cell]
        if likely(found >> side & 1):
            board.chars[cell] = found & keep
            common &= found
            tail[0] = cell
            tail += 1
            listed = list_neighbours(board, cell, side, listed)
    creeper.count = listed - creeper.spare
    creeper.candidates, creeper.spare = creeper.spare, creeper.candidates
    creeper.front.head, creeper.front.tail = creeper.front.tail, tail
    creeper.front.minutes += 1
    creeper.front.claimed += width(&creeper.front)
    return common
