"""No answer depends on what a grid was asked before, although its indexes do."""

import numpy as np
import pytest
from grids import maze, open_cells

from dungeon_fast import Dungeon, Terrain

pytestmark = pytest.mark.usefixtures("backend")

KINDS = {
    "straight": (Dungeon, False, False),
    "diagonals": (Dungeon, True, False),
    "lengths": (Terrain, True, False),
    "costs": (Terrain, False, True),
    "costs and lengths": (Terrain, True, True),
}


def test_a_route_stays_the_same_once_rays_are_built():
    terrain = Terrain(np.ones((8, 8)), connectivity=8)
    first = terrain.route((0, 0), (2, 5))
    for _ in range(50):
        terrain.escape_time((0, 0), (7, 5))
        assert terrain.route((0, 0), (2, 5)) == first


def questions(rng, mask):
    """Each gives what must be exactly the same, and the minutes."""
    start, exit, *others = open_cells(rng, mask, 10)
    return [
        lambda grid: (grid.route(start, exit), grid.escape_time(start, exit) or 0),
        lambda grid: (grid.route(others[:3], others[3:]), 0),
        lambda grid: (grid.routes(start, others), grid.escape_times(start, others)),
        lambda grid: (grid.routes(others, exit), grid.escape_times(others, exit)),
        lambda grid: (grid.directions(exit), grid.distances(start)),
        lambda grid: grid.nearest(others)[::-1],
    ]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("ground", ["hall", "cave", "maze", "volume"])
def test_a_used_grid_answers_as_a_new_one(kind, ground, backend):
    rng = np.random.default_rng(len(kind) + len(ground))
    side = 13 if backend == "python" else 101
    if ground == "maze":
        mask = maze(rng, (1, side, side), loops=0.05)[0][0]
    else:
        shape = (4, side // 2, side // 2) if ground == "volume" else (side, side)
        mask = rng.random(shape) > (0.02 if ground == "hall" else 0.35)
    make, has_diagonals, has_costs = KINDS[kind]
    keywords = {"connectivity": 3**mask.ndim - 1} if has_diagonals else {}
    if has_costs:
        keywords["costs"] = rng.integers(1, 3, mask.shape)  # so that many routes tie

    used = make(mask, **keywords)
    for _ in range(5 if backend == "python" else 400):
        used.escape_time(*open_cells(rng, mask, 2))
    for _ in range(3):
        for ask in questions(rng, mask):
            exact, minutes = ask(used)
            expected, expected_minutes = ask(make(mask, **keywords))
            np.testing.assert_equal(exact, expected)
            np.testing.assert_allclose(minutes, expected_minutes, rtol=1e-9)
