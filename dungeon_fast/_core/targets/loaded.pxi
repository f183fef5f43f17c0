# A grid that is loaded once and asked often, from any number of threads.

from cpython.buffer cimport PyBUF_RECORDS_RO
from libc.string cimport memcpy, strchr

from ..engines.buckets.search cimport Job, job_from
from ..engines.regions cimport build_regions, paint_regions
from ..grid.bitmap cimport CellList, Grid, append, index_at, is_inside, lay_out, number_of
from ..grid.mask cimport load_mask, write_mask
from ..grid.memory cimport Block, release
from ..queries.pairs cimport Pairs, answer_pairs
from ..queries.terrain cimport fill_lengths, run_job
from ..queries.workspace cimport forget_grid

cdef enum:
    # A grid up to this size borrows its workspace from a common pool, since preparing it again
    # is cheaper than keeping it. A larger one keeps its own.
    SMALL_GRID = 1 << 16


cdef bint read_row(object row, Py_ssize_t axes, Py_ssize_t* positions) noexcept:
    """False unless `row` is a buffer of `axes` native integers that are not negative."""
    cdef Buffer held
    try:
        held = hold(row, PyBUF_RECORDS_RO)
    except (BufferError, TypeError, ValueError):
        return False
    cdef Py_buffer* view = &held.view
    cdef Py_ssize_t axis
    if view.ndim != 1 or view.shape[0] != axes or strchr("bBhHiIlLqQ", view.format[0]) == NULL:
        return False
    for axis in range(axes):
        positions[axis] = 0
        memcpy(&positions[axis], <char*>view.buf + axis * view.strides[0], view.itemsize)
        if positions[axis] >> (8 * view.itemsize - 1):
            return False
    return True


