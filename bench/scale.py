"""Time and memory: of one dungeon and of calls on arrays as they grow, and of a long stream.

    python bench/scale.py [SIDE ...]

Needs Linux; a side of 1000 also needs 8 GB of memory. Exits 1 if a row is over.
"""

import json
import subprocess
import sys

import numpy as np
from inputs.files import batch, dungeons_in, saved, scratch, sized
from inputs.maps import with_random_pairs
from inputs.unusual import blobs
from races.timing import require
from rivals.programs import COMMAND, answers_in, program, run

FAMILIES = ("hall", "cave", "sponge", "sealed", "snake")
MOST_BYTES_A_CELL = 3
STREAM_BYTES, MOST_STREAM_MB = 10**9, 64

# In a process of its own, whose peak is that of one search.
SOLVE_ONCE = """
import json, sys, time
from dungeon_fast import solve_text
def memory(name):
    return 1024 * next(int(line.split()[1]) for line in open("/proc/self/status") if name in line)
text = open(sys.argv[1], "rb", buffering=0).read()
before, began = memory("VmRSS"), time.perf_counter()
answers = solve_text(text)
print(json.dumps([answers, time.perf_counter() - began, memory("VmHWM") - before]))
"""
# The same for a call on an array, in a foam of which a quarter is open.
CALL_ONCE = """
import json, sys, time
import numpy as np
from dungeon_fast import Dungeon, GridGraph, Terrain
def memory(name):
    return 1024 * next(int(line.split()[1]) for line in open("/proc/self/status") if name in line)
mask, costs, wild, (a, b) = (np.load(f"{sys.argv[1]}-{i}.npy") for i in range(4))
offsets = [tuple(sign * step) for step in np.eye(3, dtype=int) for sign in (1, -1)]
moves = dict.fromkeys(offsets, costs)
before, began = memory("VmRSS"), time.perf_counter()
eval(sys.argv[2])
print(json.dumps([time.perf_counter() - began, memory("VmHWM") - before]))
"""
CALLS = (
    "Dungeon(mask).route(a, b)",
    "Dungeon(mask).distances(a)",
    "Dungeon(mask).regions()",
    "Dungeon(mask, connectivity=26).route(a, b)",
    "Dungeon(mask, connectivity=26).distances(a)",
    "Terrain(mask, connectivity=26).route(a, b)",
    "Terrain(mask, connectivity=26).distances(a)",
    "Terrain(mask, costs=costs).distances(a)",
    "Terrain(mask, costs=wild).distances(a)",
    "GridGraph(mask, moves)",
    "GridGraph(mask, moves).route(a, b)",
    "GridGraph(mask, moves).distances(a)",
)
FOAM_SIDES = 200, 431  # ten times the cells
# A child inherits its parent's peak, so the command gets a small parent.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def one_dungeon(family: str, side: int) -> bool:
    path = sized(family, side, 0)
    output = subprocess.check_output([sys.executable, "-c", SOLVE_ONCE, path])
    answers, seconds, peak = json.loads(output)
    require(answers == answers_in(run(program("tuned.c"), path)), family)
    if side > 300:
        path.unlink()
    print(f"{family:10}{side:6}{seconds * 1e3:10.1f}{peak / side**3:14.2f}", flush=True)
    return peak <= MOST_BYTES_A_CELL * side**3


def calls_on_foam(side: int) -> None:
    rng, stem = np.random.default_rng(0), scratch("foam")
    mask, starts, _ = with_random_pairs(blobs(rng, (side,) * 3, 6, 0.25), rng)
    far_ends = starts[starts.sum(axis=1).argsort()[[0, -1]]]
    costs = 1 + 9 * rng.random(mask.shape, np.float32)
    for i, array in enumerate((mask, costs, costs**15 * np.float32(1e-6), far_ends)):
        np.save(f"{stem}-{i}.npy", array)
    for call in CALLS:
        output = subprocess.check_output([sys.executable, "-c", CALL_ONCE, stem, call])
        seconds, peak = json.loads(output)
        print(f"{call:52}{side:6}{seconds * 1e3:10.0f}{peak / side**3:14.2f}", flush=True)


def stream(family: str) -> bool:
    part = dungeons_in(batch(family, 0))
    copies = STREAM_BYTES // len(part) + 1
    expected = run(program("tuned.c"), batch(family, 0)) * copies
    path = saved("stream", lambda: part * copies)
    peaks = []
    for script in ('"$@" "$0"', 'cat "$0" | "$@"'):
        timed = ["sh", "-c", script, path, sys.executable, "-c", PEAK_OF, *COMMAND]
        done = subprocess.run(timed, capture_output=True, check=True)
        require(done.stdout == expected, family)
        peaks.append(int(done.stderr) / 1000)
    path.unlink()
    print(f"{family:10}{peaks[0]:10.0f}{peaks[1]:10.0f}", flush=True)
    return max(peaks) < MOST_STREAM_MB


def main() -> int:
    sides = list(map(int, sys.argv[1:])) or [100, 300]
    print(f"{'':10}{'side':>6}{'ms':>10}{'bytes a cell':>14}")
    held = [one_dungeon(family, side) for side in sides for family in FAMILIES]
    print()
    for side in FOAM_SIDES:
        calls_on_foam(side)
    print(f"\n{'1 GB':10}{'file MB':>10}{'pipe MB':>10}")
    held += [stream(family) for family in ("sponge", "tiny")]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
