"""Checks starts and exits that come as arrays."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..._errors import warn
from .arrays import as_array, holds_huge_integers, is_binary, is_masked
from .cells import FOR_ONE_MAP, cell_form, outside
from .extra import NDArray, np

Indices = NDArray[np.int64]
_USE_ARGWHERE = "for the cells of a mask, use np.argwhere(mask), not np.where(mask)"


def chosen_indices(given: object, shape: tuple[int, ...], name: str) -> tuple[Indices, str]:
    """The indices of the cells, and the form that they came in: "cell", "cells" or "mask"."""
    cells = as_array(given, name)
    mask = _as_mask_of_ends(cells, shape, name)
    if mask is not None:
        return np.flatnonzero(mask).astype(np.int64, copy=False), "mask"
    if _is_from_where(given, shape) and cells.shape[1] == len(shape):
        as_rows = set(map(tuple, cells.tolist()))
        as_columns = set(map(tuple, cells.T.tolist()))
        if as_rows != as_columns:
            _warn_of_where(name)
    elif cells.shape == shape and shape[1:] == (2,) and _are_zeros_and_ones(cells, "iu"):
        warn(
            f"{name} has the dungeon's shape and only 0 and 1, but is read as a list of cells;"
            f" for a mask pass {name}.astype(bool), and for cells {name}.tolist()"
        )
    return _cell_indices(given, cells, shape, name), "cell" if cells.ndim == 1 else "cells"


def _as_mask_of_ends(
    cells: NDArray[Any], shape: tuple[int, ...], name: str
) -> NDArray[np.bool_] | None:
    """None unless they are bools, or floats of 0 and 1 in that shape. Masked means not chosen."""
    if cells.dtype != bool and not (cells.shape == shape and _are_zeros_and_ones(cells, "f")):
        return None
    if cells.shape != shape:
        fix = f"give it the shape {shape}"
        if cells.shape == shape[1:]:
            fix += ", as np.broadcast_to does"
        raise ValueError(f"{name} is a bool mask of shape {cells.shape}; {fix}")
    return _unmasked(cells).astype(bool, copy=False)


def _unmasked(cells: NDArray[Any]) -> NDArray[Any]:
    return np.ma.filled(cells, 0) if is_masked(cells) else cells


def _are_zeros_and_ones(cells: NDArray[Any], kinds: str) -> bool:
    return cells.dtype.kind in kinds and is_binary(_unmasked(cells))


def _is_from_where(given: object, shape: tuple[int, ...]) -> bool:
    """Whether it looks like the result of np.where: a tuple with an array for each axis."""
    return (
        type(given) is tuple
        and len(given) == len(shape)
        and all(getattr(part, "ndim", 0) == 1 for part in given)
    )


def _warn_of_where(name: str) -> None:
    warn(f"{name} is a tuple of arrays, and each is read as one cell; {_USE_ARGWHERE}")


def _cell_indices(
    given: object, cells: NDArray[Any], shape: tuple[int, ...], name: str, is_nested: bool = False
) -> Indices:
    """A new flat array with the index of one cell, or of each in a sequence.

    If `is_nested`, the cells may lie along any number of axes.
    """
    if cells.shape in ((0,), (0, len(shape))):
        return np.empty(0, np.int64)
    if is_masked(cells):
        hidden = np.argwhere(np.ma.getmaskarray(cells))
        if hidden.size:
            item = item_name(name, hidden[0, :-1])
            raise ValueError(f"{item} has a masked coordinate; leave that cell out")
    is_huge = holds_huge_integers(cells)
    if cells.dtype.kind not in "iu" and not is_huge:
        fault = f"{name} must hold integers, as in {cell_form(shape)}, not {cells.dtype}"
        if (
            cells.dtype == object and cells.ndim == 0 and isinstance(given, Iterable)
        ):  # such as a set
            raise TypeError(f"{fault}; pass list({name})")
        if cells.dtype == bool:
            raise TypeError(f"{fault}; for the cells of a mask, use np.argwhere(mask)")
        raise TypeError(fault)
    if cells.shape[-1:] != (len(shape),) or (cells.ndim > 2 and not is_nested):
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
        item = item_name(name, np.unravel_index(i, cells.shape[:-1]))
        raise outside(item, rows[i].tolist(), shape) from None


def item_name(name: str, place: Iterable[Any]) -> str:
    """Such as "starts[2, 0]", or just the name if the place has no axes."""
    subscript = ", ".join(map(str, place))
    return f"{name}[{subscript}]" if subscript else name


def _listed_indices(
    given: object, cells: NDArray[Any], shape: tuple[int, ...], name: str, is_nested: bool = False
) -> Indices:
    """The indices of one cell, or of a cell for each item of a batch."""
    is_square = _is_from_where(given, shape) and cells.shape[1] == len(shape)
    if is_square and (cells != cells.T).any():
        _warn_of_where(name)
    return _cell_indices(given, cells, shape, name, is_nested)


def nested_indices(given: object, shape: tuple[int, ...], name: str) -> Indices:
    """The indices of cells that lie along any axes, in the shape of those. One cell has (1,)."""
    cells = as_array(given, name)
    indices = _listed_indices(given, cells, shape, name, is_nested=True)
    return indices.reshape(cells.shape[:-1]) if cells.ndim > 2 else indices


def batch_indices(ends: Mapping[str, object], shape: tuple[int, ...]) -> list[Indices]:
    """N indices for each argument, which holds N cells or one for all. One for all is a view."""
    found = []
    count = None
    for name, given in ends.items():
        cells = as_array(given, name)
        found.append(_listed_indices(given, cells, shape, name))
        if cells.shape == (len(shape),):  # one for all
            continue
        if count is None:
            count = len(cells)
        elif len(cells) != count:
            raise ValueError(f"{name} has {len(cells)} cells; give {count}, or one for all")
    if count is None:
        count = 1
    return [each if len(each) == count else np.broadcast_to(each, count) for each in found]


def stack_ends(given: object, name: str, count: int, shape: tuple[int, ...]) -> NDArray[Any]:
    """For `count` grids of that shape: an index for each, or a bool mask for each."""
    cells = as_array(given, name)
    mask = _as_mask_of_ends(cells, (count, *shape), name)
    if mask is not None:
        return mask
    if cells.shape == (count, *shape):
        raise ValueError(f"{name} has the stack's shape, but a mask must be bool; pass {name} != 0")
    if cells.ndim > 2:
        raise ValueError(
            f"{name} has the shape {cells.shape}; give one cell {cell_form(shape)} for each grid"
            f" or, for several, a bool mask of the shape {(count, *shape)}"
        )
    has_levels = cells.ndim == 2 and cells.shape[1] == 3 and not _is_from_where(given, shape)
    if has_levels and len(shape) == 2:
        raise ValueError(
            f"{name} has the shape {cells.shape}, but passable is read as {count} flat grids;"
            f" give (row, column) for each, or {FOR_ONE_MAP}"
        )
    indices = _listed_indices(given, cells, shape, name)
    if cells.shape == (len(shape),):  # one for all
        return np.broadcast_to(indices, count)
    if len(cells) != count:
        hint = f"; {FOR_ONE_MAP}" if count == 1 else ""
        raise ValueError(f"{name} has {len(cells)} cells; give {count}, or one for all{hint}")
    return indices
