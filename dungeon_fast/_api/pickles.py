"""The formats in which grids are pickled, and the checks of a state, part by part."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, TypeGuard

from .._base.errors import damaged_pickle, versioned_state
from .._base.moves import CONNECTIVITIES, Moves
from .._base.shape import MAX_CELLS
from .checks.options import GroundKeywords, checked_moves, ignores_rock

if TYPE_CHECKING:
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import NDArray

# A state is a tuple: its format's number, and then these parts. A released format never changes.
_CELLS = "shape", "cells", "starts", "exits"
_DUNGEON_2 = *_CELLS, "connectivity", "cut_corners"
_TERRAIN_1 = *_DUNGEON_2, "costs", "spacing"
_FORMATS: dict[str, dict[int, tuple[str, ...]]] = {
    "Dungeon": {
        1: _CELLS,
        2: _DUNGEON_2,
        3: (*_DUNGEON_2, "wrap", "ends_in_rock", "prefer_straight"),
    },
    "Terrain": {
        1: _TERRAIN_1,
        2: (*_TERRAIN_1, "wrap", "ends_in_rock", "move_lengths", "average_costs"),
    },
}
_COST_TYPES = "|u1", "<f4", ">f4", "<f8", ">f8"


def newest_state(class_name: str, value_of: Callable[[str], object]) -> tuple[object, ...]:
    """The state to pickle. `value_of` gives each part by its name."""
    version = max(_FORMATS[class_name])
    return version, *map(value_of, _FORMATS[class_name][version])


class GridState:
    """The parts that a Dungeon and a Terrain share. If one is malformed, a ValueError says so.

    A keyword that the state's format lacks has its default.
    """

    def __init__(self, state: object, class_name: str) -> None:
        self._class_name = class_name
        formats = _FORMATS[class_name]
        version, (_, *parts) = versioned_state(state, class_name, max(formats))
        if len(parts) != len(formats[version]):
            raise self._damaged("number of parts")
        self._parts = dict(zip(formats[version], parts, strict=True))
        self.shape = self._checked_shape()
        self.mask = self._checked_mask()
        self.starts = self._checked_ends("starts")
        self.exits = self._checked_ends("exits")
        self.moves = self._checked_moves()
        try:
            self.ignores_rock = ignores_rock(self._parts.get("ends_in_rock", "raise"))
        except ValueError as error:
            raise self._damaged("ends_in_rock") from error

    def _damaged(self, part: str) -> ValueError:
        return damaged_pickle(self._class_name, part)

    def _checked_shape(self) -> tuple[int, ...]:
        shape = self._parts["shape"]
        if not _are_ints(shape) or len(shape) not in (2, 3):
            raise self._damaged("shape")
        if min(shape) < 1 or prod(shape) > MAX_CELLS:
            raise self._damaged("shape")
        return tuple(shape)

    def _checked_mask(self) -> bytes:
        mask = self._parts["cells"]
        if not isinstance(mask, bytes) or len(mask) != prod(self.shape):
            raise self._damaged("cells")
        return mask

    def _checked_ends(self, part: str) -> list[int]:
        ends = self._parts[part]
        if not _are_ints(ends) or not all(0 <= index < len(self.mask) for index in ends):
            raise self._damaged(part)
        keeps_ends_in_rock = "ends_in_rock" in self._parts
        if not keeps_ends_in_rock and not all(self.mask[index] for index in ends):
            raise self._damaged(part)
        return list(ends)

    def _checked_flag(self, part: str) -> bool:
        flag = self._parts.get(part, False)
        if not isinstance(flag, bool):
            raise self._damaged(part)
        return flag

    def _checked_moves(self) -> Moves:
        known = CONNECTIVITIES[len(self.shape)]
        connectivity = self._parts.get("connectivity", min(known))
        if type(connectivity) is not int or connectivity not in known:
            raise self._damaged("connectivity")
        wrap = self._parts.get("wrap", (False,) * len(self.shape))
        if not isinstance(wrap, tuple) or list(map(type, wrap)) != [bool] * len(self.shape):
            raise self._damaged("wrap")
        cut_corners = self._checked_flag("cut_corners")
        prefer_straight = self._checked_flag("prefer_straight")
        return checked_moves(self.shape, connectivity, cut_corners, wrap, prefer_straight)


class TerrainState(GridState):
    """Checks only the form of the costs and the lengths. Loading them checks their values."""

    def __init__(self, state: object) -> None:
        super().__init__(state, "Terrain")
        spacing: tuple[float, ...] | None = self._checked_lengths("spacing", len(self.shape))
        move_lengths = None
        if self._parts.get("move_lengths") is not None:
            move_lengths = self._checked_lengths("move_lengths", self.moves.most_axes)
            if spacing == (1,) * len(self.shape):  # as it reads back when it was not given
                spacing = None
        average_costs = self._checked_flag("average_costs")
        self.ground = GroundKeywords(self._checked_costs(), spacing, move_lengths, average_costs)

    def _checked_costs(self) -> NDArray[np.generic] | None:
        from .checks.extra import np

        costs = self._parts["costs"]
        if costs is None:
            return None
        if not isinstance(costs, tuple) or len(costs) != 2:
            raise self._damaged("costs")
        dtype, values = costs
        if not isinstance(dtype, str) or dtype not in _COST_TYPES:
            raise self._damaged("costs")
        size = len(self.mask) * np.dtype(dtype).itemsize
        if not isinstance(values, bytes) or len(values) != size:
            raise self._damaged("costs")
        return np.frombuffer(values, dtype).reshape(self.shape)

    def _checked_lengths(self, part: str, count: int) -> tuple[float, ...]:
        lengths = self._parts[part]
        if not isinstance(lengths, tuple) or len(lengths) != count:
            raise self._damaged(part)
        if not all(type(length) in (int, float) for length in lengths):
            raise self._damaged(part)
        return lengths


def _are_ints(values: object) -> TypeGuard[tuple[int, ...] | list[int]]:
    return isinstance(values, (tuple, list)) and all(type(value) is int for value in values)
