"""Answers problems one at a time, with any pictures that the flags ask for."""

from __future__ import annotations

import os
import re
import shutil
import sys
from array import array
from collections.abc import Generator
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from .._cells import Cell
from .._draw.scene import scene_of
from .._draw.svg import draw_svg
from .._draw.terminal import draw_text, too_large_notice
from .options import Options
from .report import Report
from .streams import STDOUT

_MAX_STEM_LENGTH = 48  # how much of an input's name goes into a picture's name


class Problem(NamedTuple):
    grid: Any
    starts: list[Cell]
    exits: list[Cell]

    def minutes(self) -> float | None:
        minutes: float | None = self.grid.escape_time(self.starts, self.exits)
        return minutes


class Presenter:
    """The output for the problems of the `position`-th input, counted from 1."""

    def __init__(self, name: str, position: int, options: Options) -> None:
        self._name = name
        self._position = position
        self._options = options
        self._numbers = count(1)  # of the dungeons, or of a scenario's pairs
        self.report = Report(name, options)
        self.needs_routes = options.route or options.wants_pictures()

    def present(self, problem: Problem) -> Generator[str, None, float | None]:
        """Yield the output, and return the minutes."""
        options = self._options
        number = next(self._numbers)
        width = shutil.get_terminal_size().columns if options.show else 0
        shape = problem.grid.shape
        notice = too_large_notice((1, *shape)[-3:], width) if options.show else None
        is_drawn = options.show and notice is None

        needs_scene = is_drawn or options.svg is not None
        minutes = problem.minutes()
        route = []
        if minutes is not None and (options.route or needs_scene):
            route = problem.grid.route(problem.starts, problem.exits)
        cells = np.array(route, np.int32).tobytes()
        scene = scene_of(*problem, minutes, route) if needs_scene else None

        if options.show:
            is_first = self._position == 1 and number == 1
            separator = "" if is_first else "\n"
            if notice is not None:
                yield separator + notice
            elif scene is not None:
                yield separator + draw_text(scene, width, in_colour=_enable_colour())
        shapes = array("i", shape).tobytes()
        lengths = array("i", [len(cells) // len(shapes)]).tobytes()  # a cell is as long as a shape
        answers = [self.report.spell(minutes)]
        yield from self.report.of_many(answers, len(shape), shapes, lengths, cells)
        # This comes last, so that the answer is printed even if the picture cannot be written.
        if scene is not None and options.svg:
            _save_picture(draw_svg(scene), os.path.join(options.svg, self._picture_name(number)))
        return minutes

    def _picture_name(self, number: int) -> str:
        """Name a picture's file, with the input's position first, so that no two collide."""
        stem = "stdin"
        if self._name != "-":
            stem, _ = os.path.splitext(os.path.basename(self._name))
        safe_stem = re.sub(r"[^\w.-]", "_", stem[:_MAX_STEM_LENGTH])
        return f"{self._position}-{safe_stem}-{number:04}.svg"


def _enable_colour() -> bool:
    """Returns whether standard output takes colours. A Windows console must be told to."""
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from .windows import switch_colours_on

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
