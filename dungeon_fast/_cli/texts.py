"""Answers dungeon text. The flags make a Task, and the backend does it for a whole run at once."""

from __future__ import annotations

from .._base.task import BOARDS, MINUTES, ROUTES, Task
from .._text.reader import Reader, Refused
from .._text.solver import Solver
from .options import Options
from .report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._base.plain import Run


def answer_text(
    pieces: Iterator[bytes], is_terminal: bool, name: str, options: Options
) -> Iterator[str]:
    report = Report(name, options)
    task = Task(ROUTES if options.route else MINUTES, is_strict=options.strict)
    task.spell = report.spell
    task.keeps_shapes = options.json
    for run in _runs(pieces, is_terminal, task, options):
        yield from report.of_many(run.results, 3, run.shapes, run.lengths, run.cells)


def answer_text_with_pictures(
    pieces: Iterator[bytes], is_terminal: bool, name: str, position: int, options: Options
) -> Iterator[str]:
    """Answer each dungeon by itself, with its pictures."""
    from .._api.checks.cells import indices
    from .._api.problem import Problem
    from .._api.rules import Rules
    from .problems import Presenter

    presenter = Presenter(name, position, options)
    task = Task(BOARDS, is_strict=options.strict)
    for run in _runs(pieces, is_terminal, task, options):
        rules = Rules(task.moves, weights=task.weights)
        for mask, shape, starts, exits in run.results:
            maps = rules.load(mask, shape)
            problem = Problem(maps, shape, rules, indices(starts), indices(exits))
            yield from presenter.present(problem)


def _runs(
    pieces: Iterator[bytes], is_terminal: bool, task: Task, options: Options
) -> Iterator[Run]:
    """Do the task, with the ends and moves that the flags choose."""
    from .ends_and_moves import check_fit, choose_for_text

    if options.chooses_ends_or_moves():
        choose_for_text(task, options)
    reader = Reader(pieces, Solver(task, options.threads), is_terminal)
    try:
        yield from reader.runs()
    except Refused as refused:
        mask, shape, _, _ = Solver(Task(BOARDS)).solve(refused.text).results[0]
        check_fit(mask, shape, reader.dungeon, options)
        raise
