"""Cuts a map into zones, which settles the index's size before any table is made."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint32_t

from ...grid.bitmap cimport volume
from ...grid.memory cimport Block, List, append, items_of, make_room, round_up
from ...grid.work cimport Work, count_work
from ...model.edges cimport Edges
from ...model.map cimport Map
from ...model.scratch cimport Loans, Scratch, borrow_array, borrow_block, borrow_list, release_since
from ...simd.simd cimport WORDS
from .cuts cimport Count, StraightCut, find_straight_cut, list_straight_cut
from .narrows cimport Door, Flow, list_narrow_cut
from .outline cimport (
    BY_RING, KEYS, Outline, Vertex, Vertices, count_open, list_adjacent, list_vertices, new_stamp,
    order_by_parts,
)
from .zones cimport NO_ZONE, Home, Zone, row_cycles

cdef enum:
    SMALLEST_CUT_ZONE = 9  # in cells; a smaller zone is all cut
    SMALLEST_NARROWED = 2000  # below that, a flow costs more than its cut saves


cdef struct Layout:
    # The zones without their tables.
    Block* zones
    Py_ssize_t zone_count, widest_front
    List* fronts  # the number of each cell's vertex, and in the end its Index
    List* outer_slots
    uint32_t* by_index  # a number for each cell, to work in
    Py_ssize_t table_size, tables  # in doubles, for all the zones; and 1 or 2 such
    Py_ssize_t matrices_size  # in doubles: the most that fill.pxd needs at one time


cdef struct Cutter:
    Layout* layout
    Outline outline
    Flow flow
    uint32_t* spare  # room for every vertex
    Block* histogram
    Work* work
    double spare_bytes  # of the user's limit, once each cell of the map has its own
    double own_bytes  # of the outline and the rest here, which are freed before there are tables


cdef inline Zone* zones_in(const Layout* layout) noexcept nogil:
    return <Zone*>layout.zones.memory


cdef inline Py_ssize_t matrix_pitch(const Zone* zone) noexcept nogil:
    return round_up(zone.front, WORDS)


cdef inline bint is_too_large(const Cutter* cutter) noexcept nogil:
    """Either now, or later, when the index has a copy of the layout and its tables are filled."""
    cdef const Layout* layout = cutter.layout
    cdef double slots = 2 * sizeof(uint32_t) * layout.fronts.count
    cdef double lists = sizeof(Zone) * layout.zone_count + slots
    cdef double minutes = <double>layout.table_size * layout.tables + layout.matrices_size
    return lists + max(cutter.own_bytes, lists + sizeof(double) * minutes) > cutter.spare_bytes


cdef inline bint dissect(
    Layout* layout, const Map* map, const Edges* edges, double most_bytes, Scratch* scratch
) except -1 nogil:
    """Lay out the zones, in memory of `scratch`. False if the index needs over `most_bytes`."""
    cdef Py_ssize_t i, count = count_open(&map.grid)
    cdef Cutter cutter
    cutter.layout = layout
    cutter.work = &scratch.work
    cutter.spare_bytes = most_bytes - (sizeof(Home) + sizeof(uint32_t)) * volume(&map.grid)
    # The arrays below, and a histogram's bin for each cell and key.
    cutter.own_bytes = count * (
        sizeof(Vertex) + sizeof(Py_ssize_t) + 2 * sizeof(Door) + 4 * sizeof(uint32_t)
        + KEYS * sizeof(Count)
    )
    cdef double most_adjacent = (cutter.spare_bytes - cutter.own_bytes) / sizeof(uint32_t)
    if most_adjacent < 0:
        return False
    cdef bint pays_alike = map.weights.costs == NULL or map.weights.averages_costs  # either way
    layout[0] = Layout(
        zones=borrow_block(scratch), zone_count=0, widest_front=0, fronts=borrow_list(scratch),
        outer_slots=borrow_list(scratch),
        by_index=<uint32_t*>borrow_array(scratch, sizeof(uint32_t) * volume(&map.grid)),
        table_size=0, tables=1 if pays_alike and map.graph == NULL else 2, matrices_size=0,
    )

    cdef Loans kept = scratch.lent
    cdef Outline* outline = &cutter.outline
    outline.count = count
    outline.stamp = 0
    outline.vertices = <Vertex*>borrow_array(scratch, sizeof(Vertex) * count)
    outline.first = <Py_ssize_t*>borrow_array(scratch, sizeof(Py_ssize_t) * (count + 1))
    list_vertices(outline, &map.grid, layout.by_index, cutter.work)
    cdef List* adjacent = borrow_list(scratch)
    if not list_adjacent(outline, edges, layout.by_index, adjacent, most_adjacent, cutter.work):
        return False
    cutter.own_bytes += sizeof(uint32_t) * adjacent.count
    cutter.flow.outline = outline
    cutter.flow.doors = <Door*>borrow_array(scratch, 2 * sizeof(Door) * count)
    cutter.flow.stack = <int32_t*>borrow_array(scratch, 2 * sizeof(int32_t) * count)
    cutter.spare = <uint32_t*>borrow_array(scratch, sizeof(uint32_t) * count)
    cutter.histogram = borrow_block(scratch)
    cdef uint32_t* numbers = <uint32_t*>borrow_array(scratch, sizeof(uint32_t) * count)
    for i in range(count):
        numbers[i] = i
    if not add_children(&cutter, Vertices(numbers, count), NO_ZONE, 0):
        return False

    cdef uint32_t* fronts = items_of(layout.fronts)
    for i in range(layout.fronts.count):
        fronts[i] = outline.vertices[fronts[i]].index.value
    release_since(scratch, kept)
    return True


cdef inline bint add_children(
    Cutter* cutter, Vertices cells, int32_t parent, Py_ssize_t matrices_above
) except -1 nogil:
    """Add a zone for each connected part of the `cells` that are not cut. False if too large."""
    cdef const Vertex* vertices = cutter.outline.vertices
    cdef Py_ssize_t count = order_by_parts(&cutter.outline, cells, cutter.spare, cutter.work)
    cdef Py_ssize_t end, first = 0
    for end in range(1, count + 1):
        if end == count or vertices[cells.numbers[end]].keys[<int>BY_RING] == 0:
            if not add_zone(
                cutter, Vertices(cells.numbers + first, end - first), parent, matrices_above
            ):
                return False
            first = end
    return True


cdef inline bint add_zone(
    Cutter* cutter, Vertices cells, int32_t parent, Py_ssize_t matrices_above
) except -1 nogil:
    """Add a zone and all that lie in it. False if the index grows too large."""
    cdef Layout* layout = cutter.layout
    cdef Vertex* vertices = cutter.outline.vertices
    cdef Zone zone = Zone(parent, 0, 0, 0, first=layout.fronts.count, table=layout.table_size)
    list_cut(cutter, cells)
    zone.cut = layout.fronts.count - zone.first
    list_rim(&cutter.outline, cells, layout.fronts, cutter.work)
    zone.front = layout.fronts.count - zone.first
    zone.cycles = (4 + zone.cut / 4) * row_cycles(zone.front)  # spread() takes about so many rows
    if parent != NO_ZONE:
        zone.cycles += zones_in(layout)[parent].cycles

    cdef int32_t slot, number = layout.zone_count
    cdef Py_ssize_t matrices = matrices_above + zone.front * matrix_pitch(&zone)
    make_room(layout.zones, sizeof(Zone) * (number + 1))
    zones_in(layout)[number] = zone
    layout.zone_count += 1
    layout.table_size += <Py_ssize_t>zone.cut * zone.front
    layout.matrices_size = max(layout.matrices_size, matrices)
    layout.widest_front = max(layout.widest_front, zone.front)
    if is_too_large(cutter):
        return False

    cdef Vertex* vertex
    for slot in range(zone.front):
        vertex = &vertices[items_of(layout.fronts)[zone.first + slot]]
        append(layout.outer_slots, vertex.slot)  # which only for the rim means something
        vertex.slot = slot
        vertex.is_cut = True
    if not add_children(cutter, cells, number, matrices):
        return False
    for slot in range(zone.cut, zone.front):  # back to the parent's front
        vertex = &vertices[items_of(layout.fronts)[zone.first + slot]]
        vertex.slot = items_of(layout.outer_slots)[zone.first + slot]
    return True


cdef inline int list_cut(Cutter* cutter, Vertices cells) except -1 nogil:
    """Append the cut of a zone to the fronts."""
    cdef List* fronts = cutter.layout.fronts
    cdef StraightCut straight
    straight.key = KEYS
    if cells.count >= SMALLEST_CUT_ZONE:
        find_straight_cut(&cutter.outline, cells, &straight, cutter.histogram, cutter.work)
    cdef Py_ssize_t i
    if straight.key == KEYS:
        for i in range(cells.count):
            append(fronts, cells.numbers[i])
        return 0
    # A narrow cut is less even, so it must be smaller by a tenth. Its table and matrix must fit.
    cdef double most = min(0.9 * straight.size, sqrt(cutter.spare_bytes / (2 * sizeof(double))))
    # Through open ground in 2D, its square would be about the count. Portals make it far wider.
    cdef bint is_wide = straight.size * straight.size > 8 * cells.count
    if cells.count >= SMALLEST_NARROWED or is_wide:
        if list_narrow_cut(&cutter.flow, cells, &straight, most, fronts, cutter.work):
            return 0
    return list_straight_cut(&cutter.outline, cells, &straight, fronts)


cdef inline int list_rim(Outline* outline, Vertices cells, List* rim, Work* work) except -1 nogil:
    """Append the rim of a zone whose own cut is not marked yet."""
    cdef uint32_t number, stamp = new_stamp(outline)
    cdef Py_ssize_t i, edge
    cdef Vertex* near
    for i in range(cells.count):
        number = cells.numbers[i]
        for edge in range(outline.first[number], outline.first[number + 1]):
            near = &outline.vertices[outline.adjacent[edge]]
            if near.is_cut and near.stamp != stamp:
                near.stamp = stamp
                append(rim, outline.adjacent[edge])
        count_work(work, 30)
    return 0
