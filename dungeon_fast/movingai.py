"""Reads the maps and scenarios of the MovingAI benchmarks.

Cells are indexed as everywhere in dungeon_fast, which is the files' `x y z` reversed. A file that
cannot be understood is an InputError, which names the line.
"""

from __future__ import annotations

import csv
import re
from contextlib import suppress
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._cells import MAX_CELLS
from ._errors import InputError, plural
from ._text.decoding import File, whole_text

__all__ = ["Scenario", "read_map", "read_scenario"]

_Line = tuple[int, str]  # its number and its text
_PADDING = ',;" '  # what a spreadsheet writes for empty columns, and around text
_NUMBER = re.compile("[0-9]{1,18}")


class Scenario(NamedTuple):
    """The N pairs of cells that `read_scenario` returns, as a named tuple.

    Parameters
    ----------
    starts, exits : ndarray of int32
        Of shape (N, 2) with cells as `y, x`, or (N, 3) with cells as `z, y, x`.
    lengths : ndarray of float64
        The published length of each pair's shortest route, which has diagonals and cuts no corner.
        Some files round it to two decimals, and some give 0 for every pair.

    Examples
    --------
    >>> from dungeon_fast.movingai import Scenario
    >>> Scenario._fields
    ('starts', 'exits', 'lengths')
    """

    starts: NDArray[np.int32]
    exits: NDArray[np.int32]
    lengths: NDArray[np.float64]


def read_map(file: File, *, open: str | None = None) -> NDArray[np.bool_]:
    """Read the open cells of a MovingAI map.

    Parameters
    ----------
    file : str, path or open file
        A flat map (.map), or a voxel map (.3dmap). Under the header `voxel X Y Z` a voxel map
        lists its rock, and under `rev_voxel X Y Z` its open cells.
    open : str, optional
        The letters that are open in a flat map. Any other is then rock, and a space is a cell like
        any other, also at the edge of a row. By default `.`, `G` and `S` are open, `@`, `O`, `T`
        and `W` are rock, and any other letter is an error.

    Returns
    -------
    ndarray of bool
        True where a cell is open. It is indexed `[y, x]` or `[z, y, x]`.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast.movingai import read_map
    >>> read_map(StringIO("type octile\\nheight 1\\nwidth 3\\nmap\\n.W@\\n"), open=".W").tolist()
    [[True, True, False]]
    """
    if open is not None and not isinstance(open, str):
        raise TypeError(f"open must be a str of letters, such as '.G', not {type(open).__name__}")
    if open is not None and (not open or re.search(r"[^\S ]", open)):
        raise ValueError(f"open must name letters or the plain space, such as '.G', not {open!r}")
    lines = _lines_of(file)
    first = next((line for line in lines if line[1].strip()), (1, ""))
    keyword = "".join(first[1].lower().split()[:1])
    if keyword in ("type", "height", "width"):
        return _read_flat_map(lines, open)
    if keyword not in ("voxel", "rev_voxel"):
        raise _unexpected("'type octile', 'voxel X Y Z' or 'rev_voxel X Y Z'", first)
    if open is not None:
        raise InputError("a voxel map has no letters; leave out open= or --open", first[0])
    sides = _numbers(first[1].split()[1:], 3, "the sides X Y Z", first, least=1)
    _check_size(sides, first)
    passable = np.full(sides[::-1], keyword == "voxel")
    for line in lines[first[0] :]:
        if words := line[1].split():
            x, y, z = _numbers(words, 3, "a voxel's x y z", line)
            if x >= sides[0] or y >= sides[1] or z >= sides[2]:
                raise InputError(f"the voxel {x} {y} {z} is outside the map", line[0])
            passable[z, y, x] = keyword != "voxel"
    return passable


