"""Formats answers and routes as text. Every run of the command imports this, so keep it light."""

from __future__ import annotations

from itertools import groupby, islice

from .._base.moves import STRAIGHT, name_of
from .._base.shape import Shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

# Long output is yielded in chunks of this many answers, moves or cells, to bound its memory.
ITEMS_PER_CHUNK = 1 << 14


def format_answer(minutes: int | None) -> str:
    """The judge's line, without a newline. None and TRAPPED both give `Trapped!`."""
    if minutes is None or minutes < 0:
        return "Trapped!"
    return f"Escaped in {minutes:d} minute(s)."


def answer_line(minutes: int | None) -> str:
    return format_answer(minutes) + "\n"


def in_chunks(lines: list[str]) -> Iterator[str]:
    for first in range(0, len(lines), ITEMS_PER_CHUNK):
        yield "".join(lines[first : first + ITEMS_PER_CHUNK])


def move_names(route: Sequence[int], shape: Shape) -> Iterator[str]:
    """The name of each move, such as "east", along a route of indices that has no diagonals."""
    _, rows, columns = shape
    name_for_offset = {}
    for move in STRAIGHT.within(shape):
        down, south, east = move
        name_for_offset[(down * rows + south) * columns + east] = name_of(move)
    # With map(), no Python code runs for each cell, and a route can have millions.
    offsets = map(int.__sub__, route[1:], route)
    return map(name_for_offset.__getitem__, offsets)


def straight_runs(route: Sequence[int], shape: Shape) -> Iterator[str]:
    """Each run of equal moves as its name and length, such as "east 4"."""
    for name, moves in groupby(move_names(route, shape)):
        length = sum(1 for _ in moves)
        yield f"{name} {length}"


def comma_separated(prefix: str, items: Iterable[str], suffix: str) -> Iterator[str]:
    """`prefix + ", ".join(items) + suffix`, in chunks. A short list is a single chunk."""
    items = iter(items)
    chunk = prefix + ", ".join(islice(items, ITEMS_PER_CHUNK))
    while following := ", ".join(islice(items, ITEMS_PER_CHUNK)):
        yield chunk
        chunk = ", " + following
    yield chunk + suffix


def printable(text: str) -> str:
    """Escape the characters that a terminal would obey or could not show, as in a file's name."""
    return "".join(char if char.isprintable() else ascii(char).strip("'") for char in text)
