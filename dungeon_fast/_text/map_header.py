"""Tells a MovingAI map from other text, by its first word."""

from __future__ import annotations

from .._base.errors import InputError
from .source import RewindableSource
from .stream import WHITESPACE, Stream

FLAT_KEYWORDS = b"type", b"height", b"width"
VOXEL_KEYWORDS = b"voxel", b"rev_voxel"

_KEYWORDS = FLAT_KEYWORDS + VOXEL_KEYWORDS
_WORD_BYTES = bytes(byte for byte in range(256) if byte not in WHITESPACE)
_MOST_BLANKS = 1 << 22  # before the first word; they are kept in memory, to be read again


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
