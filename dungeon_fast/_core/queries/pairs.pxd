"""Many pairs on one grid. Those in a row that have the same start may share one search."""

from libc.limits cimport INT_MAX
from libc.stdint cimport int32_t, int64_t

from ..engines.buckets.search cimport Job, job_from, minutes_at, search
from ..engines.ring.shared cimport finish
from ..grid.bitmap cimport number_of, volume
from ..grid.moves cimport Ground, even_ground, has_diagonals
from ..grid.pulse cimport must_stop
from ..grid.status cimport LATER, NO_MEMORY, STOPPED, TRAPPED
from .pair cimport minutes_soon
from .route cimport minutes_found
from .terrain cimport run_job
from .workspace cimport Workspace, run_flood, take_cell

cdef enum:
    # What a search of the whole grid costs for each cell, on tiles and in buckets.
    TILE_CYCLES = 2
    BUCKET_CYCLES = 60
    # Single searches must have cost 1 / EVIDENCE of that before the others are judged by them.
    EVIDENCE = 8
    PAIR_CYCLES = 500
    PROBES = 16


cdef struct Pairs:
    const int64_t* starts  # indices
    const int64_t* exits
    void* minutes  # double if there is a ground, else int32_t
    Py_ssize_t count
    const Ground* ground
    bint is_backward  # the starts are the real exits
    bint is_grouped


cdef inline Py_ssize_t most_sharers(const Pairs* pairs) noexcept nogil:
    """The largest number of pairs that have an end in common with one of a few."""
    cdef Py_ssize_t probe, at, i, starts, exits, most = 1
    for probe in range(PROBES):
        at, starts, exits = pairs.count * probe // PROBES, 0, 0
        for i in range(pairs.count):
            starts += pairs.starts[i] == pairs.starts[at]
            exits += pairs.exits[i] == pairs.exits[at]
        most = max(most, starts, exits)
    return most


cdef inline Py_ssize_t answer_pairs(Workspace* space, Pairs pairs) noexcept nogil:
    """Returns how many were answered, or a status.

    Pairs that are not grouped by their starts are given back once grouping seems to pay.
    """
    cdef bint is_costly = pairs.ground != NULL or has_diagonals(space.moves)
    cdef double whole = volume(&space.grid) * <double>(BUCKET_CYCLES if is_costly else TILE_CYCLES)
    cdef double spent
    cdef Py_ssize_t i = 0, first = 0, end = 0, sharers = 0, began = space.pulse.cycles
    cdef int status = 0
    while i < pairs.count and status == 0:
        if i == end and pairs.is_grouped:
            first, began = i, space.pulse.cycles
            while end < pairs.count and pairs.starts[end] == pairs.starts[first]:
                end += 1
        spent = space.pulse.cycles - began - PAIR_CYCLES * (i - first)
        if EVIDENCE * spent > whole and not pairs.is_grouped:
            sharers = sharers or most_sharers(&pairs)
            if EVIDENCE * spent * (sharers - 1) > whole * i:
                break
        if EVIDENCE * spent > whole and spent * (end - i) > whole * (i - first):
            status, i = answer_together(space, &pairs, i, end), end
        else:
            status, i = answer_one(space, &pairs, i), i + 1
    if status == STOPPED:
        return status
    return finish(&space.shared, &space.pulse) or status or i


cdef inline int answer_one(Workspace* space, const Pairs* pairs, Py_ssize_t i) noexcept nogil:
    if must_stop(&space.pulse, PAIR_CYCLES):
        return STOPPED
    if not (
        take_cell(&space.ends.starts, &space.grid, pairs.starts[i])
        and take_cell(&space.ends.exits, &space.grid, pairs.exits[i])
    ):
        return NO_MEMORY
    cdef Job job = job_from(&space.ends.starts, &space.ends.exits, pairs.is_backward)
    cdef int answer
    if pairs.ground:
        answer = run_job(space, pairs.ground, &job)
        (<double*>pairs.minutes)[i] = job.best
    else:
        answer = minutes_soon(space, <int32_t*>pairs.minutes + i)
        (<int32_t*>pairs.minutes)[i] = answer
    space.is_reused = True
    return answer if answer < TRAPPED and answer != LATER else 0


cdef inline int answer_together(
    Workspace* space, const Pairs* pairs, Py_ssize_t first, Py_ssize_t end
) noexcept nogil:
    """The workspace has their start."""
    cdef Ground ground = pairs.ground[0] if pairs.ground else even_ground()
    cdef Job job = job_from(&space.ends.starts, &space.ends.exits, pairs.is_backward)
    cdef Py_ssize_t i, exit
    cdef int status
    space.ends.exits.count = 0
    if pairs.ground or has_diagonals(space.moves):
        status = search(&space.buckets, &space.grid, space.moves, &ground, &job, &space.pulse)
    else:
        status = run_flood(space, &space.ends.starts, &space.ends.exits, &space.times, INT_MAX)
    if status < TRAPPED:
        return status
    for i in range(first, end):
        if pairs.ground:
            (<double*>pairs.minutes)[i] = minutes_at(&space.buckets, pairs.exits[i])
        else:
            exit = number_of(&space.grid, pairs.exits[i])
            (<int32_t*>pairs.minutes)[i] = minutes_found(space, exit)
    return 0
