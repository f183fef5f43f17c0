"""The problem statement's exact form, to validate test data. Any departure is a Fault."""

from __future__ import annotations

import re

from .._core.contract import MAX_STRICT_SIDE
from .grammar import Fault, Unfinished, check_only_one

_CELLS_TO_DOTS = bytes.maketrans(b"#SE", b"...")
_DIGITS = re.compile(rb"\d{0,3}")
_NAMES = {b".": "a cell ('#', '.', 'S' or 'E')", b" ": "a space", b"\n": "a line end (LF)"}


def judge_strictly(text: bytes, is_last: bool) -> tuple[bytes | None, int]:
    """The first dungeon and its end, or None and the end of `0 0 0`. The text is not decoded."""
    sides: list[int] = []
    at = 0
    for separator in (b" ", b" ", b"\n"):
        digits = _DIGITS.findall(text, at, at + 3)[0]
        if at + len(digits) == len(text) and not is_last:
            raise Unfinished
        if not digits:
            raise _unexpected("a side" if sides else "a header or '0 0 0'", text, at, is_last)
        sides.append(int(digits))
        if digits != b"%d" % sides[-1]:
            raise Fault("a number has no leading zero", at)
        if any(sides) and not 1 <= min(sides) <= max(sides) <= MAX_STRICT_SIDE:
            raise Fault(f"a side must be 1 to {MAX_STRICT_SIDE}", at if sides[0] else 0)
        at += len(digits)
        if not text.startswith(separator, at):
            raise _unexpected(_NAMES[separator], text, at, is_last)
        at += 1
    if not any(sides):
        return None, at

    levels, rows, columns = sides
    layout = text[:at] + ((b"." * columns + b"\n") * rows + b"\n") * levels
    found = text[: len(layout)].translate(_CELLS_TO_DOTS)
    if found != layout:
        is_cut_off = layout.startswith(found)
        at = (
            len(found)
            if is_cut_off
            else next(i for i, byte in enumerate(found) if byte != layout[i])
        )
        is_blank = layout.startswith(b"\n\n", at - 1)
        expected = f"a blank line after a level of {rows} row(s)" if is_blank else None
        raise _unexpected(expected or _NAMES[layout[at : at + 1]], text, at, is_last)
    for letter in "SE":
        check_only_one(letter, text, 0, len(layout))
    return text[: len(layout)], len(layout)


def check_that_nothing_follows(text: bytes, is_last: bool) -> tuple[bool, int]:
    if text or not is_last:
        raise _unexpected("the end of the input after '0 0 0'", text, 0, is_last)
    return True, 0


def _unexpected(expected: str, text: bytes, at: int, is_last: bool) -> Exception:
    character = text[at : at + 4]
    may_be_cut_off = not character or (character[0] > 127 and len(character) < 4)
    if may_be_cut_off and not is_last:
        return Unfinished()
    return Fault(f"expected {expected}, found {{found}}", at)
