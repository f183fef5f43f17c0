"""The command: runs the inputs in turn, and makes one line and a status of each failure."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]  # `signal` would slow the start
import errno
import os
import sys

from .. import __version__
from .._base.errors import InputError, in_compiler_style
from .._draw.answers import answer_lines, printable
from .._text.reader import read_batches
from .._text.source import FileSource
from .._text.stream import Stream
from .options import Options, parse_options
from .progress import Progress

_STDOUT, _STDERR = 1, 2


class Failure(Exception):
    """Holds the line to print."""


def main() -> int:
    # Python would miss a Ctrl-C that came just before a read. Nothing is buffered, so the
    # process may simply die of it.
    if _signal.getsignal(_signal.SIGINT) is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, _signal.SIG_DFL)
    try:
        _run(parse_options(sys.argv[1:]))
    except BrokenPipeError:
        if os.name == "posix":  # end as other tools do, now that the bar is off the screen
            _signal.signal(_signal.SIGPIPE, _signal.SIG_DFL)
            _signal.raise_signal(_signal.SIGPIPE)
        return 1
    except Failure as failure:
        _complain(str(failure))
        return 1
    return 0


def _run(options: Options) -> None:
    if options.help:
        _print(options.help)
        return
    try:
        from .._core.backend import BACKEND
    except ImportError as error:
        raise Failure(f"dungeon-fast: {error}") from error
    if options.version:
        _print(f"dungeon-fast {__version__} (backend: {BACKEND})\n")
        return

    progress = Progress(options.files)
    try:
        for position, name in enumerate(options.files, 1):
            label = "<stdin>" if name == "-" else name
            try:
                _answer(name, label, position, options, progress)
            except InputError as error:
                raise Failure(in_compiler_style(error, label)) from error
            except MemoryError:
                raise Failure(f"{label}: out of memory") from None
            except BrokenPipeError:
                raise
            except OSError as error:
                raise Failure(f"{error.filename or label}: {error.strerror or error}") from error
    finally:
        progress.close()


def _answer(name: str, label: str, position: int, options: Options, progress: Progress) -> None:
    from .._api.text.solve import solver

    def warn(text: str) -> None:
        progress.aside(_complain, f"{label}: warning: {text}")

    with open(0 if name == "-" else name, "rb", buffering=0, closefd=name != "-") as file:
        source = FileSource(file)
        stream = Stream(source, options.strict)
        progress.follow(lambda: source.bytes_read - stream.backlog())
        if options.json or options.route or options.show or options.svg:
            from .report import Report

            output = Report(name, position, options).pieces(stream, warn)
        else:
            batches = read_batches(stream, solver(options.threads), warn)
            output = (text for answers in batches for text in answer_lines(answers))
        shares_screen = os.isatty(_STDOUT)
        for text in output:
            if shares_screen:
                progress.aside(_print, text)
            else:
                _print(text)


def _write(descriptor: int, data: bytes) -> None:
    """Unbuffered, so an answer is out before anything else can go wrong."""
    rest = memoryview(data)
    while rest:
        try:
            rest = rest[os.write(descriptor, rest) :]
        except BlockingIOError:
            import select

            select.select([], [descriptor], [])


def _print(text: str) -> None:
    try:
        _write(_STDOUT, text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:  # its word for a closed pipe
            raise BrokenPipeError from error
        raise Failure(f"dungeon-fast: cannot write the output: {error.strerror}") from error


def _complain(line: str) -> None:
    encoding = os.device_encoding(_STDERR) or getattr(sys.stderr, "encoding", "ascii")
    try:
        _write(_STDERR, f"{printable(line)}\n".encode(encoding, "backslashreplace"))
    except OSError:  # nowhere is left to say it; the status still does
        return
