"""Where bytes come from: text in memory, or a file object."""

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

PIPEFUL = 1 << 16  # bytes


class Source:
    never_waits = True
    is_terminal = False

    def read(self, size: int, promised: int = 0) -> bytes:
        """About `size` bytes at most; none at the end. Valid input has `promised` more."""
        raise NotImplementedError

    def is_ready(self, patience: float) -> bool:
        """Whether a read is known to return within `patience` seconds."""
        return self.never_waits


def _as_bytes(piece: str | Buffer) -> bytes:
    return piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else bytes(piece)


class TextSource(Source):
    """`bytes` is handed over whole; anything else is copied in pieces."""

    def __init__(self, text: str | Buffer) -> None:
        self._text, self._at = text, 0

    def read(self, size: int, promised: int = 0) -> bytes:
        text, at = self._text, self._at
        self._at += len(text) if type(text) is bytes else size
        if isinstance(text, str) or type(text) is bytes:
            return _as_bytes(text[at : self._at])
        with memoryview(text) as view:  # a view that lived on would keep an mmap from closing
            if not (view.c_contiguous and view.nbytes):
                self._text, self._at = view.tobytes(), 0
                return self.read(size)
            return bytes(view.cast("B")[at : self._at])


class FileSource(Source):
    """Something with `read`, binary or text. Only of the classes of `io` is more assumed."""

    def __init__(self, file: Any) -> None:
        if not hasattr(file, "read"):
            raise TypeError(f"file must be a path or an open file, not {type(file).__name__}")
        self._file, self._has_ended = file, False
        self._read = file.read1 if _has_own_read1(file) else file.read
        self._descriptor = _descriptor_of(file)
        self._size_at_start = self.bytes_read = 0
        if self._descriptor is None:
            self.never_waits = type(file) in (io.BytesIO, io.StringIO, io.TextIOWrapper)
            self.never_waits = self.never_waits and file.seekable()
        else:
            status = os.fstat(self._descriptor)
            self.never_waits = stat.S_ISREG(status.st_mode)
            self._size_at_start = status.st_size * self.never_waits
            self.is_terminal = os.isatty(self._descriptor)

    def read(self, size: int, promised: int = 0) -> bytes:
        if self._has_ended:  # a terminal would wait again
            return b""
        if self._descriptor is not None and not self.never_waits:
            size = min(size, PIPEFUL)
        piece = self._attempt(size, promised)
        if not piece and self._descriptor is not None:
            if self._size_at_start and os.fstat(self._descriptor).st_size < self._size_at_start:
                raise OSError("the file shrank while it was being read")
            if sys.platform != "win32" and not os.get_blocking(self._descriptor):
                _has_input(self._descriptor, None)
                piece = self._attempt(size, promised)
        if piece is None:
            raise BlockingIOError("the file has no data yet; make it blocking")
        self._has_ended = not piece
        self.bytes_read += len(piece)
        return _as_bytes(piece)

    def _attempt(self, size: int, promised: int) -> Any:
        try:
            if type(self._file) is io.TextIOWrapper and not self.never_waits:
                # Its read() would wait until it had all of `size`.
                return self._file.read(min(size, promised)) or self._file.readline(size)
            return self._read(size)
        except UnicodeDecodeError as error:
            cause = f"the file is not {error.encoding} text; open it in binary mode"
            raise InputError(cause) from error

    def is_ready(self, patience: float) -> bool:
        if self.never_waits or self._descriptor is None:
            return self.never_waits
        return _has_input(self._descriptor, patience)


def _has_own_read1(file: object) -> bool:
    """read1 returns what has arrived. An inherited one might be a stub, or bypass `read`."""
    if not isinstance(file, io.BufferedIOBase):
        return False
    owner = next(kind for kind in type(file).__mro__ if {"read", "read1"} & vars(kind).keys())
    return "read1" in vars(owner)


def _descriptor_of(file: Any) -> int | None:
    """A wrapper may have a descriptor too, but its state says nothing about the wrapper's."""
    if type(file) is io.TextIOWrapper:
        file = file.buffer
    if type(file) in (io.BufferedReader, io.BufferedRandom):
        file = file.raw
    return file.fileno() if type(file) is io.FileIO else None


def _has_input(descriptor: int, patience: float | None) -> bool:
    if sys.platform == "win32":
        from .._base.windows import has_input

        return has_input(descriptor, patience or 0)
    import select

    poll = select.poll()
    poll.register(descriptor, select.POLLIN)
    events = poll.poll(None if patience is None else 1000 * patience)
    return any(event != select.POLLNVAL for _, event in events)  # macOS cannot poll a terminal
