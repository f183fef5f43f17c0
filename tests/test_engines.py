"""Each engine and each hand-over against the oracle, on inputs shown to reach it."""

from functools import cache

import numpy as np
import oracle
import pytest
from support import as_text, maze, open_cells, patchwork, scattered, snake

from dungeon_fast import Dungeon, _fallback, _fallback_search, solve_text

NAMES = "straight advance follow creep wave ring-to-wave wave-to-ring nearby".split()  # noqa: SIM905


def engines_of(dungeon):
    bits = dungeon._grid.engines()
    return {name for bit, name in enumerate(NAMES) if bits >> bit & 1}


def halls_and_corridor(side, rock=0.15):
    """A front that swells, crawls through a long corridor, and swells again."""
    rng = np.random.default_rng(side)
    first, last = (rng.random((side // 2, side, side)) > rock for _ in range(2))
    corridor, _, end = snake((5, side, side))
    wall = np.zeros((1, side, side), bool)
    mask = np.concatenate([first, wall, corridor, wall, last])
    mask[side // 2 - 2 : side // 2 + 1, 0, 0] = True
    mask[side // 2 + 5 : side // 2 + 9, end[1], end[2]] = True
    start, exit = (0, side - 1, side - 1), (len(mask) - 1, side - 1 - end[1], side - 1 - end[2])
    mask[start] = mask[exit] = True
    return mask, start, exit


def baffled(shape):
    """Open space with one wall, whose gap is far from both ends."""
    mask = np.random.default_rng(1).random(shape) > 0.1
    mask[shape[0] // 2] = False
    mask[shape[0] // 2 - 1 : shape[0] // 2 + 2, -3:, -3:] = True
    mask[0, :2, :2] = mask[-1, :2, :2] = True
    return mask, (0, 0, 0), (shape[0] - 1, 0, 0)


def flat_and_baffled():
    mask, _, _ = baffled((90, 1, 100))
    return mask.transpose(1, 0, 2), (0, 0, 0), (0, 89, 0)


def hurdle(height):
    """Near ends in a large grid, with a square wall between them."""
    mask = np.ones((40, 40, 40), bool)
    mask[20, 20 - height : 21 + height, 20 - height : 21 + height] = False
    return mask, (19, 20, 20), (21, 20, 20)


def window_trap():
    """A slalom inside the window, and a quicker way that leaves it by one cell."""
    mask = np.ones((1, 120, 120), bool)
    mask[0, 57:63, [60, 64]] = mask[0, 58:64, [62, 66]] = False
    return mask, (0, 60, 59), (0, 60, 67)


CASES = {
    "low hurdle": (lambda: hurdle(1), {"nearby"}),
    "high hurdle": (lambda: hurdle(2), {"nearby", "wave"}),
    "window trap": (window_trap, {"nearby", "wave"}),
    "open": (lambda: (np.ones((9, 9, 130), bool), (8, 0, 129), (0, 8, 0)), {"straight"}),
    "small baffle": (lambda: baffled((20, 21, 22)), {"wave"}),
    "wide baffle": (lambda: baffled((12, 13, 70)), {"wave"}),
    "flat baffle": (flat_and_baffled, {"wave"}),
    "large baffle": (lambda: baffled((70, 80, 66)), {"advance", "wave"}),
    "snake": (lambda: snake((21, 21, 21)), {"wave-to-ring", "follow"}),
    "maze": (lambda: maze(np.random.default_rng(2), (21, 21, 21)), {"wave-to-ring", "creep"}),
    "loopy maze": (lambda: maze(np.random.default_rng(3), (1, 301, 301), 0.01), {"creep"}),
    "small halls": (lambda: halls_and_corridor(28), {"wave-to-ring", "ring-to-wave"}),
    "large halls": (lambda: halls_and_corridor(68), {"ring-to-wave", "wave-to-ring", "follow"}),
}


@cache
def solved(name):
    mask, start, exit = CASES[name][0]()
    return mask, start, exit, oracle.distances(mask, [start])


@pytest.mark.usefixtures("compiled_backend")
@pytest.mark.parametrize("name", CASES)
def test_engine(name):
    mask, start, exit, field = solved(name)
    dungeon = Dungeon(mask, start, exit)
    assert dungeon.escape_time() == field[exit] > 0
    assert engines_of(dungeon) >= CASES[name][1]


@pytest.mark.parametrize("name", CASES)
def test_fronts_meet_anywhere(name, backend):
    mask, start, _, field = solved(name)
    rng = np.random.default_rng(4)
    exits = open_cells(rng, mask, 4 if backend == "python" else 150)
    expected = [field[cell] for cell in exits]
    dungeon = Dungeon(mask)
    assert dungeon.escape_times(start, exits).tolist() == expected
    assert dungeon.escape_times(exits, start).tolist() == expected
    assert np.array_equal(dungeon.distances(start), field)
    farthest = sorted(exits, key=field.__getitem__)[-3:]
    assert dungeon.escape_time(start, farthest) == min(field[c] for c in farthest if field[c] >= 0)


@pytest.mark.usefixtures("backend")
def test_thin_fronts_from_several_ends_collide():
    rng = np.random.default_rng(11)
    for i in range(60):
        mask, _, _ = maze(rng, (1, 15, 15), i % 3 / 30)
        starts, exits = open_cells(rng, mask, 3), open_cells(rng, mask, 2)
        dungeon = Dungeon(mask, starts, exits)
        assert dungeon.escape_time() == oracle.escape_time(mask, starts, exits)
        assert np.array_equal(dungeon.distances(), oracle.distances(mask, starts))


def test_the_fallback_hands_over_both_ways(monkeypatch):
    mask, start, exit, field = solved("small halls")
    fronts, roll = [], _fallback_search.Board._roll

    def spy(*arguments):
        minutes, front = roll(*arguments)
        fronts.append(front)
        return minutes, front

    monkeypatch.setattr(_fallback_search.Board, "_roll", spy)
    ends = ([int(np.ravel_multi_index(cell, mask.shape))] for cell in (start, exit))
    assert _fallback.LoadedGrid(mask, mask.shape, []).escape_time(*ends) == field[exit]
    assert len(fronts) >= 2


@pytest.mark.usefixtures("backend")
def test_the_ring_wraps_many_times():
    """A ring's lap is a 32nd of the cells, and this corridor fills half of them."""
    mask, start, exit = snake((1, 401, 400))
    dungeon = Dungeon(mask, start, exit)
    assert dungeon.escape_time() == mask.sum() - 1
    assert sorted(dungeon.distances()[mask].tolist()) == list(range(mask.sum()))


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("period", [2, 7])
def test_the_widest_fronts(period):
    """Starts on every 7th cell of a perfect code reach all the rest in one minute."""
    level, row, column = np.indices((21, 28, 35))
    weights = (1, 2, 3) if period == 7 else (1, 1, 1)
    starts = (weights[0] * level + weights[1] * row + weights[2] * column) % period == 0
    mask = np.ones(starts.shape, bool)
    expected = oracle.distances(mask, map(tuple, np.argwhere(starts).tolist()))
    assert (expected == 1).mean() > (0.8 if period == 7 else 0.49)
    assert np.array_equal(Dungeon(mask).distances(starts), expected)
    assert Dungeon(mask).escape_time(starts, expected == expected.max()) == expected.max()


@pytest.mark.usefixtures("backend")
def test_an_h_tree_whose_leaves_arrive_together():
    side = 255
    mask, tips, arm = np.zeros((1, side, side), bool), [(side // 2, side // 2)], side // 4 + 1
    while arm >= 2:
        for y, x in tips:
            mask[0, y, x - arm : x + arm + 1] = mask[
                0, y - arm : y + arm + 1, [x - arm, x + arm]
            ] = 1
        tips = [(y + dy, x + dx) for y, x in tips for dy in (-arm, arm) for dx in (-arm, arm)]
        arm //= 2
    start, exit = (0, side // 2, side // 2), (0, *tips[-1])
    field = oracle.distances(mask, [start])
    assert (field == field.max()).sum() > 4 * side
    assert np.array_equal(Dungeon(mask).distances(start), field)
    assert solve_text(as_text(mask, start, exit)) == [field[exit]]


@pytest.mark.usefixtures("compiled_backend")
def test_engines_agree_with_the_field_on_many_shapes():
    """Too many cells for the oracle; the distance field, checked above, stands in."""
    rng = np.random.default_rng(10)
    used = set()
    for i in range(200):
        shape = tuple(rng.choice([1, 2, 3, 9, 30, 33, 64, 97], 3) + np.array([0, 0, 1]))
        is_small = np.prod(shape) < 40_000
        mask = patchwork(rng, shape) if i % 2 and is_small else scattered(rng, shape)[0]
        (start,) = open_cells(rng, mask, 1)
        dungeon = Dungeon(mask, start)
        field = dungeon.distances()
        for exit in open_cells(rng, mask, 12):
            assert dungeon.escape_time(exit=exit) == (field[exit] if field[exit] >= 0 else None)
            used |= engines_of(dungeon)
        exits = open_cells(rng, field >= 0.7 * field.max(), 5)
        assert dungeon.escape_time(exit=exits) == min(field[cell] for cell in exits)
    assert used == set(NAMES)
