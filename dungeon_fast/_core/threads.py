"""Shares work among threads, none of which works on after the call.

A helper may die before it runs a line, as when memory is short. So the caller works too, and waits
only for the helpers that are at work. One that comes late finds nothing to do, and ends.

Helpers are started by `_thread`, since `threading.Thread.start`, on which the standard library's
pool also rests, waits for ever for a thread that dies so early.
"""

from __future__ import annotations

import _thread
import os
import sys
import threading
from operator import index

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
    raised here once no helper is at work.
    """
    helper_count = min(threads, pieces) - 1
    # A thread that starts while the interpreter is being torn down never gets to run.
    if helper_count < 1 or sys.is_finalizing():
        for piece in range(pieces):
            job(piece, [])
        return

    work = _Work(job, pieces, helper_count)
    # Python runs signal handlers at calls and at the ends of loops. So every call from here on
    # is inside a `try`, and the `except` clauses make none: another Ctrl-C could escape there.
    interruption = None
    try:
        work.start_helpers()
        work.take_pieces()
    except BaseException as error:
        interruption = error
    while True:
        try:
            if interruption is not None:
                work.stop.append(True)
            work.finish()
            break
        except BaseException as error:
            interruption = error

    if interruption is not None:
        raise interruption
    if work.failure is not None:
        try:
            raise work.failure
        finally:
            work.failure = None  # its traceback leads back to `work`, which would make a cycle


class _Work:
    """The pieces that no thread has taken yet, and the helpers that take them."""

    def __init__(
        self, job: Callable[[int, list[bool]], object], pieces: int, helper_count: int
    ) -> None:
        self._job = job
        self._waiting = list(reversed(range(pieces)))
        # Each helper holds its own lock for as long as it takes pieces.
        self._at_work = [threading.Lock() for _ in range(helper_count)]
        self.stop: list[bool] = []
        self.failure: BaseException | None = None  # the first; later ones may come of stopping

    def start_helpers(self) -> None:
        for helper in range(len(self._at_work)):
            try:
                _thread.start_new_thread(self._help, (helper,))
            except (RuntimeError, MemoryError):
                return  # the system has no more threads, or Python is exiting; the others will do

    def _help(self, helper: int) -> None:
        with self._at_work[helper]:
            self.take_pieces()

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
                if self.failure is None:
                    self.failure = failure  # takes no memory, so a lost piece is always reported
                self.stop.append(True)

    def finish(self) -> None:
        """Wait for the helpers that are at work. This is safe to repeat after an interruption.

        No piece may be left, or else `stop` must be set, so that a late helper takes none.
        """
        for lock in self._at_work:
            with lock:
                pass
        self._job = _no_job  # a late helper must not keep the caller's buffers alive


def _no_job(piece: int, stop: list[bool]) -> None:
    raise AssertionError("a piece was taken after its call had ended")
