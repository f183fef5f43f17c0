"""A progress bar on standard error, once a run has lasted a second."""

from __future__ import annotations

import _thread  # `threading` would slow the start
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_DELAY, _INTERVAL = 1.0, 0.2  # seconds


class Progress:
    """The bar has its own thread, so it also shows during one long search or a stalled read."""

    def __init__(self, files: list[str]) -> None:
        self._files = files
        self._bytes_done_here: Callable[[], int] = lambda: 0
        self._earlier_bytes = 0
        self._bar: Any = None
        self._screen, self._running = _thread.allocate_lock(), _thread.allocate_lock()
        self._stopped = _thread.allocate_lock()
        self._running.acquire()
        is_typed = "-" in files and os.isatty(0)
        if os.isatty(2) and not is_typed:
            self._stopped.acquire()
            try:
                _thread.start_new_thread(self._run, ())
            except RuntimeError:  # no thread to spare, so no bar
                self._stopped.release()

    def follow(self, bytes_done: Callable[[], int]) -> None:
        """Go on to the next input."""
        with self._screen:
            self._earlier_bytes = self._bytes_done()
            self._bytes_done_here = bytes_done

    def aside(self, write: Callable[[str], None], text: str) -> None:
        """Write to the terminal while the bar is off it. The next tick draws it again."""
        with self._screen:
            if self._bar is not None:
                self._bar.clear()
            write(text)

    def close(self) -> None:
        self._running.release()
        self._stopped.acquire()

    def _bytes_done(self) -> int:
        return self._earlier_bytes + max(self._bytes_done_here(), 0)

    def _run(self) -> None:
        try:
            if not self._running.acquire(timeout=_DELAY):
                self._show()
        except Exception:  # such as from a TQDM_ variable: the answers matter, the bar does not
            self._bar = None
        finally:
            self._stopped.release()

    def _show(self) -> None:
        from threading import RLock

        from tqdm import tqdm

        tqdm.monitor_interval = 0
        tqdm.set_lock(RLock())  # its own would also make one for multiprocessing
        with self._screen:
            self._bar = tqdm(
                total=_total_bytes(self._files),
                unit="B",
                unit_scale=True,
                leave=False,
                dynamic_ncols=True,
                smoothing=0,
                delay=0,  # ours has passed, and tqdm would not clear a bar drawn within its own
            )
            if self._bar.disable:  # by TQDM_DISABLE
                return
            self._bar.start_t -= _DELAY  # the rate is that of the whole run
        while True:
            with self._screen:
                self._bar.n = self._bytes_done()
                self._bar.refresh()
            if self._running.acquire(timeout=_INTERVAL):
                break
        with self._screen:
            self._bar.close()


def _total_bytes(files: list[str]) -> int | None:
    """None unless every input is a regular file."""
    try:
        statuses = [os.stat(0 if name == "-" else name) for name in files]
    except OSError:
        return None
    is_known = all(stat.S_ISREG(status.st_mode) for status in statuses)
    return sum(status.st_size for status in statuses) if is_known else None
