"""The error for bad text, and what all messages share."""

from __future__ import annotations

import sys

_PICKLE_FORMAT = 1


def damaged_pickle(class_name: str, part: str) -> ValueError:
    return ValueError(f"this pickle of {_with_article(class_name)} is damaged: bad {part}")


def _with_article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "AEIOU" else f"a {noun}"


def versioned_state(state: object, class_name: str, newest: int) -> tuple[int, tuple[object, ...]]:
    """The format of a pickled state, and the state: a tuple that begins with that number."""
    if not isinstance(state, tuple) or not state or type(state[0]) is not int:
        raise damaged_pickle(class_name, "state")
    version = state[0]
    if not 1 <= version <= newest:
        raise ValueError(f"this pickle has format {version!r}; upgrade dungeon_fast to load it")
    return version, state


class InputError(ValueError):
    """A ValueError for malformed dungeon text, or a malformed MovingAI file.

    Parameters
    ----------
    cause : str
        What is wrong. The message puts the place before it.
    line, column : int, optional
        The place of the fault, counted from 1.
    dungeon : int, optional
        The number of the dungeon that holds the fault, counted from 1.

    Attributes
    ----------
    line, column, dungeon : int or None
        As given, or None where unknown.

    Examples
    --------
    >>> from dungeon_fast import InputError, solve_text
    >>> try:
    ...     solve_text("1 2 2\\nS.\\n.E.\\n")
    ... except InputError as error:
    ...     print(error.line)
    ...     print(error)
    3
    line 3, column 1: dungeon 1: the row has 3 cells, the header says 2
    """

    __module__ = "dungeon_fast"  # pickles must name the public home

    def __init__(
        self,
        cause: str,
        line: int | None = None,
        column: int | None = None,
        dungeon: int | None = None,
    ) -> None:
        super().__init__(cause)
        self.line = line
        self.column = column
        self.dungeon = dungeon

    def __str__(self) -> str:
        place = {"line": self.line, "column": self.column}
        known = ", ".join(f"{name} {number}" for name, number in place.items() if number)
        return f"{known}: {_explanation(self)}" if known else _explanation(self)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), self.args, (_PICKLE_FORMAT, vars(self))

    def __setstate__(self, state: object) -> None:
        _, parts = versioned_state(state, "InputError", _PICKLE_FORMAT)
        if len(parts) != 2:
            raise damaged_pickle("InputError", "number of parts")
        attributes = parts[1]
        if not isinstance(attributes, dict) or not all(isinstance(key, str) for key in attributes):
            raise damaged_pickle("InputError", "attributes")
        for name in ("line", "column", "dungeon"):
            if name not in attributes or not _is_integer_or_none(attributes[name]):
                raise damaged_pickle("InputError", name)
        vars(self).update(attributes)


def _is_integer_or_none(value: object) -> bool:
    return value is None or hasattr(value, "__index__")


def _explanation(error: InputError) -> str:
    return f"dungeon {error.dungeon}: {error.args[0]}" if error.dungeon else str(error.args[0])


def in_compiler_style(error: InputError, file_name: str) -> str:
    place = "".join(f":{number}" for number in (error.line, error.column) if number)
    return f"{file_name}{place}: {_explanation(error)}"


def warn(message: str) -> None:
    """Give a UserWarning at the line that called the package."""
    import warnings

    frame = sys._getframe()
    level = 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("dungeon_fast."):
        frame = frame.f_back
        level += 1
    warnings.warn(message, stacklevel=level)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
