"""The minutes between starts and exits that broadcast, as for a matrix of distances.

The pairs are never all written out. They are taken a part at a time, in an order that keeps those
with a common end together, so that the backend can answer each such group by one search.
"""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

from .._cells import cell_at
from .._core.sharing import Sharing
from .._core.threads import share
from .batches import STEP_ITEMS, Batch, pieces_for, steps
from .checks.cells import in_rock
from .checks.ends import Indices, item_name, nested_indices
from .checks.extra import NDArray, np

if TYPE_CHECKING:
    from .._core.contract import Maps
    from .rules import Rules

_PART_PAIRS = 1 << 14  # in one call of the backend, unless one group has more


def escape_times(
    maps: Maps, shape: tuple[int, ...], rules: Rules, starts: object, exits: object, threads: int
) -> NDArray[Any]:
    """Check a caller's starts and exits, and find the minutes in their broadcast shape."""
    ends = [nested_indices(starts, shape, "starts"), nested_indices(exits, shape, "exits")]
    pairs = _broadcast(*ends)
    if pairs[0].ndim > 1 and not rules.ignores_rock:
        _refuse_rock(maps, shape, ends[0], "starts")
        _refuse_rock(maps, shape, ends[1], "exits")
    if pairs[0].ndim > 1 and min(ends[0].size, ends[1].size) < pairs[0].size:
        minutes = np.empty(pairs[0].shape, rules.minutes.dtype)
        sharing = Sharing.BY_START if ends[0].size <= ends[1].size else Sharing.BY_EXIT
        _fill_by_groups(maps, shape, pairs, sharing, minutes, threads)
        return minutes
    flat_pairs = [each.reshape(-1) for each in pairs]
    batch = Batch.on_grid(maps, shape, flat_pairs, rules.ignores_rock, threads)
    return batch.escape_times(rules.minutes.dtype).reshape(pairs[0].shape)


def _broadcast(starts: Indices, exits: Indices) -> list[Indices]:
    try:
        common = np.broadcast(starts, exits).shape
    except ValueError:
        if starts.ndim == exits.ndim == 1:
            cause = (
                f"exits has {len(exits)} cells; give {len(starts)}, or one for all;"
                " for each start with each exit, pass starts[:, None]"
            )
        else:
            cause = (
                "starts and exits do not broadcast: without their last axes, their shapes are"
                f" {starts.shape} and {exits.shape}"
            )
        raise ValueError(cause) from None
    ends = starts, exits
    return [each if each.shape == common else np.broadcast_to(each, common) for each in ends]


def _refuse_rock(maps: Maps, shape: tuple[int, ...], cells: Indices, name: str) -> None:
    first = maps.mask(cells.reshape(-1)).find(0)
    if first >= 0:
        item = item_name(name, np.unravel_index(first, cells.shape))
        raise in_rock(item, cell_at(int(cells.flat[first]), shape))


def _fill_by_groups(
    maps: Maps,
    shape: tuple[int, ...],
    pairs: list[Indices],
    sharing: Sharing,
    minutes: NDArray[Any],
    threads: int,
) -> None:
    """Fill `minutes`. A group is the pairs that repeat one cell of the side in `sharing`."""
    shared = pairs[0] if sharing == Sharing.BY_START else pairs[1]
    repeating = [axis for axis in range(shared.ndim) if shared.strides[axis] == 0]
    order = [axis for axis in range(shared.ndim) if axis not in repeating] + repeating
    starts, exits, out = (each.transpose(order) for each in (*pairs, minutes))
    group = prod(shared.shape[axis] for axis in repeating)
    step = min(max(_PART_PAIRS // group, 1) * group, STEP_ITEMS)
    pieces = pieces_for(minutes.size // group, shape, threads)

    def run_piece(i: int, stop: list[bool]) -> None:
        for part in steps(slice(pieces[i].start * group, pieces[i].stop * group), step):
            if stop:
                return
            found = np.empty(part.stop - part.start, minutes.dtype)
            maps.minutes(starts.flat[part], exits.flat[part], found, sharing, stop)
            out.flat[part] = found

    share(run_piece, range(len(pieces)), threads)
