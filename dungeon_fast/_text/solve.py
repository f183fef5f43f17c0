"""From dungeon text to the minutes, and from those to the judge's line."""

from __future__ import annotations

import os
from collections.abc import Iterator
from math import inf
from typing import TYPE_CHECKING, Any

from .._core import backend
from .._core.contract import Run, Task
from .decoding import READ_SIZE, File, Readable, as_bytes, descriptor_of, opened, pieces_of
from .grammar import CELLS
from .reader import Reader
from .solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Buffer

_SHORT_TEXT = 1 << 12  # bytes
_DEFAULT_TASK = Task()


def solve_text(text: str | Buffer, *, strict: bool = False, threads: int = 1) -> list[int | None]:
    """Find the minutes to escape from each dungeon in a text.

    Parameters
    ----------
    text : str or bytes-like
        Each dungeon is a header "levels rows columns" and then its levels, with a blank line
        after each. "#" is rock, "." is open, "S" is the start and "E" an exit. A line "0 0 0"
        ends the text, and may be left out. Line ends, spacing and letter case may vary.
    strict : bool, default False
        Accept only the exact form and the limits of the problem's statement, to validate test data.
    threads : int, default 1
        How many threads share the dungeons. 0 uses every CPU. The answers keep their order.

    Returns
    -------
    list of int or None
        For each dungeon the minutes, without diagonals, or None if there is no way out.

    Raises
    ------
    InputError
        If the text is malformed, or another header follows "0 0 0".

    Examples
    --------
    >>> from dungeon_fast import solve_text
    >>> solve_text("1 2 3\\nS#E\\n...\\n\\n1 1 3\\nS#E\\n\\n0 0 0\\n")
    [4, None]
    """
    # A short plain text is solved in less time than it takes to set up a Reader.
    is_short = isinstance(text, (str, bytes)) and len(text) < _SHORT_TEXT
    if is_short and type(threads) is int and threads == 1 and not strict:
        data = as_bytes(text)
        run = backend.core.solve_run(data, 0, len(data), None, _DEFAULT_TASK)
        if run.results and data[run.end :].rstrip() in (b"", b"0 0 0"):
            return run.results
    return results_of_text(text, Solver(Task(is_strict=strict), threads))


def solve_file(file: File, *, strict: bool = False, threads: int = 1) -> Iterator[int | None]:
    """Find the minutes to escape from each dungeon in a file, which may be larger than memory.

    Parameters
    ----------
    file : str, path-like or file object
        A path, or an open file, binary or text, in the format of `solve_text`. It is read as the
        answers are asked for. A path is opened at once, and closed with the iterator.
    strict, threads : optional
        As for `solve_text`.

    Yields
    ------
    int or None
        As `solve_text` lists them. An InputError comes after every answer before the fault.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast import solve_file
    >>> list(solve_file(StringIO("1 1 3\\nS.E\\n\\n1 1 3\\nS#E\\n")))
    [2, None]
    """
    return results_of_file(file, Solver(Task(is_strict=strict), threads))


def format_answer(minutes: float | None) -> str:
    """Spell an answer as the online judge expects it.

    Parameters
    ----------
    minutes : int, float or None
        None, TRAPPED and infinity all mean that there is no way out. A float gets ten digits.

    Returns
    -------
    str
        The line, without a newline.

    Examples
    --------
    >>> from dungeon_fast import format_answer
    >>> format_answer(11), format_answer(None)
    ('Escaped in 11 minute(s).', 'Trapped!')
    """
    if minutes is None or minutes < 0 or minutes == inf:
        return "Trapped!"
    number = f"{minutes:d}" if isinstance(minutes, int) else f"{minutes:.10g}"
    return f"Escaped in {number} minute(s)."


def results_of_text(text: str | Buffer, solver: Solver) -> list[Any]:
    results: list[Any] = []
    for run in Reader(_pieces_of_text(text), solver).runs():
        if results:
            results += run.results
        else:  # often the only run, which is then not copied
            results = run.results
    return results


def _pieces_of_text(text: Any) -> Iterator[bytes]:
    """`bytes` is read in place. All else is copied in pieces, since it may be a huge mmap."""
    if isinstance(text, bytes):
        return iter([text])
    if isinstance(text, str):
        return (as_bytes(text[at : at + READ_SIZE]) for at in range(0, len(text), READ_SIZE))
    try:
        view = memoryview(text)
    except (TypeError, ValueError):
        cure = "for a path or an open file, use solve_file or parse_file"
        raise TypeError(
            f"text must be str or bytes-like, not {type(text).__name__}; {cure}"
        ) from None
    with view:  # a view that lived on would keep an mmap from closing
        if view.ndim == view.itemsize == 1:
            firsts = range(0, len(view), READ_SIZE)
            return (bytes(memoryview(text)[at : at + READ_SIZE]) for at in firsts)
        data = view.tobytes()
        if view.format == "O" or not data.translate(None, CELLS + b" \0"):
            raise TypeError(  # or else its rows would be read as one
                f"text is an array of shape {view.shape} with no line ends; for an array of"
                " letters, use a = a.astype(str) and Dungeon(a != '#', a == 'S', a == 'E')"
            )
    return iter([data])


def runs_of_file(file: Readable, solver: Solver) -> Iterator[Run]:
    descriptor = descriptor_of(file)
    is_terminal = descriptor is not None and os.isatty(descriptor)
    return Reader(pieces_of(file), solver, is_terminal).runs()


def results_of_file(file: File, solver: Solver) -> Iterator[Any]:
    def results() -> Iterator[Any]:
        with opened(file) as readable:
            yield
            for run in runs_of_file(readable, solver):
                yield from run.results

    # Run the generator up to its bare `yield`. A missing file is then reported by this call, and
    # the file is closed even if the caller drops the iterator without using it.
    iterator = results()
    next(iterator)
    return iterator
