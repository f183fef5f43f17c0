"""Seeded grids under every combination of rules, with the oracle's answers kept for each backend.

Lengths and delays are multiples of 1/4. So two ways that tie along the axes tie exactly.
"""

from copy import copy
from functools import cache
from itertools import product

import numpy as np
import oracle

from dungeon_fast import Dungeon, GridGraph, Terrain

NEIGHBOURHOODS = [(4, False), (6, False), *product((8, 18, 26), (False, True))]
MOVE_LENGTHS = {
    4: [(1,), (2.5,)],
    6: [(1,), (2.5,)],
    8: [(1, 1), (1, 2), (2, 3), (1, 1.25)],
    18: [(1, 1), (1, 2), (2, 3), (1, 1.25)],
    26: [(1, 1, 1), (1, 1, 2), (1, 2, 2), (1, 2, 3), (3, 4, 5), (2, 2.25, 4)],
}
SPACINGS = [(2, 2, 2), (3, 4, 12), (0.25, 1, 2.5)]


def one_of(rng, choices):
    return choices[rng.integers(len(choices))]


def any_cells(rng, mask, count):
    """Open or not."""
    return [tuple(cell) for cell in rng.integers(mask.shape, size=(count, mask.ndim)).tolist()]


def small_shape(rng, connectivity):
    """Sides of 1, 2 and 3 are common, since a seam is special there."""
    if connectivity in (4, 8):
        sides = [one_of(rng, (1, 2, 3, 4, 5)), one_of(rng, (3, 5, 7))]
    else:
        sides = [one_of(rng, (1, 2, 3)), one_of(rng, (1, 2, 3)), one_of(rng, (3, 4, 5))]
    return tuple(rng.permutation(sides).tolist())


def positive_costs(rng, shape):
    dtype = one_of(rng, (np.uint8, np.uint8, np.int64, np.float32, np.float64))
    if np.issubdtype(dtype, np.integer):
        dearest = one_of(rng, (2, 9, 255))
        costs = rng.integers(1, dearest + 1, shape).astype(dtype)
        return costs * 7 if dtype == np.int64 else costs
    if rng.random() < 0.25:
        return (10 ** rng.uniform(-2, 4, shape)).astype(dtype)
    return rng.uniform(0.5, 3, shape).astype(dtype)


def free_costs(rng, shape):
    """From a few free cells, through lakes of them, to nothing else."""
    costs = positive_costs(rng, shape)
    costs[rng.random(shape) < one_of(rng, (0.2, 0.5, 0.5, 0.8, 1))] = 0
    return costs


def masked_costs(rng, shape):
    costs = one_of(rng, (positive_costs, free_costs))(rng, shape)
    is_masked = rng.random(shape) < 0.15
    is_masked.flat[0] = False  # see Case
    return np.ma.array(costs, mask=is_masked)


def keywords_for(rng, shape, moves, rules):
    """Values for the `rules`, which are names of keywords or of kinds of costs."""
    connectivity, cut_corners = moves
    given = {"connectivity": connectivity, "cut_corners": cut_corners}
    if "wrap" in rules:
        some_axes = tuple((rng.random(len(shape)) < 0.6).tolist())
        given["wrap"] = one_of(rng, (True, some_axes))
    if "prefer_straight" in rules:
        given["prefer_straight"] = True
    if "trapped" in rules:
        given["ends_in_rock"] = "trapped"
    if "spacing" in rules:
        given["spacing"] = one_of(rng, SPACINGS)[: len(shape)]
    if "move_lengths" in rules:
        given["move_lengths"] = one_of(rng, MOVE_LENGTHS[connectivity])
    if "average_costs" in rules:
        given["average_costs"] = True
    for make_costs in (positive_costs, free_costs, masked_costs):
        if make_costs.__name__ in rules:
            given["costs"] = make_costs(rng, shape)
    return given


