"""What each rule means, on grids small enough to work out by hand, and which values it refuses."""

import numpy as np
import pytest

from dungeon_fast import Dungeon, Terrain, solve_stack

pytestmark = pytest.mark.usefixtures("backend")
for_both_classes = pytest.mark.parametrize("kind", [Dungeon, Terrain])
ROOM = np.ones((3, 5), bool)
CUBE = np.ones((3, 3, 3), bool)


def test_the_defaults_read_back():
    dungeon = Dungeon(ROOM)
    assert dungeon.wrap == (False, False)
    assert dungeon.prefer_straight is False
    assert dungeon.ends_in_rock == "raise"
    terrain = Terrain(CUBE)
    assert terrain.wrap == (False, False, False)
    assert terrain.move_lengths is None
    assert terrain.average_costs is False
    assert terrain.ends_in_rock == "raise"


def test_given_keywords_read_back():
    dungeon = Dungeon(ROOM, prefer_straight=True, ends_in_rock="trapped")
    assert dungeon.prefer_straight is True
    assert dungeon.ends_in_rock == "trapped"
    terrain = Terrain(ROOM, connectivity=8, move_lengths=np.array([2, 3]), average_costs=True)
    assert repr(terrain.move_lengths) == "(2.0, 3.0)"
    assert terrain.average_costs is True


@for_both_classes
@pytest.mark.parametrize(
    ("wrap", "expected"),
    [(True, "(True, True)"), ([False, True], "(False, True)"), (np.ones(2, bool), "(True, True)")],
)
def test_wrap_reads_back_for_each_axis_however_short(kind, wrap, expected):
    assert repr(kind(np.ones((1, 2)), wrap=wrap).wrap) == expected


@for_both_classes
def test_past_the_last_cell_lies_the_first(kind):
    grid = kind([[1, 1, 0, 1, 1]], (0, 1), (0, 3), wrap=(False, True))
    assert grid.route() == [(0, 1), (0, 0), (0, 4), (0, 3)]
    assert grid.directions()[0, :, 1].tolist() == [-1, -1, 0, 0, -1]
    assert "Escaped in 3 minute(s)." in grid.to_svg()
    assert kind([[1, 1, 0, 1, 1]], (0, 1), (0, 3), wrap=(True, False)).route() is None


def test_wrapped_routes_are_compared_by_their_cells():
    """From column 0, west comes first among the moves, but leads to the greater cell."""
    ring = Dungeon(np.ones((1, 4)), wrap=True)
    assert ring.route((0, 0), (0, 2)) == [(0, 0), (0, 1), (0, 2)]
    assert ring.route((0, 3), (0, 1)) == [(0, 3), (0, 0), (0, 1)]


@pytest.mark.parametrize(("cut_corners", "minutes"), [(False, None), (True, 1)])
def test_a_corner_across_two_seams(cut_corners, minutes):
    corners = [[1, 0, 0], [0, 0, 0], [0, 0, 1]]
    dungeon = Dungeon(corners, connectivity=8, cut_corners=cut_corners, wrap=True)
    assert dungeon.escape_time((0, 0), (2, 2)) == minutes
    assert dungeon.regions()[1] == (1 if cut_corners else 2)


@for_both_classes
def test_directions_do_not_cross_the_seam_of_a_side_of_two(kind):
    grid = kind(np.ones((1, 2)), connectivity=8, wrap=True)
    assert grid.directions((0, 1)).tolist() == [[[0, 1], [0, 0]]]
    assert grid.directions((0, 0)).tolist() == [[[0, 0], [0, -1]]]


def test_text_leaves_wrap_out():
    ends = (0, 0), (2, 4)
    assert Dungeon(ROOM, *ends, wrap=True).to_text() == Dungeon(ROOM, *ends).to_text()


@for_both_classes
@pytest.mark.parametrize("wrap", [(True,), (True, False, True), ()], ids=str)
def test_wrap_needs_a_bool_for_each_axis(kind, wrap):
    with pytest.raises(ValueError, match="wrap"):
        kind(ROOM, wrap=wrap)


@pytest.mark.parametrize(
    ("kind", "name"), [(Dungeon, "wrap"), (Dungeon, "prefer_straight"), (Terrain, "average_costs")]
)
@pytest.mark.parametrize("value", ["no", 2])
def test_a_switch_must_be_a_bool(kind, name, value):
    with pytest.raises(TypeError, match=name):
        kind(ROOM, **{name: value})


def test_prefer_straight_crosses_an_empty_room_in_a_line():
    room = np.ones((101, 101), bool)
    ends = (50, 0), (50, 100)
    assert (0, 50) in Dungeon(room, *ends, connectivity=8).route()
    straight = Dungeon(room, *ends, connectivity=8, prefer_straight=True)
    assert straight.route() == [(50, column) for column in range(101)]