@cython.final
@cython.internal
cdef class LoadedGrid(Grids):
    cdef Grid grid
    cdef Block bitmap
    cdef Ground own_ground
    cdef Buffer costs
    cdef Py_ssize_t axes
    cdef list pool  # idle workspaces
    cdef object token  # stands for the grid without keeping it alive

    def __cinit__(self, Core core, object mask, tuple shape, object moves, object ground):
        cdef Buffer cells = hold(mask)
        cdef const uint8_t* first = <const uint8_t*>cells.view.buf
        cdef Pulse pulse = Pulse(interrupted, <void*>None, 0, 0, Errand(NULL, 0))
        cdef int status = NO_MEMORY
        self.core, self.shape, self.axes, self.token = core, triple_of(shape), len(shape), object()
        self.moves = Moves(moves.bits, moves.cuts_corners)
        with nogil:
            if lay_out(&self.grid, &self.bitmap, self.shape, 1):
                status = load_mask(&self.grid, first, first + cells.view.len, &pulse)
        check(status)
        self.pool = core.common_pool if self.grid.size <= SMALL_GRID else []
        if ground is not None:
            self.ground = &self.own_ground
            self.own_ground.lengths, self.own_ground.cheapest = ground.lengths, ground.cheapest
            if ground.costs is not None:
                self.costs = hold(ground.costs)
                self.own_ground.costs = self.costs.view.buf
                self.own_ground.cost_size = self.costs.view.len // volume(&self.grid)

    def __dealloc__(self):
        release(&self.bitmap)

    cdef Owner borrow(self, list stop):
        cdef Owner owner
        try:
            owner = self.pool.pop()
        except IndexError:
            owner = self.core.new_owner(self.moves, stop)
        if owner.grid_token is not self.token:
            owner.grid_token = self.token
            owner.space.grid, owner.space.moves = self.grid, self.moves
            forget_grid(&owner.space)
        owner.space.pulse.context = <void*>stop
        return owner

    cdef int give_back(self, Owner owner, Py_ssize_t status) except -1:
        check(status)
        owner.space.is_reused = True
        self.pool.append(owner)
        return 0

    cdef Owner borrow_for(self, object starts, object exits):
        cdef Owner owner = self.borrow(None)
        self.take(&owner.space.ends.starts, hold(starts))
        self.take(&owner.space.ends.exits, hold(exits))
        return owner

    cdef int take(self, CellList* cells, Buffer indices) except -1:
        cdef Py_ssize_t i
        cells.count = 0
        for i in range(indices.view.len // 8):
            if not append(cells, number_of(&self.grid, (<int64_t*>indices.view.buf)[i])):
                raise MemoryError
        return 0

    cpdef Py_ssize_t open_index(self, object cell, set plain_types) except -2:
        cdef Py_ssize_t[3] positions = [0, 0, 0]
        cdef Py_ssize_t i, first = 3 - self.axes
        if isinstance(cell, tuple) or type(cell) is list:
            if len(cell) != self.axes:
                return -1
            for i in range(self.axes):
                number = cell[i]
                if type(number) is not int and type(number) not in plain_types:
                    return -1
                try:
                    positions[first + i] = number
                except (OverflowError, TypeError):
                    return -1
        elif type(cell) not in plain_types or not read_row(cell, self.axes, &positions[first]):
            return -1
        cdef Triple position = Triple(positions[0], positions[1], positions[2])
        if not is_inside(self.shape, position):
            return -1
        i = index_at(self.shape, position)
        return i if open_from(&self.grid, number_of(&self.grid, i)) & 1 else -1

    def are_open(self, object indices):
        cdef Buffer given = hold(indices)
        cdef Py_ssize_t i, cell, count = given.view.len // 8
        cdef bytes answers = PyBytes_FromStringAndSize(NULL, count)
        for i in range(count):
            cell = number_of(&self.grid, (<int64_t*>given.view.buf)[i])
            PyBytes_AS_STRING(answers)[i] = open_from(&self.grid, cell) & 1
        return answers

    def mask(self):
        cdef bytes mask = PyBytes_FromStringAndSize(NULL, volume(&self.grid))
        cdef uint8_t* out = <uint8_t*>PyBytes_AS_STRING(mask)
        with nogil:
            write_mask(&self.grid, out)
        return mask

    cdef object answer(self, Owner owner):
        cdef Workspace* space = &owner.space
        cdef Job job = job_from(&space.ends.starts, &space.ends.exits, False)
        cdef int minutes
        with nogil:
            minutes = run_job(space, self.ground, &job) if self.ground else minutes_now(space)
        self.give_back(owner, minutes)
        if minutes == TRAPPED:
            return None
        return <object>job.best if self.ground else <object>minutes

    def escape_time(self, object starts, object exits):
        return self.answer(self.borrow_for(starts, exits))

    def time_between(self, object start, object exit, set plain_types):
        cdef Py_ssize_t first = self.open_index(start, plain_types)
        cdef Py_ssize_t last = self.open_index(exit, plain_types)
        if first < 0 or last < 0:
            return NotImplemented
        cdef Owner owner = self.borrow(None)
        check(take_ends(&owner.space, first, last))
        return self.answer(owner)

    def escape_times(
        self, object starts, object exits, object out, bint is_grouped, bint is_backward, list stop
    ):
        cdef Buffer first = hold(starts), last = hold(exits), minutes = hold(out, PyBUF_WRITABLE)
        cdef Owner owner = self.borrow(stop)
        cdef Py_ssize_t done
        with nogil:
            done = answer_pairs(&owner.space, Pairs(
                <int64_t*>first.view.buf, <int64_t*>last.view.buf, minutes.view.buf,
                first.view.len // 8, self.ground, is_backward, is_grouped,
            ))
        self.give_back(owner, done)
        return done

    def route(self, object starts, object exits):
        cdef Owner owner = self.borrow_for(starts, exits)
        cdef int moves
        owner.space.route.count = 0
        with nogil:
            moves = self.add_route(&owner.space)
        return self.route_of(owner, moves)

    def distances(self, object starts, int limit, int32_t fill, object out):
        cdef Buffer minutes = hold(out, PyBUF_WRITABLE)
        cdef Owner owner = self.borrow_for(starts, b"")
        cdef int status
        with nogil:
            status = fill_field(&owner.space, Field(<int32_t*>minutes.view.buf, limit, fill))
        self.give_back(owner, status)

    def lengths(self, object sources, double limit, object out, object arrivals):
        cdef Buffer minutes = hold(out, PyBUF_WRITABLE)
        cdef Buffer moves = None if arrivals is None else hold(arrivals, PyBUF_WRITABLE)
        cdef Owner owner = self.borrow_for(sources, b"")
        cdef Workspace* space = &owner.space
        cdef Job job = job_from(&space.ends.starts, &space.ends.exits, moves is not None)
        cdef int status
        job.limit, job.field = limit, <double*>minutes.view.buf
        job.arrivals = NULL if moves is None else <uint8_t*>moves.view.buf
        with nogil:
            status = fill_lengths(space, self.ground, &job)
        self.give_back(owner, status)

    def regions(self, object out):
        cdef Buffer labels = hold(out, PyBUF_WRITABLE)
        cdef Owner owner = self.borrow(None)
        cdef Workspace* space = &owner.space
        cdef int status = 0
        with nogil:
            if space.regions.labels == NULL:
                status = build_regions(&space.regions, &space.grid, space.moves, &space.pulse)
            status = status or paint_regions(
                &space.regions, &space.grid, <int32_t*>labels.view.buf, &space.pulse
            )
        cdef Py_ssize_t count = space.regions.count
        self.give_back(owner, status)
        return count
