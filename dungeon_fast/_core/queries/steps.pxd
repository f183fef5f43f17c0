"""What a plan is made of, and the one loop that runs it. plan.pxd holds the plan itself."""

from ..grid.bitmap cimport volume
from ..model.map cimport Map
from ..model.query cimport FAILED, GAVE_UP, Engine, Outcome, Query, Result
from ..model.scratch cimport Loans, Scratch
from ..simd.simd cimport noinline_int, unlikely
from ..simd.system cimport add_shared, invariant
from .facts cimport SAMPLED, TEXTURE, Conditions, conditions_met, texture_facts

cdef enum:
    MOST_STEPS = 40  # in one table
    TABLES = 6  # one for each kind of Wanted


cdef struct Step:
    const char* name
    Engine engine
    Conditions needs  # without these, the engine would be wrong
    Conditions when  # without these, it would not pay
    double budget  # in cycles of the work counter, for each cell of the map
    Py_ssize_t answers  # how many it has given, if the plan keeps a tally


cdef struct Table:
    Py_ssize_t count
    Step[MOST_STEPS] steps


cdef struct Plan:
    Table[TABLES] tables
    Conditions facts_used  # by any step; an index that none asks for is never built
    bint takes_tiny_text  # the one way round the tables: see reading.pxd
    Py_ssize_t tiny_text_answers

    # For tests and benchmarks: see Core in targets/core.pyx.
    bint is_forced  # indexes are built at once, and not when they have paid
    bint keeps_tally


cdef inline void add(
    Table* table, const char* name, Engine engine, Conditions needs, Conditions when, double budget
) noexcept nogil:
    invariant(table.count < MOST_STEPS, "a table of the plan has room for every step")
    table.steps[table.count] = Step(name, engine, needs, when, budget, answers=0)
    table.count += 1


cdef inline Outcome run_plan(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Try each step whose facts hold, until an engine answers."""
    cdef Table* table = &plan.tables[<int>query.wanted]
    cdef Conditions facts = conditions_met(map, query)
    cdef Conditions missing
    cdef Loans lent = scratch.lent
    cdef Step* step
    cdef Outcome outcome
    cdef Py_ssize_t i
    for i in range(table.count):
        step = &table.steps[i]
        missing = (step.needs | step.when) & ~facts
        if missing & ~<Conditions>TEXTURE:
            continue
        if missing and not facts & SAMPLED:  # sampling takes time, so it waits until it matters
            facts |= texture_facts(map)
        if missing & ~facts:
            continue

        scratch.work.deadline = scratch.work.cycles + step.budget * volume(&map.grid)
        outcome = step.engine(map, query, scratch, result)
        scratch.lent = lent
        if outcome != GAVE_UP:
            if unlikely(plan.keeps_tally):
                add_shared(&step.answers, 1)
            return outcome
    return <Outcome>run_out_of_engines()


cdef inline noinline_int run_out_of_engines() except -1 nogil:
    """Only a test's own plan can lack a general engine."""
    with gil:
        raise NotImplementedError("no engine of this plan can answer")
