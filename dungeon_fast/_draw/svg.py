"""Draws a dungeon as SVG. Nothing that a user wrote, such as a file name, goes into it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise

from .._base.shape import Cell, cell_at
from .raster import DEAREST, FLOOR, ROCK, from_above
from .scene import Scene, is_drawable, size_of

_REACHED, _INK = "#9fd3f0", "#1f2937"
_ROUTE, _START, _EXIT, _STAIRS = "#e8710a", "#15803d", "#c81e1e", "#6d28d9"
_MARGIN, _HEADING, _LABEL, _LEGEND, _ENTRY = 16, 28, 22, 30, 76  # pixels
_NARROWEST, _ROOMY, _WIDEST = 340, 960, 1600
# A large grid is seen from above. These keep its file under 1 MB.
_MOST_PIXELS, _MOST_POINTS, _MOST_BADGES = 768, 12000, 16
_MOST_SIGNS = 1500  # where a route changes levels

# Signs fill a cell of side 1 around the origin.
_DOWN = f'<path d="M-.42-.34H.42L0 .42Z" fill="{_STAIRS}"/>'
_UP = f'<path d="M-.42 .34H.42L0-.42Z" fill="{_STAIRS}"/>'
_LANDING = f'<circle r=".27" fill="#fff" stroke="{_STAIRS}" stroke-width=".14"/>'


def draw_svg(scene: Scene) -> str:
    parts, width, height = (_draw_levels if is_drawable(scene.shape) else _draw_from_above)(scene)
    title = f"{size_of(scene.shape)}: {scene.verdict}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            f' viewBox="0 0 {width} {height}" style="max-width:100%;height:auto"'
            f' font-family="sans-serif" font-size="12" fill="{_INK}" role="img">',
            f"<title>{title}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            f'<text x="{_MARGIN}" y="{_HEADING - 2}" font-size="14" font-weight="bold">'
            f"{title}</text>",
            *parts,
            "</svg>\n",
        ]
    )


def _draw_levels(scene: Scene) -> tuple[list[str], int, int]:
    levels, rows, columns = scene.shape
    side = max(5, min(32, 300 // max(rows, columns)), min(10, 1000 // max(rows, columns)))
    step_x, step_y = max(columns * side, 52) + _MARGIN, rows * side + _LABEL + 6
    across = round((1.6 * levels * step_y / step_x) ** 0.5)  # a little wider than high
    across = max(1, min(max(across, _ROOMY // step_x), levels, _WIDEST // step_x))

    route = [cell_at(index, scene.shape) for index in scene.route]
    marks = _route_marks(route, levels)
    parts = []
    for level in range(levels):
        x = _MARGIN + level % across * step_x
        y = _HEADING + _LABEL + level // across * step_y
        lines = scene.level(level)
        parts += [
            f'<text x="{x}" y="{y - 5}">level {level}</text>',
            f'<g transform="translate({x} {y}) scale({side})">',
            f'<rect width="{columns}" height="{rows}" fill="{FLOOR}" stroke="{ROCK}"'
            f' stroke-width="{1 / side:.3f}"/>',
            _ground(scene, level) + _area(lines, "*", _REACHED),
            '<g transform="translate(.5 .5)">',
            *marks[level],
            *_ends(lines, max(1, 16 / side)),
            "</g></g>",
        ]
    bottom = _HEADING + -(-levels // across) * step_y
    parts += _legend(scene, route, bottom + _LEGEND // 2)
    narrowest = _NARROWEST + 3 * _ENTRY * bool(scene.shades)
    return parts, max(narrowest, _MARGIN + across * step_x), bottom + _LEGEND + 4


def _ground(scene: Scene, level: int) -> str:
    _, rows, columns = scene.shape
    if not scene.shades:
        return _area(scene.level(level), "#", ROCK)
    cells = slice(level * rows * columns, (level + 1) * rows * columns)
    pixels = from_above(scene.mask[cells], scene.shades[cells], (1, rows, columns), _MOST_PIXELS)
    return _image(pixels, columns, rows)


def _image(pixels: str, width: int, height: int) -> str:
    return (
        f'<image width="{width}" height="{height}" preserveAspectRatio="none"'
        f' image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="{pixels}"/>'
    )


def _area(lines: list[str], letter: str, colour: str) -> str:
    runs = "".join(
        f"M{run.start()} {row}h{len(run[0])}v1h-{len(run[0])}z"
        for row, line in enumerate(lines)
        for run in re.finditer(f"[{letter}]+", line)
    )
    return runs and f'<path d="{runs}" fill="{colour}" shape-rendering="crispEdges"/>'


def _line(points: Iterable[Sequence[float]], width: float) -> str:
    return (
        f'<polyline points="{" ".join(f"{x:g},{y:g}" for x, y in points)}" fill="none"'
        f' stroke="{_ROUTE}" stroke-width="{width}" stroke-linejoin="round"/>'
    )


def _placed(sign: str, x: float, y: float, scale: float = 1) -> str:
    return f'<g transform="translate({x:g} {y:g}) scale({scale:.3g})">{sign}</g>'


def _badge(letter: str) -> str:
    return (
        f'<circle r=".44" fill="{_START if letter == "S" else _EXIT}"/><text y="6"'
        ' transform="scale(.036)" font-size="17" font-weight="bold" text-anchor="middle"'
        f' fill="#fff">{letter}</text>'
    )


def _ends(lines: list[str], scale: float) -> list[str]:
    """Badges, or plain areas where there are so many that badges would hide the level."""
    ends = [(end, row) for row, line in enumerate(lines) for end in re.finditer("[SE]", line)]
    if len(ends) > _MOST_BADGES:
        return [_placed(_area(lines, "S", _START) + _area(lines, "E", _EXIT), -0.5, -0.5)]
    return [_placed(_badge(end[0]), end.start(), row, scale) for end, row in ends]


def _route_marks(route: list[Cell], levels: int) -> list[list[str]]:
    """For each level: the route's stretches on it, then the signs where it comes and goes."""
    marks: list[list[str]] = [[] for _ in range(levels)]
    stretches = [list(cells) for _, cells in groupby(route, lambda cell: cell[0])]
    for stretch in stretches:
        if len(stretch) > 1:
            marks[stretch[0][0]].append(_line(((x, y) for _, y, x in stretch), 0.3))
    for stretch, following in pairwise(stretches[:_MOST_SIGNS]):
        (level, row, column), next_level = stretch[-1], following[0][0]
        if stretch[-1] != route[0]:  # the start's badge would cover it
            marks[level].append(_placed(_DOWN if next_level > level else _UP, column, row))
        if len(following) > 1 or following[0][1:] != (row, column):
            marks[next_level].append(_placed(_LANDING, following[0][2], following[0][1]))
    return marks


