"""Cells as the pixels of a PNG, for pictures that would be too large as shapes."""

from __future__ import annotations

import struct
import zlib
from base64 import b64encode
from collections.abc import Sequence

from .._base.shape import Shape
from .scene import SHADES

ROCK, FLOOR, DEAREST = "#4b5563", "#f5f1e8", "#4d7c0f"
_TONES = 16  # from rock to open
_MOST_SAMPLES = 255 // SHADES  # for a pixel, so that their sum fits a byte


def _mixed(one: str, other: str, share: float) -> str:
    pairs = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


_PALETTE = b"".join(
    bytes.fromhex(
        _mixed(ROCK, _mixed(FLOOR, DEAREST, shade / (SHADES - 1)), tone / (_TONES - 1))[1:]
    )
    for tone in range(_TONES)
    for shade in range(SHADES)
)


def _sums(cells: bytes, shape: Shape, steps: tuple[int, int]) -> list[bytes]:
    """Rows of pixels, each the sum of cells spread through its column of all levels."""
    (levels, rows, columns), (down, across) = shape, steps
    block, width = levels * down * across, columns // across
    count = min(block, _MOST_SAMPLES)
    # Golden steps meet no lattice.
    picks = (
        range(block) if count == block else [int(i * 0.618034 % 1 * block) for i in range(count)]
    )
    offsets = [
        (pick // (down * across) * rows + pick // across % down) * columns + pick % across
        for pick in picks
    ]
    return [
        sum(
            int.from_bytes(cells[at + offset : at + offset + width * across : across], "little")
            for offset in offsets
        ).to_bytes(width, "little")
        for at in range(0, rows // down * down * columns, down * columns)
    ]


def from_above(mask: bytes, shades: bytes, shape: Shape, most: int) -> str:
    """A data URI, at most `most` pixels a side. The more rock under a pixel, the darker it is."""
    levels, rows, columns = shape
    steps = -(-rows // most), -(-columns // most)
    opens = _sums(mask, shape, steps)
    fewest, fullest = 0, min(levels * steps[0] * steps[1], _MOST_SAMPLES)
    if levels > 1:  # a volume may be thin rock, or thin pores, all through
        fewest, fullest = min(min(map(min, opens)), fullest - 1), max(*map(max, opens), 1)
    span = max(fullest - fewest, 1)
    tones = bytes(
        min(max(n - fewest, 0) * (_TONES - 1) // span, _TONES - 1) * SHADES for n in range(256)
    )
    if not shades:
        return _png([row.translate(tones) for row in opens])
    return _png(
        [
            bytes(tones[n] + total // max(n, 1) for n, total in zip(*both, strict=True))
            for both in zip(opens, _sums(shades, shape, steps), strict=True)
        ]
    )


def _png(rows: Sequence[bytes]) -> str:
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 3, 0, 0, 0),  # with a palette
        b"PLTE": _PALETTE,
        b"IDAT": zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND": b"",
    }
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
    return f"data:image/png;base64,{b64encode(png).decode()}"
