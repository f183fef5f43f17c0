"""Reads the scenarios of the MovingAI benchmarks (.scen, .3dscen), also as spreadsheets save them.

The files give a cell as x, y and perhaps z. The arrays that are returned use the reverse order.
"""

from __future__ import annotations

import csv
import re
from array import array
from math import nan
from typing import TYPE_CHECKING, NamedTuple

from ..._base.errors import warn
from ..._text.lines import Lines
from ..._text.source import FileSource
from ..._text.stream import Stream
from ..checks.extra import NDArray, np
from .files import opened
from .movingai_checks import check_size, parse_numbers, unexpected

if TYPE_CHECKING:
    from ..._text.source import File

_PADDING = b',;" '  # what a spreadsheet writes for empty columns, and around text
_PAIR_NUMBERS = 6  # every pair has this many whole numbers side by side
_FLAT_COLUMNS = 9
_FIRST_COLUMN = re.compile(rb'"?\d+"?[ ,;|]')  # of a pair: its bucket, or its start's x
_NUMBER = re.compile(rb"\b\d+\b")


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
    >>> from io import StringIO
    >>> from dungeon_fast.movingai import read_scenario
    >>> starts, exits, lengths = read_scenario(StringIO("version 1\\n0 a.map 4 2 0 1 3 1 3\\n"))
    >>> starts.tolist(), exits.tolist(), lengths.tolist()
    ([[1, 0]], [[1, 3]], [3.0])
    """

    starts: NDArray[np.int32]
    exits: NDArray[np.int32]
    lengths: NDArray[np.float64]


Scenario.__module__ = "dungeon_fast.movingai"  # pickles must name the public home


def read_scenario(file: File) -> Scenario:
    """Read the pairs of cells of a MovingAI scenario.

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

    Raises
    ------
    InputError
        If the file is not a scenario, or a pair cannot be read. It names the line.
    OSError
        If the file cannot be read.

    Warns
    -----
    UserWarning
        If the pairs name different maps, since the result does not say which is for which.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast.movingai import read_scenario
    >>> scenario = read_scenario(StringIO("version 1\\n0 a.map 4 2 1 0 2 1 1.41\\n"))
    >>> scenario.starts.tolist(), scenario.exits.tolist(), scenario.lengths.tolist()
    ([[0, 1]], [[1, 2]], [1.41])
    """
    scenario, maps = read_scenario_and_maps(file)
    if len(maps.first_pairs) > 1:
        one, other, *_ = maps.first_pairs
        warn(
            f"pair 1 is for the map {one!r}, but pair {maps.first_pairs[other] + 1} for {other!r};"
            " split the scenario into one for each map"
        )
    return scenario


class NamedMaps(NamedTuple):
    """What the pairs of a flat scenario say about their maps. Those of a .3dscen say nothing."""

    shapes: NDArray[np.int32]  # for each pair, the height and the width
    first_pairs: dict[str, int]  # for each name, less its folder, the first pair that has it


def read_scenario_and_maps(file: File) -> tuple[Scenario, NamedMaps]:
    with opened(file) as readable:
        lines = Lines(Stream(FileSource(readable)))
        filled_lines = (line for line in lines if line.strip(_PADDING))
        first_line = next(filled_lines, b"")
        if not first_line.lstrip(b'"').lower().startswith(b"version"):
            raise unexpected(lines, "'version 1'", first_line)

        axes = 2
        first_pairs: dict[str, int] = {}
        numbers = array("i")
        lengths = array("d")
        for index, line in enumerate(filled_lines):
            if index == 0 and _is_map_name(line):
                axes = 3
                continue
            if axes == 3:
                own_numbers, length = _parse_3d_pair(lines, line)
            else:
                name, own_numbers, length = _parse_2d_pair(lines, line)
                first_pairs.setdefault(name, len(lengths))
            numbers.extend(own_numbers)
            lengths.append(length)

    rows = np.array(numbers, np.int32).reshape(-1, _PAIR_NUMBERS)
    shapes = rows[:, : -2 * axes][:, ::-1]
    pairs = rows[:, -2 * axes :].reshape(-1, 2, axes)
    starts = pairs[:, 0, ::-1].copy()
    exits = pairs[:, 1, ::-1].copy()
    return Scenario(starts, exits, np.array(lengths, np.float64)), NamedMaps(shapes, first_pairs)


def _is_map_name(line: bytes) -> bool:
    """Whether the line after the version names a voxel map, as only a .3dscen's does.

    The name is skipped, so whatever may be a pair, even a damaged one, must not count as a name.
    """
    if line.rstrip(_PADDING).lower().endswith(b".3dmap"):
        return True
    if _FIRST_COLUMN.match(line):
        return False
    return len(_NUMBER.findall(line)) < _PAIR_NUMBERS


def _split_columns(line: bytes, numbers_at: slice) -> tuple[list[bytes], str]:
    """A pair's columns, and their separator: the one that puts whole numbers at `numbers_at`.

    The mere presence of a separator proves nothing, since a map's name may hold any of them.
    """
    attempts = []
    for separator in " ;,":
        columns = _split_at(line, separator)
        if _count_numbers(columns[numbers_at]) == _PAIR_NUMBERS:
            return columns, separator
        attempts.append((columns, separator))
    # The line is bad. The likeliest separator gives the most useful message.
    return max(attempts, key=lambda attempt: (_count_numbers(attempt[0]), len(attempt[0])))


def _split_at(line: bytes, separator: str) -> list[bytes]:
    """The columns, without their quotes and without the empty ones at the end."""
    if separator == " ":
        return line.rstrip(_PADDING).replace(b'"', b"").split()
    text = line.decode("latin-1")  # which keeps every byte as it is
    try:
        fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    columns = [field.encode("latin-1").strip() for field in fields]
    while columns and not columns[-1]:
        columns.pop()
    return columns


def _count_numbers(columns: list[bytes]) -> int:
    return sum(map(bytes.isdigit, columns))


def _parse_2d_pair(lines: Lines, line: bytes) -> tuple[str, list[int], float]:
    """The map's name; its width and height, the x and y of start and goal; and the length."""
    # The map's name may hold the separator, so the columns are counted from the end.
    numbers_at = slice(-7, -1)
    columns, separator = _split_columns(line, numbers_at)
    if len(columns) < _FLAT_COLUMNS:
        expected = "9 columns: bucket, map, width, height, x and y of start and goal, length"
        raise unexpected(lines, expected, line)
    # An extra column, or a decimal comma among commas, puts the width where the name should end.
    # Between spaces, a name may end in a number too, but not after its suffix.
    has_name_ended = separator != " " or any(
        word.lower().endswith(b".map") for word in columns[:-8]
    )
    if has_name_ended and len(columns) > _FLAT_COLUMNS and columns[-8].isdigit():
        raise lines.error(
            f"expected 9 columns, found {len(columns)};"
            " remove any extra column, and write the length with a decimal point"
        )
    numbers = parse_numbers(
        lines, columns[numbers_at], "the sides and the cells' x y", count=6, minimum=0
    )
    width, height, start_x, start_y, goal_x, goal_y = numbers
    check_size(lines, [width, height])
    if max(start_x, goal_x) >= width or max(start_y, goal_y) >= height:
        raise lines.error(f"a cell is outside the width of {width} and the height of {height}")
    path = separator.encode().join(columns[1:-7]).decode("utf-8", "replace")
    name = re.split(r"[/\\]", path)[-1]
    return name, numbers, _parse_length(lines, columns[-1], separator)


