"""A position in the input, with its line and column, and the bytes that lie ahead."""

from __future__ import annotations

import codecs
import io

from .._base.errors import InputError
from .source import PIPEFUL, Source

READ_SIZE = 1 << 22  # bytes: more gives threads longer to work, and takes more memory
PIECE = 1 << 17  # the most that is tidied in one step
SPACE = b" \n"  # all that peek() leaves of spaces and line ends
_TO_SPACE = bytes.maketrans(b"\t\v\f\x1a\r", b"    \n")  # 1A is DOS's end-of-file mark
_BRISK = 0.001  # seconds; while a full pipe refills this fast, its pieces are solved together

Place = tuple[int, int]  # line and column, from 1


def place_after(place: Place, text: bytes) -> Place:
    """`text` is ASCII, or else ends in a line whose columns no longer matter."""
    lines = text.count(b"\n")
    return place[0] + lines, (len(text) - text.rfind(b"\n") if lines else place[1] + len(text))


class Stream:
    """`text[at:]` has been read but not consumed. A `strict` stream changes no byte."""

    def __init__(self, source: Source, strict: bool = False) -> None:
        self.source, self.strict = source, strict
        self.text, self.at = b"", 0
        self.place: Place = (1, 1)
        self.dungeon = 1  # the number of the one being read
        self.has_ended = False  # no more will come after `text`
        self._is_decoded = self._after_cr = False
        self._failure: Exception | None = None

    def backlog(self) -> int:
        return max(len(self.text) - self.at, 0)  # another thread may ask in mid-change

    def error(self, cause: str, place: Place | None = None) -> InputError:
        return InputError(cause, *(place or self.place), self.dungeon)

    def detect_encoding(self) -> None:
        start = self.wait_for(4)  # no dungeon is shorter
        if not start.isascii() or 0 in start:
            import json

            encoding = json.detect_encoding(start)
            if encoding == "utf-8-sig":  # the rest may well be read in place
                self.at += len(codecs.BOM_UTF8)
            else:
                self._decode_as(encoding)

    def _decode_as(self, encoding: str) -> None:
        from .decoding import Decoded

        self.source = Decoded(self.text, self.at, self.source, encoding)
        self.text, self.at, self.has_ended, self._is_decoded = b"", 0, False, True

    def peek(self, size: int, promised: int = 0) -> bytes:
        """About `size` bytes at most, waiting only if there is none. Empty at the end.

        Spaces and line ends come as SPACE, each byte in its place: CRLF is a space and an LF.
        """
        while self._has_text(promised):
            window = self.text[self.at : self.at + size]
            if self.strict:
                return window
            if self._after_cr and window.startswith(b"\n"):  # a CRLF that was taken in halves
                self.at, self._after_cr = self.at + 1, False
            elif self._is_decoded or window.isascii():
                return window.replace(b"\r\n", b" \n").translate(_TO_SPACE)
            else:
                self._decode_as("utf-8")
        return b""

    def _has_text(self, promised: int) -> bool:
        if self.at == len(self.text) and not self.has_ended:
            if self._failure:
                raise self._failure
            self.text, self.at = b"", 0  # makes room
            self.text = self.source.read(READ_SIZE, promised)
            self.has_ended = not self.text
            if len(self.text) > PIPEFUL // 2 and not self.source.never_waits:
                self.look_ahead(READ_SIZE, _BRISK)
        return self.at < len(self.text)

    def peek_while(self, allowed: bytes, size: int, promised: int = 0) -> bytes:
        window = self.peek(size, promised)
        others = window.translate(None, allowed)
        return window[: window.index(others[0])] if others else window

    def is_at(self, letters: bytes) -> bool:
        first = self.peek(1)
        return first != b"" and first in letters

    def name_of_next(self) -> str:
        """The next character, in a form that is safe to print."""
        size = 1
        while len(start := self.wait_for(size)) == size and not _decoded(start, final=False):
            size += 1
        letter = _decoded(start, final=True)[0]
        return f"the byte {start[0]:#04x}" if "\udc80" <= letter <= "\udcff" else repr(letter)

    def take(self, piece: bytes) -> None:
        """Consume what was peeked at."""
        if piece:
            self.at += len(piece)
            self.place = place_after(self.place, piece)
            self._after_cr = piece.endswith(b"\n") and self.text[self.at - 1] == ord("\r")

    def take_lines(self, end: int, lines: int) -> None:
        """Consume whole lines that were read in place."""
        self.at, self.place, self._after_cr = end, (self.place[0] + lines, 1), False

    def take_while(self, allowed: bytes, limit: int) -> bytes:
        taken = b""
        while len(taken) < limit:
            piece = self.peek_while(allowed, min(32 + 4 * len(taken), limit - len(taken)))
            if not piece:
                break
            self.take(piece)
            taken += piece
        return taken

    def skip_while(self, allowed: bytes) -> None:
        while len(self.take_while(allowed, PIECE)) == PIECE:
            pass

    def wait_for(self, size: int) -> bytes:
        """The next `size` bytes as they were read, or fewer at the end of the input."""
        if self._has_text(0):
            self.look_ahead(size, None)
        return self.text[self.at : self.at + size]

    def look_ahead(self, size: int, patience: float | None) -> None:
        """Try to have `size` bytes in `text[at:]`. Gives up at a pause of `patience` seconds."""
        missing, ahead = size - self.backlog(), io.BytesIO()  # it grows and is read with no copy
        while missing > 0 and not (self.has_ended or self._failure):
            if patience is not None and not self.source.is_ready(patience):
                break
            try:
                piece = self.source.read(min(missing, READ_SIZE))
            except (OSError, InputError) as failure:  # what has arrived is answered first
                self._failure = failure
                break
            if piece and not ahead.tell():
                ahead.write(memoryview(self.text)[self.at :])
            self.has_ended = not piece
            missing -= ahead.write(piece)
        if ahead.tell():
            self.text, self.at = ahead.getvalue(), 0


def _decoded(start: bytes, final: bool) -> str:
    return codecs.utf_8_decode(start, "surrogateescape", final)[0]
