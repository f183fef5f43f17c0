"""Every engine, forced, against the BFS's field. That field is checked against its definition.

An engine stands alone in its plan, so a query that it does not answer is an error. Only those that
may give up by design have another behind them. So do those that take only some of a job's
queries: a route to many exits, for one, begins with a search for the nearest of them.
"""

import random
from contextlib import contextmanager, suppress
from copy import deepcopy
from unittest.mock import patch

import numpy as np
from cases import NO_LIMIT, NOISE_OFFSET, Case, pick
from engines import COMPILED_CORES, forced
from guards import beside_a_guard
from rules import Rules

from dungeon_fast import Dungeon, Terrain, distances_stack, policy_stack, routes_stack, solve_stack
from dungeon_fast._core import backend

LONGEST = 300
SEEDS_PER_JOB = 32
# How many queries each engine has answered under test. The reference's do not count.
ANSWERS = dict.fromkeys(COMPILED_CORES[0].tally(), 0)
BYPASSES = "tiny_text", "bit_lanes", "cost_lanes", "dissection"  # which are in no table
SHORTCUTS = [name for name in ANSWERS if name not in ("bfs", "dijkstra", *BYPASSES)]


@contextmanager
def counted(plan):
    with forced(plan) as core:
        yield core
    for engine, count in core.tally().items():
        ANSWERS[engine] += count


def reference(case, sources, **moves):
    with forced("bfs"):
        return Dungeon(case.mask, **moves).distances(sources, out=case.out(np.int32))


def nearest(field, cells):
    return min((field[cell] for cell in cells if field[cell] >= 0), default=None)


def values_at(array, cells):
    return array[tuple(np.transpose(cells))]


def many_ends(case, plan, **moves):
    expected = nearest(reference(case, case.starts, **moves), case.exits)
    with counted(plan):
        assert Dungeon(case.mask, **moves).escape_time(case.starts, case.exits) == expected


def one_start(case, plan):
    case.starts = [case.start]
    many_ends(case, plan)


def pairs(case, plan, **moves):
    """Returns the core, and how many queries it was asked."""
    expected = reference(case, case.start, **moves)
    exits = case.scattered_cells()
    with counted(plan) as core:
        dungeon = Dungeon(case.mask, **moves)
        # The first start becomes a landmark, from which every estimate would be exact.
        farthest = np.unravel_index(expected.argmax(), expected.shape)
        assert dungeon.escape_time(farthest, case.start) == expected.max()
        for exit in exits:
            assert dungeon.escape_time(case.start, exit) == nearest(expected, [exit])
    return core, 1 + len(exits)


