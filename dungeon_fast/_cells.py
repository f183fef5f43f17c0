"""Checks the cells that a caller names, and turns them into indices and back."""

from __future__ import annotations

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from numpy.typing import NDArray

    Cell = tuple[int, ...]
    Cells = Sequence[int] | Sequence[Sequence[int]] | NDArray[Any]


def indices(values: Iterable[int] | bytes = ()) -> array[int]:
    """Indices as the core takes them."""
    return array("q", values)


def cell_at(index: int, shape: tuple[int, ...]) -> Cell:
    row, column = divmod(index, shape[-1])
    return (row, column) if len(shape) == 2 else (*divmod(row, shape[1]), column)


def cell_form(shape: tuple[int, ...]) -> str:
    return "(row, column)" if len(shape) == 2 else "(level, row, column)"


def outside(name: str, cell: Iterable[int], shape: tuple[int, ...]) -> IndexError:
    return IndexError(
        f"{name} {tuple(cell)} is outside the shape {shape}; a cell is {cell_form(shape)}, from 0"
    )


def in_rock(name: str, cell: Iterable[int]) -> ValueError:
    return ValueError(f"{name} {tuple(cell)} is in rock; in passable, True (non-zero) is open")


def is_plain_cell(value: Any) -> bool:
    return type(value) in (tuple, list) and {*map(type, value)} == {int}


def index_of(cell: Sequence[int], shape: tuple[int, ...], name: str) -> int:
    if len(cell) != len(shape):
        raise ValueError(f"{name} {tuple(cell)} is not a cell; here one is {cell_form(shape)}")
    index = 0
    for position, side in zip(cell, shape, strict=True):
        if not 0 <= position < side:
            raise outside(name, cell, shape)
        index = index * side + position
    return index


def open_indices(
    cells: Cells, shape: tuple[int, ...], name: str, are_open: Callable[[Any], bytes]
) -> array[int]:
    """The indices of one cell, of a sequence of cells, or of a bool mask's open cells."""
    given: Any = cells
    if is_one := is_plain_cell(given):
        found = indices((index_of(given, shape, name),))
    elif type(given) in (tuple, list) and all(map(is_plain_cell, given)):
        found = indices(index_of(cell, shape, f"{name}[{i}]") for i, cell in enumerate(given))
    else:
        from . import _arrays  # everything but plain tuples takes NumPy

        given = _arrays.as_array(given, name)
        if given.dtype == bool:
            return indices(_arrays.masked_indices(given, shape, name, are_open).tobytes())
        found, is_one = indices(_arrays.cell_indices(given, shape, name).tobytes()), given.ndim == 1
    if (i := are_open(found).find(0)) >= 0:
        raise in_rock(name if is_one else f"{name}[{i}]", cell_at(found[i], shape))
    return found
