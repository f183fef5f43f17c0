"""The search in pure Python: lists of cells for thin fronts, one big int for wide ones.

Cells are numbered as in the core, with rock after each row and level, and here also
before the first cell and after the last.
"""

from __future__ import annotations

from itertools import count

from ._layout import Shape, find_all, with_gaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

# In the time that a list takes for one cell, the big int does a minute of this many cells,
_ROLLED_PER_CELL = 700
# or this many change from one to the other.
_CONVERTED_PER_CELL = 200
_CENSUS_MINUTES = 8
_UNDONE_SHARE = 64  # a search of more than 1/64 of the cells has paid for a fresh copy
_TO_DIGITS, _FROM_DIGITS = bytes.maketrans(b"\0\1", b"01"), bytes.maketrans(b"01", b"\0\1")


class Board:
    def __init__(self, mask: bytes, shape: Shape) -> None:
        levels, rows, columns = self._shape = shape
        self._row = columns + 1
        padded = with_gaps(mask, columns, b"\0")
        if rows > 1 and levels > 1:
            padded = with_gaps(padded, rows * self._row, bytes(self._row))
        self._level = len(padded) // levels
        # An axis of length 1 has the step 0: a cell is closed before it looks around.
        self._steps = self._row * (rows > 1), self._level * (levels > 1)
        self._guard = max(1, *self._steps)
        self._cells = b"".join([bytes(self._guard), padded, bytes(self._guard)])
        self._spares: list[bytearray] = []  # copies of the cells, so a query need not make one

    def escape_time(
        self, starts: Iterable[int], exits: Iterable[int], stop: list[bool] | None
    ) -> int | None:
        front, goals = list(self._numbered(starts)), self._numbered(exits)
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
                if len(front) > wide and claimed > patience:
                    break
                minutes += 1
            else:
                self._give_back(cells, trail, claimed)
                return None
            rolled, front = self._roll(cells, front, goals)
            minutes += rolled
            claimed += longest_trail + 1
            patience = 2 * (claimed + patience)

    def write_distances(self, starts: Iterable[int], limit: int, out: memoryview) -> None:
        fronts = self._fronts(bytearray(self._cells), list(self._numbered(starts)))
        for minutes, front in zip(range(limit + 1), fronts, strict=False):
            for cell in front:
                out[self._index(cell)] = minutes

    def route(self, starts: Iterable[int], exits: Iterable[int]) -> list[int] | None:
        if self.escape_time(starts, exits, None) is None:
            return None
        cells, goals = self._borrow(), self._numbered(starts)
        times: dict[int, int] = {}
        for minutes, front in enumerate(self._fronts(cells, list(self._numbered(exits)))):
            times.update(dict.fromkeys(front, minutes))
            if not goals.isdisjoint(front):
                break
        self._give_back(cells, list(times), len(times))
        row, level = self._steps
        route = [min(goals.intersection(front))]
        for left in reversed(range(minutes)):
            near = (route[-1] + step for step in (-level, -row, -1, 1, row, level))
            route.append(next(cell for cell in near if times.get(cell) == left))
        return list(map(self._index, route))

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
                if loss > size // _CONVERTED_PER_CELL:
                    break
        cells[:] = f"{unseen:0{size}b}".encode().translate(_FROM_DIGITS)[::-1]
        return minutes, _as_cells(front)

    def _borrow(self) -> bytearray:
        try:
            return self._spares.pop()
        except IndexError:
            return bytearray(self._cells)

    def _give_back(self, cells: bytearray, trail: list[int], claimed: int) -> None:
        if claimed == len(trail):
            for cell in trail:
                cells[cell] = 1
            self._spares.append(cells)

    def _numbered(self, indices: Iterable[int]) -> set[int]:
        _, rows, columns = self._shape
        return {
            self._guard
            + index // columns // rows * self._level
            + index // columns % rows * self._row
            + index % columns
            for index in indices
        }

    def _index(self, cell: int) -> int:
        level, rest = divmod(cell - self._guard, self._level)
        row, column = divmod(rest, self._row)
        return (level * self._shape[1] + row) * self._shape[2] + column


def _as_bits(cells: Iterable[int], size: int) -> int:
    bits = bytearray(size // 8 + 1)
    for cell in cells:
        bits[cell >> 3] |= 1 << (cell & 7)
    return int.from_bytes(bits, "little")


def _as_cells(bits: int) -> list[int]:
    return find_all(f"{bits:b}".encode()[::-1], ord("1"))
