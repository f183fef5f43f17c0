"""The compiled core, as Python sees it. ../contract.py says what it does; ../python/ is its twin.

setup.py compiles this module once for each CPU, as `portable`, `avx2` and `avx512`.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.pycapsule cimport PyCapsule_New
from libc.stdint cimport uint8_t

from ..grid.moves cimport STRAIGHT_MOVES, Moves
from ..grid.weights cimport CostRange, CostType, range_of_costs
from ..model.map cimport init_map, release_map
from ..queries.c_calls cimport Calls
from ..queries.steps cimport Plan

from ..contract import BOARDS, ROUTES, Run, Task

include "holders.pxi"
include "answers.pxi"
include "plans.pxi"
include "rules.pxi"
include "legs.pxi"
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
    cdef Plan plan, graph_plan
    cdef Calls calls
    cdef list idle  # scratches that have served only small maps

    def __cinit__(
        self, str name, object engines=None, *, bint is_forced=False, bint keeps_tally=False
    ):
        self.name = name
        self.idle = []
        choose_plan(&self.plan, ENGINES if engines is None else tuple(engines), is_forced)
        self.plan.keeps_tally = keeps_tally
        write_graph_plan(&self.graph_plan)
        self.calls = calls_for(&self.plan)

    def tally(self):
        return tally_of(&self.plan)

    def c_calls(self):
        """The C functions of this core, for capi.pyx. They last only as long as the core."""
        return PyCapsule_New(&self.calls, "c_calls", NULL)

    def cost_range(self, object costs, object mask):
        cdef HeldBuffer values = hold(costs), cells = hold(mask)
        cdef CostType cost_type = costs.itemsize
        cdef CostRange found = range_of_costs(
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
