"""The compiled core, as Python sees it. ../contract.py says what it does; ../python/ is its twin.

It is compiled once, for any CPU, and reaches the engines through a table of calls.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer, PyCapsule_New
from libc.stdint cimport uint8_t

from ..grid.weights cimport CostRange, CostType
from ..queries.calls cimport Backend, Calls
from ..queries.tables cimport Plan

from array import array

from ..contract import BOARDS, ROUTES, Run, Task

include "holders.pxi"
include "plans.pxi"
include "rules.pxi"
include "plain_cells.pxi"


cdef extern from "simd/cpu.h":
    bint runs_avx2()
    bint runs_avx512()

# The modules of engines that this CPU can run, the quickest first.
VECTOR_SETS = ("avx512",) * runs_avx512() + ("avx2",) * runs_avx2() + ("portable",)


@cython.final
cdef class Core:
    """A compiled backend, on a module of `calls`. It runs the whole plan, or only some `engines`.

    The other arguments serve tests and benchmarks. If `is_forced`, the engines run in the order
    named, whenever they can answer, without budgets, and with their indexes built at once. A query
    that none answers is a NotImplementedError. With `keeps_tally`, tally() tells which have,
    and `cycles` and `index_cycles` add up the counted work of its grids (see grid/work.pxd).
    """

    cdef readonly str name
    cdef readonly Py_ssize_t cycles, index_cycles
    cdef const Calls* calls
    cdef Plan plan
    cdef Backend backend
    cdef list idle  # scratches that have served only small maps

    def __cinit__(
        self, str name, object calls, object engines=None, *, bint is_forced=False,
        bint keeps_tally=False,
    ):
        self.name = name
        self.idle = []
        self.calls = <const Calls*>PyCapsule_GetPointer(calls, "calls")
        choose_plan(&self.plan, self.calls, engines, is_forced)
        self.plan.keeps_tally = keeps_tally
        self.backend = Backend(self.calls, &self.plan, NULL)

    def tally(self):
        return tally_of(&self.plan)

    def for_c(self):
        """This core for capi.pyx. It lasts only as long as the core."""
        return PyCapsule_New(&self.backend, "backend", NULL)

    def cost_range(self, object costs, object mask):
        cdef HeldBuffer values = hold(costs), cells = hold(mask)
        cdef CostType cost_type = costs.itemsize
        cdef CostRange found = self.calls.range_of_costs(
            values.view.buf, cost_type, <const uint8_t*>cells.view.buf, cells.view.len
        )
        return found.least, found.most, found.has_free_cells

    def load(self, object mask, tuple shape, object rules, bint is_stack=False):
        cdef Maps maps = Maps(self, len(shape))
        maps.load(mask, shape, rules, is_stack)
        if rules.graph is not None:
            maps.add_graph(rules.graph)
        return maps

    def solve_run(
        self, object text, Py_ssize_t begin, Py_ssize_t end, list stop=None, object task=None
    ):
        return HeldReader(self, text, begin, end, stop, task or Task()).read()

    def legs(self, bytes cells, bytes lengths, Py_ssize_t axes):
        return legs_of(cells, lengths, axes)


include "maps.pxi"
include "runs.pxi"
