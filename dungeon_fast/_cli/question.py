"""Asks a maze for its minutes, on a public grid. Where it has two readings, it solves both."""

from __future__ import annotations

from math import inf, isclose
from typing import NamedTuple

import numpy as np

from .. import Dungeon, InputError, Terrain
from .options import Cell, Options
from .readings import Mask, Maze

_CONNECTIVITIES = {2: (4, 8), 3: (6, 18, 26)}  # if a move goes along one axis, two and three
_ON_ONE_LEVEL = {4: 6, 8: 18}  # the connectivity in 3D that gives the same moves
_SOFT_TOLERANCE = 0.1  # the share by which soft edges may change the minutes
_ROUNDING = 1e-9  # of float minutes


class Outcome(NamedTuple):
    grid: Dungeon | Terrain
    minutes: float | None
    choices: tuple[str | Mask, ...] = ()  # a flag or a reading, for each doubt that it settles


# A flag or a reading, and its outcomes: one, or more if it leaves another doubt.
Choice = tuple[str | Mask, list[Outcome]]


class Question:
    """A maze with the ends and the moves that the flags choose, checked."""

    def __init__(self, maze: Maze, options: Options) -> None:
        self._maze = maze
        self._options = options
        self._shape = maze.passable.shape
        self._is_one_level = len(self._shape) == 3 and self._shape[0] == 1  # so it may count as 2D
        self.cell_form = "ROW,COLUMN" if len(self._shape) == 2 else "LEVEL,ROW,COLUMN"
        self.starts = [self._checked("--start", cell) for cell in options.start] or [*maze.starts]
        self.exits = [self._checked("--exit", cell) for cell in options.exit] or [*maze.exits]
        self._ends = [*self.starts, *self.exits]
        self._connectivity = self._checked_connectivity()
        self._spacing = self._checked_spacing()
        self._check_open("--start", options.start)
        self._check_open("--exit", options.exit)

    def _check_open(self, flag: str, given: list[Cell]) -> None:
        def joins_the_ends(passable: Mask) -> bool:
            return self._solve(passable).minutes is not None

        for cell in given:
            if not self._maze.passable[self._checked(flag, cell)]:
                cause = f"{flag} {_as_text(cell)} is in rock; give an open cell as {self.cell_form}"
                raise InputError(f"{cause}: {self._maze.advice(self._ends, joins_the_ends)}")

    def _checked(self, flag: str, given: Cell) -> Cell:
        cell = (0, *given) if len(given) == 2 and self._is_one_level else given
        cure = f"the shape {self._shape}; give {self.cell_form}, from 0"
        if len(cell) != len(self._shape):
            raise InputError(f"{flag} {_as_text(given)} is not a cell of {cure}")
        if not all(0 <= at < side for at, side in zip(cell, self._shape, strict=True)):
            raise InputError(f"{flag} {_as_text(given)} is outside {cure}")
        return cell

    def _checked_connectivity(self) -> int:
        known = _CONNECTIVITIES[len(self._shape)]
        chosen = self._options.connectivity or known[0]
        if self._is_one_level:
            chosen = _ON_ONE_LEVEL.get(chosen, chosen)
        if chosen not in known:
            cure = f"give {' or '.join(map(str, known))}"
            raise InputError(
                f"--connectivity {chosen} does not fit the shape {self._shape}; {cure}"
            )
        return chosen

    def _checked_spacing(self) -> tuple[float, ...] | None:
        given = self._options.spacing
        own = self._maze.spacing
        if given is None and own and self._options.true_lengths and not isclose(*own, rel_tol=1e-6):
            raise InputError(
                f"the cells are {own[0]:.10g} high and {own[1]:.10g} wide; give their sides in one"
                f" unit of length, as in --spacing {own[0]:.10g},{own[1]:.10g}"
            )
        if given is not None and len(given) == 2 and self._is_one_level:
            return (given[0], *given)
        if given is not None and len(given) != len(self._shape):
            raise InputError(f"--spacing needs a side for each axis: {self.cell_form}")
        return given

    def answer(self) -> Outcome:
        """The outcome on which all readings agree, or else an InputError that gives each."""
        maze = self._maze
        outcomes = self._with_and_without_margin(maze.passable)
        is_trapped = all(outcome.minutes is None for outcome in outcomes)
        other = maze.bold if is_trapped else maze.cautious
        if other is not None:
            plain = maze.passable, outcomes
            second = other, self._with_and_without_margin(other)
            if is_trapped or maze.has_soft_edges:
                outcomes = _agreed(preferred=plain, other=second, tolerance=_SOFT_TOLERANCE)
            else:
                outcomes = _agreed(preferred=second, other=plain)
        if len(outcomes) > 1:
            *others, last = map(self._in_words, outcomes)
            raise InputError(f"it can be read in several ways: {', '.join(others)}, and {last}")
        return outcomes[0]

    def _in_words(self, outcome: Outcome) -> str:
        result = "no way out" if outcome.minutes is None else f"{outcome.minutes:.10g}"
        flags = []
        for choice in outcome.choices:
            flags.append(choice if isinstance(choice, str) else self._maze.flag_for(choice))
            if not isinstance(choice, str) and not all(choice[cell] for cell in self._ends):
                result = "an end in rock"
        return f"{' '.join(flags)} gives {result}"

    def _with_and_without_margin(self, passable: Mask) -> list[Outcome]:
        crop = self._options.crop
        cropped = None
        if crop or (crop is None and self._maze.may_have_margin):
            cropped = _cropped(passable, self._ends)
        if cropped is None:
            return [self._solve(passable)]
        inside = self._solve(cropped)
        if crop:
            return [inside]
        if inside.minutes is None:  # then the margin is the way, as round the end of one wall
            return [self._solve(passable)]
        return _agreed(("--crop", [inside]), ("--no-crop", [self._solve(passable)]))

    def _solve(self, passable: Mask) -> Outcome:
        """The ends count as open, since one on a soft edge is no reason to doubt a route."""
        options = self._options
        if not all(passable[cell] for cell in self._ends):
            passable = passable.copy()
            passable[tuple(np.transpose(self._ends))] = True
        grid: Dungeon | Terrain
        if self._maze.costs is None and not options.true_lengths:
            grid = Dungeon(
                passable,
                connectivity=self._connectivity,
                cut_corners=options.cut_corners,
                prefer_straight=True,
            )
        else:
            most_axes = 1 + _CONNECTIVITIES[len(self._shape)].index(self._connectivity)
            try:
                grid = Terrain(
                    passable,
                    costs=self._maze.costs,
                    spacing=self._spacing,
                    connectivity=self._connectivity,
                    cut_corners=options.cut_corners,
                    move_lengths=None if options.true_lengths else (1,) * most_axes,
                )
            except ValueError as error:  # all else has been checked
                cause = "the costs or the spacing are too large or too small to add up"
                raise InputError(f"{cause}; rescale them") from error
        return Outcome(grid, grid.escape_time(self.starts, self.exits))


