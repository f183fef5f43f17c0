"""Arguments that may be meant in another way are refused, with a cure that works."""

import io
from collections import UserList, deque

import numpy as np
import pytest

import dungeon_fast
from dungeon_fast import Dungeon, Terrain, distances_stack, routes_stack, solve_stack
from dungeon_fast.movingai import read_scenario

COSTS = np.array([[1, 9, 1], [1, 1, 1]])
GREY = np.array([[255, 30, 255], [255, 255, 255]], np.uint8)
ENDS = (0, 0), (0, 2)

# Each gives the minutes between ENDS, or in the case of routes the moves.
READERS = {
    "Dungeon": lambda cells: Dungeon(cells).escape_time(*ENDS),
    "Terrain": lambda cells: Terrain(cells).escape_time(*ENDS),
    "solve_stack": lambda cells: solve_stack([cells, cells], *ENDS)[0],
    "routes_stack": lambda cells: len(routes_stack([cells, cells], *ENDS)[0]) - 1,
    "distances_stack": lambda cells: distances_stack([cells, cells], ENDS[0])[0][ENDS[1]],
}
for_every_reader = pytest.mark.parametrize("read", READERS.values(), ids=READERS)


@for_every_reader
@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, np.uint64])
def test_one_value_for_open_is_a_mask(read, dtype):
    assert read(np.where(GREY > 30, 255, 0).astype(dtype)) == 4
    assert read(np.full(GREY.shape, 7).astype(dtype)) == 2


@for_every_reader
def test_a_value_under_a_mask_does_not_count(read):
    assert read(np.ma.masked_equal(COSTS, 9)) == 4


@pytest.mark.parametrize("dtype", [np.uint8, np.int16])
@pytest.mark.parametrize("place", [0, 2_500_001, -1])
def test_one_odd_value_in_a_large_grid(dtype, place):
    cells = np.ones((2100, 2100), dtype)
    cells.flat[place] = 2
    with pytest.raises(ValueError, match="costs="):
        Dungeon(cells)


def test_the_cures_work():
    assert Terrain(COSTS > 0, costs=COSTS).escape_time(*ENDS) == 4
    assert Dungeon(GREY > 127).escape_time(*ENDS) == 4


@pytest.mark.parametrize("passable", [COSTS, [[5, 0, 5], [6, 7, 8]]], ids=["same", "with rock"])
def test_beside_costs_a_passable_that_makes_sense_is_trusted(passable):
    assert Terrain(passable, costs=COSTS).escape_time(*ENDS) == 4
    assert solve_stack([passable], *ENDS, costs=[COSTS]).tolist() == [4]


def test_a_grey_image_is_refused_even_beside_costs():
    with pytest.raises(ValueError, match="passable >"):
        Terrain(GREY, costs=COSTS)
    with pytest.raises(ValueError, match="passable >"):
        solve_stack([GREY], *ENDS, costs=[COSTS])


@for_every_reader
def test_float_costs_as_passable_are_refused(read):
    with pytest.raises(TypeError, match="costs="):
        read(COSTS * 1.5)


FILLERS = {
    "Dungeon": (np.int32, lambda out: Dungeon([[1, 1]]).distances((0, 0), out=out)),
    "Terrain": (np.float64, lambda out: Terrain([[1, 1]]).distances((0, 0), out=out)),
    "stack": (np.int32, lambda out: distances_stack([[[1, 1]]], (0, 0), out=out[None])),
}


@pytest.mark.parametrize(("dtype", "fill"), FILLERS.values(), ids=FILLERS)
def test_a_masked_array_that_hides_nothing_will_do_as_out(dtype, fill):
    out = np.ma.array(np.zeros((1, 2), dtype), mask=False)
    fill(out)
    assert out.tolist() == [[0, 1]]


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
def test_an_occupancy_grid_is_told_its_comparison(dtype):
    occupancy = np.array([[0, 100, -1]]).astype(dtype)
    with pytest.raises(ValueError, match="passable == 0"):
        Dungeon(occupancy)
    with pytest.raises(TypeError, match="passable == 0"):
        Dungeon(occupancy.astype(float))


