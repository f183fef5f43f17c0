"""Takes a dungeon's cells and spaces in pieces. It keeps the cells, and a summary of the rest."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat

from ..._base.errors import InputError
from ..._base.plain import CELLS, CELLS_TO_DOTS, UPPER_CASE, packed_header
from ..._base.shape import Shape
from ..stream import SPACE, Place, Stream, place_after

IN_BODY = CELLS + SPACE
SPACES_ARE_NOT_CELLS = "spaces are not cells; write '.' for an open cell"


def not_a_cell(stream: Stream) -> InputError:
    return stream.error(f"{stream.name_of_next()} is not a cell; use '#', '.', 'S' or 'E'")


class Line:
    """The cells in a line, and the widths of its words in the order that they first came."""

    def __init__(self, dots: bytes = b"") -> None:
        self.cells = self.open_word = 0
        self.closed_words: dict[int, None] = {}
        self.extend(dots)

    def extend(self, dots: bytes) -> None:
        widths = list(map(len, dots.split(b" ")))
        widths[0] += self.open_word
        self.open_word = widths.pop()
        self.closed_words |= dict.fromkeys(filter(None, widths))
        self.cells += dots.count(b".")

    def widths(self) -> list[int]:
        return list(filter(None, self.closed_words | {self.open_word: None}))

    def has_inner_space(self) -> bool:
        return self.widths() not in ([], [self.cells])


class Levels:
    """The sizes, in cells, of the groups of lines that `gap` parts."""

    def __init__(self, gap: bytes) -> None:
        self.count = self.first_size = 0
        self.odd: tuple[int, int, int] | None = None  # the first of another size: level, size, line
        self._gap = gap
        self._size = self._line = 0  # of the group that is still open

    def add(self, dots: bytes, line: int) -> None:
        """`dots` has no spaces, and begins on `line` with all the line ends since the last cell."""
        groups = dots.split(self._gap)
        sizes = list(map(bytes.count, groups, repeat(b".")))

        def first_line(group: int) -> int:
            if group == 0 and self._size:
                return self._line
            at = sum(map(len, groups[:group])) + group * len(self._gap)
            return line + dots.count(b"\n", 0, dots.find(b".", at))

        sizes[0] += self._size
        closed = list(filter(None, sizes[:-1]))
        self.first_size = self.first_size or next(iter(closed), 0)
        if not self.odd and (size := next(filter(self.first_size.__ne__, closed), 0)):
            self.odd = self.count + closed.index(size), size, first_line(sizes.index(size))
        self.count += len(closed)
        self._line, self._size = first_line(len(sizes) - 1), sizes[-1]


class Body:
    """`rule` names the fault of a line that has cells, if any, given whether it is the first."""

    def __init__(self, stream: Stream, rule: Callable[[Line, bool], str | None]) -> None:
        self.stream, self.place, self._rule = stream, stream.place, rule
        self.cells = bytearray()
        self.line = Line()  # the one that has not ended yet
        self.fault: InputError | None = None  # the first that the rule has found
        self.widest = 0  # the most cells in a line that has ended
        self.has_inner_spaces = False
        self.last_line = stream.place[0]  # that has cells
        self._starts: list[Place] = []  # the first two
        self._line_ends = 0  # since the last cell
        self._single, self._double = Levels(b"\n\n"), Levels(b"\n" * 4)
        self._is_double_spaced = True

    def error(self, cause: str, line: int) -> InputError:
        return self.stream.error(cause, max((line, 1), self.place))

    def take(self, piece: bytes) -> None:
        """Consume a piece that the stream has shown."""
        piece, place = piece.translate(UPPER_CASE), self.stream.place
        at = -1
        while len(self._starts) < 2 and (at := piece.find(b"S", at + 1)) >= 0:
            self._starts.append(place_after(place, piece[:at]))
        dots = piece.translate(CELLS_TO_DOTS)
        self.cells += piece.translate(None, SPACE)
        self._take_lines(dots, place[0])
        self._take_blank_lines(dots.replace(b" ", b""), place[0])
        self.stream.take(piece)

    def _take_lines(self, dots: bytes, number: int) -> None:
        if b"." not in dots:  # one space or line end is then as good as any number
            dots = b"\n" if b"\n" in dots else b" "
        lines = dots.split(b"\n")
        self.line.extend(lines[0])

        def note_fault(cause: str | None, at: int) -> None:
            if cause and not self.fault:
                later_cells = b"".join(lines[at + 1 :]).count(b".")
                self._note(cause, line, number + at, len(self.cells) - later_cells)

        if len(lines) > 1:
            line, self.line = self.line, Line(lines[-1])
            note_fault(self._judge(line, number == self.place[0]), 0)
            for text in dict.fromkeys(lines[1:-1]):  # most lines look alike
                if not self.fault and (cause := self._judge(line := Line(text), False)):
                    note_fault(cause, lines.index(text, 1))

    def _judge(self, line: Line, is_first: bool) -> str | None:
        self.widest = max(self.widest, line.cells)
        self.has_inner_spaces |= line.has_inner_space()
        return self._rule(line, is_first) if line.cells else None

    def _note(self, cause: str, line: Line, number: int, cells_so_far: int) -> None:
        if line.has_inner_space() and self.cells.find(b".", 0, cells_so_far) < 0:
            cause += f"; {SPACES_ARE_NOT_CELLS}"
        self.fault = self.error(cause, number)

    def _take_blank_lines(self, dots: bytes, number: int) -> None:
        rows = dots.rstrip(b"\n")
        if rows:
            held = min(self._line_ends, 4 + self._line_ends % 2)  # as good as any more
            self.last_line = number + rows.count(b"\n")
            rows = b"\n" * held + rows
            self._single.add(rows, number - held)
            self._is_double_spaced &= rows.count(b"\n") == 2 * rows.count(b"\n\n")
            if self._is_double_spaced:
                self._double.add(rows, number - held)
            self._line_ends = 0
        self._line_ends += len(dots) - len(dots.rstrip(b"\n"))

    def end_line(self) -> None:
        """Judge the last line, which has no line end."""
        line, number = self.line, self.stream.place[0]
        if (cause := self._judge(line, number == self.place[0])) and not self.fault:
            self._note(cause, line, number, len(self.cells))

    def end_levels(self) -> Levels:
        """What the blank lines draw. In double-spaced text, it takes three of them."""
        self._single.add(b"\n\n", 0)
        self._double.add(b"\n" * 4, 0)
        return self._double if self._is_double_spaced and self._double.count > 1 else self._single

    def packed(self, shape: Shape, header_place: Place) -> bytes:
        """The dungeon as plain text."""
        if not self._starts:
            raise self.stream.error("there is no 'S' to start from", header_place)
        if len(self._starts) > 1:
            (line, column), second = self._starts
            cause = f"a second 'S'; the first is at line {line}, column {column}"
            raise self.stream.error(cause, second)
        return b"".join([packed_header(shape), self.cells, b"\n"])
