"""From a file to pieces of bytes, and from those to text: for every reader of the package."""

from __future__ import annotations

import codecs
import io
import json
import os
import select
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import Any, Protocol

from .._cells import MAX_CELLS
from .._errors import InputError

READ_SIZE = 1 << 22  # bytes; more gives threads longer to work, and takes more memory
PIPE_SIZE = 1 << 20  # the most that a pipe holds. To ask for more would take fresh pages each time
_LEAST_READ = 1 << 16
# "\udca0" is how surrogateescape decodes the byte A0, which is Latin-1's no-break space.
_SPACES = "\xa0\udca0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_ZERO_WIDTH = "\ufeff\u200b\u2060"


class Readable(Protocol):
    def read(self, size: int, /) -> bytes | str | None: ...


File = str | os.PathLike[str] | Readable


def opened(file: File) -> AbstractContextManager[Readable]:
    """A context that opens and closes a path, and leaves an open file as it is."""
    if isinstance(file, (str, os.PathLike)):
        return open(file, "rb", buffering=0)
    if not hasattr(file, "read"):
        raise TypeError(f"file must be a path or an open file, not {type(file).__name__}")
    return nullcontext(file)


def descriptor_of(file: Any) -> int | None:
    """The descriptor under a file from `open`. That of a wrapper says nothing about its data."""
    raw = getattr(file, "buffer", file)
    raw = getattr(raw, "raw", raw)
    return raw.fileno() if isinstance(raw, io.FileIO) else None


def pieces_of(file: Any) -> Iterator[bytes]:
    """What has arrived, without waiting for more. A file in text mode gives UTF-8."""
    read = file.read
    if isinstance(file, io.BufferedIOBase) and "read1" in vars(type(file)):
        read = file.read1  # but an inherited one would bypass the class's own `read`
    elif isinstance(file, io.TextIOWrapper) and not file.seekable():
        read = file.readline
    descriptor = descriptor_of(file)
    first_size = 0 if descriptor is None else os.fstat(descriptor).st_size
    most = PIPE_SIZE if descriptor is not None and not first_size else READ_SIZE
    size = most if first_size else _LEAST_READ
    while True:
        try:
            piece = read(size)
            if not piece and _is_non_blocking(descriptor):
                select.select([file], [], [])  # "nothing yet" can look like the end
                piece = read(size)
        except UnicodeDecodeError as error:
            cause = f"the file is not {error.encoding} text; open it in binary mode"
            raise InputError(cause) from error
        if piece is None:
            raise BlockingIOError("the file has no data yet; make it blocking")
        if not piece:
            break
        size = min(max(8 * len(piece), _LEAST_READ), most)  # a read allocates its whole size
        yield as_bytes(piece)
    if descriptor is not None and file.seekable() and os.fstat(descriptor).st_size < first_size:
        raise OSError("the file shrank while it was being read")


def _is_non_blocking(descriptor: int | None) -> bool:
    return sys.platform != "win32" and descriptor is not None and not os.get_blocking(descriptor)


def as_bytes(piece: Any) -> bytes:
    return piece.encode("utf-8", "surrogatepass") if isinstance(piece, str) else bytes(piece)


def with_encoding(pieces: Iterator[bytes]) -> tuple[str, Iterator[bytes]]:
    """The encoding that the first four bytes show, and all the pieces again."""
    head = b""
    for piece in pieces:
        head += piece
        if len(head) >= 4:
            break
    return json.detect_encoding(head), chain([head], pieces)


def decoded(pieces: Iterator[bytes], encoding: str) -> Iterator[str]:
    """The text, with a plain space for each of Unicode's, and without zero-width characters."""
    # Invalid UTF-8 is passed on unchanged, so that a message can name the byte.
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    for text in codecs.iterdecode(pieces, encoding, errors):
        for space in _SPACES:  # str.translate takes ten times as long
            text = text.replace(space, " ")
        for character in _ZERO_WIDTH:
            text = text.replace(character, "")
        yield text


def whole_text(file: File) -> str:
    """A whole file, with LF for every line end. A NUL is refused at once, as it may be endless."""
    text = io.StringIO(newline="")
    with opened(file) as readable:
        encoding, pieces = with_encoding(pieces_of(readable))
        for piece in decoded(pieces, encoding):
            text.write(piece)
            if "\0" in piece:
                line = text.getvalue().partition("\0")[0].count("\n") + 1
                raise InputError("there is a NUL, so this is binary or damaged, and not text", line)
            if text.tell() > 2 * MAX_CELLS:
                raise InputError("the text is longer than the limit of 2^31 characters")
    lines = text.getvalue().replace("\r\n", "\n").replace("\r", "\n")
    return lines.removesuffix("\x1a")  # DOS's end-of-file mark
