"""--crop, which keeps a route out of the margin round a maze."""

from __future__ import annotations

import numpy as np

from .._errors import InputError
from .problems import Problem

_TOLERANCE = 1e-9  # of float minutes


def cropped(problem: Problem) -> Problem:
    """Make rock of all that lies outside the smallest box round the rock."""
    passable = problem.grid.passable
    if passable.all():
        return problem
    axes = set(range(passable.ndim))
    spans = [np.flatnonzero(~passable.all(axis=tuple(axes - {axis}))) for axis in sorted(axes)]
    margin = np.ones(passable.shape, bool)
    margin[tuple(slice(span[0], span[-1] + 1) for span in spans)] = False
    for cell in (*problem.starts, *problem.exits):
        if margin[cell]:
            first, last = (",".join(str(span[at]) for span in spans) for at in (0, -1))
            raise InputError(
                f"the end {','.join(map(str, cell))} is outside the box from {first} to {last},"
                " which is all that --crop leaves open; move the end inside, or leave out --crop"
            )
    return problem._replace(grid=problem.grid.with_rock(margin))


def needs_the_margin(problem: Problem, minutes: float) -> bool:
    """Whether cropping would keep the ends, but leave no route that is as quick as `minutes`."""
    try:
        minutes_inside = cropped(problem).minutes()
    except InputError:
        return False
    return minutes_inside is None or minutes_inside > minutes * (1 + _TOLERANCE)
