"""The memory that the ring-queue search runs in, and how it is made ready."""

from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from .grid cimport CellList, Grid, cells_in, volume
from .memory cimport Block, release, reserve, reserve_dense
from .ring cimport FROM_EXIT, FROM_START, OPEN, SLACK, Board, Front, claim, verdict
from .simd cimport bits_to_bytes

cdef enum:
    # A ring wraps only after size / LAP_SHARE cells. A search that stays below that is
    # undone from its rings; one that does not has paid for rebuilding the chars.
    LAP_SHARE = 32


cdef struct Queue:
    Board board
    Front start, exit
    bint traceable  # the chars are the grid's, but for cells that the rings list
    Block chars
    Block[2] rings
    uint32_t[64 * 8] moves


cdef inline void release_queue(Queue* queue) noexcept nogil:
    release(&queue.chars)
    release(&queue.rings[0])
    release(&queue.rings[1])


cdef inline bint open_queue(Queue* queue, const Grid* grid) noexcept nogil:
    """Open every open cell and empty both fronts. False if memory has run out."""
    cdef size_t ring_bytes = 4 * (volume(grid) + SLACK)
    cdef Py_ssize_t lap = grid.size // LAP_SHARE
    if queue.traceable and not (queue.start.wrapped or queue.exit.wrapped):
        reopen(queue.board, &queue.start)
        reopen(queue.board, &queue.exit)
    else:
        queue.traceable = (
            reserve(&queue.rings[0], ring_bytes)
            and reserve(&queue.rings[1], ring_bytes)
            and build_board(queue, grid)
        )
    queue.start = empty_front(FROM_START, <uint32_t*>queue.rings[0].memory, lap)
    queue.exit = empty_front(FROM_EXIT, <uint32_t*>queue.rings[1].memory, lap)
    return queue.traceable


cdef inline Front empty_front(int side, uint32_t* ring, Py_ssize_t lap) noexcept nogil:
    return Front(
        side=side, minutes=0, ring=ring, head=ring, tail=ring, lap=lap, wrapped=False, claimed=0
    )


cdef inline void reopen(Board board, const Front* front) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(front.tail - front.ring):
        board.chars[front.ring[i]] = OPEN


cdef inline bint build_board(Queue* queue, const Grid* grid) noexcept nogil:
    cdef Py_ssize_t row_step = grid.row_pitch if grid.shape.row > 1 else 0
    cdef Py_ssize_t level_step = grid.level_pitch if grid.shape.level > 1 else 0
    cdef Py_ssize_t word, words = grid.size // 64 + 1
    cdef Py_ssize_t guard = (max(row_step, level_step) // 64 + 1) * 64
    cdef uint8_t* chars = <uint8_t*>reserve_dense(&queue.chars, 64 * words + 2 * guard)
    if chars == NULL:
        return False
    memset(chars, 0, guard)
    chars += guard
    for word in range(words):
        bits_to_bytes(chars + 64 * word, grid.open[word], OPEN)
    memset(chars + 64 * words, 0, guard)
    queue.board = Board(chars, row_step, level_step, &queue.moves[0])

    # Each set of moves is a smaller set and one step more.
    cdef Py_ssize_t[6] steps = [-1, 1, -row_step, row_step, -level_step, level_step]
    cdef Py_ssize_t move, smaller
    cdef uint32_t* entry
    memset(queue.moves, 0, 32)
    for move in range(6):
        memcpy(&queue.moves[8 << move], queue.moves, 32 << move)
        for smaller in range(1 << move):
            entry = &queue.moves[8 * (smaller | 1 << move)]
            entry[entry[7]] = <uint32_t>steps[move]
            entry[7] += 1
    return True


cdef inline uint8_t enter(Board board, Front* front, uint32_t cell) noexcept nogil:
    """Add a cell to the front unless it is there already. Returns the char found."""
    cdef uint8_t found = claim(board, cell, front.side, front.tail)
    front.tail += found >> front.side & 1
    return found


cdef inline int seed(
    Board board, Front* front, const Front* other, const CellList* cells
) noexcept nogil:
    """Begin a front at open cells. Returns the answer, if that is plain already."""
    cdef uint8_t common = OPEN
    cdef Py_ssize_t i
    for i in range(cells.count):
        common &= enter(board, front, cells_in(cells)[i])
    return verdict(front, other, common)
