"""The core's twin in pure Python. ../contract.py says what it does."""

from __future__ import annotations

from array import array
from itertools import groupby
from math import inf

from ..._base.moves import STRAIGHT, Moves, Weights
from ..._base.plain import CELLS_TO_MASK, Run, map_run
from ..._base.shape import MAX_CELLS, TRAPPED, Cell, Shape, cell_at, find_all
from .bfs import BreadthFirst
from .dijkstra import Dijkstra

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..contract import Stop

_TO_ZERO_OR_ONE = b"\0" + b"\1" * 255


class Core:
    name = "python"

    def __init__(self, is_forced: bool = False) -> None:
        """If forced, text is solved with a change between lists and big ints at every chance."""
        self._is_forced = is_forced

    def solve_run(self, text: bytes, begin: int, end: int, stop: Stop = None) -> Run[int | None]:
        def solve(cells: bytes, shape: Shape) -> int | None:
            search = BreadthFirst(
                cells.translate(CELLS_TO_MASK), shape, STRAIGHT, is_forced=self._is_forced
            )
            return search.escape_time(find_all(cells, ord("S")), find_all(cells, ord("E")), stop)

        return map_run(solve, text, begin, end)

    def load(
        self, mask: Any, shape: tuple[int, ...], moves: Moves, weights: Weights | None = None
    ) -> LoadedGrid:
        return LoadedGrid(mask, shape, moves, weights)

    def stack(self, masks: Any, shape: tuple[int, ...], moves: Moves) -> Stack:
        return Stack(masks, shape, moves)

    def cells_at(self, route: bytes, shape: tuple[int, ...]) -> list[Cell]:
        return [cell_at(index, shape) for index in memoryview(route).cast("I")]


class Grids:
    def item(self, i: int, stop: Stop) -> LoadedGrid:
        raise NotImplementedError

    def fields(self, starts: Any, limit: int, fill: int, out: Any, stop: Stop = None) -> None:
        for i, start in enumerate(starts.tolist()):
            self.item(i, stop).distances([start], limit, fill, out[i])

    def routes(self, starts: Any, exits: Any, out: Any, stop: Stop = None) -> bytes:
        pairs = enumerate(zip(starts.tolist(), exits.tolist(), strict=True))
        routes = [self.item(i, stop).route([start], [exit]) for i, (start, exit) in pairs]
        out[:] = [len(route) // 4 for route in routes]
        return b"".join(routes)


class Stack(Grids):
    def __init__(self, masks: Any, shape: tuple[int, ...], moves: Moves) -> None:
        self._masks, self._shape, self._moves = masks, shape, moves

    def item(self, i: int, stop: Stop) -> LoadedGrid:
        return LoadedGrid(self._masks[i], self._shape, self._moves, None).item(i, stop)

    def escape_times(self, starts: Any, exits: Any, out: Any, stop: Stop = None) -> None:
        for i in range(len(out)):
            one = slice(i, i + 1)
            self.item(i, stop).escape_times(starts[one], exits[one], out[one], True, False, stop)


class LoadedGrid(Grids):
    def __init__(
        self, mask: Any, shape: tuple[int, ...], moves: Moves, weights: Weights | None
    ) -> None:
        self._mask = bytes(memoryview(mask)).translate(_TO_ZERO_OR_ONE)
        self._no_way = inf if weights else TRAPPED
        self._search: Any = (
            Dijkstra(self._mask, shape, moves, weights)
            if weights or moves.most_axes > 1
            else BreadthFirst(self._mask, shape, moves)
        )

    def item(self, i: int, stop: Stop) -> LoadedGrid:
        if stop:
            raise KeyboardInterrupt
        return self

    def open_index(self, cell: object, plain_types: set[type]) -> int:
        return -1

    def time_between(self, start: object, exit: object, plain_types: set[type]) -> Any:
        return NotImplemented

    def are_open(self, indices: Any) -> bytes:
        return bytes(map(self._mask.__getitem__, indices.tolist()))

    def mask(self) -> bytes:
        return self._mask

    def escape_time(self, starts: Any, exits: Any) -> Any:
        return self._search.escape_time(starts, exits, None)

    def escape_times(
        self, starts: Any, exits: Any, out: Any, is_grouped: bool, is_backward: bool, stop: Stop
    ) -> int:
        if not is_grouped:
            return 0
        found: list[Any] = []
        for start, same in groupby(starts.tolist()):
            ends = exits[len(found) : len(found) + len(list(same))].tolist()
            if is_backward:
                found += self._search.minutes_from_each(ends, start, stop)
            else:
                found += self._search.minutes_to_each(start, ends, stop)
        out[:] = [self._no_way if minutes is None else minutes for minutes in found]
        return len(out)

    def route(self, starts: Any, exits: Any) -> bytes:
        return array("I", self._search.route(starts, exits)).tobytes()

    def distances(self, starts: Any, limit: int, fill: int, out: Any) -> None:
        minutes = memoryview(out).cast("B").cast("i")
        minutes[:] = array("i", [fill]) * len(minutes)
        for index, found in self._search.reached(list(map(int, starts)), limit):
            minutes[index] = found

    def lengths(self, sources: Any, limit: float, out: Any, arrivals: Any) -> None:
        minutes = memoryview(out).cast("B").cast("d")
        if arrivals is None:
            for index, found in self._search.reached(sources, limit):
                minutes[index] = found
            return
        moves = memoryview(arrivals).cast("B")
        for index, found, move in self._search.reached_backward(sources, limit):
            minutes[index] = found
            moves[index] = move

    def regions(self, out: Any) -> int:
        labels, unlabelled = memoryview(out).cast("B").cast("i"), bytearray(self._mask)
        labels[:] = array("i", [0]) * len(labels)
        count, first = 0, 0
        while (first := unlabelled.find(1, first)) >= 0:
            count += 1
            for index, _ in self._search.reached([first], MAX_CELLS):
                labels[index], unlabelled[index] = count, 0
        return count
