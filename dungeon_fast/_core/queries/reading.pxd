"""Answers the dungeons of plain text, one after the other."""

from libc.stdint cimport int32_t, uint8_t

from ..engines.lockstep cimport Groups, admit_text, fits_lane, groups_of
from ..grid.bitmap cimport Grid, cell_of, is_open
from ..grid.cells cimport Cell, Cells, Triple, cells_in, index_at, is_inside
from ..grid.memory cimport List, append, reserve
from ..grid.work cimport Prefetch
from ..loaders.header cimport Extent, has_blank_after, lines_in, read_header
from ..loaders.rows cimport LOWER_CASE, READ_AHEAD, Ends
from ..loaders.text cimport load_text, model_for
from ..model.query cimport (
    DEFERRED, MINUTES, ROUTE, Query, Result, empty_result, new_query, whole_minutes,
)
from ..model.scratch cimport Scratch, finish_backlogs
from ..simd.simd cimport inlined_int, noinline_int
from ..simd.system cimport add_shared
from .answer cimport answer
from .calls cimport MOST_ANSWERS, Chosen, Reader, TextTask
from .tables cimport TINY_TEXT

cdef enum:
    MOST_PREFETCHED = 1 << 17  # bytes of the next dungeon; more would leave the cache again


cdef inline inlined_int find_next(Reader* reader, Extent* extent) except -1 nogil:
    """Read the next header. False at the end, or unless it is plain and the task admits it."""
    if not read_header(&reader.sides, reader.at, reader.end, extent):
        return False
    if extent.shape.level > reader.task.most_levels:
        return False
    if not reader.task.is_strict:
        return True
    return extent.line_end == 1 and extent.between_levels and has_blank_after(extent, reader.end)


cdef inline bint load_next(Reader* reader, const Extent* extent) except -1 nogil:
    """Load the dungeon that find_next() found, and its ends. False at a fault, or if refused."""
    cdef const TextTask* task = &reader.task
    cdef Ends* ends = &reader.loader.ends
    if not load_text(&reader.loader, &reader.map, extent, reader.end, &reader.scratch.work):
        return False
    if task.is_strict and (ends.exits.count != 1 or ends.letters & LOWER_CASE):
        return False
    return (
        choose_ends(&ends.starts, task.starts, &reader.map.grid, extent.shape)
        and choose_ends(&ends.exits, task.exits, &reader.map.grid, extent.shape)
    )


cdef inline bint choose_ends(
    List* ends, Chosen chosen, const Grid* grid, Triple shape
) except -1 nogil:
    """Replace the ends by any chosen ones. False if one of those is outside or in rock."""
    cdef const int32_t* at
    cdef Triple position
    cdef Cell cell
    cdef Py_ssize_t i
    if chosen.count > 0:
        ends.count = 0
    for i in range(chosen.count):
        at = chosen.coordinates + 3 * i
        position = Triple(at[0], at[1], at[2])
        if not is_inside(shape, position):
            return False
        cell = cell_of(grid, index_at(shape, position))
        if not is_open(grid, cell):
            return False
        append(ends, cell)
    return True


cdef inline int read_board(Reader* reader, Triple* shape) except -1 nogil:
    """Load the next dungeon and pass over it, unsolved. False where read_some() would stop."""
    cdef Extent extent
    if not find_next(reader, &extent) or not load_next(reader, &extent):
        return False
    pass_over(reader, &extent)
    shape[0] = extent.shape
    return True


cdef inline noinline_int read_some(Reader* reader) except -1 nogil:
    """Solve the next dungeons. False at the end, or at one that is not plain or is refused.

    After a MemoryError, finish_backlogs() completes the answers before that dungeon.
    """
    cdef Extent extent
    reader.count = 0
    if reader.map.has_weights:
        reserve(&reader.real_answers, MOST_ANSWERS * sizeof(double))
    while reader.count < MOST_ANSWERS and find_next(reader, &extent):
        if reader.task.keeps_shapes or reader.task.wants_routes:
            append(&reader.shapes, extent.shape.level)
            append(&reader.shapes, extent.shape.row)
            append(&reader.shapes, extent.shape.column)
        if not answer_tiny(reader, &extent) and not answer_by_plan(reader, &extent):
            break
        reader.count += 1
        pass_over(reader, &extent)
    finish_backlogs(reader.scratch)
    return reader.count == MOST_ANSWERS


cdef inline void pass_over(Reader* reader, const Extent* extent) noexcept nogil:
    reader.at = extent.end
    reader.lines += lines_in(extent)
    if has_blank_after(extent, reader.end):
        reader.at += extent.line_end
        reader.lines += 1


cdef inline bint answer_tiny(Reader* reader, const Extent* extent) except -1 nogil:
    """Hand a tiny dungeon's text straight to lockstep. Returns False if that does not apply.

    It bypasses the plan, since to load a tiny dungeon takes longer than to solve it.
    """
    cdef Py_ssize_t pitch = extent.shape.column + extent.line_end
    if extent.line_end == 0 or not fits_lane(extent.shape.level, extent.shape.row, pitch):
        return False
    if not reader.takes_tiny_text or reader.end - extent.end < 64:  # it reads 64 bytes at once
        return False
    if reader.tiny_groups == NULL:
        reader.tiny_groups = groups_of(reader.scratch)
    cdef const uint8_t* model = model_for(&reader.loader, extent, extent.level_size)
    cdef int32_t* minutes = &reader.answers[reader.count]
    if not admit_text(<Groups*>reader.tiny_groups, extent, model, reader.task.is_strict, minutes):
        return False
    if reader.plan.keeps_tally:
        add_shared(&reader.plan.answers[<int>TINY_TEXT], 1)
    return True


cdef inline noinline_int answer_by_plan(Reader* reader, const Extent* extent) except -1 nogil:
    """Load one dungeon and run the plan on it. False if it has a fault, or is refused."""
    cdef Result result = empty_result()
    cdef Scratch* scratch = reader.scratch
    scratch.work.prefetch = next_text(extent, reader.end)
    if not load_next(reader, extent):
        return False
    cdef Cells starts = cells_in(&reader.loader.ends.starts)
    cdef Cells exits = cells_in(&reader.loader.ends.exits)
    cdef Query query = new_query(MINUTES, starts, exits)
    cdef Py_ssize_t cells_before = reader.routes.count
    if reader.task.wants_routes:
        query.wanted = ROUTE
        result.route = &reader.routes
    elif not reader.map.has_weights:
        result.later = &reader.answers[reader.count]
    if answer(reader.plan, &reader.map, &query, scratch, &result) == DEFERRED:
        return True
    if reader.map.has_weights:
        (<double*>reader.real_answers.memory)[reader.count] = result.minutes
    else:
        reader.answers[reader.count] = whole_minutes(result.minutes)
    if reader.task.wants_routes:
        append(&reader.lengths, reader.routes.count - cells_before)
    return True


cdef inline Prefetch next_text(const Extent* extent, const uint8_t* end) noexcept nogil:
    """A guess at the next dungeon's text, less the part that the loader's reading ahead covers."""
    cdef Py_ssize_t size = min(end - extent.end, extent.end - extent.body, <int>MOST_PREFETCHED)
    cdef Py_ssize_t covered = min(size, <int>READ_AHEAD)
    return Prefetch(extent.end + covered, size - covered)
