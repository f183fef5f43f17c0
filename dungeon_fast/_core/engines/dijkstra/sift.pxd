"""A quick filter before relax(), since most of a cell's offers to its neighbours are in vain.

It tries the moves a row at a time, in a vector, and ignores rock. It may pass a move that gains
nothing, but never drops one that gains, so the search is exact with it or without.
"""

from libc.stdint cimport uint32_t

from ...grid.cells cimport Index
from ...grid.moves cimport EVERY_MOVE
from ...grid.weights cimport cost_at, read_four_costs
from ...priority.buckets cimport CHUNK, Entries
from ...priority.heap cimport Node
from ...priority.tentative cimport with_margin
from ...simd.simd cimport (
    any_word, four_doubles, four_from, four_words, inlined_int, prefetch_at, where_less,
)
from .state cimport INTO_FIELD, Kind, MoveTable, Search, is_aimed, minutes_at, storage_mask

cdef enum:
    FLAT_ROWS = 3  # of moves, on a flat map
    FEW_NODES = 8  # so few of an aimed search lie where it has just been, and so in the cache


cdef struct Sifted:
    # The popped nodes that still matter, each with its moves that may gain something.
    Node[CHUNK] nodes
    uint32_t[CHUNK] ways


cdef inline inlined_int sift(
    const Search* search, const MoveTable* table, Entries popped, Sifted* out, Kind kind
) noexcept nogil:
    """List in `out` the popped nodes that are not stale, with their moves. Returns how many.

    Call it before any of them is relaxed, because a vector load would wait for those stores.
    """
    if table.row_count == FLAT_ROWS:  # two calls, so that the first has its loops unrolled
        return sift_rows(search, table, popped, out, FLAT_ROWS, kind)
    return sift_rows(search, table, popped, out, table.row_count, kind)


cdef inline inlined_int sift_rows(
    const Search* search, const MoveTable* table, Entries popped, Sifted* out, Py_ssize_t rows,
    Kind kind,
) noexcept nogil:
    """Drop stale nodes, and filter `rows` rows of moves for the others. Returns how many stay.

    Both loops always write, and count only what they keep: branches would be coin tosses.
    """
    cdef const Node* current[CHUNK]  # those whose cells have not improved since they were queued
    cdef const Node* node
    cdef Py_ssize_t i, current_count = 0, count = 0
    for i in range(popped.count):
        node = &popped.items[i].node
        current[current_count] = node
        current_count += node.minutes <= minutes_at(search, node.index, kind)
        if not is_aimed(kind) or popped.count > FEW_NODES:
            prefetch_rows(search, table, node.index, rows)
    for i in range(current_count):
        out.nodes[count] = current[i][0]
        out.ways[count] = gaining_moves(search, table, current[i][0], rows, kind)
        count += out.ways[count] != 0 or kind != INTO_FIELD  # a target may gain nothing
    return count


cdef inline inlined_int prefetch_rows(
    const Search* search, const MoveTable* table, Index index, Py_ssize_t rows
) noexcept nogil:
    """Fetch the minutes and the costs that gaining_moves() will read for a cell."""
    cdef Py_ssize_t cost_size = <int>search.weights.cost_type
    cdef Py_ssize_t row, middle
    for row in range(rows):
        middle = index.value + table.rows[row].index_step + 1
        prefetch_at(search.minutes, sizeof(double) * middle)
        if search.shares.near:
            prefetch_at(search.weights.costs, cost_size * middle)
    if cost_size and search.shares.own:
        prefetch_at(search.weights.costs, cost_size * index.value)
    return 0


cdef inline inlined_int gaining_moves(
    const Search* search, const MoveTable* table, Node node, Py_ssize_t rows, Kind kind
) noexcept nogil:
    """The moves from a node that would improve a neighbour if there were no rock."""
    if not table.first_inner <= node.index.value < table.end_inner:
        return EVERY_MOVE
    cdef double own_cost = search.shares.own * cost_at(&search.weights, node.index)
    cdef four_words moves = (<const four_words*>table.rows[0].bits)[0] & 0  # none, in each lane
    cdef four_words known, gains
    cdef four_doubles costs, durations
    cdef Py_ssize_t row, first
    for row in range(rows):
        first = node.index.value + table.rows[row].index_step
        durations = four_from(table.rows[row].lengths)
        if search.shares.near:
            read_four_costs(&search.weights, first, &costs)
            durations *= own_cost + search.shares.near * costs
        else:
            durations *= own_cost
        known = (<const four_words*>(search.minutes + first))[0] ^ storage_mask(kind)
        gains = where_less((node.minutes + durations) * with_margin(1), <four_doubles>known)
        moves |= gains & (<const four_words*>table.rows[row].bits)[0]
    return any_word(moves)
