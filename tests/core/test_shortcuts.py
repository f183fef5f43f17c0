"""The engines that serve only some grids or queries, forced, against the oracle."""

import numpy as np
import oracle
import pytest
from engines import with_each
from grids import as_text, maze, open_cells, scattered

from dungeon_fast import Dungeon, Terrain, solve_text

SIDES = (2, 3, 7, 8, 9, 31, 32, 33, 56, 57, 64, 65)


def shapes(rng):
    for side in SIDES:
        for axis in range(3):
            shape = rng.integers(1, 6, 3)
            shape[axis] = side
            yield tuple(shape.tolist())


@with_each("rooms interleaved")
def test_mazes_on_a_lattice_and_one_cell_off_it():
    rng, text, expected = np.random.default_rng(1), b"", []
    for i, shape in enumerate([*shapes(rng)] * 4):
        mask, start, exit = maze(rng, np.add(shape, (0, 0, 2)))
        mask ^= (rng.random(mask.shape) < 0.1) & (sum(np.indices(mask.shape) % 2) < 2)
        mask[tuple(rng.integers(mask.shape))] |= i % 2 == 0  # perhaps a pillar
        mask[start] = mask[exit] = True
        border = rng.integers(2, size=3)
        mask = np.pad(mask, [(n, 0) for n in border])
        start, exit = (tuple((border + cell).tolist()) for cell in (start, exit))
        text += as_text(mask, start, exit)
        expected.append(oracle.escape_time(mask, [start], [exit]))
    assert solve_text(text) == expected
    assert 10 < expected.count(None) < len(expected) - 10


@with_each("landmarks tile_bfs", "regions landmarks tile_bfs")
def test_landmarks():
    rng = np.random.default_rng(3)
    for mask in (maze(rng, (1, 31, 65), 0.05)[0], scattered(rng, (1, 33, 40), 0.38)[0]):
        dungeon = Dungeon(mask)
        for start in open_cells(rng, mask, 6):
            field = oracle.distances(mask, [start])
            for exit in open_cells(rng, mask, 50):
                assert dungeon.escape_time(start, exit) == (
                    field[exit] if field[exit] >= 0 else None
                )


@with_each("tile_bfs", "bfs")
def test_fields_with_every_diagonal():
    rng = np.random.default_rng(4)
    for shape in shapes(rng):
        mask, start, _ = scattered(rng, shape, 0.6)
        expected = oracle.World(mask, 26, cut_corners=True).field([start])
        found = Dungeon(mask, connectivity=26, cut_corners=True).distances(start)
        assert np.array_equal(found, np.nan_to_num(expected, posinf=-1))


@with_each("dijkstra", "bfs")
@pytest.mark.parametrize("moves", [(18, False), (26, True)])
def test_pairs_and_routes_with_diagonals(moves):
    rng = np.random.default_rng(5)
    for shape in shapes(rng):
        mask, start, exit = scattered(rng, shape, 0.3)
        route = oracle.World(mask, *moves).least_route([start], [exit])
        dungeon = Dungeon(mask, start, exit, connectivity=moves[0], cut_corners=moves[1])
        assert (dungeon.route(), dungeon.escape_time()) == (route, route and len(route) - 1)


@with_each("first_visit", "dijkstra")
@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
def test_fields_with_costs(dtype):
    rng = np.random.default_rng(6)
    for shape in shapes(rng):
        mask, *starts = scattered(rng, shape, 0.25)
        costs = (10 ** rng.uniform(0, 2 if dtype == "uint8" else 6, shape)).astype(dtype)
        expected = oracle.World(mask, costs=costs, spacing=(0.3,) * 3).field(starts)
        found = Terrain(mask, costs=costs, spacing=0.3).distances(starts)
        assert np.allclose(found, expected, rtol=1e-9, atol=0)
