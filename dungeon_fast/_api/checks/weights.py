"""Checks a terrain's costs and spacing."""

from __future__ import annotations

from math import hypot, inf, prod
from typing import Any

from ..._base.moves import Moves, Weights, long_axes
from .arrays import as_array, copied, is_masked, slabs
from .extra import NDArray, np

# No move or route may take minutes outside these, where floats lose digits or overflow.
_FEWEST_MINUTES, _MOST_MINUTES = 1e-290, 1e300


def checked_spacing(spacing: Any, axes: int) -> tuple[float, ...]:
    given = as_array(1 if spacing is None else spacing, "spacing")
    if given.dtype.kind not in "iuf":
        raise TypeError(f"spacing must hold numbers, not {given.dtype}")
    if given.shape not in ((), (axes,)):
        raise ValueError(f"spacing has the shape {given.shape}; give one number, or {axes}")
    given = np.ma.filled(given.astype(float), np.nan) if is_masked(given) else given
    lengths = tuple(np.broadcast_to(given, axes).astype(float).tolist())
    if not all(0 < length < inf for length in lengths):
        raise ValueError(f"spacing must be positive and finite, not {lengths}")
    return lengths


def checked_costs(costs: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    """A copy in the smallest type that the core has for them. Masked costs become NaN."""
    given = as_array(costs, "costs")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"costs must hold real numbers, not {given.dtype}")
    if given.shape != shape:
        raise ValueError(f"costs has the shape {given.shape}; give it passable's, {shape}")
    if is_masked(given):
        given = np.ma.filled(given.astype(float), np.nan)
    kind: Any = np.float32 if np.can_cast(given.dtype, np.float32) else np.float64
    if given.dtype.char in "?B" or (
        given.dtype.kind != "f" and 0 <= given.min() <= given.max() < 256
    ):
        kind = np.uint8
    copy = copied(given, kind)
    copy.flags.writeable = False
    return copy


def _range_of(costs: NDArray[Any], mask: NDArray[Any]) -> tuple[float, float]:
    """Bounds on the costs of open cells, which must all be sound."""
    least, most = inf, 0.0
    for part in slabs(costs.shape):
        used = costs[part]
        if not 1e-30 < used.min() <= used.max() < 1e30:  # rock seldom needs to be left out
            used = used[mask[part] != 0]
        if used.size and not 0 < used.min() <= used.max() < inf:
            is_bad = ~((costs > 0) & (costs < inf)) & (mask != 0)
            cell = tuple(map(int, np.unravel_index(is_bad.argmax(), costs.shape)))
            raise ValueError(
                f"costs has {costs[cell]} in the open cell {cell}; make it positive and finite,"
                " or make such cells rock with passable & np.isfinite(costs) & (costs > 0)"
            )
        if used.size:
            least, most = min(least, float(used.min())), max(most, float(used.max()))
    return (least, most) if most else (1, 1)


def weights_of(
    mask: NDArray[Any], costs: NDArray[Any] | None, spacing: tuple[float, ...], moves: Moves
) -> Weights:
    least, most = (1.0, 1.0) if costs is None else _range_of(costs, mask)
    if (
        least * min(spacing) < _FEWEST_MINUTES
        or most * sum(spacing) * prod(mask.shape) > _MOST_MINUTES
    ):
        raise ValueError("costs times spacing is too small or too large for float64; rescale them")
    sides = [spacing[axis] for axis in reversed(long_axes(mask.shape))]
    sides += [min(sides, default=1.0)] * (3 - len(sides))
    parts = ([side for bit, side in enumerate(sides) if axes >> bit & 1] for axes in range(8))
    return Weights(
        [hypot(*part) if moves.most_axes > 1 else sum(part) for part in parts], costs, least
    )
