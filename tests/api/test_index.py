"""Grids from with_index, against the oracle. A forced plan gives every pair to the index."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import numpy as np
import pytest
from engines import answerers, forced, tallied
from graph_cases import graph_case, small_graphs
from grids import maze, open_cells, snake
from rule_cases import NEIGHBOURHOODS, Case, case_for, combinations, one_of, small_cases
from rule_checks import assert_route, check_batches, check_pairs, is_close, least_minutes

from dungeon_fast import Dungeon, GridGraph, Terrain, use_backend

on_each_backend = pytest.mark.usefixtures("backend")
on_compiled_backends = pytest.mark.usefixtures("compiled_backend")
STRAIGHT = dict.fromkeys([(0, 1), (1, 0), (0, -1), (-1, 0)], 1)


def with_index(case):
    indexed = copy.copy(case)
    indexed.load = lambda *ends: case.load(*ends).with_index()
    return indexed


def check_index(case):
    """Returns how many queries the index has answered, and how many it has left to the plan."""
    rng = np.random.default_rng(0)
    with forced("dissection dijkstra") as core:
        grid = case.load().with_index()
    for start, exit in product(case.starts[:2], case.ends(rng, 6)):
        least, minutes = least_minutes(case, [start], [exit]), grid.escape_time(start, exit)
        assert minutes is None if least == np.inf else is_close(minutes, least), case
        assert_route(case, grid.route(start, exit), (start,), (exit,), least)
    return core.tally()["dissection"], core.tally()["dijkstra"]


@cache
def larger_cases(kind):
    """With zones in zones. Much rock makes many regions."""
    rng = np.random.default_rng(36)
    cases = []
    for rules in combinations(kind)[:: 1 if kind is Dungeon else 3]:
        moves = one_of(rng, NEIGHBOURHOODS)
        shape = (17, 19) if moves[0] in (4, 8) else (5, 6, 7)
        cases.append(case_for(rng, kind, moves, rules, shape))
    return cases


@cache
def larger_graphs():
    rng = np.random.default_rng(36)
    shapes = [(13, 17), (4, 6, 7), (1, 200)] * 8
    return [graph_case(rng, shape, one_of(rng, (4, 12)), one_of(rng, (0, 9))) for shape in shapes]


@cache
def narrowed_cases():
    """Large enough for cuts by maximum flow."""
    rng = np.random.default_rng(5)
    return [
        case_for(rng, Terrain, (4, False), {"positive_costs"}, (70, 70), rock=0.3),
        case_for(rng, Terrain, (6, False), {"free_costs", "wrap"}, (12, 16, 20), rock=0.4),
        graph_case(rng, (60, 70), 8, 40),
    ]


@on_each_backend
@pytest.mark.parametrize("kind", [Dungeon, Terrain, GridGraph])
def test_every_backend_answers_as_without(kind):
    for case in small_graphs(0) if kind is GridGraph else small_cases(kind, (8, False)):
        check_pairs(with_index(case))
        check_batches(with_index(case))


@on_compiled_backends
@pytest.mark.parametrize("kind", [Dungeon, Terrain, GridGraph, "narrowed"])
def test_the_index_alone_under_every_rule(kind):
    makers = {GridGraph: larger_graphs, "narrowed": narrowed_cases}
    cases = makers[kind]() if kind in makers else larger_cases(kind)
    by_index, by_plan = np.sum([check_index(case) for case in cases], axis=0)
    assert by_index > 10 * len(cases)
    if kind is not Dungeon:  # whose `prefer_straight` is left to the plan
        assert by_plan <= by_index / 50


@on_compiled_backends
def test_minutes_over_many_decades():
    rng = np.random.default_rng(2)
    for decades in (8, 30, 250):
        costs = 10 ** rng.uniform(-decades, decades, (20, 20))
        assert check_index(Case(rng, Terrain, costs.shape, {"costs": costs}, rock=0.1))[0] > 0


@on_compiled_backends
def test_whole_minutes_stay_exact_beside_huge_ones():
    costs = np.random.default_rng(3).integers(1, 10, (30, 30)).astype(float)
    costs[:, 15] = 1e12
    with forced("dissection dijkstra"):
        terrain = Terrain(np.ones(costs.shape, bool), costs=costs)
    least, indexed = terrain.escape_time((0, 0), (29, 29)), terrain.with_index()
    assert indexed.escape_time((0, 0), (29, 29)) == least
    assert sum(costs[cell] for cell in indexed.route((0, 0), (29, 29))[1:]) == least


@on_compiled_backends
def test_one_cell_no_cell_and_lone_cells():
    with forced("dissection"):
        assert Dungeon([[1]]).with_index().route((0, 0), (0, 0)) == [(0, 0)]
        rock = Dungeon([[0, 0]], ends_in_rock="trapped").with_index()
        assert rock.escape_time((0, 0), (0, 1)) is None
        lone = Terrain(np.indices((40, 40)).sum(axis=0) % 2 == 0).with_index()
        assert (lone.escape_time((0, 0), (1, 1)), lone.route((0, 0), (1, 1))) == (None, None)
        assert lone.escape_time((1, 1), (1, 1)) == 0


@on_compiled_backends
def test_long_corridors():
    for mask, start, exit in (
        snake((1, 301, 300)),
        (np.ones((1, 10**5), bool), (0, 0), (0, 99999)),
    ):
        route = Dungeon(mask).route(start, exit)
        with forced("dissection"):
            indexed = Dungeon(mask).with_index()
        assert indexed.escape_time(start, exit) == len(route) - 1
        assert indexed.route(start, exit) == route


@on_compiled_backends
def test_a_portal_from_every_cell_to_one_needs_no_wide_cut():
    mask = np.ones((100, 100), bool)
    portals = [(cell, (99, 99), 5) for cell in np.argwhere(mask).tolist()]
    with forced("dissection"):
        indexed = GridGraph(mask, STRAIGHT, portals=portals).with_index(max_bytes=2000 * mask.size)
    assert indexed.escape_times([(0, 0), (99, 99)], [(98, 98), (0, 0)]).tolist() == [7, 198]


@on_compiled_backends
@pytest.mark.parametrize("hub", [0, 50_000, 99_950])
def test_nor_do_portals_between_scattered_cells(hub):
    mask = (np.arange(100_000) % 50 == 0)[None]
    portals = [((0, hub), cell, 2) for cell in np.argwhere(mask).tolist()]
    portals += [(cell, begin, 1) for begin, cell, _ in portals]
    with forced("dissection"):
        indexed = GridGraph(mask, STRAIGHT, portals=portals).with_index(max_bytes=3 << 20)
    assert indexed.escape_time((0, 50), (0, 100)) == 3


@on_compiled_backends
def test_a_pickle_opens_even_if_its_index_does_not_fit():
    with use_backend("python"):
        stored = pickle.dumps(Dungeon([[1, 1]]).with_index(max_bytes=1))
    assert pickle.loads(stored).escape_time((0, 0), (0, 1)) == 1


def rough_ground(side=120):
    rng = np.random.default_rng(7)
    mask = rng.random((side, side)) > 0.2
    ends = [open_cells(rng, mask, 60) for _ in range(2)]
    return Terrain(mask, costs=rng.integers(1, 10, mask.shape)), *ends


@on_compiled_backends
def test_far_pairs_go_to_the_index_and_near_ones_and_open_ground_do_not():
    with tallied() as core:
        hall = Dungeon(np.ones((200, 200), bool)).with_index()
        ground = Terrain(hall.passable, costs=np.indices(hall.shape).sum(axis=0) % 5 + 1)
        ground = ground.with_index()
    assert hall.escape_time((0, 0), (199, 199)) == 398
    assert ground.escape_time((100, 100), (100, 101)) == 2
    assert "dissection" not in answerers(core)
    ground.escape_time((0, 0), (199, 199))
    assert core.tally()["dissection"] == 1


@on_compiled_backends
def test_pairs_with_a_common_end_share_a_field_if_that_is_less_work():
    with tallied() as core:
        plain, starts, _ = rough_ground()
        indexed = plain.with_index()
    indexed.escape_times(starts[0], starts[1:9])
    assert core.tally()["dissection"] >= 6
    everywhere = np.argwhere(plain.passable)
    minutes = indexed.escape_times(starts[0], everywhere)
    assert np.array_equal(minutes, plain.distances(starts[0])[plain.passable])
    assert core.tally()["dissection"] < len(everywhere) / 10


@on_compiled_backends
def test_threads_share_an_index_and_no_route_depends_on_the_past():
    plain, starts, exits = rough_ground()
    expected = [plain.with_index().route(*pair) for pair in zip(starts[:5], exits, strict=False)]
    indexed = plain.with_index()
    with ThreadPoolExecutor(4) as pool:
        routes = list(pool.map(indexed.route, starts * 4, exits * 4))
    assert routes[:5] == expected and routes == routes[:60] * 4
    minutes = indexed.escape_times(starts, exits, threads=2)
    assert np.array_equal(minutes, plain.escape_times(starts, exits))


@on_compiled_backends
def test_a_pickle_builds_the_index_again_and_with_rock_drops_it():
    mask, start, exit = maze(np.random.default_rng(1), (1, 61, 61))
    plain = Dungeon(mask, start, exit)
    for make, has_index in [
        (lambda grid: grid, False),
        (lambda grid: pickle.loads(pickle.dumps(grid.with_index())), True),
        (lambda grid: grid.with_index().with_rock([]), False),
        (lambda grid: copy.copy(grid.with_index().with_rock([])), False),
    ]:
        with tallied() as core:
            grid = make(copy.copy(plain))
        assert grid.escape_time() == plain.escape_time()
        assert ("dissection" in answerers(core)) == has_index


@on_compiled_backends
def test_an_index_over_the_limit_is_refused():
    room = Dungeon(np.ones((30, 30, 30), bool))
    for limit in (1, 10**6, 2e7):
        with pytest.raises(MemoryError, match=f"more than max_bytes={int(limit):,}"):
            room.with_index(max_bytes=limit)
    assert room.with_index(max_bytes=np.inf).escape_time((0, 0, 0), (29, 29, 29)) == 87


@on_each_backend
def test_a_bad_limit():
    for limit in (0, -1, np.nan):
        with pytest.raises(ValueError, match="max_bytes must be above 0"):
            Dungeon([[1]]).with_index(max_bytes=limit)
    for limit in (None, "1000", True):
        with pytest.raises(TypeError, match="max_bytes must be a number"):
            Dungeon([[1]]).with_index(max_bytes=limit)
