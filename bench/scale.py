"""Time and memory: of one dungeon and of calls on arrays as they grow, and of a long stream.

    python bench/scale.py [SIDE ...]

Needs Linux; a side of 1000 also needs 8 GB of memory. Exits 1 if a row is over.
"""

import json
import subprocess
import sys

import numpy as np
from harness import require
from inputs.files import batch, dungeons_in, saved, scratch, sized
from inputs.maps import with_random_pairs
from inputs.unusual import blobs
from rivals.programs import COMMAND, answers_in, program, run

FAMILIES = ("hall", "cave", "sponge", "sealed", "snake")
MOST_BYTES_A_CELL = 3
STREAM_BYTES, MOST_STREAM_MB = 10**9, 64

# Runs some set-up and then a call, in a process of its own, whose peak is that of the call.
CALL_ONCE = """
import json, sys, time
import numpy as np
from dungeon_fast import Dungeon, GridGraph, Terrain, solve_text
def memory(name):
    return 1024 * next(int(line.split()[1]) for line in open("/proc/self/status") if name in line)
exec(sys.argv[1])
before, began = memory("VmRSS"), time.perf_counter()
answer = eval(sys.argv[2])
figures = time.perf_counter() - began, memory("VmHWM") - before, memory("VmRSS") - before
print(json.dumps([answer if "solve_text" in sys.argv[2] else None, *figures]))
"""
ARRAYS = """
mask, costs, wild, (a, b) = (np.load(f"{stem}-{i}.npy") for i in range(4))
steps = np.eye(mask.ndim, dtype=int)
moves = {tuple(sign * step): costs for step in steps for sign in (1, -1)}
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
INDEX = "Terrain(mask, costs=costs).with_index(max_bytes=2**33)"
FOAM_SIDES, CAVE_SIDES = (200, 431), (768, 2429)  # ten times the cells
# A child inherits its parent's peak, so the command gets a small parent.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def call_once(set_up: str, call: str) -> list:
    """The answers, if the call is solve_text; its seconds; and its bytes at the peak and after."""
    return json.loads(subprocess.check_output([sys.executable, "-c", CALL_ONCE, set_up, call]))


def one_dungeon(family: str, side: int) -> bool:
    path = sized(family, side, 0)
    set_up = f"text = open({str(path)!r}, 'rb', buffering=0).read()"
    answers, seconds, peak, _ = call_once(set_up, "solve_text(text)")
    require(answers == answers_in(run(program("tuned.c"), path)), family)
    if side > 300:
        path.unlink()
    print(f"{family:10}{side:6}{seconds * 1e3:10.1f}{peak / side**3:14.2f}", flush=True)
    return peak <= MOST_BYTES_A_CELL * side**3


def calls_on_blobs(
    calls: tuple[str, ...], shape: tuple[int, ...], width: int, share: float
) -> None:
    rng, stem = np.random.default_rng(0), scratch("blobs")
    mask, starts, _ = with_random_pairs(blobs(rng, shape, width, share), rng)
    far_ends = starts[starts.sum(axis=1).argsort()[[0, -1]]]
    costs = 1 + 9 * rng.random(mask.shape, np.float32)
    for i, array in enumerate((mask, costs, costs**15 * np.float32(1e-6), far_ends)):
        np.save(f"{stem}-{i}.npy", array)
    for call in calls:
        _, seconds, *sizes = call_once(f"stem = {str(stem)!r}{ARRAYS}", call)
        peak, kept = np.divide(sizes, mask.size)
        print(f"{call:56}{shape[0]:6}{seconds * 1e3:10.0f}{peak:10.1f}{kept:10.1f}", flush=True)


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
    print(f"\n{'bytes a cell, at the peak and after':56}{'side':>6}{'ms':>10}")
    for side in FOAM_SIDES:
        calls_on_blobs(CALLS, (side,) * 3, 6, 0.25)
    for side in CAVE_SIDES:
        calls_on_blobs((INDEX,), (side, side), 12, 0.6)
    print(f"\n{'1 GB':10}{'file MB':>10}{'pipe MB':>10}")
    held += [stream(family) for family in ("sponge", "tiny")]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
