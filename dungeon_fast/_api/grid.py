"""What a Dungeon and a Terrain share: a grid that is loaded once and asked often."""

from __future__ import annotations

from array import array
from math import inf
from struct import Struct
from typing import TYPE_CHECKING, Generic, TypeVar

from .._base.moves import CONNECTIVITIES, Moves, Weights
from .._base.shape import Cell, cell_at, in_three_axes
from .._core import backend
from .._draw.scene import Scene, is_drawable
from .checks.cells import indices
from .checks.chosen import open_indices
from .pickles import newest_format

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .._core.contract import Maps, Mask
    from .batches import Batch
    from .checks.cells import Cells

Minutes = TypeVar("Minutes", bound=float)

# For each number of axes, a cell as the backend writes it. Of the standard library's ways to make
# tuples of them, iter_unpack is the quickest.
_CELL_FORMATS = {2: Struct("2i"), 3: Struct("3i")}


class Grid(Generic[Minutes]):
    __slots__ = (
        "__weakref__",
        "_backend",
        "_exits",
        "_maps",
        "_mask",
        "_moves",
        "_shape",
        "_starts",
    )
    _NAME: str
    _shape: tuple[int, ...]
    _maps: Maps
    _starts: array[int]
    _exits: array[int]

    def _load(
        self, mask: Mask, shape: tuple[int, ...], moves: Moves, weights: Weights | None = None
    ) -> None:
        self._shape = shape
        self._moves = moves
        self._backend = backend.core
        self._maps = self._backend.load(mask, shape, moves, weights)
        self._mask: bytes | None = None

    def _keep_ends(self, start: Cells | None, exit: Cells | None) -> None:
        if start is None:
            self._starts = indices()
        else:
            self._starts = open_indices(start, self._shape, "start", self._maps)
        if exit is None:
            self._exits = indices()
        else:
            self._exits = open_indices(exit, self._shape, "exit", self._maps)

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A read-only bool array, True for open."""
        from .checks import arrays

        if self._mask is None:
            self._mask = self._maps.mask()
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
        # The answer is an int just where Minutes is. cast() would be one more call in a hot loop.
        return self._maps.escape_time(start, exit, self._ends_or_own)  # type: ignore[return-value]

    def route(self, start: Cells | None = None, exit: Cells | None = None) -> list[Cell] | None:
        """The cells of a quickest route, both ends included, or None if there is no way.

        A Dungeon's is the least of them all, as Python compares lists of tuples.
        """
        starts = self._starts_or_own(start)
        exits = self._exits_or_own(exit)
        lengths = array("i", (0,))
        coordinates = self._maps.routes(starts, exits, lengths)
        if not coordinates:
            return None
        return list(_CELL_FORMATS[len(self._shape)].iter_unpack(coordinates))

    def routes(
        self, starts: Cells, exits: Cells, *, threads: int = 1
    ) -> list[NDArray[np.int32] | None]:
        """What `route` gives for N pairs, as arrays. Each side is N cells, or one for all.

        Pairs with an end in common share a search, so a Terrain may pick another of equal routes.
        """
        return self._batch(starts, exits, threads).routes()

    def _batch(self, starts: Cells, exits: Cells, threads: int) -> Batch:
        from .batches import Batch

        return Batch.on_grid(self._maps, self._shape, {"starts": starts, "exits": exits}, threads)

    def to_svg(self) -> str:
        """A picture with its own route, or with what can be reached if it has none."""
        from .._draw.svg import draw_svg

        return draw_svg(self._scene())

    _repr_svg_ = to_svg

    def _scene(self) -> Scene:
        """What the pictures show. It needs no NumPy."""
        route = b""
        if self._starts:
            lengths = array("i", (0,))
            route = self._maps.routes(self._starts, self._exits, lengths, as_indices=True)
        shape = in_three_axes(self._shape)
        scene = Scene(shape, self._maps.mask(), (self._starts, self._exits), route)
        is_trapped = len(self._starts) > 0 and len(route) == 0
        if is_trapped and is_drawable(shape):
            unweighted = self._backend.load(scene.mask, self._shape, self._moves)
            minutes = array("i", [0]) * len(scene.mask)
            unweighted.fields(self._starts, minutes, inf, 0)
            scene.minutes = minutes
        return scene

    def __repr__(self) -> str:
        parts = [
            f"{self._NAME} of shape {self._shape}",
            f"start {self._summary(self._starts)}",
            f"exit {self._summary(self._exits)}",
        ]
        if self._moves.most_axes > 1:
            parts.append(f"connectivity {self.connectivity}")
        return f"<{', '.join(parts)}>"

    def __getstate__(self) -> tuple[object, ...]:
        """docs/development.md lists the formats."""
        return (
            newest_format(self._NAME),
            self._shape,
            self._maps.mask(),
            list(self._starts),
            list(self._exits),
            self.connectivity,
            self.cut_corners,
        )

    def _starts_or_own(self, start: Cells | None) -> array[int]:
        if start is None:
            starts = self._starts
        else:
            starts = open_indices(start, self._shape, "start", self._maps)
        if not starts:
            raise ValueError("there is no start; give an open cell, or a mask that covers one")
        return starts

    def _exits_or_own(self, exit: Cells | None) -> array[int]:
        if exit is None:
            return self._exits
        return open_indices(exit, self._shape, "exit", self._maps)

    def _ends_or_own(
        self, start: Cells | None, exit: Cells | None
    ) -> tuple[array[int], array[int]]:
        if start is None and exit is None and self._starts:  # the usual case, without two calls
            return self._starts, self._exits
        return self._starts_or_own(start), self._exits_or_own(exit)

    def _described(self, ends: array[int]) -> Cell | tuple[Cell, ...] | None:
        if not ends:
            return None
        if len(ends) == 1:
            return cell_at(ends[0], self._shape)
        return tuple(cell_at(index, self._shape) for index in ends)

    def _summary(self, ends: array[int]) -> str:
        if len(ends) > 1:
            return f"{len(ends)} cells"
        return str(self._described(ends))
