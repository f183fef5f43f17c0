"""Each engine, forced, against the oracle. A forced engine answers, or the call fails."""

from functools import cache

import grids
import numpy as np
import oracle
import pytest
from engines import FIELD_PLANS, PAIR_PLANS, ROUTE_PLANS, under_test, with_each
from grids import as_text, maze, open_cells, patchwork, scattered, snake
from running import measures_memory, run_program

from dungeon_fast import Dungeon, solve_stack, solve_text
from dungeon_fast._core import backend
from dungeon_fast._core.python import bfs

# Where tiles, lanes, vectors and words end.
EDGES = (1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 55, 56, 57, 63, 64, 65, 129)
# A walk needs one start, at a dead end. Rooms need their exits an even way from the start.
FIELD_PLANS_FOR_FORKS = [plan for plan in FIELD_PLANS if not plan.startswith("walk")]
PAIR_PLANS_FOR_ANY_ENDS = [plan for plan in PAIR_PLANS if not plan.startswith(("walk", "rooms"))]
CASES = {
    "low hurdle": lambda: grids.hurdle(1),
    "small baffle": lambda: grids.baffled((20, 21, 22)),
    "wide baffle": lambda: grids.baffled((12, 13, 70)),
    "flat baffle": grids.flat_and_baffled,
    "snake": lambda: snake((21, 21, 21)),
    "flat snake": lambda: snake((1, 31, 300)),
    "maze": lambda: maze(np.random.default_rng(2), (21, 21, 21)),
    "loopy maze": lambda: maze(np.random.default_rng(3), (1, 151, 151), 0.01),
    "halls and a corridor": lambda: grids.halls_and_corridor(28),
}


@cache
def solved(name):
    mask, start, exit = CASES[name]()
    return mask, start, exit, oracle.distances(mask, [start])


@cache
def edge_cases():
    rng, cases = np.random.default_rng(1), []
    for side in EDGES:
        for i in range(12):
            shape = rng.integers(1, 7, 3)
            shape[i % 3 - 1] += 1
            shape[i % 3] = side
            mask, start, exit = scattered(rng, tuple(shape), rng.uniform(0, 0.5))
            cases.append((mask, start, exit, oracle.distances(mask, [start])))
    return cases


@cache
def edge_routes():
    return [oracle.route(mask, [start], [exit]) for mask, start, exit, _ in edge_cases()]


@cache
def routes_to_the_start(name):
    *_, field = solved(name)
    cells = open_cells(np.random.default_rng(5), field >= 0, 8)
    return [oracle.descent(field, cell) for cell in cells]


def as_answer(minutes):
    return None if minutes < 0 else minutes


def answer_or_undecided(text):
    try:
        return solve_text(text)[0]
    except NotImplementedError:
        return "undecided"


@with_each(*PAIR_PLANS, "wave_ring bfs")
def test_pairs_at_the_edges():
    text = b"".join(as_text(*case[:3]) for case in edge_cases())
    expected = [as_answer(field[exit]) for _, _, exit, field in edge_cases()]
    assert solve_text(text) == expected
    assert solve_text(text.replace(b"\n", b"\r\n")) == expected


@with_each(*FIELD_PLANS)
def test_fields_at_the_edges():
    for i, (mask, start, _, field) in enumerate(edge_cases()):
        dungeon = Dungeon(mask, start)
        assert np.array_equal(dungeon.distances(), field)
        near = np.where((field < 0) | (field > i % 20), 77, field)
        assert np.array_equal(dungeon.distances(limit=i % 20, fill=77), near)


@with_each(*ROUTE_PLANS)
def test_routes_at_the_edges():
    for (mask, start, exit, _), route in zip(edge_cases(), edge_routes(), strict=True):
        assert Dungeon(mask).route(start, exit) == route


@with_each(*PAIR_PLANS)
def test_pairs_anywhere():
    for name in CASES:
        mask, start, exit, field = solved(name)
        exits = [exit, *open_cells(np.random.default_rng(4), mask, 16)]
        expected = [field[cell] for cell in exits]
        stack = np.array([mask] * len(exits))
        assert solve_stack(stack, start, exits).tolist() == expected
        assert solve_stack(stack, exits, start).tolist() == expected


