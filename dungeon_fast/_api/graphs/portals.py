"""Checks a GridGraph's `portals`, and sorts them for a search in either direction."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import inf, prod
from operator import index
from typing import Any

from ..._base.graph import Portals
from ..checks.arrays import as_array, is_masked
from ..checks.cells import cell_form, checked_index
from ..checks.extra import NDArray, np
from ..checks.options import checked_real
from ..checks.weights import MOST_MINUTES
from .given_moves import too_slow

# The indices at which portals begin and end, and their minutes.
PortalColumns = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]
_FORM = "(cell, cell, minutes)"


def checked_portals(portals: Any, shape: tuple[int, ...]) -> PortalColumns:
    """Check their form. usable_portals() checks their minutes."""
    if portals is None:
        portals = ()
    if isinstance(portals, (Mapping, str)) or not isinstance(portals, Iterable):
        raise TypeError(f"portals must be a sequence of {_FORM}, not {type(portals).__name__}")
    begins, ends, minutes = [], [], []
    for number, portal in enumerate(portals):
        try:
            begin, end, duration = portal
        except (TypeError, ValueError):
            raise ValueError(
                f"portals[{number}] must be {_FORM}, not {portal!r}; put even one portal in a list"
            ) from None
        begins.append(begin)
        ends.append(end)
        minutes.append(duration if type(duration) is float else _as_minutes(duration, number))
    return _indices(begins, shape), _indices(ends, shape), np.array(minutes, np.float64)


def _as_minutes(given: object, number: int) -> float:
    """As for a move, False and a masked value bar a portal."""
    is_hidden = isinstance(given, np.ndarray) and np.ma.is_masked(given)
    if given is False or given is np.False_ or is_hidden:
        return inf
    try:
        return checked_real(given, f"the minutes of portals[{number}] must be a number")
    except OverflowError:
        raise ValueError(f"the minutes of portals[{number}] are too large; rescale them") from None


def _indices(cells: list[Any], shape: tuple[int, ...]) -> NDArray[np.int64]:
    """All at once if they are sound, and else one by one, to name the first that is not."""
    with suppress(TypeError, ValueError):
        array = as_array(cells, "portals")
        are_integers = array.dtype.kind == "i" and not is_masked(array)
        if are_integers and array.shape == (len(cells), len(shape)):
            return np.asarray(np.ravel_multi_index(tuple(array.T), shape), np.int64)
    return np.array([_index(cell, number, shape) for number, cell in enumerate(cells)], np.int64)


def _index(cell: Any, number: int, shape: tuple[int, ...]) -> int:
    name = f"in portals[{number}], the cell"
    try:
        position = tuple(map(index, cell))
    except TypeError:
        raise TypeError(f"{name} {cell!r} must be one cell: integers {cell_form(shape)}") from None
    return checked_index(position, shape, name)


def usable_portals(columns: PortalColumns, is_open: NDArray[np.bool_]) -> PortalColumns:
    """Those that join two open cells and are not barred. Refuses minutes below 0, and NaN."""
    begins, ends, minutes = columns
    is_usable = is_open.take(begins) & is_open.take(ends) & (minutes != inf)
    is_bad = is_usable & ~(minutes >= 0)
    if is_bad.any():
        number = int(is_bad.argmax())
        raise ValueError(f"portals[{number}] takes {minutes[number]} minutes; give 0 or more")
    is_too_slow = is_usable & (minutes > MOST_MINUTES / is_open.size)
    if is_too_slow.any():
        raise too_slow(f"portals[{is_too_slow.argmax()}]")
    return begins[is_usable], ends[is_usable], minutes[is_usable]


def sorted_portals(columns: PortalColumns, shape: tuple[int, ...]) -> Portals:
    """Sort them for a search that meets them at the first column."""
    near, far, minutes = columns
    order = near.argsort(kind="stable")
    is_near = np.zeros(prod(shape) // 8 + 1 if len(near) else 0, np.uint8)
    np.bitwise_or.at(is_near, near >> 3, (1 << (near & 7)).astype(np.uint8))
    return Portals(
        near[order].astype(np.uint32), far[order].astype(np.uint32), minutes[order], is_near
    )
