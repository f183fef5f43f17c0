"""The MovingAI benchmarks' files: .map, .3dmap, .scen and .3dscen."""

from __future__ import annotations

from array import array
from itertools import chain
from math import inf, prod
from typing import TYPE_CHECKING, NamedTuple

from ..._base.errors import plural
from ..._base.shape import MAX_CELLS
from ..._text.lines import LONGEST_LINE, Lines
from ..._text.source import FileSource
from ..._text.stream import Stream
from ..checks.extra import NDArray, np
from .files import opened

if TYPE_CHECKING:
    from ..._text.source import File

_OPEN, _ROCK = b".GS", b"@OTW"
_TO_MASK = bytes(byte in _OPEN for byte in range(256))
_SHOWN = 40  # bytes of a line that a message quotes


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
        first = next(iter(lines), b"")
        words = first.lower().split()
        if words[:1] == [b"voxel"]:
            return _read_voxels(lines, words[1:])
        if words[:1] in ([b"type"], [b"height"], [b"width"]):
            return _read_rows(lines, *_read_sides(lines, first))
        raise _unexpected(lines, "'type octile' or 'voxel X Y Z'", first)


def _unexpected(lines: Lines, expected: str, line: bytes) -> Exception:
    found = repr(line[:_SHOWN].decode("utf-8", "replace")) if line else "the end of the file"
    return lines.error(f"expected {expected}, found {found}")


def _numbers(lines: Lines, words: list[bytes], count: int, what: str, least: int) -> list[int]:
    numbers = [int(word) for word in words if word.isdigit() and len(word) < 20]
    if not len(words) == len(numbers) == count or min(numbers) < least:
        raise _unexpected(lines, f"{what}, in whole numbers from {least}", b" ".join(words) or b" ")
    return numbers


def _check_size(lines: Lines, sides: list[int]) -> None:
    if prod(sides) > MAX_CELLS:
        raise lines.error(f"the map is larger than the limit of 2^30 ({MAX_CELLS}) cells")


def _read_sides(lines: Lines, first: bytes) -> tuple[int, int]:
    sides: dict[bytes, int] = {}
    for line in chain([first], lines, [b""]):
        key, *values = line.lower().split() or [b""]
        if key == b"map" and not values and len(sides) == 2:
            break
        if key in (b"height", b"width") and key not in sides:
            (sides[key],) = _numbers(lines, values, 1, f"the {key.decode()}", 1)
            _check_size(lines, list(sides.values()))
        elif key != b"type":
            missing = [name for name in ("height", "width") if name.encode() not in sides]
            raise _unexpected(lines, repr([*missing, "map"][0]), line)
    return sides[b"height"], sides[b"width"]


def _read_rows(lines: Lines, height: int, width: int) -> NDArray[np.bool_]:
    cells, lines.longest = bytearray(), width + LONGEST_LINE
    for row in lines:
        if len(cells) == height * width:
            raise lines.error(f"more rows than the height of {height}")
        if others := row.translate(None, _OPEN + _ROCK):
            at = row.index(others[0])
            letter = row[at : at + 4].decode("utf-8", "replace")[0]
            cause = (
                f"{letter!r} is not a cell; '.', 'G' and 'S' are open, '@', 'O', 'T' and 'W' not"
            )
            raise lines.error(cause, at + 1)
        if len(row) != width:
            raise lines.error(f"the row has {plural(len(row), 'cell')}, the width is {width}")
        cells += row.translate(_TO_MASK)
    if len(cells) < height * width:
        raise lines.error(f"the file ends after {len(cells) // width} of {plural(height, 'row')}")
    return np.frombuffer(cells, bool).reshape(height, width)


def _read_voxels(lines: Lines, words: list[bytes]) -> NDArray[np.bool_]:
    """The file lists the rock."""
    columns, rows, levels = sides = _numbers(lines, words, 3, "the sides X Y Z", 1)
    _check_size(lines, sides)
    rock = array("i")
    for line in lines:
        x, y, z = _numbers(lines, line.split(), 3, "a voxel's x y z", 0)
        if x >= columns or y >= rows or z >= levels:
            raise lines.error(f"the voxel {x} {y} {z} is outside {columns} {rows} {levels}")
        rock.append((z * rows + y) * columns + x)
    passable = np.ones((levels, rows, columns), bool)
    passable.put(np.array(rock, np.intp), False)
    return passable


def read_scenario(file: File) -> Scenario:
    """The pairs of a .scen or a .3dscen, from a path or an open file."""
    with opened(file) as readable:
        lines = Lines(Stream(FileSource(readable)))
        if not (first := next(iter(lines), b"")).lower().startswith(b"version"):
            raise _unexpected(lines, "'version 1'", first)
        axes, positions, lengths = 0, array("i"), array("d")
        for line in lines:
            words = line.split()
            if not axes and (len(words) == 1 or b".3dmap" in line.lower()):
                axes = 3  # a .3dscen names its map on a line of its own
                continue
            axes = axes or 2
            cells, length = (_flat_pair if axes == 2 else _solid_pair)(lines, words)
            positions.extend(cells)
            lengths.append(_length(lines, length))
    ends = np.array(positions, np.int32).reshape(-1, 2, axes or 2)[:, :, ::-1]
    return Scenario(ends[:, 0].copy(), ends[:, 1].copy(), np.array(lengths, np.float64))


def _flat_pair(lines: Lines, words: list[bytes]) -> tuple[list[int], bytes]:
    """The map's name may hold spaces, so the columns are counted from the end."""
    if len(words) < 9:
        expected = "9 columns: bucket, map, width, height, x and y of start and goal, length"
        raise _unexpected(lines, expected, b" ".join(words))
    width, height, *cells = _numbers(lines, words[-7:-1], 6, "the sides and the cells' x y", 0)
    _check_size(lines, [width, height])
    if max(cells[::2]) >= width or max(cells[1::2]) >= height:
        raise lines.error(f"a cell is outside the width of {width} and the height of {height}")
    return cells, words[-1]


def _solid_pair(lines: Lines, words: list[bytes]) -> tuple[list[int], bytes]:
    if len(words) not in (7, 8):
        raise _unexpected(lines, "x y z of start and goal, length and ratio", b" ".join(words))
    cells = _numbers(lines, words[:6], 6, "the cells' x y z", 0)
    _check_size(lines, [max(cells) + 1])
    return cells, words[6]


def _length(lines: Lines, word: bytes) -> float:
    try:
        if 0 <= (length := float(word)) <= inf:
            return length
    except ValueError:
        pass
    raise _unexpected(lines, "a length of 0 or more", word)
