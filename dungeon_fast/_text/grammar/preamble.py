"""Reads what comes before the first header: a title, or a dungeon that has no header at all.

The two are hard to tell apart. A title may hold lines such as "#####", and a row with a typo looks
like a title. So each stretch of cells and whitespace is read as a Drawing, and what follows it
decides. A line that looks like a row is never silently dropped from a dungeon.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from ..._base.errors import InputError, plural
from ..._base.shape import MAX_CELLS
from ..stream import WHITESPACE, WINDOW_SIZE, Stream
from .body import BODY_BYTES, SPACES_ARE_NOT_CELLS, Body, Line, not_a_cell
from .header import NUMBER_STARTS, TOO_LARGE, read_header

_MAX_TITLE_BYTES = 1 << 16
_MAX_HEADER_BYTES = 256  # how much of a line is examined to tell a header from a title
_ALL_BUT_LINE_END = bytes(set(range(256)) - set(b"\n"))
_COMPRESSION_SIGNATURES = (
    b"\x1f\x8b",  # gzip
    b"PK\3\4",  # zip
    b"\xfd7zX",  # xz
    b"\x28\xb5\x2f\xfd",  # zstd
    b"BZh9",  # bzip2
)
_SIGNATURE_BYTES = 4
_BINARY_BYTE = re.compile(rb"[\x00-\x08]")
_HEADER = re.compile(
    rb"(-?\d+([ ,]+|$))+$"  # nothing but numbers,
    rb"|(-?\d+[ ,]+){2}-?\d+[ ,]*[#.SEse]"  # or three numbers and then a cell
)
_CLOSING_LINE = re.compile(rb"0[ ,]+0[ ,]+0[ ,]*$")
_GAP_BETWEEN_CELLS = re.compile(rb"(?<=\S) *(?=\S)")  # may be empty
_SPACES_BETWEEN_CELLS = re.compile(rb"(?<=\S) +\S")


class Drawing(Body):
    """Cells and whitespace with no header above them. Each line is a row as wide as the first."""

    def __init__(self, stream: Stream) -> None:
        super().__init__(stream, self._find_wrong_width)
        self.columns = 0  # until the first row has ended
        self.size = 0  # in bytes
        self.opening = b""  # enough of the text to see how it is spaced

    def _find_wrong_width(self, line: Line, is_first_line: bool) -> str | None:
        if self.columns == 0:
            self.columns = line.cell_count
        if line.cell_count == self.columns:
            return None
        return f"the row has {plural(line.cell_count, 'cell')}, the first row has {self.columns}"

    def take_all(self) -> None:
        """Consume the input up to the first character that is not a cell or whitespace."""
        while True:
            # A peek costs its whole size and most drawings in a title are tiny, so start small.
            piece = self.stream.peek_while(BODY_BYTES, min(256 + 4 * self.size, WINDOW_SIZE))
            if not piece:
                return
            self.take(piece)
            self.opening += piece[: _MAX_TITLE_BYTES - len(self.opening)]
            self.size += len(piece)

            # Report a fault as soon as this cannot be a title, since the input may never end.
            if self.fault is not None and self.size > _MAX_TITLE_BYTES:
                # Searching only the recent cells keeps the total time linear.
                first_recent_cell = max(len(self.cells) - len(piece) - _MAX_TITLE_BYTES, 0)
                if self.has_start_or_exit(first_recent_cell):
                    raise self.fault
            if len(self.cells) > MAX_CELLS:
                raise self.error(TOO_LARGE, self.first_line)

    def has_start_or_exit(self, first_cell: int = 0) -> bool:
        """Whether a finished line has an 'S' or an 'E', and so is a row and not a title's border.

        The unfinished line does not count: it may be the start of a word such as "Sample".
        """
        end = len(self.cells) - self.current_line.cell_count
        return any(self.cells.find(letter, first_cell, end) >= 0 for letter in b"SE")

    def width(self) -> int:
        """The number of cells in the first row, even if that has not ended."""
        if self.columns == 0:
            return self.current_line.cell_count
        return self.columns

    def finish_as_dungeon(self, warn: Callable[[str], None]) -> bytes:
        """Check that the drawing is a valid dungeon, and return it as packed plain text."""
        self.finish_last_line()
        if self.fault is not None:
            raise self.fault
        levels = self.finish_levels()
        rows = levels.first_size // self.columns
        uneven = levels.first_uneven
        if uneven is not None:
            found = plural(uneven.size // self.columns, "row")
            cause = f"level {uneven.number} has {found}, the first has {rows}"
            raise self.error(cause, uneven.line)
        text = self.packed((levels.count, rows, self.columns), self.place)
        if self.has_inner_spaces and b"." not in self.cells:
            self._warn_or_refuse_spaces(warn)
        return text

    def _warn_or_refuse_spaces(self, warn: Callable[[str], None]) -> None:
        """Mazes are often drawn with spaces for open cells. Only even spacing may be padding."""
        if _is_evenly_spaced(self.opening):
            warn(f"the dungeon has spaces but no '.': {SPACES_ARE_NOT_CELLS}")
            return
        before_spaces = _SPACES_BETWEEN_CELLS.split(self.opening, maxsplit=1)[0]
        raise self.error(SPACES_ARE_NOT_CELLS, self.first_line + before_spaces.count(b"\n"))


def _is_evenly_spaced(text: bytes) -> bool:
    gaps = _GAP_BETWEEN_CELLS.findall(text)
    if len(gaps) == 1:
        return bool(gaps[0] == b" ")  # one wide gap, as in "S   E", is more likely a corridor
    return len(set(gaps)) == 1 and gaps[0] != b""


class _Title:
    """The lines skipped so far, with the errors to raise if they turn out to be damaged rows."""

    def __init__(self) -> None:
        self.size = 0  # in bytes
        self.row_error: InputError | None = None  # for the first line that looks like a row
        self._last_line_error: InputError | None = None
        self._last_line_number = 0
        self._last_line_width = 0  # not counting spaces

    def take_line(self, stream: Stream, drawing: Drawing) -> None:
        """Add `drawing` to the title, and consume the rest of the line in which it stopped."""
        error = not_a_cell(stream)
        if drawing.has_start_or_exit():  # then this is no title, but a dungeon with a typo
            raise error if self.row_error is None else self.row_error

        rest = stream.take_while(_ALL_BUT_LINE_END, _MAX_TITLE_BYTES)
        if _BINARY_BYTE.search(rest):
            raise InputError("the input is binary data, not text")
        _, _, beginning = drawing.opening.rpartition(b"\n")
        line = (beginning + rest).replace(b" ", b"")

        self.size += drawing.size + len(rest)
        self._last_line_error = error
        self._last_line_number = stream.line
        self._last_line_width = len(line)
        is_below_rows = drawing.columns > 0
        is_half_cells = 2 * len(line.translate(None, b"#.SE")) <= len(line)
        if self.row_error is None and (is_below_rows or is_half_cells):
            self.row_error = error

    def check_is_not_part_of(self, drawing: Drawing) -> None:
        """Raise the error of a skipped line that was probably meant as a row of `drawing`."""
        if self.row_error is not None:
            raise self.row_error
        if self._last_line_error is not None:
            is_directly_above = drawing.first_line == self._last_line_number + 1
            if is_directly_above and self._last_line_width == drawing.width():
                raise self._last_line_error


def read_preamble(stream: Stream, warn: Callable[[str], None]) -> bytes | None:
    """Skip to the first header, and return None.

    If the input is one dungeon with no header, consume that and return it as packed plain text.
    """
    if stream.peek_raw(_SIGNATURE_BYTES).startswith(_COMPRESSION_SIGNATURES):
        raise InputError("the input is compressed, not text; unpack it first")

    title = _Title()
    while title.size < _MAX_TITLE_BYTES:
        stream.skip_while(WHITESPACE)
        drawing = Drawing(stream)
        drawing.take_all()

        next_line = b""
        if drawing.current_line.cell_count == 0 and stream.is_at(NUMBER_STARTS):
            next_line = _peek_line(stream)
        is_at_closing_line = _CLOSING_LINE.match(next_line) is not None

        if drawing.cells and (stream.is_at_end() or is_at_closing_line):
            title.check_is_not_part_of(drawing)
            if is_at_closing_line:
                read_header(stream)  # consumes the `0 0 0`
            return drawing.finish_as_dungeon(warn)
        if stream.is_at_end():
            break
        if _HEADER.match(next_line):
            if drawing.has_start_or_exit():
                cause = "these rows have no header, but a later dungeon has one"
                raise stream.error(cause, drawing.place)
            return None
        title.take_line(stream, drawing)

    if title.row_error is not None:
        raise title.row_error
    if title.size == 0:
        raise InputError("the input is empty")
    raise InputError(
        "no dungeon was found; one begins with a header such as '3 4 5',"
        " and for a drawing in other letters the command takes --open"
    )


def _peek_line(stream: Stream) -> bytes:
    """The rest of the line, up to _MAX_HEADER_BYTES. Waits for no byte beyond its end."""
    text = stream.peek(_MAX_HEADER_BYTES)
    while b"\n" not in text and len(text) < _MAX_HEADER_BYTES:
        with_one_more_byte = stream.peek_raw(len(text) + 1)
        if len(with_one_more_byte) == len(text):  # the input has ended
            break
        text = stream.peek(_MAX_HEADER_BYTES)
    line, _, _ = text.partition(b"\n")
    return line
