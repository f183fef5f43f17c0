"""Shapes, cells and indices. An index is a cell's position in C order."""

from __future__ import annotations

from typing import TypeVar

MAX_CELLS = 1 << 30
MOST_WHOLE_MINUTES = 2**31 - 1  # that an int32 holds; only delays can come near
TRAPPED = -1  # in place of the minutes, where no exit can be reached

Shape = tuple[int, ...]  # (levels, rows, columns), or (rows, columns) in 2D
Cell = tuple[int, ...]  # (level, row, column), or (row, column) in 2D
Value = TypeVar("Value")


def cell_at(index: int, shape: Shape) -> Cell:
    """The coordinates of an index, as numpy.unravel_index gives them."""
    row, column = divmod(index, shape[-1])
    if len(shape) == 2:
        return row, column
    level, row = divmod(row, shape[1])
    return level, row, column


def along_core_axes(values: tuple[Value, ...], shape: Shape, filler: Value) -> tuple[Value, ...]:
    """Given a value for each axis of `shape`, give one for each of the three *core axes*.

    A backend keeps only the axes that are longer than 1, as the last of its three.
    """
    kept = [value for value, side in zip(values, shape, strict=True) if side > 1]
    return (filler, filler, filler, *kept)[-3:]


def find_all(cells: bytes, letter: int) -> list[int]:
    """Every index at which `letter` occurs, in order."""
    found = []
    index = cells.find(letter)
    while index >= 0:
        found.append(index)
        index = cells.find(letter, index + 1)
    return found
