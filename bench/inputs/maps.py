"""Large maps with pairs of cells to ask about: generated ones, and any files that are given."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from dungeon_fast import movingai

from .families import ROCK, Rng, carve_maze
from .unusual import blobs

Mask = NDArray[np.bool_]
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
