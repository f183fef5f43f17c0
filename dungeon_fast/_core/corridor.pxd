"""The ring queue's loops for thin fronts, where the wait for each load is the cost."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from .ring cimport (
    FROM_EXIT, FROM_START, OPEN, Board, Front, claim, list_neighbours, list_steps, next_slot,
    open_steps, settle, verdict, width,
)
from .simd cimport likely, unlikely
from .status cimport TRAPPED, UNDECIDED
from .times cimport Times, note

cdef enum:
    # The widest front that creeps. Wider ones list many cells twice, and each of those
    # is a mispredicted branch.
    THIN = 16
    # A thin front has 6 * THIN candidates at most, and each of them lists six more.
    LIST_SLOTS = 36 * THIN + 8
    # Minutes before the engine is chosen anew: rare enough to cost nothing.
    CREEP_MINUTES = 256
    FOLLOW_MINUTES = 4096
    # follow() loses its bet at each turn, which costs as much as creeping this far.
    TURN_MINUTES = 4


cdef struct Creeper:
    # A front in the ring, and its open neighbours, which two lists take turns to hold.
    uint32_t* head
    uint32_t* tail
    uint32_t* candidates
    uint32_t* spare
    Py_ssize_t count
    uint32_t lead  # candidates[0], which a register hands over sooner than memory


cdef inline int follow(
    Board board, Front* front, const Front* other, int limit, const Times* times
) noexcept nogil:
    """Walk a front of one cell along its corridor, to `limit` minutes at most.

    The inner loop bets on going straight on, so the CPU need not wait for the look around.
    """
    cdef int side = front.side
    cdef Py_ssize_t step, cell = front.head[0]
    cdef const uint32_t* heading
    cdef const uint32_t* steps = open_steps(board, cell, side)
    if steps[7] != 1:
        return UNDECIDED

    cdef uint32_t* first = next_slot(front)
    cdef uint32_t* tail = first
    cdef uint32_t* last = first + min(<int>FOLLOW_MINUTES, limit - front.minutes)
    cdef uint8_t found = OPEN
    cdef Py_ssize_t turns = -2  # the first ones are free
    while found == OPEN and tail < last and steps[7] == 1 and TURN_MINUTES * turns <= tail - first:
        heading, step = steps, <int32_t>steps[0]
        turns += 1
        while steps == heading and found == OPEN and tail < last:
            cell += step
            found = claim(board, cell, side, tail)
            tail += 1
            steps = open_steps(board, cell, side)

    note(times, first, tail, front.minutes + 1, 1)
    settle(front, first, tail - 1, tail, tail - first)
    return verdict(front, other, found)


cdef inline int creep(
    Board board, Front* front, const Front* other, int limit, const Times* times
) noexcept nogil:
    """Spread a thin front until it swells, to `limit` minutes at most."""
    cdef uint32_t[2 * LIST_SLOTS] lists
    cdef Creeper one = creeper_of(board, front, lists)
    cdef uint32_t* first = one.tail
    cdef uint8_t common
    cdef int side = front.side, minutes = 0, last = min(<int>CREEP_MINUTES, limit - front.minutes)
    if one.count == 0:
        return TRAPPED
    while True:
        minutes += 1
        common = creep_one_minute(board, &one, side)
        note(times, one.head, one.tail, front.minutes + minutes, 0)
        if common != OPEN or minutes == last or not is_thin(&one):
            break
    settle(front, first, one.head, one.tail, minutes)
    return verdict(front, other, common)


cdef inline int creep_together(Board board, Front* start, Front* exit) noexcept nogil:
    """Spread two thin fronts in turn. Neither waits for the other's loads."""
    cdef uint32_t[4 * LIST_SLOTS] lists
    cdef Creeper one = creeper_of(board, start, lists)
    cdef Creeper two = creeper_of(board, exit, &lists[2 * LIST_SLOTS])
    cdef uint32_t* first_of_one = one.tail
    cdef uint32_t* first_of_two = two.tail
    cdef int minutes = 0, late = 0
    cdef bint met = False
    if one.count == 0 or two.count == 0:
        return TRAPPED
    while True:
        minutes += 1
        if creep_one_minute(board, &one, FROM_START) != OPEN:
            met, late = True, 1
            break
        met = creep_one_minute(board, &two, FROM_EXIT) != OPEN
        if met or minutes == CREEP_MINUTES or not (is_thin(&one) and is_thin(&two)):
            break
    settle(start, first_of_one, one.head, one.tail, minutes)
    settle(exit, first_of_two, two.head, two.tail, minutes - late)
    return start.minutes + exit.minutes if met else UNDECIDED


cdef inline Creeper creeper_of(Board board, Front* front, uint32_t* lists) noexcept nogil:
    cdef uint32_t* listed = lists
    cdef Py_ssize_t i
    for i in range(width(front)):
        listed = list_neighbours(board, front.head[i], front.side, listed)
    return Creeper(
        head=front.head, tail=next_slot(front),
        candidates=lists, spare=lists + LIST_SLOTS, count=listed - lists, lead=lists[0],
    )


cdef inline bint is_thin(const Creeper* creeper) noexcept nogil:
    return 0 < creeper.count <= THIN


cdef inline uint8_t creep_one_minute(Board board, Creeper* creeper, int side) noexcept nogil:
    """Claim each candidate and list its neighbours in one go. Returns the chars' AND."""
    cdef uint32_t cell = creeper.lead
    cdef uint32_t* tail = creeper.tail
    cdef uint8_t common = OPEN, found = claim(board, cell, side, tail)
    cdef const uint32_t* steps = board.moves  # none
    cdef Py_ssize_t i
    creeper.head = tail
    # Even the lead may be closed: the fronts of several ends can run side by side.
    if likely(found >> side & 1):
        common = found
        tail += 1
        steps = open_steps(board, cell, side)
    creeper.lead = cell + steps[0]
    if likely(creeper.count == 1 and steps[7] == 1):
        creeper.tail = tail
        return common

    cdef uint32_t* listed = list_steps(cell, steps, creeper.spare)
    for i in range(1, creeper.count):
        cell = creeper.candidates[i]
        found = claim(board, cell, side, tail)
        if likely(found >> side & 1):
            common &= found
            tail += 1
            listed = list_neighbours(board, cell, side, listed)
    if unlikely(steps[7] == 0):
        creeper.lead = creeper.spare[0]
    creeper.tail, creeper.count = tail, listed - creeper.spare
    creeper.candidates, creeper.spare = creeper.spare, creeper.candidates
    return common
