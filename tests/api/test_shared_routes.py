"""`routes` for pairs that have ends in common."""

from itertools import pairwise

import numpy as np
import oracle
import pytest

from dungeon_fast import Dungeon, Terrain

pytestmark = pytest.mark.usefixtures("backend")
KINDS = ["one exit", "one start", "mixed", "apart"]


def split_map(shape):
    """Scattered rock, and a wall that leaves some pairs without a way."""
    mask = np.random.default_rng(5).random(shape) > 0.2
    mask[..., -3] = False
    return mask


def pairs_of(kind, mask, count=24):
    cells = np.random.default_rng(6).permutation(np.argwhere(mask))
    if kind == "apart":
        return cells[:count], cells[count : 2 * count]
    many = cells[[*range(count), 1, 1]]  # with repeats, and with the shared end itself
    one = cells[[0] * len(many)]
    if kind == "one exit":
        return many, one
    if kind == "one start":
        return one, many
    order = np.random.default_rng(7).permutation(3 * len(many))
    return np.vstack([many, one, many])[order], np.vstack([one, many, many[::-1]])[order]


def as_lists(routes):
    return [None if route is None else list(map(tuple, route.tolist())) for route in routes]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("connectivity", [4, 8, 6, 18, 26])
@pytest.mark.parametrize("cut_corners", [False, True])
def test_a_dungeon_gives_the_least_routes(kind, connectivity, cut_corners):
    mask = split_map((11, 12) if connectivity in (4, 8) else (3, 4, 8))
    dungeon = Dungeon(mask, connectivity=connectivity, cut_corners=cut_corners)
    starts, exits = pairs_of(kind, mask)
    expected = list(map(dungeon.route, starts, exits))
    assert None in expected
    assert as_lists(dungeon.routes(starts, exits)) == expected


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("dearest", [1, 9])
def test_a_terrain_gives_quickest_routes(kind, connectivity, dearest):
    mask = split_map((9, 10))
    costs = np.random.default_rng(8).integers(1, dearest + 1, mask.shape)
    given = {"costs": costs, "spacing": (1, 1.5), "connectivity": connectivity}
    world = oracle.World(mask, **given)
    starts, exits = pairs_of(kind, mask)
    routes = as_lists(Terrain(mask, **given).routes(starts, exits))
    for start, exit, route in zip(as_lists([starts])[0], as_lists([exits])[0], routes, strict=True):
        least = world.field([start])[exit]
        if least == np.inf:
            assert route is None
        else:
            assert (route[0], route[-1]) == (start, exit)
            assert sum(world.time(*move) for move in pairwise(route)) == pytest.approx(least, 1e-9)


@pytest.mark.parametrize("kind", ["mixed", "apart"])
def test_threads_keep_the_order(kind, thread_log):
    mask = split_map((150, 150))
    dungeon = Dungeon(mask)
    starts, exits = pairs_of(kind, mask)
    routes = dungeon.routes(starts, exits, threads=3)
    assert thread_log.take_count() > 0
    assert as_lists(routes) == list(map(dungeon.route, starts, exits))
