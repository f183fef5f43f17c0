"""Absurd and enormous input, under a cap on memory."""

import os
import resource
import sys
import sysconfig
from pathlib import Path

import pytest
from support import SAMPLE, SAMPLE_OUTPUT, run, run_python

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or os.environ.get("DUNGEON_FAST_SANITIZE") == "1",
    reason="needs a cap on address space, of which a sanitizer takes terabytes",
)
MB = 1 << 20


def run_capped(text, *flags, cap=1024 * MB):
    Path("big.in").write_bytes(text)
    try:
        limit = resource.RLIMIT_AS, (cap, cap)
        return run("big.in", *flags, preexec_fn=lambda: resource.setrlimit(*limit))
    finally:
        os.remove("big.in")


ABSURD = {
    "past 2^30 cells": (lambda: b"1025 1024 1024\nSE\n", "limit of 2^30"),
    "a 50,000-digit number": (lambda: b"1 1 " + b"9" * 50_000 + b"\nSE\n", "limit of 2^30"),
    "a claim with no body": (lambda: b"1024 1024 1024\nS.E\n", "the row has 3 cells"),
    "a claim of one row": (lambda: b"1 1 1073741824\nS.E\n", "the row has 3 cells"),
    "a claim of many levels": (lambda: b"1073741824 1 1\nS\n\nE\n", "the input ends after 2"),
    "a 100 MB row": (lambda: b"1 2 3\nS" + b"." * 100 * MB + b"\n", "far more cells"),
    "100 MB of junk": (lambda: bytes(range(255, -1, -1)) * (100 * MB // 256), "text"),
    "100 MB of zeros": (lambda: bytes(100 * MB), "text"),
}


@pytest.mark.parametrize("before", [b"", SAMPLE.removesuffix(b"0 0 0\n")], ids=["first", "later"])
@pytest.mark.parametrize("name", ABSURD)
def test_absurd_input_is_one_short_line(name, before):
    make, cause = ABSURD[name]
    done = run_capped(before + make())
    assert (done.returncode, done.stdout) == (1, SAMPLE_OUTPUT if before else b"")
    (line,) = done.stderr.decode().splitlines()
    assert cause in line
    assert len(line) < 160


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize(
    ("header", "gap"),
    [(b"1 1 5000000\n", b""), (b"1 5000000 1\n", b"\n"), (b"5000000 1 1\n", b"\n\n")],
)
def test_the_longest_lines(header, gap):
    done = run_capped(header + b"S" + gap + (b"." + gap) * 4_999_998 + b"E\n")
    assert (done.stdout, done.stderr) == (b"Escaped in 4999999 minute(s).\n", b"")


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("threads", [1, 2])
def test_running_out_of_memory_is_one_line_after_the_answers(threads):
    row = b"." * 5999 + b"\n"
    large = b"1 6000 5999\nS#" + row[2:] + b"#" + row[1:] + row * 5997 + b"E" + row[1:]
    done = run_capped(SAMPLE.replace(b"0 0 0\n", large), "--threads", threads, cap=100 * MB)
    assert (done.returncode, done.stdout) == (1, SAMPLE_OUTPUT)
    assert done.stderr == b"big.in: out of memory\n"


# Raises the cap step by step, so that each allocation in turn is the one that fails.
SQUEEZE = """
import resource, numpy as np, dungeon_fast as df
side = 64 if df.BACKEND == "python" else 160
mask = np.ones((side,) * 3, bool)
mask[side // 2, :-1] = False
start, exit, minutes = (0, 0, 0), (side - 1, 0, 0), 3 * (side - 1)
text = df.Dungeon(mask, start, exit).to_text().encode()
df.solve_stack, df.solve_text
for call in (
    lambda: df.solve_text(text)[0],
    lambda: df.solve_stack(mask[None], start, exit)[0],
    lambda: len(df.Dungeon(mask).route(start, exit)) - 1,
    lambda: df.Dungeon(mask).distances(start)[exit],
):
    for failures in range(10_000):
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 400_000 * failures, -1))
        try:
            answer = call()
            break
        except MemoryError:
            pass
        finally:
            resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
    assert answer == minutes
    print(failures > 0)
"""


def test_a_failed_allocation_is_a_memory_error(backend, monkeypatch):
    if backend == "python" and sysconfig.get_config_var("Py_GIL_DISABLED"):
        pytest.skip("free-threaded Python reserves its heap ahead, so a later cap does not bite")
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "65536")  # so that freed memory is given back
    assert run_python(SQUEEZE).split() == ["True"] * 4
