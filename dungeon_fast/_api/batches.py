"""Runs a batch of queries in pieces, on threads: on one loaded map, or on a stack of maps."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import prod
from typing import TYPE_CHECKING, Any

from .._cells import cell_at
from .._core.sharing import Sharing
from .._core.threads import PIECES_PER_THREAD, share
from .checks.cells import in_rock
from .checks.ends import Indices
from .checks.extra import NDArray, np

if TYPE_CHECKING:
    from .._core.contract import Maps

    # Takes the maps for a part of the batch, that part, its ends, and the list that stops it.
    Job = Callable[[Maps, slice, list[Indices], list[bool]], object]
    # Takes the map, some items in sorted order, the end that they are sorted by, and that list.
    SortedJob = Callable[[Maps, Indices, Sharing, list[bool]], object]

_PIECE_CELLS = 1 << 18  # items times cells; below that, a search ends before a thread starts
STEP_ITEMS = 1 << 18  # the most in one call of the backend, which bounds the copies of their ends
_COUNTED_CELLS = 4  # for each end; with up to so many, counting is far quicker than sorting
_FEW_PAIRS = 4  # the routes of so few are not worth sorting


class Batch:
    """N queries. `ends` is their starts, their exits or both, as the question needs.

    Each is N indices or, only for a stack, N masks.

    Each thread takes a piece of them at a time, and passes it to the backend in parts of at most
    `step` items. `maps_for` gives the maps for such a part.
    """

    def __init__(
        self,
        maps_for: Callable[[slice], Maps],
        shape: tuple[int, ...],
        ends: list[NDArray[Any]],
        threads: int,
        step: int = STEP_ITEMS,
        *,
        may_share: bool = True,
    ) -> None:
        self.shape = shape
        self.count = len(ends[0])
        self._maps_for = maps_for
        self._ends = ends
        self._threads = threads
        self._step = step
        self._may_share = may_share  # searches, as pairs of cells on one map can

    @classmethod
    def on_grid(
        cls,
        maps: Maps,
        shape: tuple[int, ...],
        pairs: list[Indices],
        ignores_rock: bool,
        threads: int,
    ) -> Batch:
        """`pairs` is N starts and N exits."""
        if not ignores_rock:
            for name, cells in zip(("starts", "exits"), pairs, strict=True):
                check_open(cells, name, shape, lambda _, some: np.frombuffer(maps.mask(some), bool))
        return cls(lambda _: maps, shape, pairs, threads)

    def _pieces(self, count: int) -> list[slice]:
        return pieces_for(count, self.shape, self._threads)

    def _run(self, job: Job) -> None:
        """Call `job` for every part of the batch."""
        pieces = self._pieces(self.count)

        def run_piece(i: int, stop: list[bool]) -> None:
            for part in steps(pieces[i], self._step):
                if stop:
                    return
                ends = [np.ascontiguousarray(each[part]) for each in self._ends]
                job(self._maps_for(part), part, ends, stop)

        share(run_piece, range(len(pieces)), self._threads)

    def fields(self, limit: float, fill: float, out: NDArray[Any]) -> None:
        def fill_part(maps: Maps, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            maps.fields(ends[0], out[part], limit, fill, stop=stop)

        self._run(fill_part)

    def directions(self) -> NDArray[np.int8]:
        out = np.empty((self.count, *self.shape, len(self.shape)), np.int8)

        def fill_part(maps: Maps, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            maps.directions(ends[0], out[part], stop)

        self._run(fill_part)
        return out

    def routes(self) -> list[NDArray[np.int32] | None]:
        if self._may_share and self.count > _FEW_PAIRS:
            return self._routes_sorted()
        routes: list[NDArray[np.int32] | None] = [None] * self.count

        def find(maps: Maps, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            starts, exits = ends
            lengths = np.empty(len(starts), np.int32)
            routes[part] = self._cut_up(maps.routes(starts, exits, lengths, stop), lengths)

        self._run(find)
        return routes

    def _routes_sorted(self) -> list[NDArray[np.int32] | None]:
        routes: list[NDArray[np.int32] | None] = [None] * self.count
        starts, exits = self._ends

        def find(maps: Maps, items: Indices, sharing: Sharing, stop: list[bool]) -> None:
            lengths = np.empty(len(items), np.int32)
            found = maps.routes(starts[items], exits[items], lengths, stop, sharing=sharing)
            for item, route in zip(items.tolist(), self._cut_up(found, lengths), strict=True):
                routes[item] = route

        self._run_sorted(find, np.arange(self.count, dtype=np.int64))
        return routes

    def _cut_up(
        self, coordinates: bytes, lengths: NDArray[np.int32]
    ) -> list[NDArray[np.int32] | None]:
        """What the backend's `routes` gave, as a writable array for each route."""
        cells = np.frombuffer(coordinates, np.int32).reshape(-1, len(self.shape)).copy()
        bounds = pairwise([0, *lengths.cumsum(dtype=np.int64).tolist()])
        return [cells[first:end] if end > first else None for first, end in bounds]

    def escape_times(self, dtype: str) -> NDArray[Any]:
        """Answer the pairs in their order, and then sort any that the backend handed back."""
        minutes = np.empty(self.count, dtype)
        handed_back: list[Indices] = []
        is_small = self.count * prod(self.shape) < _PIECE_CELLS
        # Sorting a small batch takes longer than it could save, and BY_START hands nothing back.
        sharing = Sharing.BY_START if is_small else Sharing.UNSORTED

        def answer(maps: Maps, part: slice, ends: list[Indices], stop: list[bool]) -> None:
            starts, exits = ends
            done = maps.minutes(starts, exits, minutes[part], sharing, stop)
            if done < len(starts):
                handed_back.append(np.arange(part.start + done, part.stop, dtype=np.int64))

        self._run(answer)
        if handed_back:
            self._answer_sorted(np.concatenate(handed_back), minutes)
        return minutes

    def _answer_sorted(self, items: Indices, minutes: NDArray[Any]) -> None:
        starts, exits = self._ends

        def answer(maps: Maps, part: Indices, sharing: Sharing, stop: list[bool]) -> None:
            found = np.empty(len(part), minutes.dtype)
            maps.minutes(starts[part], exits[part], found, sharing, stop)
            minutes[part] = found

        self._run_sorted(answer, items)

    def _run_sorted(self, job: SortedJob, items: Indices) -> None:
        """Run `job` on the pairs, each grouped by its start or its exit, whichever more share."""
        maps = self._maps_for(slice(0, self.count))  # one map: the pairs of a stack share nothing
        starts, exits = self._ends
        by_exit = _times_each_occurs(exits[items]) > _times_each_occurs(starts[items])
        jobs = [(piece, Sharing.BY_START) for piece in self._sorted_pieces(items[~by_exit], starts)]
        jobs += [(piece, Sharing.BY_EXIT) for piece in self._sorted_pieces(items[by_exit], exits)]

        def run_piece(i: int, stop: list[bool]) -> None:
            piece, sharing = jobs[i]
            for part in steps(slice(0, len(piece)), self._step):
                if stop:
                    return
                job(maps, piece[part], sharing, stop)

        # A batch that is too small for threads may still have a piece of each kind.
        share(run_piece, range(len(jobs)), min(self._threads, len(self._pieces(len(items)))))

    def _sorted_pieces(self, items: Indices, ends: Indices) -> list[Indices]:
        """Sort the items by these ends, and cut them up only where the end changes."""
        if not len(items):
            return []
        items = items[np.argsort(ends[items], kind="stable")]
        keys = ends[items]
        cuts = {int(keys.searchsorted(keys[piece.start])) for piece in self._pieces(len(items))}
        return [items[first:end] for first, end in pairwise([*sorted(cuts), len(items)])]


