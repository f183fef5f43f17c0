# Makes a backend's plan from the whole one, and reports its tally.

from ..queries.calls cimport Calls
from ..queries.tables cimport BYPASSES, TABLES, Plan, Row, Table, add

BYPASS_NAMES = "tiny_text", "bit_lanes", "cost_lanes", "dissection"


cdef dict tally_of(const Plan* plan):
    """How many queries each engine of the plan has answered."""
    cdef dict tally = {}
    cdef const Row* row
    cdef Py_ssize_t wanted, i
    for i in range(BYPASSES):
        if plan.takes[i]:
            tally[BYPASS_NAMES[i]] = plan.answers[i]
    for wanted in range(TABLES):
        for i in range(plan.tables[wanted].count):
            row = &plan.tables[wanted].rows[i]
            name = row.name.decode()
            tally[name] = tally.get(name, 0) + row.answers
    return tally


cdef int choose_plan(Plan* plan, const Calls* calls, object engines, bint is_forced) except -1:
    """Fill a zeroed plan with those rows of the whole plan that run one of the `engines`."""
    cdef Plan whole = plan[0]
    cdef Py_ssize_t wanted, i
    cdef Table* table
    calls.write_plan(&whole)
    cdef tuple known = (*BYPASS_NAMES, *tally_of(&whole))
    cdef tuple names = known if engines is None else tuple(engines)
    for name in names:
        if name not in known:
            raise ValueError(f"there is no engine {name!r}")
    for wanted in range(TABLES):
        table = &plan.tables[wanted]
        if is_forced:
            for name in names:
                copy_rows(table, &whole.tables[wanted], (name,), is_forced)
        else:
            copy_rows(table, &whole.tables[wanted], names, is_forced)
        for i in range(table.count):
            plan.facts_used |= table.rows[i].needs | table.rows[i].when
    plan.takes = [name in names for name in BYPASS_NAMES]
    plan.is_forced = is_forced
    return 0


cdef int copy_rows(Table* table, const Table* whole, tuple names, bint is_forced) except -1:
    cdef Row row
    cdef Py_ssize_t i
    for i in range(whole.count):
        row = whole.rows[i]
        if row.name.decode() not in names:
            continue
        if is_forced:
            add(table, row.name, row.engine, row.needs, when=0)
        else:
            add(table, row.name, row.engine, row.needs, row.when)[0] = row
    return 0
