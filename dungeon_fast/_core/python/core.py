"""The compiled core's twin in pure Python. ../contract.py says what it does."""

from __future__ import annotations

from array import array
from itertools import groupby, islice, pairwise

from ..._base.moves import CUBE, Moves, Weights
from ..._base.plain import Run
from ..._base.task import Task
from .runs import solve_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..._base.graph import Graph
    from ..contract import Maps, Mask, Stop


class Core:
    name = "python"

    def __init__(self, *, is_forced: bool = False) -> None:
        """For tests, `is_forced` makes text change between lists and bitsets at every chance."""
        self._is_forced = is_forced

    def solve_run(
        self, text: bytes, begin: int, end: int, stop: Stop = None, task: Task | None = None
    ) -> Run:
        return solve_run(text, begin, end, stop, task or Task(), self._is_forced)

    def legs(self, cells: bytes, lengths: bytes, axes: int) -> tuple[bytes, bytes]:
        coordinates = memoryview(cells).cast("i")
        positions = zip(*(coordinates[axis::axes] for axis in range(axes)), strict=True)
        number_of = {move[-axes:]: CUBE.index(move) for move in CUBE if not any(move[:-axes])}
        legs = array("q")
        counts = array("i")
        for length in memoryview(lengths).cast("i"):
            before = len(legs)
            route = islice(positions, length)
            moves = (tuple(map(int.__sub__, there, here)) for here, there in pairwise(route))
            for move, same in groupby(moves):
                legs.append(sum(1 for _ in same) * len(CUBE) + number_of[move])
            counts.append(len(legs) - before)
        return legs.tobytes(), counts.tobytes()

    def load(
        self,
        mask: Mask,
        shape: tuple[int, ...],
        moves: Moves,
        weights: Weights | None = None,
        is_stack: bool = False,
        graph: Graph | None = None,
    ) -> Maps:
        from .maps import PythonMaps  # text does without it, and its imports would slow the start

        return PythonMaps(mask, shape, moves, weights, is_stack=is_stack, graph=graph)
