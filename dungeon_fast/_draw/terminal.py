"""Draws a dungeon for --show: one panel for each level, side by side, then a legend.

The drawing is ASCII and is complete without colour.
"""

from __future__ import annotations

from itertools import groupby

import numpy as np

from . import REACHED, Scene, format_shape, is_drawable

_ARROWS = "^v<>"
_SLASHES = "/\\"
_MARKS_ON_A_LEVEL = "\\^/", "< >", "/v\\"  # by the steps along the rows and columns, from -1
_ARRIVAL = "o"  # where the route arrives from another level
_LEGEND = {
    _ARROWS: "route",
    _SLASHES: "diagonal",
    "U": "up",
    "D": "down",
    _ARRIVAL: "arrives",
    REACHED: "reachable",
}
_ANSI_STYLES = {
    "#": "2",  # dim
    "S": "1;32",  # bold green
    "E": "1;31",  # bold red
    REACHED: "36",  # cyan
    **dict.fromkeys(_ARROWS + _SLASHES, "1;33"),  # bold yellow
    **dict.fromkeys(("U", "D", _ARRIVAL), "1;35"),  # bold magenta
}
_GUTTER = "   "  # between panels, and between the legend's entries
# A space between cells makes them look square, but only half as many panels fit in a line.
_MAX_SPACED_COLUMNS = 12

_Marks = list[list[list[str]]]  # the character for each cell, by level, row and column


def too_large_notice(shape: tuple[int, ...], width: int) -> str | None:
    """The line to print in place of the drawing, or None if that fits in `width` characters."""
    _, _, columns = shape
    if not is_drawable(shape):
        return f"({format_shape(shape)} is too large to draw)\n"
    if columns > width:
        return f"({format_shape(shape)} is too large to draw in {width} columns)\n"
    return None


def draw_text(scene: Scene, width: int, *, in_colour: bool) -> str:
    levels, rows, columns = scene.passable.shape
    marks = scene.letters().tolist()
    _mark_route(marks, scene)

    is_spaced = columns <= _MAX_SPACED_COLUMNS and 2 * columns <= width
    gap = " " if is_spaced else ""
    row_width = columns + (columns - 1) * len(gap)
    panel_width = max(row_width, len(f"level {levels - 1}"))
    panels_per_line = max(1, (width + len(_GUTTER)) // (panel_width + len(_GUTTER)))

    lines = []
    for first in range(0, levels, panels_per_line):
        shown = range(first, min(first + panels_per_line, levels))
        lines.append(_side_by_side([f"level {level}" for level in shown], panel_width))
        for row in range(rows):
            line = _side_by_side([gap.join(marks[level][row]) for level in shown], panel_width)
            lines.append(_coloured(line) if in_colour else line)
        lines.append("")
    lines += _legend(marks, width)
    return "\n".join(lines) + "\n"


def _mark_route(marks: _Marks, scene: Scene) -> None:
    """Mark each cell between the start and the exit with the move that leaves it.

    Where the route stops going up or down, the cell gets the mark of arrival instead.
    """
    steps = np.diff(scene.route, axis=0).tolist()
    moves = [
        ("U", _MARKS_ON_A_LEVEL[south + 1][east + 1], "D")[down + 1] for down, south, east in steps
    ]
    for cell, entering, leaving in zip(scene.route[1:], moves, moves[1:], strict=False):
        level, row, column = cell
        arrives = entering in "UD" and leaving not in "UD"
        marks[level][row][column] = _ARRIVAL if arrives else leaving


def _side_by_side(texts: list[str], panel_width: int) -> str:
    return _GUTTER.join([text.ljust(panel_width) for text in texts]).rstrip()


def _legend(marks: _Marks, width: int) -> list[str]:
    """Lines that explain only the marks in use, wrapped to `width`."""
    used = {mark for level in marks for row in level for mark in row}
    lines: list[str] = []
    for symbols, meaning in _LEGEND.items():
        if used.isdisjoint(symbols):
            continue
        entry = f"{symbols} {meaning}"
        if lines and len(lines[-1] + _GUTTER + entry) <= width:
            lines[-1] += _GUTTER + entry
        else:
            lines.append(entry)
    return lines


def _coloured(line: str) -> str:
    parts = []
    for style, characters in groupby(line, _ANSI_STYLES.get):
        text = "".join(characters)
        parts.append(text if style is None else f"\x1b[{style}m{text}\x1b[0m")
    return "".join(parts)
