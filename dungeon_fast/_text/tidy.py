"""Packs many small dungeons in one step, whatever their layout.

A dungeon's layout is its text with a dot for every cell. Whether the grammar accepts the rows
depends on nothing else, so it reads each layout once, and the others are only stripped.
"""

from __future__ import annotations

from .._base.errors import InputError
from .._base.plain import CELLS, CELLS_TO_DOTS, packed_header
from .grammar.header import DIGITS, read_header
from .grammar.rows import read_rows
from .source import TextSource
from .stream import SPACE, Stream

_DIGITS_TO_ZEROS = bytes.maketrans(DIGITS, b"0" * 10)
_ALL_BUT_CELLS = bytes(set(range(256)) - set(CELLS))
_KEPT_BYTES = 1 << 21  # of layouts; more serves more varied files, and takes more memory


class Layouts(dict[bytes, bytes]):
    """The packed header of each layout, or nothing if the grammar refuses it."""

    size = 0

    def __missing__(self, layout: bytes) -> bytes:
        if self.size > _KEPT_BYTES:
            self.clear()
            self.size = 0
        # Runs of spaces, and those around a line end, mean nothing but make many layouts.
        simpler = layout.replace(b"  ", b" ").replace(b" \n", b"\n").replace(b"\n ", b"\n")
        header = self[layout] = self[simpler] if simpler != layout else _header_of(layout)
        self.size += len(layout) + 100
        return header


def _header_of(layout: bytes) -> bytes:
    if not layout.isascii():  # it has been decoded once, so that is a fault
        return b""
    stream = Stream(TextSource(layout.replace(b".", b"S", 1)))
    try:
        if header := read_header(stream):
            read_rows(stream, header)
            stream.skip_while(SPACE)
    except InputError:  # it is read again in its place, for the message
        return b""
    return packed_header(header.shape) if header and not stream.peek(1) else b""


def tidy(window: bytes, layouts: Layouts) -> tuple[bytes, list[int]]:
    """Pack the dungeons that another header follows in `window`. Also returns where they end."""
    dotted = window.translate(CELLS_TO_DOTS)
    find = dotted.translate(_DIGITS_TO_ZEROS).find
    parts: list[bytes] = []
    ends, at = [], 0
    while (cell := find(b".", at)) >= 0 and (end := find(b"0", cell)) >= 0:
        if not (header := layouts[dotted[at:end]]):
            break
        parts += header, window[cell:end].translate(None, _ALL_BUT_CELLS), b"\n"
        ends.append(at := end)
    return b"".join(parts), ends
