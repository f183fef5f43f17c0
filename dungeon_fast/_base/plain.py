r"""Plain text: the forms of a dungeon that can be read in place.

In plain text, the header alone tells where every cell is. The header is three numbers with single
spaces between them. What follows the third number selects the form:

    LF or CRLF   "2 1 2\nS.\n\n#E\n"   Every row has the same line end as the header. There is a
                                       blank line between all levels, or between none.
    a space      "2 1 2 S.#E\n"        The packed form: all the cells with no gap, then an LF.

The backends read only these forms. `_text` converts any other to the packed one.
"""

from __future__ import annotations

import re

from .._cells import MAX_CELLS, Shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

CELLS = b"#.SEse"
UPPER_CASE = bytes.maketrans(b"se", b"SE")
CELLS_TO_DOTS = bytes.maketrans(b"#SEse", b".....")  # leaves only the layout of a text
CELLS_TO_MASK = bytes.maketrans(b"#.SE", b"\0\1\1\1")
_MASK_TO_CELLS = bytes.maketrans(b"\0\1", b"#.")
_MAX_SIDE_DIGITS = 10
_MAX_HEADER_BYTES = 3 * _MAX_SIDE_DIGITS + len(b"  \r\n")
MAX_STRICT_SIDE = 30
PLAIN_HEADER = re.compile(rb"\d{1,10} \d{1,10} \d{1,10}( |\r?\n)")


class Run:
    """What came of reading consecutive plain dungeons under a Task (task.py)."""

    def __init__(self, results: list[Any], end: int, lines: int, last_shape: Shape) -> None:
        # For each dungeon its minutes or None, or what the task spells of those. For BOARDS, a
        # tuple of its mask, its shape, and its starts and its exits, as bytes of int64 indices.
        self.results = results
        self.end = end  # the offset in the text at which reading stopped
        self.lines = lines  # how many line ends were passed
        self.last_shape = last_shape  # for the message, if too many rows follow
        # These hold int32 numbers, if the task asks for them.
        self.shapes = b""  # three for each dungeon
        self.lengths = b""  # the cells in each route, or 0 if there is none
        self.cells = b""  # three for each cell of each route

    def extend(self, following: Run) -> None:
        self.results += following.results
        self.end = following.end
        self.lines += following.lines
        self.shapes += following.shapes
        self.lengths += following.lengths
        self.cells += following.cells


class Extent:
    """Where a dungeon lies in a text, provided that it is plain. Its rows are not checked."""

    __slots__ = ("between_levels", "body", "end", "level_size", "line_end", "shape")

    def __init__(self, text: bytes, body: int, shape: Shape, line_end: bytes) -> None:
        levels, rows, columns = shape
        self.shape = shape
        self.body = body  # the offset of the first cell
        self.line_end = line_end  # empty in the packed form
        self.level_size = rows * (columns + len(line_end))  # in bytes

        # What follows the first level is taken to stand between all levels.
        self.between_levels = b""
        if levels > 1 and text.startswith(line_end, body + self.level_size):
            self.between_levels = line_end

        self.end = body + levels * self.level_size + (levels - 1) * len(self.between_levels)
        if not line_end:
            self.end += 1  # the LF after packed cells


def side_of(word: bytes) -> int:
    """The value of a word in a header, or 0 unless it is a valid side.

    The core converts no number itself: it calls this, and caches the result.
    """
    if not word.isdigit() or len(word) > _MAX_SIDE_DIGITS:
        return 0
    side = int(word)
    return side if side <= MAX_CELLS else 0


def strict_side_of(word: bytes) -> int:
    """The same as side_of, but 0 for a side that the problem's statement does not allow."""
    side = side_of(word)
    return side if side <= MAX_STRICT_SIDE and not word.startswith(b"0") else 0


def packed_header(shape: Shape) -> bytes:
    return b"%d %d %d " % shape


def extent_at(text: bytes, at: int) -> Extent | None:
    """The extent of the dungeon whose header begins at `at`. None unless the header is plain."""
    line, newline, _ = text[at : at + _MAX_HEADER_BYTES].partition(b"\n")
    words = line.split(b" ", 3)
    if len(words) == 4:  # the packed form
        first_cells = words.pop()
        body = at + len(line) - len(first_cells)
        line_end = b""
    elif len(words) == 3 and newline:
        words[2] = words[2].removesuffix(b"\r")
        body = at + len(line) + 1
        line_end = b"\r\n" if line.endswith(b"\r") else b"\n"
    else:
        return None
    levels, rows, columns = map(side_of, words)
    if not 0 < levels * rows * columns <= MAX_CELLS:
        return None
    return Extent(text, body, (levels, rows, columns), line_end)


def dotted_levels(shape: Shape, line_end: bytes, between_levels: bytes) -> bytes:
    """The text of all the levels, with a dot for every cell."""
    levels, rows, columns = shape
    row = b"." * columns + line_end
    return between_levels.join([row * rows] * levels)


def letters_of(mask: bytes, starts: Iterable[int], exits: Iterable[int]) -> bytearray:
    """The letter of each cell. A cell that is both a start and an exit shows as a start."""
    letters = bytearray(mask.translate(_MASK_TO_CELLS))
    for letter, indices in ((ord("E"), exits), (ord("S"), starts)):
        for index in indices:
            letters[index] = letter
    return letters
