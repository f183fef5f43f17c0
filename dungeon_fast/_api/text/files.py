"""Opens what the text functions are given, and has it read."""

from __future__ import annotations

import os

from ..._base.errors import warn
from ..._base.plain import CELLS
from ..._text.reader import read_batches
from ..._text.source import PIPEFUL, FileSource, TextSource
from ..._text.stream import Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from contextlib import AbstractContextManager
    from typing import Any, TypeVar

    from typing_extensions import Buffer

    from ..._text.reader import Consumer
    from ..._text.source import File

    T = TypeVar("T")

_USE_A_DUNGEON = (
    "for an array of letters, use a = a.astype(str) and Dungeon(a != '#', a == 'S', a == 'E');"
    " for an array of rows, join them with line ends"
)


def read_text(text: str | Buffer, consume: Consumer[T], strict: bool) -> list[T]:
    if not isinstance(text, (str, bytes)):
        _check_buffer(text)
    batches = read_batches(Stream(TextSource(text), strict), consume, warn)
    results = next(batches, [])
    for batch in batches:
        results += batch
    return results


def _check_buffer(text: Buffer) -> None:
    """An array's shape is lost in its bytes, so its rows need line ends of their own."""
    try:
        with memoryview(text) as view:
            sides, kind = view.shape or (), view.format
    except (TypeError, ValueError):
        raise TypeError(
            f"text must be str or bytes-like, not {type(text).__name__};"
            " for a path or an open file, use solve_file or parse_file"
        ) from None
    has_strings = kind[-1] in "sw" and kind.lstrip("<>=@")[:-1] not in ("", "1")
    has_rows = any(side > 1 for side in (sides if has_strings else sides[:-1]))
    source = TextSource(text)
    while has_rows and (piece := source.read(PIPEFUL)):
        has_rows = not piece.translate(None, CELLS + b" \0")
    if has_rows or kind == "O":
        raise TypeError(f"text is an array of shape {sides} with no line ends; {_USE_A_DUNGEON}")


def opened(file: File) -> AbstractContextManager[Any]:
    """A path is opened and will be closed. An open file stays open."""
    from contextlib import nullcontext

    is_path = isinstance(file, (str, os.PathLike))
    return open(file, "rb", buffering=0) if is_path else nullcontext(file)  # type: ignore[arg-type]


def read_file(file: File, consume: Consumer[T], strict: bool) -> Iterator[T]:
    def results() -> Iterator[Any]:
        with opened(file) as readable:
            stream = Stream(FileSource(readable), strict)
            yield
            for batch in read_batches(stream, consume, warn):
                yield from batch

    # Started here, it reports a missing file at once, and closes it however early it is dropped.
    iterator = results()
    next(iterator)
    return iterator
