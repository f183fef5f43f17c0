"""The base of the three classes of grid: what each holds, and the questions that all answer."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from itertools import compress
from math import inf
from struct import Struct
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cells import Cell, Shape, cell_at
from .._core import backend
from .._errors import damaged_pickle, plural
from .._rules import Rules
from .arrays import checked_out
from .batches import Pairs, Route
from .ends import checked_indices
from .fields import Sources, checked_fill, checked_limit
from .keywords import checked_max_bytes
from .pickles import FORMATS, PLAIN_KEYWORDS, packed_arrays, unpacked

if TYPE_CHECKING:
    from typing_extensions import Self

    from .._core.contract import Indices, Maps, Mask

Cells = Sequence[int] | Sequence[Sequence[int]] | ArrayLike
# The types of a class's minutes, alone and in an array, and of the numbers in its directions.
Minutes = TypeVar("Minutes", bound=float)
ArrayMinutes = TypeVar("ArrayMinutes", bound=np.generic)
Step = TypeVar("Step", bound=np.generic)

# For each number of axes, a cell as the backend writes it. Of the standard library's ways to make
# tuples of them, iter_unpack is the quickest.
_CELL_FORMATS = {2: Struct("2i"), 3: Struct("3i")}
_NO_START = "there is no start; give an open cell, or a mask that covers one"


class Grid(Generic[Minutes, ArrayMinutes, Step]):
    __slots__ = (
        "__weakref__",
        "_exits",
        "_has_start",
        "_index_bytes",
        "_maps",
        "_mask",
        "_rules",
        "_shape",
        "_starts",
    )
    _NAME: str  # of the public class, even in a user's subclass
    _shape: Shape
    _rules: Rules
    # Its own ends as they were given. Any in rock stay, since `delays` and `nearest` count them.
    _starts: Indices
    _exits: Indices | None  # None if it was given none, which is not the same as an empty mask

    def _load(self, mask: Mask, shape: Shape, rules: Rules) -> None:
        self._shape = shape
        self._rules = rules
        self._maps = backend.core.load(mask, shape, rules)
        self._mask: bytes | None = None  # once `passable` has been asked for
        self._index_bytes: int | None = None  # the `max_bytes` of its index, if it has one

    def _check_and_keep_ends(self, start: Cells | None, exit: Cells | None) -> None:
        starts = array("q") if start is None else self._indices(start, "start")
        self._keep_ends(starts, None if exit is None else self._indices(exit, "exit"))

    def _keep_ends(self, starts: Indices, exits: Indices | None) -> None:
        self._starts = starts
        self._exits = exits
        # Whether a query may rely on these starts. If all are ignored, its answer is "trapped".
        self._has_start = len(starts) > 0 and (
            self._rules.ignores_rock or 1 in self._maps.mask(starts)
        )

    def _indices(self, given: object, name: str, may_be_rock: bool = False) -> Indices:
        may_be_rock = may_be_rock or self._rules.ignores_rock
        return checked_indices(self._maps, given, name, self._shape, may_be_rock, takes_mask=True)

    def _starts_or_own(self, start: Cells | None) -> Indices:
        if start is None:
            starts, has_start = self._starts, self._has_start
        else:
            starts = self._indices(start, "start")
            has_start = self._rules.ignores_rock or 1 in self._maps.mask(starts)
        if not has_start:
            raise ValueError(_NO_START)
        return starts

    def _exits_or_own(self, exit: Cells | None) -> Indices:
        if exit is not None:
            return self._indices(exit, "exit")
        if self._exits is None:
            raise ValueError("there is no exit; give one to this call, or to the grid")
        return self._exits

    def _ends_or_own(self, start: Cells | None, exit: Cells | None) -> tuple[Indices, Indices]:
        return self._starts_or_own(start), self._exits_or_own(exit)

    def _open_ones(self, ends: Indices | None) -> list[int]:
        return [] if ends is None else list(compress(ends.tolist(), self._maps.mask(ends)))

    def _described(self, ends: Indices | None) -> Cell | tuple[Cell, ...] | None:
        cells = tuple(cell_at(index, self._shape) for index in self._open_ones(ends))
        return cells[0] if len(cells) == 1 else cells or None

    @property
    def shape(self) -> Shape:
        """The size of the grid: (rows, columns) or (levels, rows, columns)."""
        return self._shape

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A read-only bool array, True for open."""
        if self._mask is None:
            self._mask = self._maps.mask()
        return np.frombuffer(self._mask, bool).reshape(self._shape)

    @property
    def start(self) -> Cell | tuple[Cell, ...] | None:
        """Its own open starts: one cell, a tuple of several, or None."""
        return self._described(self._starts)

    @property
    def exit(self) -> Cell | tuple[Cell, ...] | None:
        """Its own open exits: one cell, a tuple of several, or None."""
        return self._described(self._exits)

    @property
    def wrap(self) -> tuple[bool, ...]:
        """For each axis, whether its first cell lies past its last."""
        return self._rules.wrap or (False,) * len(self._shape)

    @property
    def ends_in_rock(self) -> str:
        """What a start or an exit in rock leads to: "raise" or "trapped"."""
        return "trapped" if self._rules.ignores_rock else "raise"

    def escape_time(self, start: Cells | None = None, exit: Cells | None = None) -> Minutes | None:
        """Find the minutes that a quickest route takes.

        Parameters
        ----------
        start, exit : cell, sequence of cells or bool mask, optional
            By default the grid's own. With several, the nearest pair counts.

        Returns
        -------
        int, float or None
            An int for a Dungeon, and otherwise a float. None if there is no route.

        Examples
        --------
        >>> from dungeon_fast import Dungeon, Terrain
        >>> Dungeon([[1, 0, 1], [1, 1, 1]]).escape_time((0, 0), (0, 2))
        4
        >>> Terrain([[1, 1, 1]], costs=[[1, 2, 0.5]]).escape_time((0, 0), (0, 2))
        2.5
        >>> print(Dungeon([[1, 0, 1]]).escape_time((0, 0), (0, 2)))
        None
        """
        # The answer is an int just where Minutes is. cast() would be one more call in a hot loop.
        return self._maps.escape_time(start, exit, self._ends_or_own)  # type: ignore[return-value]

    def route(self, start: Cells | None = None, exit: Cells | None = None) -> list[Cell] | None:
        """Find a quickest route.

        Of equally quick routes, a Dungeon gives the least, as Python compares lists of tuples,
        unless it has `prefer_straight`. Other grids give any, the same each time on one backend.

        Parameters
        ----------
        start, exit : cell, sequence of cells or bool mask, optional
            By default the grid's own. With several, the nearest pair counts.

        Returns
        -------
        list of tuple of int, or None
            The cells in order, both ends included. None if there is no route.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> room = [[1, 1, 1], [1, 1, 1]]
        >>> Dungeon(room, connectivity=8).route((1, 0), (1, 2))
        [(1, 0), (0, 1), (1, 2)]
        >>> Dungeon(room, connectivity=8, prefer_straight=True).route((1, 0), (1, 2))
        [(1, 0), (1, 1), (1, 2)]
        """
        _, coordinates = self._maps.route(self._starts_or_own(start), self._exits_or_own(exit))
        return list(_CELL_FORMATS[len(self._shape)].iter_unpack(coordinates)) or None

    def escape_times(
        self, starts: Cells, exits: Cells, *, threads: int = 1
    ) -> NDArray[ArrayMinutes]:
        """Find the minutes for each of many pairs, or a matrix of them.

        This is quicker than `escape_time` in a loop, and pairs with an end in common may share
        a search.

        Parameters
        ----------
        starts, exits : array_like of int
            N cells each, of shape (N, axes), or one cell for all N. They broadcast over all axes
            but their last, so `points[:, None]` and `points` give the matrix of distances.
        threads : int, default 1
            How many threads share the pairs. 0 uses every CPU.

        Returns
        -------
        ndarray
            The minutes, in that broadcast shape, or (1,) for two single cells. A Dungeon's are
            int32, with TRAPPED (-1) where there is no route. Others are float64, with inf.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 1, 0, 1]]).escape_times((0, 0), [(0, 1), (0, 3)]).tolist()
        [1, -1]
        >>> Dungeon([[1, 1, 1]]).escape_times([[(0, 0)], [(0, 2)]], [(0, 0), (0, 1)]).tolist()
        [[0, 1], [2, 1]]
        """
        pairs = Pairs(
            self._maps, self._shape, self._rules, (starts, exits), threads, is_nested=True
        )
        return pairs.escape_times()

    def routes(self, starts: Cells, exits: Cells, *, threads: int = 1) -> list[Route]:
        """Find a quickest route for each of N pairs.

        Pairs with an end in common may share a search. A Dungeon still gives what `route` does,
        but other grids may pick another equally quick route.

        Parameters
        ----------
        starts, exits : array_like of int
            N cells each, of shape (N, axes), or one cell for all N.
        threads : int, default 1
            How many threads share the pairs. 0 uses every CPU.

        Returns
        -------
        list of ndarray or None
            For each pair, an int32 array of shape (cells, axes), or None if there is no route.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> near, cut_off = Dungeon([[1, 1, 0, 1]]).routes((0, 0), [(0, 1), (0, 3)])
        >>> near.tolist(), cut_off
        ([[0, 0], [0, 1]], None)
        """
        return Pairs(self._maps, self._shape, self._rules, (starts, exits), threads).routes()

    def distances(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: Minutes | None = None,
        out: NDArray[ArrayMinutes] | None = None,
        fill: Minutes | None = None,
    ) -> NDArray[ArrayMinutes]:
        """Find the minutes from the nearest start to every cell.

        With costs or one-way moves, the way back differs. The field to a goal is `distances_to`.

        Parameters
        ----------
        start : cell, sequence of cells or bool mask, optional
            By default the grid's own.
        delays : array_like, optional
            For each start, the minute at which it sets out: 0 or more, and whole for a Dungeon. A
            mask's cells count in the order of np.argwhere, those in rock included.
        limit : int or float, optional
            Search no farther than this many minutes. Float minutes may pass it by a relative 1e-9.
        out : ndarray, optional
            An array to reuse: writable, C-contiguous, and with the result's shape and dtype.
        fill : int or float, optional
            The value for rock, for cells that cannot be reached, and for those beyond `limit`. By
            default TRAPPED (-1) for a Dungeon, and otherwise inf.

        Returns
        -------
        ndarray
            The minutes, in the grid's shape: int32 for a Dungeon, and otherwise float64. It is
            `out`, if that was given.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> dungeon = Dungeon([[1, 0, 1], [1, 1, 1]])
        >>> dungeon.distances((0, 0)).tolist()
        [[0, -1, 4], [1, 2, 3]]
        >>> dungeon.distances((0, 0), limit=2, fill=99).tolist()
        [[0, 99, 99], [1, 2, 99]]
        """
        return self._field(self._starts_or_own(start), "start", delays, limit, out, fill)

    def distances_to(
        self,
        exit: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: Minutes | None = None,
        out: NDArray[ArrayMinutes] | None = None,
        fill: Minutes | None = None,
    ) -> NDArray[ArrayMinutes]:
        """Find the minutes from every cell to the nearest exit.

        This is the field for a heuristic or a value function. It differs from `distances` wherever
        a move and its opposite take different times.

        Parameters
        ----------
        exit : cell, sequence of cells or bool mask, optional
            By default the grid's own.
        delays : array_like, optional
            For each exit, minutes that are added to the routes that end there: 0 or more. A mask's
            cells count in the order of np.argwhere, those in rock included.
        limit, out, fill : optional
            As for `distances`.

        Returns
        -------
        ndarray
            The minutes, as `distances` gives them.

        Examples
        --------
        >>> from dungeon_fast import Terrain
        >>> slope = Terrain([[1, 1]], costs=[[1, 9]])
        >>> slope.distances_to((0, 1)).tolist(), slope.distances((0, 1)).tolist()
        ([[9.0, 0.0]], [[1.0, 0.0]])
        """
        return self._field(self._exits_or_own(exit), "exit", delays, limit, out, fill)

    def _field(
        self,
        ends: Indices,
        name: str,
        delays: ArrayLike | None = None,
        limit: object = None,
        out: object = None,
        fill: object = None,
    ) -> NDArray[Any]:
        """The field from the ends if their `name` is "start", or to them if it is "exit"."""
        bound = checked_limit(limit, self._rules.is_whole)
        unreached = checked_fill(fill, self._rules.is_whole)
        minutes = checked_out(out, self._shape, self._rules.dtype)
        sorted_delays = None
        if delays is not None:
            sources = Sources(self._maps, self._rules, ends, delays, name)
            ends, sorted_delays = sources.by_delay(bound, minutes.size)
        self._maps.fields(ends, minutes, bound, unreached, None, sorted_delays, name == "exit")
        return minutes

    def within(
        self, start: Cells | None, limit: Minutes | None
    ) -> tuple[NDArray[np.int32], NDArray[ArrayMinutes]]:
        """Find the cells that can be reached in so many minutes: a movement range.

        They are those that `distances` reaches with this limit. But this costs only what it
        explores, however large the grid is.

        Parameters
        ----------
        start : cell, sequence of cells, bool mask or None
            None means the grid's own.
        limit : int, float or None
            The most minutes, or None for no limit. Float minutes may pass it by a relative 1e-9.

        Returns
        -------
        cells : ndarray of int32
            Of shape (N, axes), in the order of np.argwhere. The starts are among them.
        minutes : ndarray
            For each of those: int32 for a Dungeon, and otherwise float64.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> cells, minutes = Dungeon([[1, 0, 1], [1, 1, 1]]).within((1, 0), 1)
        >>> cells.tolist(), minutes.tolist()
        ([[0, 0], [1, 0], [1, 1]], [1, 0, 1])
        """
        starts = self._starts_or_own(start)
        coordinates, minutes = self._maps.within(starts, checked_limit(limit, self._rules.is_whole))
        cells = np.frombuffer(coordinates, np.int32).reshape(-1, len(self._shape))
        return cells.copy(), np.frombuffer(minutes).astype(self._rules.dtype)

    def nearest(
        self,
        start: Cells | None = None,
        *,
        delays: ArrayLike | None = None,
        limit: Minutes | None = None,
    ) -> tuple[NDArray[ArrayMinutes], NDArray[np.int32]]:
        """Find which start reaches each cell first, and when.

        Parameters
        ----------
        start, delays, limit : optional
            As for `distances`.

        Returns
        -------
        minutes : ndarray
            What `distances` gives.
        which : ndarray of int32
            For each cell the number of that start, or -1 if none reaches it. Starts count from 0,
            in the same order as `delays`. A tie goes to the lower number, unless the rounding of
            float minutes settles it.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> corridor = Dungeon([[1, 1, 1, 1, 1]])
        >>> minutes, which = corridor.nearest([(0, 0), (0, 4)], delays=[2, 0])
        >>> minutes.tolist(), which.tolist()
        ([[2, 3, 2, 1, 0]], [[0, 0, 1, 1, 1]])
        """
        starts = self._starts_or_own(start)
        minutes = self._field(starts, "start", delays, limit)
        return minutes, Sources(self._maps, self._rules, starts, delays, "start").labels(minutes)

    def directions(
        self, exit: Cells | None = None, *, delays: ArrayLike | None = None
    ) -> NDArray[Step]:
        """Find every cell's first move on a quickest route to an exit: a flow field.

        For a Dungeon, that route is the one that `route` gives.

        Parameters
        ----------
        exit, delays : optional
            As for `distances_to`.

        Returns
        -------
        ndarray
            Of shape (*shape, axes): what to add to a cell to make the move, modulo the shape with
            `wrap`. It is zeros in rock, where there is no route, and at an exit, unless `delays`
            make another exit better from there. It is int8, but a GridGraph's is int32, and leads
            to the next cell even through a portal.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 1, 1, 1]]).directions((0, 2)).tolist()
        [[[0, 1], [0, 1], [0, 0], [0, -1]]]
        """
        sources = Sources(self._maps, self._rules, self._exits_or_own(exit), delays, "exit")
        dtype = "int8" if self._rules.graph is None else "int32"
        steps = np.empty((*self._shape, len(self._shape)), dtype)
        exits, sorted_delays = sources.by_delay(inf, steps[..., 0].size)
        self._maps.directions(exits, steps, None, sorted_delays)
        return steps

    def with_rock(self, cells: Cells) -> Self:
        """Make a grid like this one, in which some more cells are rock: doors, or other units.

        It copies one bit for each cell and shares all else, so it is far quicker than loading anew.
        This grid does not change. The new one has the same rules, backend and own ends, but any of
        those ends that now lie in rock are ignored.

        Parameters
        ----------
        cells : cell, sequence of cells or bool mask
            There may be none, and they may be rock already.

        Returns
        -------
        grid
            Of the same class as this one, with a copy of a subclass's `__dict__`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> room = Dungeon([[1, 1, 1], [1, 1, 1]], start=(0, 0), exit=(0, 2))
        >>> room.with_rock((0, 1)).escape_time(), room.escape_time()
        (4, 2)
        """
        rock = self._indices(cells, "cells", may_be_rock=True)
        return self._on_maps(self._maps.with_rock(rock), index_bytes=None)

    def with_index(self, *, max_bytes: int = 2**31) -> Self:
        """Make an equal grid on which pairs are quick, for a map that is asked again and again.

        The index serves `escape_time`, `route`, `escape_times` and `routes`, from one start to one
        exit, where it beats the plain search: above all with costs or one-way moves. The minutes
        are the same, but for the rounding of floats, and so are a Dungeon's routes. `with_rock`
        drops the index, and unpickling builds it again. The backends "bfs" and "python" build none.

        Parameters
        ----------
        max_bytes : int, default 2**31
            The most memory that building the index may take. It keeps less.

        Returns
        -------
        grid
            Of the same class as this one, which does not change.

        Raises
        ------
        MemoryError
            If the index would take more, as it soon does on open ground in 3D.

        Examples
        --------
        >>> from dungeon_fast import Terrain
        >>> swamp = Terrain([[1, 1, 1], [1, 1, 1]], costs=[[1, 9, 1], [1, 1, 1]]).with_index()
        >>> swamp.escape_time((0, 0), (0, 2))
        4.0
        """
        max_bytes = checked_max_bytes(max_bytes)
        maps = self._maps.with_index(max_bytes)
        if maps is None:
            raise MemoryError(
                f"an index of this grid would take more than max_bytes={max_bytes:,}; raise that,"
                " or use the grid without an index"
            )
        return self._on_maps(maps, max_bytes)

    def _on_maps(self, maps: Maps, index_bytes: int | None) -> Self:
        grid = object.__new__(type(self))
        if hasattr(self, "__dict__"):  # of a user's subclass
            vars(grid).update(vars(self))
        grid._shape = self._shape
        grid._rules = self._rules
        grid._maps = maps
        grid._mask = None
        grid._index_bytes = index_bytes
        grid._keep_ends(self._starts, self._exits)
        return grid

    def to_svg(self) -> str:
        """Draw the grid, with the route from its own start to its own exit.

        If there is no route, the picture shows what the start can reach. A notebook displays it
        without this call.

        Returns
        -------
        str
            An SVG document, with the levels side by side. Save it as UTF-8.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> picture = Dungeon([[1, 0, 1], [1, 1, 1]], start=(0, 0), exit=(0, 2)).to_svg()
        >>> "Escaped in 4 minute(s)." in picture
        True
        """
        from .._draw import scene_of  # only pictures wait for Pillow
        from .._draw.svg import draw_svg

        ends = [np.array(self._open_ones(each), np.int64) for each in (self._starts, self._exits)]
        minutes, coordinates = self._maps.route(*ends)
        route = np.frombuffer(coordinates, np.int32).reshape(-1, len(self._shape))
        starts, exits = (np.transpose(np.unravel_index(each, self._shape)) for each in ends)
        scene = scene_of(self, starts, exits, minutes, route)._replace(jumps=self._jumps_in(route))
        if not self._has_start or self._exits is None:
            scene = scene._replace(verdict="No exit" if self._has_start else "No start")
        return draw_svg(scene)

    _repr_svg_ = to_svg

    def _jumps_in(self, route: NDArray[np.int32]) -> NDArray[np.bool_] | None:
        """See Scene."""
        return None

    def __repr__(self) -> str:
        parts = [f"{self._NAME} of shape {self._shape}"]
        for name, ends in (("start", self._starts), ("exit", self._exits)):
            count = 0 if ends is None else self._maps.mask(ends).count(1)
            parts.append(
                f"{name} {count} cells" if count > 1 else f"{name} {self._described(ends)}"
            )
        if self._rules.graph is not None:
            parts.append(plural(len(self._rules.graph.moves), "move"))
            parts.append(plural(len(self._rules.graph.forward.near), "portal"))
        if self._rules.most_axes > 1:
            parts.append(f"connectivity {self._rules.connectivity(self._shape)}")
        if any(self.wrap):
            parts.append(f"wrap {self.wrap}")
        return f"<{', '.join(parts)}>"

    def __getstate__(self) -> tuple[object, ...]:
        exits = None if self._exits is None else self._exits.tolist()
        parts = {"cells": self._maps.mask(), "starts": self._starts.tolist(), "exits": exits}
        parts |= {"index_bytes": self._index_bytes}
        parts |= packed_arrays(self._rules, self._shape)
        version, names = max(FORMATS[self._NAME].items())
        return version, *(parts[name] if name in parts else getattr(self, name) for name in names)

    def _restore(self, state: object, constructor: Callable[..., None]) -> None:
        """Each class passes its own constructor, since that of a user's subclass may differ."""
        keywords = unpacked(state, self._NAME)
        starts, exits = keywords.pop("starts"), keywords.pop("exits")
        index_bytes = keywords.pop("index_bytes", None)
        try:
            constructor(self, **keywords)
        except (TypeError, ValueError, IndexError) as error:
            raise damaged_pickle(self._NAME, f"keyword ({error})") from error
        for name in keywords.keys() & set(PLAIN_KEYWORDS):
            if type(keywords[name]) is not type(getattr(self, name)):  # we store each in one form
                raise damaged_pickle(self._NAME, name)
        # The constructor would refuse ends in rock, which a mask or with_rock may have left.
        self._keep_ends(array("q", starts), None if exits is None else array("q", exits))
        for name, ends in (("starts", starts), ("exits", exits)):
            if "ends_in_rock" not in keywords and 0 in self._maps.mask(array("q", ends)):
                raise damaged_pickle(self._NAME, name)  # the early formats kept only open ones
        if index_bytes is not None:  # it may not fit, if it comes from a backend that builds none
            self._maps = self._maps.with_index(index_bytes) or self._maps
            self._index_bytes = index_bytes
