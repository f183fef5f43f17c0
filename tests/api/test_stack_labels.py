"""policy_stack, regions_stack and farthest_pair_stack, and what side-by-side search might break."""

from functools import cache

import numpy as np
import oracle
import pytest
from engines import answerers, tallied
from grids import maze, snake
from rule_cases import NEIGHBOURHOODS, Case, arrays_of, keywords_for, stacks
from rule_checks import assert_directions, assert_minutes, assert_route

from dungeon_fast import (
    Dungeon,
    Terrain,
    directions_stack,
    distances_stack,
    farthest_pair_stack,
    policy_stack,
    regions_stack,
    routes_stack,
    solve_stack,
)

on_every_backend = pytest.mark.usefixtures("backend")
on_compiled_backends = pytest.mark.usefixtures("compiled_backend")


def steps_of(policy):
    return np.where(policy.moves[..., None] < 0, np.int8(0), policy.offsets[policy.moves])


def followed(policy, item, cell):
    cells = [tuple(cell)]
    while (move := policy.moves[item][cells[-1]]) >= 0:
        cells.append(tuple((cells[-1] + policy.offsets[move]) % policy.moves.shape[1:]))
    return cells


def check_policy(cases, count, as_masks):
    """With the first `count` starts and exits of each case."""
    masks, given = arrays_of(cases)
    starts, exits = [case.starts[0] for case in cases], [case.exits[0] for case in cases]
    if as_masks:
        starts, exits = np.zeros((2, *masks.shape), bool)
        for item, case in enumerate(cases):
            starts[item][tuple(np.transpose(case.starts[:count]))] = True
            exits[item][tuple(np.transpose(case.exits[:count]))] = True
    policy = policy_stack(masks, exits, starts, **given)
    steps = steps_of(policy)
    routes = routes_stack(masks, starts, exits, **given)
    assert np.array_equal(steps, directions_stack(masks, exits, **given))
    assert np.allclose(policy.minutes, solve_stack(masks, starts, exits, **given), 1e-12, 0)
    for item, case in enumerate(cases):
        own_starts, own_exits = case.starts[:count], case.exits[:count]
        field = case.fields(own_exits, backward=True).min(axis=0)
        least = min(field[start] for start in own_starts)
        assert_minutes(case, policy.distances[item], field)
        assert_minutes(case, policy.minutes[item], least)
        assert_directions(case, steps[item], own_exits)
        assert_route(case, routes[item], own_starts, own_exits, least)
        cells = [] if routes[item] is None else followed(policy, item, routes[item][0])
        assert set(map(tuple, np.argwhere(policy.on_route[item]))) == set(cells), case


@on_every_backend
@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_policies_under_every_rule(kind):
    for cases in stacks(kind):
        check_policy(cases, 1, as_masks=False)
        check_policy(cases, 3, as_masks=True)


@cache
def wide_cases(columns, rules):
    rng = np.random.default_rng(columns)
    moves = NEIGHBOURHOODS[rng.integers(len(NEIGHBOURHOODS))]
    shape = (3, columns) if moves[0] in (4, 8) else (2, 2, columns)
    kind = Terrain if "costs" in rules else Dungeon
    return [
        Case(rng, kind, shape, keywords_for(rng, shape, moves, {rules, "trapped"}), rock=0.15)
        for _ in range(5)
    ]


@on_compiled_backends
@pytest.mark.parametrize("rules", ["", "positive_costs", "free_costs"])
@pytest.mark.parametrize("columns", [1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65])
def test_rows_on_either_side_of_a_lanes_width(columns, rules):
    """Over more than one vector, with the last one not full."""
    check_policy(wide_cases(columns, rules) * 7, 1, as_masks=False)


@on_compiled_backends
@pytest.mark.parametrize("costs", [None, 3])
def test_minutes_past_255(costs):
    mask, start, exit = snake((1, 41, 32))
    stack = np.array([mask] * 3)
    expected = oracle.distances(mask, [exit])
    assert expected.max() > 600
    given = {} if costs is None else {"costs": stack * costs}
    with tallied(is_forced=True) as core:
        policy = policy_stack(stack, exit, start, **given)
    assert answerers(core) == {"cost_lanes" if costs else "bit_lanes"}
    if costs:
        expected = np.where(mask, expected * costs, np.inf)
    assert (policy.distances == expected).all()
    assert (policy.minutes == expected[start]).all()
    assert (policy.on_route.sum(axis=(1, 2, 3)) == expected[start] / (costs or 1) + 1).all()


@on_every_backend
@pytest.mark.parametrize("columns", range(2, 14))
def test_a_route_that_starts_at_the_last_cell_reached(columns):
    """Such a search stops with the cell beyond the start unreached, which is no way to the exit."""
    (route,) = routes_stack(np.ones((1, 1, columns)), (0, 1), (0, columns - 1))
    assert route[:, 1].tolist() == list(range(1, columns))


