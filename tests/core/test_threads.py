"""Work shared among threads is all done, and no thread works on after its call."""

import _thread
import os
import sys
import threading
import time
import weakref
from itertools import count

import pytest
from running import needs_posix, run_program

from dungeon_fast._cli.progress import Progress
from dungeon_fast._core.threads import share, split

PATIENCE = 60  # seconds; only a failing test waits this long


@pytest.mark.parametrize("threads", [1, 2, 50])
@pytest.mark.parametrize("pieces", [0, 1, 20])
def test_each_piece_runs_once(pieces, threads):
    done = []
    share(lambda piece, stop: done.append(piece), pieces, threads)
    assert sorted(done) == list(range(pieces))


def test_the_caller_works_beside_its_helpers():
    all_at_work = threading.Barrier(3, timeout=PATIENCE)
    workers = set()

    def job(piece, stop):
        workers.add(threading.get_ident())
        all_at_work.wait()

    share(job, pieces=3, threads=3)
    assert len(workers) == 3
    assert threading.get_ident() in workers


@pytest.mark.parametrize("caller_fails", [False, True])
def test_a_failure_stops_the_others_and_is_raised(caller_fails):
    caller = threading.get_ident()
    both_at_work = threading.Barrier(2, timeout=PATIENCE)
    stopped = []

    def job(piece, stop):
        both_at_work.wait()
        is_caller = threading.get_ident() == caller
        if is_caller == caller_fails:
            raise MemoryError
        while not stop:
            time.sleep(0.001)
        stopped.append(piece)
        raise ValueError("a consequence of the first failure")

    with pytest.raises(MemoryError):
        share(job, pieces=10, threads=2)
    assert len(stopped) == 1


@pytest.mark.parametrize("available", [0, 1])
def test_a_system_with_too_few_threads(available, monkeypatch):
    start_new_thread = _thread.start_new_thread
    attempts = []

    def start_if_available(function, arguments):
        attempts.append(function)
        if len(attempts) > available:
            raise RuntimeError("can't start new thread")
        return start_new_thread(function, arguments)

    monkeypatch.setattr(_thread, "start_new_thread", start_if_available)
    done = []
    share(lambda piece, stop: done.append(piece), pieces=20, threads=4)
    assert sorted(done) == list(range(20))
    assert len(attempts) == available + 1


def returns_in_time(function):
    thread = threading.Thread(target=function, daemon=True)
    thread.start()
    thread.join(PATIENCE)
    return not thread.is_alive()


@pytest.mark.parametrize("survivors", [0, 1])
def test_helpers_that_die_before_they_run(survivors, monkeypatch):
    start_new_thread = _thread.start_new_thread
    attempts = count()

    def start_doomed(function, arguments):
        return start_new_thread(function, arguments) if next(attempts) < survivors else 1

    monkeypatch.setattr(_thread, "start_new_thread", start_doomed)
    done = []
    assert returns_in_time(lambda: share(lambda piece, stop: done.append(piece), 20, threads=4))
    assert sorted(done) == list(range(20))


def test_a_late_helper_does_nothing_and_keeps_nothing(monkeypatch):
    late = []
    monkeypatch.setattr(_thread, "start_new_thread", lambda *call: late.append(call))
    done = []
    jobs = [lambda piece, stop: done.append(piece)]
    job = weakref.ref(jobs[0])
    assert returns_in_time(lambda: share(jobs.pop(), pieces=3, threads=2))
    assert job() is None
    ((function, arguments),) = late
    function(*arguments)
    assert done == [0, 1, 2]


def test_a_progress_thread_that_dies_before_it_runs(monkeypatch):
    doomed = []
    monkeypatch.setattr(_thread, "start_new_thread", lambda *call: doomed.append(call))
    monkeypatch.setattr(os, "isatty", lambda descriptor: True)
    assert returns_in_time(Progress(["sample.in"]).close)
    assert len(doomed) == 1


@needs_posix
@pytest.mark.parametrize("presses", [1, 2, 5])
def test_ctrl_c_waits_for_the_helper(presses):
    assert run_program("interrupted_threads", presses) == "finished\n"


def interrupt_at(moment):
    """A profile function that raises as a signal handler does: on entering or leaving a call."""
    moments = count()

    def profile(frame, event, argument):
        if event in ("call", "c_return") and next(moments) == moment:
            time.sleep(0.005)  # lets a thread that has just started take a piece
            raise KeyboardInterrupt

    return profile


def test_ctrl_c_at_any_moment_leaves_no_job_running():
    """The moments include those at which threads are starting."""
    caller = threading.get_ident()
    has_returned = set()
    late = []

    for moment in count():

        def job(piece, stop, moment=moment):
            time.sleep(0.001 if threading.get_ident() == caller else 0.02)
            if moment in has_returned:
                late.append(moment)

        try:
            sys.setprofile(interrupt_at(moment))
            share(job, pieces=4, threads=3)
            sys.setprofile(None)
            break  # the call has fewer moments than this
        except KeyboardInterrupt:
            has_returned.add(moment)

    time.sleep(0.1)
    assert len(has_returned) > 10
    assert late == []


def test_calls_while_the_interpreter_exits():
    printed = run_program("threads_at_exit")
    assert printed.splitlines() == ["after the main thread: 80", "atexit: 80", "teardown: 80"]


@pytest.mark.parametrize(
    ("items", "threads", "worthwhile", "sizes"),
    [
        (0, 4, 9, [0]),
        (10, 1, 9, [10]),
        (10, 4, 0, [10]),
        (10, 4, 3, [3, 3, 4]),
        (2, 4, 9, [1, 1]),
        (32, 2, 99, [2] * 16),
    ],
)
def test_split(items, threads, worthwhile, sizes):
    pieces = [range(items)[piece] for piece in split(items, threads, worthwhile)]
    assert [len(piece) for piece in pieces] == sizes
    assert [item for piece in pieces for item in piece] == list(range(items))
