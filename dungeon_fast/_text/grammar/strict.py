"""Reads only the problem statement's exact form, to validate test data.

The first departure from that form is an error, with its line and column.
"""

from __future__ import annotations

from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator

from ..._base.errors import InputError
from ..._base.plain import MAX_STRICT_SIDE, Run, dotted_levels
from ..._base.shape import Shape
from ..stream import Place, Stream, place_after
from .header import DIGITS

_MAX_DIGITS = 3  # one more than a valid side has, which is enough to refuse a longer number
_UPPER_CASE_CELLS_TO_DOTS = bytes.maketrans(b"#SE", b"...")
_BYTE_ORDER_MARKS = (BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)
_NAMES = {b"": "the end of the input", b"\n": "a line end", b"\r": "a CR", b" ": "a space"}
# For each number of a header: what a message calls it, and the byte that must follow it.
_HEADER_FIELDS = (
    ("a header or '0 0 0'", b" "),
    ("the number of rows", b" "),
    ("the number of columns", b"\n"),
)


def read_strictly(stream: Stream, consume: Callable[[bytes, int, int], Run]) -> Iterator[Run]:
    """Yield the results in order. `consume` must stop before any dungeon that is not strict."""
    while True:
        run = consume(stream.text, stream.at, len(stream.text))
        if run.results:
            stream.take_lines(run.end, run.lines)
        else:  # the next dungeon has a fault, or is not all in the buffer
            header_place = stream.place
            shape = _read_header(stream)
            if shape == (0, 0, 0):
                break
            text = b"%d %d %d\n" % shape + _read_levels(stream, shape, header_place)
            run = consume(text, 0, len(text))
        stream.dungeon += len(run.results)
        yield run
    # At a terminal, this check would wait for Ctrl-D.
    if not stream.source.is_terminal and not stream.is_at_end():
        raise _unexpected(stream, "the end of the input after '0 0 0'")


def _unexpected(stream: Stream, expected: str) -> InputError:
    """The error for finding something else than `expected` at the cursor."""
    found = _NAMES.get(stream.peek(1))
    if found is None:
        found = stream.name_of_next()
    if stream.place == (1, 1) and stream.peek_raw(len(BOM_UTF8)).startswith(_BYTE_ORDER_MARKS):
        found = "a byte order mark"
    return stream.error(f"strict form: expected {expected}, found {found}")


def _read_header(stream: Stream) -> Shape:
    """Consume a header or `0 0 0`, with its line end."""
    out_of_range = f"strict form: a side must be 1 to {MAX_STRICT_SIDE}"
    header_place = stream.place
    sides: list[int] = []
    for name, separator in _HEADER_FIELDS:
        place = stream.place
        digits = stream.take_while(DIGITS, _MAX_DIGITS)
        if not digits:
            raise _unexpected(stream, name)
        if len(digits) > 1 and digits.startswith(b"0"):
            raise stream.error("strict form: a number has no leading zero", place)

        side = int(digits)
        sides.append(side)
        if sides[0] == 0:
            if side != 0:  # this is not `0 0 0` after all, so the first zero is the fault
                raise stream.error(out_of_range, header_place)
        elif not 1 <= side <= MAX_STRICT_SIDE:
            raise stream.error(out_of_range, place)

        if not stream.take_while(separator, limit=1):
            raise _unexpected(stream, _NAMES[separator])
    levels, rows, columns = sides
    return levels, rows, columns


def _read_levels(stream: Stream, shape: Shape, header_place: Place) -> bytes:
    """Consume and return all the levels, each with its blank line."""
    _, rows, columns = shape
    place = stream.place
    layout = dotted_levels(shape, line_end=b"\n", between_levels=b"\n") + b"\n"
    text = _take_matching(stream, layout)

    _check_no_second_start_or_exit(stream, text, place)  # it would come before any fault below
    if len(text) < len(layout):
        if layout.startswith(b".", len(text)):
            raise _unexpected(stream, f"a cell ('#', '.', 'S' or 'E') in a row of {columns}")
        if text.endswith(b"\n"):
            raise _unexpected(stream, f"a blank line after a level of {rows} row(s)")
        raise _unexpected(stream, f"a line end (LF) after {columns} cell(s)")
    for letter in "SE":
        if letter.encode() not in text:
            raise stream.error(f"strict form: there is no {letter!r}", header_place)
    return text


def _take_matching(stream: Stream, layout: bytes) -> bytes:
    """Consume the input for as long as it matches `layout`, in which a dot stands for any cell."""
    text = b""
    while len(text) < len(layout):
        expected = layout[len(text) :]
        piece = stream.peek(len(expected))
        found = piece.translate(_UPPER_CASE_CELLS_TO_DOTS)
        if not expected.startswith(found):
            mismatch = next(at for at, byte in enumerate(found) if byte != expected[at])
            piece = piece[:mismatch]
        if not piece:
            break
        stream.take(piece)
        text += piece
    return text


def _check_no_second_start_or_exit(stream: Stream, text: bytes, place: Place) -> None:
    """Raise an error at the earliest repeated 'S' or 'E' in `text`, which begins at `place`."""
    repeats = []
    for letter in b"SE":
        first = text.find(letter)
        second = text.find(letter, first + 1)
        if second >= 0:
            repeats.append((second, first))
    if not repeats:
        return
    second, first = min(repeats)
    line, column = place_after(place, text[:first])
    cause = f"a second {chr(text[second])!r}; the first is at line {line}, column {column}"
    raise stream.error(f"strict form: {cause}", place_after(place, text[:second]))
