"""What every backend does: the compiled ones in targets/, and their twin in python/.

Callers have checked every argument, but for the cells of `escape_time` and `with_rock`.
Only type checkers import this module.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._base.graph import Graph
from .._base.moves import Moves, Weights
from .._base.plain import Run
from .._base.task import Task
from .sharing import Sharing

# All arrays are C-contiguous. The forms from the standard library let text do without NumPy.
Mask: TypeAlias = bytes | NDArray[np.generic]  # a byte for each cell, non-zero for open
Indices: TypeAlias = "array[int] | NDArray[np.int64]"  # of cells, in C order; 64 bits each
# The starts or the exits of several queries: an equal share of the indices for each, or a mask
# that has an axis for the queries before those of the map.
Ends: TypeAlias = "Indices | NDArray[np.bool_]"
Counts: TypeAlias = "array[int] | NDArray[np.int32]"  # 32 bits each
# int32 with TRAPPED for no way or, if the maps have weights, float64 with infinity.
Minutes: TypeAlias = "Counts | NDArray[np.float64]"
# Once this list is not empty, a search may end with KeyboardInterrupt.
Stop: TypeAlias = list[bool] | None


class Backend(Protocol):
    name: str

    def solve_run(
        self, text: bytes, begin: int, end: int, stop: Stop = None, task: Task | None = None
    ) -> Run:
        """Answer the dungeons in text[begin:end], up to the first that is not plain or is refused.

        The default task finds the minutes with straight moves.
        """

    def legs(self, cells: bytes, lengths: bytes, axes: int) -> tuple[bytes, bytes]:
        """Cut routes into legs, which are stretches of one move. No route may cross a seam.

        `cells` and `lengths` are as in a Run, with `axes` numbers for a cell. Returns an int64 for
        each leg, 27 * its moves + their number in moves.CUBE, and an int32 count for each route.
        """

    def load(
        self,
        mask: Mask,
        shape: tuple[int, ...],
        moves: Moves,
        weights: Weights | None = None,
        is_stack: bool = False,
        graph: Graph | None = None,
    ) -> Maps:
        """Copy one map of that shape or, if `is_stack`, refer to several that follow each other.

        The costs are not copied. Those of a stack follow each other too.
        A `graph` is for one map with weights, and replaces its moves. It is not copied either.
        """


class Maps(Protocol):
    """One map, which answers every query of a call, or a stack with a map for each query.

    A start or an exit in rock is ignored. Any number of threads may call at once.
    """

    def minutes(
        self, starts: Ends, exits: Ends, out: Minutes, sharing: Sharing, stop: Stop = None
    ) -> int:
        """Write the minutes from starts[i] to exits[i] into out[i]. Returns how many were written.

        That is all, unless they are UNSORTED cells on one map, and sorting the rest would pay.
        """

    def routes(
        self,
        starts: Ends,
        exits: Ends,
        lengths: Counts,
        stop: Stop = None,
        sharing: Sharing = Sharing.UNSORTED,
    ) -> bytes:
        """Find len(lengths) routes.

        Returns all their cells, as an int32 for each axis of the shape. `lengths` gets the number
        of cells in each route, or 0 if there is no way.

        UNSORTED may be given as 0. BY_START and BY_EXIT are for one map, with one start and one
        exit for each route. Pairs with that same end stand together, and one search may answer
        such a run. All routes are always found.
        """

    def fields(
        self,
        sources: Ends,
        out: Minutes,
        limit: float,
        fill: float,
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
        is_backward: bool = False,
    ) -> None:
        """Fill `out` with one field after the other.

        Rock, and cells that are not reached within `limit` (perhaps infinite), get `fill`. With no
        sources that is every cell. If `is_backward`, the minutes are those to the sources.

        `delays` is for one field, whose sources are all open: the minute at which each sets out,
        in ascending order. Without weights they are whole, and no cell is reached after minute
        2**31 - 1.
        """

    def directions(
        self,
        exits: Ends,
        out: NDArray[np.integer],
        stop: Stop = None,
        delays: NDArray[np.float64] | None = None,
    ) -> None:
        """Fill `out` with one result of Grid.directions after the other.

        It is int32 for a graph, and else int8. The exits and their `delays` are
        as the sources of `fields`.
        """

    # The rest is for one map only.

    def escape_time(
        self, start: object, exit: object, check: Callable[..., tuple[Indices, Indices]]
    ) -> float | None:
        """The minutes between ends that are not checked yet: `check(start, exit)` does that.

        Users call this in their hot loops, so a backend may read one open cell by itself.
        """

    def route(self, starts: Indices, exits: Indices) -> tuple[float | None, bytes]:
        """The minutes, and the cells as `routes` gives them. None and no cells if trapped."""

    def within(self, starts: Indices, limit: float) -> tuple[bytes, bytes]:
        """The cells within the limit in C order, as `routes` gives cells; and float64 minutes."""

    def with_rock(self, cells: object, check: Callable[[object], Indices]) -> Maps:
        """A map in which these cells are rock too. It must not keep this one alive.

        The cells are not checked yet: `check(cells)` does that. A backend may read a plain array
        of cells by itself.
        """

    def index_if_open(self, given: object) -> int | None:
        """The index of `given`, if it is plainly one open cell. In any doubt, None."""

    def nearest(
        self, sources: Indices, numbers: Indices, field: Minutes, out: NDArray[np.int32]
    ) -> None:
        """Label each cell with the number of the first source that gives its minutes, or -1.

        `field` is filled with TRAPPED or infinity. `sources` are those of its own that no other
        reached before they set out, and `numbers` has one for each.
        """

    def regions(self, out: NDArray[np.int32]) -> int:
        """Label the cells that can reach one another, as Dungeon.regions does; count the labels."""

    def mask(self, indices: Indices | None = None) -> bytes:
        """1 for open and 0 for rock, for every cell or for those named."""
