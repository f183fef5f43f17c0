"""Races on small arrays, where the cost of a call counts."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from harness import Row, are_same, array_row, best_times, each_pair, require
from inputs import families
from inputs.maps import with_random_pairs
from inputs.stacks import STACKS, stack
from rivals import on_maps, peers
from rivals.on_stacks import numba_policies

from dungeon_fast import Dungeon, policy_stack, solve_stack

from .text import FULL_SIZE


def arrays(seed: int) -> Iterator[Row]:
    """from a bool array to the result, set-up included, against the family's fastest peer"""

    def each(call: Callable[..., Any], cases: list[Any]) -> Callable[[], list[Any]]:
        return lambda: [call(*case) for case in cases]

    def draw(family: str) -> tuple[Any, ...]:
        grid = families.FAMILIES[family](rng)
        ends = (tuple(np.argwhere(grid == mark)[0].tolist()) for mark in b"SE")
        return grid != families.ROCK, *ends

    rng = np.random.default_rng(seed)
    for family in FULL_SIZE:
        cases = [draw(family) for _ in range(24)]
        ours = each(lambda *case: Dungeon(*case).escape_time(), cases)
        rivals = [each(call, cases) for call in peers.ESCAPE_TIME]
        require(all(rival() == ours() for rival in rivals), family)
        mine, *theirs = best_times(ours, *rivals, rounds=3)
        yield Row(f"{family} escape_time", mine, min(theirs), 10)

        ours = each(lambda mask, start, _: Dungeon(mask).distances(start), cases)
        rival = each(lambda mask, start, _: peers.dijkstra3d_field(mask, start), cases)
        require(np.array_equal(ours(), np.nan_to_num(rival(), posinf=-1)), f"{family} distances")
        yield Row(f"{family} distances", *best_times(ours, rival), 4)

    masks = rng.random((20000, 6, 6, 6)) > 0.3
    masks[:, 0, 0, 0] = masks[:, 5, 5, 5] = True
    ours = partial(solve_stack, masks, (0, 0, 0), (5, 5, 5))
    rival = each(peers.dijkstra3d_binary, [(mask, (0, 0, 0), (5, 5, 5)) for mask in masks])
    require(ours().tolist() == [-1 if n is None else n for n in rival()], "solve_stack")
    yield Row("6x6x6 solve_stack", *best_times(ours, rival, rounds=3), 30)


def stacks(seed: int) -> Iterator[Row]:
    """policy_stack, against one fused loop in numba"""
    for name, target in zip(STACKS, (9, 9, 7, 3.5, 1.5, 10, 6), strict=True):
        passable, exits, starts, costs = case = stack(name, seed)
        ours = partial(policy_stack, passable, exits, starts, costs=costs)
        rival = partial(numba_policies, *case)
        policy, (distances, moves, on_route) = ours(), rival()
        require(are_same(policy.distances, distances), name)
        if costs is None:  # with costs, any of equally quick moves will do
            require(are_same(policy.moves, moves) and are_same(policy.on_route, on_route), name)
        yield Row(name, *best_times(ours, rival), target)


def calls(seed: int) -> Iterator[Row]:
    """escape_time in a Python loop on a loaded 16x16 grid, against a numba function"""
    rng = np.random.default_rng(seed)
    passable, *ends = with_random_pairs(rng.random((16, 16)) > 0.3, rng)
    both = Dungeon(passable).escape_time, partial(on_maps.numba_minutes, np.pad(passable, 1))
    yield array_row("tuples", *(each_pair(call, *ends) for call in both), 1.3)
    yield array_row("NumPy rows", *(lambda f=call: list(map(f, *ends)) for call in both), 1)


RACES = arrays, stacks, calls
