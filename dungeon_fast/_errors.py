"""The error for bad dungeon text."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PICKLE_VERSION = 1


def check_pickle_version(version: int) -> None:
    if version != PICKLE_VERSION:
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
        return type(self), self.args, (PICKLE_VERSION, vars(self))

    def __setstate__(self, state: Any) -> None:
        check_pickle_version(state[0])
        vars(self).update(state[1])


def _explanation(error: InputError) -> str:
    return f"dungeon {error.dungeon}: {error.args[0]}" if error.dungeon else str(error.args[0])


def in_compiler_style(error: InputError, file_name: str) -> str:
    place = "".join(f":{number}" for number in (error.line, error.column) if number)
    return f"{file_name}{place}: {_explanation(error)}"
