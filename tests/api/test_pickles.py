"""What users have stored keeps opening."""

import copy
import pickle

import numpy as np
import pytest
from running import ROOT, SAMPLE

from dungeon_fast import Dungeon, InputError, Terrain, parse_text

pytestmark = pytest.mark.usefixtures("backend")
GRID = np.array([[1, 1, 0], [0, 1, 0], [0, 1, 1]], bool)
COSTS = np.arange(1, 10, dtype=np.float32).reshape(3, 3)


def test_pickles_and_copies():
    with_moves = [
        Dungeon(GRID, (0, 0), (2, 2), connectivity=8, cut_corners=True),
        Terrain(GRID, (0, 0), (2, 2), costs=COSTS, spacing=(2, 3), connectivity=8),
        Terrain(GRID, (0, 0)),
    ]
    for dungeon in (*parse_text(SAMPLE), Dungeon(GRID, GRID, (2, 2)), *with_moves):
        copies = [pickle.loads(pickle.dumps(dungeon, protocol)) for protocol in range(6)]
        for twin in (*copies, copy.copy(dungeon), copy.deepcopy(dungeon)):
            assert (twin.start, twin.exit) == (dungeon.start, dungeon.exit)
            assert np.array_equal(twin.distances(), dungeon.distances())
            assert np.array_equal(twin.passable, dungeon.passable)


def test_pickles_of_format_1_load():
    solid, flat, error = pickle.loads((ROOT / "tests/fixtures/format-1.pickle").read_bytes())
    assert solid.escape_time() == 11
    assert SAMPLE.decode().startswith(solid.to_text())
    assert (flat.start, flat.exit) == (((0, 0), (0, 1)), None)
    assert np.array_equal(flat.passable, GRID)
    assert (solid.connectivity, flat.connectivity, flat.cut_corners) == (6, 4, False)
    assert type(error) is InputError
    assert str(error) == "line 12, column 2: dungeon 2: the cause"


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ((3, "anything"), "upgrade"),
        ((1, (2, 2), b"\1" * 3, [], []), "damaged"),
        ((1, (2, 2), b"\1" * 4, [4], []), "damaged"),
        ((1, (2, 2), b"\0" * 4, [], [0]), "damaged"),
    ],
)
def test_unfit_pickles_are_refused(state, message):
    with pytest.raises(ValueError, match=message):
        Dungeon.__new__(Dungeon).__setstate__(state)


def test_pickles_of_format_2_load():
    dungeon, terrain = pickle.loads((ROOT / "tests/fixtures/format-2.pickle").read_bytes())
    assert (dungeon.connectivity, dungeon.cut_corners) == (8, True)
    assert dungeon.route() == [(0, 0), (1, 1), (2, 2)]
    assert (terrain.connectivity, terrain.cut_corners, terrain.spacing) == (8, False, (2, 3))
    assert np.array_equal(terrain.costs, COSTS)
    assert terrain.escape_time() == 3 * 2 + 2 * 5 + 2 * 8 + 3 * 9