def _sides_of_flat_map(lines: list[_Line]) -> tuple[int, int, _Line]:
    """The height, the width, and the line "map" that ends the header."""
    sides: dict[str, int] = {}
    for line in lines:
        keyword, *values = line[1].lower().split() or [""]
        missing = [name for name in ("height", "width") if name not in sides]
        if keyword == "map" and not values and not missing:
            return sides["height"], sides["width"], line
        if keyword in missing:
            [sides[keyword]] = _numbers(values, 1, f"the {keyword}", line, least=1)
            _check_size(list(sides.values()), line)
        elif keyword not in ("", "type"):
            raise _unexpected(repr([*missing, "map"][0]), line)
    expected = next(name for name in ("height", "width", "map") if name not in sides)
    raise _unexpected(repr(expected), (len(lines), ""))


def _read_flat_map(lines: list[_Line], letters: str | None) -> NDArray[np.bool_]:
    height, width, line = _sides_of_flat_map(lines)
    others = "[^.GS@OTW]" if letters is None else "[\udc80-\udcff]"  # bytes that are not UTF-8
    rows: list[NDArray[np.bool_]] = []
    for number, text in lines[line[0] :]:
        row = text.strip(" ") if letters is None else text[:width] + text[width:].rstrip(" ")
        if not row.strip(" ") and (len(row) < width or len(rows) == height):
            continue
        line = number, text
        if (other := re.search(others, row)) and not (letters and letters.isascii()):
            cure = "name the open letters with open= or --open, and save the map as UTF-8"
            raise InputError(f"{other[0]!r} is not a cell; {cure}", number, text.find(other[0]) + 1)
        if len(rows) == height:
            raise InputError(f"more rows than the height of {height}", number)
        if len(row) != width:
            raise InputError(
                f"the row has {plural(len(row), 'cell')}, the width is {width}", number
            )
        rows.append(np.fromiter(map((letters or ".GS").__contains__, row), bool, width))
    if len(rows) < height:
        raise InputError(f"the file ends after {len(rows)} of {plural(height, 'row')}", line[0])
    return np.array(rows)


def read_scenario(file: File) -> Scenario:
    """Read the pairs of cells of a MovingAI scenario, which must all be for one map.

    Parameters
    ----------
    file : str, path or open file
        A .scen or a .3dscen. Tabs, spaces, commas or semicolons separate its columns, which may be
        quoted. With semicolons, a length may have a decimal comma.

    Returns
    -------
    Scenario
        The arrays `starts`, `exits` and `lengths`, in the file's order. A cell is the file's
        `x y` or `x y z` reversed, so it indexes the array that `read_map` returns.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast.movingai import read_scenario
    >>> starts, exits, lengths = read_scenario(StringIO("version 1\\n0 a.map 4 2 1 0 2 1 1.41\\n"))
    >>> starts.tolist(), exits.tolist(), lengths.tolist()
    ([[0, 1]], [[1, 2]], [1.41])
    """
    return scenario_for(file, shape=None)


def scenario_for(file: File, shape: tuple[int, ...] | None) -> Scenario:
    """As `read_scenario`, but it also refuses a pair that is meant for a map of another shape."""
    version, *lines = [line for line in _lines_of(file) if line[1].strip(_PADDING)] or [(1, "")]
    if not version[1].lstrip('" ').lower().startswith("version"):
        raise _unexpected("'version 1'", version)
    axes = 3 if lines and _names_a_voxel_map(lines[0][1].strip(), len(lines) > 1) else 2
    cells, lengths = [], []
    first_name = None
    for line in lines[axes - 2 :]:
        name, numbers, length = _split_pair(line, axes)
        first_name = name if first_name is None else first_name
        if name != first_name:
            cause = f"this pair is for the map {name!r}, but the first for {first_name!r}"
            raise InputError(f"{cause}; split the scenario into one file for each map", line[0])
        sides = numbers[:2] if axes == 2 else [max(numbers) + 1]
        _check_size(sides, line)
        size = f"a map of the width {sides[0]} and the height {sides[-1]}"
        if axes == 2 and (max(numbers[2::2]) >= sides[0] or max(numbers[3::2]) >= sides[1]):
            raise InputError(f"a cell is outside {size}", line[0])
        if shape is not None and len(shape) == axes == 2 and sorted(sides) != sorted(shape):
            raise InputError(f"this pair is for {size}; give that map", line[0])
        cells.append(numbers[-2 * axes :])
        lengths.append(length)
    pairs = np.array(cells, np.int32).reshape(-1, 2, axes)[:, :, ::-1]
    return Scenario(pairs[:, 0].copy(), pairs[:, 1].copy(), np.array(lengths, np.float64))


