"""`Dungeon.directions`, from the field of the minutes to the exits.

It is all NumPy, so every backend gives the same. Each move is tried for all cells at once, by
comparing two slices of the field. In a row of 5, the move east compares [0:4] with [1:5].

On an axis that wraps, a move across the seam, from the last cell to the first, needs other slices:
[4:5] with [0:1]. So such an axis is cut into three stretches, and the grid into blocks.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

from .._base.moves import Move, Moves, across_seam
from .checks.extra import NDArray, np

_NO_MATCH = -2  # equal to no value in a field

_Slices = tuple[slice, ...]


def directions(
    to_exit: NDArray[np.int32], exits: NDArray[np.int64], moves: Moves
) -> NDArray[np.int8]:
    """Each cell's first move towards an exit, given the distance field from the exits.

    Of the legal moves to a cell that is one minute nearer, the one that a route prefers is chosen.
    A cell that reaches no exit gets all zeros, as do `exits`, the indices at which routes end.
    """
    one_nearer = np.where(to_exit > 0, to_exit - 1, _NO_MATCH)
    one_nearer.put(exits, _NO_MATCH)
    steps = np.empty((*to_exit.shape, to_exit.ndim), np.int8)
    for block in _blocks(to_exit.shape, moves):
        chosen = np.zeros(to_exit.shape, np.uint8)  # for each cell, a row of `block.choices`
        for number, (origins, targets, corners) in enumerate(block.slices, 1):
            is_good = to_exit[targets] == one_nearer[origins]
            # A diagonal may need the cells beside it to be open. An open one would be connected to
            # the origin, and so would have a distance: the field can stand in for the mask.
            for corner in corners:
                is_good &= to_exit[corner] >= 0
            # This is `chosen[origins][is_good] = number`, without its slow branch for each cell.
            np.maximum(chosen[origins], is_good * np.uint8(number), out=chosen[origins])
        # With the default mode, `take` would write to a copy first.
        block.choices.take(chosen[block.cells], axis=0, out=steps[block.cells], mode="clip")
    return steps


class _Stretch(NamedTuple):
    """Positions along one axis, to all of which a step adds the same."""

    first: int
    end: int
    side: int  # of the whole axis
    has_seam: bool

    def offset(self, step: int) -> int:
        return across_seam(self.first, step, self.side) if self.has_seam else step

    def origins(self, step: int, displaced_by: int) -> slice:
        """The positions from which `step` stays inside the grid, displaced by another step.

        Displaced by 0, they are where the move begins, and displaced by `step`, where it ends.
        """
        first = max(self.first, -self.offset(step))
        end = min(self.end, self.side - self.offset(step))
        return slice(first + self.offset(displaced_by), end + self.offset(displaced_by))


def _stretches(shape: tuple[int, ...], axis: int, moves: Moves) -> list[_Stretch]:
    """The whole axis or, if it has a seam, its first cell, its last, and those between."""
    side = shape[axis]
    has_seam = moves.has_seam(axis, shape)
    cuts = (0, 1, side - 1, side) if has_seam else (0, side)
    return [_Stretch(first, end, side, has_seam) for first, end in pairwise(cuts)]


class _Block(NamedTuple):
    """A part of the grid whose cells all prefer their moves in the same order."""

    cells: _Slices
    choices: NDArray[np.int8]  # zeros, and then each move, with the preferred one last
    # For each move: the cells that it leads from, those that it leads to, and its other corners.
    slices: list[tuple[_Slices, _Slices, list[_Slices]]]


@lru_cache(maxsize=8)  # on a small grid, making the slices takes longer than using them
def _blocks(shape: tuple[int, ...], moves: Moves) -> list[_Block]:
    """One for the whole grid or, with seams, up to 27."""
    stretches = [_stretches(shape, axis, moves) for axis in range(len(shape))]
    return [_block(along, moves.within(shape), moves) for along in product(*stretches)]


def _block(along: tuple[_Stretch, ...], possible: list[Move], moves: Moves) -> _Block:
    """The block that has these stretches along its axes."""
    stay = (0,) * len(along)

    def rank(move: Move) -> tuple[int, Move]:
        return moves.rank(tuple(map(_Stretch.offset, along, move)))

    def origins(move: Move, displaced_by: Move) -> _Slices:
        return tuple(map(_Stretch.origins, along, move, displaced_by))

    ordered = sorted(possible, key=rank, reverse=True)
    slices = []
    for move in ordered:
        corners = [origins(move, corner) for corner in moves.needs(move) if corner != move]
        slices.append((origins(move, stay), origins(move, move), corners))
    return _Block(origins(stay, stay), np.array([stay, *ordered], np.int8), slices)
