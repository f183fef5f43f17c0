"""GridGraph against the oracle."""

import pickle
import tracemalloc
from functools import cache
from itertools import product

import numpy as np
import oracle
import pytest
from engines import tallied
from graph_cases import graph_case, small_graphs
from rule_cases import Case
from rule_checks import QUESTIONS, check_batch, check_pairs

from dungeon_fast import GridGraph, Terrain

on_every_backend = pytest.mark.usefixtures("backend")
STRAIGHT = (-1, 0), (0, 1), (1, 0), (0, -1)


@on_every_backend
@pytest.mark.parametrize("seed", range(10))
def test_every_question(seed):
    rng = np.random.default_rng(seed)
    for case in small_graphs(seed):
        for each, check in product((case, case.with_rock(rng)), QUESTIONS):
            check(each)


@on_every_backend
@pytest.mark.parametrize("seed", range(10))
def test_a_pickle_gives_the_same_answers(seed):
    for case in small_graphs(seed):
        graph = case.load(case.starts, case.exits)
        twin = pickle.loads(pickle.dumps(graph))
        assert (repr(twin), twin.ends_in_rock) == (repr(graph), graph.ends_in_rock)
        assert np.array_equal(twin.distances(), graph.distances())
        assert np.array_equal(twin.directions(), graph.directions())
        assert twin.route() == graph.route()
        assert twin.to_svg() == graph.to_svg()


@cache
def wide_graph(seed):
    """Large enough to change the width of the buckets, and for pairs to share a search."""
    return graph_case(np.random.default_rng(seed), (30, 40), 14, 40 * (seed % 2))


@on_every_backend
@pytest.mark.parametrize("seed", range(4))
def test_a_wide_graph(seed):
    case = wide_graph(seed)
    cells = case.ends(np.random.default_rng(0), 40)
    check_pairs(case)
    check_batch(case, [case.starts[0]] * len(cells), cells)
    check_batch(case, cells, [case.exits[0]] * len(cells), threads=2)


@cache
def aimed_case(seed):
    """No move is free, so there is an estimate. Every second case has a portal that beats it."""
    rng = np.random.default_rng(seed)
    offsets = [*STRAIGHT, (1, 1), (-2, 1), (0, -5)]
    moves = {offset: np.hypot(*offset) * rng.uniform(1, 1.2, (12, 15)) for offset in offsets}
    portals = [((0, 0), (11, 14), 0.01), ((6, 7), (0, 0), 1)][: 2 * (seed % 2)]
    given = {"moves": moves, "portals": portals, "wrap": (seed % 3 == 0, seed % 4 == 0)}
    return Case(rng, GridGraph, (12, 15), given, rock=0.15)


@on_every_backend
@pytest.mark.parametrize("seed", range(12))
def test_the_estimate_is_safe(seed):
    case = aimed_case(seed)
    graph = case.load()
    for start in case.starts:
        expected = case.field(start, False)
        for exit in sorted(case.world.open)[::5]:
            minutes = graph.escape_time(start, exit)
            assert (np.inf if minutes is None else minutes) == pytest.approx(expected[exit], 1e-9)


@on_every_backend
def test_every_float16_is_read_exactly():
    minutes = np.arange(0x7C00, dtype=np.uint16).view(np.float16)[::7]
    graph = GridGraph(np.ones((2, len(minutes)), bool), {(1, 0): minutes})
    assert np.array_equal(graph.distances_to(np.indices(graph.shape)[0] == 1)[0], minutes)


@pytest.mark.parametrize(
    "minutes", [[2, False, 2], [[2.0, np.False_, np.ma.masked]], [2, np.array(False), 3]]
)
def test_false_among_numbers_bars_a_move(minutes):
    graph = GridGraph([[1, 1, 1]], {(0, 1): minutes})
    assert graph.distances((0, 0)).tolist() == [[0, 2, np.inf]]


@pytest.mark.parametrize("false", [False, np.False_, np.array(False)])
def test_false_bars_a_portal_where_0_makes_it_free(false):
    for minutes, expected in (false, 2), (false * 1, 0):
        graph = GridGraph([[1, 1, 1]], {(0, 1): 1}, portals=[((0, 0), (0, 2), minutes)])
        assert graph.escape_time((0, 0), (0, 2)) == expected


@on_every_backend
def test_it_copies_what_it_is_given():
    passable, minutes, is_open = np.ones((1, 3), bool), np.full((1, 3), 2.0), np.ones(3, bool)
    graph = GridGraph(passable, {(0, 1): minutes, (0, -1): is_open})
    passable[:] = minutes[:] = is_open[:] = 0
    assert graph.escape_times([(0, 0), (0, 2)], [(0, 2), (0, 0)]).tolist() == [4, 2]


