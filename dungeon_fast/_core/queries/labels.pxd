"""Labels each item of a batch from one search: its field, its best moves, its route and minutes.

An *item* is one query, on its own grid if the batch is a stack. The small grids of a stack are
searched in bundles (engines/lanes/bundle.pxd). Any other item goes to the plan.
"""

from libc.stdint cimport int32_t, int8_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from ..engines.lanes.bit_lanes cimport (
    BitLanes, borrow_bit_lanes, search_bit_lanes, suits_bit_lanes, write_bit_lane,
)
from ..engines.lanes.bundle cimport Bundle
from ..engines.lanes.cost_lanes cimport (
    BUNDLED, CostLanes, borrow_cost_lanes, search_cost_lanes, suits_cost_lanes, write_cost_lane,
)
from ..grid.bitmap cimport low_bits, one_bit, unsqueezed, volume
from ..grid.cells cimport Index, Indices, Triple, cells_in, index_step, position_at, volume_of
from ..grid.memory cimport Block, append, release, reserve_lines
from ..grid.moves cimport CUBE, EVERY_MOVE, SAME_LEVEL, STAY, has_diagonals, offset_of, take_least
from ..grid.work cimport Prefetch, count_work
from ..loaders.mask cimport load_mask
from ..model.map cimport Map
from ..model.neighbours cimport end_of_move
from ..model.query cimport TRAPPED, TREE, Query, Result, empty_result, read_field, size_of_field
from ..model.scratch cimport Loans, borrow_block, borrow_list, finish_backlogs
from ..simd.simd cimport bit_count, unlikely
from ..simd.system cimport INFINITY, add_shared
from .answer cimport answer
from .batches cimport ITEM_CYCLES, answer_item, list_own_ends, turn_to
from .calls cimport Batch, Labels
from .directions cimport FIRST_MOVE_CYCLES, descend_field
from .facts cimport MOSTLY_CORRIDORS, ONE_CORRIDOR, Texture, sample_texture
from .tables cimport BIT_LANES, COST_LANES

cdef enum:
    # About what the plan takes for each cell of a small maze, which is the bit lanes' budget.
    PAIR_CYCLES = 2
    FIELD_CYCLES = 8
    DIAGONALS_FACTOR = 5
    RESTING_BUNDLES = 15  # skip the bit lanes, once those have given up on most of a bundle
    MOST_PAIR_CELLS = 32 * 32  # on a larger grid, a pair's own search beats one of every cell
    DIAGONAL_CELLS_FACTOR = 4  # that limit is higher with diagonals of a minute: the plan is slow
    # A larger maze needs too many sweeps or rounds.
    SWEPT_MAZE_CELLS = 20 * 20
    BIT_MAZE_CELLS = 64 * 64
    # A single corridor needs a round for each cell. On a larger grid, it is quicker to walk it.
    BIT_CORRIDOR_CELLS = 18 * 18
    MOVES_FACTOR = 4  # that limit is higher if moves are wanted, since the lanes find them cheaply


cdef struct Labeller:
    const Batch* batch
    const Labels* labels
    Bundle bundle
    bint takes_bits, takes_costs
    BitLanes bits
    CostLanes costs
    Py_ssize_t resting
    bint needs_field  # whether the plan must search the whole map, and not just a pair
    Block* memory  # for a field and its moves, where the caller has no arrays for them
    int8_t[CUBE] moves  # by their numbers
    Py_ssize_t[CUBE] index_steps  # by their numbers


cdef inline int label_items(Batch* batch, const Labels* labels) except -1 nogil:
    cdef Labeller labeller
    cdef Loans lent = batch.scratch.lent
    if batch.count == 0:
        return 0
    begin_labeller(&labeller, batch, labels)
    cdef Py_ssize_t lane, first = 0
    cdef uint64_t solved
    while first < batch.count:
        solved = search_bundle(&labeller, first)
        for lane in range(labeller.bundle.count):
            label_item(&labeller, first + lane, lane if solved >> lane & 1 else -1)
        first += labeller.bundle.count
    finish_backlogs(batch.scratch)
    batch.scratch.work.prefetch = Prefetch(NULL, 0)
    if labeller.memory.size > 1 << 20:  # it is several times the result, so no grid should keep it
        release(labeller.memory)
    batch.scratch.lent = lent
    return 0


