"""Queries drawn at random: a map, its moves and costs, the ends, and a question.

To rebuild draw 17 of seed 0 for profiling, in bench/:

    from inputs.queries import draw
    query = draw(0, 17)
    query.ask()
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import ndimage

from dungeon_fast import Dungeon, Terrain

from . import costs
from .families import ROCK, Rng, carve_maze
from .maps import Mask
from .unusual import blobs

Shape = tuple[int, ...]
SIDES = {2: (30, 400), 3: (20, 67)}  # the least and the most, by the number of axes
NEAR = 12  # cells along any axis


class Query(NamedTuple):
    name: str
    kind: Any  # Dungeon or Terrain
    passable: Mask
    options: dict[str, Any]
    question: str
    ends: tuple[Any, ...]

    def load(self) -> Any:
        return self.kind(self.passable, **self.options)

    def ask(self) -> Any:
        """On a freshly loaded grid."""
        return getattr(self.load(), self.question)(*self.ends)


def noise(rng: Rng, shape: Shape) -> Mask:
    most_rock = 0.4 if len(shape) == 2 else 0.65
    return rng.random(shape) > rng.uniform(0.02, most_rock)


def rooms(rng: Rng, shape: Shape) -> Mask:
    """About two doors in each wall."""
    passable = np.ones(shape, bool)
    pitch = rng.integers(6, 20)
    for axis in range(len(shape)):
        walls = np.moveaxis(passable, axis, 0)[pitch::pitch]
        walls &= rng.random(walls.shape) < 2 / pitch ** (len(shape) - 1)
    return passable


def maze(rng: Rng, shape: Shape) -> Mask:
    """With passages from one to three cells wide."""
    width = rng.integers(1, 4)
    odd = tuple(int(side // width) | 1 for side in shape)
    passable = (carve_maze(rng, (1, *odd)[-3:]) != ROCK).reshape(odd)
    for axis in range(len(shape)):
        passable = passable.repeat(width, axis)
    return passable


def caves(rng: Rng, shape: Shape) -> Mask:
    least_open = 0.5 if len(shape) == 2 else 0.25
    return blobs(rng, shape, rng.integers(3, 9), rng.uniform(least_open, 0.7))


def pockets(rng: Rng, shape: Shape) -> Mask:
    """Open, but for hollows that are sealed in shells of rock."""
    hollows = blobs(rng, shape, 6, 0.1)
    return hollows | ~ndimage.maximum_filter(hollows, 3)


MAPS = {
    "open": lambda rng, shape: np.ones(shape, bool),
    "noise": noise,
    "rooms": rooms,
    "maze": maze,
    "caves": caves,
    "pockets": pockets,
}
COSTS = {
    "small integers": costs.small_integers,
    "nearly even": costs.nearly_even,
    "inflated walls": costs.inflated_walls,
    "hills": costs.hills,
    "pits": costs.pits,
    "many decades": costs.many_decades,
}


def pick(rng: Rng, choices: Any) -> Any:
    return list(choices)[rng.integers(len(choices))]


def draw_map(rng: Rng) -> tuple[str, Mask]:
    axes = pick(rng, (2, 3))
    sides = np.exp(rng.uniform(*np.log(SIDES[axes]), axes))
    name = pick(rng, MAPS)
    passable = MAPS[name](rng, tuple(map(int, sides)))
    return f"{name} {'x'.join(map(str, passable.shape))}", passable


def draw_moves(rng: Rng, passable: Mask) -> tuple[str, Any, dict[str, Any]]:
    """Their description, the class that has them, and its options."""
    axes = passable.ndim
    moves = pick(rng, (4, 8) if axes == 2 else (6, 18, 26))
    options: dict[str, Any] = {"connectivity": moves}
    words = [f"{moves} moves"]
    if moves > 2 * axes and rng.random() < 0.3:
        options["cut_corners"] = True
        words.append("cut corners")
    kind = Dungeon if rng.random() < 0.2 else Terrain
    if kind is Terrain and rng.random() < 0.3:
        options["spacing"] = tuple(pick(rng, (0.1, 1, 1, 2.5, 10)) for _ in range(axes))
        words.append(f"spacing {options['spacing']}")
    if kind is Terrain and rng.random() < 0.7:
        name = pick(rng, COSTS)
        options["costs"] = COSTS[name](rng, passable)
        words.append(name)
    return ", ".join([kind.__name__, *words]), kind, options


def draw_ends(rng: Rng, passable: Mask, costs: Any) -> tuple[str, Any, Any]:
    """Far ends lie anywhere. Near ones lie round one cell, which at times is the dearest."""
    cells = np.argwhere(passable)
    centre = rng.choice(cells)
    if costs is not None and rng.random() < 0.3:
        centre = cells[costs[passable].argmax()]
    reach = pick(rng, ("near", "far"))
    if reach == "near":
        cells = cells[np.abs(cells - centre).max(axis=1) <= NEAR]
    starts, exits = (rng.choice(cells, pick(rng, (1, 1, 1, 1, 10, 300))) for _ in range(2))
    pick(rng, (starts, exits))[0] = centre
    return reach, starts, exits


def draw(seed: int, number: int) -> Query:
    """Depends on no other draw."""
    rng = np.random.default_rng([seed, number])
    place, passable = draw_map(rng)
    moves, kind, options = draw_moves(rng, passable)
    reach, starts, exits = draw_ends(rng, passable, options.get("costs"))
    question = pick(rng, ("escape_time", "route", "distances"))
    if question == "distances":
        ends, asked = (starts,), f"distances from {len(starts)}"
    else:
        ends, asked = (starts, exits), f"{question} from {len(starts)} to {len(exits)}"
    name = f"#{number} {place}, {moves}: {asked}, {reach}"
    return Query(name, kind, passable, options, question, ends)
