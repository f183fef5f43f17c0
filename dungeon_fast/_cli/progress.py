"""A progress bar on standard error, once a run has lasted a second."""

from __future__ import annotations

import _thread
import os
import stat
import threading

from .streams import STDERR, STDIN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DELAY_SECONDS = 1.0
_REFRESH_SECONDS = 0.2


class Progress:
    """The bar has its own thread, so it also shows during one long search or a stalled read."""

    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._bytes_of_earlier_inputs = 0
        self._bytes_of_this_input: Callable[[], int] = lambda: 0
        self._bar: Any = None  # a tqdm, once the delay has passed
        # Guards the three attributes above, and writes to the terminal.
        self._lock = threading.Lock()
        self._stop_requested = threading.Event()
        self._bar_in_use = threading.Lock()  # held by the thread until it has erased the bar

        is_input_typed = "-" in files and os.isatty(STDIN)
        if os.isatty(STDERR) and not is_input_typed:
            self._start_thread()

    def start_input(self, bytes_done: Callable[[], int]) -> None:
        """Go on to the next input. The bar's thread calls `bytes_done` for the progress in it."""
        with self._lock:
            self._bytes_of_earlier_inputs = self._bytes_done()
            self._bytes_of_this_input = bytes_done

    def add_whole_input(self, size: int) -> None:
        """For an input that counts only once it is done."""
        self.start_input(lambda: size)

    def write_without_bar(self, write: Callable[[str], None], text: str) -> None:
        """Erase the bar and call `write(text)`. The next refresh draws the bar again."""
        with self._lock:
            if self._bar is not None:
                self._bar.clear()
            write(text)

    def close(self) -> None:
        """Returns once the bar is erased. It does not wait for a thread that never ran."""
        self._stop_requested.set()
        with self._bar_in_use:
            pass

    def _start_thread(self) -> None:
        # threading.Thread.start would wait for ever if the thread died for want of memory.
        try:
            _thread.start_new_thread(self._run_thread, ())
        except (RuntimeError, MemoryError):
            return  # the system has no thread to spare, so do without the bar

    def _bytes_done(self) -> int:
        return self._bytes_of_earlier_inputs + max(self._bytes_of_this_input(), 0)

    def _run_thread(self) -> None:
        try:
            with self._bar_in_use:
                if not self._stop_requested.wait(_DELAY_SECONDS):
                    self._show_bar_until_stopped()
        except Exception:
            # A broken bar must not disturb the answers. A bad TQDM_* variable is one cause.
            self._bar = None

    def _show_bar_until_stopped(self) -> None:
        from tqdm import tqdm

        tqdm.monitor_interval = 0  # this thread refreshes the bar, so tqdm need not start another
        tqdm.set_lock(threading.RLock())  # its default would also create a multiprocessing lock
        with self._lock:
            self._bar = tqdm(
                total=_total_bytes(self._files),
                unit="B",
                unit_scale=True,
                leave=False,
                dynamic_ncols=True,
                smoothing=0,
                delay=0,  # overrides TQDM_DELAY, during which tqdm would not erase the bar
            )
            if self._bar.disable:  # by TQDM_DISABLE
                return
            self._bar.start_t -= _DELAY_SECONDS  # so that the rate is that of the whole run
        while True:
            with self._lock:
                self._bar.n = self._bytes_done()
                self._bar.refresh()
            if self._stop_requested.wait(_REFRESH_SECONDS):
                break
        with self._lock:
            self._bar.close()


def _total_bytes(files: list[str]) -> int | None:
    """None unless every input is a regular file."""
    total = 0
    for name in files:
        try:
            status = os.stat(STDIN if name == "-" else name)
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        total += status.st_size
    return total
