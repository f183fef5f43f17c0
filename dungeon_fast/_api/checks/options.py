"""Checks the keyword arguments that are no arrays, such as `connectivity`, `limit` and `fill`.

Each check returns its argument in the form that a backend takes. None of them needs NumPy.
"""

from __future__ import annotations

from math import inf
from operator import index
from typing import Any

from ..._base.moves import CONNECTIVITIES, STRAIGHT, Moves
from ..._cells import MOST_WHOLE_MINUTES, TRAPPED

_BAD_LIMIT = "limit must be 0 or more, or None for no limit, not {}"
_TOLERANCE = 1e-9  # relative; a Terrain's minutes are exact to within this
_INT32_MIN = -(2**31)
_INT32_MAX = 2**31 - 1


def _integer(value: Any, demand: str) -> int:
    """`value` as an int, or a TypeError whose message begins with `demand`."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{demand}, not {type(value).__name__}") from None


def checked_real(value: Any, demand: str) -> float:
    """`value` as a float, or a TypeError whose message begins with `demand`."""
    # float() alone would also accept a string, or an array of one element.
    if not hasattr(value, "__float__") or getattr(value, "shape", ()) != ():
        raise TypeError(f"{demand}, not {type(value).__name__}")
    return float(value)


def checked_flag(value: Any, name: str) -> bool:
    is_array = getattr(value, "ndim", 0) != 0  # `in` would compare its elements
    if is_array or value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def checked_moves(
    shape: tuple[int, ...],
    connectivity: Any,
    cut_corners: Any,
    wrap: Any,
    prefer_straight: Any,
) -> Moves:
    """The moves in a grid of that shape. A connectivity of None means no diagonals."""
    if connectivity is None and cut_corners is False and wrap is False and prefer_straight is False:
        return STRAIGHT
    cuts_corners = checked_flag(cut_corners, "cut_corners")
    prefers_straight = checked_flag(prefer_straight, "prefer_straight")

    axes = len(shape)
    known = CONNECTIVITIES[axes]
    if connectivity is None:
        connectivity = min(known)
    else:
        connectivity = _integer(connectivity, "connectivity must be an integer or None")
    if connectivity not in known:
        choices = ", ".join(map(str, known))
        raise ValueError(
            f"connectivity counts a cell's neighbours: in {axes}D it is one of {choices},"
            f" not {connectivity}"
        )
    return Moves(known[connectivity], cuts_corners, prefers_straight, _wrap(wrap, axes), shape)


def _wrap(wrap: Any, axes: int) -> tuple[bool, ...]:
    """A bool for each axis. Numbers are refused, since (0, 1) could mean those axes."""
    given = wrap.tolist() if hasattr(wrap, "tolist") else wrap  # NumPy's bools become Python's
    flags = given if isinstance(given, (tuple, list)) else [given] * axes
    flags = [flag.tolist() if hasattr(flag, "tolist") else flag for flag in flags]
    if not all(isinstance(flag, bool) for flag in flags):
        raise TypeError(f"wrap must be True or False, or one of those for each axis, not {wrap!r}")
    if len(flags) != axes:
        raise ValueError(f"wrap has {len(flags)} values; give one bool, or {axes}")
    return tuple(flags)


def ignores_rock(ends_in_rock: object) -> bool:
    """Whether a start or an exit in rock is left out, and not an error."""
    if not isinstance(ends_in_rock, str) or ends_in_rock not in ("raise", "trapped"):
        raise ValueError(f"ends_in_rock must be 'raise' or 'trapped', not {ends_in_rock!r}")
    return ends_in_rock == "trapped"


def whole_limit(limit: Any) -> int:
    """Check a limit of whole minutes. None becomes one more than MOST_WHOLE_MINUTES."""
    if limit is None:
        return MOST_WHOLE_MINUTES + 1
    minutes = _integer(limit, "limit must be an integer or None")
    if minutes < 0:
        raise ValueError(_BAD_LIMIT.format(minutes))
    return min(minutes, MOST_WHOLE_MINUTES + 1)


def real_limit(limit: Any) -> float:
    """A Terrain's limit, which is infinite if there is none.

    It is widened, because two searches may add up the same minutes with different rounding.
    A limit of 0 stays 0. One that overflows to infinity was beyond every route already.
    """
    if limit is None:
        return inf
    minutes = checked_real(limit, "limit must be a number or None")
    if not minutes >= 0:  # unlike `minutes < 0`, this also refuses NaN
        raise ValueError(_BAD_LIMIT.format(minutes))
    return minutes * (1 + _TOLERANCE)


def real_fill(fill: Any) -> float:
    """The value for unreached cells in a float64 field."""
    return inf if fill is None else checked_real(fill, "fill must be a number")


def whole_fill(fill: Any) -> int:
    """The value for unreached cells in an int32 field."""
    if fill is None:
        return TRAPPED
    number = _integer(fill, "fill must be an integer, such as 2**31 - 1")
    if not _INT32_MIN <= number <= _INT32_MAX:
        raise ValueError(f"fill must fit an int32, so from -2**31 to 2**31 - 1, not {number}")
    return number
