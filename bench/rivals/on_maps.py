"""What a user would run on a real map instead: the fastest fair call found for each job."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dijkstra3d
import nano_astar
import numba
import numpy as np
import pyastar2d
from numpy.typing import NDArray
from w9_pathfinding import envs, pf

Mask = NDArray[np.bool_]
Cells = NDArray[np.int32]
Cell = tuple[int, ...]


@numba.njit
def _flood(padded: Mask, start: int, goal: int, steps: Cell, minutes: Cells) -> int:
    """Breadth-first search as a careful user writes it. `minutes` comes filled with -1."""
    queue = np.empty(padded.size, np.int32)
    queue[0], minutes[start], head, tail = start, 0, 0, 1
    while head < tail:
        cell = queue[head]
        head += 1
        if cell == goal:
            return minutes[cell]
        for step in steps:
            if padded[cell + step] and minutes[cell + step] < 0:
                minutes[cell + step], queue[tail] = minutes[cell] + 1, cell + step
                tail += 1
    return -1


@numba.njit
def _flood_each(padded: Mask, starts: Cells, steps: Cell) -> Cells:
    minutes = np.full(padded.shape, -1, np.int32)
    for i, start in enumerate(starts):
        _flood(padded[i], start, -1, steps, minutes[i])
    return minutes


def numba_fields(stack: Mask, starts: Cells) -> Cells:
    padded = np.pad(stack, [(0, 0)] + [(1, 1)] * (stack.ndim - 1))
    strides = padded.strides[1:]
    steps = (*strides, *(-stride for stride in strides))
    minutes = _flood_each(padded.reshape(len(stack), -1), (starts + 1) @ strides, steps)
    return minutes.reshape(padded.shape)[(..., *[slice(1, -1)] * len(strides))]


@numba.njit
def numba_minutes(padded: Mask, start: Cell, goal: Cell) -> int:
    """On a 2D map with a border of rock."""
    row = padded.shape[1]
    first, last = (start[0] + 1) * row + start[1] + 1, (goal[0] + 1) * row + goal[1] + 1
    minutes = np.full(padded.size, -1, np.int32)
    return _flood(padded.ravel(), first, last, (row, 1, -row, -1), minutes)


def with_inf(passable: Mask, costs: Any = 1) -> NDArray[np.float32]:
    return np.where(passable, np.asarray(costs, np.float32), np.float32(np.inf))


def route_finders(passable: Mask) -> list[Callable[[Cell, Cell], Any]]:
    """Each returns the cells of a quickest route. The map is prepared once, outside the race."""
    grid = (envs.Grid if passable.ndim == 2 else envs.Grid3D)(np.where(passable, 1, -1).tolist())
    finders = [
        lambda a, b, finder=finder: finder.find_path(a[::-1], b[::-1])
        for finder in (pf.AStar(grid), pf.BiAStar(grid))
    ]
    if passable.ndim == 2:
        weights = with_inf(passable)
        finders.append(lambda a, b: pyastar2d.astar_path(weights, a, b))
    return finders


def octile_finder(passable: Mask) -> Callable[[Cell, Cell], Any]:
    """Returns a route of true lengths, and its length."""
    rock = (~passable).astype(np.uint8)
    return lambda a, b: nano_astar.astar(rock, a, b, heuristic="octile", diagonal=True)


def costed_finders(costs: NDArray[np.float32]) -> list[Callable[[Cell, Cell], Any]]:
    """dijkstra3d's two-way search and its A*, in straight moves. Their cells are back to front.

    The first does not always find a quickest route. The second does, if no cost is under 1.
    """

    def finder(**options: Any) -> Callable[[Cell, Cell], Any]:
        search = partial(dijkstra3d.dijkstra, costs.T, connectivity=2 * costs.ndim, **options)
        return lambda a, b: search(a[::-1], b[::-1])

    return [finder(bidirectional=True), finder(compass=True, compass_norm=1)]
