"""The error for bad text, and what all messages share."""

from __future__ import annotations

_PICKLE_FORMAT = 1


def damaged_pickle(class_name: str, part: str) -> ValueError:
    article = "an" if class_name[0] in "AEIOU" else "a"
    return ValueError(f"this pickle of {article} {class_name} is damaged: bad {part}")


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
        dungeon = f"dungeon {self.dungeon}" if self.dungeon else ""
        return ": ".join(filter(None, [known, dungeon, str(self.args[0])]))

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
            number = attributes.get(name, "missing")
            if number is not None and not hasattr(number, "__index__"):
                raise damaged_pickle("InputError", name)
        vars(self).update(attributes)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
