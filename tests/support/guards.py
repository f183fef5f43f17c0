"""Memory beside pages that cannot be read."""

import ctypes
import mmap
from functools import cache
from itertools import cycle

import numpy as np

PAGE = mmap.PAGESIZE
_turns = cycle(range(16))


@cache
def _between_guards(pages, turn):
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * PAGE), np.uint8)
    for offset in (0, (pages + 1) * PAGE):
        address = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(PAGE), 0) == 0
    return memory[PAGE:-PAGE]


def beside_a_guard(data, edge):
    """A copy of `data` whose first or last byte touches such a page. It lasts for 15 more calls."""
    memory = _between_guards(-(-len(data) // PAGE), next(_turns))
    copy = memory[: len(data)] if edge == "first" else memory[len(memory) - len(data) :]
    copy[:] = np.frombuffer(data, np.uint8)
    return copy
