"""Kinds of costs. Each takes a random generator and a map, and gives a cost for every cell."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .families import Mask, Rng
from .unusual import blurred

Costs = NDArray[Any]


def smooth_noise(rng: Rng, shape: tuple[int, ...], width: int) -> Costs:
    """With a mean of 0 and a standard deviation of 1."""
    noise = blurred(blurred(rng.random(shape), width), width)
    return (noise - noise.mean()) / noise.std()


def small_integers(rng: Rng, passable: Mask) -> Costs:
    return rng.integers(1, 10, passable.shape)


def nearly_even(rng: Rng, passable: Mask) -> Costs:
    return rng.integers(1000, 1002, passable.shape)


def inflated_walls(rng: Rng, passable: Mask) -> Costs:
    """A robot's map: dear beside rock, and all but even elsewhere."""
    return 1 + 10 * blurred(blurred(1.0 - passable, 7), 7)


def hills(rng: Rng, passable: Mask) -> Costs:
    return np.exp(smooth_noise(rng, passable.shape, 16))


def vessels(rng: Rng, passable: Mask) -> Costs:
    """Thin, winding and cheap, in very dear surroundings."""
    return 1 + 1e4 * np.minimum(smooth_noise(rng, passable.shape, 12) ** 2, 1)


def roads(rng: Rng, passable: Mask) -> Costs:
    """Straight and cheap, through rough country."""
    costs = rng.uniform(5, 10, passable.shape)
    for axis in range(costs.ndim):
        lines = np.moveaxis(costs, axis, -1)
        lines[rng.random(lines.shape[:-1]) < 0.02] = 1
    return costs


def slopes(rng: Rng, passable: Mask) -> Costs:
    """Rising steadily from one corner to the opposite one."""
    height = np.tensordot(rng.uniform(0.2, 1, passable.ndim), np.indices(passable.shape), 1)
    return 1 + 20 * height / height.max()


def pits(rng: Rng, passable: Mask) -> Costs:
    """Even, but for small patches that are very dear."""
    centres = rng.random(passable.shape) < 0.05 / 5**passable.ndim
    return np.where(blurred(centres, 5) > 0, 1000.0, 1.0)


def many_decades(rng: Rng, passable: Mask) -> Costs:
    return 10 ** rng.uniform(0, 8, passable.shape)


def gentle_hills(rng: Rng, passable: Mask) -> Costs:
    """Within a few per cent of each other."""
    return 50 + np.abs(smooth_noise(rng, passable.shape, 7))


def steep_steps(rng: Rng, passable: Mask) -> Costs:
    """Even, but for patches that all but bar the way."""
    is_dear = smooth_noise(rng, passable.shape, rng.integers(2, 8)) > rng.uniform(-0.5, 1)
    return np.where(is_dear, 10.0 ** rng.integers(3, 13), 1.0)
