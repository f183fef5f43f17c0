"""The moves and portals of a GridGraph, in the form that every backend reads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .moves import Move

MOST_MOVES = 64  # so that the set of a cell's moves is one word
SPARE_BYTES = 8  # after the last record, so that a word can be read from any


class GraphMove(NamedTuple):
    """One move. Here a grid has the core's three axes: see long_axes() in moves.py."""

    given_offset: Move  # along the user's axes, for pickles and pictures
    # Zeros if the move is too long for the grid, and so never possible. Along an axis that wraps,
    # it is 0 or more, and less than the side.
    offset: Move
    may_wrap: bool  # whether it goes along such an axis
    # Broadcast to the grid's shape, and read at the cell that the move leaves: integers, or floats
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
    wraps: tuple[bool, ...]  # for each of the three axes
    forward: Portals
    backward: Portals

    quickest: float  # the minutes of the quickest move or portal that is not free; or 1
    # For A*: no move or portal takes less than this for each cell that it covers, as counted by
    # the sum of its steps along the axes, or by the longest of those.
    per_manhattan: float
    per_chebyshev: float
