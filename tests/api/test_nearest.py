"""`nearest` and `delays`, by hand. test_rules.py has them against the oracle."""

import numpy as np
import pytest

from dungeon_fast import TRAPPED, Dungeon, Terrain

pytestmark = pytest.mark.usefixtures("backend")
for_both_classes = pytest.mark.parametrize("kind", [Dungeon, Terrain])
ROW = np.ones((1, 5), bool)
BOTH_ENDS = [(0, 0), (0, 4)]
INT32_MAX = 2**31 - 1


def rows_of(answer):
    minutes, labels = answer
    return minutes[0].tolist(), labels[0].tolist()


@for_both_classes
def test_a_tie_goes_to_the_lowest_number(kind):
    grid = kind(ROW)
    assert rows_of(grid.nearest(BOTH_ENDS)) == ([0, 1, 2, 1, 0], [0, 0, 0, 1, 1])
    assert rows_of(grid.nearest(BOTH_ENDS[::-1])) == ([0, 1, 2, 1, 0], [1, 1, 0, 0, 0])


@for_both_classes
@pytest.mark.parametrize(
    ("delays", "minutes", "labels"),
    [
        ([2, 0], [2, 3, 2, 1, 0], [0, 0, 1, 1, 1]),
        ([4, 0], [4, 3, 2, 1, 0], [0, 1, 1, 1, 1]),
        ([0, 4], [0, 1, 2, 3, 4], [0, 0, 0, 0, 0]),
        ([5, 0], [4, 3, 2, 1, 0], [1, 1, 1, 1, 1]),
        ([7, 7], [7, 8, 9, 8, 7], [0, 0, 0, 1, 1]),
    ],
)
def test_each_start_sets_out_at_its_own_minute(kind, delays, minutes, labels):
    assert rows_of(kind(ROW).nearest(BOTH_ENDS, delays=delays)) == (minutes, labels)


@for_both_classes
def test_a_start_sets_out_long_after_all_others_have_finished(kind):
    found = kind([[1, 1, 0, 1, 1]]).distances(BOTH_ENDS, delays=[0, 10**9], fill=-1)
    assert found.tolist() == [[0, 1, -1, 10**9 + 1, 10**9]]


@for_both_classes
def test_a_cell_given_twice_keeps_its_earlier_minute(kind):
    found = kind(ROW).nearest([(0, 0)] * 3, delays=[3, 1, 1])
    assert rows_of(found) == ([1, 2, 3, 4, 5], [1] * 5)


@pytest.mark.parametrize(("kind", "fill"), [(Dungeon, TRAPPED), (Terrain, np.inf)])
def test_a_limit_counts_the_delay(kind, fill):
    found = kind(ROW).nearest(BOTH_ENDS, delays=[1, 3], limit=2)
    assert rows_of(found) == ([1, 2, fill, fill, fill], [0, 0, -1, -1, -1])
    assert rows_of(kind(ROW).nearest(BOTH_ENDS, delays=[1, 3], limit=0)) == ([fill] * 5, [-1] * 5)


@for_both_classes
def test_the_ends_of_a_mask_count_with_those_in_rock(kind):
    passable = [[0, 1, 1, 1, 1]]
    marks = np.array([[1, 1, 0, 0, 1]], bool)
    grid = kind(passable, marks, marks)
    assert grid.start == ((0, 1), (0, 4))
    for ends in (None, marks):
        assert grid.nearest(ends)[1].tolist() == [[-1, 1, 1, 2, 2]]
        assert grid.distances(ends, delays=[0, 9, 1], fill=-1).tolist() == [[-1, 4, 3, 2, 1]]
        assert grid.directions(ends, delays=[0, 9, 1])[0, :, 1].tolist() == [0, 1, 1, 1, 0]
        with pytest.raises(ValueError, match="delays"):
            grid.distances(ends, delays=[9, 1])


@for_both_classes
def test_a_mask_counts_in_the_order_of_argwhere_whatever_its_layout(kind):
    marks = np.asfortranarray([[False, True], [True, False]])
    assert kind(np.ones((2, 2))).nearest(marks)[1][marks].tolist() == [0, 1]


