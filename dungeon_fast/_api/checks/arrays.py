"""Makes arrays of what users pass for them, and checks `passable` and `out`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from math import prod
from typing import Any

from ..._base.errors import warn
from ..._base.shape import MAX_CELLS
from .cells import PLAIN_TYPES
from .extra import NDArray, np

PLAIN_TYPES.update({np.ndarray, *(np.dtype(code).type for code in np.typecodes["AllInteger"])})
STEP = 1 << 22  # cells in one call of NumPy, which Ctrl-C cannot interrupt
_SCALARS = int, float, complex, str, bytes, type(None), np.generic
_MOST_AXES = 8


def as_array(value: Any, name: str) -> NDArray[Any]:
    """A plain array, or a masked one if any part of `value` was."""
    if type(value) is np.ndarray:
        return value
    if isinstance(value, (list, tuple)):
        return _from_lists(value, name)
    if hasattr(value, "__dlpack__") and not hasattr(value, "__array__"):
        return np.from_dlpack(value)
    array = np.asanyarray(value)
    return array if is_masked(array) else np.asarray(array)


def is_masked(array: NDArray[Any]) -> bool:
    return type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray)


def _from_lists(items: Any, name: str) -> NDArray[Any]:
    """numpy.array would drop the masks of the items, and not every NumPy refuses ragged ones."""
    ragged = ValueError(f"{name} is ragged; give all its rows the same length")
    leaves = items
    for _ in range(_MOST_AXES):
        kinds = set(map(type, leaves))
        if all(issubclass(kind, _SCALARS) for kind in kinds):
            array = np.array(items)
            are_whole = bool(kinds) and all(issubclass(kind, (int, np.integer)) for kind in kinds)
            # NumPy makes floats of signed and unsigned 64-bit integers together.
            return np.array(items, object) if are_whole and array.dtype.kind == "f" else array
        if not all(issubclass(kind, (list, tuple)) for kind in kinds):
            parts = [as_array(item, name) for item in items]
            if len({part.shape for part in parts}) > 1:
                raise ragged
            return np.ma.stack(parts) if any(map(is_masked, parts)) else np.array(parts)
        if len(set(map(len, leaves))) > 1:
            raise ragged
        leaves = list(chain.from_iterable(leaves))
    raise ValueError(f"{name} has more than {_MOST_AXES} axes")


def slabs(shape: tuple[int, ...]) -> Iterator[tuple[slice, ...]]:
    """Cuts an array into parts of about STEP cells, across the first axis that is long enough."""
    size = prod(shape)
    axis = next((k for k, side in enumerate(shape) if side * STEP >= size), shape.index(max(shape)))
    step = max(1, STEP * shape[axis] // max(size, 1))
    for first in range(0, shape[axis] if size else 0, step):
        yield (slice(None),) * axis + (slice(first, first + step),)


def _distinct(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """In slabs, without what broadcasting repeats."""
    array = array[tuple(slice(None if stride else 1) for stride in array.strides)]
    return (array[part] for part in slabs(array.shape))


def is_binary(array: NDArray[Any]) -> bool:
    return all(((part == 0) | (part == 1)).all() for part in _distinct(array))


def checked_passable(passable: Any, is_stack: bool = False) -> NDArray[Any]:
    """One grid or a stack of them, non-zero for open."""
    cells = as_array(passable, "passable")
    if is_masked(cells):
        cells = np.ma.filled(cells, 0)
    shape, kind = cells.shape[is_stack:], cells.dtype.kind
    if kind not in "biuf" and cells.size:
        raise _not_a_mask(cells)
    if len(shape) not in (2, 3):
        each = "N, " * is_stack
        forms = f"({each}levels, rows, columns) or ({each}rows, columns)"
        raise ValueError(f"passable has the shape {cells.shape}; reshape it to {forms}")
    if not 0 < prod(shape) <= MAX_CELLS:
        raise ValueError(f"passable has the shape {cells.shape}; a dungeon has 1 to 2^30 cells")
    if kind == "f" and not is_binary(cells):
        raise _not_a_mask(cells)
    if kind == "i" and any(part.min() < 0 for part in _distinct(cells)):
        warn(
            "passable has negative values, which count as open, as all but 0 do;"
            " pass passable > 0 if they are walls, or else passable != 0"
        )
    return cells


def _not_a_mask(cells: NDArray[Any]) -> TypeError:
    fixes = {"U": "passable != '#'", "S": "passable != b'#'"}
    fix = _comparison_for(cells) if cells.dtype.kind == "f" else fixes.get(cells.dtype.kind)
    text_hint = "; for text with line ends, use parse_text" * (cells.dtype.kind in fixes)
    return TypeError(
        f"passable must be bool or integer, or all 0 and 1, not {cells.dtype};"
        f" compare it first, as in {fix or 'passable != 0'}{text_hint}"
    )


def _comparison_for(cells: NDArray[Any]) -> str:
    """One that leaves some of these floats open and makes rock of the others."""
    least, most, are_finite = np.inf, -np.inf, True
    for part in _distinct(cells):
        finite = part[np.isfinite(part)]
        least, most = finite.min(initial=least), finite.max(initial=most)
        are_finite &= finite.size == part.size
    has_both_signs = least <= 0 < most
    if not are_finite:
        return "np.isfinite(passable)" + " & (passable > 0)" * bool(has_both_signs)
    if has_both_signs or least == most:
        return "passable > 0"
    middle = least / 2 + most / 2
    return f"passable > {middle:g}, or < if the larger values are walls"


def as_mask(cells: NDArray[Any]) -> NDArray[Any]:
    """C-ordered bytes, non-zero for open; the same memory if it is that already."""
    if cells.itemsize == 1 and cells.flags.c_contiguous:
        return cells
    return copied(cells, bool)


def copied(cells: NDArray[Any], dtype: Any) -> NDArray[Any]:
    """In C order."""
    copy = np.empty(cells.shape, dtype)
    for part in slabs(cells.shape):
        copy[part] = cells[part]
    return copy


def checked_out(out: Any, shape: tuple[int, ...], dtype: str) -> NDArray[Any]:
    """A new array if `out` is None."""
    if out is None:
        return np.empty(shape, dtype)
    fix = f"make it with numpy.empty({shape}, numpy.{dtype})"
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be an array, not {type(out).__name__}; {fix}")
    if out.dtype != dtype:
        demand = f"out must be {dtype} in native byte order"
        raise TypeError(f"{demand}, not {out.dtype}; {fix}")
    if out.shape != shape:
        raise ValueError(f"out has the shape {out.shape}; {fix}")
    if not (out.flags.writeable and out.flags.c_contiguous and out.flags.aligned):
        raise ValueError(f"out must be writable, aligned and C-contiguous; {fix}")
    return out


def view_of(mask: bytes, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Read-only for good."""
    return np.frombuffer(mask, bool).reshape(shape)
