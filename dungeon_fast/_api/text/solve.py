"""From dungeon text to the minutes."""

from __future__ import annotations

from ..._base.task import Task
from .files import read_file, read_text
from .solver import solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from typing_extensions import Buffer

    from ..._text.source import File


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
    return read_text(text, solver(Task(is_strict=strict), threads), strict)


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
    return read_file(file, solver(Task(is_strict=strict), threads), strict)
