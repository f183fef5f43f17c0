"""What users have stored keeps opening."""

import copy
import pickle

import numpy as np
import pytest
from running import ROOT, SAMPLE

from dungeon_fast import Dungeon, GridGraph, InputError, Terrain, parse_text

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


def test_pickles_of_format_2_load():
    dungeon, terrain = pickle.loads((ROOT / "tests/fixtures/format-2.pickle").read_bytes())
    assert (dungeon.connectivity, dungeon.cut_corners) == (8, True)
    assert dungeon.route() == [(0, 0), (1, 1), (2, 2)]
    assert (terrain.connectivity, terrain.cut_corners, terrain.spacing) == (8, False, (2, 3))
    assert np.array_equal(terrain.costs, COSTS)
    assert terrain.escape_time() == 3 * 2 + 2 * 5 + 2 * 8 + 3 * 9


def assert_has_the_keywords_of_format_3(dungeon, by_spacing, by_lengths):
    assert (dungeon.wrap, dungeon.prefer_straight) == ((False, True), True)
    assert (dungeon.ends_in_rock, dungeon.start) == ("trapped", (0, 0))
    assert dungeon.route() == [(0, 0), (1, 1), (2, 2)]
    assert dungeon.nearest()[1][2, 2] == 1  # the start in rock still counts
    assert (by_spacing.spacing, by_spacing.move_lengths) == ((2, 3), None)
    assert (by_spacing.wrap, by_spacing.ends_in_rock) == ((True, True), "raise")
    assert by_spacing.escape_time() == 3 * 1 + 2 * 7 + 3 * 8
    assert (by_lengths.move_lengths, by_lengths.average_costs) == ((2, 3), True)
    assert by_lengths.escape_time() == 3 * (0 + 4) / 2 + 3 * (4 + 8) / 2


def test_pickles_of_format_3_load():
    stored = pickle.loads((ROOT / "tests/fixtures/format-3.pickle").read_bytes())
    assert_has_the_keywords_of_format_3(*stored)
    assert_has_the_keywords_of_format_3(*pickle.loads(pickle.dumps(stored)))


def test_pickles_of_a_grid_graph_load():
    stored = pickle.loads((ROOT / "tests/fixtures/grid-graph-1.pickle").read_bytes())
    for graph in (stored, pickle.loads(pickle.dumps(stored))):
        assert (graph.wrap, graph.ends_in_rock) == ((False, True), "trapped")
        assert graph.route() == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
        assert graph.escape_time() == 1 + 2 + 5 + 8
        assert graph.escape_time((2, 2), (0, 0)) == 0.5
        assert graph.escape_time((0, 1), (0, 0)) == 2 + 5 + 8 + 0.5  # the move west is barred there
        assert graph.escape_time((2, 2), (2, 1)) == 1


def test_pickles_of_format_4_load_and_are_what_is_written():
    stored = pickle.loads((ROOT / "tests/fixtures/format-4.pickle").read_bytes())
    assert [grid.__getstate__()[0] for grid in stored] == [4, 3, 2]
    assert [grid.escape_time(exit=(2, 2)) for grid in stored] == [4, 2 + 5 + 8 + 9, 2]
    assert [grid.__getstate__()[-1] for grid in stored] == [None, 2**31, None]
    for grid in stored:
        with pytest.raises(ValueError, match="there is no exit"):
            grid.escape_time()


def test_an_early_format_with_no_exits_is_still_trapped():
    """It may have come of text with no E."""
    _, flat, _ = pickle.loads((ROOT / "tests/fixtures/format-1.pickle").read_bytes())
    assert flat.escape_time() is None


def costs_of(*values, dtype="<f8"):
    return dtype, np.array(values, dtype).tobytes()


