"""Checks the minutes of a GridGraph where they count, and finds the lower bounds for its search."""

from __future__ import annotations

from math import inf, prod
from typing import Any

from ..._base.moves import Move
from ..checks.extra import NDArray, np
from ..checks.weights import MOST_MINUTES
from .given_moves import GivenMove, too_slow


class Bounds:
    """The last three fields of a Graph (_base/graph.py), or inf while nothing has set them."""

    def __init__(self, shape: tuple[int, ...], wrap: tuple[bool, ...]) -> None:
        self._shape = shape
        self._wrap = wrap
        self.quickest = inf
        self.per_manhattan = inf
        self.per_chebyshev = inf

    def add_move(
        self, move: GivenMove, offset: Move | None, is_possible: NDArray[np.bool_]
    ) -> None:
        if offset is None or not is_possible.any():
            return
        used = move.minutes
        if used.size > 1:
            used = np.broadcast_to(used, self._shape)[is_possible]
        least = float(used.min())
        if not least >= 0:
            raise _bad_minutes(move, is_possible)
        if float(used.max()) > MOST_MINUTES / prod(self._shape):
            raise too_slow(f"moves[{move.offset}]")
        self._add_quickest(used)
        self._add_steps(np.array([offset]), np.array([least]))

    def add_portals(
        self, begins: NDArray[np.int64], ends: NDArray[np.int64], minutes: NDArray[np.float64]
    ) -> None:
        if len(minutes) > 0:
            self._add_quickest(minutes)
            cells = (np.transpose(np.unravel_index(each, self._shape)) for each in (ends, begins))
            self._add_steps(np.subtract(*cells), minutes)

    def _add_quickest(self, minutes: NDArray[Any]) -> None:
        paid = minutes if minutes.min() > 0 else minutes[minutes > 0]
        if paid.size > 0:
            self.quickest = min(self.quickest, float(paid.min()))

    def _add_steps(self, offsets: NDArray[Any], minutes: NDArray[np.float64]) -> None:
        """For each row of `offsets`, the fewest minutes that it takes."""
        gaps = abs(offsets)
        gaps = np.where(self._wrap, np.minimum(gaps, self._shape - gaps), gaps)
        moves_on = gaps.any(axis=1)
        gaps = gaps[moves_on]
        minutes = minutes[moves_on]
        self.per_manhattan = float((minutes / gaps.sum(axis=1)).min(initial=self.per_manhattan))
        self.per_chebyshev = float((minutes / gaps.max(axis=1)).min(initial=self.per_chebyshev))


def _bad_minutes(move: GivenMove, is_possible: NDArray[np.bool_]) -> ValueError:
    minutes = np.broadcast_to(move.minutes, is_possible.shape)
    is_bad = is_possible & ~(minutes >= 0)
    cell = tuple(map(int, np.unravel_index(is_bad.argmax(), is_bad.shape)))
    return ValueError(
        f"moves[{move.offset}] takes {minutes[cell]} minutes from the cell {cell};"
        " give 0 or more, or inf to bar the move"
    )
