"""The command's input files, its standard output and standard error, and its progress bar.

Nothing is buffered. An answer is therefore out before any later error is, and nothing is lost if a
signal ends the process.
"""

from __future__ import annotations

import errno
import io
import os
import select
import stat
import sys
import threading
from contextlib import suppress
from typing import Any

from .. import InputError
from .._text.decoding import PIPE_SIZE

if sys.platform == "linux":
    import fcntl

STDIN = 0
STDOUT = 1
STDERR = 2
_DELAY_SECONDS = 1.0  # before a bar appears
_REFRESH_SECONDS = 0.2


class Failure(Exception):
    """Ends the command with status 1. Its message is the line for standard error."""


def failure_in(file_name: str, error: InputError) -> Failure:
    """The error in the style of a compiler."""
    place = "".join(f":{number}" for number in (error.line, error.column) if number)
    dungeon = f"dungeon {error.dungeon}: " if error.dungeon else ""
    return Failure(f"{file_name}{place}: {dungeon}{error.args[0]}")


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show, as in a file's name."""
    return "".join(char if char.isprintable() else ascii(char).strip("'") for char in text)


def print_output(text: str) -> None:
    """Raises BrokenPipeError if the reader has gone, and Failure for any other write error."""
    try:
        _write_all(STDOUT, text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from error  # Windows reports a closed pipe as EINVAL
        raise Failure(f"dungeon-fast: cannot write the output: {error.strerror}") from error


def print_error(line: str) -> None:
    encoding = os.device_encoding(STDERR) or getattr(sys.stderr, "encoding", "ascii")
    with suppress(OSError):  # there is nowhere to report it, but the status still shows a failure
        _write_all(STDERR, f"{printable(line)}\n".encode(str(encoding), "backslashreplace"))


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:  # we inherited a non-blocking descriptor, and it is full
            select.select([], [descriptor], [])


def enable_colour() -> bool:
    """Returns whether standard output takes colours. A Windows console must be told to."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        import msvcrt
        from ctypes import byref, windll, wintypes

        console = wintypes.HANDLE(msvcrt.get_osfhandle(STDOUT))
        mode = wintypes.DWORD()
        obeys_escapes = 4  # ENABLE_VIRTUAL_TERMINAL_PROCESSING
        if not windll.kernel32.GetConsoleMode(console, byref(mode)):
            return False
        return bool(windll.kernel32.SetConsoleMode(console, mode.value | obeys_escapes))
    return os.isatty(STDOUT)


class Input(io.FileIO):
    """A file, or standard input for "-", that counts what is read of it."""

    def __init__(self, name: str) -> None:
        super().__init__(STDIN if name == "-" else name, closefd=name != "-")
        self.bytes_read = 0
        if sys.platform == "linux":
            with suppress(OSError):  # a pipe's usual 64 KB would make many short runs
                fcntl.fcntl(self, fcntl.F_SETPIPE_SZ, PIPE_SIZE)

    def read(self, size: int | None = -1) -> bytes:
        piece = super().read(size)
        self.bytes_read += len(piece or b"")
        return piece


class Progress:
    """A bar on standard error, once a run has lasted a second.

    It has its own thread, so it also shows during one long search or a stalled read.
    """

    def __init__(self, files: list[str]) -> None:
        self.inputs: list[Input] = []  # those that have been opened
        self._files = files
        self._bar: Any = None  # a tqdm, once the delay has passed
        self._terminal = threading.Lock()
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._show, daemon=True)
        is_input_typed = "-" in files and os.isatty(STDIN)
        if os.isatty(STDERR) and not is_input_typed:
            with suppress(RuntimeError):  # the system has no thread to spare
                self._thread.start()

    def print(self, text: str) -> None:
        """On a terminal, erase the bar first. The next refresh draws it again."""
        if not os.isatty(STDOUT):
            print_output(text)
            return
        with self._terminal:
            if self._bar is not None:
                self._bar.clear()
            print_output(text)

    def close(self) -> None:
        self._is_over.set()
        if self._thread.is_alive():
            self._thread.join()

    def _show(self) -> None:
        if self._is_over.wait(_DELAY_SECONDS):
            return
        with suppress(Exception):  # a bad TQDM_* variable must not disturb the answers
            from tqdm import tqdm

            tqdm.monitor_interval = 0  # this thread refreshes the bar, so tqdm needs no other
            tqdm.set_lock(threading.RLock())  # its default would create a multiprocessing lock
            total = _total_bytes(self._files)
            with self._terminal:
                bar = tqdm(
                    total=total, unit="B", unit_scale=True, leave=False, smoothing=0, delay=0
                )
                bar.start_t -= _DELAY_SECONDS  # so that the rate is that of the whole run
                self._bar = bar
            while not self._is_over.wait(_REFRESH_SECONDS):
                with self._terminal:
                    bar.n = sum(each.bytes_read for each in self.inputs)
                    bar.refresh()
            bar.close()


def _total_bytes(files: list[str]) -> int | None:
    """None unless every input is a regular file."""
    with suppress(OSError):
        statuses = [os.stat(STDIN if name == "-" else name) for name in files]
        if all(stat.S_ISREG(status.st_mode) for status in statuses):
            return sum(status.st_size for status in statuses)
    return None
