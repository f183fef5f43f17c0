"""The twin's loaded maps. Maps in ../contract.py says what each method does."""

from __future__ import annotations

from array import array
from collections import Counter
from functools import cached_property
from itertools import groupby
from math import inf, prod
from typing import TYPE_CHECKING, Any

from ..._base.moves import Moves, Weights
from ..._cells import MOST_WHOLE_MINUTES, TRAPPED, cell_at
from ..sharing import Sharing
from .bfs import BreadthFirst
from .dijkstra import Delays, Dijkstra
from .graph import GraphSearch

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    import numpy as np
    from numpy.typing import NDArray

    from ..._base.graph import Graph
    from ..contract import Counts, Ends, Indices, Mask, Minutes, Stop

_TO_ZERO_OR_ONE = b"\0" + b"\1" * 255


class PythonMaps:
    def __init__(
        self,
        mask: Mask,
        shape: tuple[int, ...],
        moves: Moves,
        weights: Weights | None,
        *,
        is_stack: bool,
        graph: Graph | None = None,
    ) -> None:
        self._shape = shape
        self._volume = prod(shape)
        self._moves = moves
        self._weights = weights
        self._graph = graph
        self._minutes_code = "i" if weights is None else "d"  # as `array` names the types
        self._stack: memoryview | None = None
        if is_stack:
            self._stack = _flat(mask, "B")
        else:
            self._mask = bytes(_flat(mask, "B")).translate(_TO_ZERO_OR_ONE)
            self._search = self._new_search(self._mask)

    def _new_search(self, mask: bytes, item: int = 0) -> BreadthFirst | Dijkstra:
        if self._graph is not None:
            return GraphSearch(mask, self._shape, self._graph)
        if self._weights is None and self._moves.most_axes == 1 and not self._moves.seams:
            return BreadthFirst(mask, self._shape, self._moves)
        return Dijkstra(mask, self._shape, self._moves, self._weights, item)

    @cached_property
    def _dijkstra(self) -> Dijkstra:
        """Dijkstra's search on the one map, for the queries that BreadthFirst does not know."""
        if isinstance(self._search, Dijkstra):
            return self._search
        return Dijkstra(self._mask, self._shape, self._moves, self._weights)

    def _search_for(self, query: int, stop: Stop) -> BreadthFirst | Dijkstra:
        if stop:
            raise KeyboardInterrupt
        if self._stack is None:
            return self._search
        return self._new_search(self._mask_of_item(query), query)

    def _dijkstra_of_item(self, item: int) -> Dijkstra:
        return Dijkstra(self._mask_of_item(item), self._shape, self._moves, self._weights, item)

    def _mask_of_item(self, item: int) -> bytes:
        assert self._stack is not None
        return bytes(self._stack[_share(item, self._volume)]).translate(_TO_ZERO_OR_ONE)

    def minutes(
        self, starts: Ends, exits: Ends, out: Minutes, sharing: Sharing, stop: Stop = None
    ) -> int:
        if self._stack is not None or _is_mask(starts) or _is_mask(exits):  # none share a search
            found = self._one_by_one(starts, exits, len(out), stop)
        elif sharing == Sharing.BY_START:
            found = self._by_start(_pairs(starts, exits), stop)
        elif sharing == Sharing.BY_EXIT:
            found = self._by_exit(_pairs(starts, exits), stop)
        else:
            count = _count_before_one_shares(_pairs(starts, exits))
            found = self._one_by_one(starts[:count], exits[:count], count, stop)

        no_way = TRAPPED if self._weights is None else inf
        written = _flat(out, self._minutes_code)
        for i, minutes in enumerate(found):
            written[i] = no_way if minutes is None else minutes
        return len(found)

    def _one_by_one(self, starts: Ends, exits: Ends, count: int, stop: Stop) -> list[float | None]:
        found: list[float | None] = []
        for query in range(count):
            ends = _ends_of(query, starts, count), _ends_of(query, exits, count)
            found.append(self._search_for(query, stop).escape_time(*ends, stop))
        return found

    def _by_start(self, pairs: list[tuple[int, int]], stop: Stop) -> list[float | None]:
        found: list[float | None] = []
        for start, group in groupby(pairs, key=lambda pair: pair[0]):
            found += self._search.minutes_to_each(start, [exit for _, exit in group], stop)
        return found

    def _by_exit(self, pairs: list[tuple[int, int]], stop: Stop) -> list[float | None]:
        found: list[float | None] = []
        for exit, group in groupby(pairs, key=lambda pair: pair[1]):
            found += self._search.minutes_from_each([start for start, _ in group], exit, stop)
        return found

    def routes(
        self,
        starts: Ends,
        exits: Ends,
        lengths: Counts,
        stop: Stop = None,
        sharing: Sharing = Sharing.UNSORTED,
    ) -> bytes:
        if sharing == Sharing.UNSORTED:
            routes = self._separate_routes(starts, exits, len(lengths), stop)
        else:
            routes = self._shared_routes(starts, exits, sharing, stop)
        cells = array("i")
        for query, route in enumerate(routes):
            lengths[query] = len(route)
            cells.extend(self._positions_of(route))
        return cells.tobytes()

    def route(self, starts: Indices, exits: Indices) -> tuple[float | None, bytes]:
        route = self._search.route(starts.tolist(), exits.tolist())
        if not route:
            return None, b""
        minutes = len(route) - 1 if self._weights is None else self._dijkstra.minutes_along(route)
        return minutes, self._positions_of(route).tobytes()

    def within(self, starts: Indices, limit: float) -> tuple[bytes, bytes]:
        reached = dict(sorted(self._search.reached(starts.tolist(), limit)))
        return self._positions_of(list(reached)).tobytes(), array("d", reached.values()).tobytes()

    def _positions_of(self, route: list[int]) -> array[int]:
        return array("i", (at for index in route for at in cell_at(index, self._shape)))

    def _separate_routes(
        self, starts: Ends, exits: Ends, count: int, stop: Stop
    ) -> Iterator[list[int]]:
        for query in range(count):
            own_starts = _ends_of(query, starts, count)
            own_exits = _ends_of(query, exits, count)
            yield self._search_for(query, stop).route(own_starts, own_exits)

    def _shared_routes(
        self, starts: Ends, exits: Ends, sharing: Sharing, stop: Stop
    ) -> Iterator[list[int]]:
        pairs = _pairs(starts, exits)
        shared_end = 0 if sharing == Sharing.BY_START else 1
        for end, group in groupby(pairs, key=lambda pair: pair[shared_end]):
            if stop:
                raise KeyboardInterrupt
            own_starts, own_exits = zip(*group, strict=True)
            if len(own_starts) == 1:
                yield self._search.route(own_starts, own_exits)
            elif sharing == Sharing.BY_START:
                yield from self._search.routes_to_each(end, own_exits, stop)
            else:
                yield from self._search.routes_from_each(own_starts, end, stop)

    def fields(
        self,
        sources: Ends,
        out: Minutes,
        limit: float,
        fill: float,
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
        is_backward: bool = False,
    ) -> None:
        all_fields = _flat(out, self._minutes_code)
        count = len(all_fields) // self._volume
        if self._weights is None:
            limit = min(limit, MOST_WHOLE_MINUTES)
        for query in range(count):
            own_sources = _ends_of(query, sources, count)
            field = all_fields[_share(query, self._volume)]
            _fill(field, fill)
            search = self._search_for(query, stop) if delays is None else self._dijkstra
            reached: Iterator[tuple[int, float]]
            if isinstance(search, BreadthFirst):  # whose moves are the same both ways
                reached = search.reached(own_sources, limit)
            else:
                reached = search.reached(own_sources, limit, self._listed(delays), is_backward)
            for index, minutes in reached:
                field[index] = minutes

    def directions(
        self,
        exits: Ends,
        out: NDArray[np.integer],
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
    ) -> None:
        all_steps = out.reshape(-1, self._volume, len(self._shape))
        all_steps.fill(0)
        for query, steps in enumerate(all_steps):
            search = self._dijkstra if self._stack is None else self._dijkstra_of_item(query)
            own_exits = _ends_of(query, exits, len(all_steps))
            for index, following in search.next_indices(own_exits, stop, self._listed(delays)):
                here = cell_at(index, self._shape)
                there = cell_at(following, self._shape)
                steps[index] = list(map(search.step_between, here, there))

    def _listed(self, delays: NDArray[np.float64] | None) -> Delays:
        return None if delays is None else delays.astype(self._minutes_code).tolist()

    def escape_time(
        self, start: object, exit: object, check: Callable[..., tuple[Indices, Indices]]
    ) -> float | None:
        starts, exits = check(start, exit)
        return self._search.escape_time(starts.tolist(), exits.tolist(), stop=None)

    def with_rock(self, cells: object, check: Callable[[object], Indices]) -> PythonMaps:
        mask = bytearray(self._mask)
        for index in check(cells).tolist():
            mask[index] = 0
        return PythonMaps(
            bytes(mask), self._shape, self._moves, self._weights, is_stack=False, graph=self._graph
        )

    def index_if_open(self, given: object) -> int | None:
        return None  # the caller's checks are as quick as any that could be made here

    def nearest(
        self, sources: Indices, numbers: Indices, field: Minutes, out: NDArray[np.int32]
    ) -> None:
        labels = _flat(out, "i")
        _fill(labels, -1)
        minutes = _flat(field, self._minutes_code)
        for source, number in zip(sources.tolist(), numbers.tolist(), strict=True):
            if labels[source] >= 0:
                continue
            labels[source] = number
            waiting = [source]
            while waiting:
                for near in self._dijkstra.reached_on_time(waiting.pop(), minutes):
                    if labels[near] < 0:
                        labels[near] = number
                        waiting.append(near)

    def regions(self, out: NDArray[np.int32]) -> int:
        labels = _flat(out, "i")
        _fill(labels, 0)
        unlabelled = bytearray(self._mask)
        count = 0
        first = unlabelled.find(1)
        while first >= 0:
            count += 1
            for index, _ in self._search.reached([first], inf):
                labels[index] = count
                unlabelled[index] = 0
            first = unlabelled.find(1, first)
        return count

    def mask(self, indices: Indices | None = None) -> bytes:
        if indices is None:
            return self._mask
        return bytes(map(self._mask.__getitem__, indices.tolist()))


