"""Each bad offset, array or portal of a GridGraph gets an error that names it."""

import pickle
import re

import numpy as np
import pytest

from dungeon_fast import GridGraph

ROOM = [[1, 1, 1], [1, 0, 1]]
SOUND = (0, 0), (0, 2), 1


@pytest.mark.parametrize(
    ("moves", "error", "message"),
    [
        ([(0, 1)], TypeError, "dict.fromkeys(offsets, 1)"),
        ({(0, step): 1 for step in range(1, 66)}, ValueError, "65 offsets; the limit is 64"),
        ({1: 1}, TypeError, "the offset 1 in moves"),
        ({"ne": 1}, TypeError, "the offset 'ne' in moves"),
        ({(0, 0.5): 1}, TypeError, "the offset (0, 0.5) in moves"),
        ({(0, 0, 1): 1}, ValueError, "the offset (0, 0, 1) in moves must have 2"),
        ({(0, 0): 1}, ValueError, "the offset (0, 0) in moves leads nowhere"),
        ({(0, 1): None}, TypeError, "moves[(0, 1)] must be a number"),
        ({(0, 1): "1"}, TypeError, "moves[(0, 1)] must be a number"),
        ({(0, 1): 1j}, TypeError, "moves[(0, 1)] must be a number"),
        ({(0, 1): [1, 2]}, ValueError, "moves[(0, 1)] has the shape (2,)"),
        ({(0, 1): np.ones((2, 2, 3))}, ValueError, "moves[(0, 1)] has the shape (2, 2, 3)"),
        ({(0, 1): [[1], [1, 2]]}, ValueError, "moves[(0, 1)] is ragged"),
        ({(0, 1): -1}, ValueError, "moves[(0, 1)] takes -1 minutes from the cell (0, 0)"),
        ({(0, 1): [0, -1, 2]}, ValueError, "takes -1 minutes from the cell (0, 1)"),
        ({(0, 1): [2, np.nan, 2]}, ValueError, "takes nan minutes from the cell (0, 1)"),
        ({(1, 0): [2, 2, -np.inf]}, ValueError, "takes -inf minutes from the cell (0, 2)"),
        ({(0, 1): 1e300}, ValueError, "with moves[(0, 1)], a route"),
        ({(0, 1): 10**400}, ValueError, "moves[(0, 1)] must be a number that fits"),
    ],
)
def test_bad_moves(moves, error, message):
    with pytest.raises(error, match=re.escape(message)):
        GridGraph(ROOM, moves)


@pytest.mark.parametrize(
    ("portal", "error", "message"),
    [
        (((0, 0), (0, 1)), ValueError, "portals[1] must be (cell, cell, minutes)"),
        (7, ValueError, "portals[1] must be (cell, cell, minutes)"),
        (((0, 0), (2, 0), 1), IndexError, "in portals[1], the cell (2, 0) is outside"),
        (((0, -1), (0, 0), 1), IndexError, "in portals[1], the cell (0, -1) is outside"),
        (((0, 0), (0, 2**70), 1), IndexError, "in portals[1], the cell"),
        (((0, 0, 0), (0, 1), 1), ValueError, "in portals[1], the cell must be one tuple"),
        (((0, 0), [(0, 1)], 1), ValueError, "must be one tuple (row, column), not [(0, 1)]"),
        ((0, 2, 1), ValueError, "in portals[1], the cell must be one tuple (row, column), not 0"),
        ((None, (0, 1), 1), TypeError, "in portals[1], the cell must be one tuple"),
        (((0, 0.5), (0, 1), 1), TypeError, "in portals[1], the cell must hold integers"),
        (((0, 0), (0, 1), -2), ValueError, "portals[1] takes -2.0 minutes"),
        (((0, 0), (0, 1), np.nan), ValueError, "portals[1] takes nan minutes"),
        (
            ((0, 0), (0, 1), 10**400),
            ValueError,
            "the minutes of portals[1] must be a number that fits",
        ),
        (((0, 0), (0, 1), 1e300), ValueError, "with portals[1], a route"),
    ],
)
def test_bad_portals(portal, error, message):
    with pytest.raises(error, match=re.escape(message)):
        GridGraph(ROOM, {}, portals=[SOUND, portal])


@pytest.mark.parametrize(
    "minutes", ["1", np.str_("1"), np.complex128(1), np.timedelta64(1, "ns"), np.array("1")]
)
def test_what_float_would_convert_is_still_no_number(minutes):
    with pytest.raises(TypeError, match=r"the minutes of portals\[0\] must be a number"):
        GridGraph(ROOM, {}, portals=[((0, 0), (0, 1), minutes)])
    with pytest.raises(TypeError, match="limit must be a number"):
        GridGraph(ROOM, {}).within((0, 0), minutes)


def test_portals_must_be_a_sequence():
    with pytest.raises(TypeError, match="portals must be a sequence"):
        GridGraph(ROOM, {}, portals={(0, 0): (0, 1)})


@pytest.mark.usefixtures("backend")
def test_bad_minutes_are_ignored_where_nothing_could_move():
    moves = {(0, 1): [[2, 3, np.nan], [-1, 1e308, -5]], (5, 0): -1, (0, 10**30): np.nan}
    portals = [((0, 0), (1, 1), -1), ((0, 0), (0, 2), False), ((0, 0), (0, 2), np.ma.masked)]
    graph = GridGraph(ROOM, moves, (0, 0), (0, 2), portals=portals)
    assert graph.escape_time() == 5
    assert "Escaped in 5 minute(s)." in graph.to_svg()


@pytest.mark.parametrize("minutes", [1, np.uint8(3), 2.5])
def test_a_mask_times_a_number_is_refused_unless_its_moves_are_free(minutes):
    mask = np.array([True, False, True])
    with pytest.raises(ValueError, match=r"moves\[\(0, 1\)\].*inf or a bool.*free_moves=True"):
        GridGraph(ROOM, {(0, 1): mask * minutes})
    free = GridGraph(ROOM, {(0, 1): mask * minutes}, free_moves=True)
    assert pickle.loads(pickle.dumps(free)).escape_time((0, 0), (0, 2)) == minutes
    barred = GridGraph(ROOM, {(0, 1): np.where(mask, minutes, np.inf)})
    assert barred.escape_time((0, 0), (0, 2)) is None


@pytest.mark.parametrize(
    "minutes", [0, np.ones(3), [0, 1, 2], [0, 1, np.inf], [0, np.inf, 0], [True, False, True]]
)
def test_other_minutes_are_no_mask(minutes):
    assert GridGraph(ROOM, {(0, 1): minutes}).escape_time((0, 0), (0, 1)) in (0, 1)
