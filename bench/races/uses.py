"""Races on whole jobs that users bring: territories, many small maps, and a map that changes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pyastar2d
from inputs.maps import Mask, each_map
from rivals.on_maps import Cells, dijkstra3d_nearest, tcod_delayed_field
from w9_pathfinding import envs, pf

from dungeon_fast import Dungeon, Terrain, routes_stack

from .maps import MOST_RIVAL_CELLS
from .terrain import SECONDS, target_for
from .timing import Row, array_row, best_times, require

# With delays, and with true lengths, by the start of a published map's name. Any other has 1.
NEAREST_TARGETS = {"TheFrozenSea": (8, 3), "berea": (6, 2.2)}
FRAME_TARGETS = {256: 1.5, 1024: 0.5}  # by the map's side
FRAMES = 100


def nearest_row(
    name: str, load: Any, starts: Cells, delays: Cells | None, rival: Any, target: float
) -> Row:
    """The rival checks the minutes. Ties may go either way, so fields check a few of the labels."""

    def ours() -> Any:
        return load().nearest(starts, delays=delays)

    minutes, labels = ours()
    require(np.array_equal(labels >= 0, np.isfinite(minutes) & (minutes >= 0)), name)
    for number in range(0, len(starts), 25):
        delay = 0 if delays is None else delays[number]
        is_its = labels == number
        alone = load().distances(starts[number])
        require(np.allclose(alone[is_its] + delay, minutes[is_its], rtol=1e-9), name)
    return array_row(name, lambda: ours()[0], rival, target, SECONDS)


def nearest(seed: int) -> Iterator[Row]:
    """nearest for 100 starts, set-up included, against tcod (no labels) and dijkstra3d"""
    rng = np.random.default_rng(seed)
    for name, (passable, starts, _) in each_map(seed):
        if passable.sum() > MOST_RIVAL_CELLS:
            continue
        delays_target, lengths_target = target_for(name, NEAREST_TARGETS, (1, 1))
        starts = rng.permutation(np.unique(starts, axis=0))[:100]
        delays = rng.integers(0, 30, len(starts))

        load = partial(Dungeon, passable)
        rival = partial(tcod_delayed_field, passable, starts, delays)
        yield nearest_row(f"{name} delays", load, starts, delays, rival, delays_target)

        load = partial(Terrain, passable, connectivity=3**passable.ndim - 1, cut_corners=True)
        rival = partial(dijkstra3d_nearest, passable, starts)
        yield nearest_row(f"{name} lengths", load, starts, None, rival, lengths_target)


def costed_stacks(seed: int) -> Iterator[Row]:
    """routes_stack with costs on 10,000 grids of 12x12, against pyastar2d in a loop"""
    costs = np.random.default_rng(seed).integers(1, 10, (10000, 12, 12)).astype(np.float32)
    start, exit = (0, 0), (11, 11)
    ours = partial(routes_stack, costs > 0, start, exit, costs=costs)

    def rival() -> list[Any]:
        return [pyastar2d.astar_path(grid, start, exit) for grid in costs]

    def totals(routes: list[Any]) -> list[float]:
        return [grid[tuple(route.T)].sum() for grid, route in zip(costs, routes, strict=True)]

    require(totals(ours()) == totals(rival()), "costed stacks")
    yield Row("12x12", *best_times(ours, rival, rounds=3), 1.2)


def frames_by_loading(passable: Mask, pillars: list[Any], pairs: list[Any]) -> Any:
    lengths = []
    for edits, ends in zip(pillars, pairs, strict=True):
        for row, column in edits:
            passable[row, column] = False
        dungeon = Dungeon(passable)
        lengths += [len(dungeon.route(start, exit)) for start, exit in ends]
    return np.array(lengths)


def frames_by_editing(grid: Any, finder: Any, pillars: list[Any], pairs: list[Any]) -> Any:
    lengths = []
    for edits, ends in zip(pillars, pairs, strict=True):
        for row, column in edits:
            grid.add_obstacle((column, row))
        lengths += [len(finder.find_path(tuple(a[::-1]), tuple(b[::-1]))) for a, b in ends]
    return np.array(lengths)


def frames(seed: int) -> Iterator[Row]:
    """eight edits and four near routes a frame: loading anew, against w9-pathfinding's edits"""
    rng = np.random.default_rng(seed)
    for side, target in FRAME_TARGETS.items():
        # Pillars have odd coordinates and ends have even ones, so there is always a route.
        pillars = (rng.integers(0, side // 2, (FRAMES, 8, 2)) * 2 + 1).tolist()
        starts = rng.integers(0, side // 2 - 8, (FRAMES, 4, 2)) * 2
        exits = starts + rng.integers(2, 8, starts.shape) * 2
        pairs = np.stack([starts, exits], axis=2).tolist()

        passable = np.ones((side, side), bool)
        grid = envs.Grid(passable.astype(int).tolist())
        ours = partial(frames_by_loading, passable, pillars, pairs)
        rival = partial(frames_by_editing, grid, pf.AStar(grid), pillars, pairs)
        yield array_row(f"{side}x{side}", ours, rival, target)


RACES = nearest, costed_stacks, frames
