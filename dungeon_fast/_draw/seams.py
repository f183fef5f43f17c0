"""Cuts a route's line where it crosses a seam: the join of the two edges of an axis that wraps.

A move crosses a seam if its cells differ by more than 1 along an axis. The line then runs half a
move out to one edge, and comes back in from the other. On a side of 2 the cells are neighbours
either way, and the move is drawn as a plain one.

That holds for moves to neighbours. A route with long moves or portals comes with its `jumps`
(scene.py) instead. Its line stops at the cell before each, and goes on from the cell after it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise

from .._cells import Cell, Shape, cell_at

Point = tuple[float, float]  # x and y, in cells; whole numbers are the centres of cells
Stroke = list[Point]  # an unbroken part of a line


def step_between(here: int, there: int) -> int:
    """The part of a move along one axis: -1, 0 or 1."""
    if there - here > 1:
        return -1
    if there - here < -1:
        return 1
    return there - here


def crosses_seam(cell: Cell, following: Cell) -> bool:
    return any(abs(there - here) > 1 for here, there in zip(cell, following, strict=True))


def strokes_through(cells: Sequence[Cell]) -> list[Stroke]:
    """The line through every cell of a route that stays on one level."""
    strokes = [[_centre(cells[0])]]
    for cell, following in pairwise(cells):
        if crosses_seam(cell, following):
            strokes[-1].append(_halfway_out(cell, following))
            strokes.append([_halfway_out(following, cell)])
        strokes[-1].append(_centre(following))
    return strokes


def strokes_between(cells: Sequence[Cell], before_jumps: set[Cell]) -> list[Stroke]:
    """The line through every cell of a route that stays on one level, but for its jumps."""
    strokes: list[Stroke] = [[]]
    for cell in cells:
        strokes[-1].append(_centre(cell))
        if cell in before_jumps:
            strokes.append([])
    return [stroke for stroke in strokes if len(stroke) > 1]


def sampled_strokes(
    route: Sequence[int], jumps: list[int] | None, shape: Shape, max_points: int
) -> list[Stroke]:
    """The line seen from above, through evenly spaced cells of a route of indices."""
    stride = len(route) // max_points + 1
    crossings = _crossings(route, shape, stride) if jumps is None else jumps
    leave = _halfway_out if jumps is None else _stop_at
    while True:
        strokes = _strokes_at_stride(route, shape, crossings, leave, stride)
        if sum(map(len, strokes)) <= max_points + 1:  # the last cell is always added
            return strokes
        stride *= 2  # the crossings took more points than were left


def _strokes_at_stride(
    route: Sequence[int],
    shape: Shape,
    crossings: list[int],
    leave: Callable[[Cell, Cell], Point],
    stride: int,
) -> list[Stroke]:
    """Between two samples, the line leaves at the first crossing and comes back at the last."""

    def cell(position: int) -> Cell:
        return cell_at(route[position], shape)

    samples = [*range(0, len(route), stride), len(route) - 1]
    strokes = [[_centre(cell(0))]]
    for sample, next_sample in pairwise(samples):
        between = crossings[bisect_left(crossings, sample) : bisect_left(crossings, next_sample)]
        if between:
            first = between[0]
            last = between[-1]
            strokes[-1].append(leave(cell(first), cell(first + 1)))
            strokes.append([leave(cell(last + 1), cell(last))])
        strokes[-1].append(_centre(cell(next_sample)))
    return strokes


def _crossings(route: Sequence[int], shape: Shape, stride: int) -> list[int]:
    """The positions in the route whose next move crosses a seam of the rows or of the columns."""
    _, rows, columns = shape
    crossings = []
    for first in range(0, len(route), stride):
        # A route can have millions of cells. Skip the stretches that cannot reach an edge.
        _, row, column = cell_at(route[first], shape)
        if not _may_cross(row, rows, stride) and not _may_cross(column, columns, stride):
            continue
        stretch = pairwise(route[first : first + stride + 1])
        for position, (index, following) in enumerate(stretch, first):
            south = following // columns % rows - index // columns % rows
            east = following % columns - index % columns
            if abs(south) > 1 or abs(east) > 1:
                crossings.append(position)
    return crossings


def _may_cross(coordinate: int, side: int, moves: int) -> bool:
    return side > 2 and not moves <= coordinate < side - moves


def _centre(cell: Cell) -> Point:
    _, row, column = cell
    return column, row


def _stop_at(cell: Cell, _: Cell) -> Point:
    return _centre(cell)


def _halfway_out(cell: Cell, neighbour: Cell) -> Point:
    """Where the move from `cell` to `neighbour` leaves `cell`."""
    _, row, column = cell
    _, next_row, next_column = neighbour
    return column + step_between(column, next_column) / 2, row + step_between(row, next_row) / 2
