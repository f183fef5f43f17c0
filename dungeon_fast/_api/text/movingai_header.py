"""Tells a MovingAI map from other text, by its first word."""

from __future__ import annotations

import io

from ..._base.errors import InputError
from ..._text.source import FileSource
from ..._text.stream import WHITESPACE, Stream

FLAT_KEYWORDS = b"type", b"height", b"width"
VOXEL_KEYWORDS = b"voxel", b"rev_voxel"

_KEYWORDS = FLAT_KEYWORDS + VOXEL_KEYWORDS
_WORD_BYTES = bytes(byte for byte in range(256) if byte not in WHITESPACE)
_MOST_BLANKS = 1 << 22  # before the first word; they are kept in memory, to be read again


class RewindableSource(FileSource):
    """A file of which a part can be read twice, even from a pipe."""

    def __init__(self, file: object) -> None:
        super().__init__(file)
        self._since_mark: list[bytes] | None = None
        self._to_repeat = io.BytesIO()

    def mark(self) -> None:
        """Keep all that is read from now on, until rewind()."""
        self._since_mark = []

    def rewind(self) -> None:
        """Go back to the mark, and remove it."""
        assert self._since_mark is not None
        self._to_repeat = io.BytesIO(b"".join(self._since_mark) + self._to_repeat.read())
        self._since_mark = None

    def read(self, size: int, promised: int = 0) -> bytes:
        piece = self._to_repeat.read(size)
        if not piece:
            piece = super().read(size, promised)
        if self._since_mark is not None:
            self._since_mark.append(piece)
        return piece

    def is_ready(self, timeout: float) -> bool:
        has_more_to_repeat = self._to_repeat.tell() < len(self._to_repeat.getvalue())
        return has_more_to_repeat or super().is_ready(timeout)


def has_map_header(source: RewindableSource) -> bool:
    """Whether the first word is one that begins a map. `source` loses no bytes."""
    source.mark()
    stream = Stream(source)
    try:
        stream.detect_encoding()
        stream.take_while(WHITESPACE, _MOST_BLANKS)
        word = stream.take_while(_WORD_BYTES, max(map(len, _KEYWORDS)) + 1)
    except InputError:  # the reader of text will meet it too, and say where
        return False
    finally:
        source.rewind()
    return word.lower() in _KEYWORDS
