"""Every cell's first move towards the exits, from what a search from those has left.

An *arrival* is the move by which that search came to a cell, so the first move is its opposite.
Without weights, the arrivals are read off the field.
"""

from libc.stdint cimport int32_t, uint8_t, uint32_t
from libc.string cimport memset

from ..grid.bitmap cimport cell_at, index_of, is_open, volume
from ..grid.cells cimport Cell, Index, Triple, cells_in, index_step, offset_between, position_at
from ..grid.memory cimport Block, List, divide_up, release
from ..grid.moves cimport (
    CUBE, EVERY_MOVE, SAME_COLUMN, SAME_ROW, STAY, has_diagonals, offset_of, open_moves,
    preferred_of, take_least,
)
from ..grid.work cimport Work, count_work
from ..model.map cimport Map
from ..model.neighbours cimport Neighbour, is_at_seam, list_neighbours
from ..model.query cimport TREE, Query, Result, delay_of, empty_result
from ..model.scratch cimport borrow_block, borrow_list
from ..simd.simd cimport lowest_bit, noinline_int
from ..simd.system cimport INFINITY
from .answer cimport search_whole_map
from .batches cimport list_own_ends
from .calls cimport Batch

cdef enum:
    FIRST_MOVE_CYCLES = 10
    BLOCK = 1024  # cells whose moves are compared at once


cdef inline int find_graph_directions(
    const Batch* batch, Query query, Py_ssize_t axes
) except -1 nogil:
    """For each cell of a GridGraph, write `axes` numbers that lead to the next on its route."""
    cdef List* exits = borrow_list(batch.scratch)
    cdef Block* memory = borrow_block(batch.scratch)
    cdef Result result = empty_result()
    list_own_ends(exits, batch, batch.exits, 0)
    query.wanted = TREE
    query.sources = cells_in(exits)
    search_whole_map(batch.plan, batch.map, &query, batch.scratch, memory, &result)
    cdef int32_t* out = <int32_t*>batch.out
    cdef Py_ssize_t i
    cdef Index parent
    cdef Triple step, shape = batch.shape
    for i in range(volume(&batch.map.grid)):
        step = Triple(0, 0, 0)
        if (<const double*>result.field)[i] < INFINITY:
            parent = Index((<const uint32_t*>result.links)[i])
            step = offset_between(position_at(shape, Index(i)), position_at(shape, parent))
        out[0] = step.level  # overwritten if there are only two axes
        out[axes - 2] = step.row
        out[axes - 1] = step.column
        out += axes
        count_work(&batch.scratch.work, FIRST_MOVE_CYCLES)
    release(memory)  # it is as large as the result, so a grid should not keep it
    return 0


cdef inline int descend_field(
    const Map* map, const Query* query, const int32_t* to_exit, uint8_t* arrivals, Work* work
) except -1 nogil:
    """Find the arrivals of the least routes (route.pxd), or STAY, in a field without weights."""
    cdef uint32_t[BLOCK] nearer
    cdef Py_ssize_t block, first, count, done, length, i, index
    cdef Triple at
    for block in range(divide_up(volume(&map.grid), BLOCK)):
        first = block * BLOCK
        count = min(volume(&map.grid) - first, <int>BLOCK)
        find_nearer(map, to_exit, first, count, nearer)
        done = 0
        while done < count:  # a row, or a part of one, at a time
            at = position_at(map.grid.shape, Index(first + done))
            length = min(map.grid.shape.column - at.column, count - done)
            drop_barred(map, to_exit, at, length, nearer + done)
            done += length
        choose_moves(nearer, count, map.prefers_straight, arrivals + first)
        count_work(work, FIRST_MOVE_CYCLES * count)
    for i in range(query.sources.count):  # an exit stays, unless another is strictly better
        index = index_of(&map.grid, query.sources.items[i]).value
        if to_exit[index] == delay_of(query, i):
            arrivals[index] = STAY
    return 0


cdef inline void find_nearer(
    const Map* map, const int32_t* to_exit, Py_ssize_t first, Py_ssize_t count, uint32_t* nearer
) noexcept nogil:
    """For `count` cells, the set of moves whose step in the array leads a minute nearer.

    It ignores edges and corners, so that the compiler can vectorise each move's loop.
    """
    cdef const int32_t* own = to_exit + first
    cdef uint32_t bit, left = map.moves.permitted
    cdef Py_ssize_t i, step
    cdef int move
    memset(nearer, 0, sizeof(uint32_t) * count)
    while left:
        move = take_least(&left)
        bit = 1 << move
        step = index_step(map.grid.shape, offset_of(move))
        for i in range(max(-step - first, 0), min(volume(&map.grid) - step - first, count)):
            nearer[i] |= bit & -<uint32_t>(own[i + step] == own[i] - 1)


cdef inline void drop_barred(
    const Map* map, const int32_t* to_exit, Triple at, Py_ssize_t length, uint32_t* nearer
) noexcept nogil:
    """Correct those sets for the edges and corners, for `length` cells of a row from `at` on."""
    cdef Triple shape = map.grid.shape
    cdef Cell cell = cell_at(&map.grid, at)
    cdef uint32_t inside = EVERY_MOVE
    cdef Py_ssize_t i
    if at.row == 0:
        inside &= ~(SAME_ROW >> 3)
    if at.row == shape.row - 1:
        inside &= ~(SAME_ROW << 3)
    for i in range(length):
        nearer[i] &= inside
    if at.column == 0:
        nearer[0] &= ~(SAME_COLUMN >> 1)
    if at.column + length == shape.column:
        nearer[length - 1] &= ~(SAME_COLUMN << 1)
    if has_diagonals(map.moves) and not map.moves.cuts_corners:
        for i in range(length):
            nearer[i] &= open_moves(&map.grid, map.moves, cell + i)
    if map.seams:
        for i in range(length):
            if is_at_seam(map, cell + i):
                nearer[i] = 1 << first_move_at_seam(map, to_exit, cell + i)


cdef inline void choose_moves(
    const uint32_t* nearer, Py_ssize_t count, bint prefers_straight, uint8_t* arrivals
) noexcept nogil:
    """Write the opposite of the preferred move of each set, or STAY for an empty one."""
    cdef uint32_t moves
    cdef Py_ssize_t i
    for i in range(count):
        moves = preferred_of(nearer[i], prefers_straight)
        moves |= <uint32_t>(moves == 0) << STAY  # a branch would be a coin toss
        arrivals[i] = CUBE - 1 - lowest_bit(moves)


cdef inline noinline_int first_move_at_seam(
    const Map* map, const int32_t* to_exit, Cell cell
) noexcept nogil:
    cdef Neighbour[CUBE] neighbours
    cdef int32_t own = to_exit[index_of(&map.grid, cell).value]
    cdef int i
    if not is_open(&map.grid, cell):
        return STAY
    for i in range(list_neighbours(map, cell, neighbours)):
        if to_exit[index_of(&map.grid, neighbours[i].cell).value] == own - 1:
            return neighbours[i].move
    return STAY
