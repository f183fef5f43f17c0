"""Makes each grid from the one before, and prints by how many bytes the process then grew."""

import os
import sys

import numpy as np

from dungeon_fast import Terrain


def resident_bytes():
    with open("/proc/self/statm") as figures:
        return int(figures.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def lengthened(grid, links):
    for link in range(links):
        grid = grid.with_rock((299, link % 300))
        assert grid.escape_time((0, 0), (0, 2)) == 4
    return grid


last = lengthened(Terrain(np.ones((300, 300), bool), costs=np.full((300, 300), 2.0)), 10)
before = resident_bytes()
last = lengthened(last, int(sys.argv[1]))
print(resident_bytes() - before)
