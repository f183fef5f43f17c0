# Makes a backend's plan from the whole one, and reports its tally.

from ..queries.facts cimport ALWAYS
from ..queries.plan cimport write_graph_plan, write_plan
from ..queries.steps cimport TABLES, Step, Table, add

TINY_TEXT = "tiny_text"  # the name of the way round the plan


cdef dict tally_of(const Plan* plan):
    """How many queries each engine of the plan has answered."""
    cdef dict tally = {TINY_TEXT: plan.tiny_text_answers} if plan.takes_tiny_text else {}
    cdef const Step* step
    cdef Py_ssize_t wanted, i
    for wanted in range(TABLES):
        for i in range(plan.tables[wanted].count):
            step = &plan.tables[wanted].steps[i]
            name = step.name.decode()
            tally[name] = tally.get(name, 0) + step.answers
    return tally


cdef int choose_plan(Plan* plan, tuple engines, bint is_forced) except -1:
    """Fill a zeroed plan with those steps of the whole plan that run one of the `engines`."""
    cdef Py_ssize_t wanted, i
    cdef Table* table
    for name in engines:
        if name not in ENGINES:
            raise ValueError(f"there is no engine {name!r}")
    for wanted in range(TABLES):
        table = &plan.tables[wanted]
        if is_forced:
            for name in engines:
                copy_steps(table, &whole_plan.tables[wanted], (name,), is_forced)
        else:
            copy_steps(table, &whole_plan.tables[wanted], engines, is_forced)
        for i in range(table.count):
            plan.facts_used |= table.steps[i].needs | table.steps[i].when
    plan.takes_tiny_text = TINY_TEXT in engines
    plan.is_forced = is_forced
    return 0


cdef int copy_steps(Table* table, const Table* whole, tuple engines, bint is_forced) except -1:
    cdef Step step
    cdef Py_ssize_t i
    for i in range(whole.count):
        step = whole.steps[i]
        if step.name.decode() not in engines:
            continue
        if is_forced:
            add(table, step.name, step.engine, step.needs, ALWAYS)
        else:
            add(table, step.name, step.engine, step.needs, step.when)[0] = step
    return 0


cdef Plan whole_plan
write_plan(&whole_plan)
whole_plan.takes_tiny_text = True
ENGINES = tuple(tally_of(&whole_plan))
