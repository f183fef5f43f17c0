"""Breadth-first search for the minutes of a pair, one frontier at a time.

It applies when every move takes a minute and goes along one axis. It is exact because frontier n
holds just the cells that are n minutes away: the open neighbours of frontier n - 1 that no earlier
frontier held.

A frontier has two forms. A thin one is a list of cells. A wide one is a bitset of the whole grid in
one Python int, where a shift moves all its cells at once. Both hold the same cells, so changing
between them affects only the time.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from ..._cells import Shape, along_core_axes, find_all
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


class BreadthFirst:
    """The cells are padded: rock follows each row and each level, and guards both ends.

    So a move is an addition, with no bounds check. A search marks a cell as visited by making it
    rock, in a copy of the cells.
    """

    def __init__(self, mask: bytes, shape: Shape) -> None:
        levels, self._rows, self._columns = along_core_axes(shape, shape, filler=1)
        row = self._columns + 1
        level = (self._rows + 1) * row
        # The step along a missing axis is 0, which leads nowhere, because a cell is marked before
        # it is expanded.
        self._row_and_level = row * (self._rows > 1), level * (levels > 1)
        self._guard = max(1, *self._row_and_level)
        padded = _with_rock_after(self._columns, mask, 1)
        if levels > 1:
            padded = _with_rock_after(self._rows * row, padded, row)
        self._cells = b"".join([bytes(self._guard), padded, bytes(self._guard)])
        self._spares: list[bytearray] = []  # copies of the cells, so a query need not make one

    def _open_cells_of(self, indices: Iterable[int]) -> set[int]:
        cells = set()
        for index in indices:
            rows_before = index // self._columns
            levels_before = rows_before // self._rows
            cells.add(self._guard + index + rows_before + levels_before * (self._columns + 1))
        return {cell for cell in cells if self._cells[cell]}

    def escape_time(self, starts: Iterable[int], exits: Iterable[int], stop: Stop) -> int | None:
        goals = self._open_cells_of(exits)
        if not goals:
            return None
        first = list(self._open_cells_of(starts))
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
                if len(frontier) > wide and visited > list_budget:
                    break
                minutes += 1
            else:
                self._give_back(cells, trail, visited)
                return None
            elapsed, first = self._advance_as_bitset(cells, frontier, goals)
            minutes += elapsed
            visited += longest_trail + 1  # a bitset leaves no trail, so this copy is not reused
            list_budget = 2 * (visited + list_budget)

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
                if loss > size // _CONVERTED_PER_CELL:
                    break
        cells[:] = f"{unvisited:0{size}b}".encode().translate(_FROM_DIGITS)[::-1]
        return minutes, _as_cells(frontier)

    def _borrow(self) -> bytearray:
        try:
            return self._spares.pop()
        except IndexError:
            return bytearray(self._cells)

    def _give_back(self, cells: bytearray, trail: Collection[int], visited: int) -> None:
        """Keep the copy for the next query, if the trail has every cell that was marked."""
        if visited == len(trail):
            for cell in trail:
                cells[cell] = 1
            self._spares.append(cells)


def _with_rock_after(width: int, cells: bytes, gap: int) -> bytes:
    """Cut `cells` into rows of `width` bytes, and put `gap` cells of rock after each."""
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    return bytes(gap).join([*rows, b""])


def _as_bits(cells: Iterable[int], size: int) -> int:
    bits = bytearray(size // 8 + 1)
    for cell in cells:
        bits[cell >> 3] |= 1 << (cell & 7)
    return int.from_bytes(bits, "little")


def _as_cells(bits: int) -> list[int]:
    return find_all(f"{bits:b}".encode()[::-1], ord("1"))
