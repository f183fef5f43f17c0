"""Reads a table, as pandas, NumPy, a spreadsheet or a map editor saves it. See docs/cli.md."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from math import nan
from string import ascii_uppercase
from typing import BinaryIO, NamedTuple

import numpy as np

from .. import InputError
from .._text.decoding import whole_text
from .drawings import Letters, as_letters, letters_of
from .options import Options
from .rasters import Raster, check_size

_WORDS = {"true": 1.0, "false": 0.0, "": nan, "na": nan, "n/a": nan, "#n/a": nan, "<na>": nan}
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+(,\d+)?")
_LONGEST_NUMBER = 100  # characters; a far longer one would turn into infinity
_EXACT = 2**53  # below this, a float holds every whole number


class Row(NamedTuple):
    line: int
    fields: list[str]
    first_field: int = 1  # the place in its line of fields[0]


def read_drawing(file: BinaryIO, options: Options) -> Letters:
    """A drawing may have commas, semicolons or tabs between its letters, and is then a table."""
    text = whole_text(file)
    letters = options.open or ""
    separator = _separator_of(text)
    rows = _split(text, separator) if separator else []
    cells = {field for row in rows[-len(rows) // 2 :] for field in row.fields[1:]}  # below a title
    is_a_cell = separator == " " or (separator in letters and options.ranges() is None)
    if separator and not is_a_cell and all(len(field) <= 1 for field in cells):
        return _letters_in(rows, options)
    for line, fields, _ in rows:
        if len(fields) > 1 and all(map(_is_number, fields)) and max(map(len, fields)) > 1:
            cure = "give --open a range such as 1..1, or give the file the suffix .csv"
            raise InputError(f"this looks like a table of numbers, not letters; {cure}", line)
    return letters_of(text, letters)


def read_table(file: BinaryIO, options: Options) -> Raster | Letters:
    text = whole_text(file)
    separator = _separator_of(text)
    rows = _split(text, separator)
    if not any(any(row.fields) for row in rows):
        raise InputError("the table is empty")
    names_letters = options.open is not None and options.ranges() is None
    if not names_letters:
        try:
            return _numbers_in(rows, options)
        except _NotANumber as fault:
            are_letters = all(len(field) <= 1 for row in rows[1:] for field in row.fields[1:])
            if options.asks_for_numbers() or not are_letters or len(fault.field) > 1:
                raise
    if options.open is None:
        raise InputError("the table holds letters; name the open ones with --open")
    if separator in ("", " "):
        return letters_of(text, options.open)
    return _letters_in(rows, options)


def may_be_dungeon_text(file: BinaryIO) -> bool:
    """After a fault: whether the file has a row with a start, alone or after a header."""
    with suppress(OSError):
        file.seek(0)
        return bool(re.search(r"(^|\d )[#.E]*S[#.E]*$", whole_text(file), re.MULTILINE))
    return False


def _separator_of(text: str) -> str:
    """The first that the last line has, and half of all lines; or "". A title may have others."""
    lines = [line.strip(" ") for line in text.split("\n") if line.strip(" ")]
    for separator in ";\t, ":  # a comma may be decimal, so two others come first
        has_it = [separator in line for line in lines]
        if 2 * sum(has_it) >= len(lines) > 0 and has_it[-1]:
            return separator
    return ""


def _split(text: str, separator: str) -> list[Row]:
    """The rows, without blank lines."""
    lines = [line.strip(" ") for line in text.split("\n")]
    if not separator:
        return [Row(number, list(line)) for number, line in enumerate(lines, 1) if line]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, list(map(str.strip, fields))) for fields in reader if fields]
    except csv.Error as error:
        raise InputError(f"this is no table ({error})", reader.line_num) from error
    if separator == ";":  # only here is a comma surely decimal. Elsewhere, 1,414 may mean 1414
        _refuse_points_that_may_group_digits(rows)
        for _, fields, _ in rows:
            fields[:] = [_DECIMAL_COMMA.sub(".", each) if "," in each else each for each in fields]
    return rows


def _refuse_points_that_may_group_digits(rows: list[Row]) -> None:
    """Where commas are decimal, 1.200 means 1200. In a row of all such, the points are decimal."""
    for row in rows:
        pointed = [field for field in row.fields if "." in field and field[-1].isdigit()]
        if not all(map(_GROUPED.fullmatch, pointed)) or 1 < len(pointed) == len(row.fields):
            return
    for row in rows:
        for field in filter(_GROUPED.fullmatch, row.fields):
            cure = "remove the point if it groups digits, or else make it a comma"
            raise InputError(f"among semicolons, {field[:20]!r} is ambiguous; {cure}", row.line)


def _number(field: str) -> float:
    if field.lower() in _WORDS:
        return _WORDS[field.lower()]
    if len(field) > _LONGEST_NUMBER or "_" in field:  # which float() would skip
        raise ValueError
    return float(field)


def _is_number(field: str) -> bool:
    with suppress(ValueError):
        _number(field)
        return True
    return False


class _NotANumber(InputError):
    def __init__(self, row: Row) -> None:
        place = next(place for place, field in enumerate(row.fields) if not _is_number(field))
        self.field = row.fields[place]
        cause = f"field {row.first_field + place}, {self.field[:20]!r}, is no number"
        cure = "give every cell one, or leave it empty for rock; if it is a label, give --labels"
        super().__init__(f"{cause}; {cure}", row.line)


def _numbers_in(all_rows: list[Row], options: Options) -> Raster:
    rows = _cells_of(all_rows, lambda field: not _is_number(field), options.labels)
    if options.labels is None:
        _refuse_empty_lines(rows)
    _refuse_levels(rows)
    values = np.empty((len(rows), len(rows[0].fields)))
    for row, numbers in zip(rows, values, strict=True):
        known = dict.fromkeys(row.fields, nan)  # most tables have few distinct fields
        try:
            known.update(zip(known, map(_number, list(known)), strict=True))
        except ValueError:
            raise _NotANumber(row) from None
        numbers[:] = list(map(known.__getitem__, row.fields))
    is_rock = np.isnan(values)
    whole = np.where(is_rock, 0, values)
    if not np.array_equal(whole, whole.round()) or abs(whole).max() >= 2**63:
        return Raster(values)
    integers = whole.astype(np.int64)
    for row_number, column in np.argwhere(abs(whole) >= _EXACT):
        with suppress(ValueError):  # such as for 1e18
            integers[row_number, column] = int(rows[row_number].fields[column])
    return Raster(np.ma.array(integers, mask=is_rock))


def _letters_in(all_rows: list[Row], options: Options) -> Letters:
    rows = _cells_of(all_rows, lambda field: len(field) > 1, options.labels)
    for row in rows:
        for place, field in enumerate(row.fields, row.first_field):
            if len(field) > 1:
                cause = f"field {place}, {field[:20]!r}, is not one letter"
                raise InputError(f"{cause}; for a table of numbers, --open takes numbers", row.line)
    return as_letters(["".join(field or " " for field in row.fields) for row in rows])


def _cells_of(rows: list[Row], is_word: Callable[[str], bool], labels: str | None) -> list[Row]:
    """Rows of equal length, without any title and labels. A *word* is a field that is no cell."""
    width = len(rows[-1].fields)
    top = 0
    while top < len(rows) - 1 and _is_title(rows[top], rows[top + 1], width, is_word, labels):
        top += 1
    rows = rows[top:]
    if not any(any(row.fields) for row in rows):
        raise InputError("the table is empty below its title")
    while labels is None and not any(rows[-1].fields):
        rows.pop()  # no cell shifts without these, nor without empty columns at the right
    header = rows[0].fields
    lacks_corner = len(rows) > 1 and len(header) == len(rows[1].fields) - 1
    if lacks_corner and (_counts_up(header) or all(map(is_word, header))):
        header.insert(0, "")  # R and pandas print a header so
    width = max(len(_without_empty_end(row.fields)) for row in rows)
    if labels is not None:
        width = max(width, min(len(row.fields) for row in rows))
    for row in rows:
        if len(row.fields) < width:
            longest = next(each.line for each in rows if len(each.fields) >= width)
            cause = f"the row has {len(row.fields)} field(s), but line {longest} has {width}"
            raise InputError(f"{cause}; give every row as many", row.line)
    rows = [Row(row.line, row.fields[:width]) for row in rows]

    labels = labels or _labels_of(rows, is_word)
    if labels in ("row", "both"):
        rows = rows[1:]
    if labels in ("column", "both"):
        rows = [Row(row.line, row.fields[1:], first_field=2) for row in rows]
    check_size(len(rows), len(rows[0].fields) if rows else 0)
    return rows


def _without_empty_end(fields: list[str]) -> list[str]:
    end = len(fields)
    while end and not fields[end - 1]:
        end -= 1
    return fields[:end]


def _is_title(
    row: Row, below: Row, width: int, is_word: Callable[[str], bool], labels: str | None
) -> bool:
    """A title begins with a word, and either stands alone or has another width than a row.

    Above rows of three fields, `Costs,,` and `Costs, in minutes` are titles, but `a,b,c` is not.
    """
    filled = [field for field in row.fields if field]
    if not filled:  # an empty row shifts no cell if a title or a header follows
        is_numbered = not below.fields[0] and _counts_up(below.fields[1:])
        return is_numbered or (any(below.fields) and all(map(is_word, filter(None, below.fields))))
    if labels in ("row", "both") and len(filled) == width - 1 and all(map(is_word, filled)):
        return not below.fields[0] and len(row.fields) < width  # or else it is a header
    return is_word(filled[0]) and (len(row.fields) != width or (len(filled) == 1 and width > 2))


def _labels_of(rows: list[Row], is_word: Callable[[str], bool]) -> str:
    """What --labels would be, if the table leaves no doubt."""
    header = rows[0].fields
    corner = header[0]
    side = [row.fields[0] for row in rows]

    def are_words(fields: list[str]) -> bool:
        return all(map(is_word, fields)) and len(set(fields)) == len(fields) > 0

    def are_labels(fields: list[str]) -> bool:
        return are_words(fields) or _counts_up(fields) or _are_ordered(_steps_between(fields))

    is_corner = not corner or (is_word(corner) and not are_words(header))
    if is_corner and are_labels(header[1:]) and are_labels(side[1:]):
        return "both"
    has_header = len(rows) > 1 and are_words(header)
    has_side = len(header) > 1 and are_words(side[has_header:])
    found = "row" if has_header else "none"
    if has_side:
        return "both" if has_header else "column"
    if _counts_up(side[has_header:]):
        labels = "both" if has_header else "column"
        raise _doubt("the first column counts up", rows[0], labels, found)
    steps = _steps_between(side[1:])
    is_like_an_index = len(steps) == 1 or all(step % 1 == 0 for step in steps)  # perhaps filtered
    if has_header and len(rows) > 3 and is_like_an_index and _are_ordered(steps):
        raise _doubt("the first column is in order, like an index", rows[0], "both", found)
    if not has_header and _counts_up(header):
        raise _doubt("the first row counts up", rows[0], "row", found)
    is_of_letters = not is_word("#")  # and then an empty field is only a space
    if not is_of_letters and not corner and all(header[1:]) and all(side[1:]):
        raise _doubt("the first field is empty", rows[0], "both", found)
    return found


def _counts_up(fields: list[str]) -> bool:
    """As `0,1,2`, `1.0,2.0,3.0` or a spreadsheet's `A,B,C`."""
    if len(fields) > 2 and ascii_uppercase.startswith("".join(each or " " for each in fields)):
        return True
    return _steps_between(fields) == {1} and _number(fields[0]) in (0, 1)


