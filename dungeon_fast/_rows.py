"""The grammar of rows: reads a dungeon in any layout, to tidy it or to say what is wrong.

A line is a row, whatever spaces it holds, or else its words are rows. Only a dungeon that
stands wholly on its header's line may have lost the gaps between its rows.
"""

from __future__ import annotations

from ._cursor import CHUNK, Cursor, Place, place_after
from ._header import CELLS, INLINE_SPACE, NUMBER_STARTS, SPACE, Header, not_a_cell
from ._layout import UPPER_CASE, Shape, with_gaps

_TO_LINES = bytes.maketrans(b"se\r", b"SE\n")
_LONGEST_EXCESS = 1 << 16  # bytes of a row that is too long, after which reading stops


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)


class Body:
    """The text of a dungeon's levels: cells and spaces, from `place` up to the cursor."""

    def __init__(self, cursor: Cursor, place: Place, text: bytes) -> None:
        self.cursor, self.place, self.text = cursor, place, text
        dropped = INLINE_SPACE
        if b"\r" in text and b"\n" in text:
            if text.count(b"\n") == cursor.place[0] - place[0]:
                dropped += b"\r"  # no CR ends a line by itself
            else:
                text = text.replace(b"\r\n", b"\n")
        self.lines = text.translate(_TO_LINES, dropped)

    def error(self, cause: str, line: int) -> Exception:
        """`line` counts from the body's first, which is 0."""
        return self.cursor.error(cause, (self.place[0] + line, 1) if line else self.place)

    def level_sizes(self, columns: int) -> list[int]:
        """The rows between blank lines, where each line is a row."""
        text = self.lines.strip()
        if b"\n" * 4 in text and b"\n" not in text.replace(b"\n\n", b""):  # double-spaced
            text = text.replace(b"\n\n", b"\n")
        groups = filter(None, map(bytes.strip, text.split(b"\n\n")))
        return [(len(group) + 1) // (columns + 1) for group in groups]

    def line_of_row(self, row: int) -> int:
        return [number for number, line in enumerate(self.lines.split(b"\n")) if line][row]

    def check_start(self, header_place: Place) -> None:
        if b"S" not in self.lines:
            raise self.cursor.error("there is no 'S' to start from", header_place)
        if self.lines.find(b"S") != self.lines.rfind(b"S"):
            text = self.text.translate(UPPER_CASE)
            first = text.find(b"S")
            line, column = place_after(self.place, text[:first])
            second = place_after(self.place, text[: text.find(b"S", first + 1)])
            cause = f"a second 'S'; the first is at line {line}, column {column}"
            raise self.cursor.error(cause, second)


def read_rows(cursor: Cursor, header: Header) -> bytes:
    """Read one dungeon's rows, and return them in the bare form."""
    levels, rows, columns = header.shape
    body = Body(cursor, cursor.place, _gather(cursor, levels * rows * columns))
    if lines := _as_rows(body.lines, header.shape):
        if levels > 1 and rows > 1 and not _has_usual_blank_lines(body.lines, header.shape):
            _check_levels(body, header)
        bare = b"\n".join([*lines, b""])
    elif words := _as_rows(body.text, header.shape):
        bare = b"\n".join([*words, b""])
    else:
        _check_rows(body, header)
        bare = with_gaps(body.lines.replace(b"\n", b""), columns, b"\n")
    if not body.lines.endswith(b"\n") and cursor.peek(1) and not cursor.is_at(NUMBER_STARTS):
        raise not_a_cell(cursor)
    body.check_start(header.place)
    return bare


def _as_rows(text: bytes, shape: Shape) -> list[bytes]:
    """The words of `text` if they are just the rows of `shape`, else none."""
    levels, rows, columns = shape
    words = text.split()
    return words if len(words) == levels * rows and set(map(len, words)) == {columns} else []


def _has_usual_blank_lines(lines: bytes, shape: Shape) -> bool:
    """One between each two levels, and no other. Every line must be a row or blank."""
    levels, rows, columns = shape
    pitch, text = rows * (columns + 1) + 1, lines.strip()
    gaps = text[pitch - 2 :: pitch] + text[pitch - 1 :: pitch]
    return len(text) == levels * pitch - 2 and not gaps.strip()


def _gather(cursor: Cursor, missing: int) -> bytes:
    """Take cells and spaces as far as the end of the line that completes the dungeon."""
    pieces: list[bytes] = []
    while missing > 0:
        piece = cursor.peek_while(CELLS + SPACE, min(3 * missing + 64, CHUNK), missing)
        if not piece:
            return b"".join(pieces)
        count = len(piece.translate(None, SPACE))
        if count > missing:  # the rest is an error that follows this dungeon
            piece = piece[: max(missing, len(piece) - len(piece.lstrip(SPACE)))]
            count = len(piece.translate(None, SPACE))
        cursor.take(piece)
        pieces.append(piece)
        missing -= count
    trailing = pieces[-1][len(pieces[-1].rstrip(SPACE)) :]
    if b"\n" not in trailing and b"\r" not in trailing:
        pieces.append(cursor.take_while(INLINE_SPACE, CHUNK))
        pieces.append(cursor.take_while(CELLS + INLINE_SPACE, _LONGEST_EXCESS))
        pieces.append(cursor.take_while(b"\r\n", 1))
    return b"".join(pieces)


def _check_rows(body: Body, header: Header) -> None:
    """Apply this module's rule line by line."""
    cursor = body.cursor
    levels, rows, columns = header.shape
    is_open = not body.lines.endswith(b"\n")  # the last line, that is
    lines = body.text.splitlines()
    found = 0
    for number, line in enumerate(lines):
        count = len(line.translate(None, INLINE_SPACE))
        on_header_line = header.shares_line and number == 0
        stopped = is_open and number == len(lines) - 1 and bool(cursor.peek(1))
        if stopped and cursor.is_at(CELLS + INLINE_SPACE):
            raise body.error(f"the row has far more cells than the header's {columns}", number)
        may_be_header = on_header_line or count % columns == 0
        if stopped and not (may_be_header and cursor.is_at(NUMBER_STARTS)):
            raise not_a_cell(cursor)
        if count not in (0, columns):
            is_whole = on_header_line and count == levels * rows * columns
            wrong = _wrong_width(line, count, columns, on_header_line, is_whole)
            if wrong:
                cause = f"the row has {plural(wrong, 'cell')}, the header says {columns}"
                raise body.error(cause, number)
        found += count // columns
        if found > levels * rows:
            raise body.error(too_many_rows(header.shape), number)

    if found < levels * rows:
        progress = f"after {found} of {plural(levels * rows, 'row')}"
        if not cursor.peek(1):
            last = body.lines.rstrip().count(b"\n")
            if not found:
                raise cursor.error(f"the input ends {progress}", header.place)
            raise body.error(f"the input ends {progress}", last)
        place, stray = cursor.place, not_a_cell(cursor)
        if cursor.take_while(NUMBER_STARTS, 16) and not cursor.is_at(CELLS):
            raise cursor.error(f"a header came {progress}", place)
        raise stray


def _wrong_width(line: bytes, count: int, columns: int, by_word: bool, is_whole: bool) -> int:
    """The width of a row in `line` that does not fit, or 0."""
    if count % columns and not by_word:
        return count
    words = line.replace(b"\x1a", b" ").split()
    widths = dict.fromkeys(map(len, words))
    if is_whole and (list(widths) == [1] or not any(width % columns for width in widths)):
        return 0
    wrong = next((width for width in widths if width != columns), 0)
    return wrong if by_word or not wrong else count


def too_many_rows(shape: Shape) -> str:
    return f"more rows than the header says ({plural(shape[0], 'level')} of {shape[1]})"


def _check_levels(body: Body, header: Header) -> None:
    """Blank lines mean nothing, unless they draw other levels than the header's."""
    levels, rows, columns = header.shape
    sizes = body.level_sizes(columns)
    size = sizes[0]
    if sizes == [size] * len(sizes):
        swapped = size == levels != rows
        if swapped or (size % rows and rows % size):
            cause = f"the text has {len(sizes)} levels of {size} rows, the header says"
            hint = ": levels and rows look swapped" * swapped
            raise body.cursor.error(f"{cause} {levels} of {rows}{hint}", header.place)
    elif len(sizes) == levels:
        level = next(level for level, size in enumerate(sizes) if size != rows)
        cause = f"level {level + 1} has {plural(sizes[level], 'row')}, the header says {rows}"
        raise body.error(cause, body.line_of_row(level * rows))
