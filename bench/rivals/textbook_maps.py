"""The usual Python search on a 2D or 3D map: a deque, and a dict of each cell's parent."""

from collections import deque
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Cells = NDArray[np.int32]
Cell = tuple[int, ...]


def open_cells(passable: Mask) -> set[Cell]:
    return set(map(tuple, np.argwhere(passable).tolist()))


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    if len(cell) == 2:
        y, x = cell
        return (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)
    z, y, x = cell
    return (z - 1, y, x), (z + 1, y, x), (z, y - 1, x), (z, y + 1, x), (z, y, x - 1), (z, y, x + 1)


def search(cells: set[Cell], start: Cell, exit: Cell | None) -> dict[Cell, Cell | None]:
    """The parent of each cell that was reached, in the order of their arrival."""
    parents: dict[Cell, Cell | None] = {start: None}
    queue = deque([start])
    while queue:
        cell = queue.popleft()
        if cell == exit:
            break
        for near in neighbours(cell):
            if near in cells and near not in parents:
                parents[near] = cell
                queue.append(near)
    return parents


def route_finder(passable: Mask) -> Callable[[Cell, Cell], list[Cell]]:
    """Its routes are empty where there is no way."""
    cells = open_cells(passable)

    def find(start: Cell, exit: Cell) -> list[Cell]:
        parents = search(cells, start, exit)
        route = []
        cell = exit
        while cell in parents:
            route.append(cell)
            cell = parents[cell]
        return route[::-1]

    return find


def escape_times(passable: Mask, starts: Cells, exits: Cells) -> list[int]:
    find = route_finder(passable)
    pairs = zip(starts.tolist(), exits.tolist(), strict=True)
    return [len(find(tuple(start), tuple(exit))) - 1 for start, exit in pairs]


def field(passable: Mask, start: Cell) -> Cells:
    minutes = np.full(passable.shape, -1, np.int32)
    for cell, parent in search(open_cells(passable), start, None).items():
        minutes[cell] = 0 if parent is None else minutes[parent] + 1
    return minutes
