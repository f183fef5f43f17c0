"""Shares work among threads, none of which works on after the call."""

from __future__ import annotations

import os
import sys
from _thread import LockType, allocate_lock, start_new_thread
from collections import deque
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

    After Ctrl-C, or a failure in an earlier piece, `stop` is not empty. The backend then ends its
    search.
    """
    if threads == 1 or len(pieces) <= 1 or sys.is_finalizing():
        return [job(piece, []) for piece in pieces]
    waiting = deque(range(len(pieces)))
    stops: list[list[bool]] = [[] for _ in pieces]
    results: dict[int, Result] = {}
    errors: dict[int, BaseException] = {}

    def stop_from(first: int) -> None:
        waiting.clear()
        for stop in stops[first:]:
            stop.append(True)

    def work(failures: type[BaseException]) -> None:
        while True:
            try:
                number = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = job(pieces[number], stops[number])
            except failures as error:
                errors[number] = error
                stop_from(number)

    helpers: list[LockType] = []
    try:
        _start(helpers, min(threads, len(pieces)) - 1, lambda: work(BaseException))
        work(Exception)  # only this thread hears Ctrl-C, which must stop the earlier pieces too
        _wait_for(helpers)
    except BaseException:
        stop_from(0)
        _wait_for(helpers)
        raise
    if errors:
        raise errors[min(errors)]
    return [results[number] for number in range(len(pieces))]


def _start(helpers: list[LockType], count: int, work: Callable[[], None]) -> None:
    """Start threads, and list for each a lock that is held until it has done its work.

    Bare threads and locks are safe from Ctrl-C. A ThreadPoolExecutor takes its locks in Python
    code, where Ctrl-C can leave one held, and then its shutdown waits for ever.
    """

    def run(at_work: LockType) -> None:
        try:
            work()
        finally:
            at_work.release()

    for _ in range(count):
        at_work = allocate_lock()
        at_work.acquire()
        try:
            start_new_thread(run, (at_work,))
        except RuntimeError:  # the system has no thread to spare, or Python is exiting
            return
        helpers.append(at_work)


def _wait_for(helpers: list[LockType]) -> None:
    for at_work in helpers:
        with at_work:
            pass
