"""Hands plain text to the backend: under which task, in bounded runs, and on threads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import inf, prod, sqrt
from time import perf_counter

from .._cells import MAX_CELLS, Cell
from .._core import backend
from .._core.contract import BOARDS, MINUTES, PLAIN_HEADER, ROUTES, Run, Task
from .._core.threads import PIECES_PER_THREAD, share, thread_count
from .._rules import CUBE, Rules

_UNLIMITED = 1 << 62
# By the kind of answer, the most text in one run. A route can take ten times the memory of its
# text, and a tiny dungeon as an object far more.
_RUN_BYTES = {MINUTES: _UNLIMITED, ROUTES: 1 << 20, BOARDS: 1 << 16}
# Less text than this hardly pays for a thread and its scratch memory.
_PIECE_BYTES = {MINUTES: 1 << 20, ROUTES: 1 << 17, BOARDS: 1 << 16}
_LEAST_SHARED_SECONDS = 0.003  # in a quicker run, to start the threads costs more than they save
_MOST_BYTES_A_CELL = 5  # of plain text: the cell, its CRLF, and a blank line


class Solver:
    """Cuts the text at headers, and solves the pieces at once, assuming that all of it is plain.

    Whatever is solved beyond a dungeon that is not plain is wasted. So each call looks only twice
    as far ahead as the one before it got.
    """

    def __init__(self, task: Task, threads: int = 1) -> None:
        self.task = task
        self._solve_run = backend.core.solve_run
        self._threads = thread_count(threads)
        self._lookahead = _UNLIMITED  # in bytes
        self._seconds_a_byte = inf  # in the last run that was long enough to share

    def solve(self, text: bytes, begin: int = 0) -> Run:
        """Answer the dungeons from `begin` on, up to the first that is not plain or is refused."""
        header = PLAIN_HEADER.match(text, begin)
        if header is None:
            return Run([], begin)
        first_size = len(header[0]) + _MOST_BYTES_A_CELL * prod(map(int, header[0].split()))
        size = max(min(self._lookahead, _RUN_BYTES[self.task.kind]), first_size)
        end = min(begin + size, len(text))
        piece_bytes = _PIECE_BYTES[self.task.kind]
        count = min((end - begin) // piece_bytes, self._threads * PIECES_PER_THREAD)
        is_long = count > 1 and self._threads > 1
        started = perf_counter()
        if is_long and (end - begin) * self._seconds_a_byte > _LEAST_SHARED_SECONDS:
            run = self._solve_in_pieces(text, begin, end, count)
        else:
            run = self._solve_run(text, begin, end, None, self.task)
        if is_long:
            self._seconds_a_byte = (perf_counter() - started) / max(run.end - begin, 1)
        self._lookahead = 2 * max(run.end - begin, piece_bytes)
        return run

    def _solve_in_pieces(self, text: bytes, begin: int, end: int, count: int) -> Run:
        cuts = {begin, end}
        for first, last in pairwise(begin + (end - begin) * i // count for i in range(count)):
            space = text.rfind(b" ", first, last)  # in plain text only a header has a space
            cuts.add(max(text.rfind(b"\n", first, max(space, first)) + 1, begin))
        pieces = list(pairwise(sorted(cuts)))

        def solve_piece(piece: tuple[int, int], stop: list[bool]) -> Run:
            try:
                return self._solve_run(text, *piece, stop, self.task)
            except MemoryError:
                if piece[0] == begin:
                    raise
                return Run([], piece[0])  # the answers before it come out first

        whole, *later_runs = share(solve_piece, pieces, self._threads)
        for (first, _), run in zip(pieces[1:], later_runs, strict=True):
            if whole.end != first:
                break
            whole.extend(run)
        return whole


def task_for(
    starts: list[Cell],
    exits: list[Cell],
    connectivity: int | None,
    cut_corners: bool,
    true_lengths: bool,
    wants_routes: bool,
) -> Task:
    """The task for the command's flags. Cells and connectivities in 2D fit only a single level."""
    most_axes = {8: 2, 18: 2, 26: 3}.get(connectivity or 6, 1)
    rules = Rules(most_axes, cut_corners, prefer_straight=not true_lengths)
    if true_lengths:
        counts = [axes.bit_count() for axes in range(8)]
        lengths = tuple(map(sqrt if most_axes > 1 else float, counts))
        rules = rules._replace(lengths=lengths, is_strictly_concave=True)
    is_flat = connectivity in (4, 8) or any(len(cell) == 2 for cell in (*starts, *exits))
    return Task(
        ROUTES if wants_routes else MINUTES,
        rules=rules,
        starts=[(0, *cell)[-3:] for cell in starts],
        exits=[(0, *cell)[-3:] for cell in exits],
        most_levels=1 if is_flat else MAX_CELLS,
    )


def legs_of(cells: bytes, lengths: bytes, axes: int) -> tuple[Iterator[str], bytes]:
    """The legs of routes in words, such as "east 4", and an int32 count for each route."""
    legs, counts = backend.core.legs(cells, lengths, axes)
    return map(_name_of_leg, memoryview(legs).cast("q")), counts


@lru_cache(1 << 12)
def _name_of_leg(leg: int) -> str:
    length, move = divmod(leg, len(CUBE))
    names = ("up", "", "down"), ("north", "", "south"), ("west", "", "east")
    parts = (own[step + 1] for own, step in zip(names, CUBE[move], strict=True) if step)
    return f"{'-'.join(parts)} {length}"
