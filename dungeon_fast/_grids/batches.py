"""Many pairs on one map: in parts, on threads, and in an order that lets them share searches."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from math import ceil, prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._cells import Shape
from .._core.contract import Maps, Sharing, Stop
from .._core.threads import PIECES_PER_THREAD, share, thread_count
from .._rules import Rules
from .ends import IndexArray, checked_indices

Route = NDArray[np.int32] | None

_PART_CELLS = 1 << 18  # items times cells; below that, a search ends before a thread starts
_PART_ITEMS = 1 << 18  # the most in one call of the backend, which bounds the copies of their ends
_MATRIX_ITEMS = 1 << 17  # the most of a matrix to copy, unless more have one end in common
_FEW_PAIRS = 4  # the routes of so few are not worth sorting


def parts_of(count: int, shape: Shape, threads: int, most: int = _PART_ITEMS) -> list[slice]:
    """Cut so many searches on grids of that shape into even parts that are each worth a thread."""
    wanted = min(count * prod(shape) // _PART_CELLS, threads * PIECES_PER_THREAD)
    size = ceil(count / wanted) if threads > 1 and wanted > 1 else count
    size = max(min(size, most, _PART_ITEMS), 1)
    return [slice(first, min(first + size, count)) for first in range(0, count, size)]


def routes_of(
    maps: Maps, starts: NDArray[Any], exits: NDArray[Any], axes: int, sharing: Sharing, stop: Stop
) -> list[Route]:
    """One call of the backend, with a writable array for each route."""
    lengths = np.empty(len(starts), np.int32)
    coordinates = maps.routes(starts, exits, lengths, sharing, stop)
    cells = np.frombuffer(coordinates, np.int32).reshape(-1, axes).copy()
    bounds = pairwise([0, *lengths.cumsum(dtype=np.int64).tolist()])
    return [cells[first:end] if end > first else None for first, end in bounds]


class Pairs:
    """A caller's starts and exits, checked. They broadcast against each other."""

    def __init__(
        self,
        maps: Maps,
        shape: Shape,
        rules: Rules,
        ends: tuple[object, object],
        threads: int,
        is_nested: bool = False,
    ) -> None:
        self._maps = maps
        self._shape = shape
        self._rules = rules
        self._threads = thread_count(threads)
        self._starts = self._checked(ends[0], "starts", is_nested)
        self._exits = self._checked(ends[1], "exits", is_nested)
        if self._starts.shape != self._exits.shape:
            self._broadcast()

    def _checked(self, given: object, name: str, is_nested: bool) -> IndexArray:
        may_be_rock = self._rules.ignores_rock
        return checked_indices(
            self._maps, given, name, self._shape, may_be_rock, is_nested=is_nested
        )

    def _broadcast(self) -> None:
        starts, exits = self._starts, self._exits
        try:
            self._starts, self._exits = np.broadcast_arrays(starts, exits)
        except ValueError:
            raise ValueError(
                f"starts and exits do not broadcast: they have {starts.shape} and {exits.shape}"
                f" cells; give {len(starts)}, or one for all; for each start with each exit, pass"
                " starts[:, None] to escape_times"
            ) from None
        if self._starts.ndim == 1:
            self._starts, self._exits = self._starts.copy(), self._exits.copy()

    def escape_times(self) -> NDArray[Any]:
        """Answer the pairs in their order, and then sort any that the backend handed back."""
        minutes = np.empty(self._starts.shape, self._rules.dtype)
        if (
            minutes.ndim > 1
            and minutes.size > 0
            and 0 in self._starts.strides + self._exits.strides
        ):
            self._fill_matrix(minutes)
            return minutes
        if minutes.ndim > 1:
            self._starts, self._exits = self._starts.ravel(), self._exits.ravel()
        starts, exits, flat = self._starts, self._exits, minutes.ravel()
        if len(starts) * prod(self._shape) < _PART_CELLS:  # too small for threads, or to sort
            self._maps.minutes(starts, exits, flat, Sharing.BY_START, None)
            return minutes

        def answer(part: slice, stop: Stop) -> IndexArray:
            done = self._maps.minutes(starts[part], exits[part], flat[part], Sharing.UNSORTED, stop)
            return np.arange(part.start + done, part.stop)

        def answer_sorted(items: IndexArray, sharing: Sharing, stop: Stop) -> None:
            found = np.empty(len(items), minutes.dtype)
            self._maps.minutes(starts[items], exits[items], found, sharing, stop)
            flat[items] = found

        handed_back = share(answer, parts_of(len(flat), self._shape, self._threads), self._threads)
        self._run_sorted(answer_sorted, np.concatenate(handed_back))
        return minutes

    def routes(self) -> list[Route]:
        starts, exits, axes = self._starts, self._exits, len(self._shape)
        if len(starts) <= _FEW_PAIRS and (self._threads == 1 or len(starts) <= 1):
            return routes_of(self._maps, starts, exits, axes, Sharing.UNSORTED, None)
        routes: list[Route] = [None] * len(starts)

        def find(items: IndexArray, sharing: Sharing, stop: Stop) -> None:
            found = routes_of(self._maps, starts[items], exits[items], axes, sharing, stop)
            for item, route in zip(items.tolist(), found, strict=True):
                routes[item] = route

        self._run_sorted(find, np.arange(len(starts)))
        return routes

    def _run_sorted(
        self, job: Callable[[IndexArray, Sharing, Stop], None], items: IndexArray
    ) -> None:
        """Run `job` on these pairs, each grouped by its start or its exit, whichever more share."""
        if len(items) == 0:
            return
        by_exit = _times_each_occurs(self._exits[items]) > _times_each_occurs(self._starts[items])
        parts = [(part, Sharing.BY_START) for part in self._groups(items[~by_exit], self._starts)]
        parts += [(part, Sharing.BY_EXIT) for part in self._groups(items[by_exit], self._exits)]
        threads = min(self._threads, len(parts_of(len(items), self._shape, self._threads)))
        share(lambda part, stop: job(*part, stop), parts, threads)

    def _groups(self, items: IndexArray, ends: IndexArray) -> list[IndexArray]:
        """Sort the items by these ends, and cut them into parts only where the end changes."""
        items = items[np.argsort(ends[items], kind="stable")]
        keys = ends[items]
        parts = parts_of(len(items), self._shape, self._threads)
        cuts = {int(keys.searchsorted(keys[part.start])) for part in parts}
        return [items[first:end] for first, end in pairwise([*sorted(cuts), len(items)])]

    def _fill_matrix(self, minutes: NDArray[Any]) -> None:
        """The pairs are never all written out, but taken a few groups at a time.

        A group is the pairs that repeat one cell of the side that has fewer.
        """
        axes = range(minutes.ndim)
        repeats = [
            [axis for axis in axes if ends.strides[axis] == 0]
            for ends in (self._starts, self._exits)
        ]
        sizes = [prod(minutes.shape[axis] for axis in each) for each in repeats]
        side = int(sizes[1] > sizes[0])
        sharing = Sharing.BY_EXIT if side else Sharing.BY_START
        group = sizes[side]
        # Now the first axes number the groups, and the others the pairs in one. One more comes
        # first, so that there always is such an axis.
        order = [axis for axis in axes if axis not in repeats[side]] + repeats[side]
        sides = self._starts, self._exits
        shared, others, out = (
            each.transpose(order)[None] for each in (sides[side], sides[1 - side], minutes)
        )
        depth = out.ndim - len(repeats[side])
        commons = shared[(slice(None),) * depth + (0,) * len(repeats[side])].flatten()
        is_table = not any(others.strides[1:depth])  # every group has the same other ends
        row = others[(0,) * depth].flatten()
        is_in_place = is_table and out.flags.c_contiguous

        def answer(groups: slice, stop: Stop) -> None:
            at = np.unravel_index(np.arange(groups.start, groups.stop), out.shape[:depth])
            found = out.reshape(-1, group)[groups] if is_in_place else out[at]
            found = np.ascontiguousarray(found)
            ends = commons[groups], row if is_table else others[at].flatten()
            self._maps.minutes(ends[side], ends[1 - side], found.reshape(-1), sharing, stop)
            if not is_in_place:
                out[at] = found

        most = len(commons) if is_in_place else _MATRIX_ITEMS // group
        share(answer, parts_of(len(commons), self._shape, self._threads, most), self._threads)


def _times_each_occurs(cells: IndexArray) -> NDArray[np.intp]:
    if cells.max() < 4 * len(cells):  # then counting is far quicker than sorting
        return np.asarray(np.bincount(cells)[cells])
    _, kinds, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return np.asarray(counts[kinds])
