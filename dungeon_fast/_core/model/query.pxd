"""A Query is a question about a map, a Result takes its answer, and an Engine goes between them."""

from libc.stdint cimport int32_t, int64_t

from ..grid.bitmap cimport Grid, position_of, volume
from ..grid.cells cimport MAX_CELLS, Cells, Index, Triple
from ..grid.memory cimport Block, List, divide_up
from ..grid.work cimport Work, count_work
from ..simd.system cimport INFINITY
from .map cimport Map
from .scratch cimport Scratch

cdef enum:
    TRAPPED = -1  # in an int32, the minutes where there is no way

    FILL_STEP = 1 << 20  # cells; fresh pages are slow to fill, and Ctrl-C must not wait for all


cdef enum Wanted:
    MINUTES  # from the nearest source to the nearest target
    NEAREST_TARGETS  # the same, and each target's own, which is too high unless it is the least
    ROUTE  # from the nearest target back to its source
    REACH  # the cells within the limit, and their minutes; there are no targets
    FIELD  # the minutes to every cell; there are no targets
    # Each cell's link (route.pxd) on a quickest route. With weights, their field comes too.
    # Without, there is one source, and the routes are the least ones (route.pxd) from it.
    TREE


cdef struct Query:
    Wanted wanted
    Cells sources, targets  # open cells, perhaps repeated
    bint is_backward  # the sources are the user's exits, which matters with costs or on a graph
    double limit  # for a FIELD or a REACH, the most minutes that are written
    # For a FIELD or a TREE, the minute at which each source sets out, in ascending order; or NULL.
    const double* delays
    double budget  # in cycles; the query is given up when they are spent


cdef struct Result:
    double minutes  # for MINUTES and a ROUTE; infinite if there is no way

    # The caller sets what the query needs of these.
    int32_t* later  # for MINUTES in a batch: where an engine may write them after it has returned
    double* each  # for NEAREST_TARGETS, in the order of the targets
    List* route  # the values of its cells' Index are appended; for a REACH, in their order
    Block* minutes_of_cells  # for a REACH, a double for each of those
    void* field  # by Index: double if the map has weights, else int32_t
    double fill  # for the cells of the field that are not reached
    const int64_t* only  # if there are any, no other Index of the field will be read
    Py_ssize_t only_count
    void* links  # for a TREE, by Index; if they are bytes, they come filled with STAY


cdef enum Outcome:
    FAILED = -1  # with an exception, which Cython passes on: no caller ever sees this
    GAVE_UP  # the next engine of the plan searches anew
    ANSWERED
    DEFERRED  # finish_backlogs() at the latest writes the minutes to `later`


ctypedef Outcome (*Engine)(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil


cdef inline Query new_query(Wanted wanted, Cells sources, Cells targets) noexcept nogil:
    return Query(
        wanted, sources, targets, is_backward=False, limit=INFINITY, delays=NULL, budget=INFINITY
    )


cdef inline Query reversed_query(const Query* query) noexcept nogil:
    """Make the query that searches from the other side. Its route comes out back to front."""
    cdef Query other = query[0]
    other.sources = query.targets
    other.targets = query.sources
    other.is_backward = not query.is_backward
    return other


cdef inline Result empty_result() noexcept nogil:
    return Result(
        minutes=INFINITY, later=NULL, each=NULL, route=NULL, minutes_of_cells=NULL, field=NULL,
        fill=0, only=NULL, only_count=0, links=NULL,
    )


cdef inline double delay_of(const Query* query, Py_ssize_t source) noexcept nogil:
    return 0 if query.delays == NULL else query.delays[source]


cdef inline bint is_one_pair(const Query* query) noexcept nogil:
    return query.sources.count == 1 and query.targets.count == 1


cdef inline Triple first_position(const Grid* grid, Cells cells) noexcept nogil:
    return position_of(grid, cells.items[0])


cdef inline Outcome answered(Result* result, Py_ssize_t minutes) noexcept nogil:
    """Give the result whole minutes, or infinity for TRAPPED, and return ANSWERED."""
    result.minutes = INFINITY if minutes == TRAPPED else minutes
    return ANSWERED


cdef inline int32_t whole_minutes(double minutes) noexcept nogil:
    """Convert minutes to an int32, with TRAPPED for infinity."""
    return TRAPPED if minutes == INFINITY else <int32_t>minutes


cdef struct WholeField:
    # A field of a map without weights.
    int32_t* minutes  # by Index
    int limit
    int32_t fill


cdef inline int whole_limit(const Query* query) noexcept nogil:
    return <int>min(query.limit, <double>MAX_CELLS)


cdef inline WholeField whole_field(const Query* query, const Result* result) noexcept nogil:
    return WholeField(<int32_t*>result.field, whole_limit(query), <int32_t>result.fill)


cdef inline int fill_ints(
    int32_t* cells, Py_ssize_t count, int32_t fill, Work* work
) except -1 nogil:
    cdef Py_ssize_t step, first, end, i
    for step in range(divide_up(count, FILL_STEP)):
        first = step * FILL_STEP
        end = min(count, first + FILL_STEP)
        for i in range(first, end):
            cells[i] = fill
        count_work(work, end - first)
    return 0


cdef inline double* begin_lengths(const Map* map, Result* result, Work* work) except NULL nogil:
    """Fill the result's field of doubles with infinity, and return it for a search to work in."""
    cdef double* minutes = <double*>result.field
    cdef Py_ssize_t step, first, end, i
    for step in range(divide_up(volume(&map.grid), FILL_STEP)):
        first = step * FILL_STEP
        end = min(volume(&map.grid), first + FILL_STEP)
        for i in range(first, end):
            minutes[i] = INFINITY
        count_work(work, 2 * (end - first))
    return minutes


cdef inline int end_lengths(const Map* map, Result* result, Work* work) except -1 nogil:
    """Give the cells that are still infinite the user's `fill`."""
    cdef double* minutes = <double*>result.field
    cdef double fill = result.fill
    cdef Py_ssize_t i
    if fill == INFINITY:
        return 0
    for i in range(volume(&map.grid)):
        minutes[i] = fill if minutes[i] == INFINITY else minutes[i]
    return count_work(work, volume(&map.grid))


cdef inline size_t size_of_field(const Map* map) noexcept nogil:
    return volume(&map.grid) * (sizeof(double) if map.has_weights else sizeof(int32_t))


cdef inline double read_field(const void* field, Index index, bint has_weights) noexcept nogil:
    if has_weights:
        return (<const double*>field)[index.value]
    return (<const int32_t*>field)[index.value]
