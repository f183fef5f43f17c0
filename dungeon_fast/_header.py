"""The grammar of a header: three numbers, parted by spaces, commas or line ends."""

from __future__ import annotations

from ._cursor import Cursor, Place
from ._errors import InputError
from ._layout import MAX_CELLS, Shape

INLINE_SPACE = b" \t\v\f\x1a"  # the last is DOS's end-of-file mark
SPACE = INLINE_SPACE + b"\r\n"
CELLS = b"#.SEse"
DIGITS = b"0123456789"
NUMBER_STARTS = DIGITS + b"-"
THREE_NUMBERS = "a header has three numbers: levels, rows, columns"
TOO_LARGE = f"the dungeon is larger than the limit of 2^30 ({MAX_CELLS}) cells"
_LONGEST_NUMBER = 64  # digits; reading stops there


class Header:
    def __init__(self, shape: Shape, place: Place, shares_line: bool) -> None:
        self.shape, self.place = shape, place
        self.shares_line = shares_line  # with the first cells: the line ends were lost


def name_of_next(cursor: Cursor) -> str:
    """The character at the cursor, in a form that is safe to print."""
    letter = cursor.peek(4).decode("utf-8", "surrogateescape")[0]
    return f"the byte {cursor.peek(1)[0]:#04x}" if "\udc80" <= letter <= "\udcff" else repr(letter)


def not_a_cell(cursor: Cursor) -> InputError:
    return cursor.error(f"{name_of_next(cursor)} is not a cell; use '#', '.', 'S' or 'E'")


def read_header(cursor: Cursor) -> Header | None:
    """Read up to the first cell. None at `0 0 0`, after which nothing is waited for."""
    place = cursor.place
    sides: list[int] = []
    while len(sides) < 3:
        cursor.skip_while(SPACE + b"," * bool(sides))
        sign = cursor.take_while(b"-", 1)
        digits = cursor.take_while(DIGITS, _LONGEST_NUMBER)
        if not digits:
            raise cursor.error(f"{THREE_NUMBERS}; this one has {len(sides)}", place)
        if len(digits) == _LONGEST_NUMBER:
            raise cursor.error(TOO_LARGE, place)
        sides.append(int(sign + digits))
    levels, rows, columns = sides
    if not any(sides):
        return None

    last_line = cursor.place[0]
    cursor.skip_while(SPACE + b",")
    if min(sides) < 1:
        raise cursor.error(f"a side of {min(sides)}; every side must be 1 or more", place)
    if levels * rows * columns > MAX_CELLS:
        raise cursor.error(TOO_LARGE, place)
    shares_line = cursor.place[0] == last_line
    if cursor.is_at(DIGITS) and (shares_line or last_line > place[0]):
        hint = "; the format has no count of cases" * (cursor.dungeon == 1)
        raise cursor.error(f"{THREE_NUMBERS}, and here are more{hint}", place)
    return Header((levels, rows, columns), place, shares_line)
