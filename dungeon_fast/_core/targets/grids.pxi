# Batches, with one query for each item: on a stack of grids, or all on a loaded one.

from ..engines.ring.shared cimport finish
from ..grid.bitmap cimport volume
from ..grid.moves cimport Ground
from ..grid.pulse cimport must_stop
from ..queries.pair cimport minutes_soon
from ..queries.route cimport add_route
from ..queries.terrain cimport add_terrain_route

cdef enum:
    ITEM_CYCLES = 500


@cython.internal
cdef class Grids:
    cdef Core core
    cdef Moves moves
    cdef Triple shape
    cdef const Ground* ground  # NULL if every move takes a minute

    cdef Owner borrow(self, list stop):
        return self.core.new_owner(self.moves, stop)

    cdef int give_back(self, Owner owner, Py_ssize_t status) except -1:
        """Raises what the status stands for. The workspace is then dropped."""
        return check(status)

    cdef int turn_to(self, Workspace* space, Py_ssize_t item) noexcept nogil:
        """Returns 0 or a status."""
        return STOPPED if must_stop(&space.pulse, ITEM_CYCLES) else 0

    def fields(self, object starts, int limit, int32_t fill, object out, list stop=None):
        cdef Buffer first = hold(starts), minutes = hold(out, PyBUF_WRITABLE)
        cdef const int64_t* indices = <const int64_t*>first.view.buf
        cdef Owner owner = self.borrow(stop)
        cdef Workspace* space = &owner.space
        cdef Field field = Field(<int32_t*>minutes.view.buf, limit, fill)
        cdef Py_ssize_t i
        cdef int status = 0
        with nogil:
            for i in range(first.view.len // 8):
                status = self.turn_to(space, i) or take_ends(space, indices[i], indices[i])
                status = status or fill_field(space, field)
                if status and status != BAD_INPUT:
                    break
                field.minutes += volume(&space.grid)
        self.give_back(owner, status)

    def routes(self, object starts, object exits, object out, list stop=None):
        cdef Buffer first = hold(starts), last = hold(exits), lengths = hold(out, PyBUF_WRITABLE)
        cdef Owner owner = self.borrow(stop)
        cdef Workspace* space = &owner.space
        cdef Py_ssize_t i
        cdef int moves = 0
        space.route.count = 0
        with nogil:
            for i in range(first.view.len // 8):
                moves = self.turn_to(space, i) or take_ends(
                    space, (<int64_t*>first.view.buf)[i], (<int64_t*>last.view.buf)[i]
                ) or self.add_route(space)
                if moves < TRAPPED and moves != BAD_INPUT:
                    break
                (<int32_t*>lengths.view.buf)[i] = max(moves + 1, 0)
        return self.route_of(owner, moves)

    cdef int add_route(self, Workspace* space) noexcept nogil:
        return add_terrain_route(space, self.ground) if self.ground else add_route(space)

    cdef bytes route_of(self, Owner owner, int status):
        """Gives the workspace back."""
        check(status)
        cdef bytes indices = PyBytes_FromStringAndSize(
            <char*>cells_in(&owner.space.route), 4 * owner.space.route.count
        )
        self.give_back(owner, status)
        return indices


@cython.final
@cython.internal
cdef class Stack(Grids):
    cdef Buffer masks

    def __cinit__(self, Core core, object masks, tuple shape, object moves):
        self.core, self.masks, self.shape = core, hold(masks), triple_of(shape)
        self.moves = Moves(moves.bits, moves.cuts_corners)

    cdef int turn_to(self, Workspace* space, Py_ssize_t item) noexcept nogil:
        cdef const uint8_t* masks = <const uint8_t*>self.masks.view.buf
        cdef Py_ssize_t size = self.shape.level * self.shape.row * self.shape.column
        return Grids.turn_to(self, space, item) or take_mask(
            space, masks + item * size, masks + self.masks.view.len, self.shape
        )

    def escape_times(self, object starts, object exits, object out, list stop=None):
        cdef Buffer first = hold(starts), last = hold(exits), minutes = hold(out, PyBUF_WRITABLE)
        cdef int32_t* answers = <int32_t*>minutes.view.buf
        cdef Owner owner = self.borrow(stop)
        cdef Workspace* space = &owner.space
        cdef Py_ssize_t i
        cdef int answer = 0
        with nogil:
            for i in range(first.view.len // 8):
                answer = self.turn_to(space, i) or take_ends(
                    space, (<int64_t*>first.view.buf)[i], (<int64_t*>last.view.buf)[i]
                ) or minutes_soon(space, answers + i)
                if answer < TRAPPED and answer != BAD_INPUT and answer != LATER:
                    break
                answers[i] = max(answer, <int>TRAPPED)
            else:
                answer = finish(&space.shared, &space.pulse)
        self.give_back(owner, answer)
