"""Converts input that is not ASCII to UTF-8, with ordinary spaces in place of Unicode's."""

from __future__ import annotations

import codecs
import io

from .source import Source

# "\udca0" is how surrogateescape decodes the byte A0, which is Latin-1's no-break space.
_UNICODE_SPACES = "\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_ZERO_WIDTH = "\ufeff\u200b\u2060"
_MAX_READ = 1 << 20  # bytes; decoded to a str, they may take four times the memory


class DecodedSource(Source):
    """Decodes `text[at:]`, which has been read already, and then the rest of `source`.

    A read never ends in the middle of a character. Each space becomes exactly one ASCII space,
    so that columns stay right, and zero-width characters are dropped.
    """

    def __init__(self, text: bytes, at: int, source: Source, encoding: str) -> None:
        self.never_waits = source.never_waits
        self.is_terminal = source.is_terminal
        self._source = source
        self._buffered = io.BytesIO(text)  # shares the memory, where a slice would copy it
        self._buffered.seek(at)
        self._buffered_size = len(text) - at
        # Invalid UTF-8 is passed on unchanged, so that a message can name the byte.
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        self._decoder = codecs.getincrementaldecoder(encoding)(errors)

    def read(self, size: int, promised: int = 0) -> bytes:
        size = min(size, _MAX_READ)
        while True:
            raw = self._read_raw(size, promised)
            has_ended = not raw
            text = self._decoder.decode(raw, final=has_ended)
            for space in _UNICODE_SPACES:  # str.translate takes ten times as long
                text = text.replace(space, " ")
            for character in _ZERO_WIDTH:
                text = text.replace(character, "")
            if text or has_ended:  # an empty result would be taken for the end
                return text.encode("utf-8", "surrogateescape")

    def _read_raw(self, size: int, promised: int) -> bytes:
        raw = self._buffered.read(size)
        if raw:
            self._buffered_size -= len(raw)
            return raw
        self._buffered.truncate(0)  # frees the memory
        return self._source.read(size, promised)

    def is_ready(self, timeout: float) -> bool:
        return self._buffered_size > 0 or self._source.is_ready(timeout)
