"""Work shared among threads is all done, and no thread works on after its call."""

import threading
import time

import pytest
from running import needs_posix, run_program

from dungeon_fast._core.threads import share

PATIENCE = 60  # seconds; only a failing test waits this long


def test_calls_while_the_interpreter_exits():
    printed = run_program("threads_at_exit")
    assert printed.splitlines() == ["after the main thread: 80", "atexit: 80", "teardown: 80"]


@pytest.mark.parametrize("threads", [1, 2, 50])
@pytest.mark.parametrize("pieces", [0, 1, 20])
def test_the_results_keep_their_order(pieces, threads):
    assert share(lambda piece, stop: piece, range(pieces), threads) == list(range(pieces))


@pytest.mark.parametrize("error", [MemoryError, KeyboardInterrupt])
def test_a_failure_stops_the_others_and_waits_for_them(error):
    both_at_work = threading.Barrier(2, timeout=PATIENCE)
    stopped = []

    def job(piece, stop):
        both_at_work.wait()
        if piece == 0:
            raise error
        while not stop:
            time.sleep(0.001)
        stopped.append(piece)
        raise ValueError("a consequence of the first failure")

    with pytest.raises(error):
        share(job, range(2), threads=2)
    assert stopped == [1]


def test_the_first_piece_that_fails_gives_the_error_even_if_it_fails_last():
    second_has_failed = threading.Event()

    def job(piece, stop):
        if piece == 1:
            second_has_failed.set()
        second_has_failed.wait(PATIENCE)
        time.sleep(0.01 if piece == 0 else 0)
        raise ValueError(piece, bool(stop))

    with pytest.raises(ValueError, match=r"\(0, False\)"):
        share(job, range(9), threads=2)


@needs_posix
def test_ctrl_c_at_any_moment_is_heard_and_leaves_no_lock_held():
    assert run_program("interrupted_threads").split() == ["3000"]


def test_a_system_with_no_thread_to_spare(monkeypatch):
    def refuse(*arguments):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr("dungeon_fast._core.threads.start_new_thread", refuse)
    assert share(lambda piece, stop: piece, range(20), threads=4) == list(range(20))
