"""Turns pieces of dungeon text into runs of answers, each as soon as its dungeons are complete.

The backend reads plain text in place (solver.py), and stops at anything else. Python then judges
a window of the text: by grammar.py, or by surroundings.py before and after the dungeons. It packs
the sound dungeons as plain text, and explains a fault. So every message comes from here, whatever
the backend.
"""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TypeVar

from .._cells import MAX_CELLS
from .._core.contract import PLAIN_HEADER, Run
from .._errors import InputError
from .decoding import decoded, with_encoding
from .grammar import (
    CELLS_TO_DOTS,
    Fault,
    Unfinished,
    check_only_one,
    check_that_nothing_follows,
    judge_layout,
    judge_strictly,
    packed,
)
from .solver import Solver
from .surroundings import judge_beginning, skip_after_closing_line

Result = TypeVar("Result")

_WINDOW = 1 << 18  # bytes that are judged in one step, unless a dungeon needs more
_MOST_LAYOUT_BYTES = 1 << 21  # more serves more varied files, and takes more memory
_TO_SPACES_AND_LFS = bytes.maketrans(b"\t\v\f\x1a\r", b"    \n")  # 1A is DOS's end-of-file mark
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_BLANK_LINES = re.compile(rb"[\r\n]*\n")
_NAMES = {"": "the end of the input", "\n": "a line end", "\r": "a CR", " ": "a space"}
_NAMES["\ufeff"] = "a byte order mark"


class Refused(Exception):
    """The next dungeon is sound, but the ends or the moves of the task do not fit it."""

    def __init__(self, text: bytes) -> None:
        self.text = text  # plain, and beginning with that dungeon


