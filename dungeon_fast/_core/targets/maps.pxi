# One loaded map, which any number of threads may ask, or a stack of masks.

from cpython.buffer cimport PyBUF_WRITABLE
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t

from ..grid.bitmap cimport Grid, cell_of, index_of, is_open, make_rock, volume
from ..grid.cells cimport Cell32, Cells, Index, Indices, Triple, index_at, is_inside, volume_of
from ..grid.memory cimport List, items_of
from ..grid.work cimport Work
from ..model.map cimport Map, release_map
from ..model.query cimport (
    MINUTES, REACH, ROUTE, TRAPPED, Query, Result, Wanted, empty_result, new_query,
)
from ..model.route cimport write_positions
from ..model.scratch cimport Loans, borrow_block, borrow_list
from ..queries.calls cimport Backend, Batch, Calls, Labels, Sharing, new_labels
from ..queries.tables cimport DISSECTION
from ..simd.system cimport INFINITY

cdef enum:
    # Maps up to this size share their scratches, so a million small maps do not keep a million.
    # A larger one keeps its own, so that their memory goes when it does.
    SMALL_MAP = 1 << 16


@cython.final
@cython.internal
cdef class Maps:
    cdef Core core
    cdef const Calls* calls
    cdef Map map  # for a stack, only the rules
    cdef HeldBuffer masks  # None unless it is a stack
    cdef HeldBuffer costs
    cdef HeldGraph graph  # None unless it is a GridGraph
    cdef Triple shape
    cdef Py_ssize_t axes
    cdef list idle  # scratches
    cdef Backend backend

    def __cinit__(self, Core core, Py_ssize_t axes):
        """Either load() or copy() must follow."""
        self.core = core
        self.calls = core.calls
        self.axes = axes
        self.backend = Backend(core.calls, &core.plan, &self.map)

    cdef int load(self, object mask, tuple shape, object rules, bint is_stack) except -1:
        self.shape = Triple(shape[0] if self.axes == 3 else 1, shape[-2], shape[-1])
        self.idle = self.core.idle if volume_of(self.shape) <= SMALL_MAP else []
        self.costs = set_rules(&self.map, rules)
        cdef HeldBuffer held = hold(mask)
        if is_stack:
            self.masks = held
            return 0
        cdef const uint8_t* first = <const uint8_t*>held.view.buf
        cdef Work work = new_work(None)
        self.map.is_kept = True
        with nogil:
            self.calls.load_mask(&self.map, self.shape, first, first + held.view.len, &work)
        return 0

    cdef int add_graph(self, object given) except -1:
        self.graph = HeldGraph.__new__(HeldGraph)
        self.graph.load(given, &self.map.grid)
        self.map.graph = &self.graph.graph
        return 0

    cdef int copy(self, Maps other) except -1:
        """Copy the bits of another map, and share its arrays and its scratches, but not itself."""
        self.shape = other.shape
        self.idle = other.idle
        self.costs = other.costs
        self.graph = other.graph
        with nogil:
            self.calls.copy_map(&self.map, &other.map)
        return 0

    def __dealloc__(self):
        release_map(&self.map)

    def with_rock(self, object cells):
        cdef Maps maps = Maps(self.core, self.axes)
        cdef Grid* grid = &maps.map.grid
        maps.copy(self)
        cdef HeldBuffer held = hold(cells)
        cdef Indices indices = indices_in(held)
        cdef Py_ssize_t i
        for i in range(indices.count):
            make_rock(grid, cell_of(grid, Index(indices.values[i])))
        return maps

    def with_index(self, double most_bytes):
        if not self.core.plan.takes[<int>DISSECTION]:
            return self
        cdef Maps maps = Maps(self.core, self.axes)
        cdef HeldScratch held = new_scratch(None)  # which is not kept, since it grows so large
        cdef bint fits
        maps.copy(self)
        with nogil:
            fits = self.calls.build_dissection(&maps.map, most_bytes, &held.scratch)
        return maps if fits else None

    def for_c(self):
        """This map for capi.pyx. It lasts only as long as the map."""
        return PyCapsule_New(&self.backend, "backend", NULL)

    cdef HeldScratch take_scratch(self, list stop):
        cdef HeldScratch held
        try:
            held = self.idle.pop()  # not after a test: another thread might take the last one
        except IndexError:
            return new_scratch(stop)
        held.scratch.work.context = <void*>stop
        return held

    cdef int give_back(self, HeldScratch held) except -1:
        """Keep a scratch for a later call. One that met an exception never gets here."""
        held.scratch.lent = Loans(0, 0, 0)
        if self.core.plan.keeps_tally:
            self.core.cycles += held.scratch.work.cycles
            self.core.index_cycles += held.scratch.work.index_cycles
            held.scratch.work = new_work(None)
        self.idle.append(held)
        return 0

    cdef Call begin_call(self, object starts, object exits, Py_ssize_t count, list stop):
        cdef Call call = Call.__new__(Call)
        call.buffers = []
        call.scratch = self.take_scratch(stop)
        call.batch = Batch(
            plan=&self.core.plan, scratch=&call.scratch.scratch, map=&self.map, masks=NULL,
            costs=self.map.weights.costs, shape=self.shape, count=count,
            starts=call.hold_ends(starts), exits=call.hold_ends(exits), out=NULL, routes=NULL,
            own_starts=NULL, own_exits=NULL,
        )
        if self.masks is not None:
            call.passing_map = self.map
            call.batch.map = &call.passing_map
            call.batch.masks = <const uint8_t*>self.masks.view.buf
        return call

    cdef Labels labels(self, bint is_backward=True) noexcept:
        return new_labels(is_backward, INFINITY if self.map.has_weights else TRAPPED, self.axes)

    cdef Py_ssize_t answer_items(self, Call call, Sharing sharing) except -1:
        """Find each item's minutes or route. Returns how many, as `minutes` does."""
        cdef Batch* batch = &call.batch
        cdef Labels labels = self.labels()
        with nogil:
            if batch.masks == NULL and batch.starts.mask == NULL and batch.exits.mask == NULL:
                return self.calls.answer_pairs(batch, sharing)
            self.calls.label_items(batch, &labels)
        return batch.count

    def minutes(self, object starts, object exits, object out, int sharing, list stop):
        cdef Call call = self.begin_call(starts, exits, len(out), stop)
        call.batch.out = call.hold_out(out)
        cdef Py_ssize_t done = self.answer_items(call, <Sharing>sharing)
        self.give_back(call.scratch)
        return done

    def routes(self, object starts, object exits, object lengths, int sharing, list stop):
        cdef Call call = self.begin_call(starts, exits, len(lengths), stop)
        call.batch.out = call.hold_out(lengths)
        call.batch.routes = borrow_list(call.batch.scratch)
        self.answer_items(call, <Sharing>sharing)
        cdef bytes cells = self.positions_of(call.batch.routes)
        self.give_back(call.scratch)
        return cells

    cdef bytes positions_of(self, const List* route):
        cdef Py_ssize_t size = sizeof(int32_t) * self.axes * route.count
        cdef bytes cells = PyBytes_FromStringAndSize(NULL, size)
        cdef int32_t* out = <int32_t*>PyBytes_AS_STRING(cells)
        write_positions(items_of(route), route.count, self.shape, self.axes, out)
        return cells

    def route(self, object starts, object exits):
        cdef Call call = self.begin_call(starts, exits, 1, None)
        cdef Result result = empty_result()
        result.route = borrow_list(call.batch.scratch)
        with nogil:
            self.calls.answer_one(&call.batch, without_ends(ROUTE), &result)
        cdef bytes cells = self.positions_of(result.route)
        self.give_back(call.scratch)
        return as_number(result.minutes, self.map.has_weights), cells

    def within(self, object starts, double limit):
        cdef Call call = self.begin_call(starts, b"", 1, None)
        cdef Query query = without_ends(REACH)
        cdef Result result = empty_result()
        query.limit = limit
        result.route = borrow_list(call.batch.scratch)  # here it lists the cells
        result.minutes_of_cells = borrow_block(call.batch.scratch)
        with nogil:
            self.calls.answer_one(&call.batch, query, &result)
        cdef bytes minutes = PyBytes_FromStringAndSize(
            <const char*>result.minutes_of_cells.memory, sizeof(double) * result.route.count
        )
        cdef bytes cells = self.positions_of(result.route)
        self.give_back(call.scratch)
        return cells, minutes

    def fields(
        self, object sources, object out, double limit, double fill, list stop=None,
        object delays=None, bint is_backward=False,
    ):
        cdef Call call = self.begin_call(b"", b"", self.count_of(out.size), stop)
        cdef Labels labels = self.labels(is_backward)
        if is_backward:
            call.batch.exits = call.hold_ends(sources)
        else:
            call.batch.starts = call.hold_ends(sources)
        labels.query.limit = limit
        labels.query.delays = call.hold_delays(delays)
        labels.fill = fill
        labels.fields = <char*>call.hold_out(out)
        self.label(call, &labels)

    def directions(self, object exits, object out, list stop=None, object delays=None):
        cdef Call call = self.begin_call(b"", exits, self.count_of(out.size // self.axes), stop)
        cdef Labels labels = self.labels()
        labels.query.delays = call.hold_delays(delays)
        if self.map.graph == NULL:
            labels.directions = <int8_t*>call.hold_out(out)
            return self.label(call, &labels)
        call.batch.out = call.hold_out(out)
        with nogil:
            self.calls.find_graph_directions(&call.batch, labels.query, self.axes)
        self.give_back(call.scratch)

    def policies(
        self, object exits, object starts, object distances, object moves, object minutes,
        object on_route, list stop,
    ):
        cdef Call call = self.begin_call(b"", exits, len(moves), stop)
        cdef Labels labels = self.labels()
        labels.fields = <char*>call.hold_out(distances)
        labels.moves = <int8_t*>call.hold_out(moves)
        if starts is not None:
            call.batch.starts = call.hold_ends(starts)
            call.batch.out = call.hold_out(minutes)
            labels.on_route = <uint8_t*>call.hold_out(on_route)
        self.label(call, &labels)

    cdef Py_ssize_t count_of(self, Py_ssize_t cells) noexcept:
        return cells // volume_of(self.shape)

    cdef object label(self, Call call, const Labels* labels):
        with nogil:
            self.calls.label_items(&call.batch, labels)
        self.give_back(call.scratch)

    def escape_time(self, object start, object exit, object check):
        cdef Cell32 start_cell, exit_cell
        cdef Query query = new_query(MINUTES, Cells(&start_cell, 1), Cells(&exit_cell, 1))
        cdef Result result = empty_result()
        cdef HeldScratch held
        cdef Call call
        if self.read_cell(start, &start_cell) and self.read_cell(exit, &exit_cell):
            held = self.take_scratch(None)
            with nogil:
                self.calls.answer(&self.core.plan, &self.map, &query, &held.scratch, &result)
        else:
            starts, exits = check(start, exit)
            call = self.begin_call(starts, exits, 1, None)
            held = call.scratch
            with nogil:
                self.calls.answer_one(&call.batch, query, &result)
        self.give_back(held)
        return as_number(result.minutes, self.map.has_weights)

    def plain_indices(self, object given, bint may_be_rock):
        cdef Cell32 cell
        cdef int64_t index
        if self.masks is None and self.read_cell(given, &cell):
            index = index_of(&self.map.grid, cell).value
            return PyBytes_FromStringAndSize(<const char*>&index, sizeof(index))
        cdef HeldBuffer cells = hold_integers(given, 2, self.axes)
        if cells is None or self.shape.column == 2:  # with two columns, it could be meant as a mask
            return None
        cdef bytes indices = PyBytes_FromStringAndSize(NULL, sizeof(index) * cells.view.shape[0])
        cdef Py_ssize_t[3] numbers
        cdef Py_ssize_t row
        cdef Triple position
        for row in range(cells.view.shape[0]):
            numbers = [0, 0, 0]
            if not read_row(&cells.view, row, &numbers[3 - self.axes]):
                return None
            position = Triple(numbers[0], numbers[1], numbers[2])
            if not is_inside(self.shape, position):
                return None
            (<int64_t*>PyBytes_AS_STRING(indices))[row] = index_at(self.shape, position).value
        cdef bint are_open = True
        for row in range(0 if may_be_rock else cells.view.shape[0]):  # apart, so that loads overlap
            are_open &= self.is_open_at(row, (<int64_t*>PyBytes_AS_STRING(indices))[row])
        return indices if are_open else None

    cdef bint is_open_at(self, Py_ssize_t item, int64_t index) noexcept:
        """Whether a cell is open: on the one map, or on that item of a stack."""
        if self.masks is None:
            return is_open(&self.map.grid, cell_of(&self.map.grid, Index(index)))
        return (<const uint8_t*>self.masks.view.buf)[item * volume_of(self.shape) + index] != 0

    cdef bint read_cell(self, object given, Cell32* cell) except -1:
        """Read `given` if it is plainly one open cell. If not, False: Python must look at it."""
        cdef Triple position
        if not read_position(given, self.axes, &position) or not is_inside(self.shape, position):
            return False
        cell[0] = cell_of(&self.map.grid, index_at(self.shape, position))
        return is_open(&self.map.grid, cell[0])

    def nearest(self, object sources, object numbers, object field, object out):
        cdef HeldBuffer held_sources = hold(sources), held_numbers = hold(numbers)
        cdef HeldBuffer minutes = hold(field), labels = hold(out, PyBUF_WRITABLE)
        cdef Indices indices = indices_in(held_sources), own_labels = indices_in(held_numbers)
        cdef HeldScratch held = self.take_scratch(None)
        with nogil:
            self.calls.label_nearest(
                &self.map, indices.values, own_labels.values, indices.count, minutes.view.buf,
                <int32_t*>labels.view.buf, &held.scratch,
            )
        self.give_back(held)

    def regions(self, object out, object counts, list stop=None):
        cdef Call call = self.begin_call(b"", b"", len(counts), stop)
        cdef int32_t* numbers = <int32_t*>call.hold_out(counts)
        call.batch.out = call.hold_out(out)
        with nogil:
            self.calls.find_regions(&call.batch, numbers)
        self.give_back(call.scratch)

    def farthest_pairs(self, object out, list stop=None):
        cdef Call call = self.begin_call(b"", b"", len(out), stop)
        call.batch.out = call.hold_out(out)
        with nogil:
            self.calls.find_farthest_pairs(&call.batch)
        self.give_back(call.scratch)

    def mask(self, object given=None):
        if given is None:
            return mask_of(self.calls, &self.map.grid)
        cdef HeldBuffer held = hold(given)
        cdef Indices indices = indices_in(held)
        cdef bytes mask = PyBytes_FromStringAndSize(NULL, indices.count)
        cdef Py_ssize_t i
        for i in range(indices.count):
            PyBytes_AS_STRING(mask)[i] = self.is_open_at(i, indices.values[i])
        return mask


cdef Query without_ends(Wanted wanted) noexcept nogil:
    return new_query(wanted, Cells(NULL, 0), Cells(NULL, 0))


cdef bytes mask_of(const Calls* calls, const Grid* grid):
    cdef bytes mask = PyBytes_FromStringAndSize(NULL, volume(grid))
    calls.write_mask(grid, <uint8_t*>PyBytes_AS_STRING(mask))
    return mask
