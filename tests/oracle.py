"""The obviously right search. It shares nothing with the package."""

from collections import deque

import numpy as np


def neighbours(cell):
    return sorted(
        (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])
        for axis in range(len(cell))
        for step in (-1, 1)
    )


def minutes_from(mask, starts):
    open_cells = set(map(tuple, np.argwhere(mask).tolist()))
    minutes = dict.fromkeys(starts, 0)
    queue = deque(minutes)
    while queue:
        cell = queue.popleft()
        for near in neighbours(cell):
            if near in open_cells and near not in minutes:
                minutes[near] = minutes[cell] + 1
                queue.append(near)
    return minutes


def escape_time(mask, starts, exits):
    minutes = minutes_from(mask, starts)
    return min((minutes[cell] for cell in exits if cell in minutes), default=None)


def distances(mask, starts):
    field = np.full(np.shape(mask), -1, np.int32)
    for cell, minutes in minutes_from(mask, starts).items():
        field[cell] = minutes
    return field


def route(mask, starts, exits):
    """The least of the quickest routes."""
    left = minutes_from(mask, exits)
    reachable = [(left[cell], cell) for cell in starts if cell in left]
    if not reachable:
        return None
    cells = [min(reachable)[1]]
    while left[cells[-1]]:
        cells.append(min(c for c in neighbours(cells[-1]) if left.get(c) == left[cells[-1]] - 1))
    return cells
