"""Converts many small dungeons to packed plain text in one step, however they are laid out.

Running the grammar on each small dungeon would be slow. But whether it accepts the rows depends
only on the dungeon's layout: its text with a dot for every cell. So the grammar checks each layout
once, and a dungeon with a known layout only has its whitespace removed. The number of starts is
not part of the layout; the consumer checks that.
"""

from __future__ import annotations

from .._base.errors import InputError
from .._base.plain import CELLS, CELLS_TO_DOTS, packed_header
from .grammar.header import DIGITS, read_header
from .grammar.rows import read_rows
from .source import TextSource
from .stream import WHITESPACE, Stream

_DIGITS_TO_ZEROS = bytes.maketrans(DIGITS, b"0" * len(DIGITS))
_ALL_BUT_CELLS = bytes(set(range(256)) - set(CELLS))
_MAX_CACHE_BYTES = 1 << 21  # more serves more varied files, and takes more memory
_ENTRY_OVERHEAD_BYTES = 100


class LayoutCache(dict[bytes, bytes | None]):
    """Maps a layout to its packed header, or to None if the grammar refuses it."""

    _size = 0  # roughly, in bytes

    def __missing__(self, layout: bytes) -> bytes | None:
        if self._size > _MAX_CACHE_BYTES:
            self.clear()
            self._size = 0
        # Repeated spaces, and those around a line end, mean nothing to the grammar. Layouts that
        # differ only in them share one check.
        simpler = layout.replace(b"  ", b" ").replace(b" \n", b"\n").replace(b"\n ", b"\n")
        header = _check_layout(layout) if simpler == layout else self[simpler]
        self[layout] = header
        self._size += len(layout) + _ENTRY_OVERHEAD_BYTES
        return header


def _check_layout(layout: bytes) -> bytes | None:
    """The packed header, or None unless the layout is that of exactly one valid dungeon."""
    if not layout.isascii():
        return None  # it is decoded already, and a second decoding could hide invalid bytes
    with_a_start = layout.replace(b".", b"S", 1)
    stream = Stream(TextSource(with_a_start))
    try:
        header = read_header(stream)
        if header is None:
            return None
        read_rows(stream, header)
        stream.skip_while(WHITESPACE)
    except InputError:
        return None  # the reader runs the grammar on the real input next, which gives the message
    if not stream.is_at_end():
        return None
    return packed_header(header.shape)


def tidy(window: bytes, layouts: LayoutCache) -> tuple[bytes, list[int]]:
    """Pack the dungeons at the start of `window`, up to the first with an invalid layout.

    Returns the packed text, and the offset in `window` at which each dungeon ends. A dungeon ends
    at the first digit after its cells, so the window's last one, which may be cut off, is left.
    """
    dotted = window.translate(CELLS_TO_DOTS)
    # With every cell a "." and every digit a "0", a search for one byte finds the next of either.
    find = dotted.translate(_DIGITS_TO_ZEROS).find
    parts: list[bytes] = []
    ends = []
    begin = 0
    while (first_cell := find(b".", begin)) >= 0:
        end = find(b"0", first_cell)
        if end < 0:
            break
        header = layouts[dotted[begin:end]]
        if header is None:
            break
        cells = window[first_cell:end].translate(None, _ALL_BUT_CELLS)
        parts += (header, cells, b"\n")
        ends.append(end)
        begin = end
    return b"".join(parts), ends
