"""Checks the state in a pickle of a grid, part by part. docs/development.md lists the formats."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, TypeGuard

from .._base.errors import damaged_pickle, versioned_state
from .._base.moves import CONNECTIVITIES, STRAIGHT, Moves
from .._base.shape import MAX_CELLS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# For each class and format, the length of the state, which begins with the format's number.
_LENGTHS = {"Dungeon": {1: 5, 2: 7}, "Terrain": {1: 9}}
_COST_TYPES = "|u1", "<f4", ">f4", "<f8", ">f8"


def newest_format(class_name: str) -> int:
    return max(_LENGTHS[class_name])


class GridState:
    """The parts that a Dungeon and a Terrain share. If one is malformed, a ValueError says so."""

    def __init__(self, state: object, class_name: str) -> None:
        self._class_name = class_name
        version, self._parts = versioned_state(state, class_name, newest_format(class_name))
        if len(self._parts) != _LENGTHS[class_name][version]:
            raise self._damaged("number of parts")
        self.ignores_rock = False
        self.shape = self._checked_shape(self._parts[1])
        self.mask = self._checked_mask(self._parts[2])
        self.starts = self._checked_ends(self._parts[3], "starts")
        self.exits = self._checked_ends(self._parts[4], "exits")
        if len(self._parts) > 5:
            self.moves = self._checked_moves(self._parts[5], self._parts[6])
        else:
            self.moves = STRAIGHT  # a Dungeon of format 1 had no others

    def _damaged(self, part: str) -> ValueError:
        return damaged_pickle(self._class_name, part)

    def _checked_shape(self, shape: object) -> tuple[int, ...]:
        if not _are_ints(shape) or len(shape) not in (2, 3):
            raise self._damaged("shape")
        if min(shape) < 1 or prod(shape) > MAX_CELLS:
            raise self._damaged("shape")
        return tuple(shape)

    def _checked_mask(self, mask: object) -> bytes:
        if not isinstance(mask, bytes) or len(mask) != prod(self.shape):
            raise self._damaged("cells")
        return mask

    def _checked_ends(self, ends: object, part: str) -> list[int]:
        if not _are_ints(ends):
            raise self._damaged(part)
        if not all(0 <= index < len(self.mask) and self.mask[index] for index in ends):
            raise self._damaged(part)
        return list(ends)

    def _checked_moves(self, connectivity: object, cut_corners: object) -> Moves:
        known = CONNECTIVITIES[len(self.shape)]
        if type(connectivity) is not int or connectivity not in known:
            raise self._damaged("connectivity")
        if not isinstance(cut_corners, bool):
            raise self._damaged("cut_corners")
        return Moves(known[connectivity], cuts_corners=cut_corners)


class TerrainState(GridState):
    """Checks only the form of the costs and the spacing. Loading them checks their values."""

    def __init__(self, state: object) -> None:
        super().__init__(state, "Terrain")
        self.costs = self._checked_costs(self._parts[7])
        self.spacing = self._checked_spacing(self._parts[8])

    def _checked_costs(self, costs: object) -> NDArray[np.generic] | None:
        from .checks.extra import np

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

    def _checked_spacing(self, spacing: object) -> tuple[float, ...]:
        if not isinstance(spacing, tuple) or len(spacing) != len(self.shape):
            raise self._damaged("spacing")
        if not all(type(length) in (int, float) for length in spacing):
            raise self._damaged("spacing")
        return spacing


def _are_ints(values: object) -> TypeGuard[tuple[int, ...] | list[int]]:
    return isinstance(values, (tuple, list)) and all(type(value) is int for value in values)
