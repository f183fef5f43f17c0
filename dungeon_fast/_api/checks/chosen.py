"""Turns the starts or the exits of one query into indices."""

from __future__ import annotations

import sys
from array import array
from collections.abc import Sequence
from operator import index as as_int
from typing import TYPE_CHECKING, Any, TypeGuard

from ..._base.shape import cell_at
from .cells import checked_index, in_rock, indices, none_open

if TYPE_CHECKING:
    from ..._core.contract import Maps


def checked_ends(
    cells: object,
    shape: tuple[int, ...],
    name: str,
    maps: Maps,
    ignores_rock: bool,
    needs_one: bool = False,
) -> array[int]:
    """The indices of one cell, of a sequence of cells, or of a mask's cells, in their order.

    Those in rock are among them. Unless `ignores_rock`, only a mask may have such cells, and
    `needs_one` demands that some cell is open.
    """
    index = _quick_index(cells, shape)
    if index is not None:
        found = array("q", (index,))  # indices() would be one more call
        if maps.mask(found)[0]:
            return found

    if _is_plain_cell(cells):
        found = indices([checked_index(cells, shape, name)])
        form = "cell"
    elif _are_plain_cells(cells):
        found = indices(checked_index(cell, shape, f"{name}[{i}]") for i, cell in enumerate(cells))
        form = "cells"
    else:
        from .ends import chosen_indices  # everything but plain tuples takes NumPy

        chosen, form = chosen_indices(cells, shape, name)
        found = indices(chosen.tobytes())
    if ignores_rock:
        return found

    are_open = maps.mask(found)
    first_in_rock = are_open.find(0)
    if first_in_rock >= 0 and form != "mask":
        item = name if form == "cell" else f"{name}[{first_in_rock}]"
        raise in_rock(item, cell_at(found[first_in_rock], shape))
    if needs_one and 1 not in are_open:
        raise none_open(name)
    return found


def _quick_index(cell: Any, shape: tuple[int, ...]) -> int | None:
    """The index of one cell inside the shape, or None in any doubt. It raises no errors.

    A whole query can take 10 µs, so the usual forms of a cell are read without a loop or NumPy.
    """
    kind = type(cell)
    if kind is not tuple and kind is not list:
        # If NumPy is not imported, this cannot be one of its arrays.
        if kind is getattr(sys.modules.get("numpy"), "ndarray", None):
            if cell.ndim != 1 or cell.size > 3 or cell.dtype.kind not in "iu":
                return None
            cell = cell.tolist()
        elif not isinstance(cell, tuple):
            return None

    axes = len(shape)
    if len(cell) != axes:
        return None
    if axes == 3:
        level, row, column = cell
        levels, rows, columns = shape
    else:
        row, column = cell
        rows, columns = shape
        level = 0
        levels = 1

    if type(level) is not int or type(row) is not int or type(column) is not int:
        return _quick_index_of_numpy_integers(cell, shape)
    if 0 <= level < levels and 0 <= row < rows and 0 <= column < columns:
        return (level * rows + row) * columns + column
    return None


def _quick_index_of_numpy_integers(cell: Sequence[Any], shape: tuple[int, ...]) -> int | None:
    numpy_integer = getattr(sys.modules.get("numpy"), "integer", ())
    for position in cell:
        if type(position) is not int and not isinstance(position, numpy_integer):
            return None
    try:
        return _quick_index(tuple(map(as_int, cell)), shape)
    except TypeError:  # NumPy counts a timedelta among its integers
        return None


def _is_plain_cell(value: object) -> TypeGuard[Sequence[int]]:
    return isinstance(value, (tuple, list)) and set(map(type, value)) == {int}


def _are_plain_cells(value: Any) -> TypeGuard[Sequence[Sequence[int]]]:
    return type(value) in (tuple, list) and all(map(_is_plain_cell, value))
