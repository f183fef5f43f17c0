"""The questions that every class of grid answers."""

from __future__ import annotations

from struct import Struct
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .._cells import Cell
from .._core.threads import thread_count
from .loaded import LoadedGrid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from .._core.contract import Indices
    from .checks.cells import Cells
    from .sources import Sources

# The types of a class's minutes: alone and in an array.
Minutes = TypeVar("Minutes", bound=float)
ArrayMinutes = TypeVar("ArrayMinutes", bound="np.generic")
Step = TypeVar("Step", bound="np.generic")  # of the numbers in its directions

# For each number of axes, a cell as the backend writes it. Of the standard library's ways to make
# tuples of them, iter_unpack is the quickest.
_CELL_FORMATS = {2: Struct("2i"), 3: Struct("3i")}


class Grid(LoadedGrid, Generic[Minutes, ArrayMinutes, Step]):
    __slots__ = ()
    _STEP_TYPE: str  # Step, as NumPy names it

    def escape_time(self, start: Cells | None = None, exit: Cells | None = None) -> Minutes | None:
        """Find the minutes that a quickest route takes.

        Parameters
        ----------
        start, exit : cell, sequence of cells or bool mask, optional
            By default the grid's own. With several, the nearest pair counts.

        Returns
        -------
        int, float or None
            An int for a Dungeon, and otherwise a float. None if there is no route, or no exit.

        Raises
        ------
        ValueError
            If there is no start, or an end has the wrong shape or is in rock (see `ends_in_rock`).
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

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
            The cells in order, both ends included. None if there is no route, or no exit.

        Raises
        ------
        ValueError
            If there is no start, or an end has the wrong shape or is in rock (see `ends_in_rock`).
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> room = [[1, 1, 1], [1, 1, 1]]
        >>> Dungeon(room, connectivity=8).route((1, 0), (1, 2))
        [(1, 0), (0, 1), (1, 2)]
        >>> Dungeon(room, connectivity=8, prefer_straight=True).route((1, 0), (1, 2))
        [(1, 0), (1, 1), (1, 2)]
        """
        starts = self._starts_or_own(start)
        exits = self._exits_or_own(exit)
        _, coordinates = self._maps.route(starts, exits)
        if not coordinates:
            return None
        return list(_CELL_FORMATS[len(self._shape)].iter_unpack(coordinates))

    def routes(
        self, starts: Cells, exits: Cells, *, threads: int = 1
    ) -> list[NDArray[np.int32] | None]:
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

        Raises
        ------
        ValueError
            If the ends differ in number, have the wrong shape or are in rock (see `ends_in_rock`),
            or `threads` is negative.
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> near, cut_off = Dungeon([[1, 1, 0, 1]]).routes((0, 0), [(0, 1), (0, 3)])
        >>> near.tolist(), cut_off
        ([[0, 0], [0, 1]], None)
        """
        from .batches import Batch
        from .checks.ends import batch_indices

        threads = thread_count(threads)
        pairs = batch_indices({"starts": starts, "exits": exits}, self._shape)
        ignores_rock = self._rules.ignores_rock
        return Batch.on_grid(self._maps, self._shape, pairs, ignores_rock, threads).routes()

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
            For each start, the minute at which it sets out: 0 or more. A mask's cells count in the
            order of np.argwhere, those in rock included.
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

        Raises
        ------
        ValueError
            If there is no start, a start is in rock (see `ends_in_rock`), or an argument has the
            wrong shape or is out of range.
            Also if a Dungeon's delays are not whole, or take its minutes past 2**31 - 1.
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type, or `out` the wrong dtype.

        Warns
        -----
        UserWarning
            If `out` has masked cells, or the starts can be read in two ways: see `Dungeon`.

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
            By default the grid's own. With none, every cell gets `fill`.
        delays : array_like, optional
            For each exit, minutes that are added to the routes that end there: 0 or more. A mask's
            cells count in the order of np.argwhere, those in rock included.
        limit, out, fill : optional
            As for `distances`.

        Returns
        -------
        ndarray
            The minutes, as `distances` gives them.

        Raises
        ------
        ValueError, IndexError, TypeError
            As for `distances`, but that there need be no exit.

        Warns
        -----
        UserWarning
            As for `distances`.

        Examples
        --------
        >>> from dungeon_fast import Terrain
        >>> slope = Terrain([[1, 1]], costs=[[1, 9]])
        >>> slope.distances_to((0, 1)).tolist(), slope.distances((0, 1)).tolist()
        ([[9.0, 0.0]], [[1.0, 0.0]])
        """
        return self._field(self._exits_or_own(exit), "exit", delays, limit, out, fill)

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

        Raises
        ------
        ValueError, IndexError, TypeError
            As for `distances`.

        Warns
        -----
        UserWarning
            If the starts can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> cells, minutes = Dungeon([[1, 0, 1], [1, 1, 1]]).within((1, 0), 1)
        >>> cells.tolist(), minutes.tolist()
        ([[0, 0], [1, 0], [1, 1]], [1, 0, 1])
        """
        from .checks.extra import np

        starts = self._starts_or_own(start)
        bound = self._rules.minutes.checked_limit(limit)
        coordinates, minutes = self._maps.within(starts, bound)
        cells = np.frombuffer(coordinates, np.int32).reshape(-1, len(self._shape))
        return cells.copy(), np.frombuffer(minutes).astype(self._rules.minutes.dtype)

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
        start : cell, sequence of cells or bool mask, optional
            By default the grid's own.
        delays : array_like, optional
            For each start, the minute at which it sets out: 0 or more. A mask's cells count in the
            order of np.argwhere, those in rock included.
        limit : int or float, optional
            Search no farther than this many minutes. Float minutes may pass it by a relative 1e-9.

        Returns
        -------
        minutes : ndarray
            What `distances` gives.
        which : ndarray of int32
            For each cell the number of that start, or -1 if none reaches it. Starts count from 0,
            in the same order as `delays`. A tie goes to the lower number, unless the rounding of
            float minutes settles it.

        Raises
        ------
        ValueError, IndexError, TypeError
            As for `distances`.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> corridor = Dungeon([[1, 1, 1, 1, 1]])
        >>> minutes, which = corridor.nearest([(0, 0), (0, 4)], delays=[2, 0])
        >>> minutes.tolist(), which.tolist()
        ([[2, 3, 2, 1, 0]], [[0, 0, 1, 1, 1]])
        """
        starts = self._sources(self._starts_or_own(start), delays, "start")
        bound = self._rules.minutes.checked_limit(limit)
        minutes = self._field_array()
        starts.fill_field(minutes, bound, self._rules.minutes.unreached)
        return minutes, starts.labels(minutes)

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

        Raises
        ------
        ValueError
            If the ends do not broadcast, have the wrong shape or are in rock (see `ends_in_rock`),
            or `threads` is negative.
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 1, 0, 1]]).escape_times((0, 0), [(0, 1), (0, 3)]).tolist()
        [1, -1]
        >>> Dungeon([[1, 1, 1]]).escape_times([[(0, 0)], [(0, 2)]], [(0, 0), (0, 1)]).tolist()
        [[0, 1], [2, 1]]
        """
        from .matrices import escape_times

        threads = thread_count(threads)
        return escape_times(self._maps, self._shape, self._rules, starts, exits, threads)

    def directions(
        self, exit: Cells | None = None, *, delays: ArrayLike | None = None
    ) -> NDArray[Step]:
        """Find every cell's first move on a quickest route to an exit: a flow field.

        For a Dungeon, that route is the one that `route` gives.

        Parameters
        ----------
        exit : cell, sequence of cells or bool mask, optional
            By default the grid's own.
        delays : array_like, optional
            For each exit, minutes that are added to the routes that end there: 0 or more. A mask's
            cells count in the order of np.argwhere, those in rock included.

        Returns
        -------
        ndarray
            Of shape (*shape, axes): what to add to a cell to make the move, modulo the shape with
            `wrap`. It is zeros in rock, where there is no route, and at an exit, unless `delays`
            make another exit better from there. It is int8, but a GridGraph's is int32, and leads
            to the next cell even through a portal.

        Raises
        ------
        ValueError
            If an exit is in rock (see `ends_in_rock`), an argument has the wrong shape, or a delay
            is out of range.
            Also if a Dungeon's delays are not whole, or take its minutes past 2**31 - 1.
        IndexError
            If a cell is out of range.
        TypeError
            If an argument has the wrong type.

        Warns
        -----
        UserWarning
            If the ends can be read in two ways: see `Dungeon`.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 1, 1, 1]]).directions((0, 2)).tolist()
        [[[0, 1], [0, 1], [0, 0], [0, -1]]]
        """
        from .checks.extra import np

        exits = self._sources(self._exits_or_own(exit), delays, "exit")
        steps = np.empty((*self._shape, len(self._shape)), self._STEP_TYPE)
        exits.fill_directions(steps)
        return steps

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
        bound = self._rules.minutes.checked_limit(limit)
        unreached = self._rules.minutes.checked_fill(fill)
        minutes = self._field_array(out)
        is_backward = name == "exit"
        if delays is None:
            self._maps.fields(ends, minutes, bound, unreached, is_backward=is_backward)
        else:
            self._sources(ends, delays, name).fill_field(minutes, bound, unreached, is_backward)
        return minutes

    def _field_array(self, out: object = None) -> NDArray[Any]:
        """An array for the minutes of every cell: `out`, checked, or a new one."""
        from .checks.arrays import checked_out

        return checked_out(out, self._shape, self._rules.minutes.dtype)

    def _sources(self, ends: Indices, delays: ArrayLike | None, name: str) -> Sources:
        from .sources import Sources

        return Sources(self._maps, ends, delays, name, self._rules.minutes)
