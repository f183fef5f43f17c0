"""Plain text, in which a header alone tells where every cell is.

A plain header is three sides with one space after each of the first two. What follows the
third gives the form. LF or CRLF ends every row too, and a blank line stands between all levels
or between none. A space means that the cells are packed: they follow with no gap, up to an LF.
"""

from __future__ import annotations

from .shape import MAX_CELLS, Shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Generic, TypeVar

    T = TypeVar("T")
else:
    T, Generic = None, {None: object}  # importing typing would slow the start

CELLS = b"#.SEse"
UPPER_CASE = bytes.maketrans(b"se", b"SE")
CELLS_TO_DOTS = bytes.maketrans(b"#SEse", b".....")
CELLS_TO_MASK = bytes.maketrans(b"#.SE", b"\0\1\1\1")
_MASK_TO_CELLS = bytes.maketrans(b"\0\1", b"#.")
_LONGEST_SIDE = 10  # digits


class Run(Generic[T]):
    """A result for each of some plain dungeons in a row, and what reading on needs to know."""

    def __init__(self, results: list[T], end: int, lines: int, last_shape: Shape) -> None:
        self.results, self.end, self.lines, self.last_shape = results, end, lines, last_shape


class Extent:
    """Where a plain dungeon lies, if its header and the end of its first level tell the truth."""

    __slots__ = ("between_levels", "body", "end", "level_size", "line_end", "shape")

    def __init__(self, text: bytes, body: int, shape: Shape, line_end: bytes) -> None:
        levels, rows, columns = self.shape = shape
        self.body, self.line_end = body, line_end  # the latter is empty for packed cells
        self.level_size = rows * (columns + len(line_end))
        is_spaced = levels > 1 and text.startswith(line_end, body + self.level_size)
        self.between_levels = line_end * is_spaced
        gaps = (levels - 1) * len(self.between_levels) + (not line_end)
        self.end = body + levels * self.level_size + gaps


def side_of(word: bytes) -> int:
    """What the core's table of sides holds for a word of a header: 0 unless it is a side."""
    side = int(word) if word.isdigit() and len(word) <= _LONGEST_SIDE else 0
    return side if side <= MAX_CELLS else 0


def packed_header(shape: Shape) -> bytes:
    return b"%d %d %d " % shape


def extent_at(text: bytes, at: int) -> Extent | None:
    """None unless a plain header begins at `at`."""
    line, line_end, _ = text[at : at + 3 * _LONGEST_SIDE + 4].partition(b"\n")
    words = line.split(b" ", 3)
    if len(words) == 4:
        line_end, body = b"", at + len(line) - len(words.pop())
    elif len(words) == 3 and line_end:
        line_end, body = b"\r\n" if line.endswith(b"\r") else b"\n", at + len(line) + 1
        words[2] = words[2].removesuffix(b"\r")
    else:
        return None
    levels, rows, columns = map(side_of, words)
    if not 0 < levels * rows * columns <= MAX_CELLS:
        return None
    return Extent(text, body, (levels, rows, columns), line_end)


def dotted_levels(shape: Shape, line_end: bytes, between_levels: bytes) -> bytes:
    """What the levels look like when every cell is a dot."""
    levels, rows, columns = shape
    return between_levels.join([(b"." * columns + line_end) * rows] * levels)


def extents(text: bytes, at: int, end: int) -> Iterator[Extent]:
    """Leap from header to header. Each extent takes in the blank line after it, if any."""
    while (extent := extent_at(text, at)) and extent.end <= end:
        is_spaced = text.startswith(extent.line_end, extent.end, end)
        at = extent.end = extent.end + len(extent.line_end) * is_spaced
        yield extent


def plain_cells(text: bytes, extent: Extent) -> bytes | None:
    """The cells in upper case, or None unless the dungeon is plain and has one start."""
    body = text[extent.body : extent.end]
    model = dotted_levels(extent.shape, extent.line_end, extent.between_levels)
    if not body.translate(CELLS_TO_DOTS).startswith(model + b"\n" * (not extent.line_end)):
        return None
    cells = body.translate(UPPER_CASE, b"\r\n")
    return cells if 0 <= cells.find(b"S") == cells.rfind(b"S") else None


def letters_of(mask: bytes, starts: Iterable[int], exits: Iterable[int]) -> bytearray:
    letters = bytearray(mask.translate(_MASK_TO_CELLS))
    for letter, ends in zip(b"ES", (exits, starts), strict=True):
        for index in ends:
            letters[index] = letter
    return letters


def map_run(
    take: Callable[[bytes, Shape], T], text: bytes, at: int, end: int, enough: int = 1 << 62
) -> Run[T]:
    """Call `take(cells, shape)` for each plain dungeon that begins within `enough` bytes."""
    run: Run[T] = Run([], at, 0, (0, 0, 0))
    try:
        for extent in extents(text, at, end):
            if run.end - at >= enough or not (cells := plain_cells(text, extent)):
                break
            run.results.append(take(cells, extent.shape))
            run.end, run.last_shape = extent.end, extent.shape
    except MemoryError:  # it comes again in its turn, after the results before it
        if not run.results:
            raise
    run.lines = text.count(b"\n", at, run.end)
    return run
