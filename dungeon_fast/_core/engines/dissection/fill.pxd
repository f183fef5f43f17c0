"""Builds the index: the zones from dissect.pxd, and then their tables, from the smallest up.

While a zone is worked on it has a *matrix*, with the minutes from each cell of its front to each.
At first those are single moves. Each child adds the ways through it between cells of its rim, and
Floyd-Warshall then joins them at the cells of the cut.
"""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy

from ...grid.bitmap cimport cell_of, volume
from ...grid.cells cimport Index
from ...grid.memory cimport Block, items_of, reserve_lines
from ...grid.work cimport Work, count_work
from ...model.edges cimport Edges, Node, begin_edges, list_edges
from ...model.map cimport Map, publish
from ...model.scratch cimport Scratch, borrow_array, borrow_block, borrow_draft
from ...simd.simd cimport WORDS
from ...simd.system cimport INFINITY
from .dissect cimport Layout, dissect, matrix_pitch, zones_in
from .zones cimport (
    Dissection, Home, Zone, relax_row, row_cycles, set_unreached, size_of_front, spread,
)


cdef struct Filler:
    Dissection* index
    const Layout* layout
    const Edges* edges  # forward and backward
    double* row  # room for the widest front
    Work* work


cdef struct Matrix:
    double* minutes
    Py_ssize_t pitch  # whole vectors, so that no row spills into the next


cdef inline bint build_dissection(Map* map, double most_bytes, Scratch* scratch) except -1 nogil:
    """Give a map its index. False if building that would take more than `most_bytes`."""
    cdef Edges[2] edges
    cdef Layout layout
    begin_edges(&edges[0], map, False, 1, borrow_block(scratch))
    begin_edges(&edges[1], map, True, 1, borrow_block(scratch))
    if not dissect(&layout, map, edges, most_bytes, scratch):
        return False

    cdef Block* draft = borrow_draft(scratch)
    cdef Dissection* index = begin_dissection(draft, &layout, volume(&map.grid))
    cdef double* row = <double*>borrow_array(scratch, size_of_front(index))
    cdef double* matrices = <double*>borrow_array(scratch, sizeof(double) * layout.matrices_size)
    cdef Filler filler = Filler(index, &layout, &edges[0], row, &scratch.work)
    cdef int32_t number = 0
    while number < index.zone_count:
        number = fill_zone(&filler, number, Matrix(NULL, 0), matrices)
    publish(&map.dissection, draft, index)
    return True


cdef inline Dissection* begin_dissection(
    Block* draft, const Layout* layout, Py_ssize_t cells
) except NULL nogil:
    """Make an index in one block, with all but its tables."""
    cdef size_t doubles_in_all = layout.tables * layout.table_size + WORDS
    cdef size_t zones_size = sizeof(Zone) * layout.zone_count
    cdef size_t slots_size = sizeof(uint32_t) * layout.fronts.count
    cdef Dissection* index = <Dissection*>reserve_lines(
        draft,
        sizeof(Dissection) + sizeof(double) * doubles_in_all + zones_size + sizeof(Home) * cells
        + slots_size,
    )
    cdef double* minutes = <double*>(index + 1)
    index.from_cut = minutes
    index.to_cut = minutes + (layout.tables - 1) * layout.table_size
    index.zones = <Zone*>(minutes + doubles_in_all)
    index.homes = <Home*>(index.zones + layout.zone_count)
    index.outer_slots = <uint32_t*>(index.homes + cells)
    index.zone_count = layout.zone_count
    index.front_cells = layout.fronts.count
    index.widest_front = layout.widest_front
    set_unreached(minutes + doubles_in_all - WORDS, WORDS)

    cdef const Zone* zone
    cdef int32_t number, slot
    for number in range(layout.zone_count):
        zone = &zones_in(layout)[number]
        index.zones[number] = zone[0]
        memcpy(
            index.outer_slots + zone.first, items_of(layout.outer_slots) + zone.first,
            sizeof(uint32_t) * zone.front,
        )
        for slot in range(zone.cut):
            index.homes[items_of(layout.fronts)[zone.first + slot]] = Home(number, slot)
    return index


