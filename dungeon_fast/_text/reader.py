"""Walks through the input: takes a plain run in place, else tidies and goes on."""

from __future__ import annotations

from .._base.errors import InputError
from .._base.plain import CELLS, Run, extent_at
from .._base.shape import Shape
from .grammar.header import NUMBER_STARTS, read_header, too_many_rows
from .stream import PIECE, READ_SIZE, SPACE, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import TypeVar

    from .tidy import Layouts

    T = TypeVar("T")
    Warn = Callable[[str], None]
    # Gives a result for each dungeon in text[begin:end], up to the first that is not plain.
    Consumer = Callable[[bytes, int, int], Run[T]]

# Seconds that a pipe may pause in mid-dungeon before the rest is read by the grammar, which
# is slower, but never waits for a byte that it may not need.
_PATIENCE = 0.05


def read_batches(stream: Stream, consume: Consumer[T], warn: Warn) -> Iterator[list[T]]:
    """Yield the results in order, as soon as their dungeons are complete."""
    if stream.strict:
        from .grammar.strict import read_strictly

        yield from (_whole(consume, text).results for text in read_strictly(stream))
        return

    stream.detect_encoding()
    if not _begins_plainly(stream):
        from .grammar.preamble import read_preamble

        if headerless := read_preamble(stream, warn):
            yield _whole(consume, headerless).results
            return _warn_of_rest(stream, warn)

    layouts: list[Layouts] = []  # made on first use, to keep its imports off the plain path
    last_shape = (0, 0, 0)
    while _finds_header(stream, last_shape):
        run = _take_plain(stream, consume) or _take_tidied(stream, consume, layouts)
        if not run:
            if not (header := read_header(stream)):
                return _warn_of_rest(stream, warn)
            from .grammar.rows import read_rows

            run = _whole(consume, read_rows(stream, header))
        stream.dungeon += len(run.results)
        last_shape = run.last_shape
        yield run.results


def _whole(consume: Consumer[T], text: bytes) -> Run[T]:
    return consume(text, 0, len(text))


def _begins_plainly(stream: Stream) -> bool:
    """With a plain header on a line of its own, so there is no preamble."""
    extent = extent_at(stream.text, stream.at)
    return bool(extent and extent.line_end)


def _finds_header(stream: Stream, last_shape: Shape) -> bool:
    """Move to the next header. False at the end of the input."""
    stream.skip_while(SPACE)
    if stream.is_at(NUMBER_STARTS) or not stream.peek(1):
        return bool(stream.peek(1))
    place, name = stream.place, stream.name_of_next()
    if stream.take_while(CELLS, PIECE) and (stream.is_at(SPACE + CELLS) or not stream.peek(1)):
        raise InputError(too_many_rows(last_shape), *place, stream.dungeon - 1)
    raise stream.error(f"expected a header or '0 0 0', found text that begins with {name}", place)


def _take_plain(stream: Stream, consume: Consumer[T]) -> Run[T] | None:
    while extent := extent_at(stream.text, stream.at):
        run = consume(stream.text, stream.at, len(stream.text))
        if run.results:
            stream.take_lines(run.end, run.lines)
            return run
        # It may only be cut off. The end of its first row, and then of its first level, tell
        # whether more of it is worth reading, and how much.
        row_end = extent.body + extent.shape[2]
        level_end = extent.body + extent.level_size + len(extent.line_end)
        if len(stream.text) > row_end + 1 and not stream.text.startswith(extent.line_end, row_end):
            break
        end = level_end if len(stream.text) < level_end < extent.end else extent.end
        size = end - stream.at
        if size <= stream.backlog() or (size > READ_SIZE and not stream.source.never_waits):
            break  # from a pipe, the grammar refuses a large dungeon's wrong row as it arrives
        stream.look_ahead(size, _PATIENCE)
        if stream.backlog() < size:
            break
    return None


def _take_tidied(stream: Stream, consume: Consumer[T], layouts: list[Layouts]) -> Run[T] | None:
    window = stream.peek(PIECE)
    if b"S" not in window and b"s" not in window:
        return None
    from .tidy import Layouts, tidy

    layouts[:] = layouts or [Layouts()]
    text, ends = tidy(window, layouts[0])
    if not (text and (run := _whole(consume, text)).results):
        return None
    stream.take(window[: ends[len(run.results) - 1]])
    return run


def _warn_of_rest(stream: Stream, warn: Warn) -> None:
    """Look past `0 0 0`, but only at what has arrived."""
    for _ in range(64):
        stream.look_ahead(4, patience=0)
        if stream.text[stream.at : stream.at + 2] in (b"", b"\n"):  # peek() might wait for more
            return
        spaces = stream.peek_while(SPACE + b",", PIECE)
        if not spaces and stream.backlog():
            return warn(f"the text after '0 0 0' was ignored, from line {stream.place[0]} on")
        stream.take(spaces)
