"""What a picture of a grid shows. svg.py and terminal.py each draw such a Scene."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._text.solve import format_answer

REACHED = "*"  # the letter for an open cell that a trapped start can reach
Cells = NDArray[Any]  # of shape (N, 3)


class Scene(NamedTuple):
    """Every array has three axes, and every cell three coordinates."""

    passable: NDArray[np.bool_]
    costs: NDArray[Any] | None
    starts: Cells  # the open ones, as are the exits
    exits: Cells
    route: Cells  # empty if there is none
    reached: NDArray[np.bool_] | None  # from a trapped start, if the grid is drawn cell by cell
    verdict: str
    # For a grid with its own moves: whether the route's line breaks at each of its moves. With
    # None, it breaks wherever two cells are not neighbours, which is at a seam.
    jumps: NDArray[np.bool_] | None = None

    def letters(self) -> NDArray[np.str_]:
        """One of "#.SE" or REACHED for each cell. A start hides an exit."""
        letters = np.where(self.passable, ".", "#")
        if self.reached is not None:
            letters[self.reached] = REACHED
        letters[tuple(self.exits.T)] = "E"
        letters[tuple(self.starts.T)] = "S"
        return letters


def scene_of(grid: Any, starts: Any, exits: Any, minutes: float | None, route: Any) -> Scene:
    """The scene for one answer on a grid of any class. The cells are sequences, perhaps empty."""
    shape = (1, *grid.shape)[-3:]

    def in_three_axes(cells: Any) -> Cells:
        rows = np.reshape(np.asarray(cells, np.int32), (-1, len(grid.shape)))
        return np.pad(rows, [(0, 0), (3 - len(grid.shape), 0)])

    reached = None
    if minutes is None and len(starts) > 0 and is_drawable(shape):
        reached = grid.distances(np.asarray(starts).tolist(), fill=-1).reshape(shape) >= 0
    costs = getattr(grid, "costs", None)
    is_real = isinstance(minutes, float)
    return Scene(
        grid.passable.reshape(shape),
        None if costs is None else costs.reshape(shape),
        in_three_axes(starts),
        in_three_axes(exits),
        in_three_axes(route),
        reached,
        f"Escaped in {minutes:.6g} minute(s)." if is_real else format_answer(minutes),
    )


def is_drawable(shape: tuple[int, ...]) -> bool:
    """Whether it is drawn cell by cell. If larger, an SVG would be unreadable or take megabytes."""
    levels, rows, columns = shape
    return levels <= 64 and max(rows, columns) <= 256 and levels * rows * columns <= 1 << 16


def format_shape(shape: tuple[int, ...]) -> str:
    return " x ".join(map(str, shape))
