"""Where bytes come from: text in memory, or a file object, behind one small interface."""

from __future__ import annotations

import io
import os
import stat
import sys

from .._base.errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from typing_extensions import Buffer

    class Readable(Protocol):
        def read(self, size: int, /) -> bytes | str | None: ...

    File = str | os.PathLike[str] | Readable

PIPE_CAPACITY = 1 << 16  # bytes


class Source:
    """A supply of bytes. A str is supplied as UTF-8."""

    never_waits = True  # false if a read may block, as on a pipe, a socket or a terminal
    is_terminal = False

    def read(self, size: int, promised: int = 0) -> bytes:
        """Read what is available, up to about `size` bytes. Empty only at the end of the input.

        `promised` is how many more characters valid input must hold. A source that cannot tell
        what is available may safely wait for that many.
        """
        raise NotImplementedError

    def is_ready(self, timeout: float) -> bool:
        """Whether a read is known not to block. Waits up to `timeout` seconds for that."""
        return self.never_waits


def _as_bytes(piece: str | Buffer) -> bytes:
    if isinstance(piece, str):
        return piece.encode("utf-8", "surrogatepass")
    return bytes(piece)


class TextSource(Source):
    """Text in memory. `bytes` is handed over whole, with no copy; all else is copied in pieces."""

    def __init__(self, text: str | Buffer) -> None:
        self._text = text
        self._at = 0

    def read(self, size: int, promised: int = 0) -> bytes:
        text = self._text
        begin = self._at
        if type(text) is bytes:
            self._at = len(text)
            return text[begin:]

        self._at += size
        if isinstance(text, str):
            return _as_bytes(text[begin : self._at])
        with memoryview(text) as view:  # a view that lived on would keep an mmap from closing
            if view.c_contiguous and view.nbytes > 0:
                return bytes(view.cast("B")[begin : self._at])
            # Any other view cannot be cast, so it is copied whole.
            self._text = view.tobytes()
        self._at = 0
        return self.read(size)


class FileSource(Source):
    """Any object with a `read` method, binary or text.

    Other methods are trusted only on the classes of `io`, since wrappers often get them wrong.
    """

    def __init__(self, file: Any) -> None:
        if not hasattr(file, "read"):
            raise TypeError(f"file must be a path or an open file, not {type(file).__name__}")
        self.bytes_read = 0
        self._file = file
        self._read = file.read1 if _has_own_read1(file) else file.read
        self._descriptor = _descriptor_of(file)
        self._has_ended = False
        self._size_at_start = 0  # known only for a regular file

        if self._descriptor is None:
            is_standard = type(file) in (io.BytesIO, io.StringIO, io.TextIOWrapper)
            self.never_waits = is_standard and file.seekable()
        else:
            status = os.fstat(self._descriptor)
            is_regular_file = stat.S_ISREG(status.st_mode)
            self.never_waits = is_regular_file
            self.is_terminal = os.isatty(self._descriptor)
            if is_regular_file:
                self._size_at_start = status.st_size

    def read(self, size: int, promised: int = 0) -> bytes:
        if self._has_ended:  # after Ctrl-D, a terminal would wait for more input
            return b""
        descriptor = self._descriptor
        if descriptor is not None and not self.never_waits:
            size = min(size, PIPE_CAPACITY)

        piece = self._read_once(size, promised)
        if not piece and descriptor is not None:
            if self._size_at_start and os.fstat(descriptor).st_size < self._size_at_start:
                raise OSError("the file shrank while it was being read")
            if sys.platform != "win32" and not os.get_blocking(descriptor):
                # On a non-blocking descriptor, an empty read may only mean "nothing yet".
                _wait_for_input(descriptor, timeout=None)
                piece = self._read_once(size, promised)
        if piece is None:
            raise BlockingIOError("the file has no data yet; make it blocking")

        self._has_ended = not piece
        self.bytes_read += len(piece)
        return _as_bytes(piece)

    def _read_once(self, size: int, promised: int) -> Any:
        try:
            if type(self._file) is not io.TextIOWrapper or self.never_waits:
                return self._read(size)
            # In text mode, read(size) waits for all of `size`. So ask only for what is sure to
            # come, or else for one line.
            if piece := self._file.read(min(size, promised)):
                return piece
            return self._file.readline(size)
        except UnicodeDecodeError as error:
            cause = f"the file is not {error.encoding} text; open it in binary mode"
            raise InputError(cause) from error

    def is_ready(self, timeout: float) -> bool:
        if self.never_waits:
            return True
        if self._descriptor is None:
            return False
        return _wait_for_input(self._descriptor, timeout)


def _has_own_read1(file: object) -> bool:
    """Whether to call `read1`, which returns what has arrived and does not wait for the rest.

    Not if a subclass overrides only `read`: the inherited `read1` would bypass it, or be a stub.
    """
    if not isinstance(file, io.BufferedIOBase):
        return False
    for cls in type(file).__mro__:
        if "read1" in vars(cls):
            return True
        if "read" in vars(cls):
            return False
    return False


def _descriptor_of(file: Any) -> int | None:
    """The descriptor under a file from `open`. None for any other object.

    A wrapper such as GzipFile has a `fileno` too, but its state says nothing about the wrapper's.
    """
    if type(file) is io.TextIOWrapper:
        file = file.buffer
    if type(file) in (io.BufferedReader, io.BufferedRandom):
        file = file.raw
    return file.fileno() if type(file) is io.FileIO else None


def _wait_for_input(descriptor: int, timeout: float | None) -> bool:
    """Whether bytes, or the end of the input, come within `timeout` seconds. None is no limit."""
    if sys.platform == "win32":
        from .._base.windows import has_input

        assert timeout is not None  # only non-blocking descriptors on POSIX wait without a limit
        return has_input(descriptor, timeout)
    import select

    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    milliseconds = None if timeout is None else 1000 * timeout
    events = poll.poll(milliseconds)
    return any(event != select.POLLNVAL for _, event in events)  # macOS cannot poll a terminal
