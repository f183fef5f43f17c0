"""Dijkstra's search on a GridGraph. Only its edges differ from those of any other map."""

from __future__ import annotations

from collections import defaultdict
from typing import TYPE_CHECKING

from ..._base.moves import STRAIGHT, Move, Weights
from .dijkstra import Dijkstra

if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..._base.graph import Graph, Portals


class GraphSearch(Dijkstra):
    def __init__(self, mask: bytes, shape: tuple[int, ...], graph: Graph) -> None:
        super().__init__(mask, shape, STRAIGHT, Weights())
        self._graph = graph
        self._records = graph.records.data
        self._portals_from = self._by_near_cell(graph.forward)
        self._portals_to = self._by_near_cell(graph.backward)

    def _by_near_cell(self, portals: Portals) -> dict[int, list[tuple[int, float]]]:
        found = defaultdict(list)
        ends = self.cells_of(portals.near.tolist()), self.cells_of(portals.far.tolist())
        for near, far, minutes in zip(*ends, portals.minutes.tolist(), strict=True):
            found[near].append((far, minutes))
        return found

    def _edges(self, cell: int, is_backward: bool = False) -> Iterator[tuple[int, float]]:
        here = self.position_of(cell)
        for number, move in enumerate(self._graph.moves):
            there = self._moved(here, move.offset, -1 if is_backward else 1)
            if there is None:
                continue
            near = self.cell_at(there)
            origin, origin_position = (near, there) if is_backward else (cell, here)
            if self.cells[near] and self._is_possible(number, origin):
                yield near, float(move.minutes[origin_position])
        portals = self._portals_to if is_backward else self._portals_from
        for far, minutes in portals.get(cell, ()):
            if self.cells[far]:
                yield far, minutes

    def _moved(self, position: Move, offset: Move, sign: int) -> Move | None:
        """The position with the offset added or taken away, or None if that lies outside."""
        moved = []
        for at, step, side, wraps in zip(
            position, offset, self.shape, self._graph.wraps, strict=True
        ):
            at += sign * step
            if not wraps and not 0 <= at < side:
                return None
            moved.append(at % side)
        return tuple(moved)

    def _is_possible(self, move: int, cell: int) -> bool:
        byte = self._records[self.index_of(cell) * self._graph.record_size + move // 8]
        return bool(byte >> move % 8 & 1)

    def step_between(self, here: int, there: int) -> int:
        return there - here