def test_memory_is_each_array_once_and_a_byte_for_eight_moves():
    shape = 300, 400
    passable, minutes = np.ones(shape, bool), np.full(shape, 2, np.float32)
    moves = dict.fromkeys(STRAIGHT, minutes)
    moves |= {
        (1, 1): 1.5,
        (1, -1): np.broadcast_to(2.5, shape),
        (-1, 1): minutes[0],
        (2, 1): passable,
    }
    GridGraph([[1]], {})  # its imports
    tracemalloc.start()
    graph = GridGraph(passable, moves)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert graph.escape_time((0, 0), (2, 1)) == 1
    assert 5 * passable.size < held < 5.3 * passable.size


def cycles_of(core, question, *arguments):
    before = core.cycles
    answer = question(*arguments)
    return core.cycles - before, answer


def test_near_questions_cost_the_same_on_a_grid_of_any_size():
    counts = []
    for side in (50, 1000):
        with tallied() as core:
            graph = GridGraph(np.ones((side, side), bool), dict.fromkeys(STRAIGHT, 1))
            assert len(graph.with_rock((20, 21)).route((20, 20), (20, 25))) == 8
            assert len(graph.within((20, 20), 3)[0]) == 25
        counts.append(core.cycles)
    assert 0 < counts[0] == counts[1]


GROUND = {
    "even": lambda rng, shape: 1,
    "nearly even": lambda rng, shape: rng.uniform(1000, 1001, shape),
    "many decades": lambda rng, shape: 10 ** rng.uniform(-6, 6, shape),
    "half free": lambda rng, shape: rng.uniform(-1, 2, shape).clip(0),
    "steep steps": lambda rng, shape: np.where(np.indices(shape).sum(0) // 40 % 2, 1e12, 1),
}


@pytest.mark.parametrize("ground", GROUND)
@pytest.mark.parametrize("shape", [(200, 200), (30, 30, 30)], ids=str)
def test_work_is_at_most_four_times_that_of_a_search_in_exact_order(shape, ground):
    """That settles each cell within the answer once, as a field does where all moves are alike."""
    rng = np.random.default_rng(0)
    passable = rng.random(shape) > 0.2
    offsets = [offset for offset in product((-1, 0, 1), repeat=len(shape)) if any(offset)]
    moves = {offset: np.linalg.norm(offset) * GROUND[ground](rng, shape) for offset in offsets}
    with tallied() as core:
        graph = GridGraph(passable, moves)
        even = GridGraph(passable, dict.fromkeys(offsets, 1))
    pairs = rng.choice(np.argwhere(passable), (10, 2))
    cycles, (cells, _) = cycles_of(core, even.within, pairs[0, 0], None)
    per_cell = cycles / len(cells)
    for start, exit in pairs:
        pair_cycles, minutes = cycles_of(core, graph.escape_time, start, exit)
        range_cycles, (cells, _) = cycles_of(core, graph.within, start, minutes)
        assert max(pair_cycles, range_cycles) < 4 * per_cell * len(cells) + 200_000


def fading(side, first_exponent):
    """Numbers that fall away from the first cell, through the denormal ones to 0."""
    squares = (np.indices((side, side)) ** 2).sum(axis=0)
    return np.exp(np.interp(squares, (0, squares.max()), (first_exponent, -780)))


@on_every_backend
def test_denormal_minutes():
    minutes = fading(60, -700)
    room = np.ones(minutes.shape, bool)
    moves = {offset: minutes for offset in product((-1, 0, 1), repeat=2) if any(offset)}
    expected = oracle.GraphWorld(room, moves).field([(59, 59)])
    assert np.allclose(GridGraph(room, moves).distances((59, 59)), expected, rtol=1e-9, atol=0)


@on_every_backend
def test_denormal_delays():
    delays = fading(140, -600).ravel()
    room = np.ones((140, 140), bool)
    costs = np.random.default_rng(0).random(room.shape) > 0.9
    expected = oracle.World(room, costs=costs).field(list(np.ndindex(140, 140)), delays=delays)
    found = Terrain(room, costs=costs).distances(room, delays=delays)
    assert np.allclose(found, expected, rtol=1e-9, atol=0)


@on_every_backend
def test_an_estimate_is_not_rounded_up_among_denormal_minutes():
    """Three of the least for two cells would be rounded to two for each."""
    least = 5e-324
    lane = GridGraph([[1] * 41], {(0, 2): 3 * least, (0, 40): 70 * least})
    assert lane.escape_time((0, 0), (0, 40)) == 60 * least