@with_each(*FIELD_PLANS)
def test_fields_anywhere():
    for name in CASES:
        mask, start, _, field = solved(name)
        assert np.array_equal(Dungeon(mask).distances(start), field)


@with_each(*ROUTE_PLANS)
def test_routes_anywhere():
    for name in CASES:
        mask, start, *_ = solved(name)
        dungeon = Dungeon(mask)
        for route in routes_to_the_start(name):
            assert dungeon.route(route[0], start) == route


@with_each("wavefront", "interleaved", "tile_bfs", "bfs")
def test_several_exits():
    rng = np.random.default_rng(6)
    for name in CASES:
        mask, start, _, field = solved(name)
        for count in (2, 5, 40):
            exits = open_cells(rng, field > 0.5 * field.max(), count)
            assert Dungeon(mask).escape_time(start, exits) == min(field[cell] for cell in exits)


@with_each(*FIELD_PLANS_FOR_FORKS)
def test_thin_fronts_from_several_ends_collide():
    rng = np.random.default_rng(11)
    for i in range(60):
        mask, _, _ = maze(rng, (1, 15, 15), i % 3 / 30)
        starts, exits = open_cells(rng, mask, 3), open_cells(rng, mask, 2)
        dungeon = Dungeon(mask, starts, exits)
        assert dungeon.escape_time() == oracle.escape_time(mask, starts, exits)
        assert np.array_equal(dungeon.distances(), oracle.distances(mask, starts))


@with_each(*PAIR_PLANS_FOR_ANY_ENDS)
def test_the_first_arrival_counts():
    assert solve_text("1 2 2\nSE\n..\n" + "\n" * 64) == [1]


@with_each(*PAIR_PLANS)
@pytest.mark.parametrize("shape", [(2, 2, 70), (2, 30, 70), (1, 2, 700)])
def test_an_end_whose_only_way_crosses_into_the_next_word(shape):
    mask = np.zeros(shape, bool)
    mask[0, 0] = True
    for column in (7, 8, 31, 32, 55, 56, 63, 64):
        for ends in ((column, 69), (69, column), (column, 0), (0, column)):
            text = as_text(mask, *((0, 0, end) for end in ends))
            assert solve_text(text) == [abs(ends[0] - ends[1])]


@with_each("sweep")
def test_the_sweep_answers_only_without_a_detour():
    found = [answer_or_undecided(as_text(*case[:3])) for case in edge_cases()]
    for answer, (_, start, exit, field) in zip(found, edge_cases(), strict=True):
        assert answer == "undecided" or answer == field[exit] == abs(np.subtract(start, exit)).sum()
    assert 50 < found.count("undecided") < len(found) - 50


