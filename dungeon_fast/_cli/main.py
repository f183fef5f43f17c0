"""The command's entry point: solves each input in turn and prints the answers.

The first failure ends the run, with one line on standard error and exit status 1.
"""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO

import dungeon_fast

from .. import InputError
from .options import BY_SUFFIX, DUNGEON_TEXT, HELP, Options, check_flags, kind_of, parse_options
from .streams import Failure, Input, Progress, failure_in, print_error, print_output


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
        backend = dungeon_fast.BACKEND
    except ImportError as error:  # such as for an unusable DUNGEON_FAST_BACKEND
        raise Failure(f"dungeon-fast: {error}") from error
    if options.version:
        print_output(f"dungeon-fast {dungeon_fast.__version__} (backend: {backend})\n")
        return

    with closing(Progress(options.files)) as progress:
        for position, name in enumerate(options.files, 1):
            label = "<stdin>" if name == "-" else name
            try:
                for text in _output_for(name, position, options, progress):
                    progress.print(text)
            except InputError as error:
                raise failure_in(label, error) from error
            except MemoryError:
                raise Failure(f"{label}: out of memory") from None
            except BrokenPipeError:  # an OSError, but one that main() handles without a message
                raise
            except OSError as error:  # it may name a picture or a scenario
                raise Failure(f"{error.filename or label}: {error.strerror or error}") from error


def _output_for(name: str, position: int, options: Options, progress: Progress) -> Iterator[str]:
    """The output for the `position`-th input, counted from 1."""
    from .._text.reader import Refused  # these load the backend
    from .report import Report, is_for_whole_runs

    suffix = os.path.splitext(name)[1].lower()
    kind = kind_of(suffix, options)
    check_flags(kind, options)
    report = Report(name, position, options)
    try:
        with Input(name) as file:
            progress.inputs.append(file)
            if kind == DUNGEON_TEXT and is_for_whole_runs(options):
                yield from report.of_text(file)
                return
            from .mazes import answer_file  # only now is NumPy needed

            yield from answer_file(kind, file, report, options)
    except Refused as refused:
        from .mazes import answer_dungeons

        # The flags do not fit this dungeon. As a grid of its own, it gets the reason.
        yield from answer_dungeons(BytesIO(refused.text), report, options)
        raise
    except InputError as error:
        # If nothing could be read, the suffix may have picked the wrong reader.
        is_meant_as_text = suffix in ("", ".in", ".txt") and not (options.start and error.line)
        if error.dungeon in (None, 1) and suffix not in BY_SUFFIX and not is_meant_as_text:
            known = " ".join(sorted(BY_SUFFIX))
            error.args = (f"{error.args[0]}; it was read as {kind}, as it has none of {known}",)
        raise
