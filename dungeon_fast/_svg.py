"""Draws a dungeon as SVG. Nothing that a user wrote, such as a file name, goes into it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise

from ._scene import Scene

_ROCK, _FLOOR, _REACHED, _INK = "#4b5563", "#f5f1e8", "#9fd3f0", "#1f2937"
_ROUTE, _START, _EXIT, _STAIRS = "#e8710a", "#15803d", "#c81e1e", "#6d28d9"
_MARGIN, _HEADING, _LABEL, _LEGEND = 16, 28, 22, 30  # pixels
_NARROWEST, _ROOMY, _WIDEST = 340, 960, 1600
_OUTLINE_POINTS = 1000  # of a route that is too large to draw

# Signs fill a cell of side 1 around the origin.
_DOWN = f'<path d="M-.42-.34H.42L0 .42Z" fill="{_STAIRS}"/>'
_UP = f'<path d="M-.42 .34H.42L0-.42Z" fill="{_STAIRS}"/>'
_LANDING = f'<circle r=".27" fill="#fff" stroke="{_STAIRS}" stroke-width=".14"/>'


def draw_svg(scene: Scene) -> str:
    parts, width, height = _draw_levels(scene) if scene.letters else _draw_outline(scene)
    title = f"{scene.size}: {scene.verdict}"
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

    marks = _route_marks(scene)
    parts = []
    for level in range(levels):
        x = _MARGIN + level % across * step_x
        y = _HEADING + _LABEL + level // across * step_y
        lines = scene.level(level)
        parts += [
            f'<text x="{x}" y="{y - 5}">level {level}</text>',
            f'<g transform="translate({x} {y}) scale({side})">',
            f'<rect width="{columns}" height="{rows}" fill="{_FLOOR}" stroke="{_ROCK}"'
            f' stroke-width="{1 / side:.3f}"/>',
            _area(lines, "#", _ROCK) + _area(lines, "*", _REACHED),
            '<g transform="translate(.5 .5)">',
            *marks[level],
            *_ends(lines, max(1, 16 / side)),
            "</g></g>",
        ]
    bottom = _HEADING + -(-levels // across) * step_y
    parts += _legend(scene, bottom + _LEGEND // 2)
    return parts, max(_NARROWEST, _MARGIN + across * step_x), bottom + _LEGEND + 4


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
    if len(ends) > 16:
        return [_placed(_area(lines, "S", _START) + _area(lines, "E", _EXIT), -0.5, -0.5)]
    return [_placed(_badge(end[0]), end.start(), row, scale) for end, row in ends]


def _route_marks(scene: Scene) -> list[list[str]]:
    """For each level: the route's stretches on it, then the signs where it comes and goes."""
    marks: list[list[str]] = [[] for _ in range(scene.shape[0])]
    stretches = [list(cells) for _, cells in groupby(scene.route, lambda cell: cell[0])]
    for stretch in stretches:
        if len(stretch) > 1:
            marks[stretch[0][0]].append(_line(((x, y) for _, y, x in stretch), 0.3))
    for stretch, following in pairwise(stretches):
        (level, row, column), next_level = stretch[-1], following[0][0]
        if stretch[-1] != scene.route[0]:  # the start's badge would cover it
            marks[level].append(_placed(_DOWN if next_level > level else _UP, column, row))
        if len(following) > 1:
            marks[next_level].append(_placed(_LANDING, column, row))
    return marks


def _legend(scene: Scene, y: int) -> list[str]:
    entries = []
    if "*" in scene.letters:
        entries = [(f'<path d="M-.4-.4h.8v.8h-.8z" fill="{_REACHED}"/>', "reachable")]
    elif scene.route:
        entries = [(_line([(-0.5, 0), (0.5, 0)], 0.3), "route")]
        if len({cell[0] for cell in scene.route}) > 1:
            entries += [(_DOWN, "down"), (_UP, "up"), (_LANDING, "arrives")]
    return [
        _placed(sign, x + 8, y, 16) + f'<text x="{x + 21}" y="{y + 4}">{meaning}</text>'
        for x, (sign, meaning) in zip(range(_MARGIN, _NARROWEST, 76), entries, strict=False)
    ]


def _draw_outline(scene: Scene) -> tuple[list[str], int, int]:
    """For a large dungeon: no rock, and only a sample of the route, seen from above."""
    _, rows, columns = scene.shape
    note = "Too large to draw." + " The route, seen from above:" * bool(scene.route)
    parts = [f'<text x="{_MARGIN}" y="{_HEADING + _LABEL - 5}">{note}</text>']
    top, longest = _HEADING + _LABEL + 8, 480
    if not scene.route:
        return parts, longest + 2 * _MARGIN, top
    width, height = (max(24, longest * side // max(rows, columns)) for side in (columns, rows))
    sample = [*scene.route[:: len(scene.route) // _OUTLINE_POINTS + 1], scene.route[-1]]
    points = [
        (round(_MARGIN + (x + 0.5) * width / columns), round(top + (y + 0.5) * height / rows))
        for _, y, x in sample
    ]
    parts += [
        f'<rect x="{_MARGIN}" y="{top}" width="{width}" height="{height}" fill="{_FLOOR}"/>',
        _line(points, 2),
        _placed(_badge("S"), *points[0], 18),
        _placed(_badge("E"), *points[-1], 18),
    ]
    return parts, longest + 2 * _MARGIN, top + height + _MARGIN
