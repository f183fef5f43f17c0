"""What a backend is to do with each dungeon in a run of plain text."""

from __future__ import annotations

from .._cells import MAX_CELLS
from .moves import STRAIGHT, Weights
from .plain import side_of, strict_side_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .._cells import Cell

# The kinds of answer. Run in plain.py says what each gives.
MINUTES = "minutes"
ROUTES = "routes"
BOARDS = "boards"  # the dungeons themselves, unsolved


class Task:
    """Rules and a kind of answer, as for a stack. A run ends before any dungeon that they refuse.

    The caller may set the attributes, other than the two arguments, before the first run.
    """

    def __init__(self, kind: str = MINUTES, *, is_strict: bool = False) -> None:
        self.kind = kind
        self.spell: Callable[[Any], object] | None = None  # makes a result of the minutes or None
        self.keeps_shapes = False

        self.moves = STRAIGHT
        self.weights: Weights | None = None  # without costs
        # Cells of three axes, none negative, that replace a dungeon's own ends. One outside or in
        # rock refuses the dungeon. Its text must still have its one S.
        self.starts: Sequence[Cell] = ()
        self.exits: Sequence[Cell] = ()

        self.most_levels = MAX_CELLS  # a dungeon with more is refused, so 0 refuses all
        # The strict form has LF line ends, a blank line after each level, upper case and one exit.
        self.is_strict = is_strict
        self.side_of = strict_side_of if is_strict else side_of
