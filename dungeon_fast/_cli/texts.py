"""Answers dungeon text. The flags make a Task, and the backend does it for a whole run at once."""

from __future__ import annotations

from .._api.text.solver import solver
from .._base.task import BOARDS, MINUTES, ROUTES, Task
from .._text.reader import read_runs
from .._text.stream import Stream
from .options import Options
from .report import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._base.plain import Run
    from .._text.reader import Consumer, Warn


def answer_text(stream: Stream, name: str, options: Options, warn: Warn) -> Iterator[str]:
    report = Report(name, options)
    task = Task(ROUTES if options.route else MINUTES, is_strict=options.strict)
    task.spell = report.spell
    task.keeps_shapes = options.json
    for run in read_runs(stream, _solver(task, stream, options), warn):
        yield from report.of_many(run.results, 3, run.shapes, run.lengths, run.cells)


def answer_text_with_pictures(
    stream: Stream, name: str, position: int, options: Options, warn: Warn
) -> Iterator[str]:
    """Answer each dungeon by itself, with its pictures."""
    from .._api.checks.cells import indices
    from .._api.problem import Problem
    from .._api.rules import Rules
    from .problems import Presenter

    presenter = Presenter(name, position, options)
    task = Task(BOARDS, is_strict=options.strict)
    for run in read_runs(stream, _solver(task, stream, options), warn):
        rules = Rules(task.moves, weights=task.weights)
        for mask, shape, starts, exits in run.results:
            maps = rules.load(mask, shape)
            problem = Problem(maps, shape, rules, indices(starts), indices(exits))
            yield from presenter.present(problem)


def _solver(task: Task, stream: Stream, options: Options) -> Consumer:
    """Give the task the ends and moves that the flags choose, and make its consumer.

    The consumer raises an InputError at a dungeon that those do not fit.
    """
    if not options.chooses_ends_or_moves():
        return solver(task, options.threads)
    from .ends_and_moves import check_fit, choose_for_text

    choose_for_text(task, options)
    solve = solver(task, options.threads)
    read_boards = solver(Task(BOARDS, is_strict=options.strict))

    def solve_or_explain(text: bytes, begin: int, end: int) -> Run:
        run = solve(text, begin, end)
        # Either the flags do not fit the first dungeon, or it is not plain or not complete. Only
        # in the first case can it be read without the flags.
        if not run.results:
            for mask, shape, _, _ in read_boards(text, begin, end).results[:1]:
                check_fit(mask, shape, stream.dungeon, options)
        return run

    return solve_or_explain
