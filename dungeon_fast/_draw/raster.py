"""Draws a grid from above as an image, for pictures that would be too large as SVG shapes.

A pixel stands for a block of cells: a few rows and columns, through all levels. Its *tone* is how
much of the block is open, and its *shade* is the mean cost of the open cells.
"""

from __future__ import annotations

from base64 import b64encode
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

ROCK = "#4b5563"
FLOOR = "#f5f1e8"  # an open cell; in a terrain, one of the lowest cost
COSTLIEST = "#4d7c0f"
MAX_IMAGE_SIDE = 768  # with so few colours, this keeps a file under 1 MB
_TONES = 16  # from all rock to all open
_SHADES = 8


def shades_of(passable: NDArray[np.bool_], costs: NDArray[Any]) -> NDArray[np.uint8]:
    """A shade for each cell, by the logarithm of its cost. Rock and free cells have 0."""
    shades = np.zeros(costs.shape, np.uint8)
    is_paid = passable & (costs > 0)
    if is_paid.any():
        logarithms = np.log(costs[is_paid], dtype=np.float64)
        first_shade = 0 if np.array_equal(is_paid, passable) else 1
        # The margin keeps the dearest cell below _SHADES, and the range from being empty.
        whole_range = logarithms.min(), logarithms.max() + 1e-9
        shades[is_paid] = np.interp(logarithms, whole_range, (first_shade, _SHADES))
    return shades


def image_from_above(
    passable: NDArray[np.bool_], shades: NDArray[np.uint8] | None, width: int, height: int
) -> str:
    """An SVG element of that size. The picture must declare the xlink namespace."""
    open_counts = _block_sums(passable)
    # A volume may be nearly all rock, or nearly all open, under every pixel. So its contrast is
    # stretched over the counts that occur.
    block = passable.size // open_counts.size
    is_stretched = len(passable) > 1 and open_counts.min() < open_counts.max()
    counts = (open_counts.min(), open_counts.max()) if is_stretched else (0, block)
    colours = _SHADES * np.interp(open_counts, counts, (0, _TONES - 1)).round()
    if shades is not None:
        colours += _block_sums(shades) // np.maximum(open_counts, 1)
    image = Image.fromarray(colours.astype(np.uint8))
    image.putpalette(_palette())
    png = BytesIO()
    image.save(png, "PNG")
    # SVG 1.1 readers know only xlink:href. Each reader takes the last hint against blurring that
    # it knows: Chromium has only `pixelated`, and CairoSVG, which skips none, only `optimizeSpeed`.
    return (
        f'<image width="{width}" height="{height}" preserveAspectRatio="none"'
        ' image-rendering="optimizeSpeed"'
        ' style="image-rendering:pixelated;image-rendering:optimizeSpeed"'
        f' xlink:href="data:image/png;base64,{b64encode(png.getvalue()).decode()}"/>'
    )


def _block_sums(values: NDArray[Any]) -> NDArray[np.int64]:
    """For each pixel, the sum over its block. Incomplete blocks are left out."""
    levels, rows, columns = values.shape
    high, wide = ceil(rows / MAX_IMAGE_SIDE), ceil(columns / MAX_IMAGE_SIDE)
    whole = values[:, : rows - rows % high, : columns - columns % wide]
    blocks = whole.reshape(levels, rows // high, high, columns // wide, wide)
    return np.asarray(blocks.sum(axis=(0, 2, 4), dtype=np.int64))


def _palette() -> bytes:
    """RGB colours, in which a tone and a shade have the index `tone * _SHADES + shade`."""
    rock, floor, costliest = (list(bytes.fromhex(each[1:])) for each in (ROCK, FLOOR, COSTLIEST))
    open_colours = np.linspace(floor, costliest, _SHADES)
    return bytes(np.linspace(rock, open_colours, _TONES).round().astype(np.uint8))
