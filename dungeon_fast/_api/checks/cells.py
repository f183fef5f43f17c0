"""The cells that a caller names, and the errors for them."""

from __future__ import annotations

from array import array

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from numpy.typing import ArrayLike

    Cells = Sequence[int] | Sequence[Sequence[int]] | ArrayLike

FOR_ONE_MAP = "for N queries on one map, pass np.broadcast_to(grid, (N, *grid.shape))"


def indices(values: Iterable[int] | bytes = ()) -> array[int]:
    """Indices as the core takes them."""
    return array("q", values)


def cell_form(shape: tuple[int, ...]) -> str:
    return "(row, column)" if len(shape) == 2 else "(level, row, column)"


def outside(name: str, cell: Iterable[int], shape: tuple[int, ...]) -> IndexError:
    return IndexError(
        f"{name} {tuple(cell)} is outside the shape {shape}; a cell is {cell_form(shape)}, from 0"
    )


def in_rock(name: str, cell: Iterable[int]) -> ValueError:
    return ValueError(
        f"{name} {tuple(cell)} is in rock; in passable, True (non-zero) is open;"
        " if a unit stands there, leave its own cell open and block the others, as with_rock does;"
        " with ends_in_rock='trapped', such an end has no route"
    )


def none_open(name: str) -> ValueError:
    return ValueError(f"there is no {name}; give an open cell, or a mask that covers one")


def checked_index(cell: Sequence[int], shape: tuple[int, ...], name: str) -> int:
    """The index of a cell, or an error that calls it `name`. It needs no NumPy."""
    if len(cell) != len(shape):
        raise ValueError(f"{name} {tuple(cell)} is not a cell; here one is {cell_form(shape)}")
    index = 0
    for position, side in zip(cell, shape, strict=True):
        if not 0 <= position < side:
            raise outside(name, cell, shape)
        index = index * side + position
    return index
