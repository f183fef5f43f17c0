"""ends_in_rock="trapped", by hand. test_rules.py has it against the oracle."""

import numpy as np
import pytest

from dungeon_fast import TRAPPED, Dungeon, Terrain, distances_stack, routes_stack, solve_stack

pytestmark = pytest.mark.usefixtures("backend")
for_both_classes = pytest.mark.parametrize("kind", [Dungeon, Terrain])
ROW = np.array([[0, 1, 1, 1]], bool)
ROCK = (0, 0)
FIRST = (0, 1)
LAST = (0, 3)
NO_WAY = {Dungeon: TRAPPED, Terrain: np.inf}


def lenient(kind, *ends):
    return kind(ROW, *ends, ends_in_rock="trapped")


@for_both_classes
@pytest.mark.parametrize("ends", [(ROCK, LAST), (LAST, ROCK), (ROCK, ROCK)], ids=str)
def test_an_end_in_rock_is_trapped_only_on_request(kind, ends):
    assert lenient(kind).escape_time(*ends) is None
    assert lenient(kind).route(*ends) is None
    assert lenient(kind, *ends).escape_time() is None
    assert lenient(kind, *ends).route() is None
    assert "Trapped!" in lenient(kind, *ends).to_svg()
    with pytest.raises(ValueError, match="rock"):
        kind(ROW, *ends, ends_in_rock="raise")
    with pytest.raises(ValueError, match="rock"):
        kind(ROW).escape_time(*ends)


@for_both_classes
@pytest.mark.parametrize("ends", [ROCK, [ROCK, ROCK], ~ROW], ids=["cell", "cells", "mask"])
def test_with_no_end_left_nothing_is_reached(kind, ends):
    own = lenient(kind, ends, ends)
    assert own.start is own.exit is None
    for grid, given in ((own, None), (lenient(kind), ends)):
        assert grid.distances(given, fill=7).tolist() == [[7] * 4]
        assert not grid.directions(given).any()
        minutes, labels = grid.nearest(given)
        assert minutes.tolist() == [[NO_WAY[kind]] * 4]
        assert labels.tolist() == [[-1] * 4]


@for_both_classes
def test_the_other_ends_keep_their_numbers(kind):
    grid = lenient(kind, [ROCK, LAST], [FIRST, ROCK])
    assert (grid.start, grid.exit) == (LAST, FIRST)
    assert grid.escape_time() == 2
    assert grid.nearest()[1].tolist() == [[-1, 1, 1, 1]]
    assert grid.distances(delays=[0, 5], fill=-1).tolist() == [[-1, 7, 6, 5]]


@for_both_classes
def test_each_pair_of_a_batch_stands_alone(kind):
    starts = [ROCK, FIRST, FIRST, ROCK]
    exits = [LAST, LAST, ROCK, ROCK]
    no_way = NO_WAY[kind]
    assert lenient(kind).escape_times(starts, exits).tolist() == [no_way, 2, no_way, no_way]
    routes = lenient(kind).routes(starts, exits)
    assert [route is None for route in routes] == [True, False, True, True]
    assert lenient(kind).escape_times(ROCK, exits * 20).tolist() == [no_way] * 80
    assert lenient(kind).routes(starts * 20, ROCK) == [None] * 80


@pytest.mark.parametrize(("given", "no_way"), [({}, TRAPPED), ({"spacing": 1}, np.inf)])
def test_one_blocked_grid_does_not_fail_a_stack(given, no_way):
    stack = [[[0, 1, 1]], [[1, 1, 1]], [[1, 1, 0]]]
    with pytest.raises(ValueError, match=r"item 0: start.*rock"):
        solve_stack(stack, (0, 0), (0, 2), **given)
    given = given | {"ends_in_rock": "trapped"}
    assert solve_stack(stack, (0, 0), (0, 2), **given).tolist() == [no_way, 2, no_way]
    routes = routes_stack(stack, (0, 0), (0, 2), **given)
    assert [route is None for route in routes] == [True, False, True]
    fields = distances_stack(stack, (0, 0), fill=7, **given)
    assert fields.tolist() == [[[7, 7, 7]], [[0, 1, 2]], [[0, 1, 7]]]


@pytest.mark.parametrize("given", [{}, {"costs": np.ones((2, 1, 2))}], ids=["dungeon", "terrain"])
def test_a_stack_that_is_all_rock(given):
    solid = np.zeros((2, 1, 2), bool)
    assert routes_stack(solid, (0, 0), (0, 1), ends_in_rock="trapped", **given) == [None, None]
    assert (distances_stack(solid, (0, 0), fill=7, ends_in_rock="trapped", **given) == 7).all()


@for_both_classes
def test_a_grid_that_was_given_no_start_still_needs_one(kind):
    grid = lenient(kind, None, LAST)
    for ask in (grid.escape_time, grid.route, grid.distances, grid.nearest):
        with pytest.raises(ValueError, match="no start"):
            ask()


@for_both_classes
@pytest.mark.parametrize("outside", [(0, 4), (0, -1)], ids=str)
def test_a_cell_outside_is_still_an_error_even_with_wrap(kind, outside):
    given = {"ends_in_rock": "trapped", "wrap": True}
    with pytest.raises(IndexError):
        kind(ROW, outside, **given)
    with pytest.raises(IndexError):
        kind(ROW, **given).escape_time(ROCK, outside)
    with pytest.raises(IndexError):
        kind(ROW, **given).escape_times([ROCK, outside], LAST)
    with pytest.raises(IndexError):
        solve_stack([ROW], outside, LAST, **given)


@for_both_classes
def test_an_unknown_choice_is_told_the_known_ones(kind):
    with pytest.raises(ValueError, match=r"ends_in_rock.*trapped"):
        kind(ROW, ends_in_rock="ignore")
    with pytest.raises(ValueError, match=r"ends_in_rock.*trapped"):
        solve_stack([ROW], FIRST, LAST, ends_in_rock="ignore")
