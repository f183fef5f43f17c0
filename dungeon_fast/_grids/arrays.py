"""Converts array-like arguments to NumPy arrays, and checks `passable` and `out`."""

from __future__ import annotations

from collections import UserList, deque
from itertools import chain
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import MAX_CELLS, Shape

LISTS = list, tuple, deque, UserList  # whose items may each have a type and a mask of their own
FOR_ONE_MAP = "for N queries on one map, pass np.broadcast_to(grid, (N, *grid.shape))"
_COMPARE_IT = (
    "compare it first, as in passable > 0, or passable == 0 if 0 is free, as in an occupancy grid;"
    " if it holds costs, pass it as costs= to a Terrain or a stack, beside a mask"
)
_SCALARS = int, float, complex, str, bytes, type(None), np.generic
_MOST_AXES = 8  # ends the descent into a list that contains itself
_CHUNK = 1 << 17  # values that are compared at a time


def as_array(value: Any, name: str, overflow: type[Exception] = ValueError) -> NDArray[Any]:
    """An ndarray, or a masked array if any part of `value` was masked. `name` is for errors."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, LISTS):
        try:
            return _from_lists(value, name)
        except OverflowError:
            raise overflow(f"{name} has an integer outside the range of 64 bits") from None
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    array: NDArray[Any] = np.asanyarray(value)
    return array if is_masked(array) else np.asarray(array)  # np.matrix indexes differently


def _from_lists(items: Any, name: str) -> NDArray[Any]:
    """np.array alone would drop the masks of masked items, and make floats of mixed integers."""
    ragged = f"{name} is ragged; give all its rows the same length, or pad them"
    at_depth = items
    for _ in range(_MOST_AXES):
        types = set(map(type, at_depth))
        are_integers = all(issubclass(each, (int, np.integer)) for each in types)
        if are_integers and types.isdisjoint((bool, np.timedelta64)):  # both subclass an integer
            return np.array(items, np.int64)
        if all(issubclass(each, _SCALARS) for each in types):
            return np.array(items)
        if not all(issubclass(each, LISTS) for each in types):
            parts = [as_array(item, name) for item in items]
            if len({part.shape for part in parts}) > 1:
                raise ValueError(ragged)
            return np.ma.stack(parts) if any(map(is_masked, parts)) else np.array(parts)
        if len(set(map(len, at_depth))) > 1:
            raise ValueError(ragged)
        at_depth = list(chain.from_iterable(at_depth))
    raise ValueError(f"{name} has more than {_MOST_AXES} axes")


def is_masked(array: NDArray[Any]) -> bool:
    # The first test spares ordinary arrays the import of numpy.ma, which is slow.
    return type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray)


def filled(array: NDArray[Any], value: float = 0) -> NDArray[Any]:
    return np.asarray(np.ma.filled(array, value)) if is_masked(array) else array


def without_repeats(array: NDArray[Any]) -> NDArray[Any]:
    """A view in which each broadcast axis has the length 1."""
    if 0 not in array.strides:
        return array
    return array[tuple(slice(1) if stride == 0 else slice(None) for stride in array.strides)]


def holds_only(value: object, array: NDArray[Any]) -> bool:
    """Whether all but the zeros of an array are that value."""
    flags: Any = ["external_loop", "buffered", "zerosize_ok"]
    chunks: Any = [array]
    if array.size > _CHUNK:  # so that the comparisons stay in the cache, and Ctrl-C is heard
        chunks = np.nditer(without_repeats(array), flags, buffersize=_CHUNK)
    return all(np.count_nonzero(each != 0) == np.count_nonzero(each == value) for each in chunks)


def as_mask(cells: NDArray[Any]) -> NDArray[Any]:
    """A byte for each cell, in C order and non-zero for open. It copies only if it must."""
    if cells.itemsize == 1 and cells.flags.c_contiguous:
        return cells
    return cells.astype(bool, order="C")


def checked_mask(passable: object, costs: object = None) -> NDArray[Any]:
    """One grid, as a backend takes it. `costs` is the caller's argument of that name."""
    cells = shaped_passable(passable)
    check_values(cells, costs)
    return as_mask(cells)


def shaped_passable(passable: object, is_stack: bool = False) -> NDArray[Any]:
    """Check all but the values. Masked cells become rock."""
    cells = filled(as_array(passable, "passable"))
    if cells.dtype.kind not in "biuf" and cells.size > 0:
        rock = {"U": "'#'", "S": "b'#'"}.get(cells.dtype.kind, "0")
        raise TypeError(
            f"passable must be bool or integer, not {cells.dtype}; compare it first, as in"
            f" passable != {rock}; for text with line ends, use parse_text"
        )
    shape = cells.shape[is_stack:]
    if len(shape) not in (2, 3):
        count = "N, " if is_stack else ""
        forms = f"({count}levels, rows, columns) or ({count}rows, columns)"
        cure = FOR_ONE_MAP if cells.ndim == 2 else "reshape it"
        raise ValueError(f"passable has the shape {cells.shape}, not {forms}; {cure}")
    if not 0 < prod(shape) <= MAX_CELLS:
        raise ValueError(f"passable has the shape {cells.shape}; a grid has 1 to 2^30 cells")
    return cells


def check_values(cells: NDArray[Any], costs: object) -> None:
    """Refuse a `passable` that may be something else than a mask: costs, greys or labels."""
    if cells.dtype.kind == "f" and not holds_only(1, cells):
        raise TypeError(f"passable holds floats other than 0 and 1; {_COMPARE_IT}")
    if cells.dtype.kind not in "iu" or cells.size == 0:
        return
    # As unsigned, negative values are the highest, so one pass settles the usual case.
    highest = without_repeats(cells).view(cells.dtype.str.replace("i", "u")).max()
    if highest <= 1:
        return
    if int(highest) > np.iinfo(cells.dtype).max:
        raise ValueError(f"passable has negative values, which may be rock or open; {_COMPARE_IT}")
    if holds_only(highest, cells):
        return
    # Beside costs it is trusted if it has walls of 0, or is those costs.
    if costs is None or (cells.all() and not np.array_equal(cells, as_array(costs, "costs"))):
        raise ValueError(
            "passable has several values besides 0, which may not all be open;"
            f" for a grey image, pass passable > threshold; {_COMPARE_IT}"
        )


def checked_out(out: Any, shape: Shape, dtype: str) -> NDArray[Any]:
    """An array that a backend can write to directly: `out`, or a new one if that is None."""
    if out is None:
        return np.empty(shape, dtype)
    cure = f"make it with numpy.empty({shape}, numpy.{dtype})"
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}; {cure}")
    if out.dtype != dtype:
        raise TypeError(f"out must be {dtype} in native byte order, not {out.dtype}; {cure}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}; {cure}")
    if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
        raise ValueError(f"out must be writable, aligned and C-contiguous; {cure}")
    if is_masked(out) and np.ma.getmaskarray(out).any():
        raise ValueError("out has masked cells, which would hide the results; pass out.data")
    return out
