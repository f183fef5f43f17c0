"""Dijkstra's search, on a binary heap.

It applies to any moves and weights, and is used for diagonals, seams and moves that take different
times. It is exact because no move takes negative time: when a cell leaves the heap with the fewest
minutes, no way through the cells that are still there can be quicker.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import pairwise
from math import inf

from ..._base.moves import Move, Moves, Weights, across_seam
from .padded import Padded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from ..contract import Stop

# A move: its step, the steps to the other cells that must be open, and its length.
_Way = tuple[int, list[int], float]
# A cell whose minutes are final: those, the cell, and the one before it.
_Settled = tuple[float, int, int]
Delays = list[float] | None  # for each source, the minute at which it sets out; they ascend


class Dijkstra(Padded):
    def __init__(
        self,
        mask: bytes,
        shape: tuple[int, ...],
        moves: Moves,
        weights: Weights | None,
        item: int = 0,
    ) -> None:
        """`item` is the map's place in a stack, whose costs follow each other."""
        super().__init__(mask, shape)
        self._zero: float = 0 if weights is None else 0.0  # minutes are ints without weights
        self._averages_costs = weights is not None and weights.averages_costs
        self._costs: Sequence[float] | None = None
        if weights is not None and weights.costs is not None:
            self._costs = weights.costs.reshape(-1, len(mask))[item].data
        self._moves = moves
        self._weights = weights
        self._has_seam = [bool(moves.seams & bit) for bit in (4, 2, 1)]  # for each of three axes
        self._inner_ways = self._ways_from((1, 1, 1))
        self._ways_by_place: dict[tuple[int, ...], list[_Way]] = {}

    def _ways_from(self, position: tuple[int, ...]) -> list[_Way]:
        """The moves from there, in the order that routes prefer. Only seams make them differ."""

        def offset_of(move: Move) -> Move:
            along = zip(position, move, self.shape, self._has_seam, strict=True)
            return tuple(
                across_seam(at, step, side) if has_seam else step
                for at, step, side, has_seam in along
            )

        ways = []
        moves = self._moves.within(self.shape)
        for move in sorted(moves, key=lambda move: self._moves.rank(offset_of(move))):
            corners = [part for part in self._moves.needs(move) if part != move]
            beside = [self.step_of(offset_of(corner)) for corner in corners]
            length = _length_of(move, self._weights)
            ways.append((self.step_of(offset_of(move)), beside, length))
        return ways

    def _ways_near_seams(self, cell: int) -> list[_Way]:
        """Along each axis, all positions but the first and the last have the ways of position 1."""
        along = zip(self.position_of(cell), self.shape, strict=True)
        place = tuple(at if at in (0, side - 1) else 1 for at, side in along)
        if place not in self._ways_by_place:
            self._ways_by_place[place] = self._ways_from(place)
        return self._ways_by_place[place]

    def _edges(self, cell: int, is_backward: bool = False) -> Iterator[tuple[int, float]]:
        """The other end and the minutes of each move from a cell, the preferred first.

        If `is_backward`, of each move into it.
        """
        cells = self.cells
        ways = self._ways_near_seams(cell) if self._moves.seams else self._inner_ways
        for step, beside, minutes in ways:
            near = cell + step
            if cells[near] and (not beside or all(cells[cell + each] for each in beside)):
                if self._costs is not None:
                    minutes *= self._cost(near, cell) if is_backward else self._cost(cell, near)
                yield near, minutes

    def _cost(self, left: int, entered: int) -> float:
        """The cost of a move between these cells, for each unit of its length."""
        assert self._costs is not None
        cost = self._costs[self.index_of(entered)]
        if self._averages_costs:
            return (self._costs[self.index_of(left)] + cost) / 2
        return cost

    def _settled(
        self,
        sources: Iterable[int],
        stop: Stop = None,
        *,
        is_backward: bool = False,
        delays: Delays = None,
    ) -> Iterator[_Settled]:
        """Yield the cells by their minutes. The cell before a source is that source."""
        cells = self.open_cells_of(sources)
        best = dict.fromkeys(cells, self._zero)
        if delays is not None:  # in reverse, so that a repeated cell keeps its least
            best.update(zip(reversed(cells), reversed(delays), strict=True))
        heap = sorted((minutes, cell, cell) for cell, minutes in best.items())
        while heap:
            if stop:
                raise KeyboardInterrupt
            entry = heappop(heap)
            minutes, cell, _ = entry
            if minutes > best[cell]:  # a quicker way was found after this one was pushed
                continue
            yield entry
            for near, duration in self._edges(cell, is_backward):
                arrival = minutes + duration
                if arrival < best.get(near, inf):
                    best[near] = arrival
                    heappush(heap, (arrival, near, cell))

    def escape_time(self, starts: Iterable[int], exits: Iterable[int], stop: Stop) -> float | None:
        goals = set(self.open_cells_of(exits))
        if not goals:
            return None
        for minutes, cell, _ in self._settled(starts, stop):
            if cell in goals:
                return minutes
        return None

    def minutes_to_each(self, start: int, exits: list[int], stop: Stop) -> list[float | None]:
        settled = self._settled([start], stop)
        return self.minutes_at(exits, ((cell, minutes) for minutes, cell, _ in settled))

    def minutes_from_each(self, starts: list[int], exit: int, stop: Stop) -> list[float | None]:
        settled = self._settled([exit], stop, is_backward=True)
        return self.minutes_at(starts, ((cell, minutes) for minutes, cell, _ in settled))

    def reached(
        self, starts: list[int], limit: float, delays: Delays = None, is_backward: bool = False
    ) -> Iterator[tuple[int, float]]:
        """Yield the index and the minutes of each cell within `limit`."""
        for minutes, cell, _ in self._settled(starts, is_backward=is_backward, delays=delays):
            if minutes > limit:
                return
            yield self.index_of(cell), minutes

    def reached_on_time(self, index: int, field: Sequence[float]) -> Iterator[int]:
        """Yield the indices at which a move from `index` arrives at just the field's minutes."""
        (cell,) = self.cells_of([index])
        for near, duration in self._edges(cell):
            arrival = field[index] + duration
            near_index = self.index_of(near)
            if arrival == field[near_index]:
                yield near_index

    def route(self, starts: Iterable[int], exits: Iterable[int]) -> list[int]:
        """Search from the exits, then retrace the search's moves from the first start it meets."""
        goals = set(self.open_cells_of(starts))
        parents: dict[int, int] = {}
        for cell, parent in self._with_next_cells(exits):
            parents[cell] = parent
            if cell in goals:
                return next(self.routes_back([self.index_of(cell)], parents.items()))
        return []

    def minutes_along(self, route: list[int]) -> float:
        minutes = self._zero
        for cell, following in pairwise(self.cells_of(route)):
            minutes += min(duration for near, duration in self._edges(cell) if near == following)
        return minutes

    def routes_to_each(self, start: int, exits: Iterable[int], stop: Stop) -> Iterator[list[int]]:
        reached: Iterable[tuple[int, int]]
        if self._weights is not None:
            reached = ((cell, before) for _, cell, before in self._settled([start], stop))
        else:  # the routes must be the least ones
            reached = self.discovered(start, self._neighbours, stop)
        return (route[::-1] for route in self.routes_back(exits, reached))

    def routes_from_each(self, starts: Iterable[int], exit: int, stop: Stop) -> Iterator[list[int]]:
        return self.routes_back(starts, self._with_next_cells([exit], stop))

    def next_indices(
        self, exits: Iterable[int], stop: Stop, delays: Delays
    ) -> Iterator[tuple[int, int]]:
        """Yield the index of each cell that reaches an exit, with that of the next on its route."""
        for cell, following in self._with_next_cells(exits, stop, delays):
            yield self.index_of(cell), self.index_of(following)

    def step_between(self, here: int, there: int) -> int:
        """What `directions` gives for a move between two positions along an axis."""
        if abs(there - here) > 1:  # across a seam
            return 1 if there < here else -1
        return there - here

    def _with_next_cells(
        self, exits: Iterable[int], stop: Stop = None, delays: Delays = None
    ) -> Iterator[tuple[int, int]]:
        """Yield each cell, the nearest to the exits first, with the next one on its route.

        Ties are settled in the order of their cells, so the search comes from the least neighbour.
        """
        known: dict[int, float] = {}
        for minutes, cell, following in self._settled(exits, stop, is_backward=True, delays=delays):
            known[cell] = minutes
            if self._moves.prefers_straight and following != cell:
                nearer = (near for near in self._neighbours(cell) if known.get(near) == minutes - 1)
                following = next(nearer)
            yield cell, following

    def _neighbours(self, cell: int) -> list[int]:
        return [near for near, _ in self._edges(cell)]


def _length_of(move: Move, weights: Weights | None) -> float:
    if weights is None:
        return 1
    level, row, column = map(abs, move)
    return weights.lengths[level << 2 | row << 1 | column]
