"""Checks the keywords that only a Terrain has, and makes the core's Weights of them."""

from __future__ import annotations

from itertools import combinations, pairwise
from math import hypot, inf, ldexp, log2, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._base.moves import Moves, Weights, long_axes
from .arrays import as_array, is_masked
from .costs import CostRange, checked_costs, range_of
from .extra import NDArray, np
from .options import checked_flag

if TYPE_CHECKING:
    from ..._base.moves import Costs

Lengths = tuple[float, ...]

# No move or route may take minutes outside these, where floats lose digits or overflow.
_FEWEST_MINUTES = 1e-290
MOST_MINUTES = 1e300
_ROUNDING = 1 + 1e-12  # by which 2.1 may pass 0.7 + 1.4
# Times the minutes of a route, the least difference that the core is sure not to take for a tie.
_LEAST_GAP = 1e-13


class Ground(NamedTuple):
    """The keywords that only a Terrain has, checked, and in the form that it reads them back."""

    costs: Costs | None
    spacing: Lengths
    move_lengths: Lengths | None
    average_costs: bool


def checked_ground(
    keywords: tuple[Any, Any, Any, Any], mask: NDArray[Any], axes: int, moves: Moves
) -> tuple[Ground, NDArray[Any]]:
    """Check (costs, spacing, move_lengths, average_costs) for a grid of `axes` axes, or a stack.

    Also returns the mask, with rock wherever a cost is masked.
    """
    costs, spacing, move_lengths, average_costs = keywords
    if spacing is not None and move_lengths is not None:
        raise ValueError("spacing and move_lengths both set the length of a move; give only one")
    own_spacing = _checked_spacing(spacing, axes)
    own_lengths = None if move_lengths is None else _checked_move_lengths(move_lengths, moves)
    own_costs = None
    if costs is not None:
        own_costs, mask = checked_costs(costs, mask)
    averages = checked_flag(average_costs, "average_costs")
    return Ground(own_costs, own_spacing, own_lengths, averages), mask


def _checked_spacing(spacing: object, axes: int) -> Lengths:
    if spacing is None:
        return (1.0,) * axes
    given = _as_numbers(spacing, "spacing")
    if given.shape not in ((), (axes,)):
        raise ValueError(f"spacing has the shape {given.shape}; give one number, or {axes}")
    return _positive(np.broadcast_to(given, axes), "spacing")


def _checked_move_lengths(move_lengths: object, moves: Moves) -> Lengths:
    given = _as_numbers(move_lengths, "move_lengths")
    if given.shape != (moves.most_axes,):
        kinds = ("one axis", "one and two axes", "one, two and three axes")[moves.most_axes - 1]
        raise ValueError(
            f"move_lengths has the shape {given.shape}; with this connectivity, moves go along"
            f" {kinds}, so give a sequence of {moves.most_axes}, or another connectivity"
        )
    lengths = _positive(given, "move_lengths")
    for before, length in pairwise(lengths):
        if not before <= length <= (before + lengths[0]) * _ROUNDING:
            raise ValueError(
                f"in move_lengths {lengths}, {length} must lie between the length before it,"
                f" {before}, and that plus a straight move, {before + lengths[0]}"
            )
    return lengths


def _as_numbers(value: object, name: str) -> NDArray[np.float64]:
    given = as_array(value, name)
    if given.dtype.kind not in "iuf":
        raise TypeError(f"{name} must hold numbers, not {given.dtype}")
    numbers = given.astype(float)
    return np.asarray(np.ma.filled(numbers, np.nan)) if is_masked(numbers) else numbers


def _positive(numbers: NDArray[np.float64], name: str) -> Lengths:
    lengths = tuple(numbers.tolist())
    if not all(0 < length < inf for length in lengths):
        raise ValueError(f"{name} must be positive and finite, not {lengths}")
    return lengths


def weights_of(ground: Ground, mask: NDArray[Any], shape: tuple[int, ...], moves: Moves) -> Weights:
    """Make the core's Weights, and check the values of the costs. `shape` is that of one grid."""
    costs = ground.costs
    lengths = ground.spacing if ground.move_lengths is None else ground.move_lengths
    if costs is None:
        least, most, has_free_cells = CostRange(1, 1, has_free_cells=False)
    else:
        least, most, has_free_cells = range_of(costs, mask, len(shape))

    quickest_move = least * min(lengths)
    slowest_route = most * sum(lengths) * prod(shape)
    if quickest_move < _FEWEST_MINUTES or slowest_route > MOST_MINUTES:
        name = "spacing" if ground.move_lengths is None else "move_lengths"
        raise ValueError(f"costs times {name} is too small or too large for float64; rescale them")
    if costs is not None:
        shift = _balancing_shift(least, most, lengths, prod(shape))
        if shift:  # powers of two are exact, so each length times each cost stays as it was
            with np.errstate(all="ignore"):  # a cost in rock may be anything
                costs = np.ldexp(costs, shift, dtype=np.float64)
            least = ldexp(least, shift)
            lengths = tuple(ldexp(length, -shift) for length in lengths)

    weights = Weights(costs, cheapest=least)
    weights.has_free_cells = has_free_cells
    weights.averages_costs = ground.average_costs and costs is not None
    if ground.move_lengths is None:
        weights.lengths = _lengths_by_spacing(lengths, shape, moves)
    else:
        _set_lengths_by_count(weights, lengths[: max(len(long_axes(shape)), 1)])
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


def _balancing_shift(least: float, most: float, lengths: Lengths, cells: int) -> int:
    """The power of two to move from the lengths to the costs; 0 for all but extreme ones.

    The core may add up lengths alone, or costs alone, before it multiplies. So each must stay
    between _FEWEST_MINUTES and MOST_MINUTES by itself. Their products are known to, so if the costs
    are too large the lengths are small, and the reverse. The bounds leave room for the rounding.
    """
    bottom = log2(_FEWEST_MINUTES)
    top = log2(MOST_MINUTES / cells)
    lowest = max(bottom - log2(least), log2(sum(lengths)) - top)
    highest = min(top - log2(most), log2(min(lengths)) - bottom)
    return round(min(max(0, lowest), highest))


def _lengths_by_spacing(spacing: Lengths, shape: tuple[int, ...], moves: Moves) -> list[float]:
    """The table that Weights.lengths describes."""
    sides = [spacing[axis] for axis in reversed(long_axes(shape))]
    sides += [min(sides, default=1.0)] * (3 - len(sides))  # for the axes that no move goes along
    lengths = []
    for axis_bits in range(8):
        crossed = [side for bit, side in enumerate(sides) if axis_bits & (1 << bit)]
        lengths.append(hypot(*crossed) if moves.most_axes > 1 else sum(crossed))
    return lengths


def _set_lengths_by_count(weights: Weights, move_lengths: Lengths) -> None:
    """The same table, from the lengths of the moves along one axis, two and three."""
    by_count = [0.0, *move_lengths]
    added = [longer - shorter for shorter, longer in pairwise(by_count)]  # by each further axis
    weights.is_concave = all(first >= second for first, second in pairwise(added))
    while len(by_count) <= 3:  # for moves that do not exist, the most that stays concave
        by_count.append(by_count[-1] + added[-1])
    weights.lengths = [by_count[axis_bits.bit_count()] for axis_bits in range(8)]
