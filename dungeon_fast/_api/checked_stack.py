"""A stack of grids with its rules, checked, which makes the batches of stacks.py."""

from __future__ import annotations

from copy import copy
from math import prod
from typing import TYPE_CHECKING, Any

from .._core.threads import thread_count
from .batches import STEP_ITEMS, Batch, check_open
from .checks.arrays import SLAB_CELLS, as_array, as_mask, is_masked
from .checks.ends import Indices, batch_indices
from .checks.extra import NDArray, np
from .checks.passable import checked_passable
from .rules import Keywords, Rules, unweighted_rules, weighted_rules

if TYPE_CHECKING:
    from .._core.contract import Maps


class Stack:
    def __init__(self, passable: object, keywords: Keywords) -> None:
        costs = None if keywords.costs is None else as_array(keywords.costs, "costs")
        cells = checked_passable(passable, costs, is_stack=True)
        self._count = len(cells)
        self._shape = cells.shape[1:]

        # A broadcast stack holds one map N times, which is then loaded once.
        self._is_one_map = _repeats(cells)
        if costs is not None:
            self._is_one_map &= _repeats(costs) and costs.shape == cells.shape
        if self._is_one_map:
            cells = cells[:1]
        if costs is not None:
            cells = as_mask(cells)
            keywords = keywords._replace(costs=costs[:1] if self._is_one_map else costs)

        if keywords.need_weights():
            self.rules, self._cells = weighted_rules(keywords, cells, self._shape)
        else:
            self.rules = unweighted_rules(keywords, self._shape)
            self._cells = cells

    def batch(self, ends: dict[str, object], threads: int) -> Batch:
        threads = thread_count(threads)
        indices = batch_indices(ends, self._shape, self._count)
        if not self.rules.ignores_rock:
            check_open(indices, self._shape, self._one_cell_of_each)
        if self._is_one_map:
            maps = self.rules.load(as_mask(self._cells[0]), self._shape)
            return Batch(lambda _: maps, self._shape, indices, threads)

        def load_part(part: slice) -> Maps:
            masks = as_mask(self._cells[part])
            return self._rules_of(part).load(masks, self._shape, is_stack=True)

        step = STEP_ITEMS
        if self._cells.itemsize > 1 or not self._cells.flags.c_contiguous:  # as_mask will copy
            step = min(step, max(1, SLAB_CELLS // prod(self._shape)))
        return Batch(load_part, self._shape, indices, threads, step, is_stack=True)

    def _rules_of(self, part: slice) -> Rules:
        """The rules with the costs of that part of the stack alone."""
        if self.rules.weights is None or self.rules.weights.costs is None:
            return self.rules
        weights = copy(self.rules.weights)
        weights.costs = self.rules.weights.costs[part]
        return self.rules._replace(weights=weights)

    def _one_cell_of_each(self, part: slice, indices: Indices) -> NDArray[np.generic]:
        """The cell at `indices[i]` of map `i`, for each map of that part."""
        if self._is_one_map:
            return np.asarray(self._cells[0][np.unravel_index(indices, self._shape)])
        cells = self._cells[part]
        each_map = np.arange(len(cells))
        if cells.flags.c_contiguous:  # spares the divisions of unravel_index
            return np.asarray(cells.reshape(len(cells), -1)[each_map, indices])
        return np.asarray(cells[(each_map, *np.unravel_index(indices, self._shape))])


def _repeats(stack: NDArray[Any]) -> bool:
    if is_masked(stack):  # its mask has strides of its own
        return False
    return stack.ndim > 0 and len(stack) > 1 and stack.strides[0] == 0
