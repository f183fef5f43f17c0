"""Hands runs of plain text to the backend: in bounded pieces, and on threads."""

from __future__ import annotations

from ..._base.plain import Run
from ..._base.task import BOARDS, MINUTES, ROUTES, Task
from ..._core import backend
from ..._core.threads import PIECES_PER_THREAD, share, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..._text.reader import Consumer

_UNLIMITED = 1 << 62
# By the kind of answer, the most text in one run. A route can take ten times the memory of its
# text, and a tiny dungeon as an object far more.
_RUN_BYTES = {MINUTES: _UNLIMITED, ROUTES: 1 << 20, BOARDS: 1 << 16}
# Less text than this hardly pays for a thread and its scratch memory.
_PIECE_BYTES = {MINUTES: 1 << 20, ROUTES: 1 << 17, BOARDS: _UNLIMITED}


def solver(task: Task, threads: int = 1) -> Consumer:
    """Make the consumer of plain text that does this task."""
    return _Solver(task, thread_count(threads))


class _Solver:
    """Cuts the text at headers, and solves the pieces at once, assuming that all of it is plain.

    Whatever is solved beyond a dungeon that is not plain is wasted. So each call looks only twice
    as far ahead as the one before it got.
    """

    def __init__(self, task: Task, threads: int) -> None:
        self._solve_run = backend.core.solve_run
        self._task = task
        self._threads = threads
        self._piece_bytes = _PIECE_BYTES[task.kind]
        self._lookahead = _UNLIMITED  # in bytes

    def __call__(self, text: bytes, begin: int, end: int) -> Run:
        if end - begin > _RUN_BYTES[self._task.kind]:
            end = _header_after(text, begin + _RUN_BYTES[self._task.kind], end)
        if self._threads == 1 or end - begin < self._piece_bytes:
            return self._solve_run(text, begin, end, None, self._task)
        return self._solve_on_threads(text, begin, end)

    def _solve_on_threads(self, text: bytes, begin: int, end: int) -> Run:
        cuts = self._cuts(text, begin, end)
        runs: dict[int, Run] = {}

        def solve_piece(piece: int, stop: list[bool]) -> None:
            for other, run in runs.copy().items():  # other threads add to it
                if other < piece and run.end != cuts[other + 1]:
                    return  # an earlier piece stopped short, so this one would be wasted
            try:
                runs[piece] = self._solve_run(text, cuts[piece], cuts[piece + 1], stop, self._task)
            except MemoryError:
                # A later piece is tried again by a later call, once the answers before it are out.
                if piece == 0:
                    raise

        share(solve_piece, range(len(cuts) - 1), self._threads)
        whole = _joined(runs, cuts)
        self._lookahead = 2 * max(whole.end - begin, self._piece_bytes)
        return whole

    def _cuts(self, text: bytes, begin: int, end: int) -> list[int]:
        """Where each piece begins, and where the last one ends."""
        size = min(end - begin, self._lookahead)
        count = max(1, min(size // self._piece_bytes, self._threads * PIECES_PER_THREAD))
        ends = {_header_after(text, begin + size * (i + 1) // count, end) for i in range(count)}
        return sorted({begin, *ends})


def _joined(runs: dict[int, Run], cuts: list[int]) -> Run:
    """The runs of the first pieces as one, up to the first gap."""
    whole = Run([], cuts[0], 0, (0, 0, 0))
    for piece, cut in enumerate(cuts):
        run = runs.get(piece)
        if whole.end != cut or run is None or not run.results:
            break
        whole.results += run.results
        whole.lines += run.lines
        whole.end = run.end
        whole.last_shape = run.last_shape
        whole.shapes += run.shapes
        whole.lengths += run.lengths
        whole.cells += run.cells
    return whole


def _header_after(text: bytes, at: int, end: int) -> int:
    """Where the next header begins, or `end`. In plain text only a header has a space."""
    line_end = text.find(b"\n", at, end)
    if line_end < 0:
        return end
    space = text.find(b" ", line_end, end)
    if space < 0:
        return end
    return text.rfind(b"\n", line_end, space) + 1
