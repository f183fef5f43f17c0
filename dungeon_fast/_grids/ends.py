"""Checks starts and exits, and turns them into indices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape, cell_at
from .._core.contract import Maps
from .arrays import LISTS, as_array, filled, holds_only, is_masked

IndexArray = NDArray[np.int64]
_USE_ARGWHERE = "for the cells of a mask, use np.argwhere(mask), not np.where(mask)"


def cell_form(shape: Shape) -> str:
    return "(row, column)" if len(shape) == 2 else "(level, row, column)"


def checked_ends(
    given: object, name: str, shape: Shape, mask_shape: Shape | None = None, is_nested: bool = False
) -> NDArray[Any]:
    """Check the form of ends on a grid of that shape. indices_of() checks their bounds.

    The result is one cell or a sequence of cells, as integers; or cells along any axes, if
    `is_nested`; or a bool mask, if the caller takes one and gives its `mask_shape`.
    """
    cells = as_array(given, name, overflow=IndexError)
    kind = cells.dtype.kind
    if cells.shape == mask_shape:
        are_cells = cells.shape[1:] == (len(shape),)
        if kind == "b" or (kind == "f" and not are_cells and holds_only(1, filled(cells))):
            return filled(cells).astype(bool, copy=False)
        if kind in "iu" and not are_cells:
            raise ValueError(f"{name} has the shape of a mask, but a mask must be bool")
        if kind in "iu" and not isinstance(given, LISTS) and holds_only(1, filled(cells)):
            raise ValueError(
                f"{name} may be a mask or a list of cells; for a mask pass {name}.astype(bool),"
                f" and for cells {name}.tolist()"
            )
    elif kind == "b" and mask_shape is not None:
        cure = f"give it the shape {mask_shape}, as np.broadcast_to does"
        raise ValueError(f"{name} is a bool mask of shape {cells.shape}; {cure}")

    if type(given) is tuple and len(given) == len(shape):
        is_from_where = all(getattr(part, "ndim", 0) == 1 for part in given)
        if is_from_where and not np.array_equal(cells, cells.T):  # or else both readings agree
            raise ValueError(
                f"{name} is a tuple of arrays; {_USE_ARGWHERE}; for cells, pass a list"
            )
    if cells.shape in ((0,), (0, len(shape))):
        return np.empty((0, len(shape)), np.int64)
    if is_masked(cells) and np.ma.is_masked(cells):
        place = np.argwhere(np.ma.getmaskarray(cells))[0, :-1]
        raise ValueError(f"{_item(name, place)} has a masked coordinate; leave that cell out")
    if kind not in "iu":
        cure = _USE_ARGWHERE if kind == "b" else f"for a set or an iterator, pass list({name})"
        hint = f"; {cure}" if kind in "bO" and given is not None else ""
        raise TypeError(f"{name} must hold integers, not {cells.dtype}{hint}")
    if cells.shape[-1:] != (len(shape),) or (cells.ndim > 2 and not is_nested):
        forms = f"one cell {cell_form(shape)}, or N of them as (N, {len(shape)})"
        masks = "" if mask_shape is None else f", or a bool mask of the shape {mask_shape}"
        raise ValueError(f"{name} has the shape {cells.shape}; give {forms}{masks}")
    return filled(cells)


def indices_of(cells: NDArray[Any], name: str, shape: Shape, first_item: int = 0) -> IndexArray:
    """A new flat array with the index of each cell. `first_item` numbers the first, for errors."""
    rows = cells if cells.ndim == 2 else cells.reshape(-1, len(shape))
    try:
        # Checking the bounds beforehand would not do: another thread may change the caller's array.
        coordinates = rows.astype(np.int64, copy=False).T
        return np.ravel_multi_index(coordinates, shape)  # type: ignore[return-value]
    except ValueError:
        first = int(((rows < 0) | (rows >= np.array(shape))).any(axis=1).argmax())
        item = _item(name, _place(first, cells, first_item))
        cause = f"{item} {tuple(rows[first].tolist())} is outside the shape {shape}"
        raise IndexError(f"{cause}; a cell is {cell_form(shape)}, from 0") from None


def checked_indices(
    maps: Maps,
    given: object,
    name: str,
    shape: Shape,
    may_be_rock: bool,
    *,
    takes_mask: bool = False,
    is_nested: bool = False,
    first_item: int = 0,
) -> IndexArray:
    """The indices of a caller's ends, in their order. Those of nested cells keep their axes.

    A mask's cells may always lie in rock, and others only if `may_be_rock`.
    """
    plain = maps.plain_indices(given, may_be_rock)
    if plain is None:
        cells = checked_ends(given, name, shape, shape if takes_mask else None, is_nested)
        if cells.dtype == bool:
            return np.flatnonzero(cells)
        plain = maps.plain_indices(cells, may_be_rock)
    if plain is not None:
        return np.frombuffer(plain, np.int64)
    indices = indices_of(cells, name, shape, first_item)
    first = -1 if may_be_rock else maps.mask(indices).find(0)
    if first >= 0:
        item = _item(name, _place(first, cells, first_item))
        if name in ("starts", "exits") and cells.ndim == 2:  # a batch or a stack, not one query
            item = f"item {first_item + first}: {name.removesuffix('s')}"
        raise ValueError(
            f"{item} {cell_at(int(indices[first]), shape)}"
            " is in rock; in passable, True (non-zero) is open; if a unit stands there, leave its"
            " own cell open and block the others, as with_rock does; with ends_in_rock='trapped',"
            " such an end has no route"
        )
    return indices.reshape(cells.shape[:-1]) if cells.ndim > 2 else indices


def _place(position: int, cells: NDArray[Any], first_item: int) -> Iterable[Any]:
    if cells.ndim == 1:
        return []
    if cells.ndim == 2:
        return [first_item + position]
    return np.unravel_index(position, cells.shape[:-1])


def _item(name: str, place: Iterable[Any]) -> str:
    """Such as "starts[2, 0]", or just the name if the place has no axes."""
    subscript = ", ".join(map(str, place))
    return f"{name}[{subscript}]" if subscript else name
