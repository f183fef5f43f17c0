"""Runs a batch of queries in pieces, on threads: on one loaded grid, or on a stack of grids."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any

from .._base.moves import Moves
from .._base.shape import cell_at
from .._core import backend
from .._core.threads import share, split, thread_count
from .checks.arrays import STEP, as_mask
from .checks.cells import in_rock
from .checks.ends import Indices, batch_indices
from .checks.extra import NDArray, np

if TYPE_CHECKING:
    from .._core.contract import LoadedGrid

_PIECE_CELLS = 1 << 18  # items times cells; below that, a search ends before a thread starts
_STEP_ITEMS = 1 << 18  # bounds the copies of their ends


class Batch:
    """`grid` serves all items if there is one, and else `stack` has a grid for each."""

    def __init__(self, shape: tuple[int, ...], ends: list[Indices], threads: int) -> None:
        self.shape, self.ends, self.threads, self.count = shape, ends, threads, len(ends[0])
        self.grid: LoadedGrid | None = None
        self.stack: Callable[[slice], Any]
        self.step = _STEP_ITEMS

    @classmethod
    def on_grid(
        cls, grid: LoadedGrid, shape: tuple[int, ...], ends: dict[str, Any], threads: int
    ) -> Batch:
        threads = thread_count(threads)
        batch = cls(shape, batch_indices(ends, shape), threads)
        batch.grid = grid
        batch._check_ends(lambda _, cells: np.frombuffer(grid.are_open(cells), bool))
        return batch

    @classmethod
    def on_stack(
        cls, stack: NDArray[Any], moves: Moves, ends: dict[str, Any], threads: int
    ) -> Batch:
        threads, shape = thread_count(threads), stack.shape[1:]
        batch = cls(shape, batch_indices(ends, shape, len(stack)), threads)
        batch._check_ends(lambda part, cells: _one_of_each(stack[part], cells))
        if len(stack) > 1 and stack.strides[0] == 0:  # one map, broadcast
            batch.grid = backend.core.load(as_mask(stack[0]), shape, moves)
        else:
            batch.stack = lambda part: backend.core.stack(as_mask(stack[part]), shape, moves)
            if stack.itemsize > 1 or not stack.flags.c_contiguous:
                batch.step = min(batch.step, max(1, STEP // prod(shape)))  # it must be converted
        return batch

    def _check_ends(self, are_open: Callable[[slice, Indices], NDArray[Any]]) -> None:
        for name, ends in zip(("start", "exit"), self.ends, strict=False):
            for part in _steps(slice(0, self.count), _STEP_ITEMS):
                if not (found := are_open(part, np.ascontiguousarray(ends[part]))).all():
                    item = part.start + int((found == 0).argmax())
                    raise in_rock(f"item {item}: {name}", cell_at(int(ends[item]), self.shape))

    def _pieces(self, count: int) -> list[slice]:
        return split(count, self.threads, count * prod(self.shape) // _PIECE_CELLS)

    def _run(self, job: Callable[[Any, slice, list[Indices], list[bool]], object]) -> None:
        """Call `job(grids, part, their ends, stop)` for every part of the batch."""
        pieces = self._pieces(self.count)

        def run_piece(i: int, stop: list[bool]) -> None:
            for part in _steps(pieces[i], self.step):
                if not stop:
                    ends = [np.ascontiguousarray(each[part]) for each in self.ends]
                    job(self.grid or self.stack(part), part, ends, stop)

        share(run_piece, len(pieces), self.threads)

    def fields(self, limit: int, fill: int, out: NDArray[np.int32]) -> None:
        self._run(lambda grids, part, ends, stop: grids.fields(*ends, limit, fill, out[part], stop))

    def routes(self) -> list[NDArray[np.int32] | None]:
        routes: list[NDArray[np.int32] | None] = [None] * self.count

        def find(grids: Any, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            lengths = np.empty(len(ends[0]), np.int32)
            found = np.frombuffer(grids.routes(*ends, lengths, stop), np.int32)
            cells = np.empty((len(found), len(self.shape)), np.int32)
            for axis in reversed(range(len(self.shape))):  # unravel_index divides in 64 bits
                rest = found // self.shape[axis]
                cells[:, axis], found = found - rest * self.shape[axis], rest
            bounds = pairwise([0, *lengths.cumsum(dtype=np.int64).tolist()])
            routes[part] = [cells[first:end] if end > first else None for first, end in bounds]

        self._run(find)
        return routes

    def escape_times(self, dtype: str) -> NDArray[Any]:
        minutes = np.empty(self.count, dtype)
        if not self.grid:
            self._run(
                lambda grids, part, ends, stop: grids.escape_times(*ends, minutes[part], stop)
            )
            return minutes
        is_small, left = self.count * prod(self.shape) < _PIECE_CELLS, []

        def answer(grid: Any, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            done = grid.escape_times(*ends, minutes[part], is_small, False, stop)
            if part.start + done < part.stop:
                left.append(np.arange(part.start + done, part.stop))

        self._run(answer)
        if left:
            self._answer_in_groups(self.grid, np.concatenate(left), minutes)
        return minutes

    def _answer_in_groups(self, grid: LoadedGrid, items: Indices, minutes: NDArray[Any]) -> None:
        """Each pair goes with the others of its start or of its exit, whichever are more."""
        starts, exits = (each[items] for each in self.ends)
        by_exit = _sharers(exits) > _sharers(starts)
        jobs = []
        for chosen, sources, targets in ((~by_exit, starts, exits), (by_exit, exits, starts)):
            order = np.flatnonzero(chosen)[np.argsort(sources[chosen], kind="stable")]
            shared = sources[order]
            cuts = {
                shared.searchsorted(shared[p.start]) for p in self._pieces(len(order)) if p.stop
            }
            for first, end in pairwise([*sorted(cuts), len(order)]):
                part = order[first:end]
                jobs.append((items[part], sources[part], targets[part], chosen is by_exit))

        def answer(i: int, stop: list[bool]) -> None:
            part, sources, targets, is_backward = jobs[i]
            found = np.empty(len(part), minutes.dtype)
            grid.escape_times(sources, targets, found, True, is_backward, stop)
            minutes[part] = found

        share(answer, len(jobs), self.threads)


def _sharers(cells: Indices) -> NDArray[Any]:
    _, kinds, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return np.asarray(counts[kinds])


def _steps(whole: slice, step: int) -> Iterator[slice]:
    firsts = range(whole.start, whole.stop, step)
    return (slice(first, min(first + step, whole.stop)) for first in firsts)


def _one_of_each(stack: NDArray[Any], indices: Indices) -> NDArray[Any]:
    """The cell at `indices[i]` of grid `i`, for each grid."""
    if stack.flags.c_contiguous:  # spares the divisions
        return np.asarray(stack.reshape(len(stack), -1)[np.arange(len(stack)), indices])
    return np.asarray(stack[(np.arange(len(stack)), *np.unravel_index(indices, stack.shape[1:]))])
