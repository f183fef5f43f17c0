"""The formats in which grids are pickled. docs/development.md describes each part.

A state holds only Python's own types. It is read by turning it into the constructor's keywords.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape
from .._errors import damaged_pickle, versioned_state
from .._rules import Graph, Offset, Rules
from .graph_tables import moves_of
from .keywords import checked_max_bytes

# A state is a tuple: its format's number, and then these parts. A released format never changes.
_CELLS = "shape", "cells", "starts", "exits"
_DUNGEON_2 = *_CELLS, "connectivity", "cut_corners"
_DUNGEON_3 = *_DUNGEON_2, "wrap", "ends_in_rock", "prefer_straight"
_TERRAIN_1 = *_DUNGEON_2, "costs", "spacing"
_TERRAIN_2 = *_TERRAIN_1, "wrap", "ends_in_rock", "move_lengths", "average_costs"
_GRAPH_1 = *_CELLS, "wrap", "ends_in_rock", "moves", "portals"
# The newest of each may have None as its exits. In earlier ones, no exits count as an empty mask.
FORMATS: dict[str, dict[int, tuple[str, ...]]] = {
    "Dungeon": {1: _CELLS, 2: _DUNGEON_2, 3: _DUNGEON_3, 4: (*_DUNGEON_3, "index_bytes")},
    "Terrain": {1: _TERRAIN_1, 2: _TERRAIN_2, 3: (*_TERRAIN_2, "index_bytes")},
    "GridGraph": {1: _GRAPH_1, 2: (*_GRAPH_1, "index_bytes")},
}
PLAIN_KEYWORDS = "connectivity", "wrap", "spacing", "move_lengths"  # which read back as stored
_MAY_BE_NONE = "costs", "exits", "index_bytes"
_PORTAL_TYPES = "<u4", "<u4", "<f8"


def packed_arrays(rules: Rules, shape: Shape) -> dict[str, object]:
    """Those parts of a state that hold the arrays of the rules."""
    if rules.graph is not None:
        columns = zip(rules.graph.forward[:3], _PORTAL_TYPES, strict=True)
        portals = tuple(np.asarray(column, dtype).tobytes() for column, dtype in columns)
        return {"moves": _packed_moves(rules.graph, shape), "portals": portals}
    costs = rules.given_costs
    return {"costs": None if costs is None else (costs.dtype.str, costs.tobytes())}


def _packed_moves(graph: Graph, shape: Shape) -> tuple[object, object]:
    """The arrays of minutes, each once; and the moves, which refer to those by their numbers."""
    arrays: list[tuple[str, Shape, bytes]] = []
    numbers: dict[int, int] = {}
    moves = []
    for offset, minutes, is_possible in moves_of(graph, shape):
        if id(minutes) not in numbers:
            numbers[id(minutes)] = len(arrays)
            arrays.append((minutes.dtype.str, minutes.shape, minutes.tobytes()))
        moves.append((offset, numbers[id(minutes)], np.packbits(is_possible).tobytes()))
    return tuple(arrays), tuple(moves)


def unpacked(state: object, class_name: str) -> dict[str, Any]:
    """The keywords of the constructor, and beside them "starts" and "exits" as indices."""
    formats = FORMATS[class_name]
    version, (_, *values) = versioned_state(state, class_name, max(formats))
    if len(values) != len(formats[version]):
        raise damaged_pickle(class_name, "number of parts")
    parts: dict[str, Any] = dict(zip(formats[version], values, strict=True))
    if parts["exits"] is None and version < max(formats):
        raise damaged_pickle(class_name, "exits")
    for name, unpack in _UNPACKERS.items():
        try:
            if name in parts and not (parts[name] is None and name in _MAY_BE_NONE):
                parts[name] = unpack(parts[name], parts["shape"])
        except (TypeError, ValueError, LookupError, OverflowError) as error:
            raise damaged_pickle(class_name, f"{name} ({error})") from error
    del parts["shape"]
    parts["passable"] = parts.pop("cells")
    if parts.get("move_lengths") is not None and parts["spacing"] == (1,) * parts["passable"].ndim:
        del parts["spacing"]  # all ones is how it reads back when it was not given
    return parts | {"free_moves": True} if "moves" in parts else parts


def _array(dtype: str, shape: Shape, values: bytes) -> NDArray[Any]:
    if not re.fullmatch(r"[<>|][iuf][1248]", dtype):  # np.dtype would evaluate other strings
        raise TypeError("the values are no numbers")
    return np.frombuffer(values, dtype).reshape(shape)


def _integers(values: list[int] | Shape, least: int, most: int) -> list[int] | Shape:
    if not isinstance(values, (list, tuple)) or not set(map(type, values)) <= {int}:
        raise TypeError("not a sequence of integers")
    if not least <= min(values, default=least) <= max(values, default=least) <= most:
        raise ValueError("out of range")
    return values


def _shape(shape: Shape, _: Shape) -> Shape:
    if len(_integers(shape, 1, 2**30)) not in (2, 3) or prod(shape) > 2**30:
        raise ValueError("not that of a grid")
    return tuple(shape)


def _costs(part: Any, shape: Shape) -> NDArray[Any]:
    dtype, values = part
    if dtype[1:] not in ("u1", "f4", "f8"):
        raise TypeError("not a type that costs are stored in")
    return _array(dtype, shape, values)


def _moves(part: Any, shape: Shape) -> dict[Offset, NDArray[Any]]:
    minutes, packed = part
    arrays = dict(enumerate(np.broadcast_to(_array(*each), shape) for each in minutes))
    moves: dict[Offset, NDArray[Any]] = {}
    for offset, number, bits in packed:
        is_possible = np.unpackbits(_array("|u1", (-(-prod(shape) // 8),), bits), count=prod(shape))
        moves[offset] = np.ma.array(arrays[number], mask=(is_possible == 0).reshape(shape))
    if len(moves) != len(packed):
        raise ValueError("an offset is repeated")
    return moves


def _portals(part: Any, shape: Shape) -> list[tuple[Any, ...]]:
    columns = zip(_PORTAL_TYPES, part, strict=True)
    begins, ends, minutes = (_array(dtype, (-1,), values) for dtype, values in columns)
    cells = (np.transpose(np.unravel_index(each, shape)).tolist() for each in (begins, ends))
    return list(zip(*cells, minutes.tolist(), strict=True))


# Each takes a part and the shape. The other parts are keywords as they stand.
_UNPACKERS: dict[str, Callable[[Any, Shape], object]] = {
    "shape": _shape,
    "cells": lambda cells, shape: _array("|u1", shape, cells),
    "starts": lambda ends, shape: _integers(ends, 0, prod(shape) - 1),
    "exits": lambda ends, shape: _integers(ends, 0, prod(shape) - 1),
    "costs": _costs,
    "moves": _moves,
    "portals": _portals,
    "index_bytes": lambda count, _: checked_max_bytes(count),
}
