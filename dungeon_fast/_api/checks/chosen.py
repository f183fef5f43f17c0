"""Turns the starts or the exits of one query into indices."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..._base.shape import cell_at
from .cells import PLAIN_TYPES, cell_form, in_rock, indices, outside

if TYPE_CHECKING:
    from ..._core.contract import LoadedGrid


def _is_plain_cell(value: Any) -> bool:
    return isinstance(value, (tuple, list)) and {*map(type, value)} == {int}


def _index_of(cell: Sequence[int], shape: tuple[int, ...], name: str) -> int:
    """As numpy.ravel_multi_index, which a dungeon from text must do without."""
    if len(cell) != len(shape):
        raise ValueError(f"{name} {tuple(cell)} is not a cell; here one is {cell_form(shape)}")
    index = 0
    for position, side in zip(cell, shape, strict=True):
        if not 0 <= position < side:
            raise outside(name, cell, shape)
        index = index * side + position
    return index


def open_indices(cells: Any, shape: tuple[int, ...], name: str, grid: LoadedGrid) -> array[int]:
    """The indices of one cell, of a sequence of cells, or of a mask's open cells."""
    if (index := grid.open_index(cells, PLAIN_TYPES)) >= 0:
        return indices((index,))
    if is_one := _is_plain_cell(cells):
        found = indices((_index_of(cells, shape, name),))
    elif type(cells) in (tuple, list) and all(map(_is_plain_cell, cells)):
        found = indices(_index_of(cell, shape, f"{name}[{i}]") for i, cell in enumerate(cells))
    else:
        from .ends import chosen_indices  # everything but plain tuples takes NumPy

        chosen, is_one = chosen_indices(cells, shape, name, grid)
        found = indices(chosen.tobytes())
    if (i := grid.are_open(found).find(0)) >= 0:
        raise in_rock(name if is_one else f"{name}[{i}]", cell_at(found[i], shape))
    return found
