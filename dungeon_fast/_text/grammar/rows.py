"""The grammar of the rows under a header: packs them, or says what is wrong."""

from __future__ import annotations

from math import prod

from ..._base.errors import InputError, plural
from ..._base.plain import CELLS, CELLS_TO_DOTS
from ..._base.shape import Shape
from ..stream import PIECE, Stream
from .body import IN_BODY, Body, Line, not_a_cell
from .header import NUMBER_STARTS, Header, too_many_rows

_LONGEST_EXCESS = 1 << 16  # cells of a row that is too long, after which reading stops


def _wrong_width(line: Line, shape: Shape, is_on_header_line: bool) -> int:
    """The row rule. Returns the width of a row that does not fit, or 0.

    A line is a row, whatever spaces it holds, or else its words are rows. Only a dungeon that
    stands wholly on its header's line may have lost the gaps between its rows.
    """
    columns, widths = shape[2], line.widths()
    if line.cells == columns or widths == [columns]:
        return 0
    if not is_on_header_line:
        return line.cells
    if line.cells == prod(shape) and (widths == [1] or not any(n % columns for n in widths)):
        return 0
    return next(width for width in widths if width != columns)


def read_rows(stream: Stream, header: Header) -> bytes:
    """Read one dungeon's rows, and return it as plain text."""
    levels, rows, columns = header.shape
    shares_line = stream.place[0] == header.last_line

    def rule(line: Line, is_first: bool) -> str | None:
        if wrong := _wrong_width(line, header.shape, is_first and shares_line):
            return f"the row has {plural(wrong, 'cell')}, the header says {columns}"
        return None

    body = Body(stream, rule)
    try:
        _gather(body, header, shares_line)
        _check_count(body, header, shares_line)
        if body.widest == columns and levels > 1 and rows > 1:
            _check_levels(body, header)
    except InputError as error:
        raise header.explained(error) from None
    if _has_stray(body) and not stream.is_at(NUMBER_STARTS):
        raise not_a_cell(stream)
    return body.packed(header.shape, header.place)


def _gather(body: Body, header: Header, shares_line: bool) -> None:
    """Take cells and spaces as far as the end of the line that completes the dungeon."""
    stream, volume, columns = body.stream, prod(header.shape), header.shape[2]
    missing, size = volume, min(3 * volume + 64, PIECE)
    while piece := stream.peek_while(IN_BODY, size, promised=max(missing, 0)):
        end, dots = -1, piece.translate(CELLS_TO_DOTS)
        if dots.count(b".") >= missing:
            last_cell = dots.replace(b".", b"!", max(missing, 0)).rfind(b"!")
            end = piece.find(b"\n", last_cell + 1)
        body.take(piece[: end + 1] or piece)
        missing, size = volume - len(body.cells), min(2 * size, PIECE)
        if body.fault:
            raise body.fault
        if end >= 0:
            return
        may_be_whole = shares_line and stream.place[0] == header.last_line
        if -missing > _LONGEST_EXCESS or _is_hopeless(body.line, columns, may_be_whole):
            cause = f"the row has far more cells than the header's {columns}"
            raise body.error(cause, stream.place[0])


def _is_hopeless(line: Line, columns: int, may_be_whole: bool) -> bool:
    """Whether a line that may never end is past fitting the row rule."""
    widths = list(line.closed_words)
    if line.cells <= columns + _LONGEST_EXCESS:
        return False
    if may_be_whole:
        return widths != [1] and any(width % columns for width in widths)
    return widths != [columns] or line.open_word > columns


def _has_stray(body: Body) -> bool:
    """Whether the last line of cells goes on with something else."""
    return body.line.cells > 0 and bool(body.stream.peek(1))


def _check_count(body: Body, header: Header, shares_line: bool) -> None:
    stream, (levels, rows, columns) = body.stream, header.shape
    body.end_line()
    found = len(body.cells) // columns
    is_whole = not body.fault and found == levels * rows
    may_be_header = body.line.cells % columns == 0 or (
        shares_line and stream.place[0] == header.last_line
    )
    if not is_whole and _has_stray(body) and not (may_be_header and stream.is_at(NUMBER_STARTS)):
        raise not_a_cell(stream)
    if body.fault:
        raise body.fault
    if found > levels * rows:
        raise body.error(too_many_rows(header.shape), body.last_line)
    if found < levels * rows:
        progress = f"after {found} of {plural(levels * rows, 'row')}"
        if not stream.peek(1):
            error = body.error(f"the input ends {progress}", body.last_line)
            raise error if found else stream.error(error.args[0], header.place)
        place, stray = stream.place, not_a_cell(stream)
        if stream.take_while(NUMBER_STARTS, 16) and not stream.is_at(CELLS):
            raise stream.error(f"a header came {progress}", place)
        raise stray


def _check_levels(body: Body, header: Header) -> None:
    """Blank lines mean nothing, unless they draw other levels than the header's."""
    levels, rows, columns = header.shape
    drawn = body.end_levels()
    size = drawn.first_size // columns
    if not drawn.odd:
        swapped = size == levels != rows
        if swapped or (size % rows and rows % size):
            cause = f"the text has {drawn.count} levels of {size} rows, the header says"
            hint = ": levels and rows look swapped" * swapped
            raise body.stream.error(f"{cause} {levels} of {rows}{hint}", header.place)
    elif drawn.count == levels:
        level, cells, line = drawn.odd if size == rows else (0, drawn.first_size, 0)
        cause = f"level {level + 1} has {plural(cells // columns, 'row')}, the header says {rows}"
        raise body.error(cause, line)
