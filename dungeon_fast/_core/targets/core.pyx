"""The compiled core, as Python sees it. ../contract.py says what it does; ../python/ is its twin.

setup.py compiles this module once for each CPU, as `portable`, `avx2` and `avx512`.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t
from libc.string cimport memset

from ..grid.moves cimport STRAIGHT_MOVES, Moves
from ..loaders.text cimport release_loader
from ..model.map cimport init_map, release_map
from ..model.scratch cimport finish_backlogs
from ..queries.c_calls cimport Calls
from ..queries.reading cimport Reader, read_some
from ..queries.steps cimport Plan

from ..._base.plain import Run, side_of

include "holders.pxi"
include "answers.pxi"
include "plans.pxi"
include "c_calls.pxi"


@cython.final
cdef class Core:
    """A compiled backend. It runs the whole plan, or only the `engines` that are named.

    The other arguments serve tests and benchmarks. If `is_forced`, the engines run in the order
    named, whenever they can answer, without budgets, and with their indexes built at once. A query
    that none answers is a NotImplementedError. With `keeps_tally`, tally() tells which have,
    and `cycles` and `index_cycles` add up the counted work of its grids (see grid/work.pxd).
    """

    cdef readonly str name
    cdef readonly Py_ssize_t cycles, index_cycles
    cdef Plan plan
    cdef Calls calls
    cdef list idle  # scratches that have served only small maps

    def __cinit__(
        self, str name, object engines=None, *, bint is_forced=False, bint keeps_tally=False
    ):
        self.name = name
        self.idle = []
        choose_plan(&self.plan, ENGINES if engines is None else tuple(engines), is_forced)
        self.plan.keeps_tally = keeps_tally
        self.calls = calls_for(&self.plan)

    def tally(self):
        return tally_of(&self.plan)

    def c_calls(self):
        """The C functions of this core, for capi.pyx. They last only as long as the core."""
        return PyCapsule_New(&self.calls, "c_calls", NULL)

    def load(
        self, object mask, tuple shape, object moves, object weights=None, bint is_stack=False
    ):
        return Maps(self, mask, shape, moves, weights, is_stack)

    def solve_run(
        self, object text, Py_ssize_t begin, Py_ssize_t end, list stop=None, object spell=None
    ):
        cdef HeldBuffer held = hold(text)
        cdef HeldScratch scratch = new_scratch(stop)
        cdef const uint8_t* first = <const uint8_t*>held.view.buf
        cdef Answers answers = Answers(spell)
        cdef Reader reader
        memset(&reader, 0, sizeof(Reader))
        init_map(&reader.map, Moves(STRAIGHT_MOVES, cuts_corners=False), NULL)
        reader.plan = &self.plan
        reader.scratch = &scratch.scratch
        reader.sides.look_up = look_up_side
        reader.at = first + begin
        reader.end = first + end
        try:
            read_all(&reader, answers, stop)
        finally:
            release_loader(&reader.loader)
            release_map(&reader.map)
        last_shape = reader.last_shape.level, reader.last_shape.row, reader.last_shape.column
        return Run(answers.items, reader.at - first, reader.lines, last_shape)


cdef int read_all(Reader* reader, Answers answers, list stop) except -1:
    cdef bint has_more = True
    cdef Py_ssize_t i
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
        raise_if_stopped(stop)
        for i in range(reader.count):
            answers.add(reader.answers[i])
    return 0


cdef Py_ssize_t look_up_side(const uint8_t* word, Py_ssize_t length) except -1 nogil:
    with gil:
        return side_of(PyBytes_FromStringAndSize(<const char*>word, length))


include "maps.pxi"
