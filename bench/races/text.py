"""Races from text to answers."""

import compileall
import re
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Row, best_times, require
from inputs.files import CLOSING_LINE, batch, dungeons_in, saved, sized, unusual_batch
from inputs.unusual import FAMILIES as UNUSUAL
from rivals import textbook
from rivals.programs import COMMAND, answers_in, program, run

import dungeon_fast
from dungeon_fast import BACKEND, solve_text, use_backend

FULL_SIZE = "hall", "cave", "sponge", "sealed", "maze", "snake"
TEXT_FAMILIES = *FULL_SIZE, "mixed", "tiny"
# These backends have a target for each family. The others have one for the mean alone.
TEXT = {
    "avx512": dict(zip(TEXT_FAMILIES, (45, 27, 10, 21, 5, 8, 9, 5), strict=True)),
    "avx2": dict(zip(TEXT_FAMILIES, (38, 22, 6.3, 15, 4.3, 7, 7.3, 4), strict=True)),
}
TEXT_MEAN = {"avx512": 14, "avx2": 11, "portable": 7, "bfs": 0.7}.get(BACKEND, 0)
MEDIUM = dict(zip((*FULL_SIZE, "mixed"), (25, 15, 3, 6, 2, 3, 5), strict=True))
FALLBACK = dict(zip((*FULL_SIZE, "mixed"), (10, 10, 4, 10, 1.5, 1.5, 8), strict=True))
LARGE = {"hall": 10, "cave": 10, "sponge": 2, "sealed": 3, "snake": 1}
FLAG_BATCHES = {"tiny": 300_000, "mixed": 30_000, "maze": 3000}  # dungeons
FLAGS = {  # a target for each of those
    "--strict": (0.4, 0.4, 0.4),
    "--json": (0.15, 0.4, 0.5),
    "--route": (0.04, 0.15, 0.06),
    "--connectivity 26": (0.06, 0.08, 0.04),
}
TIDIED = {
    "CR": lambda plain: plain.replace(b"\n", b"\r"),
    "trailing spaces": lambda plain: plain.replace(b"\n", b" \n"),
    "double-spaced": lambda plain: plain.replace(b"\n", b"\n\n"),
    "indented, CRLF": lambda plain: plain.replace(b"\n", b"\r\n    "),
    "spaced cells": lambda plain: re.sub(rb"([#.SE])", rb"\1 ", plain),
    "one line": lambda plain: plain.replace(b"\n", b" "),
    "run together": lambda plain: plain.replace(b"\n", b""),
    "no-break spaces": lambda plain: plain.replace(b"\n", "\xa0\n".encode()),
    "UTF-16": lambda plain: plain.decode().encode("utf-16"),
}


def against_tuned(name: str, path: Path, target: float, line_end: bytes = b"\n") -> Row:
    ours = partial(solve_text, path.read_bytes().replace(b"\n", line_end))
    rival = partial(run, program("tuned.c"), path)
    require(ours() == answers_in(rival()), name)
    return Row(name, *best_times(ours, rival), target)


def text(seed: int) -> Iterator[Row]:
    """solve_text on one thread, against tuned.c"""
    targets = TEXT.get(BACKEND, {})
    for family in TEXT_FAMILIES:
        yield against_tuned(family, batch(family, seed), targets.get(family, 0))


def medium(seed: int) -> Iterator[Row]:
    """the same families with sides of 50, and CRLF line ends, against tuned.c on LF"""
    for family, target in MEDIUM.items():
        path = sized(family, 50, seed, 800 if family == "mixed" else 96)
        yield against_tuned(family, path, target, b"\r\n")


def large(seed: int) -> Iterator[Row]:
    """solve_text on one 300x300x300 dungeon, one thread, against tuned.c"""
    for family, target in LARGE.items():
        yield against_tuned(family, sized(family, 300, seed), target)


def unusual(seed: int) -> Iterator[Row]:
    """solve_text on other shapes and layouts, one thread, against tuned.c"""
    for family in UNUSUAL:
        yield against_tuned(family, unusual_batch(family, seed), 2)


