"""A grid in which every move takes a minute, and the functions that read such grids from text."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from itertools import starmap
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._cells import Cell, Shape, cell_at
from .._core.contract import BOARDS, Task
from .._text.decoding import File
from .._text.solve import results_of_file, results_of_text
from .._text.solver import Solver
from .arrays import checked_mask
from .grid import Cells, Grid
from .keywords import checked_rules

if TYPE_CHECKING:
    from typing_extensions import Buffer

_MASK_TO_CELLS = bytes.maketrans(b"\0\1", b"#.")


class Dungeon(Grid[int, np.int32, np.int8]):
    """A 2D or 3D grid in which every move takes a minute.

    It copies its cells and never changes, so load it once and ask it often, from any number of
    threads. It can be pickled, and each parameter can be read back as an attribute.

    Parameters
    ----------
    passable : array_like
        Of shape (rows, columns) or (levels, rows, columns), with 1 to 2**30 cells. True is open,
        and False is rock. Integers may be 0 and one positive value, such as 1 or 255, and floats 0
        and 1. The masked cells of a masked array are rock.
    start, exit : cell, sequence of cells or bool mask, optional
        The grid's own ends, which a method uses if it is given none. A cell is an index into
        `passable`, such as (0, 2), and a mask has the shape of `passable`.
    connectivity : int, optional
        The number of a cell's neighbours: 4 or 8 in 2D, and 6, 18 or 26 in 3D. The default has no
        diagonals.
    cut_corners : bool, default False
        If true, a diagonal needs only its two ends to be open. If false, it needs every cell of
        the square or cube that it crosses.
    wrap : bool or sequence of bool, default False
        Whether the first cell of an axis lies past its last: one bool, or one for each axis.
    prefer_straight : bool, default False
        Of the moves that stay on a quickest route, take one along the fewest axes. Without it, a
        route with diagonals drifts towards row 0 for as long as it loses no time.
    ends_in_rock : {"raise", "trapped"}, default "raise"
        Whether a start or an exit in rock is a ValueError or is ignored, here and in the methods.
        If no start or no exit is left, there is no route. A mask's cells in rock are always
        ignored, but with "raise" a query needs one open start.

    Raises
    ------
    ValueError
        Here and in every method: if an argument has the wrong shape or is out of range, an end is
        in rock, or a query has no start or no exit. Also for what can be read in two ways: the
        result of np.where as ends, or a mask of integers.
    IndexError
        If a cell is out of range. Negative indices are out of range.
    TypeError
        If an argument has the wrong type, such as other floats for `passable`.

    See Also
    --------
    Terrain : A grid with costs, or with true lengths for diagonals.

    Examples
    --------
    >>> from dungeon_fast import Dungeon
    >>> passable = [[1, 0, 1], [1, 1, 1], [1, 1, 1]]
    >>> dungeon = Dungeon(passable, start=(0, 0), exit=(0, 2))
    >>> dungeon.escape_time()
    4
    >>> Dungeon(passable, connectivity=8, prefer_straight=True).route((2, 0), (2, 2))
    [(2, 0), (2, 1), (2, 2)]
    >>> Dungeon(passable, wrap=(False, True)).route((0, 0), (0, 2))
    [(0, 0), (0, 2)]
    """

    __module__ = "dungeon_fast"  # pickles must name the public home
    __slots__ = ()
    _NAME = "Dungeon"

    def __init__(
        self,
        passable: ArrayLike,
        start: Cells | None = None,
        exit: Cells | None = None,
        *,
        connectivity: int | None = None,
        cut_corners: bool = False,
        wrap: bool | Sequence[bool] = False,
        prefer_straight: bool = False,
        ends_in_rock: str = "raise",
    ) -> None:
        mask = checked_mask(passable)
        rules = checked_rules(
            mask.shape, connectivity, cut_corners, wrap, prefer_straight, ends_in_rock
        )
        self._load(mask, mask.shape, rules)
        self._check_and_keep_ends(start, exit)

    def __setstate__(self, state: object) -> None:
        self._restore(state, Dungeon.__init__)

    @property
    def connectivity(self) -> int:
        """The neighbours of a cell: 4 or 8 in 2D, and 6, 18 or 26 in 3D."""
        return self._rules.connectivity(self._shape)

    @property
    def cut_corners(self) -> bool:
        """Whether a diagonal needs only its two ends to be open."""
        return self._rules.cut_corners

    @property
    def prefer_straight(self) -> bool:
        """Whether, of equally quick routes, the one that puts off its diagonals is given."""
        return self._rules.prefer_straight

    def regions(self) -> tuple[NDArray[np.int32], int]:
        """Label the connected components, under the grid's own moves.

        Returns
        -------
        labels : ndarray of int32
            In the grid's shape. Rock is 0, and regions count from 1 in the order of their first
            cells.
        count : int
            The number of regions.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> labels, count = Dungeon([[1, 1, 0, 1]]).regions()
        >>> labels.tolist(), count
        ([[1, 1, 0, 2]], 2)
        """
        labels = np.empty(self._shape, np.int32)
        count = np.empty(1, np.int32)
        self._maps.regions(labels, count)
        return labels, int(count[0])

    def farthest_pair(self) -> tuple[Cell, Cell, int] | None:
        """Find the two connected cells that are the most minutes apart.

        The answer is exact. It takes a handful of distance fields on a cave, but up to one for
        each cell on a ring.

        Returns
        -------
        tuple or None
            The two cells and the minutes between them. None if every cell is rock.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 0, 1], [1, 1, 1]]).farthest_pair()
        ((0, 0), (0, 2), 4)
        """
        found = np.empty((1, 3), np.int32)
        self._maps.farthest_pairs(found)
        [[first, second, minutes]] = found.tolist()
        if minutes < 0:
            return None
        return cell_at(first, self._shape), cell_at(second, self._shape), minutes

    def to_text(self) -> str:
        """Write the grid and its own ends as dungeon text, which `parse_text` reads back.

        A 2D grid becomes one level. Keywords such as `connectivity` and `wrap` are not written.

        Returns
        -------
        str
            The header and the levels, without the closing line "0 0 0".

        Raises
        ------
        ValueError
            Unless the grid has exactly one open start, which is not also an exit.

        Examples
        --------
        >>> from dungeon_fast import Dungeon
        >>> Dungeon([[1, 0, 1], [1, 1, 1]], start=(0, 0), exit=(0, 2)).to_text()
        '1 2 3\\nS#E\\n...\\n\\n'
        """
        starts = self._open_ones(self._starts)
        exits = self._open_ones(self._exits)
        if len(set(starts)) != 1 or starts[0] in exits:
            raise ValueError("text needs exactly one start, which is not also an exit")
        letters = np.frombuffer(self._maps.mask().translate(_MASK_TO_CELLS), np.uint8).copy()
        letters[exits] = ord("E")
        letters[starts] = ord("S")
        levels, rows, columns = (1, *self._shape)[-3:]
        lines = np.insert(letters.reshape(-1, columns), columns, ord("\n"), axis=1)
        body = np.insert(lines.reshape(levels, -1), rows * (columns + 1), ord("\n"), axis=1)
        return f"{levels} {rows} {columns}\n{body.tobytes().decode()}"


def _dungeon_of_board(mask: bytes, shape: Shape, starts: bytes, exits: bytes) -> Dungeon:
    """A dungeon with the default rules, from what a backend has read: see Run in contract.py."""
    dungeon = Dungeon.__new__(Dungeon)
    dungeon._load(mask, shape, checked_rules(shape))
    dungeon._keep_ends(array("q", starts), array("q", exits))
    return dungeon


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
    return list(starmap(_dungeon_of_board, boards))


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
    return starmap(_dungeon_of_board, results_of_file(file, Solver(Task(BOARDS, is_strict=strict))))
