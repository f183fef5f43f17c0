"""The compiled core's twin in pure Python. ../contract.py says what it does."""

from __future__ import annotations

from ..._base.moves import STRAIGHT, Moves, Weights
from ..._base.plain import CELLS_TO_MASK, Run, map_run
from ..._base.shape import Shape, find_all
from .bfs import BreadthFirst

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..contract import Maps, Mask, Spell, Stop


class Core:
    name = "python"

    def __init__(self, *, is_forced: bool = False) -> None:
        """For tests, `is_forced` makes text change between lists and bitsets at every chance."""
        self._is_forced = is_forced

    def solve_run(
        self, text: bytes, begin: int, end: int, stop: Stop = None, spell: Spell | None = None
    ) -> Run[Any]:
        def solve(cells: bytes, shape: Shape) -> object:
            mask = cells.translate(CELLS_TO_MASK)
            search = BreadthFirst(mask, shape, STRAIGHT, is_forced=self._is_forced)
            minutes = search.escape_time(find_all(cells, ord("S")), find_all(cells, ord("E")), stop)
            return minutes if spell is None else spell(minutes)

        return map_run(solve, text, begin, end)

    def load(
        self,
        mask: Mask,
        shape: tuple[int, ...],
        moves: Moves,
        weights: Weights | None = None,
        is_stack: bool = False,
    ) -> Maps:
        from .maps import PythonMaps  # text does without it, and its imports would slow the start

        return PythonMaps(mask, shape, moves, weights, is_stack=is_stack)
