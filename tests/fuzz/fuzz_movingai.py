"""The MovingAI readers: a result that a plain split agrees with, or an InputError."""

import io
from itertools import cycle

import numpy as np
from running import Trickle

from dungeon_fast import InputError, movingai

LONGEST = 200
MOST_CELLS = 1 << 16  # a short file may rightly ask for a gigabyte


def seeds():
    return [
        b"\0type octile\nheight 2\nwidth 4\nmap\n.G@T\nS.OW\n",
        b"\2voxel 4 3 2\r\n3 0 0\r\n0 2 1",
        b"\1version 1\n0\tmy maps/a.map\t4\t2\t1\t0\t0\t1\t1.41421356\n",
        b"\5version 1\na.3dmap\n0 0 0 2 1 1 2.73205081 1.0\n",
    ]


def check(data):
    text, flags = data[1:], sum(data[:1])
    file = Trickle(text, cycle([1 + flags // 4, 7]).__next__) if flags & 2 else io.BytesIO(text)
    try:
        found = (movingai.read_scenario if flags & 1 else movingai.read_map)(file)
    except InputError as error:
        assert str(error).isprintable()
        return
    if text.isascii() and 0 not in text[:4]:
        lines = [line.split() for line in text.replace(b"\x1a", b" ").splitlines()]
        (check_scenario if flags & 1 else check_map)(found, [words for words in lines if words])


def check_map(passable, lines):
    if passable.ndim == 2:
        rows = [words[0] for words in lines[-len(passable) :]]
        assert lines[-len(passable) - 1][0].lower() == b"map"
        assert passable.tolist() == [[cell in b".GS" for cell in row] for row in rows]
    elif passable.size <= MOST_CELLS:
        assert passable.shape == tuple(map(int, lines[0][:0:-1]))
        rock = {tuple(map(int, words[::-1])) for words in lines[1:]}
        assert set(map(tuple, np.argwhere(~passable).tolist())) == rock


def check_scenario(scenario, lines):
    is_flat = scenario.starts.shape[1] == 2
    assert len(scenario.lengths) == len(lines) - (1 if is_flat else 2)
    for start, exit, length, words in zip(*scenario, lines[1 if is_flat else 2 :], strict=True):
        *cells, published = words[-5:] if is_flat else words[:7]
        assert [*start[::-1], *exit[::-1], length] == [*map(int, cells), float(published)]
