"""Checks the costs of a terrain, or of a stack of them."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from .arrays import as_array, as_mask, copied, is_masked, slabs
from .extra import NDArray, np

if TYPE_CHECKING:
    from ..._base.moves import Costs

_BLOCK_BYTES = 1 << 18  # of costs that are checked at a time, so that the work stays in the cache


class CostRange(NamedTuple):
    """The range of the open cells' costs. If all are free, `least` and `most` are 1."""

    least: float  # above 0
    most: float
    has_free_cells: bool


def checked_costs(costs: object, mask: NDArray[Any]) -> tuple[Costs, NDArray[Any]]:
    """A copy of the costs, and the mask with rock wherever a cost is masked.

    The copy is uint8 if open cells hold integers that fit, and else float32 or float64.
    """
    given = as_array(costs, "costs")
    if given.dtype.kind not in "biuf":
        raise TypeError(f"costs must hold real numbers, not {given.dtype}")
    if given.shape != mask.shape:
        raise ValueError(f"costs has the shape {given.shape}; give it passable's, {mask.shape}")
    if is_masked(given):
        mask = as_mask(np.logical_and(mask, ~np.ma.getmaskarray(given)))
        given = np.asarray(np.ma.filled(given, np.nan if given.dtype.kind == "f" else 0))
    if given.dtype.kind in "iu" and not _fit_bytes(given):
        given = _as_bytes_if_open_cells_fit(given, mask)
    copy = copied(given, _smallest_type(given))
    copy.flags.writeable = False
    return copy, mask


def _fit_bytes(costs: NDArray[Any]) -> bool:
    if costs.dtype.char in "?B" or costs.size == 0:
        return True
    return bool(0 <= costs.min() <= costs.max() < 256)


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


def range_of(costs: Costs, mask: NDArray[np.generic], axes: int) -> CostRange:
    """Refuses a cost in an open cell that is negative or not finite. One grid has `axes` axes."""
    least = inf
    most = 0.0
    has_free_cells = False
    all_costs = costs.reshape(-1)
    all_cells = mask.reshape(-1)
    block = _BLOCK_BYTES // costs.itemsize
    for first in range(0, costs.size, block):
        used = all_costs[first : first + block]
        cells = all_cells[first : first + block]
        if first and least <= used.min() and used.max() <= most:  # nothing new, even in rock
            continue
        low, high = _extremes(used, cells)
        if not 0 < low <= high < inf:  # all is rock, or some cost is 0 or unsound
            is_open = cells != 0
            is_paid = is_open & (used != 0)
            has_free_cells |= not np.array_equal(is_open, is_paid)
            if not is_paid.any():
                continue
            low, high = _extremes(used, is_paid)
        if not 0 < low <= high < inf:
            raise _bad_cost(costs, mask, axes)
        least = min(least, low)
        most = max(most, high)
    if most == 0:
        return CostRange(1, 1, has_free_cells)
    return CostRange(least, most, has_free_cells)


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


def _bad_cost(costs: Costs, mask: NDArray[np.generic], axes: int) -> ValueError:
    is_sound = (costs >= 0) & (costs < inf)
    is_bad = ~is_sound & (mask != 0)
    place = tuple(map(int, np.unravel_index(is_bad.argmax(), costs.shape)))
    item = f"item {place[0]}: " if costs.ndim > axes else ""
    return ValueError(
        f"{item}costs has {costs[place]} in the open cell {place[-axes:]}; make it finite and 0 or"
        " more, or make such cells rock with passable & np.isfinite(costs) & (costs >= 0)"
    )
