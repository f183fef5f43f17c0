"""A stack of grids with its rules, checked, which makes the batches of stacks.py."""

from __future__ import annotations

from copy import copy
from math import prod
from typing import TYPE_CHECKING, Any

from .._base.moves import Weights
from .._core import backend
from .._core.threads import thread_count
from .batches import STEP_ITEMS, Batch, check_open
from .checks.arrays import STEP, as_array, as_mask, is_masked
from .checks.ends import Indices, batch_indices
from .checks.extra import NDArray, np
from .checks.options import GroundKeywords, checked_flag, checked_moves, ignores_rock
from .checks.passable import checked_passable

if TYPE_CHECKING:
    from .._core.contract import Maps


class Stack:
    def __init__(
        self,
        passable: object,
        connectivity: object,
        cut_corners: object,
        wrap: object,
        prefer_straight: object,
        ground: GroundKeywords,
    ) -> None:
        if ground.costs is not None:
            ground = ground._replace(costs=as_array(ground.costs, "costs"))
        self._cells = checked_passable(passable, ground.costs, is_stack=True)
        self._count = len(self._cells)
        self._shape = self._cells.shape[1:]
        self._moves = checked_moves(self._shape, connectivity, cut_corners, wrap, prefer_straight)
        self._weights: Weights | None = None
        self.minutes_type = "int32"

        # A broadcast stack holds one map N times, which is then loaded once.
        self._is_one_map = _repeats(self._cells)
        if ground.costs is not None:
            self._is_one_map &= _repeats(ground.costs) and ground.costs.shape == self._cells.shape
        if _is_any_given(ground):
            self._add_weights(ground)

    def _add_weights(self, keywords: GroundKeywords) -> None:
        from .checks.weights import checked_ground, weights_of

        if self._moves.prefers_straight:
            raise ValueError(
                "prefer_straight is for moves of a minute each, as in a Dungeon; it cannot be"
                " combined with costs, spacing, move_lengths or average_costs"
            )
        if self._is_one_map:
            self._cells = self._cells[:1]
        if keywords.costs is not None:
            self._cells = as_mask(self._cells)
            if self._is_one_map:
                keywords = keywords._replace(costs=keywords.costs[:1])
        ground, self._cells = checked_ground(keywords, self._cells, len(self._shape), self._moves)
        self._weights = weights_of(ground, self._cells, self._shape, self._moves)
        self.minutes_type = "float64"

    def batch(self, ends: dict[str, object], ends_in_rock: object, threads: int) -> Batch:
        threads = thread_count(threads)
        core = backend.core
        indices = batch_indices(ends, self._shape, self._count)
        if not ignores_rock(ends_in_rock):
            check_open(indices, self._shape, self._one_cell_of_each)
        if self._is_one_map:
            maps = core.load(as_mask(self._cells[0]), self._shape, self._moves, self._weights)
            return Batch(lambda _: maps, self._shape, indices, threads)

        def load_part(part: slice) -> Maps:
            masks = as_mask(self._cells[part])
            return core.load(masks, self._shape, self._moves, self._weights_of(part), is_stack=True)

        step = STEP_ITEMS
        if self._cells.itemsize > 1 or not self._cells.flags.c_contiguous:  # as_mask will copy
            step = min(step, max(1, STEP // prod(self._shape)))
        return Batch(load_part, self._shape, indices, threads, step, is_stack=True)

    def _weights_of(self, part: slice) -> Weights | None:
        if self._weights is None or self._weights.costs is None:
            return self._weights
        weights = copy(self._weights)
        weights.costs = self._weights.costs[part]
        return weights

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


def _is_any_given(keywords: GroundKeywords) -> bool:
    arrays = keywords.costs, keywords.spacing, keywords.move_lengths
    averages = checked_flag(keywords.average_costs, "average_costs")
    return averages or any(array is not None for array in arrays)
