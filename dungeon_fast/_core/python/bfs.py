"""Breadth-first search along the axes: lists for thin fronts, one big int for wide ones."""

from __future__ import annotations

from array import array
from itertools import count

from ..._base.moves import Moves
from ..._base.shape import find_all
from .padded import Padded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Iterator

    from ..contract import Stop

# In the time that a list takes for one cell, the big int does a minute of this many cells,
_ROLLED_PER_CELL = 700
# or this many change from one to the other.
_CONVERTED_PER_CELL = 200
_CENSUS_MINUTES = 8
_UNDONE_SHARE = 64  # a search of more than 1/64 of the cells has paid for a fresh copy
_TO_DIGITS, _FROM_DIGITS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


class BreadthFirst(Padded):
    def __init__(
        self, mask: bytes, shape: tuple[int, ...], moves: Moves, is_forced: bool = False
    ) -> None:
        super().__init__(mask, shape)
        self._is_forced = is_forced
        self._moves = [self.step_of(move) for move in moves.within(self.shape)]
        # A missing axis has the step 0: a cell is closed before it looks around.
        self._steps = (*(step for step in self._moves if step > 1), 0, 0)[:2]
        self._spares: list[bytearray] = []  # copies of the cells, so a query need not make one

    def escape_time(self, starts: Iterable[int], exits: Iterable[int], stop: Stop) -> int | None:
        front, goals = list(set(self.numbers(starts))), set(self.numbers(exits))
        if not goals:
            return None
        cells, minutes = self._borrow(), 0
        trail: list[int] = []
        patience, wide = len(cells) // _CONVERTED_PER_CELL, len(cells) // _ROLLED_PER_CELL + 2
        longest_trail = len(cells) // _UNDONE_SHARE
        claimed = 0
        while True:
            for front in self._fronts(cells, front):  # noqa: B020
                if claimed <= longest_trail:
                    trail += front
                claimed += len(front)
                if not goals.isdisjoint(front):
                    self._give_back(cells, trail, claimed)
                    return minutes
                if stop:
                    raise KeyboardInterrupt
                if (len(front) > wide and claimed > patience) or self._is_forced:
                    break
                minutes += 1
            else:
                self._give_back(cells, trail, claimed)
                return None
            rolled, front = self._roll(cells, front, goals)
            minutes += rolled
            claimed += longest_trail + 1
            patience = 2 * (claimed + patience)

    def minutes_to_each(
        self, start: int, exits: list[int], is_backward: bool, stop: Stop
    ) -> list[int | None]:
        if len(exits) == 1:
            return [self.escape_time([start], exits, stop)]
        fronts = self._timed_fronts([start], stop)
        return self.pick(((cell, minutes) for minutes, front in fronts for cell in front), exits)

    def reached(self, starts: list[int], limit: int) -> Iterator[tuple[int, int]]:
        for minutes, front in self._timed_fronts(starts):
            if minutes > limit:
                return
            for cell in front:
                yield self.index_of(cell), minutes

    def route(self, starts: Iterable[int], exits: Iterable[int]) -> list[int]:
        if self.escape_time(starts, exits, None) is None:  # which is far quicker to find
            return []
        goals, times = set(self.numbers(starts)), {}
        for minutes, front in self._timed_fronts(exits):
            times.update(dict.fromkeys(front, minutes))
            if not goals.isdisjoint(front):
                break
        route = [min(goals.intersection(front))]
        for left in reversed(range(minutes)):
            near = (route[-1] + step for step in self._moves)
            route.append(next(cell for cell in near if times.get(cell) == left))
        return list(map(self.index_of, route))

    def _timed_fronts(
        self, starts: Iterable[int], stop: Stop = None
    ) -> Iterator[tuple[int, list[int]]]:
        cells, trail = self._borrow(), array("I")
        try:
            for minutes, front in enumerate(self._fronts(cells, list(set(self.numbers(starts))))):
                if stop:
                    raise KeyboardInterrupt
                trail.extend(front)
                yield minutes, front
        except GeneratorExit:  # between two fronts; after any other, cells may be half claimed
            self._give_back(cells, trail, len(trail))
            raise
        self._give_back(cells, trail, len(trail))

    def _fronts(self, cells: bytearray, front: list[int]) -> Iterator[list[int]]:
        """Yield `front` and those after it, closing their cells."""
        row, level = self._steps
        for cell in front:
            cells[cell] = 0
        while front:
            yield front
            behind, front = front, []
            for cell in behind:  # unrolled: a loop over the moves takes half as long again
                if cells[near := cell - 1]:
                    cells[near] = 0
                    front.append(near)
                if cells[near := cell + 1]:
                    cells[near] = 0
                    front.append(near)
                if cells[near := cell - row]:
                    cells[near] = 0
                    front.append(near)
                if cells[near := cell + row]:
                    cells[near] = 0
                    front.append(near)
                if cells[near := cell - level]:
                    cells[near] = 0
                    front.append(near)
                if cells[near := cell + level]:
                    cells[near] = 0
                    front.append(near)

    def _roll(self, cells: bytearray, first: list[int], goals: set[int]) -> tuple[int, list[int]]:
        """Move a front as a big int until it is thin, and return the minutes and the front.

        Once it reaches a goal, only such cells are returned.
        """
        size, (row, level) = len(cells), self._steps
        unseen = int(cells.translate(_TO_DIGITS)[::-1], 2)
        front, wanted = _as_bits(first, size), _as_bits(goals, size)
        loss = 0
        for minutes in count(1):
            front |= (
                front << 1
                | front >> 1
                | front << row
                | front >> row
                | (front << level | front >> level if level else 0)
            )
            front &= unseen
            if not front or front & wanted:
                return minutes, _as_cells(front & wanted)
            unseen ^= front
            if minutes % _CENSUS_MINUTES == 0:
                loss = max(
                    0, loss + _CENSUS_MINUTES * (size // _ROLLED_PER_CELL - front.bit_count())
                )
                if loss > size // _CONVERTED_PER_CELL or self._is_forced:
                    break
        cells[:] = f"{unseen:0{size}b}".encode().translate(_FROM_DIGITS)[::-1]
        return minutes, _as_cells(front)

    def _borrow(self) -> bytearray:
        try:
            return self._spares.pop()
        except IndexError:
            return bytearray(self.cells)

    def _give_back(self, cells: bytearray, trail: Collection[int], claimed: int) -> None:
        if claimed == len(trail):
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
