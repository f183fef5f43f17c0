"""Reads a header: three numbers, separated by spaces, commas or line ends."""

from __future__ import annotations

from ..._base.errors import InputError, plural
from ..._base.shape import MAX_CELLS, Shape
from ..stream import WHITESPACE, Place, Stream

DIGITS = b"0123456789"
NUMBER_STARTS = DIGITS + b"-"
TOO_LARGE = f"the dungeon is larger than the limit of 2^30 ({MAX_CELLS}) cells"
_THREE_NUMBERS = "a header has three numbers: levels, rows, columns"
_SEPARATORS = WHITESPACE + b","
_MAX_DIGITS = 64  # reading stops there, in case the number never ends


class Header:
    """A dungeon's shape, and where in the input it was given."""

    def __init__(self, shape: Shape, place: Place, last_line: int) -> None:
        self.shape = shape
        self.place = place  # of the first number
        self.first_line = place[0]
        self.last_line = last_line  # of the third number

    def add_note_to(self, error: InputError) -> None:
        """If the header spans several lines, say how it was read: it may not be what was meant."""
        if self.last_line == self.first_line:
            return
        levels, rows, columns = self.shape
        note = (
            f"the header was read from lines {self.first_line} to {self.last_line} as"
            f" {plural(levels, 'level')}, {plural(rows, 'row')} and {plural(columns, 'column')}"
        )
        error.args = (f"{error.args[0]}; {note}",)


def read_header(stream: Stream) -> Header | None:
    """Consume a header, up to the first cell. None at `0 0 0`, with no wait for what follows."""
    place = stream.place
    shape = _read_three_numbers(stream)
    if shape == (0, 0, 0):
        return None

    header = Header(shape, place, last_line=stream.line)
    stream.skip_while(_SEPARATORS)
    cause = _find_fault(stream, header)
    if cause is not None:
        error = stream.error(cause, place)
        header.add_note_to(error)
        raise error
    return header


def _read_three_numbers(stream: Stream) -> Shape:
    place = stream.place
    numbers: list[int] = []
    while len(numbers) < 3:
        stream.skip_while(_SEPARATORS if numbers else WHITESPACE)
        sign = stream.take_while(b"-", limit=1)
        digits = stream.take_while(DIGITS, _MAX_DIGITS)
        if not digits:
            raise stream.error(f"{_THREE_NUMBERS}; this one has {len(numbers)}", place)
        if len(digits) == _MAX_DIGITS:
            raise stream.error(TOO_LARGE, place)
        numbers.append(int(sign + digits))
    levels, rows, columns = numbers
    return levels, rows, columns


def _find_fault(stream: Stream, header: Header) -> str | None:
    """What is wrong with the header that was just read, if anything."""
    levels, rows, columns = header.shape
    shortest = min(header.shape)
    if shortest < 1:
        return f"a side of {shortest}; every side must be 1 or more"
    if levels * rows * columns > MAX_CELLS:
        return TOO_LARGE

    # After a header on a line of its own, a digit is a fault of the rows and is reported there.
    has_own_line = header.first_line == header.last_line < stream.line
    if stream.is_at(DIGITS) and not has_own_line:
        cause = f"{_THREE_NUMBERS}, and here are more"
        if stream.dungeon == 1:
            cause += "; the format has no count of cases"
        return cause
    return None


def too_many_rows(shape: Shape) -> str:
    levels, rows, _ = shape
    return f"more rows than the header says ({plural(levels, 'level')} of {rows})"
