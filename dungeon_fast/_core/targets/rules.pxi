# Copies the rules from Python's Moves and Weights (_base/moves.py) into a map.

from ..grid.weights cimport Weights, unit_weights
from ..model.map cimport Map


cdef HeldBuffer set_rules(Map* map, object moves, object given):
    """Begin a map with these moves, and the `given` weights or None.

    Returns the costs, if there are any. The caller must hold them for as long as the map lives.
    """
    cdef Weights weights = unit_weights()
    cdef HeldBuffer costs = None
    if given is not None:
        weights.lengths = given.lengths
        weights.cheapest = given.cheapest
        weights.has_free_cells = given.has_free_cells
        weights.averages_costs = given.averages_costs
        weights.is_concave = given.is_concave
        weights.is_strictly_concave = given.is_strictly_concave
    if given is not None and given.costs is not None:
        costs = hold(given.costs)
        weights.costs = costs.view.buf
        weights.cost_type = given.costs.itemsize
    init_map(map, Moves(moves.bits, moves.cuts_corners), NULL if given is None else &weights)
    map.seams = moves.seams
    map.prefers_straight = moves.prefers_straight and moves.most_axes > 1
    return costs