def test_a_unit_on_its_own_blocked_cell_is_told_to_leave_it_open():
    with pytest.raises(ValueError, match=r"leave its own cell open.*'trapped', such an end has no"):
        Dungeon([[0, 1]]).route((0, 0), (0, 1))


@for_every_reader
@pytest.mark.parametrize("cells", [COSTS, GREY, COSTS * [[1], [0]], np.where(GREY > 30, 1, -1)])
def test_several_values_or_negative_ones_are_refused_with_both_cures(read, cells):
    with pytest.raises(ValueError, match=r"passable > .*costs="):
        read(cells)


@pytest.mark.parametrize(("dtype", "fill"), FILLERS.values(), ids=FILLERS)
def test_masked_cells_of_out_would_hide_the_results(dtype, fill):
    out = np.ma.array(np.zeros((1, 2), dtype), mask=[[False, True]])
    with pytest.raises(ValueError, match=r"pass out\.data"):
        fill(out)
    fill(out.data)
    assert out.data.tolist() == [[0, 1]]


@pytest.mark.parametrize("title", ["1x2x2 S. .E", "1x1x3 s.e", "1x1x3S.E", "Case 1: 1 1 3 S.E"])
def test_a_damaged_first_dungeon_is_no_title(title):
    with pytest.raises(dungeon_fast.InputError, match="line 1"):
        dungeon_fast.solve_text(f"{title}\n1 1 2\nSE\n")


@pytest.mark.parametrize("title", ["2 cases.", "Set 1 ...", "Part 2 S", "see 1 of these"])
def test_a_title_may_end_in_the_letters_of_cells(title):
    assert dungeon_fast.solve_text(f"{title}\n1 1 2\nSE\n") == [1]


def test_a_title_that_gives_another_shape_than_the_rows_is_refused():
    assert dungeon_fast.solve_text("2x2x2\nS.\n..\n\n..\n.E\n") == [3]
    with pytest.raises(dungeon_fast.InputError, match="write it as a header"):
        dungeon_fast.solve_text("2x2x2\nS.\n..\n..\n.E\n")


def test_cells_of_floats_are_not_taken_for_a_mask():
    with pytest.raises(TypeError, match="must hold integers"):
        dungeon_fast.Dungeon(np.ones((2, 2))).distances([(1.0, 0.0), (0.0, 1.0)])


def test_a_nan_in_rock_does_not_hide_that_minutes_may_be_a_mask():
    with pytest.raises(ValueError, match="free_moves"):
        dungeon_fast.GridGraph([[1, 1, 1, 0]], {(0, 1): np.array([0, 2.5, 2.5, np.nan])})


@pytest.mark.parametrize("container", [list, deque, UserList])
def test_any_list_keeps_its_masks_and_its_false(container):
    frames = container([np.ma.array([[1, 1, 1]], mask=[[0, 1, 0]]), np.ones((1, 3), int)])
    assert solve_stack(frames, *ENDS).tolist() == [-1, 2]
    lane = dungeon_fast.GridGraph([[1, 1, 1]], {(0, 1): container([2, False, 3])})
    assert lane.distances((0, 0)).tolist() == [[0, 2, np.inf]]


@pytest.mark.parametrize("unit", ["ns", "m"])
def test_a_list_of_times_is_not_read_as_a_count_of_their_unit(unit):
    times = [np.timedelta64(2, unit)] * 2
    with pytest.raises(TypeError, match=r"moves.*timedelta64"):
        dungeon_fast.GridGraph([[1, 1]], {(0, 1): times})
    with pytest.raises(TypeError, match=r"costs.*timedelta64"):
        Terrain([[1, 1]], costs=[times])
    with pytest.raises(TypeError, match=r"delays.*timedelta64"):
        Terrain([[1, 1]]).distances([(0, 0), (0, 1)], delays=times)


def test_a_damaged_only_pair_is_not_taken_for_the_name_of_a_map():
    with pytest.raises(dungeon_fast.InputError, match="line 2"):
        read_scenario(io.StringIO("version 1\na.map 4 2 1 0\n"))