@for_both_classes
def test_more_starts_than_a_byte_can_number(kind):
    cells = np.argwhere(np.ones((20, 20)))[::-1]
    labels = kind(np.ones((20, 20))).nearest(cells)[1]
    assert labels.ravel().tolist() == list(range(400))[::-1]


def test_the_lowest_number_takes_a_whole_lake():
    terrain = Terrain(ROW, costs=[[0, 0, 0, 0, 0]])
    assert rows_of(terrain.nearest([(0, 4), (0, 0), (0, 2)])) == ([0] * 5, [0] * 5)


@for_both_classes
@pytest.mark.parametrize(("delay", "step"), [(3, 0), (4, 0), (5, 1)])
def test_a_direction_is_zeros_at_an_exit_that_no_other_beats(kind, delay, step):
    assert kind(ROW).directions(BOTH_ENDS, delays=[delay, 0])[0, 0].tolist() == [0, step]


@for_both_classes
@pytest.mark.parametrize("delays", [2, [2], 2.0, np.uint8(2), np.array([2], ">i2")], ids=repr)
def test_the_forms_of_one_delay(kind, delays):
    assert kind(ROW).distances((0, 0), delays=delays).tolist() == [[2, 3, 4, 5, 6]]


@for_both_classes
def test_delays_are_left_as_they_were(kind):
    delays = np.array([3, 1], np.int32 if kind is Dungeon else np.float64)
    kind(ROW).nearest(BOTH_ENDS, delays=delays)
    assert delays.tolist() == [3, 1]


@for_both_classes
@pytest.mark.parametrize("question", ["distances", "directions", "nearest"])
def test_bad_delays(kind, question):
    ask = getattr(kind(ROW), question)
    wrong_counts = [1, [], [1], [1, 2, 3], [[1, 2]]]
    wrong_values = [[0, -1], [0, np.nan], [0, np.inf], np.ma.array([0, 1], mask=[0, 1])]
    for delays in wrong_counts + wrong_values:
        with pytest.raises(ValueError, match="delays"):
            ask(BOTH_ENDS, delays=delays)
    with pytest.raises(TypeError, match="delays"):
        ask(BOTH_ENDS, delays=["0", "1"])


def test_only_a_terrain_takes_a_fraction():
    assert Terrain(ROW).distances(BOTH_ENDS, delays=[0, 0.5]).tolist() == [[0, 1, 2, 1.5, 0.5]]
    with pytest.raises(ValueError, match="delays"):
        Dungeon(ROW).distances(BOTH_ENDS, delays=[0, 0.5])


def test_minutes_may_reach_the_end_of_int32():
    minutes, labels = Dungeon(ROW).nearest((0, 0), delays=INT32_MAX - 4)
    assert minutes[0, -1] == INT32_MAX
    assert labels.tolist() == [[0] * 5]


@pytest.mark.parametrize("delay", [INT32_MAX - 3, 2**31, 2**32, 2**63, 1e30])
@pytest.mark.parametrize("question", ["distances", "nearest"])
def test_minutes_that_pass_int32_are_refused(delay, question):
    with pytest.raises(ValueError, match="int32"):
        getattr(Dungeon(ROW), question)((0, 0), delays=delay)


def test_minutes_that_would_pass_int32_only_beyond_the_limit():
    found = Dungeon(ROW).distances((0, 0), delays=INT32_MAX - 1, limit=INT32_MAX)
    assert found.tolist() == [[INT32_MAX - 1, INT32_MAX, TRAPPED, TRAPPED, TRAPPED]]


def test_a_huge_delay_that_another_start_beats():
    assert Dungeon(ROW).distances(BOTH_ENDS, delays=[0, INT32_MAX]).tolist() == [[0, 1, 2, 3, 4]]


@for_both_classes
def test_nearest_needs_a_start(kind):
    with pytest.raises(ValueError, match="no start"):
        kind(ROW).nearest()
