"""The index of `with_index`: a nested dissection of the map, with a table of minutes for each cut.

A *zone* is a connected set of open cells. Its *cut* is a few of them, and the connected parts of
the rest are its children. A zone that is tiny, or has no even cut, is all cut. So each cell lies in
one cut. A zone's *rim* is the cells outside it that it has a move to or from, all of which lie in
the cuts of its ancestors. Its *front* is its cut and then its rim, and a *slot* is a place in that.
Its table has the least minutes between each cell of its cut and each of its front, by ways that
stay in the zone until their end.

Why that is exact: take a quickest route, and the highest zone whose cut it touches. The route
cannot leave that zone, since it would step on the rim, which belongs to a higher cut. So the zone
holds both ends, and the route passes some cell of its cut. climb.pxd finds the minutes within the
zone from the start to that cell and from there to the exit, and tries every such zone and cell.
Nothing in this depends on where the cuts lie, or on what the moves are, if none is negative.

dissect.pxd makes the zones, with cuts.pxd and narrows.pxd, and fill.pxd their tables. climb.pxd
finds minutes, and descent.pxd routes.
"""

from libc.stdint cimport int32_t, uint32_t

from ...simd.simd cimport WORDS, doubles, every_double, least_lane, least_of
from ...simd.system cimport INFINITY

cdef enum:
    NO_ZONE = -1


cdef struct Zone:
    int32_t parent  # zones are numbered in pre-order, so this is a lower number; or NO_ZONE
    int32_t cut, front  # counts of cells
    float cycles  # that a climb from here to the top is likely to take
    Py_ssize_t first  # where its front begins, in a list of all the fronts
    Py_ssize_t table  # where that begins among the tables. It has a row for each cell of the cut.


cdef struct Home:
    int32_t zone, slot  # where a cell lies in a cut


cdef struct Dissection:
    # All the tables, of ways from a cut and of ways to it. They are the same if every move takes as
    # long as its opposite. A vector may reach past the end of a row, so one more follows the last.
    double* from_cut
    double* to_cut
    Zone* zones
    Home* homes  # by Index; unset for rock
    uint32_t* outer_slots  # for each front, the slots that the cells of its rim have in the parent
    Py_ssize_t zone_count, front_cells, widest_front


cdef inline size_t size_of_front(const Dissection* index) noexcept nogil:
    return sizeof(double) * (index.widest_front + WORDS)


cdef inline doubles* doubles_at(const double* minutes) noexcept nogil:
    return <doubles*>minutes


cdef inline void set_unreached(double* minutes, Py_ssize_t count) noexcept nogil:
    """Like the two functions below, this works in whole vectors, and so may pass the end."""
    cdef Py_ssize_t i = 0
    while i < count:
        doubles_at(minutes + i)[0] = every_double(INFINITY)
        i += WORDS


cdef inline void relax_row(
    double* minutes, double before, const double* row, Py_ssize_t count
) noexcept nogil:
    """Lower each of the `minutes` to `before` plus its partner in the `row`."""
    cdef Py_ssize_t i = 0
    while i < count:
        doubles_at(minutes + i)[0] = least_of(
            doubles_at(row + i)[0] + every_double(before), doubles_at(minutes + i)[0]
        )
        i += WORDS


cdef inline double least_sum(
    const double* row, const double* after, Py_ssize_t count
) noexcept nogil:
    """The least of row[i] + after[i]. A vector of infinity must follow `after`."""
    cdef doubles sums = every_double(INFINITY)
    cdef Py_ssize_t i = 0
    while i < count:
        sums = least_of(doubles_at(row + i)[0] + doubles_at(after + i)[0], sums)
        i += WORDS
    return least_lane(sums)


cdef inline Py_ssize_t row_cycles(Py_ssize_t count) noexcept nogil:
    """What it costs to take a row of a table, which is seldom in the nearest cache."""
    return 12 + count // 2


cdef inline Py_ssize_t spread(
    const Zone* zone, const double* table, const double* arrivals, double* minutes
) noexcept nogil:
    """From the minutes at which ways arrive at a cut, find those at all the front. Returns cycles.

    A cell that an earlier row reaches as soon needs no row of its own, since that row already holds
    all ways through it. Beginning at the earliest arrival, that spares most rows.
    """
    cdef Py_ssize_t slot, earliest = 0, rows = 0, front = zone.front
    cdef double least = INFINITY
    for slot in range(zone.cut):
        if arrivals[slot] < least:
            least = arrivals[slot]
            earliest = slot
    set_unreached(minutes, front)
    for slot in range(earliest, zone.cut):
        if arrivals[slot] < minutes[slot]:
            relax_row(minutes, arrivals[slot], table + slot * front, front)
            rows += 1
    for slot in range(earliest - 1, -1, -1):
        if arrivals[slot] < minutes[slot]:
            relax_row(minutes, arrivals[slot], table + slot * front, front)
            rows += 1
    return (rows + 3) * row_cycles(front)
