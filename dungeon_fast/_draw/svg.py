"""Draws a grid as SVG, under a title and above a legend.

A small grid gets a panel for each level, drawn cell by cell. A large one is seen from above, as
one embedded PNG. No text from the user, such as a file name, goes in, so nothing needs escaping.

A pixel of that PNG stands for a block of cells: a few rows and columns, through all levels. Its
*tone* is how much of the block is open, and its *shade* is the mean cost of the open cells.
"""

from __future__ import annotations

import re
from base64 import b64encode
from io import BytesIO
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from . import REACHED, Cells, Scene, format_shape, is_drawable
from .route import ARRIVAL, DOWN, ROUTE, UP, pixels_of, placed, route_by_level, route_from_above

_END_COLOURS = {"S": "#15803d", "E": "#c81e1e"}
_TEXT_COLOUR = "#1f2937"
_REACHED_COLOUR = "#9fd3f0"

# The layout, in pixels.
_MARGIN = 16
_TITLE_HEIGHT = 28
_LABEL_HEIGHT = 22
_LEGEND_HEIGHT = 30
_LEGEND_ENTRY_WIDTH = 76  # at least; a long caption gets more
_CHARACTER_WIDTH = 7  # an estimate, since the viewer chooses the font
_SYMBOL_SIZE = 16  # in the legend, and the least for a badge in a panel
_MIN_PICTURE_WIDTH = 340  # room for the title and the legend
_COMFORTABLE_WIDTH = 960  # panels fill this width before they wrap
_MAX_WIDTH = 1600
_ASPECT_RATIO = 1.6  # of all panels together, if the two widths above allow it
_MIN_PANEL_WIDTH = 52  # room for the label
_PANEL_ROW_GAP = 6
_MIN_IMAGE_SIDE = 24  # in the view from above, as is the next
_BADGE_SIZE_FROM_ABOVE = 20
_MAX_BADGES = 16

ROCK = "#4b5563"
FLOOR = "#f5f1e8"  # an open cell; in a terrain, one of the lowest cost
COSTLIEST = "#4d7c0f"
MAX_IMAGE_SIDE = 768  # with so few colours, this keeps a file under 1 MB
_TONES = 16  # from all rock to all open
_SHADES = 8


def draw_svg(scene: Scene) -> str:
    shades = None if scene.costs is None else shades_of(scene.passable, scene.costs)
    draw = _draw_levels if is_drawable(scene.passable.shape) else _draw_from_above
    elements, width, height = draw(scene, shades)
    title = f"{format_shape(scene.passable.shape)}: {scene.verdict}"
    has_images = shades is not None or draw is _draw_from_above
    xlink = ' xmlns:xlink="http://www.w3.org/1999/xlink"' if has_images else ""
    # The style lets a picture shrink in a narrow page. CairoSVG would take `height:auto` for 0.
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg"{xlink} width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" style="max-width:100%;block-size:auto"'
            f' font-family="sans-serif" font-size="12" fill="{_TEXT_COLOUR}" role="img">',
            f"<title>{title}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            f'<text x="{_MARGIN}" y="{_TITLE_HEIGHT - 2}" font-size="14" font-weight="bold">'
            f"{title}</text>",
            *elements,
            "</svg>\n",
        ]
    )


