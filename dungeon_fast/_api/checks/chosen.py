"""Turns the starts or the exits of one query into indices."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeGuard

from ..._cells import cell_at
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

    Cells in rock stay in the result. With `ignores_rock`, nothing more is checked. Without, a
    named cell in rock is an error, though a mask's is not; and if `needs_one`, so is having no
    open cell at all.
    """
    index = maps.index_if_open(cells)  # a query can take less time than the checks below
    if index is not None:
        return indices((index,))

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


def _is_plain_cell(value: object) -> TypeGuard[Sequence[int]]:
    return isinstance(value, (tuple, list)) and set(map(type, value)) == {int}


def _are_plain_cells(value: Any) -> TypeGuard[Sequence[Sequence[int]]]:
    return type(value) in (tuple, list) and all(map(_is_plain_cell, value))
