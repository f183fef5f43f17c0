"""Checks the keywords that choose a grid's moves, and makes its Rules. weights.py adds the rest."""

from __future__ import annotations

import sys
from math import ceil
from numbers import Real
from operator import index
from typing import Any

from .._cells import Shape, along_core_axes
from .._rules import CONNECTIVITIES, Rules

_STRAIGHT = Rules()


def as_integer(value: Any, demand: str) -> int:
    """`value` as an int, or a TypeError whose message begins with `demand`."""
    try:
        return index(value)
    except TypeError:
        raise TypeError(f"{demand}, not {type(value).__name__}") from None


def as_real(value: Any, demand: str) -> float:
    # float() alone would also accept a string, an array of one element, and NumPy's strings,
    # complex numbers and times.
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    is_scalar = hasattr(value, "__float__") and getattr(value, "shape", ()) == ()
    if not is_scalar or kind in ("U", "S", "T", "c", "m", "M"):
        raise TypeError(f"{demand}, not {type(value).__name__}")
    try:
        return float(value)
    except OverflowError:
        raise ValueError(f"{demand} that fits a float64") from None


def as_flag(value: Any, name: str) -> bool:
    is_array = getattr(value, "ndim", 0) != 0  # `in` would compare its elements
    if is_array or value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def checked_rules(
    shape: Shape,
    connectivity: Any = None,
    cut_corners: Any = False,
    wrap: Any = False,
    prefer_straight: Any = False,
    ends_in_rock: Any = "raise",
) -> Rules:
    """The rules of a Dungeon of that shape."""
    if not isinstance(ends_in_rock, str) or ends_in_rock not in ("raise", "trapped"):
        raise ValueError(f"ends_in_rock must be 'raise' or 'trapped', not {ends_in_rock!r}")
    is_straight = connectivity is None and cut_corners is wrap is prefer_straight is False
    if is_straight and ends_in_rock == "raise":  # the rest would double the time of a small load
        return _STRAIGHT

    known = CONNECTIVITIES[len(shape)]
    if connectivity is None:
        connectivity = known[0]
    if as_integer(connectivity, "connectivity must be an integer or None") not in known:
        raise ValueError(
            f"connectivity counts a cell's neighbours: in {len(shape)}D it is one of"
            f" {', '.join(map(str, known))}, not {connectivity}"
        )
    wraps = _checked_wrap(wrap, len(shape))
    seams = 0
    if any(wraps):
        has_seam = tuple(each and side > 2 for each, side in zip(wraps, shape, strict=True))
        levels, rows, columns = along_core_axes(has_seam, shape, filler=False)
        seams = 4 * levels + 2 * rows + columns
    return Rules(
        most_axes=1 + known.index(connectivity),
        cut_corners=as_flag(cut_corners, "cut_corners"),
        prefer_straight=as_flag(prefer_straight, "prefer_straight"),
        wrap=wraps,
        seams=seams,
        ignores_rock=ends_in_rock == "trapped",
    )


def _checked_wrap(wrap: Any, axes: int) -> tuple[bool, ...]:
    """A bool for each axis. Numbers are refused, since (0, 1) could mean those axes."""
    if isinstance(wrap, bool):
        return (wrap,) * axes
    given = wrap.tolist() if hasattr(wrap, "tolist") else wrap  # NumPy's bools become Python's
    flags = given if isinstance(given, (tuple, list)) else [given] * axes
    flags = [flag.tolist() if hasattr(flag, "tolist") else flag for flag in flags]
    if not all(isinstance(flag, bool) for flag in flags):
        raise TypeError(f"wrap must be True or False, or one of those for each axis, not {wrap!r}")
    if len(flags) != axes:
        raise ValueError(f"wrap has {len(flags)} values; give one bool, or {axes}")
    return tuple(flags)


def checked_max_bytes(given: Any) -> int:
    """A whole number of bytes, which may be written as 4e9, or as infinity."""
    if isinstance(given, bool) or not isinstance(given, Real):
        raise TypeError(f"max_bytes must be a number of bytes, not {type(given).__name__}")
    count: Any = given
    if not count > 0:  # nor is NaN
        raise ValueError(f"max_bytes must be above 0, not {count}")
    return index(ceil(min(count, sys.maxsize)))
