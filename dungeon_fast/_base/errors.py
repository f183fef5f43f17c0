"""The error for bad text, and what all messages share."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PICKLE_FORMAT = 1


def check_pickle_format(version: int, newest: int) -> None:
    if version not in range(1, newest + 1):
        raise ValueError(f"this pickle has format {version!r}; upgrade dungeon_fast to load it")


class InputError(ValueError):
    """Bad dungeon text. `line`, `column` and `dungeon` count from 1, or are None if unknown."""

    __module__ = "dungeon_fast"  # pickles must name the public home

    def __init__(
        self,
        cause: str,
        line: int | None = None,
        column: int | None = None,
        dungeon: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.line, self.column, self.dungeon = line, column, dungeon

    def __str__(self) -> str:
        place = {"line": self.line, "column": self.column}
        known = ", ".join(f"{name} {number}" for name, number in place.items() if number)
        return f"{known}: {_explanation(self)}" if known else _explanation(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.args, (_PICKLE_FORMAT, vars(self))

    def __setstate__(self, state: Any) -> None:
        check_pickle_format(state[0], _PICKLE_FORMAT)
        vars(self).update(state[1])


def _explanation(error: InputError) -> str:
    return f"dungeon {error.dungeon}: {error.args[0]}" if error.dungeon else str(error.args[0])


def in_compiler_style(error: InputError, file_name: str) -> str:
    place = "".join(f":{number}" for number in (error.line, error.column) if number)
    return f"{file_name}{place}: {_explanation(error)}"


def warn(message: str) -> None:
    """Give a UserWarning at the line that called the package."""
    import warnings

    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("dungeon_fast."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