@on_every_backend
def test_a_limit_of_no_minutes():
    assert distances_stack([[[1, 1]]], (0, 1), limit=0).tolist() == [[[-1, 0]]]


@on_compiled_backends
@pytest.mark.parametrize("side", [9, 27])
@pytest.mark.parametrize("has_costs", [False, True])
def test_a_result_depends_on_its_own_grid_alone(side, has_costs, thread_log):
    """Winding grids, which the lanes give up on, lie among easy ones. Costs tie, or are free."""
    rng = np.random.default_rng(side)
    stack = rng.random((540_000 // side**2, side, side)) > 0.2
    stack[::7] = snake((1, side, side))[0][0]
    stack[3::11] = maze(rng, (1, side, side))[0][0]
    costs = rng.integers(1, 3, stack.shape)
    costs[::5, 2] = 0

    def label(items, threads=1):
        given = {"costs": costs[items]} if has_costs else {}
        given |= {"ends_in_rock": "trapped", "threads": threads}
        policy = policy_stack(stack[items], (0, 0), (side - 1, side - 1), **given)
        routes = routes_stack(stack[items], (side - 1, side - 1), (0, 0), **given)
        grids = zip(*policy[:2], *policy[3:], routes, strict=True)
        return [[None if part is None else part.tobytes() for part in grid] for grid in grids]

    expected = label(slice(None))
    assert label(slice(None), threads=2) == expected
    assert thread_log.take_count() > 0
    assert label(slice(200, None, -1)) == expected[200::-1]
    assert [label([item])[0] for item in range(30)] == expected[:30]


@on_every_backend
def test_a_policy_without_starts():
    policy = policy_stack([[[1, 1], [0, 1]]], (1, 1), connectivity=8)
    assert (policy.minutes, policy.on_route) == (None, None)
    assert (policy.moves.dtype, policy.offsets.dtype) == (np.int8, np.int8)
    assert policy.moves.tolist() == [[[4, 6], [-1, -1]]]
    assert policy.offsets.tolist() == [[a, b] for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]


@on_every_backend
def test_surveys_under_every_rule():
    for cases in stacks(Dungeon):
        masks, given = arrays_of(cases)
        given = {key: given[key] for key in given.keys() & {"connectivity", "cut_corners", "wrap"}}
        masks = np.append(masks, np.zeros_like(masks[:1]), axis=0)
        labels, counts = regions_stack(masks, **given)
        starts, exits, minutes = farthest_pair_stack(masks, **given)
        assert {each.dtype.name for each in (labels, counts, starts, exits, minutes)} == {"int32"}
        for item, case in enumerate(cases):
            assert np.array_equal(labels[item], case.world.regions()), case
            fields = case.fields(sorted(case.world.open))
            pair = tuple(starts[item]), tuple(exits[item])
            assert minutes[item] == fields[fields < np.inf].max() == case.field(pair[0])[pair[1]]
            assert case.load().farthest_pair() == (*pair, minutes[item])
        assert np.array_equal(counts, labels.reshape(len(masks), -1).max(axis=1))
        assert {*starts[-1], *exits[-1], minutes[-1]} == {-1}


@on_compiled_backends
def test_surveys_of_a_large_stack_on_threads(thread_log):
    stack = np.random.default_rng(0).random((3000, 14, 14)) > 0.4
    labels, counts = regions_stack(stack, threads=2)
    starts, exits, minutes = farthest_pair_stack(stack, threads=2)
    assert thread_log.take_count() > 0
    for item in range(0, len(stack), 29):
        dungeon = Dungeon(stack[item])
        assert np.array_equal(labels[item], dungeon.regions()[0])
        assert counts[item] == dungeon.regions()[1]
        assert dungeon.farthest_pair() == (tuple(starts[item]), tuple(exits[item]), minutes[item])


@on_every_backend
def test_a_stack_of_no_grids():
    nothing = np.ones((0, 2, 3), bool)
    policy = policy_stack(nothing, (0, 0), (1, 1))
    assert [each.shape for each in policy] == [(0, 2, 3), (0, 2, 3), (4, 2), (0,), (0, 2, 3)]
    assert [each.shape for each in regions_stack(nothing)] == [(0, 2, 3), (0,)]
    assert [each.shape for each in farthest_pair_stack(nothing)] == [(0, 2), (0, 2), (0,)]


@on_every_backend
@pytest.mark.parametrize(
    ("name", "exit", "start"), [("exit", (0, 1), (0, 0)), ("start", (0, 0), (0, 1))]
)
def test_a_policy_names_an_end_in_rock(name, exit, start):
    with pytest.raises(ValueError, match=rf"item 1: {name} \(0, 1\) is in rock"):
        policy_stack([[[1, 1]], [[1, 0]]], exit, start)
