"""What every backend does. Callers have checked all arguments.

A mask is C-ordered bytes, non-zero for open. Starts and exits are the indices of open cells, as
contiguous int64, and `out` is contiguous too. A route is the bytes of its indices, as uint32. Once
`stop` is not empty, a search may end with KeyboardInterrupt.
"""

from __future__ import annotations

from typing import Any, Protocol

from .._base.moves import Moves, Weights
from .._base.plain import Run
from .._base.shape import Cell

# A compiled backend's Core(engines, is_forced) takes a bit for each engine that may run. If they
# are forced, they also run where another would be quicker, and a query that none of them can
# answer is a NotImplementedError. That serves tests, and races without an engine.
ENGINES = (
    *("tiny", "sweep", "wave", "walk", "shared", "aim", "flood", "ring"),
    *("regions", "buckets", "lattice", "landmarks", "touch", "halls"),
)

Stop = list[bool] | None


class Core(Protocol):
    name: str

    def solve_run(self, text: bytes, begin: int, end: int, stop: Stop = None) -> Run[int | None]:
        """Answer the dungeons in text[begin:end], up to the first that is not plain."""

    def load(
        self, mask: Any, shape: tuple[int, ...], moves: Moves, weights: Weights | None = None
    ) -> LoadedGrid:
        """With weights, minutes are floats, and infinite in an array where there is no way."""

    def stack(self, masks: Any, shape: tuple[int, ...], moves: Moves) -> Stack: ...

    def cells_at(self, route: bytes, shape: tuple[int, ...]) -> list[Cell]: ...


class Grids(Protocol):
    """Answers one query for each item of a batch."""

    def fields(self, starts: Any, limit: int, fill: int, out: Any, stop: Stop = None) -> None: ...

    def routes(self, starts: Any, exits: Any, out: Any, stop: Stop = None) -> bytes:
        """The routes one after the other. `out` gets the number of cells in each, or 0."""


class Stack(Grids, Protocol):
    def escape_times(self, starts: Any, exits: Any, out: Any, stop: Stop = None) -> None: ...


class LoadedGrid(Grids, Protocol):
    def open_index(self, cell: object, plain_types: set[type]) -> int:
        """A shortcut for one open cell in ints or `plain_types`. If in any doubt, -1."""

    def time_between(self, start: object, exit: object, plain_types: set[type]) -> Any:
        """The same shortcut for escape_time. If in any doubt, NotImplemented."""

    def are_open(self, indices: Any) -> bytes:
        """1 or 0 for each index; these may be in rock."""

    def mask(self) -> bytes: ...

    def escape_time(self, starts: Any, exits: Any) -> Any: ...

    def escape_times(
        self, starts: Any, exits: Any, out: Any, is_grouped: bool, is_backward: bool, stop: Stop
    ) -> int:
        """Returns how many were answered: all, if equal starts stand together.

        If it goes backward, the starts are the real exits.
        """

    def route(self, starts: Any, exits: Any) -> bytes:
        """Empty if there is no way."""

    def distances(self, starts: Any, limit: int, fill: int, out: Any) -> None:
        """Without weights."""

    def lengths(self, sources: Any, limit: float, out: Any, arrivals: Any) -> None:
        """With weights; `out` comes infinite.

        If there are `arrivals`, the sources are exits, and each cell that is reached gets the
        byte that numbers in moves.CUBE the reverse of its first move towards them.
        """

    def regions(self, out: Any) -> int: ...
