import _thread

import pytest


class ThreadLog:
    """Counts the threads that the package starts."""

    def __init__(self, start_new_thread):
        self._start_new_thread = start_new_thread
        self._started = 0

    def start(self, function, arguments):
        identifier = self._start_new_thread(function, arguments)
        self._started += 1
        return identifier

    def take_count(self):
        """How many have started since this was last asked."""
        started = self._started
        self._started = 0
        return started


@pytest.fixture
def thread_log(monkeypatch):
    """A small input is not shared among threads, so a test of threads must check that some ran."""
    log = ThreadLog(_thread.start_new_thread)
    monkeypatch.setattr(_thread, "start_new_thread", log.start)
    return log
