"""The rules of docs/input.md for a dungeon under a header, applied to its whole text.

The text comes with only spaces and LFs as white space. `dots` is such text with a dot for every
cell. `is_last` says that the input ends where the text does.

At the end is the strict form: the problem statement's own, in which any departure is a Fault.
"""

from __future__ import annotations

import re
from math import prod

from .._cells import MAX_CELLS
from .._core.contract import MAX_STRICT_SIDE
from .._errors import plural

CELLS = b"#.SEse"
CELLS_TO_DOTS = bytes.maketrans(CELLS, b"." * len(CELLS))
THREE_NUMBERS = "a header has three numbers: levels, rows, columns"
NOT_A_CELL = "{found} is not a cell; use '#', '.', 'S' or 'E'"
NO_SPACES = "spaces are not cells; write '.' for an open cell, or give the command --open"
_TOO_LARGE = f"the dungeon is larger than the limit of 2^30 ({MAX_CELLS}) cells"
_HEADER = re.compile(rb"\s*((?:-?\d+(?!\d)[\s,]*){0,3})")
_WORD = re.compile(rb"[-\d]+|\.*")
_FAR_MORE = 1 << 16  # cells too many, at which a row is refused before its end has come

_STRICT_CELLS_TO_DOTS = bytes.maketrans(b"#SE", b"...")
_DIGITS = re.compile(rb"\d{0,3}")
_NAMES = {b".": "a cell ('#', '.', 'S' or 'E')", b" ": "a space", b"\n": "a line end (LF)"}


class Unfinished(Exception):
    """The text cannot be judged before `missing` more bytes have come, and then a line end."""

    def __init__(self, missing: int = 0) -> None:
        self.missing = missing


class Fault(Exception):
    """Bad text at the offset `at`. The reader fills in the `cause`, and makes an InputError.

    "{found}" stands for the character there, and "{other}" for the place of the offset `other`.
    """

    def __init__(
        self, cause: str, at: int | None = None, other: int = 0, is_of_previous: bool = False
    ) -> None:
        self.cause = cause
        self.at = at
        self.other = other
        self.is_of_previous = is_of_previous  # whether it is in the dungeon last answered


def judge_layout(dots: bytes, is_last: bool) -> tuple[tuple[int, ...] | None, int]:
    """The shape of the first dungeon and its end. The shape is None at `0 0 0` or the end."""
    header = _HEADER.match(dots)
    assert header is not None  # it matches the empty text too
    begin, body = header.span(1)
    numbers = re.findall(rb"-?\d+", header[1])
    if max(map(len, numbers), default=0) >= 64:  # which int() might refuse
        raise Fault(_TOO_LARGE, begin)
    shape = tuple(map(int, numbers))
    may_grow = not is_last and dots[body - 1 :].isdigit()  # as "0 0 0" may become "0 0 05"
    if shape == (0, 0, 0) and not may_grow:
        return None, body
    if dots[body:] in (b"", b"-") and not is_last:
        check_size(len(dots), cells=0, at=0)
        raise Unfinished
    if begin == len(dots):
        return None, body
    if not shape:
        word_end = _end_of_word(dots, begin, is_last)
        if dots.startswith(b".", begin) and not dots[word_end : word_end + 1].strip():
            raise Fault("more rows than the header says", begin, is_of_previous=True)
        raise Fault("expected a header or '0 0 0', found text that begins with {found}", begin)
    is_on_header_line = b"\n" not in header[1].rpartition(numbers[-1])[2]
    is_split = b"\n" in header[1].rstrip(b" \n,")
    if len(shape) < 3:
        raise Fault(f"{THREE_NUMBERS}; this one has {len(shape)}", begin)
    if min(shape) < 1:
        raise Fault(f"a side of {min(shape)}; every side must be 1 or more", begin)
    if prod(shape) > MAX_CELLS:
        raise Fault(_TOO_LARGE, begin)
    if dots[body : body + 1].isdigit() and (is_on_header_line or is_split):
        raise Fault(f"{THREE_NUMBERS}, and here are more; the format has no count of cases", begin)
    try:
        end = _end_of_rows(dots, begin, body, shape, is_on_header_line, is_last)
        _check_levels(dots, begin, body, end, shape)
    except Fault as fault:
        if is_split:  # perhaps a count of cases, and then two sides
            fault.cause += f"; the header was read from several lines, as the shape {shape}"
        raise
    return shape, end


def check_size(size: int, cells: int, at: int) -> None:
    """A dungeon is judged in memory, so its text must not be endless."""
    if cells > MAX_CELLS:
        raise Fault(_TOO_LARGE, at)
    if size > 16 * cells + (1 << 22):
        raise Fault("the text has over 16 bytes a cell plus 4 MB; remove its white space", at)


