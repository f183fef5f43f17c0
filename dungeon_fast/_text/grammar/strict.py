"""The statement's exact form, for problem setters: the first departure is an error."""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator

from ..._base.plain import dotted_levels
from ..._base.shape import Shape
from ..stream import Place, Stream, place_after
from .header import DIGITS

_LONGEST_SIDE = 30
_CELLS_TO_DOTS = bytes.maketrans(b"#SE", b"...")  # lower case stays, and so stands out
_MARKS = BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE
_NAMES = {b"": "the end of the input", b"\n": "a line end", b"\r": "a CR", b" ": "a space"}


def read_strictly(stream: Stream) -> Iterator[bytes]:
    """Yield each dungeon's text."""
    while True:
        place = stream.place
        shape = _read_header(stream)
        if not any(shape):
            break
        yield b"%d %d %d\n" % shape + _read_levels(stream, shape, place)
        stream.dungeon += 1
    if not stream.source.is_terminal and stream.peek(1):
        raise _departure(stream, "the end of the input after '0 0 0'")


def _departure(stream: Stream, expected: str) -> Exception:
    found = _NAMES.get(stream.peek(1)) or stream.name_of_next()
    if stream.place == (1, 1) and stream.wait_for(3).startswith(_MARKS):
        found = "a byte order mark"
    return stream.error(f"strict form: expected {expected}, found {found}")


def _read_header(stream: Stream) -> Shape:
    sides: list[int] = []
    first = stream.place
    for name, gap in (("a header or '0 0 0'", b" "), ("rows", b" "), ("columns", b"\n")):
        place, digits = stream.place, stream.take_while(DIGITS, 3)
        if not digits:
            raise _departure(stream, f"the number of {name}" if sides else name)
        side = int(digits)
        if digits != b"%d" % side:
            raise stream.error("strict form: a number has no leading zero", place)
        if side > _LONGEST_SIDE or (sides and (side == 0) != (sides[0] == 0)):
            cause = f"strict form: a side must be 1 to {_LONGEST_SIDE}"
            raise stream.error(cause, first if sides[:1] == [0] else place)
        if not stream.take_while(gap, 1):
            raise _departure(stream, _NAMES[gap])
        sides.append(side)
    return sides[0], sides[1], sides[2]


def _read_levels(stream: Stream, shape: Shape, header_place: Place) -> bytes:
    place, model = stream.place, dotted_levels(shape, b"\n", b"\n") + b"\n"
    text = b""
    while len(text) < len(model):
        piece = stream.peek(len(model) - len(text))
        found, expected = piece.translate(_CELLS_TO_DOTS), model[len(text) :]
        fits = len(piece)
        if not expected.startswith(found):
            fits = next(at for at, byte in enumerate(found) if byte != expected[at])
        if not fits:
            break
        stream.take(piece[:fits])
        text += piece[:fits]

    seconds = [text.find(letter, text.find(letter) + 1) for letter in (b"S", b"E")]
    if max(seconds) >= 0:
        second = min(at for at in seconds if at >= 0)
        line, column = place_after(place, text[: text.find(text[second])])
        cause = f"a second {chr(text[second])!r}; the first is at line {line}, column {column}"
        raise stream.error(f"strict form: {cause}", place_after(place, text[:second]))
    if len(text) < len(model):
        if model.startswith(b".", len(text)):
            raise _departure(stream, f"a cell ('#', '.', 'S' or 'E') in a row of {shape[2]}")
        if text.endswith(b"\n"):
            raise _departure(stream, f"a blank line after a level of {shape[1]} row(s)")
        raise _departure(stream, f"a line end (LF) after {shape[2]} cell(s)")
    for letter in "SE":
        if letter.encode() not in text:
            raise stream.error(f"strict form: there is no {letter!r}", header_place)
    return text
