"""Prints the bytes for each cell that become resident while one engine walks a long line."""

import resource
import sys

import numpy as np

from dungeon_fast import Dungeon
from dungeon_fast._core import backend, contract

CELLS = 4_000_000
backend.core = backend.module_of(backend.BACKEND).Core(
    1 << contract.ENGINES.index(sys.argv[1]), True
)
line = np.ones((1, CELLS), bool)
dungeon = Dungeon(line)


def resident():
    with open("/proc/self/statm") as figures:
        return int(figures.read().split()[1]) * resource.getpagesize()


before = resident()
assert dungeon.escape_time((0, 0), (0, CELLS - 1)) == CELLS - 1
print((resident() - before) / CELLS)
