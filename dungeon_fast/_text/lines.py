"""Reads a stream line by line, as the MovingAI formats need."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.errors import InputError
from .stream import WINDOW_SIZE, Stream

DEFAULT_MAX_LENGTH = 1 << 16  # bytes
_PLAIN_WHITESPACE = bytes.maketrans(b"\t\v\f\x1a\r", b"    \n")  # 1A is DOS's end-of-file mark


class Lines:
    """The lines that are not blank, stripped. Each loop goes on where the one before stopped."""

    def __init__(self, stream: Stream) -> None:
        self.max_length = DEFAULT_MAX_LENGTH  # bounds the memory that an endless line can take
        self.keeps_spaces = False  # if set, lines are not stripped, and only empty ones are skipped
        self._number: int | None = None  # of the line that was yielded last
        self._indent = 0  # of that line
        self._lines = self._read(stream)

    def __iter__(self) -> Iterator[bytes]:
        return self._lines

    def take_next(self) -> bytes:
        """The next line. Empty at the end of the input."""
        return next(self._lines, b"")

    def error(self, cause: str, column: int | None = None) -> InputError:
        """An error in the line that was yielded last. `column` counts in what was yielded."""
        if column is not None:
            column += self._indent
        return InputError(cause, self._number, column)

    def _read(self, stream: Stream) -> Iterator[bytes]:
        stream.detect_encoding()
        number = 1
        unfinished = bytearray()  # the start of a line whose end has not been read yet
        has_ended = False
        while not has_ended:
            piece = _take_piece(stream)
            if not piece:
                has_ended = True
                piece = b"\n"  # the last line may lack its own

            *finished, rest = piece.split(b"\n")
            if finished:
                finished[0] = bytes(unfinished + finished[0])
                unfinished = bytearray()
            for line in finished:
                kept = line if self.keeps_spaces else line.strip()
                if kept:
                    self._number = number
                    self._indent = line.find(kept[0])
                    yield kept
                number += 1

            unfinished += rest
            if len(unfinished) > self.max_length:
                raise InputError(f"the line is longer than {self.max_length} bytes", number)


def _take_piece(stream: Stream) -> bytes:
    """The next bytes, with plain spaces and line ends. Empty only at the end of the input."""
    peeked = stream.peek(WINDOW_SIZE)
    # peek() shows the CR of a CRLF as a space, which would pass for a cell at the end of a row.
    raw = stream.peek_raw(len(peeked))
    stream.take(peeked)
    return raw.replace(b"\r\n", b"\n").translate(_PLAIN_WHITESPACE)
