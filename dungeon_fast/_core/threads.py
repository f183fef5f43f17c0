"""Shares work among threads that end with the call, so none outlives it or meets a fork.

This uses `_thread`, and neither the standard library's pool nor `threading.Thread`:

- Importing the pool takes 10-30 ms, which the command would pay on every large input. It also
  refuses work once the interpreter is exiting, and raises if it cannot start a thread.
- Both lose track of a thread on Ctrl-C. An interrupted `Thread.start` does not say whether the
  thread exists. On Python 3.11 an interrupted `Thread.join` marks a running thread as stopped,
  so a second `join` returns at once.
"""

from __future__ import annotations

import _thread
import os
import sys
from _operator import index  # `operator` would slow the start

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# More pieces even out the threads' loads; each costs a call and a fresh scratch.
PIECES_PER_THREAD = 8


def thread_count(threads: int) -> int:
    """Check a user's `threads`, and turn 0 into the number of CPUs."""
    try:
        threads = index(threads)
    except TypeError:
        raise TypeError(f"threads must be an integer, not {type(threads).__name__}") from None
    if threads < 0:
        raise ValueError(f"threads must be 1 or more, or 0 for every CPU, not {threads}")
    if threads == 0:
        return _usable_cpus()
    return threads


def _usable_cpus() -> int:
    if hasattr(os, "process_cpu_count"):
        return os.process_cpu_count() or 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def split(count: int, threads: int, worthwhile: int) -> list[slice]:
    """Cut `count` items into even pieces: at least one, and at most `worthwhile`."""
    pieces = min(count, worthwhile, threads * PIECES_PER_THREAD)
    if threads <= 1 or pieces <= 1:
        return [slice(0, count)]
    return [slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces)]


def share(job: Callable[[int, list[bool]], object], pieces: int, threads: int) -> None:
    """Call `job(piece, stop)` for each piece, on up to `threads` threads, this one included.

    After a failure or Ctrl-C, `stop` is not empty, and a job should end soon. The exception is
    raised here once every helper thread has finished.
    """
    helper_count = min(threads, pieces) - 1
    # A thread that starts while the interpreter is being torn down never gets to run.
    if helper_count < 1 or sys.is_finalizing():
        for piece in range(pieces):
            job(piece, [])
        return

    work = _Work(job, pieces)
    helpers = _Helpers(work, helper_count)
    # Python runs signal handlers at calls and at the ends of loops. So every call from here on
    # is inside a `try`, and the `except` clauses make none: another Ctrl-C could escape there.
    interruption = None
    try:
        helpers.start()
        work.take_pieces()
    except BaseException as error:
        interruption = error
    while True:
        try:
            if interruption is not None:
                work.stop.append(True)
            helpers.wait()
            break
        except BaseException as error:
            interruption = error

    if interruption is not None:
        raise interruption
    if work.failures:
        raise work.failures.pop(0)  # the later ones may only be jobs that were told to stop


class _Work:
    """The pieces that no thread has taken yet, and how the others have gone."""

    def __init__(self, job: Callable[[int, list[bool]], object], pieces: int) -> None:
        self._job = job
        self._waiting = list(reversed(range(pieces)))
        self.stop: list[bool] = []
        self.failures: list[BaseException] = []

    def take_pieces(self) -> None:
        """Run one piece after another, until none is left or one fails."""
        while not self.stop:
            try:
                piece = self._waiting.pop()
            except IndexError:
                return
            try:
                self._job(piece, self.stop)
            except BaseException as failure:
                self.failures.append(failure)
                self.stop.append(True)


class _Helpers:
    """Threads that take pieces beside the calling one."""

    def __init__(self, work: _Work, count: int) -> None:
        self._work = work
        self._started: list[int] = []  # an identifier for each thread that exists
        self._has_finished = [False] * count
        self._running = [_thread.allocate_lock() for _ in range(count)]  # held until it finishes
        for lock in self._running:
            lock.acquire()

    def start(self) -> None:
        count = len(self._running)
        functions = [self._run] * count
        arguments = [(helper,) for helper in range(count)]
        try:  # noqa: SIM105 (importing contextlib would slow the start)
            # `extend` and `map` loop in C, so Ctrl-C cannot land between the start of a thread
            # and its record, as it could in a `for` loop.
            self._started.extend(map(_thread.start_new_thread, functions, arguments))
        except RuntimeError:
            pass  # the system has no more threads, or Python is exiting; those that run will do

    def _run(self, helper: int) -> None:
        try:
            self._work.take_pieces()
        finally:
            self._has_finished[helper] = True
            self._running[helper].release()

    def wait(self) -> None:
        """Return once all have finished. This is safe to repeat after an interruption."""
        for helper in range(len(self._started)):
            if not self._has_finished[helper]:
                self._running[helper].acquire()
