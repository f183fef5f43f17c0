"""Prints the bytes for each cell that become resident while one engine walks a long line."""

import resource
import sys

import numpy as np

from dungeon_fast import Dungeon
from dungeon_fast._core import backend

CELLS = 4_000_000
backend.core = backend.new_core(backend.BACKEND, [sys.argv[1]], is_forced=True, keeps_tally=True)
line = np.ones((1, CELLS), bool)
dungeon = Dungeon(line)


def resident():
    with open("/proc/self/statm") as figures:
        return int(figures.read().split()[1]) * resource.getpagesize()


before = resident()
assert dungeon.escape_time((0, 0), (0, CELLS - 1)) == CELLS - 1
assert backend.core.tally() == {sys.argv[1]: 1}
print((resident() - before) / CELLS)