def _share(query: int, size: int) -> slice:
    """The part of an array that belongs to a query, if each has `size` items."""
    return slice(query * size, (query + 1) * size)


def _is_mask(ends: Ends) -> bool:
    return getattr(ends, "ndim", 1) > 1


def _ends_of(query: int, ends: Any, count: int) -> list[int]:
    """The indices of the starts or the exits of one of `count` queries."""
    if _is_mask(ends):
        return list(ends[query].ravel().nonzero()[0].tolist())
    return list(ends[_share(query, len(ends) // count)].tolist())


def _pairs(starts: Ends, exits: Ends) -> list[tuple[int, int]]:
    return list(zip(starts.tolist(), exits.tolist(), strict=True))


def _count_before_one_shares(pairs: list[tuple[int, int]]) -> int:
    """How many pairs come before the first that has its start or exit in common with another."""
    start_counts = Counter(start for start, _ in pairs)
    exit_counts = Counter(exit for _, exit in pairs)
    for i, (start, exit) in enumerate(pairs):
        if start_counts[start] > 1 or exit_counts[exit] > 1:
            return i
    return len(pairs)


def _flat(buffer: Any, code: Any) -> memoryview[Any]:
    """Any contiguous buffer as one axis of the type that `array` calls `code`."""
    flat: memoryview[Any] = memoryview(buffer).cast("B").cast(code)
    return flat


def _fill(view: memoryview[Any], value: float) -> None:
    view[:] = array(view.format, [value]) * len(view)
