"""Reads the files of the MovingAI benchmarks: maps (.map, .3dmap) and scenarios (.scen, .3dscen).

The files give a cell as x, y and perhaps z. The arrays that are returned use the reverse order.
"""

from __future__ import annotations

from array import array
from math import nan, prod
from typing import TYPE_CHECKING, NamedTuple

from ..._base.errors import InputError, plural
from ..._base.shape import MAX_CELLS
from ..._text.lines import DEFAULT_MAX_LENGTH, Lines
from ..._text.source import FileSource
from ..._text.stream import MAX_CHARACTER_BYTES, Stream
from ..checks.extra import NDArray, np
from .files import opened

if TYPE_CHECKING:
    from ..._text.source import File

_OPEN = b".GS"
_ROCK = b"@OTW"
_CELLS_TO_MASK = bytes.maketrans(_OPEN + _ROCK, b"\1" * len(_OPEN) + b"\0" * len(_ROCK))
_MAX_QUOTED_BYTES = 40  # of a line, in a message
_MAX_DIGITS = 19  # far beyond any valid number; int() is slow on a huge one, or refuses it


class Scenario(NamedTuple):
    """N pairs of cells, and the published length of each: with diagonals, and no corner cut."""

    starts: NDArray[np.int32]
    exits: NDArray[np.int32]
    lengths: NDArray[np.float64]


Scenario.__module__ = "dungeon_fast.movingai"  # pickles must name the public home


def read_map(file: File) -> NDArray[np.bool_]:
    """The open cells of a .map or a .3dmap, from a path or an open file."""
    with opened(file) as readable:
        lines = Lines(Stream(FileSource(readable)))
        first_line = lines.take_next()
        keyword, values = _split_keyword(first_line)
        if keyword == b"voxel":
            return _read_voxels(lines, values)
        if keyword in (b"type", b"height", b"width"):
            height, width = _read_map_header(lines, first_line)
            return _read_rows(lines, height, width)
        raise _unexpected(lines, "'type octile' or 'voxel X Y Z'", first_line)


def _split_keyword(line: bytes) -> tuple[bytes, list[bytes]]:
    """A line's first word and its other words, in lower case."""
    words = line.lower().split()
    if not words:
        return b"", []
    return words[0], words[1:]


def _unexpected(lines: Lines, expected: str, text: bytes) -> InputError:
    """The error for finding `text`, which is empty at the end of the file."""
    if not text:
        return lines.error(f"expected {expected}, found the end of the file")
    found = text[:_MAX_QUOTED_BYTES].decode("utf-8", "replace")
    return lines.error(f"expected {expected}, found {found!r}")


def _parse_numbers(
    lines: Lines, words: list[bytes], what: str, *, count: int, minimum: int
) -> list[int]:
    """The values of `words`, which must be `count` whole numbers. `what` names them in an error."""
    numbers = [int(word) for word in words if word.isdigit() and len(word) <= _MAX_DIGITS]
    if len(words) == count and len(numbers) == count and min(numbers) >= minimum:
        return numbers
    found = b" ".join(words) if words else b" "  # an empty one would mean the end of the file
    raise _unexpected(lines, f"{what}, in whole numbers from {minimum}", found)


def _check_size(lines: Lines, sides: list[int]) -> None:
    if prod(sides) > MAX_CELLS:
        raise lines.error(f"the map is larger than the limit of 2^30 ({MAX_CELLS}) cells")


def _read_map_header(lines: Lines, first_line: bytes) -> tuple[int, int]:
    """Read up to the line "map", and return the height and width. They may come in any order."""
    sides: dict[bytes, int] = {}
    line = first_line
    while True:
        keyword, values = _split_keyword(line)
        missing = [name for name in (b"height", b"width") if name not in sides]
        if keyword == b"map" and not values and not missing:
            return sides[b"height"], sides[b"width"]
        if keyword in missing:
            numbers = _parse_numbers(lines, values, f"the {keyword.decode()}", count=1, minimum=1)
            sides[keyword] = numbers[0]
            _check_size(lines, list(sides.values()))
        elif keyword != b"type":
            expected = missing[0].decode() if missing else "map"
            raise _unexpected(lines, repr(expected), line)
        line = lines.take_next()


