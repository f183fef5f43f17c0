"""Ways to run the package and to feed it."""

import io
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from dungeon_fast import InputError, solve_file

ROOT = Path(__file__).resolve().parents[2]
CASES = ROOT / "tests" / "cases"
SAMPLE = (ROOT / "examples" / "sample.in").read_bytes()
SAMPLE_OUTPUT = b"Escaped in 11 minute(s).\nTrapped!\n"
COMMAND = [sys.executable, "-m", "dungeon_fast"]
IS_SANITIZED = os.environ.get("DUNGEON_FAST_SANITIZE") == "1"

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
measures_memory = pytest.mark.skipif(
    sys.platform != "linux" or IS_SANITIZED or "DUNGEON_FAST_EMULATED" in os.environ,
    reason="needs Linux's own figures for memory, which a sanitizer or an emulator spoils",
)


def run(*arguments, stdin=b"", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 120} | options
    return subprocess.run([*COMMAND, *map(str, arguments)], input=stdin, **options)


def run_program(name, *arguments, **options):
    """The output of a program in tests/programs, which needs a process of its own."""
    command = [sys.executable, ROOT / "tests" / "programs" / f"{name}.py", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, timeout=600, **options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().replace("\r\n", "\n")


class Trickle(io.RawIOBase):
    """A file that gives its data in reads of the sizes that `next_size` picks."""

    def __init__(self, data, next_size):
        self.data, self.next_size = io.BytesIO(data), next_size

    def read(self, size=-1):
        return self.data.read(min(size, self.next_size()))


def outcome(file, **options):
    """The answers, and the error that ended them, if any."""
    answers = []
    try:
        answers.extend(solve_file(file, **options))
    except InputError as error:
        return answers, str(error)
    return answers, None


def steady_outcome(data, **options):
    """The outcome, which must not depend on how the input is cut into reads."""
    rng, whole = random.Random(0), outcome(io.BytesIO(data), **options)
    for longest in (1, 3, 40, 1000):
        assert outcome(Trickle(data, lambda n=longest: rng.randint(1, n)), **options) == whole
    return whole
