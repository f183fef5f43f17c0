"""Reads a drawing: rows of any letters, with empty lines between its levels and no header."""

from __future__ import annotations

import re
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from .. import InputError
from .rasters import check_size

Letters = NDArray[np.str_]  # one in each cell
Line = tuple[int, str]  # its number and its text

# Control characters but the line end, and what decoding makes of a byte that is not UTF-8.
_NOT_CELLS = re.compile("[\0-\t\v-\x1f\udc80-\udcff]")
_HEADERS = {
    r" *\d+ +\d+ +\d+ *": "with --open, text has no header; remove it, or leave out --open",
    r"type octile *|(rev_)?voxel \d+ \d+ \d+ *": "this is a MovingAI map; give it the suffix .map",
}


def letters_of(text: str, open_letters: str) -> Letters:
    """Short rows are padded with spaces. One level makes a 2D array."""
    if found := _NOT_CELLS.search(text):
        cause = "this is not text; save a drawing as UTF-8, and give an image its own suffix"
        if found[0] == "\t":
            cause = "a tab has no known width; replace it with spaces"
        line = 1 + text.count("\n", 0, found.start())
        raise InputError(cause, line, found.start() - text.rfind("\n", 0, found.start()))
    lines = _without_title(list(enumerate(text.split("\n"), 1)), open_letters)
    levels = [
        list(group) for are_rows, group in groupby(lines, lambda line: line[1] != "") if are_rows
    ]
    _check_levels(levels, open_letters)
    rows = _without_separators([row for level in levels for _, row in level], open_letters)
    letters = as_letters(rows)
    return letters if len(levels) == 1 else letters.reshape(len(levels), len(levels[0]), -1)


def as_letters(rows: list[str]) -> Letters:
    columns = max(map(len, rows))
    check_size(len(rows), columns)
    return np.array([row.ljust(columns) for row in rows]).view("U1").reshape(len(rows), columns)


def _without_title(lines: list[Line], open_letters: str) -> list[Line]:
    """Words in letters that the drawing lacks are a title. Its S or E must not pass for an end."""
    filled = [line for line in lines if line[1].strip()]
    if not filled:
        raise InputError("the drawing is empty")
    for pattern, cause in _HEADERS.items():
        if re.fullmatch(pattern, filled[0][1]) and not any(map(str.isdigit, open_letters)):
            raise InputError(cause, filled[0][0])

    def strange_in(line: Line, rows: list[Line]) -> set[str]:
        return set(line[1]).difference(open_letters, "SE ", *(row for _, row in rows))

    def is_text(line: Line, rows: list[Line]) -> bool:
        """As "LEVEL 1" is, and then "=======" below it."""
        strange = strange_in(line, rows)
        is_wordy = 2 * sum(map(str.isalnum, line[1])) > len(line[1].replace(" ", ""))
        is_underline = line is not filled[0] and strange == set(line[1].strip())
        return is_underline or (is_wordy and sum(map(str.isalnum, strange)) >= 2)

    half = len(filled) // 2
    first = next((row for row in range(half) if not is_text(filled[row], filled[half:])), half)
    rows = filled[first:]
    # A caption, or a title that is as wide as the rows and touches them, may be a row after all.
    doubts = [filled[first - 1]] if first and filled[first - 1][0] + 1 == rows[0][0] else []
    doubts = [line for line in doubts if len(line[1]) == len(rows[0][1])]
    top = rows[0][1]  # such as "S -> E": an end, another width, and a letter that no row has
    if len(rows) > 2 and re.search("[SE]", top) and len(top) != len(rows[1][1]):
        doubts += [rows[0]] if strange_in(rows[0], rows[1:]) else []
    if len(rows) > 2 and rows[-1][1].strip("-=_*") and is_text(rows[-1], rows[:-1]):
        doubts += [rows[-1]] if len(set(rows[-1][1].strip())) > 1 else []
    if doubts:
        cure = "remove it; or if it is a row, draw its rock in the letters of the others"
        raise InputError(f"this line looks like a title or a caption; {cure}", doubts[0][0])
    return lines[rows[0][0] - 1 :] if first else lines


def _check_levels(levels: list[list[Line]], open_letters: str) -> None:
    for level in levels:
        if len(level) != len(levels[0]):
            raise InputError(
                f"an empty line begins a new level, but this one has {len(level)} row(s) and the"
                f" first has {len(levels[0])}; remove the empty line, or draw it as a row",
                level[0][0],
            )
        for number, row in level[1:-1]:
            if row.isspace() and " " not in open_letters:
                cure = "empty it to begin a level, or draw its rock"
                raise InputError(f"this line has only spaces; {cure}", number)


def _without_separators(rows: list[str], open_letters: str) -> list[str]:
    """Drop every second column, if all those are spaces."""
    for first in (0, 1):  # the column of the first cell
        cells = [row[first::2] for row in rows]
        if not any(row[1 - first :: 2].strip() for row in rows):
            # In one row, or where no other cell is open, open spaces are surely the way itself.
            has_other_way = len(rows) > 1 and not set(open_letters).isdisjoint("".join(cells))
            return cells if " " not in open_letters or has_other_way else rows
    return rows
