"""Terrain against plain Dijkstra."""

import pickle
from functools import cache
from itertools import pairwise, product

import numpy as np
import oracle
import pytest
from grids import U, open_cells, scattered

from dungeon_fast import Terrain

pytestmark = pytest.mark.usefixtures("backend")
NEIGHBOURHOODS = [(4, False), (6, False), *((n, cut) for n in (8, 18, 26) for cut in (False, True))]
in_every_neighbourhood = pytest.mark.parametrize("moves", NEIGHBOURHOODS, ids=str)
COSTS = {
    "none": lambda rng, shape: None,
    "bytes": lambda rng, shape: rng.integers(1, 10, shape, np.uint8),
    "big-endian": lambda rng, shape: rng.integers(1, 5000, shape).astype(">i2"),
    "floats": lambda rng, shape: rng.uniform(0.5, 3, shape).astype(np.float32),
    "nearly even": lambda rng, shape: rng.uniform(1, 1.001, shape),
    "far apart": lambda rng, shape: 10 ** rng.uniform(-6, 9, shape),
}


def close(found, expected):
    assert np.shape(found) == np.shape(expected)  # allclose would broadcast
    return np.allclose(found, expected, rtol=1e-9, atol=0)


@cache
def cases(moves):
    rng, found, axes = np.random.default_rng(moves[0]), [], 2 if moves[0] in (4, 8) else 3
    for i, make_costs in enumerate([*COSTS.values()] * 4):
        shape = rng.integers(1, 14 if axes == 2 else 6, axes)
        shape[i % axes] += 1
        mask = scattered(rng, tuple(shape), rng.uniform(0, 0.5))[0]
        spacing = ((1, 1, 1), (40, 4, 4), (0.3, 1, 2.5), (1e-3, 1e3, 1))[i // len(COSTS)][:axes]
        given = {"costs": make_costs(rng, mask.shape), "spacing": spacing}
        given |= {"connectivity": moves[0], "cut_corners": moves[1]}
        ends = [open_cells(rng, mask, rng.choice([1, 1, 3])) for _ in "SE"]
        found.append((mask, ends, given, oracle.World(mask, **given)))
    return found


@in_every_neighbourhood
def test_minutes_routes_and_fields(moves):
    for mask, (starts, exits), given, world in cases(moves):
        terrain, field = Terrain(mask, starts, exits, **given), world.field(starts)
        least, route = min(field[cell] for cell in exits), terrain.route()
        assert close(terrain.distances(), field)
        if least == np.inf:
            assert terrain.escape_time() is route is None
        else:
            assert close(terrain.escape_time(), least)
            assert route[0] in starts and route[-1] in exits and route == terrain.route()
            assert close(sum(world.time(*move) for move in pairwise(route)), least)
        limit = 1.0001 * np.median(field[field < np.inf])
        assert close(terrain.distances(limit=limit, fill=-1), np.where(field > limit, -1, field))


@in_every_neighbourhood
def test_directions_lead_to_the_nearest_exit(moves):
    for mask, (_, exits), given, world in cases(moves):
        left, directions = (
            world.field(exits, backward=True),
            Terrain(mask, **given).directions(exits),
        )
        assert np.array_equal(directions.any(axis=-1), (left > 0) & (left < np.inf))
        for first in np.argwhere(directions.any(axis=-1))[::5]:
            cell, minutes = tuple(first.tolist()), 0
            for _ in range(mask.size):
                if cell not in exits:
                    cell, before = tuple((cell + directions[cell].astype(int)).tolist()), cell
                    minutes += world.time(before, cell)
            assert cell in exits
            assert close(minutes, left[tuple(first)])


@cache
def swamp(kind):
    rng = np.random.default_rng(7)
    mask, point, _ = scattered(rng, (50, 50), 0.3)
    given = {"costs": COSTS[kind](rng, mask.shape), "spacing": (1, 1), "connectivity": 8}
    world = oracle.World(mask, **given)
    return mask, given, point, world.field([point]), world.field([point], backward=True)


@pytest.mark.parametrize("kind", COSTS)
def test_a_batch_knows_which_way_it_goes(kind, thread_log):
    mask, given, point, away, towards = swamp(kind)
    terrain, cells = Terrain(mask, **given), np.argwhere(mask)[::7]
    assert close(terrain.escape_times(point, cells, threads=2), away[tuple(cells.T)])
    assert thread_log.take_count() > 0
    assert close(terrain.escape_times(cells, point, threads=2), towards[tuple(cells.T)])
    assert thread_log.take_count() > 0
    for cell, route in zip(cells[::40], terrain.routes(cells[::40], point), strict=True):
        assert (terrain.route(cell, point) is None) == (route is None)
        minutes = terrain.escape_time(cell, point)
        assert close(np.inf if minutes is None else minutes, towards[tuple(cell)])


def test_costs_are_copied_and_ignored_in_rock():
    costs = np.where(U, 2, np.nan)
    terrain = Terrain(U, (0, 0), (0, 2), costs=costs, spacing=0.5)
    costs[:] = 9
    assert (terrain.escape_time(), terrain.spacing, terrain.costs[0, 0]) == (6, (0.5, 0.5), 2)
    with pytest.raises(ValueError, match="WRITEABLE"):
        terrain.costs.flags.writeable = True
    assert (Terrain(U).costs, Terrain(U).spacing) == (None, (1, 1))
    assert not Terrain(U).directions([]).any()


@pytest.mark.parametrize(
    ("limit", "count"),
    [(0, 1), (5e-324, 1), (0.3 - 1e-8, 3), (0.3, 4), (np.finfo(float).max, 6), (np.inf, 6)],
)
@pytest.mark.parametrize("costs", [None, np.ones((1, 6), np.uint8), np.ones((1, 6))])
def test_a_limit_allows_for_rounding(limit, count, costs):
    terrain = Terrain(np.ones((1, 6)), costs=costs, spacing=0.1)
    assert np.isfinite(terrain.distances((0, 0), limit=limit)).sum() == count


@in_every_neighbourhood
def test_an_escape_time_as_the_limit_keeps_its_cell(moves):
    for mask, (starts, exits), given, _ in cases(moves):
        terrain = Terrain(mask, starts, **given)
        for cell in exits:
            minutes = terrain.escape_time(exit=cell)
            if minutes is not None:
                assert close(terrain.distances(limit=minutes)[cell], minutes)


@pytest.mark.parametrize("in_rock", [1e-20, 1e25, 0, -1, np.nan, np.inf])
@pytest.mark.parametrize("spacing", [1e-280, 1, 1e280])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_cost_in_rock_decides_no_refusal(in_rock, spacing, dtype):
    terrain = Terrain([[1, 1, 0]], costs=np.array([[1, 2, in_rock]], dtype), spacing=spacing)
    assert close(terrain.escape_time((0, 0), (0, 1)), 2 * spacing)
    for bad in (-1e-30, -1, np.nan, np.inf):
        with pytest.raises(ValueError, match="open cell"):
            Terrain([[1, 1, 0]], costs=np.array([[1, bad, in_rock]], dtype))
    for free in (0, -0.0):
        terrain = Terrain([[1, 1, 0]], costs=np.array([[1, free, in_rock]], dtype), spacing=spacing)
        assert terrain.escape_time((0, 0), (0, 1)) == 0


@pytest.mark.parametrize("dtype", [np.int16, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("connectivity", [4, 8])
def test_a_cost_in_rock_decides_no_result(dtype, connectivity):
    rng = np.random.default_rng(3)
    mask, start, _ = scattered(rng, (20, 20), 0.2)
    costs = rng.integers(5, 7, mask.shape).astype(dtype)

    def results(costs):
        terrain = Terrain(mask, start, costs=costs, spacing=0.1, connectivity=connectivity)
        routes = [terrain.route(exit=cell) for cell in np.argwhere(mask)[::29]]
        return terrain.costs.dtype, routes, terrain.distances().tolist()

    expected = results(costs)
    assert results(np.ma.array(costs, mask=mask == 0)) == expected
    for in_rock in (-1, 0, 1, 30000):
        assert results(np.where(mask, costs, dtype(in_rock))) == expected


class ExtremeWorld(oracle.World):
    """The oracle squares lengths, which these are too large or too small for."""

    def time(self, cell, near):
        assert near in self.neighbours(cell)
        return np.hypot(*np.subtract(near, cell) * self.spacing) * self.costs[near]


@pytest.mark.parametrize(
    ("spacing", "cost"),
    [
        ((1e308, 1), 1e-100),
        ((1e308, 1e-150), 1e-100),
        ((1e307, 1e307), 1e-30),
        ((1e-100, 1e-100), 5e307),
        ((5e-324, 5e-324), 1e100),
        ((1e100, 1e100), 5e-324),
    ],
)
@pytest.mark.parametrize("connectivity", [4, 8])
def test_extreme_lengths_and_costs_that_make_up_for_each_other(spacing, cost, connectivity):
    mask = np.ones((25, 6), bool)
    mask[3, 1:] = False
    factors = np.random.default_rng(1).integers(1, 4, mask.shape)
    costs = np.where(mask, factors * cost, 1e308)
    terrain = Terrain(
        mask, (0, 5), (24, 5), costs=costs, spacing=spacing, connectivity=connectivity
    )
    plain_spacing = tuple(length * cost for length in spacing)
    world = ExtremeWorld(mask, costs=factors, spacing=plain_spacing, connectivity=connectivity)
    field = world.field([(0, 5)])
    for each in (terrain, pickle.loads(pickle.dumps(terrain))):
        assert each.spacing == spacing and np.array_equal(each.costs, costs)
        assert close(each.distances(), field)
        assert close(each.escape_time(), field[24, 5])
        assert close(sum(world.time(*move) for move in pairwise(each.route())), field[24, 5])


def test_a_spacing_that_rounds_a_diagonal_to_a_straight_move():
    mask = np.ones((5, 2, 2), bool)
    mask[2:, :, 0] = False
    terrain = Terrain(mask, connectivity=18, spacing=(1, 1e20, 1))
    assert terrain.distances((4, 0, 1))[0, 1, 1] == 1e20


def lengths_that_nearly_tie(connectivity):
    axes = 2 if connectivity == 8 else 3
    for ratio in (1e3, 1e5, 1e7, 1e8, 1e15, 1e20, 1e100):
        for powers in product((0, 1), repeat=axes):
            yield {"spacing": [ratio**power for power in powers]}
        yield {"spacing": (ratio, 1 / ratio, 1)[:axes]}
    for gap in (1e-15, 1e-14, 1e-12, 1e-9):
        for lengths in (1, 1 + 2 * gap, 1 + 3 * gap), (1, 2 - gap, 3 - 3 * gap), (1, 1.5, 2 - gap):
            yield {"move_lengths": lengths[: 3 if connectivity == 26 else 2]}


@cache
def cases_that_nearly_tie(connectivity, cut_corners):
    rng = np.random.default_rng(connectivity)
    found = []
    for lengths in lengths_that_nearly_tie(connectivity):
        mask = scattered(rng, (9, 11) if connectivity == 8 else (5, 4, 4), 0.2)[0]
        start, exit = (open_cells(rng, mask, 1)[0] for _ in "SE")
        given = {"connectivity": connectivity, "cut_corners": cut_corners, **lengths}
        found.append((mask, start, exit, given, oracle.World(mask, **given).field([start])))
    return found


@pytest.mark.parametrize("cut_corners", [False, True])
@pytest.mark.parametrize("connectivity", [8, 18, 26])
def test_lengths_that_nearly_tie(connectivity, cut_corners):
    for mask, start, exit, given, field in cases_that_nearly_tie(connectivity, cut_corners):
        terrain = Terrain(mask, start, exit, **given)
        assert close(terrain.distances(), field), given
        minutes = terrain.escape_time()
        assert close(np.inf if minutes is None else minutes, field[exit]), given
