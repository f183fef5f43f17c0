"""Dijkstra's search, for diagonals and for moves that take different times."""

from __future__ import annotations

from heapq import heappop, heappush
from math import inf

from ..._base.moves import CUBE, STAY, Moves, Weights
from .padded import Padded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from ..contract import Stop


class Dijkstra(Padded):
    def __init__(
        self, mask: bytes, shape: tuple[int, ...], moves: Moves, weights: Weights | None
    ) -> None:
        super().__init__(mask, shape)
        self._weights, self._costs = weights, None
        if weights and weights.costs is not None:
            costs = memoryview(weights.costs)
            self._costs = costs.cast("B").cast(costs.format)  # type: ignore[call-overload]
        self._moves = [
            (
                self.step_of(move),
                [self.step_of(part) for part in moves.needs(move) if part != move],
                weights.lengths[4 * abs(move[0]) + 2 * abs(move[1]) + abs(move[2])]
                if weights
                else 1,
                CUBE.index(move),
            )
            for move in moves.within(self.shape)
        ]

    def _ways(self, cell: int) -> Iterator[tuple[int, Any, int]]:
        """Each open move's end, length and number, the least first."""
        cells = self.cells
        for step, beside, length, number in self._moves:
            if cells[cell + step] and (not beside or all(cells[cell + each] for each in beside)):
                yield cell + step, length, number

    def _settled(
        self, sources: Iterable[int], is_backward: bool, stop: Stop = None
    ) -> Iterator[tuple[Any, int, int]]:
        """Yield the minutes, the cell and the move that came to it, in that order."""
        best = dict.fromkeys(self.numbers(sources), 0.0 if self._weights else 0)
        heap = sorted((minutes, cell, STAY) for cell, minutes in best.items())
        while heap:
            if stop:
                raise KeyboardInterrupt
            minutes, cell, _ = entry = heappop(heap)
            if minutes > best[cell]:
                continue
            yield entry
            for near, length, number in self._ways(cell):
                if self._costs:
                    length *= self._costs[self.index_of(cell if is_backward else near)]
                if minutes + length < best.get(near, inf):
                    best[near] = minutes + length
                    heappush(heap, (minutes + length, near, number))

    def escape_time(self, starts: Iterable[int], exits: Iterable[int], stop: Stop) -> Any:
        goals = set(self.numbers(exits))
        settled = self._settled(starts if goals else [], False, stop)
        return next((minutes for minutes, cell, _ in settled if cell in goals), None)

    def minutes_to_each(self, start: int, exits: list[int], is_backward: bool, stop: Stop) -> Any:
        settled = self._settled([start], is_backward, stop)
        return self.pick(((cell, minutes) for minutes, cell, _ in settled), exits)

    def reached(self, starts: list[int], limit: int) -> Iterator[tuple[int, Any]]:
        for minutes, cell, _ in self._settled(starts, False):
            if minutes > limit:
                return
            yield self.index_of(cell), minutes

    def write_lengths(self, sources: Any, limit: float, out: Any, arrivals: Any) -> None:
        for minutes, cell, move in self._settled(sources, arrivals is not None):
            if minutes > limit:
                return
            out[self.index_of(cell)] = minutes
            if arrivals is not None:
                arrivals[self.index_of(cell)] = move

    def route(self, starts: Iterable[int], exits: Iterable[int]) -> list[int]:
        """Cells are settled in order, so each was first reached from its least neighbour."""
        goals, arrivals = set(self.numbers(starts)), {}
        for _, cell, move in self._settled(exits, True):
            arrivals[cell] = move
            if cell in goals:
                route = [cell]
                while arrivals[route[-1]] != STAY:
                    route.append(route[-1] - self.step_of(CUBE[arrivals[route[-1]]]))
                return list(map(self.index_of, route))
        return []
