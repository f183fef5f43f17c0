"""Reads a stream line by line, as the MovingAI formats need."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.errors import InputError
from .stream import WINDOW_SIZE, Stream

DEFAULT_MAX_LENGTH = 1 << 16  # bytes


class Lines:
    """The lines that are not blank, stripped. Each loop goes on where the one before stopped."""

    def __init__(self, stream: Stream) -> None:
        self.max_length = DEFAULT_MAX_LENGTH  # bounds the memory that an endless line can take
        self._number: int | None = None  # of the line that was yielded last
        self._indent = 0  # of that line
        self._lines = self._read(stream)

    def __iter__(self) -> Iterator[bytes]:
        return self._lines

    def take_next(self) -> bytes:
        """The next line. Empty at the end of the input."""
        return next(self._lines, b"")

    def error(self, cause: str, column: int | None = None) -> InputError:
        """An error in the line that was yielded last. `column` counts in the stripped line."""
        if column is not None:
            column += self._indent
        return InputError(cause, self._number, column)

    def _read(self, stream: Stream) -> Iterator[bytes]:
        stream.detect_encoding()
        number = 1
        unfinished = bytearray()  # the start of a line whose end has not been read yet
        has_ended = False
        while not has_ended:
            piece = stream.peek(WINDOW_SIZE)
            stream.take(piece)
            if not piece:
                has_ended = True
                piece = b"\n"  # the last line may lack its own

            *finished, rest = piece.split(b"\n")
            if finished:
                finished[0] = bytes(unfinished + finished[0])
                unfinished = bytearray()
            for line in finished:
                if stripped := line.strip():
                    self._number = number
                    self._indent = line.find(stripped[0])
                    yield stripped
                number += 1

            unfinished += rest
            if len(unfinished) > self.max_length:
                raise InputError(f"the line is longer than {self.max_length} bytes", number)
