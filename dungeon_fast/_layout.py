"""Plainly laid out text, in which a header alone tells where every cell is."""

from __future__ import annotations

import io
from itertools import islice

MAX_CELLS = 1 << 30
PLAIN_BYTES = b"#.SEse\r\n"
UPPER_CASE = bytes.maketrans(b"se", b"SE")
CELLS_TO_DOTS = bytes.maketrans(b"#SEse", b".....")
CELLS_TO_MASK = bytes.maketrans(b"#.SE", b"\0\1\1\1")

Shape = tuple[int, int, int]
# The bytes in a line end (1: LF, 2: CRLF), and in the blank line, if there is one, between
# two levels and after the last.
Form = tuple[int, int, int]
# The bytes in a dungeon's levels and in its header, then its shape. A run is a list of
# extents that follow one another in the text.
Extent = tuple[int, int, int, int, int]

STATEMENT_FORM: Form = (1, 1, 1)
BARE_FORM: Form = (1, 0, 0)
_REMEMBERED_HEADERS = 1 << 15  # all that the statement allows; bounds the memory


def in_three_axes(shape: tuple[int, ...]) -> Shape:
    """A 2D dungeon is one level."""
    return shape[0] if len(shape) == 3 else 1, shape[-2], shape[-1]


def extent_of(shape: Shape, form: Form) -> Extent:
    """The extent of levels whose header has been read."""
    levels, rows, columns = shape
    line_end, between, after = form
    return levels * (rows * (columns + line_end) + between) - between + after, 0, *shape


def is_numberable(shape: Shape, form: Form) -> bool:
    """The core numbers line ends along with cells, in 32 bits. LF always fits."""
    return form[0] == 1 or shape[2] > 1 or shape[0] * shape[1] <= MAX_CELLS // 2


def run_size(run: list[Extent]) -> int:
    return sum([extent[0] + extent[1] for extent in run])


def run_lines(run: list[Extent], form: Form) -> int:
    """Lines in the levels of `run`, without headers."""
    between, after = bool(form[1]), bool(form[2])
    return sum([e[2] * (e[3] + between) for e in run]) + (after - between) * len(run)


class _Sides(dict[bytes, int]):
    """Numbers by their text, since a look-up is quicker than int(). 0 if not a side."""

    def __missing__(self, word: bytes) -> int:
        digits = word[:-2] if word.endswith(b"\r\n") else word.removesuffix(b"\n")
        if not digits.isdigit() or len(digits) > 9:
            return 0
        return self.setdefault(word, int(digits)) if len(digits) < 4 else int(digits)


class Scanner:
    """Leaps from header to header, on the bet that `form` holds. The core checks the bet."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self._extents: dict[bytes, Extent] = {}
        self._sides = _Sides()

    def scan(self, text: bytes, offset: int, limit: int) -> tuple[list[Extent], int]:
        """Up to `limit` dungeons that lie wholly in `text`, and the bytes they take."""
        if text.find(b"\n", offset, offset + 32) < 0:  # a line might be the whole text
            return [], 0
        if len(self._extents) > _REMEMBERED_HEADERS:
            self._extents.clear()
        extents, sides = self._extents, self._sides
        line_end, between, after = self.form
        lines = io.BytesIO(text)  # shares the memory
        leap, known = lines.seek, extents.get
        run: list[Extent] = []
        leap(offset)
        unused = 0
        for header in islice(lines, limit):
            extent = known(header)
            if not extent:  # inlined, since most headers of a mixed batch are new
                try:
                    first, second, third = header.split(b" ", 2)
                except ValueError:
                    first = second = third = b""
                levels, rows, columns = sides[first], sides[second], sides[third]
                if not 0 < levels * rows * columns <= MAX_CELLS // 2:  # see is_numberable
                    unused = len(header)
                    break
                size = levels * (rows * (columns + line_end) + between) - between + after
                extent = extents[header] = size, len(header), levels, rows, columns
            run.append(extent)
            leap(extent[0], 1)
        end = lines.tell() - unused
        if end > len(text):
            end -= run_size([run.pop()])
        return run, end - offset


def blank_levels(shape: Shape, form: Form) -> bytes:
    """What the levels look like when every cell is a dot."""
    levels, rows, columns = shape
    line_end, between, after = (b"\r\n"[2 - size :] for size in form)
    return between.join([(b"." * columns + line_end) * rows] * levels) + after


def plain_cells(text: bytes, offset: int, form: Form, run: list[Extent]) -> list[bytes]:
    """The cells of each dungeon in upper case, up to the first that is not as `form` says."""
    dungeons = []
    for size, header, levels, rows, columns in run:
        offset += header + size
        body = text[offset - size : offset]
        if body.translate(CELLS_TO_DOTS) != blank_levels((levels, rows, columns), form):
            break
        cells = body.translate(UPPER_CASE, b"\r\n")
        if not 0 <= cells.find(b"S") == cells.rfind(b"S"):
            break
        dungeons.append(cells)
    return dungeons


def find_all(text: bytes, letter: int) -> list[int]:
    found, at = [], -1
    while (at := text.find(letter, at + 1)) >= 0:
        found.append(at)
    return found


def with_gaps(cells: bytes, width: int, gap: bytes) -> bytes:
    """Put `gap` after every `width` bytes, in as few steps as the shape allows."""
    count, pitch = len(cells) // width, width + len(gap)
    if count <= 8 * width:
        return gap.join([*(cells[at : at + width] for at in range(0, len(cells), width)), b""])
    spaced = bytearray(bytes(width) + gap) * count
    for column in range(width):
        spaced[column::pitch] = cells[column::width]
    return bytes(spaced)