def _steps_between(fields: list[str]) -> set[float]:
    """From each number to the next. With a field that is none, it is just NaN."""
    if not fields or not all(field and _is_number(field) for field in fields):
        return {nan}
    return {_number(after) - _number(before) for before, after in pairwise(fields)}


def _are_ordered(steps: set[float]) -> bool:
    """Whether numbers with these steps rise or fall throughout, as indices and coordinates do."""
    return all(step > 0 for step in steps) or all(step < 0 for step in steps)


def _doubt(what: str, row: Row, as_labels: str, as_cells: str) -> InputError:
    cure = f"give --labels {as_labels} if those are labels, or --labels {as_cells} if not"
    return InputError(f"{what}; {cure}", row.line)


def _refuse_empty_lines(rows: list[Row]) -> None:
    """They may be a spreadsheet's padding, or how pandas writes a wall of NaN."""
    empty = [row for row in rows if not any(row.fields)]
    if not empty and any(row.fields[0] for row in rows):
        return
    what = "this row" if empty else "the first column"
    raise InputError(
        f"{what} has only empty fields; remove it if it is padding, or if it is rock, say which"
        " labels the table has: --labels none, row, column or both",
        (empty or rows)[0].line,
    )


def _refuse_levels(rows: list[Row]) -> None:
    """Blank lines are skipped, unless they mark off equal blocks, as of a volume's slices."""
    firsts = [at for at in range(1, len(rows)) if rows[at].line > rows[at - 1].line + 1]
    sizes = {end - first for first, end in pairwise([0, *firsts, len(rows)])}
    if firsts and len(sizes) == 1 and sizes != {1}:
        cure = "a table is 2D, so save a volume as .npy, or else remove the blank lines"
        raise InputError(f"blank lines seem to mark off levels; {cure}", rows[firsts[0]].line)
