"""Races on large maps."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import cc3d
import dijkstra3d
import numpy as np
from inputs.maps import Mask, each_map, generated, hall_with_sealed_room, halved_foam
from rivals.on_maps import numba_fields, route_finders, with_inf
from rivals.programs import c_astar
from scipy import ndimage

from dungeon_fast import Dungeon

from .timing import Job, Row, array_row, best_times, each_pair, require

# For pairs, routes and fields on published maps, by the start of their names. Any other has 1.
TARGETS = {
    "brc202d": (3, 3, 1.3),
    "TheFrozenSea": (1.5, 6, 1.5),
    "maze512": (3.5, 4, 2.2),
    "warehouse": (1.1, 2.5, 1),
    "Complex": (1, 2, 4),
    "berea": (1, 10, 2.7),
}
MOST_RIVAL_CELLS = 3_000_000  # open ones: dijkstra3d takes many seconds for more


def targets_of(name: str) -> tuple[float, float, float]:
    return next((TARGETS[known] for known in TARGETS if name.startswith(known)), (1, 1, 1))


def fresh(kind: Any, passable: Mask, method: str, *arguments: Any, **options: Any) -> Job:
    """A call with its set-up, so that the cost of any index counts."""
    return lambda: getattr(kind(passable, **options), method)(*arguments)


def dijkstra3d_field(passable: Mask, start: tuple[int, ...], costs: Any, moves: int) -> Any:
    field = dijkstra3d.distance_field(with_inf(passable, costs).T, start[::-1], connectivity=moves)
    return field.T.reshape(passable.shape)


def pairs(seed: int) -> Iterator[Row]:
    """escape_times on up to 2,500 pairs, set-up included, against astar.c"""
    for name, whole in each_map(seed):
        passable, *ends = whole.sample(2500)
        ours = fresh(Dungeon, passable, "escape_times", *ends)
        yield array_row(name, ours, partial(c_astar, passable, *ends), targets_of(name)[0])


def routes(seed: int) -> Iterator[Row]:
    """route in a loop on a loaded map, against the faster of w9-pathfinding and pyastar2d"""
    for name, whole in each_map(seed):
        passable, *ends = whole.sample(40)
        finders = Dungeon(passable).route, *route_finders(passable)
        jobs = [each_pair(finder, *ends) for finder in finders]
        require(len({tuple(map(len, job())) for job in jobs}) == 1, name)
        ours, *theirs = best_times(*jobs, rounds=3)
        yield Row(name, ours, min(theirs), targets_of(name)[1])


def fields(seed: int) -> Iterator[Row]:
    """distances from a bool array, set-up included, against a search in numba"""
    for name, whole in each_map(seed):
        passable, start = whole.passable, whole.middle_start()
        rival = partial(numba_fields, passable[None], np.array([start]))
        ours = fresh(Dungeon, passable, "distances", start)
        yield array_row(name, ours, rival, targets_of(name)[2])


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


def sealed_room(side: int) -> Job:
    hall = hall_with_sealed_room(side)
    return partial(Dungeon(hall).escape_time, (0, 0), (side - 1, side - 1))


def sealed_cell(length: int) -> Job:
    return partial(Dungeon([np.arange(length) != 1]).escape_time, (0, 0), (0, length - 1))


def pinhole(side: int) -> float:
    """The seconds for as many cells as a cube of 200 has."""
    hall = np.ones((side,) * 3, bool)
    hall[side - 9].flat[1:] = False
    query = partial(Dungeon(hall).escape_time, (0, side - 1, side - 1), (side - 1,) * 3)
    require(query() == 5 * (side - 1), "pinhole")
    return best_times(query, rounds=3)[0] * (200 / side) ** 3


def cliffs(seed: int) -> Iterator[Row]:
    """a query that is hard only by accident, against its easy twin"""
    rng, pores = np.random.default_rng(seed), generated("foam", seed).passable
    labels = ndimage.label(pores)[0]
    largest = np.argsort(-np.bincount(labels.ravel())[1:])[:2] + 1
    wide, pocket = (rng.choice(np.argwhere(labels == k), 1000) for k in largest)
    query = Dungeon(pores).escape_time
    sealed = (each_pair(query, a[:8], b[:8]) for a, b in ((wide, pocket), (pocket, wide)))
    yield Row("sealed exit / start", *best_times(*sealed), 0.05)

    field = fresh(Dungeon, pores, "distances", wide[0])
    ours = fresh(Dungeon, pores, "escape_times", wide[0], wide)
    yield array_row("one start / a field", ours, lambda: field()[tuple(wide.T)], 0.6)

    halves, *ends = halved_foam(seed)
    label = partial(cc3d.connected_components, halves, connectivity=6)
    apart = fresh(Dungeon, halves, "escape_times", *ends)
    yield Row("100 apart / cc3d", *best_times(apart, label), 0.4)


def sizes(seed: int) -> Iterator[Row]:
    """a query in a large grid, against the same in a small one"""
    yield Row("room in 10000 / 1000", *best_times(sealed_room(10000), sealed_room(1000)), 0.3)
    yield Row("cell in 10^8 / 10^4", *best_times(sealed_cell(10**8), sealed_cell(10**4)), 0.3)
    yield Row("pinhole 464 / 215", pinhole(464), pinhole(215), 0.4)


RACES = pairs, routes, fields, regions, diagonals, cliffs, sizes
