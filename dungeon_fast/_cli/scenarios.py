"""Answers the pairs of a MovingAI scenario, under that benchmark's rules."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from .._errors import InputError
from .._rules import CONNECTIVITIES
from ..movingai import Scenario, scenario_for
from .ends_and_moves import grid_of
from .problems import Presenter, Problem
from .readers.board import Board
from .report import ITEMS_PER_CHUNK
from .streams import Failure, in_compiler_style

_GIVE_ITS_MAP = "give the map that the scenario is for"


def answer_scenario(board: Board, path: str, presenter: Presenter, threads: int) -> Iterator[str]:
    """The output for each pair. A pair that does not fit the map ends the run."""
    try:
        scenario = scenario_for(path, board.shape)
    except InputError as error:
        raise Failure(in_compiler_style(error, path)) from error
    starts, exits, _ = scenario
    if len(starts) > 0 and starts.shape[1] != len(board.shape):
        raise InputError(
            f"the map is {len(board.shape)}D, but {path} is not; give its own scenario"
        )

    # The published lengths have all diagonals, and cut no corner.
    axes = len(board.shape)
    grid = grid_of(board, max(CONNECTIVITIES[axes]), cut_corners=False, true_lengths=True)
    count, fault = _first_fault(grid.passable, scenario)
    if presenter.needs_routes:
        for start, exit in zip(starts[:count], exits[:count], strict=True):
            yield from presenter.present(Problem(grid, [tuple(start)], [tuple(exit)]))
    else:
        for first in range(0, count, ITEMS_PER_CHUNK):
            part = slice(first, min(first + ITEMS_PER_CHUNK, count))
            found = grid.escape_times(starts[part], exits[part], threads=threads).tolist()
            answers = [presenter.report.spell(None if each == inf else each) for each in found]
            shapes_of_pairs = np.tile(np.array(board.shape, np.int32), len(found)).tobytes()
            yield from presenter.report.of_many(answers, axes, shapes_of_pairs, b"", b"")
    if fault is not None:
        raise InputError(f"in pair {count + 1} of {path}, {fault}")


def _first_fault(passable: NDArray[np.bool_], scenario: Scenario) -> tuple[int, str | None]:
    """How many pairs are sound before the first that is not, and what is wrong with that."""
    pairs = zip(scenario.starts.tolist(), scenario.exits.tolist(), strict=True)
    for number, (start, goal) in enumerate(pairs):
        for name, cell in (("start", start), ("goal", goal)):
            if any(position >= side for position, side in zip(cell, passable.shape, strict=True)):
                cause = f"is outside the map; {_GIVE_ITS_MAP}"
            elif not passable[tuple(cell)]:
                cause = f"is in rock; {_GIVE_ITS_MAP}, or its open letters with --open"
            else:
                continue
            as_written = " ".join(map(str, reversed(cell)))
            return number, f"the {name} {as_written} {cause}"
    return len(scenario.starts), None
