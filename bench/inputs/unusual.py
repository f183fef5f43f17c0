"""Families that try to make the choice of engine guess wrong."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .families import (
    EXIT,
    OPEN,
    ROCK,
    START,
    Grid,
    Rng,
    anywhere,
    as_text,
    carve_maze,
    corner_to_corner,
    mirrored,
    scatter,
    sealed,
    sponge,
)
from .families import FAMILIES as STANDARD

Shape = tuple[int, int, int]


def corners(rng: Rng, shape: Shape, rock: float) -> Grid:
    return corner_to_corner(rng, scatter(rng, shape, rock), 3)


def roaming(rng: Rng, shape: Shape, rock: float) -> Grid:
    return mirrored(rng, anywhere(rng, scatter(rng, shape, rock)))


def walled(rng: Rng, shape: Shape, rock: float) -> Grid:
    """Trapped, so whatever is searched from the exit is wasted."""
    grid = scatter(rng, shape, rock)
    grid[shape[0] // 2] = ROCK
    return corner_to_corner(rng, grid, 3)


def baffles(rng: Rng, shape: Shape, spacing: int) -> Grid:
    """Rooms joined by one door each, in alternate corners: the front swells and shrinks."""
    grid = scatter(rng, shape, 0.05)
    for number, level in enumerate(range(spacing, shape[0] - 1, spacing)):
        grid[level] = ROCK
        corner = 0 if number % 2 else -1
        grid[level - 1 : level + 2, corner, corner] = OPEN
    return corner_to_corner(rng, grid, 2)


def mazes(rng: Rng, shape: Shape, loops: float = 0) -> Grid:
    grid = carve_maze(rng, shape)
    grid[(grid == ROCK) & (rng.random(shape) < loops)] = OPEN
    return mirrored(rng, grid)


def off_lattice(rng: Rng, side: int) -> Grid:
    """A perfect maze with some rows and columns drawn out, so that its rooms lie on no lattice."""
    grid = carve_maze(rng, (side,) * 3)
    for axis in range(3):
        grid = np.repeat(grid, 1 + (np.arange(side) % 6 == 1), axis)
    return mirrored(rng, grid)


def any_family(rng: Rng) -> Grid:
    return list(STANDARD.values())[rng.integers(len(STANDARD))](rng)


def two_mazes(rng: Rng, shape: Shape) -> Grid:
    """Each end in a maze of its own."""
    one, two = carve_maze(rng, shape), carve_maze(rng, shape)
    one[one == EXIT] = two[two == START] = OPEN
    return mirrored(rng, np.concatenate([one, np.full((1, *shape[1:]), ROCK, np.uint8), two]))


def maze_and_hall(rng: Rng, side: int) -> Grid:
    """A thin front from one end, and a wide one from the other."""
    grid = np.concatenate([carve_maze(rng, (side // 2 | 1, side, side))] * 2)
    grid[(grid == START) | (grid == EXIT)] = OPEN
    grid[len(grid) // 2 :] = scatter(rng, grid[len(grid) // 2 :].shape, 0.1)
    grid[len(grid) // 2] = ROCK
    grid[len(grid) // 2 : len(grid) // 2 + 2, 0, 0] = OPEN
    grid[0, side // 4 * 2, side // 4 * 2], grid[-1, -1, -1] = rng.permutation([START, EXIT])
    return mirrored(rng, grid)


def buried(rng: Rng, shape: Shape, end: int) -> Grid:
    """One end is walled in. If it is the start, the rival has only the text to read."""
    grid = scatter(rng, shape, 0.2)
    grid[:3, :3, :3] = ROCK
    grid[0, 0, 0], grid[-1, -1, -1] = end, START + EXIT - end
    return mirrored(rng, grid)


def blurred(values: NDArray[Any], width: int) -> NDArray[Any]:
    """The mean of a square or cube round each cell. Opposite edges count as joined."""
    shifts = range(-(width // 2), (width + 1) // 2)
    for axis in range(values.ndim):
        values = sum(np.roll(values, shift, axis) for shift in shifts) / width
    return values


def blobs(rng: Rng, shape: tuple[int, ...], width: int, share: float) -> NDArray[np.bool_]:
    """Smoothed noise, of which `share` is open."""
    noise = blurred(blurred(rng.random(shape, dtype=np.float32), int(width)), int(width))
    return noise < np.quantile(noise, share)


def porous(rng: Rng, side: int) -> Grid:
    """Like a scan of sandstone."""
    grid = np.where(blobs(rng, (side,) * 3, 4, 0.25), np.uint8(OPEN), np.uint8(ROCK))
    grid.flat[rng.choice(np.flatnonzero(grid == OPEN), 2, replace=False)] = START, EXIT
    return grid


FAMILIES: dict[str, Callable[[Rng], Grid]] = {
    "flat cave 200²": partial(corners, shape=(1, 200, 200), rock=0.3),
    "flat cave 1000²": partial(corners, shape=(1, 1000, 1000), rock=0.35),
    "flat roaming 300²": partial(roaming, shape=(1, 300, 300), rock=0.25),
    "flat walled 700²": partial(walled, shape=(700, 700, 1), rock=0.2),
    "flat baffles 300²": partial(baffles, shape=(300, 300, 1), spacing=20),
    "flat maze 201²": partial(mazes, shape=(1, 201, 201)),
    "slab 3x150x150": partial(corners, shape=(3, 150, 150), rock=0.45),
    "tube 5x5x2000": partial(corners, shape=(5, 5, 2000), rock=0.2),
    "tube 12x12x600": partial(corners, shape=(12, 12, 600), rock=0.45),
    "line 1x1x20000": partial(roaming, shape=(1, 1, 20000), rock=0),
    "ribbon 1x3x9000": partial(corners, shape=(1, 3, 9000), rock=0.02),
    "roaming 30³": partial(roaming, shape=(30, 30, 30), rock=0.45),
    "roaming 64³": partial(roaming, shape=(64, 64, 64), rock=0.4),
    "roaming 150³": partial(roaming, shape=(150, 150, 150), rock=0.55),
    "sponge 31³": partial(sponge, side=31),
    "sponge 33³": partial(sponge, side=33),
    "sponge 65³": partial(sponge, side=65),
    "sponge 100³": partial(sponge, side=100),
    "threshold 64³": partial(roaming, shape=(64, 64, 64), rock=0.68),
    "sealed 80³": partial(sealed, side=80),
    "baffles 30³": partial(baffles, shape=(30, 30, 30), spacing=3),
    "baffles 90³": partial(baffles, shape=(90, 90, 90), spacing=9),
    "loopy maze 31³": partial(mazes, shape=(31, 31, 31), loops=0.02),
    "off-lattice maze 29³": partial(off_lattice, side=25),
    "maze 61³": partial(mazes, shape=(61, 61, 61)),
    "two mazes 31³": partial(two_mazes, shape=(15, 31, 31)),
    "maze and hall 41³": partial(maze_and_hall, side=41),
    "buried start 30³": partial(buried, shape=(30, 30, 30), end=START),
    "buried start 100³": partial(buried, shape=(100, 100, 100), end=START),
    "buried exit 64³": partial(buried, shape=(64, 64, 64), end=EXIT),
    "porous 100³": partial(porous, side=100),
    "all families mixed": any_family,
}


def batch(draw: Callable[[Rng], Grid], seed: int, size: int = 12 << 20) -> bytes:
    """Different dungeons of a family, to `size` bytes or a little more."""
    rng, text = np.random.default_rng(seed), bytearray()
    while len(text) < size:
        text += as_text(draw(rng))
    return bytes(text)
