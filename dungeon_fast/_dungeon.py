"""A dungeon that is loaded once and asked often."""

from __future__ import annotations

from array import array
from math import prod

from ._backend import core
from ._cells import cell_at, in_rock, indices, open_indices
from ._errors import PICKLE_VERSION, check_pickle_version
from ._layout import MAX_CELLS, Shape, in_three_axes, with_gaps
from ._scene import REACHED, Scene, is_drawable
from ._threads import share, split, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._cells import Cell, Cells

_COMMON_POOL: list[Any] = []  # idle scratch memory for small grids; only the core looks inside
_MASK_TO_CELLS = bytes.maketrans(b"\0\1", b"#.")
_PIECE_CELLS = 1 << 18  # pairs times cells; below that, a search ends before a thread starts


class Dungeon:
    """An immutable 3D or 2D grid, perhaps with a start and an exit of its own.

    `passable` is bool or integer, non-zero for open, and is copied. `start` and `exit`,
    here and in the methods, are one cell, a sequence of cells or a bool mask; answers are
    from the nearest start to the nearest exit. One that is left out is the dungeon's own.
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ("__weakref__", "_exits", "_grid", "_mask", "_shape", "_starts")

    def __init__(
        self, passable: ArrayLike, start: Cells | None = None, exit: Cells | None = None
    ) -> None:
        from . import _arrays

        cells = _arrays.checked_passable(passable, 0, "(levels, rows, columns) or (rows, columns)")
        self._load(_arrays.as_mask(cells), cells.shape)
        self._starts = indices() if start is None else self._indices(start, "start")
        self._exits = indices() if exit is None else self._indices(exit, "exit")

    def _load(self, mask: Any, shape: tuple[int, ...]) -> None:
        self._shape = shape
        self._grid = core.LoadedGrid(mask, in_three_axes(shape), _COMMON_POOL)
        self._mask: bytes | None = None

    @property
    def shape(self) -> tuple[int, ...]:
        return self._shape

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A read-only bool array, True for open."""
        from . import _arrays

        if self._mask is None:
            self._mask = self._grid.mask()
        return _arrays.read_only_view(self._mask, self._shape)

    @property
    def start(self) -> Cell | tuple[Cell, ...] | None:
        """The dungeon's own: one cell, a tuple of several, or None."""
        return self._described(self._starts)

    @property
    def exit(self) -> Cell | tuple[Cell, ...] | None:
        """The dungeon's own: one cell, a tuple of several, or None."""
        return self._described(self._exits)

    def escape_time(self, start: Cells | None = None, exit: Cells | None = None) -> int | None:
        """The minutes from start to exit, or None if there is no way."""
        return self._grid.escape_time(self._starts_or_own(start), self._exits_or_own(exit))

    def route(self, start: Cells | None = None, exit: Cells | None = None) -> list[Cell] | None:
        """The cells of a quickest route, both ends included, or None if there is no way.

        Of all quickest routes it is the least, as Python compares lists of tuples.
        """
        route = self._grid.route(self._starts_or_own(start), self._exits_or_own(exit))
        return None if route is None else [cell_at(index, self._shape) for index in route]

    def distances(
        self,
        start: Cells | None = None,
        *,
        limit: int | None = None,
        out: NDArray[np.int32] | None = None,
    ) -> NDArray[np.int32]:
        """The minutes to each cell; TRAPPED for rock, the unreachable and all beyond `limit`."""
        from . import _arrays

        starts = self._starts_or_own(start)
        if limit is None:
            limit = MAX_CELLS
        elif not hasattr(limit, "__index__"):
            raise TypeError(f"limit must be an integer or None, not {type(limit).__name__}")
        elif limit < 0:
            raise ValueError(f"limit must be 0 or more, or None for no limit, not {limit}")
        minutes = (
            _arrays.new_minutes(self._shape)
            if out is None
            else _arrays.checked_out(out, self._shape)
        )
        self._grid.distances(starts, min(int(limit), MAX_CELLS), minutes)
        return minutes

    def escape_times(self, starts: Cells, exits: Cells, *, threads: int = 1) -> NDArray[np.int32]:
        """The minutes for N pairs, TRAPPED for no way. Each side is N cells, or one for all."""
        from . import _arrays

        threads = thread_count(threads)
        first, last = _arrays.paired_indices(starts, exits, self._shape)
        for name, ends in (("start", first), ("exit", last)):
            if (item := self._grid.are_open(ends).find(0)) >= 0:
                raise in_rock(f"item {item}: {name}", cell_at(int(ends[item]), self._shape))
        minutes = _arrays.new_minutes(len(first))
        pieces = split(len(first), threads, len(first) * prod(self._shape) // _PIECE_CELLS)

        def solve_piece(i: int, stop: list[bool]) -> None:
            self._grid.escape_times(first[pieces[i]], last[pieces[i]], minutes[pieces[i]], stop)

        share(solve_piece, len(pieces), threads)
        return minutes

    def to_text(self) -> str:
        """The header and the levels, which parse_text reads back. A 2D dungeon is one level."""
        if len(set(self._starts)) != 1 or self._starts[0] in self._exits:
            raise ValueError("text needs exactly one start, which is not also an exit")
        levels, rows, columns = in_three_axes(self._shape)
        lines = with_gaps(self._letters(), columns, b"\n")
        return (
            f"{levels} {rows} {columns}\n" + with_gaps(lines, len(lines) // levels, b"\n").decode()
        )

    def to_svg(self) -> str:
        """A picture with the dungeon's own route, or with what can be reached if it has none."""
        from ._svg import draw_svg

        return draw_svg(scene_of(self))

    _repr_svg_ = to_svg

    def __repr__(self) -> str:
        starts, exits = (
            self._described(ends) if len(ends) < 2 else f"{len(ends)} cells"
            for ends in (self._starts, self._exits)
        )
        return f"<Dungeon of shape {self._shape}, start {starts}, exit {exits}>"

    def __getstate__(self) -> tuple[Any, ...]:
        """Format 1: a byte for each cell in C order, 1 for open, and the ends' indices in it."""
        return PICKLE_VERSION, self._shape, self._grid.mask(), [*self._starts], [*self._exits]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_pickle_version(state[0])
        _, shape, mask, starts, exits = state
        is_grid = len(shape) in (2, 3) and min(shape) > 0 and len(mask) == prod(shape) <= MAX_CELLS
        if not is_grid or not all(0 <= i < len(mask) and mask[i] for i in (*starts, *exits)):
            raise ValueError("this pickle of a Dungeon is damaged")
        self._load(mask, shape)
        self._starts, self._exits = indices(starts), indices(exits)

    def _letters(self) -> bytes:
        letters = bytearray(self._grid.mask().translate(_MASK_TO_CELLS))
        for letter, ends in zip(b"ES", (self._exits, self._starts), strict=True):
            for index in ends:
                letters[index] = letter
        return bytes(letters)

    def _indices(self, cells: Cells, name: str) -> array[int]:
        return open_indices(cells, self._shape, name, self._grid.are_open)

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


def assemble(mask: bytes, shape: Shape, starts: Iterable[int], exits: Iterable[int]) -> Dungeon:
    """A dungeon from parts that are known to be sound, without NumPy."""
    dungeon = Dungeon.__new__(Dungeon)
    dungeon._load(mask, shape)
    dungeon._starts, dungeon._exits = indices(starts), indices(exits)
    return dungeon


def scene_of(dungeon: Dungeon) -> Scene:
    """What a picture shows, without NumPy."""
    shape, starts = in_three_axes(dungeon.shape), dungeon._starts
    found = dungeon._grid.route(starts, dungeon._exits) if starts else None
    route = [cell_at(index, shape) for index in found or ()]
    letters = dungeon._letters() if is_drawable(shape) else b""
    if letters and starts and not route:
        minutes = array("i", [0]) * len(letters)
        dungeon._grid.distances(starts, MAX_CELLS, minutes)
        letters = bytes(REACHED if m > 0 else old for m, old in zip(minutes, letters, strict=True))
    return Scene(shape, letters.decode(), route, bool(starts))
