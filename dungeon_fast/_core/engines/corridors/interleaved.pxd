"""Breadth-first search tuned for corridors, and interleaved over the mazes of a batch.

It applies to straight moves on maps of up to about four million cells. It is exact as the BFS is:
the queue of queue.pxd holds each maze's cells in the order of their minutes.
"""

from libc.stdint cimport int32_t, uint8_t

from ...grid.bitmap cimport Grid, index_of, volume
from ...grid.cells cimport MAX_CELLS, Cell
from ...grid.moves cimport list_straight_steps
from ...grid.work cimport count_work
from ...model.field cimport WholeField, fill_ints, whole_field
from ...model.map cimport Map
from ...model.query cimport (
    ANSWERED, FAILED, FIELD, GAVE_UP, ROUTE, TRAPPED, Outcome, Query, Result, answered,
)
from ...model.route cimport trace_in_field
from ...model.scratch cimport Scratch, borrow_array
from .links cimport EXIT, links_size, write_links
from .queue cimport MOST_LINKS, advance_mazes, cycles_since_wrap, wrap_queue
from .slots cimport Mazes, enter, finish_all, make_way, mazes_of, submit


cdef inline int link_map(
    Mazes* mazes, const Grid* grid, const Query* query, Scratch* scratch
) except -1 nogil:
    """Write the links into the free slot, with the targets marked."""
    cdef uint8_t* links = make_way(mazes, links_size(grid), &scratch.work)
    cdef Py_ssize_t i
    write_links(grid, links)
    for i in range(query.targets.count):
        links[query.targets.items[i]] |= EXIT
    return 0


cdef inline Outcome interleaved(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    if links_size(&map.grid) > MOST_LINKS:
        return GAVE_UP
    if query.wanted == ROUTE:
        return find_route(map, query, scratch, result)
    if query.wanted == FIELD:
        search_alone(map.grid, query, scratch, whole_field(query, result), goal=NULL)
        return ANSWERED
    cdef Mazes* mazes = mazes_of(scratch)
    cdef Py_ssize_t[6] steps
    if query.sources.count > 1:
        finish_all(mazes, &scratch.work)
    link_map(mazes, &map.grid, query, scratch)
    list_straight_steps(&map.grid, steps)
    return submit(mazes, query.sources, steps, stride=1, work=&scratch.work, result=result)


cdef inline Outcome find_route(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Find the route from one start: fill a field from the exits until it is met, and trace."""
    cdef const Grid* grid = &map.grid
    cdef int32_t* minutes = <int32_t*>borrow_array(scratch, sizeof(int32_t) * volume(grid))
    cdef Cell start = query.targets.items[0]
    cdef const int32_t* at_start = minutes + index_of(grid, start).value
    search_alone(map.grid, query, scratch, WholeField(minutes, MAX_CELLS, TRAPPED), at_start)
    trace_in_field(map, minutes, start, result.route, &scratch.work)
    return answered(result, at_start[0])


cdef inline int search_alone(
    Grid grid, const Query* query, Scratch* scratch, WholeField field, const int32_t* goal
) except -1 nogil:
    """Fill a field: all of it or, if `goal` points at one of its cells, at least as far as that."""
    cdef Mazes* mazes = mazes_of(scratch)
    cdef Py_ssize_t[6] steps
    finish_all(mazes, &scratch.work)
    fill_ints(field.minutes, volume(&grid), field.fill, &scratch.work)
    link_map(mazes, &grid, query, scratch)
    list_straight_steps(&grid, steps)
    enter(mazes, query.sources, steps)
    mazes.queue.minutes = 0
    while mazes.queue.head < mazes.queue.tail and mazes.queue.minutes <= field.limit:
        advance_mazes(&mazes.queue, &grid, &field, &scratch.work.prefetch)
        count_work(&scratch.work, cycles_since_wrap(&mazes.queue))
        if goal != NULL and goal[0] != field.fill:
            break
        wrap_queue(&mazes.queue, 0)
    return 0
