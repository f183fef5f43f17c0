"""The grammar of a header: three numbers, parted by spaces, commas or line ends."""

from __future__ import annotations

from ..._base.errors import InputError, plural
from ..._base.shape import MAX_CELLS, Shape
from ..stream import SPACE, Place, Stream

DIGITS = b"0123456789"
NUMBER_STARTS = DIGITS + b"-"
TOO_LARGE = f"the dungeon is larger than the limit of 2^30 ({MAX_CELLS}) cells"
_THREE_NUMBERS = "a header has three numbers: levels, rows, columns"
_LONGEST_NUMBER = 64  # digits; reading stops there


class Header:
    def __init__(self, shape: Shape, place: Place, last_line: int) -> None:
        self.shape, self.place, self.last_line = shape, place, last_line

    def explained(self, error: InputError) -> InputError:
        """A header from several lines may not be what its writer meant, so say how it was read."""
        if self.last_line > self.place[0]:
            levels, rows, columns = map(plural, self.shape, ("level", "row", "column"))
            lines = f"lines {self.place[0]} to {self.last_line}"
            reading = f"the header was read from {lines} as {levels}, {rows} and {columns}"
            error.args = (f"{error.args[0]}; {reading}",)
        return error


def read_header(stream: Stream) -> Header | None:
    """Read up to the first cell. None at `0 0 0`, after which nothing is waited for."""
    place = stream.place
    sides: list[int] = []
    while len(sides) < 3:
        stream.skip_while(SPACE + b"," * bool(sides))
        sign = stream.take_while(b"-", 1)
        digits = stream.take_while(DIGITS, _LONGEST_NUMBER)
        if not digits:
            raise stream.error(f"{_THREE_NUMBERS}; this one has {len(sides)}", place)
        if len(digits) == _LONGEST_NUMBER:
            raise stream.error(TOO_LARGE, place)
        sides.append(int(sign + digits))
    if not any(sides):
        return None

    levels, rows, columns = sides
    header = Header((levels, rows, columns), place, stream.place[0])
    stream.skip_while(SPACE + b",")
    if min(sides) < 1:
        cause = f"a side of {min(sides)}; every side must be 1 or more"
    elif levels * rows * columns > MAX_CELLS:
        cause = TOO_LARGE
    elif stream.is_at(DIGITS) and not place[0] == header.last_line < stream.place[0]:
        hint = "; the format has no count of cases" * (stream.dungeon == 1)
        cause = f"{_THREE_NUMBERS}, and here are more{hint}"
    else:
        return header
    raise header.explained(stream.error(cause, place))


def too_many_rows(shape: Shape) -> str:
    return f"more rows than the header says ({plural(shape[0], 'level')} of {shape[1]})"
