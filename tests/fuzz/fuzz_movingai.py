"""Fuzzes the MovingAI readers: they must agree with a naive split, or raise InputError.

An input is a control byte and then the text. The byte's three low bits are the flags below, and the
others give the size of a read.
"""

import io
import re
from itertools import cycle

import numpy as np
from running import Trickle

from dungeon_fast import InputError, movingai

LONGEST = 200
MAX_CHECKED_CELLS = 1 << 16  # a short file may rightly ask for a gigabyte
IS_SCENARIO = 1
IN_PIECES = 2
WITH_OPEN = 4
OPEN_LETTERS = ".W "


def seeds():
    return [
        b"\0type octile\nheight 2\nwidth 4\nmap\n.G@T\nS.OW\n",
        b"\2voxel 4 3 2\r\n3 0 0\r\n0 2 1",
        b"\1version 1\n0\tmy maps/a.map\t4\t2\t1\t0\t0\t1\t1.41421356\n",
        b"\5version 1\na.3dmap\n0 0 0 2 1 1 2.73205081 1.0\n",
        b"\0rev_voxel 4 3 2\n3 0 0\n0 2 1\n",
        b"\6type octile\r\nheight 3\r\nwidth 3\r\nmap\r\n x.\r\n   \r\nW# \r\n",
        b'\1version 1,,,,,,,,\n0,"a,b.3dmap",4,2,1,0,0,1,1.41\n,,,,,,,,\n',
        b"\3version 1;;;;;;;;\r\n0;my map.map;4;2;1;0;0;1;1,41\r\n",
        b'\1"version 1";;;\n"a b.3dmap";;;\n0;0;0;2;1;1;2,73;1,0\n',
        b"\1version,1\na.3dmap,\n0,0,0,2,1,1,2.73,1.0\n",
    ]


def check(data):
    if not data:
        return
    control = data[0]
    text = data[1:]
    if control & IN_PIECES:
        read_sizes = cycle([1 + (control >> 3), 7])
        file = Trickle(text, read_sizes.__next__)
    else:
        file = io.BytesIO(text)
    letters = OPEN_LETTERS if control & WITH_OPEN else None

    try:
        if control & IS_SCENARIO:
            result = movingai.read_scenario(file)
        else:
            result = movingai.read_map(file, open=letters)
    except InputError as error:
        assert data not in seeds(), "a valid file was refused"
        assert str(error).isprintable()
        return
    if not text.isascii() or re.search(rb"[\0\x1c-\x1f]", text):
        return  # the naive split knows no other encoding, nor the rarer white space of a str
    lines = re.sub(rb"[\t\v\f\x1a]", b" ", text).splitlines()
    if control & IS_SCENARIO:
        check_scenario(result, [line for line in lines if line.strip(b',;" ')])
    elif letters is None:
        check_map(result, [line.split() for line in lines if line.strip()])
    else:
        check_map_with_open(result, lines)


def check_map_with_open(passable, lines):
    height, width = passable.shape
    first_row = [line.strip().lower() for line in lines].index(b"map") + 1
    rows = [line[:width].decode() for line in lines[first_row:] if len(line) >= width]
    assert passable.tolist() == [[cell in OPEN_LETTERS for cell in row] for row in rows[:height]]
    assert not "".join(rows[height:]).strip(" ")


def check_map(passable, lines):
    if passable.ndim == 2:
        height = len(passable)
        assert lines[-height - 1][0].lower() == b"map"
        rows = [words[0] for words in lines[-height:]]
        assert passable.tolist() == [[cell in b".GS" for cell in row] for row in rows]
    elif passable.size <= MAX_CHECKED_CELLS:
        header, *voxels = lines
        assert passable.shape == in_array_order(header[1:])
        lists_open = header[0].lower() == b"rev_voxel"
        listed = {tuple(cell) for cell in np.argwhere(passable == lists_open).tolist()}
        assert listed == {in_array_order(words) for words in voxels}


def check_scenario(scenario, lines):
    is_flat = scenario.starts.shape[1] == 2
    if is_flat:
        pair_lines = lines[1:]
    else:
        name, *pair_lines = lines[1:]
        assert not re.fullmatch(rb"\d+[ ,;].*([ ,;]\d+){6}[ ,;][\d.]+", name), "a pair was dropped"
    for line, start, goal, length in zip(pair_lines, *scenario, strict=True):
        assert (tuple(start), tuple(goal), length) in readings(line, is_flat)


def readings(line, is_flat):
    """The start, goal and length that a plain split at each separator gives, if it gives any."""
    plain = line.replace(b'"', b"").rstrip(b",; ")
    for separator in (None, b",", b";"):
        words = plain.split(separator)
        try:
            if is_flat:
                start, goal, length = words[-5:-3], words[-3:-1], words[-1]
            else:
                start, goal, length = words[:3], words[3:6], words[6]
            yield in_array_order(start), in_array_order(goal), float(length.replace(b",", b"."))
        except (IndexError, ValueError):
            continue


def in_array_order(words):
    """The numbers x, y and perhaps z, reversed."""
    return tuple(int(word) for word in reversed(words))
