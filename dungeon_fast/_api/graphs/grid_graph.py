"""A grid whose moves are data."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..._base.moves import Weights
from ..._errors import plural
from ..grid import Grid
from ..rules import Keywords, unweighted_rules

if TYPE_CHECKING:
    import numpy as np  # noqa: F401 (ruff does not look into the quotes below)
    from numpy.typing import ArrayLike, NDArray

    from ..._base.graph import Graph
    from ..checks.cells import Cells
    from ..pickles import GridState
    from .given_moves import GivenMove
    from .portals import PortalColumns


class GridGraph(Grid[float, "np.float64", "np.int32"]):
    """A 2D or 3D grid with moves of your own: one-way, uphill, long, hexagonal or through portals.

    It has the methods of a Terrain, and the same float minutes, right to a relative 1e-9. It copies
    what it is given and never changes, serves any number of threads, and can be pickled.

    Parameters
    ----------
    passable : array_like
        Of shape (rows, columns) or (levels, rows, columns). Non-zero is open, as for a `Dungeon`.
    moves : dict
        From each of up to 64 offsets, such as (0, 1) or (2, -1), to its minutes: a number, or an
        array that broadcasts to the grid's shape and is read at the cell that the move leaves.
        True is one minute and 0 is free. False, inf and a masked value bar the move. A move needs
        only its two ends to be open, so a long one jumps.
    start, exit : cell, sequence of cells or bool mask, optional
        The grid's own ends, which a method uses if it is given none.
    portals : sequence of (cell, cell, minutes), optional
        Each leads one way, from its first cell to its second. One with an end in rock is unused.
    wrap : bool or sequence of bool, default False
        Whether the first cell of an axis lies past its last: one bool, or one for each axis.
    ends_in_rock : {"raise", "trapped"}, default "raise"
        Whether a start or an exit in rock is a ValueError or is ignored, as for a `Dungeon`.

    Raises
    ------
    ValueError
        If an argument has the wrong shape or an unknown value, an offset is all zeros, or an end is
        in rock. Also for negative minutes or NaN, where a move or a portal is otherwise possible.
    IndexError
        If a cell is out of range. Negative indices are out of range.
    TypeError
        If an argument has the wrong type.

    Warns
    -----
    UserWarning
        If an array of minutes holds numbers that are all 0 or 1, with some 0: those moves are free,
        and only a bool False bars one. Also as for a `Dungeon`.

    See Also
    --------
    Dungeon, Terrain : Quicker grids, whose moves go to the nearest cells and both ways.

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
    _STEP_TYPE = "int32"

    def __init__(
        self,
        passable: ArrayLike,
        moves: Mapping[Any, ArrayLike],
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        portals: Iterable[tuple[ArrayLike, ArrayLike, float]] | None = None,
        wrap: bool | Sequence[bool] = False,
        ends_in_rock: str = "raise",
    ) -> None:
        from ..checks.passable import checked_mask
        from .given_moves import checked_moves
        from .portals import checked_portals

        mask = checked_mask(passable)
        self._load_graph(
            mask,
            Keywords(wrap=wrap, ends_in_rock=ends_in_rock),
            checked_moves(moves, mask.shape),
            checked_portals(portals, mask.shape),
        )
        self._check_and_keep_ends(start, exit)

    def _load_graph(
        self, mask: NDArray[Any], keywords: Keywords, moves: list[GivenMove], portals: PortalColumns
    ) -> None:
        from .tables import build_graph

        rules = unweighted_rules(keywords, mask.shape)
        wrap = rules.moves.wrap or (False,) * mask.ndim
        is_open = mask.view("uint8") != 0  # a bool's byte may be other than 0 or 1
        graph = build_graph(is_open, wrap, moves, portals)
        self._load(is_open, mask.shape, rules._replace(weights=Weights(), graph=graph))

    @property
    def _graph(self) -> Graph:
        assert self._rules.graph is not None
        return self._rules.graph

    def _moves_in_words(self) -> list[str]:
        portals = len(self._graph.forward.near)
        return [plural(len(self._graph.moves), "move"), plural(portals, "portal")]

    def _pickled_part(self, name: str) -> object:
        from .stored import packed_moves, packed_portals

        if name == "moves":
            return packed_moves(self._graph, self._shape)
        if name == "portals":
            return packed_portals(self._graph)
        return super()._pickled_part(name)

    def _restore(self, saved: GridState, keywords: Keywords) -> None:
        from .stored import unpacked_moves, unpacked_portals

        moves = saved.unpacked("moves", unpacked_moves)
        portals = saved.unpacked("portals", unpacked_portals)
        self._load_graph(saved.mask_array(), keywords, moves, portals)
