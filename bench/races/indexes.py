"""Races of `with_index`, against the same grid without."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np
from harness import Row, are_same, best_times, require
from inputs.costs import small_integers
from inputs.maps import each_map

from dungeon_fast import Terrain

PAIRS = 60
BREAK_EVEN = 500  # pairs


def indexed(seed: int) -> Iterator[Row]:
    """with_index on 2D maps with costs: minutes, routes, and building it against 500 plain pairs"""
    rng = np.random.default_rng(seed)
    for name, whole in each_map(seed):
        if whole.passable.ndim > 2:
            continue
        passable, *ends = whole.sample(PAIRS)
        plain = Terrain(passable, costs=small_integers(rng, passable))
        began = time.perf_counter()
        grids = plain.with_index(), plain
        building = time.perf_counter() - began
        require(are_same(*(grid.escape_times(*ends) for grid in grids)), name)
        minutes = best_times(*(partial(grid.escape_times, *ends) for grid in grids), rounds=3)
        yield Row(f"{name} minutes", *minutes, 30)
        routes = best_times(*(partial(grid.routes, *ends) for grid in grids), rounds=3)
        yield Row(f"{name} routes", *routes, 5)
        yield Row(f"{name} building", building, minutes[1] * BREAK_EVEN / PAIRS, 1)


RACES = (indexed,)
