"""The core at the edges of its buffers. `make sanitize` sharpens every test here."""

import ctypes
import mmap
import os
import sys
import threading

import numpy as np
import oracle
import pytest
from support import as_text, run_python, scattered

from dungeon_fast import Dungeon, InputError, solve_stack, solve_text


def beside_a_guard(data, edge):
    """A copy of `data` whose first or last byte touches a page that cannot be read."""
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


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("edge", ["first", "last"])
def test_buffers_that_touch_an_unreadable_page(edge):
    rng = np.random.default_rng(12)
    for columns in (2, 3, 7, 31, 32, 33, 63, 64, 65, 129):
        for shape in ((1, 1, columns), (2, 3, columns), (columns, 2, 1)):
            mask, start, exit = scattered(rng, shape, 0.2)
            expected = oracle.escape_time(mask, [start], [exit])
            guarded = beside_a_guard(mask.tobytes(), edge).reshape(shape)
            assert Dungeon(guarded).escape_time(start, exit) == expected
            assert solve_stack(guarded[None], start, exit)[0] == (expected or -1)
            out = beside_a_guard(bytes(4 * mask.size), edge).view(np.int32).reshape(shape)
            Dungeon(mask).distances(start, out=out)
            assert np.array_equal(out, oracle.distances(mask, [start]))
            for cut in (None, -1, -2):
                text = as_text(mask, start, exit)[:cut]
                assert solve_text(beside_a_guard(text, edge)) == [expected]


@pytest.mark.usefixtures("compiled_backend")
def test_buffers_that_change_during_a_call():
    """Any answer or refusal will do; the process must live, and the next call be right."""
    rng = np.random.default_rng(13)
    mask, start, exit = scattered(rng, (24, 24, 24), 0.5)
    stack, out = np.stack([mask] * 40), np.empty(mask.shape, np.int32)
    text = np.frombuffer(as_text(mask, start, exit) * 10, np.uint8).copy()
    starts, dungeon = np.array([start] * 40), Dungeon(mask, start, exit)
    calls = (
        lambda: solve_stack(stack, start, exit, threads=2),
        lambda: solve_stack(stack, starts, exit),
        lambda: Dungeon(stack[0], start, exit).route(),
        lambda: dungeon.escape_times(starts, exit),
        lambda: dungeon.distances(out=out),
        lambda: solve_text(text),
    )
    done = threading.Event()

    def meddle():
        while not done.is_set():
            for array, junk in ((stack, True), (starts, 1 << 40), (out, -7), (text, 3)):
                np.bitwise_xor(array, junk, out=array)
                np.bitwise_xor(array, junk, out=array)

    meddler, interval, finished = threading.Thread(target=meddle), sys.getswitchinterval(), 0
    sys.setswitchinterval(1e-5)
    meddler.start()
    try:
        for call in calls * 100:
            try:
                call()
                finished += 1
            except (InputError, IndexError, ValueError):
                pass
    finally:
        done.set()
        meddler.join()
        sys.setswitchinterval(interval)
    assert finished >= 100
    assert dungeon.escape_time() == oracle.escape_time(mask, [start], [exit])


# A leak of the smallest block in any one kind of call would come to megabytes.
MILLION_CALLS = """
import gc, os, sys, numpy as np, dungeon_fast as df
mask = np.array([[1, 0, 1], [1, 1, 1]], bool)
dungeon = df.Dungeon(mask, (0, 0), (0, 2))
text = dungeon.to_text().encode()
calls = (
    lambda: df.solve_text(text), lambda: df.solve_text(text.replace(b"#", b"x")),
    lambda: df.Dungeon(mask), lambda: dungeon.escape_time((0, 1)), dungeon.escape_time,
    dungeon.route, dungeon.distances, lambda: dungeon.distances(out=mask),
    lambda: dungeon.escape_times((0, 0), (1, 1)),
    lambda: df.solve_stack(mask[None], (0, 0), (0, 2)),
)
def footprint(rounds):
    for call in calls * rounds:
        try:
            call()
        except (ValueError, TypeError):
            pass
    gc.collect()
    pages = int(open("/proc/self/statm").read().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE"), sys.getrefcount(mask) + sys.getrefcount(text)
footprint(2000)
before = footprint(2000)
after = [footprint(2000) for _ in range(50)][-1]
print(after[0] - before[0], after[1] - before[1])
"""


@pytest.mark.skipif(
    sys.platform != "linux" or os.environ.get("DUNGEON_FAST_SANITIZE") == "1",
    reason="reads /proc, and a sanitizer holds freed memory back",
)
def test_a_million_calls_leak_nothing():
    """On one backend: the compiled ones share all the code that owns anything."""
    grown, references = map(int, run_python(MILLION_CALLS).split())
    assert grown < 1 << 20
    assert references == 0
