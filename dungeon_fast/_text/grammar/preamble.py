"""What may come before the first header: a title, or a dungeon that has no header."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._base.errors import InputError, plural
from ..._base.shape import MAX_CELLS
from ..stream import PIECE, SPACE, Stream
from .body import IN_BODY, SPACES_ARE_NOT_CELLS, Body, Line, not_a_cell
from .header import NUMBER_STARTS, TOO_LARGE, read_header

_LONGEST_TITLE = 1 << 16  # bytes; after that the input is taken for something else
_LONGEST_HEADER = 256  # bytes that tell a header from a title
_IN_LINE = bytes(set(range(256)) - set(b"\n"))
_NOT_FOUND = "no dungeon was found; one begins with a header such as '3 4 5'"
_COMPRESSED = (b"\x1f\x8b", b"PK\3\4", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"BZh9")
_BINARY = re.compile(rb"[\x00-\x08]")
_HEADER = re.compile(rb"(-?\d+([ ,]+|$))+$|(-?\d+[ ,]+){2}-?\d+[ ,]*[#.SEse]")
_CLOSING_LINE = re.compile(rb"0[ ,]+0[ ,]+0[ ,]*$")
_GAPS_IN_ROWS = re.compile(rb"(?<=\S) *(?=\S)")


class Drawing(Body):
    """Cells and spaces with no header above them. Each line is a row as wide as the first."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream, self._as_wide_as_the_first)
        self.columns = self.size = 0
        self.opening = b""  # enough of the text to see how it is spaced
        while piece := stream.peek_while(IN_BODY, min(256 + 4 * self.size, PIECE)):
            self.take(piece)
            self.opening += piece[: _LONGEST_TITLE - len(self.opening)]
            self.size += len(piece)
            if self.fault and self.size > _LONGEST_TITLE and self._has_end(piece):
                raise self.fault
            if len(self.cells) > MAX_CELLS:
                raise self.error(TOO_LARGE, 0)

    def _as_wide_as_the_first(self, line: Line, is_first: bool) -> str | None:
        self.columns = self.columns or line.cells
        if line.cells == self.columns:
            return None
        return f"the row has {plural(line.cells, 'cell')}, the first row has {self.columns}"

    def _has_end(self, piece: bytes) -> bool:
        return self.has_end_in_rows(max(len(self.cells) - len(piece) - _LONGEST_TITLE, 0))

    def has_end_in_rows(self, first: int = 0) -> bool:
        """Whether the lines that have ended hold a start or an exit, as no title does."""
        last = len(self.cells) - self.line.cells
        return any(self.cells.find(end, first, last) >= 0 for end in b"SE")

    def as_dungeon(self, warn: Callable[[str], None]) -> bytes:
        self.end_line()
        if self.fault:
            raise self.fault
        drawn = self.end_levels()
        rows = drawn.first_size // self.columns
        if drawn.odd:
            level, cells, line = drawn.odd
            found = plural(cells // self.columns, "row")
            raise self.error(f"level {level + 1} has {found}, the first has {rows}", line)
        text = self.packed((drawn.count, rows, self.columns), self.place)
        if self.has_inner_spaces and b"." not in self.cells:
            self._doubt_spaces(warn)
        return text

    def _doubt_spaces(self, warn: Callable[[str], None]) -> None:
        """Mazes are often drawn with spaces for open cells. Only even spacing may be padding."""
        gaps = _GAPS_IN_ROWS.findall(self.opening)
        if len(set(gaps)) == 1 and gaps[0] and (gaps[0] == b" " or len(gaps) > 1):
            warn(f"the dungeon has spaces but no '.': {SPACES_ARE_NOT_CELLS}")
            return
        before = re.split(rb"(?<=\S) +\S", self.opening, maxsplit=1)[0]
        raise self.error(SPACES_ARE_NOT_CELLS, self.place[0] + before.count(b"\n"))


def read_preamble(stream: Stream, warn: Callable[[str], None]) -> bytes | None:
    """Skip to the first header, or return the one dungeon without, as plain text.

    A line that looks like a row is never dropped in silence from a dungeon.
    """
    if stream.wait_for(4).startswith(_COMPRESSED):
        raise InputError("the input is compressed, not text; unpack it first")
    title_size, above = 0, b""  # the latter is the title's last line, without its spaces
    above_error: InputError | None = None  # for the last line of the title
    row_error: InputError | None = None  # and for its first that looks like a row
    while title_size < _LONGEST_TITLE:
        line_above = stream.place[0]
        stream.skip_while(SPACE)
        drawing = Drawing(stream)
        line = b"" if drawing.line.cells else _peek_numbers(stream)
        if drawing.cells and (not stream.peek(1) or _CLOSING_LINE.match(line)):
            touches = drawing.place[0] == line_above + 1
            is_row = touches and len(above) == (drawing.columns or drawing.line.cells)
            if error := row_error or (above_error if is_row else None):
                raise error
            if line:
                read_header(stream)
            return drawing.as_dungeon(warn)
        if not stream.peek(1):
            break
        if _HEADER.match(line):
            if drawing.has_end_in_rows():
                cause = "these rows have no header, but a later dungeon has one"
                raise stream.error(cause, drawing.place)
            return None
        above_error = not_a_cell(stream)
        if drawing.has_end_in_rows():
            raise row_error or above_error
        rest = _take_title_line(stream)
        above = (drawing.opening.rpartition(b"\n")[2] + rest).replace(b" ", b"")
        title_size += drawing.size + len(rest)
        if drawing.columns or 2 * len(above.translate(None, b"#.SE")) <= len(above):
            row_error = row_error or above_error
    raise row_error or InputError(_NOT_FOUND if title_size else "the input is empty")


def _take_title_line(stream: Stream) -> bytes:
    line = stream.take_while(_IN_LINE, _LONGEST_TITLE)
    if _BINARY.search(line):
        raise InputError("the input is binary data, not text")
    return line


def _peek_numbers(stream: Stream) -> bytes:
    """The start of the line at the cursor, if it begins with a number."""
    if not stream.is_at(NUMBER_STARTS):
        return b""
    while b"\n" not in (line := stream.peek(_LONGEST_HEADER)) and len(line) < _LONGEST_HEADER:
        if len(stream.wait_for(len(line) + 1)) == len(line):
            break
    return line.partition(b"\n")[0]
