"""Large maps with pairs of cells to ask about: generated ones, and any files that are given."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dungeon_fast import movingai

from .families import ROCK, Mask, Rng, carve_maze
from .unusual import blobs

GIVEN: list[Path] = []  # folders of MovingAI files, and .npz files of one array


class Map(NamedTuple):
    passable: Mask
    starts: NDArray[np.int32]
    exits: NDArray[np.int32]

    def sample(self, count: int) -> "Map":
        """Up to `count` pairs, spread evenly, since scenario files go from near to far."""
        count = min(count, len(self.starts))
        picked = ((np.arange(count) + 0.5) * len(self.starts) / count).astype(int)
        return Map(self.passable, self.starts[picked], self.exits[picked])

    def middle_start(self) -> tuple[int, ...]:
        return tuple(self.starts[len(self.starts) // 2].tolist())


def with_random_pairs(passable: Mask, rng: Rng, count: int = 0) -> Map:
    """In the largest region: by default 1,000, or 200 in a volume."""
    labels = ndimage.label(passable)[0]
    cells = np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1).astype(np.int32)
    ends = rng.choice(cells, (2, count or (1000 if passable.ndim == 2 else 200)))
    return Map(np.ascontiguousarray(passable, bool), *ends)


def rooms(rng: Rng, side: int = 512, pitch: int = 16) -> Mask:
    """Four walls in five have a door."""
    passable = np.ones((side, side), bool)
    passable[::pitch] = passable[:, ::pitch] = False
    for walls in (passable[::pitch], passable.T[::pitch]):
        lines, rooms = np.nonzero(rng.random((side // pitch,) * 2) < 0.8)
        walls[lines, rooms * pitch + rng.integers(1, pitch, len(rooms))] = True
    return passable


def streets(rng: Rng, side: int = 768) -> Mask:
    """Blocks of houses, a few of them squares, between streets that run at a slant to the grid."""
    rows, columns = np.indices((side, side))
    angle = rng.uniform(0.2, 0.6)
    along = rows * np.cos(angle) + columns * np.sin(angle)
    across = columns * np.cos(angle) - rows * np.sin(angle) + side
    is_square = rng.random((side, side)) < 0.1
    in_square = is_square[(along // 40).astype(int), (across // 56).astype(int)]
    return (along % 40 < 7) | (across % 56 < 9) | in_square


def wide_halls(rng: Rng, side: int = 1024, pitch: int = 256) -> Mask:
    """Each wall has a wide door, and a few pillars stand about."""
    passable = (rng.random((side // 8,) * 2) > 0.003).repeat(8, 0).repeat(8, 1)
    for view in (passable, passable.T):
        for wall in view[pitch::pitch]:
            wall[:] = False
            for corner in range(0, side, pitch):
                door = corner + rng.integers(1, pitch - 24)
                wall[door : door + 24] = True
    return passable


GENERATED = {
    "rooms": rooms,
    "caves": lambda rng: blobs(rng, (768, 768), 12, 0.6),
    "noise": lambda rng: rng.random((512, 512)) > 0.3,
    "maze": lambda rng: carve_maze(rng, (1, 511, 511))[0] != ROCK,
    "foam": lambda rng: blobs(rng, (160, 160, 160), 6, 0.25),
}


@cache
def generated(name: str, seed: int) -> Map:
    rng = np.random.default_rng(seed)
    return with_random_pairs(GENERATED[name](rng), rng)


def each_map(seed: int) -> Iterator[tuple[str, Map]]:
    """The given ones, or else the generated ones."""
    if not GIVEN:
        yield from ((name, generated(name, seed)) for name in GENERATED)
    for path in GIVEN:
        if path.is_file():
            (passable,) = np.load(path).values()
            yield path.stem, with_random_pairs(passable, np.random.default_rng(seed))
        for file in sorted(path.glob("*.*map")):
            passable = movingai.read_map(file)
            if scenario := min(path.glob(f"{file.stem}[.-]*scen"), default=None):
                yield file.stem, Map(passable, *movingai.read_scenario(scenario)[:2])
            else:
                yield file.stem, with_random_pairs(passable, np.random.default_rng(seed))
