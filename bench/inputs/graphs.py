"""Grids whose moves depend on their direction, as the arguments of a GridGraph."""

from itertools import product
from math import gcd, hypot
from typing import Any, NamedTuple

import numpy as np

from dungeon_fast import GridGraph

from .costs import smooth_noise
from .maps import Rng, streets
from .unusual import blobs

STRAIGHT = [(-1, 0), (0, 1), (1, 0), (0, -1)]  # clockwise from north


class Graph(NamedTuple):
    passable: Any
    moves: dict[tuple[int, ...], Any]
    portals: Any = None
    wrap: Any = False

    def load(self) -> GridGraph:
        return GridGraph(self.passable, self.moves, portals=self.portals, wrap=self.wrap)


def ahead(values: Any, offset: tuple[int, ...]) -> Any:
    """For each cell, the value at the other end of that move."""
    return np.roll(values, np.negative(offset), range(values.ndim))


def random_portals(rng: Rng, passable: Any, count: int, minutes: float) -> list[Any]:
    ends = rng.choice(np.argwhere(passable), (count, 2)).tolist()
    return [(tuple(near), tuple(far), minutes) for near, far in ends]


def shelves() -> Any:
    """A warehouse floor with aisles of two cells."""
    rows, columns = np.indices((322, 674), sparse=True)
    return (rows % 4 < 2) | (columns % 12 < 2)


def aisles(rng: Rng) -> Graph:
    """A warehouse in which rows and columns are one-way by turns."""
    passable = shelves()
    rows, columns = np.indices(passable.shape, sparse=True)
    allowed = columns % 2 == 0, rows % 2 == 0, columns % 2 == 1, rows % 2 == 1
    return Graph(passable, dict(zip(STRAIGHT, allowed, strict=True)))


def ledges(rng: Rng) -> Graph:
    """A town in which one may drop any height but climb only a little, with 1,000 portals."""
    passable = streets(rng)
    terraces = np.floor(smooth_noise(rng, passable.shape, 24) * 2)
    heights = 4 * terraces + rng.integers(0, 4, passable.shape)
    moves = {offset: ahead(heights, offset) - heights <= 3 for offset in STRAIGHT}
    return Graph(passable, moves, random_portals(rng, passable, 1000, 50))


def hexagons(rng: Rng) -> Graph:
    """Caves of hexagons, in axial coordinates."""
    return Graph(blobs(rng, (768, 768), 6, 0.65), dict.fromkeys([*STRAIGHT, (-1, 1), (1, -1)], 1))


def headings(rng: Rng) -> Graph:
    """A robot that drives forward or turns on the spot. Its heading is the level."""
    heading = np.arange(4).reshape(4, 1, 1)
    moves = {(0, *offset): heading == number for number, offset in enumerate(STRAIGHT)}
    turns = {(1, 0, 0): 3, (-1, 0, 0): 3}
    return Graph(np.array([shelves()] * 4), moves | turns, wrap=(True, False, False))


def slopes(rng: Rng) -> Graph:
    """Tobler's hiking function on hills, with 16 neighbours."""
    heights = 4 * smooth_noise(rng, (768, 768), 40)
    moves = {}
    for offset in product(range(-2, 3), repeat=2):
        if gcd(*offset) == 1:
            slope = (ahead(heights, offset) - heights) / hypot(*offset)
            moves[offset] = hypot(*offset) * np.exp(3.5 * np.abs(slope + 0.05))
    return Graph(np.ones(heights.shape, bool), moves)


def currents(rng: Rng) -> Graph:
    """Water in 3D, with 26 moves that are quicker downstream."""
    passable = blobs(rng, (80, 80, 80), 6, 0.6)
    flow = np.tanh(smooth_noise(rng, passable.shape, 8)).astype(np.float32)
    offsets = [offset for offset in product((-1, 0, 1), repeat=3) if any(offset)]
    return Graph(passable, {each: hypot(*each) - 0.9 * each[2] * flow for each in offsets})


def free_moves(rng: Rng) -> Graph:
    """A third of the moves take no time."""
    moves = {offset: rng.uniform(-1, 2, (768, 768)).clip(0) for offset in STRAIGHT}
    return Graph(rng.random((768, 768)) > 0.2, moves)


def many_decades(rng: Rng) -> Graph:
    """Each move takes from 1e-6 to 1e9 minutes."""
    moves = {offset: 10 ** rng.uniform(-6, 9, (768, 768)) for offset in STRAIGHT}
    return Graph(rng.random((768, 768)) > 0.2, moves)


def many_portals(rng: Rng) -> Graph:
    passable = streets(rng)
    return Graph(passable, dict.fromkeys(STRAIGHT, 1), random_portals(rng, passable, 100_000, 5))
