"""Checks a GridGraph's `moves` and `portals`. graph_tables.py checks their minutes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import inf
from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape
from .._rules import Offset
from .arrays import as_array, holds_only, is_masked, without_repeats
from .ends import IndexArray, cell_form, checked_ends, indices_of
from .keywords import as_real

MOST_MOVES = 64  # so that the set of a cell's moves is one word
# The indices at which portals begin and end, and their minutes.
PortalColumns = tuple[IndexArray, IndexArray, NDArray[np.float64]]


class GivenMove(NamedTuple):
    """Both arrays have the grid's axes, and the length 1 along any that they only repeat on.

    They may be the caller's own. Moves whose minutes lie in the same memory have the same object.
    """

    offset: Offset
    minutes: NDArray[Any]  # numbers
    is_allowed: NDArray[np.bool_]  # False where the move is barred, as infinite minutes also do


def checked_moves(moves: object, shape: Shape, free_moves: bool) -> list[GivenMove]:
    if not isinstance(moves, Mapping):
        raise TypeError(
            f"moves must be a dict from offsets to their minutes, not {type(moves).__name__};"
            " for a minute each, pass dict.fromkeys(offsets, 1)"
        )
    if len(moves) > MOST_MOVES:
        raise ValueError(f"moves has {len(moves)} offsets; the limit is {MOST_MOVES}")
    checked = []
    by_value: dict[int, tuple[NDArray[Any], NDArray[np.bool_]]] = {}
    by_memory: dict[object, NDArray[Any]] = {}
    items = list(moves.items())  # which keeps the values alive, and so their ids apart
    for key, value in items:
        offset = _checked_offset(key, shape)
        if id(value) not in by_value:
            by_value[id(value)] = _checked_minutes(value, shape, f"moves[{offset}]", free_moves)
        minutes, is_allowed = by_value[id(value)]
        checked.append(
            GivenMove(offset, by_memory.setdefault(memory_of(minutes), minutes), is_allowed)
        )
    return checked


def memory_of(array: NDArray[Any]) -> object:
    """A key that is equal for two views of the same values."""
    return array.ctypes.data, array.shape, array.strides, array.dtype


def _checked_offset(key: Any, shape: Shape) -> Offset:
    form = f"what it adds to {cell_form(shape)}"
    try:
        offset = tuple(map(index, key))
    except TypeError:
        raise TypeError(
            f"the offset {key!r} in moves must be a tuple of integers: {form}"
        ) from None
    if len(offset) != len(shape):
        raise ValueError(f"the offset {offset} in moves must have {len(shape)} numbers: {form}")
    if not any(offset):
        raise ValueError(f"the offset {offset} in moves leads nowhere; leave it out")
    return offset


def _checked_minutes(
    value: object, shape: Shape, name: str, free_moves: bool
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The `minutes` and `is_allowed` of a GivenMove."""
    given = as_array(
        as_real(value, f"{name} must be a number") if type(value) is int else value, name
    )
    if given.dtype.kind not in "biuf":
        cure = "to bar a move, give inf"
        raise TypeError(f"{name} must be a number, a bool or an array, not {given.dtype}; {cure}")
    if isinstance(value, (list, tuple)) and given.dtype != bool:
        # Among numbers in a list, NumPy turns False into 0, which would be a free move.
        is_false = [item is False or item is np.False_ for item in np.array(value, object).flat]
        if any(is_false):
            given = np.ma.array(given, mask=np.reshape(is_false, given.shape))
    try:
        values = without_repeats(np.broadcast_to(np.asarray(given), shape))
    except ValueError:
        cause = f"{name} has the shape {given.shape}, which does not broadcast to the grid's"
        raise ValueError(f"{cause}, {shape}") from None

    is_allowed = np.ones((1,) * len(shape), bool)
    if is_masked(given):
        is_allowed = ~without_repeats(np.broadcast_to(np.ma.getmask(given), shape))
    if values.dtype == bool:
        return np.ones((1,) * len(shape)), values & is_allowed
    if not free_moves and _may_be_a_mask(np.ma.compressed(given) if is_masked(given) else values):
        raise ValueError(
            f"{name} holds just 0 and one other number, and a move of 0 minutes is free; to bar the"
            " move there, give inf or a bool array; if it is free, pass free_moves=True"
        )
    return values, is_allowed


def _may_be_a_mask(values: NDArray[Any]) -> bool:
    if values.dtype.kind == "f" and np.isnan(values).any():  # as rock may hold
        values = values[~np.isnan(values)]
    if values.size == 0 or values.min() != 0:
        return False
    most = values.max()
    return bool(0 < most < inf) and holds_only(most, values)


def checked_portals(portals: Any, shape: Shape) -> PortalColumns:
    form = "(cell, cell, minutes)"
    if portals is None:
        portals = ()
    if isinstance(portals, (Mapping, str)) or not isinstance(portals, Iterable):
        raise TypeError(f"portals must be a sequence of {form}, not {type(portals).__name__}")
    begins, ends, minutes = [], [], []
    for number, portal in enumerate(portals):
        try:
            begin, end, duration = portal
        except (TypeError, ValueError):
            cure = "put even one portal in a list"
            raise ValueError(f"portals[{number}] must be {form}, not {portal!r}; {cure}") from None
        begins.append(begin)
        ends.append(end)
        minutes.append(duration if type(duration) is float else _as_minutes(duration, number))
    return _indices(begins, shape), _indices(ends, shape), np.array(minutes, np.float64)


def _as_minutes(given: object, number: int) -> float:
    """As for a move, False and a masked value bar a portal."""
    is_hidden = isinstance(given, np.ndarray) and np.ma.is_masked(given)
    if given is False or given is np.False_ or is_hidden:
        return inf
    return as_real(given, f"the minutes of portals[{number}] must be a number")


def _indices(cells: list[Any], shape: Shape) -> IndexArray:
    """All at once if they are sound, and else one by one, to name the first that is not."""
    try:
        rows = checked_ends(cells, "portals", shape).reshape(len(cells), len(shape))
        return indices_of(rows, "portals", shape)
    except (TypeError, ValueError, IndexError):
        for number, cell in enumerate(cells):
            name = f"in portals[{number}], the cell"
            if indices_of(checked_ends(cell, name, shape), name, shape).shape != (1,):
                raise ValueError(f"{name} must be one cell {cell_form(shape)}") from None
        raise
