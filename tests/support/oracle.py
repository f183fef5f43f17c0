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
    """Plain Dijkstra, for any rules. With no `spacing` or `move_lengths`, every move is 1 long.

    Ends in rock are ignored.
    """

    def __init__(
        self,
        mask,
        connectivity=None,
        cut_corners=False,
        costs=None,
        spacing=None,
        *,
        move_lengths=None,
        average_costs=False,
        wrap=False,
        prefer_straight=False,
    ):
        self.shape = np.shape(mask)
        self.open = set(map(tuple, np.argwhere(mask).tolist()))
        if np.ma.is_masked(costs):
            self.open -= set(map(tuple, np.argwhere(costs.mask).tolist()))
        self.most_axes = {8: 2, 18: 2, 26: 3}.get(connectivity, 1)
        self.cut_corners = cut_corners
        self.costs = None if costs is None else np.asarray(costs)
        self.spacing = spacing
        self.move_lengths = move_lengths
        self.average_costs = average_costs
        self.wrap = np.broadcast_to(wrap, len(self.shape)).tolist()
        self.prefer_straight = prefer_straight
        self.neighbours = cache(self._neighbours)
        self.time = cache(self.time)

    def _neighbours(self, cell):
        choices = []
        for n, side, wraps in zip(cell, self.shape, self.wrap, strict=True):
            around = {n - 1, n, n + 1}
            if wraps:
                around = {each % side for each in around}
            choices.append(sorted(around))
        found = []
        for near in product(*choices):
            if near in self.open and 0 < len(axes_between(cell, near)) <= self.most_axes:
                crossed = product(*zip(cell, near, strict=True))
                if self.cut_corners or self.open.issuperset(crossed):
                    found.append(near)
        return found

    def length(self, cell, near):
        axes = axes_between(cell, near)
        if self.move_lengths is not None:
            return self.move_lengths[len(axes) - 1]
        if self.spacing is not None:
            return sum(self.spacing[axis] ** 2 for axis in axes) ** 0.5
        return 1

    def cost(self, cell, near):
        if self.costs is None:
            return 1
        if self.average_costs:
            return (float(self.costs[cell]) + float(self.costs[near])) / 2
        return float(self.costs[near])

    def time(self, cell, near):
        assert near in self.neighbours(cell)
        return self.length(cell, near) * self.cost(cell, near)

    def field(self, sources, backward=False, delays=None):
        if delays is None:
            delays = [0] * len(sources)
        heap = sorted(zip(delays, sources, strict=True))
        settled = {}
        while heap:
            time, cell = heapq.heappop(heap)
            if cell in self.open and cell not in settled:
                settled[cell] = time
                for near in self.neighbours(cell):
                    if near not in settled:
                        move = self.time(near, cell) if backward else self.time(cell, near)
                        heapq.heappush(heap, (time + move, near))
        minutes = np.full(self.shape, np.inf)
        for cell, time in settled.items():
            minutes[cell] = time
        return minutes

    def next_cell(self, left, cell):
        """Where the least route goes from `cell`, down a field of moves that take a minute each."""
        nearer = [near for near in self.neighbours(cell) if left[near] == left[cell] - 1]
        if self.prefer_straight:
            return min(nearer, key=lambda near: (len(axes_between(cell, near)), near))
        return min(nearer)

    def least_route(self, starts, exits):
        left = self.field(exits)
        cells = [min(starts, key=lambda cell: (left[cell], cell))]
        while 0 < left[cells[-1]] < np.inf:
            cells.append(self.next_cell(left, cells[-1]))
        return cells if left[cells[0]] < np.inf else None

    def least_directions(self, exits, delays=None):
        if delays is None:
            delays = [0] * len(exits)
        left = self.field(exits, delays=delays)
        unbeaten = {cell for cell, delay in zip(exits, delays, strict=True) if left[cell] == delay}
        steps = np.zeros((*self.shape, len(self.shape)), int)
        for cell in self.open - unbeaten:
            if left[cell] < np.inf:
                steps[cell] = step_between(cell, self.next_cell(left, cell))
        return steps

    def regions(self):
        labels = np.zeros(self.shape, int)
        for cell in sorted(self.open):
            if not labels[cell]:
                labels[self.field([cell]) < np.inf] = labels.max() + 1
        return labels


class GraphWorld(World):
    """The same search over the edges of a GridGraph, which are listed one by one."""

    def __init__(self, mask, moves, portals=(), wrap=False):
        super().__init__(mask, wrap=wrap)
        edges = list(portals)
        for offset, given in moves.items():
            values = np.broadcast_to(np.ma.getdata(given), self.shape)
            is_hidden = np.broadcast_to(np.ma.getmaskarray(given), self.shape)
            for cell in self.open:
                along = zip(cell, offset, self.shape, self.wrap, strict=True)
                near = tuple((n + by) % side if wraps else n + by for n, by, side, wraps in along)
                if not is_hidden[cell] and values[cell] is not np.False_:
                    edges.append((cell, near, float(values[cell])))
        self.times = {}
        for cell, near, time in edges:
            if {cell, near} <= self.open and time < self.times.get((cell, near), np.inf):
                self.times[cell, near] = time
        self.linked = {cell: set() for cell in self.open}
        for cell, near in self.times:
            self.linked[cell].add(near)
            self.linked[near].add(cell)

    def _neighbours(self, cell):
        """Those with an edge in either direction."""
        return sorted(self.linked[cell])

    def time(self, cell, near):
        return self.times.get((cell, near), np.inf)


def axes_between(cell, near):
    return [axis for axis in range(len(cell)) if cell[axis] != near[axis]]


def step_between(cell, near):
    """The direction from a cell to its neighbour. One that lies far off is across a seam."""
    step = np.subtract(near, cell)
    return np.where(abs(step) > 1, -np.sign(step), step)
