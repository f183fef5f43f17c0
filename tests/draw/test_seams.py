"""What to_svg() draws where a route leaves by one edge and comes back by the other."""

from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest

from dungeon_fast import Dungeon, GridGraph, Terrain

SVG = "{http://www.w3.org/2000/svg}"
ROUTE_COLOUR = "#e8710a"
STAIRS = {"M-.42-.34H.42L0 .42Z": "down", "M-.42 .34H.42L0-.42Z": "up"}


def strokes_of(picture):
    """The unbroken parts of a wrapped route's line, each as its points in text."""
    strokes = []
    for path in ElementTree.fromstring(picture).iter(f"{SVG}path"):
        if path.get("stroke") == ROUTE_COLOUR:
            strokes += path.get("d").split("M")[1:]
    return strokes


def points_of(stroke):
    return np.array([point.split(",") for point in stroke.split()], float)


def stairs_of(picture):
    """The symbols in the panels, without the legend's two."""
    paths = [path.get("d") for path in ElementTree.fromstring(picture).iter(f"{SVG}path")]
    return [STAIRS[path] for path in paths if path in STAIRS][:-2]


@pytest.mark.parametrize("kind", [Dungeon, Terrain])
@pytest.mark.parametrize(
    ("start", "exit", "expected"),
    [
        ((2, 1), (2, 6), ["1,2 0,2 -0.5,2", "6.5,2 6,2"]),
        ((2, 6), (2, 1), ["6,2 6.5,2", "-0.5,2 0,2 1,2"]),
        ((0, 3), (4, 3), ["3,0 3,-0.5", "3,4.5 3,4"]),
        ((1, 0), (2, 6), ["0,1 -0.5,1.5", "6.5,1.5 6,2"]),
        ((4, 6), (0, 0), ["6,4 6.5,4.5", "-0.5,-0.5 0,0"]),
    ],
    ids=["west", "east", "north", "diagonal", "corner"],
)
def test_the_line_runs_out_to_both_edges(kind, start, exit, expected):
    straight = {"prefer_straight": True} if kind is Dungeon else {}
    grid = kind(np.ones((5, 7), bool), start, exit, connectivity=8, wrap=True, **straight)
    assert strokes_of(grid.to_svg()) == expected


@pytest.mark.parametrize("shape", [(9, 9), (2, 2), (900, 900)])
def test_a_route_that_meets_no_seam_is_drawn_as_without_wrap(shape):
    arguments = np.ones(shape, bool), (0, 0), (1, 1)
    assert Dungeon(*arguments, wrap=True).to_svg() == Dungeon(*arguments).to_svg()


@pytest.mark.parametrize(
    ("start", "exit", "expected"),
    [(1, 6, ["up", "up"]), (6, 1, ["down", "down"]), (2, 5, ["down", "down"])],
)
def test_stairs_across_the_seam_keep_their_direction(start, exit, expected):
    shaft = Dungeon(np.ones((8, 1, 1), bool), (start, 0, 0), (exit, 0, 0), wrap=True)
    assert stairs_of(shaft.to_svg()) == expected


def test_a_trapped_start_reaches_across_the_seam():
    picture = Dungeon([[1, 0, 1, 0, 1]], (0, 0), (0, 2), wrap=True).to_svg()
    assert '<path d="M4 0h1v1h-1z" fill="#9fd3f0"' in picture


@pytest.mark.parametrize("axis", [0, 1])
def test_from_above_the_line_runs_out_to_both_edges(axis):
    start, exit = np.roll([(10, 384), (757, 384)], axis, axis=1)
    picture = Dungeon(np.ones((768, 768), bool), start, exit, wrap=True).to_svg()
    leaving, arriving = (points_of(stroke)[:, 1 - axis] for stroke in strokes_of(picture))
    assert (leaving[0], leaving[-1], leaving.max()) == (10, 0, 10)
    assert (arriving[0], arriving[-1], arriving.min()) == (768, 758, 758)


def test_from_above_no_crossing_is_lost_between_samples():
    """A corridor winds eastwards round a cylinder, four rows further south with each turn."""
    passable = np.zeros((401, 500), bool)
    passable[::4] = True
    passable[::4, 250] = False
    passable[1::4, 249] = True
    passable[2::4, 249:252] = True
    passable[3::4, 251] = True
    strokes = strokes_of(Dungeon(passable, (0, 251), (400, 249), wrap=(False, True)).to_svg())
    assert len(strokes) == 102
    for leaving, arriving in pairwise(map(points_of, strokes)):
        assert (leaving[-1, 0], arriving[0, 0]) == (768, 0)
        assert leaving[-1, 1] == arriving[0, 1]
        assert np.diff(arriving[:, 0]).min() >= 0  # never back across the map


def zigzag(levels, rows, columns):
    """Every move along a level crosses the seam of the columns. Odd levels only join the others."""
    passable = np.zeros((levels, rows, columns), bool)
    passable[::2, ::2, 0] = True
    passable[::2, 1::2, -1] = True
    passable[1::4, -1, -1] = True
    passable[3::4, 0, 0] = True
    return passable


ZIGZAG_RULES = {"connectivity": 26, "cut_corners": True, "wrap": (False, False, True)}


@pytest.mark.parametrize("shape", [(61, 256, 4), (1, 60_000, 4), (61, 768, 768)])
def test_a_route_that_crosses_at_every_move_stays_small(shape):
    levels, rows, columns = shape
    dungeon = Dungeon(
        zigzag(*shape), (0, 0, 0), (levels - 1, rows - 1, columns - 1), **ZIGZAG_RULES
    )
    picture = dungeon.to_svg()
    assert len(picture) < 1_000_000
    strokes = strokes_of(picture)
    assert len(strokes) > 2000
    assert max(np.ptp(points_of(stroke)[:, 0]) for stroke in strokes) <= 3


def test_a_route_that_keeps_wrapping_from_level_to_level_stays_small():
    passable = np.zeros((3, 85, 255), bool)
    passable[0, ::2] = np.arange(255) % 4 != 3
    passable[2, ::2] = np.arange(255) % 4 != 1
    passable[0, 1::4, -1] = True
    passable[0, 3::4, 0] = True
    picture = Dungeon(passable, (0, 0, 0), (0, 84, 254), wrap=(True, False, False)).to_svg()
    assert len(strokes_of(picture)) > 5000
    assert len(picture) < 1_000_000


@pytest.mark.parametrize(
    ("moves", "portals", "expected"),
    [
        ({(0, 1): 1}, [((0, 1), (0, 4), 1)], ["0,0 1,0", "4,0 5,0"]),
        ({(0, 1): 1}, [((0, 2), (0, 3), 0.5)], ["0,0 1,0 2,0", "3,0 4,0 5,0"]),
        ({(0, 1): 1, (0, 3): [1, *[np.inf] * 5]}, [((0, 3), (0, 4), 2)], ["0,0 3,0 4,0 5,0"]),
    ],
    ids=["a portal", "a portal beside a move", "a long move, and a slower portal"],
)
def test_a_graph_breaks_its_line_at_a_portal(moves, portals, expected):
    graph = GridGraph([[1] * 6], moves, (0, 0), (0, 5), portals=portals)
    assert strokes_of(graph.to_svg()) == expected


def test_a_large_graph_breaks_its_line_at_a_portal():
    portals = [((0, 99), (0, 668), 1)]
    graph = GridGraph(np.ones((1, 768), bool), {(0, 1): 1}, (0, 0), (0, 767), portals=portals)
    before, after = map(points_of, strokes_of(graph.to_svg()))
    assert (before[:, 0].max(), after[:, 0].min()) == (100, 668)
