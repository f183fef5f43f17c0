"""Routes from the index, which walk down the minutes to the exit as they would down a field.

Those minutes are found a zone at a time, when the route comes near it. For a zone's rim they are
its parent's. From its cut, a way either stays in the zone, which the climb from the exit has tried,
or goes to the rim first, which the table knows.
"""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ...grid.bitmap cimport has_bit, index_of, set_bit, word_count
from ...grid.cells cimport Cell, Index
from ...grid.memory cimport Block, List, append, make_room, round_up
from ...grid.work cimport count_work
from ...model.edges cimport Edges, Node, begin_edges, list_edges, listing_cycles, node_of
from ...model.map cimport Map
from ...model.query cimport ANSWERED, FAILED, GAVE_UP, Outcome, Result
from ...model.route cimport reverse_from
from ...model.scratch cimport Scratch, borrow_array, borrow_block, borrow_zeros
from ...simd.simd cimport WORDS
from ...simd.system cimport INFINITY
from .climb cimport Climber, begin_climb, cross_cut, go_to_parent
from .zones cimport NO_ZONE, Dissection, Home, Zone, least_sum, row_cycles, set_unreached


cdef struct Descent:
    const Dissection* index
    double** to_exit  # for each zone, the minutes of its front; NULL until they are needed
    double* unused  # the rest of a block with room for every front
    int32_t* known  # the zones that have minutes
    Py_ssize_t known_count, cycles


cdef struct Footstep:
    Node node  # with its minutes from the start
    double to_exit
    Py_ssize_t before  # the number of the footstep that led here


cdef inline double* begin_front(Descent* descent, int32_t number) noexcept nogil:
    cdef double* minutes = descent.unused
    cdef Py_ssize_t front = descent.index.zones[number].front
    set_unreached(minutes, front + WORDS)
    descent.unused += round_up(front + WORDS, WORDS)
    descent.to_exit[number] = minutes
    descent.known[descent.known_count] = number
    descent.known_count += 1
    return minutes


cdef inline void add_ways_by_rim(Descent* descent, int32_t number) noexcept nogil:
    cdef const Zone* zone = &descent.index.zones[number]
    if zone.parent == NO_ZONE:
        return
    cdef const double* outer = front_to_exit(descent, zone.parent)
    cdef const uint32_t* outer_slots = descent.index.outer_slots + zone.first
    cdef const double* row = descent.index.from_cut + zone.table + zone.cut
    cdef double* minutes = descent.to_exit[number]
    cdef Py_ssize_t slot, rim = zone.front - zone.cut
    for slot in range(zone.cut, zone.front):
        minutes[slot] = outer[outer_slots[slot]]
    for slot in range(zone.cut):
        minutes[slot] = min(minutes[slot], least_sum(row, minutes + zone.cut, rim))
        row += zone.front
    descent.cycles += (zone.cut + 3) * row_cycles(rim)


cdef inline const double* front_to_exit(Descent* descent, int32_t number) noexcept nogil:
    if descent.to_exit[number] == NULL:
        begin_front(descent, number)
        add_ways_by_rim(descent, number)
    return descent.to_exit[number]


cdef inline double minutes_to_exit(Descent* descent, Index cell) noexcept nogil:
    cdef Home home = descent.index.homes[cell.value]
    return front_to_exit(descent, home.zone)[home.slot]


cdef inline int begin_descent(
    Descent* descent, const Dissection* index, Index exit, Scratch* scratch
) except -1 nogil:
    """Find the minutes for each zone that holds the exit: up by a climb, and then down again."""
    cdef size_t fronts_size = sizeof(double) * (index.front_cells + 2 * WORDS * index.zone_count)
    descent[0] = Descent(
        index, to_exit=<double**>borrow_zeros(scratch, sizeof(double*) * index.zone_count),
        unused=<double*>borrow_array(scratch, fronts_size),
        known=<int32_t*>borrow_array(scratch, sizeof(int32_t) * index.zone_count),
        known_count=0, cycles=0,
    )
    cdef Climber climber
    cdef size_t cut_size
    cdef Py_ssize_t i
    begin_climb(&climber, index, exit, index.to_cut, scratch)
    while climber.zone != NO_ZONE:
        cross_cut(&climber, &scratch.work)
        cut_size = sizeof(double) * index.zones[climber.zone].cut
        memcpy(begin_front(descent, climber.zone), climber.minutes, cut_size)
        go_to_parent(&climber)
    for i in range(descent.known_count - 1, -1, -1):
        add_ways_by_rim(descent, descent.known[i])
    return 0