def _read_rows(lines: Lines, height: int, width: int) -> NDArray[np.bool_]:
    lines.max_length = width + DEFAULT_MAX_LENGTH
    cells = bytearray()
    for row in lines:
        if len(cells) == height * width:
            raise lines.error(f"more rows than the height of {height}")
        if others := row.translate(None, _OPEN + _ROCK):
            at = row.index(others[0])
            letter = row[at : at + MAX_CHARACTER_BYTES].decode("utf-8", "replace")[0]
            legend = "'.', 'G' and 'S' are open, '@', 'O', 'T' and 'W' not"
            raise lines.error(f"{letter!r} is not a cell; {legend}", column=at + 1)
        if len(row) != width:
            raise lines.error(f"the row has {plural(len(row), 'cell')}, the width is {width}")
        cells += row.translate(_CELLS_TO_MASK)
    if len(cells) < height * width:
        raise lines.error(f"the file ends after {len(cells) // width} of {plural(height, 'row')}")
    return np.frombuffer(cells, bool).reshape(height, width)


def _read_voxels(lines: Lines, header_words: list[bytes]) -> NDArray[np.bool_]:
    """Read the body of a .3dmap, which lists the voxels that are rock, one to a line."""
    sides = _parse_numbers(lines, header_words, "the sides X Y Z", count=3, minimum=1)
    _check_size(lines, sides)
    columns, rows, levels = sides
    rock = array("i")
    for line in lines:
        x, y, z = _parse_numbers(lines, line.split(), "a voxel's x y z", count=3, minimum=0)
        if x >= columns or y >= rows or z >= levels:
            raise lines.error(f"the voxel {x} {y} {z} is outside {columns} {rows} {levels}")
        rock.append((z * rows + y) * columns + x)
    passable = np.ones((levels, rows, columns), bool)
    passable.flat[np.array(rock, np.intp)] = False
    return passable


def read_scenario(file: File) -> Scenario:
    """The pairs of a .scen or a .3dscen, from a path or an open file."""
    with opened(file) as readable:
        lines = Lines(Stream(FileSource(readable)))
        first_line = lines.take_next()
        if not first_line.lower().startswith(b"version"):
            raise _unexpected(lines, "'version 1'", first_line)

        axes = 2
        parse_pair = _parse_2d_pair
        coordinates = array("i")
        lengths = array("d")
        for index, line in enumerate(lines):
            if index == 0 and _is_map_name(line):
                axes = 3
                parse_pair = _parse_3d_pair
                continue
            pair, length = parse_pair(lines, line.split())
            coordinates.extend(pair)
            lengths.append(length)

    pairs = np.array(coordinates, np.int32).reshape(-1, 2, axes)
    starts = pairs[:, 0, ::-1].copy()
    exits = pairs[:, 1, ::-1].copy()
    return Scenario(starts, exits, np.array(lengths, np.float64))


def _is_map_name(line: bytes) -> bool:
    """Only a .3dscen names its map on a line of its own, after the version."""
    return len(line.split()) == 1 or b".3dmap" in line.lower()


def _parse_2d_pair(lines: Lines, words: list[bytes]) -> tuple[list[int], float]:
    """The x and y of the start and then of the goal, and the length, from a line of a .scen."""
    if len(words) < 9:
        expected = "9 columns: bucket, map, width, height, x and y of start and goal, length"
        raise _unexpected(lines, expected, b" ".join(words))
    # The map's name may hold spaces, so the columns are counted from the end.
    numbers = _parse_numbers(
        lines, words[-7:-1], "the sides and the cells' x y", count=6, minimum=0
    )
    width, height, start_x, start_y, goal_x, goal_y = numbers
    _check_size(lines, [width, height])
    if max(start_x, goal_x) >= width or max(start_y, goal_y) >= height:
        raise lines.error(f"a cell is outside the width of {width} and the height of {height}")
    return [start_x, start_y, goal_x, goal_y], _parse_length(lines, words[-1])


def _parse_3d_pair(lines: Lines, words: list[bytes]) -> tuple[list[int], float]:
    """The x, y and z of the start and then of the goal, and the length, from a .3dscen's line."""
    if len(words) not in (7, 8):  # the ratio is optional, and unused
        raise _unexpected(lines, "x y z of start and goal, length and ratio", b" ".join(words))
    coordinates = _parse_numbers(lines, words[:6], "the cells' x y z", count=6, minimum=0)
    _check_size(lines, [max(coordinates) + 1])  # the file gives no sides, but one is at least this
    return coordinates, _parse_length(lines, words[6])


def _parse_length(lines: Lines, word: bytes) -> float:
    try:
        length = float(word)
    except ValueError:
        length = nan
    if length >= 0:  # false for NaN
        return length
    raise _unexpected(lines, "a length of 0 or more", word)
