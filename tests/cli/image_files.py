"""Reads the bytes of an image as the command does, and writes PNGs that Pillow cannot."""

import io
import struct
import zlib

import numpy as np
import pytest

from dungeon_fast._cli.open_cells import board_of
from dungeon_fast._cli.options import Options
from dungeon_fast._cli.readers.images import read_image


def values_of(data):
    return read_image(io.BytesIO(data)).values


def cells_of(data, open=None, warn=pytest.fail):
    options = Options()
    options.open = open
    board = board_of(read_image(io.BytesIO(data)), options, warn)
    return np.frombuffer(board.mask, bool).reshape(board.shape)


def png_of(width, height, rows, bits=8, colour_type=0):
    """Each of the rows begins with the byte that names its filter."""
    header = struct.pack(">IIBB3x", width, height, bits, colour_type)
    png = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"):
        png += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png
