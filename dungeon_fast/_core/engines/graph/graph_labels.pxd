"""Which source is nearest to each cell of a GridGraph. ../nearest.pxd explains the flood."""

from libc.stdint cimport int32_t, uint64_t

from ...grid.bitmap cimport cell_of, position_of
from ...grid.cells cimport Index, Triple
from ...grid.graph cimport Portals, first_portal, has_portals, moves_from
from ...grid.memory cimport List, append, items_of
from ...grid.work cimport Work, count_work
from ...model.map cimport Map
from ...priority.heap cimport Node
from ...priority.tentative cimport with_margin
from ...simd.simd cimport lowest_bit
from ...simd.system cimport INFINITY
from .edges cimport take_move, take_portal

cdef enum:
    EDGE_CYCLES = 20


cdef struct GraphLabeller:
    const Map* map
    const double* field  # by Index, with infinity where it was not reached
    int32_t* labels  # by Index; negative until a cell has one
    List* waiting  # the Index of each labelled cell whose edges are still to be followed
    Work* work


cdef inline int label_graph_from(
    GraphLabeller* labeller, Index source, int32_t label
) except -1 nogil:
    """Label the unlabelled cells that get their minutes from `source`."""
    cdef const Map* map = labeller.map
    cdef const Portals* portals = &map.graph.forward
    cdef Node node, near
    cdef Triple at
    cdef uint64_t moves
    cdef Py_ssize_t portal
    label_if_tight(labeller, source, labeller.field[source.value], label)
    while labeller.waiting.count > 0:
        labeller.waiting.count -= 1
        node.index = Index(items_of(labeller.waiting)[labeller.waiting.count])
        node.cell = cell_of(&map.grid, node.index)
        node.minutes = labeller.field[node.index.value]
        at = position_of(&map.grid, node.cell)
        moves = moves_from(map.graph, node.index)
        while moves:
            near = take_move(map.graph, &map.grid, lowest_bit(moves), node, at)
            label_if_tight(labeller, near.index, near.minutes, label)
            moves &= moves - 1
        if has_portals(portals, node.index):
            portal = first_portal(portals, node.index.value)
            while portal < portals.count and portals.near[portal] == node.index.value:
                near = take_portal(portals, &map.grid, portal, node)
                label_if_tight(labeller, near.index, near.minutes, label)
                portal += 1
    return 0


cdef inline int label_if_tight(
    GraphLabeller* labeller, Index index, double arrival, int32_t label
) except -1 nogil:
    """Label a cell if it has no label, and an edge arrives at just the minutes that it has."""
    cdef double minutes = labeller.field[index.value]
    # A gain within the margin is kept out of the search, so it counts as a tie here.
    if labeller.labels[index.value] < 0 and arrival <= with_margin(minutes) < INFINITY:
        labeller.labels[index.value] = label
        append(labeller.waiting, index.value)
    return count_work(labeller.work, EDGE_CYCLES)
