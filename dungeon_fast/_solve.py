"""From dungeon text to the minutes."""

from __future__ import annotations

from ._backend import core
from ._layout import Extent, Form, run_size
from ._reader import read_file, read_text
from ._threads import share, split, thread_count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from typing_extensions import Buffer

    from ._reader import Consumer
    from ._source import File

_PIECE_BYTES = 1 << 18  # less text than this is solved before a thread has started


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
    if threads == 1:
        return core.solve_run

    def solve_run(text: bytes, offset: int, form: Form, run: list[Extent]) -> list[int | None]:
        if min(len(run), (len(text) - offset) // _PIECE_BYTES) < 2:
            return core.solve_run(text, offset, form, run)
        pieces = [run[part] for part in split(len(run), threads, run_size(run) // _PIECE_BYTES)]
        offsets = [offset]
        for piece in pieces[:-1]:
            offsets.append(offsets[-1] + run_size(piece))
        found: list[list[int | None]] = [[] for _ in pieces]

        def solve_piece(i: int, stop: list[bool]) -> None:
            try:
                found[i] = core.solve_run(text, offsets[i], form, pieces[i], stop)
            except MemoryError:  # it comes again in its turn, after the answers before it
                if i == 0:
                    raise

        share(solve_piece, len(pieces), threads)
        answers = []
        for piece, piece_answers in zip(pieces, found, strict=True):
            answers += piece_answers
            if len(piece_answers) < len(piece):
                break
        return answers

    return solve_run
