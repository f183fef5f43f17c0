"""A grid's cells, numbered as in the compiled core: a move is an addition, with no bounds check."""

from __future__ import annotations

from ..._base.moves import Move, long_axes
from ..._cells import with_gaps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from ..contract import Stop


class Padded:
    """Rock follows each row and each level, and guards both ends.

    An `index` is a position in the caller's mask, and a `cell` is one in the padded `cells`.
    """

    def __init__(self, mask: bytes, shape: tuple[int, ...]) -> None:
        self.shape = (1, 1, 1, *(shape[axis] for axis in long_axes(shape)))[-3:]
        levels, rows, columns = self.shape
        self._row_step = columns + 1
        padded = with_gaps(mask, columns, b"\0")
        if levels > 1:
            padded = with_gaps(padded, rows * self._row_step, bytes(self._row_step))
        self._level_step = len(padded) // levels
        self._guard = 1  # as long as the longest move
        if rows > 1:
            self._guard += self._row_step
        if levels > 1:
            self._guard += self._level_step
        self.cells = b"".join([bytes(self._guard), padded, bytes(self._guard)])

    def step_of(self, move: Move) -> int:
        return move[0] * self._level_step + move[1] * self._row_step + move[2]

    def cell_at(self, position: Move) -> int:
        return self._guard + self.step_of(position)

    def cells_of(self, indices: Iterable[int]) -> list[int]:
        _, rows, columns = self.shape
        return [
            self._guard
            + index // columns // rows * self._level_step
            + index // columns % rows * self._row_step
            + index % columns
            for index in indices
        ]

    def open_cells_of(self, indices: Iterable[int]) -> list[int]:
        """The padded cells for these indices, without those in rock."""
        return [cell for cell in self.cells_of(indices) if self.cells[cell]]

    def position_of(self, cell: int) -> tuple[int, int, int]:
        level, rest = divmod(cell - self._guard, self._level_step)
        row, column = divmod(rest, self._row_step)
        return level, row, column

    def index_of(self, cell: int) -> int:
        level, rest = divmod(cell - self._guard, self._level_step)  # position_of(), less the call
        row, column = divmod(rest, self._row_step)
        return (level * self.shape[1] + row) * self.shape[2] + column

    def minutes_at(
        self, targets: list[int], reached: Iterable[tuple[int, float]]
    ) -> list[float | None]:
        """The minutes of each target, or None. Reads `reached` only until it has them all."""
        cells = self.cells_of(targets)
        found: dict[int, float | None] = dict.fromkeys(cells)
        missing = set(cells)
        for cell, minutes in reached:
            if cell in missing:
                found[cell] = minutes
                missing.remove(cell)
                if not missing:
                    break
        return [found[cell] for cell in cells]

    def routes_back(
        self, targets: Iterable[int], reached: Iterable[tuple[int, int]]
    ) -> Iterator[list[int]]:
        """The route from each target back to the source of a search, or [] if there is none.

        `reached` has each cell with the one that the search came from; the source comes with
        itself. It is read only until it has given all targets.
        """
        cells = self.cells_of(targets)
        missing = set(cells)
        parents: dict[int, int] = {}
        for cell, parent in reached:
            parents[cell] = parent
            missing.discard(cell)
            if not missing:
                break
        for cell in cells:
            if cell in missing:
                yield []
                continue
            route = [cell]
            while parents[route[-1]] != route[-1]:
                route.append(parents[route[-1]])
            yield list(map(self.index_of, route))

    def discovered(
        self, start: int, neighbours: Callable[[int], Iterable[int]], stop: Stop
    ) -> Iterator[tuple[int, int]]:
        """A BFS that yields each cell with its first discoverer, for `routes_back`.

        If `neighbours` come in the order that routes prefer, each frontier is in the order of its
        cells' least routes. So the first discoverer of a cell lies on the least route to it.
        """
        queue = self.open_cells_of([start])
        seen = set(queue)
        yield from ((cell, cell) for cell in queue)
        for cell in queue:  # which grows meanwhile
            if stop:
                raise KeyboardInterrupt
            for near in neighbours(cell):
                if near not in seen:
                    seen.add(near)
                    queue.append(near)
                    yield near, cell
