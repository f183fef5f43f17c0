"""The lines of a file, for formats that are read line by line."""

from __future__ import annotations

from collections.abc import Iterator

from .._base.errors import InputError
from .stream import PIECE, Stream

LONGEST_LINE = 1 << 16  # bytes, unless the reader expects more


class Lines:
    """Iterates over those that are not blank, without the spaces around them."""

    def __init__(self, stream: Stream) -> None:
        self.number, self.indent = 0, 0  # of the last one given
        self.longest = LONGEST_LINE
        self._lines = self._read(stream)

    def __iter__(self) -> Iterator[bytes]:
        return self._lines

    def error(self, cause: str, column: int | None = None) -> InputError:
        return InputError(cause, self.number or None, column and self.indent + column)

    def _read(self, stream: Stream) -> Iterator[bytes]:
        stream.detect_encoding()
        number, begun = 1, bytearray()
        while True:
            piece = stream.peek(PIECE)
            stream.take(piece)
            *ended, rest = (piece or b"\n").split(b"\n")
            if ended:
                ended[0], begun = bytes(begun + ended[0]), bytearray()
            for line in ended:
                if words := line.strip():
                    self.number, self.indent = number, line.find(words[0])
                    yield words
                number += 1
            begun += rest
            if len(begun) > self.longest:
                raise InputError(f"the line is longer than {self.longest} bytes", number)
            if not piece:
                return
