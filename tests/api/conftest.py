import threading

import pytest


class ThreadLog:
    """Counts the threads that are started."""

    def __init__(self):
        self.started = 0

    def take_count(self):
        """How many have started since this was last asked."""
        started = self.started
        self.started = 0
        return started


@pytest.fixture
def thread_log(monkeypatch):
    """A small input is not shared among threads, so a test of threads must check that some ran."""
    log = ThreadLog()
    start = threading.Thread.start

    def start_and_count(thread):
        log.started += 1
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_and_count)
    return log
