"""A stack of grids with its rules, checked, which makes the batches of stacks.py."""

from __future__ import annotations

from copy import copy
from math import prod
from typing import TYPE_CHECKING, Any

from .._core.threads import thread_count
from .batches import STEP_ITEMS, Batch, check_open, steps
from .checks.arrays import SLAB_CELLS, as_array, as_mask, is_masked
from .checks.cells import none_open
from .checks.ends import Indices, stack_ends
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

    def batch(self, given: dict[str, object], threads: int) -> Batch:
        """`given` has the caller's "starts", "exits" or both."""
        threads = thread_count(threads)
        ends = {name: stack_ends(given[name], name, self._count, self._shape) for name in given}
        if not self.rules.ignores_rock:
            self._check_rock(ends)
        arrays = list(ends.values())
        has_masks = any(each.ndim > 1 for each in arrays)
        is_copied = self._cells.itemsize > 1 or not self._cells.flags.c_contiguous  # by as_mask
        step = STEP_ITEMS
        if has_masks or (is_copied and not self._is_one_map):
            step = min(step, self._items_in_a_slab())
        if self._is_one_map:
            maps = self.rules.load(as_mask(self._cells[0]), self._shape)
            return Batch(
                lambda _: maps,
                self._shape,
                arrays,
                threads,
                step,
                may_share=not has_masks,
            )

        def load_part(part: slice) -> Maps:
            masks = as_mask(self._cells[part])
            return self._rules_of(part).load(masks, self._shape, is_stack=True)

        return Batch(load_part, self._shape, arrays, threads, step, may_share=False)

    def _items_in_a_slab(self) -> int:
        return max(1, SLAB_CELLS // prod(self._shape))

    def _check_rock(self, ends: dict[str, NDArray[Any]]) -> None:
        """As on one grid, a named cell must be open, and a mask of starts must have an open one."""
        for name, cells in ends.items():
            if cells.ndim == 1:
                check_open(cells, name, self._shape, self._one_cell_of_each)
            elif name == "starts":
                self._check_that_each_has_a_start(cells)

    def _check_that_each_has_a_start(self, starts: NDArray[np.bool_]) -> None:
        for part in steps(slice(0, self._count), self._items_in_a_slab()):
            cells = self._cells if self._is_one_map else self._cells[part]
            open_starts = np.logical_and(starts[part], cells)
            has_start = open_starts.reshape(len(open_starts), -1).any(axis=1)
            if not has_start.all():
                item = part.start + int(has_start.argmin())
                raise ValueError(f"item {item}: {none_open('start')}")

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
