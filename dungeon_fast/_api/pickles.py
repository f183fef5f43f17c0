"""The formats in which grids are pickled, and the checks of a state, part by part."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any, TypeGuard, TypeVar

from .._cells import MAX_CELLS
from .._errors import damaged_pickle, versioned_state
from .checks.cells import indices
from .rules import Keywords

if TYPE_CHECKING:
    from array import array
    from collections.abc import Callable

    import numpy as np
    from numpy.typing import NDArray

Part = TypeVar("Part")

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
    "GridGraph": {
        1: (*_CELLS, "wrap", "ends_in_rock", "moves", "portals"),
    },
}
_COST_TYPES = "|u1", "<f4", ">f4", "<f8", ">f8"


def newest_state(class_name: str, value_of: Callable[[str], object]) -> tuple[object, ...]:
    """The state to pickle. `value_of` gives each part by its name."""
    version = max(_FORMATS[class_name])
    return version, *map(value_of, _FORMATS[class_name][version])


class GridState:
    """A state with its parts checked for their form. If one is malformed, a ValueError names it.

    The values of the keywords are checked when the grid is loaded, as a caller's are.
    """

    def __init__(self, state: object, class_name: str) -> None:
        self._class_name = class_name
        formats = _FORMATS[class_name]
        version, (_, *parts) = versioned_state(state, class_name, max(formats))
        if len(parts) != len(formats[version]):
            raise self.damaged("number of parts")
        self._parts: dict[str, Any] = dict(zip(formats[version], parts, strict=True))
        self.shape = self._checked_shape()
        self.mask = self._checked_mask()
        self.starts = self._checked_ends("starts")
        self.exits = self._checked_ends("exits")

    def damaged(self, part: str) -> ValueError:
        return damaged_pickle(self._class_name, part)

    def _checked_shape(self) -> tuple[int, ...]:
        shape = self._parts["shape"]
        if not _are_ints(shape) or len(shape) not in (2, 3):
            raise self.damaged("shape")
        if min(shape) < 1 or prod(shape) > MAX_CELLS:
            raise self.damaged("shape")
        return tuple(shape)

    def _checked_mask(self) -> bytes:
        mask = self._parts["cells"]
        if not isinstance(mask, bytes) or len(mask) != prod(self.shape):
            raise self.damaged("cells")
        return mask

    def _checked_ends(self, part: str) -> array[int]:
        ends = self._parts[part]
        if not _are_ints(ends) or not all(0 <= index < len(self.mask) for index in ends):
            raise self.damaged(part)
        keeps_ends_in_rock = "ends_in_rock" in self._parts
        if not keeps_ends_in_rock and not all(self.mask[index] for index in ends):
            raise self.damaged(part)
        return indices(ends)

    def mask_array(self) -> NDArray[np.uint8]:
        from .checks.extra import np

        return np.frombuffer(self.mask, np.uint8).reshape(self.shape)

    def unpacked(self, part: str, unpack: Callable[[Any, tuple[int, ...]], Part]) -> Part:
        """Call `unpack` on a part and the shape. If it fails, the ValueError names the part."""
        try:
            return unpack(self._parts[part], self.shape)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{part}: {error}") from error

    def keywords(self) -> Keywords:
        """The stored keywords. One that the state's format lacks has its default."""
        stored = {name: self._parts[name] for name in Keywords._fields if name in self._parts}
        for name, value in stored.items():
            if not _HAS_STORED_FORM[name](value):
                raise self.damaged(name)
        if stored.get("costs") is not None:
            stored["costs"] = self._unpacked_costs(*stored["costs"])
        if stored.get("move_lengths") is not None and stored["spacing"] == (1,) * len(self.shape):
            stored["spacing"] = None  # all ones is how it reads back when it was not given
        return Keywords(**stored)

    def _unpacked_costs(self, dtype: object, values: object) -> NDArray[np.generic]:
        from .checks.extra import np

        if not isinstance(dtype, str) or dtype not in _COST_TYPES:
            raise self.damaged("costs")
        size = len(self.mask) * np.dtype(dtype).itemsize
        if not isinstance(values, bytes) or len(values) != size:
            raise self.damaged("costs")
        return np.frombuffer(values, dtype).reshape(self.shape)


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _are_lengths(values: object) -> bool:
    return isinstance(values, tuple) and all(type(value) in (int, float) for value in values)


# A caller may give a keyword in many forms, but we store it in one. Any other is damage.
_HAS_STORED_FORM: dict[str, Callable[[Any], bool]] = {
    "connectivity": lambda value: type(value) is int,
    "cut_corners": _is_flag,
    "wrap": lambda value: isinstance(value, tuple),
    "prefer_straight": _is_flag,
    "ends_in_rock": lambda value: isinstance(value, str),
    "costs": lambda value: value is None or (isinstance(value, tuple) and len(value) == 2),
    "spacing": _are_lengths,
    "move_lengths": lambda value: value is None or _are_lengths(value),
    "average_costs": _is_flag,
}


def _are_ints(values: object) -> TypeGuard[tuple[int, ...] | list[int]]:
    return isinstance(values, (tuple, list)) and all(type(value) is int for value in values)
