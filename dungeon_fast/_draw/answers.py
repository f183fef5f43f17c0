"""Answers as text."""

from __future__ import annotations

from itertools import groupby, islice

from .._base.moves import STRAIGHT, name_of
from .._base.shape import Shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

AT_ONCE = 1 << 14  # answers, legs or cells in one piece of output, which bounds its memory


def format_answer(minutes: int | None) -> str:
    """The judge's line, without a newline. None and TRAPPED both give `Trapped!`."""
    return "Trapped!" if minutes is None or minutes < 0 else f"Escaped in {minutes:d} minute(s)."


def answer_lines(answers: list[int | None]) -> Iterator[str]:
    lines = {minutes: format_answer(minutes) + "\n" for minutes in set(answers)}
    for first in range(0, len(answers), AT_ONCE):
        yield "".join(map(lines.__getitem__, answers[first : first + AT_ONCE]))


def move_names(route: Sequence[int], shape: Shape) -> Iterator[str]:
    """For a route of indices, with no diagonals."""
    _, rows, columns = shape
    names = {(m[0] * rows + m[1]) * columns + m[2]: name_of(m) for m in STRAIGHT.within(shape)}
    return map(names.__getitem__, map(int.__sub__, route[1:], route))


def legs(route: Sequence[int], shape: Shape) -> Iterator[str]:
    return (f"{name} {sum(1 for _ in moves)}" for name, moves in groupby(move_names(route, shape)))


def listed(before: str, items: Iterable[str], after: str) -> Iterator[str]:
    """One line, in pieces."""
    items = iter(items)
    text = before + ", ".join(islice(items, AT_ONCE))
    while more := ", ".join(islice(items, AT_ONCE)):
        yield text
        text = f", {more}"
    yield text + after


def printable(text: str) -> str:
    """Escape what a terminal would obey or could not show, such as in a file's name."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
