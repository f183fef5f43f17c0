"""Quick filters for the nodes that Dijkstra's search pops, since most of their edges are in vain.

Stale nodes are dropped. On a bitmap, the moves of the others are then tried a row at a time, in a
vector, as if there were no rock. That may pass a move that gains nothing, but never drops one that
gains, so the search is exact with it or without.
"""

from libc.stdint cimport uint32_t, uint64_t

from ...grid.cells cimport Index, Triple, index_step, volume_of
from ...grid.graph cimport prefetch_record
from ...grid.moves cimport CUBE, EVERY_MOVE, axes_of, offset_of
from ...grid.weights cimport cost_at, read_four_costs, with_margin
from ...model.edges cimport BITMAP, RECORDS, Edges, Known, Node, Source, minutes_at
from ...priority.buckets cimport CHUNK, Entries
from ...simd.simd cimport (
    any_word, bit_count, four_doubles, four_from, four_words, inlined_int, prefetch_at, where_less,
)

cdef enum:
    FLAT_ROWS = 3  # of moves, on a flat map
    FEW_NODES = 8  # so few of an aimed search lie where it has just been, and so in the cache
    # What a node costs, and each row of its moves on a bitmap, or each move of a graph.
    NODE_CYCLES = 25
    MOVE_ROW_CYCLES = 25
    GRAPH_MOVE_CYCLES = 8


cdef struct MoveRow:
    # Three moves whose ends lie side by side, and a fourth that only fills the vector.
    Py_ssize_t index_step  # of the first
    double[4] lengths
    uint64_t[4] bits  # of each in a set of moves


cdef struct Sieve:
    MoveRow[9] rows  # those that hold a permitted move
    Py_ssize_t row_count
    # Only the moves from an Index between these are sifted. There, every row lies in the array.
    Py_ssize_t first_inner, end_inner
    Py_ssize_t edge_cycles  # for all those of one node


cdef struct Sifted:
    # The popped nodes that still matter, each with its moves that may gain something.
    Node[CHUNK] nodes
    uint32_t[CHUNK] ways


cdef inline void make_sieve(Sieve* sieve, const Edges* edges) noexcept nogil:
    cdef Triple shape = edges.grid.shape
    cdef MoveRow* row
    cdef int first, move
    sieve.row_count = 0
    for first in range(0, CUBE, 3):
        if (edges.moves.permitted >> first) & 0b111 == 0:
            continue
        row = &sieve.rows[sieve.row_count]
        sieve.row_count += 1
        row.index_step = index_step(shape, offset_of(first))
        for move in range(first, first + 3):
            row.lengths[move - first] = edges.weights.lengths[axes_of(move)]
            row.bits[move - first] = 1 << move
        row.lengths[3] = 0
        row.bits[3] = 0
    cdef Triple farthest_move = Triple(min(shape.level - 1, 1), min(shape.row - 1, 1), 1)
    sieve.first_inner = index_step(shape, farthest_move)
    sieve.end_inner = volume_of(shape) - sieve.first_inner - 1
    if edges.has_seams:  # across which the ends of three moves do not lie side by side
        sieve.end_inner = 0
    sieve.edge_cycles = MOVE_ROW_CYCLES * sieve.row_count
    if edges.graph != NULL:
        sieve.edge_cycles = GRAPH_MOVE_CYCLES * bit_count(edges.graph.every_move)


cdef inline inlined_int sift(
    const Sieve* sieve, const Edges* edges, Known known, Entries popped, Sifted* out, Source source,
    bint is_aimed,
) noexcept nogil:
    """List in `out` the popped nodes that are not stale, with their moves. Returns how many.

    Call it before any of them is relaxed, because a vector load would wait for those stores.
    """
    cdef bint prefetches = not is_aimed or popped.count > FEW_NODES
    cdef Py_ssize_t i, count = 0
    cdef Node node
    for i in range(popped.count):  # it always writes, since a branch would be a coin toss
        node = out.nodes[count] = popped.items[i].node
        count += node.minutes <= minutes_at(known, node.index)
        if prefetches and source == RECORDS:
            prefetch_record(edges.graph, known.minutes, node.index)
        elif prefetches and sieve.row_count == FLAT_ROWS:  # apart, so that its loop is unrolled
            prefetch_rows(sieve, edges, known, node.index, FLAT_ROWS)
        elif prefetches:
            prefetch_rows(sieve, edges, known, node.index, sieve.row_count)
    if source == BITMAP and sieve.row_count == FLAT_ROWS:
        for i in range(count):
            out.ways[i] = gaining_moves(sieve, edges, known, out.nodes[i], FLAT_ROWS)
    elif source == BITMAP:
        for i in range(count):
            out.ways[i] = gaining_moves(sieve, edges, known, out.nodes[i], sieve.row_count)
    return count


cdef inline inlined_int prefetch_rows(
    const Sieve* sieve, const Edges* edges, Known known, Index index, Py_ssize_t rows
) noexcept nogil:
    """Fetch the minutes and the costs that gaining_moves() will read for a cell."""
    cdef Py_ssize_t cost_size = <int>edges.weights.cost_type
    cdef Py_ssize_t row, middle
    for row in range(rows):
        middle = index.value + sieve.rows[row].index_step + 1
        prefetch_at(known.minutes, sizeof(double) * middle)
        if edges.shares.near:
            prefetch_at(edges.weights.costs, cost_size * middle)
    if cost_size and edges.shares.own:
        prefetch_at(edges.weights.costs, cost_size * index.value)
    return 0


cdef inline inlined_int gaining_moves(
    const Sieve* sieve, const Edges* edges, Known known, Node node, Py_ssize_t rows
) noexcept nogil:
    """The moves from a node that would improve a neighbour if there were no rock."""
    if not sieve.first_inner <= node.index.value < sieve.end_inner:
        return EVERY_MOVE
    cdef double own_cost = edges.shares.own * cost_at(&edges.weights, node.index)
    cdef four_words moves = (<const four_words*>sieve.rows[0].bits)[0] & 0  # none, in each lane
    cdef four_words before, gains
    cdef four_doubles costs, durations
    cdef Py_ssize_t row, first
    for row in range(rows):
        first = node.index.value + sieve.rows[row].index_step
        durations = four_from(sieve.rows[row].lengths)
        if edges.shares.near:
            read_four_costs(&edges.weights, first, &costs)
            durations *= own_cost + edges.shares.near * costs
        else:
            durations *= own_cost
        before = (<const four_words*>(known.minutes + first))[0] ^ known.mask
        gains = where_less((node.minutes + durations) * with_margin(1), <four_doubles>before)
        moves |= gains & (<const four_words*>sieve.rows[row].bits)[0]
    return any_word(moves)
