"""One loaded map with its rules and its ends: what a picture shows and the command answers."""

from __future__ import annotations

from array import array
from itertools import compress
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from .._cells import in_three_axes, indices_of
from .._draw.scene import SHADES, Scene, is_drawable
from .._text.solve import format_answer
from .rules import Rules

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from .._core.contract import Maps


class Problem(NamedTuple):
    """The ends are indices, and any in rock are ignored. It works without NumPy."""

    maps: Maps
    shape: tuple[int, ...]
    rules: Rules
    starts: array[int]
    exits: array[int]

    def minutes(self) -> float | None:
        def checked_ends(start: object, exit: object) -> tuple[array[int], array[int]]:
            return self.starts, self.exits

        return self.maps.escape_time(None, None, checked_ends)

    def solve(self) -> tuple[float | None, bytes]:
        """The minutes, and the route with an int32 for each coordinate; or None and no bytes."""
        return self.maps.route(self.starts, self.exits)

    def scene(self, minutes: float | None, route: bytes) -> Scene:
        """What the pictures show, given the result of `solve`."""
        shape = in_three_axes(self.shape)
        ends = open_ones(self.maps, self.starts), open_ones(self.maps, self.exits)
        scene = Scene(shape, self.maps.mask(), ends, indices_of(route, self.shape))
        if isinstance(minutes, float):
            scene.verdict = f"Escaped in {minutes:.6g} minute(s)."
        elif self.starts:
            scene.verdict = format_answer(minutes)
        if self.starts and minutes is None and is_drawable(shape):
            field = array(self.rules.minutes.code, [0]) * len(scene.mask)
            self.maps.fields(self.starts, field, inf, -1)
            scene.reached = [index for index, each in enumerate(field) if each >= 0]
        if self.rules.ground is not None and self.rules.ground.costs is not None:
            _add_shades(scene, self.rules.ground.costs)
        if self.rules.graph is not None:
            from .graphs.jumps import jumps_in

            scene.jumps = jumps_in(scene.route, self.rules.graph, self.shape)
        return scene


def open_ones(maps: Maps, ends: array[int]) -> array[int]:
    return array("q", compress(ends, maps.mask(ends)))


def _add_shades(scene: Scene, all_costs: NDArray[Any]) -> None:
    from .checks.extra import np

    is_open = np.frombuffer(scene.mask, bool)
    costs = all_costs.reshape(-1)[is_open]
    if len(costs) > 0:
        shades = np.zeros(len(is_open), np.uint8)
        shades[is_open] = _shades_of(costs)
        scene.shades = shades.tobytes()
        scene.cost_range = float(costs.min()), float(costs.max())


def _shades_of(costs: NDArray[Any]) -> NDArray[np.float64]:
    """A shade below SHADES for each cost, by its logarithm. Free cells have 0 to themselves."""
    from .checks.extra import np

    shades = np.zeros(len(costs))
    is_paid = costs > 0
    if is_paid.any():
        log_costs = np.log(costs[is_paid], dtype=np.float64)
        first_shade = 0 if is_paid.all() else 1
        # The margin keeps the dearest cell below SHADES, and the range from being empty.
        log_range = log_costs.min(), log_costs.max() + 1e-9
        shades[is_paid] = np.interp(log_costs, log_range, (first_shade, SHADES))
    return shades
