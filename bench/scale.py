"""Time and memory: of one dungeon as its side grows, and of the command on a long stream.

    python bench/scale.py [SIDE ...]

Needs Linux, NumPy and gcc; a side of 1000 also needs 8 GB of memory. Exits 1 if a row is over.
"""

import json
import subprocess
import sys

from rivals import CLOSING_LINE, COMMAND, answers_in, batch, program, require, run, saved, single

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
# A child inherits its parent's peak, so the command gets a small parent.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
"""


def one_dungeon(family: str, side: int) -> bool:
    path = single(family, side, 0)
    output = subprocess.check_output([sys.executable, "-c", SOLVE_ONCE, path])
    answers, seconds, peak = json.loads(output)
    require(answers == answers_in(run(program("tuned.c"), path)), family)
    if side > 300:
        path.unlink()
    print(f"{family:10}{side:6}{seconds * 1e3:10.1f}{peak / side**3:14.2f}", flush=True)
    return peak <= MOST_BYTES_A_CELL * side**3


def stream(family: str) -> bool:
    part = batch(family, 0).read_bytes().removesuffix(CLOSING_LINE)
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
    print(f"\n{'1 GB':10}{'file MB':>10}{'pipe MB':>10}")
    held += [stream(family) for family in ("sponge", "tiny")]
    return 0 if all(held) else 1


if __name__ == "__main__":
    sys.exit(main())
