"""Finds the cuts in an image that Pillow passes over, by making up pixels or dropping pages."""

from __future__ import annotations

import os
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from PIL import Image

_MOST_PIXELS_A_BYTE = 4096  # a GIF packs up to 2,730 into one, and a JPEG or a BMP fewer

_END_OF_GIF = b"\0;"
_PADDING = b"\0\r\n\x1a"  # that a transfer may add to a file
_TAIL_BYTES = 1024

_PNG_SIGNATURE_BYTES = 8
_PNG_SAMPLES = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by the colour type
_PIECE_BYTES = 1 << 14  # that are inflated at a time, into at most 17 MB


def check_whole(image: Image.Image, file: BinaryIO) -> None:
    """Raise EOFError for a cut. Call this before the pixels take any memory."""
    position = file.tell()
    size = file.seek(0, os.SEEK_END)
    if image.format == "PNG":
        is_whole = _has_every_row(file)
    else:  # WebP and TIFF have no such limit, but their readers report a cut
        is_whole = (
            image.format in ("WEBP", "TIFF")
            or image.width * image.height <= _MOST_PIXELS_A_BYTE * size
        )
    if not is_whole:
        raise EOFError(f"it has too little data for {image.height} x {image.width} pixels")
    if image.format == "GIF":
        file.seek(max(size - _TAIL_BYTES, 0))
        if not file.read().rstrip(_PADDING).endswith(_END_OF_GIF):
            raise EOFError("the GIF lacks its end mark")
    file.seek(position)


def _has_every_row(png: BinaryIO) -> bool:
    inflater = zlib.decompressobj()
    bytes_lacking = 0
    for kind, data in _chunks_of(png):
        if kind == b"IHDR":
            width, height, bits, colour_type = struct.unpack_from(">IIBB", data)
            row_bytes = 1 + (width * bits * _PNG_SAMPLES[colour_type] + 7) // 8
            bytes_lacking = height * row_bytes  # an interlaced image has a few more
        elif kind == b"IDAT":
            for first in range(0, len(data), _PIECE_BYTES):
                bytes_lacking -= len(inflater.decompress(data[first : first + _PIECE_BYTES]))
                if bytes_lacking <= 0:
                    return True
    return False


def _chunks_of(png: BinaryIO) -> Iterator[tuple[bytes, bytes]]:
    size = png.seek(0, os.SEEK_END)
    png.seek(_PNG_SIGNATURE_BYTES)
    while len(header := png.read(8)) == 8:
        length, kind = struct.unpack(">I4s", header)
        yield kind, png.read(min(length, size))
        png.seek(4, os.SEEK_CUR)  # over the checksum
