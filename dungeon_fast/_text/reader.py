"""The main loop of reading: turns a stream of dungeon text into runs of results.

The results come from a consumer, such as the core's solver, which reads only plain text (see
_base/plain.py). At each header, the loop tries three ways to feed it, the fastest first:

1. hand it the input in place, for as long as that is plain;
2. convert a window full of small dungeons to plain text in one step (tidy.py);
3. convert one dungeon by the full grammar (grammar/), which also explains any error.

What only the slower ways need is imported on first use, so that a plain file starts quickly.
"""

from __future__ import annotations

from .._base.errors import InputError
from .._base.plain import CELLS, Extent, Run, extent_at
from .._base.shape import Shape
from .grammar.header import NUMBER_STARTS, read_header, too_many_rows
from .stream import MAX_CHARACTER_BYTES, READ_SIZE, WHITESPACE, WINDOW_SIZE, Stream

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .tidy import LayoutCache

    Warn = Callable[[str], None]
    # Gives a result for each dungeon in text[begin:end], up to the first that is not plain.
    Consumer = Callable[[bytes, int, int], Run]

# Seconds that a pipe may pause in mid-dungeon before the grammar takes over. The grammar is
# slower, but never waits for a byte that it may not need.
_PIPE_TIMEOUT = 0.05
# After `0 0 0`, reading stops at this many windows of whitespace, in case it never ends.
_MAX_TRAILING_WINDOWS = 64


def read_runs(stream: Stream, consume: Consumer, warn: Warn) -> Iterator[Run]:
    """Yield the results in order, as soon as their dungeons are complete."""
    if stream.strict:
        from .grammar.strict import read_strictly

        yield from read_strictly(stream, consume)
        return

    stream.detect_encoding()
    if not _is_at_plain_header_line(stream):
        from .grammar.preamble import read_preamble

        headerless_dungeon = read_preamble(stream, warn)
        if headerless_dungeon is not None:
            yield _consume_all(consume, headerless_dungeon)
            _warn_of_trailing_text(stream, warn)
            return

    tidier = _Tidier()
    last_shape = (0, 0, 0)
    while _skip_to_header(stream, last_shape):
        run = _take_plain(stream, consume)
        if run is None:
            run = tidier.take(stream, consume)
        if run is None:
            run = _take_by_grammar(stream, consume)
        if run is None:  # it was `0 0 0`
            _warn_of_trailing_text(stream, warn)
            return
        stream.dungeon += len(run.results)
        last_shape = run.last_shape
        yield run


def _consume_all(consume: Consumer, text: bytes) -> Run:
    return consume(text, 0, len(text))


def _is_at_plain_header_line(stream: Stream) -> bool:
    """Whether a plain header comes next on a line of its own. Such a line cannot be a title."""
    extent = extent_at(stream.text, stream.at)
    return extent is not None and extent.line_end != b""


def _skip_to_header(stream: Stream, last_shape: Shape) -> bool:
    """Move to the next header or `0 0 0`. False at the end of the input."""
    stream.skip_while(WHITESPACE)
    if stream.is_at(NUMBER_STARTS):
        return True
    if stream.is_at_end():
        return False

    # A word of cells is a surplus row of the last dungeon. Anything else is stray text.
    place = stream.place
    name = stream.name_of_next()
    cells = stream.take_while(CELLS, WINDOW_SIZE)
    if cells and (stream.is_at(WHITESPACE + CELLS) or stream.is_at_end()):
        raise InputError(too_many_rows(last_shape), *place, dungeon=stream.dungeon - 1)
    raise stream.error(f"expected a header or '0 0 0', found text that begins with {name}", place)


def _take_plain(stream: Stream, consume: Consumer) -> Run | None:
    """Consume plain dungeons in place. None if the next one is not plain."""
    while extent := extent_at(stream.text, stream.at):
        run = consume(stream.text, stream.at, len(stream.text))
        if run.results:
            stream.take_lines(run.end, run.lines)
            return run
        # The dungeon may be plain, and only cut off by the end of the buffer.
        if not _buffer_more_of_dungeon(stream, extent):
            break
    return None


def _buffer_more_of_dungeon(stream: Stream, extent: Extent) -> bool:
    """Read on, if the dungeon may still turn out to be plain. Returns whether to try it again."""
    _, _, columns = extent.shape
    first_row_end = extent.body + columns
    has_first_row = len(stream.text) > first_row_end + 1  # with room for a CRLF
    if has_first_row and not stream.text.startswith(extent.line_end, first_row_end):
        return False

    # `extent.end` is only a guess until we have seen whether a blank line follows the first level.
    first_level_end = extent.body + extent.level_size + len(extent.line_end)
    if len(stream.text) < first_level_end < extent.end:
        size = first_level_end - stream.at
    else:
        size = extent.end - stream.at

    if size <= stream.backlog():
        return False  # it was all there, so it is not plain
    if size > READ_SIZE and not stream.source.never_waits:
        return False  # a pipe may be slow, and the grammar reports a wrong row as it arrives
    stream.fill_buffer(size, _PIPE_TIMEOUT)
    return stream.backlog() >= size


class _Tidier:
    """Calls tidy.py, and keeps its cache from one window to the next."""

    def __init__(self) -> None:
        self._layouts: LayoutCache | None = None

    def take(self, stream: Stream, consume: Consumer) -> Run | None:
        """Consume the valid dungeons at the start of the next window. None if there is none."""
        window = stream.peek(WINDOW_SIZE)
        if b"S" not in window and b"s" not in window:
            return None  # this spares a plain file the import, at its `0 0 0`
        from .tidy import LayoutCache, tidy

        if self._layouts is None:
            self._layouts = LayoutCache()
        text, ends = tidy(window, self._layouts)
        if not text:
            return None
        run = _consume_all(consume, text)
        if not run.results:
            return None
        end = ends[len(run.results) - 1]
        stream.take(window[:end])
        return run


def _take_by_grammar(stream: Stream, consume: Consumer) -> Run | None:
    """Consume one dungeon in any accepted form, or raise InputError. None at `0 0 0`."""
    header = read_header(stream)
    if header is None:
        return None
    from .grammar.rows import read_rows

    return _consume_all(consume, read_rows(stream, header))


def _warn_of_trailing_text(stream: Stream, warn: Warn) -> None:
    """Warn if text follows `0 0 0`. Never waits for input, as the writer may keep a pipe open."""
    for _ in range(_MAX_TRAILING_WINDOWS):
        stream.fill_buffer(MAX_CHARACTER_BYTES, timeout=0)
        # peek() would wait on an empty buffer, and may skip a lone LF as the rest of a CRLF.
        if stream.text[stream.at : stream.at + 2] in (b"", b"\n"):
            return
        separators = stream.peek_while(WHITESPACE + b",", WINDOW_SIZE)
        if not separators and stream.backlog():
            warn(f"the text after '0 0 0' was ignored, from line {stream.line} on")
            return
        stream.take(separators)
