"""Text outside the dungeons: a title, a dungeon with no header, and what follows `0 0 0`.

None of it may hide a dungeon: what looks like one is read or refused. The arguments are as in
grammar.py.
"""

from __future__ import annotations

import re
from math import prod

from .grammar import (
    CELLS,
    CELLS_TO_DOTS,
    NO_SPACES,
    NOT_A_CELL,
    THREE_NUMBERS,
    Fault,
    Unfinished,
    check_level_sizes,
    check_only_one,
    check_rows,
    check_size,
    level_sizes,
    packed,
)

_MOST_TITLE_BYTES = 1 << 16
_COMPRESSED = b"\x1f\x8b", b"PK\3\4", b"\xfd7zX", b"\x28\xb5\x2f\xfd", b"BZh9"
# A line that is no title: one number alone, or one that begins with two.
_FIRST_HEADER = re.compile(rb"^ *-?\d+(?:[ ,]*$|[ ,]+-?\d).*", re.MULTILINE)
# Such a line is a header if it has only numbers, or three of them and then cells.
_HEADER_LINE = re.compile(rb"[-\d ,]+$| *(?:-?\d+[ ,]+){2}-?\d+[ ,]*[#.SEse]")
_ROW_WITH_AN_END = re.compile(rb"^[#. ]*[SEse][#.SEse ]*$", re.MULTILINE)
_SIDE = rb"0*[1-9]\d{0,9}"
# Three sides that are alone on a line, or are followed by a word of cells.
_LATER_HEADER = re.compile(
    rb"^ *(?:%s[ ,]+){2}%s[ ,]*\n|(?<![^\s,])(?:%s[\s,]+){2}%s[\s,]*[#.SEse]+\s" % ((_SIDE,) * 4),
    re.MULTILINE,
)


def judge_beginning(text: bytes, is_last: bool) -> tuple[bytes | None, int]:
    """None and the first header's offset; or else a dungeon with no header, packed, and its end."""
    if text.startswith(_COMPRESSED):
        raise Fault("the input is compressed, not text; unpack it first")
    header = _FIRST_HEADER.search(text)
    is_whole = is_last or (header is not None and header.end() < len(text))
    if not is_whole and len(text) <= _MOST_TITLE_BYTES:
        raise Unfinished
    end = len(text) if header is None else header.start()
    title = text[: min(end, _MOST_TITLE_BYTES)]
    if re.search(rb"[\0-\b]", title):
        raise Fault("the input is binary data, not text")
    for line in re.finditer(rb".+", title):
        if _is_damaged_dungeon(line[0]):
            raise Fault(f"this line has cells, but no header; {THREE_NUMBERS}", line.start())
    if header is not None and not _HEADER_LINE.match(header[0]):
        cause = "a line that begins with two numbers is no title, and this is no header"
        raise Fault(f"{cause}; {THREE_NUMBERS}", end)

    row = _ROW_WITH_AN_END.search(text, 0, end)
    if header is not None and row is None and len(text[:end].strip()) <= _MOST_TITLE_BYTES:
        return None, end
    if header is not None and row is not None and re.findall(rb"\d+", header[0]) != [b"0"] * 3:
        raise Fault("these rows have no header, but a later dungeon has one", row.start())
    return _headerless(text[:end], is_whole or header is not None), end


def _is_damaged_dungeon(line: bytes) -> bool:
    """Whether a line has a digit, and ends in words of cells with one start, as `1x2x2 S. .E`."""
    head = line.rstrip(CELLS + b" ")
    tail = line[len(head) :]
    if head[-1:].isalpha():  # such as "ca" of "cases."
        tail = tail.partition(b" ")[2]
    cells = tail.replace(b" ", b"").upper()
    return len(cells) > 1 and cells.count(b"S") == 1 and re.search(rb"\d", head) is not None


def _first_row(text: bytes) -> int:
    """The offset of the first line of which half is cells. A row with a typo is no title."""
    above = b""
    for line in re.finditer(rb".*\n?", text[:_MOST_TITLE_BYTES]):
        letters = line[0].translate(None, b" \n")
        is_half_cells = 2 * len(letters.translate(None, b"#.SE")) <= len(letters)
        if letters and (is_half_cells or not letters.strip(b"#.SEse")):
            is_below_a_row = len(above.translate(None, b" \n")) == len(letters)
            return line.start() - len(above) if is_below_a_row else line.start()
        above = line[0]
    if not text.strip():
        raise Fault("the input is empty")
    raise Fault(
        "no dungeon was found; one begins with a header such as '3 4 5',"
        " and for a drawing in other letters the command takes --open"
    )


def _headerless(text: bytes, is_whole: bool) -> bytes:
    begin = _first_row(text)
    dots = text.translate(CELLS_TO_DOTS)
    if strays := dots[begin:].translate(None, b". \n"):
        raise Fault(NOT_A_CELL, dots.index(strays[0], begin))
    check_size(len(text), dots.count(b"."), begin)
    end = len(text) if is_whole else max(text.rfind(b"\n"), begin)
    rows = set(text[begin:end].split(b"\n"))
    if text.find(b".", begin) < 0 and _may_have_spaces_as_cells(rows):
        raise Fault(f"{NO_SPACES}; if they only pad, add a header", text.index(b" ", begin))
    columns = dots[begin:].partition(b"\n")[0].count(b".")
    try:
        check_rows(dots.replace(b" ", b"_"), begin, end, columns)  # so no line is several rows
        if not is_whole:
            raise Unfinished(len(text))
        sizes = level_sizes(dots[begin:])
        check_level_sizes(dots, begin, sizes, sizes[0] // columns, columns)
    except Fault as fault:
        raise Fault(fault.cause.replace("header says", "first has"), fault.at) from None
    check_only_one("S", text, begin, end)
    shape = len(sizes), sizes[0] // columns, columns
    in_title = tuple(map(int, re.findall(rb"\d{1,10}", text[:begin])[-3:]))
    if len(in_title) == 3 and in_title != shape and prod(in_title) == prod(shape):
        cause = f"the title gives the shape {in_title}, but the rows have {shape}"
        raise Fault(f"{cause}; write it as a header, with only spaces between its numbers", 0)
    return packed(shape, text[begin:])


def _may_have_spaces_as_cells(rows: set[bytes]) -> bool:
    """Mazes are often drawn with spaces for open cells. Only an even indent is surely none."""
    indents = {len(row) - len(row.lstrip()) for row in rows if row.strip()}
    return len(indents) > 1 or any(b" " in row.strip() for row in rows)


def skip_after_closing_line(text: bytes, is_last: bool) -> tuple[bool, int]:
    """Whether the input has ended, and how much of the text surely begins no header."""
    if header := _LATER_HEADER.search(text + b"\n" * is_last):
        cause = "another dungeon follows '0 0 0'; give one file at a time, or remove that line"
        raise Fault(cause, header.end() - len(header[0].lstrip()))
    if is_last:
        return True, len(text)
    if len(text) < 1 << 12:
        raise Unfinished
    sure = len(text) - (1 << 10)  # a header in the rest may be cut off
    return False, text.rfind(b"\n", 0, sure) + 1 or sure
