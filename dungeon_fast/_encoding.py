"""Makes UTF-8 of what editors save, and plain spaces of the Unicode ones."""

from __future__ import annotations

import codecs

from ._source import Source

_MARKS = {  # UTF-32 first, since its mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# "\udca0" is a no-break space that was saved as Latin-1.
_WIDE_SPACES = "\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_INVISIBLE = "\ufeff\u200b\u2060"
_DECODED_SIZE = 1 << 18  # bytes at a time, since a str may take four for each


class Utf8Reader:
    """Reads a source in pieces that end between two characters."""

    def __init__(self, source: Source, transcode: bool) -> None:
        self._source, self._transcode = source, transcode
        self._begun = self._ended = False
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held = b""

    def read(self, size: int, promised: int = 0) -> bytes:
        while not self._ended:
            fresh = self._source.read(size, promised)
            self._ended = not fresh
            piece, self._held = self._held + fresh, b""
            if not self._begun:
                if len(piece) < 4 and fresh:  # no dungeon is shorter than the longest mark
                    self._held = piece
                    continue
                self._begun = True
                self._decoder = _decoder_for(piece) if self._transcode else None
            if self._decoder:
                piece = self._decoder.decode(piece, self._ended).encode()
            elif fresh and fresh[-1] >= 0x80:
                tail = piece[-3:]
                whole = len(piece) - len(tail) + codecs.utf_8_decode(tail, "ignore")[1]
                piece, self._held = piece[:whole], piece[whole:]
            if piece:
                return piece
        return b""


def _decoder_for(start: bytes) -> codecs.IncrementalDecoder | None:
    name = next((name for mark, name in _MARKS.items() if start.startswith(mark)), None)
    zeros = [byte == 0 for byte in start[:4]]
    if not name and zeros in ([False, True] * 2, [True, False] * 2):
        name = "utf-16-be" if zeros[0] else "utf-16-le"
    return codecs.getincrementaldecoder(name)("replace") if name else None


def with_plain_spaces(piece: bytes) -> bytes:
    """Every visible character keeps its column."""
    starts = range(0, len(piece), _DECODED_SIZE)
    parts = (piece[at : at + _DECODED_SIZE] for at in starts)
    return b"".join(map(_respaced, codecs.iterdecode(parts, "utf-8", "surrogateescape")))


def _respaced(text: str) -> bytes:
    for space in _WIDE_SPACES:
        text = text.replace(space, " ")
    for mark in _INVISIBLE:
        text = text.replace(mark, "")
    return text.encode("utf-8", "surrogateescape")
