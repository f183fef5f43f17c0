"""Minutes from the index. A climber goes up from each end, and they meet in the zones of both."""

from libc.stdint cimport int32_t, uint32_t

from ...grid.cells cimport Index
from ...grid.work cimport Work, count_work
from ...model.query cimport Result
from ...model.scratch cimport Scratch, borrow_array
from ...simd.simd cimport prefetch_at
from ...simd.system cimport INFINITY
from .zones cimport NO_ZONE, Dissection, Home, Zone, relax_row, set_unreached, size_of_front, spread


cdef struct Climber:
    # The minutes from a start (or to an exit) for the front of one zone, by ways within it.
    const Dissection* index
    const double* tables
    int32_t zone
    double* arrivals  # by ways that touch the cut only at their end, if at all
    double* minutes  # by any way, once cross_cut() has run


cdef inline double climb_cycles(const Dissection* index, Index end) noexcept nogil:
    return index.zones[index.homes[end.value].zone].cycles


cdef inline int begin_climb(
    Climber* climber, const Dissection* index, Index end, const double* tables, Scratch* scratch
) except -1 nogil:
    cdef Home home = index.homes[end.value]
    climber[0] = Climber(
        index, tables, home.zone, arrivals=<double*>borrow_array(scratch, size_of_front(index)),
        minutes=<double*>borrow_array(scratch, size_of_front(index)),
    )
    set_unreached(climber.arrivals, index.zones[home.zone].front)
    climber.arrivals[home.slot] = 0

    # The small zones near an end are seldom in the cache, so all of them are fetched at once.
    cdef const Zone* zone = &index.zones[home.zone]
    cdef Py_ssize_t offset
    while zone.parent != NO_ZONE and zone.cut * zone.front < 512:
        prefetch_at(index.outer_slots + zone.first + zone.cut, 0)
        for offset in range(0, sizeof(double) * zone.cut * zone.front, 64):
            prefetch_at(tables + zone.table, offset)
        zone = &index.zones[zone.parent]
    return 0


cdef inline int cross_cut(const Climber* climber, Work* work) except -1 nogil:
    cdef const Zone* zone = &climber.index.zones[climber.zone]
    count_work(work, spread(zone, climber.tables + zone.table, climber.arrivals, climber.minutes))
    relax_row(climber.minutes, 0, climber.arrivals, zone.front)  # some ways pass the cut by
    return 0


cdef inline double go_to_parent(Climber* climber) noexcept nogil:
    """After cross_cut(), the minutes at the rim are the parent's arrivals. Returns the least."""
    cdef const Dissection* index = climber.index
    cdef const Zone* zone = &index.zones[climber.zone]
    cdef const uint32_t* outer_slots = index.outer_slots + zone.first
    cdef double least = INFINITY
    cdef Py_ssize_t slot
    climber.zone = zone.parent
    if zone.parent != NO_ZONE:
        set_unreached(climber.arrivals, index.zones[zone.parent].front)
    for slot in range(zone.cut, zone.front):
        climber.arrivals[outer_slots[slot]] = climber.minutes[slot]
        least = min(least, climber.minutes[slot])
    return least


cdef inline int minutes_by_index(
    const Dissection* index, Index start, Index exit, Scratch* scratch, Result* result
) except -1 nogil:
    cdef Climber forward, backward
    cdef Climber* lower
    begin_climb(&forward, index, start, index.from_cut, scratch)
    begin_climb(&backward, index, exit, index.to_cut, scratch)
    result.minutes = INFINITY
    while forward.zone != backward.zone:
        # The zone with the higher number cannot be an ancestor of the other.
        lower = &forward if forward.zone > backward.zone else &backward
        cross_cut(lower, &scratch.work)
        if go_to_parent(lower) == INFINITY:
            return 0

    # A route that leaves the zone needs the least minutes to its rim, and from it. Those of
    # a lower zone are a bound too, and at the top, where there is no rim, they are infinite.
    cdef Py_ssize_t slot
    cdef double to_rim = 0, from_rim = 0
    while to_rim + from_rim < result.minutes:
        cross_cut(&forward, &scratch.work)
        for slot in range(index.zones[forward.zone].cut):  # as the route's last cell in the cut
            result.minutes = min(result.minutes, forward.minutes[slot] + backward.arrivals[slot])
        to_rim = go_to_parent(&forward)
        if to_rim + from_rim < result.minutes:
            cross_cut(&backward, &scratch.work)
            from_rim = go_to_parent(&backward)
    return 0
