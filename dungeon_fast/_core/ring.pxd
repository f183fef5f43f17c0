"""The general engine: breadth-first search over a char buffer, with a ring queue.

Two fronts can spread, one from the starts and one from the exits. When one claims a cell
that the other has been to, the sum of their minutes is the answer.

The ring never overruns. It wraps only between two minutes, and only when the next
front, at most six times as wide, fits before the current one. Between two wraps it
receives no cell twice, so one slot for each cell of the dungeon is enough, plus SLACK
for what is written or peeked at past the tail.
"""

from libc.stdint cimport uint8_t, uint32_t

from .simd cimport eight_lanes, prefetch_at
from .status cimport TRAPPED, UNDECIDED

cdef enum:
    # A cell's char has one bit for each front, set while that front may enter it. The
    # bits are six apart, so that open_steps() can add up six chars without masking.
    FROM_START = 0
    FROM_EXIT = 6
    OPEN = 1 << FROM_START | 1 << FROM_EXIT

    # Cells whose neighbours are listed before any is claimed. More hides more latency,
    # but lists more neighbours twice.
    BATCH = 64
    # A front this wide has left the cache by its next minute, so its cells' neighbours
    # are fetched LOOK_AHEAD cells early. For a narrower one that is wasted work.
    COLD_WIDTH = 2048
    LOOK_AHEAD = 16
    SLACK = LOOK_AHEAD + 1


cdef struct Board:
    uint8_t* chars  # with rock one step beyond either end
    # An axis of length 1 has the step 0: a cell is closed before it looks around.
    Py_ssize_t row_step, level_step
    # For each set of open moves, their steps; the eighth entry is their number.
    const uint32_t* moves


cdef struct Front:
    int side  # FROM_START or FROM_EXIT
    int minutes
    uint32_t* ring
    uint32_t* head  # the cells `minutes` away are head[0], ..., tail[-1]
    uint32_t* tail
    Py_ssize_t lap  # slots that are used before the ring may wrap
    bint wrapped  # if not, the ring still lists every cell claimed
    Py_ssize_t claimed


cdef inline Py_ssize_t width(const Front* front) noexcept nogil:
    return front.tail - front.head


cdef inline const uint32_t* open_steps(Board board, Py_ssize_t cell, int side) noexcept nogil:
    """The entry of `board.moves` for the neighbours that `side` may enter."""
    cdef const uint8_t* at = board.chars + cell
    return board.moves + 8 * ((
        at[-1] + 2 * at[1]
        + 4 * (at[-board.row_step] + 2 * at[board.row_step])
        + 16 * (at[-board.level_step] + 2 * at[board.level_step])
    ) >> side & 63)


cdef inline uint32_t* list_steps(
    uint32_t cell, const uint32_t* steps, uint32_t* out
) noexcept nogil:
    """Append the cells that `steps` lead to with one vector store, which takes eight slots."""
    (<eight_lanes*>out)[0] = (<const eight_lanes*>steps)[0] + cell
    return out + steps[7]


cdef inline uint32_t* list_neighbours(
    Board board, uint32_t cell, int side, uint32_t* out
) noexcept nogil:
    return list_steps(cell, open_steps(board, cell, side), out)


cdef inline void fetch_neighbours(Board board, Py_ssize_t cell) noexcept nogil:
    prefetch_at(board.chars, cell - board.level_step)
    prefetch_at(board.chars, cell - board.row_step)
    prefetch_at(board.chars, cell + board.row_step)
    prefetch_at(board.chars, cell + board.level_step)


cdef inline uint8_t claim(Board board, Py_ssize_t cell, int side, uint32_t* slot) noexcept nogil:
    """Close a cell to `side`, and return the char found. If that was open, keep `slot`."""
    cdef uint8_t found = board.chars[cell]
    board.chars[cell] = found & ~(1 << side)
    slot[0] = cell
    return found


cdef inline uint32_t* next_slot(Front* front) noexcept nogil:
    """Where the next front begins: after this one, or back at the ring's first slot."""
    if front.head - front.ring < front.lap + 6 * width(front) + SLACK:
        return front.tail
    front.wrapped = True
    return front.ring


cdef inline void settle(
    Front* front, const uint32_t* first, uint32_t* head, uint32_t* tail, int minutes
) noexcept nogil:
    """In `minutes`, the cells from `first` on were claimed; the last minute's from `head` on."""
    front.head, front.tail = head, tail
    front.minutes += minutes
    front.claimed += tail - first


cdef inline int verdict(const Front* front, const Front* other, uint8_t common) noexcept nogil:
    """`common` is the AND of the chars that `front` found in the cells just claimed."""
    if not common >> other.side & 1:
        return front.minutes + other.minutes
    return UNDECIDED if width(front) else TRAPPED


cdef inline int advance(Board board, Front* front, const Front* other) noexcept nogil:
    """Spread `front` by one minute. Returns the answer or UNDECIDED."""
    cdef int side = front.side
    cdef const uint32_t* head = front.head
    cdef const uint32_t* end = front.tail
    cdef uint32_t* first = next_slot(front)
    cdef uint32_t* tail = first
    cdef uint32_t[6 * BATCH + 8] candidates
    cdef uint32_t* candidate
    cdef uint32_t* listed
    cdef uint8_t found, common = OPEN
    cdef Py_ssize_t i, batch
    cdef bint is_cold = width(front) > COLD_WIDTH

    while head < end:
        batch = min(<Py_ssize_t>BATCH, end - head)
        candidate = listed = candidates
        for i in range(batch):
            if is_cold:
                fetch_neighbours(board, head[i + LOOK_AHEAD])
            listed = list_neighbours(board, head[i], side, listed)
        head += batch

        # Keep the first mention of each cell. A branch here would be a coin toss.
        while candidate < listed:
            found = claim(board, candidate[0], side, tail)
            candidate += 1
            common &= found
            tail += found >> side & 1

    settle(front, first, first, tail, 1)
    return verdict(front, other, common)
