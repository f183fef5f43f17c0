"""The one loop that runs a plan.

On a loaded map, it bounds the plan's work by the query's. A row with a *setup* may spend that much
however small the query is. So it runs only once a row without a setup has spent half as much and
found no answer. If none has, the general engine is first run for that long.

Building an index is not counted here, since a map does that only once: see indexes.pxd.
"""

from ..grid.bitmap cimport volume
from ..grid.work cimport Work
from ..model.map cimport Map
from ..model.query cimport FAILED, GAVE_UP, Outcome, Query, Result
from ..model.scratch cimport Loans, Scratch
from ..simd.simd cimport noinline_int, unlikely
from ..simd.system cimport add_shared
from .facts cimport SAMPLED, TEXTURE, conditions_met, texture_conditions_met
from .tables cimport Conditions, Plan, Row, Table, unless

cdef enum:
    NEGLIGIBLE = 8000  # cycles: no budget is less, and such a setup needs no justifying


cdef struct Attempt:
    # One query on its way down a table.
    Plan* plan
    Map* map
    const Query* query
    Scratch* scratch
    Result* result
    Conditions met
    double deadline  # the count of work at which the query's own budget is spent
    double shown  # the most cycles that a row without a setup has spent in vain
    double wasted  # all that the other rows have


cdef inline Outcome run_plan(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Try each row whose conditions are met, until an engine answers or the query is given up."""
    cdef Table* table = &plan.tables[<int>query.wanted]
    cdef Attempt attempt = Attempt(
        plan, map, query, scratch, result, conditions_met(map, query),
        deadline=scratch.work.cycles + query.budget, shown=0, wasted=0,
    )
    cdef Row* row
    cdef Outcome outcome
    cdef Py_ssize_t i
    for i in range(table.count):
        row = &table.rows[i]
        if not applies(&attempt, row):
            continue
        if row.setup and map.is_kept:
            outcome = justify_setup(&attempt, table, row.setup * volume(&map.grid))
            if is_final(&attempt, outcome):
                return outcome
        outcome = run_row(&attempt, row, row.budget * volume(&map.grid))
        if is_final(&attempt, outcome):
            return outcome
    return <Outcome>run_out_of_engines()


cdef inline bint is_final(const Attempt* attempt, Outcome outcome) noexcept nogil:
    cdef const Work* work = &attempt.scratch.work
    return outcome != GAVE_UP or work.has_no_way or work.cycles > attempt.deadline


cdef inline bint applies(Attempt* attempt, const Row* row) noexcept nogil:
    cdef Conditions missing = (row.needs | row.when) & ~attempt.met
    if missing & ~(TEXTURE | unless(TEXTURE)):
        return False
    if missing and not attempt.met & SAMPLED:  # sampling takes time, so it waits until it matters
        attempt.met |= texture_conditions_met(attempt.map)
    return missing & ~attempt.met == 0


cdef inline Outcome run_row(Attempt* attempt, Row* row, double budget) except FAILED nogil:
    cdef Scratch* scratch = attempt.scratch
    cdef Loans lent = scratch.lent
    cdef Py_ssize_t began = scratch.work.cycles
    scratch.work.deadline = min(began + max(budget, <double>NEGLIGIBLE), attempt.deadline)
    cdef Outcome outcome = row.engine(attempt.map, attempt.query, scratch, attempt.result)
    scratch.lent = lent
    if outcome != GAVE_UP:
        if unlikely(attempt.plan.keeps_tally):
            add_shared(&row.answers, 1)
    elif row.setup:
        attempt.wasted += scratch.work.cycles - began
    else:
        attempt.shown = max(attempt.shown, <double>(scratch.work.cycles - began))
    return outcome


cdef inline Outcome justify_setup(Attempt* attempt, Table* table, double setup) except FAILED nogil:
    """Run the general engine until it has shown that the query is worth so many cycles more.

    That engine has the table's last row that applies. If it answers, the query is done. If it
    gives up, or need not run, this returns GAVE_UP, and the caller goes on to spend the setup.
    """
    cdef double outlay = attempt.wasted + setup
    if outlay <= 2 * attempt.shown + NEGLIGIBLE:
        return GAVE_UP
    cdef Row* general = &table.rows[table.count - 1]
    while not applies(attempt, general):
        general -= 1
    return run_row(attempt, general, outlay / 2)


cdef inline noinline_int run_out_of_engines() except -1 nogil:
    """Raise an error because no engine answered. Only a test's own plan can do that."""
    with gil:
        raise NotImplementedError("no engine of this plan can answer")