def _swatch(colour: str) -> str:
    return f'<path d="M-.4-.4h.8v.8h-.8z" fill="{colour}"/>'


def _legend(scene: Scene, route: list[Cell], y: int) -> list[str]:
    entries = []
    if any(scene.minutes):
        entries = [(_swatch(_REACHED), "reachable")]
    elif scene.route:
        entries = [(_line([(-0.5, 0), (0.5, 0)], 0.3), "route")]
        if len({cell[0] for cell in route}) > 1:
            entries += [(_DOWN, "down"), (_UP, "up"), (_LANDING, "arrives")]
    if scene.shades:
        costs = zip((FLOOR, DEAREST), scene.cost_range, strict=True)
        entries += [(_swatch(colour), f"cost {cost:.2g}") for colour, cost in costs]
    widths = (max(_ENTRY, 7 * len(meaning) + 26) for _, meaning in entries)
    return [
        _placed(sign, x + 8, y, 16) + f'<text x="{x + 21}" y="{y + 4}">{meaning}</text>'
        for x, (sign, meaning) in zip(accumulate(widths, initial=_MARGIN), entries, strict=False)
    ]


def _draw_from_above(scene: Scene) -> tuple[list[str], int, int]:
    """For a large grid: its rock as pixels, and a sample of the route."""
    levels, rows, columns = scene.shape
    top = _HEADING + _LABEL + 4
    width, height = (max(24, _MOST_PIXELS * n // max(rows, columns)) for n in (columns, rows))

    def point(index: int) -> tuple[int, int]:
        _, row, column = cell_at(index, scene.shape)
        return round((column + 0.5) * width / columns), round((row + 0.5) * height / rows)

    sample = [*scene.route[:: len(scene.route) // _MOST_POINTS + 1], *scene.route[-1:]]
    starts, exits = (sample[:1], sample[-1:]) if sample else (scene.starts, scene.exits)
    note = "All levels from above: the darker, the more rock." * (levels > 1)
    parts = [
        f'<text x="{_MARGIN}" y="{top - 9}">{note}</text>',
        f'<g transform="translate({_MARGIN} {top})">',
        _image(from_above(scene.mask, scene.shades, scene.shape, _MOST_PIXELS), width, height),
        _line(map(point, sample), 2.5) if sample else "",
        *(_placed(_badge("S"), *point(index), 20) for index in starts[:_MOST_BADGES]),
        *(_placed(_badge("E"), *point(index), 20) for index in exits[:_MOST_BADGES]),
        "</g>",
        *_legend(scene, [], top + height + _LEGEND // 2 + 4),
    ]
    return parts, max(width + 2 * _MARGIN, _NARROWEST), top + height + _LEGEND + 8
