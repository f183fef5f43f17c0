"""Checks NumPy arguments and makes of them what the core takes. Imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from math import prod
from typing import Any

try:
    import numpy as np
    from numpy.typing import NDArray
except ModuleNotFoundError as error:
    raise ImportError("arrays need NumPy: install it, or dungeon_fast's extra [numpy]") from error

from ._cells import cell_form, outside
from ._layout import MAX_CELLS


def as_array(value: Any, name: str) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except ValueError as error:
        raise ValueError(f"{name} is ragged; give all its rows the same length") from error


def checked_passable(passable: Any, leading_axes: int, forms: str) -> NDArray[Any]:
    """One grid, or with a leading axis a stack of them."""
    cells = as_array(passable, "passable")
    shape = cells.shape[leading_axes:]
    if cells.dtype.kind not in "biu" and cells.size:
        fix = {"f": "passable > 0", "U": "passable != '#'", "S": "passable != b'#'"}
        text_hint = "; for dungeon text, use parse_text" * (cells.dtype.kind in "US")
        raise TypeError(
            f"passable must be bool or integer, not {cells.dtype}; compare it first,"
            f" as in {fix.get(cells.dtype.kind, 'passable != 0')}{text_hint}"
        )
    if len(shape) not in (2, 3):
        raise ValueError(f"passable has the shape {cells.shape}; reshape it to {forms}")
    if not 0 < prod(shape) <= MAX_CELLS:
        raise ValueError(f"passable has the shape {cells.shape}; a dungeon has 1 to 2^30 cells")
    return cells


def as_mask(cells: NDArray[Any]) -> NDArray[Any]:
    """C-ordered bytes, non-zero for open; the same memory if it is that already."""
    if cells.itemsize == 1 and cells.flags.c_contiguous:
        return cells
    return np.ascontiguousarray(cells, dtype=bool)


def masked_indices(
    chosen: NDArray[Any], shape: tuple[int, ...], name: str, are_open: Callable[[Any], bytes]
) -> NDArray[np.int64]:
    if chosen.shape != shape:
        raise ValueError(
            f"{name} is a bool mask of shape {chosen.shape}; give it the shape {shape}"
        )
    found = np.flatnonzero(chosen).astype(np.int64)
    return found.compress(np.frombuffer(are_open(found), bool))


def cell_indices(cells: NDArray[Any], shape: tuple[int, ...], name: str) -> NDArray[np.int64]:
    """A new array with the index of one cell, or of each in a sequence."""
    if cells.shape in ((0,), (0, len(shape))):
        return np.empty(0, np.int64)
    is_huge = cells.dtype == object and all(type(number) is int for number in cells.flat)
    if cells.dtype.kind not in "iu" and not is_huge:
        raise TypeError(f"{name} must hold integers, as in {cell_form(shape)}, not {cells.dtype}")
    if cells.ndim not in (1, 2) or cells.shape[-1] != len(shape):
        mask_hint = "; a mask must be bool" * (cells.shape == shape)
        raise ValueError(
            f"{name} has the shape {cells.shape}; give one cell {cell_form(shape)},"
            f" or N of them as (N, {len(shape)}){mask_hint}"
        )
    # A copy, so that what is checked is what is used, whatever other threads do.
    rows = cells.reshape(-1, len(shape)).copy()
    is_outside = (rows < 0) | (rows >= np.array(shape))
    if is_outside.any():
        i = int(is_outside.any(axis=1).argmax())
        raise outside(name if cells.ndim == 1 else f"{name}[{i}]", rows[i].tolist(), shape)
    strides = np.array([prod(shape[axis + 1 :]) for axis in range(len(shape))], np.int64)
    found: NDArray[np.int64] = rows.astype(np.int64) @ strides
    return found


def paired_indices(
    starts: Any, exits: Any, shape: tuple[int, ...], count: int | None = None
) -> list[NDArray[np.int64]]:
    """N indices for each argument, which holds N cells or one for all."""
    given = {"starts": as_array(starts, "starts"), "exits": as_array(exits, "exits")}
    found = {name: cell_indices(cells, shape, name) for name, cells in given.items()}
    for name, cells in given.items():
        if cells.shape != (len(shape),):
            count = len(cells) if count is None else count
            if len(cells) != count:
                raise ValueError(f"{name} has {len(cells)} cells; give {count}, or one for all")
    count = 1 if count is None else count
    return [each if len(each) == count else each.repeat(count) for each in found.values()]


def new_minutes(shape: int | tuple[int, ...]) -> NDArray[np.int32]:
    return np.empty(shape, np.int32)


def checked_out(out: Any, shape: tuple[int, ...]) -> NDArray[np.int32]:
    fix = f"make it with numpy.empty({shape}, numpy.int32)"
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}; {fix}")
    if out.dtype != np.int32:
        raise TypeError(f"out must be int32 in native byte order, not {out.dtype}; {fix}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}; {fix}")
    if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
        raise ValueError(f"out must be writable, aligned and C-contiguous; {fix}")
    return out


def read_only_view(mask: bytes, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    return np.frombuffer(mask, bool).reshape(shape)


def one_of_each(stack: NDArray[Any], indices: NDArray[np.int64]) -> NDArray[Any]:
    """The cell at `indices[i]` of grid `i`, for each grid."""
    if stack.flags.c_contiguous:  # spares the divisions
        stack, places = stack.reshape(len(stack), -1), [indices]
    else:
        places = list(np.unravel_index(indices, stack.shape[1:]))
    places.insert(0, np.arange(len(stack)))
    cells: NDArray[Any] = stack[tuple(places)]
    return cells
