"""A grid in which every move takes a minute."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf
from typing import TYPE_CHECKING

from .._base.moves import STRAIGHT, Moves
from .._base.shape import TRAPPED, Cell, cell_at, in_three_axes
from .._text.write import as_text
from .checks.cells import indices
from .checks.options import checked_moves, whole_fill, whole_limit
from .grid import Grid
from .pickles import GridState

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .._core.contract import Indices
    from .checks.cells import Cells


class Dungeon(Grid[int]):
    """An immutable 3D or 2D grid, perhaps with a start and an exit of its own.

    `passable` is bool or integer, non-zero for open, and is copied. `start` and `exit`, here and
    in the methods, are one cell, a sequence of cells or a bool mask; answers are from the nearest
    start to the nearest exit. One that is left out is the dungeon's own.

    `connectivity` adds diagonal moves, of a minute each. Unless `cut_corners`, a diagonal needs
    every cell of the square or cube that it crosses to be open.
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ()
    _NAME = "Dungeon"

    def __init__(
        self,
        passable: ArrayLike,
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        connectivity: int | None = None,
        cut_corners: bool = False,
        wrap: bool | Sequence[bool] = False,
        prefer_straight: bool = False,
        ends_in_rock: str = "raise",
    ) -> None:
        import dungeon_fast._api.checks.passable as checks  # 0.5 µs quicker than a relative import

        mask = checks.checked_mask(passable)
        moves = checked_moves(mask.shape, connectivity, cut_corners, wrap, prefer_straight)
        self._load(mask, mask.shape, moves)
        self._check_and_keep_ends(start, exit, ends_in_rock)

    @property
    def prefer_straight(self) -> bool:
        """Whether, of equally quick routes, the one that puts off its diagonals is given."""
        return self._moves.prefers_straight

    def distances(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: int | None = None,
        out: NDArray[np.int32] | None = None,
        fill: int = TRAPPED,
    ) -> NDArray[np.int32]:
        """The minutes to each cell; `fill` for rock, the unreachable and all beyond `limit`."""
        import dungeon_fast._api.checks.arrays as arrays  # 0.5 µs quicker than a relative import

        starts = self._starts_or_own(start)
        limit = whole_limit(limit)
        fill = whole_fill(fill)
        minutes = arrays.checked_out(out, self._shape, "int32")
        if delays is None:
            self._maps.fields(starts, minutes, limit, fill)
        else:
            self._sources(starts, delays, "start").fill_field(minutes, limit, fill)
        return minutes

    def nearest(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: int | None = None,
    ) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """What `distances` gives, and for each cell the number of its nearest start, or -1."""
        from .checks import arrays

        starts = self._sources(self._starts_or_own(start), delays, "start")
        minutes = arrays.checked_out(None, self._shape, "int32")
        starts.fill_field(minutes, whole_limit(limit), TRAPPED)
        return minutes, starts.labels(minutes)

    def escape_times(self, starts: Cells, exits: Cells, *, threads: int = 1) -> NDArray[np.int32]:
        """The minutes for N pairs, TRAPPED for no way. Each side is N cells, or one for all."""
        return self._batch(starts, exits, threads).escape_times("int32")

    def directions(
        self, exit: Cells | None = None, *, delays: ArrayLike | None = None
    ) -> NDArray[np.int8]:
        """Each cell's first move on its `route`, or zeros at an exit and where there is no way."""
        from .checks import arrays
        from .directions import directions

        exits = self._sources(self._exits_or_own(exit), delays, "exit")
        minutes = arrays.checked_out(None, self._shape, "int32")
        exits.fill_field(minutes, inf, TRAPPED)
        return directions(minutes, exits.unbeaten(minutes), self._moves)

    def regions(self) -> tuple[NDArray[np.int32], int]:
        """Labels for the sets of cells that can reach one another, and their number.

        Rock is 0, and regions count from 1 in the order of their first cells.
        """
        from .checks import arrays

        labels = arrays.checked_out(None, self._shape, "int32")
        return labels, self._maps.regions(labels)

    def farthest_pair(self) -> tuple[Cell, Cell, int] | None:
        """Two cells that are the most minutes apart, and those minutes. None if all is rock."""
        from .farthest import farthest_pair

        labels, _ = self.regions()
        found = farthest_pair(labels, self._field)
        if found is None:
            return None
        first, second, minutes = found
        return cell_at(first, self._shape), cell_at(second, self._shape), minutes

    def _field(self, sources: Indices) -> NDArray[np.int32]:
        from .checks import arrays

        minutes = arrays.checked_out(None, self._shape, "int32")
        self._maps.fields(sources, minutes, inf, TRAPPED)
        return minutes

    def to_text(self) -> str:
        """The header and the levels, which parse_text reads back. A 2D dungeon is one level.

        Text holds the cells only: diagonals and `wrap` are not written.
        """
        starts = self._open_ones(self._starts)
        exits = self._open_ones(self._exits)
        if len(set(starts)) != 1 or starts[0] in exits:
            raise ValueError("text needs exactly one start, which is not also an exit")
        return as_text(self._maps.mask(), in_three_axes(self._shape), starts, exits)

    def __setstate__(self, state: object) -> None:
        saved = GridState(state, "Dungeon")
        self._load(saved.mask, saved.shape, saved.moves)
        self._keep_ends(indices(saved.starts), indices(saved.exits), saved.ignores_rock)


def assemble(
    mask: bytes,
    shape: tuple[int, ...],
    starts: Iterable[int],
    exits: Iterable[int],
    moves: Moves = STRAIGHT,
) -> Dungeon:
    """A dungeon from parts that are known to be sound, without NumPy."""
    dungeon = Dungeon.__new__(Dungeon)
    dungeon._load(mask, shape, moves)
    dungeon._keep_ends(indices(starts), indices(exits), ignores_rock=False)
    return dungeon
