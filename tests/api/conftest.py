import pytest

from dungeon_fast._core import threads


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
    start = threads.start_new_thread

    def start_and_count(*arguments):
        log.started += 1
        start(*arguments)

    monkeypatch.setattr(threads, "start_new_thread", start_and_count)
    return log
