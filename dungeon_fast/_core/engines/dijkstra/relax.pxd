"""One cell's turn in Dijkstra's search: it offers each neighbour the way through itself.

Most offers are in vain. So sift() first compares whole rows of neighbours in vectors, rock and all,
and relax() then makes only the moves that may gain something.
"""

from libc.stdint cimport uint8_t, uint32_t

from ...grid.cells cimport Index, Triple, moved
from ...grid.moves cimport EVERY_MOVE, take_least
from ...grid.weights cimport BYTE_COSTS, FLOAT_COSTS, NO_COSTS, CostType, cost_at, cost_of_move
from ...simd.simd cimport (
    any_word, four_doubles, four_from, four_from_bytes, four_from_floats, four_words, inlined_int,
    prefetch_at,
)
from ...simd.system cimport INFINITY
from .buckets cimport CHUNK, Nodes, Queue, push
from .heap cimport Node
from .state cimport (
    INTO_FIELD, Kind, MoveTable, Search, is_aimed, key_of, minutes_at, storage_mask, stored,
    with_margin,
)


cdef inline inlined_int improve(
    Search* search, Queue* queue, Node node, Triple at, int move, Kind kind
) except -1 nogil:
    """Give a cell the minutes of `node`, and queue it. It lies `at` that position."""
    cdef bint is_new = minutes_at(search, node.index, kind) == INFINITY
    search.minutes[node.index.value] = stored(node.minutes, kind)
    if search.arrivals != NULL:
        search.arrivals[node.index.value] = move
    if kind != INTO_FIELD:
        search.reached[0] = node.index.value
        search.reached += is_new  # a branch would be a coin toss
    search.queued += 1
    # A bucket is a stack. Taken at once, a reopened cell would reopen others again and again.
    return push(queue, key_of(search, node.minutes, at, kind), node, is_reopened=not is_new)


cdef inline inlined_int relax(
    Search* search, const MoveTable* table, Queue* queue, Node node, Triple at, uint32_t ways,
    Kind kind,
) except -1 nogil:
    """Make each of the open moves in `ways`. This is where a move gets its price."""
    cdef int move
    cdef Node near
    cdef double cost
    while ways:
        move = take_least(&ways)
        near.cell = node.cell + table.steps[move]
        near.index = Index(node.index.value + table.index_steps[move])
        if search.is_backward:
            cost = cost_of_move(&search.weights, near.index, node.index)
        else:
            cost = cost_of_move(&search.weights, node.index, near.index)
        near.minutes = node.minutes + table.lengths[move] * cost
        if with_margin(near.minutes) < minutes_at(search, near.index, kind):
            if near.minutes <= search.limit:
                improve(search, queue, near, moved(at, table.offsets[move]), move, kind)
    return 0


cdef inline inlined_int sift(
    const Search* search, const MoveTable* table, Nodes popped, Node* nodes, uint32_t* ways,
    Kind kind,
) noexcept nogil:
    """Copy the popped nodes that matter to `nodes`, with their moves to `ways`. Returns how many.

    It comes before any minutes are stored, because a vector load would have to wait for those.
    """
    cdef CostType cost_type = search.weights.cost_type
    if is_aimed(kind) or cost_type != NO_COSTS:  # three calls, each compiled for its constants
        return sift_rows(search, table, popped, nodes, ways, table.row_count, cost_type, kind)
    if table.row_count == 3:
        return sift_rows(search, table, popped, nodes, ways, 3, NO_COSTS, kind)
    return sift_rows(search, table, popped, nodes, ways, table.row_count, NO_COSTS, kind)


cdef inline inlined_int sift_rows(
    const Search* search, const MoveTable* table, Nodes popped, Node* nodes, uint32_t* ways,
    Py_ssize_t rows, CostType cost_type, Kind kind,
) noexcept nogil:
    """Both loops always write, and count only what they keep: branches would be coin tosses."""
    cdef const Node* current[CHUNK]  # those whose cells have not improved since they were queued
    cdef const Node* node
    cdef Py_ssize_t i, current_count = 0, count = 0
    for i in range(popped.count):
        node = &popped.items[i]
        current[current_count] = node
        current_count += node.minutes <= minutes_at(search, node.index, kind)
        if not is_aimed(kind) or popped.count > 8:
            prefetch_rows(search, table, node.index, rows, cost_type)
    for i in range(current_count):
        nodes[count] = current[i][0]
        ways[count] = gaining_moves(search, table, current[i][0], rows, cost_type, kind)
        count += ways[count] != 0 or kind != INTO_FIELD  # one that gains nothing may be a target
    return count


cdef inline inlined_int prefetch_rows(
    const Search* search, const MoveTable* table, Index index, Py_ssize_t rows, CostType cost_type
) noexcept nogil:
    """What gaining_moves() will read. A CostType is also the size of one cost."""
    cdef Py_ssize_t row, middle
    for row in range(rows):
        middle = index.value + table.rows[row].index_step + 1
        prefetch_at(search.minutes, sizeof(double) * middle)
        if cost_type != NO_COSTS and not search.is_backward:
            prefetch_at(search.weights.costs, <int>cost_type * middle)
    if cost_type != NO_COSTS and search.is_backward:
        prefetch_at(search.weights.costs, <int>cost_type * <Py_ssize_t>index.value)
    return 0


cdef inline inlined_int gaining_moves(
    const Search* search, const MoveTable* table, Node node, Py_ssize_t rows, CostType cost_type,
    Kind kind,
) noexcept nogil:
    """The moves that would improve a neighbour if there were no rock, and perhaps a few more."""
    if not table.first_inner <= node.index.value < table.end_inner:
        return EVERY_MOVE
    cdef const void* costs = search.weights.costs
    cdef double own_cost = 1
    if cost_type != NO_COSTS and search.is_backward:
        own_cost = cost_at(&search.weights, node.index)
        cost_type = NO_COSTS
    cdef four_doubles added
    cdef four_words known, gains
    cdef four_words moves = (<const four_words*>table.rows[0].bits)[0] & 0
    cdef Py_ssize_t row, near
    for row in range(rows):
        near = node.index.value + table.rows[row].index_step
        added = four_from(table.rows[row].lengths)
        if cost_type == NO_COSTS:
            added *= own_cost
        elif cost_type == BYTE_COSTS:
            added *= four_from_bytes(<const uint8_t*>costs + near)
        elif cost_type == FLOAT_COSTS:
            added *= four_from_floats(<const float*>costs + near)
        else:
            added *= four_from(<const double*>costs + near)
        known = (<const four_words*>(search.minutes + near))[0] ^ storage_mask(kind)
        # A gain makes this difference negative, and its sign bit then picks the move's bit.
        gains = <four_words>((added + node.minutes) * with_margin(1) - <four_doubles>known)
        moves |= -(gains >> 63) & (<const four_words*>table.rows[row].bits)[0]
    return any_word(moves)
