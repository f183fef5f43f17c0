"""Describes which moves a grid allows (Moves), and how long they take (Weights)."""

from __future__ import annotations

from itertools import product

TYPE_CHECKING = False
if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Costs = NDArray[np.uint8 | np.float32 | np.float64]

Move = tuple[int, ...]  # what it adds to (level, row, column)

# In the order that routes prefer them. The middle one stays where it is.
CUBE: tuple[Move, ...] = tuple(product((-1, 0, 1), repeat=3))
NAMES = ("up", "", "down"), ("north", "", "south"), ("west", "", "east")  # of each axis's steps
# For 2D and 3D: each connectivity, and the most axes that its moves go along at once.
CONNECTIVITIES = {2: {4: 1, 8: 2}, 3: {6: 1, 18: 2, 26: 3}}


def long_axes(shape: tuple[int, ...]) -> list[int]:
    """The axes longer than 1. The core keeps only these, as the last of its three axes."""
    return [axis for axis, side in enumerate(shape) if side > 1]


def across_seam(position: int, step: int, side: int) -> int:
    """What a step of -1, 0 or 1 adds to a position, on an axis that wraps."""
    return (position + step) % side - position


class Moves:
    """A neighbourhood. In a grid with fewer than three axes, only moves along those count."""

    def __init__(
        self,
        most_axes: int,
        cuts_corners: bool,
        prefers_straight: bool = False,
        wrap: tuple[bool, ...] = (),
        shape: tuple[int, ...] = (),
    ) -> None:
        self.most_axes = most_axes  # that one move goes along
        self.cuts_corners = cuts_corners
        self.prefers_straight = prefers_straight
        self.wrap = wrap  # for each axis of `shape`, as the user chose; or empty if none does
        # The axes with a seam, which joins the last cell to the first, with a bit for each as in
        # Weights.lengths.
        self.seams = 0
        for bit, axis in enumerate(reversed(long_axes(shape))):
            if self.has_seam(axis, shape):
                self.seams |= 1 << bit
        self.table = [move for move in CUBE if 0 < sum(map(abs, move)) <= most_axes]
        self.bits = sum(1 << CUBE.index(move) for move in self.table)  # the table as a set

    def has_seam(self, axis: int, shape: tuple[int, ...]) -> bool:
        """To wrap a side of 1 or 2 adds no neighbour, so there every search can ignore it."""
        return bool(self.wrap) and self.wrap[axis] and shape[axis] > 2

    def rank(self, offset: Move) -> tuple[int, Move]:
        """Routes prefer the least. `offset` is what a move adds to a cell, across any seam."""
        axes = sum(step != 0 for step in offset)
        return (axes if self.prefers_straight else 0), offset

    def within(self, shape: tuple[int, ...]) -> list[Move]:
        """Those along the axes of `shape` that are longer than 1, with a step for each axis."""
        sides = (1, *shape)[-3:]
        flat_axes = [axis for axis, side in enumerate(sides) if side == 1]
        possible = [move for move in self.table if not any(move[axis] for axis in flat_axes)]
        return [move[-len(shape) :] for move in possible]

    def needs(self, move: Move) -> list[Move]:
        """The cells, beside the one that it leaves, that must be open for a move."""
        if self.cuts_corners:
            return [move]
        box = product(*({0, step} for step in move))  # the square or cube that it crosses
        return [part for part in box if any(part)]


STRAIGHT = Moves(1, cuts_corners=False)


class Weights:
    """How long moves take: their length times the cost of the cell that they enter."""

    def __init__(self) -> None:
        self.costs: Costs | None = None  # contiguous uint8, float32 or float64; None if all are 1
        self.cheapest = 1.0  # no open cell costs less, unless it is free
        self.has_free_cells = False
        self.averages_costs = False  # a move pays the mean of its two cells instead
        # Eight lengths, indexed by a bit for each axis that a move goes along: bit 0 is the last of
        # long_axes(), and bit 1 the one before. Where the neighbourhood has no such move, the entry
        # is a lower bound on the length of the moves that add up to it.
        self.lengths = [1.0] * 8
        # Whether each further axis adds no more to a move's length than the one before it did.
        # Then the shortest way across open ground takes the most diagonal moves that it can.
        self.is_concave = True
        # Whether it adds less, but something, as with straight lines. Then all others are longer.
        # It is set only if the differences are too large for rounding to hide.
        self.is_strictly_concave = False


def name_of(move: Move) -> str:
    return "-".join(names[step + 1] for names, step in zip(NAMES, move, strict=True) if step)
