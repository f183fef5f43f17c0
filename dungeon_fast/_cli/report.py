"""What the command prints and saves for the flags --json, --route, --show and --svg.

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
from itertools import count, islice
from typing import TYPE_CHECKING

from .._api.dungeon import Dungeon
from .._api.text.parse import parse_run
from .._api.text.solve import solver
from .._base.plain import Run, extents
from .._base.shape import Shape, cell_at, in_three_axes
from .._draw.answers import ITEMS_PER_CHUNK, comma_separated, format_answer, move_names, runs_of
from .._draw.svg import draw_svg
from .._draw.terminal import draw_text, too_large_notice
from .._text.reader import read_batches
from .._text.stream import Stream
from .options import Options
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

    def chunks(self, stream: Stream, warn: Warn) -> Iterator[str]:
        if self._options.route or self._options.show or self._options.svg:
            return self._report_each_dungeon(stream, warn)
        return self._report_json_only(stream, warn)

    def _report_json_only(self, stream: Stream, warn: Warn) -> Iterator[str]:
        """With no routes or pictures, whole batches are solved on threads, as in a plain run."""
        solve = solver(self._options.threads)
        numbers = count(1)
        shapes: Iterator[Shape] = iter(())

        def solve_and_keep_shapes(text: bytes, begin: int, end: int) -> Run[int | None]:
            # The solver returns only minutes, so the shapes are read from the headers again.
            nonlocal shapes
            run = solve(text, begin, end)
            shapes = (extent.shape for extent in extents(text, begin, run.end))
            return run

        for answers in read_batches(stream, solve_and_keep_shapes, warn):
            # `numbers` comes last, so that zip() takes none from it once the batch has ended.
            records = (
                self._unclosed_record(number, shape, minutes)
                for minutes, shape, number in zip(answers, shapes, numbers, strict=False)
            )
            while chunk := list(islice(records, ITEMS_PER_CHUNK)):
                yield "}\n".join(chunk) + "}\n"

    def _report_each_dungeon(self, stream: Stream, warn: Warn) -> Iterator[str]:
        numbers = count(1)
        for dungeons in read_batches(stream, parse_run, warn):
            # Take each out of the list, so that its memory is freed before the next is searched.
            dungeons.reverse()
            while dungeons:
                yield from self._report_dungeon(dungeons.pop(), next(numbers))

    def _report_dungeon(self, dungeon: Dungeon, number: int) -> Iterator[str]:
        options = self._options
        shape = in_three_axes(dungeon.shape)
        width = shutil.get_terminal_size().columns if options.show else 0
        notice = too_large_notice(shape, width) if options.show else None
        is_drawn = options.show and notice is None

        scene = None
        route: Sequence[int] = ()
        if is_drawn or options.svg or options.route:
            scene = dungeon._scene()
            route = scene.route
            minutes = len(route) - 1 if route else None
        else:
            minutes = dungeon.escape_time()

        if options.show:
            is_first = self._position == 1 and number == 1
            separator = "" if is_first else "\n"
            if notice is not None:
                yield separator + notice
            elif scene is not None:
                yield separator + draw_text(scene, width, in_colour=_enable_colour())
        if options.json:
            yield from self._json_answer(number, shape, minutes, route)
        else:
            yield from self._text_answer(shape, minutes, route)
        # This comes last, so that the answer is printed even if the picture cannot be written.
        if scene is not None and options.svg:
            _save_picture(draw_svg(scene), os.path.join(options.svg, self._picture_name(number)))

    def _text_answer(
        self, shape: Shape, minutes: int | None, route: Sequence[int]
    ) -> Iterator[str]:
        answer = format_answer(minutes) + "\n"
        if self._options.route and route:
            yield from comma_separated(
                answer, runs_of(move_names(route, shape, has_diagonals=False)), "\n"
            )
        else:
            yield answer

    def _json_answer(
        self, number: int, shape: Shape, minutes: int | None, route: Sequence[int]
    ) -> Iterator[str]:
        record = self._unclosed_record(number, shape, minutes)
        if not self._options.route:
            yield record + "}\n"
        elif not route:
            yield record + ', "route": null}\n'
        else:
            cells = (str(list(cell_at(index, shape))) for index in route)
            yield from comma_separated(record + ', "route": [', cells, "]}\n")

    def _unclosed_record(self, number: int, shape: Shape, minutes: int | None) -> str:
        """A JSON object without its closing brace, so that a route can follow.

        It is formatted by hand because json.dumps takes longer than solving a small dungeon.
        """
        return (
            f'{{"file": {self._name_as_json}, "dungeon": {number}, "shape": {list(shape)},'
            f' "minutes": {"null" if minutes is None else minutes}'
        )

    def _picture_name(self, number: int) -> str:
        """It begins with the input's position, so that inputs of the same name cannot collide."""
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