CELLS = {"shape": (2, 2), "cells": b"\1\1\0\1", "starts": [0], "exits": [3]}
MOVES = {"connectivity": 8, "cut_corners": False}
WEIGHTS = {"costs": costs_of(1, 2, np.nan, 4), "spacing": (1.0, 2.0)}
RULES = {"wrap": (True, False), "ends_in_rock": "raise"}
LENGTHS = {"move_lengths": None, "average_costs": False}
ONE_MINUTE = "<f8", (1, 1), np.ones(1).tobytes()
EDGES = {
    "moves": ((ONE_MINUTE,), (((0, 1), 0, b"\xf0"), ((1, 0), 0, b"\xf0"))),
    "portals": (b"", b"", b""),
}
PLACE = {"line": 3, "column": None, "dungeon": 1}
# The class, the format, and the sound parts that follow its number.
FORMATS = {
    "Dungeon 1": (Dungeon, 1, CELLS),
    "Dungeon 2": (Dungeon, 2, CELLS | MOVES),
    "Dungeon 3": (Dungeon, 3, CELLS | MOVES | RULES | {"prefer_straight": True}),
    "Terrain 2": (Terrain, 2, CELLS | MOVES | WEIGHTS | RULES | LENGTHS),
    "Terrain 1": (Terrain, 1, CELLS | MOVES | WEIGHTS),
    "GridGraph 1": (GridGraph, 1, CELLS | RULES | EDGES),
    "InputError 1": (InputError, 1, {"attributes": PLACE}),
}
BAD_ENDS = [None, 0, "0", [4], [-1], [0.0], [True], [[0]], [2**70]]
BAD_FLAGS = [None, "no", 2, np.ones(2, bool)]
BAD_PARTS = {
    "shape": [None, 4, "22", (), (4,), (1, 1, 2, 2), (2.0, 2), (-2, -2), (0, 4), (2**20, 2**20)],
    "cells": [None, 4, "1101", [1, 1, 0, 1], b"", b"\1" * 3, b"\1" * 5],
    "starts": BAD_ENDS,
    "exits": BAD_ENDS,
    "connectivity": [None, "8", 8.0, [8], 5, 26],
    "cut_corners": BAD_FLAGS,
    "prefer_straight": BAD_FLAGS,
    "average_costs": BAD_FLAGS,
    "wrap": [None, True, (True,), (1, 0), [True, False], (True,) * 3],
    "ends_in_rock": [None, True, "ignore", np.array(["raise", "raise"])],
    "move_lengths": [1.0, (), (1.0,), ("1", "2"), (1.0, 3.0), (1.0, 1.5)],  # the last, by spacing
    "costs": [
        0,
        (),
        b"\1" * 4,
        ("|u1",),
        ("|u1", b"\1" * 4, None),
        (None, bytes(32)),
        ("nonsense", b"\1" * 4),
        ("|O", bytes(32)),
        ("|u1", "1111"),
        ("<f8", b"\1" * 31),
        costs_of(1, 1, 1),
        costs_of(1, 1, 1, 1, dtype="<c8"),
        costs_of(1, 1, 1, 1, dtype="<i4"),
        costs_of(1, -1, 1, 1),
        costs_of(1, np.nan, 1, 1),
        costs_of(1, np.inf, 1, 1),
        costs_of(1, 1e305, 1, 1),
    ],
    "spacing": [None, 1.0, (), (1.0,) * 3, ("1", "2"), (0.0, 1.0), (np.nan, 1.0), (2**70, 1)],
    "moves": [
        None,
        (),
        ((), (((0, 1), 0, b"\0"),)),
        ((ONE_MINUTE,), (((0, 1), 0, b""),)),
        ((ONE_MINUTE,), (((0, 1), 0, "a"),)),
        ((ONE_MINUTE,), (((1,), 0, b"\0"),)),
        ((ONE_MINUTE,), (((0, 1), 0, b"\0"),) * 65),
        ((("|O", (1, 1), bytes(8)),), ()),
        ((("<f8,(", (1, 1), bytes(8)),), ()),
        ((("<f8", (1, 3), bytes(24)),), ()),
        ((("<f8", (1, 1), np.array(-1.0).tobytes()),), (((0, 1), 0, b"\xf0"),)),
    ],
    "portals": [
        None,
        (b"", b""),
        (bytes(4), b"", b""),
        (bytes(4), b"\4\0\0\0", bytes(8)),
        (bytes(4), bytes(4), np.array(np.nan).tobytes()),
    ],
    "index_bytes": ["1", 0, -1, True, np.nan],
    "attributes": [None, 3, list(PLACE.items()), PLACE | {1: 2}],
}
each_format = pytest.mark.parametrize(("kind", "version", "parts"), FORMATS.values(), ids=FORMATS)


