# Reads a run of plain text under a Task, and makes a Run of what comes of it.

from libc.stdint cimport uint32_t

from ..loaders.header cimport Extent
from ..model.scratch cimport finish_backlogs
from ..queries.reading cimport Reader, find_next, load_next, pass_over, read_some, release_reader
from ..queries.task cimport Chosen

from array import array


@cython.final
@cython.internal
cdef class HeldReader:
    cdef Reader reader
    cdef object task, side_of
    cdef list stop
    cdef HeldBuffer text, starts, exits
    cdef HeldScratch scratch

    def __cinit__(
        self, Core core, object text, Py_ssize_t begin, Py_ssize_t end, list stop, object task
    ):
        cdef Reader* reader = &self.reader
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
        reader.takes_tiny_text = core.plan.takes_tiny_text and is_straight and not wants_more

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
                    has_more = read_some(reader)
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
        cdef Extent extent
        try:
            while find_next(reader, &extent):
                if not load_next(reader, &extent):
                    break
                starts = indices_of(&reader.map.grid, &reader.loader.ends.starts)
                exits = indices_of(&reader.map.grid, &reader.loader.ends.exits)
                boards.append((mask_of(&reader.map.grid), as_tuple(extent.shape), starts, exits))
                pass_over(reader, &extent)
        except MemoryError:
            if not boards:
                raise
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
