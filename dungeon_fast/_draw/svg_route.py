"""Draws a route as SVG: its line, and the symbols where it changes level."""

from __future__ import annotations

from itertools import groupby, pairwise

from .._cells import Cell, Shape
from .scene import Scene
from .seams import (
    Point,
    Stroke,
    crosses_seam,
    sampled_strokes,
    step_between,
    strokes_between,
    strokes_through,
)
from .svg_shapes import placed

_ROUTE_COLOUR = "#e8710a"
_STAIRS_COLOUR = "#6d28d9"

_WIDTH = 0.3  # in cells
_WIDTH_FROM_ABOVE = 2.5  # in pixels

# These keep a file under 1 MB.
_MAX_POINTS = 12000  # in the view from above
_MAX_MARKED_SEGMENTS = 1500  # later changes of level get no symbols


def _polyline(stroke: Stroke, width: float) -> str:
    return f'<polyline points="{_coordinates(stroke)}" {_pen(width)}/>'


def _path(strokes: list[Stroke], width: float) -> str:
    """Many strokes in one element. An element for each could take megabytes."""
    commands = "".join(f"M{_coordinates(stroke)}" for stroke in strokes)
    return f'<path d="{commands}" {_pen(width)}/>'


def _coordinates(stroke: Stroke) -> str:
    return " ".join(f"{x:g},{y:g}" for x, y in stroke)


def _pen(width: float) -> str:
    return f'fill="none" stroke="{_ROUTE_COLOUR}" stroke-width="{width}" stroke-linejoin="round"'


# The symbols, which the legend shows too.
ROUTE = _polyline([(-0.5, 0), (0.5, 0)], _WIDTH)
DOWN = f'<path d="M-.42-.34H.42L0 .42Z" fill="{_STAIRS_COLOUR}"/>'
UP = f'<path d="M-.42 .34H.42L0-.42Z" fill="{_STAIRS_COLOUR}"/>'
ARRIVAL = f'<circle r=".27" fill="#fff" stroke="{_STAIRS_COLOUR}" stroke-width=".14"/>'


def route_by_level(route: list[Cell], jumps: list[int] | None, shape: Shape) -> list[list[str]]:
    """For each level: the route's lines on it, then symbols where the route leaves and arrives."""
    levels, _, _ = shape
    # A segment is a part of the route that stays on one level.
    segments = [list(cells) for _, cells in groupby(route, key=lambda cell: cell[0])]
    strokes_by_level: list[list[Stroke]] = [[] for _ in range(levels)]
    before_jumps = {route[position] for position in jumps or ()}
    for segment in segments:
        level, _, _ = segment[0]
        if jumps is not None:
            strokes_by_level[level] += strokes_between(segment, before_jumps)
        elif len(segment) > 1:
            strokes_by_level[level] += strokes_through(segment)

    is_broken = bool(jumps) or any(crosses_seam(*move) for move in pairwise(route))
    is_in_many_parts = is_broken or len(segments) > _MAX_MARKED_SEGMENTS
    elements = []
    for strokes in strokes_by_level:
        if is_in_many_parts and strokes:
            elements.append([_path(strokes, _WIDTH)])
        else:
            elements.append([_polyline(stroke, _WIDTH) for stroke in strokes])

    for segment, following in pairwise(segments[:_MAX_MARKED_SEGMENTS]):
        level, row, column = segment[-1]
        next_level, next_row, next_column = following[0]
        if segment[-1] != route[0]:  # the start's badge would cover the symbol
            descent = step_between(level, next_level) if jumps is None else next_level - level
            stairs = DOWN if descent > 0 else UP
            elements[level].append(placed(stairs, column, row))
        # A lone cell straight above or below gets the next stairs, or the exit's badge, instead.
        if len(following) > 1 or (next_row, next_column) != (row, column):
            elements[next_level].append(placed(ARRIVAL, next_column, next_row))
    return elements


def route_from_above(scene: Scene, width: int, height: int) -> str:
    """The line of the route, over an image of `width` by `height` pixels."""
    strokes: list[Stroke] = []
    for stroke in sampled_strokes(scene.route, scene.jumps, scene.shape, _MAX_POINTS):
        strokes.append([pixel_of(point, scene.shape, width, height) for point in stroke])
    if len(strokes) > 1:
        return _path(strokes, _WIDTH_FROM_ABOVE)
    return _polyline(strokes[0], _WIDTH_FROM_ABOVE)


def pixel_of(point: Point, shape: Shape, width: int, height: int) -> tuple[int, int]:
    """Where a point lies in the view from above."""
    _, rows, columns = shape
    x, y = point
    return round((x + 0.5) * width / columns), round((y + 0.5) * height / rows)
