"""Absurd and enormous input, under a cap on memory."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from grids import as_text, snake
from running import COMMAND, ROOT, SAMPLE, SAMPLE_OUTPUT, measures_memory, run

resource = pytest.importorskip("resource")
pytestmark = measures_memory
MB = 1 << 20


def run_capped(text, *flags, cap=1024 * MB):
    Path("big.in").write_bytes(text)
    try:
        limit = resource.RLIMIT_AS, (cap, cap)
        return run("big.in", *flags, preexec_fn=lambda: resource.setrlimit(*limit))
    finally:
        os.remove("big.in")


BINARY = "the input is binary data, not text"
ABSURD = {
    "past 2^30 cells": (lambda: b"1025 1024 1024\nSE\n", "limit of 2^30"),
    "a 50,000-digit number": (lambda: b"1 1 " + b"9" * 50_000 + b"\nSE\n", "limit of 2^30"),
    "a claim with no body": (lambda: b"1024 1024 1024\nS.E\n", "the row has 3 cells"),
    "a claim of one row": (lambda: b"1 1 1073741824\nS.E\n", "the row has 3 cells"),
    "a claim of many levels": (lambda: b"1073741824 1 1\nS\n\nE\n", "the input ends after 2"),
    "a 100 MB row": (lambda: b"1 2 3\nS" + b"." * 100 * MB + b"\n", "far more cells"),
    "100 MB of junk": (lambda: bytes(range(255, -1, -1)) * (100 * MB // 256), BINARY),
    "100 MB of zeros": (lambda: bytes(100 * MB), BINARY),
}


@pytest.mark.parametrize("before", [b"", SAMPLE.removesuffix(b"0 0 0\n")], ids=["first", "later"])
@pytest.mark.parametrize("name", ABSURD)
def test_absurd_input_is_one_short_line(name, before):
    make, cause = ABSURD[name]
    if cause == BINARY and before:  # only the start of an input is checked for binary data
        cause = "dungeon 3: expected a header or '0 0 0', found text that begins with"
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
    large = b"1 12000 5999\nS" + row[1:] + row * 11997 + b"#" * 5999 + b"\nE" + row[1:]
    done = run_capped(SAMPLE.replace(b"0 0 0\n", large), "--threads", threads, cap=100 * MB)
    assert (done.returncode, done.stdout) == (1, SAMPLE_OUTPUT)
    assert done.stderr == b"big.in: out of memory\n"


def peak_of(pieces, *flags):
    """Pipe in the pieces, pausing after each. Returns the output and the peak memory in bytes."""
    command = [sys.executable, ROOT / "tests/programs/peak_of.py", *COMMAND, *flags]
    with open("out", "wb") as out:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=out, stderr=out)
        with process:
            for piece in pieces:
                process.stdin.write(piece)
                process.stdin.flush()
                time.sleep(0.2)
    *lines, peak = Path("out").read_text().splitlines()
    return lines, int(peak)


@pytest.mark.parametrize("flag", ["--show", "--route"])
def test_a_long_route_needs_no_object_for_each_cell(flag):
    text = as_text(*snake((1, 3001, 3000)))
    lines, peak = peak_of([text], flag)
    assert "Escaped in 4504499 minute(s)." in lines
    assert peak < 30e6 + 12 * len(text)


@pytest.mark.parametrize(
    ("first", "repeated", "message"),
    [
        (b"1024 1024 1024\n", b"....\n", b":2:1: dungeon 1: the row has 4 cells"),
        (b"1024 1024 1024\n", b"....", b":2:1: dungeon 1: the row has far more cells"),
        (b"1024 1024 1024 ", b"... ", b":1:16: dungeon 1: the row has far more cells"),
        (b"S..\n", b"....\n", b":2:1: dungeon 1: the row has 4 cells"),
    ],
    ids=["short rows", "one row", "words", "no header"],
)
def test_a_wrong_first_row_is_refused_when_it_arrives(first, repeated, message):
    """The broken pipe shows that the command ended without reading the rest."""
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(COMMAND, **pipes) as process:
        with pytest.raises(BrokenPipeError):
            for piece in [first, *[repeated * 10_000] * 400]:
                process.stdin.write(piece)
        assert message in process.stderr.read()
        assert process.wait(60) == 1
