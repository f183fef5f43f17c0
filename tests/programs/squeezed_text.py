"""Runs out of memory on a large dungeon, while the mazes before it still wait for their answers."""

import resource
import sys
from pathlib import Path

from dungeon_fast._core import backend

mazes = sys.stdin.buffer.read()
COLUMNS = 16_000_000
text = mazes + b"1 1 %d\nS" % COLUMNS + b"." * (COLUMNS - 2) + b"E\n"
core = backend.new_core(backend.BACKEND, keeps_tally=True)

used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 1_200_000, -1))
run = core.solve_run(text, 0, len(text))
try:
    core.solve_run(text, run.end, len(text))
except MemoryError:
    print("the next run fails")
resource.setrlimit(resource.RLIMIT_AS, (-1, -1))

print(run.results)
print("deferred:", core.tally()["rooms"] + core.tally()["interleaved"])
print(core.solve_run(text, run.end, len(text)).results)
