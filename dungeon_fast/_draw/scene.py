"""What the pictures of a grid show, in the terminal and as SVG."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from .._base.plain import letters_of
from .._base.shape import Shape
from .answers import format_answer

SHADES = 8  # of a terrain's costs
_REACHED = ord("*")  # among the letters: an open cell that a trapped start can get to


def is_drawable(shape: Shape) -> bool:
    """Cell by cell. Beyond this, cells would be specks and a file would take megabytes."""
    levels, rows, columns = shape
    return levels <= 64 and max(rows, columns) <= 256 and levels * rows * columns <= 1 << 16


def size_of(shape: Shape) -> str:
    return " x ".join(map(str, shape))


class Scene:
    """Cells are given by their indices."""

    def __init__(
        self, shape: Shape, mask: bytes, ends: tuple[Sequence[int], Sequence[int]], route: bytes
    ) -> None:
        self.shape, self.mask, (self.starts, self.exits) = shape, mask, ends
        self.route = memoryview(route).cast("I")  # empty if there is none
        self.verdict = format_answer(len(self.route) - 1) if self.starts else "No start"
        self.minutes: Sequence[int] = ()  # if it is trapped: positive where the start can get to
        self.shades = b""  # for each cell of a terrain, from 0 for the cheapest
        self.cost_range = 1.0, 1.0

    @cached_property
    def letters(self) -> str:
        letters = letters_of(self.mask, self.starts, self.exits)
        for index, minutes in enumerate(self.minutes):
            letters[index] = _REACHED if minutes > 0 else letters[index]
        return letters.decode()

    def level(self, level: int) -> list[str]:
        _, rows, columns = self.shape
        starts = range(level * rows * columns, (level + 1) * rows * columns, columns)
        return [self.letters[at : at + columns] for at in starts]
