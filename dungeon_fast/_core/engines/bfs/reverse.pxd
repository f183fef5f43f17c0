"""The BFS from the other side, which soon finds out if the targets are shut in a pocket.

It applies wherever the BFS does, to minutes and routes. It is exact because, without weights, the
minutes are the same both ways. For a route it answers only if there is none.
"""

from ...model.map cimport Map
from ...model.query cimport FAILED, GAVE_UP, ROUTE, Outcome, Query, Result, minutes_query
from ...model.scratch cimport Scratch
from ...simd.system cimport INFINITY
from .bfs cimport bfs


cdef inline Outcome reverse_bfs(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Query reverse = minutes_query(query.targets, query.sources)
    cdef Outcome outcome = bfs(map, &reverse, scratch, result)
    if query.wanted == ROUTE and result.minutes < INFINITY:
        return GAVE_UP
    return outcome
