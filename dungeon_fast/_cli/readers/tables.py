"""Reads a table of numbers, as a spreadsheet or a map editor saves it."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from ..._errors import InputError, plural
from ..._text.decoding import File, whole_text
from .board import checked_shape
from .raster import Raster
from .table_form import separator_of

_FEWEST_LABELS = 4  # a shorter row may be 0,1,2 by chance
_MOST_QUOTED = 20  # characters of a bad field


def read_table(source: File, warn: Callable[[str], None]) -> Raster:
    """Empty rows are left out, and so are empty columns at either side."""
    rows: list[NDArray[np.float64]] = []
    indent = 0
    lines = whole_text(source).split("\n")
    separator = separator_of(lines) or ","
    for line, fields in _filled_rows(lines, separator):
        if not rows:
            first_line = line
            indent = next(number for number, field in enumerate(fields) if field.strip())
        if any(field.strip() for field in fields[:indent]):  # so the first row lacked a number
            raise _not_a_number("", first_line, 1)
        rows.append(_as_numbers(fields, indent, separator, line))
        if len(rows[-1]) != len(rows[0]):
            counts = f"{plural(len(rows[-1]), 'number')}, but line {first_line} has {len(rows[0])}"
            raise InputError(f"the row has {counts}; give every cell a number", line)
    if not rows:
        raise InputError("the table is empty")
    checked_shape(1, len(rows), len(rows[0]))
    if len(rows[0]) >= _FEWEST_LABELS and np.array_equal(rows[0], range(len(rows[0]))):
        warn(f"line {first_line} is read as cells; if it only numbers the columns, remove it")

    values = np.array(rows)
    with np.errstate(invalid="ignore"):
        integers = values.astype(np.int64)
    return Raster(integers if np.array_equal(integers, values) else values)


def _filled_rows(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The number of each row's line, and its fields up to the last that is not empty."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for fields in reader:
            while fields and not fields[-1].strip():
                fields.pop()
            if fields and not fields[0].startswith("sep="):  # a hint for Excel
                yield reader.line_num, fields
    except csv.Error as error:
        raise InputError(f"this is no table ({error})", reader.line_num) from error


def _as_numbers(fields: list[str], indent: int, separator: str, line: int) -> NDArray[np.float64]:
    numbers = []
    for place, field in enumerate(fields[indent:], indent + 1):
        try:
            # Only semicolons show that a comma is decimal. Elsewhere, 1,414 may mean 1414.
            numbers.append(float(field.replace(",", ".") if separator == ";" else field))
        except ValueError:
            raise _not_a_number(field, line, place) from None
    return np.array(numbers)


def _not_a_number(field: str, line: int, place: int) -> InputError:
    cure = "give every cell a number, and remove any title or labels"
    if not field.strip():
        return InputError(f"field {place} is empty; {cure}", line)
    return InputError(f"field {place}, {field[:_MOST_QUOTED]!r}, is no number; {cure}", line)
