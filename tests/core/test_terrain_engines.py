"""The engines for diagonals, lengths and costs, each forced, against plain Dijkstra."""

from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import oracle
import pytest
from engines import with_each
from grids import maze, open_cells

from dungeon_fast import Dungeon, Terrain

# Where rays, their squares and words end.
EDGES = (1, 2, 8, 9, 16, 17, 55, 56, 57, 63, 64, 65, 112, 113, 127, 128, 129)
SPACINGS = (1, 1, 1), (0.3, 1, 2.5), (40, 4, 4), (1, 1, 1), (1, 1.001, 0.999), (1e-3, 1e3, 1)
COSTS = (
    lambda rng, shape: np.full(shape, 2.5),
    lambda rng, shape: rng.integers(1, 10, shape, np.uint8),
    lambda rng, shape: rng.uniform(1, 1.001, shape),
    lambda rng, shape: rng.uniform(0.5, 30, shape).astype(np.float32),
    lambda rng, shape: 10 ** rng.uniform(-6, 9, shape),
    lambda rng, shape: np.where(rng.random(shape) < 0.1, 1e6, 1),
    lambda rng, shape: np.where(rng.random(shape) < 0.05, 1e-9, 1),
)


class Case(NamedTuple):
    mask: np.ndarray
    given: dict
    world: oracle.World
    starts: list
    fields: list  # one from each start
    exits: list


def rocky(rng, shape):
    """Scattered rock and a few walls, or a maze with loops."""
    if rng.random() < 0.15:
        return maze(rng, shape, 0.2)[0]
    mask = rng.random(shape) >= rng.choice([0, 0.02, 0.1, 0.25, 0.45])
    for _ in range(rng.integers(4)):
        corner, sides = rng.integers(shape), rng.integers(shape) + 1
        sides[rng.choice(np.argsort(shape)[1:])] = 1
        mask[tuple(map(slice, corner, corner + sides))] = False
    mask.flat[rng.integers(mask.size)] = True
    return mask


def case_of(rng, shape, **given):
    mask = rocky(rng, shape)
    world, starts = oracle.World(mask, **given), open_cells(rng, mask, 2)
    cells = np.argwhere(mask)[[0, -1]].tolist()
    exits = [*open_cells(rng, mask, 10), *map(tuple, cells), starts[0]]
    return Case(mask, given, world, starts, [world.field([cell]) for cell in starts], exits)


def flat_shapes(rng):
    """Each edge as a height and as a width, and in every orientation."""
    sides = [(edge, int(rng.integers(2, 8)))[::way] for edge in EDGES for way in (1, -1)]
    sides += [(57, 30), (24, 65), (3, 1200), (1200, 2)]
    return [(*pair[: i % 3], 1, *pair[i % 3 :]) for i, pair in enumerate(sides)]


def thick_shapes(rng):
    return [*(tuple(rng.integers(2, 7, 3).tolist()) for _ in range(12)), (2, 2, 65), (57, 2, 2)]


def one_of(rng, choices):
    return choices[rng.integers(len(choices))]


def diagonals(rng):
    return {"connectivity": one_of(rng, (18, 26)), "cut_corners": one_of(rng, (False, True))}


@cache
def cases(kind, seed=0):
    rng, found = np.random.default_rng(seed), []
    shapes = flat_shapes(rng) if kind == "flat" else thick_shapes(rng)
    if kind in ("costs", "costs only"):
        shapes += [
            (1, 30, 30),
            (20, 1, 20),
            (65, 4, 1),
            (1, 3, 129),
            (1, 1, 9),
            (1, 1, 1),
            (9, 9, 1),
        ]
    for i, shape in enumerate(shapes):
        given = {"spacing": one_of(rng, SPACINGS), **diagonals(rng)}
        if kind == "costs only":
            given = {"spacing": one_of(rng, [(1, 1, 1), (0.3, 0.3, 0.3)])}
        if kind == "costs" and i % 3 == 0:
            given = {"spacing": given["spacing"]}
        if kind in ("costs", "costs only"):
            given["costs"] = COSTS[i % len(COSTS)](rng, shape)
        found.append(case_of(rng, shape, **given))
    return found


