"""Raises a cap on memory step by step, until each call of the C interface has enough.

The arguments are the folder in which capi_callers.pyx is built, and a method of its Caller.
"""

import resource
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, sys.argv[1])

from capi_callers import NAMES, Caller

NO_MEMORY = -2
SIDE = 160
mask = np.ones((SIDE,) * 3, bool)
mask[SIDE // 2, :-1] = False
cells = mask.tobytes()

# The C library keeps this thread's stack for the next, which can thus start under the cap.
Caller("new_grid", b"\1", 1).in_a_raw_thread()

for name in NAMES:
    call = getattr(Caller(name, cells, SIDE), sys.argv[2])
    for failures in range(1000):
        used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        spare = 200_000 * (1 + failures) * (1 + failures // 8)
        resource.setrlimit(resource.RLIMIT_AS, (used + spare, -1))
        answer, left_an_exception = call()
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        assert not left_an_exception, name
        if answer != NO_MEMORY:
            break
    assert failures > 0, name
    assert answer == (0 if name == "new_grid" else 3 * (SIDE - 1)), (name, answer)
    print(name)
