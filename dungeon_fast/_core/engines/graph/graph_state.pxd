"""The memory of a search on a GridGraph: how a query sets it up, and how its answer is read off."""

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from ...grid.bitmap cimport Grid, index_of, volume
from ...grid.cells cimport Cells, Index, Triple
from ...grid.graph cimport Graph, Portals
from ...grid.memory cimport Block, List, items_of, reserve
from ...model.field cimport begin_lengths, end_lengths
from ...model.map cimport Map
from ...model.query cimport (
    FIELD, MINUTES, MINUTES_TO_EACH, REACH, ROUTE, TREE, Query, Result, first_position,
)
from ...model.route cimport follow_parents
from ...model.scratch cimport Scratch, borrow_block, borrow_list, borrow_zeros
from ...priority.buckets cimport Queue, borrow_queue, clear_queue
from ...priority.tentative cimport flipped, infinity_bits, report_reach
from ...simd.system cimport INFINITY

cdef enum:
    AIMED_BUCKETS = 4  # to the quickest move; fewer reopen more cells, and more lie empty


cdef struct Notes:
    # What a search notes of each cell, by Index. A field needs only the first.
    double* minutes  # the user's field, or else zeroed memory that is borrowed from the scratch
    uint64_t storage_mask  # XORed with stored minutes, so that borrowed zeros read as infinity
    uint32_t* parents  # the Index that it came from, which for a source is its own; or NULL
    List* reached  # each Index that has minutes, so that they can be zeroed again; or NULL
    uint8_t* is_target  # or NULL
    bint is_aimed


cdef struct GraphSearch:
    const Graph* graph
    Grid grid
    Portals portals  # as it meets them
    Queue queue
    Notes notes
    double limit  # no cell gets more minutes
    Triple target  # if it is aimed
    double best  # the minutes to the nearest target so far, or infinity
    Index best_target


cdef inline Notes notes_for_field(double* field) noexcept nogil:
    return Notes(field, storage_mask=0, parents=NULL, reached=NULL, is_target=NULL, is_aimed=False)


cdef inline double minutes_at(const Notes* notes, Index index) noexcept nogil:
    return flipped(notes.minutes[index.value], notes.storage_mask)


cdef inline void set_minutes(const Notes* notes, Index index, double minutes) noexcept nogil:
    notes.minutes[index.value] = flipped(minutes, notes.storage_mask)


cdef inline int begin_search(
    GraphSearch* search, const Map* map, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Make a search with an empty queue, in which no cell is reached. end_search() must follow."""
    cdef const Graph* graph = map.graph
    cdef Py_ssize_t cells = volume(&map.grid)
    cdef Block* parents = borrow_block(scratch)
    search.graph = graph
    search.grid = map.grid
    search.portals = graph.backward if query.is_backward else graph.forward
    search.limit = query.limit
    search.best = INFINITY

    cdef Notes* notes = &search.notes
    notes[0] = notes_for_field(NULL)
    if query.wanted in (FIELD, TREE):
        notes.minutes = begin_lengths(map, result, &scratch.work)
        notes.parents = result.parents
    else:
        notes.minutes = <double*>borrow_zeros(scratch, sizeof(double) * cells)
        notes.storage_mask = infinity_bits()
        notes.reached = borrow_list(scratch)
    if query.wanted == ROUTE:
        reserve(parents, sizeof(uint32_t) * cells)
        notes.parents = <uint32_t*>parents.memory
    if query.wanted in (MINUTES, ROUTE):
        notes.is_target = <uint8_t*>borrow_zeros(scratch, cells)
        mark_targets(search, query.targets, 1)
        notes.is_aimed = query.targets.count == 1 and graph.per_chebyshev > 0
        search.target = first_position(&map.grid, query.targets)
    cdef double width = graph.quickest / AIMED_BUCKETS if notes.is_aimed else graph.quickest
    return borrow_queue(&search.queue, scratch, width)


cdef inline void mark_targets(GraphSearch* search, Cells targets, uint8_t mark) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(targets.count):
        search.notes.is_target[index_of(&search.grid, targets.items[i]).value] = mark


cdef inline int end_search(
    GraphSearch* search, const Map* map, const Query* query, Scratch* scratch, Result* result
) except -1 nogil:
    """Give the result what the query wants, and restore the zeros that the search has borrowed."""
    cdef Py_ssize_t i
    cdef Index target
    result.minutes = search.best
    if query.wanted in (FIELD, TREE):
        end_lengths(map, result, &scratch.work)
    elif query.wanted == ROUTE and search.best < INFINITY:
        follow_parents(search.notes.parents, search.best_target, result.route)
    elif query.wanted == MINUTES_TO_EACH:
        for i in range(query.targets.count):
            target = index_of(&search.grid, query.targets.items[i])
            result.each[i] = minutes_at(&search.notes, target)
    elif query.wanted == REACH:
        report_reach(search.notes.reached, search.notes.minutes, scratch, result)

    if search.notes.is_target != NULL:
        mark_targets(search, query.targets, 0)
    if search.notes.reached != NULL:
        for i in range(search.notes.reached.count):
            search.notes.minutes[items_of(search.notes.reached)[i]] = 0
    clear_queue(&search.queue)
    return 0
