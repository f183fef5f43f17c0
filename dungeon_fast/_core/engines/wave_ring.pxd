"""Hadlock's minimum-detour search (1977) for small maps, on a ring of vectors.

It applies to one pair and straight moves, on a map with no side over 32, where a row is one lane.
The map is flipped so that the exit lies ahead along every axis. One pass makes one move back and
then any number ahead. It is exact because after k such passes just the cells within k detours are
reached.

A row depends on the row before it and on the level before it. Both lie on the diagonal before its
own, where a diagonal is all rows with the same level + row. So a whole diagonal moves at once, and
the diagonals are wrapped round a ring of slots. With three levels and four slots:

    slot        0  1  2  3
    row 0       0  1  2  -       (the level; "-" is rock, which parts the last from the first)
    row 1       -  0  1  2
    row 2       2  -  0  1

A head goes round the ring and updates each slot. Whenever it comes back to a slot it is one pass
further on, so passes overlap, and no lane is idle at the start or the end of one, as it is in
wavefront.pxd. If a slot is only one or two vectors, each would wait for the one before; so two
heads then work half a ring apart. A *turn* moves each head on to where the next one was: it updates
every slot once, and is one more pass at the exit.
"""

from libc.stdint cimport uint8_t, uint32_t

from ..grid.bitmap cimport Grid, low_bits
from ..grid.cells cimport Triple, manhattan
from ..grid.memory cimport clear_lines, divide_up
from ..grid.work cimport Prefetch, count_work, is_over_budget, prefetch_line
from ..model.map cimport Map
from ..model.query cimport (
    FAILED, GAVE_UP, TRAPPED, Outcome, Query, Result, answered, first_position,
)
from ..model.scratch cimport Scratch, borrow_array
from ..simd.simd cimport (
    LANES, any_bit, every_lane, inlined_int, inlined_void, lanes, lanes_down, lanes_up, loose_word,
    settled,
)
from ..simd.system cimport invariant

cdef enum:
    MOST_SIDE = 32
    MOST_DEPTH = 8  # with the narrowest vectors
    MOST_HEADS = 2
    SLOT_CYCLES = 10


cdef struct SlotRing:
    # A slot is `depth` vectors. Row r lies in lane r // depth of vector r % depth, so most rows
    # have their neighbours in the same lane of another vector.
    lanes* open
    lanes* reached
    Py_ssize_t slots
    Py_ssize_t arc  # the slots from one head to the next, and so from one pass to the next
    Py_ssize_t rotation  # which makes the exit's slot the last


cdef inline bint fits_ring(const Grid* grid) noexcept nogil:
    return max(grid.shape.level, grid.shape.row, grid.shape.column) <= MOST_SIDE


