"""Makes UTF-8 of what editors save, and plain spaces of the Unicode ones."""

from __future__ import annotations

import codecs
import io

from .source import Source

# "\udca0" is a no-break space that was saved as Latin-1.
_WIDE_SPACES = "\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_ZERO_WIDTH = "\ufeff\u200b\u2060"
_PIECE = 1 << 20  # bytes at a time, since a str may take four for each


class Decoded(Source):
    """`text[at:]` and then `source`, in whole characters that keep their columns."""

    def __init__(self, text: bytes, at: int, source: Source, encoding: str) -> None:
        self._source, self._unread = source, io.BytesIO(text)  # which shares the memory
        self._unread.seek(at)
        self._left = len(text) - at
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        self._decoder = codecs.getincrementaldecoder(encoding)(errors)
        self.never_waits, self.is_terminal = source.never_waits, source.is_terminal

    def read(self, size: int, promised: int = 0) -> bytes:
        size = min(size, _PIECE)
        while True:
            if raw := self._unread.read(size):
                self._left -= len(raw)
            else:
                self._unread.truncate(0)
                raw = self._source.read(size, promised)
            text = self._decoder.decode(raw, final=not raw)
            for space in _WIDE_SPACES:  # str.translate takes ten times as long
                text = text.replace(space, " ")
            for mark in _ZERO_WIDTH:
                text = text.replace(mark, "")
            if text or not raw:
                return text.encode("utf-8", "surrogateescape")

    def is_ready(self, patience: float) -> bool:
        return self._left > 0 or self._source.is_ready(patience)
