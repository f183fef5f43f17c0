"""Reads a drawing: rows of any letters, with empty lines between its levels and no header."""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from itertools import groupby

from ..._cells import find_all
from ..._errors import InputError, plural
from ..._text.decoding import File, whole_text
from .board import Board, checked_shape
from .table_form import count_first_rows

_Level = list[tuple[int, str]]  # its rows, each with the number of its line

# Control characters but the line end, and what decoding makes of a byte that is not UTF-8.
_NOT_CELLS = re.compile("[\0-\t\v-\x1f\udc80-\udcff]")
_HEADER = re.compile(r" *\d+ +\d+ +\d+ *")
_MAP_HEADER = re.compile(r"type octile *|(rev_)?voxel \d+ \d+ \d+ *")
_SEPARATED_CELLS = re.compile(r"[^ ,;]([ ,;][^ ,;])+ ?")


def read_drawing(source: File, open_letters: str, warn: Callable[[str], None]) -> Board:
    """`S` and `E` are open too. Any other letter is rock, as is what a short row lacks."""
    text = whole_text(source)
    if found := _NOT_CELLS.search(text):
        raise _not_a_cell(text, found.start())
    levels = _split_levels(text)
    if not levels:
        raise InputError("the drawing is empty")
    _check_form(levels, open_letters)
    if doubt := _doubt_about(levels, open_letters):
        warn(doubt)
    columns = max(len(row) for level in levels for _, row in level)
    shape = checked_shape(len(levels), len(levels[0]), columns)

    table = str.maketrans({letter: _cell_for(letter, open_letters) for letter in set(text)})
    rows = (row.translate(table).ljust(columns, "#") for level in levels for _, row in level)
    cells = "".join(rows).encode()

    def advice(indices: list[int]) -> str:
        all_rows = [row for level in levels for _, row in level]
        row, column = divmod(indices[0], columns)
        letter = all_rows[row][column : column + 1]
        if not letter:
            return "its row ends before it"
        return f"its letter is {letter!r}, which --open={shlex.quote(open_letters + letter)} admits"

    return Board(
        cells.translate(bytes.maketrans(b"#.SE", b"\0\1\1\1")),
        shape,
        advice,
        starts=find_all(cells, ord("S")),
        exits=find_all(cells, ord("E")),
    )


def _cell_for(letter: str, open_letters: str) -> str:
    if letter in "SE":
        return letter
    return "." if letter in open_letters else "#"


def _not_a_cell(text: str, at: int) -> InputError:
    if text[at] == "\t":
        cause = "a tab has no known width; replace it with spaces"
    else:
        cause = "this is not text; save a drawing as UTF-8, and give an image its own suffix"
    line = 1 + text.count("\n", 0, at)
    column = at - text.rfind("\n", 0, at)
    return InputError(cause, line, column)


def _split_levels(text: str) -> list[_Level]:
    lines = enumerate(text.split("\n"), 1)
    groups = groupby(lines, key=lambda numbered_line: numbered_line[1] != "")
    return [list(group) for are_rows, group in groups if are_rows]


def _check_form(levels: list[_Level], open_letters: str) -> None:
    """Refuse what would be read as rock, although it was surely meant otherwise."""
    number, first_row = levels[0][0]
    if _HEADER.fullmatch(first_row) and not any(map(str.isdigit, open_letters)):
        cause = "with --open, text is a drawing and has no header; remove it, or leave out --open"
        raise InputError(cause, number)
    if _MAP_HEADER.fullmatch(first_row):
        raise InputError("this is a MovingAI map; give it the suffix .map or .3dmap", number)
    for level in levels:
        if len(level) != len(levels[0]):
            number, _ = level[0]
            raise InputError(
                f"an empty line begins a new level, but this one has {plural(len(level), 'row')}"
                f" and the first has {len(levels[0])}; remove the empty line, or draw it as a row",
                number,
            )


def _doubt_about(levels: list[_Level], open_letters: str) -> str | None:
    """A warning, if the drawing has a reading but was probably meant otherwise."""
    rows = [row for level in levels for _, row in level]
    separators = set(",;" if " " in open_letters else " ,;")
    if all(_SEPARATED_CELLS.fullmatch(row) and row[1] in separators for row in rows):
        return f"each {rows[0][1]!r} is read as a cell; if it only separates the cells, remove it"
    if " " in open_letters:
        return None
    if count_first_rows(",".join(row.split()) for row in rows) > 1:
        return "each digit is read as a cell; if this is a table, save it as .csv, with commas"
    for number, row in (line for level in levels for line in level[1:-1]):
        if row.isspace():
            return (
                f"line {number} has only spaces, so it is a row of rock; empty it to begin a level"
            )
    letters = set("".join(rows))
    if " " in letters and letters.isdisjoint(open_letters):
        return f"none of {open_letters!r} occurs; if spaces are open, give --open ' '"
    return None
