"""Checks starts and exits that come as arrays."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._base.errors import warn
from .arrays import as_array, holds_huge_integers, is_binary, is_masked
from .cells import cell_form, outside
from .extra import NDArray, np

Indices = NDArray[np.int64]
_USE_ARGWHERE = "for the cells of a mask, use np.argwhere(mask), not np.where(mask)"


def chosen_indices(given: object, shape: tuple[int, ...], name: str) -> tuple[Indices, str]:
    """The indices of the cells, and the form that they came in: "cell", "cells" or "mask"."""
    cells = as_array(given, name)
    chosen = np.ma.filled(cells, 0) if is_masked(cells) else cells
    kind = cells.dtype.kind
    has_own_shape = cells.shape == shape
    if kind == "b" or (kind == "f" and has_own_shape and is_binary(chosen)):
        if not has_own_shape:
            fix = f"give it the shape {shape}"
            raise ValueError(f"{name} is a bool mask of shape {cells.shape}; {fix}")
        return np.flatnonzero(chosen).astype(np.int64, copy=False), "mask"
    if _is_from_where(given, shape) and cells.shape[1] == len(shape):
        as_rows = set(map(tuple, cells.tolist()))
        as_columns = set(map(tuple, cells.T.tolist()))
        if as_rows != as_columns:
            _warn_of_where(name)
    elif has_own_shape and shape[1:] == (2,) and kind in "iu" and is_binary(chosen):
        warn(
            f"{name} has the dungeon's shape and only 0 and 1, but is read as a list of cells;"
            f" for a mask pass {name}.astype(bool), and for cells {name}.tolist()"
        )
    return _cell_indices(given, cells, shape, name), "cell" if cells.ndim == 1 else "cells"


def _is_from_where(given: object, shape: tuple[int, ...]) -> bool:
    """Whether it looks like the result of np.where: a tuple with an array for each axis."""
    return (
        type(given) is tuple
        and len(given) == len(shape)
        and all(getattr(part, "ndim", 0) == 1 for part in given)
    )


def _warn_of_where(name: str) -> None:
    warn(f"{name} is a tuple of arrays, and each is read as one cell; {_USE_ARGWHERE}")


def _cell_indices(given: object, cells: NDArray[Any], shape: tuple[int, ...], name: str) -> Indices:
    """A new array with the index of one cell, or of each in a sequence."""
    if cells.shape in ((0,), (0, len(shape))):
        return np.empty(0, np.int64)
    if is_masked(cells):
        hidden = np.argwhere(np.ma.getmaskarray(cells))
        if hidden.size:
            item = f"[{hidden[0, 0]}]" if cells.ndim > 1 else ""
            raise ValueError(f"{name}{item} has a masked coordinate; leave that cell out")
    is_huge = holds_huge_integers(cells)
    if cells.dtype.kind not in "iu" and not is_huge:
        raise TypeError(f"{name} must hold integers, as in {cell_form(shape)}, not {cells.dtype}")
    if cells.ndim not in (1, 2) or cells.shape[-1] != len(shape):
        if _is_from_where(given, shape):
            hint = f"; {_USE_ARGWHERE}"
        elif cells.shape == shape:
            hint = "; a mask must be bool"
        else:
            hint = ""
        raise ValueError(
            f"{name} has the shape {cells.shape}; give one cell {cell_form(shape)},"
            f" or N of them as (N, {len(shape)}){hint}"
        )
    rows = np.asarray(cells).reshape(-1, len(shape))
    try:
        # Checking the bounds beforehand would not do: another thread may change the caller's array.
        coordinates = tuple(rows.astype(np.int64).T)
        return np.asarray(np.ravel_multi_index(coordinates, shape), np.int64)
    except (OverflowError, ValueError):
        is_outside = (rows < 0) | (rows >= np.array(shape))
        i = int(is_outside.any(axis=1).argmax())
        item = name if cells.ndim == 1 else f"{name}[{i}]"
        raise outside(item, rows[i].tolist(), shape) from None


def batch_indices(
    ends: Mapping[str, object], shape: tuple[int, ...], count: int | None = None
) -> list[Indices]:
    """N indices for each argument, which holds N cells or one for all. One for all is a view.

    N is `count` if that is given, or else the length of the first argument that is a sequence.
    """
    found = []
    for name, given in ends.items():
        cells = as_array(given, name)
        is_square = _is_from_where(given, shape) and cells.shape[1] == len(shape)
        if is_square and (cells != cells.T).any():
            _warn_of_where(name)
        found.append(_cell_indices(given, cells, shape, name))
        if cells.shape == (len(shape),):  # one for all
            continue
        if count is None:
            count = len(cells)
        elif len(cells) != count:
            raise ValueError(f"{name} has {len(cells)} cells; give {count}, or one for all")
    if count is None:
        count = 1
    return [each if len(each) == count else np.broadcast_to(each, count) for each in found]
