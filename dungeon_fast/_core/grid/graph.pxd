"""A GridGraph's moves and portals. This mirrors _rules.py, which explains each field."""

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy

from ..simd.simd cimport inlined_int, likely, loose_word, prefetch_at
from .cells cimport Index, Triple
from .memory cimport CACHE_LINE

cdef enum:
    MOST_MOVES = 64


cdef enum NumberType:
    # No minutes that are read are negative, so signed integers are read as unsigned ones.
    UINT8
    UINT16
    UINT32
    UINT64
    FLOAT16
    FLOAT32
    FLOAT64


cdef struct GraphMove:
    Triple offset
    const char* minutes  # not owned, and perhaps not aligned
    Triple strides  # of those, in bytes
    NumberType type


cdef struct PlainMove:
    # A move that never wraps, and whose minutes are one double or a double in each record. It needs
    # no position, and so takes half the time.
    Py_ssize_t step, index_step  # what it adds to a Cell and to an Index
    const char* minutes
    Py_ssize_t stride  # of those by Index, in bytes; or 0


cdef struct Portals:
    Py_ssize_t count
    const uint32_t* near
    const uint32_t* far
    const double* minutes
    const uint8_t* is_near


cdef struct Graph:
    GraphMove[MOST_MOVES] moves
    uint64_t every_move  # a bit for each
    PlainMove[MOST_MOVES] plain_moves  # some of them again, by the same numbers
    uint64_t are_plain  # a bit for each of those
    Py_ssize_t least_step, most_step  # the extremes of their index_step, and 0
    const uint8_t* records
    Py_ssize_t record_size, cells
    Triple periods  # for each axis its side if it wraps, and else more than twice any side
    Portals forward, backward
    double quickest, per_manhattan, per_chebyshev


cdef inline const uint8_t* record_of(const Graph* graph, Index index) noexcept nogil:
    return graph.records + index.value * graph.record_size


cdef inline inlined_int prefetch_record(
    const Graph* graph, const double* minutes, Index index
) noexcept nogil:
    """Fetch a cell's record, and a search's minutes where the cell's longest moves end."""
    cdef Py_ssize_t offset = graph.record_size - 1
    prefetch_at(record_of(graph, index), 0)
    while offset >= 8:  # a shorter record seldom crosses a line
        prefetch_at(record_of(graph, index), offset)
        offset -= CACHE_LINE
    prefetch_at(minutes, sizeof(double) * (index.value + graph.least_step))
    prefetch_at(minutes, sizeof(double) * (index.value + graph.most_step))
    return 0


cdef inline uint64_t moves_from(const Graph* graph, Index index) noexcept nogil:
    """The set of moves that were possible from a cell when the graph was loaded."""
    return (<const loose_word*>record_of(graph, index))[0] & graph.every_move


cdef inline bint is_possible(const Graph* graph, int number, Index leaving) noexcept nogil:
    return moves_from(graph, leaving) >> number & 1


cdef inline Triple within_periods(const Graph* graph, Triple at) noexcept nogil:
    """Bring a position back by one period. Along an axis that does not wrap, outside stays so."""
    return Triple(
        within_period(at.level, graph.periods.level),
        within_period(at.row, graph.periods.row),
        within_period(at.column, graph.periods.column),
    )


cdef inline Py_ssize_t within_period(Py_ssize_t position, Py_ssize_t period) noexcept nogil:
    if position < 0:
        return position + period
    return position - period if position >= period else position


cdef inline double minutes_of_move(const GraphMove* move, Triple leaving) noexcept nogil:
    return read_number(
        move.minutes + leaving.level * move.strides.level + leaving.row * move.strides.row
        + leaving.column * move.strides.column,
        move.type,
    )


cdef inline double plain_minutes(const PlainMove* move, Index leaving) noexcept nogil:
    return read_number(move.minutes + leaving.value * move.stride, FLOAT64)


cdef union Number:
    uint16_t uint16
    uint32_t uint32
    uint64_t uint64
    float float32
    double float64


cdef inline double read_number(const char* at, NumberType type) noexcept nogil:
    cdef Number number
    if likely(type == FLOAT64):
        memcpy(&number, at, 8)
        return number.float64
    if type == UINT64:
        memcpy(&number, at, 8)
        return <double>number.uint64
    if type == FLOAT32 or type == UINT32:
        memcpy(&number, at, 4)
        return <double>number.float32 if type == FLOAT32 else <double>number.uint32
    if type == UINT8:
        return (<const uint8_t*>at)[0]
    memcpy(&number, at, 2)
    return from_half(number.uint16) if type == FLOAT16 else <double>number.uint16


cdef inline double from_half(uint16_t bits) noexcept nogil:
    """The size of a finite float16: five bits of exponent, and then ten of fraction."""
    cdef int exponent = bits >> 10 & 31
    cdef uint64_t fraction = bits & 1023
    if exponent > 0:
        fraction = (1024 + fraction) << (exponent - 1)
    return <double>fraction / (1 << 24)


cdef inline inlined_int has_portals(const Portals* portals, Index index) noexcept nogil:
    return portals.count > 0 and portals.is_near[index.value >> 3] >> (index.value & 7) & 1


cdef inline Py_ssize_t first_portal(const Portals* portals, uint32_t near) noexcept nogil:
    """The number of the first portal whose near end has this Index or a later one."""
    cdef Py_ssize_t middle, low = 0, high = portals.count
    while low < high:
        middle = (low + high) // 2
        if portals.near[middle] < near:
            low = middle + 1
        else:
            high = middle
    return low
