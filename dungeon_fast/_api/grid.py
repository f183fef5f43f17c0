"""What a Dungeon and a Terrain share: a grid that is loaded once and asked often."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .._base.moves import CONNECTIVITIES, Moves, Weights
from .._base.shape import MAX_CELLS, Cell, cell_at, in_three_axes
from .._core import backend
from .._draw.scene import Scene, is_drawable
from .checks.cells import PLAIN_TYPES, indices
from .checks.chosen import open_indices
from .pickles import newest_format

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .._core.contract import LoadedGrid
    from .batches import Batch
    from .checks.cells import Cells

Minutes = TypeVar("Minutes", bound=float)


class Grid(Generic[Minutes]):
    __slots__ = ("__weakref__", "_exits", "_grid", "_mask", "_moves", "_shape", "_starts")
    _NAME: str
    _shape: tuple[int, ...]
    _grid: LoadedGrid
    _starts: array[int]
    _exits: array[int]

    def _load(
        self, mask: Any, shape: tuple[int, ...], moves: Moves, weights: Weights | None = None
    ) -> None:
        self._shape, self._moves = shape, moves
        self._grid = backend.core.load(mask, shape, moves, weights)
        self._mask: bytes | None = None

    def _keep_ends(self, start: Cells | None, exit: Cells | None) -> None:
        self._starts = indices() if start is None else self._indices(start, "start")
        self._exits = indices() if exit is None else self._indices(exit, "exit")

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A read-only bool array, True for open."""
        from .checks import arrays

        if self._mask is None:
            self._mask = self._grid.mask()
        return arrays.view_of(self._mask, self._shape)

    @property
    def start(self) -> Cell | tuple[Cell, ...] | None:
        """Its own: one cell, a tuple of several, or None."""
        return self._described(self._starts)

    @property
    def exit(self) -> Cell | tuple[Cell, ...] | None:
        """Its own: one cell, a tuple of several, or None."""
        return self._described(self._exits)

    @property
    def connectivity(self) -> int:
        """The neighbours of a cell: 4 or 8 in 2D, and 6, 18 or 26 in 3D."""
        return list(CONNECTIVITIES[len(self._shape)])[self._moves.most_axes - 1]

    @property
    def cut_corners(self) -> bool:
        """Whether a diagonal needs only its two ends to be open."""
        return self._moves.cuts_corners

    def escape_time(self, start: Cells | None = None, exit: Cells | None = None) -> Minutes | None:
        """The minutes from start to exit, or None if there is no way."""
        minutes: Minutes | None = self._grid.time_between(start, exit, PLAIN_TYPES)
        if minutes is NotImplemented:
            minutes = self._grid.escape_time(self._starts_or_own(start), self._exits_or_own(exit))
        return minutes

    def route(self, start: Cells | None = None, exit: Cells | None = None) -> list[Cell] | None:
        """The cells of a quickest route, both ends included, or None if there is no way.

        A Dungeon's is the least of them all, as Python compares lists of tuples.
        """
        route = self._grid.route(self._starts_or_own(start), self._exits_or_own(exit))
        return backend.core.cells_at(route, self._shape) or None

    def routes(
        self, starts: Cells, exits: Cells, *, threads: int = 1
    ) -> list[NDArray[np.int32] | None]:
        """What `route` gives for N pairs, as arrays. Each side is N cells, or one for all."""
        return self._batch(starts, exits, threads).routes()

    def _batch(self, starts: Cells, exits: Cells, threads: int) -> Batch:
        from .batches import Batch

        return Batch.on_grid(self._grid, self._shape, {"starts": starts, "exits": exits}, threads)

    def to_svg(self) -> str:
        """A picture with its own route, or with what can be reached if it has none."""
        from .._draw.svg import draw_svg

        return draw_svg(self._scene())

    _repr_svg_ = to_svg

    def _scene(self) -> Scene:
        """Without NumPy."""
        route = self._grid.route(self._starts, self._exits) if self._starts else b""
        shape = in_three_axes(self._shape)
        scene = Scene(shape, self._grid.mask(), (self._starts, self._exits), route)
        if is_drawable(shape) and self._starts and not route:
            even = backend.core.load(scene.mask, self._shape, self._moves)
            scene.minutes = array("i", [0]) * len(scene.mask)
            even.distances(self._starts, MAX_CELLS, 0, scene.minutes)
        return scene

    def __repr__(self) -> str:
        starts, exits = (
            self._described(ends) if len(ends) < 2 else f"{len(ends)} cells"
            for ends in (self._starts, self._exits)
        )
        moves = f", connectivity {self.connectivity}" * (self._moves.most_axes > 1)
        return f"<{self._NAME} of shape {self._shape}, start {starts}, exit {exits}{moves}>"

    def __getstate__(self) -> tuple[Any, ...]:
        """docs/development.md lists the formats."""
        ends, moves = (list(self._starts), list(self._exits)), (self.connectivity, self.cut_corners)
        return newest_format(self._NAME), self._shape, self._grid.mask(), *ends, *moves

    def _indices(self, cells: Cells, name: str) -> array[int]:
        return open_indices(cells, self._shape, name, self._grid)

    def _starts_or_own(self, start: Cells | None) -> array[int]:
        starts = self._starts if start is None else self._indices(start, "start")
        if not starts:
            raise ValueError("there is no start; give an open cell, or a mask that covers one")
        return starts

    def _exits_or_own(self, exit: Cells | None) -> array[int]:
        return self._exits if exit is None else self._indices(exit, "exit")

    def _described(self, ends: array[int]) -> Cell | tuple[Cell, ...] | None:
        cells = tuple(cell_at(index, self._shape) for index in ends)
        return cells[0] if len(cells) == 1 else cells or None