class Reader:
    def __init__(self, pieces: Iterator[bytes], solver: Solver, is_terminal: bool = False) -> None:
        self.dungeon = 1  # the number of the next one
        self._pieces = pieces
        self._solver = solver
        self._is_strict = solver.task.is_strict
        self._is_terminal = is_terminal
        self._text = b""  # text[at:] has been read, but not answered
        self._at = 0
        self._rest: tuple[bytes, int] | None = None  # a piece that text ends in, and where
        self._place = 1, 1  # the line and the column of text[at]
        self._has_ended = False
        self._is_decoded = False
        self._shapes: dict[bytes, tuple[int, ...] | None] = {}  # by layout; see _tidy()
        self._layout_bytes = 0

    def runs(self) -> Iterator[Run]:
        headerless = None if self._is_strict else self._begin()
        if headerless is not None:
            yield self._solve(headerless)
            self.dungeon += 1
        while (run := self._next_run()) is not None:
            self.dungeon += len(run.results)
            yield run
        skip = check_that_nothing_follows if self._is_strict else skip_after_closing_line
        has_ended = self._is_terminal  # where the check would wait for Ctrl-D
        while not has_ended:
            has_ended = self._judge(skip)

    def _begin(self) -> bytes | None:
        """Move to the first header, or return the one dungeon of a text that has none."""
        encoding, self._pieces = with_encoding(self._pieces)
        self._read()
        if encoding == "utf-8-sig":
            self._at = len(codecs.BOM_UTF8)  # the rest is probably ASCII, and is read in place
        elif encoding != "utf-8":
            self._decode(encoding)
        header = PLAIN_HEADER.match(self._text, self._at)
        return None if header and header[0].endswith(b"\n") else self._judge(judge_beginning)

    def _next_run(self) -> Run | None:
        """The answers to one dungeon or more. None after the last."""
        while True:
            if not self._is_strict and (blank := _BLANK_LINES.match(self._text, self._at)):
                self._advance(_simplified(blank[0]))
            run = self._solver.solve(self._text, self._at)
            if run.results:
                self._at = run.end
                self._place = self._place[0] + run.lines, 1
                return run
            missing = self._missing_of_plain()
            if missing <= 0 or self._has_ended or self._is_terminal:
                break
            self._read(missing, may_split=True)
        if not self._is_strict:
            return self._judge(self._retry_or_tidy)
        dungeon = self._judge(judge_strictly)
        return None if dungeon is None else self._solve(dungeon)

    def _missing_of_plain(self) -> int:
        """How many more bytes to wait for at least, before the backend tries the dungeon again.

        A dungeon whose first row is plain is probably plain, and only cut off by the last read.
        """
        if self._is_strict:
            return 1 if self._at == len(self._text) else 0
        header = PLAIN_HEADER.match(self._text, self._at)
        if header is None:  # a last CR may be half of a blank line's CRLF
            return 1 if self._text[self._at : self._at + 2] in (b"", b"\r") else 0
        levels, rows, columns = map(int, header[0].split())
        line_end = b"\r\n" if header[0].endswith(b"\r\n") else b"\n"
        is_first_row_plain = self._text.find(line_end, header.end()) == header.end() + columns
        if not is_first_row_plain or levels * rows * columns > MAX_CELLS:
            return 0
        return header.end() + levels * rows * (columns + 1) - len(self._text)

    def _judge(self, judge: Callable[[bytes, bool], tuple[Result, int]]) -> Result:
        """Call `judge` on ever more text until that is enough, and move past what it has used."""
        size = _WINDOW
        while True:
            window = self._text[self._at : self._at + size]
            is_all = len(window) < size
            is_last = is_all and self._has_ended
            if not self._is_strict:
                if not self._is_decoded and not window.isascii():
                    self._decode("utf-8")
                    continue
                window = _simplified(window if is_last else window.removesuffix(b"\r"))
            try:
                result, used = judge(window, is_last)
            except Unfinished as unfinished:
                size = max(size, 2 * len(window))
                if is_all:  # only in strict text is a line with a space sure to be a header
                    self._read(unfinished.missing, may_split=self._is_strict)
            except Fault as fault:
                raise self._error(fault, window) from None
            else:
                self._advance(window[:used])
                return result

    def _retry_or_tidy(self, window: bytes, is_last: bool) -> tuple[Run | None, int]:
        """The backend may have stopped only because a read cut off a plain dungeon.

        So it tries again as more text comes. To tidy the window would take tens of times as long.
        """
        as_read = self._text[self._at : self._at + len(window)]  # the window has lost its CRLFs
        run = self._solver.solve(as_read)
        return (run, run.end) if run.results else self._tidy(window, is_last)

    def _tidy(self, window: bytes, is_last: bool) -> tuple[Run | None, int]:
        """Answer the window's first dungeon, and all the sound ones that follow it.

        To judge each of many small dungeons would be slow. But all that matters is its layout: its
        text with a dot for every cell, up to the next digit. So each layout is judged once.
        """
        dots = window.translate(CELLS_TO_DOTS)
        find = dots.translate(_DIGITS_TO_ZEROS).find
        dungeons = []
        ends = [0]
        begin = 0
        while (first_cell := find(b".", begin)) >= 0 and (end := find(b"0", first_cell)) >= 0:
            layout = dots[begin:end]
            shape = self._shapes.get(layout) or self._shape_of(layout)
            if shape is None:
                break
            dungeons.append(packed(shape, window[first_cell:end]))
            ends.append(end)
            begin = end
        if not dungeons:
            shape, end = judge_layout(dots, is_last)
            if shape is None:
                return None, end
            dungeons.append(packed(shape, window[:end]))
            ends.append(end)
        check_only_one("S", window, 0, ends[1])  # the backend checks this for the others
        run = self._solve(b"".join(dungeons))
        return run, ends[len(run.results)]

    def _solve(self, text: bytes) -> Run:
        run = self._solver.solve(text)
        if not run.results:
            raise Refused(text)
        return run

    def _shape_of(self, layout: bytes) -> tuple[int, ...] | None:
        """None unless the layout is that of exactly one sound dungeon."""
        with suppress(Fault):
            shape, end = judge_layout(layout, is_last=True)
            if not layout[end:].strip():
                self._layout_bytes += len(layout)
                if self._layout_bytes > _MOST_LAYOUT_BYTES:
                    self._shapes.clear()
                    self._layout_bytes = 0
                self._shapes[layout] = shape
                return shape
        return None

    def _read(self, missing: int = 0, may_split: bool = False) -> None:
        """Read that many bytes, and on to a line end. In an endless line, only double the text.

        A terminal is read only to a line end. If all is answered, the next piece is taken as it is.
        With `may_split`, the text ends at the next header. The rest of that piece is then read in
        place later, since to copy it would take as long as to solve it.
        """
        text = io.BytesIO()  # it grows in place, and getvalue() does not copy it
        unanswered = text.write(memoryview(self._text)[self._at :])
        self._text = b""
        self._at = 0
        for piece, begin in self._unread():
            if unanswered == 0 and missing <= 1 and piece:
                self._text, self._at = piece, begin
                return
            lacking = max(unanswered + missing - text.tell(), 0)
            end = _next_header(piece, begin + lacking) if may_split else len(piece)
            if end < len(piece):
                self._rest = piece, end
            text.write(memoryview(piece)[begin:end])
            has_line_end = b"\n" in piece or b"\r" in piece
            has_enough = self._is_terminal or text.tell() >= unanswered + missing
            if piece and has_enough and (has_line_end or text.tell() >= 2 * unanswered):
                break
        else:
            self._has_ended = True
        self._text = text.getvalue()

    def _unread(self) -> Iterator[tuple[bytes, int]]:
        """Each piece, with the offset at which its unread part begins."""
        if self._rest is not None:
            rest, self._rest = self._rest, None
            yield rest
        for piece in self._pieces:
            yield piece, 0

    def _decode(self, encoding: str) -> None:
        """From here on, read the text as UTF-8 with plain spaces."""
        piece, begin = self._rest or (b"", 0)
        self._rest = None
        texts = decoded(chain([self._text[self._at :], piece[begin:]], self._pieces), encoding)
        self._pieces = (text.encode("utf-8", "surrogateescape") for text in texts)
        self._text = b""
        self._is_decoded = True
        self._has_ended = False
        self._read()

    def _advance(self, used: bytes) -> None:
        self._place = self._place_after(used)
        self._at += len(used)

    def _place_after(self, text: bytes) -> tuple[int, int]:
        line, column = self._place
        if b"\n" in text:
            line += text.count(b"\n")
            column = 1
        return line, column + len(text[text.rfind(b"\n") + 1 :].decode(errors="surrogateescape"))

    def _error(self, fault: Fault, window: bytes) -> InputError:
        if fault.at is None:
            return InputError(fault.cause)
        at = self._at + fault.at
        other = "line {}, column {}".format(*self._place_after(window[: fault.other]))
        cause = fault.cause.format(found=_name_of(self._text[at : at + 4]), other=other)
        if self._is_strict:
            cause = f"strict form: {cause}"
        line, column = self._place_after(window[: fault.at])
        return InputError(cause, line, column, self.dungeon - fault.is_of_previous)


def _next_header(text: bytes, begin: int) -> int:
    """Where a later line with a space begins, which in plain text is a header; or else the end."""
    space = text.find(b" ", begin)
    return text.rfind(b"\n", begin, max(space, 0)) + 1 or len(text)


def _simplified(text: bytes) -> bytes:
    """With only spaces and LFs as white space. A CRLF becomes both, so that offsets stay."""
    if b"\r" in text:  # which is far quicker to rule out than the pair
        text = text.replace(b"\r\n", b" \n")
    return text.translate(_TO_SPACES_AND_LFS)


def _name_of(text: bytes) -> str:
    """Its first character, in a form that is safe to print."""
    character = text.decode(errors="surrogateescape")[:1]
    if "\udc80" <= character <= "\udcff":  # what surrogateescape makes of an invalid byte
        return f"the byte {text[0]:#04x}"
    return _NAMES.get(character, repr(character))