def _agreed(preferred: Choice, other: Choice, tolerance: float = 0) -> list[Outcome]:
    """The preferred outcomes if the others agree; or else all, each marked with its choice."""
    ours = [inf if each.minutes is None else each.minutes for each in preferred[1]]
    theirs = [inf if each.minutes is None else each.minutes for each in other[1]]
    if len(ours) == len(theirs) and np.allclose(theirs, ours, rtol=tolerance + _ROUNDING, atol=0):
        return preferred[1]
    return [
        outcome._replace(choices=(choice, *outcome.choices))
        for choice, outcomes in (preferred, other)
        for outcome in outcomes
    ]


def _cropped(passable: Mask, ends: list[Cell]) -> Mask | None:
    """With rock outside the smallest box round the rock, but for a line from each end to the box.

    None if that changes nothing.
    """
    axes = range(passable.ndim)
    spans = [np.flatnonzero(~passable.all(axis=tuple(set(axes) - {axis}))) for axis in axes]
    if len(spans[0]) == 0:
        return None
    low, high = np.transpose([span[[0, -1]] for span in spans])
    if np.array_equal(high - low + 1, passable.shape):
        return None
    is_kept = np.zeros(passable.shape, bool)
    is_kept[tuple(map(slice, low, high + 1))] = True
    for end in ends:
        nearest = np.clip(end, low, high)
        is_kept[tuple(map(slice, np.minimum(end, nearest), np.maximum(end, nearest) + 1))] = True
    return passable & is_kept


def _as_text(cell: Cell) -> str:
    return ",".join(map(str, cell))