def _end_of_word(dots: bytes, at: int, is_last: bool) -> int:
    """Where the number or the run of cells at `at` ends. A very long one is cut short."""
    word = _WORD.match(dots, at, at + _FAR_MORE)
    assert word is not None
    if word.end() == len(dots) and not is_last:
        raise Unfinished
    return word.end()


def _end_of_rows(
    dots: bytes,
    begin: int,
    body: int,
    shape: tuple[int, ...],
    is_on_header_line: bool,
    is_last: bool,
) -> int:
    """The end of the line that has the last cell. Raises a Fault unless the rows fit the shape."""
    levels, rows, columns = shape
    cells = prod(shape)
    strays = dots[body:].translate(None, b". \n")
    stop = dots.index(strays[0], body) if strays else len(dots)  # no row goes beyond this
    missing = cells - dots.count(b".", body, stop)  # negative if there are too many
    end = stop
    if missing <= 0:
        last_cell = dots.rfind(b".", body, stop) if missing == 0 else _nth_cell(dots, body, cells)
        end = dots.find(b"\n", last_cell, stop) + 1 or stop
    check_size(end - begin, cells, begin)
    first_line_end = dots.find(b"\n", body, end) + 1  # 0 if there is none
    is_one_line = is_on_header_line and first_line_end in (0, end)

    is_complete = is_last or end < len(dots) or (missing <= 0 and dots.endswith(b"\n"))
    if not is_complete:  # but a wrong first row is refused at once
        if first_line_end:
            check_rows(dots, body, first_line_end, columns)
        elif cells - missing > columns + _FAR_MORE:
            _check_endless_line(dots, body, columns, is_one_line)
        raise Unfinished(missing if first_line_end or is_one_line else 0)

    # A stray character that cuts a row short gets the blame. A number may be the next header.
    last_line = max(dots.rfind(b"\n", body, end) + 1, body)
    is_in_row = not is_one_line and dots.count(b".", last_line, end) % columns != 0
    if end == stop < len(dots) and (last_line < end or missing > 0):
        is_header = dots[stop] in b"-0123456789" and not is_in_row
        if is_header and missing > 0:
            is_header = not dots.startswith(b".", _end_of_word(dots, stop, is_last))
        if not is_header:
            check_rows(dots, body, last_line, columns)
            raise Fault(NOT_A_CELL, stop)
    found = dots.count(b".", body, end)
    check_rows(dots, body, end, columns, may_run_together=is_one_line and found == cells)
    if found > cells:
        raise Fault("more rows than the header says", _nth_cell(dots, body, cells + 1))
    if found < cells:
        progress = f"after {found // columns} of {plural(levels * rows, 'row')}"
        if stop < len(dots):
            raise Fault(f"a header came {progress}", stop)
        last_row = dots.rfind(b"\n", 0, len(dots.rstrip())) + 1
        raise Fault(f"the input ends {progress}", max(last_row, begin))
    return end


def _check_endless_line(dots: bytes, body: int, columns: int, may_run_together: bool) -> None:
    """Judge the whole words that begin a first line, which is already far longer than a row."""
    enough = 4 * (columns + _FAR_MORE)  # for more cells than a row has, even with spaces between
    last_space = dots.rfind(b" ", body, body + enough)
    if last_space >= 0:
        check_rows(dots, body, last_space, columns, may_run_together)
    elif not may_run_together:
        check_rows(dots, body, len(dots), columns)


def _nth_cell(dots: bytes, begin: int, number: int) -> int:
    """The offset of a cell, counted from 1. Marking those before it takes no loop in Python."""
    return begin + dots[begin:].replace(b".", b"!", number - 1).index(b".")


def check_rows(
    dots: bytes, begin: int, end: int, columns: int, may_run_together: bool = False
) -> None:
    """A line is one row, whatever spaces it holds, or else each of its words is a row."""
    lines = dots[begin:end].split(b"\n")
    for line in dict.fromkeys(lines):  # most lines look alike, so each kind is checked once
        cells = line.count(b".")
        if cells in (0, columns):
            continue
        widths = set(map(len, line.split()))
        are_joined = widths == {1} or all(width % columns == 0 for width in widths)
        if widths != {columns} and not (may_run_together and are_joined):
            if may_run_together and len(widths) > 1:
                cells = next(len(word) for word in line.split() if len(word) != columns)
            found = "far more cells" if cells > columns + _FAR_MORE else plural(cells, "cell")
            at = begin + sum(len(earlier) + 1 for earlier in lines[: lines.index(line)])
            hint = f"; {NO_SPACES}" if cells < len(line.strip()) == columns else ""
            raise Fault(f"the row has {found}, the header says {columns}{hint}", at)


def level_sizes(dots: bytes) -> list[int]:
    """The cells in each level, as blank lines mark them off. Double-spaced text needs three."""
    text = dots.translate(None, b" ").strip()
    is_double_spaced = b"\n" * 4 in text and b"\n" not in text.replace(b"\n\n", b"")
    levels = text.split(b"\n" * (4 if is_double_spaced else 2))
    return [cells for level in levels if (cells := level.count(b"."))]


