"""Formats the command's answers, many at a time: as the judge's lines or as JSON, and with routes.

Output is yielded in chunks of bounded size, since one route can have millions of cells.
"""

from __future__ import annotations

import json
import os
from array import array
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from .. import format_answer
from .._text.solve import runs_of_file
from .._text.solver import Solver, legs_of, task_for
from .options import Options

ITEMS_PER_CHUNK = 1 << 14  # answers, legs or cells


def is_for_whole_runs(options: Options) -> bool:
    """Whether the backend can answer dungeon text under these flags, with no grid for each."""
    cells = [*options.start, *options.exit]
    are_cells = all(len(cell) in (2, 3) and 0 <= min(cell) <= max(cell) < 2**30 for cell in cells)
    return are_cells and options.spacing is None and not options.wants_pictures()


class Report:
    """The answers for the `position`-th input, counted from 1."""

    def __init__(self, name: str, position: int, options: Options) -> None:
        self.name = name
        self.position = position
        self.count = 0  # of the answers so far
        self._options = options
        self._spell = _as_json if options.json else _as_line  # makes text of the minutes

    def of_text(self, file: BinaryIO) -> Iterator[str]:
        """Raises Refused at a dungeon that the flags do not fit."""
        options = self._options
        task = task_for(
            options.start,
            options.exit,
            options.connectivity,
            options.cut_corners,
            options.true_lengths,
            wants_routes=options.route,
        )
        task = task._replace(is_strict=options.strict, spell=self._spell, keeps_shapes=options.json)
        for run in runs_of_file(file, Solver(task, options.threads)):
            yield from self._of_many(run.results, 3, run.shapes, run.lengths, run.cells)

    def of_one_shape(
        self, minutes: list[float | None], shape: tuple[int, ...], route: bytes = b""
    ) -> Iterator[str]:
        """Answers on one grid. Only a single answer can have a route, as int32 coordinates."""
        sides = array("i", shape).tobytes()
        lengths = array("i", [len(route) // len(sides)]).tobytes()  # a cell is as long as a shape
        answers = list(map(self._spell, minutes))
        return self._of_many(answers, len(shape), sides * len(minutes), lengths, route)

    def _of_many(
        self, answers: list[str], axes: int, shapes: bytes, lengths: bytes, cells: bytes
    ) -> Iterator[str]:
        """The `answers` are spelt already. The bytes are as in a Run, but with `axes` axes."""
        self.count += len(answers)
        options = self._options
        if not options.json and not options.route:
            return _in_chunks(iter(answers))
        if not options.json:
            legs, counts = legs_of(cells, lengths, axes)
            return _with_routes(answers, _numbers(lengths), _numbers(counts), legs, ("", "\n", ""))
        if not options.route:
            return _in_chunks(self._records(answers, axes, shapes, "}\n"))
        records = self._records(answers, axes, shapes, ', "route": ')
        lists = map(_list_template(axes).__mod__, zip(*_columns(cells, axes), strict=True))
        cell_counts = _numbers(lengths)  # here the items are the cells
        return _with_routes(records, cell_counts, cell_counts, lists, ("[", "]}\n", "null}\n"))

    def _records(self, answers: list[str], axes: int, shapes: bytes, end: str) -> Iterator[str]:
        """A JSON object for each of the latest answers, with `end` in place of its closing brace.

        They come from a template, because json.dumps takes longer than solving a small dungeon.
        """
        name = json.dumps(os.fsencode(self.name).decode("utf-8", "backslashreplace"))
        template = (
            f'{{"file": {name.replace("%", "%%")}, "dungeon": %d,'
            f' "shape": {_list_template(axes)}, "minutes": %s{end}'
        )
        numbers = range(self.count - len(answers) + 1, self.count + 1)
        return map(template.__mod__, zip(numbers, *_columns(shapes, axes), answers, strict=True))


def _as_line(minutes: float | None) -> str:
    return format_answer(minutes) + "\n"


def _as_json(minutes: float | None) -> str:
    return "null" if minutes is None else str(minutes)


def _list_template(axes: int) -> str:
    return "[" + ", ".join(["%d"] * axes) + "]"


def _numbers(packed: bytes) -> memoryview[int]:
    return memoryview(packed).cast("i")


def _columns(packed: bytes, axes: int) -> list[memoryview[int]]:
    """For each axis, its coordinate of every cell or its side of every shape."""
    return [_numbers(packed)[axis::axes] for axis in range(axes)]


def _in_chunks(lines: Iterator[str]) -> Iterator[str]:
    while chunk := "".join(islice(lines, ITEMS_PER_CHUNK)):
        yield chunk


def _with_routes(
    heads: Iterable[str],
    lengths: Iterable[int],
    counts: Iterable[int],
    items: Iterator[str],
    marks: tuple[str, str, str],
) -> Iterator[str]:
    """Follow each head by its count of the `items`, with commas between them.

    `lengths` counts each route's cells, which tells no route (0) from a route with no items.
    `marks` is what opens a route, what closes it, and what stands for no route.
    """
    opening, closing, no_route = marks
    parts = []
    size = 0  # of the parts, in heads and items
    for head, length, left in zip(heads, lengths, counts, strict=True):
        size += 1 + left
        if length == 0:
            parts.append(head + no_route)
        else:
            parts.append(head + opening)
            while left > ITEMS_PER_CHUNK:
                yield "".join(parts) + ", ".join(islice(items, ITEMS_PER_CHUNK))
                parts = [", "]
                left -= ITEMS_PER_CHUNK
            parts.append(", ".join(islice(items, left)) + closing)
        if size > ITEMS_PER_CHUNK:
            yield "".join(parts)
            parts = []
            size = 0
    yield "".join(parts)
