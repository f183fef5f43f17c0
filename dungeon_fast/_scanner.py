"""Finds runs of plain dungeons by their headers alone.

For small dungeons this loop is a large part of the whole cost, so it is written for speed.
"""

from __future__ import annotations

import io
from itertools import islice

from ._layout import MAX_CELLS, Extent, Form, extent_of, is_numberable, run_size

_REMEMBERED = 1024  # entries in each table; where there are more, few come again

# A new header mostly has known halves, and a look-up is quicker than int(). The first half
# gives the number of levels. The second gives the bytes and lines that each level adds, the
# rows and columns, and the most levels that such a dungeon may have.
Level = tuple[int, int, int, int, int]
_COUNTS: dict[bytes, int] = {}
_LEVELS: dict[Form, dict[bytes, Level]] = {}


class Scanner:
    """Leaps from header to header, on the bet that `form` holds. The core checks the bet."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self._extents: dict[bytes, Extent] = {}  # by header
        self._levels = _LEVELS.setdefault(form, {})

    def scan(self, text: bytes, offset: int, limit: int) -> tuple[list[Extent], int]:
        """Up to `limit` dungeons that lie wholly in `text`, and the bytes they take."""
        if text.find(b"\n", offset, offset + 32) < 0:  # a line might be the whole text
            return [], 0
        extents, counts, levels_like = self._extents, _COUNTS, self._levels
        _, last_bytes, last_lines, *_ = extent_of((0, 0, 0), self.form)
        last_lines += 1  # the header
        lines = io.BytesIO(text)  # shares the memory
        leap, known = lines.seek, extents.get
        run: list[Extent] = []
        unused, room = 0, _REMEMBERED - len(extents)
        leap(offset)
        for header in islice(lines, limit):
            extent = known(header)
            if not extent:
                first, _space, rest = header.partition(b" ")
                try:
                    count, level = counts[first], levels_like[rest]
                except KeyError:
                    count, level = self._learn(first, rest)
                size, line_count, rows, columns, most = level
                if count > most:
                    unused = len(header)
                    break
                size, line_count = count * size + last_bytes, count * line_count + last_lines
                extent = len(header), size, line_count, count, rows, columns
                if room:
                    extents[header], room = extent, room - 1
            run.append(extent)
            leap(extent[1], 1)
        end = lines.tell() - unused
        if end > len(text):
            end -= run_size([run.pop()])
        return run, end - offset

    def _learn(self, first: bytes, rest: bytes) -> tuple[int, Level]:
        """What is not a plain header gets more levels than it may have."""
        second, _, third = rest.partition(b" ")
        third = third[:-2] if third.endswith(b"\r\n") else third.removesuffix(b"\n")
        if not (first.isdigit() and second.isdigit() and third.isdigit()) or len(first + rest) > 32:
            return 1, (0, 0, 0, 0, 0)
        count, rows, columns = int(first), int(second), int(third)
        if not count * rows * columns:
            return 1, (0, 0, 0, 0, 0)
        line_end, between, _ = self.form
        most = MAX_CELLS // (rows * columns)
        if not is_numberable((most, rows, columns), self.form):
            most //= 2
        level = rows * (columns + line_end) + between, rows + bool(between), rows, columns, most
        if len(_COUNTS) < _REMEMBERED:
            _COUNTS[first] = count
        if len(self._levels) < _REMEMBERED:
            self._levels[rest] = level
        return count, level
