"""Builds and runs the rival programs, and keeps generated inputs for the next run."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np
import workloads

HERE = Path(__file__).resolve().parent
SCRATCH = HERE.parent / "build" / "bench"
CLOSING_LINE = b"0 0 0\n"
COMMAND = [str(Path(sys.executable).with_name("dungeon-fast"))]
COUNT = dict.fromkeys(workloads.FAMILIES, 800) | {"maze": 400, "mixed": 6000, "tiny": 60000}
LEAST_SECONDS = 4  # for each row of a race, to outlast a noisy spell


def scratch(name: str) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return SCRATCH / name


@cache
def program(source: str) -> list[str]:
    compiler = ["g++", "-O2"] if source.endswith("pp") else ["gcc", "-O3", "-march=native"]
    binary = str(scratch(Path(source).stem))
    subprocess.run([*compiler, "-o", binary, HERE / source], check=True)
    return [binary]


def saved(name: str, make: Callable[[], bytes]) -> Path:
    path = scratch(f"{name}.in")
    if not path.exists():
        scratch("unfinished").write_bytes(make() + CLOSING_LINE)
        scratch("unfinished").rename(path)
    return path


def batch(family: str, seed: int, count: int = 0) -> Path:
    count = count or COUNT[family]
    return saved(f"{family}-{count}-{seed}", partial(workloads.batch, family, count, seed))


def single(family: str, side: int, seed: int) -> Path:
    def make() -> bytes:
        return workloads.as_text(workloads.FAMILIES[family](np.random.default_rng(seed), side))

    return saved(f"{family}-side-{side}-{seed}", make)


def run(command: list[str], path: Path) -> bytes:
    with path.open("rb") as stdin:
        return subprocess.run(command, stdin=stdin, stdout=subprocess.PIPE, check=True).stdout


def answers_in(output: bytes) -> list[int | None]:
    return [None if b"Trap" in line else int(line.split()[2]) for line in output.splitlines()]


def best_times(*jobs: Callable[[], object], rounds: int = 7) -> list[float]:
    """Take turns, so that a noisy spell hits every job alike. `rounds` is the least number."""
    best, deadline = [float("inf")] * len(jobs), time.perf_counter() + LEAST_SECONDS
    while rounds > 0 or time.perf_counter() < deadline:
        rounds -= 1
        for i, job in enumerate(jobs):
            began = time.perf_counter()
            job()
            best[i] = min(best[i], time.perf_counter() - began)
    return best


def require(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"wrong: {what}")