def test_prefer_straight_leaves_the_diagonals_for_last():
    dungeon = Dungeon(np.ones((2, 3, 4)), connectivity=26, prefer_straight=True)
    assert dungeon.route((1, 2, 3), (0, 0, 0)) == [(1, 2, 3), (1, 2, 2), (1, 1, 1), (0, 0, 0)]


def test_prefer_straight_shows_in_the_picture():
    ends = (1, 0), (1, 4)
    picture = Dungeon(ROOM, *ends, connectivity=8, prefer_straight=True).to_svg()
    assert picture == Dungeon(ROOM, *ends).to_svg()
    assert picture != Dungeon(ROOM, *ends, connectivity=8).to_svg()


def test_only_a_dungeon_prefers_straight():
    with pytest.raises(TypeError, match="prefer_straight"):
        Terrain(ROOM, prefer_straight=True)


@pytest.mark.parametrize(("lengths", "minutes"), [((1, 1), 4), ((1, 2), 6), ((2, 3), 10)])
def test_move_lengths_in_a_room(lengths, minutes):
    terrain = Terrain(ROOM, connectivity=8, move_lengths=lengths)
    assert terrain.escape_time((0, 0), (2, 4)) == minutes


def test_three_short_diagonals_beat_two_long_ones():
    terrain = Terrain(CUBE, connectivity=26, move_lengths=(1, 1, 2))
    assert terrain.escape_time((0, 0, 0), (2, 2, 2)) == 3


@pytest.mark.parametrize(
    ("connectivity", "lengths"),
    [
        (6, (1, 1)),
        (18, (1,)),
        (18, (1, 1, 1)),
        (26, (1, 1)),
        (6, (0,)),
        (6, (-1,)),
        (6, (np.inf,)),
        (18, (1, np.nan)),
        (18, (2, 1)),
        (18, (1, 2.01)),
        (26, (2, 3, 2.5)),
        (26, (2, 3, 5.01)),
    ],
    ids=str,
)
def test_bad_move_lengths(connectivity, lengths):
    given = {"connectivity": connectivity, "move_lengths": lengths}
    with pytest.raises(ValueError, match="move_lengths"):
        Terrain(CUBE, **given)
    with pytest.raises(ValueError, match="move_lengths"):
        solve_stack([CUBE], (0, 0, 0), (0, 0, 1), **given)


def test_move_lengths_must_be_numbers():
    with pytest.raises(TypeError, match="move_lengths"):
        Terrain(ROOM, connectivity=8, move_lengths=("1", "1"))


def test_move_lengths_exclude_spacing():
    with pytest.raises(ValueError, match=r"move_lengths.*spacing|spacing.*move_lengths"):
        Terrain(ROOM, move_lengths=(1,), spacing=1)


def test_average_costs_price_a_move_alike_in_both_directions():
    costs = np.array([[255, 254, 1]], np.uint8)  # whose sums do not fit their type
    terrain = Terrain(np.ones((1, 3)), costs=costs, average_costs=True)
    assert terrain.distances((0, 0)).tolist() == [[0, 254.5, 382]]
    assert terrain.distances((0, 2)).tolist() == [[382, 127.5, 0]]


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float32, np.float64])
def test_a_cell_may_be_free(dtype):
    terrain = Terrain(np.ones((1, 4)), costs=np.array([[1, 0, 0, 1]], dtype))
    assert terrain.escape_time((0, 0), (0, 3)) == 1
    assert terrain.distances((0, 0), limit=0).tolist() == [[0, 0, 0, np.inf]]


def test_minus_zero_is_free_too():
    terrain = Terrain(np.ones((1, 4)), costs=[[1, -0.0, 2, 1]])
    assert terrain.distances((0, 0)).tolist() == [[0, 0, 2, 3]]


@pytest.mark.parametrize("hidden", [1, -1, np.nan])
def test_a_masked_cost_is_rock(hidden):
    passable = np.ones((1, 3), bool)
    terrain = Terrain(passable, costs=np.ma.array([[1, hidden, 1]], mask=[[0, 1, 0]]))
    assert terrain.passable.tolist() == [[True, False, True]]
    assert terrain.escape_time((0, 0), (0, 2)) is None
    assert passable.all()
    with pytest.raises(ValueError, match="rock"):
        terrain.escape_time((0, 1), (0, 2))


@pytest.mark.parametrize("costs", [[[1, 0, 4]], [[0, 0, 0]]], ids=str)
def test_free_cells_can_be_drawn(costs):
    picture = Terrain(np.ones((1, 3)), (0, 0), (0, 2), costs=costs).to_svg()
    assert f"Escaped in {costs[0][2]} minute(s)." in picture
    assert "nan" not in picture
