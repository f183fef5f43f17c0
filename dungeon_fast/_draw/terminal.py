"""Draws a dungeon for the terminal, in ASCII; colour only adds to it."""

from __future__ import annotations

from itertools import groupby

from .._base.shape import Shape, cell_at
from .answers import move_names
from .scene import Scene, is_drawable, size_of

_MARKS = {"north": "^", "south": "v", "west": "<", "east": ">", "up": "U", "down": "D"}
_LANDING = "o"
_LEGEND = {"^v<>": "route", "U": "up", "D": "down", _LANDING: "arrives", "*": "reachable"}
_COLOURS = {"#": "2", "S": "1;32", "E": "1;31", "*": "36"}
_COLOURS |= dict.fromkeys("^v<>", "1;33") | dict.fromkeys("UD" + _LANDING, "1;35")
_GUTTER = "   "
_WIDEST_SPACED = 12  # columns; spaces make cells square, but halve the levels in a line


def excuse(shape: Shape, width: int) -> str:
    """The line that stands in for a dungeon that is too large, if it is."""
    if not is_drawable(shape):
        return f"({size_of(shape)} is too large to draw)\n"
    return f"({size_of(shape)} is too large to draw in {width} columns)\n" * (shape[2] > width)


def draw_text(scene: Scene, width: int, in_colour: bool) -> str:
    levels, rows, columns = scene.shape
    cells = [[list(row) for row in scene.level(level)] for level in range(levels)]
    _mark_route(cells, scene)
    gap = " " if columns <= _WIDEST_SPACED and 2 * columns <= width else ""
    panel = max(len(gap.join("." * columns)), len(f"level {levels - 1}"))
    across = max(1, (width + len(_GUTTER)) // (panel + len(_GUTTER)))
    lines = []
    for first in range(0, levels, across):
        band = range(first, min(first + across, levels))
        lines.append(_GUTTER.join(f"level {level}".ljust(panel) for level in band).rstrip())
        for row in range(rows):
            line = _GUTTER.join(gap.join(cells[level][row]).ljust(panel) for level in band).rstrip()
            lines.append(_coloured(line) if in_colour else line)
        lines.append("")

    used = {mark for level in cells for row in level for mark in row}
    legend: list[str] = []
    for marks, meaning in _LEGEND.items():
        if used.intersection(marks):
            entry = f"{marks} {meaning}"
            fits = legend and len(legend[-1] + _GUTTER + entry) <= width
            legend.append(legend.pop() + _GUTTER + entry if fits else entry)
    return "\n".join([*lines, *legend, ""])


def _mark_route(cells: list[list[list[str]]], scene: Scene) -> None:
    """A cell shows the move that leaves it, or that the route arrives there from another level."""
    moves = list(move_names(scene.route, scene.shape))
    for index, before, move in zip(scene.route[1:], moves, moves[1:], strict=False):
        level, row, column = cell_at(index, scene.shape)
        has_landed = before in ("up", "down") and move != before
        cells[level][row][column] = _LANDING if has_landed else _MARKS[move]


def _coloured(line: str) -> str:
    runs = ((colour, "".join(run)) for colour, run in groupby(line, _COLOURS.get))
    return "".join(f"\x1b[{colour}m{run}\x1b[0m" if colour else run for colour, run in runs)
