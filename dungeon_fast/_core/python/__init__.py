"""The compiled core's twin in pure Python. ../contract.py says what it does."""

from __future__ import annotations

from array import array
from itertools import groupby, islice, pairwise
from typing import TYPE_CHECKING, Any

from ..._cells import Shape
from ..._rules import CUBE, Rules
from .maps import PythonMaps
from .runs import solve_run

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..contract import Maps, Mask


class Core:
    name = "python"
    solve_run = staticmethod(solve_run)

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

    def cost_range(self, costs: NDArray[Any], mask: NDArray[Any]) -> tuple[float, float, bool]:
        used = costs[mask != 0]
        paid = used[used != 0]
        if len(paid) == 0:
            return 1.0, 1.0, len(used) > 0
        least = float(paid.min())
        return least, float(paid.max()) if least > 0 else least, len(paid) < len(used)

    def load(self, mask: Mask, shape: Shape, rules: Rules, is_stack: bool = False) -> Maps:
        return PythonMaps(mask, shape, rules, is_stack)
