"""Sessions drawn at random: a map with its moves and costs, and queries to ask of it in turn.

The race `random_queries` times them, and tests/core/test_work.py counts their work. To rebuild
session 17 of seed 0 for profiling, in bench/:

    from inputs.sessions import draw
    session = draw(0, 17)
    grid = session.load()
    answers = [query.ask(grid) for query in session.queries]
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from dungeon_fast import Dungeon, Terrain

from . import costs
from .families import ROCK, Mask, Rng, carve_maze
from .unusual import blobs, blurred

Shape = tuple[int, ...]
SIDES = {2: (30, 400), 3: (20, 67)}  # the least and the most, by the number of axes
NEAR = 12  # cells along any axis
VAULT_SIDE = 7  # the most, for a sealed room
QUERIES = 12
QUERIES_FOR_LANDMARKS = 250  # only so many pay for that index
LONG_MAZE_EVERY = 20  # sessions


class Query(NamedTuple):
    name: str
    question: str
    ends: tuple[Any, ...]

    def ask(self, grid: Any) -> Any:
        return getattr(grid, self.question)(*self.ends)


class Session(NamedTuple):
    name: str
    kind: Any  # Dungeon or Terrain
    passable: Mask
    options: dict[str, Any]
    queries: list[Query]

    def load(self) -> Any:
        return self.kind(self.passable, **self.options)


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
    return hollows | (blurred(hollows, 3) == 0)


@cache  # carving it takes a second
def long_maze(seed: int) -> Mask:
    """Some of its routes have over 32,767 moves, which is more than 16 bits hold."""
    return carve_maze(np.random.default_rng(seed), (1, 801, 801))[0] != ROCK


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
    "gentle hills": costs.gentle_hills,
    "steep steps": costs.steep_steps,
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
    kind = Dungeon if rng.random() < 0.4 else Terrain
    if kind is Terrain and rng.random() < 0.3:
        options["spacing"] = tuple(pick(rng, (0.1, 1, 1, 2.5, 10)) for _ in range(axes))
        words.append(f"spacing {options['spacing']}")
    if kind is Terrain and rng.random() < 0.7:
        name = pick(rng, COSTS)
        options["costs"] = COSTS[name](rng, passable)
        words.append(name)
    return ", ".join([kind.__name__, *words]), kind, options


def with_vaults(rng: Rng, passable: Mask) -> tuple[Mask, Any]:
    """Add a band of rock that holds two sealed rooms. Returns the map, and their cells."""
    band = np.zeros((VAULT_SIDE + 1, *passable.shape[1:]), bool)
    for room in (band[1:, ...], band[1:, ..., ::-1]):
        sides = rng.integers(1, VAULT_SIDE + 1, passable.ndim)
        room[tuple(map(slice, sides))] = True
    cells = np.argwhere(band)
    cells[:, 0] += len(passable)
    return np.concatenate([passable, band]), cells


def draw_query(rng: Rng, cells: Any, vaults: Any, dearest: Any) -> Query:
    """Far ends lie anywhere. Near ones lie round one cell, which at times is the dearest."""
    centre = dearest if rng.random() < 0.2 else rng.choice(cells)
    reach = pick(rng, ("near", "far", "far", "start shut in", "exit shut in"))
    if reach == "near":
        cells = cells[np.abs(cells - centre).max(axis=1) <= NEAR]
    starts, exits = (rng.choice(cells, draw_count(rng)) for _ in range(2))
    pick(rng, (starts, exits))[0] = centre
    if reach == "start shut in":
        starts = rng.choice(vaults, len(starts))
    if reach == "exit shut in":
        exits = rng.choice(vaults, len(exits))
    question = pick(rng, ("escape_time", "escape_time", "route", "route", "distances"))
    if question == "distances":
        return Query(f"distances from {len(starts)}, {reach}", question, (starts,))
    name = f"{question} from {len(starts)} to {len(exits)}, {reach}"
    return Query(name, question, (starts, exits))


def draw_count(rng: Rng) -> int:
    return pick(rng, (1, 1, 1, 1, rng.integers(2, 9), rng.integers(2, 9), 300))


def far_pairs(rng: Rng, cells: Any, count: int) -> list[Query]:
    pairs = rng.choice(cells, (count, 2, 1))
    return [Query("escape_time from 1 to 1, far", "escape_time", tuple(pair)) for pair in pairs]


def draw(seed: int, number: int) -> Session:
    """Depends on no other draw."""
    rng = np.random.default_rng([seed, number])
    is_long_maze = number % LONG_MAZE_EVERY == 0
    place, passable = ("long maze", long_maze(seed)) if is_long_maze else draw_map(rng)
    passable, vaults = with_vaults(rng, passable)
    moves, kind, options = ("Dungeon", Dungeon, {}) if is_long_maze else draw_moves(rng, passable)
    cells = np.argwhere(passable)
    dearest = cells[options.get("costs", passable)[passable].argmax()]
    queries = [draw_query(rng, cells, vaults, dearest) for _ in range(QUERIES)]
    if kind is Dungeon and passable.ndim == 2 and options.get("connectivity", 4) == 4:
        half = QUERIES // 2
        queries[half:half] = far_pairs(rng, cells, QUERIES_FOR_LANDMARKS)
    return Session(f"#{number} {place}, {moves}", kind, passable, options, queries)
