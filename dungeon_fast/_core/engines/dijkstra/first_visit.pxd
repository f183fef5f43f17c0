"""Dijkstra's search for the case in which the first visit to a cell is final.

It applies to costs or none, with straight moves of one length, in a search that goes forwards. All
ways into a cell then cost the same, so the best comes from the neighbour with the fewest minutes.
A bucket is no wider than the cheapest move, so its minutes are final, and that neighbour lies in
the bucket that visits the cell first. So each cell is queued once, and no step needs a branch,
which lets the CPU overlap their cache misses.
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from ...grid.bitmap cimport Grid, guard_words, has_bit, index_of, one_bit, word_count
from ...grid.cells cimport Cell, Cells, Index
from ...grid.moves cimport COLUMNS, LEVELS, ROWS, list_straight_steps
from ...grid.weights cimport BYTE_COSTS, NO_COSTS, Weights, cheapest_move, cost_at
from ...grid.work cimport Work, count_work, is_over_budget
from ...model.edges cimport Node
from ...model.map cimport Map
from ...model.query cimport FAILED, Outcome, Query, Result
from ...model.scratch cimport Scratch, borrow_array
from ...priority.buckets cimport (
    CHUNK, Entries, Entry, Queue, borrow_queue, clear_queue, find_bucket, pop, push,
)
from ...simd.simd cimport inlined_int
from .real_field cimport RealField, begin_real_field, count_nodes, end_real_field

cdef enum:
    VISIT_CYCLES = 40


cdef struct Visitor:
    Weights weights
    const uint64_t* open
    uint64_t* unvisited  # a bit for each Cell
    RealField field
    Py_ssize_t[6] steps, index_steps  # up comes first and down last, so a flat map needs 1 to 4


cdef inline bint has_one_length(const Map* map) noexcept nogil:
    """Whether all the straight moves of a map are equally long."""
    cdef const double* lengths = &map.weights.lengths[0]
    if map.grid.shape.row > 1 and lengths[<int>ROWS] != lengths[<int>COLUMNS]:
        return False
    return map.grid.shape.level == 1 or lengths[<int>LEVELS] == lengths[<int>COLUMNS]


cdef inline Outcome first_visit(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    cdef Visitor visitor
    begin_real_field(&visitor.field, map, query, scratch, result)
    search_from(&visitor, map, query.sources, scratch)
    return end_real_field(&visitor.field, map, scratch, result)


cdef inline int search_from(
    Visitor* visitor, const Map* map, Cells sources, Scratch* scratch
) except -1 nogil:
    cdef const Grid* grid = &map.grid
    cdef Py_ssize_t guard = guard_words(grid)
    cdef size_t size = sizeof(uint64_t) * (word_count(grid) + 2 * guard)
    visitor.weights = map.weights
    visitor.open = grid.open
    visitor.unvisited = <uint64_t*>borrow_array(scratch, size) + guard
    memcpy(visitor.unvisited - guard, grid.open - guard, size)
    list_straight_steps(grid, visitor.steps)
    cdef Grid unpadded = map.grid
    unpadded.row_pitch = grid.shape.column
    unpadded.level_pitch = grid.shape.row * grid.shape.column
    list_straight_steps(&unpadded, visitor.index_steps)

    # Whole costs are summed as they are, and only then times the length, so that nothing rounds.
    cdef bint is_whole = map.weights.cost_type in (NO_COSTS, BYTE_COSTS)
    cdef Queue queue
    borrow_queue(&queue, scratch, 1 if is_whole else cheapest_move(&map.weights))
    cdef Node source
    cdef Py_ssize_t i
    cdef Cell cell
    for i in range(sources.count):
        cell = sources.items[i]
        if list_if_unvisited(visitor.unvisited, cell, index_of(grid, cell), &source) != &source:
            source.minutes = 0
            visitor.field.minutes[source.index.value] = 0
            push(&queue, 0, Entry(node=source))

    if grid.shape.level > 1 and is_whole:  # four calls, each compiled for its constants
        visit_all(queue, visitor[0], &scratch.work, axes=3, is_whole=True)
    elif grid.shape.level > 1:
        visit_all(queue, visitor[0], &scratch.work, axes=3, is_whole=False)
    elif is_whole:
        visit_all(queue, visitor[0], &scratch.work, axes=2, is_whole=True)
    else:
        visit_all(queue, visitor[0], &scratch.work, axes=2, is_whole=False)
    return 0


cdef inline Node* list_if_unvisited(
    uint64_t* unvisited, Cell cell, Index index, Node* end
) noexcept nogil:
    """Add a cell to a list of nodes if it is unvisited, and return the list's new end.

    The node is always written, and kept only if it is new: a branch would be a coin toss.
    """
    cdef uint64_t word = unvisited[cell >> 6]
    unvisited[cell >> 6] = word & ~one_bit(cell & 63)
    end.cell = cell
    end.index = index
    return end + (word >> (cell & 63) & 1)


cdef inline inlined_int visit_all(
    Queue queue, Visitor visitor, Work* work, int axes, bint is_whole
) except -1 nogil:
    """Run the search until the queue is empty.

    If `is_whole`, a node's `minutes` are its sum of costs, not yet times the length.
    """
    cdef double length = visitor.weights.lengths[<int>COLUMNS]
    cdef Entries popped
    cdef Node[6 * CHUNK] visited
    cdef Node* end
    cdef Py_ssize_t i, way, count
    cdef double minutes, cost
    while find_bucket(&queue) and not is_over_budget(work):
        popped = pop(&queue, CHUNK)
        end = visited
        for i in range(popped.count):
            for way in range(3 - axes, 3 + axes):
                end = list_if_unvisited(
                    visitor.unvisited, popped.items[i].node.cell + visitor.steps[way],
                    Index(popped.items[i].node.index.value + visitor.index_steps[way]), end,
                )
        count = end - <Node*>visited
        for i in range(count):
            cost = cost_at(&visitor.weights, visited[i].index)
            if is_whole:  # all nodes of a bucket have the same sum of costs
                visited[i].minutes = popped.items[0].node.minutes + cost
            else:
                visited[i].minutes = least_around(&visitor, visited[i], axes) + length * cost
        for i in range(count):
            minutes = visited[i].minutes * length if is_whole else visited[i].minutes
            if minutes <= visitor.field.limit:
                visitor.field.minutes[visited[i].index.value] = minutes
                push(&queue, visited[i].minutes, Entry(node=visited[i]))
        count_nodes(&visitor.field, popped.count)
        count_work(work, VISIT_CYCLES * popped.count)
    clear_queue(&queue)
    return 0


cdef inline double least_around(const Visitor* visitor, Node node, int axes) noexcept nogil:
    """The fewest minutes among the neighbours of a cell that has none yet."""
    cdef double least = visitor.field.minutes[node.index.value]
    cdef Py_ssize_t way, open_bit, step
    for way in range(3 - axes, 3 + axes):
        open_bit = has_bit(visitor.open, node.cell + visitor.steps[way])
        # Rock may lie outside the field, so the cell's own infinity is read in its place.
        step = visitor.index_steps[way] & -open_bit
        least = min(least, visitor.field.minutes[node.index.value + step])
    return least
