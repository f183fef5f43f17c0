"""Memory beside pages that cannot be read."""

import ctypes
import mmap

import numpy as np


def beside_a_guard(data, edge):
    """A copy of `data` whose first or last byte touches such a page."""
    page = mmap.PAGESIZE
    inside = -(-len(data) // page) * page
    memory = np.frombuffer(mmap.mmap(-1, inside + 2 * page), np.uint8)
    for offset in (0, page + inside):
        address = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(page), 0) == 0
    begin = page if edge == "first" else page + inside - len(data)
    copy = memory[begin : begin + len(data)]
    copy[:] = np.frombuffer(data, np.uint8)
    return copy
