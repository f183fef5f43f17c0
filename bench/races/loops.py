"""Races on the questions of a game loop."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import tcod.path
from harness import Row, array_row, best_times, require
from inputs.maps import wide_halls
from w9_pathfinding import envs, pf

from dungeon_fast import Dungeon, Terrain

MONSTERS = 200
RANGE = 8  # minutes
TRUE_DIAGONALS = {
    "diagonal_movement": envs.DiagonalMovement.only_when_no_obstacle,
    "diagonal_movement_cost_multiplier": 2**0.5,
}


def monsters(seed: int) -> tuple[Any, Any, Any, Any]:
    """A map of 1024x1024, costs, and the monsters' cells, each with a free exit within 25 moves."""
    rng = np.random.default_rng(seed)
    passable = wide_halls(rng) & (rng.random((1024, 1024)) > 0.1)
    starts = rng.choice(np.argwhere(passable), MONSTERS, replace=False)
    level = Dungeon(passable)
    exits = [
        rng.choice(level.with_rock(np.delete(starts, number, 0)).within(start, 25)[0])
        for number, start in enumerate(starts)
    ]
    return passable, rng.integers(1, 4, passable.shape, np.uint8), starts, np.array(exits)


def crowd_row(name: str, level: Any, weights: Any, rules: Any, ends: Any, target: float) -> Row:
    """The rival's cells are (x, y), and its rock is -1."""
    starts, exits = (list(map(tuple, cells.tolist())) for cells in ends)
    others = [np.delete(starts, number, 0) for number in range(len(starts))]
    grid = envs.Grid(np.where(level.passable, weights.astype(int), -1).tolist(), **rules)
    finder = pf.AStar(grid)
    own_weights = [int(weights[start]) for start in starts]
    for start in starts:
        grid.add_obstacle(start[::-1])

    def ours() -> list[Any]:
        turns = zip(starts, exits, others, strict=True)
        return [level.with_rock(rock).route(start, exit) for start, exit, rock in turns]

    def rival() -> list[Any]:
        routes = []
        for start, exit, weight in zip(starts, exits, own_weights, strict=True):
            grid.update_weight(start[::-1], weight)
            routes.append(finder.find_path(start[::-1], exit[::-1]))
            grid.add_obstacle(start[::-1])
        return routes

    def minutes(cells: Any) -> float:
        return np.linalg.norm(np.diff(cells, axis=0), axis=1) @ weights[tuple(cells[1:].T)]

    for mine, theirs in zip(ours(), rival(), strict=True):
        require(np.isclose(minutes(np.array(mine)), minutes(np.flip(theirs, 1))), name)
    return Row(name, *best_times(ours, rival), target)


def crowd(seed: int) -> Iterator[Row]:
    """200 monsters each find a route round the others: with_rock, against w9-pathfinding's edits"""
    passable, costs, *ends = monsters(seed)
    ones = np.ones_like(costs)
    lengths = Terrain(passable, connectivity=8)
    costed = Terrain(passable, costs=costs, connectivity=8)
    yield crowd_row("straight", Dungeon(passable), ones, {}, ends, 0.4)
    yield crowd_row("true lengths", lengths, ones, TRUE_DIAGONALS, ends, 0.4)
    yield crowd_row("costs", costed, costs, TRUE_DIAGONALS, ends, 0.6)


def range_by_tcod(costs: Any, row: int, column: int) -> Any:
    top, left = max(row - RANGE, 0), max(column - RANGE, 0)
    window = costs[top : row + RANGE + 1, left : column + RANGE + 1]
    field = tcod.path.maxarray(window.shape)
    field[row - top, column - left] = 0
    tcod.path.dijkstra2d(field, window, 1, out=field)
    return np.add(np.argwhere(field <= RANGE), (top, left))


def range_row(name: str, level: Any, costs: Any, starts: list[Any]) -> Row:
    def ours() -> Any:
        return np.concatenate([level.within(start, RANGE)[0] for start in starts])

    def rival() -> Any:
        return np.concatenate([range_by_tcod(costs, *start) for start in starts])

    return array_row(name, ours, rival, 3)


def ranges(seed: int) -> Iterator[Row]:
    """within, for 200 units with 8 minutes each, against tcod on a window cut by hand"""
    passable, costs, starts, _ = monsters(seed)
    starts = list(map(tuple, starts.tolist()))
    yield range_row("straight", Dungeon(passable), passable.astype(np.uint8), starts)
    yield range_row("costs", Terrain(passable, costs=costs), costs * passable, starts)


RACES = crowd, ranges
