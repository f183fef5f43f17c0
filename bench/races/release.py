"""Races against the last release. They vary far less with the CPU than those against rivals.

One process cannot import both versions, so each has a worker, which runs this module.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import Job, Row, are_same, best_times, require
from inputs.costs import small_integers
from inputs.families import FAMILIES
from inputs.files import batch
from inputs.maps import GENERATED, generated

import dungeon_fast
from dungeon_fast import Dungeon, Terrain, solve_text

LEAST_ROW = 0.8
LEAST_MEAN = 0.95
BENCH = Path(__file__).resolve().parents[1]
FOLDER_VARIABLE = "DUNGEON_FAST_RELEASE"  # names the folder that the release is installed in


def prepared(name: str, question: str, seed: int) -> Job:
    """A job on a family or a map, set-up included. It may use only what the release has too."""
    if question == "text":
        return partial(solve_text, batch(name, seed).read_bytes())
    whole = generated(name, seed)
    passable, start = whole.passable, whole.middle_start()
    few, some = whole.sample(5)[1:], whole.sample(40)[1:]
    costs = small_integers(np.random.default_rng(seed), passable).astype(np.uint8)
    return {
        "pairs": lambda: Dungeon(passable).escape_times(whole.starts, whole.exits),
        "routes": lambda: [len(route) for route in Dungeon(passable).routes(*some)],
        "field": lambda: Dungeon(passable).distances(start),
        "lengths": lambda: Terrain(passable, connectivity=3**passable.ndim - 1).distances(start),
        "costs": lambda: Terrain(passable, costs=costs).escape_times(*few),
    }[question]


def serve() -> None:
    """Send where the package is and its backend. Then reply to requests until the input ends.

    A request is either the arguments of `prepared`, for that job's answer, or "time", for the
    seconds that the same job takes.
    """

    def send(reply: Any) -> None:
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()

    send((Path(dungeon_fast.__file__).resolve().parents[1], dungeon_fast.BACKEND))
    while sys.stdin.buffer.peek():
        request = pickle.load(sys.stdin.buffer)
        if request != "time":
            job = prepared(*request)
            send(job())
        else:
            send(best_times(job, rounds=3, seconds=0.05)[0])


def start_worker(folder: Path) -> subprocess.Popen[bytes]:
    """Start a worker on the package in `folder`. All share one core, since cores may differ."""
    worker: Any = subprocess.Popen(
        [sys.executable, "-m", __name__],
        cwd=BENCH,
        env=os.environ | {"PYTHONPATH": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(worker.pid, {max(os.sched_getaffinity(0))})
    imported_from, backend = pickle.load(worker.stdout)
    require(imported_from == folder, f"{folder} holds no dungeon_fast")
    require(backend == dungeon_fast.BACKEND, f"the package in {folder} runs the backend {backend}")
    return worker


def ask(worker: Any, request: Any) -> Any:
    pickle.dump(request, worker.stdin)
    worker.stdin.flush()
    return pickle.load(worker.stdout)


def measure(name: str, question: str, seed: int, turns: int) -> Row:
    """Check that both versions give the same answer, then time them in turns, in new workers."""
    title = f"{name} {question}"
    current = Path(dungeon_fast.__file__).resolve().parents[1]
    released = Path(os.environ[FOLDER_VARIABLE]).resolve()
    with start_worker(current) as new, start_worker(released) as old:
        ours, theirs = (ask(worker, (name, question, seed)) for worker in (new, old))
        require(are_same(ours, theirs), title)
        times = [(ask(new, "time"), ask(old, "time")) for _ in range(turns)]
    return Row(title, *np.min(times, axis=0), LEAST_ROW)


def in_turns(jobs: list[tuple[str, str]], seed: int, turns: int) -> Iterator[Row]:
    """Yield a row for each job. One that falls short is measured again, and that result counts."""
    for name, question in jobs:
        row = measure(name, question, seed, turns)
        if row.rival / row.ours < LEAST_ROW:
            row = measure(name, question, seed, 3 * turns)
        yield row


def release_text(seed: int) -> Iterator[Row]:
    """solve_text on one thread, against the last release"""
    yield from in_turns([(family, "text") for family in FAMILIES], seed, turns=25)


def release_maps(seed: int) -> Iterator[Row]:
    """queries on the generated maps, set-up included, against the last release"""
    jobs = [(name, question) for question in ("pairs", "routes", "field") for name in GENERATED]
    jobs += [(name, question) for question in ("lengths", "costs") for name in ("caves", "foam")]
    yield from in_turns(jobs, seed, turns=7)


RACES = release_text, release_maps

if __name__ == "__main__":
    serve()
