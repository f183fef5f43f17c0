"""Answers the dungeons of plain text, one after the other."""

from libc.stdint cimport int32_t, uint8_t

from ..engines.lockstep cimport Groups, admit_text, fits_lane, groups_of
from ..grid.cells cimport Triple, cells_in
from ..grid.work cimport Prefetch
from ..loaders.header cimport Extent, Sides, has_blank_after, lines_in, read_header
from ..loaders.rows cimport READ_AHEAD
from ..loaders.text cimport Loader, load_text, model_for
from ..model.map cimport Map
from ..model.query cimport ANSWERED, Query, Result, empty_result, minutes_query, whole_minutes
from ..model.scratch cimport Scratch, finish_backlogs
from ..simd.simd cimport noinline_int
from ..simd.system cimport add_shared
from .answer cimport answer
from .steps cimport Plan

cdef enum:
    MOST_ANSWERS = 4096  # that are collected before Python takes them
    MOST_PREFETCHED = 1 << 17  # bytes of the next dungeon; more would leave the cache again


cdef struct Reader:
    Plan* plan
    Scratch* scratch
    Map map  # each dungeon in turn
    Loader loader
    Sides sides
    Groups* tiny_groups  # or NULL until the first tiny dungeon

    const uint8_t* at
    const uint8_t* end
    Py_ssize_t lines  # that lie before `at`
    Triple last_shape
    int32_t[MOST_ANSWERS] answers
    Py_ssize_t count


cdef inline noinline_int read_some(Reader* reader) except -1 nogil:
    """Solve the next dungeons into `answers`. False at the end, or at text that is not plain.

    After a MemoryError, finish_backlogs() completes the answers before that dungeon.
    """
    cdef Extent extent
    cdef int32_t* minutes
    reader.count = 0
    while reader.count < MOST_ANSWERS:
        if not read_header(&reader.sides, reader.at, reader.end, &extent):
            break
        minutes = &reader.answers[reader.count]
        if not answer_tiny(reader, &extent, minutes):
            if not answer_by_plan(reader, &extent, minutes):
                break
        reader.count += 1
        pass_over(reader, &extent)
    finish_backlogs(reader.scratch)
    return reader.count == MOST_ANSWERS


cdef inline void pass_over(Reader* reader, const Extent* extent) noexcept nogil:
    reader.at = extent.end
    reader.lines += lines_in(extent)
    reader.last_shape = extent.shape
    if has_blank_after(extent, reader.end):
        reader.at += extent.line_end
        reader.lines += 1


cdef inline bint answer_tiny(
    Reader* reader, const Extent* extent, int32_t* minutes
) except -1 nogil:
    """Hand a tiny dungeon's text straight to lockstep. Returns False if that does not apply.

    This is the one way round the plan: to load a tiny dungeon takes longer than to solve it.
    """
    cdef Py_ssize_t pitch = extent.shape.column + extent.line_end
    if extent.line_end == 0 or not fits_lane(extent.shape.level, extent.shape.row, pitch):
        return False
    if not reader.plan.takes_tiny_text or reader.end - extent.end < 64:  # it reads 64 bytes at once
        return False
    if reader.tiny_groups == NULL:
        reader.tiny_groups = groups_of(reader.scratch)
    cdef const uint8_t* model = model_for(&reader.loader, extent, extent.level_size)
    if not admit_text(reader.tiny_groups, extent, model, minutes):
        return False
    if reader.plan.keeps_tally:
        add_shared(&reader.plan.tiny_text_answers, 1)
    return True


cdef inline noinline_int answer_by_plan(
    Reader* reader, const Extent* extent, int32_t* minutes
) except -1 nogil:
    """Load one dungeon and run the plan on it. Returns False if its text has a fault."""
    cdef Result result = empty_result()
    cdef Scratch* scratch = reader.scratch
    scratch.work.prefetch = next_text(extent, reader.end)
    if not load_text(&reader.loader, &reader.map, extent, reader.end, &scratch.work):
        return False
    cdef Query query = minutes_query(
        cells_in(&reader.loader.ends.starts), cells_in(&reader.loader.ends.exits)
    )
    result.later = minutes
    if answer(reader.plan, &reader.map, &query, scratch, &result) == ANSWERED:
        minutes[0] = whole_minutes(result.minutes)
    return True


cdef inline Prefetch next_text(const Extent* extent, const uint8_t* end) noexcept nogil:
    """A guess at the next dungeon's text, less the part that the loader's reading ahead covers."""
    cdef Py_ssize_t size = min(end - extent.end, extent.end - extent.body, <int>MOST_PREFETCHED)
    cdef Py_ssize_t covered = min(size, <int>READ_AHEAD)
    return Prefetch(extent.end + covered, size - covered)
