"""What the pictures of a dungeon show, in the terminal and as SVG."""

from __future__ import annotations

from ._layout import Shape
from ._output import format_answer

REACHED = ord("*")  # among the letters: an open cell that a trapped start can get to


def is_drawable(shape: Shape) -> bool:
    """Beyond this, cells would be specks and a file would take megabytes."""
    levels, rows, columns = shape
    return levels <= 64 and max(rows, columns) <= 256 and levels * rows * columns <= 1 << 16


class Scene:
    def __init__(
        self, shape: Shape, letters: str, route: list[tuple[int, ...]], has_start: bool
    ) -> None:
        self.shape = shape
        self.letters = letters  # one for each cell; none if the dungeon is too large to draw
        self.route = route  # empty if there is none
        self.minutes = len(route) - 1 if route else None
        self.verdict = format_answer(self.minutes) if has_start else "No start"
        self.size = " x ".join(map(str, shape))

    def level(self, level: int) -> list[str]:
        _, rows, columns = self.shape
        starts = range(level * rows * columns, (level + 1) * rows * columns, columns)
        return [self.letters[at : at + columns] for at in starts]