def forms(seed: int) -> Iterator[Row]:
    """solve_text on other forms, against the plain one, textbook.cpp or (tiny) textbook.py"""
    parts = (dungeons_in(batch(family, seed, 40)) for family in FULL_SIZE)
    path = saved(f"forms-{seed}", partial(b"".join, parts))
    plain, tiny = path.read_bytes(), batch("tiny", seed, 3000).read_bytes()
    as_plain, in_cpp = partial(solve_text, plain), partial(run, program("textbook.cpp"), path)
    in_python = partial(textbook.solve_text, tiny)
    for name, data, source, rival, target in (
        ("CRLF / plain", plain.replace(b"\n", b"\r\n"), plain, as_plain, 0.77),
        ("no blank lines / plain", plain.replace(b"\n\n", b"\n"), plain, as_plain, 0.77),
        *((name, form(plain), plain, in_cpp, 1) for name, form in TIDIED.items()),
        *((f"tiny, {name}", form(tiny), tiny, in_python, 2) for name, form in TIDIED.items()),
    ):
        require(solve_text(data) == solve_text(source), name)
        yield Row(name, *best_times(partial(solve_text, data), rival), target)


def threads(seed: int) -> Iterator[Row]:
    """solve_text on two threads, against one"""
    for family in ("sponge", "maze"):
        data = dungeons_in(batch(family, seed)) * 8 + CLOSING_LINE
        two, one = (partial(solve_text, data, threads=n) for n in (2, 1))
        require(two() == one(), family)
        yield Row(family, *best_times(two, one), 1.6)


def cli(seed: int) -> Iterator[Row]:
    """the command as a whole process, with its defaults"""
    # As pip does on a usual install. With PYTHONDONTWRITEBYTECODE, an editable one has no bytecode.
    compileall.compile_dir(Path(dungeon_fast.__file__).parent, quiet=1)
    full = saved(
        f"all-{seed}", lambda: b"".join(dungeons_in(batch(f, seed)) for f in FULL_SIZE) * 2
    )
    tiny = saved(f"million-{seed}", lambda: dungeons_in(batch("tiny", seed, 50_000)) * 20)
    for name, path, source, target in (
        ("250 MB", full, "tuned.c", 3),
        ("250 MB", full, "textbook.cpp", 20),
        ("1,000,000 tiny", tiny, "tuned.c", 2),
    ):
        ours, rival = (partial(run, command, path) for command in (COMMAND, program(source)))
        require(ours() == rival(), name)
        yield Row(f"{name} / {source}", *best_times(ours, rival, rounds=3), target)
    few = batch("tiny", seed, 2)
    jobs = (partial(run, command, few) for command in (COMMAND, [sys.executable, "-c", "pass"]))
    yield Row("start-up / bare Python", *best_times(*jobs, rounds=30), 0.33)


def flags(seed: int) -> Iterator[Row]:
    """the command with a flag, against the same without it, on one thread"""
    command = [*COMMAND, "--threads", "1"]
    for column, (family, count) in enumerate(FLAG_BATCHES.items()):
        path = batch(family, seed, count)
        jobs = [partial(run, [*command, *flag.split()], path) for flag in ("", *FLAGS)]
        require(jobs[0]() == jobs[1](), f"{family} --strict")
        plain, *others = best_times(*jobs, rounds=2)
        for (flag, targets), ours in zip(FLAGS.items(), others, strict=True):
            yield Row(f"{family} {flag}", ours, plain, targets[column])


def fallback(seed: int) -> Iterator[Row]:
    """solve_text on the python backend, against textbook.py"""
    for family, target in FALLBACK.items():
        data = batch(family, seed, 150 if family == "mixed" else 20).read_bytes()
        ours, rival = partial(solve_text, data), partial(textbook.solve_text, data)
        with use_backend("python"):
            require(ours() == rival(), family)
            times = best_times(ours, rival, rounds=3)
        yield Row(family, *times, target)


RACES = text, medium, large, unusual, forms, threads, cli, flags, fallback
