"""Shares work among threads that end with the call, so none outlives it or meets a fork."""

from __future__ import annotations

import os
from _operator import index  # `operator` would slow the start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# More pieces even out the threads' loads; each costs a call and a fresh workspace.
PIECES_PER_THREAD = 8


def thread_count(threads: int) -> int:
    try:
        threads = index(threads)
    except TypeError:
        raise TypeError(f"threads must be an integer, not {type(threads).__name__}") from None
    if threads < 0:
        raise ValueError(f"threads must be 1 or more, or 0 for every CPU, not {threads}")
    if threads:
        return threads
    if hasattr(os, "process_cpu_count"):
        return os.process_cpu_count() or 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def split(count: int, threads: int, worthwhile: int) -> list[slice]:
    """Cut `count` items into pieces, of which no more than `worthwhile` pay their way."""
    pieces = max(1, min(count, worthwhile, threads * PIECES_PER_THREAD if threads > 1 else 1))
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]


def share(job: Callable[[int, list[bool]], object], pieces: int, threads: int) -> None:
    """Call `job(piece, stop)` for each piece. After a failure, `stop` is not empty.

    Importing ThreadPoolExecutor would slow the command's start, which the `cli` race counts.
    """
    stop: list[bool] = []
    waiting = list(reversed(range(pieces)))
    failures: list[BaseException] = []

    def work() -> None:
        try:
            while not stop and (piece := _next_of(waiting)) is not None:
                job(piece, stop)
        except BaseException as failure:
            failures.append(failure)
            stop.append(True)

    helpers = []
    try:
        for _ in range(min(threads, pieces) - 1):
            from threading import Thread

            helper = Thread(target=work, name="dungeon_fast")
            try:
                helper.start()
            except RuntimeError:  # the system has no more; those that run will do
                break
            helpers.append(helper)
        work()
        for helper in helpers:
            helper.join()
    except BaseException:  # Ctrl-C while waiting
        stop.append(True)
        for helper in helpers:
            helper.join()
        raise
    if failures:
        raise failures.pop(0)


def _next_of(waiting: list[int]) -> int | None:
    try:
        return waiting.pop()
    except IndexError:
        return None
