"""The plan never works much more than the general engines. Work is counted here, not timed."""

import numpy as np
import pytest
from engines import tallied
from grids import maze, snake
from inputs.sessions import LONG_MAZE_EVERY, draw

from dungeon_fast import Dungeon, GridGraph, Terrain

TIMES = 4
CONSTANT = 200_000  # cycles, or about 50 microseconds
GENERAL_ENGINES = "bfs", "dijkstra"


def work_of(session, engines=None):
    """The cycles of each query on one grid, not counting the scout or the building of indexes."""
    counts = []
    with tallied(engines) as core:
        grid = session.load()
        for query in session.queries:
            before = core.cycles
            query.ask(grid)
            counts.append(core.cycles - before)
    return counts


def excesses(session, counts, bounds):
    rows = zip(session.queries, counts, bounds, strict=True)
    return [
        f"{session.name}; query {number}, {query.name}: {count} cycles against {bound}"
        for number, (query, count, bound) in enumerate(rows)
        if count > TIMES * bound + CONSTANT
    ]


@pytest.mark.parametrize("number", range(80))
def test_the_plan_works_at_most_four_times_as_much_as_the_general_engines(number):
    session = draw(0, number)
    general = work_of(session, GENERAL_ENGINES)
    assert sum(general) > 0
    assert excesses(session, work_of(session), general) == []


@pytest.mark.parametrize("number", [0, LONG_MAZE_EVERY])
def test_indexes_and_their_building_do_not_make_a_session_on_a_long_maze_much_dearer(number):
    session = draw(0, number)
    with tallied() as kept:
        grid = session.load()
        for query in session.queries:
            query.ask(grid)
    with tallied() as fresh:
        for query in session.queries:
            query.ask(session.load())
    assert kept.cycles + kept.index_cycles < 1.5 * (fresh.cycles + fresh.index_cycles)


@pytest.mark.parametrize(
    ("kind", "connectivity"), [(Dungeon, 4), (Dungeon, 8), (Terrain, 4), (Terrain, 8)]
)
def test_near_questions_after_with_rock_cost_the_same_on_a_larger_grid(kind, connectivity):
    counts = []
    for rows in (1000, 4000):
        with tallied() as core:
            grid = kind(np.ones((rows, 1000), bool), connectivity=connectivity).with_rock((50, 55))
            assert len(grid.route((50, 50), (52, 60))) > 10
            assert len(grid.within((50, 50), 8)[0]) > 100
        counts.append((core.cycles, core.index_cycles))
    assert counts[0] == counts[1] == (counts[0][0], 0)


STRAIGHT = dict.fromkeys([(0, 1), (1, 0), (0, -1), (-1, 0)], 1)
KINDS = {
    "straight": Dungeon,
    "diagonals": lambda mask: Dungeon(mask, connectivity=8),
    "wrap": lambda mask: Dungeon(mask, wrap=True),
    "lengths": lambda mask: Terrain(mask, connectivity=8),
    "costs": lambda mask: Terrain(mask, costs=mask + 1.5),
    "free cells": lambda mask: Terrain(mask, costs=np.resize([0, 1, 2], mask.shape)),
    "graph": lambda mask: GridGraph(mask, STRAIGHT),
}


def all_work(kind, mask, ask):
    """The answer on a new grid, and its cycles, counting the scout and the building of indexes."""
    with tallied() as core:
        answer = ask(KINDS[kind](mask))
    return answer, core.cycles + core.index_cycles


@pytest.mark.parametrize("side", [1, 9])
@pytest.mark.parametrize("question", ["escape_time", "route"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_pair_with_either_end_shut_in_costs_about_its_pocket(kind, question, side):
    mask = np.random.default_rng(0).random((2000, 2000)) > 0.1
    mask[999 : 1001 + side, 999 : 1001 + side] = False
    mask[1000 : 1000 + side, 1000 : 1000 + side] = True
    for outside in [(1015, 1015), (1400, 1000)]:
        mask[outside] = True
        for pair in [((1000, 1000), outside), (outside, (1000, 1000))]:
            answer, work = all_work(kind, mask, lambda grid, p=pair: getattr(grid, question)(*p))
            assert answer is None
            # A BFS across a seam writes its whole buffer, which takes an eighth of a cycle a cell.
            assert work < 4000 * side**2 + CONSTANT + (mask.size // 4 if kind == "wrap" else 0)


def test_a_long_corridor_is_not_walked_to_its_end_if_the_exit_is_shut_in():
    mask, start, exit = snake((1, 8001, 500))
    minutes, whole_walk = all_work("straight", mask, lambda grid: grid.escape_time(start, exit))
    assert minutes == mask.sum() - 1
    mask[0, -1, 250] = False
    minutes, work = all_work("straight", mask, lambda grid: grid.escape_time(start, exit))
    assert minutes is None
    assert work < whole_walk / 3


def batches():
    """Each has a mask, starts and exits."""
    rng = np.random.default_rng(1)
    rooms = maze(rng, (1, 201, 201))[0][0]
    field = rng.random((300, 300)) > 0.15
    cut = np.ones((200, 200), bool)
    cut[:, 150] = False
    for name, mask in ("maze", rooms), ("field", field):
        cells = rng.permutation(np.argwhere(mask))
        near = cells[abs(cells - cells[0]).sum(axis=1).argsort()]
        yield f"{name}, two to an exit", (mask, cells[:40], cells[40:60].repeat(2, 0))
        yield f"{name}, one exit", (mask, cells[:60], cells[[60] * 60])
        yield f"{name}, near starts", (mask, near[:60], near[[0] * 60])
        yield f"{name}, one far start", (mask, near[[-1, *range(60)]], near[[0] * 61])
    yield "an exit that is cut off", (cut, rng.integers(150, size=(30, 2)), np.full((30, 2), 160))


BATCHES = dict(batches())


@pytest.mark.parametrize("questions", [("escape_times", "escape_time"), ("routes", "route")])
@pytest.mark.parametrize("kind", ["straight", "lengths", "costs", "graph"])
@pytest.mark.parametrize("name", BATCHES)
def test_a_batch_works_at_most_four_times_as_much_as_a_loop(name, kind, questions):
    mask, starts, exits = BATCHES[name]
    _, batch = all_work(kind, mask, lambda grid: getattr(grid, questions[0])(starts, exits))
    _, loop = all_work(kind, mask, lambda grid: [*map(getattr(grid, questions[1]), starts, exits)])
    assert batch < TIMES * loop + CONSTANT


@pytest.mark.parametrize("question", ["escape_times", "routes"])
@pytest.mark.parametrize("kind", ["diagonals", "costs", "graph"])
@pytest.mark.parametrize("name", ["maze, one exit", "an exit that is cut off"])
def test_many_pairs_with_one_exit_cost_a_few_fields(name, kind, question):
    mask, starts, exits = BATCHES[name]
    _, batch = all_work(kind, mask, lambda grid: getattr(grid, question)(starts, exits))
    _, field = all_work(kind, mask, lambda grid: grid.distances(starts[0]))
    assert batch < 8 * field


def test_delays_over_hundreds_of_decades_cost_a_few_fields():
    rows, columns = np.indices((200, 200))
    delays = np.exp(-(rows**2 + columns**2) / 60).ravel()
    with tallied() as core:
        ground = Terrain(rows >= 0, costs=np.zeros(rows.shape))
        ground.distances((0, 0))
        plain = core.cycles
        assert not ground.distances(rows >= 0, delays=delays).any()
    assert core.cycles - plain < 8 * plain
