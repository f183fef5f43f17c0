"""`Dungeon.farthest_pair`, which is computed from distance fields.

A distance field holds each cell's minutes from the nearest source, or -1 for rock and for cells
that cannot be reached. The backend supplies the fields. The rest is NumPy, so every backend gives
the same results.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

_POSITION_RANGE = 2**31  # more than any position in an array of cells
_NEVER_CENTRAL = 2**31 - 1  # more than any distance


def farthest_pair(
    labels: NDArray[np.int32], field_from: Callable[[Any], NDArray[np.int32]]
) -> tuple[int, int, int] | None:
    """The indices of two connected cells that are farthest apart, and their distance.

    `labels` numbers the regions from 1, with 0 for rock. `field_from(indices)` returns the
    distance field from those sources. The result is None if all is rock.

    This finds the graph's diameter with, as a rule, far fewer searches than one from each cell.
    It keeps the best pair so far, and a bound `upper` for each cell, with this invariant:

        if d(v, w) > best, then d(v, w) <= upper[v] and d(v, w) <= upper[w].

    A cell with upper > best is a candidate. Both ends of any better pair are candidates, so the
    best pair is exact once none is left. At first, `upper` is the size of the region less one.
    A search from a source s then lowers it in two ways, which both keep the invariant:

    - d(v, w) <= d(s, v) + d(s, w), and w is a candidate. So upper[v] need be no more than d(s, v)
      plus the distance from s to the farthest candidate.
    - The best pair now takes account of all distances from s, so upper[s] can be 0.

    The choice of sources affects only the speed. They alternate between the cell with the highest
    `upper`, which is likely to improve the best pair, and the most central cell, which lowers the
    bounds most. The former is always a candidate and then ceases to be one, so the loop ends.
    Regions are not connected to each other, so a single search serves one source in each.
    """
    # The open cells, sorted by region. `lower` and `upper` are parallel to this array.
    cells = np.flatnonzero(labels).astype(np.int64, copy=False)
    if len(cells) == 0:
        return None
    cells = cells[np.argsort(labels.take(cells), kind="stable")]
    region_sizes = np.bincount(labels.take(cells))[1:]
    upper = np.repeat(region_sizes - 1, region_sizes)
    # A lower bound on each cell's distance to its farthest cell. It is least for central cells.
    lower = np.zeros(len(cells), np.int64)
    best_ends = (int(cells[0]), int(cells[0]))
    best_minutes = 0

    for turn in count():
        is_candidate = upper > best_minutes
        if not is_candidate.any():
            break

        # Drop the regions that have no candidate left.
        has_candidate = np.logical_or.reduceat(is_candidate, _region_starts(region_sizes))
        is_kept = np.repeat(has_candidate, region_sizes)
        cells = cells[is_kept]
        lower = lower[is_kept]
        upper = upper[is_kept]
        is_candidate = is_candidate[is_kept]
        region_sizes = region_sizes[has_candidate]
        region_starts = _region_starts(region_sizes)

        if turn % 2 == 0:
            sources = _argmax_by_region(upper, region_starts)
        else:
            sources = _argmax_by_region(-lower, region_starts)
        minutes = field_from(cells[sources]).take(cells).astype(np.int64)

        farthest = int(minutes.argmax())
        if minutes[farthest] > best_minutes:
            region = region_starts.searchsorted(farthest, "right") - 1
            best_ends = (int(cells[sources[region]]), int(cells[farthest]))
            best_minutes = int(minutes[farthest])

        to_farthest_cell = _region_maximum(minutes, region_starts, region_sizes)
        lower = np.maximum(lower, np.maximum(minutes, to_farthest_cell - minutes))
        candidate_minutes = minutes * is_candidate  # 0 for the others; quicker than np.where
        to_farthest_candidate = _region_maximum(candidate_minutes, region_starts, region_sizes)
        upper = np.minimum(upper, minutes + to_farthest_candidate)
        # A second search from the same source would tell nothing new.
        lower[sources] = _NEVER_CENTRAL
        upper[sources] = 0
    return min(best_ends), max(best_ends), best_minutes


def _region_starts(sizes: NDArray[Any]) -> NDArray[Any]:
    """Where each region begins in an array that is sorted by region."""
    starts: NDArray[Any] = np.cumsum(sizes) - sizes
    return starts


def _region_maximum(
    values: NDArray[np.int64], starts: NDArray[Any], sizes: NDArray[Any]
) -> NDArray[np.int64]:
    """For each cell, the highest value in its region."""
    return np.repeat(np.maximum.reduceat(values, starts), sizes)


def _argmax_by_region(scores: NDArray[np.int64], starts: NDArray[Any]) -> NDArray[np.int64]:
    """For each region, the position of its first highest score."""
    # NumPy has no argmax over segments, so each position is packed into the bits below its score.
    # Positions are counted backwards, so that the first wins a tie.
    last = _POSITION_RANGE - 1
    packed = scores * _POSITION_RANGE + (last - np.arange(len(scores)))
    positions: NDArray[np.int64] = last - np.maximum.reduceat(packed, starts) % _POSITION_RANGE
    return positions
