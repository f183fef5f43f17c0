"""The command's entry point: solves each input in turn and prints the answers.

The first failure ends the run, with one line on standard error and exit status 1.
"""

from __future__ import annotations

import os
import signal
import sys
from io import BytesIO
from typing import BinaryIO

from .. import __version__
from .._errors import InputError
from .._text.decoding import pieces_of
from .kinds import DUNGEON_TEXT, UNCERTAIN, check_flags, kind_by_content, kind_by_suffix
from .options import HELP, Options, parse_options
from .progress import Progress
from .streams import STDIN, STDOUT, Failure, in_compiler_style, print_error, print_output

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from io import FileIO


def main() -> int:
    _let_ctrl_c_end_the_process()
    try:
        _run(parse_options(sys.argv[1:]))
    except BrokenPipeError:
        # Die of SIGPIPE, as other tools do. Python ignores that signal until here, which gave
        # _run() the chance to erase the progress bar.
        if sys.platform != "win32":
            signal.signal(signal.SIGPIPE, signal.SIG_DFL)
            signal.raise_signal(signal.SIGPIPE)
        return 1
    except Failure as failure:
        print_error(str(failure))
        return 1
    return 0


def _let_ctrl_c_end_the_process() -> None:
    """Python's handler only sets a flag, so it misses a Ctrl-C just before a blocking read.

    The system's default has no such gap, and loses no output, since none is buffered. A process
    that was started with SIGINT ignored goes on ignoring it.
    """
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _run(options: Options) -> None:
    if options.help:
        print_output(HELP)
        return
    try:
        from .._core.backend import BACKEND
    except ImportError as error:  # such as for an unusable DUNGEON_FAST_BACKEND
        raise Failure(f"dungeon-fast: {error}") from error
    if options.version:
        print_output(f"dungeon-fast {__version__} (backend: {BACKEND})\n")
        return

    progress = Progress(options.files)
    try:
        for position, name in enumerate(options.files, 1):
            try:
                _solve_input(name, position, options, progress)
            except InputError as error:
                raise Failure(in_compiler_style(error, _label(name))) from error
            except ImportError as error:  # of an extra, which the message names
                raise Failure(f"{_label(name)}: {error}") from error
            except MemoryError:
                raise Failure(f"{_label(name)}: out of memory") from None
            except BrokenPipeError:  # an OSError, but one that main() handles without a message
                raise
            except OSError as error:
                raise Failure(_describe_os_error(error, name)) from error
    finally:
        progress.close()


def _label(name: str) -> str:
    """What messages call an input."""
    return "<stdin>" if name == "-" else name


def _describe_os_error(error: OSError, name: str) -> str:
    """The error names its own file if it has one, which may be a picture or a scenario."""
    path = error.filename if error.filename else _label(name)
    cause = error.strerror if error.strerror else str(error)
    return f"{path}: {cause}"


def _solve_input(name: str, position: int, options: Options, progress: Progress) -> None:
    """Print the output for the `position`-th input, counted from 1."""

    def warn(text: str) -> None:
        progress.write_without_bar(print_error, f"{_label(name)}: warning: {text}")

    kind = kind_by_suffix(name, options)
    if kind not in UNCERTAIN:  # so refuse a wrong flag without waiting for the file
        check_flags(kind, options)
    with _open_input(name) as file:
        source: BinaryIO = file
        if kind in UNCERTAIN:
            source = file if file.seekable() else BytesIO(file.readall())
            kind = kind_by_content(kind, source, options)
            source.seek(0)
            check_flags(kind, options)
        if kind == DUNGEON_TEXT:
            output = _answer_text(source, name, position, options, progress)
        else:
            from .boards import answer_board
            from .problems import Presenter

            presenter = Presenter(name, position, options)
            output = answer_board(kind, file, source, options, presenter, warn)
        is_terminal = os.isatty(STDOUT)
        for text in output:
            if is_terminal:
                progress.write_without_bar(print_output, text)
            else:
                print_output(text)
        if kind != DUNGEON_TEXT:
            progress.add_whole_input(os.fstat(file.fileno()).st_size)


def _open_input(name: str) -> FileIO:
    if name == "-":
        return open(STDIN, "rb", buffering=0, closefd=False)
    return open(name, "rb", buffering=0)


def _answer_text(
    file: BinaryIO, name: str, position: int, options: Options, progress: Progress
) -> Iterator[str]:
    from .texts import (  # loads the backend, whose failure _run() reports
        answer_text,
        answer_text_with_pictures,
    )

    bytes_done = 0

    def counted_pieces() -> Iterator[bytes]:
        nonlocal bytes_done
        for piece in pieces_of(file):
            bytes_done += len(piece)
            yield piece

    progress.start_input(lambda: bytes_done)
    if options.wants_pictures():
        return answer_text_with_pictures(counted_pieces(), file.isatty(), name, position, options)
    return answer_text(counted_pieces(), file.isatty(), name, options)
