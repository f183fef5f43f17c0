"""A Query is a question about a map, a Result takes its answer, and an Engine goes between them."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from ..grid.bitmap cimport Grid, position_of
from ..grid.cells cimport Cells, Triple
from ..grid.memory cimport Block, List
from ..simd.system cimport INFINITY
from .map cimport Map
from .scratch cimport Scratch

cdef enum:
    TRAPPED = -1  # in an int32, the minutes where there is no way


cdef enum Wanted:
    MINUTES  # from the nearest source to the nearest target
    MINUTES_TO_EACH  # target
    NEAREST_TARGETS  # the same, but all except the least may come out too high; no weights
    ROUTE  # from the nearest target back to its source
    REACH  # the cells within the limit, and their minutes; there are no targets
    FIELD  # the minutes to every cell; there are no targets
    # The move by which a quickest route comes to each cell. With weights, their field comes too.
    # Without, there is one source, and the routes are the least ones (route.pxd) from it.
    TREE


cdef struct Query:
    Wanted wanted
    Cells sources, targets  # open cells, perhaps repeated; MINUTES_TO_EACH may target rock
    bint is_backward  # the sources are the user's exits, which matters where cells have costs
    double limit  # for a FIELD or a REACH, the most minutes that are written
    # For a FIELD or a TREE, the minute at which each source sets out, in ascending order; or NULL.
    const double* delays


cdef struct Result:
    double minutes  # for MINUTES and a ROUTE; infinite if there is no way

    # The caller sets what the query needs of these.
    int32_t* later  # for MINUTES in a batch: where an engine may write them after it has returned
    double* each  # for MINUTES_TO_EACH and NEAREST_TARGETS, in the order of the targets
    List* route  # the values of its cells' Index are appended; for a REACH, in their order
    Block* minutes_of_cells  # for a REACH, a double for each of those
    void* field  # by Index: double if the map has weights, else int32_t
    double fill  # for the cells of the field that are not reached
    uint8_t* arrivals  # for a TREE, by Index; it comes filled with STAY
    uint32_t* parents  # in their place on a GridGraph: the Index before each cell that is reached


cdef enum Outcome:
    FAILED = -1  # with an exception, which Cython passes on: no caller ever sees this
    GAVE_UP  # the next engine of the plan searches anew
    ANSWERED
    DEFERRED  # finish_backlogs() at the latest writes the minutes to `later`


ctypedef Outcome (*Engine)(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil


cdef inline Query minutes_query(Cells starts, Cells exits) noexcept nogil:
    return Query(MINUTES, starts, exits, is_backward=False, limit=INFINITY, delays=NULL)


cdef inline Query route_query(Cells starts, Cells exits) noexcept nogil:
    """Make a query for a route.

    The search sets out from the exits, so that the route can then be chosen from its start.
    """
    return Query(ROUTE, exits, starts, is_backward=True, limit=INFINITY, delays=NULL)


cdef inline Query field_query(Cells sources, double limit) noexcept nogil:
    cdef Cells no_cells = Cells(NULL, 0)
    return Query(FIELD, sources, no_cells, is_backward=False, limit=limit, delays=NULL)


cdef inline Query reversed_query(const Query* query) noexcept nogil:
    """Make the query that searches from the other side. Its route comes out back to front."""
    return Query(
        query.wanted, query.targets, query.sources, not query.is_backward, query.limit, delays=NULL
    )


cdef inline Result empty_result() noexcept nogil:
    return Result(
        minutes=INFINITY, later=NULL, each=NULL, route=NULL, minutes_of_cells=NULL, field=NULL,
        fill=0, arrivals=NULL, parents=NULL,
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