@with_each("tiny_text")
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_tiny_dungeons(line_end):
    rng = np.random.default_rng(7)
    cases = [scattered(rng, tuple(rng.integers((1, 1, 2), (9, 8, 8)))) for _ in range(300)]
    cases += [scattered(rng, (8, 64 // (n + 2), n), 0.3) for n in (14, 30, 61)]
    text = b"".join(as_text(*case) for case in cases).replace(b"\n", line_end) + b"\n" * 64
    assert solve_text(text) == [oracle.escape_time(mask, [a], [b]) for mask, a, b in cases]


@with_each("regions")
def test_regions_answer_for_ends_that_lie_apart():
    dungeon = Dungeon([[1, 1, 0, 1]])
    dungeon.regions()
    assert dungeon.escape_time((0, 0), (0, 3)) is None
    with pytest.raises(NotImplementedError):
        dungeon.escape_time((0, 0), (0, 1))


def test_the_fallback_hands_over_both_ways(monkeypatch):
    """If conversion seems free, the frontier changes its form whenever it swells or shrinks."""
    monkeypatch.setattr(backend, "core", backend.core_named("python"))
    monkeypatch.setattr(bfs, "_CONVERTED_PER_CELL", 1 << 40)
    monkeypatch.setattr(bfs, "_MINUTES_PER_COUNT", 1)
    monkeypatch.setattr(bfs, "_SHIFTED_PER_CELL", 2000)
    cases = [*edge_cases(), solved("maze"), solved("small baffle")]
    expected = [as_answer(field[exit]) for _, _, exit, field in cases]
    assert solve_text(b"".join(as_text(*case[:3]) for case in cases)) == expected


@measures_memory
@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("engine", ["bfs", "interleaved"])
def test_the_ring_wraps(engine):
    """The chars take a byte for each cell. A ring that never wrapped would touch four more."""
    assert float(run_program("ring_pages", engine)) < 3


@with_each(*FIELD_PLANS_FOR_FORKS)
@pytest.mark.parametrize("period", [2, 7])
def test_the_widest_fronts(period):
    """Starts on every 7th cell of a perfect code reach all the rest in one minute."""
    level, row, column = np.indices((21, 28, 35))
    weights = (1, 2, 3) if period == 7 else (1, 1, 1)
    starts = (weights[0] * level + weights[1] * row + weights[2] * column) % period == 0
    mask = np.ones(starts.shape, bool)
    expected = oracle.distances(mask, map(tuple, np.argwhere(starts).tolist()))
    assert (expected == 1).mean() > (0.8 if period == 7 else 0.49)
    assert np.array_equal(Dungeon(mask).distances(starts), expected)
    assert Dungeon(mask).escape_time(starts, expected == expected.max()) == expected.max()


@with_each(*FIELD_PLANS_FOR_FORKS)
def test_an_h_tree_whose_leaves_arrive_together():
    side = 255
    mask, tips, arm = np.zeros((1, side, side), bool), [(side // 2, side // 2)], side // 4 + 1
    while arm >= 2:
        for y, x in tips:
            mask[0, y, x - arm : x + arm + 1] = mask[
                0, y - arm : y + arm + 1, [x - arm, x + arm]
            ] = 1
        tips = [(y + dy, x + dx) for y, x in tips for dy in (-arm, arm) for dx in (-arm, arm)]
        arm //= 2
    start, exit = (0, side // 2, side // 2), (0, *tips[-1])
    field = oracle.distances(mask, [start])
    assert (field == field.max()).sum() > 4 * side
    assert np.array_equal(Dungeon(mask).distances(start), field)
    assert solve_text(as_text(mask, start, exit)) == [field[exit]]


@pytest.mark.usefixtures("compiled_backend")
def test_the_choice_of_engines_agrees_with_the_bfs_on_many_shapes():
    """Too many cells for the oracle; the general engine, checked above, stands in."""
    rng = np.random.default_rng(10)
    for i in range(200):
        shape = tuple(rng.choice([1, 2, 3, 9, 30, 33, 64, 97], 3) + np.array([0, 0, 1]))
        is_small = np.prod(shape) < 40_000
        mask = patchwork(rng, shape) if i % 2 and is_small else scattered(rng, shape)[0]
        (start,) = open_cells(rng, mask, 1)
        with under_test("bfs"):
            field = Dungeon(mask, start).distances()
        dungeon, exits = Dungeon(mask, start), open_cells(rng, mask, 12)
        assert np.array_equal(dungeon.distances(), field)
        for exit in exits:
            assert dungeon.escape_time(exit=exit) == as_answer(field[exit])
            assert Dungeon(mask).escape_time(exit, start) == as_answer(field[exit])
        assert dungeon.escape_times(exits, start).tolist() == [field[cell] for cell in exits]
        exits = open_cells(rng, field >= 0.7 * field.max(), 5)
        assert dungeon.escape_time(exit=exits) == min(field[cell] for cell in exits)


@with_each("sweep", "bfs")
def test_minutes_that_a_float32_cannot_hold():
    minutes = 2**24 + 1
    assert solve_stack(np.ones((1, 1, minutes + 1), bool), (0, 0), (0, minutes))[0] == minutes
