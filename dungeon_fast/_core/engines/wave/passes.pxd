"""The skewed wavefront: whole vectors of cells move on at once, as far as the rock allows.

One pass makes one move back, and then any number ahead. After k such passes exactly the cells
within k moves back are set, and a route with k moves back takes 2k minutes more than its headway.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t

from ...grid.bitmap cimport Ends, Grid, Triple, cells_in, manhattan, position_of
from ...grid.memory cimport Block, release
from ...grid.pulse cimport Errand, Pulse, fetch_line, must_stop
from ...grid.status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ...simd.simd cimport (
    LANES, any_bit, every_lane, inlined_int, inlined_void, lanes, lanes_down, lanes_up, settled,
)
from .planes cimport Planes, Span, lane_at, make_planes, skew_for, turned

cdef enum:
    MOST_EXITS = 64  # each is looked at after every pass
    VECTOR_CYCLES = 6
    SHEET_CYCLES = 30

    # The kinds of grid that a pass is compiled for.
    ONE_SHEET = 0
    SHEETS = 1
    FLAT = 2
    MOST_HELD = 8  # vectors of a step that are passed on in registers: a store comes back slowly


cdef struct Wave:
    Block planes


cdef struct Goal:
    const uint32_t* lane
    uint32_t bit
    int headway, least  # the latter: the minutes if there were no rock


cdef inline void release_wave(Wave* wave) noexcept nogil:
    release(&wave.planes)


cdef inline inlined_void pass_sheet(
    const Planes* planes, Py_ssize_t sheet, Span steps, bint may_go_back, Errand* shared_errand,
    int kind, Py_ssize_t held,
) noexcept nogil:
    """Go through `steps`, and on for as long as something changes. `held` is the depth, or 0."""
    cdef Py_ssize_t j, step = steps.first, last_step = planes.steps, first = step, end = 0
    cdef Py_ssize_t depth = held or planes.depth, skew = skew_for(depth)
    cdef const lanes* open = planes.open + sheet * planes.sheet_size + step * depth
    cdef lanes* at = planes.reached + sheet * planes.sheet_size + step * depth
    # Where there is no sheet behind or ahead, this one stands in and is masked out.
    cdef Py_ssize_t behind = planes.sheet_size * (sheet > 0)
    cdef Py_ssize_t ahead = planes.sheet_size * (sheet + 1 < planes.sheets)
    cdef lanes from_behind = every_lane(behind != 0), from_ahead = every_lane(ahead != 0) << 31
    cdef lanes old, near, changes, new = at[-1], earlier = at[-1 - depth * (skew - 1)]
    cdef lanes[MOST_HELD] last
    cdef int shift = 31 if kind == FLAT else 0  # of a move along the inner axis
    cdef Errand errand = shared_errand[0]
    for j in range(held):
        last[j] = at[j - depth]
    while step < last_step and (step < steps.end or step < end + skew):
        earlier, new = new, lanes_up(new if skew == 1 else earlier)
        changes = every_lane(0)
        for j in range(depth):
            old, near = at[j], at[j + 1] if j + 1 < depth else lanes_down(at[skew * depth])
            near = near << shift | old >> 1 | at[j + depth]
            if kind == SHEETS:
                near |= at[j + ahead] << 31 & from_ahead
            near = (near | old if may_go_back else old) | (last[j] if held else at[j - depth])
            if kind == SHEETS:
                near |= at[j - behind] >> 31 & from_behind
            near = settled((settled(near) | new >> shift) & open[j])
            at[j] = new = open[j] & ~(open[j] + near) | near  # the carry runs along the columns
            changes |= new ^ old
            if held:
                last[j] = new
        step += 1
        end = step if any_bit(changes) else end
        first += end == 0
        at += depth
        open += depth
        fetch_line(&errand)
    planes.changed[sheet], shared_errand[0] = Span(first, end), errand


cdef inline Span joined(Span one, Span other) noexcept nogil:
    if one.end == 0 or other.end == 0:
        return other if one.end == 0 else one
    return Span(min(one.first, other.first), max(one.end, other.end))


cdef inline inlined_int make_pass(
    const Planes* planes, Span* live, bint may_go_back, Errand* errand
) noexcept nogil:
    """Through the `live` sheets, and those that they reach. Returns its cycles."""
    cdef Span steps, sheets = live[0]
    cdef const Span* changed = planes.changed
    cdef Py_ssize_t sheet = max(sheets.first - 1, 0), cycles = 0
    live[0] = Span(0, 0)
    while sheet < planes.sheets and sheet <= max(sheets.end, live.end):
        steps = joined(changed[sheet], joined(changed[sheet - 1], changed[sheet + 1]))
        steps.first = max(steps.first - planes.skew, 0)
        if steps.end == 0:
            pass
        elif planes.is_flat and planes.depth == 1:  # each call is compiled for its case
            pass_sheet(planes, 0, steps, may_go_back, errand, FLAT, 1)
        elif planes.is_flat:
            pass_sheet(planes, 0, steps, may_go_back, errand, FLAT, 0)
        elif planes.sheets > 1:
            pass_sheet(planes, sheet, steps, may_go_back, errand, SHEETS, 0)
        elif planes.depth == 1:
            pass_sheet(planes, 0, steps, may_go_back, errand, ONE_SHEET, 1)
        elif planes.depth == 32 // LANES:
            pass_sheet(planes, 0, steps, may_go_back, errand, ONE_SHEET, 32 // LANES)
        else:
            pass_sheet(planes, 0, steps, may_go_back, errand, ONE_SHEET, 0)
        steps.end = max(steps.end, changed[sheet].end)
        cycles += SHEET_CYCLES + (VECTOR_CYCLES * planes.depth + 2) * (steps.end - steps.first)
        if changed[sheet].end:
            live[0] = Span(live.first if live.end else sheet, sheet + 1)
        sheet += 1
    return cycles


cdef inline void first_pass(
    const Planes* planes, Triple start, Span* live, Errand* errand
) noexcept nogil:
    """It makes no move back. The start counts as a change, for this pass and for the next."""
    cdef Py_ssize_t lane = lane_at(planes, start), vector = lane // LANES
    cdef Py_ssize_t sheet = 0 if planes.is_flat else start.column >> 5
    cdef Py_ssize_t step = <uint32_t>(vector - sheet * planes.sheet_size) // <uint32_t>planes.depth
    (<uint32_t*>planes.reached)[lane] = <uint32_t>1 << (start.column & 31)
    cdef Span steps = Span(step, step + 1 + planes.skew)
    planes.changed[sheet], live[0] = steps, Span(sheet, sheet + 1)
    if sheet + 1 < planes.sheets:  # by its turn, the start's sheet has forgotten that change
        planes.changed[sheet + 1] = steps
    make_pass(planes, live, False, errand)
    planes.changed[sheet] = joined(planes.changed[sheet], steps)
    live[0] = joined(live[0], Span(sheet, sheet + 1))


cdef inline int wave_minutes(
    Wave* wave, const Grid* grid, const Ends* ends, Triple nearest, Py_ssize_t budget, Pulse* pulse
) noexcept nogil:
    """From one start to at most MOST_EXITS. UNDECIDED once it has spent `budget` cycles."""
    cdef Triple exit, start = position_of(grid, cells_in(&ends.starts)[0])
    cdef Planes planes
    if ends.exits.count == 1 and nearest.column < start.column:  # which spares mirroring the bits
        start, nearest = nearest, start
    if not make_planes(&planes, &wave.planes, grid, start, nearest):
        return NO_MEMORY
    start = turned(&planes, start)
    cdef Goal[MOST_EXITS] goals
    cdef Py_ssize_t i, cycles
    for i in range(ends.exits.count):
        exit = position_of(grid, cells_in(&ends.exits)[i]) if ends.exits.count > 1 else nearest
        exit = turned(&planes, exit)
        goals[i] = Goal(
            <uint32_t*>planes.reached + lane_at(&planes, exit), <uint32_t>1 << (exit.column & 31),
            exit.level + exit.row + exit.column - start.level - start.row - start.column,
            manhattan(start, exit),
        )
    cdef Span live
    cdef Py_ssize_t best = INT_MAX, least_later, detour = 0
    first_pass(&planes, start, &live, &pulse.errand)
    while True:
        least_later = INT_MAX
        for i in range(ends.exits.count):
            if goals[i].lane[0] & goals[i].bit:
                best = min(best, goals[i].headway + detour)
            else:
                least_later = min(least_later, max(goals[i].headway + detour + 2, goals[i].least))
        if best <= least_later and best < INT_MAX or live.end == 0:
            return best if best < INT_MAX else TRAPPED
        if budget < 0:
            return UNDECIDED
        cycles = make_pass(&planes, &live, True, &pulse.errand)
        budget, detour = budget - cycles, detour + 2
        if must_stop(pulse, cycles):
            return STOPPED
