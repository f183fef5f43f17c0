"""Straight cuts of a zone. At a value of some key, the cut is the cells that have at most that
value, and a neighbour with more. No move then joins the cells below to those above.
"""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy, memset

from ...grid.memory cimport Block, List, append, reserve_lines
from ...grid.work cimport Work, count_work
from ...simd.system cimport INFINITY
from .outline cimport KEYS, Outline, Vertex, Vertices

cdef enum:
    # Neither side may keep over nine tenths of a zone, so zones nest less than 200 deep.
    LEAST_SHARE = 10


cdef struct Count:
    # For one bin of a key's values.
    int32_t cells  # whose value is in it
    int32_t tops  # for which it has the highest value of themselves and their neighbours


cdef struct Histogram:
    # For one key. Portals can scatter a zone's cells, and then each bin takes 2**shift values.
    Py_ssize_t least, shift, bins
    Count* counts


cdef struct StraightCut:
    int key  # or KEYS, if the zone has no cut that is even enough
    Py_ssize_t value, size
    Histogram histogram


cdef inline Py_ssize_t last_value_in(Histogram histogram, Py_ssize_t bin) noexcept nogil:
    return histogram.least + ((bin + 1) << histogram.shift) - 1


cdef inline void find_tops(const Outline* outline, uint32_t number, int32_t* tops) noexcept nogil:
    """For each key, its highest value on a cell and that cell's neighbours in the zone."""
    cdef const Vertex* near
    cdef Py_ssize_t edge, key
    memcpy(tops, outline.vertices[number].keys, sizeof(int32_t) * KEYS)
    for edge in range(outline.first[number], outline.first[number + 1]):
        near = &outline.vertices[outline.adjacent[edge]]
        if not near.is_cut:
            for key in range(KEYS):
                tops[key] = max(tops[key], near.keys[key])


cdef inline int make_histograms(
    const Outline* outline, Vertices cells, Histogram* by_key, Block* memory, Work* work
) except -1 nogil:
    cdef int32_t[KEYS] least, most, tops
    cdef const int32_t* keys
    cdef Py_ssize_t i, key, span, shift, total = 0
    least = outline.vertices[cells.numbers[0]].keys
    most = least
    for i in range(cells.count):
        keys = outline.vertices[cells.numbers[i]].keys
        for key in range(KEYS):
            least[key] = min(least[key], keys[key])
            most[key] = max(most[key], keys[key])
    for key in range(KEYS):
        span, shift = <Py_ssize_t>most[key] - least[key], 0
        while span >> shift >= cells.count:
            shift += 1
        by_key[key] = Histogram(least[key], shift, (span >> shift) + 1, NULL)
        total += by_key[key].bins

    cdef Count* counts = <Count*>reserve_lines(memory, sizeof(Count) * total)
    memset(counts, 0, sizeof(Count) * total)
    for key in range(KEYS):
        by_key[key].counts = counts
        counts += by_key[key].bins
    for i in range(cells.count):
        keys = outline.vertices[cells.numbers[i]].keys
        find_tops(outline, cells.numbers[i], tops)
        for key in range(KEYS):
            by_key[key].counts[(keys[key] - least[key]) >> by_key[key].shift].cells += 1
            by_key[key].counts[(tops[key] - least[key]) >> by_key[key].shift].tops += 1
        count_work(work, 80)
    return 0


cdef inline int find_straight_cut(
    const Outline* outline, Vertices cells, StraightCut* best, Block* memory, Work* work
) except -1 nogil:
    """Find the cut with the fewest cells for each pair that it parts. It refers to `memory`."""
    cdef Histogram[KEYS] by_key
    cdef Py_ssize_t bin, size, below, above
    cdef double score, best_score = INFINITY
    cdef int key
    make_histograms(outline, cells, by_key, memory, work)
    best.key = KEYS
    for key in range(KEYS):
        below, above = 0, cells.count
        for bin in range(by_key[key].bins - 1):
            below += by_key[key].counts[bin].tops  # with all their neighbours
            above -= by_key[key].counts[bin].cells
            size = cells.count - below - above
            if LEAST_SHARE * (min(below, above) + size) < cells.count:
                continue
            score = size / ((below + 0.5) * (above + 0.5))
            if score < best_score:
                best_score = score
                best[0] = StraightCut(key, last_value_in(by_key[key], bin), size, by_key[key])
    return 0


cdef inline int list_straight_cut(
    const Outline* outline, Vertices cells, const StraightCut* cut, List* listed
) except -1 nogil:
    cdef int32_t[KEYS] tops
    cdef Py_ssize_t i
    for i in range(cells.count):
        if outline.vertices[cells.numbers[i]].keys[cut.key] <= cut.value:
            find_tops(outline, cells.numbers[i], tops)
            if tops[cut.key] > cut.value:
                append(listed, cells.numbers[i])
    return 0
