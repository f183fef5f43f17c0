"""Seeded GridGraphs, with every form of minutes, for the checks of rule_checks.py."""

from functools import cache

import numpy as np
from rule_cases import Case, any_cells, one_of

from dungeon_fast import GridGraph

TYPES = "u1", "i1", "i2", ">u2", "i4", "u8", "f2", "f4", "f8", ">f8", "g"


def any_minutes(rng, shape):
    """They are multiples of 1/4, so ties are exact, unless they span many decades."""
    sides = tuple(one_of(rng, (side, side, 1)) for side in shape)[one_of(rng, (0, 0, 1)) :]
    form = one_of(rng, ("number", "bools", "array", "array", "barred", "masked", "decades"))
    if form == "number":
        return one_of(rng, (True, False, 0, 1, 1, 2.25, np.inf, np.float32(3)))
    if form == "bools":
        return rng.random(sides) < 0.7
    if form == "decades":
        return 10 ** rng.uniform(-9, 9, sides)
    numbers = rng.choice([0, 2, 3, 5, 100], sides)
    numbers.flat[0] = 2  # or they might look like bools
    if form == "barred":
        return np.where(rng.random(sides) < 0.3, np.inf, numbers / 4)
    if form == "masked":
        is_hidden = rng.random(sides) < 0.3
        is_hidden.flat[0] = False
        return np.ma.array(np.where(is_hidden, -1, numbers), mask=is_hidden)
    return numbers.astype(one_of(rng, TYPES))


def any_moves(rng, shape, count):
    """Some are longer than the grid, and some share their minutes."""
    reach = one_of(rng, (1, 1, 2, 9))
    offsets = {
        tuple(each) for each in rng.integers(-reach, reach + 1, (count, len(shape))).tolist()
    }
    choices = [any_minutes(rng, shape) for _ in range(count)]
    return {offset: one_of(rng, choices) for offset in sorted(offsets) if any(offset)}


def any_portals(rng, shape, count):
    ends = (any_cells(rng, np.empty(shape), count) for _ in range(2))
    return [(*pair, one_of(rng, (0, 0.25, 1, 7, np.inf))) for pair in zip(*ends, strict=True)]


def graph_case(rng, shape, move_count, portal_count):
    given = {
        "moves": any_moves(rng, shape, move_count),
        "portals": any_portals(rng, shape, portal_count),
        "wrap": one_of(rng, (False, True, tuple((rng.random(len(shape)) < 0.5).tolist()))),
        "ends_in_rock": "trapped",
        "free_moves": True,
    }
    if rng.random() < 0.5:
        del given["ends_in_rock"]
    return Case(rng, GridGraph, shape, given)


@cache
def small_graphs(seed):
    rng = np.random.default_rng(seed)
    cases = []
    for _ in range(12):
        shape = tuple(one_of(rng, (1, 2, 3, 5, 6)) for _ in range(one_of(rng, (2, 3))))
        cases.append(
            graph_case(rng, shape, one_of(rng, (0, 3, 8, 12, 64)), one_of(rng, (0, 0, 2, 9)))
        )
    return cases
