"""Reads a drawing or a table as one str."""

from __future__ import annotations

import json

from ..._base.errors import InputError
from ..._base.shape import MAX_CELLS
from ..._text.decoding import DecodedSource
from ..._text.source import Source
from ..._text.stream import MAX_CHARACTER_BYTES, READ_SIZE, Stream


def read_text(source: Source, enough: float = float("inf")) -> str:
    """It is decoded as dungeon text is, and has LF for every line end.

    Reading stops after `enough` bytes, and soon after a NUL, since binary input may never end.
    """
    stream = Stream(source)
    encoding = json.detect_encoding(stream.peek_raw(MAX_CHARACTER_BYTES))
    decoded = DecodedSource(stream.text, 0, source, encoding)
    data = bytearray()
    while len(data) < enough and (piece := decoded.read(READ_SIZE)):
        data += piece
        if b"\0" in piece:
            break
        if len(data) > MAX_CELLS:
            raise InputError("the text is larger than the limit of 2^30 bytes")
    text = data.decode("utf-8", "surrogateescape")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")  # DOS's end of file
