"""Formats answers and routes as text. Every run of the command imports this, so keep it light."""

from __future__ import annotations

from itertools import groupby, islice, pairwise

from .._base.moves import CUBE, STRAIGHT, name_of
from .._base.shape import Shape, cell_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

# Long output is yielded in chunks of this many answers, moves or cells, to bound its memory.
ITEMS_PER_CHUNK = 1 << 14
_INFINITY = float("inf")


def format_answer(minutes: float | None) -> str:
    """Spell an answer as the online judge expects it.

    Parameters
    ----------
    minutes : int, float or None
        None, TRAPPED and infinity all mean that there is no way out. A float is rounded to ten
        digits.

    Returns
    -------
    str
        The line, without a newline.

    Examples
    --------
    >>> from dungeon_fast import format_answer
    >>> format_answer(11)
    'Escaped in 11 minute(s).'
    >>> format_answer(None)
    'Trapped!'
    """
    if minutes is None or minutes < 0 or minutes == _INFINITY:
        return "Trapped!"
    number = f"{minutes:d}" if hasattr(minutes, "__index__") else f"{minutes:.10g}"
    return f"Escaped in {number} minute(s)."


def answer_line(minutes: float | None) -> str:
    return format_answer(minutes) + "\n"


def in_chunks(lines: list[str]) -> Iterator[str]:
    for first in range(0, len(lines), ITEMS_PER_CHUNK):
        yield "".join(lines[first : first + ITEMS_PER_CHUNK])


def move_names(route: Sequence[int], shape: Shape, has_diagonals: bool) -> Iterator[str]:
    """The name of each move along a route of indices, such as "east" or "down-north-west"."""
    if has_diagonals:  # in a narrow grid, two moves may add the same to an index
        name_for_move = {move: name_of(move) for move in CUBE}
        cells = (cell_at(index, shape) for index in route)
        moves = (tuple(map(int.__sub__, there, here)) for here, there in pairwise(cells))
        return map(name_for_move.__getitem__, moves)

    _, rows, columns = shape
    name_for_offset = {}
    for move in STRAIGHT.within(shape):
        down, south, east = move
        name_for_offset[(down * rows + south) * columns + east] = name_of(move)
    # With map(), no Python code runs for each cell, and a route can have millions.
    offsets = map(int.__sub__, route[1:], route)
    return map(name_for_offset.__getitem__, offsets)


def runs_of(names: Iterable[str]) -> Iterator[str]:
    """Each run of equal moves as its name and length, such as "east 4"."""
    for name, moves in groupby(names):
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
