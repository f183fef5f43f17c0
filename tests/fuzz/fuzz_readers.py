"""Fuzzes the command's readers of drawings, images, saved arrays and tables.

Each must give a sound maze or raise InputError. An input is a byte that picks the reader, and then
the file.
"""

import io
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image

from dungeon_fast import InputError
from dungeon_fast._cli import rasters
from dungeon_fast._cli.options import ARRAY, DRAWING, IMAGE, TABLE, parse_options
from dungeon_fast._cli.readings import read_maze

LONGEST = 600
MAX_CELLS = 1 << 16  # a short file may rightly ask for a gigabyte
READERS = [
    (DRAWING, parse_options(["--open= ."])),
    (IMAGE, parse_options([])),
    (ARRAY, parse_options([])),
    (TABLE, parse_options(["--costs"])),
]
CELLS = np.uint8([[255, 0, 255], [255, 255, 255]])


def seeds():
    found = [b"\0+-+\nS .\n|E\n", b"\0S.\r\n\r\n#E\r\n", b"\0S,,.\nX,X,E\n"]
    found += [b'\3a;b;c\r\n1;"0";1,0\r\n0;1;1;\r\n', b"\3title\n,0,1\n0,5,NA\n1,2,2\n"]
    page = Image.fromarray(CELLS)
    for format in ("PNG", "GIF", "TIFF", "BMP", "PPM"):
        file = io.BytesIO()
        page.save(file, format)
        found.append(b"\1" + file.getvalue())
    file = io.BytesIO()
    np.save(file, CELLS)
    return [*found, b"\2" + file.getvalue()]


def check(data):
    if not data:
        return
    kind, options = READERS[data[0] % len(READERS)]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "cells")
        path.write_bytes(data[1:])
        try:
            with mock.patch.object(rasters, "_MAX_CELLS", MAX_CELLS), io.FileIO(path) as file:
                maze = read_maze(kind, file, options)
        except InputError:
            assert data not in seeds(), "a valid file was refused"
            return
    assert maze.passable.dtype == bool
    assert maze.passable.ndim in (2, 3)
    assert maze.passable.size > 0
    assert all(maze.passable[cell] for cell in [*maze.starts, *maze.exits])
    assert maze.costs is None or (maze.costs[maze.passable] >= 0).all()
    assert maze.cautious is None or (maze.cautious <= maze.passable).all()
