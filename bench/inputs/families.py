"""The dungeon families that every speed figure is measured on.

    python bench/inputs/families.py FAMILY COUNT [SEED] > batch.in

Needs NumPy. A family draws one dungeon as a uint8 array of characters.
"""

import sys

import numpy as np
from numpy.typing import NDArray

Grid = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Rng = np.random.Generator
ROCK, OPEN, START, EXIT = b"#.SE"


def scatter(rng: Rng, shape: tuple[int, ...], rock: float) -> Grid:
    is_rock = rng.random(shape, dtype=np.float32) < rock
    return np.where(is_rock, np.uint8(ROCK), np.uint8(OPEN))


def mirrored(rng: Rng, grid: Grid) -> Grid:
    """Turn and flip at random, so that no search order is favoured."""
    axes = tuple(np.flatnonzero(rng.random(3) < 0.5))
    return np.ascontiguousarray(np.flip(grid.transpose(rng.permutation(3)), axes))


def corner_to_corner(rng: Rng, grid: Grid, room: int) -> Grid:
    """Clear two opposite corners, so that neither end is sealed in by chance."""
    grid[:room, :room, :room] = grid[-room:, -room:, -room:] = OPEN
    grid[0, 0, 0], grid[-1, -1, -1] = START, EXIT
    return mirrored(rng, grid)


def anywhere(rng: Rng, grid: Grid) -> Grid:
    grid.flat[rng.choice(grid.size, 2, replace=False)] = START, EXIT
    return grid


def hall(rng: Rng, side: int = 30) -> Grid:
    """10% rock: a very wide frontier."""
    return corner_to_corner(rng, scatter(rng, (side,) * 3, 0.10), 1)


def cave(rng: Rng, side: int = 30) -> Grid:
    """50% rock: every branch is a coin toss."""
    return corner_to_corner(rng, scatter(rng, (side,) * 3, 0.50), 3)


def sponge(rng: Rng, side: int = 30) -> Grid:
    """64% rock, near the percolation threshold: long detours, often no way out."""
    return corner_to_corner(rng, scatter(rng, (side,) * 3, 0.64), 5)


def sealed(rng: Rng, side: int = 30) -> Grid:
    """20% rock and a solid wall across the middle: always trapped."""
    grid = scatter(rng, (side,) * 3, 0.20)
    grid[side // 2] = ROCK
    return corner_to_corner(rng, grid, 2)


def carve_maze(rng: Rng, shape: tuple[int, ...]) -> Grid:
    """A depth-first perfect maze, from one corner to the opposite one."""
    levels, rows, columns = rooms = [(side + 1) // 2 for side in shape]
    grid = np.full(shape, ROCK, np.uint8)
    trail, seen = [(0, 0, 0)], {(0, 0, 0)}
    while trail:
        z, y, x = trail[-1]
        near = [(z + 1, y, x), (z - 1, y, x), (z, y + 1, x)]
        near += [(z, y - 1, x), (z, y, x + 1), (z, y, x - 1)]
        inside = (
            r for r in near if min(r) >= 0 and r[0] < levels and r[1] < rows and r[2] < columns
        )
        fresh = [room for room in inside if room not in seen]
        if not fresh:
            trail.pop()
            continue
        k, j, i = room = fresh[rng.integers(len(fresh))]
        grid[z + k, y + j, x + i] = grid[2 * k, 2 * j, 2 * i] = OPEN
        seen.add(room)
        trail.append(room)
    grid[0, 0, 0], grid[tuple(2 * count - 2 for count in rooms)] = START, EXIT
    return grid


def maze(rng: Rng, side: int = 30) -> Grid:
    """Corridors one cell wide."""
    return mirrored(rng, carve_maze(rng, (side,) * 3))


def snake(rng: Rng, side: int = 30) -> Grid:
    """One corridor through the whole volume: thousands of steps, a frontier of one."""
    grid = np.full((side,) * 3, ROCK, np.uint8)
    lanes = list(range(0, side, 2))
    last, x = (0, 0), 0
    for z in lanes:
        for y in lanes if z % 4 == 0 else lanes[::-1]:
            grid[z, y] = grid[(z + last[0]) // 2, (y + last[1]) // 2, x] = OPEN
            last, x = (z, y), side - 1 - x
    grid[0, 0, 0], grid[(*last, x)] = START, EXIT
    return mirrored(rng, grid)


def mixed(rng: Rng, side: int = 30) -> Grid:
    """Any shape up to the side, 0-60% rock, both ends anywhere."""
    shape = rng.integers((1, 1, 2), side + 1)
    return anywhere(rng, scatter(rng, tuple(shape), rng.uniform(0, 0.6)))


def tiny(rng: Rng, side: int = 6) -> Grid:
    """Sample-sized dungeons: the cost per dungeon is all that counts."""
    return mixed(rng, side)


FAMILIES = {f.__name__: f for f in (hall, cave, sponge, sealed, maze, snake, mixed, tiny)}


def as_text(grid: Grid) -> bytes:
    levels, rows, columns = grid.shape
    lines = np.full((levels, rows, columns + 1), ord("\n"), np.uint8)
    lines[..., :-1] = grid
    return b"%d %d %d\n" % grid.shape + b"".join(level.tobytes() + b"\n" for level in lines)


def batch(family: str, count: int, seed: int = 0) -> bytes:
    """COUNT different dungeons of a family, without the closing line."""
    rng = np.random.default_rng(seed)
    return b"".join(as_text(FAMILIES[family](rng)) for _ in range(count))


if __name__ == "__main__":
    sys.stdout.buffer.write(batch(sys.argv[1], *map(int, sys.argv[2:])) + b"0 0 0\n")
