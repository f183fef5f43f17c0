"""Fuzzes the command's readers of drawings, images, saved arrays and tables.

Each must give a sound board or raise InputError, and a drawing must agree with a naive split. An
input is a byte that picks the reader, and then the file.
"""

import io
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image

from dungeon_fast import InputError
from dungeon_fast._cli.open_cells import board_of
from dungeon_fast._cli.options import Options
from dungeon_fast._cli.readers import board as boards
from dungeon_fast._cli.readers.arrays import read_array
from dungeon_fast._cli.readers.drawings import read_drawing
from dungeon_fast._cli.readers.images import read_image
from dungeon_fast._cli.readers.tables import read_table

LONGEST = 600
MAX_CELLS = 1 << 16  # a short file may rightly ask for a gigabyte
DRAWING, IMAGE, ARRAY, TABLE = range(4)
CELLS = np.uint8([[255, 0, 255], [255, 255, 255]])


def seeds():
    found = [b"\0+-+\nS .\n|E\n", b"\0S.\r\n\r\n#E\r\n"]
    found.append(bytes([TABLE]) + b'1;"0";1,0\r\n;;\r\n0;1;1;\r\n')
    page = Image.fromarray(CELLS)
    for format in ("PNG", "GIF", "TIFF", "BMP", "PPM"):
        file = io.BytesIO()
        page.save(file, format)
        found.append(bytes([IMAGE]) + file.getvalue())
    file = io.BytesIO()
    np.save(file, CELLS)
    return [*found, bytes([ARRAY]) + file.getvalue()]


def read(reader, content):
    if reader == DRAWING:
        return read_drawing(io.BytesIO(content), " .", warn=len)
    if reader == IMAGE:
        return board_of(read_image(io.BytesIO(content)), Options(), warn=len)
    if reader == TABLE:
        return board_of(read_table(io.BytesIO(content), warn=len), Options(), warn=len)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.npy")
        path.write_bytes(content)
        board = board_of(read_array(str(path)), Options(), warn=len)
        return board._replace(advice=None)  # which keeps the file mapped, so Windows would keep it


def check(data):
    if not data:
        return
    reader = data[0] % 4
    content = data[1:]
    try:
        with mock.patch.object(boards, "MAX_CELLS", MAX_CELLS):
            board = read(reader, content)
    except InputError:
        assert data not in seeds(), "a valid file was refused"
        return
    assert len(board.shape) in (2, 3)
    cells = np.frombuffer(board.mask, np.uint8).reshape(board.shape)
    assert cells.size > 0
    if reader == DRAWING and content.isascii() and b"\0" not in content:
        check_drawing(board, cells, content)


def check_drawing(board, cells, text):
    rows = [row for row in text.removesuffix(b"\x1a").splitlines() if row]
    letters = b"".join(row.ljust(cells.shape[-1], b"#") for row in rows)
    assert cells.ravel().tolist() == [letter in b" .SE" for letter in letters]
    assert board.starts == [at for at, letter in enumerate(letters) if letter == ord("S")]
    assert board.exits == [at for at, letter in enumerate(letters) if letter == ord("E")]
