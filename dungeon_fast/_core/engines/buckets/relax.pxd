"""One cell's turn in a search in buckets: it offers each neighbour the way through it."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libc.stdlib cimport llabs
from libc.string cimport memcpy

from ...grid.bitmap cimport Grid, Triple, index_at, number_at, volume
from ...grid.moves cimport CUBE, Ground, Moves, axes_of, cost_at, offset_of, permitted_in
from ...simd.simd cimport (
    any_word, four_doubles, four_from, four_from_bytes, four_from_floats, four_words, inlined_int,
    inlined_void, lowest_bit, prefetch_at,
)
from .priority cimport CHUNK, Batch, Node, Queue, push

cdef enum:
    # The kinds of search that the loops are compiled for.
    FIELD = 0  # into an array of the caller's
    PLAIN = 1  # into the engine's own, up to the nearest target
    AIMED = 2  # the same, with an estimate for the one target


cdef struct Row:
    # Three neighbours that stand side by side, and a fourth cell that fills the vector.
    Py_ssize_t index_step
    double[4] lengths
    uint64_t[4] bits  # of their moves in the cube


cdef struct Table:
    # The permitted moves by their bits in the cube, and again by rows.
    Py_ssize_t[CUBE] steps, index_steps
    double[CUBE] lengths
    Triple[CUBE] offsets
    Row[9] rows
    Py_ssize_t row_count
    Py_ssize_t first_inner, end_inner  # between these indices, every row lies in the array


cdef struct Search:
    Ground ground
    double* minutes
    uint8_t* arrivals  # or NULL
    uint32_t* reached  # where the next index that gets minutes is listed
    double limit
    bint is_backward
    Triple target


cdef inline void make_table(
    Table* table, const Grid* grid, Moves moves, const Ground* ground
) noexcept nogil:
    cdef uint32_t permitted = permitted_in(grid, moves)
    cdef Row* row = table.rows
    cdef int first, move
    for first in range(0, CUBE, 3):
        if permitted >> first & 7 == 0:
            continue
        for move in range(first, first + 3):
            table.offsets[move] = offset_of(move)
            table.steps[move] = number_at(grid, table.offsets[move])
            table.index_steps[move] = index_at(grid.shape, table.offsets[move])
            table.lengths[move] = row.lengths[move - first] = ground.lengths[axes_of(move)]
            row.bits[move - first] = 1 << move
        row.index_step, row.lengths[3], row.bits[3] = table.index_steps[first], 0, 0
        row += 1
    table.row_count = row - <Row*>table.rows
    table.first_inner = index_at(grid.shape, Triple(grid.shape.level > 1, grid.shape.row > 1, 1))
    table.end_inner = volume(grid) - table.first_inner - 1


cdef inline uint64_t flip_of(int kind) noexcept nogil:
    """The engine's own minutes are kept as their bits XOR infinity's.

    So zeros are infinite, and pages that no search comes to cost nothing.
    """
    return 0 if kind == FIELD else 0x7FF0000000000000ULL


cdef inline double flipped(double minutes, int kind) noexcept nogil:
    cdef uint64_t bits
    memcpy(&bits, &minutes, 8)
    bits ^= flip_of(kind)
    memcpy(&minutes, &bits, 8)
    return minutes


cdef inline double estimate(const Search* search, Triple at) noexcept nogil:
    """The minutes over the cheapest ground without rock, along as many axes at once as can be."""
    cdef const double* lengths = &search.ground.lengths[0]
    cdef Py_ssize_t levels = llabs(at.level - search.target.level)
    cdef Py_ssize_t rows = llabs(at.row - search.target.row)
    cdef Py_ssize_t columns = llabs(at.column - search.target.column), least = min(rows, columns)
    if levels == 0:
        return search.ground.cheapest * (
            least * lengths[3] + (rows - least) * lengths[2] + (columns - least) * lengths[1]
        )
    least = min(least, levels)
    cdef Py_ssize_t most = max(levels, rows, columns)
    cdef Py_ssize_t middle = levels + rows + columns - least - most
    cdef int longest = (columns == most) | (rows == most) << 1 | (levels == most) << 2
    cdef int longer = (columns > least) | (rows > least) << 1 | (levels > least) << 2
    return search.ground.cheapest * (
        least * lengths[7] + (middle - least) * lengths[longer] + (most - middle) * lengths[longest]
    )


cdef inline inlined_void improve(
    Search* search, Queue* queue, Node node, Triple at, int move, int kind
) noexcept nogil:
    """Give a cell, which is at `at` if the search is aimed, the minutes of `node`."""
    cdef bint is_new = kind != FIELD and search.minutes[node.index] == 0
    search.minutes[node.index] = flipped(node.minutes, kind)
    if search.arrivals:
        search.arrivals[node.index] = move
    if kind != FIELD:
        search.reached[0] = node.index
        search.reached += is_new
    if kind == AIMED:  # depth first, a cell that is reopened would reopen others without end
        push(queue, node.minutes + estimate(search, at), node, not is_new)
    else:
        push(queue, node.minutes, node, False)


cdef inline inlined_int gains(
    const Search* search, const Table* table, Node node, Py_ssize_t rows, int cost_size, int kind
) noexcept nogil:
    """The moves that may improve a neighbour, were there no rock. A gain has its sign bit set."""
    if not table.first_inner <= node.index < table.end_inner:
        return -1
    cdef const void* costs = search.ground.costs
    cdef double own_cost = 1
    if cost_size and search.is_backward:
        own_cost, cost_size = cost_at(&search.ground, node.index), 0
    cdef four_doubles lengths
    cdef four_words known, signs, moves = (<const four_words*>table.rows[0].bits)[0] & 0
    cdef Py_ssize_t i, near
    for i in range(rows):
        near, lengths = node.index + table.rows[i].index_step, four_from(table.rows[i].lengths)
        if cost_size == 0:
            lengths *= own_cost
        elif cost_size == 1:
            lengths *= four_from_bytes(<const uint8_t*>costs + near)
        elif cost_size == 4:
            lengths *= four_from_floats(<const float*>costs + near)
        else:
            lengths *= four_from(<const double*>costs + near)
        known = (<const four_words*>(search.minutes + near))[0] ^ flip_of(kind)
        signs = <four_words>((lengths + node.minutes) * with_margin(1) - <four_doubles>known)
        moves |= -(signs >> 63) & (<const four_words*>table.rows[i].bits)[0]
    return any_word(moves)


cdef inline double with_margin(double minutes) noexcept nogil:
    """For the comparison: a gain that is only rounding would reopen every cell beyond."""
    return minutes * (1 + 1e-14)


cdef inline inlined_void relax(
    Search* search, const Table* table, Queue* queue, Node node, Triple at, uint32_t ways, int kind
) noexcept nogil:
    cdef int move
    cdef double minutes
    cdef uint32_t near
    cdef Triple offset
    while ways:
        move, ways = lowest_bit(ways), ways & ways - 1
        near, offset = node.index + table.index_steps[move], table.offsets[move]
        minutes = node.minutes + table.lengths[move] * cost_at(
            &search.ground, node.index if search.is_backward else near
        )
        if with_margin(minutes) < flipped(search.minutes[near], kind) and minutes <= search.limit:
            improve(
                search, queue, Node(minutes, node.cell + table.steps[move], near),
                Triple(at.level + offset.level, at.row + offset.row, at.column + offset.column),
                move, kind,
            )


cdef inline inlined_int sift(
    const Search* search, const Table* table, Batch batch, Node* nodes, uint32_t* ways, int kind
) noexcept nogil:
    """List the nodes that may improve a neighbour, and by which moves. Returns how many.

    It comes before any minutes are stored, as a vector load would have to wait for them.
    """
    cdef int cost_size = search.ground.cost_size
    if kind == AIMED or cost_size:  # each call is compiled for its case
        return sift_rows(search, table, batch, nodes, ways, table.row_count, cost_size, kind)
    if table.row_count == 3:
        return sift_rows(search, table, batch, nodes, ways, 3, 0, kind)
    return sift_rows(search, table, batch, nodes, ways, table.row_count, 0, kind)


cdef inline inlined_int sift_rows(
    const Search* search, const Table* table, Batch batch, Node* nodes, uint32_t* ways,
    Py_ssize_t rows, int cost_size, int kind,
) noexcept nogil:
    cdef const Node* fresh[CHUNK]
    cdef const Node* node
    cdef Py_ssize_t i, row, count = 0, useful = 0
    cdef uint32_t moves
    for i in range(batch.count):
        fresh[count] = node = batch.nodes + i
        count += node.minutes <= flipped(search.minutes[node.index], kind)
        for row in range(0 if kind == AIMED else rows):
            prefetch_at(search.minutes, 8 * (node.index + table.rows[row].index_step + 1))
    for i in range(count):
        moves = gains(search, table, fresh[i][0], rows, cost_size, kind)
        nodes[useful], ways[useful] = fresh[i][0], moves
        useful += moves != 0 or kind != FIELD  # which may be a target
    return useful
