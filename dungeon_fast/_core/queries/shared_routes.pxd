"""The routes of pairs with a common end, from one search of the whole map."""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from ..grid.bitmap cimport index_of, volume
from ..grid.cells cimport Cell32, Cells
from ..grid.memory cimport List, append
from ..grid.moves cimport STAY
from ..model.map cimport Map
from ..model.query cimport TRAPPED, TREE, Query, Result, empty_result, field_query
from ..model.route cimport follow_arrivals, reverse_from, trace_in_field
from ..model.scratch cimport Scratch, borrow_array
from ..simd.system cimport INFINITY
from .answer cimport answer
from .steps cimport Plan


cdef inline int find_shared_routes(
    Plan* plan, Map* map, Cell32 common, Cells others, bint is_exit, Scratch* scratch, List* route,
    int32_t* lengths,
) except -1 nogil:
    """Append the route between `common`, which `is_exit` or else the start, and each other cell.

    The least routes to one exit follow from its field. All other routes follow from a tree.
    """
    cdef Py_ssize_t i, before, cells = volume(&map.grid)
    cdef Query query = field_query(Cells(&common, 1), INFINITY)
    cdef Result result = empty_result()
    query.is_backward = is_exit and map.has_weights
    if map.has_weights:
        result.field = borrow_array(scratch, sizeof(double) * cells)
        result.fill = INFINITY
    elif is_exit:
        result.field = borrow_array(scratch, sizeof(int32_t) * cells)
        result.fill = TRAPPED
    if map.has_weights or not is_exit:
        query.wanted = TREE
        result.arrivals = <uint8_t*>memset(borrow_array(scratch, cells), STAY, cells)
    answer(plan, map, &query, scratch, &result)

    for i in range(others.count):
        before = route.count
        if query.wanted != TREE:
            trace_in_field(map, <const int32_t*>result.field, others.items[i], route, &scratch.work)
        elif others.items[i] == common:
            append(route, index_of(&map.grid, common).value)
        elif result.arrivals[index_of(&map.grid, others.items[i]).value] != STAY:
            follow_arrivals(map, result.arrivals, others.items[i], route)
        if not is_exit:
            reverse_from(route, before)
        lengths[i] = route.count - before
    return 0
