"""Checks a terrain's costs and spacing."""

from __future__ import annotations

from math import hypot, inf, ldexp, log2, prod
from typing import TYPE_CHECKING, Any

from ..._base.moves import Moves, Weights, long_axes
from .arrays import as_array, copied, is_masked, slabs
from .extra import NDArray, np

if TYPE_CHECKING:
    from ..._base.moves import Costs

# No move or route may take minutes outside these, where floats lose digits or overflow.
_FEWEST_MINUTES = 1e-290
_MOST_MINUTES = 1e300
_BLOCK_BYTES = 1 << 18  # of costs that are checked at a time, so that the work stays in the cache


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


def checked_costs(costs: object, mask: NDArray[np.generic]) -> Costs:
    """A copy as uint8 if open cells hold integers that fit, else as float32 or float64."""
    shape = mask.shape
    given = as_array(costs, "costs")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"costs must hold real numbers, not {given.dtype}")
    if given.shape != shape:
        raise ValueError(f"costs has the shape {given.shape}; give it passable's, {shape}")
    if is_masked(given):
        given = _unmasked(given, mask)
    if given.dtype.kind in "iu" and not _fit_bytes(given):
        given = _as_bytes_if_open_cells_fit(given, mask)
    copy = copied(given, _smallest_type(given))
    copy.flags.writeable = False
    return copy


def _unmasked(costs: NDArray[Any], mask: NDArray[np.generic]) -> NDArray[Any]:
    """Masked costs become NaN. Integers that are masked only in rock get 0, and keep their type."""
    if costs.dtype.kind == "f":
        return np.asarray(np.ma.filled(costs, np.nan))
    if np.logical_and(np.ma.getmaskarray(costs), mask).any():
        return np.asarray(np.ma.filled(costs.astype(float), np.nan))
    return np.asarray(np.ma.filled(costs, 0))


def _fit_bytes(costs: NDArray[Any]) -> bool:
    return costs.dtype.char in "?B" or bool(0 <= costs.min() <= costs.max() < 256)


def _as_bytes_if_open_cells_fit(costs: NDArray[Any], mask: NDArray[np.generic]) -> NDArray[Any]:
    """Bytes are summed exactly and floats round, which can tip a tie. Rock must have no say."""
    sample = (slice(None, None, 16),) * costs.ndim  # which settles most maps at once
    if not _fit_bytes(costs[sample] * (mask[sample] != 0)):
        return costs
    narrow = np.empty(costs.shape, np.uint8)
    for part in slabs(costs.shape):
        used = costs[part] * (mask[part] != 0)
        if not _fit_bytes(used):
            return costs
        narrow[part] = used
    return narrow


def _smallest_type(costs: NDArray[Any]) -> type[np.generic]:
    if costs.dtype.kind != "f" and _fit_bytes(costs):
        return np.uint8
    if np.can_cast(costs.dtype, np.float32):
        return np.float32
    return np.float64


def _range_of(costs: Costs, mask: NDArray[np.generic]) -> tuple[float, float]:
    """The least and the greatest cost of open cells, which must all be positive and finite."""
    least = inf
    most = 0.0
    all_costs = costs.reshape(-1)
    all_cells = mask.reshape(-1)
    block = _BLOCK_BYTES // costs.itemsize
    for first in range(0, costs.size, block):
        used = all_costs[first : first + block]
        cells = all_cells[first : first + block]
        if first and least <= used.min() and used.max() <= most:  # nothing new, even in rock
            continue
        if not cells.any():
            continue
        low, high = _extremes(used, cells)
        if not 0 < low <= high < inf:
            raise _bad_cost(costs, mask)
        least = min(least, low)
        most = max(most, high)
    if most == 0:  # all is rock
        return 1, 1
    return least, most


def _extremes(costs: Costs, mask: NDArray[np.generic]) -> tuple[float, float]:
    """The least and the greatest cost of open cells. If any is unsound, so is one of these."""
    # Picking out the open cells would take a slow branch for each, so this works on bits. Positive
    # floats are in the same order as their bits, and negative ones and NaN come after infinity.
    bits = costs.view(f"u{costs.itemsize}")
    work = (mask != 0).astype(bits.dtype)
    high = (bits * work).max()
    work -= 1  # all ones in rock, and 0 elsewhere
    work |= bits
    return float(work.min().view(costs.dtype)), float(high.view(costs.dtype))


def _bad_cost(costs: Costs, mask: NDArray[np.generic]) -> ValueError:
    is_sound = (costs > 0) & (costs < inf)
    is_bad = ~is_sound & (mask != 0)
    cell = tuple(map(int, np.unravel_index(is_bad.argmax(), costs.shape)))
    return ValueError(
        f"costs has {costs[cell]} in the open cell {cell}; make it positive and finite,"
        " or make such cells rock with passable & np.isfinite(costs) & (costs > 0)"
    )


def weights_of(
    mask: NDArray[np.generic], costs: Costs | None, spacing: tuple[float, ...], moves: Moves
) -> Weights:
    least, most = (1.0, 1.0) if costs is None else _range_of(costs, mask)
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
    return Weights(_move_lengths(mask.shape, spacing, moves), costs, cheapest=least)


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
