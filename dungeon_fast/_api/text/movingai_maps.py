"""Reads the maps of the MovingAI benchmarks: flat ones (.map) and voxel ones (.3dmap)."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..._base.errors import plural
from ..._text.lines import DEFAULT_MAX_LENGTH, Lines
from ..._text.source import FileSource
from ..._text.stream import MAX_CHARACTER_BYTES, Stream
from ..checks.extra import NDArray, np
from .files import opened
from .movingai_checks import check_size, parse_numbers, unexpected
from .movingai_header import FLAT_KEYWORDS, VOXEL_KEYWORDS

if TYPE_CHECKING:
    from ..._text.source import File

_OPEN = b".GS"
_ROCK = b"@OTW"
_CELLS_TO_MASK = bytes.maketrans(_OPEN + _ROCK, b"\1" * len(_OPEN) + b"\0" * len(_ROCK))
_LEGEND = (
    "'.', 'G' and 'S' are open, '@', 'O', 'T' and 'W' not;"
    " for other letters, name the open ones with open= or --open"
)
_INVALID_BYTE = re.compile("[\udc80-\udcff]")  # as surrogateescape decodes one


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

    Raises
    ------
    InputError
        If the file is not a map, or is a voxel map and `open` is given. It names the line.
    TypeError
        If `open` is not a string.
    ValueError
        If `open` is empty, or holds white space other than a plain space.
    OSError
        If the file cannot be read.

    Examples
    --------
    >>> from io import StringIO
    >>> from dungeon_fast.movingai import read_map
    >>> text = "type octile\\nheight 1\\nwidth 3\\nmap\\n.W@\\n"
    >>> read_map(StringIO(text)).tolist()
    [[True, False, False]]
    >>> read_map(StringIO(text), open=".W").tolist()  # water is open too
    [[True, True, False]]
    """
    if open is not None:
        _check_open_letters(open)
    with opened(file) as readable:
        lines = Lines(Stream(FileSource(readable)))
        first_line = lines.take_next()
        keyword, values = _split_keyword(first_line)
        if keyword in VOXEL_KEYWORDS:
            if open is not None:
                raise lines.error("a voxel map has no letters; leave out open= or --open")
            return _read_voxels(lines, values, lists_open=keyword == b"rev_voxel")
        if keyword in FLAT_KEYWORDS:
            height, width = _read_map_header(lines, first_line)
            return _read_rows(lines, height, width, open)
        raise unexpected(lines, "'type octile', 'voxel X Y Z' or 'rev_voxel X Y Z'", first_line)


def _check_open_letters(letters: object) -> None:
    if not isinstance(letters, str):
        raise TypeError(
            f"open must be a str of letters, such as '.G', not {type(letters).__name__}"
        )
    if not letters:
        raise ValueError("open names no letters; give those of the open cells, such as '.G'")
    for letter in letters:
        if letter.isspace() and letter != " ":
            raise ValueError(f"open cannot name {letter!r}; a plain space stands for any space")


def _split_keyword(line: bytes) -> tuple[bytes, list[bytes]]:
    """A line's first word and its other words, in lower case."""
    words = line.lower().split()
    if not words:
        return b"", []
    return words[0], words[1:]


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
            numbers = parse_numbers(lines, values, f"the {keyword.decode()}", count=1, minimum=1)
            sides[keyword] = numbers[0]
            check_size(lines, list(sides.values()))
        elif keyword != b"type":
            expected = missing[0].decode() if missing else "map"
            raise unexpected(lines, repr(expected), line)
        line = lines.take_next()


def _read_rows(
    lines: Lines, height: int, width: int, open_letters: str | None
) -> NDArray[np.bool_]:
    lines.max_length = width * MAX_CHARACTER_BYTES + DEFAULT_MAX_LENGTH
    if open_letters is None:
        rows = _standard_rows(lines)
    else:
        rows = _rows_of_any_letters(lines, width, open_letters)

    cells = bytearray()
    for row in rows:
        if len(row) != width:
            raise lines.error(f"the row has {plural(len(row), 'cell')}, the width is {width}")
        cells += row
        if len(cells) == height * width:
            break
    if len(cells) < height * width:
        raise lines.error(f"the file ends after {len(cells) // width} of {plural(height, 'row')}")

    lines.keeps_spaces = False  # after the last row, a line of spaces is blank
    if lines.take_next():
        raise lines.error(f"more rows than the height of {height}")
    return np.frombuffer(cells, bool).reshape(height, width)


def _standard_rows(lines: Lines) -> Iterator[bytes]:
    """Each row as a mask, with 1 for an open cell. Only the benchmark's own letters are cells."""
    for row in lines:
        if others := row.translate(None, _OPEN + _ROCK):
            at = row.index(others[0])
            letter = row[at : at + MAX_CHARACTER_BYTES].decode("utf-8", "replace")[0]
            raise lines.error(f"{letter!r} is not a cell; {_LEGEND}", column=at + 1)
        yield row.translate(_CELLS_TO_MASK)


def _rows_of_any_letters(lines: Lines, width: int, open_letters: str) -> Iterator[bytes]:
    """Each row as a mask, with 1 for an open cell. Every character is a cell, a space too."""
    lines.keeps_spaces = True
    is_open = set(open_letters).__contains__
    for line in lines:
        row = line.decode("utf-8", "surrogateescape")
        if row.isspace() and len(row) < width:
            continue  # a blank line
        # In another encoding, an open letter beyond ASCII would be taken for rock.
        if not open_letters.isascii() and (invalid := _INVALID_BYTE.search(row)):
            raise lines.error("the row is not UTF-8; save the map as UTF-8", invalid.start() + 1)
        row = row[:width] + row[width:].rstrip(" ")  # spaces past the width are not cells
        yield bytes(map(is_open, row))


def _read_voxels(lines: Lines, header_words: list[bytes], *, lists_open: bool) -> NDArray[np.bool_]:
    """Read the body of a .3dmap, which lists either its rock or its open voxels, one to a line."""
    sides = parse_numbers(lines, header_words, "the sides X Y Z", count=3, minimum=1)
    check_size(lines, sides)
    columns, rows, levels = sides
    listed = array("i")
    for line in lines:
        x, y, z = parse_numbers(lines, line.split(), "a voxel's x y z", count=3, minimum=0)
        if x >= columns or y >= rows or z >= levels:
            raise lines.error(f"the voxel {x} {y} {z} is outside {columns} {rows} {levels}")
        listed.append((z * rows + y) * columns + x)
    passable = np.full((levels, rows, columns), not lists_open, bool)
    passable.flat[np.array(listed, np.intp)] = lists_open
    return passable