class Case:
    """A grid, its keywords, and some ends with their delays. Its first cell is always open."""

    def __init__(self, rng, kind, shape, given, rock=None):
        if rock is None:
            rock = one_of(rng, (0, 0.15, 0.3, 0.45))
        self.kind = kind
        self.given = given
        self.mask = rng.random(shape) >= rock
        self.mask.flat[0] = True
        self._begin(rng)

    def _begin(self, rng):
        """Make the oracle for the mask, and draw the ends."""
        self.world = self._world()
        self.field = cache(self._field)
        self.least_route = cache(self.world.least_route)
        self.least_directions = cache(self.world.least_directions)
        self.starts = self.ends(rng, 3)
        self.exits = self.ends(rng, 3)
        quarters = rng.integers(0, one_of(rng, (2, 4, 12)), 3) * 4
        if self.kind is not Dungeon:
            self.delays = tuple((quarters / one_of(rng, (4, 16))).tolist())
        else:
            self.delays = tuple((quarters // 4).tolist())

    def _world(self):
        rules = dict(self.given)
        rules.pop("ends_in_rock", None)
        rules.pop("free_moves", None)
        if self.kind is GridGraph:
            return oracle.GraphWorld(self.mask, **rules)
        if self.kind is Terrain:
            rules.setdefault("spacing", (1,) * self.mask.ndim)
        return oracle.World(self.mask, **rules)

    def _field(self, source, backward=False):
        return self.world.field([source], backward)

    def fields(self, sources, delays=None, backward=False):
        """The minutes from each of the sources alone."""
        if delays is None:
            delays = [0] * len(sources)
        pairs = zip(sources, delays, strict=True)
        return np.array([self.field(source, backward) + delay for source, delay in pairs])

    def ends(self, rng, count):
        if "ends_in_rock" in self.given:
            return tuple(any_cells(rng, self.mask, count))
        cells = sorted(self.world.open)
        return tuple(one_of(rng, cells) for _ in range(count))

    def load(self, start=None, exit=None):
        return self.kind(self.mask, start=start, exit=exit, **self.given)

    def with_rock(self, rng):
        """A case with more rock, whose grid is made from this one's."""
        rock = rng.random(self.mask.shape) < 0.2
        rock.flat[0] = False
        changed = copy(self)
        changed.mask = self.mask & ~rock
        changed.load = lambda *ends: self.load(*ends).with_rock(rock)
        changed._begin(rng)
        return changed

    def __repr__(self):
        grid = f"{self.kind.__name__}({self.mask.astype(int).tolist()}, **{self.given})"
        return f"{grid}, starts {self.starts}, exits {self.exits}, delays {self.delays}"


def case_for(rng, kind, moves, rules, shape=None, rock=None):
    if shape is None:
        shape = small_shape(rng, moves[0])
    return Case(rng, kind, shape, keywords_for(rng, shape, moves, rules), rock)


def combinations(kind):
    """Every set of rules that the class takes."""
    choices = [("", "wrap"), ("", "trapped")]
    if kind is Dungeon:
        choices.append(("", "prefer_straight"))
    else:
        choices.append(("", "spacing", "move_lengths"))
        choices.append(("", "average_costs"))
        choices.append(("", "positive_costs", "free_costs", "masked_costs"))
    return [set(rules) - {""} for rules in product(*choices)]


@cache
def small_cases(kind, moves):
    """A Terrain has many combinations, so each comes up in only some of the neighbourhoods."""
    rng = np.random.default_rng(moves)
    if kind is Dungeon:
        chosen = combinations(kind)
    else:
        shuffled = np.random.default_rng(0).permutation(combinations(kind))
        chosen = shuffled[NEIGHBOURHOODS.index(moves) % 4 :: 4]
    return [case_for(rng, kind, moves, rules) for rules in chosen]


def stack_of_cases(rng, kind, moves, rules):
    """Cases that differ only in their cells, costs and ends."""
    shape = small_shape(rng, moves[0])
    given = keywords_for(rng, shape, moves, rules)
    if kind is Terrain and not rules - {"wrap", "trapped"}:
        given["spacing"] = (1,) * len(shape)  # or it would be a stack of dungeons
    cases = []
    for _ in range(3):
        if "costs" in given:
            given = given | {"costs": keywords_for(rng, shape, moves, rules)["costs"]}
        cases.append(Case(rng, kind, shape, given))
    return cases


@cache
def stacks(kind):
    rng = np.random.default_rng(4)
    chosen = combinations(kind) * (3 if kind is Dungeon else 1)
    return [
        stack_of_cases(rng, kind, NEIGHBOURHOODS[rng.integers(len(NEIGHBOURHOODS))], rules)
        for rules in chosen
    ]


def arrays_of(cases):
    """The stack of their cells, and its keywords."""
    given = dict(cases[0].given)
    if "costs" in given:
        costs = [case.given["costs"] for case in cases]
        given["costs"] = np.ma.stack(costs) if np.ma.isMaskedArray(costs[0]) else np.stack(costs)
    return np.array([case.mask for case in cases]), given
