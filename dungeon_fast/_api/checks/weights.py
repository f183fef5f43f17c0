"""Checks a terrain's lengths, and makes the core's weights of them and the costs."""

from __future__ import annotations

from math import hypot, inf, ldexp, log2, prod
from typing import TYPE_CHECKING

from ..._base.moves import Moves, Weights, long_axes
from .arrays import as_array, is_masked
from .costs import CostRange, range_of
from .extra import NDArray, np

if TYPE_CHECKING:
    from ..._base.moves import Costs

# No move or route may take minutes outside these, where floats lose digits or overflow.
_FEWEST_MINUTES = 1e-290
_MOST_MINUTES = 1e300


def checked_spacing(spacing: object, axes: int) -> tuple[float, ...]:
    given = as_array(1 if spacing is None else spacing, "spacing")
    if given.dtype.kind not in "iuf":
        raise TypeError(f"spacing must hold numbers, not {given.dtype}")
    if given.shape not in ((), (axes,)):
        raise ValueError(f"spacing has the shape {given.shape}; give one number, or {axes}")
    if is_masked(given):
        given = np.ma.filled(given.astype(float), np.nan)
    lengths = tuple(np.broadcast_to(given, axes).astype(float).tolist())
    if not all(0 < length < inf for length in lengths):
        raise ValueError(f"spacing must be positive and finite, not {lengths}")
    return lengths


def weights_of(
    mask: NDArray[np.generic], costs: Costs | None, spacing: tuple[float, ...], moves: Moves
) -> Weights:
    least, most, has_free_cells = (
        CostRange(1, 1, False) if costs is None else range_of(costs, mask, mask.ndim)
    )
    quickest_move = least * min(spacing)
    slowest_route = most * sum(spacing) * prod(mask.shape)
    if quickest_move < _FEWEST_MINUTES or slowest_route > _MOST_MINUTES:
        raise ValueError("costs times spacing is too small or too large for float64; rescale them")
    if costs is not None:
        shift = _balancing_shift(least, most, spacing, prod(mask.shape))
        if shift:  # powers of two are exact, so each length times each cost stays as it was
            with np.errstate(all="ignore"):  # a cost in rock may be anything
                costs = np.ldexp(costs, shift, dtype=np.float64)
            least = ldexp(least, shift)
            spacing = tuple(ldexp(length, -shift) for length in spacing)
    return Weights(
        _move_lengths(mask.shape, spacing, moves), costs, cheapest=0 if has_free_cells else least
    )


def _balancing_shift(least: float, most: float, spacing: tuple[float, ...], cells: int) -> int:
    """The power of two to move from the lengths to the costs; 0 for all but extreme ones.

    The core may add up lengths alone, or costs alone, before it multiplies. So each must keep to
    the range of the minutes. As their products do, some shift achieves that. It is rounded, which
    the range has room for.
    """
    bottom = log2(_FEWEST_MINUTES)
    top = log2(_MOST_MINUTES / cells)
    lowest = max(bottom - log2(least), log2(sum(spacing)) - top)
    highest = min(top - log2(most), log2(min(spacing)) - bottom)
    return round(min(max(0, lowest), highest))


def _move_lengths(shape: tuple[int, ...], spacing: tuple[float, ...], moves: Moves) -> list[float]:
    """The table that Weights.lengths describes."""
    sides = [spacing[axis] for axis in reversed(long_axes(shape))]
    sides += [min(sides, default=1.0)] * (3 - len(sides))  # for the axes that no move goes along
    lengths = []
    for axis_bits in range(8):
        crossed = [side for bit, side in enumerate(sides) if axis_bits & (1 << bit)]
        lengths.append(hypot(*crossed) if moves.most_axes > 1 else sum(crossed))
    return lengths
