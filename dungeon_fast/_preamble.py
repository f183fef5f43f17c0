"""What may come before the first header: a title, or a dungeon that has no header."""

from __future__ import annotations

import re

from ._cursor import CHUNK, Cursor
from ._errors import InputError
from ._header import CELLS, INLINE_SPACE, NUMBER_STARTS, SPACE, TOO_LARGE, not_a_cell, read_header
from ._layout import MAX_CELLS, Shape
from ._rows import Body, plural

_LONGEST_TITLE = 1 << 16  # bytes; after that the input is taken for something else
_IN_LINE = bytes(set(range(256)) - set(b"\r\n"))
_NOT_FOUND = "no dungeon was found; one begins with a header such as '3 4 5'"
_COMPRESSED = (b"\x1f\x8b", b"PK\3\4", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"BZh9")
_BINARY = re.compile(rb"[\x00-\x08]")
_HEADER = re.compile(rb"(-?\d+([\s,\x1a]+|$))+$|(-?\d+[\s,]+){2}-?\d+[\s,]*[#.SEse]")
_CLOSING_LINE = re.compile(rb"0[\s,]+0[\s,]+0[\s,\x1a]*$")


def read_preamble(cursor: Cursor) -> tuple[Shape, bytes] | None:
    """Skip to the first header, or return the one dungeon without, in the bare form.

    A line that looks like a row is never dropped in silence from a dungeon.
    """
    if cursor.peek(4).startswith(_COMPRESSED):
        raise InputError("the input is compressed, not text; unpack it first")
    title_size = 0
    above = b""  # the title's last line
    above_error = first_row_error = None
    while title_size < _LONGEST_TITLE:
        line_before = cursor.place[0]
        cursor.skip_while(SPACE)
        place = cursor.place
        text = cursor.take_while(CELLS + SPACE, 4 * MAX_CELLS)
        begun = text[max(text.rfind(b"\n"), text.rfind(b"\r")) + 1 :]
        rows = text[: len(text) - len(begun)]
        at_number = not begun.strip(SPACE) and cursor.is_at(NUMBER_STARTS)
        line = _peek_line(cursor) if at_number else b""

        if text and (not cursor.peek(1) or _CLOSING_LINE.match(line)):
            touches = place[0] == line_before + 1 and above_error
            if touches and len(above) == len(_cells(text[:CHUNK].splitlines()[0])):
                first_row_error = first_row_error or above_error
            if first_row_error:
                raise first_row_error
            body = Body(cursor, place, text)
            if line:
                read_header(cursor)
            return _without_header(body)
        if not cursor.peek(1):
            break
        has_end = len(rows.translate(None, b"#." + SPACE)) > 0
        if _HEADER.match(line):
            if has_end:
                raise cursor.error("these rows have no header, but a later dungeon has one", place)
            return None
        error = not_a_cell(cursor)
        if has_end:
            raise first_row_error or error

        rest = cursor.take_while(_IN_LINE, _LONGEST_TITLE)
        if _BINARY.search(rest):
            raise InputError("the input is binary data, not text")
        above, above_error = _cells(begun + rest), error
        if rows or 2 * len(above.translate(None, b"#.SE")) <= len(above):
            first_row_error = first_row_error or error
        title_size += len(text) + len(rest)
    is_empty = title_size == 0
    raise first_row_error or InputError("the input is empty" if is_empty else _NOT_FOUND)


def _cells(line: bytes) -> bytes:
    return line.translate(None, INLINE_SPACE)


def _peek_line(cursor: Cursor) -> bytes:
    """The start of the line at the cursor, without consuming it."""
    place, line = cursor.place, cursor.take_while(_IN_LINE, 256)
    cursor.put_back(line, place)
    return line


def _without_header(body: Body) -> tuple[Shape, bytes]:
    rows = body.lines.split()
    columns = len(rows[0])
    if set(map(len, rows)) != {columns}:
        row = next(number for number, row in enumerate(rows) if len(row) != columns)
        cause = f"the row has {plural(len(rows[row]), 'cell')}, the first row has {columns}"
        raise body.error(cause, body.line_of_row(row))
    sizes = body.level_sizes(columns)
    if set(sizes) != {sizes[0]}:
        level = next(level for level, size in enumerate(sizes) if size != sizes[0])
        cause = f"level {level + 1} has {plural(sizes[level], 'row')}, the first has {sizes[0]}"
        raise body.error(cause, body.line_of_row(level * sizes[0]))
    if len(rows) * columns > MAX_CELLS:
        raise body.error(TOO_LARGE, 0)
    body.check_start(body.place)
    return (len(sizes), sizes[0], columns), b"\n".join([*rows, b""])
