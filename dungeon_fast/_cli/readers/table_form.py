"""Tells a table from other text with the same suffix, by its first lines."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import dropwhile, islice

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
    """How many rows of numbers the text begins with, after any title: 1, or 2 for more.

    It is 0 if another line follows the first, as cells follow the header of dungeon text.
    """
    filled = (line.strip(_PADDING) for line in lines if line.strip(_PADDING))
    rows = list(islice(dropwhile(lambda line: not _BEGINS_WITH_NUMBER.match(line), filled), 2))
    return len(rows) if all(map(_is_row_of_numbers, rows)) else 0


def _is_row_of_numbers(line: str) -> bool:
    fields = _FIELD_ENDS.split(line)
    return len(fields) > 1 and all(map(_NUMBER.fullmatch, fields))
