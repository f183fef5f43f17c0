"""What a plan is made of. plan.pxd holds the plan itself, and runner.pxd the loop that runs it."""

from libc.stdint cimport uint32_t, uint64_t

from ..model.query cimport Engine
from ..simd.system cimport INFINITY

cdef enum:
    MOST_ROWS = 32  # in one table
    TABLES = 6  # one for each kind of Wanted


cdef enum Bypass:
    # Engines that are in no table. The first three take small grids before they are loaded.
    TINY_TEXT  # see reading.pxd
    BIT_LANES  # see labels.pxd
    COST_LANES
    DISSECTION  # the index of `with_index`; see answer.pxd
    BYPASSES

# What a row asks for: facts (facts.pxd) that must hold and, in the upper half, facts that must not.
ctypedef uint64_t Conditions


cdef struct Row:
    const char* name
    Engine engine
    Conditions needs  # without these, the engine would be wrong
    Conditions when  # without these, it would not pay
    double setup, budget  # see plan.pxd
    Py_ssize_t answers  # how many it has given, if the plan keeps a tally


cdef struct Table:
    Py_ssize_t count
    Row[MOST_ROWS] rows


cdef struct Plan:
    Table[TABLES] tables
    Conditions facts_used  # by any row; an index that none asks for is never built
    bint[BYPASSES] takes
    Py_ssize_t[BYPASSES] answers  # how many each has given, if the plan keeps a tally

    # For tests and benchmarks: see Core in targets/bindings.pyx.
    bint is_forced  # indexes are built at once, and not when they have paid
    bint keeps_tally


cdef inline Conditions unless(uint32_t facts) noexcept nogil:
    """The condition that none of these facts holds."""
    return <Conditions>facts << 32


cdef inline Row* add(
    Table* table, const char* name, Engine engine, Conditions needs, Conditions when
) except NULL:
    """Append a row with no setup and no budget. Returns it, so that the caller can set them."""
    if table.count == MOST_ROWS:
        raise ValueError("the plan has too many rows for one kind of answer")
    table.rows[table.count] = Row(name, engine, needs, when, setup=0, budget=INFINITY, answers=0)
    table.count += 1
    return &table.rows[table.count - 1]
