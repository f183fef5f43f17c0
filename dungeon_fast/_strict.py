"""The statement's exact form, for problem setters: the first departure is an error."""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from ._cursor import Cursor, Place, place_after
from ._header import DIGITS, name_of_next
from ._layout import STATEMENT_FORM, Shape, blank_levels

_LONGEST_SIDE = 30
_CELLS_TO_DOTS = bytes.maketrans(b"#SE", b"...")  # lower case stays, and so stands out
_NAMES = {b"": "the end of the input", b"\n": "a line end", b"\r": "a CR", b" ": "a space"}


def read_strictly(cursor: Cursor) -> Iterator[tuple[Shape, bytes]]:
    """Yield each dungeon's shape and levels."""
    while True:
        place = cursor.place
        shape = _read_header(cursor)
        if not any(shape):
            break
        yield shape, _read_levels(cursor, shape, place)
        cursor.dungeon += 1
    if not cursor.source.is_terminal and cursor.peek(1):
        raise _departure(cursor, "the end of the input after '0 0 0'")


def _departure(cursor: Cursor, expected: str) -> Exception:
    found = _NAMES.get(cursor.peek(1)) or name_of_next(cursor)
    if cursor.place == (1, 1) and cursor.peek(3).startswith((BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)):
        found = "a byte order mark"
    return cursor.error(f"strict form: expected {expected}, found {found}")


def _read_header(cursor: Cursor) -> Shape:
    sides: list[int] = []
    first = cursor.place
    for name, gap in (("a header or '0 0 0'", b" "), ("rows", b" "), ("columns", b"\n")):
        place, digits = cursor.place, cursor.take_while(DIGITS, 3)
        if not digits:
            raise _departure(cursor, f"the number of {name}" if sides else name)
        side = int(digits)
        if digits != b"%d" % side:
            raise cursor.error("strict form: a number has no leading zero", place)
        if side > _LONGEST_SIDE or (sides and (side == 0) != (sides[0] == 0)):
            cause = f"strict form: a side must be 1 to {_LONGEST_SIDE}"
            raise cursor.error(cause, first if sides[:1] == [0] else place)
        if not cursor.take_while(gap, 1):
            raise _departure(cursor, _NAMES[gap])
        sides.append(side)
    return sides[0], sides[1], sides[2]


def _read_levels(cursor: Cursor, shape: Shape, header_place: Place) -> bytes:
    place, model = cursor.place, blank_levels(shape, STATEMENT_FORM)
    text = b""
    while len(text) < len(model):
        piece = cursor.peek(len(model) - len(text))
        found, expected = piece.translate(_CELLS_TO_DOTS), model[len(text) :]
        fits = len(piece)
        if not expected.startswith(found):
            fits = next(at for at, byte in enumerate(found) if byte != expected[at])
        if not fits:
            break
        cursor.take(piece[:fits])
        text += piece[:fits]

    seconds = [text.find(letter, text.find(letter) + 1) for letter in (b"S", b"E")]
    if max(seconds) >= 0:
        second = min(at for at in seconds if at >= 0)
        line, column = place_after(place, text[: text.find(text[second])])
        cause = f"a second {chr(text[second])!r}; the first is at line {line}, column {column}"
        raise cursor.error(f"strict form: {cause}", place_after(place, text[:second]))
    if len(text) < len(model):
        if model.startswith(b".", len(text)):
            raise _departure(cursor, f"a cell ('#', '.', 'S' or 'E') in a row of {shape[2]}")
        if text.endswith(b"\n"):
            raise _departure(cursor, f"a blank line after a level of {shape[1]} row(s)")
        raise _departure(cursor, f"a line end (LF) after {shape[2]} cell(s)")
    for letter in "SE":
        if letter.encode() not in text:
            raise cursor.error(f"strict form: there is no {letter!r}", header_place)
    return text