def pieces_for(count: int, shape: tuple[int, ...], threads: int) -> list[slice]:
    """Cut so many searches on grids of that shape into pieces that are worth a thread."""
    pieces = min(count, count * prod(shape) // _PIECE_CELLS, threads * PIECES_PER_THREAD)
    if threads <= 1 or pieces <= 1:
        return [slice(0, count)]
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]


def check_open(
    cells: Indices,
    name: str,
    shape: tuple[int, ...],
    mask_at: Callable[[slice, Indices], NDArray[np.generic]],
) -> None:
    """Refuse an end in rock. `name` is "starts" or "exits".

    `mask_at(part, cells)` is non-zero where the cells of those items are open.
    """
    for part in steps(slice(0, len(cells)), STEP_ITEMS):
        found = mask_at(part, np.ascontiguousarray(cells[part]))
        if not found.all():
            item = part.start + int((found == 0).argmax())
            end = name.removesuffix("s")
            raise in_rock(f"item {item}: {end}", cell_at(int(cells[item]), shape))


def _times_each_occurs(cells: Indices) -> NDArray[np.intp]:
    if cells.max() < _COUNTED_CELLS * len(cells):
        return np.asarray(np.bincount(cells)[cells])
    _, kinds, counts = np.unique(cells, return_inverse=True, return_counts=True)
    return np.asarray(counts[kinds])


def steps(whole: slice, step: int) -> Iterator[slice]:
    """Cut a slice into parts of `step` items, and perhaps a shorter last one."""
    firsts = range(whole.start, whole.stop, step)
    return (slice(first, min(first + step, whole.stop)) for first in firsts)
