"""Where bytes come from: text in memory, a path or an open file."""

from __future__ import annotations

import io
import os
import stat

from ._errors import InputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import IO, Any

    from typing_extensions import Buffer

    File = str | os.PathLike[str] | IO[bytes] | IO[str]

PIPEFUL = 1 << 16  # bytes


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class TextSource:
    """Text in memory. `bytes` is handed over whole; anything else is copied in pieces."""

    is_terminal = False
    never_waits = True

    def __init__(self, text: str | Buffer) -> None:
        self._at = 0
        self._text: str | bytes | memoryview
        if isinstance(text, str) or type(text) is bytes:
            self._text = text
            return
        try:
            view = memoryview(text)
        except TypeError:
            raise TypeError(
                f"text must be str or bytes-like, not {type(text).__name__};"
                " for a path or an open file, use solve_file or parse_file"
            ) from None
        self._text = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()

    def read(self, size: int, promised: int = 0) -> bytes:
        if isinstance(self._text, bytes):
            size = len(self._text)
        piece = self._text[self._at : self._at + size]
        self._at += size
        return _encoded(piece) if isinstance(piece, str) else bytes(piece)

    def is_ready(self, patience: float | None) -> bool:
        return True


class FileSource:
    """An open file, binary or text. It never waits for more than it has to."""

    def __init__(self, file: Any) -> None:
        if not hasattr(file, "read"):
            raise TypeError(f"file must be a path or an open file, not {type(file).__name__}")
        self._file = file
        self._read = getattr(file, "read1", file.read)
        self._descriptor: int | None = None
        self._size_at_start = self.bytes_read = 0
        try:
            self._descriptor = file.fileno()
        except (AttributeError, OSError):
            self.never_waits = getattr(file, "seekable", bool)()
        else:
            status = os.fstat(self._descriptor)
            self.never_waits = stat.S_ISREG(status.st_mode)
            self._size_at_start = status.st_size if self.never_waits else 0
        self.is_terminal = self._descriptor is not None and os.isatty(self._descriptor)

    def read(self, size: int, promised: int = 0) -> bytes:
        """About `size` bytes at most; none at the end. Valid input has `promised` more."""
        size = size if self.never_waits else min(size, PIPEFUL)
        piece = self._attempt(size, promised)
        if not piece and self._descriptor is not None:
            if self.never_waits:
                if os.fstat(self._descriptor).st_size < self._size_at_start:
                    raise OSError("the file shrank while it was being read")
            elif os.name == "posix" and not os.get_blocking(self._descriptor):
                self.is_ready(None)
                piece = self._attempt(size, promised)
        self.bytes_read += len(piece or b"")
        return _encoded(piece) if isinstance(piece, str) else bytes(piece or b"")

    def _attempt(self, size: int, promised: int) -> Any:
        try:
            if isinstance(self._file, io.TextIOWrapper) and not self.never_waits:
                # Its read() would wait until it had all of `size`.
                return self._file.read(min(size, promised)) or self._file.readline(size)
            return self._read(size)
        except UnicodeDecodeError as error:
            cause = f"the file is not {error.encoding} text; open it in binary mode"
            raise InputError(cause) from error

    def is_ready(self, patience: float | None) -> bool:
        """Whether a read would return within `patience` seconds, as far as one can tell."""
        if self.never_waits or self._descriptor is None or os.name != "posix":
            return bool(self.never_waits)
        import select

        poll = select.poll()
        poll.register(self._descriptor, select.POLLIN)
        return bool(poll.poll(None if patience is None else 1000 * patience))


Source = TextSource | FileSource
