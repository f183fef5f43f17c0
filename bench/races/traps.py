"""Queries on which the choice of engine, or an index, can cost far more than it saves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from inputs.costs import gentle_hills
from inputs.families import Rng
from inputs.maps import generated, hall_with_sealed_room
from inputs.sessions import long_maze
from inputs.unusual import blobs

from dungeon_fast import Dungeon, Terrain, use_backend

from .maps import dijkstra3d_field
from .terrain import costed_row
from .timing import Row, array_row, best_times, each_pair, require


def used_maze(rng: Rng, passable: Any) -> Row:
    """A grid that has answered enough queries to build its indexes, against a new one."""
    ends = rng.choice(np.argwhere(passable), (2, 310))
    timed, earlier = ends[:, :10], ends[:, 10:]
    used = Dungeon(passable)
    each_pair(used.escape_time, *earlier)()

    def on_a_new_grid() -> Any:
        return each_pair(Dungeon(passable).escape_time, *timed)()

    on_the_used_grid = each_pair(used.escape_time, *timed)
    return array_row("a maze, used / fresh", on_the_used_grid, on_a_new_grid, 0.7)


def shut_in(kind: Any) -> Row:
    """A start in a small sealed room, and two exits far outside it."""
    name, passable = f"{kind.__name__} shut in / bfs", hall_with_sealed_room(2000)
    with use_backend("bfs"):
        general = kind(passable, connectivity=8)
    grids = kind(passable, connectivity=8), general
    jobs = [partial(grid.escape_time, (9, 9), [(1999, 5), (700, 1999)]) for grid in grids]
    require(all(job() is None for job in jobs), name)
    return Row(name, *best_times(*jobs, rounds=3), 0.25)


def dear_ground(rng: Rng) -> Row:
    """A field from inside a patch that costs 1e12, with ground that costs 1 all round."""
    is_dear, start = blobs(rng, (100,) * 3, 3, 0.4), (50, 50, 50)
    is_dear[47:54, 47:54, 47:54] = True
    costs = np.where(is_dear, 1e12, 1).astype(np.float32)
    passable = np.ones(costs.shape, bool)
    ours = partial(Terrain(passable, costs=costs).distances, start)
    rival = partial(dijkstra3d_field, passable, start, costs, 6)
    return array_row("dear ground / dijkstra3d", ours, rival, 0.7)


def two_faces(passable: Any) -> Row:
    """From anywhere on the first level to anywhere on the last."""
    scan = Terrain(passable, connectivity=26, cut_corners=True)
    inlet, outlet = np.zeros((2, *passable.shape), bool)
    inlet[0] = outlet[-1] = True
    ours = partial(scan.escape_time, inlet, outlet)
    return array_row("two faces / a field", ours, lambda: scan.distances(inlet)[-1].min(), 0.9)


def matrix(rng: Rng, passable: Any, count: int = 200) -> Row:
    """The true lengths between all pairs of `count` cells."""
    floor = Terrain(passable, connectivity=8)
    points = rng.choice(np.argwhere(passable), count)
    ours = partial(floor.escape_times, points.repeat(count, 0), np.tile(points, (count, 1)))

    def by_fields() -> Any:
        return np.concatenate([floor.distances(point)[tuple(points.T)] for point in points])

    return array_row("a matrix / its fields", ours, by_fields, 0.9)


def traps(seed: int) -> Iterator[Row]:
    """a query that can mislead the plan, against another way to the same answer"""
    rng = np.random.default_rng(seed)
    yield used_maze(rng, long_maze(seed))
    yield shut_in(Dungeon)
    yield shut_in(Terrain)
    yield dear_ground(rng)
    costs = gentle_hills(rng, np.ones((100,) * 3, bool))
    yield costed_row("even 3D / dijkstra3d", costs, *rng.integers(0, 100, (2, 8, 3)), 0.7)
    yield two_faces(generated("foam", seed).passable)
    yield matrix(rng, generated("rooms", seed).passable[:256, :256])


RACES = (traps,)
