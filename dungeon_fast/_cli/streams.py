"""Writes to standard output and standard error.

Nothing is buffered. An answer is therefore out before any later error is, and nothing is lost if a
signal ends the process.
"""

from __future__ import annotations

import errno
import os
import sys

from .._errors import InputError

STDIN = 0
STDOUT = 1
STDERR = 2


class Failure(Exception):
    """Ends the command with status 1. Its message is the line for standard error."""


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
    encoding = os.device_encoding(STDERR)
    if encoding is None:
        encoding = getattr(sys.stderr, "encoding", "ascii")
    try:
        _write_all(STDERR, f"{printable(line)}\n".encode(encoding, "backslashreplace"))
    except OSError:  # there is nowhere to report this, but the exit status still shows a failure
        return


def _write_all(descriptor: int, data: bytes) -> None:
    rest = memoryview(data)
    while rest:
        try:
            written = os.write(descriptor, rest)
        except BlockingIOError:  # we inherited a non-blocking descriptor, and it is full
            import select

            select.select([], [descriptor], [])
        else:
            rest = rest[written:]


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show, as in a file's name."""
    return "".join(char if char.isprintable() else ascii(char).strip("'") for char in text)


def in_compiler_style(error: InputError, file_name: str) -> str:
    place = "".join(f":{number}" for number in (error.line, error.column) if number)
    dungeon = f"dungeon {error.dungeon}: " if error.dungeon else ""
    return f"{file_name}{place}: {dungeon}{error.args[0]}"