cdef inline int begin_labeller(
    Labeller* labeller, Batch* batch, const Labels* labels
) except -1 nogil:
    cdef Map* map = batch.map
    cdef Bundle* bundle = &labeller.bundle
    cdef bint is_stack = batch.masks != NULL
    turn_to(batch, 0)  # which gives a stack's map its shape
    batch.own_starts = borrow_list(batch.scratch)
    batch.own_exits = borrow_list(batch.scratch)
    labeller.batch = batch
    labeller.labels = labels
    labeller.memory = borrow_block(batch.scratch)
    labeller.resting = 0
    # With weights and several starts, only a field makes a route pick the start that
    # policy_stack picks.
    labeller.needs_field = labels.fields != NULL or labels.directions != NULL or (
        batch.routes != NULL and map.has_weights and batch.starts.mask != NULL
    )
    bundle.map = map
    bundle.is_backward = labels.query.is_backward
    bundle.limit = labels.query.limit
    bundle.fill = labels.fill
    bundle.wants_field = labels.fields != NULL or batch.starts.mask != NULL
    bundle.wants_moves = labels.moves != NULL or labels.directions != NULL or batch.routes != NULL
    number_the_moves(labeller, labels.axes)

    cdef Py_ssize_t most_cells = MOST_PAIR_CELLS
    if has_diagonals(map.moves) and not map.has_weights:
        most_cells *= DIAGONAL_CELLS_FACTOR
    cdef bint may_pay = is_stack and (labeller.needs_field or volume(&map.grid) <= most_cells)
    labeller.takes_bits = may_pay and batch.plan.takes[<int>BIT_LANES] and suits_bit_lanes(map)
    labeller.takes_costs = may_pay and batch.plan.takes[<int>COST_LANES] and suits_cost_lanes(map)
    if labeller.takes_bits:
        borrow_bit_lanes(&labeller.bits, map, batch.scratch)
    if labeller.takes_costs:
        borrow_cost_lanes(&labeller.costs, map, bundle.is_backward, batch.scratch)
    return 0


cdef inline void number_the_moves(Labeller* labeller, Py_ssize_t axes) noexcept nogil:
    """A move's number is its place among all that the user's axes permit.

    The map's own axes may differ, since it moves those of length 1 to the front (bitmap.pxd).
    """
    cdef const Map* map = labeller.batch.map
    cdef uint32_t left = map.moves.permitted
    cdef uint32_t users = map.neighbourhood.permitted & (SAME_LEVEL if axes == 2 else EVERY_MOVE)
    cdef Triple offset
    cdef int move, users_move, number
    labeller.bundle.numbers[<int>STAY] = -1
    while left:
        move = take_least(&left)
        offset = unsqueezed(offset_of(move), labeller.batch.shape)
        users_move = STAY + 9 * offset.level + 3 * offset.row + offset.column
        number = bit_count(users & low_bits(users_move))
        labeller.bundle.numbers[move] = number
        labeller.moves[number] = move
        labeller.index_steps[number] = index_step(map.grid.shape, offset_of(move))


cdef inline uint64_t search_bundle(Labeller* labeller, Py_ssize_t first) except? 0 nogil:
    """Bundle the items from `first` on, and return the set of lanes that are solved."""
    cdef const Batch* batch = labeller.batch
    cdef Bundle* bundle = &labeller.bundle
    cdef Py_ssize_t cells = volume_of(batch.shape)
    bundle.count = labeller.bits.count if labeller.takes_bits else BUNDLED
    bundle.count = min(bundle.count, batch.count - first)
    if not labeller.takes_bits and not labeller.takes_costs:
        return 0
    bundle.masks = batch.masks + first * cells
    bundle.masks_end = batch.masks + batch.count * cells
    bundle.costs = <const char*>batch.costs + first * cells * <int>batch.map.weights.cost_type
    bundle.sources = from_item(batch.exits if bundle.is_backward else batch.starts, first, cells)
    bundle.goals = NULL
    if not labeller.needs_field and not bundle.wants_field:  # a pair, searched from its exit
        bundle.goals = batch.starts.values + first
    cdef Py_ssize_t size = size_of_field(batch.map)
    if labeller.labels.fields != NULL:  # their cache misses would take as long as the search
        batch.scratch.work.prefetch = Prefetch(
            <const uint8_t*>labeller.labels.fields + first * size, bundle.count * size
        )
    cdef uint64_t solved = (
        search_with_bits(labeller) if labeller.takes_bits else search_with_costs(labeller)
    )
    if unlikely(batch.plan.keeps_tally):
        add_shared(
            &batch.plan.answers[<int>(BIT_LANES if labeller.takes_bits else COST_LANES)],
            bit_count(solved),
        )
    return solved


cdef inline Indices from_item(Indices ends, Py_ssize_t item, Py_ssize_t cells) noexcept nogil:
    if ends.mask != NULL:
        return Indices(NULL, ends.mask + item * cells, ends.count - item * cells)
    return Indices(ends.values + item, NULL, ends.count - item)


