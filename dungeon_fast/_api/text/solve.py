"""From dungeon text to the minutes."""

from __future__ import annotations

from ..._base.plain import Run
from ..._core import backend
from ..._core.threads import PIECES_PER_THREAD, share, thread_count
from .files import read_file, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from typing_extensions import Buffer

    from ..._core.contract import Spell, Stop
    from ..._text.reader import Consumer
    from ..._text.source import File

_PIECE_BYTES = 1 << 20  # less text than this hardly pays for a thread and its scratch memory
_UNLIMITED = 1 << 62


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
        If the text is malformed.
    TypeError
        If `text` is not text, such as a Path or an array of letters without line ends.
    ValueError
        If `threads` is negative.

    Warns
    -----
    UserWarning
        If text follows the closing line "0 0 0", or a drawing with no header and no "." has evenly
        spaced cells. That text and those spaces are ignored.

    Examples
    --------
    >>> from dungeon_fast import solve_text
    >>> solve_text("1 2 3\\nS#E\\n...\\n\\n1 1 3\\nS#E\\n\\n0 0 0\\n")
    [4, None]
    """
    return read_text(text, solver(threads), strict)


def solve_file(file: File, *, strict: bool = False, threads: int = 1) -> Iterator[int | None]:
    """Find the minutes to escape from each dungeon in a file.

    The file is read as the answers are asked for, so it may be larger than memory.

    Parameters
    ----------
    file : str, path-like or file object
        A path, or an open file, binary or text, in the format that `solve_text` describes. A path
        is opened at once, and closed when the iterator ends or is dropped. An open file stays open.
    strict : bool, default False
        Accept only the exact form and the limits of the problem's statement, to validate test data.
    threads : int, default 1
        How many threads share the dungeons. 0 uses every CPU. The answers keep their order.

    Yields
    ------
    int or None
        For each dungeon the minutes, without diagonals, or None if there is no way out.

    Raises
    ------
    InputError
        If the text is malformed, once everything before the fault has been yielded.
    OSError
        If the file cannot be opened or read.
    TypeError
        If `file` is neither a path nor a file.
    ValueError
        If `threads` is negative.

    Warns
    -----
    UserWarning
        If text follows the closing line "0 0 0", or a drawing with no header and no "." has evenly
        spaced cells. That text and those spaces are ignored.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast import solve_file
    >>> list(solve_file(StringIO("1 1 3\\nS.E\\n\\n1 1 3\\nS#E\\n")))
    [2, None]
    """
    return read_file(file, solver(threads), strict)


def solver(threads: int, spell: Spell | None = None) -> Consumer[Any]:
    """Make a consumer of text that gives each dungeon's minutes or None, or `spell` of that."""
    threads = thread_count(threads)
    solve_run = backend.core.solve_run

    def solve(text: bytes, begin: int, end: int, stop: Stop = None) -> Run[Any]:
        return solve_run(text, begin, end, stop, spell)

    return solve if threads == 1 else _ThreadedSolver(solve, threads)


class _ThreadedSolver:
    """Cuts the text at headers, and solves the pieces at once, assuming that all of it is plain.

    Whatever is solved beyond a dungeon that is not plain is wasted. So each call looks only twice
    as far ahead as the one before it got.
    """

    def __init__(
        self, solve_run: Callable[[bytes, int, int, Stop], Run[Any]], threads: int
    ) -> None:
        self._solve_run = solve_run
        self._threads = threads
        self._lookahead = _UNLIMITED  # in bytes

    def __call__(self, text: bytes, begin: int, end: int) -> Run[Any]:
        cuts = self._cuts(text, begin, end)
        runs: dict[int, Run[Any]] = {}

        def solve_piece(piece: int, stop: list[bool]) -> None:
            for other, run in runs.copy().items():  # other threads add to it
                if other < piece and run.end != cuts[other + 1]:
                    return  # an earlier piece stopped short, so this one would be wasted
            try:
                runs[piece] = self._solve_run(text, cuts[piece], cuts[piece + 1], stop)
            except MemoryError:
                # A later piece is tried again by a later call, once the answers before it are out.
                if piece == 0:
                    raise

        share(solve_piece, len(cuts) - 1, self._threads)
        whole = _joined(runs, cuts)
        self._lookahead = 2 * max(whole.end - begin, _PIECE_BYTES)
        return whole

    def _cuts(self, text: bytes, begin: int, end: int) -> list[int]:
        """Where each piece begins, and where the last one ends."""
        size = min(end - begin, self._lookahead)
        count = max(1, min(size // _PIECE_BYTES, self._threads * PIECES_PER_THREAD))
        ends = {_header_after(text, begin + size * (i + 1) // count, end) for i in range(count)}
        return sorted({begin, *ends})


def _joined(runs: dict[int, Run[Any]], cuts: list[int]) -> Run[Any]:
    """The runs of the first pieces as one, up to the first gap."""
    whole: Run[Any] = Run([], cuts[0], 0, (0, 0, 0))
    for piece, cut in enumerate(cuts):
        run = runs.get(piece)
        if whole.end != cut or run is None or not run.results:
            break
        whole.results += run.results
        whole.lines += run.lines
        whole.end = run.end
        whole.last_shape = run.last_shape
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
