"""Dijkstra's search on a binary heap, for any rules. Cells are indices.

It is exact because no move takes negative time: when a cell leaves the heap with the fewest
minutes, no way through the cells that are still there can be quicker.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, product
from math import inf

from ..._cells import Cell, Shape, along_core_axes, cell_at
from ..._rules import CUBE, Graph, Offset, Portals, Rules
from ..contract import Stop

# A move: what it adds to an index, the same for the other cells that must be open, and its length.
_Way = tuple[int, list[int], float]
Delays = Sequence[float] | None  # for each source, the minute at which it sets out


class Dijkstra:
    def __init__(self, mask: bytes, shape: Shape, rules: Rules, item: int = 0) -> None:
        """`item` is the map's place in a stack, whose costs follow each other."""
        self.mask = mask
        self.shape = along_core_axes(shape, shape, filler=1)
        self._rules = rules
        self._costs: Sequence[float] | None = None
        if rules.costs is not None:
            self._costs = rules.costs.reshape(-1, len(mask))[item].data
        self._ways: dict[tuple[bool, ...], list[_Way]] = {}  # by the borders that a cell touches

    def edges(self, cell: int, is_backward: bool = False) -> Iterator[tuple[int, float]]:
        """The other end and the minutes of each move from a cell, or else of each move into it.

        They come in the order that routes prefer.
        """
        mask = self.mask
        costs = self._costs
        for step, beside, minutes in self._ways_from(cell_at(cell, self.shape)):
            near = cell + step
            if not mask[near] or (beside and not all(mask[cell + each] for each in beside)):
                continue
            if costs is not None and self._rules.average_costs:
                minutes *= (costs[cell] + costs[near]) / 2
            elif costs is not None:
                minutes *= costs[cell if is_backward else near]
            yield near, minutes

    def _ways_from(self, position: Cell) -> list[_Way]:
        level, row, column = position
        levels, rows, columns = self.shape
        firsts = level == 0, row == 0, column == 0
        touched = *firsts, level == levels - 1, row == rows - 1, column == columns - 1
        if touched not in self._ways:
            self._ways[touched] = self._list_ways(position)
        return self._ways[touched]

    def _list_ways(self, position: Cell) -> list[_Way]:
        rules = self._rules
        has_seam = [bool(rules.seams & axis) for axis in (4, 2, 1)]
        ranked = []
        for move in CUBE:
            axes = sum(map(abs, move))
            end = self.moved(position, move, has_seam)
            if end is None or not 0 < axes <= rules.most_axes:
                continue
            crossed = product(*zip(position, end, strict=True))
            corners = set() if rules.cut_corners else set(crossed) - {position, end}
            steps = [self.index_of(each) - self.index_of(position) for each in (end, *corners)]
            level, row, column = map(abs, move)
            length = 1 if rules.lengths is None else rules.lengths[4 * level + 2 * row + column]
            ranked.append((axes if rules.prefer_straight else 0, (steps[0], steps[1:], length)))
        return [way for _, way in sorted(ranked)]

    def moved(self, position: Cell, offset: Offset, wraps: Sequence[bool]) -> Cell | None:
        """The position plus the offset, or None if that lies outside."""
        end = []
        for at, step, side, wrap in zip(position, offset, self.shape, wraps, strict=True):
            if not wrap and not 0 <= at + step < side:
                return None
            end.append((at + step) % side)
        return tuple(end)

    def index_of(self, position: Cell) -> int:
        level, row, column = position
        return (level * self.shape[1] + row) * self.shape[2] + column

    def settled(
        self, sources: Iterable[int], stop: Stop, is_backward: bool = False, delays: Delays = None
    ) -> Iterator[tuple[float, int, int]]:
        """Yield the minutes, the cell and the one before it, by the minutes. A source has itself.

        Ties go to the cell that was queued first. So if every move takes a minute, the cells come
        in the order of their preferred routes, and the cell before each lies on that route.
        """
        sources = list(sources)
        delays = delays or [0 if self._rules.is_whole else 0.0] * len(sources)
        order = count()
        best: dict[int, float] = {}
        heap = []
        for minutes, cell in sorted(zip(delays, sources, strict=True)):
            if self.mask[cell] and cell not in best:
                best[cell] = minutes
                heap.append((minutes, next(order), cell, cell))
        while heap:
            if stop:
                raise KeyboardInterrupt
            minutes, _, cell, before = heappop(heap)
            if minutes > best[cell]:  # a quicker way was found after this one was queued
                continue
            yield minutes, cell, before
            for near, duration in self.edges(cell, is_backward):
                arrival = minutes + duration
                if arrival < best.get(near, inf):
                    best[near] = arrival
                    heappush(heap, (arrival, next(order), near, cell))

    def towards(
        self, exits: Iterable[int], stop: Stop, delays: Delays = None
    ) -> Iterator[tuple[float, int, int]]:
        """As `settled` backwards, but each cell comes with the next one on its preferred route."""
        known: dict[int, float] = {}
        for minutes, cell, following in self.settled(exits, stop, is_backward=True, delays=delays):
            known[cell] = minutes
            if self._rules.is_whole and following != cell:
                nearer = (near for near, _ in self.edges(cell) if known.get(near) == minutes - 1)
                following = next(nearer)
            yield minutes, cell, following

    def route(
        self, starts: Iterable[int], exits: Iterable[int], stop: Stop = None
    ) -> tuple[float | None, list[int]]:
        """The minutes and the cells, or None and no cells."""
        goals = {cell for cell in exits if self.mask[cell]}
        parents = {}
        for minutes, cell, before in self.settled(starts if goals else (), stop):
            parents[cell] = before
            if cell in goals:
                return minutes, route_back(cell, parents)[::-1]
        return None, []


class GraphDijkstra(Dijkstra):
    """The same search along the moves and portals of a GridGraph."""

    def __init__(self, mask: bytes, shape: Shape, rules: Rules, graph: Graph) -> None:
        super().__init__(mask, shape, rules)
        self._graph = graph
        self._records = graph.records.data
        self._portals = _by_near_cell(graph.forward), _by_near_cell(graph.backward)

    def edges(self, cell: int, is_backward: bool = False) -> Iterator[tuple[int, float]]:
        here = cell_at(cell, self.shape)
        for number, move in enumerate(self._graph.moves):
            offset = tuple(-step for step in move.offset) if is_backward else move.offset
            there = self.moved(here, offset, self._graph.wraps)
            if there is None:
                continue
            near = self.index_of(there)
            byte = (near if is_backward else cell) * self._graph.record_size + number // 8
            if self.mask[near] and self._records[byte] >> number % 8 & 1:
                yield near, float(move.minutes[there if is_backward else here])
        for far, minutes in self._portals[is_backward].get(cell, ()):
            if self.mask[far]:
                yield far, minutes


def _by_near_cell(portals: Portals) -> dict[int, list[tuple[int, float]]]:
    found = defaultdict(list)
    for near, far, minutes in zip(*(column.tolist() for column in portals[:3]), strict=True):
        found[near].append((far, minutes))
    return found


def route_back(cell: int, parents: dict[int, int]) -> list[int]:
    """The cells from this one to the source of the search; none if it was not reached."""
    route = [cell] if cell in parents else []
    while route and parents[route[-1]] != route[-1]:
        route.append(parents[route[-1]])
    return route