cdef inline Outcome wave_ring(
    Map* map, const Query* query, Scratch* scratch, Result* result
) except FAILED nogil:
    invariant(fits_ring(&map.grid), "a row fits a lane, and all rows fit a slot")
    cdef Triple start = first_position(&map.grid, query.sources)
    cdef Triple exit = first_position(&map.grid, query.targets)
    if exit.column < start.column:  # carries only run east
        start, exit = exit, start
    if map.grid.shape.row <= MOST_SIDE // 2:  # two calls, each compiled for its depth
        return <Outcome>turn_ring(&map.grid, start, exit, scratch, result, MOST_SIDE // 2 // LANES)
    return <Outcome>turn_ring(&map.grid, start, exit, scratch, result, MOST_SIDE // LANES)


cdef inline int heads_for(int depth) noexcept nogil:
    return MOST_HEADS if depth <= 2 else 1


cdef inline Py_ssize_t reflected(Py_ssize_t position, Py_ssize_t side, bint flips) noexcept nogil:
    return side - 1 - position if flips else position


cdef inline Py_ssize_t lane_of_row(size_t row, size_t depth) noexcept nogil:
    """The lane that holds a row, counted through all the vectors of a slot."""
    return row % depth * LANES + row // depth


cdef inline inlined_int turn_ring(
    const Grid* grid, Triple start, Triple exit, Scratch* scratch, Result* result, int depth
) except -1 nogil:
    """Load the ring, and turn it until the exit is reached or no cell is. Returns the Outcome."""
    cdef Triple shape = grid.shape
    cdef bint flips_levels = exit.level < start.level
    cdef bint flips_rows = exit.row < start.row
    cdef Py_ssize_t start_row = reflected(start.row, shape.row, flips_rows)
    cdef Py_ssize_t exit_row = reflected(exit.row, shape.row, flips_rows)
    cdef uint32_t start_diagonal = reflected(start.level, shape.level, flips_levels) + start_row
    cdef uint32_t exit_diagonal = reflected(exit.level, shape.level, flips_levels) + exit_row

    cdef int heads = heads_for(depth)
    cdef uint32_t arc = max(divide_up(shape.level + 1, heads), 2)  # heads must not touch
    cdef uint32_t slots = heads * arc
    cdef SlotRing ring
    ring.slots = slots
    ring.arc = arc
    ring.rotation = slots - 1 - exit_diagonal % slots
    ring.open = <lanes*>borrow_array(scratch, 2 * slots * depth * sizeof(lanes))
    ring.reached = ring.open + slots * depth
    load_ring(ring, grid[0], flips_levels, flips_rows, depth)

    # The first pass sets out from the start's run, and is at the exit's slot `lag` turns later.
    cdef uint32_t lag = (exit_diagonal - start_diagonal) // arc
    cdef uint32_t start_slot = slots - 1 - (exit_diagonal - start_diagonal) % slots
    cdef Py_ssize_t lane = start_slot * depth * LANES + lane_of_row(start_row, depth)
    cdef uint32_t open = (<uint32_t*>ring.open)[lane]
    cdef uint32_t start_bit = <uint32_t>1 << start.column
    (<uint32_t*>ring.reached)[lane] = open & ~(open + start_bit) | start_bit
    cdef const uint32_t* at_exit = (
        <uint32_t*>(ring.reached + (slots - 1) * depth) + lane_of_row(exit_row, depth)
    )

    cdef Py_ssize_t turns = 0
    # The start's slot holds its part of the first pass already, so that goes on from the next.
    turn(ring, start_slot % arc + 1, &scratch.work.prefetch, depth)
    while not at_exit[0] >> exit.column & 1:
        count_work(&scratch.work, SLOT_CYCLES * slots)
        if is_over_budget(&scratch.work):
            return GAVE_UP
        if not turn(ring, 0, &scratch.work.prefetch, depth):
            return answered(result, TRAPPED)
        turns += 1
    return answered(result, manhattan(start, exit) + 2 * (turns - lag))


cdef inline inlined_void load_ring(
    SlotRing ring, Grid grid, bint flips_levels, bint flips_rows, int depth
) noexcept nogil:
    """Copy the map into the ring's `open` slots, and clear its `reached` ones.

    It goes row by row: each level begins on a byte, so a row has the same shift in all of them. To
    spare that loop the wrap, it runs on into `reached`, which is then folded back.
    """
    cdef Py_ssize_t levels = grid.shape.level
    cdef Py_ssize_t level_bytes = grid.level_pitch >> 3
    cdef const uint8_t* first_level = <const uint8_t*>grid.open
    if flips_levels:
        first_level += (levels - 1) * level_bytes
        level_bytes = -level_bytes
    cdef Py_ssize_t i, row, level, offset, first_slot = ring.rotation
    cdef const uint8_t* bits[2]
    cdef int shifts[2]
    cdef uint32_t* outs[2]
    clear_lines(ring.open, 2 * ring.slots * depth * sizeof(lanes))
    for row in range(0, grid.shape.row, 2):  # two at a time; one past the last is padding
        for i in range(2):
            offset = reflected(row + i, grid.shape.row, flips_rows) * grid.row_pitch
            bits[i] = first_level + (offset >> 3)
            shifts[i] = offset & 7
            outs[i] = <uint32_t*>(ring.open + first_slot * depth) + lane_of_row(row + i, depth)
            first_slot = first_slot + 1 if first_slot + 1 < ring.slots else 0
        for level in range(levels):
            for i in range(2):
                outs[i][level * depth * LANES] = (
                    (<const loose_word*>(bits[i] + level * level_bytes))[0] >> shifts[i]
                )

    cdef lanes inside = every_lane(low_bits(grid.shape.column))
    for i in range(ring.slots * depth):
        ring.open[i] = (ring.open[i] | ring.reached[i]) & inside
        ring.reached[i] = settled(every_lane(0))


cdef inline inlined_int turn(
    SlotRing ring, Py_ssize_t first_step, Prefetch* next_text, int depth
) noexcept nogil:
    """Move each head from `first_step` to the end of its arc. Returns whether anything changed."""
    cdef lanes[MOST_HEADS][MOST_DEPTH] behind  # the slot before each head, kept in registers
    cdef lanes changes = every_lane(0)
    cdef Prefetch prefetch = next_text[0]
    cdef Py_ssize_t step, head, slot, j
    for head in range(heads_for(depth)):
        slot = head * ring.arc + first_step
        for j in range(depth):
            behind[head][j] = ring.reached[((slot if slot else ring.slots) - 1) * depth + j]
    for step in range(first_step, ring.arc):
        for head in range(heads_for(depth)):
            changes |= update_slot(ring, head * ring.arc + step, behind[head], depth)
            prefetch_line(&prefetch)
    next_text[0] = prefetch
    return any_bit(changes)


cdef inline lanes update_slot(
    SlotRing ring, Py_ssize_t slot, lanes* behind, int depth
) noexcept nogil:
    """Spread the reached cells into one slot, and return the bits that change.

    `behind` is the slot before it, as of this pass. The slot ahead is as of the last pass.
    """
    cdef lanes* at = ring.reached + slot * depth
    cdef const lanes* ahead = at + depth if slot + 1 < ring.slots else ring.reached
    cdef lanes row_behind = lanes_up(behind[depth - 1])
    cdef lanes open, near, row_ahead, changes = every_lane(0)
    cdef Py_ssize_t j
    for j in range(depth):
        open = ring.open[slot * depth + j]
        row_ahead = ahead[j + 1] if j + 1 < depth else lanes_down(ahead[0])
        # The moves back. at[j] itself is left out: a cell that was reached is reached again, by a
        # move to a neighbour and back. Only a start with no neighbour is lost, and it is trapped.
        near = settled(at[j] >> 1 | ahead[j] | row_ahead)
        # The moves ahead are joined last, since they wait for the slot before.
        near = settled((settled(near | behind[j]) | row_behind) & open)
        row_behind = behind[j]
        behind[j] = open & ~(open + near) | near  # the carry runs east, as in sweep.pxd
        changes |= behind[j] ^ at[j]
        at[j] = behind[j]
    return changes
