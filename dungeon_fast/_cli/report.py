"""What the command prints and saves for the flags --json, --route, --show and --svg."""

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
from .._draw.answers import AT_ONCE, format_answer, legs, listed
from .._draw.svg import draw_svg
from .._draw.terminal import draw_text, excuse
from .._text.reader import read_batches
from .._text.stream import Stream
from .options import Options

if TYPE_CHECKING:
    from .._text.reader import Warn

_LONGEST_STEM = 48  # characters of an input's name in a picture's


class Report:
    """The output for the `position`-th input, counted from 1."""

    def __init__(self, name: str, position: int, options: Options) -> None:
        self._name, self._position, self._options = name, position, options
        self._file = json.dumps(os.fsencode(name).decode("utf-8", "backslashreplace"))

    def pieces(self, stream: Stream, warn: Warn) -> Iterator[str]:
        options, numbers = self._options, count(1)
        if options.route or options.show or options.svg:
            for dungeons in read_batches(stream, parse_run, warn):
                dungeons.reverse()  # so that each can be dropped, with its workspace, when done
                while dungeons:
                    yield from self._describe(dungeons.pop(), next(numbers))
            return
        solve = solver(options.threads)

        def solve_records(text: bytes, begin: int, end: int) -> Run[int | None]:
            run = solve(text, begin, end)
            shapes[:] = [(extent.shape for extent in extents(text, begin, run.end))]
            return run

        shapes: list[Iterator[Shape]] = []  # those of the last run
        for answers in read_batches(stream, solve_records, warn):
            pairs = zip(answers, shapes[0], numbers, strict=False)
            lines = (self._record(number, shape, minutes) for minutes, shape, number in pairs)
            while text := "}\n".join([*islice(lines, AT_ONCE), ""]):
                yield text

    def _record(self, number: int, shape: Shape, minutes: int | None) -> str:
        """Without its closing brace. json.dumps would take longer than a tiny dungeon does."""
        return (
            f'{{"file": {self._file}, "dungeon": {number}, "shape": {list(shape)},'
            f' "minutes": {"null" if minutes is None else minutes}'
        )

    def _describe(self, dungeon: Dungeon, number: int) -> Iterator[str]:
        options, shape = self._options, in_three_axes(dungeon.shape)
        width = shutil.get_terminal_size().columns if options.show else 0
        is_shown = options.show and not excuse(shape, width)
        scene = dungeon._scene() if is_shown or options.svg or options.route else None
        route = scene.route if scene else ()
        minutes = (len(route) - 1 if route else None) if scene else dungeon.escape_time()
        if options.show:
            drawing = draw_text(scene, width, _in_colour()) if scene and is_shown else ""
            yield "\n" * (number > 1 or self._position > 1) + (drawing or excuse(shape, width))
        yield from self._answer(number, shape, minutes, route if options.route else ())
        if scene and options.svg:
            _save(draw_svg(scene), os.path.join(options.svg, self._svg_name(number)))

    def _answer(
        self, number: int, shape: Shape, minutes: int | None, route: Sequence[int]
    ) -> Iterator[str]:
        if not self._options.json:
            return listed(f"{format_answer(minutes)}\n", legs(route, shape), "\n" * bool(route))
        record = self._record(number, shape, minutes)
        if not route:
            return listed(record, (), ', "route": null' * self._options.route + "}\n")
        cells = (str(list(cell_at(index, shape))) for index in route)
        return listed(f'{record}, "route": [', cells, "]}\n")

    def _svg_name(self, number: int) -> str:
        """The position keeps inputs of the same name apart."""
        name = self._name
        stem = "stdin" if name == "-" else os.path.splitext(os.path.basename(name))[0]
        safe_stem = re.sub(r"[^\w.-]", "_", stem[:_LONGEST_STEM])
        return f"{self._position}-{safe_stem}-{number:04}.svg"


def _in_colour() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from .._base.windows import switch_colours_on

        return switch_colours_on(1)
    return os.isatty(1)


def _save(picture: str, path: str) -> None:
    try:
        with suppress(FileExistsError):  # if that is a file, open() says so better
            os.makedirs(os.path.dirname(path))
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(picture)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
