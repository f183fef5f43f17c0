"""Hadlock's minimum-detour search (1977), on whole vectors of cells at once.

It applies to one start, up to MOST_EXITS exits and straight moves. Each axis has a direction that
counts as ahead. One pass over the map makes one move back, and then any number of moves ahead.

It is exact because after k such passes just the cells within k moves back are reached, and a route
with k moves back takes 2k minutes more than its headway. Each pass may cost the volume, so it
suits open ground, where routes seldom turn back.

The cells lie in vectors skewed, and flipped so that the exit lies ahead.
A lane holds a strip: 32 columns of one row. A strip depends on those behind it along two axes, the
outer and the inner one, so the lanes of one vector cannot hold neighbours. Each lane lags instead:

    step        0  1  2  3
    lane 0      0  1  2          (the place along the outer axis)
    lane 1         0  1  2

The inner axis runs across the lanes. If it is longer than a vector, each step has `depth` vectors,
and place `depth * lane + j` lies in vector j of step `outer + skew * lane`.

In a volume, the two axes are the levels and the rows, and each 32 columns have a sheet of steps of
their own. In a flat map they are the rows and the strips, and there is only one sheet.
"""

from libc.limits cimport INT_MAX
from libc.stdint cimport uint8_t, uint32_t

from ..grid.bitmap cimport Grid, low_bits, nearest_of, open_from, position_of
from ..grid.cells cimport Cell, Triple, manhattan
from ..grid.memory cimport clear_lines, divide_up
from ..grid.work cimport Prefetch, Work, count_work, is_over_budget, prefetch_line
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ..model.scratch cimport Scratch, borrow_array
from ..simd.simd cimport (
    LANES, VECTOR_BYTES, any_bit, every_lane, inlined_int, inlined_void, lanes, lanes_down,
    lanes_up, loose_word, settled,
)
from ..simd.system cimport invariant

cdef enum:
    MOST_EXITS = 64  # each is looked at after every pass
    VECTOR_CYCLES = 6
    SHEET_CYCLES = 30
    LOAD_CYCLES = 16  # for each vector of a plane

    STRIP = 32
    # The planes may take a byte for each cell. A thin map, which wastes most lanes, may take this
    # many bytes too, if a vector still holds this many cells.
    THIN_PLANES = 1 << 20
    THIN_VECTOR = 16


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
    the layout above, the neighbours of vector at[j] are:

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


cdef struct Span:
    Py_ssize_t first, end  # it is empty if it ends at 0


cdef struct PlaneAxis:
    Py_ssize_t side, pitch
    bint is_flipped


cdef struct Place:
    # A position in the planes' own terms. In a flat map, `inner` is 0: the column tells the strip.
    Py_ssize_t outer, inner, column


cdef struct Planes:
    PlaneAxis outer, inner
    bint is_flat
    bint is_swapped  # the rows are the outer axis, since that fills the lanes better
    bint is_mirrored  # the columns are flipped
    Py_ssize_t depth, skew, steps, strips, sheets
    Py_ssize_t sheet_size  # in vectors, with `skew` steps of zeros that part it from the next
    lanes* open
    lanes* reached
    Span* changed  # for each sheet, the steps that its last pass changed


cdef inline Py_ssize_t skew_for(Py_ssize_t depth) noexcept nogil:
    """The number of steps by which each lane lags behind the one before.

    With 2, a step of many vectors need not wait for the last vector of the step before.
    """
    return 2 if depth > 2 else 1


