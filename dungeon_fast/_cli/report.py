"""What the command prints and saves, unless it is just the judge's lines for dungeon text.

Output is yielded in chunks of bounded size, since one route can have millions of cells.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count, islice
from typing import TYPE_CHECKING

from .._api.problem import Problem
from .._api.text.solve import solver
from .._base.errors import InputError
from .._base.plain import CELLS_TO_MASK, Run, extents, map_run
from .._base.shape import Shape, cell_at, find_all, in_three_axes, indices_of
from .._draw.answers import ITEMS_PER_CHUNK, answer_line, comma_separated, move_names, runs_of
from .._draw.svg import draw_svg
from .._draw.terminal import draw_text, too_large_notice
from .._text.reader import read_batches
from .._text.stream import Stream
from .ends_and_moves import problem_of
from .options import Options
from .readers.board import Board
from .streams import STDOUT

if TYPE_CHECKING:
    from .._text.reader import Warn

_MAX_STEM_LENGTH = 48  # how much of an input's name goes into a picture's name


class Report:
    """The output for the `position`-th input, counted from 1."""

    def __init__(self, name: str, position: int, options: Options) -> None:
        self._name = name
        self._position = position
        self._options = options
        self._name_as_json = json.dumps(os.fsencode(name).decode("utf-8", "backslashreplace"))
        self._numbers = count(1)  # of the dungeons, or of a scenario's pairs
        self.needs_routes = bool(options.route or options.show or options.svg)

    def of_text(self, stream: Stream, warn: Warn) -> Iterator[str]:
        if self.needs_routes or self._options.chooses_ends_or_moves():
            return self._of_each_dungeon(stream, warn)
        return self._of_text_as_json(stream, warn)

    def _of_text_as_json(self, stream: Stream, warn: Warn) -> Iterator[str]:
        """With no routes or pictures, whole batches are solved on threads, as in a plain run."""
        solve = solver(self._options.threads)
        shapes: Iterator[Shape] = iter(())

        def solve_and_keep_shapes(text: bytes, begin: int, end: int) -> Run[int | None]:
            # The solver returns only minutes, so the shapes are read from the headers again.
            nonlocal shapes
            run = solve(text, begin, end)
            shapes = (extent.shape for extent in extents(text, begin, run.end))
            return run

        for answers in read_batches(stream, solve_and_keep_shapes, warn):
            # The numbers come last, so that zip() takes none of them once the batch has ended.
            records = (
                self._unclosed_record(number, shape, minutes)
                for minutes, shape, number in zip(answers, shapes, self._numbers, strict=False)
            )
            while chunk := list(islice(records, ITEMS_PER_CHUNK)):
                yield "}\n".join(chunk) + "}\n"

    def _of_each_dungeon(self, stream: Stream, warn: Warn) -> Iterator[str]:
        numbers = count(1)
        for boards in read_batches(stream, partial(map_run, _board_of, enough=1 << 16), warn):
            for board, number in zip(boards, numbers, strict=False):
                try:
                    problem = problem_of(board, self._options, needs_exit=False)
                except InputError as error:
                    error.dungeon = number
                    raise
                yield from self.of_problem(problem)

    def of_minutes(self, shape: tuple[int, ...], answers: list[float | None]) -> str:
        """The output for several answers on one grid, if no route or picture is wanted."""
        if not self._options.json:
            return "".join(map(answer_line, answers))
        return "".join(
            self._unclosed_record(next(self._numbers), shape, minutes) + "}\n"
            for minutes in answers
        )

    def of_problem(self, problem: Problem) -> Iterator[str]:
        options = self._options
        number = next(self._numbers)
        width = shutil.get_terminal_size().columns if options.show else 0
        notice = too_large_notice(in_three_axes(problem.shape), width) if options.show else None
        is_drawn = options.show and notice is None

        minutes, cells = problem.solve() if self.needs_routes else (problem.minutes(), b"")
        scene = problem.scene(minutes, cells) if is_drawn or options.svg else None
        route = indices_of(cells, problem.shape)

        if options.show:
            is_first = self._position == 1 and number == 1
            separator = "" if is_first else "\n"
            if notice is not None:
                yield separator + notice
            elif scene is not None:
                yield separator + draw_text(scene, width, in_colour=_enable_colour())
        if options.json:
            yield from self._json_answer(number, problem.shape, minutes, route)
        else:
            yield from self._text_answer(problem, minutes, route)
        # This comes last, so that the answer is printed even if the picture cannot be written.
        if scene is not None and options.svg:
            _save_picture(draw_svg(scene), os.path.join(options.svg, self._picture_name(number)))

    def _text_answer(
        self, problem: Problem, minutes: float | None, route: Sequence[int]
    ) -> Iterator[str]:
        answer = answer_line(minutes)
        if self._options.route and route:
            has_diagonals = problem.rules.moves.most_axes > 1
            names = move_names(route, in_three_axes(problem.shape), has_diagonals)
            yield from comma_separated(answer, runs_of(names), "\n")
        else:
            yield answer

    def _json_answer(
        self,
        number: int,
        shape: tuple[int, ...],
        minutes: float | None,
        route: Sequence[int],
    ) -> Iterator[str]:
        record = self._unclosed_record(number, shape, minutes)
        if not self._options.route:
            yield record + "}\n"
        elif not route:
            yield record + ', "route": null}\n'
        else:
            cells = (str(list(cell_at(index, shape))) for index in route)
            yield from comma_separated(record + ', "route": [', cells, "]}\n")

    def _unclosed_record(self, number: int, shape: tuple[int, ...], minutes: float | None) -> str:
        """A JSON object without its closing brace, so that a route can follow.

        It is formatted by hand because json.dumps takes longer than solving a small dungeon.
        """
        return (
            f'{{"file": {self._name_as_json}, "dungeon": {number}, "shape": {list(shape)},'
            f' "minutes": {"null" if minutes is None else minutes}'
        )

    def _picture_name(self, number: int) -> str:
        """Name a picture's file, with the input's position first, so that no two collide."""
        stem = "stdin"
        if self._name != "-":
            stem, _ = os.path.splitext(os.path.basename(self._name))
        safe_stem = re.sub(r"[^\w.-]", "_", stem[:_MAX_STEM_LENGTH])
        return f"{self._position}-{safe_stem}-{number:04}.svg"


def _board_of(cells: bytes, shape: Shape) -> Board:
    starts = find_all(cells, ord("S"))
    exits = find_all(cells, ord("E"))
    return Board(cells.translate(CELLS_TO_MASK), shape, "'#' is rock", starts, exits)


def _enable_colour() -> bool:
    """Returns whether standard output takes colours. A Windows console must be told to."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from .._base.windows import switch_colours_on

        return switch_colours_on(STDOUT)
    return os.isatty(STDOUT)


def _save_picture(picture: str, path: str) -> None:
    try:
        # If a file has the directory's name, open() gives the clearer error: "Not a directory".
        with suppress(FileExistsError):
            os.makedirs(os.path.dirname(path))
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(picture)
    except OSError as error:  # a failed write names no file, so the input would get the blame
        raise OSError(error.errno, error.strerror, path) from error
