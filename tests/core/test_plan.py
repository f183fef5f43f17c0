"""Which engine the ordinary plan picks, and what a loaded grid keeps. Nothing here is timed."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import oracle
import pytest
from engines import answerers, tallied
from grids import U, as_text, baffled, maze, open_cells, scattered, snake
from running import SAMPLE

from dungeon_fast import Dungeon, Terrain, distances_stack, solve_stack, solve_text, use_backend
from dungeon_fast._core import backend

on_compiled_backends = pytest.mark.usefixtures("compiled_backend")
ENGINES = tuple(backend.core_named("portable").tally())
SHORTCUTS = [name for name in ENGINES if name not in ("bfs", "dijkstra")]


def who_answers(core, query, *arguments):
    """The engines that answer during one call."""
    before = core.tally()
    query(*arguments)
    return {name for name, count in core.tally().items() if count > before[name]}


def hall(*shape):
    return np.ones(shape, bool), (0, 0, 0), tuple(side - 1 for side in shape)


@cache
def rooms(side):
    return maze(np.random.default_rng(1), (1, side, side))


@cache
def rooms_with_loops():
    """Its routes wind, but are short enough for landmarks to pay."""
    return maze(np.random.default_rng(1), (1, 249, 249), loops=0.02)


def rooms_with_an_exit_in_a_door():
    mask, start, _ = rooms(61)
    door = next(cell for cell in [(0, 59, 60), (0, 60, 59)] if mask[cell])
    return mask, start, door


def one_corridor():
    """Its exit is an odd way from its start, so it is not in a room."""
    mask, start, _ = snake((1, 31, 300))
    return mask, start, (0, 30, 151)


def split_hall(side):
    mask, start, exit = hall(1, side, side)
    mask[0, side // 2] = False
    return mask, start, exit


def rough_ground():
    mask, start, exit = hall(1, 100, 100)
    costs = np.random.default_rng(1).integers(1, 200, mask.shape)
    return Terrain(mask, start, exit, costs=costs)


def true_lengths(case, connectivity=8):
    return Terrain(*case, connectivity=connectivity)


def one_wall():
    mask = np.ones((100, 100), bool)
    mask[50, :-1] = False
    return mask, (0, 0), (99, 0)


def from_text(case):
    return solve_text(as_text(*case) + b"\n" * 64)


def from_stack(case):
    mask, start, exit = case
    return solve_stack([mask, mask], start, exit)


def fields_of_stack(case):
    mask, start, _ = case
    return distances_stack([mask, mask], start)


def after_regions(case):
    dungeon = Dungeon(*case)
    dungeon.regions()
    return dungeon.escape_time()


# What is asked, the engine that should answer it, and the call.
TYPICAL = {
    "a tiny text": ("tiny_text", lambda: from_text(hall(3, 4, 5))),
    "a text with no detour": ("sweep", lambda: from_text(hall(30, 30, 30))),
    "a text with a wall": ("wave_ring", lambda: from_text(baffled((30, 30, 30)))),
    "a larger text with a wall": ("wavefront", lambda: from_text(baffled((40, 40, 40)))),
    "a text of rooms": ("rooms", lambda: from_text(rooms(61))),
    "a text of one corridor": ("walk", lambda: from_text(one_corridor())),
    "a stack of mazes": ("interleaved", lambda: from_stack(rooms_with_an_exit_in_a_door())),
    "a stack of small grids": ("bit_lanes", lambda: from_stack(hall(3, 4, 5))),
    "a stack of single corridors": ("walk", lambda: fields_of_stack(snake((1, 31, 31)))),
    "a stack with costs": ("cost_lanes", lambda: solve_stack([U], (0, 0), (0, 2), costs=[U + 1])),
    "a maze with an index": ("dissection", lambda: Dungeon(*rooms(61)).with_index().escape_time()),
    "a route in a hall": ("tile_astar", lambda: Dungeon(*hall(9, 30, 30)).route()),
    "a route in a maze": ("interleaved", lambda: Dungeon(*rooms(61)).route()),
    "a short route in a large grid": (
        "bfs",
        lambda: Dungeon(*hall(1, 300, 300)).route(exit=(0, 2, 2)),
    ),
    "a field in a hall": ("tile_bfs", lambda: Dungeon(*hall(9, 30, 30)).distances()),
    "ends in known regions": ("regions", lambda: after_regions(split_hall(100))),
    "minutes with diagonals": (
        "astar",
        lambda: Dungeon(U, (0, 0), (0, 2), connectivity=8).escape_time(),
    ),
    "a field with diagonals": ("bfs", lambda: Dungeon(U, (0, 0), connectivity=8).distances()),
    "a route on a terrain": ("astar", lambda: Terrain(U, (0, 0), (0, 2)).route()),
    "directions on a terrain": ("dijkstra", lambda: Terrain(U, exit=(0, 2)).directions()),
    "a route over uneven costs": ("both_ends", lambda: rough_ground().route()),
    "a length round a wall": ("jump_points", lambda: true_lengths(one_wall()).escape_time()),
    "a flat field of lengths": ("jump_field", lambda: true_lengths(one_wall()).distances()),
    "a solid field of lengths": ("canonical", lambda: true_lengths(hall(9, 9, 9), 26).distances()),
    "a field on a terrain": ("first_visit", lambda: Terrain(U, (0, 0), costs=U + 1.5).distances()),
}


@on_compiled_backends
@pytest.mark.parametrize("name", TYPICAL)
def test_the_engine_for_a_typical_query(name):
    engine, call = TYPICAL[name]
    with tallied() as core:
        call()
    assert answerers(core) == {engine}


def ask_until(core, engine, dungeon):
    """Repeats a query until the grid has the index that `engine` works with."""
    for _ in range(2000):
        if who_answers(core, dungeon.escape_time) == {engine}:
            return
    pytest.fail(f"{engine} never answered; the tally is {core.tally()}")


@on_compiled_backends
def test_every_engine_answers_some_ordinary_query():
    with tallied() as core:
        for _, call in TYPICAL.values():
            call()
        ask_until(core, "landmarks", Dungeon(*rooms_with_loops()))
    assert answerers(core) == set(ENGINES)


def test_the_backend_bfs_answers_a_dungeon_file_with_the_bfs():
    with use_backend("bfs"):
        engines = list(backend.core.tally())
        assert sorted(engines) == ["bfs", "dijkstra"]
        with tallied(engines) as core:
            assert solve_text(SAMPLE) == [11, None]
    assert core.tally() == {"bfs": 2, "dijkstra": 0}


@on_compiled_backends
def test_an_engine_over_its_budget_gives_way_to_the_next():
    """The facts of both routes are the same. Only the budget of the BFS tells them apart."""
    mask, start, far = hall(1, 300, 300)
    for exit, engine in [((0, 2, 2), "bfs"), (far, "tile_astar")]:
        with tallied() as core:
            route = Dungeon(mask, start, exit).route()
        assert (route[0], route[-1], len(route) - 1) == (start, exit, sum(exit))
        assert answerers(core) == {engine}


@cache
def solved_cases():
    rng = np.random.default_rng(2)
    cases = [
        scattered(rng, (3, 4, 5), 0.3),
        scattered(rng, (17, 17, 17), 0.65),
        hall(2, 9, 70),
        baffled((12, 13, 70)),
        split_hall(40),
        rooms(61),
        rooms_with_an_exit_in_a_door(),
        one_corridor(),
    ]
    return [(mask, start, exit, oracle.distances(mask, [start])) for mask, start, exit in cases]


@on_compiled_backends
@pytest.mark.parametrize("removed", SHORTCUTS)
def test_any_one_shortcut_may_go(removed):
    rng = np.random.default_rng(3)
    with tallied([name for name in ENGINES if name != removed]) as core:
        for mask, start, exit, field in solved_cases():
            minutes = field[exit] if field[exit] >= 0 else None
            route = None if minutes is None else oracle.descent(field, exit)
            dungeon = Dungeon(mask, start, exit)
            assert from_text((mask, start, exit)) == [minutes]
            assert from_stack((mask, start, exit)).tolist() == [field[exit]] * 2
            assert dungeon.escape_time() == minutes
            assert dungeon.route(exit, start) == route
            assert np.array_equal(dungeon.distances(), field)
            assert np.array_equal(Terrain(mask, start).distances(fill=-1), field)

            cells = open_cells(rng, mask, 30)
            expected = [field[cell] for cell in cells]
            assert dungeon.escape_times(start, cells).tolist() == expected
            dungeon.regions()
            assert dungeon.escape_time() == minutes
    assert removed not in core.tally()


@on_compiled_backends
def test_two_grids_asked_in_turn_each_keep_their_indexes():
    """Both are small enough to share their scratch memory."""
    mask, start, exit = rooms_with_loops()
    mask = np.pad(mask, [(0, 0), (0, 1), (0, 1)])
    with tallied() as core:
        winding = Dungeon(mask, start, exit)
        split = Dungeon(*split_hall(250))
        ask_until(core, "landmarks", winding)
        ask_until(core, "regions", split)
        for _ in range(5):
            assert who_answers(core, winding.escape_time) == {"landmarks"}
            assert who_answers(core, split.escape_time) == {"regions"}


@on_compiled_backends
def test_two_grids_asked_in_turn_each_keep_their_tiles():
    mask, start, exit = hall(1, 250, 250)
    with tallied() as core:
        dungeons = [Dungeon(mask, start, exit) for _ in range(2)]
        for dungeon in dungeons:
            dungeon.regions()  # or else the scout would count too
            dungeon.route()
        built = core.index_cycles
        for dungeon in dungeons * 5:
            assert who_answers(core, dungeon.route) == {"tile_astar"}
    assert core.index_cycles == built > 0


@on_compiled_backends
@pytest.mark.parametrize("engine", ["regions", "landmarks"])
def test_an_index_built_in_one_thread_serves_others(engine):
    case = split_hall(300) if engine == "regions" else rooms_with_loops()
    with tallied() as core:
        dungeon = Dungeon(*case)
        minutes = dungeon.escape_time()
        with ThreadPoolExecutor(1) as builder:
            builder.submit(ask_until, core, engine, dungeon).result()
        assert who_answers(core, dungeon.escape_time) == {engine}

        # Calls that overlap cannot share their scratch memory.
        before = core.tally()
        with ThreadPoolExecutor(4) as pool:
            answers = [pool.submit(dungeon.escape_time) for _ in range(40)]
    assert [answer.result() for answer in answers] == [minutes] * 40
    assert core.tally() == before | {engine: before[engine] + 40}


@on_compiled_backends
@pytest.mark.parametrize("pocket", [3, 100])
@pytest.mark.parametrize("query", ["minutes to outside", "route to outside", "route inside"])
def test_a_start_in_a_pocket_never_costs_the_volume(pocket, query):
    """Of the engines that could answer, only these need nothing prepared."""
    line = np.ones((1, 32_000_000), bool)
    line[0, pocket] = False
    inside, outside = (0, pocket - 1), (0, 31_999_999)
    with tallied() as core:
        dungeon = Dungeon(line, (0, 0))
        for _ in range(50):
            if query == "minutes to outside":
                assert dungeon.escape_time(exit=outside) is None
            elif query == "route to outside":
                assert dungeon.route(exit=outside) is None
            else:
                assert dungeon.route(exit=inside) == [(0, column) for column in range(pocket)]
    assert core.cycles + core.index_cycles < 50 * 2000 * (pocket + 100)


def test_a_plan_with_too_many_rows_is_refused():
    with pytest.raises(ValueError, match="too many rows"):
        backend.new_core("portable", ["astar"] * 9, is_forced=True)
