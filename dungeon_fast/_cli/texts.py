"""Answers dungeon text. The flags make a Task, and the backend does it for a whole run at once."""

from __future__ import annotations

from collections.abc import Iterator
from math import sqrt

from .._cells import MAX_CELLS
from .._core.contract import BOARDS, MINUTES, ROUTES, Run, Task
from .._rules import Rules
from .._text.reader import Reader, Refused
from .._text.solver import Solver
from .options import Options
from .report import Report

_MOST_AXES = {None: 1, 4: 1, 6: 1, 8: 2, 18: 2, 26: 3}  # by the connectivity


def answer_text(
    pieces: Iterator[bytes], is_terminal: bool, name: str, options: Options
) -> Iterator[str]:
    report = Report(name, options)
    task = Task(ROUTES if options.route else MINUTES, spell=report.spell, keeps_shapes=options.json)
    for run in _runs(pieces, is_terminal, task, options):
        yield from report.of_many(run.results, 3, run.shapes, run.lengths, run.cells)


def answer_text_with_pictures(
    pieces: Iterator[bytes], is_terminal: bool, name: str, position: int, options: Options
) -> Iterator[str]:
    """Answer each dungeon by itself, with its pictures."""
    from .._cells import cell_at
    from .ends_and_moves import grid_of
    from .problems import Presenter, Problem
    from .readers.board import Board

    presenter = Presenter(name, position, options)
    connectivity = (6, 18, 26)[_MOST_AXES[options.connectivity] - 1]
    for run in _runs(pieces, is_terminal, Task(BOARDS), options):
        for mask, shape, *ends in run.results:
            board = Board(mask, shape, str)
            grid = grid_of(board, connectivity, options.cut_corners, options.true_lengths)
            starts, exits = (
                [cell_at(i, shape) for i in memoryview(each).cast("q")] for each in ends
            )
            yield from presenter.present(Problem(grid, starts, exits))


def _runs(
    pieces: Iterator[bytes], is_terminal: bool, task: Task, options: Options
) -> Iterator[Run]:
    """Do the task, with the ends and moves that the flags choose."""
    reader = Reader(pieces, Solver(_with_flags(task, options), options.threads), is_terminal)
    try:
        yield from reader.runs()
    except Refused as refused:
        from .ends_and_moves import check_fit

        mask, shape, _, _ = Solver(Task(BOARDS)).solve(refused.text).results[0]
        check_fit(mask, shape, reader.dungeon, options)
        raise


def _with_flags(task: Task, options: Options) -> Task:
    """A task that refuses just the dungeons that check_fit() does."""
    most_axes = _MOST_AXES[options.connectivity]
    rules = Rules(most_axes, options.cut_corners, prefer_straight=not options.true_lengths)
    if options.true_lengths:
        counts = [axes.bit_count() for axes in range(8)]
        lengths = tuple(map(sqrt if most_axes > 1 else float, counts))
        rules = rules._replace(lengths=lengths, is_strictly_concave=True)
    task = task._replace(is_strict=options.strict, rules=rules)
    cells = [*options.start, *options.exit]
    if not all(len(cell) in (2, 3) and 0 <= min(cell) <= max(cell) < MAX_CELLS for cell in cells):
        return task._replace(most_levels=0)
    is_flat = options.connectivity in (4, 8) or any(len(cell) == 2 for cell in cells)
    return task._replace(
        starts=[(0, *cell)[-3:] for cell in options.start],
        exits=[(0, *cell)[-3:] for cell in options.exit],
        most_levels=1 if is_flat else MAX_CELLS,
    )
