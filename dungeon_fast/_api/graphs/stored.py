"""A GridGraph's moves and portals as parts of a pickle, made of Python's own types alone.

docs/development.md describes the format. A part that is damaged is a TypeError or a ValueError.
"""

from __future__ import annotations

from math import prod
from typing import Any

from ..._base.graph import MOST_MOVES, Graph
from ..checks.extra import NDArray, np
from .given_moves import GivenMove, checked_offset
from .portals import PortalColumns
from .tables import moves_of

_PORTAL_TYPES = "<u4", "<u4", "<f8"


def packed_moves(graph: Graph, shape: tuple[int, ...]) -> tuple[object, object]:
    """The arrays of minutes, each once; and the moves, which refer to those by their numbers."""
    arrays: list[tuple[str, tuple[int, ...], bytes]] = []
    numbers: dict[int, int] = {}
    moves = []
    for offset, minutes, is_possible in moves_of(graph, shape):
        if id(minutes) not in numbers:
            numbers[id(minutes)] = len(arrays)
            arrays.append((minutes.dtype.str, minutes.shape, minutes.tobytes()))
        moves.append((offset, numbers[id(minutes)], np.packbits(is_possible).tobytes()))
    return tuple(arrays), tuple(moves)


def unpacked_moves(part: Any, shape: tuple[int, ...]) -> list[GivenMove]:
    packed_arrays, packed = part
    arrays = [_unpacked_minutes(each, shape) for each in packed_arrays]
    moves = []
    for offset, number, bits in packed:
        if type(number) is not int or not 0 <= number < len(arrays):
            raise ValueError("a move refers to no array")
        if len(bits) != -(-prod(shape) // 8):
            raise ValueError("a move lacks a bit for each cell")
        is_allowed = np.unpackbits(np.frombuffer(bits, np.uint8), count=prod(shape)).view(bool)
        offset = checked_offset(offset, shape)
        moves.append(GivenMove(offset, arrays[number], is_allowed.reshape(shape)))
    if len(moves) > MOST_MOVES:
        raise ValueError("there are too many")
    return moves


def _unpacked_minutes(packed: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    dtype, sides, values = packed
    if not isinstance(dtype, str) or np.dtype(dtype).kind not in "iuf":
        raise TypeError("minutes are no numbers")
    minutes = np.frombuffer(values, dtype).reshape(sides)
    if np.broadcast_shapes(minutes.shape, shape) != shape or minutes.ndim != len(shape):
        raise ValueError("minutes do not fit the grid")
    return minutes


def packed_portals(graph: Graph) -> tuple[bytes, ...]:
    begins, ends, minutes, _ = graph.forward
    columns = zip((begins, ends, minutes), _PORTAL_TYPES, strict=True)
    return tuple(np.asarray(column, dtype).tobytes() for column, dtype in columns)


def unpacked_portals(part: Any, shape: tuple[int, ...]) -> PortalColumns:
    columns = zip(part, _PORTAL_TYPES, strict=True)
    begins, ends, minutes = (np.frombuffer(values, dtype) for values, dtype in columns)
    if not len(begins) == len(ends) == len(minutes):
        raise ValueError("their columns differ in length")
    if max(begins.max(initial=0), ends.max(initial=0)) >= prod(shape):
        raise ValueError("an end is outside the grid")
    return begins.astype(np.int64), ends.astype(np.int64), minutes.astype(np.float64)
