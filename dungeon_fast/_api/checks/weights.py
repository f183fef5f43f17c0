"""Checks the keywords that only a Terrain has, and makes the core's Weights of them."""

from __future__ import annotations

from itertools import pairwise
from math import inf, ldexp, log2, prod
from typing import TYPE_CHECKING, Any, NamedTuple

from ..._base.moves import Moves, Weights
from ..lengths import Lengths, weights_by_axis_count, weights_by_spacing
from .arrays import as_array, is_masked
from .costs import CostRange, checked_costs, range_of
from .extra import NDArray, np
from .options import checked_flag

if TYPE_CHECKING:
    from ..._base.moves import Costs

# No move or route may take minutes outside these, where floats lose digits or overflow.
FEWEST_MINUTES = 1e-290
MOST_MINUTES = 1e300
_ROUNDING = 1 + 1e-12  # by which 2.1 may pass 0.7 + 1.4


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
    if quickest_move < FEWEST_MINUTES or slowest_route > MOST_MINUTES:
        name = "spacing" if ground.move_lengths is None else "move_lengths"
        raise ValueError(f"costs times {name} is too small or too large for float64; rescale them")
    if costs is not None:
        shift = _balancing_shift(least, most, lengths, prod(shape))
        if shift:  # powers of two are exact, so each length times each cost stays as it was
            with np.errstate(all="ignore"):  # a cost in rock may be anything
                costs = np.ldexp(costs, shift, dtype=np.float64)
            least = ldexp(least, shift)
            lengths = tuple(ldexp(length, -shift) for length in lengths)

    if ground.move_lengths is None:
        weights = weights_by_spacing(lengths, shape, moves)
    else:
        weights = weights_by_axis_count(lengths, shape, moves)
    weights.costs = costs
    weights.cheapest = least
    weights.has_free_cells = has_free_cells
    weights.averages_costs = ground.average_costs and costs is not None
    return weights


def _balancing_shift(least: float, most: float, lengths: Lengths, cells: int) -> int:
    """The power of two to move from the lengths to the costs; 0 for all but extreme ones.

    The core may add up lengths alone, or costs alone, before it multiplies. So each must stay
    between FEWEST_MINUTES and MOST_MINUTES by itself. Their products are known to, so if the costs
    are too large the lengths are small, and the reverse. The bounds leave room for the rounding.
    """
    bottom = log2(FEWEST_MINUTES)
    top = log2(MOST_MINUTES / cells)
    lowest = max(bottom - log2(least), log2(sum(lengths)) - top)
    highest = min(top - log2(most), log2(min(lengths)) - bottom)
    return round(min(max(0, lowest), highest))
