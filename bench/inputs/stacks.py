"""Stacks of small 2D grids, each grid with an exit and a start."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from .families import ROCK, Mask, carve_maze

CELLS = 2**20  # in a stack
STACKS = "noise 16", "noise 32", "noise 64", "maze 15", "maze 63", "lakes 12", "lakes 64"


class Stack(NamedTuple):
    passable: Mask
    exits: NDArray[np.int64]
    starts: NDArray[np.int64]
    costs: NDArray[np.float32] | None


@cache
def stack(name: str, seed: int) -> Stack:
    kind, side = name.split()[0], int(name.split()[1])
    rng, shape, costs = np.random.default_rng(seed), (CELLS // side**2, side, side), None
    if kind == "noise":
        passable = rng.random(shape) > 0.3
    elif kind == "maze":
        passable = np.array([carve_maze(rng, (1, side, side))[0] != ROCK for _ in range(shape[0])])
    else:
        wet = ndimage.uniform_filter(rng.random(shape), (1, 5, 5))
        costs = (1 + 9 * (wet > 0.5) + 0.1 * wet).astype(np.float32)
        passable = costs > 0
    draws = (rng.random((2, *shape)) * passable).reshape(2, shape[0], -1)
    exits, starts = np.stack(np.divmod(draws.argmax(axis=2), side), axis=-1)
    return Stack(passable, exits, starts, costs)
