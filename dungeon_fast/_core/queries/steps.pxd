"""What a plan is made of, and the one loop that runs it. plan.pxd holds the plan itself.

On a loaded map, the loop bounds the plan's work by the query's. Most engines are *local*: they set
out from the same side as the general engine, and visit no cell that it would not. Any other has a
*setup*, which it may spend however small the query is. It runs only once a local engine has spent
half as much without an answer. If none has, the general engine is first run for that long.

Building an index is not counted here, since a map does that only once: see indexes.pxd.
"""

from ..grid.bitmap cimport volume
from ..model.map cimport Map
from ..model.query cimport FAILED, GAVE_UP, Engine, Outcome, Query, Result
from ..model.scratch cimport Loans, Scratch
from ..simd.simd cimport noinline_int, unlikely
from ..simd.system cimport INFINITY, add_shared, invariant
from .facts cimport SAMPLED, TEXTURE, Conditions, conditions_met, texture_conditions_met, unless

cdef enum:
    MOST_STEPS = 32  # in one table
    TABLES = 7  # one for each kind of Wanted
    NEGLIGIBLE = 8000  # cycles: no budget is less, and such a setup needs no justifying


cdef struct Step:
    const char* name
    Engine engine
    Conditions needs  # without these, the engine would be wrong
    Conditions when  # without these, it would not pay
    # These are in cycles of the work counter, for each cell of the map.
    double setup  # 0 if the engine is local
    double budget  # after which it gives up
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


cdef struct Attempt:
    # One query on its way down a table.
    Plan* plan
    Map* map
    const Query* query
    Scratch* scratch
    Result* result
    Conditions met
    double shown  # the most cycles that a local engine has spent without an answer
    double wasted  # all that the other engines have


cdef inline Step* add(
    Table* table, const char* name, Engine engine, Conditions needs, Conditions when
) noexcept nogil:
    """Append a row with no setup and no budget. Returns it, so that the caller can set them."""
    invariant(table.count < MOST_STEPS, "a table of the plan has room for every step")
    table.steps[table.count] = Step(name, engine, needs, when, setup=0, budget=INFINITY, answers=0)
    table.count += 1
    return &table.steps[table.count - 1]


cdef inline Outcome run_plan(
    Plan* plan, Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    """Try each step whose conditions are met, until an engine answers."""
    cdef Table* table = &plan.tables[<int>query.wanted]
    cdef Attempt attempt = Attempt(
        plan, map, query, scratch, result, conditions_met(map, query), shown=0, wasted=0
    )
    cdef Step* step
    cdef Outcome outcome
    cdef Py_ssize_t i
    for i in range(table.count):
        step = &table.steps[i]
        if not applies(&attempt, step):
            continue
        if step.setup and map.is_kept:
            outcome = justify_setup(&attempt, table, step.setup * volume(&map.grid))
            if outcome != GAVE_UP:
                return outcome
        outcome = run_step(&attempt, step, step.budget * volume(&map.grid))
        if outcome != GAVE_UP:
            return outcome
    return <Outcome>run_out_of_engines()


cdef inline bint applies(Attempt* attempt, const Step* step) noexcept nogil:
    cdef Conditions missing = (step.needs | step.when) & ~attempt.met
    if missing & ~(TEXTURE | unless(TEXTURE)):
        return False
    if missing and not attempt.met & SAMPLED:  # sampling takes time, so it waits until it matters
        attempt.met |= texture_conditions_met(attempt.map)
    return missing & ~attempt.met == 0


cdef inline Outcome run_step(Attempt* attempt, Step* step, double budget) except FAILED nogil:
    cdef Scratch* scratch = attempt.scratch
    cdef Loans lent = scratch.lent
    cdef Py_ssize_t began = scratch.work.cycles
    scratch.work.deadline = began + max(budget, <double>NEGLIGIBLE)
    cdef Outcome outcome = step.engine(attempt.map, attempt.query, scratch, attempt.result)
    scratch.lent = lent
    if outcome != GAVE_UP:
        if unlikely(attempt.plan.keeps_tally):
            add_shared(&step.answers, 1)
    elif step.setup:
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
    cdef Step* general = &table.steps[table.count - 1]
    while not applies(attempt, general):
        general -= 1
    return run_step(attempt, general, outlay / 2)


cdef inline noinline_int run_out_of_engines() except -1 nogil:
    """Raise an error because no engine answered. Only a test's own plan can do that."""
    with gil:
        raise NotImplementedError("no engine of this plan can answer")
