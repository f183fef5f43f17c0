"""Races where moves have lengths and costs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dijkstra3d
import numpy as np
from harness import Row, array_row, best_times, each_pair, fresh, require, target_for
from inputs import costs as kinds
from inputs.maps import Map, Mask, each_map, streets, wide_halls, with_random_pairs
from rivals.on_maps import costed_finders, octile_finder
from rivals.programs import c_jump_points
from scipy import ndimage

from dungeon_fast import Terrain

from .maps import MOST_RIVAL_CELLS, dijkstra3d_field

SECONDS = 0.5  # the least for a row: these races have many

JUMP_TARGETS = {  # for pairs, and for routes
    "brc202d": (1.1, 25),
    "TheFrozenSea": (1.1, 60),
    "maze512": (1.1, 3),
    "warehouse": (1.1, 5),
}
LENGTH_TARGETS = {"TheFrozenSea": 10, "berea": 5}

LARGE = (768, 768), (128, 128, 128)
MEDIUM = (512, 512), (64, 64, 64)
COST_ROWS = (  # each with a shape and a target in 2D, and in 3D
    ("noise", kinds.small_integers, LARGE, (2, 1.8)),
    ("hills", kinds.hills, LARGE, (1.4, 1.3)),
    ("vessels", kinds.vessels, LARGE, (1.6, 0.8)),
    ("roads", kinds.roads, MEDIUM, (0.7, 0.7)),
    ("slopes", kinds.slopes, MEDIUM, (0.7, 0.7)),
    ("many decades", kinds.many_decades, MEDIUM, (0.7, 0.7)),
)


def minutes_along(route: Any, costs: Any = None, spacing: Any = 1) -> float:
    cells = np.asarray(route, int)
    minutes = np.linalg.norm(np.diff(cells, axis=0) * spacing, axis=1)
    if costs is not None:
        minutes *= costs[tuple(cells[1:].T)]
    return float(minutes.sum())


def dijkstra3d_lengths(passable: Mask, start: tuple[int, ...]) -> Any:
    return dijkstra3d.euclidean_distance_field(passable.T, start[::-1]).T.reshape(passable.shape)


def terrain(seed: int) -> Iterator[Row]:
    """Terrain's fields, set-up included, against dijkstra3d"""
    for name, whole in each_map(seed):
        passable, start, axes = whole.passable, whole.middle_start(), whole.passable.ndim
        if passable.sum() > MOST_RIVAL_CELLS:
            continue
        field = partial(fresh, Terrain, passable, "distances", start)
        ours = field(connectivity=3**axes - 1, cut_corners=True)
        rival = partial(dijkstra3d_lengths, passable, start)
        target = target_for(name, LENGTH_TARGETS, 4)
        yield array_row(f"{name} lengths", ours, rival, target, SECONDS)
        costs = 1 + 8 / np.maximum(ndimage.distance_transform_edt(passable), 1)  # shun the walls
        for typed, target in ((costs.astype(np.uint8), 4), (costs.astype(np.float32), 3)):
            rival = partial(dijkstra3d_field, passable, start, typed, 2 * axes)
            yield array_row(f"{name} {typed.dtype}", field(costs=typed), rival, target, SECONDS)


def flat_maps(seed: int) -> Iterator[tuple[str, Map]]:
    for name, whole in each_map(seed):
        if whole.passable.ndim == 2:
            yield name, whole
    for name, draw in (("streets", streets), ("wide halls", wide_halls)):
        rng = np.random.default_rng(seed)
        yield name, with_random_pairs(draw(rng), rng)


def jumps(seed: int) -> Iterator[Row]:
    """true lengths: pairs, with our loading, against jps.c, and routes against nano-astar"""
    for name, whole in flat_maps(seed):
        pairs_target, routes_target = target_for(name, JUMP_TARGETS, (0.7, 1))
        passable, *ends = whole.sample(300)
        ours = fresh(Terrain, passable, "escape_times", *ends, connectivity=8)
        rival = partial(c_jump_points(passable), *ends)
        yield array_row(f"{name} pairs", ours, rival, pairs_target, SECONDS)

        ends = whole.sample(30)[1:]
        ours = each_pair(Terrain(passable, connectivity=8).route, *ends)
        rival = each_pair(octile_finder(passable), *ends)
        lengths = [minutes_along(route) for route in ours()]
        require(np.allclose(lengths, [length for _, length in rival()], rtol=1e-5), name)
        times = best_times(ours, rival, rounds=3, seconds=SECONDS)
        yield Row(f"{name} routes", *times, routes_target)


def costed_row(name: str, costs: Any, starts: Any, exits: Any, target: float) -> Row:
    costs = (costs / costs.min()).astype(np.float32)
    land = Terrain(np.ones(costs.shape, bool), costs=costs)
    finders = land.route, *costed_finders(costs)
    ours, two_way, astar = (each_pair(finder, starts, exits) for finder in finders)
    mine = [minutes_along(route, costs) for route in ours()]
    theirs = [minutes_along(route, costs.T) for route in astar()]
    require(np.allclose(mine, theirs, rtol=1e-4), name)
    our_time, *their_times = best_times(ours, two_way, astar, rounds=1, seconds=SECONDS)
    return Row(name, our_time, min(their_times), target)


def costs(seed: int) -> Iterator[Row]:
    """route with costs, on a loaded map, against the faster of dijkstra3d's two searches"""
    rng = np.random.default_rng(seed)
    for name, draw, shapes, targets in COST_ROWS:
        for shape, target in zip(shapes, targets, strict=True):
            ends = rng.integers(0, shape[0], (2, 8, len(shape)))
            drawn = draw(rng, np.ones(shape, bool))
            yield costed_row(f"{name} {len(shape)}D", drawn, *ends, target)


RACES = terrain, jumps, costs
