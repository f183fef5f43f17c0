"""Finds runs of plain dungeons by their headers alone.

For small dungeons this loop is a large part of the whole cost, so it is written for speed.
"""

from __future__ import annotations

import io
from itertools import islice

from ._layout import MAX_CELLS, Extent, Form, extent_of, is_numberable, run_size

_LONGEST_HEADER = 32  # bytes
_REMEMBERED = 1024  # entries in each table; bounds the memory

# A new header mostly has known halves, and a look-up is quicker than int(). The first half
# gives the number of levels, the second a level's bytes, rows and columns. Only halves
# that are within the limit on cells in any pairing are kept.
_COUNTS: dict[bytes, int] = {}
_LEVELS: dict[Form, dict[bytes, tuple[int, int, int]]] = {}
_KEPT_COUNT, _KEPT_AREA = 1 << 13, 1 << 16


class Scanner:
    """Leaps from header to header, on the bet that `form` holds. The core checks the bet."""

    def __init__(self, form: Form) -> None:
        self.form = form
        self._extents: dict[bytes, Extent] = {}  # by header
        self._levels = _LEVELS.setdefault(form, {})

    def scan(self, text: bytes, offset: int, limit: int) -> tuple[list[Extent], int]:
        """Up to `limit` dungeons that lie wholly in `text`, and the bytes they take."""
        if text.find(b"\n", offset, offset + _LONGEST_HEADER) < 0:  # a line might be the whole text
            return [], 0
        extents, counts, levels_like = self._extents, _COUNTS, self._levels
        ending = self.form[2] - self.form[1]
        lines = io.BytesIO(text)  # shares the memory
        leap, known = lines.seek, extents.get
        run: list[Extent] = []
        unused, room = 0, _REMEMBERED - len(extents)
        leap(offset)
        for header in islice(lines, limit):
            extent = known(header) if room else None  # once it is full, a hit is rare
            if not extent:
                first, _, rest = header.partition(b" ")
                try:
                    count = counts[first]
                    size, rows, columns = levels_like[rest]
                    extent = len(header), count * size + ending, count, rows, columns
                except KeyError:
                    extent = self._learn(first, rest)
                    if not extent:
                        unused = len(header)
                        break
                if room:
                    extents[header], room = extent, room - 1
            run.append(extent)
            leap(extent[1], 1)
        end = lines.tell() - unused
        if end > len(text):
            end -= run_size([run.pop()])
        return run, end - offset

    def _learn(self, first: bytes, rest: bytes) -> Extent | None:
        """None unless the halves make a plain header, of a dungeon that the core can take."""
        second, _, third = rest.partition(b" ")
        third = third[:-2] if third.endswith(b"\r\n") else third.removesuffix(b"\n")
        length = len(first) + 1 + len(rest)
        if length > _LONGEST_HEADER or not all(map(bytes.isdigit, (first, second, third))):
            return None
        count, rows, columns = shape = int(first), int(second), int(third)
        if not (0 < count * rows * columns <= MAX_CELLS and is_numberable(shape, self.form)):
            return None
        if count <= _KEPT_COUNT and len(_COUNTS) < _REMEMBERED:
            _COUNTS[first] = count
        if rows * columns <= _KEPT_AREA and len(self._levels) < _REMEMBERED:
            line_end, between, _after = self.form
            self._levels[rest] = rows * (columns + line_end) + between, rows, columns
        return length, *extent_of(shape, self.form)[1:]
