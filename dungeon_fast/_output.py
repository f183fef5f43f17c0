"""Answers as text."""

from __future__ import annotations

from itertools import groupby, pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    Route = Sequence[tuple[int, ...]]

_DIRECTIONS = {
    (-1, 0, 0): "up",
    (1, 0, 0): "down",
    (0, -1, 0): "north",
    (0, 1, 0): "south",
    (0, 0, -1): "west",
    (0, 0, 1): "east",
}


def format_answer(minutes: int | None) -> str:
    """The judge's line, without a newline. None and TRAPPED both give `Trapped!`."""
    return "Trapped!" if minutes is None or minutes < 0 else f"Escaped in {minutes:d} minute(s)."


def answer_lines(answers: list[int | None]) -> str:
    lines = {minutes: format_answer(minutes) + "\n" for minutes in set(answers)}
    return "".join(map(lines.__getitem__, answers))


def directions(route: Route) -> list[str]:
    return [_DIRECTIONS[z - k, y - j, x - i] for (k, j, i), (z, y, x) in pairwise(route)]


def moves_line(route: Route) -> str:
    legs = (f"{direction} {len(list(moves))}" for direction, moves in groupby(directions(route)))
    return ", ".join(legs) + "\n"


def printable(text: str) -> str:
    """Escape what a terminal would obey or could not show, such as in a file's name."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
