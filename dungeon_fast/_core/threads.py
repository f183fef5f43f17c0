"""Shares work among the threads of a pool, none of which outlives the call."""

from __future__ import annotations

import concurrent.futures
import os
from collections.abc import Callable, Sequence
from operator import index
from typing import TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")

# More pieces even out the threads' loads; each costs a call of the backend.
PIECES_PER_THREAD = 8


def thread_count(threads: int) -> int:
    """Check a user's `threads`, and turn 0 into the number of CPUs."""
    try:
        threads = index(threads)
    except TypeError:
        raise TypeError(f"threads must be an integer, not {type(threads).__name__}") from None
    if threads < 0:
        raise ValueError(f"threads must be 1 or more, or 0 for every CPU, not {threads}")
    return threads or _usable_cpus()


def _usable_cpus() -> int:
    if hasattr(os, "process_cpu_count"):
        return os.process_cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def share(
    job: Callable[[Piece, list[bool]], Result], pieces: Sequence[Piece], threads: int
) -> list[Result]:
    """The result of `job(piece, stop)` for each piece, or the error of the first that fails.

    After a failure or Ctrl-C, `stop` is not empty, and the backend then ends its search.
    """
    if threads > 1 and len(pieces) > 1:
        try:
            return _share_in_a_pool(job, pieces, threads)
        except RuntimeError:  # the system has no thread to spare, or Python is exiting
            pass
    return [job(piece, []) for piece in pieces]


def _share_in_a_pool(
    job: Callable[[Piece, list[bool]], Result], pieces: Sequence[Piece], threads: int
) -> list[Result]:
    stop: list[bool] = []
    pool = concurrent.futures.ThreadPoolExecutor(threads)
    try:
        return list(pool.map(job, pieces, [stop] * len(pieces)))
    finally:
        stop.append(True)
        pool.shutdown(cancel_futures=True)