cdef inline uint64_t search_with_bits(Labeller* labeller) except? 0 nogil:
    cdef const Bundle* bundle = &labeller.bundle
    cdef double per_cell = PAIR_CYCLES
    if labeller.resting > 0:
        labeller.resting -= 1
        return 0
    cdef Texture avoided = MOSTLY_CORRIDORS
    cdef Py_ssize_t most_cells = BIT_MAZE_CELLS
    cdef bint may_walk = not has_diagonals(bundle.map.moves)
    if may_walk and volume(&bundle.map.grid) <= BIT_MAZE_CELLS:
        avoided = ONE_CORRIDOR
        most_cells = BIT_CORRIDOR_CELLS * (MOVES_FACTOR if bundle.wants_moves else 1)
    # The first lane stands for all. A wrong guess costs only time: the plan finds the same routes.
    if is_too_winding(labeller, 0, avoided, most_cells):
        return 0
    if labeller.needs_field or bundle.wants_moves:
        per_cell = FIELD_CYCLES + FIRST_MOVE_CYCLES * bundle.wants_moves
    if has_diagonals(bundle.map.moves):
        per_cell *= DIAGONALS_FACTOR
    if labeller.batch.plan.is_forced:
        per_cell = INFINITY
    cdef uint64_t solved = search_bit_lanes(
        &labeller.bits, bundle, ITEM_CYCLES + per_cell * volume(&bundle.map.grid),
        &labeller.batch.scratch.work,
    )
    if 2 * bit_count(solved) < bundle.count:
        labeller.resting = RESTING_BUNDLES
    return solved


cdef inline uint64_t search_with_costs(Labeller* labeller) except? 0 nogil:
    cdef const Bundle* bundle = &labeller.bundle
    # With true lengths and no costs, the plan's jump points are quicker in any maze.
    cdef Py_ssize_t lane, most_cells = 0 if labeller.batch.costs == NULL else SWEPT_MAZE_CELLS
    cdef uint64_t wanted = 0
    for lane in range(bundle.count):
        if not is_too_winding(labeller, lane, MOSTLY_CORRIDORS, most_cells):
            wanted |= one_bit(lane)
    if not wanted:
        return 0
    return search_cost_lanes(&labeller.costs, bundle, wanted, &labeller.batch.scratch.work)


cdef inline bint is_too_winding(
    const Labeller* labeller, Py_ssize_t lane, Texture texture, Py_ssize_t most_cells
) except -1 nogil:
    """Whether a lane's grid has over `most_cells`, and that texture or one with fewer forks.

    To sample that, it loads the grid into the batch's map, which is free while a bundle runs.
    """
    cdef const Batch* batch = labeller.batch
    cdef const uint8_t* mask = labeller.bundle.masks + lane * volume_of(batch.shape)
    if volume_of(batch.shape) <= most_cells or batch.plan.is_forced:
        return False
    load_mask(batch.map, batch.shape, mask, labeller.bundle.masks_end, &batch.scratch.work)
    return sample_texture(&batch.map.grid) <= texture


cdef inline int label_item(Labeller* labeller, Py_ssize_t item, Py_ssize_t lane) except -1 nogil:
    """Write all that is wanted of one item: from its lane or, if that is -1, from the plan."""
    cdef const Batch* batch = labeller.batch
    cdef const Labels* labels = labeller.labels
    cdef const Map* map = batch.map
    if lane < 0:
        turn_to(batch, item)
        list_own_ends(batch.own_starts, batch, batch.starts, item)
        list_own_ends(batch.own_exits, batch, batch.exits, item)
        if not labeller.needs_field:
            return answer_item(batch, item)

    cdef Py_ssize_t cells = volume(&map.grid)
    cdef void* field = NULL if labels.fields == NULL else labels.fields + item * size_of_field(map)
    cdef int8_t* moves = NULL if labels.moves == NULL else labels.moves + item * cells
    if field == NULL:  # and then the caller has no moves either
        field = reserve_lines(labeller.memory, size_of_field(map) + cells)
        moves = <int8_t*>field + size_of_field(map)
    if lane < 0:
        search_by_plan(labeller, field, moves)
    elif labeller.takes_bits:
        write_bit_lane(&labeller.bits, &labeller.bundle, lane, <int32_t*>field, moves)
    else:
        write_cost_lane(&labeller.costs, &labeller.bundle, lane, <double*>field, moves)

    if labels.directions != NULL:
        write_directions(labeller, moves, labels.directions + item * cells * labels.axes)
    if batch.out != NULL:
        follow_moves(labeller, item, field, moves)
    return count_work(&batch.scratch.work, ITEM_CYCLES + cells)


