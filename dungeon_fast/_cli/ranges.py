"""The numbers and inclusive ranges that --open lists, such as `-1,13..17,206..`."""

from __future__ import annotations

import re
from math import inf

Range = tuple[float, float]

_NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER})?\.\.({_NUMBER})?")
_WHOLE_NUMBER = re.compile(r"[-+]?\d{1,20}")  # as long as a 64-bit one


def parse_ranges(text: str) -> list[Range] | None:
    """The lowest and the highest value of each item, or None if the text is no such list."""
    ranges: list[Range] = []
    for item in text.split(","):
        item = item.strip()
        if re.fullmatch(_NUMBER, item):
            ranges.append((_as_number(item), _as_number(item)))
        elif item != ".." and (match := _RANGE.fullmatch(item)):
            low, high = match.groups()
            ranges.append((_as_number(low) if low else -inf, _as_number(high) if high else inf))
        else:
            return None
    return ranges


def _as_number(text: str) -> float:
    """An int if it can be one, since a float would round a large label."""
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else float(text)
