"""Races where moves have lengths and costs, and against cliffs in either class."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dijkstra3d
import numpy as np
from inputs import costs as kinds
from inputs.families import Rng
from inputs.maps import Map, Mask, each_map, generated, streets, wide_halls, with_random_pairs
from rivals.on_maps import costed_finders, octile_finder
from rivals.programs import c_jump_points
from scipy import ndimage

from dungeon_fast import Dungeon, Terrain

from .maps import MOST_RIVAL_CELLS, dijkstra3d_field, fresh
from .timing import Row, array_row, best_times, each_pair, require

SECONDS = 0.5  # the least for a row: these races have many

# Targets on published maps, by the start of their names.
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


def target_for(name: str, targets: dict[str, Any], otherwise: Any) -> Any:
    return next((targets[known] for known in targets if name.startswith(known)), otherwise)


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


def pair_against_field(name: str, passable: Mask, costs: Any) -> Row:
    land, start, exit = Terrain(passable, costs=costs), (0, 0), (len(passable) - 1,) * 2
    pair, field = partial(land.escape_time, start, exit), partial(land.distances, start)
    require(np.isclose(pair(), field()[exit], rtol=1e-9), name)
    return Row(f"{name} / a field", *best_times(pair, field, rounds=2, seconds=SECONDS), 0.2)


def out_of_a_pit() -> Row:
    """The slowest of both questions, in both orders of the ends."""
    costs = np.ones((128,) * 3, np.float32)
    costs[:3, :3, :3] = 1000
    land, pit, near = Terrain(costs > 0, costs=costs), (0, 0, 0), (0, 0, 5)
    search = partial(dijkstra3d.dijkstra, costs, connectivity=6)
    jobs = []
    for ends in ((pit, near), (near, pit)):
        expected = minutes_along(search(*ends), costs)
        require(land.escape_time(*ends) == expected, "a pit")
        require(minutes_along(land.route(*ends), costs) == expected, "a pit")
        jobs += [partial(land.route, *ends), partial(land.escape_time, *ends)]
    rival = partial(dijkstra3d.dijkstra, costs.T, pit[::-1], near[::-1], connectivity=6)
    *ours, theirs = best_times(*jobs, rival, rounds=2, seconds=SECONDS)
    return Row("a pit / dijkstra3d", max(ours), theirs, 1)


def ends_swapped(grid: Any, costs: Any, few: Any, many: Any) -> Row:
    """The slower order against the faster."""
    name = f"{type(grid).__name__} ends swapped"

    def to_many() -> list[Any]:
        return [grid.route(cell, many) for cell in few]

    def from_many() -> list[Any]:
        return [grid.route(many, cell) for cell in few]

    field = grid.distances(many)
    for cell, there, back in zip(few, to_many(), from_many(), strict=True):
        least = grid.distances(cell)[tuple(many.T)].min()
        require(np.isclose(minutes_along(there, costs), least, rtol=1e-9), name)
        require(np.isclose(minutes_along(back, costs), field[tuple(cell)], rtol=1e-9), name)
    times = best_times(to_many, from_many, seconds=SECONDS)
    return Row(name, max(times), min(times), 0.25)


def one_exit(passable: Mask, starts: Any, exit: Any) -> Row:
    dungeon = Dungeon(passable, connectivity=8)
    routes, directions = partial(dungeon.routes, starts, exit), partial(dungeon.directions, exit)
    expected = dungeon.distances(exit)[tuple(starts.T)]
    require([len(route) - 1 for route in routes()] == expected.tolist(), "one exit")
    times = best_times(routes, directions, rounds=3, seconds=SECONDS)
    return Row("one exit / directions", *times, 0.5)


def maps_in_turn() -> Row:
    hall = np.ones((250, 250), bool)
    hall[7:15, 11] = False
    one, other = Dungeon(hall), Dungeon(hall)

    def ask(*grids: Dungeon) -> Any:
        return [grid.escape_time((9, 9), (12, 14)) for grid in grids * 2000]

    in_turn, alone = partial(ask, one, other), partial(ask, one, one)
    require(set(in_turn() + alone()) == {14}, "two maps in turn")
    return Row("two maps in turn / one", *best_times(in_turn, alone, seconds=SECONDS), 0.75)


def factory_floor(rng: Rng) -> Mask:
    """Open but for a few crates, none of them in the first or the last corner."""
    floor = (rng.random((70, 70)) >= 0.02).repeat(10, 0).repeat(10, 1)
    floor[:20, :20] = floor[-20:, -20:] = True
    return floor


def bounded(seed: int) -> Iterator[Row]:
    """a query against another way to the same answer, which it should not trail by much"""
    rng = np.random.default_rng(seed)
    floor = factory_floor(rng)
    yield pair_against_field("robot map", floor, kinds.inflated_walls(rng, floor))
    yield pair_against_field("even costs", floor, kinds.nearly_even(rng, floor))
    yield out_of_a_pit()

    caves, starts, exits = generated("caves", seed)
    few, many = starts[:10], exits[:300]
    costs = 1 + rng.random(caves.shape)
    yield ends_swapped(Dungeon(caves), None, few, many)
    yield ends_swapped(Terrain(caves, costs=costs), costs, few, many)
    yield one_exit(caves, many, few[0])
    yield maps_in_turn()


def contrasts(seed: int) -> Iterator[Row]:
    """a Terrain's field with extreme costs or spacing, against one with costs from 1 to 9"""
    rng, whole = np.random.default_rng(seed), generated("foam", seed)
    field = partial(fresh, Terrain, whole.passable, "distances", whole.middle_start())
    mild = rng.uniform(1, 9, whole.passable.shape)
    for name, job in (
        ("costs 1e-6 to 1e9", field(costs=10 ** rng.uniform(-6, 9, mild.shape))),
        ("spacing (40, 4, 4)", field(costs=mild, spacing=(40, 4, 4))),
    ):
        yield Row(name, *best_times(job, field(costs=mild), rounds=3), 0.1)


RACES = terrain, jumps, costs, bounded, contrasts
