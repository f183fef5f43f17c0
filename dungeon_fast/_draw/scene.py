"""What a picture of a grid shows. The terminal's drawing and the SVG both start from a Scene."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from .._base.plain import letters_of
from .._cells import Shape

SHADES = 8  # the number of colours for a terrain's costs
REACHED = "*"  # the letter for an open cell that a trapped start can reach

# Beyond these sizes, cells would be too small to see and an SVG would take megabytes.
_MAX_LEVELS = 64
_MAX_SIDE = 256
_MAX_CELLS = 1 << 16


def is_drawable(shape: Shape) -> bool:
    """Whether a grid is small enough to be drawn cell by cell."""
    levels, rows, columns = shape
    return (
        levels <= _MAX_LEVELS
        and max(rows, columns) <= _MAX_SIDE
        and levels * rows * columns <= _MAX_CELLS
    )


def format_shape(shape: Shape) -> str:
    return " x ".join(map(str, shape))


class Scene:
    """A grid with its starts, exits and route, all given as indices of cells.

    `mask` has a byte for each cell: 1 for open and 0 for rock. `ends` is (starts, exits). `route`
    is empty if there is no route.
    """

    def __init__(
        self, shape: Shape, mask: bytes, ends: tuple[Sequence[int], Sequence[int]], route: list[int]
    ) -> None:
        self.shape = shape
        self.mask = mask
        self.starts, self.exits = ends
        self.route = route

        # The caller may set the rest before drawing.
        self.verdict = "No start"  # the answer in the title
        self.reached: Sequence[int] = ()  # for a trapped start, the cells that it can reach
        # For a grid with its own moves: the positions in the route after which its line breaks.
        # With None, it breaks wherever two cells are not neighbours, which is at a seam.
        self.jumps: list[int] | None = None
        # For a terrain: each cell's shade, from 0 for the lowest cost to SHADES - 1 for the
        # highest, and those two costs.
        self.shades = b""
        self.cost_range = (1.0, 1.0)

    @cached_property
    def letters(self) -> str:
        """A letter for each cell: one of "#.SE", or REACHED."""
        letters = letters_of(self.mask, self.starts, self.exits)
        for index in set(self.reached).difference(self.starts):
            letters[index] = ord(REACHED)
        return letters.decode()

    def level(self, level: int) -> list[str]:
        """The letters of one level, as a string for each row."""
        _, rows, columns = self.shape
        row_starts = range(level * rows * columns, (level + 1) * rows * columns, columns)
        return [self.letters[start : start + columns] for start in row_starts]
