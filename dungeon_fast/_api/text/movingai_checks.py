"""The checks and messages that MovingAI maps and scenarios share."""

from __future__ import annotations

from math import prod

from ..._base.errors import InputError
from ..._base.shape import MAX_CELLS
from ..._text.lines import Lines

_MAX_QUOTED_BYTES = 40  # of a line, in a message
_MAX_DIGITS = 19  # far beyond any valid number; int() is slow on a huge one, or refuses it


def unexpected(lines: Lines, expected: str, text: bytes) -> InputError:
    """The error for finding `text`, which is empty at the end of the file."""
    if not text:
        return lines.error(f"expected {expected}, found the end of the file")
    found = text[:_MAX_QUOTED_BYTES].decode("utf-8", "replace")
    return lines.error(f"expected {expected}, found {found!r}")


def parse_numbers(
    lines: Lines, words: list[bytes], what: str, *, count: int, minimum: int
) -> list[int]:
    """The values of `words`, which must be `count` whole numbers. `what` names them in an error."""
    numbers = [int(word) for word in words if word.isdigit() and len(word) <= _MAX_DIGITS]
    if len(words) == count and len(numbers) == count and min(numbers) >= minimum:
        return numbers
    found = b" ".join(words) if words else b" "  # an empty one would mean the end of the file
    raise unexpected(lines, f"{what}, in whole numbers from {minimum}", found)


def check_size(lines: Lines, sides: list[int]) -> None:
    if prod(sides) > MAX_CELLS:
        raise lines.error(f"the map is larger than the limit of 2^30 ({MAX_CELLS}) cells")