cdef inline double* row_of(Matrix matrix, Py_ssize_t slot) noexcept nogil:
    return matrix.minutes + slot * matrix.pitch


cdef inline int32_t fill_zone(
    const Filler* filler, int32_t number, Matrix parents, double* room
) except -1 nogil:
    """Fill the tables of a zone and of all in it, and add its ways to its parent's matrix.

    Returns the number of the first zone that is not in it.
    """
    cdef const Dissection* index = filler.index
    cdef const Zone* zone = &index.zones[number]
    cdef Matrix matrix = Matrix(room, matrix_pitch(zone))
    cdef int32_t child = number + 1
    enter_moves(filler, number, matrix)
    while child < index.zone_count and index.zones[child].parent == number:
        child = fill_zone(filler, child, matrix, row_of(matrix, zone.front))
    join_at_cut(zone, matrix, filler.work)
    write_tables(filler, zone, matrix, parents)
    return child


cdef inline int enter_moves(const Filler* filler, int32_t number, Matrix matrix) except -1 nogil:
    """Begin a matrix with the moves between the cut and the front. The rim's own belong above."""
    cdef const Zone* zone = &filler.index.zones[number]
    cdef const uint32_t* front = items_of(filler.layout.fronts) + zone.first
    cdef uint32_t* slots = filler.layout.by_index
    cdef const Edges* edges
    cdef Py_ssize_t slot, is_backward, i, near
    cdef Node node, end
    cdef double* entry
    for slot in range(zone.front):
        slots[front[slot]] = slot
        set_unreached(row_of(matrix, slot), zone.front)
        row_of(matrix, slot)[slot] = 0
        count_work(filler.work, row_cycles(zone.front))
    for slot in range(zone.cut):
        node = Node(0, cell_of(&filler.edges.grid, Index(front[slot])), Index(front[slot]))
        for is_backward in range(2):
            edges = &filler.edges[is_backward]
            for i in range(list_edges(edges, node)):
                end = edges.listed[i].end
                if filler.index.homes[end.index.value].zone > number:  # a later one is within this
                    continue
                near = slots[end.index.value]
                entry = &row_of(matrix, near)[slot] if is_backward else &row_of(matrix, slot)[near]
                entry[0] = min(entry[0], end.minutes)
    return 0


cdef inline int join_at_cut(const Zone* zone, Matrix matrix, Work* work) except -1 nogil:
    """Floyd-Warshall, for the rows of the cut alone."""
    cdef Py_ssize_t via, slot
    cdef double* row
    for via in range(zone.cut):
        for slot in range(zone.cut):
            row = row_of(matrix, slot)
            if row[via] < INFINITY:
                relax_row(row, row[via], row_of(matrix, via), zone.front)
        count_work(work, zone.cut * row_cycles(zone.front))
    return 0


cdef inline int write_tables(
    const Filler* filler, const Zone* zone, Matrix matrix, Matrix parents
) except -1 nogil:
    """Copy the cut's rows to the tables. The rim's rows follow from those, and go to the parent."""
    cdef double* from_cut = filler.index.from_cut + zone.table
    cdef double* to_cut = filler.index.to_cut + zone.table
    cdef const uint32_t* outer_slots = filler.index.outer_slots + zone.first
    cdef const double* direct  # from a cell of the rim, by ways that pass no cell of the cut
    cdef double* by_cut = filler.row
    cdef double* outer
    cdef Py_ssize_t slot, end, front = zone.front
    cdef Py_ssize_t transposed = 0 if to_cut == from_cut else zone.cut  # columns, as rows of to_cut
    for slot in range(zone.cut):
        memcpy(from_cut + slot * front, row_of(matrix, slot), sizeof(double) * front)
        for end in range(transposed):
            to_cut[end * front + slot] = row_of(matrix, slot)[end]
    for slot in range(zone.cut, front):
        direct = row_of(matrix, slot)
        count_work(filler.work, spread(zone, from_cut, direct, by_cut))
        outer = row_of(parents, outer_slots[slot])
        for end in range(zone.cut, front):
            outer[outer_slots[end]] = min(outer[outer_slots[end]], direct[end], by_cut[end])
        for end in range(transposed):
            to_cut[end * front + slot] = by_cut[end]
    return 0
