"""Prints the growth in memory and in references over a million calls.

A leak of the smallest block in any one kind of call would come to megabytes.
"""

import gc
import os
import sys
from pathlib import Path

import numpy as np

import dungeon_fast as df

mask = np.array([[1, 0, 1], [1, 1, 1]], bool)
dungeon, terrain = df.Dungeon(mask, (0, 0), (0, 2)), df.Terrain(mask, (0, 0), (0, 2))
text, row = dungeon.to_text().encode(), np.array([1, 1])


def refused(error, message, call):
    """A call that must fail in just this way. Any other failure ends the program."""

    def checked():
        try:
            call()
        except error as refusal:
            assert message in str(refusal), refusal
        else:
            raise AssertionError(f"no {error.__name__} that says {message!r}")

    return checked


CALLS = (
    lambda: df.solve_text(text),
    refused(df.InputError, "'x'", lambda: df.solve_text(text.replace(b"#", b"x"))),
    lambda: df.Dungeon(mask),
    lambda: dungeon.escape_time((1, 0)),
    refused(ValueError, "in rock", lambda: dungeon.escape_time((0, 1))),
    lambda: dungeon.escape_time(row, row),
    refused(TypeError, "int32", lambda: dungeon.distances(out=mask)),
    lambda: dungeon.escape_times((0, 0), (1, 1)),
    lambda: df.solve_stack(mask[None], (0, 0), (0, 2)),
    *(dungeon.escape_time, dungeon.route, dungeon.distances, dungeon.regions),
    *(terrain.escape_time, terrain.route, terrain.distances),
)


def footprint(rounds):
    for call in CALLS * rounds:
        call()
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE"), sum(map(sys.getrefcount, (mask, text, row)))


footprint(2000)
before = footprint(2000)
after = [footprint(2000) for _ in range(34)][-1]
print(after[0] - before[0], after[1] - before[1])
