"""Checks the keyword arguments that are plain numbers."""

from __future__ import annotations

from operator import index

from ..._base.moves import CONNECTIVITIES, STRAIGHT, Moves
from ..._base.shape import MAX_CELLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_LIMIT = "limit must be 0 or more, or None for no limit, not {}"


def _integer(value: Any, demand: str) -> int:
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{demand}, not {type(value).__name__}") from None


def real(value: Any, demand: str) -> float:
    if not hasattr(value, "__float__") or getattr(value, "shape", ()) != ():
        raise TypeError(f"{demand}, not {type(value).__name__}")
    return float(value)


def checked_moves(connectivity: Any, cut_corners: Any, axes: int) -> Moves:
    if connectivity is None and cut_corners is False:
        return STRAIGHT
    if getattr(cut_corners, "ndim", 0) or cut_corners not in (False, True):
        raise TypeError(f"cut_corners must be True or False, not {cut_corners!r}")
    known, demand = CONNECTIVITIES[axes], "connectivity must be an integer or None"
    connectivity = min(known) if connectivity is None else _integer(connectivity, demand)
    if connectivity not in known:
        choices = ", ".join(map(str, known))
        raise ValueError(
            f"connectivity counts a cell's neighbours: in {axes}D it is one of {choices},"
            f" not {connectivity}"
        )
    return Moves(known[connectivity], bool(cut_corners))


def whole_limit(limit: Any) -> int:
    limit = MAX_CELLS if limit is None else _integer(limit, "limit must be an integer or None")
    if limit < 0:
        raise ValueError(_NO_LIMIT.format(limit))
    return int(min(limit, MAX_CELLS))


def real_limit(limit: Any) -> float:
    limit = float("inf") if limit is None else real(limit, "limit must be a number or None")
    if not limit >= 0:
        raise ValueError(_NO_LIMIT.format(limit))
    return float(limit)


def whole_fill(fill: Any) -> int:
    number = _integer(fill, "fill must be an integer, such as 2**31 - 1")
    if not -(2**31) <= number < 2**31:
        raise ValueError(f"fill must fit an int32, so at most 2**31 - 1, not {number}")
    return number
