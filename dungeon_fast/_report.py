"""What the command prints and saves for the flags --json, --route, --show and --svg."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress

from ._cursor import Cursor
from ._dungeon import Dungeon, scene_of
from ._layout import Extent, Form, shape_of
from ._options import Options
from ._output import format_answer, moves_line
from ._parse import parse_run
from ._reader import read_batches
from ._show import draw_text
from ._solve import solver
from ._svg import draw_svg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._reader import Warn

_LONGEST_STEM = 48  # characters of an input's name in a picture's


def reports(
    cursor: Cursor, name: str, position: int, options: Options, warn: Warn
) -> Iterator[str]:
    """The output for the `position`-th input, counted from 1."""
    file = json.dumps(os.fsencode(name).decode("utf-8", "backslashreplace"))
    solve = solver(options.threads)
    number = 0

    def record(shape: tuple[int, ...], minutes: int | None, more: str = "") -> str:
        return (
            f'{{"file": {file}, "dungeon": {number}, "shape": {list(shape)},'
            f' "minutes": {"null" if minutes is None else minutes}{more}}}\n'
        )

    def solve_with_shapes(
        text: bytes, offset: int, form: Form, run: list[Extent]
    ) -> list[tuple[Extent, int | None]]:
        return list(zip(run, solve(text, offset, form, run), strict=False))

    def describe(dungeon: Dungeon) -> Iterator[str]:
        scene = scene_of(dungeon) if options.show or options.svg else None
        route = scene.route if scene else dungeon.route()
        minutes = len(route) - 1 if route else None
        if scene and options.show:
            yield "\n" * (number > 1 or position > 1) + draw_text(scene, _width(), _in_colour())
        if options.json:
            more = f', "route": {json.dumps(route or None)}' if options.route else ""
            yield record(dungeon.shape, minutes, more)
        else:
            moves = moves_line(route) if route and options.route else ""
            yield f"{format_answer(minutes)}\n{moves}"
        if scene and options.svg:
            _save(draw_svg(scene), os.path.join(options.svg, _svg_name(name, position, number)))

    if options.route or options.show or options.svg:
        for dungeons in read_batches(cursor, parse_run, warn):
            dungeons.reverse()  # so that each can be dropped, with its scratch memory, when done
            while dungeons:
                number += 1
                yield from describe(dungeons.pop())
    else:
        for batch in read_batches(cursor, solve_with_shapes, warn):
            lines = []
            for extent, minutes in batch:
                number += 1
                lines.append(record(shape_of(extent), minutes))
            yield "".join(lines)


def _width() -> int:
    import shutil

    return shutil.get_terminal_size().columns


def _in_colour() -> bool:
    return os.isatty(1) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _svg_name(name: str, position: int, number: int) -> str:
    """The position keeps inputs of the same name apart."""
    stem = "stdin" if name == "-" else os.path.splitext(os.path.basename(name))[0]
    safe_stem = re.sub(r"[^\w.-]", "_", stem[:_LONGEST_STEM])
    return f"{position}-{safe_stem}-{number:04}.svg"


def _save(picture: str, path: str) -> None:
    try:
        with suppress(FileExistsError):  # if that is a file, open() says so better
            os.makedirs(os.path.dirname(path))
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(picture)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
