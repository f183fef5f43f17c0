"""Coverage-guided fuzzing: each compiled backend must do just what the fallback does.

Run it with `make fuzz`. Turn each input that it saves into a test.
"""

import sys
import warnings
from itertools import cycle

import atheris
import numpy as np
from support import Trickle, as_text, outcome

with atheris.instrument_imports(
    include=["dungeon_fast"], exclude=["dungeon_fast._fallback_search"]
):
    from dungeon_fast._core.cpu import VECTOR_SETS

    from dungeon_fast import _backend, _dungeon, _fallback, _preamble, _solve, _strict  # noqa: F401

MOST_CELLS = 2000  # or one level; more would leave the fallback time for few runs
CORES = list(map(_backend._import, VECTOR_SETS))


def read(data):
    """The first two bytes choose how the rest is read."""
    sizes = cycle([data[1] + 1, 3] if data[0] & 2 else [1 << 20])
    return outcome(Trickle(data[2:], sizes.__next__, data[0] & 4), strict=data[0] & 24 == 24)


def search(data):
    """Bytes seldom make a large valid text, so these make the grid itself."""
    rows, columns = data[2] % 40 + 1, data[3] % 140 + 2
    shape = (data[1] % (MOST_CELLS // (rows * columns) + 1) + 1, rows, columns)
    bits = np.unpackbits(np.frombuffer(data[16:] or b"\xff", np.uint8))
    mask = np.resize(bits, shape).transpose(np.roll(range(3), data[0] // 2)).copy()
    ends = np.frombuffer(data[4:16], "<u2") * np.int64(2) % mask.size + np.arange(6) % 2
    mask.flat[ends % mask.size] = 1
    cells = np.transpose(np.unravel_index(ends % mask.size, mask.shape))
    dungeon = _dungeon.Dungeon(mask, cells[:3], cells[3:])
    start, exit = map(tuple, cells[:2])
    return (
        dungeon.route(),
        dungeon.distances(limit=data[4] if data[0] & 8 else None).tobytes(),
        dungeon.escape_times(cells[:3], cells[3:]).tolist(),
        _solve.solve_text(as_text(mask, start, *{exit} - {start})),
    )


def check(data):
    if len(data) < 2:
        return
    job = search if data[0] >= 224 and len(data) >= 16 else read
    results = []
    for core in (_fallback, *CORES):
        _solve.core = _dungeon.core = core
        _dungeon._COMMON_POOL.clear()
        results.append(job(data))
    assert results == results[:1] * len(results), results


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "the text after")
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
