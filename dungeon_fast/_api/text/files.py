"""Connects the argument of a text function (a string, a buffer, a path or a file) to the reader."""

from __future__ import annotations

import os

from ..._base.errors import warn
from ..._base.plain import CELLS
from ..._text.reader import read_runs
from ..._text.source import FileSource, TextSource
from ..._text.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from contextlib import AbstractContextManager
    from typing import Any

    from typing_extensions import Buffer

    from ..._text.reader import Consumer
    from ..._text.source import File

_SCAN_BYTES = 1 << 16  # how much of an array is copied at a time, to look for line ends
_USE_A_DUNGEON = (
    "for an array of letters, use a = a.astype(str) and Dungeon(a != '#', a == 'S', a == 'E');"
    " for an array of rows, join them with line ends"
)


def read_text(text: str | Buffer, consume: Consumer, strict: bool) -> list[Any]:
    """The consumer's results for all the dungeons in `text`."""
    if not isinstance(text, (str, bytes)):
        _check_buffer(text)
    results: list[Any] = []
    for run in read_runs(Stream(TextSource(text), strict), consume, warn):
        if results:
            results += run.results
        else:  # often the only run, which is then not copied
            results = run.results
    return results


def _check_buffer(text: Buffer) -> None:
    """Raise TypeError unless `text` is a buffer whose bytes can be read as text.

    An array's shape is lost in its bytes. Rows with no line ends would be read as one long row,
    and give a wrong answer with no error.
    """
    try:
        with memoryview(text) as view:
            shape = () if view.shape is None else view.shape
            item_format = view.format
    except (TypeError, ValueError):
        raise TypeError(
            f"text must be str or bytes-like, not {type(text).__name__};"
            " for a path or an open file, use solve_file or parse_file"
        ) from None
    holds_objects = item_format == "O"
    if holds_objects or (_has_several_rows(shape, item_format) and _has_only_cells(text)):
        raise TypeError(f"text is an array of shape {shape} with no line ends; {_USE_A_DUNGEON}")


def _has_several_rows(shape: tuple[int, ...], item_format: str) -> bool:
    """A row is one item in an array of strings, and the last axis in any other array."""
    # A string's format is a byte order, a length, and "s" for bytes or "w" for str, as in "<3w".
    is_string = item_format[-1] in "sw"
    length = item_format.lstrip("<>=@")[:-1]
    items_are_rows = is_string and length not in ("", "1")
    outer_sides = shape if items_are_rows else shape[:-1]
    return any(side > 1 for side in outer_sides)


def _has_only_cells(text: Buffer) -> bool:
    """Whether there is nothing but cells, spaces and the NULs with which NumPy pads strings."""
    source = TextSource(text)
    while piece := source.read(_SCAN_BYTES):
        if piece.translate(None, CELLS + b" \0"):
            return False
    return True


def opened(file: File) -> AbstractContextManager[Any]:
    """A context that opens and closes a path, and leaves an open file as it is."""
    from contextlib import nullcontext

    if isinstance(file, (str, os.PathLike)):
        return open(file, "rb", buffering=0)
    return nullcontext(file)


def read_file(file: File, consume: Consumer, strict: bool) -> Iterator[Any]:
    """The consumer's results for the dungeons in `file`, which is read as they are asked for."""

    def results() -> Iterator[Any]:
        with opened(file) as readable:
            stream = Stream(FileSource(readable), strict)
            yield
            for run in read_runs(stream, consume, warn):
                yield from run.results

    # Run the generator up to its bare `yield`. A missing file is then reported by this call, and
    # the file is closed even if the caller drops the iterator without using it.
    iterator = results()
    next(iterator)
    return iterator
