"""Stacks take every keyword of the two classes."""

import numpy as np
import pytest
from rule_cases import arrays_of, stacks
from rule_checks import assert_directions, assert_minutes, assert_route, cut_off, limit_within

from dungeon_fast import (
    TRAPPED,
    Dungeon,
    Terrain,
    directions_stack,
    distances_stack,
    routes_stack,
    solve_stack,
)

pytestmark = pytest.mark.usefixtures("backend")
ROWS = np.ones((2, 1, 3), bool)


def check_stack(cases):
    masks, given = arrays_of(cases)
    starts = [case.starts[0] for case in cases]
    exits = [case.exits[0] for case in cases]
    check_answers(cases, masks, starts, exits, given)
    check_masks_of_ends(cases, masks, given)


def check_broadcast_stack(case):
    shape = (len(case.starts), *case.mask.shape)
    given = dict(case.given)
    if np.ma.isMaskedArray(given.get("costs")):
        given["costs"] = np.ma.stack([given["costs"]] * len(case.starts))
    elif "costs" in given:
        given["costs"] = np.broadcast_to(given["costs"], shape)
    masks = np.broadcast_to(case.mask, shape)
    check_answers([case] * len(masks), masks, case.starts, case.exits, given)
    check_masks_of_ends([case] * len(masks), masks, given)


def check_masks_of_ends(cases, masks, given):
    """Item i has i exits, so the first has none."""
    own_exits = [case.exits[:item] for item, case in enumerate(cases)]
    starts, exits = np.zeros((2, *masks.shape), bool)
    for item, case in enumerate(cases):
        for cell in case.starts:
            starts[item][cell] = True
        for cell in own_exits[item]:
            exits[item][cell] = True
    starts |= ~masks  # those in rock are ignored

    fields = np.array([case.fields(case.starts).min(axis=0) for case in cases])
    least = np.where(exits, fields, np.inf).reshape(len(cases), -1).min(axis=1)
    assert_minutes(cases[0], distances_stack(masks, starts, **given), fields)
    assert_minutes(cases[0], solve_stack(masks, starts, exits, **given), least)
    routes = routes_stack(masks, starts, exits, **given)
    for case, route, own, minutes in zip(cases, routes, own_exits, least, strict=True):
        assert_route(case, route, case.starts, own, minutes)
    policies = directions_stack(masks, exits, **given)
    for case, steps, own in zip(cases, policies, own_exits, strict=True):
        assert_directions(case, steps, own)


def check_answers(cases, masks, starts, exits, given):
    fields = np.array([case.field(start, False) for case, start in zip(cases, starts, strict=True)])
    least = [field[exit] for field, exit in zip(fields, exits, strict=True)]
    assert_minutes(cases[0], solve_stack(masks, starts, exits, **given), least)

    routes = routes_stack(masks, starts, exits, **given)
    for case, route, start, exit, minutes in zip(cases, routes, starts, exits, least, strict=True):
        assert_route(case, route, (start,), (exit,), minutes)

    policies = directions_stack(masks, exits, **given)
    for case, steps, exit in zip(cases, policies, exits, strict=True):
        assert_directions(case, steps, (exit,))

    assert_minutes(cases[0], distances_stack(masks, starts, **given), fields)
    limit = limit_within(cases[0], fields)
    found = distances_stack(masks, starts, limit=limit, fill=-7, **given)
    assert_minutes(cases[0], found, cut_off(fields, limit), fill=-7)


@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_every_combination(kind):
    for cases in stacks(kind):
        check_stack(cases)


@pytest.mark.parametrize("kind", [Dungeon, Terrain])
def test_one_grid_broadcast(kind):
    for cases in stacks(kind)[::3]:
        check_broadcast_stack(cases[0])


def test_one_grid_broadcast_under_different_costs():
    masks = np.broadcast_to(ROWS[0], ROWS.shape)
    costs = [[[1, 2, 3]], [[1, 0, 7]]]
    assert solve_stack(masks, (0, 0), (0, 2), costs=costs).tolist() == [5, 7]


def test_costs_broadcast_over_different_grids():
    costs = np.broadcast_to([[1, 2, 3]], ROWS.shape)
    masks = [[[1, 0, 1]], [[1, 1, 1]]]
    assert solve_stack(masks, (0, 0), (0, 2), costs=costs).tolist() == [np.inf, 5]


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_threads_keep_each_grid_with_its_costs(layout, thread_log):
    """Rock round each corridor makes the stack large enough to be shared."""
    masks = np.zeros((9, 250, 250), bool)
    masks[:, 0, [0, -1, -2]] = True
    masks[4, 0, 0] = False
    costs = np.ones(masks.shape, np.uint8)
    costs[:, 0, -1] = range(9)
    given = {"costs": layout(costs), "wrap": True, "ends_in_rock": "trapped", "threads": 2}
    expected = [1, 2, 3, 4, np.inf, 6, 7, 8, 9]

    assert solve_stack(masks, (0, 0), (0, 248), **given).tolist() == expected
    assert thread_log.take_count() > 0
    assert distances_stack(masks, (0, 0), **given)[:, 0, 248].tolist() == expected
    assert thread_log.take_count() > 0


