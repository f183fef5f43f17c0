"""Races on large maps."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cc3d
import dijkstra3d
import numpy as np
from harness import Row, array_row, best_times, each_pair, fresh, require, target_for
from inputs.maps import Mask, each_map
from rivals.on_maps import numba_fields, route_finders, with_inf
from rivals.programs import c_astar

from dungeon_fast import Dungeon

# For pairs, routes and fields on published maps.
TARGETS = {
    "brc202d": (3, 3, 1.3),
    "TheFrozenSea": (1.5, 6, 1.5),
    "maze512": (3.5, 4, 2.2),
    "warehouse": (1.1, 2.5, 1),
    "Complex": (1, 2, 4),
    "berea": (1, 10, 2.7),
}
MOST_RIVAL_CELLS = 3_000_000  # open ones: dijkstra3d takes many seconds for more


def dijkstra3d_field(passable: Mask, start: tuple[int, ...], costs: Any, moves: int) -> Any:
    field = dijkstra3d.distance_field(with_inf(passable, costs).T, start[::-1], connectivity=moves)
    return field.T.reshape(passable.shape)


def pairs(seed: int) -> Iterator[Row]:
    """escape_times on up to 2,500 pairs, set-up included, against astar.c"""
    for name, whole in each_map(seed):
        passable, *ends = whole.sample(2500)
        ours = fresh(Dungeon, passable, "escape_times", *ends)
        yield array_row(
            name, ours, partial(c_astar, passable, *ends), target_for(name, TARGETS, (1, 1, 1))[0]
        )


def routes(seed: int) -> Iterator[Row]:
    """route in a loop on a loaded map, against the faster of w9-pathfinding and pyastar2d"""
    for name, whole in each_map(seed):
        passable, *ends = whole.sample(40)
        finders = Dungeon(passable).route, *route_finders(passable)
        jobs = [each_pair(finder, *ends) for finder in finders]
        require(len({tuple(map(len, job())) for job in jobs}) == 1, name)
        ours, *theirs = best_times(*jobs, rounds=3)
        yield Row(name, ours, min(theirs), target_for(name, TARGETS, (1, 1, 1))[1])


def fields(seed: int) -> Iterator[Row]:
    """distances from a bool array, set-up included, against a search in numba"""
    for name, whole in each_map(seed):
        passable, start = whole.passable, whole.middle_start()
        rival = partial(numba_fields, passable[None], np.array([start]))
        ours = fresh(Dungeon, passable, "distances", start)
        yield array_row(name, ours, rival, target_for(name, TARGETS, (1, 1, 1))[2])


def regions(seed: int) -> Iterator[Row]:
    """regions from a bool array, against cc3d"""
    for name, (passable, *_) in each_map(seed):
        for moves in (2 * passable.ndim, 3**passable.ndim - 1):
            ours = fresh(Dungeon, passable, "regions", connectivity=moves, cut_corners=True)
            rival = partial(cc3d.connected_components, passable, connectivity=moves)
            require(ours()[1] == rival().max(), name)
            yield Row(f"{name} {moves}", *best_times(ours, rival), 2)


def diagonals(seed: int) -> Iterator[Row]:
    """distances with every diagonal a minute, set-up included, against dijkstra3d"""
    for name, whole in each_map(seed):
        passable, start, moves = whole.passable, whole.middle_start(), 3**whole.passable.ndim - 1
        if passable.sum() <= MOST_RIVAL_CELLS:
            ours = fresh(
                Dungeon, passable, "distances", start, connectivity=moves, cut_corners=True
            )
            rival = partial(dijkstra3d_field, passable, start, 1, moves)
            yield array_row(name, ours, rival, 6 if name == "brc202d" else 12)


RACES = pairs, routes, fields, regions, diagonals
