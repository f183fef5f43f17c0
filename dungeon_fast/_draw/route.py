"""Draws a route as SVG: its line, and the symbols where it changes level.

A *stroke* is an unbroken part of the line. Where a move crosses a seam, the join of the two edges
of an axis that wraps, the line runs half a move out to one edge and comes back in from the other.
At one of a scene's `jumps`, it stops at the cell before and goes on from the cell after.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import Scene

Stroke = NDArray[Any]  # rows of level, row and column; whole numbers are the centres of cells

_WIDTH = 0.3  # in cells
_WIDTH_FROM_ABOVE = 2.5  # in pixels
# These keep a file under 1 MB.
_MOST_POINTS = 12000  # in the view from above, beside the ends of its strokes
_MOST_STROKES = 4000  # in that view
_MOST_STAIRS = 1500  # later changes of level get no symbols

# A symbol fills a square of side 1 that is centred on the origin. The legend shows these too.
_PEN = 'fill="none" stroke="#e8710a" stroke-width="{}" stroke-linejoin="round"'
ROUTE = f'<polyline points="-0.5,0 0.5,0" {_PEN.format(_WIDTH)}/>'
DOWN = '<path d="M-.42-.34H.42L0 .42Z" fill="#6d28d9"/>'
UP = '<path d="M-.42 .34H.42L0-.42Z" fill="#6d28d9"/>'
ARRIVAL = '<circle r=".27" fill="#fff" stroke="#6d28d9" stroke-width=".14"/>'


def placed(symbol: str, x: float, y: float, scale: float = 1) -> str:
    return f'<g transform="translate({x:g} {y:g}) scale({scale:.3g})">{symbol}</g>'


def route_by_level(scene: Scene) -> list[list[str]]:
    """For each level: the route's lines on it, then symbols where the route leaves and arrives."""
    route = scene.route
    steps, is_break = _steps_of(scene)
    is_stairs = steps[:, 0] != 0
    by_level: list[list[Stroke]] = [[] for _ in scene.passable]
    for stroke in _strokes(scene, steps * ~is_stairs[:, None], is_break | is_stairs):
        by_level[int(stroke[0, 0])].append(stroke)
    is_in_many_parts = scene.jumps is not None or is_break.any() or is_stairs.sum() > _MOST_STAIRS
    elements = [_lines(strokes, _WIDTH, bool(is_in_many_parts)) for strokes in by_level]

    for move in np.flatnonzero(is_stairs)[:_MOST_STAIRS]:
        (level, row, column), (next_level, next_row, next_column) = route[move : move + 2]
        if move > 0:  # the start's badge would cover the symbol
            elements[level].append(placed(DOWN if steps[move, 0] > 0 else UP, column, row))
        # A lone cell straight above or below gets the next stairs, or the exit's badge, instead.
        is_lone = is_stairs[move + 1 : move + 2].all()
        if not is_lone or (next_row, next_column) != (row, column):
            elements[next_level].append(placed(ARRIVAL, next_column, next_row))
    return elements


def route_from_above(scene: Scene, width: int, height: int) -> list[str]:
    """The line through evenly spaced cells of the route, over an image of that size."""
    steps, is_break = _steps_of(scene)
    if scene.jumps is None:
        is_break = (steps != np.diff(scene.route, axis=0))[:, 1:].any(axis=1)  # not between levels
    stride = len(scene.route) // _MOST_POINTS + 1
    strokes = _strokes(scene, steps, is_break, stride, _MOST_STROKES)
    in_pixels = [pixels_of(stroke, scene, width, height) for stroke in strokes]
    return _lines(in_pixels, _WIDTH_FROM_ABOVE, is_in_many_parts=bool(is_break.any()))


def pixels_of(points: Stroke, scene: Scene, width: int, height: int) -> Stroke:
    """Where points lie in the view from above."""
    return np.asarray(((points + 0.5) * (1, height, width) / scene.passable.shape).round())


def _steps_of(scene: Scene) -> tuple[NDArray[Any], NDArray[np.bool_]]:
    """What each move adds to a cell, if it were not for seams; and whether the line breaks."""
    steps = np.diff(scene.route, axis=0)
    if scene.jumps is not None:
        return steps, scene.jumps
    crosses = abs(steps) > 1  # on a side of 2 the cells are neighbours either way
    return np.where(crosses, -np.sign(steps), steps), np.asarray(crosses.any(axis=1))


def _strokes(
    scene: Scene,
    steps: NDArray[Any],
    is_cut: NDArray[np.bool_],
    stride: int = 1,
    most: int = 1 << 30,
) -> list[Stroke]:
    """The route between its cut moves. At a seam, each side has half of such a move's step."""
    route = scene.route
    bounds = [0, *(np.flatnonzero(is_cut) + 1).tolist(), len(route)] if len(route) else []
    strokes = []
    for first, end in list(pairwise(bounds))[:: len(bounds) // most + 1]:
        points = [route[first : end - 1 : stride], route[end - 1 : end]]
        if scene.jumps is None and first > 0 and steps[first - 1].any():
            points.insert(0, route[first, None] - steps[first - 1] / 2)
        if scene.jumps is None and end < len(route) and steps[end - 1].any():
            points.append(route[end - 1, None] + steps[end - 1] / 2)
        strokes.append(np.concatenate(points))
    return [stroke for stroke in strokes if len(stroke) > 1]


def _lines(strokes: list[Stroke], width: float, is_in_many_parts: bool) -> list[str]:
    texts = [" ".join(f"{x:g},{y:g}" for _, y, x in stroke.tolist()) for stroke in strokes]
    if is_in_many_parts and texts:  # an element for each could take megabytes
        return [f'<path d="M{"M".join(texts)}" {_PEN.format(width)}/>']
    return [f'<polyline points="{text}" {_PEN.format(width)}/>' for text in texts]
