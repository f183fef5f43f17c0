"""The work counter, in rough CPU cycles.

It is the core's one model of cost: it times budgets, and tells when an index or a shared search
pays. Now and then it pauses a search, so that Ctrl-C is heard, and the scout gets its turn.
"""

from libc.stdint cimport uint8_t

from ..simd.simd cimport inlined_int, noinline_int, prefetch_far, unlikely
from .memory cimport CACHE_LINE

cdef enum:
    # A check may wait for the GIL, so frequent ones are costly; rare ones make Ctrl-C feel slow.
    CYCLES_BETWEEN_CHECKS = 1 << 26


cdef struct Prefetch:
    # Memory that is needed next, such as a dungeon's text. An engine fetches it as it goes.
    const uint8_t* at
    Py_ssize_t left  # bytes


cdef struct Work:
    Py_ssize_t cycles
    Py_ssize_t index_cycles  # spent on building indexes or on scouting, and not among the `cycles`
    double deadline  # the count at which the running engine's budget is spent
    Py_ssize_t next_pause, next_check
    int (*check_for_stop)(void* context) except -1 nogil  # raises to stop the search; or NULL
    void* context
    int (*scout)(void* context, Py_ssize_t cycles_ahead) except -1 nogil  # see scout.pxd; or NULL
    void* scout_context
    bint has_no_way  # the scout has found that out, and has ended the engine's budget
    Prefetch prefetch


cdef inline inlined_int count_work(Work* work, Py_ssize_t cycles) except -1 nogil:
    """Add to the counter. Raises if the caller wants the search to stop."""
    work.cycles += cycles
    if unlikely(work.cycles >= work.next_pause):
        pause_search(work)
    return 0


cdef inline noinline_int pause_search(Work* work) except -1 nogil:
    if work.cycles >= work.next_check:
        if work.check_for_stop != NULL and work.next_check != 0:  # a zeroed Work has just begun
            work.check_for_stop(work.context)
        work.next_check = work.cycles + CYCLES_BETWEEN_CHECKS
    work.next_pause = work.next_check
    return 0 if work.scout == NULL else work.scout(work.scout_context, 0)


cdef inline bint is_in_vain(Work* work, Py_ssize_t cycles_ahead) except -1 nogil:
    """Before a long step that cannot give up: whether the scout finds either end shut in."""
    if work.scout != NULL:
        work.scout(work.scout_context, cycles_ahead)
    return work.has_no_way


cdef inline void charge_to_indexes(Work* work, Py_ssize_t began) noexcept nogil:
    """Move the work since the counter stood at `began` to `index_cycles`.

    So what a search is seen to cost does not depend on whether it was the one to build an index.
    """
    cdef Py_ssize_t spent = work.cycles - began
    work.index_cycles += spent
    work.cycles -= spent
    work.next_check -= spent
    work.next_pause -= spent


cdef inline bint is_over_budget(const Work* work) noexcept nogil:
    return work.cycles > work.deadline


cdef inline void prefetch_line(Prefetch* prefetch) noexcept nogil:
    if prefetch.left > CACHE_LINE:
        prefetch_far(prefetch.at)
        prefetch.at += CACHE_LINE
        prefetch.left -= CACHE_LINE


cdef inline void prefetch_lines(Prefetch* prefetch, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t line
    count = max(min(count, prefetch.left // CACHE_LINE), 0)
    for line in range(count):
        prefetch_far(prefetch.at + CACHE_LINE * line)
    prefetch.at += CACHE_LINE * count
    prefetch.left -= CACHE_LINE * count
