"""A position in the input, with its line and column, and the bytes that lie ahead."""

from __future__ import annotations

import codecs
import io

from ._encoding import Utf8Reader, with_plain_spaces
from ._errors import InputError
from ._source import PIPEFUL, Source

_READ_SIZE = 1 << 23  # bytes: more gives threads longer to work, and takes more memory
CHUNK = 1 << 20  # the most that is copied or checked in one step
_BRISK = 0.001  # seconds; while a full pipe refills this fast, its pieces are solved together

Place = tuple[int, int]  # line and column, from 1


def place_after(place: Place, text: bytes) -> Place:
    """Lines end in LF, CRLF or CR. Columns count characters."""
    line, column = place
    last_end = max(text.rfind(b"\n"), text.rfind(b"\r"))
    if last_end >= 0:
        line += text.count(b"\n")
        if b"\r" in text:
            line += text.count(b"\r") - (text.count(b"\r\n") if line > place[0] else 0)
        column = 1
    return line, column + len(text[last_end + 1 :].decode("utf-8", "replace"))


class Cursor:
    """`text[at:]` has been read but not consumed. A `strict` cursor changes no byte."""

    def __init__(self, source: Source, strict: bool) -> None:
        self.source = source
        self.text, self.at = b"", 0
        self.place: Place = (1, 1)
        self.dungeon = 1  # the number of the one being read
        self.strict = strict
        self._read = Utf8Reader(source, transcode=not strict).read
        self._has_plain_spaces = self._after_cr = self._ended = False
        self._failure: Exception | None = None

    def backlog(self) -> int:
        return max(len(self.text) - self.at, 0)  # another thread may ask in mid-change

    def error(self, cause: str, place: Place | None = None) -> InputError:
        return InputError(cause, *(place or self.place), self.dungeon)

    def peek(self, size: int, promised: int = 0) -> bytes:
        """Up to `size` bytes, waiting only if there is none. Empty at the end."""
        while True:
            if self.at == len(self.text):
                if self._failure:
                    raise self._failure
                if self._ended:
                    return b""
                self._replace(b"")  # makes room
                self._replace(self._read(_READ_SIZE, promised))
                self._ended = not self.text
                if len(self.text) > PIPEFUL // 2 and not self.source.never_waits:
                    self.look_ahead(_READ_SIZE, None, _BRISK)
            window = self.text[self.at : self.at + size]
            if window.isascii() or self._has_plain_spaces or self.strict:
                return window
            if self.text.startswith(codecs.BOM_UTF8, self.at):  # spares the pass below
                self.at += len(codecs.BOM_UTF8)
            else:
                self._replace(with_plain_spaces(self.text[self.at :]))
                self._has_plain_spaces = True

    def _replace(self, text: bytes) -> None:
        self.text, self.at, self._has_plain_spaces = text, 0, False

    def peek_while(self, allowed: bytes, size: int, promised: int = 0) -> bytes:
        window = self.peek(size, promised)
        others = window.translate(None, allowed)
        return window[: window.index(others[0])] if others else window

    def take(self, piece: bytes) -> None:
        """Consume what was peeked at."""
        self.at += len(piece)
        halved_crlf = self._after_cr and piece.startswith(b"\n")
        self.place = place_after(self.place, piece[1:] if halved_crlf else piece)
        self._after_cr = piece.endswith(b"\r")

    def take_while(self, allowed: bytes, limit: int) -> bytes:
        taken = bytearray()
        while len(taken) < limit:
            piece = self.peek_while(allowed, min(32 + 4 * len(taken), limit - len(taken), CHUNK))
            if not piece:
                break
            self.take(piece)
            taken += piece
        return bytes(taken)

    def skip_while(self, allowed: bytes) -> None:
        while self.is_at(allowed):
            self.take_while(allowed, CHUNK)

    def is_at(self, letters: bytes) -> bool:
        first = self.peek(1)
        return first != b"" and first in letters

    def put_back(self, taken: bytes, place: Place) -> None:
        if self.text.endswith(taken, 0, self.at):
            self.at -= len(taken)
        else:
            self._replace(taken + self.text[self.at :])
        self.place = place

    def count_lines(self, lines: int) -> None:
        """Bring the place up to date after `at` was moved over whole lines."""
        self.place, self._after_cr = (self.place[0] + lines, 1), False

    def has_only(self, rest: bytes) -> bool:
        """Whether the input is known to end with `rest`, which is at the cursor."""
        if self.at + len(rest) != len(self.text) or not self.text.endswith(rest):
            return False
        self.look_ahead(len(rest) + 1, rest, patience=0)
        return self._ended and self.at + len(rest) == len(self.text)

    def look_ahead(self, size: int, allowed: bytes | None, patience: float) -> None:
        """Try to have `size` bytes in `text[at:]`.

        Gives up at a pause of `patience` seconds, or after a byte that is not `allowed`,
        so a header's claim alone costs neither time nor memory.
        """
        missing = size - self.backlog()
        if missing <= 0:
            return
        piece = self.text[self.at :]
        ahead = io.BytesIO()  # grows in place and gives its bytes away without a copy
        ahead.write(piece)
        while missing > 0 and not (self._ended or self._failure):
            if (allowed and piece.translate(None, allowed)) or not self.source.is_ready(patience):
                break
            try:
                piece = self._read(min(missing, CHUNK))
            except (OSError, InputError) as failure:  # what has arrived is answered first
                self._failure = failure
            else:
                self._ended = not piece
                missing -= ahead.write(piece)
        if ahead.tell() > self.backlog():
            self._replace(ahead.getvalue())
