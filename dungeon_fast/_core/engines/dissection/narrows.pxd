"""The narrowest cut between the two ends of a zone, however it winds, by maximum flow.

As many paths as possible are laid from the low end of a key to the high end, with no cell in two.
By Menger's theorem, some cut has just one cell of each. A cell has two *doors*, so that a search
can tell the way in, number 2v for vertex v, from the way out, 2v + 1. A search passes forwards
through a free cell. From the way into a taken one it goes back along that path, to turn it aside.
"""

from libc.stdint cimport int32_t, uint32_t

from ...grid.memory cimport List, append
from ...grid.work cimport Work, count_work
from .cuts cimport Histogram, StraightCut, last_value_in
from .outline cimport Outline, Vertices

cdef enum:
    END_PERCENT = 30  # of a zone's cells lie in each end

    DEAD_END = 0x7FFFFFFF  # above every other stamp
    NO_DOOR = -1
    SOURCE_DOOR = -2  # before the cells of the low end


cdef struct Door:
    uint32_t stamp  # of the last search that has reached it, or DEAD_END
    int32_t before  # the door that it was reached from
    int32_t fed_by  # for a way in, the door that its path comes from; NO_DOOR if it has no path


cdef struct Flow:
    Outline* outline
    Door* doors
    int32_t* stack  # with room for every door
    Py_ssize_t height
    uint32_t stamp
    int key
    Py_ssize_t low, high  # the values of the key at which the two ends stop


cdef inline int32_t key_at(const Flow* flow, int32_t door) noexcept nogil:
    return flow.outline.vertices[door >> 1].keys[flow.key]


cdef inline void reach_door(Flow* flow, int32_t door, int32_t before) noexcept nogil:
    if flow.doors[door].stamp < flow.stamp:
        flow.doors[door].stamp = flow.stamp
        flow.doors[door].before = before
        flow.stack[flow.height] = door
        flow.height += 1


cdef inline void leave_cell(Flow* flow, int32_t way_out) noexcept nogil:
    """Reach the doors beyond a way out. The one that is nearest the high end is taken up first."""
    cdef const Outline* outline = flow.outline
    cdef int32_t* stack = flow.stack
    cdef Py_ssize_t edge, place, first = flow.height
    cdef int32_t way_in = way_out - 1
    if flow.doors[way_in].fed_by >= 0:  # its path could be turned aside earlier
        reach_door(flow, way_in, way_out)
    for edge in range(outline.first[way_out >> 1], outline.first[(way_out >> 1) + 1]):
        way_in = 2 * outline.adjacent[edge]
        if not outline.vertices[way_in >> 1].is_cut and key_at(flow, way_in) > flow.low:
            reach_door(flow, way_in, way_out)
    for place in range(first + 1, flow.height):
        if key_at(flow, stack[place - 1]) > key_at(flow, stack[place]):
            stack[place - 1], stack[place] = stack[place], stack[place - 1]


cdef inline bint add_path(Flow* flow, int32_t door, Work* work) except -1 nogil:
    """Search depth first from a way in at the low end. Other paths may be turned aside for it."""
    cdef Door* doors = flow.doors
    flow.height = 0
    reach_door(flow, door, SOURCE_DOOR)
    while flow.height > 0:
        flow.height -= 1
        door = flow.stack[flow.height]
        count_work(work, 40)
        if door & 1 and key_at(flow, door) >= flow.high:
            lay_path(doors, door)
            return True
        if door & 1:
            leave_cell(flow, door)
        elif doors[door].fed_by == NO_DOOR:
            reach_door(flow, door + 1, door)
        elif doors[door].fed_by != SOURCE_DOOR:
            reach_door(flow, doors[door].fed_by, door)
    return False


cdef inline void lay_path(Door* doors, int32_t way_out) noexcept nogil:
    """Go back along the search. A cell that it has passed backwards loses its path."""
    cdef int32_t way_in
    while way_out != SOURCE_DOOR:
        way_in = doors[way_out].before
        way_out = doors[way_in].before
        doors[way_in].fed_by = NO_DOOR if way_out == way_in + 1 else way_out


cdef inline void find_ends(Flow* flow, Histogram histogram, Py_ssize_t cells) noexcept nogil:
    cdef Py_ssize_t bin, below = 0
    for bin in range(histogram.bins):
        if 100 * below < END_PERCENT * cells:
            flow.low = last_value_in(histogram, bin)
        if 100 * (cells - below) >= END_PERCENT * cells:
            flow.high = last_value_in(histogram, bin - 1) + 1
        below += histogram.counts[bin].cells


cdef inline bint list_narrow_cut(
    Flow* flow, Vertices cells, const StraightCut* straight, double most, List* listed, Work* work
) except -1 nogil:
    """List the narrowest cut across the `straight` one's key. False if it has over `most` cells."""
    cdef Door* doors = flow.doors
    cdef Py_ssize_t i, paths = 0
    cdef int32_t way_in
    flow.key = straight.key
    find_ends(flow, straight.histogram, cells.count)
    if flow.low >= flow.high:
        return False
    for i in range(cells.count):
        way_in = 2 * cells.numbers[i]
        doors[way_in] = doors[way_in + 1] = Door(stamp=0, before=NO_DOOR, fed_by=NO_DOOR)
    for i in range(cells.count):
        way_in = 2 * cells.numbers[i]
        if key_at(flow, way_in) > flow.low:
            continue
        flow.stamp = i + 1
        if add_path(flow, way_in, work):
            paths += 1
        else:  # no later path can use a door that this has reached, so go again and mark them
            flow.stamp = DEAD_END
            add_path(flow, way_in, work)
        if paths > most:
            return False

    # The cut is the cells that a search can get into, and not out of.
    cdef bint is_entered
    for i in range(cells.count):
        way_in = 2 * cells.numbers[i]
        is_entered = doors[way_in].stamp == DEAD_END or key_at(flow, way_in) <= flow.low
        if is_entered and doors[way_in + 1].stamp != DEAD_END:
            append(listed, cells.numbers[i])
    return True
