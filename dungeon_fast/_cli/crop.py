"""--crop, which keeps a route out of the margin round a maze. It works without NumPy."""

from __future__ import annotations

from itertools import product

from .._api.problem import Problem
from .._cells import Shape, cell_at, in_three_axes
from .._errors import InputError

Box = tuple[range, range, range]  # its levels, rows and columns

_TOLERANCE = 1e-9  # of float minutes


def cropped(problem: Problem, mask: bytes) -> Problem:
    """Make rock of all that lies outside the smallest box round the rock."""
    box = _box_round_rock(mask, in_three_axes(problem.shape))
    if box is None:
        return problem
    if cell := _end_outside(box, problem):
        axes = len(problem.shape)
        first = _as_text(tuple(side[0] for side in box[-axes:]))
        last = _as_text(tuple(side[-1] for side in box[-axes:]))
        raise InputError(
            f"the end {_as_text(cell[-axes:])} is outside the box from {first} to {last}, which is"
            " all that --crop leaves open; move the end inside, or leave out --crop"
        )
    return _within(box, problem, mask)


def needs_the_margin(problem: Problem, mask: bytes, minutes: float) -> bool:
    """Whether cropping would keep the ends, but leave no route that is as quick as `minutes`."""
    box = _box_round_rock(mask, in_three_axes(problem.shape))
    if box is None or _end_outside(box, problem):
        return False
    minutes_inside = _within(box, problem, mask).minutes()
    return minutes_inside is None or minutes_inside > minutes * (1 + _TOLERANCE)


def _box_round_rock(mask: bytes, shape: Shape) -> Box | None:
    """None if cropping would change nothing: the box is the whole grid, or there is no rock."""
    levels, rows, columns = shape
    rock_levels = set()
    rock_rows = set()
    rock_columns: set[int] = set()
    for level, row in product(range(levels), range(rows)):
        begin = (level * rows + row) * columns
        cells = mask[begin : begin + columns]
        if 0 in cells:
            rock_levels.add(level)
            rock_rows.add(row)
            rock_columns.update((cells.find(0), cells.rfind(0)))
    if not rock_levels:
        return None
    box = _span(rock_levels), _span(rock_rows), _span(rock_columns)
    return None if tuple(map(len, box)) == shape else box


def _span(positions: set[int]) -> range:
    return range(min(positions), max(positions) + 1)


def _end_outside(box: Box, problem: Problem) -> tuple[int, ...] | None:
    for index in (*problem.starts, *problem.exits):
        cell = cell_at(index, in_three_axes(problem.shape))
        if not all(position in side for position, side in zip(cell, box, strict=True)):
            return cell
    return None


def _within(box: Box, problem: Problem, mask: bytes) -> Problem:
    _, rows, columns = in_three_axes(problem.shape)
    box_levels, box_rows, box_columns = box
    inside = bytearray(len(mask))
    for level, row in product(box_levels, box_rows):
        begin = (level * rows + row) * columns
        part = slice(begin + box_columns.start, begin + box_columns.stop)
        inside[part] = mask[part]
    return problem._replace(maps=problem.rules.load(bytes(inside), problem.shape))


def _as_text(cell: tuple[int, ...]) -> str:
    return ",".join(map(str, cell))
