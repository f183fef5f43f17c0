"""The skewed wavefront: whole vectors of rows move on at once, as far as the rock allows.

All three axes are turned so that the exit lies ahead. One pass makes one move back, and then any
number ahead. After k such passes exactly the cells within k moves back are set, and a route with
k moves back takes 2k minutes more than its headway.

A row waits for the row and the level behind it, so the lanes of a vector work on different
levels. With `depth` vectors in a step, row `depth * lane + j` of a level lies in vector j of step
`level + lane`. Rows are cut into strips of 32 cells, each with steps of its own.

    step        0  1  2  3
    lane 0      0  1  2          (the level that a lane holds)
    lane 1         0  1  2
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t
from libc.string cimport memset

from ..grid.bitmap cimport (
    Ends, Grid, Triple, cells_in, low_bits, manhattan, open_from, position_of,
)
from ..grid.memory cimport Block, release, reserve_dense
from ..grid.pulse cimport Pulse, must_stop
from ..grid.status cimport NO_MEMORY, STOPPED, TRAPPED, UNDECIDED
from ..simd.simd cimport (
    LANES, any_bit, every_lane, inlined_void, lanes, lanes_down, lanes_up,
)

cdef enum:
    MOST_EXITS = 64  # each is looked at after every pass
    VECTOR_CYCLES = 6


cdef struct Wave:
    Block planes


cdef struct Span:
    Py_ssize_t first, end


cdef struct Axis:
    Py_ssize_t side, pitch
    bint is_turned


cdef struct Plan:
    Axis outer, inner  # levels and rows, or the reverse if that fills the lanes better
    bint is_swapped, is_mirrored  # the latter: the columns are turned
    Py_ssize_t depth, steps, strips
    Py_ssize_t strip_size  # in vectors, with a step of zeros before it
    lanes* open
    lanes* reached
    Span* changed  # for each strip, the steps that its last pass changed


cdef struct Goal:
    const uint32_t* lane
    uint32_t bit
    int headway, least  # the latter: the minutes if there were no rock


cdef inline void release_wave(Wave* wave) noexcept nogil:
    release(&wave.planes)


cdef inline Py_ssize_t vectors_in_strip(Py_ssize_t outer, Py_ssize_t inner) noexcept nogil:
    cdef uint32_t depth = (inner + LANES - 1) // LANES
    return (outer + <uint32_t>(inner - 1) // depth + 1) * depth


cdef inline Py_ssize_t pass_cycles(Triple shape) noexcept nogil:
    """What one pass over everything costs."""
    return VECTOR_CYCLES * ((shape.column + 31) // 32) * min(
        vectors_in_strip(shape.level, shape.row), vectors_in_strip(shape.row, shape.level)
    )


cdef inline bint make_plan(
    Plan* plan, Wave* wave, const Grid* grid, Triple start, Triple exit
) noexcept nogil:
    cdef Triple shape = grid.shape
    plan.outer = Axis(shape.level, grid.level_pitch, exit.level < start.level)
    plan.inner = Axis(shape.row, grid.row_pitch, exit.row < start.row)
    plan.is_mirrored = exit.column < start.column
    plan.is_swapped = (
        vectors_in_strip(shape.row, shape.level) < vectors_in_strip(shape.level, shape.row)
    )
    if plan.is_swapped:
        plan.outer, plan.inner = plan.inner, plan.outer
    plan.depth, plan.strips = (plan.inner.side + LANES - 1) // LANES, (shape.column + 31) // 32
    plan.steps = plan.outer.side + <uint32_t>(plan.inner.side - 1) // <uint32_t>plan.depth
    plan.strip_size = (plan.steps + 1) * plan.depth
    cdef Py_ssize_t plane = plan.strips * plan.strip_size + plan.depth
    cdef size_t size = 2 * plane * sizeof(lanes) + (plan.strips + 2) * sizeof(Span)
    cdef lanes* memory = <lanes*>reserve_dense(&wave.planes, size)
    if memory == NULL:
        return False
    memset(memory, 0, size)
    plan.open, plan.reached = memory + plan.depth, memory + plane + plan.depth
    plan.changed = <Span*>(memory + 2 * plane) + 1
    return True


cdef inline Py_ssize_t along(Axis axis, Py_ssize_t position) noexcept nogil:
    return axis.side - 1 - position if axis.is_turned else position


cdef inline Triple turned(const Plan* plan, Triple position) noexcept nogil:
    if plan.is_swapped:
        position.level, position.row = position.row, position.level
    return Triple(
        along(plan.outer, position.level), along(plan.inner, position.row),
        32 * plan.strips - 1 - position.column if plan.is_mirrored else position.column,
    )


cdef inline Py_ssize_t lane_at(const Plan* plan, Triple at) noexcept nogil:
    """Where a turned position lies in a plane."""
    cdef uint32_t row = at.row, depth = plan.depth, lane = row // depth
    cdef Py_ssize_t vector = (at.level + lane) * depth + row % depth
    return ((at.column >> 5) * plan.strip_size + vector) * LANES + lane


cdef inline lanes mirrored(lanes bits) noexcept nogil:
    bits = bits >> 16 | bits << 16
    bits = bits >> 8 & 0x00FF00FFU | bits << 8 & 0xFF00FF00U
    bits = bits >> 4 & 0x0F0F0F0FU | bits << 4 & 0xF0F0F0F0U
    bits = bits >> 2 & 0x33333333U | bits << 2 & 0xCCCCCCCCU
    return bits >> 1 & 0x55555555U | bits << 1 & 0xAAAAAAAAU


cdef inline void load_open(Plan plan, Grid grid) noexcept nogil:
    cdef Py_ssize_t _, strip, row, column, cell, i
    cdef Py_ssize_t level_step = -plan.outer.pitch if plan.outer.is_turned else plan.outer.pitch
    cdef uint32_t* lane
    cdef uint32_t inside
    for strip in range(plan.strips):
        column = 32 * (plan.strips - 1 - strip if plan.is_mirrored else strip)
        inside = low_bits(grid.shape.column - column)
        column += along(plan.outer, 0) * plan.outer.pitch
        for row in range(plan.inner.side):
            lane = <uint32_t*>plan.open + lane_at(&plan, Triple(0, row, 32 * strip))
            cell = column + along(plan.inner, row) * plan.inner.pitch
            for _ in range(plan.outer.side):
                lane[0] = open_from(&grid, cell) & inside
                lane += plan.depth * LANES
                cell += level_step
    if plan.is_mirrored:
        for i in range(plan.strips * plan.strip_size):
            plan.open[i] = mirrored(plan.open[i])


cdef inline inlined_void pass_strip(
    const Plan* plan, Py_ssize_t strip, Span steps, lanes may_go_back, Py_ssize_t depth,
    bint has_strips,
) noexcept nogil:
    """Go through `steps`, and on for as long as something changes."""
    cdef Py_ssize_t j, step = steps.first, last_step = plan.steps, first = last_step, end = 0
    cdef const lanes* open = plan.open + strip * plan.strip_size + step * depth
    cdef lanes* at = plan.reached + strip * plan.strip_size + step * depth
    # Where there is no strip behind or ahead, this one stands in and is masked out.
    cdef Py_ssize_t behind = plan.strip_size * (strip > 0)
    cdef Py_ssize_t ahead = plan.strip_size * (strip + 1 < plan.strips)
    cdef lanes from_behind = every_lane(behind != 0), from_ahead = every_lane(ahead != 0) << 31
    cdef lanes old, near, changes, row = at[-1]
    while step < last_step and (step < steps.end or step == end):
        row, changes = lanes_up(row), every_lane(0)
        for j in range(depth):
            old = at[j]
            near = old >> 1 | at[j + depth] | (at[j + 1] if j + 1 < depth else lanes_down(at[depth]))
            if has_strips:
                near |= at[j + ahead] << 31 & from_ahead
            near = near & may_go_back | old | at[j - depth]
            if has_strips:
                near |= at[j - behind] >> 31 & from_behind
            near = (near | row) & open[j]
            row = open[j] & ~(open[j] + near) | near  # the carry runs along the columns
            at[j] = row
            changes |= row ^ old
        step += 1
        end = step if any_bit(changes) else end
        first = min(first, end - 1 if end else last_step)
        at += depth
        open += depth
    plan.changed[strip] = Span(first, end)


cdef inline Span joined(Span one, Span other) noexcept nogil:
    """A span that ends at 0 is empty."""
    if one.end == 0 or other.end == 0:
        return other if one.end == 0 else one
    return Span(min(one.first, other.first), max(one.end, other.end))


cdef inline Py_ssize_t make_pass(const Plan* plan, lanes may_go_back) noexcept nogil:
    """Returns the vectors that it went through: none once nothing can change."""
    cdef Py_ssize_t strip, vectors = 0
    cdef Span steps
    for strip in range(plan.strips):
        steps = joined(plan.changed[strip], joined(plan.changed[strip - 1], plan.changed[strip + 1]))
        if steps.end == 0:
            continue
        steps.first = max(steps.first - 1, 0)
        if plan.strips > 1:  # four calls, so that each is compiled for its case
            pass_strip(plan, strip, steps, may_go_back, plan.depth, True)
        elif plan.depth == 1:
            pass_strip(plan, 0, steps, may_go_back, 1, False)
        elif plan.depth == 32 // LANES:
            pass_strip(plan, 0, steps, may_go_back, 32 // LANES, False)
        else:
            pass_strip(plan, 0, steps, may_go_back, plan.depth, False)
        vectors += (max(steps.end, plan.changed[strip].end) - steps.first + 4) * plan.depth
    return vectors


cdef inline int wave_minutes(
    Wave* wave, const Grid* grid, const Ends* ends, Triple nearest, Py_ssize_t budget, Pulse* pulse
) noexcept nogil:
    """From one start to at most MOST_EXITS. UNDECIDED once it has spent `budget` cycles."""
    cdef Triple exit, start = position_of(grid, cells_in(&ends.starts)[0])
    cdef Plan plan
    if not make_plan(&plan, wave, grid, start, nearest):
        return NO_MEMORY
    load_open(plan, grid[0])
    start = turned(&plan, start)
    cdef Goal[MOST_EXITS] goals
    cdef Py_ssize_t i, cycles, step = start.level + <uint32_t>start.row // <uint32_t>plan.depth
    for i in range(ends.exits.count):
        exit = turned(&plan, position_of(grid, cells_in(&ends.exits)[i]))
        goals[i] = Goal(
            <uint32_t*>plan.reached + lane_at(&plan, exit), <uint32_t>1 << (exit.column & 31),
            exit.level + exit.row + exit.column - start.level - start.row - start.column,
            manhattan(start, exit),
        )
    (<uint32_t*>plan.reached)[lane_at(&plan, start)] = <uint32_t>1 << (start.column & 31)

    # The start counts as a change, for the pass without a move back and for the next.
    cdef Span around_start = Span(step, step + 2)
    plan.changed[start.column >> 5] = around_start
    cycles = VECTOR_CYCLES * make_pass(&plan, every_lane(0))
    plan.changed[start.column >> 5] = joined(plan.changed[start.column >> 5], around_start)
    cdef int best = INT_MAX, least_later, detour = 0
    while True:
        least_later = INT_MAX
        for i in range(ends.exits.count):
            if goals[i].lane[0] & goals[i].bit:
                best = min(best, goals[i].headway + detour)
            else:
                least_later = min(least_later, max(goals[i].headway + detour + 2, goals[i].least))
        if best <= least_later and best < INT_MAX or cycles == 0:
            return best if best < INT_MAX else TRAPPED
        budget -= cycles
        if budget < 0:
            return UNDECIDED
        if must_stop(pulse, cycles):
            return STOPPED
        cycles = VECTOR_CYCLES * make_pass(&plan, every_lane(0xFFFFFFFFU))
        detour += 2
