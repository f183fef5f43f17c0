"""Reads the rows under a header, and checks them against its shape.

A line is one row, whatever spaces it holds, or else each of its words is a row. Only a dungeon
that stands wholly on its header's line may have lost the gaps between its rows.
"""

from __future__ import annotations

from math import prod

from ..._base.errors import InputError, plural
from ..._base.plain import CELLS, CELLS_TO_DOTS
from ..._base.shape import Shape
from ..stream import WINDOW_SIZE, Stream
from .body import BODY_BYTES, Body, Line, UnevenLevel, not_a_cell
from .header import NUMBER_STARTS, Header, too_many_rows

_MAX_EXCESS_CELLS = 1 << 16  # in a row that is too long; reading stops there, in case it never ends
_MAX_NUMBER_BYTES = 16  # read to tell the next header from a digit among cells


def read_rows(stream: Stream, header: Header) -> bytes:
    """Consume one dungeon's rows, and return the dungeon as packed plain text."""
    levels, rows, columns = header.shape
    begins_on_header_line = stream.line == header.last_line

    def find_fault(line: Line, is_first_line: bool) -> str | None:
        is_header_line = is_first_line and begins_on_header_line
        width = _wrong_width(line, header.shape, is_header_line)
        if width is None:
            return None
        return f"the row has {plural(width, 'cell')}, the header says {columns}"

    body = Body(stream, find_fault)
    try:
        _take_body(body, header)
        body.finish_last_line()
        _check_rows(body, header)
        has_one_row_per_line = body.widest_line == columns
        if has_one_row_per_line and levels > 1 and rows > 1:
            _check_levels(body, header)
    except InputError as error:
        header.add_note_to(error)
        raise error from None
    if _stopped_in_mid_line(body) and not stream.is_at(NUMBER_STARTS):
        raise not_a_cell(stream)
    return body.packed(header.shape, header.place)


def _wrong_width(line: Line, shape: Shape, is_header_line: bool) -> int | None:
    """The width of the first row in `line` that does not fit the shape. None if all fit."""
    _, _, columns = shape
    widths = line.word_widths()
    if line.cell_count == columns or widths == [columns]:
        return None
    if not is_header_line:
        return line.cell_count
    if line.cell_count == prod(shape) and _may_be_joined_rows(widths, columns):
        return None
    return next(width for width in widths if width != columns)


def _may_be_joined_rows(word_widths: list[int], columns: int) -> bool:
    """Whether the words are all single cells, or each a whole number of rows."""
    return word_widths == [1] or all(width % columns == 0 for width in word_widths)


def _take_body(body: Body, header: Header) -> None:
    """Consume cells and whitespace, up to the end of the line that completes the dungeon.

    Stops early at any other character, and at the end of the input.
    """
    stream = body.stream
    _, _, columns = header.shape
    volume = prod(header.shape)
    missing = volume
    # A peek costs its whole size, so begin with one that just holds most forms of this dungeon.
    size = min(3 * volume + 64, WINDOW_SIZE)
    while piece := stream.peek_while(BODY_BYTES, size, promised=missing):
        end = _end_of_last_line(piece, missing)
        if end is not None:
            piece = piece[:end]
        body.take(piece)
        if body.fault is not None:
            raise body.fault
        if end is not None:
            return

        excess = len(body.cells) - volume
        is_header_line = stream.line == header.last_line
        is_far_too_long = _is_far_too_long(body.current_line, columns, is_header_line)
        if excess > _MAX_EXCESS_CELLS or is_far_too_long:
            cause = f"the row has far more cells than the header's {columns}"
            raise body.error(cause, stream.line)
        missing = max(volume - len(body.cells), 0)
        size = min(2 * size, WINDOW_SIZE)


def _end_of_last_line(piece: bytes, missing: int) -> int | None:
    """The offset after the first line end that follows `missing` cells. None if there is none."""
    dots = piece.translate(CELLS_TO_DOTS)
    if dots.count(b".") < missing:
        return None
    # Marking the first `missing` cells finds the last of them with no loop in Python.
    after_last_cell = dots.replace(b".", b"!", missing).rfind(b"!") + 1
    line_end = piece.find(b"\n", after_last_cell)
    if line_end < 0:
        return None
    return line_end + 1


def _is_far_too_long(line: Line, columns: int, is_header_line: bool) -> bool:
    """Whether an unfinished line is far longer than a row, and cannot be several rows either."""
    if line.cell_count <= columns + _MAX_EXCESS_CELLS:
        return False
    widths = list(line.finished_widths)
    if is_header_line:
        return not _may_be_joined_rows(widths, columns)
    return widths != [columns] or line.last_width > columns


def _stopped_in_mid_line(body: Body) -> bool:
    """Whether the last line of cells goes on with something that is not a cell or a space."""
    return body.current_line.cell_count > 0 and not body.stream.is_at_end()


def _check_rows(body: Body, header: Header) -> None:
    """Raise the most helpful error, unless the rows have the right width and number."""
    stream = body.stream
    levels, rows, columns = header.shape
    expected = levels * rows
    found = len(body.cells) // columns
    if body.fault is None and found == expected:
        return

    # If a stray character has cut a row short, blame the character and not the row.
    if _stopped_in_mid_line(body):
        is_between_rows = body.current_line.cell_count % columns == 0
        header_may_follow = is_between_rows or stream.line == header.last_line
        if not (header_may_follow and stream.is_at(NUMBER_STARTS)):
            raise not_a_cell(stream)
    if body.fault is not None:
        raise body.fault
    if found > expected:
        raise body.error(too_many_rows(header.shape), body.last_line)

    progress = f"after {found} of {plural(expected, 'row')}"
    if stream.is_at_end():
        cause = f"the input ends {progress}"
        if found == 0:
            raise stream.error(cause, header.place)
        raise body.error(cause, body.last_line)

    # A number is the next header, unless cells follow it directly, as in "0.E".
    place = stream.place
    stray_character_error = not_a_cell(stream)  # made now, before the cursor moves
    number = stream.take_while(NUMBER_STARTS, _MAX_NUMBER_BYTES)
    if number and not stream.is_at(CELLS):
        raise stream.error(f"a header came {progress}", place)
    raise stray_character_error


def _check_levels(body: Body, header: Header) -> None:
    """Raise an error if the blank lines clearly mark off other levels than the header's.

    Blank lines that form no such pattern are ignored.
    """
    levels, rows, columns = header.shape
    drawn = body.finish_levels()
    drawn_rows = drawn.first_size // columns

    if drawn.first_uneven is None:
        looks_swapped = drawn_rows == levels and levels != rows
        # Blank lines after every row, say, or after every second level, contradict nothing.
        is_compatible = drawn_rows % rows == 0 or rows % drawn_rows == 0
        if is_compatible and not looks_swapped:
            return
        cause = (
            f"the text has {drawn.count} levels of {drawn_rows} rows,"
            f" the header says {levels} of {rows}"
        )
        if looks_swapped:
            cause += ": levels and rows look swapped"
        raise body.stream.error(cause, header.place)

    if drawn.count == levels:  # the right number of levels, but a row is in the wrong one
        if drawn_rows == rows:
            wrong = drawn.first_uneven
        else:
            wrong = UnevenLevel(number=1, size=drawn.first_size, line=body.first_line)
        found = plural(wrong.size // columns, "row")
        raise body.error(f"level {wrong.number} has {found}, the header says {rows}", wrong.line)
