"""Checks the form of a GridGraph's `moves`. bounds.py checks their minutes, where those count."""

from __future__ import annotations

from collections.abc import Mapping
from operator import index
from typing import Any, NamedTuple

from ..._base.graph import MOST_MOVES
from ..._base.moves import Move
from ..._errors import warn
from ..checks.arrays import as_array, holds_huge_integers, is_binary, is_masked, without_repeats
from ..checks.cells import cell_form
from ..checks.extra import NDArray, np


class GivenMove(NamedTuple):
    """Both arrays have the grid's axes, and the length 1 along any that they only repeat on.

    They may be the caller's own. Moves that were given one array have the same `minutes` object.
    """

    offset: Move
    minutes: NDArray[Any]  # numbers
    is_allowed: NDArray[np.bool_]  # False where the move is barred, as infinite minutes also do


def checked_moves(moves: object, shape: tuple[int, ...]) -> list[GivenMove]:
    if not isinstance(moves, Mapping):
        raise TypeError(
            f"moves must be a dict from offsets to their minutes, not {type(moves).__name__};"
            " for a minute each, pass dict.fromkeys(offsets, 1)"
        )
    items = list(moves.items())
    if len(items) > MOST_MOVES:
        raise ValueError(f"moves has {len(items)} offsets; the limit is {MOST_MOVES}")
    checked = []
    arrays_by_id: dict[int, tuple[NDArray[Any], NDArray[np.bool_]]] = {}
    for key, value in items:
        offset = checked_offset(key, shape)
        if id(value) not in arrays_by_id:
            arrays_by_id[id(value)] = _checked_minutes(value, shape, f"moves[{offset}]")
        checked.append(GivenMove(offset, *arrays_by_id[id(value)]))
    return checked


def checked_offset(key: Any, shape: tuple[int, ...]) -> Move:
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
    value: object, shape: tuple[int, ...], name: str
) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """The `minutes` and `is_allowed` of a GivenMove."""
    given = as_array(value, name)
    if given.size > 0 and holds_huge_integers(given):
        given = _as_floats(given, name)
    if given.dtype.kind not in "biuf":
        raise TypeError(
            f"{name} must be a number, a bool or an array of them, not {given.dtype};"
            " to bar a move, give inf"
        )
    if isinstance(value, (list, tuple)) and given.dtype != bool:
        given = _with_false_masked(given, value)
    try:
        values = without_repeats(np.broadcast_to(np.asarray(given), shape))
    except ValueError:
        raise ValueError(
            f"{name} has the shape {given.shape}, which does not broadcast to the grid's, {shape}"
        ) from None

    one_cell = (1,) * len(shape)
    is_allowed = np.ones(one_cell, bool)
    if is_masked(given):
        is_allowed = ~without_repeats(np.broadcast_to(np.ma.getmask(given), shape))
    if values.dtype == bool:
        if is_masked(given):
            values = values & is_allowed
        return np.ones(one_cell, np.uint8), values
    if given.ndim > 0 and _look_like_bools(np.ma.compressed(given) if is_masked(given) else values):
        warn(
            f"{name} holds only 0 and 1, and a move of 0 minutes is free; if 0 bars the move, pass"
            " it as bool"
        )
    return values, is_allowed


def _with_false_masked(numbers: NDArray[Any], nested_lists: object) -> NDArray[Any]:
    """Among numbers in a list, NumPy turns False into 0, which would be a free move."""
    items = np.array(nested_lists, object).flat
    is_false = [item is False or item is np.False_ for item in items]
    if not any(is_false):
        return numbers
    return np.ma.array(numbers, mask=np.reshape(is_false, numbers.shape))


def _as_floats(integers: NDArray[Any], name: str) -> NDArray[np.float64]:
    """Convert integers that are too large for NumPy's own."""
    try:
        return integers.astype(np.float64)
    except OverflowError:
        raise ValueError(f"{name} is too large for a float64; rescale it") from None


def _look_like_bools(values: NDArray[Any]) -> bool:
    return bool(values.size > 0 and values.min() == 0 and values.max() <= 1 and is_binary(values))


def too_slow(name: str) -> ValueError:
    return ValueError(f"with {name}, a route could overflow a float64; rescale the minutes")
