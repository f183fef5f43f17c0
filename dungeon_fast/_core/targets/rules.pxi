# Copies Python's Rules (_rules.py) into a map, and points the core's Graph at their arrays.

from cpython.buffer cimport PyBUF_SIMPLE, PyBUF_STRIDES
from libc.stdint cimport uint8_t, uint32_t

from ..grid.bitmap cimport Grid, cell_at, low_bits, one_bit, volume
from ..grid.cells cimport MAX_CELLS, Triple, index_step
from ..grid.graph cimport (
    FLOAT16, FLOAT32, FLOAT64, UINT8, UINT16, UINT32, UINT64, Graph, GraphMove, PlainMove, Portals,
)
from ..grid.moves cimport EVERY_MOVE, STRAIGHT_MOVES, THREE_AXES, Moves
from ..grid.weights cimport Weights, unit_weights
from ..model.map cimport Map, init_map

cdef dict INTEGER_TYPES = {1: UINT8, 2: UINT16, 4: UINT32, 8: UINT64}  # by their bytes
cdef dict FLOAT_TYPES = {2: FLOAT16, 4: FLOAT32, 8: FLOAT64}


cdef HeldBuffer set_rules(Map* map, object rules):
    """Begin a map. Returns the costs or None, which the caller must hold while the map lives."""
    cdef Weights weights = unit_weights()
    cdef HeldBuffer costs = None
    cdef bint has_weights = rules.lengths is not None
    if has_weights:
        weights.lengths = rules.lengths
        weights.is_concave = rules.is_concave
        weights.is_strictly_concave = rules.is_strictly_concave
    if has_weights and rules.costs is not None:
        costs = hold(rules.costs)
        weights.costs = costs.view.buf
        weights.cost_type = rules.costs.itemsize
        weights.cheapest = rules.cheapest
        weights.has_free_cells = rules.has_free_cells
        weights.averages_costs = rules.average_costs
    cdef int most_axes = rules.most_axes
    cdef Moves moves = Moves(STRAIGHT_MOVES, rules.cut_corners)
    if most_axes > 1:
        moves.permitted = EVERY_MOVE if most_axes == 3 else EVERY_MOVE & ~THREE_AXES
    init_map(map, moves, &weights if has_weights else NULL)
    map.seams = rules.seams
    map.prefers_straight = most_axes > 1 and rules.prefer_straight
    return costs


@cython.final
@cython.internal
cdef class HeldGraph:
    cdef Graph graph
    cdef list buffers

    cdef int load(self, object given, const Grid* grid) except -1:
        cdef Graph* graph = &self.graph
        cdef Py_ssize_t number
        self.buffers = []
        graph.records = <const uint8_t*>self.keep(given.records).buf
        graph.record_size = given.record_size
        graph.cells = volume(grid)
        graph.periods = Triple(
            period_of(grid.shape.level, given.wraps[0]),
            period_of(grid.shape.row, given.wraps[1]),
            period_of(grid.shape.column, given.wraps[2]),
        )
        graph.every_move = low_bits(len(given.moves))
        for number, move in enumerate(given.moves):
            self.load_move(number, move, grid)
        self.load_portals(&graph.forward, given.forward)
        self.load_portals(&graph.backward, given.backward)
        graph.quickest = given.quickest
        graph.per_manhattan = given.per_manhattan
        graph.per_chebyshev = given.per_chebyshev
        return 0

    cdef const Py_buffer* keep(self, object array, int flags=PyBUF_SIMPLE) except NULL:
        cdef HeldBuffer held = hold(array, flags)
        self.buffers.append(held)
        return &held.view

    cdef int load_move(self, int number, object given, const Grid* grid) except -1:
        cdef GraphMove* move = &self.graph.moves[number]
        cdef const Py_buffer* minutes = self.keep(given.minutes, PyBUF_STRIDES)
        cdef dict types = FLOAT_TYPES if given.minutes.dtype.kind == "f" else INTEGER_TYPES
        move.offset = Triple(given.offset[0], given.offset[1], given.offset[2])
        move.type = types[minutes.itemsize]
        move.minutes = <const char*>minutes.buf
        move.strides = Triple(stride_of(minutes, 0), stride_of(minutes, 1), stride_of(minutes, 2))
        if move.type == FLOAT64 and not given.may_wrap and has_one_stride(move, grid.shape):
            self.add_plain_move(number, grid)
        return 0

    cdef void add_plain_move(self, int number, const Grid* grid) noexcept:
        cdef Graph* graph = &self.graph
        cdef const GraphMove* move = &graph.moves[number]
        cdef Py_ssize_t step = index_step(grid.shape, move.offset)
        graph.plain_moves[number] = PlainMove(
            cell_at(grid, move.offset), step, move.minutes, move.strides.column
        )
        graph.are_plain |= one_bit(number)
        graph.least_step = min(graph.least_step, step)
        graph.most_step = max(graph.most_step, step)

    cdef int load_portals(self, Portals* portals, object given) except -1:
        portals.count = len(given.near)
        portals.near = <const uint32_t*>self.keep(given.near).buf
        portals.far = <const uint32_t*>self.keep(given.far).buf
        portals.minutes = <const double*>self.keep(given.minutes).buf
        portals.is_near = <const uint8_t*>self.keep(given.is_near).buf
        return 0


cdef Py_ssize_t period_of(Py_ssize_t side, bint wraps) noexcept:
    return side if wraps else <Py_ssize_t>MAX_CELLS << 2


cdef Py_ssize_t stride_of(const Py_buffer* view, int axis) noexcept:
    return view.strides[axis] if view.shape[axis] > 1 else 0


cdef bint has_one_stride(const GraphMove* move, Triple shape) noexcept:
    """Whether a move's minutes lie at even steps in C order, as a single number does too."""
    cdef Py_ssize_t row = move.strides.column * shape.column
    if shape.row > 1 and move.strides.row != row:
        return False
    return shape.level == 1 or move.strides.level == row * shape.row
