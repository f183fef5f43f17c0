"""Moves are equal if they allow the same, so grids with the same rules share cached work."""

from itertools import combinations

import numpy as np

from dungeon_fast import Dungeon
from dungeon_fast._api.directions import _blocks
from dungeon_fast._base.moves import Moves


def different_moves():
    return [
        Moves(1, False),
        Moves(2, False),
        Moves(2, True),
        Moves(2, False, prefers_straight=True),
        Moves(2, False, wrap=(True, False), shape=(3, 3)),
        Moves(2, False, wrap=(True, False), shape=(2, 3)),
        Moves(2, False, wrap=(False, True), shape=(2, 2)),
    ]


def test_moves_compare_and_hash_by_value():
    assert set(different_moves()) == set(different_moves())
    assert all(first != second for first, second in combinations(different_moves(), 2))


def test_a_new_dungeon_with_diagonals_finds_its_slices_cached():
    _blocks.cache_clear()
    for _ in range(3):
        steps = Dungeon(np.ones((2, 2), bool), connectivity=8).directions((1, 1))
        assert steps.tolist() == [[[1, 1], [1, 0]], [[0, 1], [0, 0]]]
    assert (_blocks.cache_info().misses, _blocks.cache_info().hits) == (1, 2)
