"""The obviously right search. It shares nothing with the package."""

import heapq
from collections import deque
from functools import cache
from itertools import product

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


def descent(field, cell):
    """The least route from `cell` down a field of minutes."""
    cells = [cell]
    while minutes := field[cells[-1]]:
        inside = (c for c in neighbours(cells[-1]) if min(c) >= 0 and all(np.less(c, field.shape)))
        cells.append(min(c for c in inside if field[c] == minutes - 1))
    return cells


class World:
    """Plain Dijkstra, for any neighbourhood. With no `spacing`, every move is 1 long."""

    def __init__(self, mask, connectivity=None, cut_corners=False, costs=None, spacing=None):
        self.shape, self.cut_corners = np.shape(mask), cut_corners
        self.open = set(map(tuple, np.argwhere(mask).tolist()))
        self.most_axes = {8: 2, 18: 2, 26: 3}.get(connectivity, 1)
        self.costs, self.spacing = costs, spacing
        self.neighbours = cache(self._neighbours)

    def _neighbours(self, cell):
        found = []
        for near in product(*((n - 1, n, n + 1) for n in cell)):
            axes = sum(a != b for a, b in zip(cell, near, strict=True))
            crossed = [near] if self.cut_corners else product(*zip(cell, near, strict=True))
            if 0 < axes <= self.most_axes and self.open.issuperset(crossed):
                found.append(near)
        return found

    def time(self, cell, near):
        assert near in self.neighbours(cell)
        if self.spacing is None:
            return 1
        steps = zip(cell, near, self.spacing, strict=True)
        length = sum(((a - b) * side) ** 2 for a, b, side in steps) ** 0.5
        return length * (1 if self.costs is None else float(self.costs[near]))

    def field(self, sources, backward=False):
        minutes, heap = np.full(self.shape, np.inf), sorted((0, cell) for cell in sources)
        while heap:
            time, cell = heapq.heappop(heap)
            if minutes[cell] == np.inf:
                minutes[cell] = time
                for near in self.neighbours(cell):
                    move = self.time(near, cell) if backward else self.time(cell, near)
                    heapq.heappush(heap, (time + move, near))
        return minutes

    def least_route(self, starts, exits):
        left = self.field(exits)
        cells = [min(starts, key=lambda cell: (left[cell], cell))]
        while 0 < left[cells[-1]] < np.inf:
            cells.append(min(self.neighbours(cells[-1]), key=lambda cell: (left[cell], cell)))
        return cells if left[cells[0]] < np.inf else None

    def regions(self):
        labels = np.zeros(self.shape, int)
        for cell in sorted(self.open):
            if not labels[cell]:
                labels[self.field([cell]) < np.inf] = labels.max() + 1
        return labels