def pairs_from_many_starts(case, plan):
    """For the sweep, whose words begin at fixed places from the start."""
    case.mask = case.mask.copy()  # guarded memory is reused, and so many fields would overwrite it
    cells = np.argwhere(case.mask)
    for start in [case.start, *cells[:: 1 + len(cells) // 16].tolist()]:
        case.start = tuple(start)
        pairs(case, plan)


def flat_pairs(case, plan):
    """The plan's second engine is there only to make the landmarks' fields."""
    case.flatten()
    core, queries = pairs(case, plan)
    assert core.tally()["landmarks"] == queries


def shared_end(case, plan, **moves):
    """A* answers the first pairs singly, and the plan's other engine the rest at once."""
    others = case.scattered_cells() * 4
    expected = values_at(reference(case, case.start, **moves), others)
    with counted(plan):
        dungeon = Dungeon(case.mask, **moves)
        assert np.array_equal(dungeon.escape_times(case.start, others), expected)
        assert np.array_equal(dungeon.escape_times(others, case.start), expected)


def batch(case, plan):
    """On a stack, and then on one grid that is used again."""
    expected = reference(case, case.start)
    stack = case.guarded(np.array([case.mask] * len(case.exits)))
    with counted(plan):
        found = solve_stack(stack, case.start, case.exits)
        assert np.array_equal(found, values_at(expected, case.exits))
        dungeon = Dungeon(case.mask)
        for exit in case.exits * 2:
            assert dungeon.escape_time(exit, case.start) == nearest(expected, [exit])


def text(case, plan):
    expected = nearest(reference(case, case.start), set(case.exits) - {case.start})
    one = case.text()
    copies = 2 + 64 // len(one)  # tiny_text leaves the last 64 bytes to the loader
    with counted(plan) as core:
        run = core.solve_run(beside_a_guard(one * copies, case.edge), 0, len(one) * copies)
    assert run.results == [expected] * copies


def pair_text(case, plan):
    case.exits = case.exits[:1]
    text(case, plan)


def field(case, plan, **moves):
    fill = 777
    expected = reference(case, case.starts, **moves)
    expected = np.where((expected < 0) | (expected > case.limit), fill, expected)
    with counted(plan):
        dungeon = Dungeon(case.mask, case.starts, **moves)
        found = dungeon.distances(limit=case.limit, fill=fill, out=case.out(np.int32))
    assert np.array_equal(found, expected)


def route(case, plan, **moves):
    """Of all the shortest routes, it must be the one that directions() leads along."""
    with forced("bfs"):
        dungeon = Dungeon(case.mask, **moves)
        minutes_left = dungeon.distances(case.exits)
        steps = dungeon.directions(case.exits)
    minutes = nearest(minutes_left, case.starts)
    with counted(plan):
        cells = Dungeon(case.mask, **moves).route(case.starts, case.exits)
    if minutes is None:
        assert cells is None
        return
    assert len(cells) == minutes + 1
    assert cells[0] == min(start for start in case.starts if minutes_left[start] == minutes)
    assert np.array_equal(np.diff(cells, axis=0), values_at(steps, cells)[:-1])


def pair_route(case, plan):
    case.starts = [case.start]
    case.exits = case.exits[:1]
    route(case, plan)


def labels(case, plan, **moves):
    """Pairs in two regions are answered by these labels, and so are tested with them."""
    found, count = Dungeon(case.mask, **moves).regions()
    assert np.array_equal(found == found[case.start], reference(case, case.start, **moves) >= 0)
    assert np.array_equal(found > 0, case.mask)
    assert found.max() == count
    rules = Rules(
        case.mask, {"wrap": (False,) * 3, "cut_corners": False, "connectivity": 6} | moves
    )
    least_beside = rules.one_move_later(np.where(case.mask, found, np.inf)) - 1
    assert (least_beside >= found).all(), "a move joins two regions"
    pairs(case, plan, **moves)


def labels_of_dust(case, plan):
    """So few cells are open that a single diagonal often decides which are joined."""
    is_kept = case.numbers(case.mask.shape[::-1]).T < 40
    is_kept[case.start] = True
    case.mask = case.guarded(case.mask & is_kept)
    labels(case, plan, connectivity=26, cut_corners=True)


def terrain(case, plan, **moves):
    """With even costs the minutes are the BFS's. With others they must add up along the route."""
    costs = case.costs()
    with counted(plan):
        even = Terrain(case.mask).distances(case.starts, out=case.out(np.float64), fill=-1)
        ground = Terrain(case.mask, case.starts, case.exits, costs=costs, **moves)
        best = values_at(ground.distances(out=case.out(np.float64)), case.exits).min()
    assert np.array_equal(even, reference(case, case.starts))
    with forced("dijkstra"):
        ground = Terrain(case.mask, case.starts, case.exits, costs=costs, **moves)
        cells = ground.route()
        if cells is None:
            assert best == np.inf
            return
        assert np.isclose(ground.escape_time(), best, rtol=1e-9, atol=0)
    lengths = np.linalg.norm(np.diff(cells, axis=0), axis=1)
    assert np.isclose(lengths @ values_at(costs, cells)[1:], best, rtol=1e-9, atol=0)


def weighted_field(case, plan, **given):
    """The limit lies a little off the sums of lengths, which each engine rounds in its own way."""
    limit = case.limit * 1.0000123
    with forced("dijkstra"):
        expected = Terrain(case.mask, **given).distances(case.starts, limit=limit, fill=-1)
    with counted(plan):
        ground = Terrain(case.mask, case.starts, **given)
        found = ground.distances(limit=limit, fill=-1, out=case.out(np.float64))
    assert np.allclose(found, expected, rtol=1e-9, atol=0)


def weighted_pairs(case, plan, **given):
    """The minutes are those of Dijkstra's field, and add up along the route."""
    with forced("dijkstra"):
        expected = Terrain(case.mask, **given).distances(case.start)
        least = values_at(Terrain(case.mask, **given).distances(case.starts), case.exits).min()
    costs, spacing = given.get("costs", case.mask), given.get("spacing", 1)
    with counted(plan):
        ground = Terrain(case.mask, **given)
        minutes = ground.escape_time(case.starts, case.exits)
        assert np.isclose(np.inf if minutes is None else minutes, least, rtol=1e-9, atol=0)
        for exit in case.exits + case.scattered_cells()[::8]:
            minutes, cells = ground.escape_time(case.start, exit), ground.route(case.start, exit)
            if expected[exit] == np.inf:
                assert minutes is cells is None
                continue
            steps = np.diff(cells, axis=0)
            assert (cells[0], cells[-1]) == (case.start, exit)
            assert values_at(case.mask, cells).all() and (abs(steps).max(axis=1) == 1).all()
            total = np.linalg.norm(steps * spacing, axis=1) @ values_at(costs, cells)[1:]
            assert np.allclose([minutes, total], expected[exit], rtol=1e-9, atol=0)


def definition(case, plan):
    """Only the true field has a cell's minutes one more than the least of its neighbours'."""
    with counted(plan):
        found = Dungeon(case.mask).distances(case.starts, out=case.out(np.int32))
    padded = np.pad(np.where(found < 0, NO_LIMIT, found), 1, constant_values=NO_LIMIT)
    neighbours = [np.roll(padded, step, axis) for axis in range(3) for step in (-1, 1)]
    least = np.min(neighbours, axis=0)[1:-1, 1:-1, 1:-1]
    expected = np.where(case.mask & (least < NO_LIMIT), least + 1, -1)
    expected[tuple(np.transpose(case.starts))] = 0
    assert np.array_equal(found, expected)


def defined_field(case, plan, kind, given):
    """The general engine's field from the exits, with delays, checked against its definition."""
    delays = case.delays()
    out = case.out(np.int32 if kind is Dungeon else np.float64)
    with counted(plan):
        found = kind(case.mask, **given).distances(case.exits, delays=delays, fill=-1, out=out)
    minutes = np.where(found < 0, np.inf, found)
    expected = Rules(case.mask, given).one_move_later(minutes)
    for cell, delay in zip(case.exits, delays or [0] * len(case.exits), strict=True):
        expected[cell] = min(expected[cell], delay)
    assert np.array_equal(minutes, expected)
    return found


def with_a_shortcut(case):
    """Any shortcut, forced. It must know the case's rules, or leave the query to the others."""
    return forced(f"{pick(case.header.shortcut, *SHORTCUTS)} bfs dijkstra")


def ruled_queries(case, plan, kind, given):
    delayed = defined_field(case, plan, kind, given)
    delayed = np.where(delayed > case.limit, -1, delayed)
    rules = Rules(case.mask, given)
    with forced("bfs dijkstra"):
        general = kind(case.mask, **given)
    expected = general.distances(case.start, fill=-1)
    with with_a_shortcut(case):
        grid = kind(case.mask, **given)
    found = grid.distances(case.exits, delays=case.delays(), limit=case.limit, fill=-1)
    assert np.array_equal(found, delayed)
    assert np.array_equal(grid.distances(case.start, fill=-1), expected)
    for exits in (case.exits[:1], case.exits):
        minutes = nearest(expected, exits)
        cells = grid.route(case.start, exits)
        assert grid.escape_time(case.start, exits) == minutes
        if minutes is None:
            assert cells is None
            continue
        assert cells[0] == case.start and cells[-1] in exits
        assert rules.minutes_along(cells) == minutes
        if kind is Dungeon:
            steps = values_at(general.directions(exits), cells)
            assert np.array_equal((cells + steps)[:-1] % case.mask.shape, np.array(cells)[1:])
    if kind is Dungeon:
        regions, _ = grid.regions()
        assert np.array_equal(regions == regions[case.start], expected >= 0)


def by_index(case, plan, kind, given):
    """The limit keeps the build short. A case that is over it tests the refusal."""
    rules = Rules(case.mask, given)
    with forced("bfs dijkstra"):
        general = kind(case.mask, **given)
    expected = general.distances(case.start, fill=-1)
    with counted(plan), suppress(MemoryError):
        grid = kind(case.mask, **given).with_index(max_bytes=1 << 23)
        for exit in case.exits + case.scattered_cells()[::4]:
            minutes, cells = nearest(expected, [exit]), grid.route(case.start, exit)
            assert grid.escape_time(case.start, exit) == minutes
            if kind is Dungeon or minutes is None:
                assert cells == general.route(case.start, exit)
            else:
                assert (cells[0], cells[-1]) == (case.start, exit)
                assert rules.minutes_along(cells) == minutes


def territories(case, plan, kind, given):
    """A cell's label is the lowest number of those sources that alone give it its minutes."""
    delays = case.delays()
    with counted(plan):
        general = kind(case.mask, **given)
        alone = np.array([general.distances(cell, fill=-1) for cell in case.exits])
    alone = np.where(alone < 0, np.inf, alone + np.reshape(delays or 0, (-1, 1, 1, 1)))
    least = alone.min(axis=0)
    is_reached = least <= case.limit
    with with_a_shortcut(case):
        grid = kind(case.mask, **given)
    minutes, numbers = grid.nearest(case.exits, delays=delays, limit=case.limit)
    assert np.array_equal(minutes, np.where(is_reached, least, -1 if kind is Dungeon else np.inf))
    assert np.array_equal(numbers, np.where(is_reached, alone.argmin(axis=0), -1))


def side_by_side(case, plan, kind, given):
    """Each grid of the stack is the one before, rolled on. Every array touches a guard."""
    count = 1 + case.header.shortcut % min(40, 1 + 20_000 // case.mask.size)

    def stacked(array):
        return case.guarded(np.array([np.roll(array, item) for item in range(count)]))

    masks, starts, exits = stacked(case.mask), case.start, case.exits[0]
    if len(case.exits) > 2:
        exits = np.zeros(case.mask.shape, bool)
        exits[tuple(np.transpose(case.exits))] = True
        exits = stacked(exits)
    given |= {"ends_in_rock": "trapped", "wrap": False}
    if "costs" in given:
        given["costs"] = stacked(given["costs"])

    def ask():
        with patch("numpy.empty", case.guarded_zeros):
            policy = policy_stack(masks, exits, starts, **given)
            field = distances_stack(masks, exits, limit=case.limit, fill=-7, **given)
        return policy, field, solve_stack(masks, starts, exits, **given)

    with forced("bfs dijkstra"):
        policy, field, minutes = deepcopy(ask())
    with counted(plan):
        found, *others = ask()
        routes = routes_stack(masks, starts, exits, **given)
    assert all(map(np.array_equal, others, (field, minutes)))
    assert np.array_equal(found.distances, policy.distances)
    assert np.array_equal(found.minutes, minutes)
    if kind is Dungeon:
        assert all(map(np.array_equal, found, policy))
    for item, route in enumerate(routes):
        own = given | {"costs": given["costs"][item]} if "costs" in given else given
        assert (route is not None) == (0 <= minutes[item] < np.inf)
        if route is not None:
            assert Rules(masks[item], own).minutes_along(route) == minutes[item]
            assert kind is Terrain or values_at(found.on_route[item], route).all()


def in_a_dungeon(job):
    return lambda case, plan: job(case, plan, Dungeon, case.dungeon_rules())


def in_a_terrain(job):
    return lambda case, plan: job(case, plan, Terrain, case.terrain_rules())


def with_diagonals(job):
    return lambda case, plan: job(case, plan, **case.diagonals)


def with_dilations(job):
    """The only diagonal moves that tile_bfs takes."""
    return lambda case, plan: job(case, plan, connectivity=26, cut_corners=True)


def with_lengths(job):
    return lambda case, plan: job(case, plan, spacing=case.spacing, **case.diagonals)


def with_costs(job):
    return lambda case, plan, **given: job(case, plan, costs=case.costs(), **given)


def in_the_open(job):
    """With few rocks, since long rays need room."""

    def cleared(case, plan):
        case.mask = case.guarded(case.mask | (case.numbers(case.mask.shape[::-1]).T > 15))
        job(case, plan)

    return cleared


def flattened(job):
    def flat_job(case, plan):
        case.flatten()
        job(case, plan)

    return flat_job


PLANS_BY_JOB = (
    (definition, ["bfs"]),
    (many_ends, ["interleaved", "tile_bfs", "bfs", "dijkstra"]),
    (with_diagonals(many_ends), ["bfs", "dijkstra"]),
    (with_dilations(many_ends), ["tile_bfs"]),
    (one_start, ["wavefront", "sweep bfs", "rooms interleaved"]),
    (pairs_from_many_starts, ["sweep bfs"]),
    (pairs, ["wavefront", "tile_astar"]),
    (pairs, ["walk interleaved"]),
    (flat_pairs, ["landmarks tile_bfs"]),
    (shared_end, ["astar tile_bfs"]),
    (with_diagonals(shared_end), ["astar bfs"]),
    (batch, ["rooms walk interleaved", "regions tile_astar"]),
    (text, ["tiny_text bfs", "wavefront", "rooms interleaved"]),
    (field, ["interleaved", "walk interleaved", "tile_bfs", "bfs"]),
    (with_dilations(field), ["tile_bfs"]),
    (pair_route, ["tile_astar", "interleaved"]),
    (route, ["tile_bfs", "bfs dijkstra"]),
    (with_diagonals(route), ["bfs dijkstra", "dijkstra"]),
    (with_dilations(route), ["tile_bfs"]),
    (with_diagonals(labels), ["regions bfs"]),
    (terrain, ["first_visit"]),
    (with_diagonals(terrain), ["dijkstra"]),
    (pairs, ["wave_ring bfs"]),
    (text, ["wave_ring bfs"]),
    (pair_text, ["rooms walk interleaved"]),
    (with_diagonals(many_ends), ["astar dijkstra"]),
    (with_diagonals(route), ["astar dijkstra"]),
    (flattened(with_diagonals(pairs)), ["jump_points bfs"]),
    (flattened(with_lengths(weighted_pairs)), ["jump_points dijkstra"]),
    (with_lengths(with_costs(weighted_pairs)), ["astar dijkstra", "both_ends dijkstra"]),
    (with_costs(weighted_pairs), ["first_visit dijkstra"]),
    (flattened(with_lengths(weighted_field)), ["jump_field dijkstra"]),
    (with_lengths(weighted_field), ["canonical dijkstra"]),
    (in_a_dungeon(ruled_queries), ["bfs"]),
    (in_a_terrain(ruled_queries), ["dijkstra"]),
    (flattened(in_a_terrain(ruled_queries)), ["dijkstra"]),
    (in_a_dungeon(territories), ["bfs"]),
    (in_a_terrain(territories), ["dijkstra"]),
    (in_a_dungeon(side_by_side), ["bit_lanes bfs dijkstra"]),
    (in_a_terrain(side_by_side), ["cost_lanes dijkstra"]),
    (flattened(in_a_terrain(side_by_side)), ["cost_lanes dijkstra"]),
    (in_a_dungeon(by_index), ["dissection bfs"]),
    (in_a_terrain(by_index), ["dissection"]),
    (flattened(in_a_terrain(by_index)), ["dissection"]),
    (in_the_open(flattened(with_lengths(weighted_field))), ["jump_field dijkstra"]),
    (labels_of_dust, ["regions bfs"]),
)
JOBS = [(job, plan) for job, plans in PLANS_BY_JOB for plan in plans]


def seeds_of(job_number):
    generator = random.Random(job_number)
    return [bytes([job_number]) + generator.randbytes(87) for _ in range(SEEDS_PER_JOB)]


def seeds():
    return [seed for job_number in range(len(JOBS)) for seed in seeds_of(job_number)]


def check(data):
    if len(data) <= NOISE_OFFSET:
        return
    case = Case(data)
    job, plan = pick(case.header.job, *JOBS)
    usual = backend.core
    backend.core = pick(case.header.core, *COMPILED_CORES)
    try:
        job(case, plan)
    finally:
        backend.core = usual
