"""From dungeon text to Dungeon objects. Unlike the rest of this folder, it needs NumPy."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import starmap
from typing import TYPE_CHECKING

from .._core.contract import BOARDS, Task
from .._grids.dungeon import Dungeon, dungeon_of_board
from .decoding import File
from .solve import results_of_file, results_of_text
from .solver import Solver

if TYPE_CHECKING:
    from typing_extensions import Buffer


def parse_text(text: str | Buffer, *, strict: bool = False) -> list[Dungeon]:
    """Read each dungeon in a text, to ask it for more than its minutes.

    Parameters
    ----------
    text, strict : str or bytes-like, and bool
        As for `solve_text`, which also raises the same InputError.

    Returns
    -------
    list of Dungeon
        Each has three axes, even with one level, and "S" and "E" as its own ends.

    Examples
    --------
    >>> from dungeon_fast import parse_text
    >>> parse_text("1 1 3\\nS.E\\n")[0].route()
    [(0, 0, 0), (0, 0, 1), (0, 0, 2)]
    """
    boards = results_of_text(text, Solver(Task(BOARDS, is_strict=strict)))
    return list(starmap(dungeon_of_board, boards))


def parse_file(file: File, *, strict: bool = False) -> Iterator[Dungeon]:
    """Read each dungeon in a file, as it is asked for.

    Parameters
    ----------
    file, strict : str, path-like or file object, and bool
        As for `solve_file`, which also raises the same InputError.

    Yields
    ------
    Dungeon
        As `parse_text` lists them.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast import parse_file
    >>> next(parse_file(StringIO("1 1 3\\nS.E\\n")))
    <Dungeon of shape (1, 1, 3), start (0, 0, 0), exit (0, 0, 2)>
    """
    return starmap(dungeon_of_board, results_of_file(file, Solver(Task(BOARDS, is_strict=strict))))
