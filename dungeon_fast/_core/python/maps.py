"""The twin's loaded maps. Maps in ../contract.py says what each method does."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby, takewhile
from math import inf, prod
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ..._cells import MOST_WHOLE_MINUTES, TRAPPED, Shape, cell_at
from ..._rules import Rules
from ..contract import Sharing, Stop
from .bfs import BreadthFirst
from .dijkstra import Dijkstra, GraphDijkstra, route_back

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ..contract import Ends, Indices, Mask, Minutes

_TO_ZERO_OR_ONE = b"\0" + b"\1" * 255
_FEW_PAIRS = 8  # one by one, they take less than a search of the whole map


class PythonMaps:
    def __init__(
        self, mask: Mask, shape: Shape, rules: Rules, is_stack: bool = False, item: int = 0
    ) -> None:
        self._mask = bytes(mask).translate(_TO_ZERO_OR_ONE)
        self._shape = shape
        self._rules = rules
        self._is_stack = is_stack
        self._item = item  # of the stack that it was taken from
        self._no_way = TRAPPED if rules.is_whole else inf

    @cached_property
    def _dijkstra(self) -> Dijkstra:
        if self._rules.graph is not None:
            return GraphDijkstra(self._mask, self._shape, self._rules, self._rules.graph)
        return Dijkstra(self._mask, self._shape, self._rules, self._item)

    @cached_property
    def _bfs(self) -> BreadthFirst:
        return BreadthFirst(self._mask, self._shape)

    def minutes_between(self, starts: list[int], exits: list[int], stop: Stop) -> float | None:
        if self._rules.is_whole and self._rules.most_axes == 1 and not self._rules.seams:
            return self._bfs.escape_time(starts, exits, stop)
        minutes, _ = self._dijkstra.route(starts, exits, stop)
        return minutes

    def _queries(self, count: int, *sides: Any) -> Iterator[tuple[PythonMaps, list[list[int]]]]:
        """For each query: its map, and the indices of its ends on each of the `sides`."""
        size = prod(self._shape)
        for query in range(count):
            maps = self
            if self._is_stack:
                mask = self._mask[query * size : (query + 1) * size]
                maps = PythonMaps(mask, self._shape, self._rules, item=query)
            yield maps, [_ends_of(query, count, ends) for ends in sides]

    def _answers(
        self, starts: Ends, exits: Ends, sharing: Sharing, stop: Stop, wants_routes: bool
    ) -> Iterator[tuple[float | None, list[int]]]:
        """The minutes of each pair, with its route if that is wanted."""
        if sharing == Sharing.UNSORTED or not self._may_share(starts, exits):
            for maps, ends in self._queries(len(starts), starts, exits):
                yield maps._alone(ends[0], ends[1], stop, wants_routes)
            return
        by_exit = sharing == Sharing.BY_EXIT
        pairs = zip(starts.tolist(), exits.tolist(), strict=True)
        for end, same in groupby(pairs, key=itemgetter(by_exit)):
            group = list(same)
            if len(group) > _FEW_PAIRS:
                others = [pair[not by_exit] for pair in group]
                yield from self._together(end, others, by_exit, stop, wants_routes)
            else:
                for start, exit in group:
                    yield self._alone([start], [exit], stop, wants_routes)

    def _alone(
        self, starts: list[int], exits: list[int], stop: Stop, wants_routes: bool
    ) -> tuple[float | None, list[int]]:
        if wants_routes:
            return self._dijkstra.route(starts, exits, stop)
        return self.minutes_between(starts, exits, stop), []

    def _may_share(self, *sides: Ends) -> bool:
        return not self._is_stack and all(getattr(ends, "ndim", 1) == 1 for ends in sides)

    def _together(
        self, end: int, others: list[int], is_exit: bool, stop: Stop, wants_routes: bool
    ) -> Iterator[tuple[float | None, list[int]]]:
        """Answer pairs by one search from their common end, which goes on until it has them all."""
        search = self._dijkstra.towards if is_exit else self._dijkstra.settled
        missing = set(others)
        found = {}
        parents = {}
        for minutes, cell, parent in search([end], stop):
            found[cell] = minutes
            parents[cell] = parent
            missing.discard(cell)
            if not missing:
                break
        for cell in others:
            route = route_back(cell, parents) if wants_routes else []
            yield found.get(cell), route if is_exit else route[::-1]

    def minutes(self, starts: Ends, exits: Ends, out: Minutes, sharing: Sharing, stop: Stop) -> int:
        if min(len(starts), len(exits)) < len(out):  # a matrix
            starts = _written_out(starts, len(out), is_shared=sharing == Sharing.BY_START)
            exits = _written_out(exits, len(out), is_shared=sharing == Sharing.BY_EXIT)
        if sharing == Sharing.UNSORTED and self._may_share(starts, exits):
            return 0  # beside these searches, sorting costs nothing
        answers = self._answers(starts, exits, sharing, stop, wants_routes=False)
        out[:] = [self._no_way if minutes is None else minutes for minutes, _ in answers]
        return len(out)

    def routes(
        self, starts: Ends, exits: Ends, lengths: NDArray[np.int32], sharing: Sharing, stop: Stop
    ) -> bytes:
        answers = self._answers(starts, exits, sharing, stop, wants_routes=True)
        routes = [route for _, route in answers]
        lengths[:] = list(map(len, routes))
        return b"".join(map(self._positions_of, routes))

    def _positions_of(self, cells: Iterable[int]) -> bytes:
        return array("i", (at for cell in cells for at in cell_at(cell, self._shape))).tobytes()

    def _reached(
        self, sources: list[int], limit: float, stop: Stop = None, **options: Any
    ) -> dict[int, float]:
        if self._rules.is_whole:
            limit = min(limit, MOST_WHOLE_MINUTES)
        settled = self._dijkstra.settled(sources, stop, **options)
        within = takewhile(lambda entry: entry[0] <= limit, settled)
        return {cell: minutes for minutes, cell, _ in within}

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
        fields = out.reshape(-1, prod(self._shape))
        fields.fill(fill)
        listed = None if delays is None else delays.tolist()
        for field, (maps, [ends]) in zip(fields, self._queries(len(fields), sources), strict=True):
            reached = maps._reached(ends, limit, stop, is_backward=is_backward, delays=listed)
            field[list(reached)] = list(reached.values())

    def directions(
        self,
        exits: Ends,
        out: NDArray[Any],
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
    ) -> None:
        fields = out.reshape(-1, prod(self._shape), len(self._shape))
        fields.fill(0)
        listed = None if delays is None else delays.tolist()
        for field, (maps, [ends]) in zip(fields, self._queries(len(fields), exits), strict=True):
            for _, cell, following in maps._dijkstra.towards(ends, stop, listed):
                here, there = cell_at(cell, self._shape), cell_at(following, self._shape)
                field[cell] = list(map(self._step_between, here, there))

    def policies(
        self,
        exits: Ends,
        starts: Ends | None,
        distances: Minutes,
        moves: NDArray[np.int8],
        minutes: Minutes,
        on_route: NDArray[np.bool_],
        stop: Stop,
    ) -> None:
        count = len(moves)
        number_of = {move: at for at, move in enumerate(self._rules.offsets(len(self._shape)))}
        distances.fill(self._no_way)
        moves.fill(-1)
        for item, (maps, [ends]) in enumerate(self._queries(count, exits)):
            parents = {}
            for time, cell, following in maps._dijkstra.towards(ends, stop):
                here, there = cell_at(cell, self._shape), cell_at(following, self._shape)
                distances[item][here] = time
                moves[item][here] = number_of.get(tuple(map(self._step_between, here, there)), -1)
                parents[cell] = following
            if starts is not None:
                found, route = maps._dijkstra.route(_ends_of(item, count, starts), ends, stop)
                minutes[item] = self._no_way if found is None else found
                on_route[item] = False
                on_route[item].flat[route_back(route[0], parents) if route else []] = True

    def _step_between(self, here: int, there: int) -> int:
        if abs(there - here) > 1 and self._rules.graph is None:  # across a seam
            return 1 if there < here else -1
        return there - here

    def mask(self, indices: Indices | None = None) -> bytes:
        if indices is None:
            return self._mask
        step = prod(self._shape) if self._is_stack else 0
        return bytes(self._mask[item * step + cell] for item, cell in enumerate(indices.tolist()))

    def escape_time(
        self, start: object, exit: object, check: Callable[..., tuple[Indices, Indices]]
    ) -> float | None:
        starts, exits = check(start, exit)
        return self.minutes_between(starts.tolist(), exits.tolist(), stop=None)

    def route(self, starts: Indices, exits: Indices) -> tuple[float | None, bytes]:
        minutes, cells = self._dijkstra.route(starts.tolist(), exits.tolist())
        return minutes, self._positions_of(cells)

    def within(self, starts: Indices, limit: float) -> tuple[bytes, bytes]:
        reached = dict(sorted(self._reached(starts.tolist(), limit).items()))
        return self._positions_of(reached), array("d", reached.values()).tobytes()

    def with_rock(self, cells: Indices) -> PythonMaps:
        mask = bytearray(self._mask)
        for cell in cells.tolist():
            mask[cell] = 0
        return PythonMaps(bytes(mask), self._shape, self._rules)

    def plain_indices(self, given: object, may_be_rock: bool) -> bytes | None:
        return None  # beside these searches, the caller's checks cost nothing

    def with_index(self, most_bytes: float) -> PythonMaps:
        return self

    def nearest(
        self, sources: Indices, numbers: Indices, field: Minutes, out: NDArray[np.int32]
    ) -> None:
        minutes = field.ravel().tolist()
        labels = [-1] * len(minutes)
        for source, number in zip(sources.tolist(), numbers.tolist(), strict=True):
            waiting = [source]
            while waiting:
                cell = waiting.pop()
                if labels[cell] < 0:
                    labels[cell] = number
                    edges = self._dijkstra.edges(cell)
                    waiting += (
                        near for near, time in edges if minutes[cell] + time == minutes[near]
                    )
        out.flat[:] = labels

    def _regions(self, stop: Stop) -> list[list[int]]:
        regions: list[list[int]] = []
        is_left = bytearray(self._mask)
        first = is_left.find(1)
        while first >= 0:
            regions.append(sorted(self._reached([first], inf, stop)))
            for cell in regions[-1]:
                is_left[cell] = 0
            first = is_left.find(1, first)
        return regions

    def regions(self, out: NDArray[np.int32], counts: NDArray[np.int32], stop: Stop = None) -> None:
        out.fill(0)
        for item, (maps, _) in enumerate(self._queries(len(counts))):
            regions = maps._regions(stop)
            counts[item] = len(regions)
            for label, cells in enumerate(regions, 1):
                out.reshape(len(counts), -1)[item, cells] = label

    def farthest_pairs(self, out: NDArray[np.int32], stop: Stop = None) -> None:
        for row, (maps, _) in zip(out, self._queries(len(out)), strict=True):
            row[:] = maps._farthest_pair(stop)

    def _farthest_pair(self, stop: Stop) -> tuple[int, int, int]:
        """queries/surveys.pxd explains the bounds. Both backends choose the same sources."""
        regions = self._regions(stop)
        if not regions:
            return -1, -1, -1
        upper = {cell: len(region) - 1 for region in regions for cell in region}
        lower = dict.fromkeys(upper, 0.0)
        first, second, best = regions[0][0], regions[0][0], 0
        wants_centres = False
        while regions := [each for each in regions if max(map(upper.__getitem__, each)) > best]:
            choose, bound = (min, lower) if wants_centres else (max, upper)
            sources = [choose(region, key=bound.__getitem__) for region in regions]
            field = self._reached(sources, inf, stop)
            end = max(sorted(field), key=field.__getitem__)
            to_beat = best
            for source, region in zip(sources, regions, strict=True):
                if field[end] > best and end in region:
                    first, second, best = min(source, end), max(source, end), int(field[end])
                farthest = max(map(field.__getitem__, region))
                candidate = max(field[cell] for cell in region if upper[cell] > to_beat)
                for cell in region:
                    lower[cell] = max(lower[cell], field[cell], farthest - field[cell])
                    upper[cell] = min(upper[cell], int(field[cell] + candidate))
                lower[source], upper[source] = inf, 0
            wants_centres = not wants_centres
        return first, second, best


def _written_out(ends: Any, count: int, is_shared: bool) -> Any:
    times = count // len(ends)
    return ends.repeat(times) if is_shared else ends[None].repeat(times, axis=0).ravel()


def _ends_of(query: int, count: int, ends: Any) -> list[int]:
    if getattr(ends, "ndim", 1) > 1:
        return list(ends[query].ravel().nonzero()[0].tolist())
    share = len(ends) // count
    return list(ends[query * share : (query + 1) * share].tolist())
