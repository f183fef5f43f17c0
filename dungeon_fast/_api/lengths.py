"""Makes the table of the moves' lengths that Weights holds. It needs no NumPy."""

from __future__ import annotations

from itertools import combinations, pairwise
from math import hypot, prod

from .._base.moves import Moves, Weights, long_axes

Lengths = tuple[float, ...]

# Times the minutes of a route, the least difference that the core is sure not to take for a tie.
_LEAST_GAP = 1e-13


def weights_by_spacing(spacing: Lengths, shape: tuple[int, ...], moves: Moves) -> Weights:
    """Weights without costs, by which a move has the length of its straight line."""
    sides = [spacing[axis] for axis in reversed(long_axes(shape))]
    sides += [min(sides, default=1.0)] * (3 - len(sides))  # for the axes that no move goes along
    weights = Weights()
    for axis_bits in range(8):
        crossed = [side for bit, side in enumerate(sides) if axis_bits & (1 << bit)]
        weights.lengths[axis_bits] = hypot(*crossed) if moves.most_axes > 1 else sum(crossed)
    weights.is_strictly_concave = _is_strictly_concave(weights.lengths, shape, moves)
    return weights


def weights_by_axis_count(move_lengths: Lengths, shape: tuple[int, ...], moves: Moves) -> Weights:
    """Weights without costs, from the lengths of the moves along one axis, two and three."""
    by_count = [0.0, *move_lengths[: max(len(long_axes(shape)), 1)]]
    added = [longer - shorter for shorter, longer in pairwise(by_count)]  # by each further axis
    while len(by_count) <= 3:  # for moves that do not exist, the most that stays concave
        by_count.append(by_count[-1] + added[-1])
    weights = Weights()
    weights.lengths = [by_count[axis_bits.bit_count()] for axis_bits in range(8)]
    weights.is_concave = all(first >= second for first, second in pairwise(added))
    weights.is_strictly_concave = _is_strictly_concave(weights.lengths, shape, moves)
    return weights


def _is_strictly_concave(lengths: list[float], shape: tuple[int, ...], moves: Moves) -> bool:
    """Whether each further axis lengthens a move, and by less the more axes the move has.

    Searches that skip moves rely on both. Exact lengths from a spacing always have them, but in
    floats 1e20 + 1 ties with 1e20. So each gap must outlast the rounding of the longest route.
    """
    axes = [1 << bit for bit in range(len(long_axes(shape)))]
    possible = [move for move in range(1, sum(axes) + 1) if move.bit_count() <= moves.most_axes]
    gaps = []
    for move in possible:
        own_axes = [axis for axis in axes if move & axis]
        for axis in own_axes:
            gaps.append(lengths[move] - lengths[move - axis])
        for axis, other in combinations(own_axes, 2):
            added_with_other = lengths[move] - lengths[move - axis]
            added_without = lengths[move - other] - lengths[move - other - axis]
            gaps.append(added_without - added_with_other)
    longest_route = prod(shape) * max((lengths[move] for move in possible), default=0.0)
    return all(gap > _LEAST_GAP * longest_route for gap in gaps)
