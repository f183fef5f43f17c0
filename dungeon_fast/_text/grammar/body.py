"""Collects the body of a dungeon: its cells, and the whitespace between them.

The body arrives in pieces that may be cut anywhere, and may hold any amount of whitespace. So only
the cells are kept. Of the whitespace there are running summaries, which the checks need: the words
of the current line (Line), and the levels that blank lines mark off (Levels).

An argument called `dots` is text with a dot for every cell.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat

from ..._base.errors import InputError
from ..._base.plain import CELLS, CELLS_TO_DOTS, UPPER_CASE, packed_header
from ..._base.shape import Shape
from ..stream import WHITESPACE, Place, Stream, place_after

BODY_BYTES = CELLS + WHITESPACE
SPACES_ARE_NOT_CELLS = (
    "spaces are not cells; write '.' for an open cell, or give the command --open"
)
_LEVEL_GAP = b"\n\n"
_DOUBLE_SPACED_LEVEL_GAP = b"\n\n\n\n"


def not_a_cell(stream: Stream) -> InputError:
    """The error for the character at the cursor."""
    return stream.error(f"{stream.name_of_next()} is not a cell; use '#', '.', 'S' or 'E'")


class Line:
    """A summary of one line, which may be unfinished. A word is a run of cells with no space."""

    def __init__(self, dots: bytes = b"") -> None:
        self.cell_count = 0
        self.finished_widths: dict[int, None] = {}  # an ordered set, of the words before a space
        self.last_width = 0  # of the word at the end, which the next piece may continue
        self.extend(dots)

    def extend(self, dots: bytes) -> None:
        widths = list(map(len, dots.split(b" ")))
        widths[0] += self.last_width
        self.last_width = widths.pop()
        self.finished_widths |= dict.fromkeys(filter(None, widths))
        self.cell_count += dots.count(b".")

    def word_widths(self) -> list[int]:
        """The distinct widths of the words, in the order in which they first came."""
        widths = list(self.finished_widths)
        if self.last_width and self.last_width not in self.finished_widths:
            widths.append(self.last_width)
        return widths

    def has_inner_space(self) -> bool:
        return self.cell_count > 0 and self.word_widths() != [self.cell_count]


class UnevenLevel:
    """A level whose size is not that of the first."""

    def __init__(self, number: int, size: int, line: int) -> None:
        self.number = number  # from 1
        self.size = size
        self.line = line  # of its first cell


class Levels:
    """A summary of the levels as the text draws them: groups of lines with `gap` between them.

    A level's size is its number of cells.
    """

    def __init__(self, gap: bytes) -> None:
        self.count = 0  # of those that are finished
        self.first_size = 0
        self.first_uneven: UnevenLevel | None = None
        self._gap = gap
        self._unfinished_size = 0
        self._unfinished_line = 0  # of the first cell of the unfinished level

    def extend(self, dots: bytes, line: int) -> None:
        """Add text that begins on `line`. It must have no spaces, and must not cut a gap in two."""
        # There may be a group for every few bytes, so map() and filter() do the looping.
        groups = dots.split(self._gap)
        sizes = list(map(bytes.count, groups, repeat(b".")))
        sizes[0] += self._unfinished_size
        finished = list(filter(None, sizes[:-1]))  # a long gap leaves empty groups

        if finished and self.first_size == 0:
            self.first_size = finished[0]
        if self.first_uneven is None and finished.count(self.first_size) < len(finished):
            size = next(size for size in finished if size != self.first_size)
            self.first_uneven = UnevenLevel(
                number=self.count + finished.index(size) + 1,
                size=size,
                line=self._first_line_of(sizes.index(size), groups, dots, line),
            )
        self.count += len(finished)
        self._unfinished_line = self._first_line_of(len(groups) - 1, groups, dots, line)
        self._unfinished_size = sizes[-1]

    def _first_line_of(self, index: int, groups: list[bytes], dots: bytes, line: int) -> int:
        """The line of the first cell of the level to which `groups[index]` belongs."""
        if index == 0 and self._unfinished_size:
            return self._unfinished_line
        begin = sum(map(len, groups[:index])) + index * len(self._gap)
        first_cell = dots.find(b".", begin)
        return line + dots.count(b"\n", 0, first_cell)

    def finish(self) -> None:
        """Count the last level, which no gap follows."""
        self.extend(self._gap, self._unfinished_line)


class Body:
    """The body that begins at the stream's cursor.

    `find_fault(line, is_first_line)` is asked about finished lines that have cells, and returns
    the cause of an error or None. The first such error is kept in `fault` and not raised, because
    the caller may know a better explanation.
    """

    def __init__(self, stream: Stream, find_fault: Callable[[Line, bool], str | None]) -> None:
        self.stream = stream
        self.place = stream.place
        self.first_line = stream.line
        self.last_line = stream.line  # the last that has cells
        self.cells = bytearray()  # in upper case
        self.current_line = Line()  # the one that has not ended yet
        self.fault: InputError | None = None
        self.widest_line = 0  # the most cells in a finished line
        self.has_inner_spaces = False  # whether a finished line has a space between two cells
        self._find_fault = find_fault
        self._starts: list[Place] = []  # only the first two
        self._trailing_line_ends = 0  # since the last cell
        # Only the end shows whether the text is double-spaced, so levels are counted both ways.
        self._levels = Levels(_LEVEL_GAP)
        self._double_spaced_levels = Levels(_DOUBLE_SPACED_LEVEL_GAP)
        self._is_double_spaced = True

    def error(self, cause: str, line: int) -> InputError:
        """An error at the start of `line`, or at the start of the body if that comes later."""
        return self.stream.error(cause, max((line, 1), self.place))

    def take(self, piece: bytes) -> None:
        """Consume `piece`, which was just peeked at and holds only BODY_BYTES."""
        piece = piece.translate(UPPER_CASE)
        dots = piece.translate(CELLS_TO_DOTS)
        line_number = self.stream.line
        self.cells += piece.translate(None, WHITESPACE)
        self._record_starts(piece)
        self._record_lines(dots, line_number)
        self._record_levels(dots.replace(b" ", b""), line_number)
        self.stream.take(piece)

    def _record_starts(self, piece: bytes) -> None:
        at = piece.find(b"S")
        while at >= 0 and len(self._starts) < 2:
            self._starts.append(place_after(self.stream.place, piece[:at]))
            at = piece.find(b"S", at + 1)

    def _record_lines(self, dots: bytes, line_number: int) -> None:
        """Check each line that ends in `dots`, which begins on line `line_number`."""
        if b"." not in dots:  # one space or line end then has the same effect as many
            dots = b"\n" if b"\n" in dots else b" "
        texts = dots.split(b"\n")
        self.current_line.extend(texts[0])
        if len(texts) == 1:
            return

        line = self.current_line
        self.current_line = Line(texts[-1])
        cause = self._record_line(line, is_first_line=line_number == self.first_line)
        if self.fault is not None:
            return
        if cause is not None:
            self._set_fault(cause, line, line_number, later_texts=texts[1:])
            return

        for text in dict.fromkeys(texts[1:-1]):  # most lines look alike, so check each kind once
            line = Line(text)
            cause = self._record_line(line, is_first_line=False)
            if cause is not None:
                index = texts.index(text, 1)
                self._set_fault(cause, line, line_number + index, later_texts=texts[index + 1 :])
                return

    def _record_line(self, line: Line, *, is_first_line: bool) -> str | None:
        """Add a finished line to the summary, and return what is wrong with it, if anything."""
        if line.cell_count == 0:
            return None
        self.widest_line = max(self.widest_line, line.cell_count)
        if line.has_inner_space():
            self.has_inner_spaces = True
        return self._find_fault(line, is_first_line)

    def _set_fault(self, cause: str, line: Line, number: int, later_texts: list[bytes]) -> None:
        """Keep the error for a line. `later_texts` are the lines after it in the same piece."""
        # With no '.' so far, the spaces were probably meant as open cells. Later lines are left
        # out, so that the message does not depend on where the piece was cut.
        cells_so_far = len(self.cells) - b"".join(later_texts).count(b".")
        if line.has_inner_space() and self.cells.find(b".", 0, cells_so_far) < 0:
            cause += f"; {SPACES_ARE_NOT_CELLS}"
        self.fault = self.error(cause, number)

    def _record_levels(self, dots: bytes, line_number: int) -> None:
        """Count the levels in `dots`, which has no spaces and begins on line `line_number`.

        Line ends are held back until a cell follows them, so that no gap is cut in two.
        """
        rows = dots.rstrip(b"\n")
        if not rows:
            self._trailing_line_ends += len(dots)
            return

        # Beyond the longest gap, all that matters is whether their number is odd or even.
        held_back = self._trailing_line_ends
        held_back = min(held_back, len(_DOUBLE_SPACED_LEVEL_GAP) + held_back % 2)
        self._trailing_line_ends = len(dots) - len(rows)
        self.last_line = line_number + rows.count(b"\n")

        rows = b"\n" * held_back + rows
        line_number -= held_back
        self._levels.extend(rows, line_number)
        if rows.count(b"\n") != 2 * rows.count(b"\n\n"):  # some line end is not one of a pair
            self._is_double_spaced = False
        if self._is_double_spaced:
            self._double_spaced_levels.extend(rows, line_number)

    def finish_last_line(self) -> None:
        """Check the current line, although no line end has come."""
        number = self.stream.line
        cause = self._record_line(self.current_line, is_first_line=number == self.first_line)
        if cause is not None and self.fault is None:
            self._set_fault(cause, self.current_line, number, later_texts=[])

    def finish_levels(self) -> Levels:
        """The levels that blank lines mark off. In double-spaced text, it takes three of those."""
        self._levels.finish()
        self._double_spaced_levels.finish()
        if self._is_double_spaced and self._double_spaced_levels.count > 1:
            return self._double_spaced_levels
        return self._levels

    def packed(self, shape: Shape, header_place: Place) -> bytes:
        """The dungeon as packed plain text. Raises InputError unless it has exactly one start."""
        if not self._starts:
            raise self.stream.error("there is no 'S' to start from", header_place)
        if len(self._starts) > 1:
            line, column = self._starts[0]
            cause = f"a second 'S'; the first is at line {line}, column {column}"
            raise self.stream.error(cause, self._starts[1])
        return b"".join([packed_header(shape), self.cells, b"\n"])
