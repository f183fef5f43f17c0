"""A grid's cells, numbered as in the compiled core: a move is an addition, with no bounds check."""

from __future__ import annotations

from ..._base.moves import Move, long_axes
from ..._base.shape import with_gaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


class Padded:
    """Rock follows each row and each level, and guards both ends."""

    def __init__(self, mask: bytes, shape: tuple[int, ...]) -> None:
        self.shape = (1, 1, 1, *(shape[axis] for axis in long_axes(shape)))[-3:]
        levels, rows, columns = self.shape
        self._row = columns + 1
        padded = with_gaps(mask, columns, b"\0")
        if levels > 1:
            padded = with_gaps(padded, rows * self._row, bytes(self._row))
        self._level = len(padded) // levels
        self._guard = self._level * (levels > 1) + self._row * (rows > 1) + 1
        self.cells = b"".join([bytes(self._guard), padded, bytes(self._guard)])

    def step_of(self, move: Move) -> int:
        return move[0] * self._level + move[1] * self._row + move[2]

    def numbers(self, indices: Iterable[int]) -> list[int]:
        _, rows, columns = self.shape
        return [
            self._guard
            + index // columns // rows * self._level
            + index // columns % rows * self._row
            + index % columns
            for index in indices
        ]

    def index_of(self, cell: int) -> int:
        level, rest = divmod(cell - self._guard, self._level)
        row, column = divmod(rest, self._row)
        return (level * self.shape[1] + row) * self.shape[2] + column

    def pick(self, reached: Iterable[tuple[int, Any]], exits: list[int]) -> list[Any]:
        """The minutes of each exit, or None, from only as many cells and minutes as it takes."""
        cells = self.numbers(exits)
        found, missing = dict.fromkeys(cells), set(cells)
        for cell, minutes in reached:
            if cell in missing:
                found[cell] = minutes
                missing.remove(cell)
                if not missing:
                    break
        return [found[cell] for cell in cells]
