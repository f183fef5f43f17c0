"""escape_times with ends that broadcast."""

import tracemalloc

import numpy as np
import pytest
from engines import tallied
from grids import U
from oracle import World

from dungeon_fast import Dungeon, Terrain

on_every_backend = pytest.mark.usefixtures("backend")


@on_every_backend
@pytest.mark.parametrize(
    ("starts", "exits"),
    [
        ((), ()),
        ((1,), (4,)),
        ((5, 1), (30,)),
        ((30, 1), (5,)),
        ((5,), (30, 1)),
        ((3, 4), (3, 4)),
        ((), (2, 3)),
        ((2, 1, 3), (4, 1)),
        ((3, 1), (0,)),
        ((0, 1), (3,)),
    ],
)
def test_every_shape_with_costs_that_differ_by_direction(starts, exits, monkeypatch):
    monkeypatch.setattr("dungeon_fast._grids.batches._MATRIX_ITEMS", 70)
    rng = np.random.default_rng(0)
    mask, costs = rng.random((7, 8)) > 0.3, rng.integers(1, 9, (7, 8))
    starts, exits = (rng.integers(mask.shape, size=(*shape, 2)) for shape in (starts, exits))
    found = Terrain(mask, costs=costs, ends_in_rock="trapped").escape_times(starts, exits)
    starts, exits = np.broadcast_arrays(np.atleast_2d(starts), exits)
    assert found.shape == starts.shape[:-1]
    world = World(mask, costs=costs)
    for place in np.ndindex(found.shape):
        assert found[place] == world.field([tuple(starts[place])])[tuple(exits[place])]


@on_every_backend
def test_on_threads(thread_log):
    points = np.random.default_rng(0).integers(0, 6, (40, 2))
    found = Dungeon(np.ones((150, 150), bool)).escape_times(points[:, None], points, threads=2)
    assert thread_log.take_count() > 0
    assert np.array_equal(found, abs(points[:, None] - points).sum(axis=-1))


def test_a_matrix_costs_a_search_for_each_row_and_the_memory_of_its_result():
    points = np.random.default_rng(0).integers(0, 40, (1500, 2))
    with tallied() as core:
        grid = Dungeon(np.ones((40, 40), bool))
        tracemalloc.start()
        found = grid.escape_times(points[:, None], points)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert peak < found.nbytes + (1 << 20)
    assert sum(core.tally().values()) < 4 * len(points)


@on_every_backend
@pytest.mark.parametrize(
    ("starts", "exits", "error", "message"),
    [
        ([[(0, 0)], [(0, 1)]], [(0, 0)], ValueError, r"starts\[1, 0\] \(0, 1\) is in rock"),
        ([[(0, 0)], [(0, 2)]], [(0, 0), (1, 1)], ValueError, r"item 1: exit \(1, 1\) is in rock"),
        ([[(0, 0)], [(3, 0)]], (0, 0), IndexError, r"starts\[1, 0\] \(3, 0\) is outside"),
        (np.zeros((2, 2, 2), int), np.zeros((3, 2), int), ValueError, "do not broadcast"),
        (np.zeros((2, 2, 3), int), (0, 0), ValueError, "starts has the shape"),
        ([(0, 0)] * 2, [(0, 0)] * 3, ValueError, r"give 2, or one for all; .*starts\[:, None\]"),
    ],
)
def test_bad_ends(starts, exits, error, message):
    with pytest.raises(error, match=message):
        Dungeon(U).escape_times(starts, exits)
