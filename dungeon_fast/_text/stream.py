"""A buffered cursor over the input, which tracks the line and column for error messages.

A parser calls `peek` to see what lies ahead, and then `take` to consume some of it. `peek` hides
the differences between encodings, line ends and kinds of space. It waits only if the buffer is
empty, so that a dungeon from a pipe is answered without any input beyond its own.
"""

from __future__ import annotations

import codecs
import io

from .._base.errors import InputError
from .source import PIPE_CAPACITY, Source

READ_SIZE = 1 << 22  # bytes; more gives threads longer to work, and takes more memory
WINDOW_SIZE = 1 << 17  # the most bytes that Python code examines in one step
MAX_CHARACTER_BYTES = 4  # in any encoding
WHITESPACE = b" \n"  # peek() turns every other space or line end into one of these
_NORMALISE_WHITESPACE = bytes.maketrans(b"\t\v\f\x1a\r", b"    \n")  # 1A is DOS's end-of-file mark
_REFILL_TIMEOUT = 0.001  # seconds; a pipe that refills this fast is read on, for a larger batch

Place = tuple[int, int]  # line and column, from 1


def place_after(place: Place, text: bytes) -> Place:
    """Where `text` ends, if it begins at `place`.

    This counts a column for each byte. That is safe, because characters beyond ASCII are consumed
    only in a title, and no message points into a title's line after them.
    """
    line, column = place
    line_ends = text.count(b"\n")
    if line_ends == 0:
        return line, column + len(text)
    return line + line_ends, len(text) - text.rfind(b"\n")