@pytest.mark.parametrize(
    "given",
    [{"costs": ROWS * 1}, {"spacing": 1}, {"move_lengths": (1,)}, {"average_costs": True}],
    ids=lambda given: next(iter(given)),
)
class TestWithAKeywordOfTerrain:
    def test_minutes_are_floats(self, given):
        assert solve_stack(ROWS, (0, 0), (0, 2), **given).dtype == np.float64
        out = np.empty(ROWS.shape)
        assert distances_stack(ROWS, (0, 0), limit=1.5, out=out, **given) is out
        assert out.tolist() == [[[0, 1, np.inf]]] * 2

    def test_out_must_hold_floats(self, given):
        with pytest.raises(TypeError, match="float64"):
            distances_stack(ROWS, (0, 0), out=np.empty(ROWS.shape, np.int32), **given)

    def test_prefer_straight_is_refused(self, given):
        with pytest.raises(ValueError, match="prefer_straight"):
            routes_stack(ROWS, (0, 0), (0, 2), prefer_straight=True, **given)


def test_keywords_at_their_defaults_leave_minutes_whole():
    given = {"costs": None, "spacing": None, "move_lengths": None, "average_costs": False}
    assert solve_stack(ROWS, (0, 0), (0, 2), **given).dtype == np.int32
    fields = distances_stack(ROWS, (0, 0), limit=1, **given)
    assert fields.dtype == np.int32
    assert fields.tolist() == [[[0, 1, TRAPPED]]] * 2


def test_an_empty_stack_with_costs():
    nothing = np.ones((0, 2, 2), bool)
    costs = np.ones(nothing.shape)
    minutes = solve_stack(nothing, (0, 0), (1, 1), costs=costs)
    assert (minutes.shape, minutes.dtype) == ((0,), np.float64)
    assert routes_stack(nothing, (0, 0), (1, 1), costs=costs) == []
    assert distances_stack(nothing, (0, 0), costs=costs).shape == (0, 2, 2)


@pytest.mark.parametrize("shape", [(1, 3), (3, 1, 3), (2, 3, 1)], ids=str)
def test_costs_must_have_the_shape_of_the_stack(shape):
    with pytest.raises(ValueError, match=r"costs.*\(2, 1, 3\)"):
        solve_stack(ROWS, (0, 0), (0, 2), costs=np.ones(shape))


@pytest.mark.parametrize("bad", [-1, np.nan, np.inf])
def test_a_bad_cost_counts_only_in_an_open_cell(bad):
    costs = [[[1, 1, 1]], [[1, 1, bad]]]
    with pytest.raises(ValueError, match="costs"):
        solve_stack(ROWS, (0, 0), (0, 1), costs=costs)
    masks = [[[1, 1, 1]], [[1, 1, 0]]]
    assert solve_stack(masks, (0, 0), (0, 1), costs=costs).tolist() == [1, 1]


def test_an_end_under_a_masked_cost_is_in_rock():
    costs = np.ma.masked_equal([[[1, 1, 1]], [[9, 1, 1]]], 9)
    with pytest.raises(ValueError, match=r"item 1: start.*rock"):
        solve_stack(ROWS, (0, 0), (0, 2), costs=costs)


def test_masks_in_a_large_stack_on_threads(thread_log):
    rng = np.random.default_rng(0)
    masks = rng.random((2400, 15, 15)) > 0.3
    starts = (rng.random(masks.shape) < 0.01).astype(float)
    given = {"ends_in_rock": "trapped"}
    found = solve_stack(masks, starts, (0, 0), threads=2, **given)
    assert thread_log.take_count() > 0
    for item in range(0, len(masks), 37):
        minutes = Dungeon(masks[item], **given).escape_time(starts[item], (0, 0))
        assert found[item] == (TRAPPED if minutes is None else minutes)


@pytest.mark.parametrize(
    ("passable", "starts", "message"),
    [
        (ROWS, np.array([[[1, 0, 0]], [[0, 0, 0]]], bool), "item 1: there is no start"),
        (
            np.eye(3, dtype=bool)[:2, None],
            np.eye(3, dtype=bool)[[0, 0], None],
            "item 1: there is no",
        ),
        (ROWS, ROWS[0], r"give it the shape \(2, 1, 3\), as np.broadcast_to does"),
        (ROWS, ROWS.astype(int), "a mask must be bool"),
        (ROWS[0], [(0, 0), (0, 1)], "np.broadcast_to"),
        (ROWS[:1], [(0, 0), (0, 1)], "np.broadcast_to"),
        (ROWS, [(0, 0, 0)] * 5, r"give one cell \(row, column\)"),
    ],
)
def test_ends_that_do_not_fit_the_stack(passable, starts, message):
    with pytest.raises(ValueError, match=message):
        distances_stack(passable, starts)


def test_directions_name_an_exit_in_rock():
    with pytest.raises(ValueError, match=r"item 1: exit \(0, 1\) is in rock"):
        directions_stack([[[1, 1]], [[1, 0]]], (0, 1))