def _draw_levels(scene: Scene, shades: NDArray[np.uint8] | None) -> tuple[list[str], int, int]:
    """A panel for each level. Returns the elements, and the picture's width and height."""
    levels, rows, columns = scene.passable.shape
    cell_size = _cell_size(max(rows, columns))
    panel_width = max(columns * cell_size, _MIN_PANEL_WIDTH) + _MARGIN
    panel_height = _LABEL_HEIGHT + rows * cell_size + _PANEL_ROW_GAP
    panels_per_row = _panels_per_row(levels, panel_width, panel_height)

    route_elements = route_by_level(scene)
    elements = []
    for level, letters in enumerate(scene.letters()):
        panel_row, panel_column = divmod(level, panels_per_row)
        x = _MARGIN + panel_column * panel_width
        y = _TITLE_HEIGHT + _LABEL_HEIGHT + panel_row * panel_height
        if shades is None:
            ground = _filled_cells(letters, "#", ROCK)
        else:  # an image with a pixel for each cell, to show the costs too
            ground = image_from_above(
                scene.passable[level, None], shades[level, None], columns, rows
            )
        elements += [
            f'<text x="{x}" y="{y - 5}">level {level}</text>',
            f'<g transform="translate({x} {y}) scale({cell_size})">',  # the unit is now a cell
            f'<rect width="{columns}" height="{rows}" fill="{FLOOR}" stroke="{ROCK}"'
            f' stroke-width="{1 / cell_size:.3f}"/>',
            ground + _filled_cells(letters, REACHED, _REACHED_COLOUR),
            '<g transform="translate(.5 .5)">',  # whole numbers are now the centres of cells
            *route_elements[level],
            *_starts_and_exits(letters, badge_scale=max(1, _SYMBOL_SIZE / cell_size)),
            "</g></g>",
        ]

    bottom = _TITLE_HEIGHT + ceil(levels / panels_per_row) * panel_height
    changes_level = len(set(scene.route[:, 0])) > 1
    elements += _legend(scene, bottom + _LEGEND_HEIGHT // 2, with_stairs=changes_level)
    min_width = _MIN_PICTURE_WIDTH
    if shades is not None:
        min_width += 3 * _LEGEND_ENTRY_WIDTH  # room for the two costs, whose captions can be long
    width = max(min_width, _MARGIN + panels_per_row * panel_width)
    return elements, width, bottom + _LEGEND_HEIGHT + 4


def _cell_size(longest_side: int) -> int:
    """Pixels for a cell, from 5 to 32. A panel grows only as its cells become hard to see."""
    in_small_panel = min(32, 300 // longest_side)
    in_large_panel = min(10, 1000 // longest_side)
    return max(5, in_small_panel, in_large_panel)


def _panels_per_row(levels: int, panel_width: int, panel_height: int) -> int:
    for_aspect_ratio = round((_ASPECT_RATIO * levels * panel_height / panel_width) ** 0.5)
    wanted = max(for_aspect_ratio, _COMFORTABLE_WIDTH // panel_width)
    allowed = min(levels, _MAX_WIDTH // panel_width)
    return max(1, min(wanted, allowed))


def _starts_and_exits(letters: NDArray[np.str_], badge_scale: float) -> list[str]:
    """A badge for each, or just coloured cells if so many badges would hide the level."""
    ends = np.argwhere((letters == "S") | (letters == "E"))
    if len(ends) > _MAX_BADGES:
        cells = "".join(_filled_cells(letters, *end) for end in _END_COLOURS.items())
        return [placed(cells, -0.5, -0.5)]  # back from the cells' centres to their corners
    return [placed(_badge(letters[row, column]), column, row, badge_scale) for row, column in ends]


def _draw_from_above(scene: Scene, shades: NDArray[np.uint8] | None) -> tuple[list[str], int, int]:
    """All levels as one image. Returns the elements, and the picture's width and height."""
    levels, rows, columns = scene.passable.shape
    top = _TITLE_HEIGHT + _LABEL_HEIGHT + 4
    width = max(_MIN_IMAGE_SIDE, MAX_IMAGE_SIDE * columns // max(rows, columns))
    height = max(_MIN_IMAGE_SIDE, MAX_IMAGE_SIDE * rows // max(rows, columns))

    def badges(letter: str, cells: Cells) -> list[str]:
        centres = pixels_of(cells[:_MAX_BADGES], scene, width, height)
        return [placed(_badge(letter), x, y, _BADGE_SIZE_FROM_ABOVE) for _, y, x in centres]

    # Of several starts and exits, only the two that a route joins get badges.
    has_route = len(scene.route) > 0
    note = "All levels from above: the darker, the more rock." if levels > 1 else ""
    bottom = top + height
    elements = [
        f'<text x="{_MARGIN}" y="{top - 9}">{note}</text>',
        f'<g transform="translate({_MARGIN} {top})">',
        image_from_above(scene.passable, shades, width, height),
        *route_from_above(scene, width, height),
        *badges("S", scene.route[:1] if has_route else scene.starts),
        *badges("E", scene.route[-1:] if has_route else scene.exits),
        "</g>",
        *_legend(scene, bottom + _LEGEND_HEIGHT // 2 + 4, with_stairs=False),
    ]
    return elements, max(width + 2 * _MARGIN, _MIN_PICTURE_WIDTH), bottom + _LEGEND_HEIGHT + 8


def _legend(scene: Scene, y: int, *, with_stairs: bool) -> list[str]:
    """One line of symbols and captions, centred on the height `y`."""
    entries = []
    if scene.reached is not None and REACHED in scene.letters():
        entries.append((_swatch(_REACHED_COLOUR), "reachable"))
    elif len(scene.route) > 0:
        entries.append((ROUTE, "route"))
        if with_stairs:
            entries += [(DOWN, "down"), (UP, "up"), (ARRIVAL, "arrives")]
    if scene.costs is not None and scene.passable.any():
        costs = scene.costs[scene.passable]
        entries.append((_swatch(FLOOR), f"cost {costs.min():.2g}"))
        entries.append((_swatch(COSTLIEST), f"cost {costs.max():.2g}"))

    gap = 5  # pixels before and after a caption
    elements = []
    x = _MARGIN
    for symbol, caption in entries:
        icon = placed(symbol, x + _SYMBOL_SIZE // 2, y, _SYMBOL_SIZE)
        caption_x = x + _SYMBOL_SIZE + gap
        elements.append(f'{icon}<text x="{caption_x}" y="{y + 4}">{caption}</text>')
        caption_end = caption_x + _CHARACTER_WIDTH * len(caption)
        x = max(x + _LEGEND_ENTRY_WIDTH, caption_end + gap)
    return elements


def _filled_cells(letters: NDArray[np.str_], letter: str, colour: str) -> str:
    """One path over all cells that hold `letter`, with a rectangle for each run within a row."""
    rectangles = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, line in enumerate(letters.tolist())
        for run in re.finditer(f"[{letter}]+", "".join(line))
    )
    return rectangles and f'<path d="{rectangles}" fill="{colour}" shape-rendering="crispEdges"/>'


def _badge(letter: str) -> str:
    """The symbol for a start or an exit: "S" or "E" on a disc."""
    return (
        f'<circle r=".44" fill="{_END_COLOURS[letter]}"/><text y="6"'
        ' transform="scale(.036)" font-size="17" font-weight="bold" text-anchor="middle"'
        f' fill="#fff">{letter}</text>'
    )


def _swatch(colour: str) -> str:
    return f'<path d="M-.4-.4h.8v.8h-.8z" fill="{colour}"/>'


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