cdef inline Outcome route_by_index(
    const Dissection* index, const Map* map, Cell start, Cell exit, Scratch* scratch, Result* result
) except FAILED nogil:
    """Append a route, from its start. With weights, rounding may make this give up."""
    cdef Descent descent
    cdef Py_ssize_t i
    begin_descent(&descent, index, index_of(&map.grid, exit), scratch)
    result.minutes = minutes_to_exit(&descent, index_of(&map.grid, start))
    cdef Outcome outcome = ANSWERED
    if result.minutes < INFINITY:
        outcome = walk_down(&descent, map, start, exit, scratch, result.route)
    for i in range(descent.known_count):  # borrowed zeros must go back as zeros
        descent.to_exit[descent.known[i]] = NULL
    count_work(&scratch.work, descent.cycles)
    return outcome


cdef inline Outcome walk_down(
    Descent* descent, const Map* map, Cell start, Cell exit, Scratch* scratch, List* route
) except FAILED nogil:
    """Take the first move that loses no time and leads nearer to the exit, again and again.

    Without weights, that gives the least route. Where moves are free, there may be no such move. So
    this is a BFS over the moves that lose no time, which drops its queue whenever one leads nearer.
    """
    cdef double rounding = 1 + 1e-14  # between two sums of the same minutes, in another order
    cdef uint64_t* trodden = <uint64_t*>borrow_zeros(scratch, 8 * word_count(&map.grid))
    cdef Block* trail = borrow_block(scratch)
    cdef Edges edges
    cdef Node near = node_of(&map.grid, start, 0)
    cdef Footstep here = Footstep(near, minutes_to_exit(descent, near.index), before=-1)
    cdef Py_ssize_t i, count, number, steps = 1, following = 0
    cdef double to_exit, total = here.to_exit
    begin_edges(&edges, map, False, 1, borrow_block(scratch))
    tread(trail, 0, here, trodden)
    while following < steps and here.node.cell != exit:
        number = following
        following += 1
        here = (<Footstep*>trail.memory)[number]
        count = list_edges(&edges, Node(0, here.node.cell, here.node.index))
        count_work(&scratch.work, listing_cycles(count))
        for i in range(count):
            near = edges.listed[i].end
            if has_bit(trodden, near.cell):
                continue
            to_exit = minutes_to_exit(descent, near.index)
            if near.minutes + to_exit > here.to_exit * rounding:
                continue
            near.minutes += here.node.minutes
            tread(trail, steps, Footstep(near, to_exit, number), trodden)
            steps += 1
            if to_exit * rounding < here.to_exit:
                following = steps - 1
                break

    cdef const Footstep* footsteps = <Footstep*>trail.memory
    for i in range(steps):
        trodden[footsteps[i].node.cell >> 6] = 0
    if here.node.cell != exit or here.node.minutes > total * (1 + 1e-11):  # all its rounding
        return GAVE_UP
    cdef Py_ssize_t first = route.count
    append(route, here.node.index.value)
    while here.before >= 0:
        here = footsteps[here.before]
        append(route, here.node.index.value)
    reverse_from(route, first)
    return ANSWERED


cdef inline int tread(
    Block* trail, Py_ssize_t number, Footstep step, uint64_t* trodden
) except -1 nogil:
    make_room(trail, sizeof(Footstep) * (number + 1))
    (<Footstep*>trail.memory)[number] = step
    set_bit(trodden, step.node.cell)
    return 0
