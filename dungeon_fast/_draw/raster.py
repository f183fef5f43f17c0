"""Draws a grid from above as a PNG, for pictures that would be too large as SVG shapes.

A pixel stands for a block of cells: a few rows and columns, through all levels. Its colour mixes
two things. The tone is how much of the block is open, and the shade is the mean cost of the open
cells. Pictures must work without NumPy, so the loops over cells use operations on bytes.
"""

from __future__ import annotations

import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence

from .._cells import Shape
from .scene import SHADES

ROCK = "#4b5563"
FLOOR = "#f5f1e8"  # an open cell; in a terrain, one of the lowest cost
COSTLIEST = "#4d7c0f"

_TONES = 16  # from all rock to all open
_MAX_SAMPLES = 255 // SHADES  # cells read for one pixel; the sum of their shades must fit a byte
_GOLDEN_FRACTION = 0.618034

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_BIT_DEPTH = 8
_PNG_INDEXED_COLOUR = 3
_PNG_UNFILTERED_ROW = b"\0"


def _blend(first: bytes, second: bytes, fraction: float) -> bytes:
    """The RGB colour that lies `fraction` of the way from `first` to `second`."""
    return bytes(round(a + (b - a) * fraction) for a, b in zip(first, second, strict=True))


def _make_palette() -> bytes:
    """RGB colours, in which a tone and a shade have the index `tone * SHADES + shade`."""
    rock, floor, costliest = (bytes.fromhex(colour[1:]) for colour in (ROCK, FLOOR, COSTLIEST))
    colours = []
    for tone in range(_TONES):
        for shade in range(SHADES):
            open_colour = _blend(floor, costliest, shade / (SHADES - 1))
            colours.append(_blend(rock, open_colour, tone / (_TONES - 1)))
    return b"".join(colours)


_PALETTE = _make_palette()


def png_from_above(mask: bytes, shades: bytes, shape: Shape, max_side: int) -> str:
    """A data URI of an image with at most `max_side` pixels a side. `shades` may be empty."""
    levels, rows, columns = shape
    block = (levels, (rows + max_side - 1) // max_side, (columns + max_side - 1) // max_side)
    offsets = _sample_offsets(shape, block)
    open_counts = _block_sums(mask, shape, block, offsets)

    darkest = 0
    lightest = len(offsets)
    if levels > 1:
        # A volume may be nearly all rock, or nearly all open, under every pixel. Stretch the
        # contrast over the counts that occur.
        darkest = min(min(map(min, open_counts)), len(offsets) - 1)
        lightest = max(max(map(max, open_counts)), 1)
    colour_for_count = _tone_table(darkest, lightest)

    if not shades:
        return _png_uri([row.translate(colour_for_count) for row in open_counts])
    shade_sums = _block_sums(shades, shape, block, offsets)
    pixel_rows = []
    for counts, sums in zip(open_counts, shade_sums, strict=True):
        # Rock has shade 0, so the sum over the count is the mean shade of the open cells.
        pixels = bytes(
            colour_for_count[count] + shade_sum // max(count, 1)
            for count, shade_sum in zip(counts, sums, strict=True)
        )
        pixel_rows.append(pixels)
    return _png_uri(pixel_rows)


def _sample_offsets(shape: Shape, block: Shape) -> list[int]:
    """The cells to read in each block, as offsets from the index of its first cell."""
    _, rows, columns = shape
    levels, block_rows, block_columns = block
    size = levels * block_rows * block_columns
    if size <= _MAX_SAMPLES:
        samples = list(range(size))
    else:
        # Multiples of the golden ratio spread evenly but have no period. A fixed stride could
        # fall in step with a regular maze, and meet only its walls.
        samples = [int(i * _GOLDEN_FRACTION % 1 * size) for i in range(_MAX_SAMPLES)]
    offsets = []
    for sample in samples:
        level, within_level = divmod(sample, block_rows * block_columns)
        row, column = divmod(within_level, block_columns)
        offsets.append((level * rows + row) * columns + column)
    return offsets


def _block_sums(values: bytes, shape: Shape, block: Shape, offsets: list[int]) -> list[bytes]:
    """For each row of pixels, the sum of each block's samples. Incomplete blocks are left out."""
    _, rows, columns = shape
    _, block_rows, block_columns = block
    width = columns // block_columns
    sums = []
    for pixel_row in range(rows // block_rows):
        # Adding bytes as the digits of one large integer sums a whole row of pixels in one
        # operation. No pixel's sum exceeds 255, so none carries into its neighbour.
        total = 0
        for offset in offsets:
            first = pixel_row * block_rows * columns + offset
            samples = values[first : first + width * block_columns : block_columns]
            total += int.from_bytes(samples, "little")
        sums.append(total.to_bytes(width, "little"))
    return sums


def _tone_table(darkest: int, lightest: int) -> bytes:
    """Maps a count of open samples to the palette index of its tone, in shade 0."""
    span = max(lightest - darkest, 1)
    table = bytearray()
    for count in range(256):
        tone = max(count - darkest, 0) * (_TONES - 1) // span
        table.append(min(tone, _TONES - 1) * SHADES)
    return bytes(table)


def _png_uri(rows: Sequence[bytes]) -> str:
    """Encode rows of palette indices."""
    width = len(rows[0])
    # The three zero bytes at the end choose the standard compression and filters, not interlaced.
    header = struct.pack(">IIBB3x", width, len(rows), _PNG_BIT_DEPTH, _PNG_INDEXED_COLOUR)
    pixels = zlib.compress(b"".join(_PNG_UNFILTERED_ROW + row for row in rows))
    png = (
        _PNG_SIGNATURE
        + _png_chunk(b"IHDR", header)
        + _png_chunk(b"PLTE", _PALETTE)
        + _png_chunk(b"IDAT", pixels)
        + _png_chunk(b"IEND", b"")
    )
    return f"data:image/png;base64,{b64encode(png).decode()}"


def _png_chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
