"""A stack of grids with its rules, which loads and checks a part at a time.

So beyond its results, a call's memory does not grow with the number of grids, unless an array has
masked cells and must be filled in.
"""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core import backend
from .._core.contract import LANE_CELLS, Maps, Sharing, Stop
from .._core.threads import share, thread_count
from .arrays import FOR_ONE_MAP, as_mask, check_values, is_masked, shaped_passable
from .batches import parts_of
from .ends import checked_ends, checked_indices
from .keywords import as_flag, checked_rules
from .weights import checked_costs, with_terrain_keywords, with_weights

# Takes the maps of a part, that part, its ends (N indices or N masks each), and what stops it.
Job = Callable[[Maps, slice, list[NDArray[Any]], Stop], object]

_COPIED_CELLS = 1 << 20  # the most in a part, if any array must be copied
_PART_GRIDS = 1 << 14
_FEW_CELLS = 1 << 14  # take no longer to search than to cut into parts


class Stack:
    def __init__(
        self,
        passable: object,
        threads: int,
        keywords: tuple[Any, ...],
        terrain: tuple[Any, ...] = (None, None, None, False),
    ) -> None:
        """`keywords` are those of checked_rules(), and `terrain` those of a Terrain alone."""
        costs, spacing, move_lengths, average_costs = terrain
        self._cells = shaped_passable(passable, is_stack=True)
        self._costs = checked_costs(costs, self._cells.shape)
        self._threads = thread_count(threads)
        self.count = len(self._cells)
        self.shape = self._cells.shape[1:]
        self.rules = checked_rules(self.shape, *keywords)
        averages = average_costs is not False and as_flag(average_costs, "average_costs")
        self.is_whole = costs is spacing is move_lengths is None and not averages
        self.dtype = "int32" if self.is_whole else "float64"
        if not self.is_whole:
            self.rules = with_terrain_keywords(self.rules, self.shape, *terrain[1:])
        self.sharing = Sharing.BY_START  # it applies only if the stack is one map

    def run(self, job: Job, **given: object) -> None:
        """Call `job` for each part. `given` has the caller's starts, exits or both.

        This reads every cell. Make the results first, so that too large a call fails at once.
        """
        ends = {name: self._checked_ends(cells, name) for name, cells in given.items()}
        check_values(self._cells, self._costs)
        # A broadcast stack holds one map N times, which is then loaded once.
        # A small one is not, so that its routes are the same as in any other stack.
        is_one_map = _repeats(self._cells) and (self._costs is None or _repeats(self._costs))
        is_one_map = is_one_map and prod(self.shape) > LANE_CELLS
        one_map = self._load(0) if is_one_map else None
        if "exits" in ends and ends["exits"].ndim == 1:
            self.sharing = Sharing.BY_EXIT

        def run_part(part: slice, stop: Stop) -> None:
            maps = one_map or self._load(part)
            job(maps, part, [self._ends_of(maps, part, *each) for each in ends.items()], stop)

        if 0 < self.count * prod(self.shape) <= _FEW_CELLS:
            run_part(slice(0, self.count), None)
            return
        has_masks = any(each.dtype == bool for each in ends.values())
        is_copied = has_masks or not (is_one_map or self._is_read_in_place())
        most = min(_PART_GRIDS, _COPIED_CELLS // prod(self.shape)) if is_copied else _PART_GRIDS
        share(run_part, parts_of(self.count, self.shape, self._threads, most), self._threads)

    def _is_read_in_place(self) -> bool:
        return self._costs is None and self._cells.itemsize == 1 and self._cells.flags.c_contiguous

    def _checked_ends(self, given: Any, name: str) -> Any:
        is_plain = type(given) is np.ndarray and given.dtype.kind == "i"
        if is_plain and given.shape == (self.count, len(self.shape)):  # which a small call feels
            return given
        ends = checked_ends(given, name, self.shape, self._cells.shape)
        if ends.ndim == 2 and len(ends) != self.count:
            hint = f"; {FOR_ONE_MAP}" if self.count == 1 else ""
            raise ValueError(
                f"{name} has {len(ends)} cells; give {self.count}, or one for all, or for several"
                f" in a grid a bool mask{hint}"
            )
        return ends

    def _load(self, items: slice | int) -> Maps:
        rules = self.rules
        mask = as_mask(self._cells[items])
        if not self.is_whole:
            costs = None if self._costs is None else self._costs[items]
            rules, mask = with_weights(rules, self.shape, mask, costs, getattr(items, "start", 0))
        return backend.core.load(mask, self.shape, rules, isinstance(items, slice))

    def _ends_of(self, maps: Maps, part: slice, name: str, ends: NDArray[Any]) -> NDArray[Any]:
        """As on one grid, a named cell must be open, and a mask of starts must have an open one."""
        if ends.ndim > 2:
            masks = np.ascontiguousarray(ends[part])
            if name == "starts" and not self.rules.ignores_rock:
                self._check_that_each_has_a_start(masks, part)
            return masks
        cells = ends[part] if ends.ndim == 2 else ends[None].repeat(part.stop - part.start, axis=0)
        may_be_rock = self.rules.ignores_rock
        return checked_indices(maps, cells, name, self.shape, may_be_rock, first_item=part.start)

    def _check_that_each_has_a_start(self, starts: NDArray[np.bool_], part: slice) -> None:
        open_starts = np.logical_and(starts, self._cells[part])
        if self._costs is not None and is_masked(self._costs):
            open_starts &= ~np.ma.getmaskarray(self._costs[part])
        has_start = open_starts.reshape(len(starts), -1).any(axis=1)
        if not has_start.all():
            item = part.start + int(has_start.argmin())
            raise ValueError(
                f"item {item}: there is no start; give a mask that covers an open cell"
            )


def _repeats(stack: NDArray[Any]) -> bool:
    """A masked array's mask has strides of its own, so it never counts."""
    return stack.strides[0] == 0 and len(stack) > 1 and not is_masked(stack)
