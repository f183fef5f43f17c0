"""The outline of a map: its open cells, and which of them a move joins in either direction.

Cuts are found on the outline alone, so they hold for any moves and any minutes.
"""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from ...grid.bitmap cimport Grid, cell_at, cell_of, is_open, volume, word_count
from ...grid.cells cimport Index, Triple, position_at
from ...grid.memory cimport List, append, items_of
from ...grid.work cimport Work, count_work
from ...model.edges cimport Edges, Node, list_edges, listing_cycles, node_of
from ...simd.simd cimport bit_count


cdef enum Key:
    # The directions in which a zone may be cut. BY_RING counts the moves from a cell on its edge.
    BY_LEVEL
    BY_ROW
    BY_COLUMN
    BY_DIAGONAL
    BY_ANTIDIAGONAL
    BY_RING
    KEYS


cdef struct Vertex:
    # An open cell. They are numbered in the order of their Index.
    int32_t[KEYS] keys
    Index index
    int32_t slot  # in the front of the zone in hand
    uint32_t stamp  # of the last pass that has met it
    bint is_cut  # A neighbour of a zone's cell is in that zone unless it is cut.


cdef struct Outline:
    Py_ssize_t count
    Vertex* vertices
    Py_ssize_t* first  # the neighbours of vertex v are adjacent[first[v]:first[v + 1]]
    uint32_t* adjacent
    uint32_t stamp


cdef struct Vertices:
    uint32_t* numbers
    Py_ssize_t count


cdef inline uint32_t new_stamp(Outline* outline) noexcept nogil:
    outline.stamp += 1
    return outline.stamp


cdef inline Py_ssize_t count_open(const Grid* grid) noexcept nogil:
    cdef Py_ssize_t word, count = 0
    for word in range(word_count(grid)):
        count += bit_count(grid.open[word])
    return count


cdef inline int list_vertices(
    Outline* outline, const Grid* grid, uint32_t* numbers, Work* work
) except -1 nogil:
    """Fill in the vertices, and write each one's number at its Index in `numbers`."""
    cdef uint32_t index, number = 0
    cdef Triple at
    for index in range(volume(grid)):
        at = position_at(grid.shape, Index(index))
        if is_open(grid, cell_at(grid, at)):
            outline.vertices[number] = Vertex(
                [at.level, at.row, at.column, at.row + at.column, at.row - at.column, 0],
                Index(index), slot=0, stamp=0, is_cut=False,
            )
            numbers[index] = number
            number += 1
        count_work(work, 20)
    return 0


cdef inline bint list_adjacent(
    Outline* outline, const Edges* edges, const uint32_t* numbers, List* adjacent, double most,
    Work* work,
) except -1 nogil:
    """Join the vertices by the `edges`, forward and backward. False if over `most` are listed."""
    cdef const Grid* grid = &edges.grid
    cdef int ways = 1 if edges.graph == NULL else 2  # only a graph has one-way moves
    cdef Py_ssize_t number, way, count, i
    cdef uint32_t near, stamp
    cdef Node node
    outline.first[0] = 0
    for number in range(outline.count):
        node = node_of(grid, cell_of(grid, outline.vertices[number].index), 0)
        stamp = new_stamp(outline)
        for way in range(ways):
            count = list_edges(&edges[way], node)
            for i in range(count):
                near = numbers[edges[way].listed[i].end.index.value]
                if outline.vertices[near].stamp != stamp:
                    outline.vertices[near].stamp = stamp
                    append(adjacent, near)
            count_work(work, listing_cycles(count))
        outline.first[number + 1] = adjacent.count
        if adjacent.count > most:
            return False
    outline.adjacent = items_of(adjacent)
    return True


cdef inline Py_ssize_t order_by_parts(
    Outline* outline, Vertices cells, uint32_t* spare, Work* work
) except -1 nogil:
    """Drop those of the `cells` that are cut, and put the rest in order. Returns how many are left.

    Each connected part comes whole, ring by ring round its first cell, which alone has a ring of 0.
    That cell is the part's last in the old order, so it lies on an edge.
    """
    cdef Vertex* vertices = outline.vertices
    cdef uint32_t number, stamp = new_stamp(outline)
    cdef Py_ssize_t i, edge, done = 0, count = 0
    cdef Vertex* near
    memcpy(spare, cells.numbers, sizeof(uint32_t) * cells.count)
    for i in range(cells.count - 1, -1, -1):
        near = &vertices[spare[i]]
        if near.is_cut or near.stamp == stamp:
            continue
        near.stamp = stamp
        near.keys[<int>BY_RING] = 0
        cells.numbers[count] = spare[i]
        count += 1
        while done < count:
            number = cells.numbers[done]
            for edge in range(outline.first[number], outline.first[number + 1]):
                near = &vertices[outline.adjacent[edge]]
                if not near.is_cut and near.stamp != stamp:
                    near.stamp = stamp
                    near.keys[<int>BY_RING] = vertices[number].keys[<int>BY_RING] + 1
                    cells.numbers[count] = outline.adjacent[edge]
                    count += 1
            done += 1
            count_work(work, 50)
    return count
