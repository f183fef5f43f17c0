"""Breadth-first search, one frontier at a time.

It applies when every move takes a minute and goes along one axis. It is exact because frontier n
holds just the cells that are n minutes away: the open neighbours of frontier n - 1 that no earlier
frontier held.

A frontier has two forms. A thin one is a list of cells. A wide one is a bitset of the whole grid in
one Python int, where a shift moves all its cells at once. Both hold the same cells, so changing
between them affects only the time.
"""

from __future__ import annotations

from array import array

from ..._base.moves import Moves
from ..._cells import find_all
from .padded import Padded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from ..contract import Stop

# In the time that a list takes to expand one cell, a bitset advances this many cells by a minute,
_SHIFTED_PER_CELL = 700
# and this many cells can be converted from one form to the other.
_CONVERTED_PER_CELL = 200
_MINUTES_PER_COUNT = 8  # how often a bitset's cells are counted, to see if it has become thin
# After a search of more than 1/64 of the cells, a fresh copy is no slower than reopening them.
_REOPENED_SHARE = 64
_TO_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FROM_DIGITS = bytes.maketrans(b"01", b"\0\1")


class BreadthFirst(Padded):
    """A search marks a cell as visited by making it rock, in a copy of the cells."""

    def __init__(
        self, mask: bytes, shape: tuple[int, ...], moves: Moves, *, is_forced: bool = False
    ) -> None:
        super().__init__(mask, shape)
        self._is_forced = is_forced
        self._steps = [self.step_of(move) for move in moves.within(self.shape)]
        # The steps to the next row and level. That of a missing axis is 0, which leads nowhere,
        # because a cell is marked before it is expanded.
        long_steps = [step for step in self._steps if step > 1]
        self._row_and_level = (*long_steps, 0, 0)[:2]
        self._spares: list[bytearray] = []  # copies of the cells, so a query need not make one

    def escape_time(self, starts: Iterable[int], exits: Iterable[int], stop: Stop) -> int | None:
        goals = set(self.open_cells_of(exits))
        if not goals:
            return None
        first = list(set(self.open_cells_of(starts)))
        cells = self._borrow()
        wide = len(cells) // _SHIFTED_PER_CELL + 2
        # A bitset is tried only once lists have taken as long as the conversion will.
        list_budget = len(cells) // _CONVERTED_PER_CELL
        longest_trail = len(cells) // _REOPENED_SHARE
        trail: list[int] = []
        visited = 0
        minutes = 0
        while True:
            for frontier in self._frontiers(cells, first):
                if visited <= longest_trail:
                    trail += frontier
                visited += len(frontier)
                if not goals.isdisjoint(frontier):
                    self._give_back(cells, trail, visited)
                    return minutes
                if stop:
                    raise KeyboardInterrupt
                if (len(frontier) > wide and visited > list_budget) or self._is_forced:
                    break
                minutes += 1
            else:
                self._give_back(cells, trail, visited)
                return None
            elapsed, first = self._advance_as_bitset(cells, frontier, goals)
            minutes += elapsed
            visited += longest_trail + 1  # a bitset leaves no trail, so this copy is not reused
            list_budget = 2 * (visited + list_budget)

    def minutes_to_each(self, start: int, exits: list[int], stop: Stop) -> list[float | None]:
        if len(exits) == 1:
            return [self.escape_time([start], exits, stop)]
        frontiers = self._timed_frontiers([start], stop)
        reached = ((cell, minutes) for minutes, frontier in frontiers for cell in frontier)
        return self.minutes_at(exits, reached)

    def minutes_from_each(self, starts: list[int], exit: int, stop: Stop) -> list[float | None]:
        return self.minutes_to_each(exit, starts, stop)  # a move takes a minute either way

    def reached(self, starts: list[int], limit: float) -> Iterator[tuple[int, int]]:
        """Yield the index and the minutes of each cell within `limit`."""
        for minutes, frontier in self._timed_frontiers(starts):
            if minutes > limit:
                return
            for cell in frontier:
                yield self.index_of(cell), minutes

    def route(self, starts: Iterable[int], exits: Iterable[int]) -> list[int]:
        """Search from the exits, then descend from the least start by the least moves."""
        if self.escape_time(starts, exits, stop=None) is None:  # which is far quicker to find
            return []
        goals = set(self.open_cells_of(starts))
        minutes_to_exit: dict[int, int] = {}
        for minutes, frontier in self._timed_frontiers(exits):
            minutes_to_exit.update(dict.fromkeys(frontier, minutes))
            if not goals.isdisjoint(frontier):
                break
        route = [min(goals.intersection(frontier))]
        for left in reversed(range(minutes)):
            neighbours = (route[-1] + step for step in self._steps)
            route.append(next(cell for cell in neighbours if minutes_to_exit.get(cell) == left))
        return list(map(self.index_of, route))

    def routes_to_each(self, start: int, exits: Iterable[int], stop: Stop) -> Iterator[list[int]]:
        reached = self.discovered(start, self._neighbours, stop)
        return (route[::-1] for route in self.routes_back(exits, reached))

    def routes_from_each(self, starts: Iterable[int], exit: int, stop: Stop) -> Iterator[list[int]]:
        return self.routes_back(starts, self._least_moves_to(exit, stop))

    def _least_moves_to(self, exit: int, stop: Stop) -> Iterator[tuple[int, int]]:
        """Yield each cell with its least neighbour that is a minute nearer to the exit."""
        nearer: set[int] = set()
        for _, frontier in self._timed_frontiers([exit], stop):
            for cell in frontier:
                yield cell, min(nearer.intersection(self._neighbours(cell)), default=cell)
            nearer = set(frontier)

    def _neighbours(self, cell: int) -> list[int]:
        return [cell + step for step in self._steps if self.cells[cell + step]]

    def _timed_frontiers(
        self, starts: Iterable[int], stop: Stop = None
    ) -> Iterator[tuple[int, list[int]]]:
        first = list(set(self.open_cells_of(starts)))
        cells = self._borrow()
        trail = array("I")
        try:
            for minutes, frontier in enumerate(self._frontiers(cells, first)):
                if stop:
                    raise KeyboardInterrupt
                trail.extend(frontier)
                yield minutes, frontier
        except GeneratorExit:
            # This comes between two frontiers, when the trail is complete. Any other exception may
            # leave marks that are not in the trail, so then the copy is dropped.
            self._give_back(cells, trail, len(trail))
            raise
        self._give_back(cells, trail, len(trail))

    def _frontiers(self, cells: bytearray, frontier: list[int]) -> Iterator[list[int]]:
        """Yield `frontier` and each frontier after it, marking their cells."""
        row, level = self._row_and_level
        for cell in frontier:
            cells[cell] = 0
        while frontier:
            yield frontier
            behind = frontier
            frontier = []
            for cell in behind:  # unrolled: a loop over the moves takes half as long again
                if cells[near := cell - 1]:
                    cells[near] = 0
                    frontier.append(near)
                if cells[near := cell + 1]:
                    cells[near] = 0
                    frontier.append(near)
                if cells[near := cell - row]:
                    cells[near] = 0
                    frontier.append(near)
                if cells[near := cell + row]:
                    cells[near] = 0
                    frontier.append(near)
                if cells[near := cell - level]:
                    cells[near] = 0
                    frontier.append(near)
                if cells[near := cell + level]:
                    cells[near] = 0
                    frontier.append(near)

    def _advance_as_bitset(
        self, cells: bytearray, first: list[int], goals: set[int]
    ) -> tuple[int, list[int]]:
        """Advance a frontier until it is thin, and return the minutes that took and the frontier.

        Once it reaches a goal, only such cells are returned.
        """
        size = len(cells)
        row, level = self._row_and_level
        unvisited = int(cells.translate(_TO_DIGITS)[::-1], 2)
        frontier = _as_bits(first, size)
        wanted = _as_bits(goals, size)
        loss = 0  # how much quicker lists would have been lately, in cells expanded
        minutes = 0
        while True:
            minutes += 1
            neighbours = frontier << 1 | frontier >> 1 | frontier << row | frontier >> row
            if level:
                neighbours |= frontier << level | frontier >> level
            frontier = neighbours & unvisited
            if not frontier or frontier & wanted:
                return minutes, _as_cells(frontier & wanted)
            unvisited ^= frontier
            if minutes % _MINUTES_PER_COUNT == 0:
                loss_per_minute = size // _SHIFTED_PER_CELL - frontier.bit_count()
                loss = max(0, loss + _MINUTES_PER_COUNT * loss_per_minute)
                if loss > size // _CONVERTED_PER_CELL or self._is_forced:
                    break
        cells[:] = f"{unvisited:0{size}b}".encode().translate(_FROM_DIGITS)[::-1]
        return minutes, _as_cells(frontier)

    def _borrow(self) -> bytearray:
        try:
            return self._spares.pop()
        except IndexError:
            return bytearray(self.cells)

    def _give_back(self, cells: bytearray, trail: Collection[int], visited: int) -> None:
        """Keep the copy for the next query, if the trail has every cell that was marked."""
        if visited == len(trail):
            for cell in trail:
                cells[cell] = 1
            self._spares.append(cells)


def _as_bits(cells: Iterable[int], size: int) -> int:
    bits = bytearray(size // 8 + 1)
    for cell in cells:
        bits[cell >> 3] |= 1 << (cell & 7)
    return int.from_bytes(bits, "little")


def _as_cells(bits: int) -> list[int]:
    return find_all(f"{bits:b}".encode()[::-1], ord("1"))
