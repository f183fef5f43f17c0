"""A grid whose moves are data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .arrays import checked_mask
from .graph_tables import build_graph, checked_moves, checked_portals, moves_of
from .grid import Cells, Grid
from .keywords import as_flag, checked_rules


class GridGraph(Grid[float, np.float64, np.int32]):
    """A 2D or 3D grid with moves of your own: one-way, uphill, long, hexagonal or through portals.

    It has the methods of a Terrain, and the same float minutes, right to a relative 1e-9. It copies
    what it is given and never changes, serves any number of threads, and can be pickled.

    Parameters
    ----------
    passable : array_like
        The open cells, as for a `Dungeon`.
    moves : dict
        From each of up to 64 offsets, such as (0, 1) or (2, -1), to its minutes: a number, or an
        array that broadcasts to the grid's shape and is read at the cell that the move leaves.
        True is one minute and 0 is free. False, inf and a masked value bar the move. A move needs
        only its two ends to be open, so a long one jumps.
    start, exit : cell, sequence of cells or bool mask, optional
        The grid's own ends, which a method uses if it is given none.
    portals : sequence of (cell, cell, minutes), optional
        Each leads one way, from its first cell to its second. One with an end in rock is unused.
    free_moves : bool, default False
        An array of just 0 and one other number may be a mask, in which 0 was meant to bar the move.
        It is refused, unless this says that those moves are free.
    wrap, ends_in_rock : optional
        As for a `Dungeon`.

    Raises
    ------
    ValueError, IndexError, TypeError
        As for a `Dungeon`, here and in every method. Also for an offset of all zeros, and for
        negative minutes or NaN where a move or a portal is otherwise possible.

    Examples
    --------
    >>> from dungeon_fast import GridGraph
    >>> slope = GridGraph([[1, 1, 1]], {(0, 1): 3, (0, -1): 1})
    >>> slope.escape_time((0, 0), (0, 2)), slope.escape_time((0, 2), (0, 0))
    (6.0, 2.0)
    >>> lane = GridGraph([[1, 1, 1]], {(0, 1): True}, portals=[((0, 2), (0, 0), 5)])
    >>> lane.route((0, 1), (0, 0))
    [(0, 1), (0, 2), (0, 0)]
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ()
    _NAME = "GridGraph"

    def __init__(
        self,
        passable: ArrayLike,
        moves: Mapping[Any, ArrayLike],
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        portals: Iterable[tuple[ArrayLike, ArrayLike, float]] | None = None,
        free_moves: bool = False,
        wrap: bool | Sequence[bool] = False,
        ends_in_rock: str = "raise",
    ) -> None:
        is_open = checked_mask(passable).view(np.uint8) != 0  # a bool's byte may be other than 1
        shape = is_open.shape
        rules = checked_rules(shape, wrap=wrap, ends_in_rock=ends_in_rock)
        graph = build_graph(
            is_open,
            rules.wrap or (False,) * len(shape),
            checked_moves(moves, shape, as_flag(free_moves, "free_moves")),
            checked_portals(portals, shape),
        )
        lengths = (1.0,) * 8  # unused, but with any lengths the minutes are floats
        self._load(is_open, shape, rules._replace(lengths=lengths, graph=graph))
        self._check_and_keep_ends(start, exit)

    def __setstate__(self, state: object) -> None:
        self._restore(state, GridGraph.__init__)

    def _jumps_in(self, route: NDArray[np.int32]) -> NDArray[np.bool_]:
        """The route jumps where no move makes its step, or a portal makes it sooner."""
        graph = self._rules.graph
        assert graph is not None
        leaving = tuple(route[:-1].T)
        steps = np.diff(route, axis=0)
        by_move = np.full(len(steps), np.inf)
        for offset, minutes, is_possible in moves_of(graph, self._shape):
            is_taken = is_possible[leaving] & (steps == offset).all(axis=1)
            by_move[is_taken] = np.broadcast_to(minutes, self._shape)[leaving][is_taken]
        jumps: NDArray[np.bool_] = by_move == np.inf
        indices = np.ravel_multi_index(tuple(route.T), self._shape).tolist()
        places = {pair: place for place, pair in enumerate(pairwise(indices))}
        for begin, end, duration in zip(
            *(each.tolist() for each in graph.forward[:3]), strict=True
        ):
            if (begin, end) in places and duration < by_move[places[begin, end]]:
                jumps[places[begin, end]] = True
        return jumps