cdef inline int search_by_plan(
    const Labeller* labeller, void* field, int8_t* moves
) except -1 nogil:
    cdef const Batch* batch = labeller.batch
    cdef Query query = labeller.labels.query
    cdef Result result = empty_result()
    cdef Py_ssize_t i, cells = volume(&batch.map.grid)
    cdef uint8_t* arrivals = <uint8_t*>moves
    query.sources = cells_in(batch.own_exits if query.is_backward else batch.own_starts)
    result.field = field
    result.fill = labeller.labels.fill
    if labeller.bundle.wants_moves and batch.map.has_weights:
        query.wanted = TREE
        result.links = memset(arrivals, STAY, cells)
    answer(batch.plan, batch.map, &query, batch.scratch, &result)
    if labeller.bundle.wants_moves and not batch.map.has_weights:
        descend_field(batch.map, &query, <const int32_t*>field, arrivals, &batch.scratch.work)
    for i in range(cells if labeller.bundle.wants_moves else 0):
        moves[i] = labeller.bundle.numbers[CUBE - 1 - arrivals[i]]  # the opposite move
    return 0


cdef inline void write_directions(
    const Labeller* labeller, const int8_t* moves, int8_t* out
) noexcept nogil:
    """Write each cell's move as a number for each axis."""
    cdef Py_ssize_t i, axes = labeller.labels.axes, cells = volume_of(labeller.batch.shape)
    cdef int8_t[CUBE + 1][4] offsets  # by a move's number plus 1
    cdef uint32_t left = labeller.batch.map.moves.permitted | 1 << STAY
    cdef Triple offset
    cdef int move
    while left:
        move = take_least(&left)
        offset = unsqueezed(offset_of(move), labeller.batch.shape)
        offsets[labeller.bundle.numbers[move] + 1] = [offset.level, offset.row, offset.column, 0]
    if axes == 2:  # two loops, each of which copies a constant size
        for i in range(cells):
            memcpy(out + 2 * i, &offsets[moves[i] + 1][1], 2)
    else:
        for i in range(cells):
            memcpy(out + 3 * i, offsets[moves[i] + 1], 3)


cdef inline int follow_moves(
    const Labeller* labeller, Py_ssize_t item, const void* field, const int8_t* moves
) except -1 nogil:
    """Write the minutes from the nearest start, and mark or append its route if that is wanted."""
    cdef const Batch* batch = labeller.batch
    cdef const Map* map = batch.map
    cdef Py_ssize_t cells = volume(&map.grid), length = 0
    cdef Py_ssize_t index = nearest_start(batch, item, field)
    cdef uint8_t* on_route = labeller.labels.on_route
    if on_route != NULL:
        on_route = <uint8_t*>memset(on_route + item * cells, 0, cells)
    if batch.routes == NULL and map.has_weights:
        (<double*>batch.out)[item] = INFINITY if index < 0 else (<const double*>field)[index]
    elif batch.routes == NULL:
        (<int32_t*>batch.out)[item] = TRAPPED if index < 0 else (<const int32_t*>field)[index]
    # Without weights, the minutes tell the route's length, so the loop need not wait to learn it.
    cdef Py_ssize_t most = 0 if index < 0 or not labeller.bundle.wants_moves else cells
    if most and not map.has_weights:
        most = (<const int32_t*>field)[index] + 1
    cdef Triple at
    while length < most:
        if on_route != NULL:
            on_route[index] = 1
        else:
            append(batch.routes, index)
        length += 1
        if length == most or moves[index] < 0:
            break
        if unlikely(map.seams):
            at = position_at(map.grid.shape, Index(index))
            index = index_step(map.grid.shape, end_of_move(map, at, labeller.moves[moves[index]]))
        else:
            index += labeller.index_steps[moves[index]]
    if batch.routes != NULL:
        (<int32_t*>batch.out)[item] = length
    return 0


cdef inline Py_ssize_t nearest_start(
    const Batch* batch, Py_ssize_t item, const void* field
) noexcept nogil:
    """The least Index of those starts that have the fewest minutes, or -1 if none is reached."""
    cdef Py_ssize_t index, nearest = -1, cells = volume_of(batch.shape), first = 0, end = cells
    cdef double minutes, least = INFINITY
    if batch.starts.mask == NULL:
        first = batch.starts.values[item]
        end = first + 1
    for index in range(first, end):
        if batch.starts.mask == NULL or batch.starts.mask[item * cells + index]:
            minutes = read_field(field, Index(index), batch.map.has_weights)
            if 0 <= minutes < least:
                least = minutes
                nearest = index
    return nearest
