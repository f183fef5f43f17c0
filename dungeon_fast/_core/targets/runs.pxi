# Reads a run of plain text under a Task, and makes Python objects of what comes of it.

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from ..grid.bitmap cimport Grid, index_of
from ..grid.cells cimport Triple
from ..grid.memory cimport List, items_of
from ..grid.moves cimport CUBE, STAY
from ..model.query cimport TRAPPED
from ..model.route cimport write_positions
from ..model.scratch cimport finish_backlogs, release_scratch
from ..queries.calls cimport Calls, Chosen, Reader, release_reader
from ..queries.tables cimport TINY_TEXT
from ..simd.system cimport INFINITY

cdef enum:
    SHORT_MINUTES = 255


cdef object as_number(double minutes, bint is_real):
    """The minutes as a float or an int, or None if there is no way."""
    if minutes == INFINITY:
        return None
    return <object>minutes if is_real else <object><Py_ssize_t>minutes


@cython.final
@cython.internal
cdef class Answers:
    """Making an object takes as long as solving a tiny dungeon, so equal answers share one."""

    cdef list items
    cdef object spell  # makes an object of the minutes or None; without it, they are the answer
    cdef list made  # by the minutes, from TRAPPED on; Ellipsis until first needed

    def __cinit__(self, object spell):
        self.items = []
        self.spell = spell
        self.made = [Ellipsis] * (SHORT_MINUTES - TRAPPED + 1)

    cdef object make(self, object minutes):
        return minutes if self.spell is None else self.spell(minutes)

    cdef int add_real(self, const double* minutes, Py_ssize_t count) except -1:
        cdef Py_ssize_t i
        for i in range(count):
            self.items.append(self.make(as_number(minutes[i], is_real=True)))
        return 0

    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef int add_whole(self, const int32_t* minutes, Py_ssize_t count) except -1:
        cdef list items = self.items, made = self.made
        cdef Py_ssize_t i
        for i in range(count):
            if minutes[i] > SHORT_MINUTES:
                items.append(self.make(minutes[i]))
                continue
            answer = made[minutes[i] - TRAPPED]
            if answer is Ellipsis:
                answer = self.make(None if minutes[i] == TRAPPED else minutes[i])
                made[minutes[i] - TRAPPED] = answer
            items.append(answer)
        return 0


@cython.final
@cython.internal
cdef class HeldReader:
    cdef Reader reader
    cdef const Calls* calls
    cdef object task, side_of
    cdef list stop
    cdef HeldBuffer text, starts, exits
    cdef HeldScratch scratch

    def __cinit__(
        self, Core core, object text, Py_ssize_t begin, Py_ssize_t end, list stop, object task
    ):
        cdef Reader* reader = &self.reader
        self.calls = core.calls
        self.task = task
        self.stop = stop
        self.text = hold(text)
        self.scratch = new_scratch(stop)
        self.side_of = task.side_of
        set_rules(&reader.map, task.rules)
        reader.plan = &core.plan
        reader.scratch = &self.scratch.scratch
        reader.sides.look_up = look_up_side
        reader.sides.grammar = <void*>self.side_of
        reader.at = <const uint8_t*>self.text.view.buf + begin
        reader.end = <const uint8_t*>self.text.view.buf + end

        reader.task.wants_routes = task.kind == ROUTES
        reader.task.keeps_shapes = task.keeps_shapes
        reader.task.most_levels = task.most_levels
        reader.task.is_strict = task.is_strict
        self.starts = hold_chosen(task.starts, &reader.task.starts)
        self.exits = hold_chosen(task.exits, &reader.task.exits)
        cdef bint is_straight = task.rules.most_axes == 1 and not reader.map.has_weights
        cdef bint wants_more = reader.task.wants_routes or task.starts or task.exits
        reader.takes_tiny_text = core.plan.takes[<int>TINY_TEXT] and is_straight and not wants_more

    def __dealloc__(self):
        release_reader(&self.reader)

    cdef object read(self):
        cdef Reader* reader = &self.reader
        cdef list results = self.read_boards() if self.task.kind == BOARDS else self.solve()
        cdef Py_ssize_t end = reader.at - <const uint8_t*>self.text.view.buf
        run = Run(results, end, reader.lines)
        if reader.task.keeps_shapes:
            run.shapes = first_numbers(&reader.shapes, 3 * len(results))
        if reader.task.wants_routes:
            run.lengths = first_numbers(&reader.lengths, len(results))
            release_scratch(reader.scratch)  # before the cells take their memory
            run.cells = cells_of_routes(reader, len(results))
        return run

    cdef list solve(self):
        cdef Reader* reader = &self.reader
        cdef Answers answers = Answers(self.task.spell)
        cdef bint has_more = True
        while has_more:
            try:
                with nogil:
                    has_more = self.calls.read_some(reader)
            except MemoryError:
                if not answers.items and reader.count == 0:
                    raise
                # The answers so far come first. The caller's next run then fails on that dungeon.
                has_more = False
                with nogil:
                    finish_backlogs(reader.scratch)
            raise_if_stopped(self.stop)
            if reader.map.has_weights:
                answers.add_real(<const double*>reader.real_answers.memory, reader.count)
            else:
                answers.add_whole(reader.answers, reader.count)
        return answers.items

    cdef list read_boards(self):
        cdef Reader* reader = &self.reader
        cdef list boards = []
        cdef const Grid* grid = &reader.map.grid
        cdef Triple shape
        cdef const uint8_t* at = reader.at
        cdef Py_ssize_t lines = reader.lines
        try:
            while self.calls.read_board(reader, &shape):
                starts = indices_of(grid, &reader.loader.ends.starts)
                exits = indices_of(grid, &reader.loader.ends.exits)
                boards.append((mask_of(self.calls, grid), as_tuple(shape), starts, exits))
                at, lines = reader.at, reader.lines
        except MemoryError:
            if not boards:
                raise
            reader.at, reader.lines = at, lines  # the caller's next run begins with that dungeon
        return boards


