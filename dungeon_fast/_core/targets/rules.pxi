# Copies Python's Rules (_rules.py) into a map.

from ..grid.moves cimport EVERY_MOVE, THREE_AXES
from ..grid.weights cimport Weights, unit_weights
from ..model.map cimport Map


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