@cache
def dungeon_cases(seed=0):
    """With the least route to each exit from the first start, and those between many ends."""
    rng, found = np.random.default_rng(seed), []
    for shape in [*flat_shapes(rng)[:26:2], (1, 20, 20), (1, 20, 20), *thick_shapes(rng)[:8]]:
        case = case_of(rng, shape, **diagonals(rng))
        start, others = case.starts[:1], case.exits[:-1]
        ends = [(start, others[:count]) for count in (1, 2, 3, 4, 12)]
        ends += [(case.starts, others), (start, start)]
        ends += [pair[::-1] for pair in ends]
        found.append((case, [(*pair, case.world.least_route(*pair)) for pair in ends]))
    return found


def check_query(terrain, world, starts, exits, least):
    minutes, route = terrain.escape_time(starts, exits), terrain.route(starts, exits)
    if least == np.inf:
        assert minutes is route is None
        return
    exactly = pytest.approx(least, rel=1e-9, abs=0)
    assert minutes == exactly
    assert route[0] in starts and route[-1] in exits
    assert sum(world.time(*move) for move in pairwise(route)) == exactly


def check_pairs(cases):
    for mask, given, world, starts, fields, exits in cases:
        terrain = Terrain(mask, **given)
        for start, field in zip(starts, fields, strict=True):
            for exit in exits:
                check_query(terrain, world, [start], [exit], field[exit])


def check_several_ends(cases):
    for mask, given, world, starts, fields, exits in cases:
        terrain = Terrain(mask, **given)
        for some in (exits[:2], exits[2:6], exits[-3:], exits[:-1]):
            check_query(terrain, world, starts[:1], some, min(fields[0][cell] for cell in some))
        for exit in exits[:4]:
            check_query(terrain, world, starts, [exit], min(field[exit] for field in fields))


def check_fields(cases):
    for mask, given, _, starts, fields, _ in cases:
        terrain = Terrain(mask, **given)
        for count in (1, 2):
            field = np.min(fields[:count], axis=0)
            assert np.allclose(terrain.distances(starts[:count]), field, rtol=1e-9, atol=0)
            for limit in (0, 1.0000123 * np.median(field[field < np.inf])):
                found = terrain.distances(starts[:count], limit=limit, fill=-1)
                assert np.allclose(found, np.where(field > limit, -1, field), rtol=1e-9, atol=0)


def check_dungeons(cases):
    for (mask, given, _, starts, fields, exits), routes in cases:
        dungeon = Dungeon(mask, **given)
        for exit in exits:
            minutes = fields[0][exit]
            assert dungeon.escape_time(starts[0], exit) == (minutes if minutes < np.inf else None)
        for *ends, route in routes:
            assert dungeon.route(*ends) == route
            assert dungeon.escape_time(*ends) == (route and len(route) - 1)


@with_each("jump_points dijkstra", "astar dijkstra", "both_ends dijkstra")
def test_pairs_on_flat_maps():
    check_pairs(cases("flat"))


@with_each("astar dijkstra", "both_ends dijkstra", "dijkstra")
@pytest.mark.parametrize("kind", ["thick", "costs", "costs only"])
def test_pairs(kind):
    check_pairs(cases(kind))


@with_each("first_visit dijkstra")
def test_pairs_and_fields_where_only_costs_differ():
    check_pairs(cases("costs only"))
    check_fields(cases("costs only"))


@with_each("astar dijkstra", "dijkstra")
@pytest.mark.parametrize("kind", ["flat", "thick", "costs"])
def test_several_ends(kind):
    check_several_ends(cases(kind))


@with_each("jump_field dijkstra", "canonical dijkstra")
def test_flat_fields():
    check_fields(cases("flat"))


@with_each("canonical dijkstra")
def test_thick_fields():
    check_fields(cases("thick"))


@with_each("jump_points dijkstra", "astar dijkstra", "dijkstra", "bfs dijkstra")
def test_a_dungeon_with_diagonals_gives_the_least_route():
    check_dungeons(dungeon_cases())


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("kind", ["flat", "thick", "costs", "costs only"])
def test_the_whole_plan(kind):
    """Here engines have budgets, so one may take over from another that gave up midway."""
    check_pairs(cases(kind))
    check_several_ends(cases(kind))
    check_fields(cases(kind))


@pytest.mark.usefixtures("backend")
def test_every_backend_gives_the_same_least_route():
    check_dungeons(dungeon_cases())
