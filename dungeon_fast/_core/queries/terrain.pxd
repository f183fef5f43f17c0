"""Queries where moves take different times. All run in buckets."""

from libc.math cimport INFINITY
from libc.stdint cimport uint8_t

from ..engines.buckets.retrace cimport follow_arrivals
from ..engines.buckets.search cimport Job, job_from, search
from ..engines.buckets.touch cimport has_one_length, touch_field
from ..grid.bitmap cimport volume
from ..grid.memory cimport reserve
from ..grid.moves cimport Ground, has_diagonals
from ..grid.status cimport NO_MEMORY, TRAPPED
from .indexes cimport check_regions
from .workspace cimport TOUCH, Workspace, may_run


cdef inline int run_job(Workspace* space, const Ground* ground, Job* job) noexcept nogil:
    """For a job between the workspace's ends. Returns 0, TRAPPED or another status."""
    cdef int status = TRAPPED if space.ends.exits.count == 0 else check_regions(space)
    cdef Py_ssize_t began = space.pulse.cycles
    status = status or search(&space.buckets, &space.grid, space.moves, ground, job, &space.pulse)
    if status == 0 and job.best == INFINITY:
        space.trapped_cycles += space.pulse.cycles - began
        return TRAPPED
    return status


cdef inline int fill_lengths(Workspace* space, const Ground* ground, Job* job) noexcept nogil:
    """For a job with a field. Returns 0 or a status."""
    if (
        may_run(space, TOUCH, True) and not job.is_backward and not has_diagonals(space.moves)
        and has_one_length(&space.grid, ground)
    ):
        return touch_field(
            &space.buckets.queue, &space.buckets.untouched, &space.grid, ground, job.sources,
            job.field, job.limit, &space.pulse,
        )
    return search(&space.buckets, &space.grid, space.moves, ground, job, &space.pulse)


cdef inline int add_terrain_route(Workspace* space, const Ground* ground) noexcept nogil:
    """Append its indices to `space.route`. Returns its moves, or a status."""
    cdef Job job = job_from(&space.ends.exits, &space.ends.starts, True)
    cdef Py_ssize_t first = space.route.count
    if not reserve(&space.buckets.arrivals, volume(&space.grid)):
        return NO_MEMORY
    job.arrivals = <uint8_t*>space.buckets.arrivals.memory
    cdef int status = run_job(space, ground, &job)
    if status == 0 and not follow_arrivals(job.arrivals, &space.grid, job.nearest, &space.route):
        return NO_MEMORY
    return status or space.route.count - first - 1