def _parse_3d_pair(lines: Lines, line: bytes) -> tuple[list[int], float]:
    """The x, y and z of the start and then of the goal, and the length, from a .3dscen's line."""
    numbers_at = slice(0, 6)
    columns, separator = _split_columns(line, numbers_at)
    if len(columns) not in (7, 8):  # the ratio is optional, and unused
        expected = (
            "x y z of start and goal, length and ratio"
            " (the line after the version was read as a voxel map's name)"
        )
        raise unexpected(lines, expected, line)
    coordinates = parse_numbers(lines, columns[numbers_at], "the cells' x y z", count=6, minimum=0)
    check_size(lines, [max(coordinates) + 1])  # the file gives no sides, but one is at least this
    return coordinates, _parse_length(lines, columns[6], separator)


def _parse_length(lines: Lines, column: bytes, separator: str) -> float:
    # Only semicolons show that a comma is decimal. Elsewhere, 1,414 may mean 1414.
    number = column.replace(b",", b".") if separator == ";" else column
    try:
        length = float(number)
    except ValueError:
        length = nan
    if length >= 0:  # false for NaN
        return length
    if not column:
        raise lines.error("the length's column is empty")
    if b"," in column:
        raise unexpected(lines, "a length with a decimal point and no comma", column)
    raise unexpected(lines, "a length of 0 or more", column)