def restored(kind, state):
    """As pickle.loads does it."""
    blank = InputError("the cause") if kind is InputError else kind.__new__(kind)
    blank.__setstate__(state)
    return blank


@each_format
def test_the_sound_states_load(kind, version, parts):
    loaded = restored(kind, (version, *parts.values()))
    if kind is InputError:
        assert str(loaded) == "line 3: dungeon 1: the cause"
    else:
        assert loaded.route() == [(0, 0), (0, 1), (1, 1)]


@each_format
def test_a_later_format_asks_for_an_upgrade(kind, version, parts):
    with pytest.raises(ValueError, match="format 99; upgrade"):
        restored(kind, (99, "anything"))


@pytest.mark.parametrize("name", ["Dungeon 1", "Dungeon 2", "Terrain 1"])
def test_an_early_format_has_no_ends_in_rock(name):
    kind, version, parts = FORMATS[name]
    with pytest.raises(ValueError, match="damaged: bad starts"):
        restored(kind, (version, *(parts | {"starts": [2]}).values()))


@each_format
def test_a_state_of_the_wrong_form_is_damaged(kind, version, parts):
    sound = (version, *parts.values())
    cut_short = [sound[:length] for length in range(len(sound))]
    too_long = (*sound, None)
    unnumbered = (str(version), *parts.values())
    for state in (*cut_short, too_long, unnumbered, list(sound), {0: version}, version, None):
        with pytest.raises(ValueError, match=f"{kind.__name__} is damaged"):
            restored(kind, state)


@pytest.mark.parametrize(
    ("name", "part"), [(name, part) for name, (_, _, parts) in FORMATS.items() for part in parts]
)
def test_a_damaged_part_is_named(name, part):
    kind, version, parts = FORMATS[name]
    for bad in BAD_PARTS[part]:
        damaged = parts | {part: bad}
        with pytest.raises(ValueError, match=f"{kind.__name__} is damaged: bad .*{part}"):
            restored(kind, (version, *damaged.values()))


@pytest.mark.parametrize("name", PLACE)
def test_a_damaged_place_is_named(name):
    missing = {key: value for key, value in PLACE.items() if key != name}
    for attributes in (missing, PLACE | {name: "3"}, PLACE | {name: 3.0}):
        with pytest.raises(ValueError, match=f"an InputError is damaged: bad {name}"):
            restored(InputError, (1, attributes))


def test_a_damaged_limit_of_an_index_is_named():
    *sound, _ = Dungeon(GRID).__getstate__()
    for bad in BAD_PARTS["index_bytes"]:
        with pytest.raises(ValueError, match="damaged: bad index_bytes"):
            restored(Dungeon, (*sound, bad))


def test_an_error_keeps_what_a_user_added():
    error = InputError("the cause", np.int64(3))
    error.file = "maze.txt"
    assert vars(pickle.loads(pickle.dumps(error))) == vars(error)


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int64, np.float16, np.float32, ">f8"])
def test_costs_of_every_type_survive(dtype):
    terrain = Terrain(GRID, costs=COSTS.astype(dtype))
    assert np.array_equal(pickle.loads(pickle.dumps(terrain)).costs, terrain.costs)
