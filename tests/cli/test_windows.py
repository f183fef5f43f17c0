"""What the command does for itself on Windows."""

import subprocess
import sys
from pathlib import Path

import pytest
from running import ROOT, SAMPLE, SAMPLE_OUTPUT, run

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


def test_wildcards_are_expanded_in_order():
    Path("b.in").write_bytes(SAMPLE)
    Path("a[1].in").write_bytes(b"SE")
    expected = b"Escaped in 1 minute(s).\n" + SAMPLE_OUTPUT
    assert run("*.in").stdout == expected
    assert run("--threads=1", "a[1].?n", "b.in").stdout == expected


def test_a_wildcard_that_matches_nothing_is_an_error():
    done = run("*.in")
    assert (done.returncode, done.stderr[:6]) == (1, b"*.in: ")


def test_show_switches_the_consoles_colours_on():
    Path("a.in").write_bytes(SAMPLE)
    program = [sys.executable, ROOT / "tests/programs/console_mode.py", "mode", "--show", "a.in"]
    subprocess.run(program, creationflags=subprocess.CREATE_NO_WINDOW, check=True, timeout=120)
    assert Path("mode").read_text() == "False True"
    piped = run("--show", "a.in").stdout
    assert piped.startswith(b"level 0")
    assert b"\x1b" not in piped