class Stream:
    """The cursor. A `strict` stream shows every byte as it is, with no decoding or normalising."""

    def __init__(self, source: Source, strict: bool = False) -> None:
        self.source = source
        self.strict = strict
        self.text = b""  # the buffer; `text[at:]` has been read but not consumed
        self.at = 0
        self.place: Place = (1, 1)  # of `text[at]`
        self.dungeon = 1  # the number of the one being read
        self._source_has_ended = False
        self._is_decoded = False
        self._is_after_cr = False  # if so, an LF that comes next is the rest of a CRLF
        self._deferred_error: Exception | None = None  # raised once the buffer is used up

    @property
    def line(self) -> int:
        return self.place[0]

    def backlog(self) -> int:
        """How many bytes have been read but not consumed."""
        # The progress bar's thread may ask between an update of `text` and that of `at`.
        return max(len(self.text) - self.at, 0)

    def error(self, cause: str, place: Place | None = None) -> InputError:
        """An error in the current dungeon, at `place` or else at the cursor."""
        line, column = self.place if place is None else place
        return InputError(cause, line, column, self.dungeon)

    def detect_encoding(self) -> None:
        """Recognise UTF-16, UTF-32 or a byte order mark. Call this before anything is consumed."""
        start = self.peek_raw(MAX_CHARACTER_BYTES)  # no dungeon with a header is shorter
        if start.isascii() and b"\0" not in start:
            return
        import json

        encoding = json.detect_encoding(start)
        if encoding == "utf-8-sig":
            self.at += len(codecs.BOM_UTF8)  # the rest is probably ASCII, and can be read in place
        else:
            self._start_decoding(encoding)

    def _start_decoding(self, encoding: str) -> None:
        """Put a decoder in front of the source, and hand it the unconsumed bytes."""
        from .decoding import DecodedSource

        self.source = DecodedSource(self.text, self.at, self.source, encoding)
        self.text = b""
        self.at = 0
        self._source_has_ended = False
        self._is_decoded = True

    def peek(self, size: int, promised: int = 0) -> bytes:
        """Up to `size` of the next bytes. Empty only at the end of the input.

        Spaces and line ends come as WHITESPACE. A CRLF comes as a space and an LF, so that the
        length stays the same. For `promised`, see Source.read.
        """
        while self._refill_if_empty(promised):
            window = self.text[self.at : self.at + size]
            if self.strict:
                return window
            if self._is_after_cr and window.startswith(b"\n"):
                self.at += 1  # the CR has counted as the line end already
                self._is_after_cr = False
            elif self._is_decoded or window.isascii():
                return window.replace(b"\r\n", b" \n").translate(_NORMALISE_WHITESPACE)
            else:
                self._start_decoding("utf-8")
        return b""

    def peek_while(self, allowed: bytes, size: int, promised: int = 0) -> bytes:
        """Like peek, but stops before the first byte that is not in `allowed`."""
        window = self.peek(size, promised)
        others = window.translate(None, allowed)
        if others:
            return window[: window.index(others[0])]
        return window

    def peek_raw(self, size: int) -> bytes:
        """The next `size` bytes, not normalised. Waits for all of them, unless the input ends."""
        if self._refill_if_empty():
            self.fill_buffer(size, timeout=None)
        return self.text[self.at : self.at + size]

    def is_at(self, letters: bytes) -> bool:
        """Whether the next byte is one of `letters`."""
        first = self.peek(1)
        return first != b"" and first in letters

    def is_at_end(self) -> bool:
        return not self.peek(1)

    def name_of_next(self) -> str:
        """The next character, in a form that is safe to print. The input must not be at its end."""
        # Ask for one more byte at a time, so as never to wait for more than this character.
        size = 1
        start = self.peek_raw(size)
        while len(start) == size and not _decode_utf8(start, final=False):
            size += 1
            start = self.peek_raw(size)
        character = _decode_utf8(start, final=True)[0]
        if "\udc80" <= character <= "\udcff":  # what surrogateescape makes of an invalid byte
            return f"the byte {start[0]:#04x}"
        return repr(character)

    def take(self, piece: bytes) -> None:
        """Consume `piece`, which must be a prefix of what was just peeked at."""
        if piece:
            self.at += len(piece)
            self.place = place_after(self.place, piece)
            self._is_after_cr = piece.endswith(b"\n") and self.text[self.at - 1] == ord("\r")

    def take_lines(self, end: int, lines: int) -> None:
        """Consume `text[at:end]`, which was read in place and consists of `lines` whole lines."""
        self.at = end
        self.place = (self.line + lines, 1)
        self._is_after_cr = False

    def take_while(self, allowed: bytes, limit: int) -> bytes:
        """Consume and return the next bytes that are in `allowed`, up to `limit` of them."""
        taken = b""
        while len(taken) < limit:
            # A peek costs its whole size and most matches are short, so start small and grow.
            size = min(32 + 4 * len(taken), limit - len(taken))
            piece = self.peek_while(allowed, size)
            if not piece:
                break
            self.take(piece)
            taken += piece
        return taken

    def skip_while(self, allowed: bytes) -> None:
        """Consume any number of bytes that are in `allowed`, in bounded memory."""
        while len(self.take_while(allowed, WINDOW_SIZE)) == WINDOW_SIZE:
            pass

    def _refill_if_empty(self, promised: int = 0) -> bool:
        """Returns whether the buffer holds a byte afterwards."""
        if self.at == len(self.text) and not self._source_has_ended:
            if self._deferred_error is not None:
                raise self._deferred_error
            self.text = b""  # frees the old buffer before the new one is allocated
            self.at = 0
            self.text = self.source.read(READ_SIZE, promised)
            self._source_has_ended = not self.text
            if len(self.text) > PIPE_CAPACITY // 2 and not self.source.never_waits:
                self.fill_buffer(READ_SIZE, _REFILL_TIMEOUT)  # a full pipe has more behind it
        return self.at < len(self.text)

    def fill_buffer(self, size: int, timeout: float | None) -> None:
        """Read until `text[at:]` holds `size` bytes, or the source pauses for `timeout` seconds.

        A failure to read is deferred, so that the dungeons that have arrived are answered first.
        """
        missing = size - self.backlog()
        new_text = io.BytesIO()  # it grows in place, and getvalue() does not copy it
        while missing > 0 and not self._source_has_ended and self._deferred_error is None:
            if timeout is not None and not self.source.is_ready(timeout):
                break
            try:
                piece = self.source.read(min(missing, READ_SIZE))
            except (OSError, InputError) as error:
                self._deferred_error = error
                break
            if not piece:
                self._source_has_ended = True
                break
            if new_text.tell() == 0:  # the old bytes are copied only if there is something to add
                new_text.write(memoryview(self.text)[self.at :])
            new_text.write(piece)
            missing -= len(piece)
        if new_text.tell() > 0:
            self.text = new_text.getvalue()
            self.at = 0


def _decode_utf8(data: bytes, *, final: bool) -> str:
    """Decode `data`. Unless `final`, leave out an incomplete character at its end."""
    text, _ = codecs.utf_8_decode(data, "surrogateescape", final)
    return text