cdef inline Py_ssize_t steps_in_sheet(
    Py_ssize_t outer, uint32_t inner, uint32_t depth
) noexcept nogil:
    return outer + skew_for(depth) * ((inner - 1) // depth)


cdef inline Py_ssize_t vectors_in_sheet(Py_ssize_t outer, Py_ssize_t inner) noexcept nogil:
    cdef uint32_t depth = divide_up(inner, LANES)
    return (steps_in_sheet(outer, inner, depth) + skew_for(depth)) * depth


cdef inline bint fills_vectors(Triple shape) noexcept nogil:
    """Whether enough of the planes would be cells for the wavefront to pay."""
    cdef Py_ssize_t strips = divide_up(shape.column, STRIP)
    cdef Py_ssize_t vectors
    if shape.level == 1:
        vectors = vectors_in_sheet(shape.row, strips)
    else:
        vectors = strips * min(
            vectors_in_sheet(shape.level, shape.row), vectors_in_sheet(shape.row, shape.level)
        )
    cdef Py_ssize_t cells = shape.level * shape.row * shape.column
    cdef Py_ssize_t size = 2 * VECTOR_BYTES * vectors
    return size <= cells or (size <= THIN_PLANES and THIN_VECTOR * (vectors - 32) <= cells)


cdef inline int borrow_planes(
    Planes* planes, Scratch* scratch, const Grid* grid, Triple start, Triple exit
) except -1 nogil:
    """Lay the planes out in the scratch's memory, with the map loaded and nothing reached."""
    cdef Triple shape = grid.shape
    cdef PlaneAxis levels = PlaneAxis(shape.level, grid.level_pitch, exit.level < start.level)
    cdef PlaneAxis rows = PlaneAxis(shape.row, grid.row_pitch, is_flipped=exit.row < start.row)
    planes.is_flat = shape.level == 1
    planes.is_mirrored = exit.column < start.column
    planes.is_swapped = planes.is_flat or (
        vectors_in_sheet(shape.row, shape.level) < vectors_in_sheet(shape.level, shape.row)
    )
    planes.strips = divide_up(shape.column, STRIP)
    planes.outer = rows if planes.is_swapped else levels
    if planes.is_flat:
        planes.inner = PlaneAxis(planes.strips, STRIP, is_flipped=planes.is_mirrored)
        planes.sheets = 1
    else:
        planes.inner = levels if planes.is_swapped else rows
        planes.sheets = planes.strips
    planes.depth = divide_up(planes.inner.side, LANES)
    planes.skew = skew_for(planes.depth)
    planes.steps = steps_in_sheet(planes.outer.side, planes.inner.side, planes.depth)
    planes.sheet_size = (planes.steps + planes.skew) * planes.depth

    cdef Py_ssize_t guard = planes.skew * planes.depth
    cdef Py_ssize_t plane = planes.sheets * planes.sheet_size + guard
    cdef size_t size = 2 * plane * sizeof(lanes) + (planes.sheets + 2) * sizeof(Span)
    cdef lanes* memory = <lanes*>borrow_array(scratch, size)
    clear_lines(memory, size)
    planes.open = memory + guard
    planes.reached = memory + plane + guard
    planes.changed = <Span*>(memory + 2 * plane) + 1  # an empty one stands at either end
    load_open(planes[0], grid[0])
    return 0


cdef inline Py_ssize_t along(PlaneAxis axis, Py_ssize_t position) noexcept nogil:
    return axis.side - 1 - position if axis.is_flipped else position


cdef inline Place place_of(const Planes* planes, Triple position) noexcept nogil:
    if planes.is_swapped:
        position.level, position.row = position.row, position.level
    cdef Place place = Place(along(planes.outer, position.level), 0, position.column)
    if not planes.is_flat:
        place.inner = along(planes.inner, position.row)
    if planes.is_mirrored:
        place.column = STRIP * planes.strips - 1 - position.column
    return place


cdef inline Py_ssize_t sheet_at(const Planes* planes, Place place) noexcept nogil:
    return 0 if planes.is_flat else place.column // STRIP


cdef inline Py_ssize_t lane_at(const Planes* planes, Place place) noexcept nogil:
    """The lane that holds a place, counted through a whole plane."""
    cdef uint32_t inner = place.column // STRIP if planes.is_flat else place.inner
    cdef uint32_t depth = planes.depth
    cdef Py_ssize_t lane = inner // depth
    cdef Py_ssize_t step = place.outer + planes.skew * lane
    cdef Py_ssize_t vector = sheet_at(planes, place) * planes.sheet_size + step * depth
    return (vector + inner % depth) * LANES + lane


cdef inline lanes mirrored(lanes bits) noexcept nogil:
    bits = bits >> 16 | bits << 16
    bits = bits >> 8 & 0x00FF00FFU | bits << 8 & 0xFF00FF00U
    bits = bits >> 4 & 0x0F0F0F0FU | bits << 4 & 0xF0F0F0F0U
    bits = bits >> 2 & 0x33333333U | bits << 2 & 0xCCCCCCCCU
    return bits >> 1 & 0x55555555U | bits << 1 & 0xAAAAAAAAU


cdef inline void load_open(Planes planes, Grid grid) noexcept nogil:
    cdef Py_ssize_t strip, column, inner, i
    cdef Cell cell
    for strip in range(planes.strips):
        column = STRIP * (planes.strips - 1 - strip if planes.is_mirrored else strip)
        for inner in range(1 if planes.is_flat else planes.inner.side):
            cell = column + along(planes.outer, 0) * planes.outer.pitch
            if not planes.is_flat:
                cell += along(planes.inner, inner) * planes.inner.pitch
            load_lane(
                &planes, &grid, cell, low_bits(grid.shape.column - column),
                <uint32_t*>planes.open + lane_at(&planes, Place(0, inner, STRIP * strip)),
            )
    if planes.is_mirrored:
        for i in range(planes.sheets * planes.sheet_size):
            planes.open[i] = mirrored(planes.open[i])


cdef inline void load_lane(
    const Planes* planes, const Grid* grid, Cell cell, uint32_t inside, uint32_t* lane
) noexcept nogil:
    """Copy the strip at `cell`, and all that follow it along the outer axis."""
    cdef Py_ssize_t i, stride = planes.depth * LANES
    cdef Py_ssize_t step = -planes.outer.pitch if planes.outer.is_flipped else planes.outer.pitch
    if step % 8:
        for i in range(planes.outer.side):
            lane[i * stride] = open_from(grid, cell + i * step) & inside
        return
    cdef const uint8_t* bytes = <const uint8_t*>grid.open + (cell >> 3)
    cdef int shift = cell & 7  # the same for all, which halves the work
    for i in range(planes.outer.side):
        lane[i * stride] = (<const loose_word*>(bytes + i * (step >> 3)))[0] >> shift & inside
