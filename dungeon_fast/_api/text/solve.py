"""From dungeon text to the minutes."""

from __future__ import annotations

from ..._base.plain import Run
from ..._core import backend
from ..._core.threads import PIECES_PER_THREAD, share, thread_count
from .files import read_file, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from typing_extensions import Buffer

    from ..._text.reader import Consumer
    from ..._text.source import File

_PIECE_BYTES = 1 << 20  # less text than this hardly pays for a thread and a fresh workspace


def solve_text(text: str | Buffer, *, strict: bool = False, threads: int = 1) -> list[int | None]:
    """The minutes to escape from each dungeon in `text`, or None where there is no way out.

    `strict` accepts only the statement's exact form. `threads=0` uses every CPU.
    """
    return read_text(text, solver(threads), strict)


def solve_file(file: File, *, strict: bool = False, threads: int = 1) -> Iterator[int | None]:
    """Like solve_text for a path or an open file, yielding the answers as it reads."""
    return read_file(file, solver(threads), strict)


def solver(threads: int) -> Consumer[int | None]:
    threads = thread_count(threads)
    return backend.core.solve_run if threads == 1 else _ThreadedSolver(threads)


class _ThreadedSolver:
    """Bets that the text is plain, and cuts it at headers.

    What is solved beyond a dungeon that is not plain is wasted. So after a lost bet it looks less
    far ahead, and then twice as far each time.
    """

    def __init__(self, threads: int) -> None:
        self._threads, self._reach = threads, 1 << 62

    def __call__(self, text: bytes, begin: int, end: int) -> Run[int | None]:
        size = min(end - begin, self._reach)
        count = max(1, min(size // _PIECE_BYTES, self._threads * PIECES_PER_THREAD))
        later = {_header_after(text, begin + size * (i + 1) // count, end) for i in range(count)}
        cuts = sorted({begin, *later})
        runs: dict[int, Run[int | None]] = {}

        def solve_piece(i: int, stop: list[bool]) -> None:
            if all(run.end == cuts[k + 1] for k, run in runs.copy().items() if k < i):
                try:
                    runs[i] = backend.core.solve_run(text, cuts[i], cuts[i + 1], stop)
                except MemoryError:  # it comes again in its turn, after the answers before it
                    if i == 0:
                        raise

        share(solve_piece, len(cuts) - 1, self._threads)
        whole: Run[int | None] = Run([], begin, 0, (0, 0, 0))
        for i, cut in enumerate(cuts):
            if whole.end == cut and (run := runs.get(i)) and run.results:
                whole.results += run.results
                whole.end, whole.last_shape = run.end, run.last_shape
                whole.lines += run.lines
        self._reach = 2 * max(whole.end - begin, _PIECE_BYTES)
        return whole


def _header_after(text: bytes, at: int, end: int) -> int:
    """In plain text only a header has a space. `end` if there is none."""
    line_end = text.find(b"\n", at, end)
    space = text.find(b" ", line_end, end) if line_end >= 0 else -1
    return text.rfind(b"\n", line_end, space) + 1 if space >= 0 else end
