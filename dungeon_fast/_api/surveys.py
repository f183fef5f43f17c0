"""What follows from whole fields of minutes. It is the same code on every backend."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

from .._base.moves import Move, Moves
from .checks.extra import NDArray, np

_UNBOUNDED = 2**31 - 1


def directions(to_exit: NDArray[np.int32], moves: Moves) -> NDArray[np.int8]:
    """Each cell's least move to a cell that is a minute nearer. The field has -1 for no way."""
    table = moves.within(to_exit.shape)
    chosen, nearer = np.zeros(to_exit.shape, np.uint8), np.where(to_exit > 0, to_exit - 1, -2)

    def moved(move: Move, by: Move) -> tuple[slice, ...]:
        """The cells from which `move` stays inside, shifted `by`."""
        ends = zip(to_exit.shape, move, by, strict=True)
        return tuple(slice((step < 0) + k, side - (step > 0) + k) for side, step, k in ends)

    for number, move in enumerate(reversed(table), 1):
        cells = moved(move, (0,) * len(move))
        is_right = to_exit[moved(move, move)] == nearer[cells]
        for part in set(moves.needs(move)) - {move}:  # such a cell has a way if it is open
            is_right &= to_exit[moved(move, part)] >= 0
        np.maximum(chosen[cells], is_right * np.uint8(number), out=chosen[cells])
    return np.array([(0,) * to_exit.ndim, *reversed(table)], np.int8).take(chosen, axis=0)


def farthest_pair(
    labels: NDArray[np.int32], field_from: Callable[[Any], NDArray[np.int32]]
) -> tuple[int, int, int] | None:
    """Two indices and their minutes, by bounding each cell's minutes to its farthest.

    A cell is a candidate while it might end a longer route than the best so far. Both ends of such
    a route are candidates, so a field bounds it by the way to the field's source plus the way from
    there to the farthest candidate. Sources take turns: the likeliest candidate, to raise the best,
    and the most central cell, to lower the bounds. One field serves a source in every region.
    """
    cells = np.flatnonzero(labels).astype(np.int64, copy=False)
    cells = cells[np.argsort(labels.take(cells), kind="stable")]
    sizes = np.bincount(labels.take(cells))[1:]
    lower, upper = np.zeros(len(cells), np.int64), np.repeat(sizes - 1, sizes)
    best = (int(cells[0]), int(cells[0]), 0) if len(cells) else None
    for turn in count():
        if not best or not (is_candidate := upper > best[2]).any():
            break
        is_live = np.logical_or.reduceat(is_candidate, np.cumsum(sizes) - sizes)
        kept, sizes = np.repeat(is_live, sizes), sizes[is_live]
        cells, lower, upper, is_candidate = (a[kept] for a in (cells, lower, upper, is_candidate))
        firsts = np.cumsum(sizes) - sizes
        sources = _first_of_most(-lower if turn % 2 else upper, firsts)
        minutes = field_from(cells[sources]).take(cells).astype(np.int64)
        if minutes[far := int(minutes.argmax())] > best[2]:
            ends = cells[sources[firsts.searchsorted(far, "right") - 1]], cells[far]
            best = int(min(ends)), int(max(ends)), int(minutes[far])
        farthest, reach = (
            np.repeat(np.maximum.reduceat(some, firsts), sizes)
            for some in (minutes, minutes * is_candidate)
        )
        lower = np.maximum(lower, np.maximum(minutes, farthest - minutes))
        upper = np.minimum(upper, minutes + reach)
        lower[sources], upper[sources] = _UNBOUNDED, 0
    return best


def _first_of_most(scores: NDArray[np.int64], firsts: NDArray[Any]) -> NDArray[np.int64]:
    """The position of the highest score in each stretch that begins at one of `firsts`."""
    ranks = scores * 2**31 + (_UNBOUNDED - np.arange(len(scores)))
    found: NDArray[np.int64] = _UNBOUNDED - np.maximum.reduceat(ranks, firsts) % 2**31
    return found