def check_level_sizes(dots: bytes, begin: int, sizes: list[int], rows: int, columns: int) -> None:
    for number, size in enumerate(sizes, 1):
        if size != rows * columns:
            cause = f"level {number} has {plural(size // columns, 'row')}, the header says {rows}"
            raise Fault(cause, _nth_cell(dots, begin, 1 + (number - 1) * rows * columns))


def _check_levels(dots: bytes, begin: int, body: int, end: int, shape: tuple[int, ...]) -> None:
    """Refuse blank lines that clearly mark off other levels than the header's. Ignore others."""
    levels, rows, columns = shape
    if levels == 1 or rows == 1:
        return
    sizes = level_sizes(dots[body:end])
    if sizes == [rows * columns] * len(sizes):
        return
    if any(line.count(b".") > columns for line in set(dots[body:end].split(b"\n"))):
        return  # with several rows on a line, blank lines mean nothing
    drawn_rows = sizes[0] // columns
    are_levels_split_or_joined = rows % drawn_rows == 0 or drawn_rows % rows == 0
    if len(set(sizes)) > 1:
        if len(sizes) == levels:  # the right number of levels, but a row is in the wrong one
            check_level_sizes(dots, body, sizes, rows, columns)
    elif drawn_rows == levels or not are_levels_split_or_joined:
        cause = f"the text has {len(sizes)} levels of {drawn_rows} rows, the header says"
        hint = ": levels and rows look swapped" if drawn_rows == levels else ""
        raise Fault(f"{cause} {levels} of {rows}{hint}", begin)


def check_only_one(letter: str, text: bytes, begin: int, end: int) -> None:
    """Raise a Fault unless the dungeon in text[begin:end] has that letter exactly once."""
    letters = text[:end].upper()
    first = letters.find(ord(letter), begin)
    second = letters.find(ord(letter), first + 1)
    if first < 0:
        raise Fault(f"there is no {letter!r}", end - len(letters[begin:].lstrip()))
    if second >= 0:
        raise Fault(f"a second {letter!r}; the first is at {{other}}", second, first)


def packed(shape: tuple[int, ...], text: bytes) -> bytes:
    """A sound dungeon as plain text, with all its cells on the header's line."""
    levels, rows, columns = shape
    return b"%d %d %d %s\n" % (levels, rows, columns, text.translate(None, b" \n,-0123456789"))


def judge_strictly(text: bytes, is_last: bool) -> tuple[bytes | None, int]:
    """The first dungeon, or None for `0 0 0`, and the offset after it. The text is not decoded."""
    sides: list[int] = []
    at = 0
    for separator in (b" ", b" ", b"\n"):
        digits = _DIGITS.findall(text, at, at + 3)[0]
        if at + len(digits) == len(text) and not is_last:
            raise Unfinished
        if not digits:
            raise _unexpected("a side" if sides else "a header or '0 0 0'", text, at, is_last)
        sides.append(int(digits))
        if digits != b"%d" % sides[-1]:
            raise Fault("a number has no leading zero", at)
        if any(sides) and not 1 <= min(sides) <= max(sides) <= MAX_STRICT_SIDE:
            wrong_side = at if sides[0] else 0  # a first 0 is wrong only once a later side is not 0
            raise Fault(f"a side must be 1 to {MAX_STRICT_SIDE}", wrong_side)
        at += len(digits)
        if not text.startswith(separator, at):
            raise _unexpected(_NAMES[separator], text, at, is_last)
        at += 1
    if not any(sides):
        return None, at

    levels, rows, columns = sides
    layout = text[:at] + ((b"." * columns + b"\n") * rows + b"\n") * levels
    found = text[: len(layout)].translate(_STRICT_CELLS_TO_DOTS)
    if found != layout:
        at = len(found)
        if not layout.startswith(found):  # else it is only cut off, and is spared this slow loop
            at = next(i for i, byte in enumerate(found) if byte != layout[i])
        is_blank = layout.startswith(b"\n\n", at - 1)
        expected = f"a blank line after a level of {rows} row(s)" if is_blank else None
        raise _unexpected(expected or _NAMES[layout[at : at + 1]], text, at, is_last)
    for letter in "SE":
        check_only_one(letter, text, 0, len(layout))
    return text[: len(layout)], len(layout)


def check_that_nothing_follows(text: bytes, is_last: bool) -> tuple[bool, int]:
    if text or not is_last:
        raise _unexpected("the end of the input after '0 0 0'", text, 0, is_last)
    return True, 0


def _unexpected(expected: str, text: bytes, at: int, is_last: bool) -> Exception:
    character = text[at : at + 4]
    may_be_cut_off = not character or (character[0] > 127 and len(character) < 4)
    if may_be_cut_off and not is_last:
        return Unfinished()
    return Fault(f"expected {expected}, found {{found}}", at)
