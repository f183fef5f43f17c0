"""What the pytest-benchmark groups, the races and scale.py share: timing, and checking answers."""

import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from dungeon_fast import backends, use_backend

LEAST_SECONDS = 1.5  # for each row of a race, to outlast a noisy spell
# The rows, or rungs, that every group has. Each adds its own rivals.
LADDER = ("textbook.py", *reversed(backends()))
SLOW_RUNGS = ("textbook.py", "python")
Job = Callable[[], Any]


class Row(NamedTuple):
    name: str
    ours: float
    rival: float
    target: float


def best_times(*jobs: Job, rounds: int = 7, seconds: float = LEAST_SECONDS) -> list[float]:
    """Take turns, so that a noisy spell hits every job alike. Both limits are minimums."""
    best, deadline = [float("inf")] * len(jobs), time.perf_counter() + seconds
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


def are_same(one: Any, other: Any) -> bool:
    """Whether two of this package's answers are equal, but for the rounding of float minutes."""
    one, other = np.asarray(one), np.asarray(other)
    if one.dtype.kind == other.dtype.kind == "f" and one.shape == other.shape:
        return np.allclose(one, other, rtol=1e-9, atol=0)
    return np.array_equal(one, other)


def array_row(
    name: str, ours: Job, rival: Job, target: float, seconds: float = LEAST_SECONDS
) -> Row:
    """Both give the same numbers, with -1 or inf for no way. Some rivals add in float32."""
    mine, theirs = (np.nan_to_num(job(), posinf=-1) for job in (ours, rival))
    require(np.allclose(mine, theirs, rtol=1e-4 if mine.dtype.kind == "f" else 0), name)
    return Row(name, *best_times(ours, rival, rounds=3, seconds=seconds), target)


def each_pair(call: Callable[..., Any], starts: Any, exits: Any) -> Job:
    """A Python loop over cells that are tuples."""
    ends = [(tuple(a), tuple(b)) for a, b in zip(starts.tolist(), exits.tolist(), strict=True)]
    return lambda: [call(a, b) for a, b in ends]


def fresh(kind: Any, passable: Any, method: str, *arguments: Any, **options: Any) -> Job:
    """A call with its set-up, so that the cost of any index counts."""
    return lambda: getattr(kind(passable, **options), method)(*arguments)


def target_for(name: str, targets: dict[str, Any], otherwise: Any) -> Any:
    """Published maps have targets of their own, by the start of their names."""
    return next((targets[known] for known in targets if name.startswith(known)), otherwise)


def on_rung(rung: str) -> Any:
    """A context in which dungeon_fast runs on that backend, if the rung is one."""
    return use_backend(rung) if rung in backends() else nullcontext()


def measure(benchmark: Any, rung: str, job: Job) -> Any:
    """Time `job` in a group, and return its answer. A slow rung takes seconds, so it runs once."""
    return benchmark.pedantic(job, rounds=1) if rung in SLOW_RUNGS else benchmark(job)
