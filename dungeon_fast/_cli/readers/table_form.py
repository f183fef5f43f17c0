"""Tells a table from other text with the same suffix, by its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import dropwhile

_SEPARATORS = ";\t,"  # a comma may be decimal, so the others come first
_BEGINS_WITH_NUMBER = re.compile(r'[\s",;]*([-+.]?\d|nan|inf)', re.I)
_FIELD_ENDS = re.compile(r'[\s"]*[;\t,][\s";,]*')
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+|nan|inf)(e[-+]?\d+)?", re.I)
_PADDING = ' \t",;'


def separator_of(lines: Iterable[str]) -> str:
    """The separator in the first line that has any between fields, or else an empty string."""
    for line in lines:
        for separator in _SEPARATORS:
            if separator in line.strip():
                return separator
    return ""


def count_first_rows(lines: Iterable[str]) -> int:
    """How many rows of a table the text begins with, after any title: 0, 1, or 2 for more.

    One row of numbers may be the header of dungeon text. The next line then has cells, and no
    comma or semicolon, and the count is 0.
    """
    filled = (line.strip(_PADDING) for line in lines if line.strip(_PADDING))
    rows = dropwhile(lambda line: not _BEGINS_WITH_NUMBER.match(line), filled)
    first, second = next(rows, ""), next(rows, None)
    if not _is_row_of_numbers(first):
        return 0
    if second is None:
        return 1
    return 2 if "," in second or ";" in second or _is_row_of_numbers(second) else 0


def _is_row_of_numbers(line: str) -> bool:
    fields = _FIELD_ENDS.split(line)
    return len(fields) > 1 and all(map(_NUMBER.fullmatch, fields))
