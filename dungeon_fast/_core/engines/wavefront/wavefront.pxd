"""Hadlock's minimum-detour search (1977), on whole vectors of cells at once.

It applies to one start, up to MOST_EXITS exits and straight moves. Each axis has a direction that
counts as ahead. One pass over the map makes one move back, and then any number of moves ahead.

It is exact because after k such passes just the cells within k moves back are reached, and a route
with k moves back takes 2k minutes more than its headway. Each pass may cost the volume, so it
suits open ground, where routes seldom turn back.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t

from ...grid.bitmap cimport Grid, nearest_of, position_of
from ...grid.cells cimport Triple, manhattan
from ...grid.work cimport Prefetch, Work, count_work, is_over_budget, prefetch_line
from ...model.map cimport Map
from ...model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ...model.scratch cimport Scratch
from ...simd.simd cimport (
    LANES, any_bit, every_lane, inlined_int, inlined_void, lanes, lanes_down, lanes_up, settled,
)
from ...simd.system cimport invariant
from .planes cimport STRIP, Place, Planes, Span, borrow_planes, lane_at, place_of, sheet_at

cdef enum:
    MOST_EXITS = 64  # each is looked at after every pass
    VECTOR_CYCLES = 6
    SHEET_CYCLES = 30
    LOAD_CYCLES = 16  # for each vector of a plane


cdef struct Goal:
    const uint32_t* lane
    uint32_t bit
    int headway  # its moves ahead from the start, less its moves back
    int least  # its minutes if there were no rock


cdef inline Outcome wavefront(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    invariant(query.targets.count <= MOST_EXITS, "the wavefront has room for every exit")
    cdef const Grid* grid = &map.grid
    cdef Triple start = first_position(grid, query.sources)
    cdef Triple exit = nearest_of(grid, query.targets, start)
    cdef Py_ssize_t i, count = query.targets.count
    if count == 1 and exit.column < start.column:  # which spares mirroring the bits
        start, exit = exit, start
    cdef Planes planes
    borrow_planes(&planes, scratch, grid, start, exit)
    count_work(&scratch.work, LOAD_CYCLES * planes.sheets * planes.sheet_size)
    cdef Goal[MOST_EXITS] goals
    for i in range(count):
        if count > 1:
            exit = position_of(grid, query.targets.items[i])
        goals[i] = goal_for(&planes, start, exit)

    cdef Span live  # the sheets that the last pass changed
    cdef Py_ssize_t best = INT_MAX, least_later, detours = 0
    first_pass(&planes, place_of(&planes, start), &live, &scratch.work)
    while True:
        least_later = INT_MAX  # of the exits that are not reached yet
        for i in range(count):
            if goals[i].lane[0] & goals[i].bit:
                best = min(best, goals[i].headway + 2 * detours)
            else:
                least_later = min(
                    least_later, max(goals[i].headway + 2 * (detours + 1), goals[i].least)
                )
        if best <= least_later or live.end == 0:
            return answered(result, best if best < INT_MAX else TRAPPED)
        if is_over_budget(&scratch.work):
            return GAVE_UP
        make_pass(&planes, &live, &scratch.work, may_go_back=True)
        detours += 1


cdef inline Goal goal_for(const Planes* planes, Triple start, Triple exit) noexcept nogil:
    cdef Place first = place_of(planes, start)
    cdef Place last = place_of(planes, exit)
    return Goal(
        lane=<uint32_t*>planes.reached + lane_at(planes, last),
        bit=<uint32_t>1 << (last.column % STRIP),
        headway=last.outer + last.inner + last.column - first.outer - first.inner - first.column,
        least=manhattan(start, exit),
    )


cdef inline Span joined(Span one, Span other) noexcept nogil:
    if one.end == 0:
        return other
    if other.end == 0:
        return one
    return Span(min(one.first, other.first), max(one.end, other.end))


cdef inline int first_pass(
    const Planes* planes, Place start, Span* live, Work* work
) except -1 nogil:
    """Reach the cells that need no move back from the start.

    The start counts as a change, for this pass and for the next.
    """
    cdef Py_ssize_t lane = lane_at(planes, start)
    cdef Py_ssize_t sheet = sheet_at(planes, start)
    cdef uint32_t vector = lane // LANES - sheet * planes.sheet_size
    cdef Py_ssize_t step = vector // <uint32_t>planes.depth
    cdef Span steps = Span(step, step + 1 + planes.skew)
    (<uint32_t*>planes.reached)[lane] = <uint32_t>1 << (start.column % STRIP)
    planes.changed[sheet] = steps
    if sheet + 1 < planes.sheets:  # by its turn, the start's sheet has forgotten that change
        planes.changed[sheet + 1] = steps
    live[0] = Span(sheet, sheet + 1)
    make_pass(planes, live, work, may_go_back=False)
    planes.changed[sheet] = joined(planes.changed[sheet], steps)
    live[0] = joined(live[0], Span(sheet, sheet + 1))
    return 0


cdef inline inlined_int make_pass(
    const Planes* planes, Span* live, Work* work, bint may_go_back
) except -1 nogil:
    """Make one pass over the `live` sheets and those that they reach, and update `live`."""
    cdef const Span* changed = planes.changed
    cdef Span steps, sheets = live[0]
    cdef Py_ssize_t sheet = max(sheets.first - 1, 0), cycles = 0
    live[0] = Span(0, 0)
    while sheet < planes.sheets and sheet <= max(sheets.end, live.end):
        steps = joined(changed[sheet], joined(changed[sheet - 1], changed[sheet + 1]))
        steps.first = max(steps.first - planes.skew, 0)
        if steps.end and planes.is_flat:  # two calls, each compiled for its constants
            pass_sheet(planes, 0, steps, &work.prefetch, may_go_back, is_flat=True)
        elif steps.end:
            pass_sheet(planes, sheet, steps, &work.prefetch, may_go_back, is_flat=False)
        steps.end = max(steps.end, changed[sheet].end)
        cycles += SHEET_CYCLES + (VECTOR_CYCLES * planes.depth + 2) * (steps.end - steps.first)
        if changed[sheet].end:
            live[0] = joined(live[0], Span(sheet, sheet + 1))
        sheet += 1
    return count_work(work, cycles)


cdef inline inlined_void pass_sheet(
    const Planes* planes, Py_ssize_t sheet, Span steps, Prefetch* next_text, bint may_go_back,
    bint is_flat,
) noexcept nogil:
    """Update one sheet in place, through `steps` and on for as long as something changes.

    So what lies behind a vector is of this pass already, and what lies ahead is of the last. With
    the layout of planes.pxd, the neighbours of vector at[j] are:

        axis      behind it                        ahead of it
        outer     at[j - depth]                    at[j + depth]
        inner     at[j - 1], which is `new`        at[j + 1]
        columns   the bit below; the sheet behind  the bit above; the sheet ahead

    Past either end of a step, the inner axis goes on in the next lane, `skew` steps away. In a flat
    map it runs along the row, from strip to strip, so only the bit at a strip's edge crosses it.
    """
    cdef Py_ssize_t depth = planes.depth, skew = planes.skew, last_step = planes.steps
    cdef Py_ssize_t j, step = steps.first
    cdef const lanes* open = planes.open + sheet * planes.sheet_size + step * depth
    cdef lanes* at = planes.reached + sheet * planes.sheet_size + step * depth
    # Where there is no sheet behind or ahead, this one stands in and is masked out.
    cdef Py_ssize_t behind = planes.sheet_size if sheet > 0 else 0
    cdef Py_ssize_t ahead = planes.sheet_size if sheet + 1 < planes.sheets else 0
    cdef lanes first_column = every_lane(1 if behind else 0)
    cdef lanes last_column = every_lane(1 if ahead else 0) << 31
    cdef int inner_shift = 31 if is_flat else 0
    cdef lanes old, back, near, changes
    # The last vectors of the steps one and two before this; with a skew of 2, the latter feeds it.
    cdef lanes new = at[-1]
    cdef lanes earlier = at[-1 - depth * (skew - 1)]
    cdef Span changed = Span(step, 0)
    cdef Prefetch prefetch = next_text[0]
    while step < last_step and (step < steps.end or step < changed.end + skew):
        earlier, new = new, lanes_up(new if skew == 1 else earlier)
        changes = every_lane(0)
        for j in range(depth):
            old = at[j]
            near = old | at[j - depth]
            if may_go_back:
                back = at[j + 1] if j + 1 < depth else lanes_down(at[skew * depth])
                near |= back << inner_shift | old >> 1 | at[j + depth]
                if not is_flat:
                    near |= at[j + ahead] << 31 & last_column
            if not is_flat:
                near |= at[j - behind] >> 31 & first_column
            # `new` is the only input that was just computed, so it must be joined last.
            near = settled((settled(near) | new >> inner_shift) & open[j])
            new = open[j] & ~(open[j] + near) | near  # the carry runs east, as in sweep.pxd
            at[j] = new
            changes |= new ^ old
        step += 1
        changed.end = step if any_bit(changes) else changed.end
        changed.first += changed.end == 0  # a branch here would be mispredicted in every pass
        at += depth
        open += depth
        prefetch_line(&prefetch)
    planes.changed[sheet] = changed
    next_text[0] = prefetch