cdef HeldBuffer hold_chosen(object cells, Chosen* chosen):
    """Point `chosen` at the coordinates of these cells, which last as long as the result."""
    if not cells:
        return None
    cdef HeldBuffer held = hold(array("i", [at for cell in cells for at in cell]))
    chosen[0] = Chosen(<const int32_t*>held.view.buf, len(cells))
    return held


cdef Py_ssize_t look_up_side(void* side_of, const uint8_t* word, Py_ssize_t length) except -1 nogil:
    with gil:
        return (<object>side_of)(PyBytes_FromStringAndSize(<const char*>word, length))


cdef tuple as_tuple(Triple shape):
    return shape.level, shape.row, shape.column


cdef bytes first_numbers(const List* numbers, Py_ssize_t count):
    return PyBytes_FromStringAndSize(<const char*>items_of(numbers), sizeof(int32_t) * count)


cdef bytes cells_of_routes(const Reader* reader, Py_ssize_t count):
    """Three coordinates for each cell of the first `count` routes."""
    cdef const uint32_t* lengths = items_of(&reader.lengths)
    cdef const uint32_t* sides = items_of(&reader.shapes)
    cdef const uint32_t* route = items_of(&reader.routes)
    cdef Py_ssize_t i, total = 0
    for i in range(count):
        total += lengths[i]
    cdef bytes cells = PyBytes_FromStringAndSize(NULL, 3 * sizeof(int32_t) * total)
    cdef int32_t* out = <int32_t*>PyBytes_AS_STRING(cells)
    for i in range(count):
        write_positions(route, lengths[i], Triple(sides[0], sides[1], sides[2]), 3, out)
        out += 3 * <Py_ssize_t>lengths[i]
        route += lengths[i]
        sides += 3
    return cells


cdef bytes indices_of(const Grid* grid, const List* cells):
    """The index of each of these cells, as an int64."""
    cdef bytes indices = PyBytes_FromStringAndSize(NULL, sizeof(int64_t) * cells.count)
    cdef Py_ssize_t i
    for i in range(cells.count):
        (<int64_t*>PyBytes_AS_STRING(indices))[i] = index_of(grid, items_of(cells)[i]).value
    return indices


cdef tuple legs_of(bytes cells, bytes lengths, Py_ssize_t axes):
    """Cut routes into legs, for the command. In Python that takes longer than to find them."""
    cdef const int32_t* cell = <const int32_t*><const char*>cells
    cdef const int32_t* length = <const int32_t*><const char*>lengths
    cdef Py_ssize_t cell_count = len(cells) // (sizeof(int32_t) * axes)
    cdef bytes legs = PyBytes_FromStringAndSize(NULL, sizeof(int64_t) * cell_count)
    cdef bytes counts = PyBytes_FromStringAndSize(NULL, len(lengths))
    cdef int32_t* count = <int32_t*><char*>counts
    cdef Py_ssize_t route, total = 0
    for route in range(len(lengths) // sizeof(int32_t)):
        count[route] = write_legs(cell, length[route], axes, <int64_t*><char*>legs + total)
        total += count[route]
        cell += length[route] * axes
    return legs[: sizeof(int64_t) * total], counts


cdef Py_ssize_t write_legs(
    const int32_t* cell, Py_ssize_t length, Py_ssize_t axes, int64_t* legs
) noexcept:
    """Write the legs of a route of `length` cells, and return how many there are.

    A leg is the number of its move in the cube, plus CUBE (27) for each time that it is made.
    """
    cdef Py_ssize_t _, axis, count = 0
    cdef int move, last_move = STAY
    for _ in range(length - 1):
        move = 0
        for axis in range(axes):
            move = 3 * move + cell[axes + axis] - cell[axis]
        move += STAY
        if move != last_move:
            legs[count] = move
            count += 1
        legs[count - 1] += CUBE
        last_move = move
        cell += axes
    return count
