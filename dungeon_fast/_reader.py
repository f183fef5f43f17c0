"""Walks through the input: plain dungeons in runs, the others one by one."""

from __future__ import annotations

import os

from ._cursor import CHUNK, Cursor
from ._errors import InputError
from ._header import CELLS, NUMBER_STARTS, SPACE, Header, name_of_next, read_header
from ._layout import (
    BARE_FORM,
    PLAIN_BYTES,
    STATEMENT_FORM,
    Extent,
    Form,
    Shape,
    extent_of,
    is_numberable,
    run_lines,
    run_size,
    shape_of,
)
from ._rows import read_rows, too_many_rows
from ._scanner import Scanner
from ._source import FileSource, TextSource

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, TypeVar

    from typing_extensions import Buffer

    from ._source import File

    T = TypeVar("T")
    Warn = Callable[[str], None]
    # Gives a result for each dungeon of a run, up to the first that is not as the form says.
    Consumer = Callable[[bytes, int, Form, list[Extent]], list[T]]

# Dungeons in a run. It starts short after a lost bet, so that little is scanned in vain.
_FIRST_RUN, _LONGEST_RUN = 256, 8192
# Seconds that a pipe may pause in mid-dungeon before the rest is read the slow way, which
# never waits for a byte that it may not need.
_PATIENCE = 0.05


def read_text(text: str | Buffer, consume: Consumer[T], strict: bool) -> list[T]:
    results: list[T] = []
    cursor = Cursor(TextSource(text), strict)
    for batch in read_batches(cursor, consume, lambda text: _warn(text, 7)):
        results += batch
    return results


def read_file(file: File, consume: Consumer[T], strict: bool) -> Iterator[T]:
    def results() -> Iterator[Any]:
        opened = None
        if isinstance(file, (str, os.PathLike)):
            opened = open(file, "rb", buffering=0)  # noqa: SIM115
        try:
            cursor = Cursor(FileSource(opened or file), strict)
            yield
            for batch in read_batches(cursor, consume, lambda text: _warn(text, 6)):
                yield from batch
        finally:
            if opened:
                opened.close()

    # Started here, it reports a missing file at once, and closes it however early it is dropped.
    iterator = results()
    next(iterator)
    return iterator


def _warn(text: str, frames_to_caller: int) -> None:
    import warnings

    warnings.warn(text, stacklevel=frames_to_caller)


def read_batches(cursor: Cursor, consume: Consumer[T], warn: Warn) -> Iterator[list[T]]:
    """Yield the results in order, as soon as their dungeons are complete."""

    def consume_one(shape: Shape, text: bytes, form: Form) -> list[T]:
        return consume(text, 0, form, [extent_of(shape, form)])

    if cursor.strict:
        from ._strict import read_strictly

        for shape, text in read_strictly(cursor):
            yield consume_one(shape, text, STATEMENT_FORM)
        return

    if not _begins_plainly(cursor.peek(32)):
        from ._preamble import read_preamble

        if headerless := read_preamble(cursor):
            yield consume_one(*headerless, BARE_FORM)
            return _warn_of_rest(cursor, warn)

    scanner = Scanner(STATEMENT_FORM)
    limit, shape = _FIRST_RUN, (0, 0, 0)  # the latter is that of the dungeon before the cursor
    uncounted: list[Extent] = []  # lines matter only to a message, so they are counted late
    while True:
        if not uncounted:
            cursor.peek(1)  # reads on, if all that was read is used up
        run, size = scanner.scan(cursor.text, cursor.at, limit)
        results = consume(cursor.text, cursor.at, scanner.form, run) if run else []
        is_full = len(results) == limit
        if len(results) < len(run):
            del run[len(results) :]
            size, limit = run_size(run), 1
        elif is_full:
            limit = min(4 * limit, _LONGEST_RUN)
        if results:
            cursor.at += size
            uncounted += run
            yield results
        if is_full and len(uncounted) < 8 * _LONGEST_RUN:
            continue
        if cursor.has_only(b"0 0 0\n"):
            return
        if uncounted:
            cursor.count_lines(len(uncounted) + run_lines(uncounted, scanner.form))
            cursor.dungeon += len(uncounted)
            shape, uncounted = shape_of(uncounted[-1]), []

        if not _finds_header(cursor, shape):
            return
        header = read_header(cursor)
        if not header:
            return _warn_of_rest(cursor, warn)
        shape, form = header.shape, _guess_form(cursor, header, scanner.form)
        run = [extent_of(shape, form)] if form else []
        if form and (results := consume(cursor.text, cursor.at, form, run)):
            cursor.at += run_size(run)
            cursor.count_lines(run_lines(run, form))
            scanner = scanner if form == scanner.form else Scanner(form)
        else:
            results = consume_one(shape, read_rows(cursor, header), BARE_FORM)
        cursor.dungeon += 1
        yield results


def _begins_plainly(start: bytes) -> bool:
    """With a line of three numbers, so there is no preamble."""
    line, line_end, _ = start.partition(b"\n")
    words = line.split()
    return bool(line_end) and len(words) == 3 and b"".join(words).isdigit()


def _finds_header(cursor: Cursor, previous: Shape) -> bool:
    """Move to the next header. False at the end of the input."""
    cursor.skip_while(SPACE)
    if cursor.is_at(NUMBER_STARTS) or not cursor.peek(1):
        return bool(cursor.peek(1))
    place, name = cursor.place, name_of_next(cursor)
    if cursor.take_while(CELLS, CHUNK) and (cursor.is_at(SPACE + CELLS) or not cursor.peek(1)):
        raise InputError(too_many_rows(previous), *place, cursor.dungeon - 1)
    raise cursor.error(f"expected a header or '0 0 0', found text that begins with {name}", place)


def _guess_form(cursor: Cursor, header: Header, usual: Form) -> Form | None:
    """The plain form that the levels at the cursor seem to have, once they are all there."""
    levels, rows, columns = header.shape

    def has(expected: bytes, offset: int, patience: float = _PATIENCE) -> bool:
        cursor.look_ahead(offset + len(expected), PLAIN_BYTES, patience)
        return cursor.text.startswith(expected, cursor.at + offset)

    line_end = b"\n" if has(b"\n", columns) else b"\r\n"
    gap = len(line_end)
    if not has(line_end, columns):
        return None
    between = gap * has(line_end, rows * (columns + gap)) if levels > 1 else gap * bool(usual[1])
    size = extent_of(header.shape, (gap, between, 0))[1]
    if not has(line_end, size - gap):
        return None
    form = gap, between, gap * has(line_end, size, patience=0)
    return form if is_numberable(header.shape, form) else None


def _warn_of_rest(cursor: Cursor, warn: Warn) -> None:
    """Look past `0 0 0`, but only at what has arrived."""
    for _ in range(8):
        cursor.look_ahead(CHUNK, SPACE, patience=0)
        if cursor.at == len(cursor.text):
            return
        spaces = cursor.peek_while(SPACE + b",", CHUNK)
        cursor.take(spaces)
        if not spaces:
            return warn(f"the text after '0 0 0' was ignored, from line {cursor.place[0]} on")