def _names_a_voxel_map(text: str, has_pairs_below: bool) -> bool:
    """Whether the line below the version is a name, as in a .3dscen, and not a pair.

    A name is skipped, so whatever may be a pair, even a damaged one, must not count as one.
    """
    if text.rstrip(_PADDING).lower().endswith(".3dmap"):
        return True
    may_be_a_pair = re.match(r'"?\d+"?[ ,;|]', text) or len(re.findall(r"\b\d+\b", text)) >= 6
    return has_pairs_below and not may_be_a_pair


def _split_pair(line: _Line, axes: int) -> tuple[str, list[int], float]:
    """The map's name less its folder, or "" in 3D; a pair's six whole numbers; and its length."""
    # A name may hold any separator. So the right one is that which puts six numbers in their place.
    place = slice(-7, -1) if axes == 2 else slice(6)
    for separator in " ;,":
        columns = _columns_of(line[1], separator)
        is_whole = len(columns) >= 9 if axes == 2 else len(columns) in (7, 8)
        if is_whole and all(map(_NUMBER.fullmatch, columns[place])):
            break
    else:
        flat = "9 columns: bucket, map, then whole width, height, x y of start and goal, length"
        solid = "x y z of start and goal, length and ratio, under the name of a voxel map"
        raise _unexpected(flat if axes == 2 else solid, line)
    # An extra column, or a decimal comma among commas, puts the width where the name should end.
    # Between spaces, a name may end in a number too, but not after its suffix.
    has_name_ended = separator != " " or any(word.lower().endswith(".map") for word in columns[:-8])
    if len(columns) > 9 and has_name_ended and columns[-8].isdigit():
        cure = "remove any extra column, and write the length with a decimal point"
        raise InputError(f"expected 9 columns, found {len(columns)}; {cure}", line[0])
    name = re.split(r"[/\\]", separator.join(columns[1:-7]))[-1]
    length = columns[place.stop]
    with suppress(ValueError):
        # Only semicolons show that a comma is decimal. Elsewhere, 1,414 may mean 1414.
        number = float(length.replace(",", ".") if separator == ";" else length)
        if number >= 0:
            return name, list(map(int, columns[place])), number
    raise _unexpected("a length with a decimal point, and 0 or more", (line[0], length or " "))


def _columns_of(text: str, separator: str) -> list[str]:
    if separator == " ":
        return text.rstrip(_PADDING).replace('"', "").split()
    try:
        [fields] = csv.reader([text.strip()], delimiter=separator, skipinitialspace=True)
    except csv.Error:
        return []
    while fields and not fields[-1].strip():
        fields.pop()
    return [field.strip() for field in fields]


def _lines_of(file: File) -> list[_Line]:
    return list(enumerate(re.sub("[\t\v\f\x1a]", " ", whole_text(file)).split("\n"), 1))


def _numbers(words: list[str], count: int, what: str, line: _Line, least: int = 0) -> list[int]:
    numbers = [int(word) for word in words if _NUMBER.fullmatch(word)]
    if not len(words) == len(numbers) == count or min(numbers) < least:
        raise _unexpected(f"{what}, in whole numbers from {least}", line)
    return numbers


def _check_size(sides: list[int], line: _Line) -> None:
    if prod(sides) > MAX_CELLS:
        raise InputError(f"the map is larger than the limit of 2^30 ({MAX_CELLS}) cells", line[0])


def _unexpected(expected: str, line: _Line) -> InputError:
    number, text = line
    found = repr(text.strip()[:40]) if text else "the end of the file"
    return InputError(f"expected {expected}, found {found}", number)
