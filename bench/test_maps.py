"""pytest-benchmark: the ladder and its rivals on pairs, routes and fields of each generated map."""

from functools import cache, partial

import numpy as np
import pytest
from harness import LADDER, each_pair, measure, on_rung
from inputs.maps import GENERATED, generated
from rivals import textbook_maps
from rivals.on_maps import numba_fields, route_finders
from rivals.programs import c_astar

from dungeon_fast import Dungeon

# Pairs times open cells. This keeps the textbook Python to seconds on any map.
WORK = 5_000_000
ROUTE_RIVALS = ("w9 A*", "w9 two-way A*", "pyastar2d")  # in the order of route_finders

on_each_map = pytest.mark.parametrize("name", GENERATED)


@cache
def pairs_on(name):
    """A map with a few pairs, and the minutes for each."""
    whole = generated(name, 0)
    case = whole.sample(max(1, WORK // int(whole.passable.sum())))
    return case, c_astar(*case).tolist()


def numba_field(passable, start):
    return numba_fields(passable[None], np.array([start]))[0]


def our_escape_times(passable, starts, exits):
    return Dungeon(passable).escape_times(starts, exits)


def our_field(passable, start):
    return Dungeon(passable).distances(start)


def route_finder(rung, passable):
    if rung == "textbook.py":
        return textbook_maps.route_finder(passable)
    if rung == "pyastar2d" and passable.ndim != 2:
        pytest.skip("pyastar2d is for 2D only")
    if rung in ROUTE_RIVALS:
        return route_finders(passable)[ROUTE_RIVALS.index(rung)]
    return Dungeon(passable).route


@pytest.mark.parametrize("rung", [*LADDER, "astar.c"])
@on_each_map
def test_pairs(benchmark, name, rung):
    """Loading the map is part of the time."""
    benchmark.group = f"pairs on {name}"
    case, expected = pairs_on(name)
    others = {"textbook.py": textbook_maps.escape_times, "astar.c": c_astar}
    solve = others.get(rung, our_escape_times)
    with on_rung(rung):
        minutes = measure(benchmark, rung, partial(solve, *case))
    assert list(minutes) == expected


@pytest.mark.parametrize("rung", [*LADDER, *ROUTE_RIVALS])
@on_each_map
def test_routes(benchmark, name, rung):
    """The map is loaded beforehand."""
    benchmark.group = f"routes on {name}"
    case, expected = pairs_on(name)
    with on_rung(rung):
        finder = route_finder(rung, case.passable)
        routes = measure(benchmark, rung, each_pair(finder, case.starts, case.exits))
    assert [len(route) - 1 for route in routes] == expected


@pytest.mark.parametrize("rung", [*LADDER, "numba"])
@on_each_map
def test_fields(benchmark, name, rung):
    """Loading the map is part of the time."""
    benchmark.group = f"fields on {name}"
    case = generated(name, 0)
    start = case.middle_start()
    expected = numba_field(case.passable, start)  # which also compiles it
    others = {"textbook.py": textbook_maps.field, "numba": numba_field}
    solve = others.get(rung, our_field)
    with on_rung(rung):
        field = measure(benchmark, rung, partial(solve, case.passable, start))
    assert np.array_equal(field, expected)
