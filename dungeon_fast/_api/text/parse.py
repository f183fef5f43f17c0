"""parse_text and parse_file: from dungeon text to Dungeon objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import starmap
from typing import TYPE_CHECKING

from ..._base.plain import Run
from ..._base.task import BOARDS, Task
from ..dungeon import Dungeon, assemble
from .files import read_file, read_text
from .solver import solver

if TYPE_CHECKING:
    from typing_extensions import Buffer

    from ..._text.reader import Consumer
    from ..._text.source import File


def parse_text(text: str | Buffer, *, strict: bool = False) -> list[Dungeon]:
    """Read each dungeon in a text, to ask it for more than its minutes.

    Parameters
    ----------
    text : str or bytes-like
        In the format that `solve_text` describes.
    strict : bool, default False
        Accept only the exact form and the limits of the problem's statement, to validate test data.

    Returns
    -------
    list of Dungeon
        Each has three axes, even with one level, and "S" and "E" as its own ends.

    Raises
    ------
    InputError
        If the text is malformed.
    TypeError
        If `text` is not text, such as a Path or an array of letters without line ends.

    Warns
    -----
    UserWarning
        If text follows the closing line "0 0 0", or a drawing with no header and no "." has evenly
        spaced cells. That text and those spaces are ignored.

    Examples
    --------
    >>> from dungeon_fast import parse_text
    >>> [dungeon] = parse_text("1 1 3\\nS.E\\n")
    >>> dungeon.route()
    [(0, 0, 0), (0, 0, 1), (0, 0, 2)]
    """
    return read_text(text, _parser(strict), strict)


def parse_file(file: File, *, strict: bool = False) -> Iterator[Dungeon]:
    """Read each dungeon in a file, to ask it for more than its minutes.

    The file is read as the dungeons are asked for, so it may be larger than memory.

    Parameters
    ----------
    file : str, path-like or file object
        A path, or an open file, binary or text, in the format that `solve_text` describes. A path
        is opened at once, and closed when the iterator ends or is dropped. An open file stays open.
    strict : bool, default False
        Accept only the exact form and the limits of the problem's statement, to validate test data.

    Yields
    ------
    Dungeon
        Each has three axes, even with one level, and "S" and "E" as its own ends.

    Raises
    ------
    InputError
        If the text is malformed, once everything before the fault has been yielded.
    OSError
        If the file cannot be opened or read.
    TypeError
        If `file` is neither a path nor a file.

    Warns
    -----
    UserWarning
        If text follows the closing line "0 0 0", or a drawing with no header and no "." has evenly
        spaced cells. That text and those spaces are ignored.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast import parse_file
    >>> next(parse_file(StringIO("1 1 3\\nS.E\\n")))
    <Dungeon of shape (1, 1, 3), start (0, 0, 0), exit (0, 0, 2)>
    """
    return read_file(file, _parser(strict), strict)


def _parser(strict: bool) -> Consumer:
    """Make the consumer of plain text whose results are Dungeons."""
    read_boards = solver(Task(BOARDS, is_strict=strict))

    def parse(text: bytes, begin: int, end: int) -> Run:
        run = read_boards(text, begin, end)
        run.results = list(starmap(assemble, run.results))
        return run

    return parse
