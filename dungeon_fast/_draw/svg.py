"""Draws a grid as SVG, under a title and above a legend.

A small grid gets a panel for each level, drawn cell by cell. A large one is seen from above, as
one embedded PNG. No text from the user, such as a file name, goes in, so nothing needs escaping.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import ceil

from .._cells import cell_at
from .raster import COSTLIEST, FLOOR, ROCK, png_from_above
from .scene import REACHED, Scene, format_shape, is_drawable
from .svg_route import ARRIVAL, DOWN, ROUTE, UP, pixel_of, route_by_level, route_from_above
from .svg_shapes import END_COLOURS, badge, filled_cells, image, placed, swatch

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

# These keep a file under 1 MB.
_MAX_IMAGE_SIDE = 768
_MAX_BADGES = 16


def draw_svg(scene: Scene) -> str:
    if is_drawable(scene.shape):
        elements, width, height = _draw_levels(scene)
    else:
        elements, width, height = _draw_from_above(scene)
    title = f"{format_shape(scene.shape)}: {scene.verdict}"
    # The style lets a picture shrink in a narrow page. CairoSVG would take `height:auto` for 0.
    return "\n".join(
        [
            f'<svg {_namespaces(elements)} width="{width}" height="{height}"'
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


def _namespaces(elements: list[str]) -> str:
    """The root's declarations. Only an embedded image needs xlink."""
    declarations = 'xmlns="http://www.w3.org/2000/svg"'
    if any("xlink:href" in element for element in elements):
        declarations += ' xmlns:xlink="http://www.w3.org/1999/xlink"'
    return declarations


def _draw_levels(scene: Scene) -> tuple[list[str], int, int]:
    """A panel for each level. Returns the elements, and the picture's width and height."""
    levels, rows, columns = scene.shape
    cell_size = _cell_size(max(rows, columns))
    panel_width = max(columns * cell_size, _MIN_PANEL_WIDTH) + _MARGIN
    panel_height = _LABEL_HEIGHT + rows * cell_size + _PANEL_ROW_GAP
    panels_per_row = _panels_per_row(levels, panel_width, panel_height)

    route = [cell_at(index, scene.shape) for index in scene.route]
    route_elements = route_by_level(route, scene.jumps, scene.shape)
    elements = []
    for level in range(levels):
        panel_row, panel_column = divmod(level, panels_per_row)
        x = _MARGIN + panel_column * panel_width
        y = _TITLE_HEIGHT + _LABEL_HEIGHT + panel_row * panel_height
        letters = scene.level(level)
        elements += [
            f'<text x="{x}" y="{y - 5}">level {level}</text>',
            f'<g transform="translate({x} {y}) scale({cell_size})">',  # the unit is now a cell
            f'<rect width="{columns}" height="{rows}" fill="{FLOOR}" stroke="{ROCK}"'
            f' stroke-width="{1 / cell_size:.3f}"/>',
            _background(scene, level) + filled_cells(letters, REACHED, _REACHED_COLOUR),
            '<g transform="translate(.5 .5)">',  # whole numbers are now the centres of cells
            *route_elements[level],
            *_starts_and_exits(letters, badge_scale=max(1, _SYMBOL_SIZE / cell_size)),
            "</g></g>",
        ]

    bottom = _TITLE_HEIGHT + ceil(levels / panels_per_row) * panel_height
    changes_level = len({level for level, _, _ in route}) > 1
    elements += _legend(scene, bottom + _LEGEND_HEIGHT // 2, with_stairs=changes_level)
    min_width = _MIN_PICTURE_WIDTH
    if scene.shades:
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


def _background(scene: Scene, level: int) -> str:
    """A level's rock. A terrain's is an image with a pixel for each cell, to show costs too."""
    if not scene.shades:
        return filled_cells(scene.level(level), "#", ROCK)
    _, rows, columns = scene.shape
    cells = slice(level * rows * columns, (level + 1) * rows * columns)
    png = png_from_above(
        scene.mask[cells], scene.shades[cells], (1, rows, columns), _MAX_IMAGE_SIDE
    )
    return image(png, columns, rows)


def _starts_and_exits(letters: list[str], badge_scale: float) -> list[str]:
    """A badge for each, or just coloured cells if so many badges would hide the level."""
    ends = []
    for row, line in enumerate(letters):
        for match in re.finditer("[SE]", line):
            ends.append((match[0], match.start(), row))
    if len(ends) > _MAX_BADGES:
        starts = filled_cells(letters, "S", END_COLOURS["S"])
        exits = filled_cells(letters, "E", END_COLOURS["E"])
        return [placed(starts + exits, -0.5, -0.5)]  # back from the cells' centres to corners
    return [placed(badge(letter), column, row, badge_scale) for letter, column, row in ends]


def _draw_from_above(scene: Scene) -> tuple[list[str], int, int]:
    """All levels as one image. Returns the elements, and the picture's width and height."""
    levels, rows, columns = scene.shape
    top = _TITLE_HEIGHT + _LABEL_HEIGHT + 4
    longest_side = max(rows, columns)
    width = max(_MIN_IMAGE_SIDE, _MAX_IMAGE_SIDE * columns // longest_side)
    height = max(_MIN_IMAGE_SIDE, _MAX_IMAGE_SIDE * rows // longest_side)

    def centre_of(index: int) -> tuple[int, int]:
        _, row, column = cell_at(index, scene.shape)
        return pixel_of((column, row), scene.shape, width, height)

    def badges(letter: str, indices: Sequence[int]) -> list[str]:
        centres = map(centre_of, indices[:_MAX_BADGES])
        return [placed(badge(letter), x, y, _BADGE_SIZE_FROM_ABOVE) for x, y in centres]

    if scene.route:
        # Of several starts and exits, only the two that the route joins get badges.
        starts: Sequence[int] = [scene.route[0]]
        exits: Sequence[int] = [scene.route[-1]]
        line = route_from_above(scene, width, height)
    else:
        starts = scene.starts
        exits = scene.exits
        line = ""

    note = "All levels from above: the darker, the more rock." if levels > 1 else ""
    png = png_from_above(scene.mask, scene.shades, scene.shape, _MAX_IMAGE_SIDE)
    bottom = top + height
    elements = [
        f'<text x="{_MARGIN}" y="{top - 9}">{note}</text>',
        f'<g transform="translate({_MARGIN} {top})">',
        image(png, width, height),
        line,
        *badges("S", starts),
        *badges("E", exits),
        "</g>",
        *_legend(scene, bottom + _LEGEND_HEIGHT // 2 + 4, with_stairs=False),
    ]
    return elements, max(width + 2 * _MARGIN, _MIN_PICTURE_WIDTH), bottom + _LEGEND_HEIGHT + 8


def _legend(scene: Scene, y: int, *, with_stairs: bool) -> list[str]:
    """One line of symbols and captions, centred on the height `y`."""
    entries = []
    if REACHED in scene.letters:
        entries.append((swatch(_REACHED_COLOUR), "reachable"))
    elif scene.route:
        entries.append((ROUTE, "route"))
        if with_stairs:
            entries += [(DOWN, "down"), (UP, "up"), (ARRIVAL, "arrives")]
    if scene.shades:
        lowest, highest = scene.cost_range
        entries.append((swatch(FLOOR), f"cost {lowest:.2g}"))
        entries.append((swatch(COSTLIEST), f"cost {highest:.2g}"))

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
