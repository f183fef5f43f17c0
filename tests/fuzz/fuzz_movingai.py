"""Fuzzes the MovingAI readers: they must agree with a naive split, or raise InputError.

An input is a control byte and then the text. The byte's two low bits are the flags below, and the
others give the size of a read.
"""

import io
from itertools import cycle

import numpy as np
from running import Trickle

from dungeon_fast import InputError, movingai

LONGEST = 200
MAX_CHECKED_CELLS = 1 << 16  # a short file may rightly ask for a gigabyte
IS_SCENARIO = 1
IN_PIECES = 2


def seeds():
    return [
        b"\0type octile\nheight 2\nwidth 4\nmap\n.G@T\nS.OW\n",
        b"\2voxel 4 3 2\r\n3 0 0\r\n0 2 1",
        b"\1version 1\n0\tmy maps/a.map\t4\t2\t1\t0\t0\t1\t1.41421356\n",
        b"\5version 1\na.3dmap\n0 0 0 2 1 1 2.73205081 1.0\n",
    ]


def check(data):
    if not data:
        return
    control = data[0]
    text = data[1:]
    if control & IN_PIECES:
        read_sizes = cycle([1 + (control >> 2), 7])
        file = Trickle(text, read_sizes.__next__)
    else:
        file = io.BytesIO(text)
    if control & IS_SCENARIO:
        read, check_result = movingai.read_scenario, check_scenario
    else:
        read, check_result = movingai.read_map, check_map

    try:
        result = read(file)
    except InputError as error:
        assert data not in seeds(), "a valid file was refused"
        assert str(error).isprintable()
        return
    if text.isascii() and b"\0" not in text[:4]:  # the naive split knows no other encoding
        lines = [line.split() for line in text.replace(b"\x1a", b" ").splitlines()]
        check_result(result, [words for words in lines if words])


def check_map(passable, lines):
    if passable.ndim == 2:
        height = len(passable)
        assert lines[-height - 1][0].lower() == b"map"
        rows = [words[0] for words in lines[-height:]]
        assert passable.tolist() == [[cell in b".GS" for cell in row] for row in rows]
    elif passable.size <= MAX_CHECKED_CELLS:
        header, *voxels = lines
        assert passable.shape == in_array_order(header[1:])
        rock = {tuple(cell) for cell in np.argwhere(~passable).tolist()}
        assert rock == {in_array_order(words) for words in voxels}


def check_scenario(scenario, lines):
    if scenario.starts.shape[1] == 2:
        pairs = [(words[-5:-3], words[-3:-1], words[-1]) for words in lines[1:]]
    else:
        pairs = [(words[:3], words[3:6], words[6]) for words in lines[2:]]
    assert list(map(tuple, scenario.starts)) == [in_array_order(start) for start, _, _ in pairs]
    assert list(map(tuple, scenario.exits)) == [in_array_order(goal) for _, goal, _ in pairs]
    assert scenario.lengths.tolist() == [float(length) for _, _, length in pairs]


def in_array_order(words):
    """The numbers x, y and perhaps z, reversed."""
    return tuple(int(word) for word in reversed(words))
