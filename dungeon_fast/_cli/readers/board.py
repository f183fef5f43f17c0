"""What a reader finds in a file."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from ..._cells import MAX_CELLS
from ..._errors import InputError

if TYPE_CHECKING:
    from .raster import Numbers


class Board(NamedTuple):
    mask: bytes  # a byte for each cell in C order, non-zero for open
    shape: tuple[int, ...]  # two sides or three
    advice: Callable[[list[int]], str]  # for a user whose ends, at these indices, lie in rock
    starts: Sequence[int] = ()  # the indices of the file's own
    exits: Sequence[int] = ()
    costs: Numbers | None = None


def checked_shape(levels: int, rows: int, columns: int) -> tuple[int, ...]:
    """One level makes a 2D board. Call this before the cells take any memory."""
    shape = (rows, columns) if levels == 1 else (levels, rows, columns)
    if prod(shape) == 0:
        raise InputError(f"it has no cells, but the shape {shape}")
    if prod(shape) > MAX_CELLS:
        sides = " x ".join(map(str, shape))
        raise InputError(
            f"{sides} cells are more than the limit of 2^30; crop it, or scale it down"
        )
    return shape
