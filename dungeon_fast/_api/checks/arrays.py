"""Converts array-like arguments to NumPy arrays, and checks `out`.

Ctrl-C cannot interrupt a NumPy call, so this module goes over a large array in slabs: see slabs().
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from math import prod
from typing import Any

from ..._errors import warn
from .extra import NDArray, np

SLAB_CELLS = 1 << 22  # about the most cells to process in one NumPy call
_SCALAR_TYPES = (int, float, complex, str, bytes, type(None), np.generic)
_MAX_AXES = 8  # also ends the descent into a list that contains itself


def as_array(value: Any, name: str) -> NDArray[Any]:
    """An ndarray, or a masked array if any part of `value` was masked. `name` is for errors."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, (list, tuple)):
        return _from_lists(value, name)
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    array: NDArray[Any] = np.asanyarray(value)
    if is_masked(array):
        return array
    return np.asarray(array)  # other subclasses, such as np.matrix, index differently


def is_masked(array: NDArray[Any]) -> bool:
    # The first test spares ordinary arrays the import of numpy.ma, which is slow.
    return type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray)


def holds_huge_integers(array: NDArray[Any]) -> bool:
    """NumPy holds integers beyond 64 bits as objects."""
    return array.dtype == object and all(isinstance(n, (int, np.integer)) for n in array.flat)


def _from_lists(items: Any, name: str) -> NDArray[Any]:
    """Convert nested lists or tuples, after checking them one depth at a time.

    np.array alone would drop the masks of masked items, and older versions accept ragged lists.
    """
    at_depth = items
    for _ in range(_MAX_AXES):
        types = set(map(type, at_depth))
        if all(issubclass(item_type, _SCALAR_TYPES) for item_type in types):
            return _from_scalars(items, types)
        if not all(issubclass(item_type, (list, tuple)) for item_type in types):
            return _from_array_likes(items, name)
        if len(set(map(len, at_depth))) > 1:
            raise _ragged_error(name)
        at_depth = list(chain.from_iterable(at_depth))
    raise ValueError(f"{name} has more than {_MAX_AXES} axes")


def _from_scalars(items: Any, types: set[type]) -> NDArray[Any]:
    """Convert rectangular nested lists whose innermost items have these `types`."""
    array = np.array(items)
    if array.dtype.kind != "f" or not types:
        return array
    if all(issubclass(item_type, (int, np.integer)) for item_type in types):
        # NumPy turns a mix of int64 and uint64 into floats. As objects, they stay integers.
        return np.array(items, object)
    return array


def _from_array_likes(items: Any, name: str) -> NDArray[Any]:
    """Convert each item by itself, and stack the results with their masks."""
    parts = [as_array(item, name) for item in items]
    if len({part.shape for part in parts}) > 1:
        raise _ragged_error(name)
    return np.ma.stack(parts) if any(map(is_masked, parts)) else np.array(parts)


def _ragged_error(name: str) -> ValueError:
    return ValueError(f"{name} is ragged; give all its rows the same length")


def slabs(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Indices that cut an array of this shape, along one axis, into slabs of about SLAB_CELLS."""
    size = prod(shape)
    axis = _axis_to_cut(shape, size)
    if size == 0:
        return
    thickness = max(1, SLAB_CELLS * shape[axis] // size)
    earlier_axes = (slice(None),) * axis
    for first in range(0, shape[axis], thickness):
        yield (*earlier_axes, slice(first, first + thickness))


def _axis_to_cut(shape: tuple[int, ...], size: int) -> int:
    """The first axis whose cross-section has at most SLAB_CELLS, or failing that the longest."""
    for axis, side in enumerate(shape):
        if size <= side * SLAB_CELLS:
            return axis
    return shape.index(max(shape))


def stored_values(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """The array in slabs. A broadcast axis only repeats its values, so it is cut to length 1."""
    if 0 < array.size <= SLAB_CELLS:
        return iter((array,))
    array = without_repeats(array)
    return (array[slab] for slab in slabs(array.shape))


def without_repeats(array: NDArray[Any]) -> NDArray[Any]:
    """A view in which each broadcast axis has the length 1."""
    return array[tuple(slice(1) if stride == 0 else slice(None) for stride in array.strides)]


def is_binary(array: NDArray[Any]) -> bool:
    """Whether every value is 0 or 1."""
    return all(((slab == 0) | (slab == 1)).all() for slab in stored_values(array))


def as_mask(cells: NDArray[Any]) -> NDArray[Any]:
    """A byte for each cell, in C order and non-zero for open. It copies only if it must."""
    if cells.itemsize == 1 and cells.flags.c_contiguous:
        return cells
    return copied(cells, bool)


def copied(cells: NDArray[Any], dtype: Any) -> NDArray[Any]:
    """A copy in C order, converted to `dtype`."""
    copy = np.empty(cells.shape, dtype)
    for slab in slabs(cells.shape):
        copy[slab] = cells[slab]
    return copy


def checked_out(out: Any, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """An array that a backend can write to directly: `out`, or a new one if that is None."""
    if out is None:
        return np.empty(shape, dtype)
    fix = f"make it with numpy.empty({shape}, numpy.{dtype})"
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}; {fix}")
    if out.dtype != dtype:
        raise TypeError(f"out must be {dtype} in native byte order, not {out.dtype}; {fix}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}; {fix}")
    if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
        raise ValueError(f"out must be writable, aligned and C-contiguous; {fix}")
    if is_masked(out) and np.ma.getmaskarray(out).any():
        warn("out is a masked array, and its old mask will hide the results; pass out.data")
    return out


def view_of(mask: bytes, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """A view that cannot be made writable, because bytes are immutable."""
    return np.frombuffer(mask, bool).reshape(shape)
