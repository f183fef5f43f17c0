"""Formats the command's answers, many at a time: as the judge's lines or as JSON, and with routes.

Output is yielded in chunks of bounded size, since one route can have millions of cells.
"""

from __future__ import annotations

import os
from itertools import count, islice

from .._core import backend
from .._rules import CUBE, name_of
from .._text.solve import format_answer
from .options import Options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

ITEMS_PER_CHUNK = 1 << 14  # answers, legs or cells
_MOST_KEPT_LEGS = 1 << 12


class Report:
    """The answers for one input, which are numbered from 1."""

    def __init__(self, name: str, options: Options) -> None:
        self._name = name
        self._is_json = options.json
        self._has_routes = options.route
        self._numbers = count(1)
        self._leg_names = _LegNames()
        self.spell = _as_json if options.json else _as_line  # makes text of the minutes

    def of_many(
        self, answers: list[str], axes: int, shapes: bytes, lengths: bytes, cells: bytes
    ) -> Iterator[str]:
        """The output for some `answers`, which are spelt already.

        The bytes are as in a Run, but with `axes` numbers for a shape or a cell.
        """
        if not self._is_json and not self._has_routes:
            return _in_chunks(iter(answers))
        if not self._is_json:
            return self._lines_with_legs(answers, axes, lengths, cells)
        if not self._has_routes:
            return _in_chunks(self._records(answers, axes, shapes, "}\n"))
        records = self._records(answers, axes, shapes, ', "route": ')
        lists = map(_list_template(axes).__mod__, zip(*_columns(cells, axes), strict=True))
        counts = _numbers(lengths)  # here the items are the cells
        return _with_routes(records, counts, counts, lists, ("[", "]}\n", "null}\n"))

    def _lines_with_legs(
        self, answers: list[str], axes: int, lengths: bytes, cells: bytes
    ) -> Iterator[str]:
        legs, counts = backend.core.legs(cells, lengths, axes)
        names = map(self._leg_names.__getitem__, memoryview(legs).cast("q"))
        return _with_routes(answers, _numbers(lengths), _numbers(counts), names, ("", "\n", ""))

    def _records(self, answers: list[str], axes: int, shapes: bytes, end: str) -> Iterator[str]:
        """A JSON object for each answer, with `end` in place of its closing brace.

        They come from a template, because json.dumps takes longer than solving a small dungeon.
        """
        import json

        name = json.dumps(os.fsencode(self._name).decode("utf-8", "backslashreplace"))
        template = (
            f'{{"file": {name.replace("%", "%%")}, "dungeon": %d,'
            f' "shape": {_list_template(axes)}, "minutes": %s{end}'
        )
        numbers = islice(self._numbers, len(answers))
        return map(template.__mod__, zip(numbers, *_columns(shapes, axes), answers, strict=True))


class _LegNames(dict[int, str]):
    """The text of each leg that the backend's `legs` gives, such as "east 4"."""

    def __missing__(self, leg: int) -> str:
        length, move = divmod(leg, len(CUBE))
        name = f"{name_of(CUBE[move])} {length}"
        if len(self) < _MOST_KEPT_LEGS:
            self[leg] = name
        return name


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
