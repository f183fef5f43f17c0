"""Checks `passable`, the array that says which cells are open."""

from __future__ import annotations

from math import prod
from typing import Any

from ..._cells import MAX_CELLS
from ..._errors import warn
from .arrays import as_array, as_mask, is_binary, is_masked, stored_values
from .cells import FOR_ONE_MAP
from .extra import NDArray, np

_FEW_BYTES = 4096
_IF_0_IS_FREE = "if 0 is free, as in an occupancy grid, pass passable == 0"
_FOR_COSTS = "if it holds costs, pass it as costs= to a Terrain or a stack, beside a mask"


def checked_mask(passable: Any, costs: Any = None) -> NDArray[Any]:
    """Check one grid, and return it with a byte for each cell, as a backend takes it."""
    return as_mask(checked_passable(passable, costs))


def checked_passable(passable: Any, costs: Any = None, is_stack: bool = False) -> NDArray[Any]:
    """One grid, or a stack of grids, as an array that is non-zero for open. Masked means rock.

    `costs` is the caller's argument of that name, which decides only whether to warn.
    """
    cells = as_array(passable, "passable")
    if is_masked(cells):
        cells = np.ma.filled(cells, 0)
    grid_shape = cells.shape[1:] if is_stack else cells.shape
    kind = cells.dtype.kind
    if kind not in "biuf" and cells.size > 0:  # bool, signed, unsigned or float
        raise _not_a_mask_error(cells)
    if len(grid_shape) not in (2, 3):
        stack_axis = "N, " if is_stack else ""
        forms = f"({stack_axis}levels, rows, columns) or ({stack_axis}rows, columns)"
        if is_stack and cells.ndim == 2:
            raise ValueError(f"passable has the shape {cells.shape}, not {forms}; {FOR_ONE_MAP}")
        raise ValueError(f"passable has the shape {cells.shape}; reshape it to {forms}")
    if not 0 < prod(grid_shape) <= MAX_CELLS:
        raise ValueError(f"passable has the shape {cells.shape}; a dungeon has 1 to 2^30 cells")
    if kind == "f" and not is_binary(cells):
        raise _not_a_mask_error(cells)
    if kind in "iu":
        _warn_unless_a_mask(cells, costs)
    return cells


def _warn_unless_a_mask(cells: NDArray[Any], costs: Any) -> None:
    """Integers are surely a mask if they hold one positive value at most, such as 1 or 255."""
    if cells.size <= _FEW_BYTES and cells.dtype.char == "B":  # spares NumPy's microseconds a call
        values = cells.tobytes().translate(None, b"\0")
        if values == values[:1] * len(values):
            return

    # As unsigned, negative values are the highest, so one pass settles the usual case.
    unsigned = cells.view(cells.dtype.str.replace("i", "u"))
    highest = max((int(slab.max()) for slab in stored_values(unsigned)), default=0)
    if highest <= 1:
        return
    if highest > np.iinfo(cells.dtype).max:
        warn(
            "passable has negative values, which count as open, since only 0 is rock;"
            f" {_IF_0_IS_FREE};"
            f" if they are walls, pass passable > 0, or else passable != 0; {_FOR_COSTS}"
        )
        return

    # Less 1, a 0 wraps round to the highest value.
    lowest_open = 1 + min(int((slab - 1).min()) for slab in stored_values(unsigned))
    if lowest_open == highest:
        return
    if costs is not None and (not cells.all() or np.array_equal(cells, as_array(costs, "costs"))):
        return  # the costs have their own argument, and this has walls of 0, or is those costs
    warn(
        f"passable has values from {lowest_open} to {highest}, all open, since only 0 is rock;"
        f" {_FOR_COSTS}; if it is a grey image, pass passable > {(lowest_open + highest) // 2};"
        f" {_IF_0_IS_FREE}; or else passable != 0"
    )


def _not_a_mask_error(cells: NDArray[Any]) -> TypeError:
    """An error that suggests how to make a mask of these values."""
    kind = cells.dtype.kind
    if kind == "f":
        fix = f"{_suggest_comparison(cells)}; {_IF_0_IS_FREE}; {_FOR_COSTS}"
    elif kind == "U":
        fix = "passable != '#'; for text with line ends, use parse_text"
    elif kind == "S":
        fix = "passable != b'#'; for text with line ends, use parse_text"
    else:
        fix = "passable != 0"
    return TypeError(
        f"passable must be bool or integer, or all 0 and 1, not {cells.dtype};"
        f" compare it first, as in {fix}"
    )


def _suggest_comparison(cells: NDArray[Any]) -> str:
    """An expression that, if possible, makes some of these floats open and the others rock."""
    lowest = np.inf
    highest = -np.inf
    all_finite = True
    for slab in stored_values(cells):
        finite = slab[np.isfinite(slab)]
        lowest = finite.min(initial=lowest)
        highest = finite.max(initial=highest)
        if finite.size < slab.size:
            all_finite = False

    zero_separates = lowest <= 0 < highest
    if not all_finite:
        if zero_separates:
            return "np.isfinite(passable) & (passable > 0)"
        return "np.isfinite(passable)"
    if zero_separates or lowest == highest:
        return "passable > 0"
    middle = lowest / 2 + highest / 2  # halved first, since the sum could overflow
    return f"passable > {middle:g}, or < if the larger values are walls"
