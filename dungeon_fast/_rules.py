"""The rules of a grid: which moves it allows, and how long they take. Every backend reads these."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Offset = tuple[int, ...]  # what a move adds to a cell

# The moves to a cell's neighbours, in the order that routes prefer. The middle one stays.
CUBE: tuple[Offset, ...] = tuple(product((-1, 0, 1), repeat=3))
# For 2D and 3D, the connectivity if a move goes along at most one axis, two and three.
CONNECTIVITIES = {2: (4, 8), 3: (6, 18, 26)}


class Rules(NamedTuple):
    """The checked keywords of a grid, or of every grid in a stack, and what follows from them.

    A *set of axes* has bit 0 for the last of the core axes (_cells.py), and bit 2 for the first.
    """

    most_axes: int = 1  # that one move goes along
    cut_corners: bool = False
    prefer_straight: bool = False
    wrap: tuple[bool, ...] = ()  # for each of the user's axes; may be empty if none wraps
    seams: int = 0  # the set of axes that wrap. A side of 1 or 2 gains no neighbour, so is left out
    ignores_rock: bool = False  # whether an end in rock is left out, and not an error

    # For each set of axes, the length of a move along them. If the connectivity has no such move,
    # it is a lower bound on going one cell along each of them by several moves, for A*'s estimate.
    # None if every move takes a minute, and minutes are whole.
    lengths: tuple[float, ...] | None = None
    # Whether each further axis adds no more to a move's length than the one before it did. Then
    # the shortest way across open ground takes the most diagonal moves that it can.
    is_concave: bool = True
    # Whether it adds less, but something, by more than rounding could hide. Then all other ways
    # are longer.
    is_strictly_concave: bool = False
    costs: NDArray[Any] | None = None  # contiguous uint8, float32 or float64; None if all are 1
    cheapest: float = 1.0  # no open cell costs less, unless it is free
    has_free_cells: bool = False
    average_costs: bool = False  # a move pays the mean of its two cells, not the one it enters

    # As a Terrain reads them back. Extreme ones are rescaled in `lengths` and `costs`.
    spacing: tuple[float, ...] = ()
    move_lengths: tuple[float, ...] | None = None
    given_costs: NDArray[Any] | None = None

    graph: Graph | None = None  # a GridGraph's moves, in place of those to the neighbours

    @property
    def is_whole(self) -> bool:
        """Whether minutes are ints, and not floats."""
        return self.lengths is None

    @property
    def dtype(self) -> str:
        """Of an array of minutes."""
        return "int32" if self.lengths is None else "float64"

    def offsets(self, axes: int) -> list[Offset]:
        """The permitted moves, in order."""
        moves = product((-1, 0, 1), repeat=axes)
        return [move for move in moves if 0 < axes - move.count(0) <= self.most_axes]

    def connectivity(self, shape: tuple[int, ...]) -> int:
        return CONNECTIVITIES[len(shape)][self.most_axes - 1]


class GraphMove(NamedTuple):
    given_offset: Offset  # along the user's axes, for pickles and pictures
    # Along the core axes. Zeros if the move is too long for the grid, and so never possible. Along
    # an axis that wraps, it is 0 or more, and less than the side.
    offset: Offset
    may_wrap: bool  # whether it goes along such an axis
    # Broadcast to the core axes, and read at the cell that the move leaves: integers, or floats
    # of up to 64 bits, in native byte order. Where the move is possible they are finite and >= 0.
    minutes: NDArray[Any]


class Portals(NamedTuple):
    """Portals as a search meets them: at `near`, from where it goes on to `far`.

    For a backward search, `near` is therefore where a portal ends. They are sorted by `near`.
    """

    near: NDArray[np.uint32]  # indices
    far: NDArray[np.uint32]
    minutes: NDArray[np.float64]
    is_near: NDArray[np.uint8]  # a bit for each cell, from the lowest; empty if there are none


class Graph(NamedTuple):
    moves: list[GraphMove]
    # A record for each cell. It begins with a bit for each move that is possible from the cell: one
    # that is not barred, and joins two cells that were open when the graph was loaded. Then come
    # the cell's minutes from each array of the grid's whole shape, so that they share cache lines.
    records: NDArray[np.uint8]
    record_size: int
    wraps: tuple[bool, ...]  # for each of the core axes
    forward: Portals
    backward: Portals

    quickest: float  # the minutes of the quickest move or portal that is not free; or 1
    # For A*: no move or portal takes less than this for each cell that it covers, as counted by
    # the sum of its steps along the axes, or by the longest of those.
    per_manhattan: float
    per_chebyshev: float
